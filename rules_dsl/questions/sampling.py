"""Plays a call many times over, and estimates odds from how it went."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from operator import itemgetter
from random import Random
from typing import Any

from rules_dsl.basics import limits
from rules_dsl.execute.engine import Engine
from rules_dsl.model.expressions import Expr
from rules_dsl.model.types import is_numeric, strip_optional
from rules_dsl.probability.budget import Progress
from rules_dsl.probability.margins import mean_with_margin
from rules_dsl.probability.precision import Precision
from rules_dsl.questions.outputs import Odds, Outputs, in_order, wanted_for
from rules_dsl.questions.playing import Played, played
from rules_dsl.questions.statistics import NeverHolds
from rules_dsl.questions.subjects import Subject


def plays(
    engine: Engine,
    name: str,
    inputs: Mapping[str, Any],
    rolled: Mapping[str, Any],
    rng: Random,
    times: int,
) -> Iterator[Any]:
    """The answer of each call, or its refusal. A bad input raises its refusal instead.

    A call that runs into a limit of the engine takes long, so after a few no more are made.
    """
    callee, dice = engine.plan.functions[name], dict[str, Any]()
    given = engine.read_inputs(name, inputs)
    if callee.kind == "rule":
        if not callee.rolls.keys() >= rolled.keys():
            raise engine.helper("_unknown_roll")(rolled, callee.dice)
        dice = {"rolled": rolled, "rng": rng}
    call, past_limit = engine.bound(name, given, **dice), 0
    for _ in range(times):
        try:
            yield call()
        except engine.refusals as refusal:
            yield refusal
            past_limit += isinstance(refusal, engine.limits)
            if past_limit == limits.CALLS_PAST_LIMIT:
                return


def estimates(
    subject: Subject,
    outputs: Outputs,
    given: Expr | None,
    times: int,
    seed: int,
    progress: Progress | None,
    most_work: int | None,
) -> dict[str, Odds]:
    """Counts the values of the outputs, in those of many calls where `given` holds."""
    wanted = wanted_for(outputs, given)
    play = values_of = subject.player(wanted)
    if given or len(wanted) != len(outputs) or any(parts[1:] for parts in outputs.values()):
        picks = [itemgetter(*map(wanted.index, parts)) for parts in outputs.values()]
        condition = itemgetter(wanted.index(given)) if given else lambda values: True

        def play(rng: Random) -> tuple[Any, ...]:
            holds = condition(values := values_of(rng))
            return tuple([pick(values) if holds else NeverHolds for pick in picks])

    def tell(calls: int) -> None:
        if progress:
            progress(f"{calls:,} of {times:,} calls")

    found = played(subject.engine, play, times, seed, tell, most_work)
    counts = found.counts or [Counter() for _ in outputs]
    pairs = zip(outputs.items(), counts, strict=True)
    return {name: _estimate(found, seen, parts, bool(given)) for (name, parts), seen in pairs}


def _estimate(found: Played, seen: Counter[Any], parts: Sequence[Expr], is_given: bool) -> Odds:
    calls, refused, endless, holds = found.calls, found.refused, found.endless, None
    if is_given and refused < calls:
        del seen[NeverHolds]
        if not seen:
            raise NeverHolds(calls)
        calls, refused, endless, holds = seen.total(), 0, 0, Fraction(seen.total(), calls)
    numbers = [(value, count) for value, count in seen.items() if value is not None]
    has_a_mean = numbers and not parts[1:] and is_numeric(strip_optional(parts[0].type))
    mean, margin = mean_with_margin(numbers) if has_a_mean else (None, None)
    return Odds(
        {value: Fraction(seen[value], calls) for value in sorted(seen, key=in_order)},
        Fraction(refused, calls),
        found.refusal,
        Fraction(endless, calls),
        mean,
        Precision(sampled=calls),
        margin,
        holds,
    )
