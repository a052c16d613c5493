"""Finds the charts whose figures depend on a house rule, though the chart itself is the base's."""

from collections.abc import Iterable
from functools import cache, lru_cache

from rules_dsl.model.expressions import Call, Expr, Field, ValueRef, walk
from rules_dsl.model.ruleset import Chart, Rule, Ruleset, Table
from rules_dsl.model.steps import all_steps, expressions_of
from rules_dsl.model.types import Named, SetOf, present


@lru_cache(maxsize=1)
def affected_charts(ruleset: Ruleset) -> set[Chart]:
    @cache
    def is_affected(name: str) -> bool:
        item = ruleset.by_name[name]
        inside: list[Expr] = []
        if isinstance(item, Rule):
            inside = [expr for step in all_steps(item.steps) for expr in expressions_of(step)]
        elif isinstance(item, Table):
            inside = [cell.formula for row in item.printed.rows for cell in row if cell.formula]
        return bool(item.head.change) or any(map(is_affected, _names_in(inside)))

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
