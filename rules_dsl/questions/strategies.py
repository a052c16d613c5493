"""The best option for a decision as a table, by the values that its player knows."""

from contextlib import suppress

from rules_dsl.basics import limits
from rules_dsl.basics.advice import by_command
from rules_dsl.basics.diagnostics import Problems
from rules_dsl.lower.statements import Choose
from rules_dsl.model import ruleset as model
from rules_dsl.model.figures import StrategyFigures
from rules_dsl.odds.best.capping import tallies_in
from rules_dsl.odds.best.policy import BestPlay, best_play
from rules_dsl.odds.best.solution import Solution
from rules_dsl.odds.explore.transitions import getter_of
from rules_dsl.probability.budget import Budget, Progress, TooLarge
from rules_dsl.questions.question import Workbench
from rules_dsl.questions.strategy_tables import AT_LINE, Positions, Tabulator

_FEW_STATES = 50_000


def sheet_strategy(
    bench: Workbench, problems: Problems, item: model.Strategy, progress: Progress | None
) -> StrategyFigures:
    """Raises Abandon if it has no row, or too many to play from."""
    run, at = item.run, item.run.span
    assert run.aim
    best = best_play(bench.engine, run.call.name, run.aim)
    try:
        inputs = bench.arguments({}, run)(())
    except bench.engine.refusals as refusal:
        message = f"`{run.call.name}` is refused: {str(refusal).rstrip('.')}"
        raise problems.report("chart", at, message, "Change the inputs.") from None
    figures = strategy_of(best, best.solution(inputs, progress), item.decision)
    if not figures.rows:
        message = f"no play comes to the decision `{item.decision}`"
        raise problems.report("chart", at, message, "Change the inputs, or show another decision.")
    if (count := len(figures.rows)) > limits.STRATEGY_ROWS:
        message = (
            f"this strategy has {count:,} rows, and a sheet takes {limits.STRATEGY_ROWS} at most"
        )
        hint = "Show it for a smaller game, or give the rule fewer values to go by."
        hint += by_command(f" `rules odds … --strategy {item.decision}` prints all of it.")
        raise problems.report("limit", item.head.span, message, hint)
    return figures


def strategy_of(best: BestPlay, solution: Solution, decision: str) -> StrategyFigures:
    """By all the values in scope or, if that is shorter, by those that still matter.

    One that is too long for a sheet may break its ties in any way that makes it shorter.
    """
    sites = [choose for choose in best.open if choose.label == decision]

    def positions(with_ties: bool) -> Positions:
        names = best.objective.positions
        return {c.site: (names[c.site], solution.best_at(c.site, with_ties)) for c in sites}

    def length(figures: StrategyFigures) -> tuple[int, bool, int]:
        count = len(figures.rows)  # and a player has the sheet before them, but not the file
        return max(count, limits.STRATEGY_ROWS), AT_LINE in figures.columns, count

    table = Tabulator(best, solution, decision, sites).table
    tables, is_small = [table(own := positions(False))], solution.explored.game.size < _FEW_STATES
    with suppress(TooLarge):
        if is_small and (wide := _in_full(best, solution, own)):
            tables.insert(0, table(wide))
    if is_small and min(len(each.rows) for each in tables) > limits.STRATEGY_ROWS:
        tables.append(table(positions(True)))
    return min(tables, key=length)


def _in_full(best: BestPlay, solution: Solution, narrow: Positions) -> Positions | None:
    """The positions with all that is in scope but the tallies, if that is more."""
    tallies = tallies_in(best.whole.body)

    def in_scope(choose: Choose) -> list[str]:
        known = choose.known.values.values() if choose.site in narrow else ()
        return [name for expr in known for name in expr.reads if name not in tallies]

    wide = best.sliced(in_scope)
    if all(wide.positions[site] == names for site, (names, _) in narrow.items()):
        return None
    problem = solution.problem._replace(program=best.planned(wide))
    explored, found = problem.explored(Budget(), most=4 * _FEW_STATES), Positions()
    for site, (names, options) in narrow.items():
        less = getter_of(list(map(wide.positions[site].index, names)))
        every = explored.seen_at(site) if options else ()
        found[site] = wide.positions[site], {seen: options[less(seen)] for seen in every}
    return found
