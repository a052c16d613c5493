"""Runs a ruleset's examples, and works out its charts."""

from rules_dsl.basics.diagnostics import Abandon, Problems
from rules_dsl.execute.engine import Engine
from rules_dsl.model.figures import Figures
from rules_dsl.model.ruleset import Chart, Example
from rules_dsl.probability.budget import Progress, TooLarge
from rules_dsl.questions.charts import chart_figures
from rules_dsl.questions.examples import ExampleRunner
from rules_dsl.questions.question import Workbench


def run_scenarios(engine: Engine, problems: Problems, progress: Progress | None = None) -> Figures:
    """The figures of all that pass. The others are reported."""
    bench, figures = Workbench(engine), Figures({}, {})
    for item in engine.ruleset.declarations:
        bench.calculation.budget.renew(progress)
        try:
            if isinstance(item, Example):
                figures.examples[item] = ExampleRunner(bench, problems, item).run()
            elif isinstance(item, Chart):
                figures.charts[item] = chart_figures(bench, problems, item)
        except TooLarge as excess:
            problems.add(excess.diagnostic(item.head.span))
        except Abandon:
            continue
    return figures
