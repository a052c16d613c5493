"""Puts each READ of an undealt pool where it can be dealt together with the most others.

Pools that are read together form a group. A READ is conditional on all the earlier ones of its
group, so any order gives the same odds, but each batch costs one more deal.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.lower.operations import Apply, Expr, operands_of
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.statements import Assign, If, Statement, all_statements, blocks_in


class Groups:
    """The undealt pools, as a union-find structure."""

    def __init__(self, pools: Iterable[str]) -> None:
        self.leader = {pool: pool for pool in pools}
        self.batches = map(str, count())

    def of(self, names: Iterable[str]) -> str:
        """The group of the pools among these names, which are one from now on."""
        first, *others = (self._find(name) for name in names if name in self.leader)
        self.leader.update(dict.fromkeys(others, first))
        return first

    def _find(self, pool: str) -> str:
        while pool != (pool := self.leader[pool]):
            pass
        return pool

    def read(self, at: Span, name: str, expr: Expr, batch: str = "") -> Assign:
        return Assign(at, name, Apply(P.READ, [expr], expr.type, batch or next(self.batches)))


class Waiting(NamedTuple):
    """A READ that may stand before any statement of its block from `earliest` to `latest`."""

    at: Span
    name: str
    expr: Expr
    earliest: int
    latest: int


class Block:
    """`loop` is the block of the innermost round that it is in, or else the outermost."""

    def __init__(self, outer: "Block | None", is_round: bool = False) -> None:
        self.outer = outer
        self.depth: int = outer.depth + 1 if outer else 0
        self.loop: Block = outer.loop if outer and not is_round else self
        self.statements: list[Statement] = []
        self.waiting: dict[str, Waiting] = {}
        self.named: dict[Hashable, str] = {}
        # For the round of a `for` that may walk a deal: its item, and what it reads for that.
        self.item, self.turn_reads = "", dict[str, Expr]()

    def finished(self, groups: Groups) -> tuple[Statement, ...]:
        done: list[Statement] = []
        for place, statement in enumerate(self.statements):
            walked = {groups.of(s.value.reads) for s in _walks(statement)} if self.waiting else ()
            while due := self._due(place, walked, groups):
                done += self._batch(due, place, groups)
            done.append(statement)
        return tuple(done)

    def _due(self, place: int, walked: Collection[str], groups: Groups) -> Waiting | None:
        """What must be read now. Nothing can be read of a group once a loop has walked it."""
        for read in self.waiting.values():
            is_last_chance = (
                walked and read.earliest <= place and groups.of(read.expr.reads) in walked
            )
            if read.latest <= place or is_last_chance:
                while needed := next((n for n in read.expr.reads if n in self.waiting), None):
                    read = self.waiting[needed]
                return read
        return None

    def _batch(self, due: Waiting, place: int, groups: Groups) -> list[Assign]:
        group, batch, names = groups.of(due.expr.reads), next(groups.batches), self.waiting.keys()
        ready = [
            read
            for read in self.waiting.values()
            if read.earliest <= place and names.isdisjoint(read.expr.reads)
            if groups.of(read.expr.reads) == group
        ]
        return [groups.read(r.at, r.name, self.waiting.pop(r.name).expr, batch) for r in ready]


def _walks(statement: Statement) -> Iterator[Assign]:
    every = all_statements([statement])
    return (s for s in every if isinstance(s, Assign) and operands_of(s.value, P.WALK))


def walks_read_later(
    block: Sequence[Statement], groups: Groups, walked: dict[str, Span]
) -> Iterator[Span]:
    """The loops that cannot walk a deal, since something else reads its group in or after them."""
    for statement in block:
        if isinstance(statement, Assign) and operands_of(statement.value, P.READ, P.WALK):
            if (group := groups.of(statement.value.reads)) in walked:
                yield walked[group]
            elif operands_of(statement.value, P.WALK):
                walked[group] = statement.at
        before = dict(walked) if isinstance(statement, If) else walked
        for inner in blocks_in(statement):
            yield from walks_read_later(inner, groups, own := dict(before))
            walked.update(own)
