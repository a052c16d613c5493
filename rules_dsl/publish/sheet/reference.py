"""Decides what is in the reference: the whole ruleset, hidden parts too, with rules in words."""

from rules_dsl.model import ruleset as model
from rules_dsl.model.figures import Figures
from rules_dsl.prose import listed, term
from rules_dsl.prose.calls import called
from rules_dsl.prose.speaker import Speaker
from rules_dsl.publish.sheet.dice_key import dice_key
from rules_dsl.publish.sheet.document import Block, Card, Document, Paragraph, Section, sentence
from rules_dsl.publish.sheet.examples import chart_recipe, example_card
from rules_dsl.publish.sheet.house_key import house_key
from rules_dsl.publish.sheet.inputs import inputs_table, output_kind
from rules_dsl.publish.sheet.outline import Keys, framed, plain_cards, sections
from rules_dsl.publish.sheet.steps import rule_steps


def reference(ruleset: model.Ruleset, figures: Figures) -> Document:
    plain_card = plain_cards(ruleset, figures)

    def card_of(item: model.Declaration) -> Card:
        if isinstance(item, model.Example):
            return example_card(item, ruleset, figures.examples.get(item))
        card = plain_card(item)
        if type(item) is model.Rule:
            return card._replace(blocks=(*card.blocks, *_workings(item, ruleset)))
        if isinstance(item, model.Chart):
            return card._replace(blocks=(*card.blocks, chart_recipe(item, ruleset)))
        if isinstance(item, model.Strategy):
            call = sentence(["It is for ", *called(Speaker(ruleset), item.run.call), "."])
            return card._replace(blocks=(*card.blocks, Paragraph(call)))
        return card

    items = [item for item in ruleset.declarations if not _is_left_out(item)]
    body = list(sections(ruleset, {item: card_of(item) for item in items}))
    if rulings := ruleset.all(model.Ruling):
        cards = (plain_card(item)._replace(in_contents=False) for item in rulings)
        body.append(Section("Rulings", tuple(cards)))
    items += rulings
    keys = Keys(house_key(ruleset, figures, items), dice_key(items, "Reference", ruleset, figures))
    return framed(ruleset, "Reference", body, keys)


def _is_left_out(item: model.Declaration) -> bool:
    """Rulings have a section of their own, and a measure with one unit says nothing."""
    is_bare = isinstance(item, model.Measure) and len(item.type.units) == 1 and not item.head.notes
    return is_bare or isinstance(item, model.Ruling)


def _workings(rule: model.Rule, ruleset: model.Ruleset) -> list[Block]:
    blocks: list[Block] = [inputs_table(rule, ruleset)] if rule.inputs else []
    blocks.append(rule_steps(rule, ruleset))
    outputs = [
        [
            term(name, ruleset),
            f" ({output_kind(type, name in rule.supplied_by('rolled'), ruleset)})",
        ]
        for name, type in rule.type.fields.items()
    ]
    if outputs:
        blocks.append(Paragraph(sentence([*listed(outputs), "."], lead="Gives")))
    return blocks
