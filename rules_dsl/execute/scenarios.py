"""Runs a ruleset's examples, and works out its charts."""

from rules_dsl.diagnostics import Abandon, Problems
from rules_dsl.execute.budget import Budget, Progress, TooLarge
from rules_dsl.execute.charts import chart_figures
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.examples import ExampleRunner
from rules_dsl.execute.questions import Asker
from rules_dsl.model.figures import Figures
from rules_dsl.model.ruleset import Chart, Example


def run_scenarios(engine: Engine, problems: Problems, progress: Progress | None = None) -> Figures:
    """The figures of all that pass. The others are reported."""
    asker, figures = Asker(engine), Figures({}, {})
    for item in engine.ruleset.declarations:
        asker.calculation.budget = Budget(progress)
        try:
            if isinstance(item, Example):
                figures.examples[item] = ExampleRunner(asker, problems, item).run()
            elif isinstance(item, Chart):
                figures.charts[item] = chart_figures(asker, problems, item)
        except TooLarge as excess:
            problems.report("limit", item.head.span, str(excess), excess.hint)
        except Abandon:
            continue
    return figures
