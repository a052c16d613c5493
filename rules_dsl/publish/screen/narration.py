"""What the page says of each event of a tracing plan. `Event` in `page/game.d.ts` has the kinds."""

from collections.abc import Sequence
from typing import Any

from rules_dsl.lower import events
from rules_dsl.model.expressions import Const, Field
from rules_dsl.model.ruleset import Input, NamedSet, RandomTable, Ruleset, Table, inputs_of
from rules_dsl.model.steps import Arm, Change, Each, Invoke, Let, Require, Roll, Rounds, Stop, Track
from rules_dsl.model.types import (
    BRACES,
    FLAG,
    PERCENT_DICE,
    Answer,
    Record,
    item_of,
    strip_optional,
)
from rules_dsl.model.writing import title_of, write
from rules_dsl.prose import printed_cell, term
from rules_dsl.publish.screen.outputs import outputs_of
from rules_dsl.publish.screen.wording import TemplateBuilder, shape_of

Told = dict[str, object] | None


def narration(told: Sequence[events.Event], ruleset: Ruleset) -> list[Told]:
    """One for each event, and None where there is nothing to say."""
    numbers = {id(e.operation): n for n, e in enumerate(told) if isinstance(e, events.Decided)}
    return list(map(_lean, map(_Narrator(ruleset, numbers).tell, told)))


def _lean(data: Any) -> Any:
    """Most values have no unit, and to say so of each would add kilobytes to a page."""
    if isinstance(data, dict):
        return {key: _lean(part) for key, part in data.items() if (key, part) != ("shape", "")}
    return list(map(_lean, data)) if isinstance(data, list) else data


class _Narrator:
    def __init__(self, ruleset: Ruleset, decisions: dict[int, int]) -> None:
        self.ruleset, self.decisions = ruleset, decisions
        self.random_tables = {t.rows.head.name: t for t in ruleset.all(RandomTable)}

    def tell(self, event: events.Event) -> Told:
        ruleset = self.ruleset
        match event:
            case events.Entered(rule):
                return {
                    "kind": "enter",
                    "title": title_of(rule.head),
                    "inputs": list(map(self._input, rule.inputs)),
                    "outputs": outputs_of(rule, ruleset),
                }
            case events.Left():
                return {"kind": "leave"}
            case events.Done():
                return self._done(event.step, event.shown)
            case events.Tested():
                return self._test(event.step, event.shown)
            case events.Decided(operation):
                return {"kind": "decide", "decision": self.decisions[id(operation)]}
            case events.Shifted() | events.BracesRolled():
                return None
            case events.Throwing():
                return {"kind": "throw"}
            case events.LookedUp():
                return self._lookup(event.table)
            case events.WorkedOut(formula):
                wordsmith = self._wordsmith([each.name for each in formula.inputs])
                return {
                    "kind": "formula",
                    "says": wordsmith.answer(formula),
                    "shape": None if formula.type is FLAG else shape_of(formula.type, ruleset),
                    "how": wordsmith.working(formula.value),
                }
            case events.Supplying(step):
                return self._prepare(step)
            case events.Changing(step, shown):
                return {"kind": "change", "how": self._wordsmith(shown).working(step.value)}
            case events.Looping(step, moment):
                if moment == "round" and isinstance(step, Each):
                    shape = shape_of(item_of(step.values.type), ruleset)
                    return {"kind": "round", "label": term(step.name, ruleset), "shape": shape}
                return {"kind": moment}

    def _wordsmith(self, shown: Sequence[str]) -> TemplateBuilder:
        return TemplateBuilder(self.ruleset, shown, self.decisions)

    def _input(self, given: Input) -> dict[str, object]:
        told: dict[str, object] = {
            "label": term(given.name, self.ruleset),
            "shape": shape_of(given.type, self.ruleset),
        }
        if given.default:
            told["usual"] = write(given.default.value, given.type)
        if isinstance(record := strip_optional(given.type), Record):
            told |= {"table": record.name, "presets": list(record.presets)}
        return told

    def _prepare(self, step: Roll | Invoke) -> Told:
        told = {"kind": "prepare", "roll": step.label, "label": term(step.label, self.ruleset)}
        if isinstance(step, Roll):
            return {**told, **({"isPool": True} if step.is_pool else {})}
        return {**told, **({"standsIn": True} if step.stands_in else {})}

    def _done(self, step: Let | Roll | Invoke | Track | Change, shown: Sequence[str]) -> Told:
        label = term(step.name, self.ruleset)
        match step:
            case Let(value=value):
                is_part = isinstance(value, Field) and isinstance(value.base.type, Answer)
                is_repeat = is_part and isinstance(value, Field) and value.name == step.name
                if is_repeat or isinstance(strip_optional(value.type), Answer):
                    return None
                how = "" if is_part else self._wordsmith(shown).working(value)
                shape = shape_of(value.type, self.ruleset)
                return {"kind": "value", "label": label, "shape": shape, "how": how}
            case Roll():
                return {"kind": "rolled", "shape": "%" if step.dice.type is PERCENT_DICE else ""}
            case Invoke():
                return {"kind": "played"}
            case Track() | Change():
                kind = "track" if isinstance(step, Track) else "set"
                shape = shape_of(step.value.type, self.ruleset)
                return {"kind": kind, "label": label, "shape": shape}

    def _test(self, step: Arm | Require | Rounds | Stop, shown: Sequence[str]) -> Told:
        condition = step.until if isinstance(step, Rounds) else step.condition
        if condition is None or isinstance(condition, Const):
            return None
        wordsmith = self._wordsmith(shown)
        yes, no = wordsmith.fact(condition, True), wordsmith.fact(condition, False)
        match step:
            case Arm():
                if all(isinstance(inner, Require) for inner in step.steps):
                    return None
                return {"kind": "test", "yes": yes, "no": no}
            case Require():
                return {"kind": "test", "yes": "", "no": [no, ", which is not allowed"]}
            case Rounds() | Stop():
                kind = "until" if isinstance(step, Rounds) else "test"
                return {"kind": kind, "yes": [yes, ", so stop"], "no": ""}

    def _lookup(self, table: Table | NamedSet) -> Told:
        if random := self.random_tables.get(table.head.name):
            title, rows = title_of(random.head), random.rows.lookup.all_rows()
            told: dict[str, object] = {"kind": "pick", "table": random.head.name, "title": title}
            if any(strip_optional(column.type) is BRACES for column in table.columns):
                return told | {"says": [printed_cell(row.cells[0], self.ruleset) for row in rows]}
            return told | {"shape": shape_of(table.type, self.ruleset)}
        return {
            "kind": "lookup",
            "table": table.head.name,
            "title": title_of(table.head),
            "inputs": list(map(self._input, inputs_of(table))),
            "shape": shape_of(table.type, self.ruleset),
            "across": len(table.printed.headers) - 1 if table.printed.is_grid else 0,
        }
