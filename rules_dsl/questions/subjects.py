"""What odds are asked of: the call of a rule, with its inputs and its real dice."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from random import Random
from typing import TYPE_CHECKING, Any, Protocol

from rules_dsl.basics.source import Span
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.evaluate import Evaluator, Frame, Value
from rules_dsl.lower.expressions import Expressions
from rules_dsl.lower.operations import Expr as PlanExpr
from rules_dsl.model.expressions import Const, Expr, Local
from rules_dsl.model.rolls import row_of
from rules_dsl.model.ruleset import TOTAL, RandomTable, Rule
from rules_dsl.model.steps import Aim
from rules_dsl.model.types import ROLLED_TEXT, CollectionOf, strip_optional
from rules_dsl.odds.draws import Detail
from rules_dsl.odds.plan.instructions import supply_of
from rules_dsl.odds.program import Program, program_of
from rules_dsl.probability.budget import Progress
from rules_dsl.prose import printed_cell
from rules_dsl.runtime import throws_of

if TYPE_CHECKING:
    from rules_dsl.odds.best.policy import BestPlay
    from rules_dsl.odds.best.solution import Solution

Play = Callable[[Random], tuple[Any, ...]]


def best_play_for(engine: Engine, rule: str, aim: Aim) -> "BestPlay":
    from rules_dsl.odds.best.policy import best_play  # numpy is slow to import

    return best_play(engine, rule, aim)


class Subject(Protocol):
    """`counts` tells whether the limits of an engine apply to it."""

    engine: Engine
    at: Span
    counts: bool

    @property
    def frame(self) -> Frame:
        """What its programs start with. Raises the refusal of a bad input."""

    def program(self, wanted: Sequence[Expr]) -> Program: ...

    def player(self, wanted: Sequence[Expr]) -> Play:
        """Gives the wanted values for the dice at hand."""


class Call:
    """`rolled` has the real decisions too. With an `aim`, the others are those of best play."""

    def __init__(
        self,
        engine: Engine,
        rule: Rule,
        inputs: Mapping[str, Any],
        rolled: Mapping[str, Any],
        aim: Aim | None = None,
    ) -> None:
        self.engine, self.rule, self.inputs, self.rolled = engine, rule, inputs, rolled
        self.aim, self.best = aim, best_play_for(engine, rule.head.name, aim) if aim else None
        self.name = self.best.name if self.best else rule.head.name
        self.at, self._function = rule.head.span, engine.plan.functions[self.name]
        self.counts = self._function.counts

    def solution(self, progress: Progress | None = None) -> "Solution":
        assert self.best
        return self.best.solution(list(self._given.values()), progress)

    @cached_property
    def _given(self) -> dict[str, Any]:
        given = self.engine.read_inputs(self.rule.head.name, self.inputs)
        if not self.rule.rolls.keys() >= self.rolled.keys():
            raise self.engine.helper("_unknown_roll")(self.rolled, self._function.dice)
        return given

    @property
    def frame(self) -> Frame:
        frame, rule = dict(self._given), self.rule
        for roll, given in self.rolled.items():
            is_pool = isinstance(rule.rolls[roll], CollectionOf)
            throws = throws_of(given, is_pool) if roll in rule.repeated else [given]
            frame[supply_of(roll)] = tuple(map(_frozen, throws))
        return frame

    def _lowered(self, wanted: Expr) -> PlanExpr:
        expressions = Expressions(self.engine.lowering, self.rule.type.fields)
        expressions.thrown = self.rule.rolls
        return expressions.lowered(wanted)

    def program(self, wanted: Sequence[Expr]) -> Program:
        lowered = list(map(self._lowered, wanted))
        return program_of(self.engine, self.name, lowered, list(self.rolled), Detail())

    def player(self, wanted: Sequence[Expr]) -> Play:
        call, fields, readers = self._caller(), self.rule.type.fields, [*map(self._reader, wanted)]

        def play(rng: Random) -> tuple[Any, ...]:
            frame = dict(zip(fields, call(rng), strict=True))
            return tuple([read(frame) for read in readers])

        return play

    def _caller(self) -> Play:
        engine, name, given = self.engine, self.name, self._given
        if self.rolled or not self._function.rolls:
            return lambda rng: engine.call(name, given, rolled=self.rolled, rng=rng)
        # The core spares reading the inputs again for each call.
        core, allowance = partial(engine.core(name), *given.values()), engine.helper("_Allowance")

        def counted(rng: Random) -> Any:
            with allowance() as used:
                return core(used, None, rng)

        return counted if self.counts else partial(core, None)

    def _reader(self, output: Expr) -> Value:
        """Reads an output from an answer. A random table's text counts by row, as in the odds."""
        rule, is_rolled_text = self.rule, strip_optional(output.type) is ROLLED_TEXT
        if not (is_rolled_text and isinstance(rule, RandomTable) and isinstance(output, Local)):
            return Evaluator(self.engine).compile(self._lowered(output))
        place = [column.name for column in rule.rows.columns].index(output.name)
        texts = [
            cell.value if isinstance(cell, Const) else printed_cell(cell, self.engine.ruleset)
            for cell in (row.cells[place] for row in rule.rows.lookup.all_rows())
        ]
        row = cache(partial(row_of, rule))
        return lambda frame: texts[row(frame[TOTAL])]


def _frozen(given: Any) -> Any:
    """Real dice in a hashable form, since they are part of a memoised call's key."""
    if isinstance(given, Mapping):
        return _Cells(given)
    is_several = isinstance(given, Iterable) and not (
        isinstance(given, str) or hasattr(given, "pips")
    )
    return tuple(map(_frozen, given)) if is_several else given


class _Cells(dict[str, Any]):
    """A real card that is a record, column by column."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self))
