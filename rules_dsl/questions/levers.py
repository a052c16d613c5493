"""`--levers`: moves each figure of the game one step, and orders them by what that does."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.model.balance import Lever, Levers
from rules_dsl.model.cells import column_of, neighbour
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.overrides import Figure, Override
from rules_dsl.model.ruleset import NamedSet, Ruleset
from rules_dsl.model.types import CODE, DICE, FLAG, WHOLE, Named, is_numeric, strip_optional
from rules_dsl.questions.orders import Measured, measured, places_of
from rules_dsl.questions.reports import Asking
from rules_dsl.questions.sweeps import Sweep
from rules_dsl.runtime import Code, Dice, simplest

_PARTS = 10  # of a number that is no whole, one of which is its step


def stepped(ruleset: Ruleset, figure: Figure, steps: int) -> Any:
    """Its value so many steps up. That stays as it is where it has no steps, or no more."""
    value, type = figure.value, strip_optional(figure.type)
    if value is None or value is ... or not steps:
        return value
    if type is FLAG:
        return steps > 0
    if type is CODE:
        return Code(value.dice, value.pips + steps)
    if type is DICE:
        return value + Dice((), steps)
    if isinstance(type, Named) and type.ordered:
        members = ruleset.get(type.name, NamedSet).members
        return members[min(max(value.rank + steps, 0), len(members) - 1)]
    if not is_numeric(type):
        return value
    if type is WHOLE or figure.edge:
        return value + steps
    size = abs(value)
    if figure.column and not value:
        others = column_of(ruleset.by_name[figure.declaration], figure.column)
        size = max(map(abs, filter(None, others)), default=0)
    return simplest(value + steps * Fraction(size, _PARTS))


def levers_of(sweep: Sweep, asking: Asking) -> Levers:
    """Raises RulesError if the question has no answer as the game stands."""
    ruleset, show = sweep.ruleset, sweep.chart.shows[0]
    as_it_stands = sweep.of_variants([()], asking)
    if as_it_stands.cells[0][0] is None:
        message = "this has no value: the call may be refused, or a `given` never holds"
        hint = "Change the inputs, or ask for `chance(refused)`."
        raise RulesError([Diagnostic("refused", show.span, message, hint)])
    tried: list[tuple[Override, ...]] = [()]
    levers = []
    for names in with_steps(ruleset, sweep.figures_read(as_it_stands)):
        rows = []
        for value in (stepped(ruleset, names[0], way) for way in (-1, 1)):
            rows.append(0 if value == names[0].value else len(tried))
            tried += [(Override(names[0], value, "--levers"),)] if rows[-1] else []
        levers.append(Lever(names, rows[0], rows[1], 0))
    if len(tried) > limits.CASES:
        message = (
            f"{len(levers):,} figures make {len(tried):,} cases, and the limit is {limits.CASES:,}"
        )
        hint = "Sweep the figures that you have in mind, one at a time."
        raise RulesError([Diagnostic("limit", show.span, message, hint)])
    return _in_order(sweep.of_variants(tried, asking) if levers else as_it_stands, levers)


def with_steps(ruleset: Ruleset, figures: Sequence[Figure]) -> list[tuple[Figure, ...]]:
    """Those that can move. Both names of an edge between bands go together, the lower first."""
    groups: dict[Figure, list[Figure]] = {}
    for figure in figures:
        moves = any(stepped(ruleset, figure, way) != figure.value for way in (-1, 1))
        if moves and (key := _shared(ruleset, figure)):
            groups.setdefault(key, []).append(figure)
    return [tuple(sorted(names, key=lambda each: each.edge)) for names in groups.values()]


def _shared(ruleset: Ruleset, figure: Figure) -> Figure | None:
    """The top of the band below, if that is the same edge. Those of `otherwise` are all others'."""
    bands = ruleset.get(figure.declaration, NamedSet) if figure.edge else None
    if not (bands and bands.lookup):
        return figure
    if figure.row == (otherwise := len(bands.lookup.rows)):
        return None
    below = neighbour(bands, figure.row, False) if figure.edge == "lowest" else None
    if below is None or below == otherwise:
        return figure
    meets = bands.cells[figure.column][below].high in (figure.value, stepped(ruleset, figure, -1))
    return replace(figure, row=below, edge="highest") if meets else figure


def _in_order(figures: ChartFigures, levers: Sequence[Lever]) -> Levers:
    """A figure also counts as a lever if a step has the call refused."""
    answers, moving, stuck = measured(figures, 0), dict[Lever, Measured](), list[Figure]()
    for lever in levers:
        rows = [row for row in (lever.down, lever.up) if row and row not in figures.reasons]
        stuck += [] if rows else [lever.names[0]]
        moves = [answers[row].minus(answers[0]).size() for row in rows if row in answers]
        noise = not figures.precision.sampled  # estimates are of the same dice, so any move is real
        if len(moves) == len(rows) and not any(m.low > 0 if noise else m.value for m in moves):
            continue
        size = max((move.value for move in moves), default=0)
        is_clear = not size or any(move.low > 0 for move in moves)
        error = max((move.error for move in moves), default=0)
        moving[lever._replace(size=size, is_clear=is_clear)] = Measured(size, error)
    order = sorted(moving, key=lambda lever: lever.size, reverse=True)
    sizes = [moving[lever] for lever in order]
    placed = zip(order, places_of(sizes, sizes), strict=True)
    return Levers(figures, [lever._replace(place=place) for lever, place in placed], stuck)
