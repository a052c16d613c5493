"""The words that fit at the cursor, likeliest first."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path as FilePath
from typing import NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.check.symbols.unknown_names import bare_or_quoted
from rules_dsl.check.trees import is_operation
from rules_dsl.lsp.cells import header_name, item_at, purpose
from rules_dsl.lsp.place import Path, Place, paths_in, with_prefix
from rules_dsl.lsp.symbols import Symbol, set_in
from rules_dsl.model.functions import BUILTINS
from rules_dsl.model.types import FLAG, Type, strip_optional
from rules_dsl.model.writing import spoken
from rules_dsl.project.files import linkable
from rules_dsl.runtime import member_key
from rules_dsl.syntax import tree, vocabulary
from rules_dsl.syntax.grammar import terminal_of
from rules_dsl.syntax.pipes import column_name
from rules_dsl.syntax.recovery import look_ahead
from rules_dsl.syntax.vocabulary import CALLABLE_KINDS, RULE_KINDS, SET_KINDS

_MOST_OFFERS = 200
_OPEN_LINK = re.compile(r"(extends|include)\s+[\"“']([^\"”']*)")
_HALF_MEMBER = re.compile(r"[^\W\d_][\w -]*")
_INSIDE_A_LINE = (
    *vocabulary.AFTER_OPERAND, *vocabulary.JOINING_WORDS, "set of", "list of", "pool of",
    *vocabulary.BEFORE_OPERAND, "lowest", "highest", "random",
)  # fmt: skip
_PHRASES = {
    "head": ("show",),
    "step": ("some",),
    "scenario": ("for most", "for least", "most", "least", "against", "with usual", "usual"),
}


class Offer(NamedTuple):
    """`text` is what to write for the symbol in this place."""

    text: str
    symbol: Symbol


class Completion(NamedTuple):
    """The offers replace `typed`. If the list is `cut_short`, typing more may bring up others."""

    typed: Span
    offers: list[Offer]
    cut_short: bool


def complete(place: Place) -> Completion:
    source, offset = place.document.source, place.offset
    link = _OPEN_LINK.fullmatch(source.text, place.line.span.start, offset)
    if link and place.kind == "ruleset":
        start, offers = link.start(2), _files(FilePath(source.path), link[1])
    elif place.sort == "cell":
        start, offers = min(item_at(place).start, offset), _in_cell(place)
    elif place.sort == "prose":
        start, offers = _in_quotes(place)
    else:
        start, offers = _in_code(place)
    typed = Span(source, start, offset)
    offers = _unique(offers)
    cut_short = len(offers) > _MOST_OFFERS
    if cut_short:
        key = member_key(typed.text.lstrip('"'))
        offers = [offer for offer in offers if key in member_key(offer.text)][:_MOST_OFFERS]
    return Completion(typed, offers, cut_short)


def _unique(offers: list[Offer]) -> list[Offer]:
    first: dict[str, Offer] = {}
    for offer in offers:
        first.setdefault(offer.text, offer)
    return list(first.values())


def _named(symbols: Iterable[Symbol]) -> list[Offer]:
    return [Offer(bare_or_quoted(s.name) if s.role == "member" else s.name, s) for s in symbols]


def _words(words: Iterable[str]) -> list[Offer]:
    return [Offer(word, Symbol("keyword", word)) for word in words]


def _files(path: FilePath, keyword: str) -> list[Offer]:
    return [Offer(name, Symbol("file", name)) for name in linkable(path, keyword)]


def _in_cell(place: Place) -> list[Offer]:
    used_for, index = purpose(place), place.index
    if place.in_header and place.block and not place.block.is_grid:
        return _headers(place)
    if used_for is None or (place.kind in SET_KINDS and place.column == 0):
        return []
    type = used_for.symbol.type
    members = index.members(set_in(type)).values()
    offers = [Offer(member.name.replace("|", "\\|"), member) for member in members]
    offers += _words(["yes", "no"] if type and strip_optional(type) is FLAG else [])
    return offers + _words(vocabulary.KEY_WORDS if used_for.is_key else [])


def _headers(place: Place) -> list[Offer]:
    """Headers to offer: a table's inputs, or for an `amend`, the headers of its target."""
    assert place.block
    index, target = place.index, place.index.nodes.get(place.owner)
    inputs = index.inputs(place.owner) if place.kind == "table" else []
    offers = [Offer(spoken(given.name).capitalize(), given) for given in inputs]
    if place.kind == "amend" and isinstance(target, tree.Tabular):
        for header in target.table.headers:
            offers.append(Offer(header.span.text, Symbol("column", header.name, None, place.owner)))
    others = [cell for number, cell in enumerate(place.block.headers) if number != place.column]
    taken = {header_name(cell.text) for cell in others}
    return [offer for offer in offers if column_name(offer.symbol.name) not in taken]


def _in_quotes(place: Place) -> tuple[int, list[Offer]]:
    """Where the completion starts, and the offers, inside quotes. Only members are offered."""
    starts = [token.span.start for token in place.tokens if token.span.start < place.offset]
    path = _gap_at(place, starts[-1])[1] if starts else ()
    if path and isinstance(path[-1], tree.Missing):
        owner = set_in(place.site(path).expected)
    elif path[1:] and isinstance(path[-2], tree.Dot):
        owner = path[-2].base.span.text
    else:
        return place.offset, []
    members = place.index.members(owner).values()
    return starts[-1] + 1, [Offer(member.name.replace('"', '""'), member) for member in members]


def _in_code(place: Place) -> tuple[int, list[Offer]]:
    text, offset = place.document.source.text, place.offset
    before = [token for token in place.tokens if token.span.start < offset]
    code_ends = max(before[-1].span.end, text.rfind("\n", 0, offset)) if before else offset
    if "#" in text[code_ends:offset]:
        return offset, []
    # A member is typed over spaces and hyphens: `Very e`, `Flat-`.
    for token in before[-3:]:
        start = token.span.start
        if token.kind == "MEMBER" and _HALF_MEMBER.fullmatch(text, start, offset):
            offers, key = _offers_at(place, start), member_key(text[start:offset] + "x")[:-1]
            if any(member_key(offer.text).startswith(key) for offer in offers):
                return start, offers
    start = offset
    while start > place.code.start and f"a{text[start - 1]}".isidentifier():
        start -= 1
    return start, [] if text[start:offset][:1].isdigit() else _offers_at(place, start)


def _gap_at(place: Place, offset: int) -> tuple[set[str], Path]:
    """The terminals allowed at the offset, and the path to a placeholder parsed there."""
    if not place.start:
        return set(), ()
    before = place.tokens_before(offset)
    if before and before[-1].kind == "OPEN_END" and before[-1].span.end == offset:
        before[-1] = before[-1]._replace(kind="SIGN")  # something is about to touch it
    line = Span(place.code.source, min(place.code.start, offset), offset)
    terminals, node = look_ahead(place.start, before, line)
    paths = paths_in(node) if terminals & {"ATOM", "NAME"} else ()
    return terminals, next((path for path in paths if _is_gap(path[-1], offset)), ())


def _is_gap(word: object, offset: int) -> bool:
    if isinstance(word, tree.Name):
        return word.span.end == offset and not word.text.rpartition(".")[2]
    return isinstance(word, tree.Missing) and word.span.end == offset


def _offers_at(place: Place, offset: int) -> list[Offer]:
    terminals, path = _gap_at(place, offset)
    starts = list(vocabulary.LINE_STARTS.get(place.kind, ()))
    if place.start == "head":
        unfit = () if "REPLACE" in terminals else ("ruleset", "amend")
        starts = [word for word in vocabulary.DECLARATIONS if word not in unfit]
    starts = [] if place.start == "scenario" and "RUN" not in terminals else starts
    keywords = _words(w for w in (*starts, *_INSIDE_A_LINE) if terminal_of(w) in terminals)
    keywords = _phrases(place, terminals) + keywords
    if path and (nameable := place.nameable(path)) is not None:
        return _of_the_run(place, path, nameable)
    if path and isinstance(path[-1], tree.Missing):
        return _values(place, path, keywords)
    return (_names(place, path) if path else []) + keywords


def _phrases(place: Place, terminals: set[str]) -> list[Offer]:
    """Each phrase that can start here. An aim is offered only for a rule that decides."""
    if place.start == "scenario" and ("RUN" in terminals or not place.index.sides(place.called)):
        return []
    return [
        Offer(phrase, Symbol("keyword", phrase.split()[-1]))
        for phrase in _PHRASES.get(place.start, ())
        if terminal_of(phrase.split()[0]) in terminals
    ]


def _of_the_run(place: Place, path: Path, nameable: list[Symbol]) -> list[Offer]:
    """The rolls or decisions that the line has yet to name, less what is typed up to a dot."""
    parent, ending, given = path[-2], "", []
    if place.is_shown(path):
        typed = f"{parent.base.span.text}." if isinstance(parent, tree.Dot) else ""
    elif isinstance(parent, tree.Aim):
        typed, given = path[-1].text, [*parent.against, *parent.usual]
    else:
        typed, given = path[-1].text, [name for name, _ in parent.rolls]
        ending = "" if typed else " = "
    taken = {name.text for name in given}
    left = (symbol for symbol in with_prefix(typed, nameable) if symbol.name not in taken)
    return [Offer(symbol.name.removeprefix(typed) + ending, symbol) for symbol in left]


def _names(place: Place, path: Path) -> list[Offer]:
    """The offers where only a name can stand. There are none for a new name."""
    index, parent = place.index, path[-2]
    if isinstance(parent, tree.Dot):
        offers, typed = _named(place.after_dot(path[:-1])), f"{parent.base.span.text}."
        return [Offer(text.removeprefix(typed), symbol) for text, symbol in offers]
    if isinstance(parent, tree.Change):
        bound = place.scope.names
        return _named(s for n, s in place.names.items() if bound[n].track or bound[n].ties)
    kinds: tuple[str, ...] = ()
    if isinstance(parent, tree.Input):
        kinds = (*SET_KINDS, "measure")
    elif isinstance(parent, tree.Play):
        if path[-1] is not parent.rule:
            return _named(index.outputs(parent.rule.text))
        kinds = RULE_KINDS
    elif isinstance(parent, tree.Amend):
        kinds = (*SET_KINDS, "table", "random")
    elif isinstance(parent, tree.Named) and parent.replaces:
        kinds = (parent.kind,)
    return _named(index.declarations(*kinds))


def _values(place: Place, path: Path, keywords: list[Offer]) -> list[Offer]:
    index, parent = place.index, path[-2] if path[1:] else None
    if isinstance(parent, tree.Setting):
        return []
    if isinstance(parent, tree.TypeName):
        built_in = [Symbol("type", name) for name in vocabulary.TYPES]
        types = _named([*index.declarations(*SET_KINDS, "measure"), *built_in])
        several = [offer for offer in keywords if offer.text.endswith(" of")]
        own = [*place.names.values(), *index.declarations("value")]
        is_first = place.in_header and place.code.source.text[place.code.start - 1] == ":"
        return types + several + _words(["hidden"] * is_first) + _named(own) + _any_member(place)
    if isinstance(parent, tree.Directive) and parent.keyword == "run":
        return _named(index.declarations(*CALLABLE_KINDS))
    if isinstance(parent, tree.Cases):
        return _named(index.declarations(*SET_KINDS, "value")) + _any_member(place)
    is_count = isinstance(parent, tree.Operation) and parent.operator in ("times", "different")
    if is_count and place.start == "braces":
        return _named([*index.declarations("random"), *index.declarations(*SET_KINDS)])
    offers = _in_expression(place, path, keywords)
    if isinstance(parent, tree.Choose) and path[-1] is parent.usual:
        items = tree.unfiltered(parent.values)[0]
        options = [i.span.text for i in tree.children(items)] if is_operation(items, "[") else []
        return sorted(offers, key=lambda offer: offer.text not in options)
    if isinstance(parent, tree.Each | tree.Choose):
        return _named(index.declarations(*SET_KINDS)) + offers
    if place.start == "braces" and parent is None:
        return (
            _named(index.declarations("random")) + offers + _named(index.declarations(*SET_KINDS))
        )
    is_asked = isinstance(parent, tree.Directive) and parent.keyword == "expect"
    is_chance = isinstance(parent, tree.Argument) and path[-3].name.text == "chance"
    return offers + _words(["refused"] * (place.start == "scenario" and (is_asked or is_chance)))


def _in_expression(place: Place, path: Path, keywords: list[Offer]) -> list[Offer]:
    index, expected = place.index, place.site(path).expected
    functions = [
        Symbol("function", name)
        for name in BUILTINS
        if name not in vocabulary.STATISTICS
        or (place.start == "scenario" and not place.in_aim)
        or place.line.kind == "note"
    ]
    # A name such as `blow.hit` is offered only after `blow.`.
    scope = place.names
    names = [s for name, s in scope.items() if "." not in name or name.split(".")[0] not in scope]
    names += index.declarations("value", "die", "deck")
    names += index.declarations(*CALLABLE_KINDS, "record")
    names = sorted([*names, *functions], key=lambda symbol: not _fits(symbol.type, expected))
    items = place.item_names(path)
    names = [*names, *items] if place.has_own_row(path) else [*items, *names]
    offers = _argument_names(place, path) + _named(names) + keywords
    members = _named(index.members(set_in(expected)).values())
    return members + offers if members else offers + _any_member(place)


def _fits(type: Type | None, expected: Type | None) -> bool:
    return bool(type and expected and strip_optional(type) == strip_optional(expected))


def _argument_names(place: Place, path: Path) -> list[Offer]:
    """At the start of an argument, the inputs or columns that have none yet."""
    if not (path[1:] and isinstance(path[-2], tree.Argument)) or path[-2].name:
        return []
    callee, above = path[-3].name.text, path[-3].arguments[:-1]
    named = [argument.name.text for argument in above if argument.name]
    in_order = 0 if place.index.kind(callee) == "record" else len(above) - len(named)
    unfilled = place.index.inputs(callee)[in_order:]
    return [Offer(f"{given.name} = ", given) for given in unfilled if given.name not in named]


def _any_member(place: Place) -> list[Offer]:
    """Every member, with its set in front if it is quoted or belongs to two sets."""
    index = place.index
    sets = [index.members(symbol.name) for symbol in index.declarations(*SET_KINDS)]
    owners = Counter(key for members in sets for key in members)
    offers = []
    for key, member in (entry for members in sets for entry in members.items()):
        text = bare_or_quoted(member.name)
        is_clear = owners[key] == 1 and text == member.name
        offers.append(Offer(text if is_clear else f"{member.owner}.{text}", member))
    return offers
