"""Which rules get a form, and where, and what the page needs to know to draw one."""

from rules_dsl.model import ruleset as model
from rules_dsl.model.flow import Flow
from rules_dsl.model.ruleset import TOTAL, Input, NamedSet, Play, RandomTable, Rule, Ruleset
from rules_dsl.model.types import (
    Answer,
    Named,
    Record,
    holds_rolled_text,
    is_pool,
    item_or_self,
    strip_optional,
    unit_of,
)
from rules_dsl.model.writing import title_of
from rules_dsl.prose import printed_cell
from rules_dsl.publish.forms import fields_of
from rules_dsl.publish.screen.controls import field_json
from rules_dsl.publish.screen.outputs import label_of, leading_outputs
from rules_dsl.runtime import Range

# Without `play` lines, more forms than this start folded, or they would swamp the sheet.
_MOST_UNFOLDED = 3


def form_places(ruleset: Ruleset) -> dict[model.Declaration, str]:
    """The declarations whose card holds a form, each with the name of its rule."""
    return {item: name for item, (name, _) in _places(ruleset).items()}


def _places(ruleset: Ruleset) -> dict[model.Declaration, tuple[str, Play | None]]:
    """A `play` without notes right below its rule shares the rule's card."""
    shown = ruleset.on_cheat_sheet
    has_plays = bool(ruleset.all(Play))
    places: dict[model.Declaration, tuple[str, Play | None]] = {}
    for above, item in zip([None, *shown], shown, strict=False):
        if isinstance(item, Play):
            rule = ruleset.by_name[item.rule]
            places[rule if above is rule and not item.head.notes else item] = item.rule, item
        elif isinstance(item, RandomTable) or (isinstance(item, Rule) and not has_plays):
            places[item] = item.head.name, None
    return places


def played_rules(ruleset: Ruleset) -> list[Rule]:
    return [ruleset.get(name, Rule) for name in dict.fromkeys(form_places(ruleset).values())]


def form_of(rule: Rule, export: str, ruleset: Ruleset) -> dict[str, object]:
    ordered = sorted(fields_of(rule, ruleset), key=lambda field: field.input.default is not None)
    fields = [field_json(field, rule, ruleset) for field in ordered]
    is_random = isinstance(rule, RandomTable)
    is_asked_for = is_random or bool(ruleset.all(Play))
    dice = list(rule.supplied_by("rolled"))
    decisions = {name: name in rule.repeated for name in rule.supplied_by("chosen")}
    return {
        "rule": rule.head.name,
        "export": export,
        "title": title_of(rule.head),
        "fields": fields,
        "shows": _shows(rule, ruleset),
        "applies": _applies(rule, [field.input for field in ordered], ruleset),
        "tells": rule.head.name in ruleset.tellers,
        "rolls": dice,
        **({"decisions": decisions} if decisions else {}),
        "isFolded": not is_asked_for and len(form_places(ruleset)) > _MOST_UNFOLDED,
        "chances": _chances(rule, ruleset) if dice and (fields or not is_random) else [],
    }


def _shows(rule: Rule, ruleset: Ruleset) -> list[list[int]]:
    """For each place of the rule's form, the outputs that its `play` names."""
    outputs = list(rule.type.fields)
    plays = (play for name, play in _places(ruleset).values() if name == rule.head.name)
    return [list(map(outputs.index, play.shows if play else ())) for play in plays]


def _applies(rule: Rule, fields: list[Input], ruleset: Ruleset) -> list[tuple[int, int, int]]:
    """The outputs that start as an input, and still have its type."""
    inputs, origins = {given.name: given for given in rule.inputs}, Flow(ruleset).origins(rule)
    return [
        (at, rule.inputs.index(given), fields.index(given))
        for at, (name, type) in enumerate(rule.type.fields.items())
        if (given := inputs.get(origins.get(name, "")))
        and item_or_self(strip_optional(type)) == item_or_self(strip_optional(given.type))
    ]


def _chances(rule: Rule, ruleset: Ruleset) -> list[dict[str, object]]:
    """The outputs that can be counted, the leading ones first."""
    leads, chances = leading_outputs(rule), []
    for name in dict.fromkeys([*leads, *rule.type.fields]):
        type = strip_optional(rule.type.fields[name])
        if isinstance(item_or_self(type), Answer | Record) or holds_rolled_text(type):
            continue
        item = item_or_self(type)
        members = ruleset.get(item.name, NamedSet).members if isinstance(item, Named) else ()
        chance: dict[str, object] = {
            "name": name,
            "at": list(rule.type.fields).index(name),
            "label": label_of(name, rule, ruleset),
            "unit": unit_of(type),
            "order": [member.name for member in members],
        }
        if is_pool(type):
            chance["isPool"] = True
        if isinstance(rule, RandomTable) and name == TOTAL:
            chance |= _by_row(rule, ruleset)
        chances.append(chance)
    return chances


def _by_row(table: RandomTable, ruleset: Ruleset) -> dict[str, object]:
    """The fields of `Counted` that group a random table's totals by the row that they pick."""
    rows = table.rows.lookup.all_rows()
    names = [
        f"{typed[0].text}: {printed_cell(row.cells[0], ruleset)}"
        for row, typed in zip(rows, table.rows.printed.rows, strict=True)
    ]
    spans = [
        (number, *_whole_ends(part))
        for number, row in enumerate(rows)
        for part in row.keys[0].ranges or [Range(None, None)]
    ]
    return {"label": "each row", "order": names, "spans": spans}


def _whole_ends(totals: Range[int]) -> tuple[int | None, int | None]:
    low = None if totals.low is None else totals.low + totals.excludes_low
    return low, None if totals.high is None else totals.high - totals.excludes_high
