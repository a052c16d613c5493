"""The odds of several outputs, each of the best kind that it can have.

That is fractions, or else decimals, or else an estimate.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.model.expressions import Expr
from rules_dsl.model.types import FLAG
from rules_dsl.odds.asking import decimals_may_do
from rules_dsl.odds.calculation import Calculation
from rules_dsl.odds.sharing import explored_by
from rules_dsl.probability.budget import Budget, Progress, TooLarge
from rules_dsl.probability.precision import Precision
from rules_dsl.publish.odds.bars import OutputOdds
from rules_dsl.publish.odds.formats import Report
from rules_dsl.questions.outputs import Odds, Outputs, odds_of_each, wanted_for
from rules_dsl.questions.subjects import Call, Subject

_MOST_LEFT_OUT = 3  # each may have taken seconds to reach its limit


class Asking(NamedTuple):
    """How odds are asked for: as `exact` or not at all, from a `sample`, or else at their best.

    `given` is a condition that narrows them. Unless it `needs_all`, an exact answer goes without
    the outputs that are past a limit. If it `takes_a_mean`, that is all that a tally needs to have.
    """

    exact: bool = False
    sample: int | None = None
    seed: int = limits.FIXED_SEED
    given: Expr | None = None
    needs_all: bool = True
    progress: Progress | None = None
    takes_a_mean: bool = True


class Answers(NamedTuple):
    odds: dict[str, Odds]
    left_out: dict[str, Diagnostic]


def answers(subject: Subject, outputs: Outputs, asking: Asking) -> Answers:
    """Raises RulesError if an `exact` answer, or one under best play, is past a limit."""
    found, failed = dict[str, Odds](), dict[str, TooLarge]()
    try:
        subject.frame  # noqa: B018 (it refuses a bad input)
    except subject.engine.refusals as refusal:
        return Answers(dict.fromkeys(outputs, Odds({}, Fraction(1), str(refusal))), {})
    if is_best := isinstance(subject, Call) and bool(subject.best):
        assert isinstance(subject, Call)
        if odds := _of_best_play(subject, outputs, asking):
            return Answers(dict.fromkeys(outputs, odds), {})
    may_estimate = not (asking.exact or is_best)
    for group in () if asking.sample else groups_of(subject, outputs, asking.given):
        _calculate(subject, group, asking, found, failed)
        if (
            not may_estimate
            and failed
            and (asking.needs_all or (len(failed) > _MOST_LEFT_OUT and not found))
        ):
            break
    if not may_estimate:
        for excess in failed.values() if is_best else ():
            excess.way_out = ""
        left_out = {n: e.diagnostic(None if e.places else subject.at) for n, e in failed.items()}
        if left_out and (asking.needs_all or not found):
            raise RulesError([next(iter(left_out.values()))])
        return Answers({name: found[name] for name in outputs if name in found}, left_out)
    if rest := {name: parts for name, parts in outputs.items() if name not in found}:
        from rules_dsl.questions.sampling import estimates

        calls, most_work = (
            (asking.sample, None) if asking.sample else (limits.ESTIMATE, limits.ESTIMATE_WORK)
        )
        found |= estimates(
            subject, rest, asking.given, calls, asking.seed, asking.progress, most_work
        )
    return Answers({name: found[name] for name in outputs}, {})


def _of_best_play(call: Call, outputs: Outputs, asking: Asking) -> Odds | None:
    """Solves it. That gives the odds too, if they are in decimals and of a flag that is the aim."""
    assert call.best and call.aim
    calculation, goal = Calculation(call.engine, Budget(asking.progress), True), call.aim.goal
    try:
        call.solution(asking.progress)
        is_plain = not (asking.exact or asking.given or call.rolled)
        if not (is_plain and goal.type is FLAG and set(outputs.values()) == {(goal,)}):
            return None
        calculation.may_outgrow = call.program([goal]).graph.drops_growth
        near = call.best.aim_in_decimals([*call.frame.values()], calculation, call.player(()))
    except TooLarge as excess:
        raise RulesError([excess.diagnostic(None if excess.places else call.at)]) from None
    if near is None or near.low <= 0 or near.high >= 1:  # only the odds know what can happen at all
        return None
    return Odds(
        {False: 1 - near.value, True: near.value}, Fraction(0), "", precision=Precision(True)
    )


def groups_of(subject: Subject, outputs: Outputs, given: Expr | None = None) -> Iterator[Outputs]:
    """Outputs that share one exploration, since one of them needs all that the others do."""
    if not subject.counts or len(outputs) == 1:
        yield from ({name: parts} for name, parts in outputs.items())
        return
    needs = _needs(subject, outputs, given)
    groups: dict[frozenset[object], dict[str, tuple[Expr, ...]]] = {}
    for name in sorted(needs, key=lambda name: -len(needs[name])):
        if needs[name]:
            widest = next((each for each in groups if needs[name] <= each), needs[name])
            groups.setdefault(widest, {})[name] = outputs[name]
        else:
            yield {name: outputs[name]}
    yield from groups.values()


def _needs(subject: Subject, outputs: Outputs, given: Expr | None) -> dict[str, frozenset[object]]:
    return {
        name: explored_by(subject.program(wanted_for({name: parts}, given)))
        for name, parts in outputs.items()
    }


def _calculate(
    subject: Subject,
    group: Outputs,
    asking: Asking,
    found: dict[str, Odds],
    failed: dict[str, TooLarge],
    in_decimals: bool = False,
) -> None:
    """Enters each output of the group under `found` or `failed`."""
    budget = Budget(asking.progress, may_give_way=not asking.exact)
    try:
        found |= odds_of_each(
            subject, group, asking.given, budget, in_decimals, asking.takes_a_mean
        )
        return
    except TooLarge as error:
        excess = error.with_traceback(None)  # which would keep all that was explored
    may_go_on = not (asking.exact or in_decimals) and decimals_may_do(excess)
    is_shared = excess.is_in_a_loop and not excess.has_a_mean
    if may_go_on and (is_shared or len(group) == 1):
        _calculate(subject, group, asking, found, failed, in_decimals=True)
    elif len(group) == 1:
        failed |= dict.fromkeys(group, excess)
    elif not (in_decimals and is_shared):
        for part in _singly(group):
            _calculate(subject, part, asking, found, failed, in_decimals)
    elif excess.may_be_of_a_tally and (tallies := _with_tallies(subject, group)):
        others = {name: parts for name, parts in group.items() if name not in tallies}
        for part in filter(None, [others, *_singly(tallies)]):
            _calculate(subject, part, asking, found, failed, in_decimals)
    else:
        needs = _needs(subject, group, asking.given)
        widest = max(needs.values(), key=len)
        failed |= {name: excess for name in group if needs[name] == widest}
        rest = {name: parts for name, parts in group.items() if name not in failed}
        for part in groups_of(subject, rest, asking.given):
            _calculate(subject, part, asking, found, failed)


def _with_tallies(subject: Subject, group: Outputs) -> Outputs:
    return {name: parts for name, parts in group.items() if subject.program(parts).graph.tails}


def _singly(group: Outputs) -> list[Outputs]:
    return [{name: parts} for name, parts in group.items()]


def report_of(outputs: Outputs, odds: Mapping[str, Odds], given: str = "") -> Report:
    """`given` is the condition as it was typed."""
    distributions = [
        OutputOdds(
            name,
            outputs[name][0].type,
            list(own.chances.items()),
            own.refused,
            own.mean,
            own.precision,
            own.margin_of_mean,
            tuple(part.type for part in outputs[name] if outputs[name][1:]),
        )
        for name, own in odds.items()
    ]
    best = min(
        odds.values(), key=lambda own: (bool(own.precision.sampled), own.precision.in_decimals)
    )
    return Report(
        distributions, best.refused, best.refusal, best.endless, best.precision, given, best.holds
    )
