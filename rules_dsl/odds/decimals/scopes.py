"""Where play is, in a program whose loops and called rules are explored as one."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from rules_dsl.odds.decimals.earnings import EARNED, OWED
from rules_dsl.odds.plan.instructions import written_name
from rules_dsl.odds.plan.stages import LoopBody, Stage
from rules_dsl.odds.program import Program
from rules_dsl.odds.sharing import long_stages
from rules_dsl.odds.tails import Tally
from rules_dsl.odds.usage import Rounds, Sites

CALLER = "outer "  # before each name of a caller, while the called rule plays
EVERYWHERE = frozenset([EARNED, OWED])


class Scope:
    """A program, or within the `parent` the loop or the call of a stage.

    `kept` are the variables that are needed after it, or in each of its rounds. `loops` has its own
    and those around it, from the outermost in. The tallies of a loop that may go on without bound
    are `rewards`. Those of any other are part of its states.
    """

    def __init__(
        self,
        program: Program,
        parent: Scope | None = None,
        stage: Stage | None = None,
        kept: Iterable[str] = (),
    ) -> None:
        self.program, self.parent, self.stage, self.sites = program, parent, stage, Sites()
        self.kept, self.loop = EVERYWHERE.union(kept), stage.loop if stage else None
        self.loops: list[LoopBody] = [*(parent.loops if parent else ()), *filter(None, [self.loop])]
        self.clock, self.rewards = _clock_at(len(self.loops)), dict[str, Tally]()
        if stage and self.loop:
            repeat, inside = self.loop.repeat, long_stages(program, [stage])
            if any(each.loop and not each.loop.repeat.is_bounded for each in inside):
                self.rewards = {name: Tally(repeat.at, name) for name in repeat.tallies}

    def account(self, tally: str) -> Hashable:
        return (self, tally) if self.loops[1:] else self.rewards[tally]

    def lineages(self, variables: Iterable[str]) -> dict[str, str]:
        """The latest of the variables for each value that the loops carry, by its written name.

        What a bounded loop carries within an unbounded one starts anew each time, so is left out.
        """
        wanted, is_in_a_cycle = set[str](), False
        for depth, loop in enumerate(self.loops, 1):
            if not (is_in_a_cycle and loop.repeat.is_bounded):
                wanted |= {*map(written_name, loop.repeat.carried), _clock_at(depth)}
            is_in_a_cycle |= not loop.repeat.is_bounded
        latest = sorted(variables, key=lambda name: (-name.count(CALLER), _version(name)))
        found = {written_name(name.replace(CALLER, "")): name for name in latest}
        return {written: name for written, name in found.items() if written in wanted}


def note_usage(scopes: Sequence[Scope], sites: Sites, most_rounds: float) -> None:
    """What play in these uses of an engine's limits, given its mean rounds from any state."""
    inside = Sites()
    for scope in scopes:
        inside.note(scope, scope.sites)
    if repeats := [scope.loop.repeat for scope in scopes if scope.loop]:
        work, rounds = max(repeat.work for repeat in repeats), most_rounds + 2
        sites.note(scopes[0], Rounds(repeats[0].at, work, inside, rounds, rounds, None))
    elif any(scope.sites.used for scope in scopes):
        sites.note(scopes[0], inside)


class Point(NamedTuple):
    scope: Scope
    stage: Stage


def _clock_at(depth: int) -> str:
    return f"the rounds left at depth {depth}"


def _version(variable: str) -> int:
    number = variable.rpartition(" #")[2]
    return int(number) if number.isdecimal() else 0
