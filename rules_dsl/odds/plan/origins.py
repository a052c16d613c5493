"""Which loops and calls each number comes from, to tell when two tallies are independent."""

from collections.abc import Iterator
from contextlib import contextmanager

from rules_dsl.lower.operations import Expr, operands_of
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.model.types import is_numeric
from rules_dsl.odds.plan.instructions import Draw, Instruction, Let, Repeat

_COMPARISONS = (P.LESS, P.AT_MOST, P.MORE, P.AT_LEAST, P.EQUAL, P.UNEQUAL)
_ABOVE = "above this loop"  # where it may still be read, out of a round's sight


class Origins:
    """For each variable, the loops and calls behind it. `note` takes the instructions in order."""

    def __init__(self) -> None:
        self._of: dict[str, frozenset[object]] = {}

    def note(self, instr: Instruction) -> None:
        if isinstance(instr, Repeat):
            self._add(instr.tallies, frozenset([instr]))
            self._add(tuple(instr.results), self._behind(instr.reads) | {instr})
        elif isinstance(instr, Draw) and instr.is_fence:
            self._add(instr.sets, frozenset([instr]))
        elif isinstance(instr, Let) and self._of:
            self._add(instr.sets, self._behind(instr.reads))

    @contextmanager
    def inside(self, loop: Repeat) -> Iterator[None]:
        outer = self._of
        above = [*loop.carried, *filter(outer.get, loop.reads)]
        self._of = dict.fromkeys(above, frozenset([_ABOVE]))
        yield
        self._of = outer

    def is_race(self, expr: Expr) -> bool:
        sides = operands_of(expr, *_COMPARISONS) if self._of else ()
        if not sides or not all(is_numeric(side.type) for side in sides):
            return False
        one, other = (self._behind(side.reads) for side in sides)
        return bool(one and other) and one.isdisjoint(other) and _ABOVE not in one | other

    def _behind(self, names: tuple[str, ...]) -> frozenset[object]:
        return frozenset().union(*(self._of.get(name, ()) for name in names))

    def _add(self, names: tuple[str, ...], origins: frozenset[object]) -> None:
        for name in names:
            self._of[name] = self._of.get(name, frozenset()) | origins
