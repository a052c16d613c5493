"""The one sentence in which an explanation tells what a run of `track` steps starts with."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rules_dsl.model.expressions import Const, known
from rules_dsl.model.ruleset import Rule, Ruleset
from rules_dsl.model.steps import Step, Track, all_steps, parts_of
from rules_dsl.model.types import CODE, is_numeric
from rules_dsl.prose.omissions import is_plain
from rules_dsl.prose.operations import is_zero
from rules_dsl.prose.templates import If, Kept, Template, Value
from rules_dsl.prose.terms import term

_SO_FAR = Value("kept")
_HELD = If(Value("isAtLow"), " (the least allowed)", If(Value("isAtHigh"), " (the most allowed)"))


def openings(ruleset: Ruleset) -> dict[Step, Template]:
    """The template of each `track` that has no sentence of its own. Only amounts are told."""
    found: dict[Step, Template] = {}
    for run in _runs(ruleset):
        found |= dict.fromkeys(run, "")
        told = [t for t in run if (is_numeric(t.type) or t.type is CODE) and not is_zero(t.value)]
        for track in told:
            said: Template = f"{term(track.name, ruleset)} at ", Value("value", track.type), _HELD
            if track is not told[0]:
                said = _SO_FAR, " and " if track is told[-1] else ", ", said
            found[track] = ("start with ", said) if track is told[-1] else Kept(said)
    return found


def _runs(ruleset: Ruleset) -> Iterator[list[Track]]:
    for rule in ruleset.all(Rule):
        blocks: list[Sequence[Step]] = [rule.steps]
        blocks += [block for step in all_steps(rule.steps) for block in parts_of(step).blocks]
        for block in blocks:
            for is_run, steps in groupby(block, _is_simple):
                if is_run:
                    yield [step for step in steps if isinstance(step, Track)]


def _is_simple(step: Step) -> bool:
    """A figure that its range may turn to 0 is not, since `--explain` would skip its event.

    Nor is a 0 that its range may raise, since a 0 is not told.
    """
    if not (isinstance(step, Track) and is_plain(step.value)):
        return False
    ends = (step.low,) if is_zero(step.value) else (step.low, step.high)
    return not isinstance(step.value, Const) or all(known(end) for end in ends if end)
