"""Turns the positions of a decision into a table, whose columns are what its player knows."""

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import repeat
from operator import eq
from typing import Any, NamedTuple

from rules_dsl.basics.diagnostics import listing
from rules_dsl.execute.evaluate import Evaluator, Frame
from rules_dsl.lower.operations import Apply, Expr, Primitive, Variable
from rules_dsl.lower.statements import Choose, Site
from rules_dsl.model.figures import StrategyCell, StrategyFigures, StrategyRow
from rules_dsl.model.types import (
    TEXT,
    WHOLE,
    CollectionOf,
    Named,
    Record,
    Type,
    is_list,
    is_ordered,
    item_of,
    strip_optional,
)
from rules_dsl.model.writing import write
from rules_dsl.odds.best.inlining import LIST_AFTER, own_name
from rules_dsl.odds.best.objective import as_seen
from rules_dsl.odds.best.policy import BestPlay
from rules_dsl.odds.best.solution import Solution
from rules_dsl.questions.outputs import in_order
from rules_dsl.questions.strategy_rows import Merging, Points, needed_columns, shortest, together
from rules_dsl.runtime import json_form

AT_LINE = "at line"
_FEW_ITEMS = 12

# For each site, the variables of its positions, and each position with its best options.
Positions = dict[Site, tuple[list[str], dict[tuple[Any, ...], frozenset[Any]]]]


class _Column(NamedTuple):
    """A `top` value stands for all from there on."""

    type: Type
    values: list[Any]
    top: Any = None


class _Part(NamedTuple):
    """The positions of one site. `lacks` has what is in scope there, and is no column."""

    choose: Choose
    columns: dict[str, _Column]
    lacks: set[str]
    options: list[frozenset[Any]]


class Tabulator:
    """For the `sites` of one decision."""

    def __init__(
        self, best: BestPlay, solution: Solution, decision: str, sites: Sequence[Choose]
    ) -> None:
        self.best, self.engine, self.inputs = best, best.engine, solution.problem.frame
        self.decision, self.sites, self.in_decimals = decision, sites, not solution.is_exact
        self.type = sites[0].type_of_option if sites else TEXT

    def table(self, positions: Positions) -> StrategyFigures:
        """One for all the sites if their values tell them apart, or else one below another."""
        every = (self._part(choose, *positions[choose.site]) for choose in self.sites)
        parts = [part for part in every if part.options]
        return self._joint(parts) or self._by_site(parts)

    def _part(
        self, choose: Choose, names: list[str], options: dict[tuple[Any, ...], frozenset[Any]]
    ) -> _Part:
        safe = {seen: option for seen, option in options.items() if option}
        frames = [self.inputs | dict(zip(names, seen, strict=True)) for seen in safe]
        whole, known, compile = self.best.whole, choose.known.values, Evaluator(self.engine).compile

        def column(expr: Expr, top: Any = None) -> _Column:
            return _Column(strip_optional(expr.type), [*map(compile(expr), frames)], top)

        told = {n: e for n, e in known.items() if {*e.reads} <= {*names, *self.inputs}}
        columns = {name: column(expr) for name, expr in told.items()}
        aliases = {e.name: n for n, e in known.items() if isinstance(e, Variable)}
        for variable in sorted(set(names).difference(*(expr.reads for expr in told.values()))):
            source, cap = whole.caps.get(variable, (variable, None))
            seen = as_seen(Variable(variable, whole.variables[variable]))
            if source.startswith(LIST_AFTER):
                item = source.removeprefix(LIST_AFTER).rstrip()
                item = aliases.get(item) or own_name(item)
                # Their number is easier to play by, and often enough.
                count = Apply(Primitive.LENGTH, [seen], WHOLE)
                columns[_unique(f"items after {item}", columns)] = column(count)
                name = _unique(LIST_AFTER + item, columns)
            else:
                name = aliases.get(source) or _unique(own_name(source), known)
            columns[_unique(name, columns)] = column(seen, cap and compile(cap)(self.inputs))
        named, best = self._namer(choose), list(safe.values())
        if named:
            best = [
                frozenset([named(f, o) for o in own]) for f, own in zip(frames, best, strict=True)
            ]
        return _Part(choose, columns, known.keys() - columns, best)

    def _namer(self, choose: Choose) -> Callable[[Frame, Any], Any] | None:
        """Gives an option as the table has it. A record has its name and, if need be, its place."""
        offered = Evaluator(self.engine).compile(choose.options)

        def named(frame: Frame, option: Any) -> Any:
            if not isinstance(self.type, Record):
                return offered(frame)[option - 1]
            items = offered(frame)
            place = option if choose.gives == "place" else items.index(option) + 1
            names = [next(iter(vars(item).values())) or self.type.name for item in items]
            name = names[place - 1]
            return name if names.count(name) == 1 else f"{name} (option {place})"

        return named if choose.gives == "place" or isinstance(self.type, Record) else None

    def _joint(self, parts: Sequence[_Part]) -> StrategyFigures | None:
        """A value that is out of scope at a site is none there. Any other has to be known."""
        columns = {name: own for part in parts for name, own in part.columns.items()}
        for name, like in columns.items():
            values: list[Any] = []
            for part in parts:
                if own := part.columns.get(name):
                    if (own.type, own.top) != (like.type, like.top):
                        return None
                elif name in part.lacks or any(
                    name in each.columns.keys() - each.choose.known.values for each in parts
                ):
                    return None
                values += own.values if own else [None] * len(part.options)
            columns[name] = like._replace(values=values)
        columns = dict(each for named in columns.items() for each in _in_parts(*named))
        options = [own for part in parts for own in part.options]
        seen = zip(*(c.values for c in columns.values()), strict=True) if columns else repeat(())
        points = together({}, zip(seen, options, strict=False))
        return None if points is None else self._figures(columns, points)

    def _by_site(self, parts: Sequence[_Part]) -> StrategyFigures:
        tables: dict[str, tuple[StrategyFigures, list[str]]] = {}
        for part, place in zip(parts, _places([part.choose for part in parts]), strict=True):
            table = self._joint([part])
            assert table
            tables.setdefault(repr((table.columns, table.rows)), (table, []))[1].append(place)
        if len(tables) == 1:
            return next(iter(tables.values()))[0]
        names, rows = [*{n: 0 for table, _ in tables.values() for n in table.columns}], []
        for table, places in tables.values():
            line = StrategyCell(listing(places, "or", most=len(places)), {"one_of": places})
            for row in table.rows:
                cells = dict(zip(table.columns, row.cells, strict=True))
                rows.append(row._replace(cells=(line, *map(cells.get, names))))
        return StrategyFigures(self.decision, (AT_LINE, *names), tuple(rows), self.in_decimals)

    def _figures(self, every: dict[str, _Column], points: Points) -> StrategyFigures:
        columns = list(every.items())
        kept, fewer = needed_columns(points, len(columns))
        order, rows = shortest(fewer, [_merging(columns[place][1].type) for place in kept])
        shown = dict(columns[kept[place]] for place in order)
        option = TEXT if isinstance(self.type, Record) else self.type
        found = (
            StrategyRow(
                tuple(map(self._cell, cells, shown.values())),
                self._one(min(values, key=in_order), option),
            )
            for cells, values in rows
        )
        return StrategyFigures(self.decision, tuple(shown), tuple(found), self.in_decimals)

    def _one(self, value: Any, type: Type) -> StrategyCell:
        return StrategyCell(write(self.engine.to_model(value, type), type), json_form(value))

    def _cell(self, values: Sequence[Any] | None, column: _Column) -> StrategyCell | None:
        if values is None:
            return None
        type, merging = strip_optional(column.type), _merging(column.type)
        if merging == "runs" and values[0] is not None and not isinstance(type, Named):
            low, high = self._one(values[0], type), self._one(values[-1], type)
            if values[-1] == column.top:
                return StrategyCell(f"{low.text} or more", {"from": low.as_data, "to": None})
            is_plain = (low.text + high.text).isdecimal()
            text = f"{low.text}{'–' if is_plain else ' to '}{high.text}" if values[1:] else low.text
            return StrategyCell(text, {"from": low.as_data, "to": high.as_data})
        texts, data = zip(*(self._one(value, type) for value in values), strict=True)
        text = (
            f"{texts[0]} to {texts[-1]}"
            if merging == "runs" and values[2:]
            else listing(texts, "or", most=len(texts))
        )
        if merging == "all" and values[0] is not None:
            text = f"[{text}]" if values[0] else "empty"
        return StrategyCell(text, {"one_of": [*data]})


def _unique(name: str, taken: Container[str]) -> str:
    while name in taken:
        name = f"other {name}"
    return name


def _places(sites: Sequence[Choose]) -> Iterator[str]:
    """The line of each, or of the calls that lead there, as far as those tell it from the rest."""
    paths = [(*choose.called_at, choose.at.line) for choose in sites]
    for path in paths:
        others = (other for other in paths if other != path)
        shared = [list(map(eq, path, other)).index(False) for other in others] or [0]
        yield " then ".join(map(str, path[min(shared) : max(shared) + 1]))


def _merging(type: Type) -> Merging:
    type = strip_optional(type)
    return "runs" if is_ordered(type) else "all" if isinstance(type, CollectionOf) else "groups"


def _in_parts(name: str, column: _Column) -> Iterator[tuple[str, _Column]]:
    """A record has a column for its preset and each figure, and so has each in a short list."""
    type, values = strip_optional(column.type), column.values
    if isinstance(type, Record):
        cells = [list(vars(each).values()) if each else None for each in values]
        parts = [(name, TEXT), *((f"{name}.{field}", own) for field, own in type.fields.items())]
        for place, (part, own) in enumerate(parts):
            yield from _in_parts(part, _Column(own, [each and each[place] for each in cells]))
    elif is_list(type) and (most := max((len(v or ()) for v in values), default=0)) <= _FEW_ITEMS:
        items = [[v[n] if len(v or ()) > n else None for v in values] for n in range(most)]
        if len(set(zip(*items, strict=True))) < len(set(values)):  # as none and an empty list
            yield name, column
            return
        for place, each in enumerate(items, 1):
            yield from _in_parts(f"{name}[{place}]", _Column(item_of(type), each))
    else:
        yield name, column
