"""Checks calls of the built-in functions."""

from dataclasses import replace

from rules_dsl.basics.diagnostics import Abandon, listing
from rules_dsl.check.expressions.base import BaseChecker
from rules_dsl.check.expressions.constants import constant
from rules_dsl.check.expressions.conversion import (
    STEP_DICE,
    advice,
    quoted,
    require_no_gaps,
    require_type,
    shared_type,
    template,
    unify,
)
from rules_dsl.check.expressions.expected import dependence
from rules_dsl.check.expressions.items import has_default, in_order, sequence
from rules_dsl.check.expressions.operators import check_match, require_ordered, require_testable
from rules_dsl.check.expressions.text_columns import text_column_advice
from rules_dsl.check.lints.readings import ancestors
from rules_dsl.check.lints.readings import dice as readings
from rules_dsl.check.lints.readings.otherwise import check_opened_end
from rules_dsl.check.lints.readings.sets import check_counted_members
from rules_dsl.check.symbols.scope import narrowings
from rules_dsl.check.trees import is_literal_only, is_operation
from rules_dsl.model import functions as F
from rules_dsl.model.expressions import (
    Const,
    Expr,
    Field,
    Op,
    Operator,
    Statistic,
    StatisticKind,
    locals_in,
    operands_of,
)
from rules_dsl.model.functions import BUILTINS
from rules_dsl.model.ruleset import NamedSet
from rules_dsl.model.types import (
    CODE,
    DICE,
    FLAG,
    NOTHING,
    NUMBER,
    PERCENT,
    POOL,
    TEXT,
    WHOLE,
    CollectionOf,
    Maybe,
    Named,
    RangeOf,
    Record,
    Type,
    describe,
    is_numeric,
    is_pool,
    is_set_or_list,
    item_of,
    maybe,
    spelling,
    strip_optional,
)
from rules_dsl.runtime import Dice, Refused, pool_terms
from rules_dsl.syntax import tree


def check(checker: BaseChecker, node: tree.Call, expected: Type | None) -> Expr:
    name, nodes = node.name.text, [argument.value for argument in node.arguments]
    usage, _, fewest, most, function, signature = BUILTINS[name]
    if any(a.name for a in node.arguments) or not fewest <= len(nodes) <= (most or len(nodes)):
        message = f"these arguments do not fit `{name}`"
        raise checker.report("argument", node.span, message, f"Write it as in `{usage}`.")
    role = f"the argument of `{name}`"
    if function and signature:
        typed = zip(nodes, signature.takes, strict=True)
        return Op(function, tuple(checker.typed(*pair, role) for pair in typed), signature.gives)
    match name:
        case "min" | "max" | "lowest" | "highest" if len(nodes) == 1 or not function:
            return _extreme(checker, node, name in ("max", "highest"))
        case _ if function and function.picks:
            operands = checker.check_alike(nodes, expected)
            checker.require_all_present(operands, nodes)
            operands, shared = shared_type(checker.context, operands, nodes, f"this `{name}`")
            require_ordered(checker, shared, nodes[0].span)
            return Op(function, tuple(operands), shared)
        case "abs":
            operand = checker.present(nodes[0])
            if not is_numeric(operand.type):
                raise _unsuitable(checker, node, operand, "a number")
            return Op(F.ABS, (operand,), operand.type)
        case "percent":
            return Op("percent", (checker.typed(nodes[0], NUMBER, role),), PERCENT)
        case "explode" | "compound" | "reroll" if function:
            return _changed_dice(checker, node, function, role)
        case "text":
            if isinstance(nodes[0], tree.Text):
                return checker.check(nodes[0], TEXT)
            return template((checker.check(nodes[0]),))
        case "name":
            operand = checker.present(nodes[0])
            if not isinstance(operand.type, Record | Named):
                raise _unsuitable(checker, node, operand, "a record")
            is_record = isinstance(operand.type, Record)
            return Op(F.NAME, (operand,), TEXT) if is_record else template((operand,))
        case "sum":
            return _sum(checker, node)
        case "count":
            return _count(checker, node)
        case "distinct":
            items = checker.check(nodes[0], expected)
            if not isinstance(strip_optional(items.type), CollectionOf):
                raise _unsuitable(checker, node, items, "a pool, a list or a set")
            require_testable(checker, [items], node.span)
            return Op(F.DISTINCT, (items,), items.type)
        case "first" | "last" if function:
            items = in_order(sequence(checker, nodes[0], f"`{name}`", expected))
            number = checker.typed(nodes[1], WHOLE, "the number of items")
            return Op(function, (items, number), items.type)
        case "groups":
            items = sequence(checker, nodes[0], "`groups`")
            require_testable(checker, [items], node.span)
            return Op(F.GROUPS, (items,), POOL)
        case "longest_run":
            return _longest_run(checker, node)
        case "wins":
            return _wins(checker, node)
        case "chance" | "average" | "median" | "deviation":
            return _statistic(checker, node, name)
        case _:
            raise AssertionError(f"`{name}` has neither a signature nor a check")


def _unsuitable(checker: BaseChecker, node: tree.Call, operand: Expr, needs: str) -> Abandon:
    at = node.arguments[0].value.span
    message = f"`{node.name.text}` needs {needs}, but {quoted(at)} is {describe(operand.type)}"
    hint = f"Write it as in `{BUILTINS[node.name.text].usage}`."
    if "pool" in needs and operand.type in (WHOLE, DICE):
        hint = "To keep the faces of dice, roll them with `pool`: `pool hand = 5d6`."
        if operand.type is DICE and not isinstance(operand, Const):
            hint += f" {STEP_DICE}"
    elif TEXT in (operand.type, _item_type(operand.type)):
        hint = text_column_advice(checker.context, operand) or hint
    elif (node.name.text, operand.type) == ("average", FLAG):
        hint = "For how often it holds, write `chance(…)`."
    elif needs == "a number":
        hint = advice(operand.type, NUMBER, at)
    return checker.report("type", at, message, hint)


def _changed_dice(checker: BaseChecker, node: tree.Call, function: F.Intrinsic, role: str) -> Expr:
    context, operator, first = checker.context, node.name.text, node.arguments[0].value
    given = checker.check(first, DICE)
    dice = require_type(context, given, DICE, first.span, role)
    if given.type is WHOLE or (isinstance(dice, Const) and not dice.value.terms):
        if operator != "explode" or node.arguments[1:]:
            message = f"{quoted(first.span)} is a number, and has no dice to {operator}"
            usage = BUILTINS[operator].usage
            hint = f"Change the dice before they are rolled: `roll total = {usage}`."
            raise checker.report("dice", first.span, message, hint)
        readings.check_exploding_number(context, node, given)
    made = operands_of(dice, F.DICE)
    if made and isinstance(made[1], Const) and made[1].value == 1 and operator != "reroll":
        hint = "It always shows its highest face. Give the die more sides."
        raise checker.report("dice", node.span, "a d1 cannot explode", hint)
    faces = [_faces(checker, argument.value) for argument in node.arguments[1:]]
    changed = Op(function, (dice, *faces), DICE)
    if faces:
        readings.check_faces(context, node, dice, faces[0])
    if isinstance(dice, Const) and all(isinstance(each, Const) for each in faces):
        value = constant(context, changed, node.span).value
        if _names_nothing(node) and not readings.keeps_explosions(dice.value):
            frame = readings.frame_at(context, node)
            readings.check_kept_explosions(context, value, node.span, frame)
    return changed


def _names_nothing(node: tree.Expr) -> bool:
    if isinstance(node, tree.Call) and node.name.text in BUILTINS:
        return all(_names_nothing(argument.value) for argument in node.arguments)
    return is_literal_only(node)


def _faces(checker: BaseChecker, node: tree.Expr) -> Expr:
    faces = checker.present(node)
    require_no_gaps(checker.context, faces.type, node.span)
    type = faces.type.item if is_set_or_list(faces.type) else faces.type
    if (type.item if isinstance(type, RangeOf) else type) is not WHOLE:
        message = f"{quoted(node.span)} is {describe(faces.type)}, and not faces of a die"
        raise checker.report("type", node.span, message, "Write `1`, `1..2`, `9+` or `[1, 3]`.")
    return faces


def _item_type(collection: Type) -> Type | None:
    if isinstance(collection, CollectionOf):
        return WHOLE if collection.item is NOTHING else collection.item
    return None


def _sum(checker: BaseChecker, node: tree.Call) -> Expr:
    items = checker.present(node.arguments[0].value)
    item = _item_type(items.type)
    if isinstance(item, Maybe):
        at = node.arguments[0].value.span
        hint = "Write 0 in place of each dash or empty cell in that column."
        if blank := _blank_members(checker, items):
            hint = f"Give {listing(blank)} a value in that column, such as 0."
        raise checker.report("type", at, f"{quoted(at)} may hold none, which cannot be added", hint)
    if item is None or not (is_numeric(item) or item is CODE):
        raise _unsuitable(checker, node, items, "a pool or a set of numbers")
    check_counted_members(checker.context, node.arguments[0].value, items)
    return Op("sum", (items,), item)


def _blank_members(checker: BaseChecker, items: Expr) -> list[str]:
    """The members whose cell is empty, if the items are a column of a set."""
    if isinstance(items, Field) and isinstance(items.base.type, CollectionOf):
        owner = checker.context.declarations.checked.get(spelling(items.base.type.item))
        if isinstance(owner, NamedSet):
            pairs = zip(owner.members, owner.cells[items.name], strict=True)
            return [member.name for member, cell in pairs if cell is None]
    return []


def _count(checker: BaseChecker, node: tree.Call) -> Expr:
    items = checker.present(node.arguments[0].value)
    item = _item_type(items.type)
    if item is None:
        raise _unsuitable(checker, node, items, "a pool or a set")
    check_counted_members(checker.context, node.arguments[0].value, items)
    if len(node.arguments) == 1:
        return Op("count", (items,), WHOLE)
    test = checker.present(node.arguments[1].value, item)
    if isinstance(test.type, RangeOf | CollectionOf) and maybe(item) == item:
        raise _unsuitable(checker, node, items, "a set without none")
    check_match(checker, item, test, node.arguments[1].value.span)
    require_testable(checker, (items, test), node.span)
    return Op("count", (items, test), WHOLE)


def _longest_run(checker: BaseChecker, node: tree.Call) -> Expr:
    items = sequence(checker, node.arguments[0].value, "`longest_run`")
    item = item_of(items.type)
    if item not in (WHOLE, NOTHING) and not (isinstance(item, Named) and item.ordered):
        raise _unsuitable(checker, node, items, "whole numbers or the steps of a ladder")
    return Op(F.LONGEST_RUN, (items,), WHOLE)


def _wins(checker: BaseChecker, node: tree.Call) -> Expr:
    nodes = [argument.value for argument in node.arguments]
    first, second = sorted(nodes, key=dependence)
    one = sequence(checker, first, "`wins`")
    other = sequence(checker, second, "`wins`", CollectionOf(item_of(one.type), "list"))
    if (item := unify(item_of(one.type), item_of(other.type))) is None:
        message = f"{describe(one.type)} cannot be paired with {describe(other.type)}"
        raise checker.report("type", node.span, message, "Give both sides one kind of item.")
    require_ordered(checker, WHOLE if item is NOTHING else item, nodes[0].span)
    return Op(F.WINS, (one, other) if first is nodes[0] else (other, one), WHOLE)


def _extreme(checker: BaseChecker, node: tree.Call, highest: bool) -> Expr:
    values = checker.present(node.arguments[0].value)
    type = values.type
    operator: Operator = "best" if highest else "worst"
    may_be_none = has_default(checker.context, node)
    if len(node.arguments) == 2:
        if kept := _kept_faces(checker, node, values, highest):
            return kept
        if (item := _item_type(type)) is None or not is_numeric(item):
            raise _unsuitable(checker, node, values, "a pool or a list of numbers")
        number = checker.typed(node.arguments[1].value, WHOLE, "the number of dice to keep")
        return Op(operator, (values, number), maybe(item) if may_be_none else item)
    if isinstance(type, RangeOf):
        is_open = type.open_high if highest else type.open_low
        is_beside = is_operation(next(ancestors(checker.context, node), None), "or else")
        if is_open and type.has_gaps and not is_beside:
            check_opened_end(checker.context, node, values, highest)
        end = maybe(type.item) if is_open else type.item
        return Op("highest" if highest else "lowest", (values,), end)
    item = _item_type(type)
    if item is None:
        raise _unsuitable(checker, node, values, "a range, a pool or a set")
    if isinstance(item, Record):
        at, column = node.arguments[0].value.span, next(iter(item.fields), "…")
        hint = (
            f"For a figure, write `{node.name.text}({at.text}.{column})`. "
            f"For the item, `pick one from {at.text} by {node.name.text} {column}`."
        )
        raise checker.report("type", at, f"{quoted(at)} holds records, which have no order", hint)
    require_ordered(checker, item, node.arguments[0].value.span)
    return Op(operator, (values,), maybe(item) if may_be_none else item)


def _kept_faces(checker: BaseChecker, node: tree.Call, dice: Expr, highest: bool) -> Const | None:
    """Checks `highest(2d6!, 1)`: dice that keep the best of all faces, explosions included."""
    if dice.type is not DICE or locals_in(dice):
        return None
    first, last = (argument.value for argument in node.arguments)
    try:
        term, *others = pool_terms(constant(checker.context, dice, first.span).value)
    except Refused:
        return None
    if others:
        return None
    number = checker.typed(last, WHOLE, "the number of dice to keep")
    if not isinstance(number, Const) or not 0 < number.value <= term.number:
        hint = f"Write a number from 1 to {term.number}, or read a `pool` of these dice."
        raise checker.report("dice", last.span, f"these dice cannot keep {quoted(last.span)}", hint)
    return Const(Dice((term._replace(keep=number.value if highest else -number.value),)), DICE)


def is_refused(checker: BaseChecker, node: tree.Expr) -> bool:
    """Whether this is the word `refused`, with no output or value of that name to hide it."""
    if not isinstance(node, tree.Name) or node.text != "refused":
        return False
    declarations = checker.context.declarations
    return node.text not in checker.scope.names and declarations.kind_of(node.text) != "value"


def _statistic(checker: BaseChecker, node: tree.Call, name: StatisticKind) -> Expr:
    argument, given = node.arguments[0].value, None
    if not checker.scope.allows_statistics:
        message = f"`{name}` cannot be worked out here"
        hint = "Use it in an `expect`, a `show` or a note, and not inside another."
        if checker.scope.items:
            message, hint = f"`{name}` cannot follow `where`", "Put `where` inside it."
        if not (checker.scope.is_example or checker.scope.rolls_dice):
            message = f"a rule, a value, a cell or a title cannot work out `{name}`"
            hint = (
                "To print odds on the sheet, quote them in a note or write a `chart`. "
                "To let chance decide, roll for it, as in `roll luck = d100` or `{d100}`."
            )
            own = checker.scope.names.get(items := argument.span.text)
            if own and name == "average" and isinstance(own.expr.type, CollectionOf):
                hint = f"For the mean of its items, write `sum({items}) / count({items})`."
            if own and name == "median" and is_pool(own.expr.type):
                hint = f"For its middle item, write `{items}[ceil(count({items}) / 2)]`."
        raise checker.report("dice", node.name.span, message, hint)
    scope = replace(checker.scope, allows_statistics=False, present=checker.scope.always_present)
    inner = type(checker)(checker.context, scope := replace(scope, rolls_dice=True))
    if is_operation(argument, "given"):
        argument, condition = argument.operands
        given = type(checker)(checker.context, replace(scope, is_given=True)).condition(condition)
        inner = inner.narrowed(narrowings(given)[0])
    if name == "chance":
        if not is_refused(checker, argument):
            return Statistic(name, inner.condition(argument), PERCENT, given)
        if given:
            message = "a refused run has no outputs for `given` to test"
            raise checker.report("type", node.span, message, "Write `chance(refused)` alone.")
        if not checker.scope.has_run:
            hint = "Ask for it in an example or a chart, below a `run`."
            raise checker.report("example", node.span, "there is no `run` to be refused", hint)
        return Statistic(name, None, PERCENT)
    operand = inner.present(argument)
    if name == "median":
        require_ordered(checker, operand.type, argument.span)
        return Statistic(name, operand, operand.type, given)
    if not is_numeric(operand.type):
        raise _unsuitable(checker, node, operand, "a number")
    return Statistic(name, operand, NUMBER if operand.type is WHOLE else operand.type, given)
