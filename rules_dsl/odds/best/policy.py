"""A rule as best play has it: a function of the engine whose decisions look their options up.

The look-up goes by the variables that the aim depends on, and by nothing else. So one solution
serves every output, with or without real dice, in the odds and in the engine alike.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from rules_dsl.execute.engine import Engine
from rules_dsl.lower.expressions import Expressions
from rules_dsl.lower.operations import REFUSES, Apply, Expr, Variable, signature
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.plan import Function
from rules_dsl.lower.statements import Assign, Choose, Known, Site, Statement, rewritten
from rules_dsl.model.decisions import side_of
from rules_dsl.model.steps import Aim
from rules_dsl.model.types import FLAG, NOTHING, WHOLE, Answer, maybe
from rules_dsl.odds.best.capping import with_capped_tallies
from rules_dsl.odds.best.failures import too_large
from rules_dsl.odds.best.inlining import if_supplied, inlined
from rules_dsl.odds.best.objective import Objective, as_seen, objective
from rules_dsl.odds.calculation import Calculation, calculation_under_way
from rules_dsl.odds.draws import Detail
from rules_dsl.odds.plan import plan_odds
from rules_dsl.odds.plan.decisions import as_usual
from rules_dsl.odds.program import Program
from rules_dsl.probability.budget import Budget, Imprecise, TooLarge
from rules_dsl.probability.precision import MOST_ERROR

if TYPE_CHECKING:
    pass

_CASE = Variable("the solution ", NOTHING)
_MOST_STATES_KEPT = 200_000  # of earlier cases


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

    While `record` is a list, it gets the label and the option of each decision that is looked up.
    """

    def __init__(self, engine: Engine, rule: Function, aim: Aim, goal: Expr) -> None:
        self.engine, self.rule, self.aim = engine, rule, aim
        self.inputs = {given.name: given.type for given in rule.parameters}
        self.whole = with_capped_tallies(inlined(engine.plan, rule, goal), self.inputs.keys())
        sides = ((name, side_of(aim, name)) for name in rule.decisions)
        self.players = {name: 1 if side == "for" else -1 for name, side in sides if side != "usual"}
        self.sign = 1 if aim.end == "most" else -1
        self.objective = self.sliced()
        self.sites: list[Site] = []
        self.record: list[tuple[str, Any]] | None = None
        self._cases: dict[tuple[Any, ...], _Case] = {}
        self.name = f"{rule.name} at its best {len(engine.added) + 1}"
        self._install()

    def sliced(self, also_seen: Callable[[Choose], Sequence[str]] = lambda _: ()) -> Objective:
        def is_open(choose: Choose) -> bool:
            return choose.label in self.players

        return objective(
            self.whole, self.rule.at, self.inputs.keys(), self.sign, is_open, also_seen
        )

    def planned(self, own: Objective) -> Program:
        graph = plan_odds(self.engine.plan, self.rule.at, self.inputs, own.body, ())
        return Program(self.engine, graph, Detail(alike=frozenset()))

    @cached_property
    def program(self) -> Program:
        return self.planned(self.objective)

    def _install(self) -> None:
        rule, types, outside = self.rule, self.whole.variables, dict[str, Callable[..., Any]]()

        sites = self.sites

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
            usual, seen = as_usual(choose), (as_seen(name, types[name]) for name in names)
            best = asked(partial(self._option, choose.label, len(sites)), [_CASE, *seen], usual)
            sites.append(choose.site)
            taken = Assign(choose.at, choose.name, Apply(P.FALLBACK, [best, usual], usual.type))
            yield if_supplied(choose.at, choose.label, real, [taken])

        inputs = [Variable(name, type) for name, type in self.inputs.items()]
        start = Assign(rule.at, _CASE.name, asked(self.case, inputs, _CASE))
        body = start, *rewritten(self.whole.body, looked_up)
        variables = types | {_CASE.name: _CASE.type}
        self.engine.add(replace(rule, name=self.name, body=body, variables=variables), outside)

    def case(self, *inputs: Any) -> "_Case":
        """Solves it for these inputs, as exactly as the calculation under way has to have it."""
        outer, known = calculation_under_way(self.engine), self._cases.get(inputs)
        insists = bool(outer and not (outer.in_decimals or outer.budget.may_give_way))
        if known is None or (insists and known.solution.excess):
            if sum(each.size for each in self._cases.values()) > _MOST_STATES_KEPT:
                self._cases.clear()
            known = self._cases[inputs] = _Case(self, inputs, outer, insists)
        if outer and (excess := known.solution.excess):
            if not outer.in_decimals:
                raise excess
            outer.of_best_play = max(outer.of_best_play, known.share)
        return known

    def _option(self, label: str, site: int, case: "_Case", *seen: Any) -> Any:
        try:
            option = case.tables[site][seen]
        except KeyError:
            words = label.replace("_", " ")
            message = f"Best play has no option for {words} here, since the dice cannot fall so."
            raise self.engine.refused(message) from None
        if self.record is not None:
            self.record.append((label, option))
        return option


class _Case:
    """`share` is the error of its aim, as a share of the size of that."""

    def __init__(
        self, best: BestPlay, inputs: tuple[Any, ...], outer: Calculation | None, insists: bool
    ) -> None:
        from rules_dsl.odds.best.solution import Solution  # numpy is slow to import

        self.best, self.frame = best, dict(zip(best.inputs, inputs, strict=True))
        calculation = Calculation(best.engine, Budget(outer and outer.budget.progress), True)
        try:
            self.solution: Solution = Solution(
                calculation, best.program, self.frame, best.players, insists
            )
        except TooLarge as excess:
            raise too_large(excess) from None
        game, solved = self.solution.explored.game, self.solution.solved
        self.size, self.share = game.size, Fraction(0)
        if solved and solved.error:
            unit = 1 if best.whole.goal.type in (FLAG, WHOLE) else max(map(abs, game.rewards))
            self.share = 2 * solved.error / (max(abs(solved.value), min(unit, 1)) or 1)
            if self.share > MOST_ERROR:
                raise too_large(Imprecise())

    @cached_property
    def tables(self) -> list[dict[tuple[Any, ...], Any]]:
        """For each of the sites, the best option for what its player sees."""
        solution = self.solution
        found = {
            each.choose.site: solution.options_at(each) for each in solution.explored.positions
        }
        return [found.get(site, {}) for site in self.best.sites]
