"""Runs a ruleset's examples, and works out its charts."""

from dataclasses import replace
from functools import cache

from rules_dsl.basics.diagnostics import Abandon, Problems
from rules_dsl.execute.engine import Engine
from rules_dsl.model.figures import ChartFigures, ExampleFigures, Figures, Memo, RunFigures
from rules_dsl.model.ruleset import Chart, Example, Ruleset
from rules_dsl.model.steps import Expect, Run
from rules_dsl.probability.budget import Progress, TooLarge
from rules_dsl.questions.charts import chart_figures
from rules_dsl.questions.examples import ExampleRunner
from rules_dsl.questions.fingerprints import fingerprints
from rules_dsl.questions.question import Workbench


def run_scenarios(
    ruleset: Ruleset, problems: Problems, progress: Progress | None, memo: Memo | None
) -> Figures:
    """The figures of those that pass. The others are reported."""
    scenarios = [item for item in ruleset.declarations if isinstance(item, Example | Chart)]
    named, own = list(ruleset.by_name.values()), (ruleset.name, ruleset.head.title, ruleset.base)
    keys = {} if memo is None else fingerprints(ruleset, [*named, *scenarios])
    known = (memo or {}).get(own, {})
    bench = cache(lambda: Workbench(Engine(ruleset)))
    # Even with no figure to work out, new code has to be tried, since Python may not compile it.
    code = b"".join([keys.get(item, b"") for item in named])
    if code not in known:
        bench()
    figures = Figures({}, {}, of_code=known.get(code, {}))
    for item in scenarios:
        try:
            if not (found := known.get(keys.get(item, b""))):
                bench().calculation.budget.renew(progress)
            if isinstance(item, Example):
                figures.examples[item] = (
                    _for_example(found, item)
                    if isinstance(found, ExampleFigures)
                    else ExampleRunner(bench(), problems, item).run()
                )
            elif isinstance(found, ChartFigures):
                figures.charts[item] = replace(found, chart=item)
            else:
                figures.charts[item] = chart_figures(bench(), problems, item)
        except TooLarge as excess:
            # Questions share their work, so one may need those that the memo has answered.
            if memo and memo.pop(own, None):
                return run_scenarios(ruleset, problems, progress, memo)
            problems.add(excess.diagnostic(item.head.span))
        except Abandon:
            continue
    if memo is not None:
        memo[own] = {code: figures.of_code}
        memo[own] |= {keys[item]: found for item, found in figures.charts.items()}
        memo[own] |= {keys[item]: found for item, found in figures.examples.items()}
    return figures


def _for_example(figures: ExampleFigures, example: Example) -> ExampleFigures:
    """The same figures, for the lines of an equal example."""
    runs = (line for line in example.lines if isinstance(line, Run))
    expects = (line for line in example.lines if isinstance(line, Expect))
    lines = [
        replace(line, run=next(runs))
        if isinstance(line, RunFigures)
        else replace(line, expect=next(expects))
        for line in figures.lines
    ]
    return ExampleFigures(example, figures.cases, tuple(lines))
