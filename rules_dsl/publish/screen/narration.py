"""The events of a tracing plan as the screen's data, which `Narration` in `game.d.ts` describes.

Each has its sentence from `prose/sentences.py`, and what the screen needs to fold the steps and
to light rows.
"""

from collections.abc import Hashable, Mapping, Sequence

from rules_dsl.lower import events
from rules_dsl.model.ruleset import TOTAL, RandomTable, Rule, Ruleset
from rules_dsl.model.steps import (
    Arm,
    Change,
    Choose,
    Draw,
    Invoke,
    PickItem,
    Require,
    Roll,
    Step,
    Track,
    parts_of,
)
from rules_dsl.model.types import Record, class_in, strip_optional, unit_of
from rules_dsl.prose import term
from rules_dsl.prose.sentences import PHRASES, Sentences, total_of
from rules_dsl.prose.templates import ByRow, Joined, Template, Value
from rules_dsl.publish.screen.decisions import on_the_way, question
from rules_dsl.publish.screen.outputs import label_of, leading_outputs


def narration(
    traced: Sequence[events.Event], ruleset: Ruleset, is_discreet: bool = False
) -> dict[str, object]:
    encoder = _Encoder(Sentences(traced, ruleset, is_discreet))
    told = [{**encoder.layout(e), "says": encoder.index(encoder.sentences.of(e))} for e in traced]
    return {"byNumber": list(map(_lean, told)), "templates": encoder.templates, "phrases": PHRASES}


def _lean(data: Mapping[str, object]) -> dict[str, object]:
    """The data without its empty and false entries, which would add kilobytes to a page."""
    return {key: part for key, part in data.items() if part}


class _Encoder:
    """`templates` has each distinct template once, as JSON data. The empty one has index 0."""

    def __init__(self, sentences: Sentences) -> None:
        self.sentences, self.ruleset = sentences, sentences.ruleset
        self.random_tables = {t.rows.head.name: t.head.name for t in self.ruleset.all(RandomTable)}
        self.templates: list[object] = [""]
        self._indices: dict[Hashable, int] = {"": 0}
        self._seen: dict[int, tuple[Template, int]] = {}

    def layout(self, event: events.Event) -> dict[str, object]:
        match event:
            case events.Entered(rule):
                return self._entered(rule)
            case events.Decided(operation):
                return {"kind": "Decided", "fact": self.sentences.decisions[id(operation)].source}
            case events.Supplying(step):
                return {
                    "kind": "Supplying",
                    "label": term(step.label, self.ruleset),
                    "isTotal": step.label == TOTAL,
                    "isPool": isinstance(step, Roll) and step.is_pool,
                    "standsIn": isinstance(step, Invoke) and step.stands_in,
                    "isDraw": isinstance(step, Draw),
                    # Only the screen asks, and a discreet script has no use for this.
                    **({} if self.sentences.is_discreet else on_the_way(step, self.ruleset)),
                }
            case events.Asking(step):
                return {"kind": "Asking", **question(step)}
            case events.Done(Roll() as step):
                return {"kind": "Rolled", "total": self.index(total_of(step))}
            case events.Done(Invoke() | Choose()):
                return {"kind": "Played"}
            case events.Done(Draw() | PickItem() as step):
                return (
                    {"kind": "Taken", "outdates": self._outdated(step)}
                    if parts_of(step).rolls
                    else {}
                )
            case events.Done(Track() | Change() as step):
                value = self.index(self.sentences.written(Value(1, step.value.type)))
                return {
                    "kind": "Changed",
                    "label": self.sentences.target(step),
                    "value": value,
                    "outdates": self._outdated(step),
                }
            case events.Tested(step):
                return {"kind": "Tested", "ends": not isinstance(step, Arm | Require)}
            case events.LookedUp(table):
                if random := self.random_tables.get(table.head.name):
                    return {"kind": "Picked", "table": random}
                across = table.printed.is_grid and len(table.printed.headers) - 1
                return {"kind": "LookedUp", "table": table.head.name, "across": across}
            case events.Looping(_, moment):
                return {"kind": moment}
            case events.Done():
                return {}
            case _:
                return {"kind": type(event).__name__}

    def _outdated(self, step: Step) -> str:
        """The tracked value that a step changes without telling all of it."""
        name = parts_of(step).changes
        is_told = isinstance(step, Change) and step.is_whole
        return term(name, self.ruleset) if name and not is_told else ""

    def _entered(self, rule: Rule) -> dict[str, object]:
        leads, dice, outputs = leading_outputs(rule), rule.supplied_by("rolled"), []
        for n, (name, type) in enumerate(rule.type.fields.items(), 1):
            value = self.index(self.sentences.written(Value(n, type)))
            marks = _lean({"leads": name in leads, "isRoll": name in dice})
            outputs.append({"label": label_of(name, rule, self.ruleset), "value": value, **marks})
        types = enumerate((strip_optional(each.type) for each in rule.inputs), 1)
        records = [(n, t.name, list(t.presets)) for n, t in types if isinstance(t, Record)]
        given = self.index(Joined("", self.sentences.given(rule)))
        return {"kind": "Entered", "given": given, "records": records, "outputs": outputs}

    def index(self, template: Template) -> int:
        """Interns the template, after its parts. Alternatives share parts, so each is seen once."""
        if id(template) not in self._seen:
            self._seen[id(template)] = template, self._encoded(template)
        return self._seen[id(template)][1]

    def _encoded(self, template: Template) -> int:
        if isinstance(template, str):
            return self._interned(template, template)
        if isinstance(template, tuple):
            return self._interned(parts := tuple(map(self.index, template)), parts)
        if isinstance(template, Value):
            read = template.source, *[name for _, name in template.path]
            table = template.is_owner and class_in(template.type)
            how = _lean({"unit": unit_of(template.type), "style": template.style, "table": table})
            return self._interned(("read", read, *how.items()), {"read": read, **how})
        if callable(template):
            return self.index(template())
        if isinstance(template, ByRow):
            parts = tuple([self.index(template.words(row)) for row in template.rows])
        else:
            parts = tuple(map(self.index, vars(template).values()))
        kind = type(template).__name__
        return self._interned((kind, parts), {kind: parts})

    def _interned(self, key: Hashable, data: object) -> int:
        index = self._indices.setdefault(key, len(self.templates))
        if index == len(self.templates):
            self.templates.append(data)
        return index
