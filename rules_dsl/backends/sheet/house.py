"""Finds the charts whose figures depend on a house rule, though the chart itself is the base's."""

from collections.abc import Iterable
from functools import cache, lru_cache

from rules_dsl.model.expressions import Call, Expr, Field, ValueRef, walk
from rules_dsl.model.ruleset import Chart, Ruleset, formulas_of
from rules_dsl.model.types import Named, SetOf, present


@lru_cache(maxsize=1)
def affected_charts(ruleset: Ruleset) -> set[Chart]:
    @cache
    def is_affected(name: str) -> bool:
        item = ruleset.by_name[name]
        return bool(item.head.change) or any(map(is_affected, _names_in(formulas_of(item))))

    return {
        chart
        for chart in ruleset.all(Chart)
        if ruleset.base is not None and not chart.head.change
        if any(map(is_affected, _names_in([chart.show, *(run.call for run in chart.runs)])))
    }


def _names_in(exprs: Iterable[Expr]) -> set[str]:
    """The rules, tables and values that expressions use, and the sets whose columns they read."""
    names = set()
    for part in (part for expr in exprs for part in walk(expr)):
        if isinstance(part, Call | ValueRef):
            names.add(part.name)
        elif isinstance(part, Field):
            owner = present(part.base.type)
            owner = owner.item if isinstance(owner, SetOf) else owner
            names |= {owner.name} if isinstance(owner, Named) else set()
    return names
