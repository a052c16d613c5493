"""A rule as best play has it: a function of the engine whose decisions look their options up.

The look-up goes by the variables that the aim depends on, and by nothing else. So one solution
serves every output, with or without real dice, in the odds and in the engine alike.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from random import Random
from typing import Any

from rules_dsl.execute.engine import Engine
from rules_dsl.execute.evaluate import Frame
from rules_dsl.lower.expressions import Expressions
from rules_dsl.lower.operations import REFUSES, Apply, Expr, Literal, Variable, signature
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.plan import Function
from rules_dsl.lower.statements import Assign, Choose, Known, Statement, rewritten
from rules_dsl.model.decisions import side_of
from rules_dsl.model.steps import Aim
from rules_dsl.model.types import FLAG, NOTHING, WHOLE, Answer, maybe
from rules_dsl.odds.best.capping import with_capped_tallies
from rules_dsl.odds.best.failures import NoBestPlay, too_large
from rules_dsl.odds.best.inlining import if_supplied, inlined
from rules_dsl.odds.best.objective import Objective, as_seen, objective
from rules_dsl.odds.best.solution import Problem, Solution
from rules_dsl.odds.calculation import Calculation, calculation_under_way
from rules_dsl.odds.draws import Detail
from rules_dsl.odds.games.game import LEAST, MOST
from rules_dsl.odds.plan import plan_odds
from rules_dsl.odds.plan.decisions import as_usual
from rules_dsl.odds.program import Program
from rules_dsl.odds.usage import Sites, require_room
from rules_dsl.probability.budget import Imprecise, Progress, TooLarge, Unbounded
from rules_dsl.probability.precision import MOST_ERROR, Near
from rules_dsl.probability.totals import Distribution

_SOLUTION = Variable("the solution ", NOTHING)
_ONE = Fraction(1)
_MOST_STATES_KEPT = 200_000  # of earlier inputs


def best_play(engine: Engine, rule: str, aim: Aim) -> "BestPlay":
    function = engine.plan.functions[rule]
    assert isinstance(function.type, Answer)
    expressions = Expressions(engine.lowering, function.type.fields)
    expressions.thrown = function.rolls
    goal = expressions.result(aim.goal)
    sides = tuple(side_of(aim, name) for name in sorted(function.decisions))
    if (key := (rule, BestPlay, aim.end, signature(goal), sides)) not in engine.programs:
        engine.programs[key] = BestPlay(engine, function, aim, goal)
    found: BestPlay = engine.programs[key]
    return found


class BestPlay:
    """The engine gets the function `name`, which takes and gives what the rule does.

    `open` has the decisions that it looks up. While `record` is a list, that gets each look-up
    with its option, or with None where the usual one has to do.
    """

    def __init__(self, engine: Engine, rule: Function, aim: Aim, goal: Expr) -> None:
        self.engine, self.rule, self.sign = engine, rule, 1 if aim.end == "most" else -1
        self.inputs = {given.name: given.type for given in rule.parameters}
        self.whole = with_capped_tallies(inlined(engine.plan, rule, goal), self.inputs.keys())
        sides = ((name, side_of(aim, name)) for name in rule.decisions)
        self.players = {n: MOST if side == "for" else LEAST for n, side in sides if side != "usual"}
        self.objective, self.open = self.sliced(), list[Choose]()
        self.record: list[tuple[Choose, Any]] | None = None
        self._solutions: dict[tuple[Any, ...], Solution] = {}
        self.name = f"{rule.name} at its best {len(engine.added) + 1}"
        self._install()

    def sliced(
        self,
        also_seen: Callable[[Choose], Iterable[str]] = lambda _: (),
        body: tuple[Statement, ...] = (),
    ) -> Objective:
        def seen_at(choose: Choose) -> Iterable[str] | None:
            return also_seen(choose) if choose.label in self.players else None

        whole = self.whole._replace(body=body or self.whole.body)
        return objective(whole, self.rule.at, self.inputs.keys(), self.sign, seen_at)

    def planned(self, own: Objective) -> Program:
        graph = plan_odds(self.engine.plan, self.rule.at, self.inputs, own.body, ())
        return Program(self.engine, graph, Detail(alike=frozenset()))

    @cached_property
    def program(self) -> Program:
        return self.planned(self.objective)

    def _install(self) -> None:
        rule, types, outside = self.rule, self.whole.variables, dict[str, Callable[..., Any]]()

        def asked(function: Callable[..., Any], operands: Sequence[Expr], like: Expr) -> Apply:
            outside[name := self.engine.names.private("best", (self.name, len(outside)))] = function
            return Apply(P.OUTSIDE, operands, maybe(like.type), name, REFUSES)

        def looked_up(choose: Statement) -> Iterator[Statement]:
            if not isinstance(choose, Choose):
                yield choose
                return
            real = replace(choose, known=Known("", {}))
            if (names := self.objective.positions.get(choose.site)) is None:
                yield real
                return
            self.open.append(choose)
            usual, seen = as_usual(choose), (as_seen(Variable(name, types[name])) for name in names)
            best = asked(partial(self._option, choose), [_SOLUTION, *seen], usual)
            taken = Assign(choose.at, choose.name, Apply(P.FALLBACK, [best, usual], usual.type))
            yield if_supplied(choose.at, choose.label, real, [taken])

        inputs = [Variable(name, type) for name, type in self.inputs.items()]
        start = Assign(rule.at, _SOLUTION.name, asked(self._for_the_odds, inputs, _SOLUTION))
        body = start, *rewritten(self.whole.body, looked_up)
        variables = types | {_SOLUTION.name: _SOLUTION.type}
        self.engine.add(replace(rule, name=self.name, body=body, variables=variables), outside)

    def solution(self, inputs: Sequence[Any], progress: Progress | None = None) -> Solution:
        """For the values of all the inputs, in order. Raises NoBestPlay if there is none."""
        if (known := self._solutions.get(key := tuple(inputs))) is None:
            if (
                sum(each.explored.game.size for each in self._solutions.values())
                > _MOST_STATES_KEPT
            ):
                self._solutions.clear()
            frame = dict(zip(self.inputs, inputs, strict=True))
            try:
                known = Solution(Problem(self.program, frame, self.players), progress)
                if self._error(known) > MOST_ERROR:
                    raise Imprecise
            except TooLarge as excess:
                if isinstance(excess, Unbounded):
                    self._require_a_best_play(frame, progress)
                raise too_large(excess, self.objective.unasked) from None
            self._solutions[key] = known
        return known

    def _require_a_best_play(self, frame: Frame, progress: Progress | None) -> None:
        """A tally that only `usually` reads may hide that the aim has no bound."""

        def without_usual(s: Statement) -> list[Statement]:
            if isinstance(s, Choose) and s.label in self.players:
                return [replace(s, usual=Literal(None, s.usual.type))]
            return [s]

        plain = self.sliced(body=rewritten(self.whole.body, without_usual))
        try:
            if plain.positions != self.objective.positions:
                Solution(Problem(self.planned(plain), frame, self.players), progress)
        except TooLarge as excess:
            if isinstance(excess, NoBestPlay):
                raise

    def aim_in_decimals(
        self, inputs: Sequence[Any], calculation: Calculation, play: Callable[[Random], object]
    ) -> Near | None:
        """The mean or the chance of the aim, where only decimals have it. That spares its odds.

        It is None too where the odds must tell whether an engine's limits spoil such a `play`.
        """
        solution, usage = self.solution(inputs, calculation.budget.progress), Sites()
        if solution.is_exact or not (solved := solution.solved):
            return None
        solution.explored.note_usage(usage, solved.moves)
        try:
            for each in usage.all():
                require_room(each)
        except TooLarge:
            return None
        calculation.require_room(usage.all(), play, Distribution({}, 1))
        value = self.sign * solved.value
        return Near(value, value - solved.error, value + solved.error)

    def _error(self, solution: Solution) -> Fraction:
        """How far the aim may be off under the options that are taken, as a share of its size."""
        if not (solution.solved and solution.solved.error):
            return Fraction(0)
        rewards = [Fraction(reward) for reward in solution.explored.game.rewards]
        unit = (
            min(max(map(abs, rewards)), _ONE) if self.whole.goal.type not in (FLAG, WHOLE) else _ONE
        )
        return 2 * solution.solved.error / (max(abs(solution.solved.value), unit) or 1)

    def _for_the_odds(self, *inputs: Any) -> Solution:
        """It has to be as exact as the calculation under way is."""
        outer = calculation_under_way(self.engine)
        found = self.solution(inputs, outer.budget.progress if outer else None)
        if outer and outer.in_decimals:
            outer.of_best_play = max(outer.of_best_play, self._error(found))
        elif outer and not found.is_exact:
            if outer.budget.may_give_way:
                outer.budget.give_way(is_in_a_loop=True)
            found.insist_on_fractions()
        return found

    def _option(self, choose: Choose, solution: Solution, *seen: Any) -> Any:
        try:
            option = solution.option(choose.site, seen)
        except KeyError:
            words = choose.label.replace("_", " ")
            message = f"Best play has no option for {words} here, since the dice cannot fall so."
            raise self.engine.refused(message) from None
        if self.record is not None:
            self.record.append((choose, option))
        return option
