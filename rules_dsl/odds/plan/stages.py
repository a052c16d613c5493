"""Cuts scheduled moves into stages, at each of which equal states merge.

A state holds the variables that the dice have changed and that are still to be read. From a stage,
each state draws, and then follows a path of pure moves to the next stage.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.lower.operations import Apply, Expr, Primitive, Variable, operands_of
from rules_dsl.lower.statements import Roll
from rules_dsl.model.types import POOL
from rules_dsl.odds.plan.instructions import Draw, Fork, Gain, Guard, Jump, Let, Move, Repeat

_MIRRORED = {
    Primitive.LESS: Primitive.MORE,
    Primitive.AT_MOST: Primitive.AT_LEAST,
    Primitive.MORE: Primitive.LESS,
    Primitive.AT_LEAST: Primitive.AT_MOST,
}


class Path(NamedTuple):
    """Pure moves, and then the first of `branches` whose test holds or, with none, `stage`.

    `needs` are the varying variables that it reads from before. `hands` names those that become
    the stage's `held`.
    """

    moves: tuple[Move, ...]
    branches: tuple[tuple[Expr | None, Path], ...]
    stage: Stage | None
    needs: frozenset[str]
    hands: tuple[str, ...] = ()


class Comparison(NamedTuple):
    """All that becomes of a total is this test, so it has two outcomes and not many."""

    relation: Primitive
    bound: Expr


class Stage:
    """`drawn` names what its draw or its loop sets. The last stage of a route has no `path`."""

    __slots__ = ("at", "comparison", "draw", "drawn", "held", "loop", "path")

    def __init__(self, at: Span, held: Sequence[str], path: Path | None) -> None:
        self.at, self.held, self.path = at, tuple(held), path
        self.draw: Draw | None = None
        self.loop: Circuit | None = None
        self.drawn: tuple[str, ...] = ()
        self.comparison: Comparison | None = None

    @property
    def looks_at(self) -> tuple[str, ...]:
        """What the spread of its draw or its loop depends on."""
        source = self.draw or (self.loop.repeat if self.loop else None)
        return (source.reads if source else ()) + (
            self.comparison.bound.reads if self.comparison else ()
        )

    def read_on_the_way(self) -> list[str]:
        """What the moves and the tests of its path read, once for each of them."""
        read: list[str] = []
        pending, seen = [self.path] if self.path else [], set()
        while pending:
            if id(path := pending.pop()) not in seen:
                seen.add(id(path))
                read += [name for move in path.moves for name in move.reads]
                read += [name for test, _ in path.branches if test for name in test.reads]
                pending += [branch for _, branch in path.branches]
        return read


class Circuit(NamedTuple):
    """The route of a round: from the first of `stages` to `again` or `exit`, the last two.

    `entry` names what the first stage holds at the start. `steady` is all else that it reads.
    """

    repeat: Repeat
    entry: tuple[str, ...]
    steady: tuple[str, ...]
    stages: list[Stage]


class Route(NamedTuple):
    """A path leads only to later `stages`. The last one holds the wanted values.

    `unasked` gives, for a variable, a step that reads it and is kept only because it can refuse.
    `needs.py` explains the last two.
    """

    start: Path
    stages: list[Stage]
    unasked: Mapping[str, Span]
    reads_order: bool
    drops_growth: bool


def stages_of(
    at: Span, moves: Sequence[Move], results: Sequence[str], varying: set[str]
) -> tuple[Path, list[Stage]]:
    cutter = _Cutter(varying)
    start = cutter.path(moves, cutter.leading_to(Stage(at, results, None)))
    return start, cutter.stages[::-1]


class _Cutter:
    """Works from the last move back to the first."""

    def __init__(self, varying: Iterable[str]) -> None:
        self.varying = frozenset(varying)
        self.stages: list[Stage] = []
        self.jumps: dict[bool, Stage] = {}  # by whether they leave the loop

    def leading_to(self, stage: Stage) -> Path:
        self.stages.append(stage)
        return Path((), (), stage, self.varying.intersection(stage.held), stage.held)

    def path(self, moves: Sequence[Move], after: Path) -> Path:
        end = len(moves)
        for place in reversed(range(end)):
            move = moves[place]
            if not move.has_draw:
                continue
            pure, end = moves[place + 1 : end], place
            match move:
                case Draw():
                    after = self._draw(move, self._merging(pure, after))
                case Fork():
                    after = self._fork(move, self._preceded(pure, after))
                case Repeat():
                    after = self._loop(move, self._merging(pure, after))
                case Jump():
                    stage = self.jumps[move.leaves]
                    hands = tuple(move.hands.get(name, name) for name in stage.held)
                    after = Path((), (), stage, self.varying.intersection(hands), hands)
                case Let() | Guard() | Gain():
                    raise AssertionError("these draw nothing")
        return self._preceded(moves[:end], after)

    def _preceded(self, pure: Sequence[Move], after: Path) -> Path:
        while (
            pure and not after.moves and after.stage and (old := _copied(pure[-1])) in self.varying
        ):
            # The stage can as well be handed the variable that is copied.
            hands = tuple([old if name in pure[-1].sets else name for name in after.hands])
            pure, after = (
                pure[:-1],
                after._replace(hands=hands, needs=self.varying.intersection(hands)),
            )
        if not pure:
            return after
        needs = set(after.needs)
        for move in reversed(pure):
            needs.difference_update(move.sets)
            needs.update(move.reads)
        return after._replace(moves=(*pure, *after.moves), needs=self.varying & needs)

    def _merging(self, pure: Sequence[Move], after: Path) -> Path:
        """A stage of its own comes before a lookup, if some states have become equal by then."""
        for place in range(1, len(pure)):
            move = pure[place]
            if isinstance(move, Fork) or (isinstance(move, Let) and _is_call(move.value)):
                rest = self._preceded(pure[place:], after)
                read = self.varying.intersection([name for m in pure[:place] for name in m.reads])
                if not read <= rest.needs:
                    stage = Stage(move.at, sorted(rest.needs), rest)
                    return self._preceded(pure[:place], self.leading_to(stage))
        return self._preceded(pure, after)

    def _fork(self, fork: Fork, after: Path) -> Path:
        branches = tuple((test, self.path(arm, after)) for test, arm in fork.arms)
        needs = {name for test, _ in branches if test for name in test.reads}
        return Path((), branches, None, self.varying & needs.union(*(p.needs for _, p in branches)))

    def _draw(self, draw: Draw, after: Path) -> Path:
        held = self.varying.intersection(draw.reads) | after.needs.difference(draw.asked)
        stage = Stage(draw.at, sorted(held), after)
        stage.draw, stage.drawn = draw, draw.sets
        first = after.moves[0] if after.moves else None
        if isinstance(first, Let) and (comparison := _comparison(draw, first.value)):
            rest = self._preceded(after.moves[1:], self._ending(after))
            if stage.drawn[0] not in rest.needs:
                stage.path, stage.drawn, stage.comparison = rest, first.sets, comparison
        return self.leading_to(stage)

    def _loop(self, repeat: Repeat, after: Path) -> Path:
        outer = repeat.outer_reads()
        context = [name for name in outer if name in self.varying]
        head = Stage(repeat.at, [*repeat.carried, *context], None)
        inside = _Cutter(self.varying)
        again, exit = Stage(repeat.at, head.held, None), Stage(repeat.at, [*repeat.results], None)
        inside.jumps = {False: again, True: exit}
        head.path = inside.path(repeat.body, Path((), (), None, frozenset()))
        held = self.varying.intersection(repeat.reads) | after.needs.difference(repeat.sets)
        stage = Stage(repeat.at, sorted(held), after)
        entry, steady = (
            (*repeat.carried.values(), *context),
            tuple(n for n in outer if n not in self.varying),
        )
        stage.loop = Circuit(repeat, entry, steady, [head, *inside.stages[::-1], again, exit])
        stage.drawn = repeat.sets
        return self.leading_to(stage)

    def _ending(self, path: Path) -> Path:
        """The path without its moves."""
        needs = set(path.hands)
        for test, branch in path.branches:
            needs.update(branch.needs, test.reads if test else ())
        return path._replace(moves=(), needs=self.varying & needs)


def _copied(move: Move) -> str:
    return move.value.name if isinstance(move, Let) and isinstance(move.value, Variable) else ""


def _is_call(expr: Expr) -> bool:
    is_call = isinstance(expr, Apply) and expr.primitive is Primitive.CALL
    return is_call or any(map(_is_call, expr.operands))


def _comparison(draw: Draw, value: Expr) -> Comparison | None:
    roll, sides = draw.source, operands_of(value, *_MIRRORED)
    if not (isinstance(roll, Roll) and roll.type is not POOL and draw.asked and sides):
        return None
    assert isinstance(value, Apply)
    for total, relation, bound in [
        (sides[0], value.primitive, sides[1]),
        (sides[1], _MIRRORED[value.primitive], sides[0]),
    ]:
        if isinstance(total, Variable) and total.name == roll.name and roll.name not in bound.reads:
            return Comparison(relation, bound)
    return None
