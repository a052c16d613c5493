"""Finds the symbol under the cursor, and where that is defined."""

from rules_dsl.basics.source import Span
from rules_dsl.lsp.cells import symbol_in_cell
from rules_dsl.lsp.document import text_at
from rules_dsl.lsp.place import Place
from rules_dsl.lsp.symbols import Symbol, set_in
from rules_dsl.syntax.tree import Amount


def symbol_at(place: Place) -> tuple[Span, Symbol] | None:
    if place.sort == "cell":
        return symbol_in_cell(place)
    at = place.token_number()
    symbol = None if at is None else place.meaning(at)
    return (place.tokens[at].span, symbol) if at is not None and symbol else None


def definition(place: Place) -> Span | None:
    index = place.index
    if (found := symbol_at(place)) is None:
        return _measure_of_unit(place)
    span, symbol = found
    target = index.definition(symbol)
    if target == span and symbol.role == "input":
        # An input such as `wind` also names its type, and that is the one place left to go.
        at = place.token_number() or 0
        named_set = index.declared(set_in(symbol.type))
        if named_set and text_at(place.tokens, at + 1) != ":":
            return named_set.span
    return target


def _measure_of_unit(place: Place) -> Span | None:
    at = place.token_number()
    amount = None if at is None else place.tokens[at].value
    measure = place.index.measure(amount.unit) if isinstance(amount, Amount) else None
    symbol = place.index.declared(measure.name) if measure else None
    return symbol.span if symbol else None
