"""Checks the dice of a `roll` or a `pool`, the only place for `times` and for a die's name."""

from typing import NamedTuple

from rules_dsl.basics.diagnostics import Abandon, Label
from rules_dsl.basics.edits import Hint
from rules_dsl.check.expressions.arithmetic import arithmetic
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.constants import constant
from rules_dsl.check.expressions.conversion import quoted, require_type
from rules_dsl.check.expressions.items import faces_named
from rules_dsl.check.lints.readings.grouping import check_grouping, count_in_doubt
from rules_dsl.check.symbols.scope import narrowings
from rules_dsl.check.trees import as_operand, is_binary, is_operation, strip_parens
from rules_dsl.model.expressions import Const, Expr, Op, ValueRef, operands_of
from rules_dsl.model.functions import SEVERAL
from rules_dsl.model.types import DICE, WHOLE, Type, describe, strip_optional
from rules_dsl.syntax import tree


class Thrown(NamedTuple):
    """Dice, and the type of their faces."""

    dice: Expr
    face: Type = WHOLE


def check_dice(checker: Checker, node: tree.Expr) -> Thrown:
    if not is_special(checker, node):
        return Thrown(checker.present(node))
    if isinstance(node, tree.Name):
        faces = faces_named(checker.context, node)
        assert faces
        return Thrown(ValueRef(node.text, DICE, faces.const), faces.item)
    assert isinstance(node, tree.Operation)
    check_grouping(checker.context, node)
    if node.operator == "(":
        return check_dice(checker, node.operands[0])
    if node.operator == "times":
        return _several(checker, node)
    return _either(checker, node) if node.operator == "if" else _combined(checker, node)


def is_special(checker: Checker, node: tree.Expr) -> bool:
    """Whether it throws a die by its name, or some dice so many times."""
    if isinstance(node, tree.Name):
        declared = checker.context.declarations.nodes.get(node.text)
        is_die = declared is not None and tree.keyword_of(declared) == "die"
        local = checker.scope.names.get(node.text)
        return is_die and not (local and local.expr.type is DICE)
    if is_operation(node, "(", "if") or is_binary(node, "+", "-", "*"):
        return any(is_special(checker, part) for part in node.operands[node.operator == "if" :])
    return is_operation(node, "times")


def is_one_die(dice: Expr) -> bool:
    arms = operands_of(dice, "if")[1:]
    return all(map(is_one_die, arms)) if arms else isinstance(dice, ValueRef)


def check_count(checker: Checker, node: tree.Expr) -> Expr:
    number = checker.typed(node, WHOLE, "the count before `times`")
    if isinstance(number, Const):
        constant(checker.context, Op(SEVERAL, (number, _NO_DICE), DICE), node.span)
    return number


_NO_DICE = Op("as_dice", (Const(0, WHOLE),), DICE)


def _several(checker: Checker, node: tree.Operation) -> Thrown:
    count, each = node.operands
    number, (dice, face) = check_count(checker, count), check_dice(checker, each)
    if dice.type is not DICE:
        message = f"after `times` come dice, but {quoted(each.span)} is {describe(dice.type)}"
        hint = "Write dice such as `3d6`, or the name of a `die`. To multiply, write `*`."
        raise checker.report("type", each.span, message, hint)
    if face is not WHOLE and not is_one_die(dice):
        raise no_total(checker, each, face)
    return Thrown(Op(SEVERAL, (number, dice), DICE), face)


def _either(checker: Checker, node: tree.Operation) -> Thrown:
    condition, nodes = checker.condition(node.operands[0]), node.operands[1:]
    known = zip(narrowings(condition), nodes, strict=True)
    arms = [check_dice(checker.narrowed(paths), arm) for paths, arm in known]
    dice = (
        require_type(checker.context, arm.dice, DICE, at.span, "each side of this `if`")
        for arm, at in zip(arms, nodes, strict=True)
    )
    return Thrown(Op("if", (condition, *dice), DICE), _shared_face(checker, node, *arms))


def _combined(checker: Checker, node: tree.Operation) -> Thrown:
    for name in map(strip_parens, node.operands):
        own = checker.scope.names.get(name.span.text)
        if own and strip_optional(own.expr.type) is WHOLE and is_special(checker, name):
            message = f"{quoted(name.span)} could be the die, or your own number of that name"
            hint, also = "Give the number another name.", [Label(own.span, "set here")]
            raise checker.report("ambiguous", name.span, message, hint, also=also)
    left, right = (check_dice(checker, operand) for operand in node.operands)
    is_sum = node.operator != "*"
    if is_sum and left.dice.type is WHOLE and is_operation(node.operands[1], "times"):
        raise count_in_doubt(checker.context, node)
    is_varying = left.dice.type is WHOLE and not isinstance(left.dice, Const)
    if not is_sum and is_varying and right.face is WHOLE and is_one_die(right.dice):
        count, die = map(as_operand, node.operands)
        many, one = f"{count} times {die}", f"{die} * {count}"
        message = f"`{node.span.text}` could be so many dice, or one die times `{count}`"
        hint = Hint(f"For so many dice, write `{many}`. For one die, write `{one}`.", many, one)
        raise checker.report("ambiguous", node.span, message, hint)
    face = left.face if right.face is WHOLE else right.face
    if face is not WHOLE and (node.operator != "+" or WHOLE in (left.dice.type, right.dice.type)):
        raise no_total(checker, node, face)
    face = _shared_face(checker, node, left, right)
    return Thrown(arithmetic(checker.context, node, left.dice, right.dice), face)


def _shared_face(checker: Checker, node: tree.Expr, one: Thrown, other: Thrown) -> Type:
    if one.face != other.face:
        message = f"these dice show {describe(one.face)}, and those {describe(other.face)}"
        hint = "Roll them in two steps, or declare both dice `of` one set."
        raise checker.report("type", node.span, message, hint)
    return one.face


def no_total(checker: Checker, node: tree.Expr, face: Type) -> Abandon:
    message = f"{quoted(node.span)} has no total, since each die shows {describe(face)}"
    hint = "Keep the faces with `pool`, and then `count` them or `sum` one of their columns."
    return checker.report("type", node.span, message, hint)
