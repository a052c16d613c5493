"""Runs a ruleset's examples, and works out its charts and the odds that its notes quote."""

from dataclasses import replace
from functools import cache, partial

from rules_dsl.basics.diagnostics import Abandon, Problems
from rules_dsl.execute.engine import Engine
from rules_dsl.model.figures import ChartFigures, ExampleFigures, Figures, Memo, RunFigures
from rules_dsl.model.ruleset import Chart, Example, Ruleset, Strategy
from rules_dsl.model.steps import Expect, Run
from rules_dsl.model.types import is_numeric, strip_optional
from rules_dsl.model.writing import approximately
from rules_dsl.probability.budget import Progress, TooLarge
from rules_dsl.questions.charts import chart_figures
from rules_dsl.questions.examples import ExampleRunner
from rules_dsl.questions.fingerprints import fingerprints
from rules_dsl.questions.question import Workbench
from rules_dsl.questions.variants import bench_for
from rules_dsl.runtime import grouped


def run_scenarios(
    ruleset: Ruleset, problems: Problems, progress: Progress | None, memo: Memo | None
) -> Figures:
    """The figures of those that pass. The others are reported."""
    scenarios = [
        item for item in ruleset.declarations if isinstance(item, Example | Chart | Strategy)
    ]
    quotes = [quote for note in ruleset.quoting_notes for quote in note.quotes]
    scenarios += quotes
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
            found = known.get(keys.get(item, b""))
            if isinstance(item, Example):
                figures.examples[item] = (
                    _for_example(found, item)
                    if isinstance(found, ExampleFigures)
                    else bench().figures(partial(_run, bench(), problems, item), progress)
                )
            elif isinstance(item, Strategy):
                from rules_dsl.questions.strategies import sheet_strategy  # which imports numpy

                figures.strategies[item] = found or sheet_strategy(
                    bench(), problems, item, progress
                )
            elif isinstance(found, ChartFigures):
                figures.charts[item] = replace(found, chart=item)
            else:
                work = partial(chart_figures, fitting := bench_for(item, bench()), problems, item)
                figures.charts[item] = fitting.figures(work, progress)
        except TooLarge as excess:
            # Questions share their work, so one may need those that the memo has answered.
            if memo and memo.pop(own, None):
                return run_scenarios(ruleset, problems, progress, memo)
            if isinstance(item, Chart) and item not in quotes and not item.plays_best:
                excess.way_out = " For estimates, add the line `sample 10000`."
            problems.add(excess.diagnostic(item.head.span))
        except Abandon:
            continue
    _fill_notes(ruleset, problems, figures)
    if memo is not None:
        memo[own] = {code: figures.of_code}
        memo[own] |= {keys[item]: found for item, found in figures.charts.items()}
        memo[own] |= {keys[item]: found for item, found in figures.examples.items()}
        memo[own] |= {keys[item]: found for item, found in figures.strategies.items()}
    return figures


def _run(bench: Workbench, problems: Problems, example: Example) -> ExampleFigures:
    return ExampleRunner(bench, problems, example).run()


def _fill_notes(ruleset: Ruleset, problems: Problems, figures: Figures) -> None:
    def text(quote: Chart) -> str:
        if (found := figures.charts.get(quote)) is None:
            return quote.head.title
        if found.cells[0][0] is None:
            message = "this has no figure: it may be refused, or its `given` never holds"
            hint = "Change the inputs, so that every way the dice can fall has an answer."
            problems.report("example", quote.head.span, message, hint)
        said = grouped(found.texts[0][0])
        is_sure = found.precision.is_exact or not is_numeric(
            strip_optional(quote.shows[0].expr.type)
        )
        return said if is_sure else approximately(said)

    for note in ruleset.quoting_notes:
        note.fill(list(map(text, note.quotes)))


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
