"""Decides what is in the reference: the whole ruleset, hidden parts too, with rules in words."""

from rules_dsl.backends.sheet.document import (
    Block,
    Card,
    Cell,
    Column,
    Document,
    Paragraph,
    Section,
    Table,
    sentence,
)
from rules_dsl.backends.sheet.examples import chart_recipe, example_card
from rules_dsl.backends.sheet.outline import framed, plain_card, sections
from rules_dsl.backends.sheet.steps import rule_steps
from rules_dsl.backends.words import capitalised, listed, term, value_words
from rules_dsl.model import ruleset as model
from rules_dsl.model.figures import Figures
from rules_dsl.model.types import (
    Answer,
    Basic,
    Maybe,
    Named,
    Quantity,
    RangeOf,
    Record,
    SetOf,
    Type,
    describe,
    present,
)
from rules_dsl.model.writing import spoken, title_of, write_range

_MOST_MEMBERS = 4


def reference(ruleset: model.Ruleset, figures: Figures) -> Document:
    def card_of(item: model.Declaration) -> Card | None:
        is_one_unit = isinstance(item, model.Measure) and len(item.type.units) == 1
        if isinstance(item, model.Ruling) or (is_one_unit and not item.head.notes):
            return None
        if isinstance(item, model.Example):
            return example_card(item, ruleset, figures.examples.get(item))
        card = plain_card(item, ruleset, figures)
        if type(item) is model.Rule:
            return card._replace(blocks=(*card.blocks, *_workings(item, ruleset)))
        if isinstance(item, model.Chart):
            return card._replace(blocks=(*card.blocks, chart_recipe(item, ruleset)))
        return card

    body = list(sections(ruleset, card_of))
    if rulings := ruleset.all(model.Ruling):
        cards = (plain_card(item, ruleset, figures)._replace(in_contents=False) for item in rulings)
        body.append(Section("Rulings", tuple(cards)))
    return framed(ruleset, "Reference", body)


def _workings(rule: model.Rule, ruleset: model.Ruleset) -> list[Block]:
    blocks: list[Block] = [_inputs(rule, ruleset)] if rule.inputs else []
    blocks.append(rule_steps(rule, ruleset))
    outputs = [
        [term(name, ruleset), f" ({_output_kind(type, name in rule.rolls, ruleset)})"]
        for name, type in rule.type.fields.items()
    ]
    if outputs:
        blocks.append(Paragraph(sentence([*listed(outputs), "."], lead="Gives")))
    return blocks


def _inputs(rule: model.Rule, ruleset: model.Ruleset) -> Table:
    columns = [Column("Input", is_key=True), Column("Takes")]
    has_defaults = any(given.default for given in rule.inputs)
    if has_defaults:
        columns.append(Column("Default"))
    rows = []
    for given in rule.inputs:
        row = [capitalised(term(given.name, ruleset)), _allowed(given, ruleset)]
        if has_defaults:
            row.append(_default(given))
        rows.append(tuple(map(Cell, row)))
    return Table(tuple(columns), tuple(rows))


def _default(given: model.Input) -> str:
    return "(required)" if given.default is None else value_words(given.default)


def _allowed(given: model.Input, ruleset: model.Ruleset) -> str:
    type = present(given.type)
    is_list = isinstance(type, SetOf)
    item = type.item if isinstance(type, SetOf) else type
    if given.domain:
        options = [write_range(part, item) for part in given.domain.ranges]
    elif isinstance(item, Named):
        members = ruleset.get(item.name, model.NamedSet).members
        options = [member.name for member in members]
        if len(members) > _MOST_MEMBERS:
            if not item.ordered:
                title = title_of(ruleset.by_name[item.name].head)
                return f"{'any' if is_list else 'one'} of “{title}”"
            options = [f"{members[0]} to {members[-1]}"]
    else:
        return _kind(type, ruleset)
    text = "".join(listed([[option] for option in options], "and" if is_list else "or"))
    return f"any of {text}" if is_list else text


def _output_kind(type: Type, is_roll: bool, ruleset: model.Ruleset) -> str:
    kind = "a roll" if is_roll else _kind(present(type), ruleset)
    return f"{kind}, if any" if isinstance(type, Maybe) else kind


def _kind(type: Type, ruleset: model.Ruleset) -> str:
    match type:
        case Named(name) | Record(name):
            return f"{'an' if name[0] in 'aeiou' else 'a'} {spoken(name)}"
        case Answer(name):
            return f"a result of “{title_of(ruleset.by_name[name].head)}”"
        case SetOf(Named(name)):
            return f"any of “{title_of(ruleset.by_name[name].head)}”"
        case SetOf():
            return "a list"
        case RangeOf():
            return "a range"
        case Quantity():
            return f"{spoken(type.name)} in {type.units[0][0]}"
        case Basic() | Maybe():
            return describe(type)
