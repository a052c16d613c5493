"""Checks a whole ruleset: declares every name, checks each declaration, then fills in the prose."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rules_dsl.basics.diagnostics import Abandon, Problems, RulesError, did_you_mean
from rules_dsl.basics.source import Source, Span
from rules_dsl.check.assembly.assemble import Assembled
from rules_dsl.check.assembly.clashes import report_clashes
from rules_dsl.check.expressions.inputs import check_formula, check_value
from rules_dsl.check.measures import check_measure, declare_units
from rules_dsl.check.notes import check_note
from rules_dsl.check.steps.fresh_dice import QuestionChecker
from rules_dsl.check.steps.rules import check_call_costs, check_rule
from rules_dsl.check.steps.scenarios import check_chart, check_example, check_strategy
from rules_dsl.check.symbols.context import Check, Context, Evaluate
from rules_dsl.check.symbols.scope import Scope
from rules_dsl.check.symbols.unknown_names import require_known
from rules_dsl.check.tables.bands import has_ranges_first
from rules_dsl.check.tables.columns import printed_key
from rules_dsl.check.tables.faces import check_listed
from rules_dsl.check.tables.habits import name_habits
from rules_dsl.check.tables.headers import with_own_hidden
from rules_dsl.check.tables.lookups import check_table
from rules_dsl.check.tables.random_tables import check_random
from rules_dsl.check.tables.sets import check_set, declare_members
from rules_dsl.check.tables.termination import check_termination
from rules_dsl.check.variants import Checks, Variants
from rules_dsl.model import ruleset as model
from rules_dsl.model.types import TEXT
from rules_dsl.model.writing import title_of
from rules_dsl.runtime import Allowance, Dice, DiceTerm, member_key
from rules_dsl.syntax import tree
from rules_dsl.syntax.grammar import parse_part
from rules_dsl.syntax.pipes import column_name
from rules_dsl.syntax.vocabulary import NAMED_KINDS, RULE_KINDS

_CREDITS = ("version", "source", "license")
# What a faulty line was meant to declare, even if it is indented or its name has spaces.
_DECLARED = re.compile(rf"\b(?:{'|'.join(NAMED_KINDS)}) ([\w -]{{1,80}})")


class Checked(NamedTuple):
    """After errors, the ruleset lacks the faulty declarations and suits only an editor."""

    ruleset: model.Ruleset
    context: Context


def check_ruleset(
    name: str, files: Assembled, problems: Problems, evaluate: Evaluate, keeps_scopes: bool = False
) -> Checked:
    declarations, files = [], files._replace(declarations=with_own_hidden(files.declarations))
    with Allowance():  # all the constants together may do the work of one call
        context = _declared(evaluate, files, problems, _check_named)
        context.scope_map.is_kept, named = keeps_scopes, context.declarations
        named.check_all([*named.names_of("measure"), *named.nodes])
        with suppress(Abandon):
            check_termination(context)
        for node in files.declarations:
            with suppress(Abandon):
                declarations.append(_finish(context, node))
    head = _heading(context, files.head)
    stated = {key: setting.value for key, setting in files.settings.items()}
    version, source, license = (_words(context, stated.get(key)) for key in _CREDITS)
    base = _words(context, files.base.head.title) if files.base else None
    check_base = partial(_check_base, name, files.base, evaluate) if files.base else None
    ruleset = model.Ruleset(
        name, head, version, source, license, context.die, base, tuple(declarations), check_base
    )
    report_clashes(context, files.clashes)
    _warn_of_unused_values(context)
    name_habits(files.declarations, problems)
    checks = Checks(
        partial(_declared, evaluate), _check_named, partial(_check_whole, name, evaluate)
    )
    variants = partial(Variants, checks, files, context, ruleset)
    return Checked(replace(ruleset, new_variants=variants), context)


def _declared(evaluate: Evaluate, files: Assembled, problems: Problems, check: Check) -> Context:
    context = Context(problems, evaluate, check)
    context.declarations.base_files = {n.span.source for n in files.declarations if n.inherited}
    _read_die(context, files.settings.get("die"))
    if isinstance(files.head, tree.Broken):
        context.die = 6  # a placeholder, so that rolls of die codes report no further error
    _declare(context, files.declarations)
    return context


def _check_whole(
    name: str, evaluate: Evaluate, files: Assembled, problems: Problems
) -> model.Ruleset:
    return check_ruleset(name, files, problems, evaluate).ruleset


def check_lone_dice(source: Source, evaluate: Evaluate) -> model.DiceQuestion:
    """Checks a source that is one expression with dice. Raises RulesError after a mistake."""
    problems, at = Problems(), Span(source, 0, len(source.text))
    context = Context(problems, evaluate, _check_named)
    with suppress(Abandon), Allowance():
        checker = QuestionChecker(context, Scope(is_example=True, rolls_dice=True))
        expr = checker.check(parse_part("expression", at, problems))
        if not problems.has_errors:
            head = model.Heading(at, "", "Dice", (), False)
            return model.DiceQuestion(
                at, expr, model.Ruleset("dice", head, "", "", "", None, None, ())
            )
    raise RulesError(problems.in_order())


def _check_base(name: str, base: Assembled, evaluate: Evaluate) -> model.Ruleset:
    """Checks the base alone, silently: its mistakes are either replaced or reported already."""
    return _check_whole(name, evaluate, base, Problems())


def _read_die(context: Context, setting: tree.Setting | None) -> None:
    if setting is None:
        return
    die = setting.value.value if isinstance(setting.value, tree.Atom) else None
    sides = die.terms[0].sides if isinstance(die, Dice) and die.terms else 0
    context.die = sides or 6  # a placeholder after an error, so that die codes report no other
    if not sides or die != Dice((DiceTerm(1, sides),)):
        message, hint = "`die` names one plain die", "Write it as in `die d6`."
        context.report("dice", setting.value.span, message, hint)


def _declare(context: Context, nodes: list[tree.Declaration]) -> None:
    declarations = context.declarations
    for node in nodes:
        if isinstance(node, tree.NamedSet) and has_ranges_first(node):
            message = (
                "`bands` name their steps in the first column, and hold the ranges in the second"
            )
            hint = "Swap the two columns, or declare a `table`."
            context.report("cell", node.table.headers[0].span, message, hint)
            node = tree.Broken(node.name, span=node.span, extent=node.extent)
        if not isinstance(node, tree.Named | tree.Broken):
            continue
        first = declarations.nodes.setdefault(node.name.text, node) if node.name else node
        if isinstance(first, tree.Broken) and node.name:
            first = declarations.nodes[node.name.text] = node
        if isinstance(node, tree.Broken) or first is not node:
            declarations.broken_text += member_key(node.extent.text) + " "
        if isinstance(node, tree.Broken):
            continue
        name = node.name.text
        if first is not node:
            message, hint = f"`{name}` is declared twice", "Rename or remove one."
            context.problems.duplicate(message, node.name.span, declarations.place_of(name), hint)
        elif isinstance(node, tree.NamedSet):
            declare_members(context, name, node)
        elif isinstance(node, tree.Measure):
            declare_units(context, name, node)
    for node in nodes:
        if isinstance(node, tree.Broken):
            for meant in _DECLARED.finditer(node.extent.text):
                declarations.nodes.setdefault(column_name(meant[1]), node)


def _check_named(context: Context, node: tree.Named) -> model.Declaration:
    head = model.Heading(node.name.span, node.name.text, "", (), node.hidden)
    match node:
        case tree.Measure():
            return check_measure(context, node, head)
        case tree.Faces():
            return check_listed(context, node, head)
        case tree.Value():
            return model.Value(head, check_value(context, node))
        case tree.Rule():
            return check_rule(context, node, head)
        case tree.NamedSet():
            return check_set(context, node, head)
        case tree.Formula():
            callee: model.Callee = check_formula(context, node, head)
        case tree.RandomTable():
            callee = check_random(context, node, head)
        case tree.Table():
            callee = check_table(context, node, head)
    check_call_costs(context, head, model.formulas_of(callee))
    return callee


def _finish(context: Context, node: tree.Declaration) -> model.Declaration:
    """Adds the title and notes, which may insert any declaration, and checks what has no name."""
    head, declarations = _heading(context, node), context.declarations
    match node:
        case tree.Section():
            return model.Section(head)
        case tree.Ruling():
            return model.Ruling(head)
        case tree.MarginNote():
            return model.Prose(head)
        case tree.Example():
            return check_example(context, node, head)
        case tree.Chart(kind="strategy"):
            return check_strategy(context, node, head)
        case tree.Chart():
            return check_chart(context, node, head)
        case tree.Handout():
            return model.Handout(head, _as_typed(node.table))
        case tree.Play():
            return _play(context, node, head)
        case (
            tree.Measure() | tree.Value() | tree.NamedSet() | tree.Table() | tree.Rule()
            | tree.Formula() | tree.RandomTable()
        ):  # fmt: skip
            checked = declarations.checked.get(head.name)
            if checked is None or declarations.nodes[head.name] is not node:
                raise Abandon
            type = checked.const.type if isinstance(checked, model.Value) else None
            context.mentions.of_declaration(node.name, type)
            if isinstance(checked, model.RandomTable):
                own = replace(head, name=checked.rows.head.name, title=title_of(head))
                checked = replace(checked, rows=replace(checked.rows, head=own))
            return replace(checked, head=head)
        case tree.Head() | tree.Amend() | tree.Broken():
            raise Abandon


def _as_typed(table: tree.PipeTable) -> model.Printed:
    headers = tuple(header.text for header in table.headers)
    rows = tuple(tuple(printed_key(cell, TEXT) for cell in row) for row in table.rows)
    return model.Printed(headers, (TEXT,) * len(headers), (), rows)


def _play(context: Context, node: tree.Play, head: model.Heading) -> model.Play:
    declarations, rule, name = context.declarations, node.rule, node.rule.text
    if (kind := declarations.kind_of(name)) not in RULE_KINDS:
        hint = "Only a `rule` or a `random` table has a form."
        hint = hint if kind else did_you_mean(name, declarations.names_of(*RULE_KINDS), hint)
        raise context.report("unknown-name", rule.span, f"no rule is named `{name}`", hint)
    played = declarations.resolve(name, rule.span, model.Rule)
    outputs = played.type.fields
    context.mentions.of_declaration(rule, None)
    # A house rule may replace the rule with one that gives less.
    shows = [each for each in node.shows if each.text in outputs or not node.inherited]
    for each in (n for n in shows if n.text in played.locals and n.text not in outputs):
        hint = f"Make it an output, with `give {each.text} = …`."
        raise context.report(
            "unknown-name", each.span, f"`{name}` does not give `{each.text}`", hint
        )
    names = [require_known(context, n, outputs, f"`{name}` gives nothing named") for n in shows]
    return model.Play(head, name, tuple(dict.fromkeys(names)))


def _heading(context: Context, node: tree.Declaration) -> model.Heading:
    name = tree.name_of(node)
    notes = tuple(check_note(context, note) for note in node.notes)
    title = _words(context, node.title)
    return model.Heading((name or node).span, name.text if name else "", title, notes, node.hidden)


def _words(context: Context, text: tree.Expr | None) -> str:
    return check_note(context, text, may_quote=False).text if isinstance(text, tree.Text) else ""


def _warn_of_unused_values(context: Context) -> None:
    used = set().union(*context.declarations.uses.values())
    for name in context.declarations.names_of("value"):
        node = context.declarations.nodes[name]
        if name not in used and not (node.inherited or isinstance(node, tree.Faces)) and node.name:
            hint = f"Use it in a rule, or insert it in a note as `{{{name}}}`, or remove it."
            context.report("unused", node.name.span, f"nothing uses the value `{name}`", hint)
