"""What best play gains over the usual options, and which options it never takes."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from random import Random
from typing import Any

from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.basics.limits import deep_recursion
from rules_dsl.basics.source import whole_text
from rules_dsl.lower.statements import Choose
from rules_dsl.model.decisions import side_of, stays_as_usual
from rules_dsl.model.figures import StrategyFigures
from rules_dsl.model.types import FLAG, Named
from rules_dsl.model.writing import write
from rules_dsl.probability.budget import TooLarge
from rules_dsl.publish.odds.best import BestPlayReport
from rules_dsl.questions.aims import decision_of
from rules_dsl.questions.explain import Explainer
from rules_dsl.questions.outputs import Odds, Outputs, in_order
from rules_dsl.questions.reports import Asking, answers, report_of
from rules_dsl.questions.strategies import strategy_of
from rules_dsl.questions.subjects import Call


@contextmanager
def solving(call: Call) -> Iterator[None]:
    """An error of best play is a RulesError."""
    try:
        with deep_recursion():
            yield
    except TooLarge as excess:
        raise RulesError([excess.diagnostic(None if excess.places else call.at)]) from None


def replaying(call: Call, seed: int, explainer: Explainer) -> Callable[..., Any]:
    """A chooser that decides as best play does with the dice of this seed, for a tracing engine."""
    best = call.best
    assert best
    best.record = record = list[tuple[Choose, Any]]()
    reason = ""
    try:
        with solving(call):
            call.engine.call(call.name, call.inputs, rolled=call.rolled, rng=Random(seed))
    except call.engine.refusals as refusal:
        reason = str(refusal)
    best.record, made = None, iter(record)

    def chooser(name: str, options: tuple[Any, ...], usual: Any, known: object) -> Any:
        if name not in best.players:
            return usual
        if not (step := next(made, None)):  # best play has refused the call here
            raise explainer.engine.refused(reason)
        choose, option = step
        if option is None:
            return usual
        explainer.note_best_play()
        if choose.gives == "place":
            return options[option - 1]
        type = choose.type_of_option
        return explainer.engine.from_model(call.engine.to_model(option, type), type)

    return chooser


def strategy_named(call: Call, typed: str) -> str:
    """The decision that a strategy is asked for. Raises RulesError if it has none."""
    assert call.aim
    name = decision_of(call.rule, typed, "--strategy", list(call.rule.supplied_by("chosen")))
    if side_of(call.aim, name) == "usual":
        at = whole_text("--strategy", typed)
        raise RulesError([Diagnostic("chart", at, *stays_as_usual(name))])
    return name


def strategy_for(call: Call, decision: str, asking: Asking) -> StrategyFigures:
    assert call.best
    with solving(call):
        solution = call.solution(asking.progress)
        if asking.exact and not solution.is_exact:
            solution.insist_on_fractions()
        return strategy_of(call.best, solution, decision)


def best_play_report(
    call: Call, asking: Asking, outputs: Outputs, found: Mapping[str, Odds]
) -> BestPlayReport:
    """`found` has the odds of some `outputs`, of which the aim may be one."""
    assert call.aim
    aim, own = call.aim, {call.aim.span.text: (call.aim.goal,)}
    plain, (name,) = asking._replace(given=None, needs_all=True), own
    known = (odds for each, odds in found.items() if outputs[each] == own[name])
    best = (not asking.given and next(known, None)) or answers(call, own, plain).odds[name]
    as_usual = Call(call.engine, call.rule, call.inputs, call.rolled)
    usual = answers(as_usual, own, plain._replace(exact=False)).odds
    names = [each for each in call.rule.rolls if each in call.rule.decisions]
    sides = {each: side_of(aim, each) for each in names}
    figures = report_of(own, {name: best}), report_of(own, usual)
    return BestPlayReport(aim.end, name, *figures, sides, _never_best(call), bool(call.rolled))


def _never_best(call: Call) -> dict[str, list[str]]:
    """The flags and members of each decision that are options, and never among the best."""
    assert call.best
    offered, best, types = dict[str, set[Any]](), dict[str, set[Any]](), call.rule.rolls
    for choose, options, good in call.solution().offers():
        if choose.gives == "option" and (choose.answer is FLAG or isinstance(choose.answer, Named)):
            offered.setdefault(choose.label, set()).update(options)
            best.setdefault(choose.label, set()).update(good)
    return {
        name: [write(call.engine.to_model(v, types[name]), types[name]) for v in never]
        for name in types
        if (never := sorted(offered.get(name, set()) - best.get(name, set()), key=in_order))
    }
