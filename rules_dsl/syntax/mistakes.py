"""Says, in a designer's words, why a line does not fit the grammar."""

from collections.abc import Sequence

from rules_dsl.basics.diagnostics import did_you_mean, listing
from rules_dsl.basics.edits import Fix, Hint, write
from rules_dsl.basics.edits import before as edit_before
from rules_dsl.basics.source import Span
from rules_dsl.syntax.decision_slips import WHOLE_AIM, decision_slip
from rules_dsl.syntax.slips import Explanation, Failure, known_slip, not_a_name
from rules_dsl.syntax.tokens import Token
from rules_dsl.syntax.vocabulary import DECLARATIONS, LINE_STARTS, PREFIXES, SHAPES

_FIRST_WORDS = {
    "head": ("a declaration", [*DECLARATIONS]),
    "setting": ("a line under `ruleset`", [*LINE_STARTS["ruleset"]]),
    "scenario": ("a line here", [*(LINE_STARTS["example"] | LINE_STARTS["chart"])]),
    "step": ("a step", [*LINE_STARTS["rule"]]),
}
_WANTED = {
    "THEN": "`then`",
    "TIMES_WORD": "`times`",
    "UNTIL": "`until`",
    "FROM": "`from`",
    "RANDOM": "`random`",
    "LOWEST": "`lowest`",
    "HIGHEST": "`highest`",
    "USUALLY": "`usually`",
    "MOST": "`most`",
    "LEAST": "`least`",
    "USUAL": "`usual`",
    "IF": "`if`",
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
_FOREIGN_STEPS = {
    "elif": write("else if"),
    "otherwise": Hint("Write `else:`.", "else"),
    "return": "Write `give name = …` for each output.",
    "let": "Write only `name = …`.",
    "end": "Remove it. A branch ends where its indentation does.",
    **dict.fromkeys(("while", "until", "loop"), "Write `repeat until …:`."),
    "shuffle": "Every draw is at random. To put cards back, `set` the stock to the whole deck.",
    **dict.fromkeys(("decide", "ask"), Hint(f"Write it as in `{SHAPES['choose']}`.", "choose")),
    **dict.fromkeys(("print", "tell"), f"Write it as in `{SHAPES['say']}`."),
    "break": "Write `stop`, or `stop if …`.",
    "continue": "Put the rest of the round under an `if`.",
}
_OPTIONAL_ENDINGS = {"$END", "FOR", "AGAINST", "WITH", "BY", "AT"}
_OPEN_RANGE = "Add what is missing. For an open range, let the `+` touch its bound: `5+`."
_GOING_ON = "To go on over several lines, put the whole expression in parentheses."


def explain_unexpected(
    start: str, tokens: Sequence[Token], index: int, accepted: set[str], line: Span
) -> Explanation:
    """The place, message and hint for a parse that stopped at `tokens[index]`, or at the end."""
    words = [token.text for token in tokens if token.text not in PREFIXES]
    shape = SHAPES.get(words[0]) if words and start in _FIRST_WORDS else None
    if start == "step" and shape == SHAPES["for"]:
        shape += ":"
    if start == "head" and shape == SHAPES["die"]:
        shape = "die mild: 2, 3, 3, 4"
    if start == "scenario" and shape == SHAPES["run"] and "for" in words[:index]:
        shape = f"{WHOLE_AIM} against theirs with usual ours"
    example = f" A whole line looks like `{shape}`." if shape else ""
    if index == len(tokens):
        return _ends_early(start, tokens, accepted, line, example)
    token, before = tokens[index], tokens[max(index - 1, 0)]
    if start in _FIRST_WORDS and _starts_wrongly(start, tokens, index):
        return _wrong_first_word(start, tokens)
    if start == "step" and words[0] == "say" and token.kind == "IF":
        return token.span, "a `say` takes no `if`", "Put it below an `if …:` line of its own."
    if start == "head" and words[0] == "play" and "SHOW" in accepted:
        hint = "The form asks for the inputs. To name what leads, write `play attack show damage`."
        return token.span, f"`{token.span.text}` does not fit here", hint
    fail = Failure(start, tokens, index, accepted)
    if slip := decision_slip(fail) or known_slip(fail):
        return slip
    if before.kind == "SIGN" and before.text == "+" and token.kind != "TEXT":
        return before.span, "nothing follows this `+`", _OPEN_RANGE
    could_end = "$END" in accepted and accepted <= _OPTIONAL_ENDINGS
    hint = "Remove it." if could_end else f"Here the line needs {_needs(accepted)}."
    return token.span, f"`{token.span.text}` does not fit here", hint + example


def _ends_early(
    start: str, tokens: Sequence[Token], accepted: set[str], line: Span, example: str
) -> Explanation:
    if not tokens:
        return line, "something is missing here", f"Add {_needs(accepted)}."
    first, last = tokens[0], tokens[-1]
    if start == "step" and len(tokens) == 1 and not example:
        return _wrong_first_word(start, tokens)
    hint = _OPEN_RANGE if last.text == "+" else f"Add {_needs(accepted)}.{example}"
    if start == "step" and first.text == "give" and len(tokens) == 2:
        hint = f"Put `give` in front of the step that sets it: `give {last.text} = …`."
        hint += " A roll and a tracked value are outputs already."
    elif start == "step" and first.text == "repeat" and len(tokens) == 1:
        hint = f"Add `:`, with a count or a condition before it if you wish.{example}"
    elif first.text == "require" and "COMMA" in accepted:
        hint = f"Add a comma and the message to refuse with.{example}"
    elif (first.text, last.text) == ("choose", "usually") and "ATOM" in accepted:
        hint = f"Add the option that is taken when nobody is asked.{example}"
    elif first.text == "run" and last.text in ("most", "least") and "ATOM" in accepted:
        hint = f"Add the output to play for, as in `{WHOLE_AIM}`."
    elif "ATOM" in accepted and last.kind != "EQUAL" and start != "setting":
        hint = f"{_OPEN_RANGE if last.text == '+' else 'Add what is missing.'} {_GOING_ON}"
    return last.span, f"the line stops short after `{last.span.text}`", hint


def _starts_wrongly(start: str, tokens: Sequence[Token], index: int) -> bool:
    first = tokens[0]
    if start != "step" or first.text in _FIRST_WORDS["step"][1]:
        return index == 0 or (first.kind == "IF" and index == 1 and tokens[1].kind == "EQUAL")
    return index < 2


def _wrong_first_word(start: str, tokens: Sequence[Token]) -> Explanation:
    what, words = _FIRST_WORDS[start]
    first, second = tokens[0], tokens[1].text if tokens[1:] else ""
    if start == "setting" and first.text == "added":
        comment = Fix("Make it a comment", (edit_before(first.span, "# "),), "Remove the line.")
        hint = "Remove it, or put `#` in front. House rules that clash are told how to mend that."
        return first.span, "a ruleset no longer lists what it has `added`", Hint(hint, comment)
    if start == "step" and second == "=" and (problem := not_a_name(first)):
        return problem
    options = listing([f"`{word}`" for word in words], "or", most=20)
    hint = f"Start it with {options}{', or write `name = …`' if start == 'step' else ''}."
    is_prose = len(tokens) > 1 and not any(t.kind in ("EQUAL", "COLON", "LPAR") for t in tokens)
    if first.text + second == "//":
        hint = "Start a comment with `#`."
    elif start == "step" and first.text in _FOREIGN_STEPS:
        hint = _FOREIGN_STEPS[first.text]
    elif start == "head" and first.text in _FIRST_WORDS["setting"][1]:
        hint = "Indent it below the `ruleset` line."
    elif start == "head" and (first.text in SHAPES or second == "="):
        hint = "Indent it if it belongs to the declaration above. A constant starts with `value`."
    elif start != "head" and first.text in DECLARATIONS:
        hint = "Move it to the margin, where declarations start."
    elif start == "step" and first.text in _FIRST_WORDS["scenario"][1]:
        hint = "This belongs in an `example` or a `chart`. A rule calls another with `name = …`."
    elif start == "scenario" and first.text in ("against", "with"):
        hint = f"Put it at the end of the `run` line, after an aim: `{WHOLE_AIM} {first.text} …`."
    elif first.kind == "MEMBER" and is_prose and tokens[1].kind != "TEXT":
        hint = "If this is prose, start it with `>` for a note, or with `#` for a comment."
    elif first.kind in ("SIGN", "TIMES", "AND", "OR", "THEN"):
        hint = _GOING_ON
    elif start == "step" and second == "(":
        hint = f"Give the result a name: `result = {first.text}(…)`."
    elif start == "step" and second in ("+", "-", "*", "/"):
        hint = f"To change a tracked value, write `set {first.text} = {first.text} {second} …`."
    else:
        hint = did_you_mean(first.text.split()[0], words, hint)
    return first.span, f"{what} cannot start with `{first.span.text}`", hint


def _needs(accepted: set[str]) -> str:
    if {"ATOM", "NAME"} <= accepted:
        return "a value"
    if "RULE" in accepted:
        return "a keyword such as `table` or `rule`"
    if "IN" in accepted and "SIGN" not in accepted:
        return "`in`"
    wanted = ["`(`"] if "LPAR" in accepted and "SIGN" not in accepted else []
    wanted += [words for kind, words in _WANTED.items() if kind in accepted]
    wanted += ["an operator"] if "SIGN" in accepted and not wanted else []
    needs = listing(wanted or ["a keyword such as `table` or `rule`"], "or")
    return f"{needs}, or to end" if "$END" in accepted else needs
