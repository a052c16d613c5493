"""The best option for a decision as a table, by the values that its player knows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from rules_dsl.basics import limits
from rules_dsl.basics.advice import by_command
from rules_dsl.basics.diagnostics import Problems, listing
from rules_dsl.execute.evaluate import Evaluator, Frame
from rules_dsl.lower.operations import Expr
from rules_dsl.lower.statements import Choose, Site
from rules_dsl.model import ruleset as model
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
from rules_dsl.odds.best.capping import tallies_in
from rules_dsl.odds.best.inlining import own_name
from rules_dsl.odds.best.objective import as_seen
from rules_dsl.odds.best.policy import BestPlay, best_play
from rules_dsl.odds.best.solution import Solution
from rules_dsl.odds.explore.transitions import getter_of
from rules_dsl.probability.budget import Budget, Progress, TooLarge
from rules_dsl.questions.outputs import in_order
from rules_dsl.questions.question import Workbench
from rules_dsl.questions.strategy_rows import Merging, needed_columns, shortest
from rules_dsl.runtime import json_form

_FEW_STATES, _FEW_ITEMS = 50_000, 12

# For each site, the variables of its positions, and each position with its best options.
_Positions = dict[Site, tuple[list[str], dict[tuple[Any, ...], frozenset[Any]]]]


def sheet_strategy(
    bench: Workbench, problems: Problems, item: model.Strategy, progress: Progress | None
) -> StrategyFigures:
    """Raises Abandon if it has no row, or too many to play from."""
    run, at = item.run, item.run.span
    assert run.aim
    best = best_play(bench.engine, run.call.name, run.aim)
    try:
        inputs = bench.arguments({}, run)(())
    except bench.engine.refusals as refusal:
        message = f"`{run.call.name}` is refused: {str(refusal).rstrip('.')}"
        raise problems.report("chart", at, message, "Change the inputs.") from None
    figures = strategy_of(best, best.solution(inputs, progress), item.decision)
    if not figures.rows:
        message = f"no play comes to the decision `{item.decision}`"
        raise problems.report("chart", at, message, "Change the inputs, or show another decision.")
    if (count := len(figures.rows)) > limits.STRATEGY_ROWS:
        message = (
            f"this strategy has {count:,} rows, and a sheet takes {limits.STRATEGY_ROWS} at most"
        )
        hint = "Show it for a smaller game, or give the rule fewer values to go by."
        hint += by_command(f" `rules odds … --strategy {item.decision}` prints all of it.")
        raise problems.report("limit", item.head.span, message, hint)
    return figures


def strategy_of(best: BestPlay, solution: Solution, decision: str) -> StrategyFigures:
    """By all the values in scope or, if that is shorter, by those that still matter.

    One that is too long for a sheet may break its ties in any way that makes it shorter.
    """
    sites = [choose for choose in best.open if choose.label == decision]

    def positions(with_ties: bool) -> _Positions:
        names = best.objective.positions
        return {c.site: (names[c.site], solution.best_at(c.site, with_ties)) for c in sites}

    def table(own: _Positions) -> StrategyFigures:
        return _Table(best, solution, sites, own).figures(decision)

    tables, is_small = [table(own := positions(False))], solution.explored.game.size < _FEW_STATES
    with suppress(TooLarge):
        if is_small and (wide := _in_full(best, solution, own)):
            tables.insert(0, table(wide))
    if is_small and min(len(each.rows) for each in tables) > limits.STRATEGY_ROWS:
        tables.append(table(positions(True)))
    return min(tables, key=lambda each: len(each.rows))


def _in_full(best: BestPlay, solution: Solution, narrow: _Positions) -> _Positions | None:
    """The positions with all that is in scope but the tallies, if that is more."""
    tallies = tallies_in(best.whole.body)

    def in_scope(choose: Choose) -> list[str]:
        known = choose.known.values.values() if choose.site in narrow else ()
        return [name for expr in known for name in expr.reads if name not in tallies]

    wide = best.sliced(in_scope)
    if all(wide.positions[site] == names for site, (names, _) in narrow.items()):
        return None
    problem = solution.problem._replace(program=best.planned(wide))
    explored, found = problem.explored(Budget(), most=4 * _FEW_STATES), _Positions()
    for site, (names, options) in narrow.items():
        less = getter_of(list(map(wide.positions[site].index, names)))
        every = explored.seen_at(site) if options else ()
        found[site] = wide.positions[site], {seen: options[less(seen)] for seen in every}
    return found


class _Column(NamedTuple):
    """A `top` value stands for all from there on."""

    type: Type
    values: list[Any]
    top: Any = None


class _Table:
    """It has a point for each position. A column that a site lacks is none there."""

    def __init__(
        self, best: BestPlay, solution: Solution, sites: Sequence[Choose], positions: _Positions
    ) -> None:
        self.engine, self.in_decimals = best.engine, not solution.is_exact
        self.options, self.type = list[Any](), sites[0].type_of_option if sites else TEXT
        known, hidden = dict[str, _Column](), dict[str, _Column]()
        for choose in sites:
            names, options = positions[choose.site]
            safe = {seen: option for seen, option in options.items() if option}
            frames = [solution.problem.frame | dict(zip(names, seen, strict=True)) for seen in safe]
            told = {
                n: e for n, e in choose.known.values.items() if {*e.reads} <= {*names, *best.inputs}
            }
            unsaid = set(names).difference(*(expr.reads for expr in told.values()))
            self._add(known, told, frames)
            for variable in sorted(unsaid):
                name, cap = best.whole.caps.get(variable, (variable, None))
                top = cap and Evaluator(self.engine).compile(cap)(solution.problem.frame)
                seen = as_seen(variable, best.whole.variables[variable])
                self._add(hidden, {own_name(name): seen}, frames, top)
            line = hidden.setdefault("at line", _Column(WHOLE, []))
            line.values.extend([choose.at.line] * len(frames))
            named, pairs = self._namer(choose), zip(frames, safe.values(), strict=True)
            self.options += (
                (frozenset([named(f, each) for each in own]) for f, own in pairs)
                if named
                else safe.values()
            )
        self.columns: dict[str, _Column] = {}
        for name, column in [*known.items(), *hidden.items()]:
            column.values.extend([None] * (len(self.options) - len(column.values)))
            while name in self.columns:
                name += " "
            self.columns |= _in_parts(name, column)

    def _add(
        self,
        columns: dict[str, _Column],
        exprs: dict[str, Expr],
        frames: list[Frame],
        top: Any = None,
    ) -> None:
        for name, expr in exprs.items():
            fresh = _Column(strip_optional(expr.type), [], top)
            while (own := columns.setdefault(name, fresh))._replace(values=[]) != fresh or len(
                own.values
            ) > len(self.options):
                name += " "
            values = own.values
            values += [None] * (len(self.options) - len(values))
            values += map(Evaluator(self.engine).compile(expr), frames)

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

    def figures(self, decision: str) -> StrategyFigures:
        names, columns = list(self.columns), list(self.columns.values())
        points = dict(
            zip(zip(*(c.values for c in columns), strict=True), self.options, strict=True)
        )
        kept, fewer = needed_columns(points, len(columns))
        order, rows = shortest(fewer, [_merging(columns[place].type) for place in kept])
        shown: dict[str, _Column] = {}
        for place in map(kept.__getitem__, order):
            name = names[place].strip()
            while name in shown:
                name += " again"
            shown[name] = columns[place]
        option = TEXT if isinstance(self.type, Record) else self.type
        found = (
            StrategyRow(
                tuple(map(self._cell, cells, shown.values())),
                self._one(min(values, key=in_order), option),
            )
            for cells, values in rows
        )
        return StrategyFigures(decision, tuple(shown), tuple(found), self.in_decimals)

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
        return StrategyCell(
            f"[{text}]" if merging == "all" and values[0] else text, {"one_of": [*data]}
        )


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
        for place in range(most):
            items = [each[place] if len(each or ()) > place else None for each in values]
            yield from _in_parts(f"{name}[{place + 1}]", _Column(item_of(type), items))
    else:
        yield name, column
