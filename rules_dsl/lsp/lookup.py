"""Finds the symbol under the cursor, where that is defined, and where it is used."""

import re
from collections.abc import Iterable

from rules_dsl.basics.source import Span
from rules_dsl.check.symbols.mentions import file_of
from rules_dsl.lsp.cells import symbol_in_cell
from rules_dsl.lsp.document import Document
from rules_dsl.lsp.place import Path, Place
from rules_dsl.lsp.symbols import Index, Symbol, set_in
from rules_dsl.model.functions import BUILTINS
from rules_dsl.syntax import tree, vocabulary


def symbol_at(place: Place) -> tuple[Span, Symbol] | None:
    if place.sort == "cell":
        return symbol_in_cell(place)
    path, token = place.path(), place.token()
    if path:
        symbol = _meaning(place, path)
        return (path[-1].span, symbol) if symbol else None
    if token is None or token.text not in vocabulary.EXPLAINED_WORDS:
        return None
    word = token.text
    if word == "for" and place.in_aim:  # this is no loop
        word = next((t.text for t in place.tokens if t.span.start > token.span.start), "most")
    return token.span, Symbol("keyword", word)


def _meaning(place: Place, path: Path) -> Symbol | None:
    index, word, parent = place.index, path[-1], path[-2] if path[1:] else None
    if place.is_shown(path):
        written = path[0].value.span._replace(end=word.span.end).text
        return _named(index.sides(place.called), "".join(written.split()))
    if (nameable := place.nameable(path)) is not None:
        return _named(nameable, word.text)
    if isinstance(word, tree.Cell):
        return index.member(place.owner, word.text)
    if isinstance(parent, tree.Dot) and word is parent.part:
        if isinstance(word, tree.MemberName):
            return index.member(parent.base.span.text, word.text)
        parts = [symbol for symbol in place.after_dot(path[:-1]) if symbol.role != "member"]
        return _named(parts, word.text) or _named(parts, parent.span.text)
    if isinstance(word, tree.MemberName | tree.Text):
        found = index.semantic_model.check(word, place.site(path))[1]
        written = word.text if isinstance(word, tree.MemberName) else word.plain or ""
        return index.member(found[-1].declaration, written) if found else None
    return _name(place, path) if isinstance(word, tree.Name) else None


def _name(place: Place, path: Path) -> Symbol | None:
    index, word, parent = place.index, path[-1], path[-2] if path[1:] else None
    name, declared = word.text, index.declared(word.text)
    if own := place.own_names.get(word.span.start):
        return own
    if isinstance(parent, tree.Argument) and word is parent.name:
        return _named(index.inputs(path[-3].name.text), name)
    if isinstance(parent, tree.Call):
        is_own = index.kind(name) in (*vocabulary.CALLABLE_KINDS, "record")
        return Symbol("function", name) if name in BUILTINS and not is_own else declared
    if isinstance(parent, tree.TypeName) and name in vocabulary.TYPES:
        is_own = index.kind(name) in (*vocabulary.SET_KINDS, "measure", "value")
        return declared if is_own else Symbol("type", name)
    if isinstance(parent, tree.Unit) and word is parent.name:
        return None
    selects = isinstance(parent, tree.Dot) and isinstance(parent.part, tree.MemberName)
    takes_a_set = selects or isinstance(parent, tree.Cases | tree.Each | tree.TypeName)
    if name not in place.names and (of_item := _named(place.item_names(path), name)):
        return of_item
    if name not in place.names or (takes_a_set and index.members(name)):
        return declared
    # Here the checker knows whether a test has ruled out none.
    type = index.semantic_model.check(word, place.site(path))[0]
    return place.names[name]._replace(type=type or place.names[name].type)


def _named(symbols: Iterable[Symbol], name: str) -> Symbol | None:
    return next((symbol for symbol in symbols if symbol.name == name), None)


def definition(place: Place) -> Span | None:
    index = place.index
    if (found := symbol_at(place)) is None:
        return _measure_of_unit(place)
    span, symbol = found
    if symbol.role == "input" and symbol.span == span and place.sort == "code":
        # An input such as `wind` also names its type, and that is the one place left to go.
        named_set = index.declared(set_in(symbol.type))
        if named_set and named_set.name == symbol.name:
            return named_set.span
    return index.definition(symbol)


def _measure_of_unit(place: Place) -> Span | None:
    amount = token.value if (token := place.token()) else None
    measure = place.index.measure(amount.unit) if isinstance(amount, tree.Amount) else None
    symbol = place.index.declared(measure.name) if measure else None
    return symbol.span if symbol else None


def references(place: Place, documents: Iterable[Document], with_definition: bool) -> list[Span]:
    """Each place in these files that means the same as this one."""
    index, found = place.index, symbol_at(place)
    if found is None or (wanted := _identity(index, found[1])) is None:
        return []
    # A header or a member may be spelled with other capitals, spaces and hyphens.
    letters = re.findall(r"[^\W_]", found[1].name.rpartition(".")[2])
    spelling = re.compile(r"[ _-]*".join(letters) or re.escape(found[1].name), re.IGNORECASE)
    uses = (
        symbol_at(Place(index, document, alike.start() + 1))
        for document in documents
        for alike in spelling.finditer(document.source.text)
    )
    spans = {use[0]: None for use in uses if use and _identity(index, use[1]) == wanted}
    return [span for span in spans if with_definition or (file_of(span), span.start) != wanted[:2]]


def _identity(index: Index, symbol: Symbol) -> tuple[str, int, str] | None:
    """A key that is equal for all uses of a symbol, even one that several branches set."""
    is_step = index.kind(symbol.owner) == "rule"
    span = index.definition(symbol._replace(span=None) if is_step else symbol)
    return (file_of(span), span.start, symbol.name) if span else None
