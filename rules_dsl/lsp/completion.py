"""The words that fit at the cursor, likeliest first."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from rules_dsl.basics.resources import shipped
from rules_dsl.basics.source import Source, Span
from rules_dsl.lsp.cells import item_at, purpose
from rules_dsl.lsp.document import open_bracket, text_at, tokens_of
from rules_dsl.lsp.place import LOOPS, Place
from rules_dsl.lsp.symbols import CALLABLE, Symbol, header_name, set_in
from rules_dsl.model.types import FLAG, Type, present
from rules_dsl.model.writing import spoken
from rules_dsl.project.files import SUFFIX
from rules_dsl.runtime import member_key
from rules_dsl.syntax import vocabulary
from rules_dsl.syntax.pipes import column_name
from rules_dsl.syntax.tokens import Token
from rules_dsl.syntax.vocabulary import PREFIXES, SET_KINDS

_MOST_OFFERS = 200
_OPERAND_ENDS = ("NAME", "MEMBER", "TEXT", "ATOM", "RPAR", "RSQB", "OPEN_END")
_OPEN_LINK = re.compile(r"(extends|include)\s+[\"“']([^\"”']*)")
_HALF_MEMBER = re.compile(r"[^\W\d_][\w -]*")


class Offer(NamedTuple):
    """`text` is what to write for the symbol in this place."""

    text: str
    symbol: Symbol


class Completion(NamedTuple):
    """The offers replace `typed`. If they are `cut_short`, typing on may bring up others."""

    typed: Span
    offers: list[Offer]
    cut_short: bool


def complete(place: Place) -> Completion:
    source, offset = place.document.source, place.offset
    link = _OPEN_LINK.fullmatch(source.text, place.line.span.start, offset)
    if link and place.kind == "ruleset":
        start, offers = link.start(2), _files(Path(source.path), link[1])
    elif place.sort == "cell":
        start, offers = min(item_at(place).start, offset), _in_cell(place)
    elif place.sort == "prose":
        start, offers = _in_quotes(place)
    else:
        start, offers = _in_code(place)
    typed = Span(source, start, offset)
    offers = _once(offers)
    cut_short = len(offers) > _MOST_OFFERS
    if cut_short:
        key = member_key(typed.text.lstrip('"'))
        offers = [offer for offer in offers if key in member_key(offer.text)][:_MOST_OFFERS]
    return Completion(typed, offers, cut_short)


def _once(offers: list[Offer]) -> list[Offer]:
    first: dict[str, Offer] = {}
    for offer in offers:
        first.setdefault(offer.text, offer)
    return list(first.values())


def _named(symbols: Iterable[Symbol]) -> list[Offer]:
    return [Offer(_spelled(s.name) if s.role == "member" else s.name, s) for s in symbols]


def _words(words: Iterable[str]) -> list[Offer]:
    return [Offer(word, Symbol("keyword", word)) for word in words]


def _spelled(member: str) -> str:
    """A member as an expression writes it: bare if that reads as one member, else in quotes."""
    tokens = tokens_of(Span(Source("", member), 0, len(member)))
    if [(token.kind, token.text) for token in tokens] == [("MEMBER", member)]:
        return member
    return '"' + member.replace('"', '""').replace("{", "{{") + '"'


def _files(path: Path, keyword: str) -> list[Offer]:
    names = [file.name for file in sorted(path.parent.glob(f"*{SUFFIX}")) if file != path]
    if keyword == "extends":
        names += [file.stem for file in sorted(shipped("rulesets").glob(f"*{SUFFIX}"))]
    return [Offer(name, Symbol("file", name)) for name in names]


def _in_cell(place: Place) -> list[Offer]:
    used_for, index = purpose(place), place.index
    if place.in_header and place.block and not place.block.is_grid:
        return _headers(place)
    if used_for is None or (place.kind in SET_KINDS and place.column == 0):
        return []
    type = used_for.symbol.type
    members = index.members(set_in(type)).values()
    offers = [Offer(member.name.replace("|", "\\|"), member) for member in members]
    offers += _words(["yes", "no"] if type and present(type) is FLAG else [])
    return offers + _words(vocabulary.KEY_WORDS if used_for.is_key else [])


def _headers(place: Place) -> list[Offer]:
    """A table's inputs head its keys, and an `amend` uses the headers of what it changes."""
    assert place.block
    index, owner = place.index, place.block.name.text if place.block.name else ""
    inputs = index.inputs_of(place.block)
    offers = [Offer(spoken(given.name).capitalize(), given) for given in inputs]
    if place.kind == "amend" and (target := index.block(owner)) and target is not place.block:
        for cell in target.headers:
            offers.append(
                Offer(cell.span.text, Symbol("column", header_name(cell.text), None, owner))
            )
    others = [cell for number, cell in enumerate(place.block.headers) if number != place.column]
    taken = {header_name(cell.text) for cell in others}
    return [offer for offer in offers if column_name(offer.symbol.name) not in taken]


def _in_quotes(place: Place) -> tuple[int, list[Offer]]:
    """Only a member can be foreseen in quoted text."""
    before = [token for token in place.tokens if token.span.start < place.offset]
    if not before:
        return place.offset, []
    *before, quoted = before
    owner = set_in(place.expected(before))
    if text_at(before, len(before) - 1) == ".":
        owner = text_at(before, len(before) - 2)
    members = place.index.members(owner).values()
    return quoted.span.start + 1, [Offer(m.name.replace('"', '""'), m) for m in members]


def _in_code(place: Place) -> tuple[int, list[Offer]]:
    text, offset = place.document.source.text, place.offset
    before = [token for token in place.tokens if token.span.start < offset]
    if (
        "#"
        in text[
            max(before[-1].span.end, text.rfind("\n", 0, offset)) if before else offset : offset
        ]
    ):
        return offset, []
    # A member is typed over spaces and hyphens: `Very e`, `Flat-`.
    for at in range(max(len(before) - 3, 0), len(before)):
        start = before[at].span.start
        if before[at].kind == "MEMBER" and _HALF_MEMBER.fullmatch(text, start, offset):
            offers, key = _after(place, before[:at]), member_key(text[start:offset] + "x")[:-1]
            if any(member_key(offer.text).startswith(key) for offer in offers):
                return start, offers
    if not before or before[-1].span.end < offset or not _is_word(text[offset - 1]):
        return offset, _after(place, before)
    *before, typed = before
    return typed.span.start, _after(place, before) if typed.text[0].isalpha() else []


def _is_word(letter: str) -> bool:
    return f"a{letter}".isidentifier()


def _after(place: Place, before: Sequence[Token]) -> list[Offer]:
    index, last = place.index, text_at(before, len(before) - 1)
    if last == ".":
        return _named(place.after_dot(len(before) - 1))
    if place.wants_type(before):
        built_in = [Symbol("type", name) for name in vocabulary.TYPES]
        types = _named([*index.declarations(*SET_KINDS, "measure"), *built_in])
        return types + _words(["set of"] if last != "set of" else []) + _any_member(place)
    if place.sort == "head":
        return _in_head(place, before)
    if place.sort == "body":
        return _in_body(place, before)
    return _in_expression(place, before) if place.sort == "expression" else []


def _in_head(place: Place, before: Sequence[Token]) -> list[Offer]:
    index, words = place.index, [token.text for token in before]
    if all(word in PREFIXES for word in words):
        unfit = {*words, "ruleset", "amend", "replace"} if words else set()
        return _words(word for word in vocabulary.DECLARATIONS if word not in unfit)
    if words == ["amend"]:
        return _named(index.declarations(*SET_KINDS, "table"))
    if words[0] == "replace" and words[-1] == place.kind and len(words) <= 3:
        return _named(index.declarations(place.kind))
    opening = open_bracket(before)
    among_inputs = opening and place.block and before[opening - 1] is place.block.name
    if among_inputs and words[-1] in ("(", ","):
        return _named(index.declarations(*SET_KINDS, "measure"))
    has_value = "=" in words and (opening is not None or place.kind == "value")
    return _in_expression(place, before) if has_value or words[-1] in ("..", "[") else []


def _in_body(place: Place, before: Sequence[Token]) -> list[Offer]:
    index, words = place.index, [token.text for token in before]
    if not words:
        return _words(vocabulary.LINE_STARTS.get(place.kind, ()))
    if place.kind not in ("rule", "example", "chart"):
        return []
    if place.kind == "rule":
        if words == ["else"]:
            return _words(["if"])
        in_expression = "=" in words or words[0] in ("if", "else", "require")
        return _in_expression(place, before) if in_expression and words[-1] != ":" else []
    if words == ["run"]:
        return _named(index.declarations(*CALLABLE))
    if words[0] == "rolled" and words[-1] in ("rolled", ",") and open_bracket(before) is None:
        return [Offer(f"{s.name} = ", s) for s in place.rolls() if s.name not in words]
    if words[0] in LOOPS and len(words) <= 3:
        if len(words) < 3:
            return _words(["in"] if words[1:] else [])
        return _named(index.declarations(*SET_KINDS, "value")) + _any_member(place)
    refused = _words(["refused"] if words == ["expect"] or words[-2:] == ["chance", "("] else [])
    return _in_expression(place, before) + refused


def _in_expression(place: Place, before: Sequence[Token]) -> list[Offer]:
    index = place.index
    starts_line = len(before) == 1 and place.sort == "body"
    if before and before[-1].kind in _OPERAND_ENDS and not starts_line:
        return _words(vocabulary.AFTER_OPERAND)
    expected = place.expected(before)
    functions = [
        Symbol("function", name)
        for name in vocabulary.FUNCTIONS
        if name not in vocabulary.STATISTICS or place.kind in ("example", "chart")
    ]
    names = [*place.names.values()] if place.sort != "head" else []
    names += [*index.declarations("value"), *index.declarations(*CALLABLE), *functions]
    names.sort(key=lambda symbol: not _fits(symbol.type, expected))
    offers = _argument_names(place, before) + _named(names) + _words(vocabulary.BEFORE_OPERAND)
    members = _named(index.members(set_in(expected)).values())
    return members + offers if members else offers + _any_member(place)


def _fits(type: Type | None, expected: Type | None) -> bool:
    return type is not None and expected is not None and present(type) == present(expected)


def _argument_names(place: Place, before: Sequence[Token]) -> list[Offer]:
    """At the start of an argument, the inputs that have none yet."""
    callee, arguments = place.callee(before)
    if not callee or arguments[-1]:
        return []
    named = [argument[0].text for argument in arguments if text_at(argument, 1) == "="]
    unfilled = place.index.inputs(callee)[len(arguments) - 1 - len(named) :]
    return [Offer(f"{given.name} = ", given) for given in unfilled if given.name not in named]


def _any_member(place: Place) -> list[Offer]:
    """A member that is quoted, or in two sets, needs the name of its set in front."""
    index = place.index
    sets = [index.members(symbol.name) for symbol in index.declarations(*SET_KINDS)]
    owners = Counter(key for members in sets for key in members)
    offers = []
    for key, member in (entry for members in sets for entry in members.items()):
        text = _spelled(member.name)
        is_clear = owners[key] == 1 and text == member.name
        offers.append(Offer(text if is_clear else f"{member.owner}.{text}", member))
    return offers
