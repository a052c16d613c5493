"""Describes the inputs of a rule, a formula or a random table, and a rule's outputs."""

import re
from collections.abc import Sequence

from rules_dsl.model import ruleset as model
from rules_dsl.model import types
from rules_dsl.model.types import CollectionOf, Named, Record, Type, strip_optional
from rules_dsl.model.writing import spoken, title_of, write_range
from rules_dsl.prose import Words, capitalised, listed, term, value_words
from rules_dsl.publish.sheet import document as sheet

_MOST_MEMBERS = 4


def inputs_line(inputs: Sequence[model.Input], ruleset: model.Ruleset) -> tuple[sheet.Block, ...]:
    def one(given: model.Input) -> Words:
        default = f"; {value_words(given.default)} unless stated" if given.default else ""
        return [term(given.name, ruleset), f" ({_allowed(given, ruleset)}{default})"]

    said = listed(list(map(one, inputs)))
    return (sheet.Paragraph(sheet.sentence([*said, "."], lead="Takes")),) if inputs else ()


def inputs_table(rule: model.Rule, ruleset: model.Ruleset) -> sheet.SheetTable:
    width = 3 if any(given.default for given in rule.inputs) else 2
    columns = sheet.SheetColumn("Input", is_key=True), *map(sheet.SheetColumn, ["Takes", "Default"])
    rows = []
    for given in rule.inputs:
        default = value_words(given.default) if given.default else "(required)"
        row = capitalised(term(given.name, ruleset)), _allowed(given, ruleset), default
        rows.append(tuple(map(sheet.SheetCell, row[:width])))
    return sheet.SheetTable(columns[:width], tuple(rows))


def _allowed(given: model.Input, ruleset: model.Ruleset) -> str:
    type = strip_optional(given.type)
    is_several = isinstance(type, CollectionOf)
    item = types.item_or_self(type)
    if (types.is_list(type) or types.is_pool(type)) and not given.domain:
        return _kind(type, ruleset)
    if given.domain:
        options = [write_range(part, item) for part in given.domain.ranges]
    elif isinstance(item, Named):
        members = ruleset.get(item.name, model.NamedSet).members
        options = [member.name for member in members]
        if len(members) > _MOST_MEMBERS:
            if not item.ordered:
                title = title_of(ruleset.by_name[item.name].head)
                return f"{'any' if is_several else 'one'} of “{title}”"
            options = [f"{members[0]} to {members[-1]}"]
    else:
        return _kind(type, ruleset)
    text = "".join(listed([[option] for option in options], "and" if is_several else "or"))
    if given.domain and not isinstance(item, Named):
        text = re.sub(r"(?<!\S)-(?=\d)", "−", text)
    return f"any of {text}" if is_several else text


def output_kind(type: Type, is_roll: bool, ruleset: model.Ruleset) -> str:
    kind = "a roll" if is_roll else _kind(strip_optional(type), ruleset)
    return f"{kind}, if any" if isinstance(type, types.Maybe) else kind


def _kind(type: Type, ruleset: model.Ruleset) -> str:
    match type:
        case Named(name) | Record(name):
            return f"{'an' if name[0] in 'aeiou' else 'a'} {spoken(name)}"
        case types.Answer(name):
            return f"a result of “{title_of(ruleset.by_name[name].head)}”"
        case CollectionOf(Named(name) | Record(name), "list" | "pool"):
            return f"a {type.kind} from “{title_of(ruleset.by_name[name].head)}”"
        case CollectionOf(Named(name)):
            return f"any of “{title_of(ruleset.by_name[name].head)}”"
        case CollectionOf():
            return types.describe(type) if types.is_pool(type) else "a list"
        case types.RangeOf():
            return "a range"
        case types.Quantity():
            return f"{spoken(type.name)} in {type.units[0][0]}"
        case types.Basic() | types.Maybe():
            return types.describe(type)
