"""What the page must know of a rule to ask about it. Every value is in its written form."""

from rules_dsl.model.expressions import Const
from rules_dsl.model.ruleset import Example, Input, NamedSet, Rule, Ruleset
from rules_dsl.model.steps import Run
from rules_dsl.model.types import (
    CODE,
    DICE,
    FLAG,
    PERCENT,
    CollectionOf,
    Maybe,
    Named,
    Quantity,
    Record,
    Type,
    describe,
    is_numeric,
    is_pool,
    strip_optional,
    unit_of,
)
from rules_dsl.model.writing import title_of, write, write_const, write_range
from rules_dsl.playground.shapes import Json, label_of
from rules_dsl.questions.outputs import outputs_of

# What a field holds at first, and what a graph runs over, where the rule does not limit it.
_SAMPLES: dict[Type, str] = {CODE: "3D", DICE: "2d6", PERCENT: "50%"}
_SWEEPS: dict[Type, str] = {
    CODE: "1D..6D",
    DICE: "1d6, 2d6, 3d6, 4d6",
    PERCENT: "10%, 30%, 50%, 70%, 90%",
}
_FIRST_SWEEP = 10
_MOST_MEMBERS = 30


def form_of(ruleset: Ruleset, rule: Rule) -> Json:
    """What a rule gives comes before the rolls that lead to it."""
    outputs = sorted(outputs_of(rule).items(), key=lambda pair: pair[0] in rule.rolls)
    usual = _inputs_of_an_example(ruleset, rule)
    return {
        "name": rule.head.name,
        "title": title_of(rule.head),
        "rolls": bool(rule.rolls),
        "fields": [
            field
            for given in rule.inputs
            for field in _fields(ruleset, given, usual.get(given.name))
        ],
        "outputs": [
            {"name": name, "label": label_of(name, ruleset)}
            for name, expr in outputs
            if not is_pool(expr.type)
        ],
        "measures": [
            {"output": name, "show": show, "label": label}
            for name, expr in sorted(
                outputs, key=lambda pair: is_numeric(strip_optional(pair[1].type))
            )
            if "." not in name
            for show, label in _measures(ruleset, name, expr.type)
        ],
    }


def _measures(ruleset: Ruleset, name: str, type: Type) -> list[tuple[str, str]]:
    """What a graph may show of an output: in the rule language, and in words."""
    words, kind = label_of(name, ruleset), strip_optional(type)
    if is_numeric(type):
        return [(f"average({name})", f"average {words}")]
    if kind is FLAG:
        return [(f"chance({name if type is FLAG else f'{name} is yes'})", f"chance of {words}")]
    members = ruleset.get(kind.name, NamedSet).members if isinstance(kind, Named) else ()
    return [
        (f"chance({name} is {_quoted(member.name)})", f"chance that {words} is {member.name}")
        for member in members[:_MOST_MEMBERS]
    ]


def _quoted(member: str) -> str:
    return '"' + member.replace('"', '""').replace("{", "{{") + '"'


def _inputs_of_an_example(ruleset: Ruleset, rule: Rule) -> dict[str, str]:
    """The author's own figures make a better start than any that could be made up."""
    lines = (line for example in ruleset.all(Example) for line in example.lines)
    runs = [line for line in lines if isinstance(line, Run) and line.call.name == rule.head.name]
    # A run that supplies dice is sure to roll them.
    run = max(runs, key=lambda run: bool(run.rolled), default=None)
    return {
        name: write(argument.value, argument.type)
        for name, argument in (run.call.arguments if run else ())
        if isinstance(argument, Const)
    }


def _fields(ruleset: Ruleset, given: Input, usual: str | None) -> list[Json]:
    """A record has a field for its preset, and one for each column. Blank keeps the cell."""
    record = strip_optional(given.type)
    if not isinstance(record, Record):
        return [_field(ruleset, given, usual)]
    columns = [
        _field(ruleset, Input(f"{given.name}.{name}", type), None)
        for name, type in record.fields.items()
    ]
    if not record.presets:
        return columns
    for column in columns:
        choices = ["", *column["choices"]] if column["choices"] else []
        column |= {"start": "", "hasDefault": True, "choices": choices}
    return [_field(ruleset, given, usual if usual in record.presets else None), *columns]


def _field(ruleset: Ruleset, given: Input, usual: str | None) -> Json:
    type = strip_optional(given.type)
    choices = _choices(ruleset, given, type)
    start = choices[len(choices) // 2] if choices else _sample(given, type)
    if isinstance(given.type, Maybe):
        start, choices = "none", ["none", *choices] if choices else []
    default = _default(given, choices)
    if choices and default and default not in choices:
        choices = [default, *choices]  # a preset with changes
    return {
        "name": given.name,
        "label": label_of(given.name, ruleset),
        "takes": _takes(ruleset, given, type),
        "choices": choices,
        "start": default or usual or start,
        "hasDefault": given.default is not None,
        "sweep": "" if choices else _sweep(given, type),
    }


def _default(given: Input, choices: list[str]) -> str:
    if given.default is None:
        return ""
    return write(given.default.value, given.type) if choices else write_const(given.default)


def _choices(ruleset: Ruleset, given: Input, type: Type) -> list[str]:
    if type is FLAG:
        return ["yes", "no"]
    if isinstance(type, Record):
        return list(type.presets)
    named = ruleset.by_name.get(type.name) if isinstance(type, Named) else None
    return [
        member.name
        for member in (named.members if isinstance(named, NamedSet) else ())
        if given.domain is None or any(member in part for part in given.domain.ranges)
    ]


def _takes(ruleset: Ruleset, given: Input, type: Type) -> str:
    if isinstance(type, CollectionOf) and (members := _choices(ruleset, given, type.item)):
        return f"any of: {', '.join(members)}"
    if given.domain:
        return ", ".join(write_range(part, type) for part in given.domain.ranges)
    return describe(type).replace("`", "")


def _sample(given: Input, type: Type) -> str:
    if isinstance(type, CollectionOf):
        return "[]"
    usual = _SAMPLES.get(type, f"1{unit_of(type)}" if is_numeric(type) else "")
    if given.domain is None:
        return usual
    part = given.domain.ranges[0]
    if isinstance(part.low, int) and isinstance(part.high, int):
        return write((part.low + part.high) // 2, type)
    if type in _SAMPLES or (is_numeric(type) and 1 in part):
        return usual
    return write(part.high if part.low is None else part.low, type)


def _sweep(given: Input, type: Type) -> str:
    if type in _SWEEPS or not is_numeric(type):
        return _SWEEPS.get(type, "")
    part = given.domain.ranges[0] if given.domain else None
    low = part.low if part and isinstance(part.low, int) else 0
    high = low + _FIRST_SWEEP
    if part and isinstance(part.high, int):
        high = min(part.high, low + 2 * _FIRST_SWEEP)
    if isinstance(type, Quantity):
        return ", ".join(write(amount, type) for amount in range(low, high + 1, 2))
    return f"{low}..{high}"
