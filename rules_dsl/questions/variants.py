"""A workbench that turns from one variant of a game to the next."""

from collections.abc import Callable, Sequence
from functools import partial

from rules_dsl.basics import limits
from rules_dsl.execute.revision import RevisableEngine
from rules_dsl.model.expressions import calls_in
from rules_dsl.model.overrides import Override
from rules_dsl.model.ruleset import Chart, Declaration
from rules_dsl.model.variants import Variants, variants_of
from rules_dsl.questions.question import Workbench


class VariantBench(Workbench):
    """`chart` gives the chart as it is in the variant at hand."""

    engine: RevisableEngine

    def __init__(
        self,
        engine: RevisableEngine,
        variants: Variants,
        chart: Callable[[], Chart],
        exact: bool = False,
        cut_off_in: int = limits.ONE_IN,
    ) -> None:
        super().__init__(engine, exact, cut_off_in)
        self._variants, self._chart = variants, chart

    def turn_to(self, changes: Sequence[Override]) -> Chart:
        """Raises RulesError if the changes break the game, or a refusal of the chart's inputs."""
        before = self.engine, self.engine.revisions
        self.engine = self.engine.following(self._variants.turn_to(changes))
        self.forget(plans=before != (self.engine, self.engine.revisions))
        return self._chart()


def bench_for(item: Declaration, shared: Workbench) -> Workbench:
    """A chart of the game that changes its figures has one of its own."""
    if not (isinstance(item, Chart) and item.changes_figures):
        return shared
    variants = variants_of(ruleset := shared.engine.ruleset)
    engine = RevisableEngine(ruleset, callees_of(item))
    return VariantBench(engine, variants, variants.kept(partial(variants.chart, item)).now)


def callees_of(chart: Chart) -> set[str]:
    runs = [expr for show in chart.shows for run in show.runs for expr in run.exprs]
    return set(calls_in([*(show.expr for show in chart.shows), *runs]))
