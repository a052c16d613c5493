"""Ambiguous dice: kept explosions, faces that the dice lack, and numbers that explode."""

import re

from rules_dsl.basics.edits import Edit, Fix, line_above
from rules_dsl.basics.source import Span
from rules_dsl.check.lints.readings import (
    Reading,
    by_edits,
    is_operand,
    report,
    spelled,
    split_comments,
)
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.trees import as_operand, is_literal_only, is_operation
from rules_dsl.model import functions as F
from rules_dsl.model.expressions import Const, Expr, Local, operands_of
from rules_dsl.model.types import WHOLE, CollectionOf
from rules_dsl.runtime import Dice, DiceTerm, Range, parse_dice
from rules_dsl.syntax import cells, tree

_CALL_WITH_FACES = re.compile(
    r"(?:reroll|explode|compound) ?\(([^(),!]*),([^()]*)\)", re.IGNORECASE
)


def keeps_explosions(dice: Dice) -> bool:
    return any(term.explodes and not term.compounds and term.keep for term in dice.terms)


def check_kept_explosions(context: Context, dice: Dice, at: Span, frame: str = "{}") -> None:
    """`frame` is the format that wraps an expression at this place, such as `({})`."""
    if keeps_explosions(dice):
        frame = "{}" if frame == "({})" and not (dice.modifier or dice.terms[1:]) else frame
        totals = _by_totals(dice)
        is_literal = frame == "= {}" and "(" not in totals and totals[0].isdecimal()
        faces = frame.format(by_faces(dice))
        _report_kept(context, at, faces, totals if is_literal else frame.format(totals))


def _report_kept(context: Context, at: Span, faces: str, totals: str) -> None:
    message = (
        f"`{at.text}` could keep the totals of dice, or single faces, as each explosion is a die"
    )
    single = spelled("For single faces", at, faces)
    report(context, at, message, single, spelled("For totals", at, totals))


def _by_totals(dice: Dice) -> str:
    terms = (t._replace(compounds=True) if keeps_explosions(Dice((t,))) else t for t in dice.terms)
    return str(Dice(tuple(terms), dice.modifier))


def by_faces(dice: Dice) -> str:
    """The dice as an expression that has one reading."""
    text = ""
    for term in dice.terms:
        one = Dice((term._replace(times=1),))
        words, every = str(one), Dice((term._replace(times=1, keep=0),))
        if keeps_explosions(one):
            words = f"{'highest' if term.keep > 0 else 'lowest'}({every}, {abs(term.keep)})"
        size = f" * {abs(term.times)}" if abs(term.times) != 1 else ""
        text += f" {'-' if term.times < 0 else '+'} {words}{size}"
    if dice.modifier:
        text += f" {'-' if dice.modifier < 0 else '+'} {abs(dice.modifier)}"
    return text.removeprefix(" + ").strip()


def frame_at(context: Context, node: tree.Expr) -> str:
    return "({})" if is_operand(context, node) else "{}"


def check_faces(context: Context, node: tree.Call, dice: Expr, faces: Expr) -> None:
    """Reports faces that the dice cannot show. Those in a `value` or in parentheses are exempt."""
    first, last = (argument.value for argument in node.arguments)
    made = operands_of(dice, F.DICE)
    terms = dice.value.terms if isinstance(dice, Const) else ()
    if made and isinstance(made[1], Const):
        terms = (DiceTerm(1, made[1].value),)
    is_plain = is_literal_only(last) and not is_operation(last, "(")
    if not (terms and isinstance(faces, Const) and is_plain):
        return
    listed = faces.value if isinstance(faces.type, CollectionOf) else (faces.value,)
    are_there = [any(_has(term, part) for term in terms) for part in listed]
    if all(are_there):
        return
    items = tree.children(last) if isinstance(faces.type, CollectionOf) else ()
    kept = [item.span.text for item, is_there in zip(items, are_there, strict=False) if is_there]
    as_it_is = spelled("For the dice as they are", node.span, as_operand(first))
    sides = first.arguments[-1].value if made and isinstance(first, tree.Call) else first
    if not is_literal_only(sides) or (any(are_there) and len(items) != len(listed)):
        as_it_is = spelled("To keep them for other dice", last.span, f"({last.span.text})")
    elif any(are_there):
        as_it_is = spelled("For the other faces alone", last.span, f"[{', '.join(kept)}]")
    lack = "lack some" if any(are_there) else "have none"
    message = f"these dice {lack} of the faces `{last.span.text}`"
    report(context, node.span, message, as_it_is, _usual_face(node.name.text, terms[0], last.span))


def _usual_face(function: str, term: DiceTerm, at: Span) -> Reading:
    low, high = term.faces.start, term.faces.stop - 1
    end, face = ("lowest", low) if function.lower() == "reroll" else ("highest", high)
    action = f"write `{face}` in place of `{split_comments(at.text)[0]}`"
    return by_edits(f"For their {end} face", action, Edit(at, str(face)))


def _has(term: DiceTerm, faces: int | Range[int]) -> bool:
    low, high = (faces.low, faces.high) if isinstance(faces, Range) else (faces, faces)
    return (low is None or low < term.faces.stop) and (high is None or high >= term.faces.start)


def check_dice_in_cell(context: Context, cell: tree.Cell, const: Const) -> None:
    items = const.value if type(const.value) is tuple else (const.value,)
    if not (items and isinstance(items[0], Dice)):
        return
    if items[0] is const.value:
        check_kept_explosions(context, const.value, cell.span, "= {}")
    elif any(map(keeps_explosions, items)):
        formula = f"= [{', '.join(map(by_faces, items))}]"
        _report_kept(context, cell.span, formula, ", ".join(map(_by_totals, items)))
    for call in _CALL_WITH_FACES.finditer(cell.span.text):
        dice, changed = (parse_dice(cells.plain(text)) for text in (call[1], call[0]))
        if dice and dice.terms and dice == changed:
            at, faces = cell.span.part(*call.span()), call[2].strip()
            faces_at = cell.span.part(call.end(2) - len(call[2].lstrip()), call.end(2))
            usual = _usual_face(call[0].partition("(")[0].strip(), dice.terms[0], faces_at)
            as_it_is = spelled("For the dice as they are", at, call[1].strip())
            report(context, at, f"these dice have none of the faces `{faces}`", as_it_is, usual)


def check_exploding_number(context: Context, node: tree.Call, given: Expr) -> None:
    number = node.arguments[0].value
    plain = f"0d6 + {as_operand(number)}"
    if is_literal_only(number) or isinstance(given, Local):
        plain = frame_at(context, node).format(plain)
    else:
        plain = f"explode({plain})"  # house rules may put dice there
    dice = Reading("For dice that explode, put `explode` round the dice before they are rolled.")
    if given.type is WHOLE:
        made = f"explode(dice({number.span.text}, {context.die or 6}))"
        dice = spelled("For so many dice that explode", node.span, made)
    message = f"`{number.span.text}` is a number, and has no dice to explode"
    report(context, node.span, message, spelled("For the number alone", node.span, plain), dice)


def check_pool_bonus(context: Context, step: tree.Assign, dice: Expr) -> None:
    """Reports `pool p = 2d6 + bonus`, which the engine refuses unless the bonus is 0."""
    if not _adds_a_number(dice):
        return
    name = f"{step.name.text}_dice"
    while name in step.span.source.text:
        name = f"all_{name}"
    edits = line_above(step.span, f"{name} = {step.value.span.text}"), Edit(step.value.span, name)
    faces = Reading(
        "For the faces, leave the bonus out, and add it where you read them.",
        Fix("Allow only a bonus of 0", edits),
    )
    to_roll = Edit(step.span.part(0, 4), "roll")
    total = by_edits("For a total", "write `roll` in place of `pool`", to_roll)
    message = "a pool is faces, with nothing added, so any bonus here would be refused"
    report(context, step.value.span, message, faces, total)


def _adds_a_number(dice: Expr) -> bool:
    sides = operands_of(dice, "+", "-")
    return any(operands_of(side, "as_dice") or _adds_a_number(side) for side in sides)
