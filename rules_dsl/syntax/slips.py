"""Recognises common syntax errors: habits from rulebooks, dice rollers and programming.

Each function looks at the token where parsing stopped and at its neighbours. It gives the place,
the message and the hint if it recognises the error, and otherwise None.
"""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from rules_dsl.basics.edits import Edit, Fix, Hint, change, write
from rules_dsl.basics.edits import before as insert_before
from rules_dsl.basics.source import Span
from rules_dsl.runtime import Code, Dice
from rules_dsl.syntax.tokens import RESERVED_WORDS, ROLLED_LIST, Token, as_word, in_words
from rules_dsl.syntax.tree import Amount
from rules_dsl.syntax.vocabulary import DECLARATIONS, PREFIXES

Explanation = tuple[Span, str, str]

COPIES_IN_WORDS = (
    "copies are counted with `times`",
    "Write the count first, as in `3 times Sun`.",
)
_NAMING_WORDS = (*DECLARATIONS, "give", "roll", "pool", "track", "set")
_LINKS = ("between", "div", "plus", "minus", "times", "x", "equals", "to")
_BEFORE_A_VALUE = ("EQUAL", "COMMA", "LPAR", "LSQB")
_NESTING = {"LPAR": 1, "LSQB": 1, "RPAR": -1, "RSQB": -1}
_OTHER_NAMES = {"in": "inch", "mod": "modifier"}
_ROUNDED = "Write `floor(a / b)` to divide and round down."
_IF_THEN_ELSE = "Write `if … then … else …`."
_COUNT_THEN_UNTIL = "Write `repeat 3 times until …:`."
_MISTAKEN_UNITS = {
    "%": "For a share, write `*` after it, and for a remainder `mod`. For a chance, roll `d%`.",
    "x": "To multiply, write `*` or `×`.",
    "div": _ROUNDED,
    **dict.fromkeys(("step", "by"), "A range goes up by one. List the values: `[10, 20, 30]`."),
    "AND": "Write `and` in lower case.",
    "OR": "Write `or` in lower case.",
}
_RULEBOOK_WORDS = {
    **dict.fromkeys(("keep", "drop"), "Write `4d6kh3` to keep the highest three, or `4d6dl1`."),
    **dict.fromkeys(("rounded", "round"), "Write `floor(…)` to round down, or `ceil(…)` for up."),
    **dict.fromkeys(("x", "times"), _MISTAKEN_UNITS["x"]),
}

_FOREIGN_LOOPS = {
    "while": ("a loop says when it ends", "Write `repeat until …:`."),
    "forever": ("`repeat` needs no `forever`", "Write `repeat:`, and end it with `stop if …`."),
    **dict.fromkeys(("up", "at"), ("a count is the most rounds already", _COUNT_THEN_UNTIL)),
    **dict.fromkeys(("once", "twice"), ("a count is a number", "Write `repeat 2 times:`.")),
}


class Failure(NamedTuple):
    """Where the parse of a line stopped, and what could have come there."""

    start: str
    tokens: Sequence[Token]
    at: int
    accepted: set[str]

    def near(self, offset: int) -> Token:
        """The token at this distance from the unexpected one, or a blank token outside the line."""
        if 0 <= self.at + offset < len(self.tokens):
            return self.tokens[self.at + offset]
        return Token("", self.tokens[self.at].span, "")


def known_slip(fail: Failure) -> Explanation | None:
    return next(filter(None, (recognise(fail) for recognise in _RECOGNISERS)), None)


def not_a_name(token: Token) -> Explanation | None:
    if token.kind == "MEMBER":
        name = token.text.lower().replace(" ", "_").replace("-", "_")
        message = f"`{token.text}` starts with a capital, which a name cannot"
        return token.span, message, write(name)
    if token.text in RESERVED_WORDS:
        other = f", such as `{_OTHER_NAMES[token.text]}`" if token.text in _OTHER_NAMES else ""
        hint = f"Choose another name{other}."
        return token.span, f"`{token.text}` is a word of the language", hint
    if isinstance(token.value, Dice) and token.text.isidentifier():
        message = f"`{token.text}` is a die, so it cannot be a name"
        return token.span, message, "Choose another name."
    return None


def _in_a_declaration(fail: Failure) -> Explanation | None:
    before, token, first = fail.near(-1), fail.near(0), fail.tokens[0].text
    if token.kind == "COLON" and token is fail.tokens[-1] and "$END" in fail.accepted:
        return token.span, "only a branch or a loop in a rule ends with a colon", "Remove the `:`."
    if fail.start != "head":
        return None
    if before.text in PREFIXES and token.text in PREFIXES[: PREFIXES.index(before.text)]:
        hint: str = in_place_of(before, token, f"{token.text} {before.text}")
        return token.span, f"`{token.text}` comes before `{before.text}`", hint
    if before.text == "replace":
        hint = f"Put its keyword first, as in `replace value {token.text} = …`."
        return token.span, f"`replace` needs the whole declaration of `{token.text}`", hint
    if first == "random" and before.text == "table" and token.kind == "NAME":
        hint = in_place_of(fail.near(-2), token, f"random {token.text}")
        return before.span, "`random` needs no `table`", hint
    if first == "formula" and (before.kind, token.kind) == ("RPAR", "COLON"):
        hint = "Write `=` and the expression. Its type follows from that."
        return token.span, "a formula states no type", hint
    if first == "formula" and token.kind == "TEXT" and "$END" in fail.accepted:
        return token.span, "a formula's title comes before its `=`", "Move it there."
    if first == "amend" and before.text in DECLARATIONS and token.kind == "NAME":
        hint = in_place_of(fail.near(-2), token, f"amend {token.text}")
        return before.span, "`amend` takes only a name", hint
    if first == "amend" and token.kind == "EQUAL":
        hint = f"Write `replace value {before.text} = …`."
        return token.span, "`amend` changes only the rows of a table", hint
    is_count = re.fullmatch(r"x[0-9]*|\(", token.text) or before.span.text.endswith("x")
    if first in ("die", "deck") and is_count and "MEMBER" in (before.kind, token.kind):
        return before.span.through(token.span), *COPIES_IN_WORDS
    lists_members = {"MEMBER", "TEXT"} <= fail.accepted and "NAME" not in fail.accepted
    if lists_members and token.kind in ("NAME", "ATOM"):
        word = token.span.text
        members = [*([word.capitalize()] if token.kind == "NAME" else []), f'"{word}"']
        hint = Hint(f"Write {', or '.join(f'`{member}`' for member in members)}.", *members)
        return token.span, f"`{word}` is not a capitalised word", hint
    return None


def _in_a_name(fail: Failure) -> Explanation | None:
    opening, before, token, after = map(fail.near, (-2, -1, 0, 1))
    wants_name = "NAME" in fail.accepted and "ATOM" not in fail.accepted
    if wants_name and (problem := not_a_name(token)):
        return problem
    if before.kind == "MEMBER" and token.kind == "LPAR":
        return not_a_name(before)
    if before.kind == "MEMBER" and token.kind == "NAME":
        *_, last = takewhile(lambda word: word.kind in ("NAME", "MEMBER"), fail.tokens[fail.at :])
        words = before.span.through(last.span).text
        hint = f'Capitalise each word of a member, or quote it: `"{words}"`.'
        return token.span, f"`{token.text}` cannot follow `{before.text}`", hint
    if token.kind == "EQUAL" and before.kind == "NAME" and fail.at == 1 and fail.start == "step":
        hint = f"Choose another name, or add one: `{before.text} result = …`."
        return before.span, f"`{before.text}` starts a step, so it cannot be a name here", hint
    starts_item = opening.kind in ("LPAR", "COMMA")
    is_input = fail.start == "head" and starts_item and "COLON" in fail.accepted
    second = after if token.text == "-" else token
    is_in_formula = "SIGN" in fail.accepted and fail.start != "head" and token is second
    is_named_here = is_input or is_in_formula or opening.text in _NAMING_WORDS
    if before.kind == second.kind == "NAME" and is_named_here and second.text not in _LINKS:
        span = before.span.through(second.span)
        name = f"{before.text}_{second.text}"
        if is_in_formula and name not in span.source.text:
            return _before_a_unit(span, before.text, second.text)
        return span, "a name is one word", write(name)
    return None


def _before_a_unit(span: Span, name: str, word: str) -> Explanation:
    amount = f"{name} * 1 {word}"
    if re.search(rf"^(?:replace +)?measure .*[:,] *{re.escape(word)}\b", span.source.text, re.M):
        is_divisor = span.source.text[: span.start].rstrip().endswith(("/", "÷", "mod"))
        return span, "a unit follows only a number", write(f"({amount})" if is_divisor else amount)
    return span, "a name is one word", f"Write `{name}_{word}`, or for a unit, `{amount}`."


def in_place_of(first: Token, last: Token, spelling: str) -> Hint:
    return Hint(f"Write `{spelling}`.", change(first.span.through(last.span), spelling))


def _conditional(fail: Failure) -> str:
    """The hint that rewrites `c ? 1 : 2` as `if c then 1 else 2`."""
    tokens, start, depth = fail.tokens, fail.at, 0
    while start and (depth or tokens[start - 1].kind not in _BEFORE_A_VALUE):
        start -= 1
        depth += _NESTING.get(tokens[start].kind, 0)
    edits, asked = list[Edit](), start
    for place in range(fail.at, len(tokens)):
        token = tokens[place]
        depth += _NESTING.get(token.kind, 0)
        if depth < 0 or (token.kind == "COMMA" and not depth):
            break
        if token.kind == "QUESTION" and not depth:
            if len(edits) % 3:
                return _IF_THEN_ELSE  # one choice inside another
            edits += [insert_before(tokens[asked].span, "if "), as_word(token.span, "then")]
        elif token.kind == "COLON" and not depth and tokens[place + 1 :]:
            edits, asked = [*edits, as_word(token.span, "else")], place + 1
    is_whole = start and edits and len(edits) % 3 == 0
    fix = Fix("Change to `if … then … else …`", tuple(edits))
    return Hint(_IF_THEN_ELSE, fix if is_whole else None)


def _in_a_loop(fail: Failure) -> Explanation | None:
    before, token, first = fail.near(-1), fail.near(0), fail.tokens[0].text
    if fail.start != "step":
        return None
    if first == "set" and fail.at == 2 and token.kind in ("SIGN", "TIMES"):
        hint = f"Write `set {before.text} = {before.text} {token.span.text} …`."
        return token.span, "`set` needs the whole new value", hint
    second = fail.near(1 - fail.at)
    if first == "stop" and fail.at == 1:
        hint = f"Write `stop if {'not (…)' if token.text == 'unless' else '…'}`."
        return token.span, "the condition of a `stop` starts with `if`", hint
    if first == "for" and fail.at == 2 and second.text in ("each", "every"):
        return second.span, f"`for` needs no `{second.text}`", f"Write `for {token.text} in …:`."
    if first == "repeat" and fail.at == 2 and second.text in _FOREIGN_LOOPS:
        return second.span, *_FOREIGN_LOOPS[second.text]
    if first == "repeat" and second.text == "while":
        return second.span, *_FOREIGN_LOOPS["while"]
    if first == "repeat" and second.text == "until" and "times" in (token.text, before.text):
        return (
            (token if token.text == "times" else before).span,
            "the count comes first",
            _COUNT_THEN_UNTIL,
        )
    if first == "repeat" and "TIMES_WORD" in fail.accepted and token.kind in ("COLON", "NAME"):
        hint = "Write `repeat 3 times:` for a count, or `repeat until …:` for a condition."
        return token.span, "`times` or `until` is missing here", hint
    if before.kind == "COLON" and first in ("repeat", "for"):
        return token.span, "a round's steps go below it", "Move this to an indented line."
    return None


def _in_braces(fail: Failure) -> Explanation | None:
    before, token = fail.near(-1), fail.near(0)
    if fail.start != "braces" or token.kind != "NAME":
        return None
    if token.text == "x" and isinstance(fail.near(1).value, Amount):
        return None  # a product
    if token.text in ("twice", "thrice"):
        spelled = f"{2 if token.text == 'twice' else 3} times {before.text}"
        fix = change(before.span.through(token.span), spelled)
        return token.span, "the count comes first", Hint(f"Write `{{{spelled}}}`.", fix)
    if before.kind != "ATOM" and (before.text, token.text) != ("x", fail.tokens[-1].text):
        return None
    if isinstance(before.value, Amount) and before.value.unit == "%":
        hint = "Make a `random` table with a row for each outcome under `d100`, and name that here."
        return before.span, "braces take no chance", hint
    count, name = re.split(r"\s*x$", fail.tokens[0].span.text)[0], fail.tokens[-1].text
    words, rolls = f"{{{count}}} {name}", f"{{{count} times {name}}}"
    inside = fail.tokens[0].span.through(fail.tokens[-1].span)
    is_bare = inside.source.text[inside.start - 1 : inside.end + 1] == f"{{{inside.text}}}"
    braces = inside.part(-1, len(inside.text) + 1)
    is_table = re.search(rf"\brandom +{re.escape(name)}\b", inside.source.text)
    spellings = [words, rolls] if is_table else [words]
    fixes = [change(braces, text) for text in spellings if is_bare and len(fail.tokens) <= 3]
    hint = Hint(f"Write `{words}` for words, or `{rolls}` for a table.", *fixes)
    return token.span, f"`{token.text}` cannot follow `{before.span.text}` in braces", hint


def _in_a_record_or_list(fail: Failure) -> Explanation | None:
    opening, before, token, after, third = map(fail.near, (-2, -1, 0, 1, 2))
    is_change = after.kind == "NAME" and third.kind == "EQUAL"
    if before.kind == "MEMBER" and is_change and token.text in ("(", "with"):
        hint = f"Put its record's name first: `…({before.text}, {after.text} = …)`."
        return before.span, f"a changed copy of `{before.text}` is a call of its record", hint
    if before.kind == "MEMBER" and token.kind == "EQUAL" and opening.kind in ("LPAR", "COMMA"):
        return not_a_name(before) if "RPAR" in fail.accepted else None
    if before.text in ("list", "pool") and opening.kind == "COLON" and token.kind == "NAME":
        hint = in_place_of(before, token, f"{before.text} of {token.text}")
        return token.span, "`of` is missing here", hint
    if {before.kind, token.kind} <= {"LIST_OF", "SET_OF", "POOL_OF"}:
        return token.span, "lists do not nest", "Make a list of a `record` with a list in a column."
    if before.kind == "NAME" and token.kind == "LSQB" and "INDEX" in fail.accepted:
        gap = before.span.through(token.span)
        hint = Hint(f"Write `{before.text}[…]`.", change(gap, f"{before.text}["))
        return token.span, "the `[` of a place touches the name", hint
    if fail.tokens[0].text == "draw" and fail.at == 1 and token.kind == "ATOM":
        hint = f"Write `draw hand = {token.text} from …`, or `draw card from …` for one."
        return token.span, "what is drawn needs a name", hint
    return None


def _in_an_order(fail: Failure) -> Explanation | None:
    before, token, after = map(fail.near, (-1, 0, 1))
    names_an_end = after.text in ("lowest", "highest")
    if before.text == "by" and "LOWEST" in fail.accepted:
        hint = f"Write `by lowest {token.span.text}` or `by highest {token.span.text}`."
        return token.span, "`lowest` or `highest` is missing here", hint
    if "BY" in fail.accepted and token.kind == "NAME" and names_an_end:
        return token.span, "an order starts with `by`", write("by")
    if names_an_end and any(earlier.text == "by" for earlier in fail.tokens[: fail.at]):
        hint = "To break ties, weigh the first figure more: `by lowest 100 * hp - speed`."
        return token.span.through(after.span), "an order goes by one figure", hint
    if token.text == "by" and "SIGN" in fail.accepted:
        hint = "Name the item in a step of its own: `pick weakest from foes by lowest hp`."
        return token.span, "only a `pick` or a `for` takes `by`", hint
    return None


def _in_a_branch(fail: Failure) -> Explanation | None:
    before, token, first = fail.near(-1), fail.near(0), fail.tokens[0].kind
    if token.kind == "THEN" and first in ("IF", "ELSE") and "COLON" in fail.accepted:
        hint = "Write `:` in its place, and indent the steps below."
        return token.span, "a branch starts with `:`, not `then`", hint
    if before.kind == "COLON" and fail.start == "step":
        return token.span, "a branch's steps go below it", "Move this to an indented line."
    if first == "ELSE" and fail.at == 1 and fail.tokens[-1].kind == "COLON":
        return before.span, "`else` takes no condition", "Write `else if`, or only `else:`."
    if token.kind == "QUESTION" and any(t.kind == "COLON" for t in fail.tokens[fail.at : -1]):
        return token.span, "a choice of values is written in words", _conditional(fail)
    if token.kind == "IF" and "ATOM" in fail.accepted:
        return token.span, "this `if` needs parentheses", "Write `(if … then … else …)`."
    if token.kind == "IF":
        return token.span, "the condition comes first", _IF_THEN_ELSE
    return None


def _in_a_roll(fail: Failure) -> Explanation | None:
    before, token = fail.near(-1), fail.near(0)
    if fail.tokens[0].kind == "NAME" and fail.tokens[0].text == "rolled" and before.kind == "COMMA":
        return token.span, f"`{token.span.text}` is not the name of a roll", ROLLED_LIST
    if not isinstance(token.value, Dice | Code):
        return None
    if before.text in ("roll", "pool"):
        hint = f"Write `{before.text} result = {token.text}` on a line of its own."
        return before.span, "every roll is a step with a name", hint
    if before.kind in ("NAME", "RPAR") and token.text.isidentifier():
        number = before.text if before.kind == "NAME" else "…"
        hint = f"For a number of dice that varies, write `dice({number}, {token.text[1:]})`."
        return token.span, f"`{token.text}` cannot follow `{before.text}`", hint
    return None


def _in_a_test(fail: Failure) -> Explanation | None:
    before, token = fail.near(-1), fail.near(0)
    if token.kind == "EQUAL" and fail.accepted & {"$END", "COLON", "THEN", "COMMA", "RPAR"}:
        message = "`=` gives a name its value, and cannot compare"
        return token.span, message, in_words(token.span, "is")
    if token.text == "given" and before.kind == "RPAR" and fail.start == "scenario":
        return token.span, "`given` stands inside the brackets", "Write `chance(… given …)`."
    if token.kind not in ("COMPARE", "IN"):
        return None
    if before.text in ("is", "is not"):
        span = before.span.through(token.span)
        opposite = "not in" if token.kind == "IN" else f"not (… {token.text} …)"
        hint: str = write(token.text if before.text == "is" else opposite)
        return span, f"`{token.text}` needs no `is`", hint
    if "ATOM" in fail.accepted:
        hint = "Say what is compared, or write a range such as `5+` or `1..4`."
        return token.span, f"`{token.text}` has nothing on its left", hint
    if any(earlier.kind == "COMPARE" for earlier in fail.tokens[: fail.at]):
        hint = "Join two comparisons with `and`, or test a range: `x in 1..5`."
        return token.span, "one comparison cannot follow another", hint
    return None


def _in_a_formula(fail: Failure) -> Explanation | None:
    before, token, after = map(fail.near, (-1, 0, 1))
    unit = before.value.unit if isinstance(before.value, Amount) else ""
    if unit == "rounded":
        return before.span, "`rounded` means nothing here", _RULEBOOK_WORDS[unit]
    if unit in _MISTAKEN_UNITS and token.kind in ("ATOM", "NAME", "MEMBER", "LPAR"):
        return before.span, f"after a number, `{unit}` is read as a unit", _MISTAKEN_UNITS[unit]
    if token.kind == "NAME" and token.text in _RULEBOOK_WORDS and "SIGN" in fail.accepted:
        return token.span, f"`{token.text}` means nothing here", _RULEBOOK_WORDS[token.text]
    if token.kind == "COMMA" and any(
        one.kind == "IF" and other.kind == "LPAR" for one, other in pairwise(fail.tokens[: fail.at])
    ):
        return token.span, "`if` is not a function", _IF_THEN_ELSE
    if before.text + token.text == "//":
        hint = f"Start a comment with `#`. {_ROUNDED}"
        return before.span.through(token.span), "`//` means nothing here", hint
    if token.kind == "DOT" and "ATOM" in fail.accepted and after.text[:1].isdecimal():
        fix = change(token.span.through(after.span), f"0.{after.text}")
        hint = Hint(f"Write `{fix.text}`.", fix)
        return token.span, "a decimal needs a digit before its point", hint
    is_argument = before.kind == "NAME" and fail.near(-2).kind in ("LPAR", "COMMA")
    if token.kind == "COLON" and is_argument and "EQUAL" in fail.accepted:
        return token.span, "an argument is named with `=`", f"Write `{before.text} = …`."
    return None


_RECOGNISERS = (
    _in_a_declaration, _in_a_loop, _in_braces, _in_a_record_or_list, _in_an_order, _in_a_name,
    _in_a_branch, _in_a_roll, _in_a_test, _in_a_formula,
)  # fmt: skip
