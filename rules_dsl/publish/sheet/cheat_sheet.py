"""Decides what is on the cheat sheet: all that a GM needs in play, once, in the author's order."""

import re
from collections.abc import Mapping

from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import ValueRef, walk
from rules_dsl.model.figures import Figures
from rules_dsl.model.writing import title_of
from rules_dsl.publish.screen.forms import on_cheat_sheet
from rules_dsl.publish.sheet.document import Card, Document
from rules_dsl.publish.sheet.house import marks_of
from rules_dsl.publish.sheet.outline import framed, plain_card, sections
from rules_dsl.publish.sheet.steps import rule_steps


def cheat_sheet(
    ruleset: model.Ruleset, figures: Figures, forms: Mapping[model.Declaration, str] | None = None
) -> Document:
    """`forms` is for the screen: the declarations whose card plays a rule, with its name."""
    shown = on_cheat_sheet(ruleset)
    needed = set(shown) - _needless(ruleset, shown)

    def card_of(item: model.Declaration) -> Card | None:
        if item not in needed:
            return None
        card = plain_card(item, ruleset, figures)
        if forms and item in forms:
            rule = ruleset.by_name[forms[item]]
            changed = rule in marks_of(ruleset)
            card = card._replace(title=title_of(rule.head), form=forms[item], changed=changed)
        if type(item) is model.Rule and not item.head.notes:
            return card._replace(blocks=(rule_steps(item, ruleset), *card.blocks))
        return card

    inserted = {name for note in _notes(ruleset, shown) for name in note.inserts}
    covered = {*shown, *(each for each in ruleset.all(model.Value) if each.head.name in inserted)}
    untold = [item for item in ruleset.declarations if item not in covered]
    body, told = list(sections(ruleset, card_of)), [item for item in shown if item in needed]
    return framed(ruleset, "Cheat sheet", body, figures, told, untold)


def _needless(ruleset: model.Ruleset, shown: list[model.Declaration]) -> set[model.Declaration]:
    """Declarations without notes that tell a GM nothing, or nothing that is not on the sheet."""
    notes = _notes(ruleset, shown)
    inserted = {name for note in notes for name in note.inserts}
    behind_notes = _values_behind_notes(ruleset)
    keys = {
        text
        for table in shown
        if isinstance(table, model.Table)
        for text in (*table.printed.headers, *_key_texts(table.printed))
    }

    units = _units_in(notes, shown)

    def is_needless(item: model.Declaration) -> bool:
        head, is_changed = item.head, item in marks_of(ruleset)
        if isinstance(item, model.Value):
            return head.name in inserted or not (is_changed or head.name in behind_notes)
        if is_changed:
            return False
        if isinstance(item, model.Measure):
            printed = {(u.removesuffix("s"), size) for u, size in item.type.units if u in units}
            return len(printed) < 2  # `lbs` beside `lb` is no second unit
        if isinstance(item, model.NamedSet) and item.kind == "choice" and not item.columns:
            return not head.title and all(member.name in keys for member in item.members)
        return False

    return {item for item in shown if not item.head.notes and is_needless(item)}


def _notes(ruleset: model.Ruleset, shown: list[model.Declaration]) -> list[model.Note]:
    return [note for item in (ruleset, *shown) for note in item.head.notes]


def _values_behind_notes(ruleset: model.Ruleset) -> set[str]:
    """The values in steps that the sheet leaves out. Steps that it prints give their own."""
    return {
        part.name
        for rule in ruleset.all(model.Rule)
        if (rule.head.notes and type(rule) is model.Rule) or rule.head.hidden
        for expr in model.formulas_of(rule)
        for part in walk(expr)
        if isinstance(part, ValueRef)
    }


def _units_in(notes: list[model.Note], shown: list[model.Declaration]) -> set[str]:
    """The words that follow a number. A GM needs to convert only between units that are printed."""
    texts = [note.text for note in notes]
    for item in shown:
        table = item.rows if isinstance(item, model.RandomTable) else item
        if isinstance(table, model.NamedSet | model.Table | model.RecordTable | model.Handout):
            texts += [
                *table.printed.headers,
                *(cell.text for row in table.printed.rows for cell in row),
            ]
    return set(re.findall(r"[\d½¼¾] ?([^\W\d]+|°)", "\n".join(texts)))


def _key_texts(printed: model.Printed) -> list[str]:
    return [row[key].text for key in printed.keys for row in printed.rows]
