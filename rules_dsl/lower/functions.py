"""Lowers a rule, a formula, a table or bands to a function."""

from collections.abc import Sequence
from dataclasses import replace

from rules_dsl.lower import events
from rules_dsl.lower.context import Context
from rules_dsl.lower.expressions import Expressions, within
from rules_dsl.lower.lookups import lower_lookup
from rules_dsl.lower.operations import ALLOWANCE, REFUSES, Apply, Expr, Literal, Primitive
from rules_dsl.lower.parameters import parameter_of
from rules_dsl.lower.plan import Function
from rules_dsl.lower.statements import (
    Do,
    Loop,
    Refuse,
    Return,
    Statement,
    all_statements,
    evaluated_by,
)
from rules_dsl.lower.steps import rule_body
from rules_dsl.model.ruleset import Formula, Heading, Input, NamedSet, Row, Rule, Table, inputs_of
from rules_dsl.model.types import WHOLE, Answer, Type
from rules_dsl.model.writing import title_of


def lower_rule(lowering: Context, rule: Rule) -> Function:
    expressions = _expressions(lowering, rule.inputs, rule.locals | rule.type.fields)
    # A rule that rolls, or may stand in for dice, is played, and a play reads its parts by name.
    is_bare = len(rule.type.fields) == 1 and not rule.rolls and "total" not in rule.type.fields
    body = lowering.work.counted(rule.head.name, rule_body(rule, expressions, is_bare))
    return Function(
        rule.head.name,
        "rule",
        rule.head.span,
        described(rule.head),
        tuple(map(parameter_of, rule.inputs)),
        rule.type,
        body,
        expressions.declared,
        expressions.growth.peak,
        can_refuse=bool(rule.rolls) or _can_refuse(body),
        is_bare=is_bare,
        rolls=rule.rolls,
        repeated=rule.repeated,
        decisions=rule.decisions,
        counts=lowering.counts(rule),
        has_story=rule.head.name in lowering.tellers and "story" not in rule.type.fields,
    )


def lower_formula(lowering: Context, formula: Formula) -> Function:
    expressions = _expressions(lowering, formula.inputs, {})
    given = [expressions.variable(each.name) for each in formula.inputs]
    value = lowering.traced(events.WorkedOut(formula), expressions.result(formula.value), *given)
    return Function(
        formula.head.name,
        "formula",
        formula.head.span,
        described(formula.head),
        tuple(map(parameter_of, formula.inputs)),
        formula.type,
        lowering.work.counted(formula.head.name, [Return(value)]),
        expressions.declared,
        expressions.growth.peak,
        can_refuse=value.risk is REFUSES,
        counts=lowering.counts(formula),
    )


def lower_table(lowering: Context, table: Table | NamedSet, is_random: bool = False) -> Function:
    assert table.lookup
    name, inputs, rows = table.head.name, inputs_of(table), table.lookup.all_rows()
    expressions = _expressions(lowering, inputs, {})
    given = [expressions.variable(each.name) for each in inputs]

    def answer(row: Row) -> Expr:
        cells = [expressions.result(cell) for cell in row.cells]
        is_row = isinstance(table.type, Answer)
        return Apply(Primitive.ANSWER, cells, table.type) if is_row else cells[0]

    answers = {row: answer(row) for row in rows}
    takes = [*given, ALLOWANCE]
    found, lookups = lower_lookup(lowering.ruleset, name, table.lookup, takes, answers, table.type)
    if lookups:
        lowering.work.rows[name] = [answer for answer in answers.values() if answer.reads]
    if lowering.traces:
        numbers: dict[Row, Expr] = {row: Literal(n, WHOLE) for n, row in enumerate(rows)}
        number, more = lower_lookup(
            lowering.ruleset, f"{name} row numbers", table.lookup, given, numbers, WHOLE
        )
        found = lowering.traced(events.LookedUp(table), found, number, *given)
        lookups = lookups + more
    is_bands, parameters = isinstance(table, NamedSet), list(map(parameter_of, inputs))
    body: list[Statement] = [Return(found)]
    if is_random and (totals := parameters[0].allowed):
        # Real dice may be anything, and come from many places, so the rows check their own total.
        label = f"The total for “{title_of(table.head)}”"
        body.insert(0, Do(within(given[0], label, totals.ranges, totals.words, "")))
        parameters[0] = replace(parameters[0], allowed=None)
    return Function(
        name,
        "bands" if is_bands else "rows" if is_random else "table",
        table.head.span,
        (f"The step of {title_of(table.head)} that holds this value.",)
        if is_bands
        else described(table.head),
        tuple(parameters),
        table.type,
        lowering.work.counted(name, body),
        expressions.declared,
        expressions.growth.peak,
        can_refuse=_can_refuse(body),
        counts=lowering.counts(table),
        lookups=tuple(lookups),
    )


def described(head: Heading) -> tuple[str, ...]:
    title = title_of(head)
    is_open = title[-1:].isalnum() or title.endswith(")")
    return f"{title}." if is_open else title, *(note.text for note in head.notes)


def _expressions(
    lowering: Context, inputs: Sequence[Input], variables: dict[str, Type]
) -> Expressions:
    expressions = Expressions(lowering, {given.name: given.type for given in inputs} | variables)
    for given in inputs:
        if given.domain:
            expressions.bounds.note_input(given.name, given.domain.ranges)
    return expressions


def _can_refuse(body: Sequence[Statement]) -> bool:
    return any(
        isinstance(statement, Refuse | Loop)
        or any(e.risk is REFUSES for e in evaluated_by(statement))
        for statement in all_statements(body)
    )
