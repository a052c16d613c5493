"""Colours rule files for Pygments, with the compiler's own scanner."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from pygments import token as pygments
from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text

from rules_dsl.basics.source import Source, Span
from rules_dsl.lsp.document import insertions
from rules_dsl.model.functions import BUILTINS
from rules_dsl.syntax import cells, vocabulary
from rules_dsl.syntax.layout import lines
from rules_dsl.syntax.pipes import is_separator, split_row
from rules_dsl.syntax.tokens import Token, follows_a_run, scan, takes_some

_Colour = pygments._TokenType
_Pieces = Iterator[tuple[Span, _Colour]]
_OPERAND_ENDS = ("NAME", "ATOM", "MEMBER", "RPAR", "RSQB")
_PAIRS = (("at", "random"), ("by", "lowest"), ("by", "highest"))
_PUNCTUATION = ("(", ")", "[", "]", ",", ":", ".")


class RulesLexer(Lexer):
    """Tabletop game rules. What the compiler cannot read is left plain."""

    name = "Rules"
    aliases: ClassVar[Any] = ["rules"]
    filenames: ClassVar[Any] = ["*.rules"]
    mimetypes: ClassVar[Any] = ["text/x-rules"]

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, _Colour, str]]:
        # The compiler would drop these two, and with them the offsets would shift.
        source = Source("", text.replace("\r", " ").replace("\ufeff", "\u200b"))
        at = 0
        for span, colour in _pieces(source):
            # An error token, such as `1-5`, overlaps the tokens that it is made of.
            for end, kind in ((span.start, Text), (span.end, colour)):
                if end > at:
                    yield at, kind, text[at:end]
                    at = end
        if at < len(text):
            yield at, Text, text[at:]


def _pieces(source: Source) -> _Pieces:
    row_number, is_random = 0, False
    for line in lines(source, forgiving=True):
        if line.kind == "row":
            yield from _row(line.span, row_number, is_random)
            row_number += 1
        elif line.kind == "note":
            yield from _text(line.span, String.Doc)
        elif line.kind == "comment":
            yield line.span, Comment.Single
        elif line.kind == "code":
            row_number, is_random = 0, line.keyword == "random"
            counts = line.keyword == "repeat" and _is_keyword(line.tokens, 0)
            yield from _code(line.span, line.tokens, is_line=True, counts=counts)


def _code(
    span: Span, tokens: Sequence[Token], is_line: bool = False, counts: bool = False
) -> _Pieces:
    """Colours tokens. With `counts`, `until` can be a keyword."""
    at, follows_value = span.start, False
    deciding = _deciding_words(tokens) if is_line else set()
    for number, token in enumerate(tokens):
        yield from _comments(Span(span.source, at, token.span.start))
        if token.kind == "TEXT":
            yield from _text(token.span, String)
        else:
            colour = _colour(tokens, number, is_line)
            leads = token.text == "until" and _text_at(tokens, number - 1) in ("repeat", "times")
            joins = follows_value and token.text in vocabulary.JOINING_WORDS
            is_paired = (_text_at(tokens, number - 1), token.text) in _PAIRS
            if (counts and leads) or joins or is_paired or number in deciding:
                colour = Keyword
            yield token.span, colour
            follows_value = token.kind in _OPERAND_ENDS and colour is not Keyword
        at = max(at, token.span.end)
    yield from _comments(span._replace(start=at))


def _deciding_words(tokens: Sequence[Token]) -> set[int]:
    """The places of `some` and of the words of an aim."""
    if takes_some(tokens):
        return {1}
    starts = (n for n, t in enumerate(tokens) if t.text == "for" and follows_a_run(tokens[:n]))
    if (start := next(starts, None)) is None:
        return set()
    found = {start, start + 1} if _text_at(tokens, start + 1) in ("most", "least") else {start}
    for at in range(start + 2, len(tokens)):
        follows_value = tokens[at - 1].kind in (*_OPERAND_ENDS, "OPEN_END") and at - 1 not in found
        is_usual = at - 1 in found and (tokens[at - 1].text, tokens[at].text) == ("with", "usual")
        if is_usual or (follows_value and tokens[at].text in ("against", "with")):
            found.add(at)
    return found


def _comments(gap: Span) -> _Pieces:
    """The comments in the gap between two tokens."""
    start = gap.start
    for line in gap.text.split("\n"):
        if "#" in line:
            yield Span(gap.source, start + line.index("#"), start + len(line)), Comment.Single
        start += len(line) + 1


def _text_at(tokens: Sequence[Token], at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) else ""


def _is_keyword(tokens: Sequence[Token], at: int) -> bool:
    """Whether a word that could also be a name is what starts its line."""
    prefixes = vocabulary.PREFIXES
    leads = at <= len(prefixes) and all(token.text in prefixes for token in tokens[:at])
    return leads and tokens[at].text in vocabulary.KEYWORDS and _text_at(tokens, at + 1) != "="


def _colour(tokens: Sequence[Token], at: int, is_line: bool) -> _Colour:
    token, before, after = tokens[at], _text_at(tokens, at - 1), _text_at(tokens, at + 1)
    if token.text in _PUNCTUATION:
        return Punctuation
    follows_declaration = before in vocabulary.DECLARATIONS and _is_keyword(tokens, at - 1)
    match token.kind:
        case "NAME" if is_line and _is_keyword(tokens, at):
            return Keyword
        case "NAME" if is_line and follows_declaration:
            return Name.Function
        case "NAME" if before == ".":
            return Name.Attribute
        case "NAME" if after == "(":
            return Name.Builtin if token.text in BUILTINS else Name.Function
        case "NAME":
            is_type = (
                before in (":", "set of", "list of", "pool of") and token.text in vocabulary.TYPES
            )
            return Keyword.Type if is_type else Name
        case "MEMBER":
            return Name.Constant
        case "ATOM":
            return Keyword.Constant if token.text in ("yes", "no", "none") else Number
        case "IF" | "THEN" | "ELSE":
            return Keyword
        case "BAD":
            return Text
        case _:  # the kinds of token are the grammar's, and every other one is an operator
            return Operator.Word if token.text[0].isalpha() else Operator


def _text(span: Span, colour: _Colour, counts: bool = False) -> _Pieces:
    at = span.start
    for inside in insertions(span):
        if span.source.text.startswith("}", inside.end, span.end):
            yield Span(span.source, at, inside.start - 1), colour
            yield Span(span.source, inside.start - 1, inside.start), String.Interpol
            yield from _code(inside, scan(*inside, counts_times=counts)[0], counts=counts)
            at = inside.end + 1
            yield Span(span.source, inside.end, at), String.Interpol
    yield span._replace(start=at), colour


def _row(row: Span, number: int, is_random: bool) -> _Pieces:
    found, at = split_row(row), row.start
    for cell in () if is_separator(found, number) else found:
        yield Span(row.source, at, cell.span.start), Punctuation
        plain, at = cells.plain(cell.text), cell.span.end
        if number == 0:
            yield cell.span, pygments.Generic.Strong
        elif plain.startswith("="):
            yield from _code(cell.span, scan(*cell.span)[0])
        elif is_random and "{" in plain:
            yield from _text(cell.span, Text, counts=True)
        elif plain.lower() in ("yes", "no", *vocabulary.KEY_WORDS):
            yield cell.span, Keyword.Constant
        elif all(cells.literal(p) or cells.numeric_range(p) for p in cells.list_items(plain)):
            yield cell.span, Number
    yield row._replace(start=at), Punctuation
