"""Says, in a designer's words, why a line does not fit the grammar."""

from collections.abc import Sequence

from rules_dsl.diagnostics import did_you_mean, listing
from rules_dsl.source import Span
from rules_dsl.syntax.tokens import CONSTANT_WORDS, DECLARATION_WORDS, OPERATOR_WORDS, Token

_FIRST_WORDS = {
    "head": ("a declaration", DECLARATION_WORDS),
    "setting": (
        "a line under `ruleset`",
        ("version", "source", "license", "die", "extends", "include"),
    ),
    "scenario": ("a line here", ("run", "rolled", "expect", "for", "rows", "columns", "show")),
    "step": ("a step", ("give", "roll", "pool", "require", "if", "else")),
}
_SHAPES = {
    "ruleset": 'ruleset "My Game"',
    "section": 'section "Movement"',
    "measure": "measure length: m, km = 1000 m",
    "value": "value top_speed = 5",
    "choice": "choice weather: Sun, Rain",
    "ladder": "ladder rank: Novice, Veteran",
    "bands": 'bands result(0+) "Title"',
    "table": "table loot(face: 1..6)",
    "rule": "rule attack(skill: whole, bonus: whole = 0)",
    "example": 'example "A close call"',
    "chart": 'chart "Chance to hit"',
    "ruling": 'ruling "Ties"',
    "amend": "amend weapon",
    "version": 'version "1.0"',
    "source": 'source "My Game, page 12"',
    "license": 'license "CC BY 4.0"',
    "die": "die d6",
    "extends": 'extends "base.rules"',
    "include": 'include "gear.rules"',
    "give": "give damage = strength + 2",
    "roll": "roll total = 2d6 + 1",
    "pool": "pool hand = 5d6",
    "require": 'require speed > 0, "The speed must be above 0."',
    "if": "if total >= 7:",
    "else": "else:",
    "run": "run attack(skill = 3)",
    "rolled": "rolled total = 7",
    "expect": "expect damage is 4",
    "for": "for level in 1..5",
    "rows": "rows level in 1..5",
    "columns": "columns bonus in [0, 1, 2]",
    "show": "show chance(total >= 7)",
}
_WANTED = {
    "THEN": "`then`",
    "ELSE": "`else`",
    "EQUAL": "`=`",
    "COLON": "`:`",
    "COMMA": "`,`",
    "RPAR": "`)`",
    "RSQB": "`]`",
    "NAME": "a name",
    "MEMBER": "a capitalised word",
    "TEXT": "text in quotes",
    "ATOM": "a die",
}


def explain_surprise(
    start: str, tokens: Sequence[Token], index: int, accepted: set[str], line: Span
) -> tuple[Span, str, str]:
    """The place, message and hint for a parse that stopped at `tokens[index]`, or at the end."""
    words = [token.text for token in tokens if token.text not in ("hidden", "replace")]
    shape = _SHAPES.get(words[0]) if words and start in _FIRST_WORDS else None
    example = f" A whole line looks like `{shape}`." if shape else ""
    if index == len(tokens):
        return _ends_early(start, tokens, accepted, line, example)
    token = tokens[index]
    if start in _FIRST_WORDS and _starts_wrongly(start, tokens, index):
        return _wrong_first_word(start, tokens)
    if "NAME" in accepted and "ATOM" not in accepted and (problem := _not_a_name(token)):
        return token.span, *problem
    before = tokens[index - 1] if index else token
    if token.kind == "EQUAL" and before.kind in ("GIVE", "NAME") and index == 1:
        hint = f"Choose another name, or add one: `{before.text} result = …`."
        return before.span, f"`{before.text}` starts a step, so it cannot be a name here", hint
    if token.kind == "EQUAL" and "COMPARE" in accepted:
        return token.span, "`=` gives a name its value, and cannot compare", "Write `is`."
    if token.kind in ("COMPARE", "IN") and any(t.kind == "COMPARE" for t in tokens[:index]):
        hint = "Join two comparisons with `and`, or test a range: `x in 1..5`."
        return token.span, "one comparison cannot follow another", hint
    if token.kind == "IF" and "ATOM" in accepted:
        return token.span, "this `if` needs parentheses", "Write `(if … then … else …)`."
    if token.kind == "THEN" and "COLON" in accepted:
        return token.span, "a branch starts with `:`, not `then`", example.strip()
    if before.kind == "COLON" and start == "step":
        return token.span, "a branch's steps go below it", "Move this to an indented line."
    if before.kind == "MEMBER" and token.kind == "NAME":
        hint = 'Capitalise each word of a member, or quote it: `"Kiss the Tower"`.'
        return token.span, f"`{token.text}` cannot follow `{before.text}`", hint
    if before.kind == "SIGN" and before.text == "+" and token.kind != "TEXT":
        return before.span, "nothing follows this `+`", _OPEN_RANGE
    hint = f"Here the line needs {_needs(accepted)}.{example}"
    return token.span, f"`{token.span.text}` does not fit here", hint


_OPEN_RANGE = "Add what is missing. For an open range, let the `+` touch its bound: `5+`."


def _ends_early(
    start: str, tokens: Sequence[Token], accepted: set[str], line: Span, example: str
) -> tuple[Span, str, str]:
    if not tokens:
        return line, "something is missing here", f"Add {_needs(accepted)}."
    last = tokens[-1]
    if start == "step" and len(tokens) == 1 and not example:
        return _wrong_first_word(start, tokens)
    hint = _OPEN_RANGE if last.text == "+" else f"Add {_needs(accepted)}.{example}"
    return last.span, f"the line stops short after `{last.span.text}`", hint


def _starts_wrongly(start: str, tokens: Sequence[Token], index: int) -> bool:
    first = tokens[0]
    if start != "step" or first.text in _FIRST_WORDS["step"][1]:
        return index == 0
    return index < 2 and not (len(tokens) > 1 and tokens[1].kind == "EQUAL" and _not_a_name(first))


def _wrong_first_word(start: str, tokens: Sequence[Token]) -> tuple[Span, str, str]:
    what, words = _FIRST_WORDS[start]
    first = tokens[0]
    options = listing([f"`{word}`" for word in words], "or", most=20)
    hint = f"Start it with {options}{', or write `name = …`' if start == 'step' else ''}."
    if first.text == "elif":
        hint = "Write `else if`."
    elif start == "head" and (first.text in _SHAPES or (tokens[1:2] and tokens[1].kind == "EQUAL")):
        hint = "Indent it if it belongs to the declaration above. A constant starts with `value`."
    elif start != "head" and first.text in DECLARATION_WORDS:
        hint = "Move it to the margin, where declarations start."
    else:
        hint = did_you_mean(first.text.split()[0], words, hint)
    return first.span, f"{what} cannot start with `{first.span.text}`", hint


def _not_a_name(token: Token) -> tuple[str, str] | None:
    if token.kind == "MEMBER":
        name = token.text.lower().replace(" ", "_").replace("-", "_")
        return f"`{token.text}` starts with a capital, which a name cannot", f"Write `{name}`."
    if token.text in OPERATOR_WORDS or token.text in CONSTANT_WORDS:
        return f"`{token.text}` is a word of the language", "Choose another name."
    return None


def _needs(accepted: set[str]) -> str:
    if {"ATOM", "NAME"} <= accepted:
        return "a value"
    if "LPAR" in accepted and "SIGN" not in accepted:
        wanted = ["`(`"]
    else:
        wanted = ["`in`"] if accepted == {"IN"} else []
    wanted += [words for kind, words in _WANTED.items() if kind in accepted]
    wanted += ["an operator"] if "SIGN" in accepted and not wanted else []
    wanted += ["nothing more"] if "$END" in accepted else []
    return listing(wanted or ["a keyword such as `table` or `rule`"], "or")
