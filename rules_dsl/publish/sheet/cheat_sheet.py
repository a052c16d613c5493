"""Decides what is on the cheat sheet: all that a GM needs in play, once, in the author's order."""

import re
from collections.abc import Mapping
from functools import lru_cache

from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import ValueRef, walk
from rules_dsl.model.figures import Figures
from rules_dsl.model.writing import title_of
from rules_dsl.publish.sheet.dice_key import dice_key
from rules_dsl.publish.sheet.document import Document
from rules_dsl.publish.sheet.hidden_columns import without_hidden_columns
from rules_dsl.publish.sheet.house import marks_of
from rules_dsl.publish.sheet.house_key import house_key
from rules_dsl.publish.sheet.outline import Cards, Keys, framed, plain_cards, sections
from rules_dsl.publish.sheet.steps import rule_steps


def cheat_sheet(
    ruleset: model.Ruleset, figures: Figures, forms: Mapping[model.Declaration, str] | None = None
) -> Document:
    """`forms` is for the screen: the declarations whose card plays a rule, with its name."""
    cards, keys = _contents(ruleset, figures)
    cards = dict(cards)
    for item, name in (forms or {}).items():
        rule = ruleset.by_name[name]
        changed = rule in marks_of(ruleset)
        cards[item] = cards[item]._replace(title=title_of(rule.head), form=name, changed=changed)
    return framed(ruleset, "Cheat sheet", list(sections(ruleset, cards)), keys)


@lru_cache(maxsize=1)
def _contents(ruleset: model.Ruleset, figures: Figures) -> tuple[Cards, Keys]:
    """What the cheat sheet has with and without the screen's forms."""
    shown, cards = ruleset.on_cheat_sheet, {}
    inserted = {name for note in _notes(ruleset) for name in note.inserts}
    needless, card_of = _needless(ruleset, inserted), plain_cards(ruleset, figures)
    for item in (item for item in shown if item not in needless):
        card = card_of(cut := without_hidden_columns(item))
        cards[item] = card if cut is item else card._replace(changed=item in marks_of(ruleset))
        if type(item) is model.Rule and not item.head.notes:
            cards[item] = card._replace(blocks=(rule_steps(item, ruleset), *card.blocks))
    covered = {*shown, *(each for each in ruleset.all(model.Value) if each.head.name in inserted)}
    unshown = [item for item in ruleset.declarations if item not in covered]
    house = house_key(ruleset, figures, list(cards), unshown)
    return cards, Keys(
        house, dice_key(map(without_hidden_columns, cards), "Cheat sheet", ruleset, figures)
    )


def _needless(ruleset: model.Ruleset, inserted: set[str]) -> set[model.Declaration]:
    """The declarations without notes that add nothing to the sheet. Notes quote `inserted`."""
    shown, behind_notes = ruleset.on_cheat_sheet, _values_behind_notes(ruleset)
    keys = {text for t in shown if isinstance(t, model.Table) for text in _key_texts(t.printed)}
    units = _units_in(ruleset)

    def is_needless(item: model.Declaration) -> bool:
        head, is_changed = item.head, item in marks_of(ruleset)
        if isinstance(item, model.Value) and not item.faces:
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


def _notes(ruleset: model.Ruleset) -> list[model.Note]:
    return [note for item in (ruleset, *ruleset.on_cheat_sheet) for note in item.head.notes]


def _values_behind_notes(ruleset: model.Ruleset) -> set[str]:
    """The `value`s that unprinted steps use. A printed step states the values that it uses."""
    return {
        part.name
        for rule in ruleset.all(model.Rule)
        if (rule.head.notes and type(rule) is model.Rule) or rule.head.hidden
        for expr in model.formulas_of(rule)
        for part in walk(expr)
        if isinstance(part, ValueRef)
    }


def _units_in(ruleset: model.Ruleset) -> set[str]:
    """The words that follow a number. A GM needs to convert only between units that are printed."""
    texts = [note.text for note in _notes(ruleset)]
    for item in ruleset.on_cheat_sheet:
        table = without_hidden_columns(item.rows if isinstance(item, model.RandomTable) else item)
        if isinstance(table, model.NamedSet | model.Table | model.RecordTable | model.Handout):
            texts += table.printed.headers
            texts += [cell.text for row in table.printed.rows for cell in row]
    return set(re.findall(r"[\d½¼¾] ?([^\W\d]+|°)", "\n".join(texts)))


def _key_texts(printed: model.Printed) -> list[str]:
    return [*printed.headers, *(row[key].text for key in printed.keys for row in printed.rows)]
