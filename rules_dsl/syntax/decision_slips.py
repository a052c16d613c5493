"""Recognises the syntax errors of `choose`, `chosen` and the aim of a `run`, as `slips.py` does."""

from collections.abc import Sequence

from rules_dsl.basics.edits import Hint, change, write
from rules_dsl.syntax.slips import Explanation, Failure, in_place_of
from rules_dsl.syntax.tokens import CHOSEN_LIST, Token, in_words, is_assignment
from rules_dsl.syntax.tree import Amount
from rules_dsl.syntax.vocabulary import SHAPES

WHOLE_AIM = "run turn() for most held"
_ENDS = {
    **dict.fromkeys(("highest", "max", "maximum", "best", "more", "greatest"), "most"),
    **dict.fromkeys(("lowest", "min", "minimum", "worst", "less", "fewest"), "least"),
}
_FOR_FROM = ("=", ":", "in", "of", "among")
_FOR_USUALLY = ("usual", "default", "normally", "else", "otherwise")
_FOR_AGAINST = ("vs", "versus")
_IN_BRACKETS = "List them in brackets, as in `[yes, no]`, or write a range such as `1..3`."


def decision_slip(fail: Failure) -> Explanation | None:
    first = fail.tokens[0].text
    if fail.start == "scenario" and first == "run":
        return _in_an_aim(fail)
    if fail.start == "scenario" and first == "chosen" and fail.near(-1).kind == "COMMA":
        token = fail.near(0)
        return token.span, f"`{token.span.text}` is not the name of a decision", CHOSEN_LIST
    is_lone_aim = fail.at == 2 and first == "for" and fail.near(-1).text in ("most", "least")
    if fail.start == "scenario" and is_lone_aim:
        hint = f"Write it as in `{WHOLE_AIM}`."
        return fail.tokens[0].span, "an aim stands at the end of its `run` line", hint
    if fail.start != "step":
        return None
    if first == "choose" and not is_assignment(fail.tokens):
        return _before_the_options(fail) if "FROM" in fail.accepted else _in_the_options(fail)
    if fail.near(-1).text == "choose" and fail.near(-2).kind == "EQUAL":
        hint = f"Write it as in `{SHAPES['choose']}`."
        return fail.near(-1).span, "a decision is a step that starts with `choose`", hint
    if first == "pick" and fail.near(0).text == "usually":
        hint = "To ask the player, start the line with `choose`."
        return fail.near(0).span, "only a `choose` takes `usually`", hint
    return None


def _before_the_options(fail: Failure) -> Explanation | None:
    before, token, after = map(fail.near, (-1, 0, 1))
    if before.text in ("from", "of"):
        hint = f"Put one before `from`, as in `{SHAPES['choose']}`."
        return before.span, "a decision needs a name", hint
    if token.text in _FOR_FROM:
        return token.span, "the options follow `from`", in_words(token.span, "from")
    if token.text == "between":
        return token.span, "the options follow `from`", _IN_BRACKETS
    if token.text == "some" and after.text == "from":
        hint = in_place_of(before, token, f"some {before.text}")
        return token.span, "`some` comes before the name", hint
    if token.kind == "NAME" and after.text == "from":
        words = f"Write `{before.text}_{token.text}`. For any part of a pool, write `choose some`."
        span = before.span.through(token.span)
        return span, "a name is one word", Hint(words, f"{before.text}_{token.text}")
    return None


def _in_the_options(fail: Failure) -> Explanation | None:
    before, token = fail.near(-1), fail.near(0)
    if fail.at == 1 and token.kind == "ATOM":
        hint = "Write `choose some kept from …`, and then `require` how many may be taken."
        return token.span, "`choose` takes no count", hint
    has_usual = any(earlier.text == "usually" for earlier in fail.tokens[3 : fail.at])
    is_order = token.text == "by" or (has_usual and before.text in ("by", "lowest", "highest"))
    if is_order and "COMMA" not in fail.accepted:
        hint = "Name the item above, with `pick weakest from … by lowest hp`: `usually weakest`."
        return (token if token.text == "by" else before).span, "a decision has no order", hint
    if has_usual or not fail.accepted & {"USUALLY", "$END"}:
        return None
    if token.text == "at":
        return token.span, "a decision is not left to chance", "For that, write `pick`."
    if token.text in _FOR_USUALLY:
        return token.span, "the usual option follows `usually`", write("usually")
    if isinstance(before.value, Amount) and (unit := before.value.unit) in _FOR_USUALLY:
        hint = Hint("Write `usually`.", "usually", word=unit)
        return before.span, "the usual option follows `usually`", hint
    if token.kind == "COMMA" and fail.near(1).text == "usually":
        return token.span, "`usually` needs no comma", "Remove the `,`."
    if token.kind == "COMMA":
        return token.span, "the options are one value", _IN_BRACKETS
    return None


def _in_an_aim(fail: Failure) -> Explanation | None:
    before, token, after = map(fail.near, (-1, 0, 1))
    if "MOST" in fail.accepted:
        hint = f"Write it as in `{WHOLE_AIM}`."
        if token.text in _ENDS:
            hint = write(_ENDS[token.text])
        elif token.text == "the" and after.text in ("most", "least"):
            hint = in_place_of(token, after, after.text)
        return token.span, "an aim starts with `for most` or `for least`", hint
    if "USUAL" in fail.accepted:
        return token.span, "`usual` comes right after `with`", _with_usual(fail.tokens[fail.at :])
    if not fail.accepted & {"FOR", "WITH", "$END"}:
        return None
    if not any(earlier.text in ("most", "least") for earlier in fail.tokens[: fail.at]):
        if token.text in ("most", "least"):
            return token.span, "an aim starts with `for`", write(f"for {token.text}")
        if token.text in ("against", "with"):
            hint = f"Say what to play for first, as in `{WHOLE_AIM}`."
            return token.span, f"`{token.text}` needs an aim before it", hint
        return None
    if token.text == "against" and any(each.text == "usual" for each in fail.tokens[: fail.at]):
        return token.span, "`against` comes before `with usual`", "Swap the two parts."
    if token.text in ("usual", "usually"):
        return token.span, "what stays as usual follows `with usual`", write("with usual")
    if token.text in _FOR_AGAINST:
        return token.span, "the other side follows `against`", write("against")
    if token.kind == "AND" and "COMMA" in fail.accepted:
        hint = Hint("Write `,`.", change(token.span._replace(start=before.span.end), ","))
        return token.span, "decisions are listed with commas", hint
    if token.kind == "COMMA" and after.text in ("against", "with"):
        return token.span, f"`{after.text}` needs no comma", "Remove the `,`."
    return None


def _with_usual(rest: Sequence[Token]) -> str:
    """The hint for what follows a `with`, where `usual` is missing, misplaced or misspelled."""
    if not (names := [token for token in rest if token.text not in ("usual", "usually")]):
        return "Write `with usual`, and then the decisions."
    spelling = f"usual {names[0].span.through(names[-1].span).text}"
    return Hint(f"Write `with {spelling}`.", change(rest[0].span.through(rest[-1].span), spelling))
