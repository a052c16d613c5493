"""What a rule, a formula or a random table takes, and what a rule gives."""

import re
from collections.abc import Sequence

from rules_dsl.model import ruleset as model
from rules_dsl.model.types import (
    Answer,
    Basic,
    CollectionOf,
    Maybe,
    Named,
    Quantity,
    RangeOf,
    Record,
    Type,
    describe,
    is_list,
    is_pool,
    item_or_self,
    strip_optional,
)
from rules_dsl.model.writing import spoken, title_of, write_range
from rules_dsl.prose import Words, capitalised, listed, term, value_words
from rules_dsl.publish.sheet.document import (
    Block,
    Paragraph,
    SheetCell,
    SheetColumn,
    SheetTable,
    sentence,
)

_MOST_MEMBERS = 4


def inputs_line(inputs: Sequence[model.Input], ruleset: model.Ruleset) -> tuple[Block, ...]:
    def one(given: model.Input) -> Words:
        default = f"; {value_words(given.default)} unless stated" if given.default else ""
        return [term(given.name, ruleset), f" ({_allowed(given, ruleset)}{default})"]

    said = listed([one(given) for given in inputs])
    return (Paragraph(sentence([*said, "."], lead="Takes")),) if inputs else ()


def inputs_table(rule: model.Rule, ruleset: model.Ruleset) -> SheetTable:
    columns = [SheetColumn("Input", is_key=True), SheetColumn("Takes")]
    has_defaults = any(given.default for given in rule.inputs)
    if has_defaults:
        columns.append(SheetColumn("Default"))
    rows = []
    for given in rule.inputs:
        row = [capitalised(term(given.name, ruleset)), _allowed(given, ruleset)]
        if has_defaults:
            row.append(_default(given))
        rows.append(tuple(map(SheetCell, row)))
    return SheetTable(tuple(columns), tuple(rows))


def _default(given: model.Input) -> str:
    return "(required)" if given.default is None else value_words(given.default)


def _allowed(given: model.Input, ruleset: model.Ruleset) -> str:
    type = strip_optional(given.type)
    is_several = isinstance(type, CollectionOf)
    item = item_or_self(type)
    if is_list(type) and not given.domain:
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
    text = (
        re.sub(r"(?<!\S)-(?=\d)", "−", text)
        if given.domain and not isinstance(item, Named)
        else text
    )
    return f"any of {text}" if is_several else text


def output_kind(type: Type, is_roll: bool, ruleset: model.Ruleset) -> str:
    kind = "a roll" if is_roll else _kind(strip_optional(type), ruleset)
    return f"{kind}, if any" if isinstance(type, Maybe) else kind


def _kind(type: Type, ruleset: model.Ruleset) -> str:
    match type:
        case Named(name) | Record(name):
            return f"{'an' if name[0] in 'aeiou' else 'a'} {spoken(name)}"
        case Answer(name):
            return f"a result of “{title_of(ruleset.by_name[name].head)}”"
        case CollectionOf(Named(name) | Record(name), "list"):
            return f"a list from “{title_of(ruleset.by_name[name].head)}”"
        case CollectionOf(Named(name)):
            return f"any of “{title_of(ruleset.by_name[name].head)}”"
        case CollectionOf():
            return describe(type) if is_pool(type) else "a list"
        case RangeOf():
            return "a range"
        case Quantity():
            return f"{spoken(type.name)} in {type.units[0][0]}"
        case Basic() | Maybe():
            return describe(type)
