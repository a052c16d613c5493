"""Lowers a rule, a table or bands to a function."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rules_dsl.basics.diagnostics import listing
from rules_dsl.lower import events
from rules_dsl.lower.comparisons import between
from rules_dsl.lower.expressions import Expressions
from rules_dsl.lower.lookups import lower_lookup
from rules_dsl.lower.operations import (
    REFUSES,
    Apply,
    Expr,
    Literal,
    Primitive,
    Variable,
    negated,
    test,
)
from rules_dsl.lower.plan import Allowed, Function, Parameter
from rules_dsl.lower.statements import Refuse, Return, Statement, all_statements, evaluated_by
from rules_dsl.lower.steps import rule_body
from rules_dsl.model.ruleset import Domain, Heading, Input, NamedSet, Row, Rule, Table, inputs_of
from rules_dsl.model.types import WHOLE, Answer, Maybe, RangeOf, SetOf, Type, present
from rules_dsl.model.writing import title_of, unit_of, write_range

if TYPE_CHECKING:
    from rules_dsl.lower.ruleset import Lowering


def lower_rule(lowering: Lowering, rule: Rule) -> Function:
    variables = rule.locals | rule.type.fields
    expressions = _expressions(lowering, rule.inputs, variables)
    # A rule that rolls, or may stand in for dice, is played, and a play reads its parts by name.
    is_bare = len(rule.type.fields) == 1 and not rule.rolls and "total" not in rule.type.fields
    body = rule_body(rule, expressions, is_bare)
    return Function(
        rule.head.name,
        "rule",
        rule.head.span,
        described(rule.head),
        tuple(map(_parameter, rule.inputs)),
        rule.type,
        body,
        variables,
        expressions.growth.peak,
        can_refuse=bool(rule.rolls) or _can_refuse(body),
        is_bare=is_bare,
        rolls=rule.rolls,
    )


def lower_table(lowering: Lowering, table: Table | NamedSet) -> Function:
    assert table.lookup
    name, inputs, rows = table.head.name, inputs_of(table), table.lookup.all_rows()
    expressions = _expressions(lowering, inputs, {})
    given = [expressions.variable(each.name) for each in inputs]

    def answer(row: Row) -> Expr:
        cells = [expressions.result(cell) for cell in row.cells]
        is_row = isinstance(table.type, Answer)
        return Apply(Primitive.ANSWER, cells, table.type) if is_row else cells[0]

    answers = {row: answer(row) for row in rows}
    found, lookups = lower_lookup(lowering.ruleset, name, table.lookup, given, answers, table.type)
    if lowering.tells:
        numbers: dict[Row, Expr] = {row: Literal(n, WHOLE) for n, row in enumerate(rows)}
        number, more = lower_lookup(
            lowering.ruleset, f"{name} row numbers", table.lookup, given, numbers, WHOLE
        )
        found, lookups = (
            lowering.telling(events.LookedUp(table), found, number, *given),
            lookups + more,
        )
    is_bands = isinstance(table, NamedSet)
    return Function(
        name,
        "bands" if is_bands else "table",
        table.head.span,
        (f"The step of {title_of(table.head)} that holds this value.",)
        if is_bands
        else described(table.head),
        tuple(map(_parameter, inputs)),
        table.type,
        (Return(found),),
        {},
        expressions.growth.peak,
        can_refuse=found.risk is REFUSES,
        lookups=tuple(lookups),
    )


def described(head: Heading) -> tuple[str, ...]:
    title = title_of(head)
    is_open = title[-1:].isalnum() or title.endswith(")")
    return f"{title}." if is_open else title, *(note.text for note in head.notes)


def _expressions(
    lowering: Lowering, inputs: Sequence[Input], variables: dict[str, Type]
) -> Expressions:
    expressions = Expressions(lowering, {given.name: given.type for given in inputs} | variables)
    for given in inputs:
        if given.domain:
            expressions.bounds.note_input(given.name, given.domain.ranges)
    return expressions


def _can_refuse(body: Sequence[Statement]) -> bool:
    return any(
        isinstance(statement, Refuse) or any(e.risk is REFUSES for e in evaluated_by(statement))
        for statement in all_statements(body)
    )


def _parameter(given: Input) -> Parameter:
    default = Literal(given.default.value, given.type) if given.default else None
    allowed = allowed_values(given.name, given.type, given.domain) if given.domain else None
    return Parameter(given.name, given.type, default, allowed)


def allowed_values(name: str, stated: Type, domain: Domain) -> Allowed:
    type = present(stated)
    item = type.item if isinstance(type, SetOf) else type
    words = listing([write_range(part, item) for part in domain.ranges], "or", most=30)
    outside = None
    if len(domain.ranges) == 1 and item is type:
        outside = negated(between(Variable(name, item), Literal(domain.ranges[0], RangeOf(item))))
        if isinstance(stated, Maybe):
            outside = test(Primitive.AND, test(Primitive.IS_GIVEN, Variable(name, stated)), outside)
    return Allowed(domain.ranges, words, unit_of(item), outside)
