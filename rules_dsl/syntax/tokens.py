"""Splits one logical line into tokens, named as the terminals of `rules.lark`.

This is written by hand because what a word is depends on its neighbours: a member runs over
spaces, a word after a number is a unit, and a `+` that touches its bound opens a range. Whatever
cannot be read becomes a BAD token that holds the message, and scanning goes on to the line's end.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import DiagnosticCode
from rules_dsl.basics.edits import Edit, Hint, change, write
from rules_dsl.basics.source import Source, Span
from rules_dsl.runtime import Code, Dice, parse_code, parse_dice, parse_number, plain_typography
from rules_dsl.syntax.printed import CURRENCY_SIGNS
from rules_dsl.syntax.tree import Amount, Constant
from rules_dsl.syntax.vocabulary import DECLARATIONS, JOINING_WORDS


class Fault(NamedTuple):
    code: DiagnosticCode
    message: str
    hint: str


class Token(NamedTuple):
    kind: str
    span: Span
    text: str
    value: Constant = None
    fault: Fault | None = None


OPERATOR_WORDS = {word: word.upper() for word in ("if", "then", "else", "or", "and", "not", "in")}
OPERATOR_WORDS |= {"is": "COMPARE", "mod": "TIMES"}
QUOTES = "\"“”„'‘’"
CONSTANT_WORDS = {"yes": True, "no": False, "none": None}
RESERVED_WORDS = (*OPERATOR_WORDS, *CONSTANT_WORDS)
ROLLED_LIST = "Put the faces of a pool, or several throws, in brackets: `rolled hand = [3, 4]`."
CHOSEN_LIST = "Put several decisions, or a part of a pool, in brackets: `chosen bet = [2, 1]`."

_PAIRS = {("or", "else"): "OR_ELSE", ("is", "not"): "COMPARE", ("not", "in"): "COMPARE"}
_MARKS = {
    **dict.fromkeys(("<", "<=", ">", ">="), "COMPARE"),
    **{"+": "SIGN", "-": "SIGN", "*": "TIMES", "/": "TIMES", "..": "DOTS", ".": "DOT"},
    **{"(": "LPAR", ")": "RPAR", "[": "LSQB", "]": "RSQB", ",": "COMMA", ":": "COLON"},
    **{"=": "EQUAL", "?": "QUESTION", "°": "DEGREE"},
}
_FOREIGN_MARKS = {"==": "is", "!=": "is not", "≠": "is not", "<>": "is not", "&&": "and"}
_FOREIGN_MARKS |= {"||": "or", "!": "not", "%": "mod", "…": "..", "=>": ">=", "=<": "<="}

_SPACE = r"(?:[^\S\n]|[\u200b\ufeff])"
_DASH = "[-‐‑‒–—−]"
# Any character that is not ASCII punctuation or ours: \w would leave out combining marks.
_LETTER = r"[^\s\x00-/:-@\[-^`{-\x7f‐-‧−×÷⁄≤≥≠¼-¾⅐-⅞°\u200b\ufeff]"
_DIGITS = r"[0-9]+(?:\.[0-9]+|[¼-¾⅐-⅞])?|[¼-¾⅐-⅞]"
_SIDES = r"(?:[dD](?:[0-9]+|%|F)|(?<=[0-9])df)!{0,2}"
# `dl` and `dh` need a count before the die, since `d20dl1` is a name.
_DICE = rf"(?:[0-9]+{_SIDES}[dD][hlHL][0-9]*|[0-9]*{_SIDES}(?:[kK][hlHL]?[0-9]*)?)"
_MODIFIER = rf"(?:(?:\+|{_DASH})[0-9]+(?!{_LETTER}|[%/]|\.[0-9]))*"
_SCANNER = re.compile(
    rf"""{_SPACE}*(?:
      (?P<end>(?:\#[^\n]*)?(?:\n|\Z))
    | (?P<dice>{_DICE}(?!{_LETTER}){_MODIFIER})
    | (?P<code>[0-9]+D(?!{_LETTER}){_MODIFIER})
    | (?P<number>[0-9]+/[0-9]+(?={_SPACE}*(?:[%°]|{_LETTER}))|{_DIGITS})
    | (?P<word>{_LETTER}+)
    | (?P<text>"(?:[^"\n]|"")*+"|[“”](?:[^”\n]|””)*+”|„[^“\n]*“|'[^'\n]*'|‘[^’\n]*’)
    | (?P<unclosed>["“”„'‘’][^\n]*)
    | (?P<mark>\.\.|[<>=!]=|<>|=[<>]|&&|\|\||.)
    )""",
    re.VERBOSE,
)
_WORD = re.compile(f"{_LETTER}+")
_UNIT = re.compile(rf"{_SPACE}*(%|°|(?![0-9]){_LETTER}+)")
_MEMBER_GOES_ON = re.compile(rf"{_DASH}{_LETTER}+|{_SPACE}+({_LETTER}+)(?!\.[0-9]|%)")
_NEW_DECLARATION = re.compile(
    rf"""(?:{"|".join(DECLARATIONS)})[ ]+
    (?!(?:{"|".join(OPERATOR_WORDS)})\s|(?:where|times)[ ]+[^\s=])[\w"“]""",
    re.VERBOSE,
)
_EQUALS = re.compile(rf"{_SPACE}*=|\.[^.]")
_SIGN = rf"(?:\+|{_DASH})"
_JOINS = "|".join(word for word in JOINING_WORDS if word != "until")
_AFTER_AN_AIM = f"{_JOINS}|against|with"
_OPERATORS = "|".join(word for word in OPERATOR_WORDS if word not in ("if", "not"))
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])")
_OPERANDS = {"NAME", "MEMBER", "ATOM", "LPAR", "LSQB", "SIGN", "BAD"}


def scan(
    source: Source, start: int, stop: int | None = None, counts_times: bool = False
) -> tuple[list[Token], int]:
    """The tokens from `start` to the first line end outside brackets, and where that end is.

    With `counts_times`, and on a `repeat` line, the word `times` is no unit.
    """
    text, stop = source.text, len(source.text) if stop is None else stop
    tokens: list[Token] = []
    opened: list[int] = []
    at, joining = start, _JOINS
    while True:
        found = _SCANNER.match(text, at, stop)
        assert found and found.lastgroup
        group, at = found.lastgroup, found.end()
        if group == "end":
            if at < stop and opened and not _NEW_DECLARATION.match(text, at):
                continue
            break
        span = Span(source, found.start(group), at)
        if len(tokens) == 1 and tokens[0].text == "repeat" and span.text != "=":
            counts_times = True
        if span.text == "for" and not opened and follows_a_run(tokens):
            joining = _AFTER_AN_AIM
        unit = _UNIT.match(text, at, stop) if counts_times and group == "number" else None
        is_count = unit and unit[1] in ("times", "until")
        reach = at if is_count or (group == "number" and _joins(text, at, stop, joining)) else stop
        token = _token(group, span, tokens[-1] if tokens else None, reach)
        at = token.span.end
        if tokens and (pair := _as_one(tokens[-1], token)):
            tokens.pop()
            token = pair
        elif token.kind in ("LPAR", "LSQB"):
            opened.append(len(tokens))
            if len(opened) == limits.NESTING + 1:
                message = f"brackets nest more than {limits.NESTING} deep"
                token = _bad(span, message, "Give the inner part a name of its own.", "limit")
        elif token.kind in ("RPAR", "RSQB") and opened:
            opened.pop()
        elif group == "unclosed":
            opened.clear()
        tokens.append(token)
    if opened and not any(token.fault for token in tokens):
        bracket = tokens[opened[-1]]
        closing = ")" if bracket.text == "(" else "]"
        message = f"this `{bracket.text}` is never closed"
        tokens[opened[-1]] = _bad(bracket.span, message, f"Add the `{closing}` that ends it.")
    _read_neighbours(tokens, joining)
    return tokens, at - 1 if found["end"].endswith("\n") else at


@cache
def _before_a_value(words: str) -> re.Pattern[str]:
    return re.compile(
        rf"""{_SPACE}*({words})(?!{_LETTER}){_SPACE}*
        (?:(?!(?:{_OPERATORS}|not{_SPACE}+in)(?!{_LETTER}))(?=[(\[{QUOTES}¼-¾⅐-⅞]|{_LETTER})
        | (?P<sign>{_SIGN})(?=[^\s,)\]]))""",
        re.VERBOSE,
    )


def _joins(text: str, at: int, stop: int, words: str) -> bool:
    """Whether a word such as `where` comes next with a value after it. It is then no unit."""
    found = _before_a_value(words).match(text, at, stop)
    if found and (found["sign"] or re.compile(rf"(?:{words}) ").match(text, found.end())):
        return not re.search(rf"^measure .*[:,] *{found[1]}\b", text, re.MULTILINE)
    return bool(found)


def _as_one(first: Token, second: Token) -> Token | None:
    """The single token for two words such as `is not` or `set of`, or None."""
    kind = None
    if "NAME" not in (first.kind, second.kind):
        kind = _PAIRS.get((first.text, second.text))
    is_type = second.text == "of" and first.text in ("set", "list", "pool")
    if is_type and not _EQUALS.match(second.span.source.text, second.span.end):  # `set of = 3`
        kind = f"{first.text.upper()}_OF"
    if kind is None:
        return None
    return Token(kind, first.span.through(second.span), f"{first.text} {second.text}")


def is_assignment(tokens: Sequence[Token]) -> bool:
    return len(tokens) > 1 and tokens[1].kind == "EQUAL"


def follows_a_run(tokens: Sequence[Token]) -> bool:
    """Whether these tokens start a `run` line and end in a bracket, so that an aim may follow."""
    is_run = bool(tokens) and tokens[0].text == "run" and not is_assignment(tokens)
    return is_run and tokens[-1].kind == "RPAR"


def takes_some(tokens: Sequence[Token]) -> bool:
    """Whether the line starts with `choose some`. In `choose some from …`, that is a name."""
    words = [token.text for token in tokens[:4]]
    is_name = words[2:3] == ["from"] and words[3:] != ["from"]
    return words[:2] == ["choose", "some"] and not is_name


def _bad(span: Span, message: str, hint: str, code: DiagnosticCode = "syntax") -> Token:
    return Token("BAD", span, span.text, None, Fault(code, message, hint))


def _token(group: str, span: Span, previous: Token | None, stop: int) -> Token:
    text = span.text
    if text in _MARKS:
        return Token(_MARKS[text], span, text)
    after_dot = previous is not None and previous.kind == "DOT"
    if group == "word":
        return _word(span, after_dot, stop)
    if after_dot and (column := _WORD.match(span.source.text, span.start, stop)):
        # A header such as `1st` or `d6` names a column too.
        return Token("NAME", span._replace(end=column.end()), column[0].lower())
    if group == "number":
        return _number(span, stop)
    if group in ("dice", "code"):
        plain = plain_typography(text)
        value: Code | Dice | None = parse_dice(plain) if group == "dice" else parse_code(plain)
        if value is None:
            hint = "Dice look like `2d6+1` or `4d6kh3`, and a die code like `3D+2`."
            return _bad(span, f"`{text}` cannot be rolled", hint, "dice")
        return Token("ATOM", span, plain, value)
    touching = previous if previous and previous.span.end == span.start else None
    if group in ("text", "unclosed"):
        if text[0] in "'’" and touching and touching.text[-1].isalpha():
            hint = 'Put a member with an apostrophe in quotes, as in `"Dragon\'s Breath"`.'
            return _bad(span, "a name cannot hold an apostrophe", hint)
        if group == "unclosed" and touching and isinstance(touching.value, Amount):
            hint = "Declare a unit for it, as in `measure length: inch, ft = 12 inch`."
            return _bad(span, f"`{text[0]}` cannot be a unit", hint)
        if group == "text":
            return Token("TEXT", span, text)
        closing = {"“": "”", "„": "“", "‘": "’"}.get(text[0], text[0])
        return _bad(span, "this quoted text never ends", f"End it with `{closing}` on this line.")
    mark = {"≤": "<=", "≥": ">="}.get(text) or plain_typography(text)
    if mark in _MARKS:
        return Token(_MARKS[mark], span, mark)
    if mark == "!" and previous and isinstance(previous.value, Dice):
        hint = (
            "Right after the sides, `!` explodes dice and `!!` compounds them: `3d6!`, `2d6!!kh1`. "
            "For other faces, write `explode(3d10, 9+)` or `reroll(2d6, 1)`."
        )
        return _bad(span, "this `!` does not fit these dice", hint, "dice")
    if mark == "!" and touching and touching.kind in ("NAME", "RPAR"):
        hint = "To explode dice that have a name or a varying number, write `explode(…)`."
        return _bad(span, "only dice that are written out can take a `!`", hint, "dice")
    if mark in _FOREIGN_MARKS:
        return _bad(span, f"`{mark}` means nothing here", in_words(span, _FOREIGN_MARKS[mark]))
    if mark == "|" and re.search(r"\([^()]*$", span.source.text[: span.start].rpartition("\n")[2]):
        hint = "For either of two conditions, write `or`. For a chance among some cases, `given`."
        return _bad(span, "`|` means nothing here", hint)
    if mark == "|":
        return _bad(span, "a table row must start its line", "Begin the row with `|`.")
    return _stray(span)


def as_word(mark: Span, word: str) -> Edit:
    """The edit that replaces a symbol with a word, adding spaces where they are missing."""
    text, gap = mark.source.text, " " if word[0].isalpha() else ""
    start = gap if text[mark.start - 1 : mark.start] not in " (" else ""
    end = gap if text[mark.end : mark.end + 1] != " " else ""
    return Edit(mark, f"{start}{word}{end}")


def in_words(mark: Span, word: str) -> Hint:
    return Hint(f"Write `{word}`.", as_word(mark, word).text)


def _stray(span: Span) -> Token:
    if (sign := span.text[0]) in CURRENCY_SIGNS:
        unit = CURRENCY_SIGNS[sign][0]
        hint = (
            f"Declare `measure money: {unit}`, and write an amount as `5 {unit}`. "
            f"Cells may say `{sign}5` under a header such as `Cost: money`."
        )
        return _bad(span, f"`{sign}` cannot be a unit", hint)
    shown = f"`{span.text}`" if span.text.isprintable() else f"the character {span.text!a}"
    return _bad(span, f"{shown} means nothing here", "Remove it, or put it inside quotes.")


def _is_capital(word: str) -> bool:
    return word[0].isupper() or word[0].istitle()


def _word(span: Span, after_dot: bool, stop: int) -> Token:
    word = normalize("NFKC", span.text)
    if _is_capital(word):
        end = span.end
        while more := _MEMBER_GOES_ON.match(span.source.text, end, stop):
            if more[1] and not (_is_capital(more[1]) or more[1].isdecimal()):
                break
            end = more.end()
        span = span._replace(end=end)
        return Token("MEMBER", span, " ".join(span.text.split()))
    if not word.isidentifier():
        return _stray(span)
    if not word[0].isalpha():
        return _bad(span, f"`{word}` does not start with a letter", "Start names with a letter.")
    if not after_dot and word in CONSTANT_WORDS:
        return Token("ATOM", span, word, CONSTANT_WORDS[word])
    return Token("NAME" if after_dot else OPERATOR_WORDS.get(word, "NAME"), span, word)


def _number(span: Span, stop: int) -> Token:
    found = _UNIT.match(span.source.text, span.end, stop)
    unit = found[1] if found and found[1] not in OPERATOR_WORDS else ""
    if not unit and "/" in span.text:
        span = span._replace(end=span.start + span.text.index("/"))
    digits = span.text
    if len(digits) > limits.DIGITS:
        message = f"this number has more than {limits.DIGITS} digits"
        return _bad(span, message, "Use a smaller number.", "limit")
    if found and unit:
        span = span._replace(end=found.end())
    if unit == "to":
        return _bad(span, "`to` makes a range only in a table cell", "Write it as in `1..5`.")
    parsed = parse_number(digits)
    if parsed is None:
        return _bad(span, f"`{digits}` divides by zero", "Change the number below the line.")
    amount = Amount(parsed[0], normalize("NFKC", unit), digits.isdecimal())
    return Token("ATOM", span, span.text, amount)


def _read_neighbours(tokens: list[Token], joining: str) -> None:
    """Reclassify the punctuation whose meaning depends on the tokens that touch it."""
    for index in range(1, len(tokens)):
        before, mark = tokens[index - 1], tokens[index]
        touches = before.span.end == mark.span.start
        if mark.text == "^" or (touches and mark.text == before.text == "*"):
            tokens[index] = _power(tokens, index)
        if mark.text not in "+-," or not touches:
            continue
        after = tokens[index + 1] if index + 1 < len(tokens) else None
        if mark.text == "+":
            ends = after and after.span.start > mark.span.end and _ends_a_range(after, joining)
            if after is None or after.kind not in _OPERANDS or ends:
                tokens[index] = mark._replace(kind="OPEN_END")
            continue
        if after is None or after.span.start != mark.span.end:
            continue
        if not isinstance(before.value, Amount) or not isinstance(after.value, Amount):
            continue
        span, left, right = before.span.through(after.span), before.text, after.text
        if mark.text == "-":
            values, less = f"{left}..{right}", f"{left} - {right}"
            hint = Hint(f"Write `{values}` for a range, or `{less}` to subtract.", values, less)
            tokens[index] = _bad(span, f"`{span.text}` could be a range or a subtraction", hint)
        elif not before.value.unit:
            tokens[index] = _comma_in_a_number(tokens, index)


def _ends_a_range(word: Token, joining: str) -> bool:
    text = word.span.source.text
    is_call = text[word.span.end : word.span.end + 1] in ("(", "[")
    return not is_call and _joins(text, word.span.start, len(text), joining)


def _comma_in_a_number(tokens: Sequence[Token], index: int) -> Token:
    first, last = tokens[index - 1], tokens[index + 1]
    two = f"{first.text}, {last.text}"
    if groups := _THOUSANDS.match(first.span.source.text, first.span.start):
        span = first.span._replace(end=groups.end())
        one, two = span.text.replace(",", ""), span.text.replace(",", ", ")
    else:
        span, one = first.span.through(last.span), f"{first.text}.{last.text}"
    supplies = "" if is_assignment(tokens) or _may_list(tokens, index) else tokens[0].text
    if supplies == "rolled":
        return _bad(span, f"`{span.text}` is not one total", ROLLED_LIST)
    if supplies == "chosen":
        return _bad(span, f"`{span.text}` is not one option", CHOSEN_LIST)
    if _may_list(tokens, index) and not (groups and ",0" in span.text):
        hint = Hint(f"Write `{two}` for two numbers, or `{one}` for one.", two, one)
        return _bad(span, f"`{span.text}` could be one number or two", hint)
    return _bad(span, f"outside a table, `{span.text}` is not a number", write(one))


def _may_list(tokens: Sequence[Token], index: int) -> bool:
    """Whether the comma here stands where one value may follow another."""
    depth = 0
    for place in reversed(range(index)):
        kind = tokens[place].kind
        depth += (kind in ("RPAR", "RSQB")) - (kind in ("LPAR", "LSQB"))
        if depth < 0:
            return kind == "LSQB" or (place > 0 and tokens[place - 1].kind == "NAME")
        if kind == "EQUAL" and not depth:
            break
    return False


def _power(tokens: Sequence[Token], index: int) -> Token:
    """The error token for `a ^ 2` or `a ** 2`."""
    end = start = index - 1 if tokens[index].text == "^" else max(index - 2, 0)
    mark = tokens[end + 1].span.through(tokens[index].span)
    while start > 1 and tokens[start - 1].kind == "DOT":
        start -= 2
    base, times = tokens[start].span.through(tokens[end].span), tokens[index + 1 : index + 2]
    hint = "Write the product out, as in `a * a`."
    is_plain = {tokens[start].kind, tokens[end].kind} <= {"NAME", "ATOM", "MEMBER"}
    if tokens[end].kind == "ATOM" and re.search(r"[dD][0-9%]|[0-9]D", base.text):
        hint = "Dice that are written twice are two rolls. Give one a name in a rule: `a * a`."
    elif is_plain and times and times[0].text in ("2", "3", "4"):
        product = " * ".join([base.text] * int(times[0].text))
        product = f"({product})" if start and tokens[start - 1].kind == "TIMES" else product
        hint = Hint(f"Write `{product}`.", change(base.through(times[0].span), product))
    return _bad(mark, "there are no powers", hint)
