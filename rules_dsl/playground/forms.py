"""A rule's form as the Odds tab takes it: flat fields of text, and what can be drawn."""

from rules_dsl.check.symbols.unknown_names import in_quotes
from rules_dsl.model.expressions import Const, Expr
from rules_dsl.model.ruleset import Example, Input, NamedSet, Rule, Ruleset, outputs_of
from rules_dsl.model.steps import Run
from rules_dsl.model.types import (
    CODE,
    DICE,
    FLAG,
    PERCENT,
    WHOLE,
    CollectionOf,
    Named,
    Quantity,
    Type,
    describe,
    is_numeric,
    is_pool,
    strip_optional,
    unit_of,
)
from rules_dsl.model.writing import title_of, write, write_const, write_range
from rules_dsl.playground.shapes import Json, label_of
from rules_dsl.publish.forms import Field, fields_of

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
    """The form of a rule. It lists outputs first, then decisions, and then rolls."""
    rolls, decisions = rule.supplied_by("rolled"), rule.supplied_by("chosen")
    outputs = sorted(
        outputs_of(rule).items(), key=lambda pair: (pair[0] in rolls, pair[0] in decisions)
    )
    most_telling_first = sorted(
        outputs, key=lambda pair: (pair[0] in decisions, is_numeric(strip_optional(pair[1].type)))
    )
    usual = _inputs_of_an_example(ruleset, rule)
    return {
        "name": rule.head.name,
        "title": title_of(rule.head),
        "rolls": bool(rolls),
        "fields": [
            flat
            for field in fields_of(rule, ruleset)
            for flat in _fields(ruleset, field, usual.get(field.input.name))
        ],
        "outputs": [
            {"name": name, "label": label_of(name, ruleset)}
            for name, expr in outputs
            if not is_pool(expr.type)
        ],
        "measures": [
            {"output": name, "show": show, "label": label}
            for name, expr in most_telling_first
            if "." not in name
            for show, label in _measures(ruleset, name, expr.type)
        ],
        "decisions": [{"name": name, "label": label_of(name, ruleset)} for name in decisions],
        "goals": [
            goal
            for name, expr in (most_telling_first if decisions else ())
            if (goal := _goal(ruleset, name, expr))
        ],
    }


def _goal(ruleset: Ruleset, name: str, output: Expr) -> Json | None:
    """An output as best play can aim at it. Where it has no value, it counts as no or as 0."""
    kind, goal = strip_optional(output.type), name
    if kind is not FLAG and not is_numeric(kind):
        return None
    label = f"{'chance of' if kind is FLAG else 'mean'} {label_of(name, ruleset)}"
    if kind is not output.type:
        nothing = write(False if kind is FLAG else 0, kind)
        goal, label = f"{name} or else {nothing}", f"{label} or else {nothing}"
    show = f"{'chance' if kind is FLAG else 'average'}({goal})"
    return {"goal": goal, "show": show, "label": label}


def _measures(ruleset: Ruleset, name: str, type: Type) -> list[tuple[str, str]]:
    """What a graph may show of an output: in the rule language, and in words."""
    words, kind = label_of(name, ruleset), strip_optional(type)
    if is_numeric(type):
        return [(f"average({name})", f"average {words}")]
    if kind is FLAG:
        return [(f"chance({name if type is FLAG else f'{name} is yes'})", f"chance of {words}")]
    members = ruleset.get(kind.name, NamedSet).members if isinstance(kind, Named) else ()
    return [
        (f"chance({name} is {in_quotes(member.name)})", f"chance that {words} is {member.name}")
        for member in members[:_MOST_MEMBERS]
    ]


def _inputs_of_an_example(ruleset: Ruleset, rule: Rule) -> dict[str, str]:
    """The inputs of an example's run of the rule, as starting values for the form."""
    lines = (line for example in ruleset.all(Example) for line in example.lines)
    runs = [line for line in lines if isinstance(line, Run) and line.call.name == rule.head.name]
    # A run that supplies dice is sure to roll them.
    rolls = rule.supplied_by("rolled")
    run = max(runs, key=lambda run: any(each.name in rolls for each in run.rolled), default=None)
    return {
        name: write(argument.value, argument.type)
        for name, argument in (run.call.arguments if run else ())
        if isinstance(argument, Const)
    }


def _fields(ruleset: Ruleset, field: Field, usual: str | None) -> list[Json]:
    """A record has a field for its preset, and one for each column. Blank keeps the cell."""
    name = field.input.name
    if field.kind != "record":
        return [_field(ruleset, field, name, usual)]
    columns = [_field(ruleset, part, f"{name}.{part.input.name}", None) for part in field.parts]
    if not field.options:
        return columns
    for column in columns:
        choices = ["", *column["choices"]] if column["choices"] else []
        column |= {"start": "", "hasDefault": True, "choices": choices}
    return [_field(ruleset, field, name, usual if usual in _menu(field) else None), *columns]


def _field(ruleset: Ruleset, field: Field, name: str, usual: str | None) -> Json:
    """One field. It starts in the middle of its range, where the odds tell more than at an end."""
    given, choices = field.input, _menu(field)
    start = choices[len(choices) // 2] if choices else _sample(given, field.type)
    if field.is_optional:
        start, choices = "none", ["none", *choices] if choices else []
    if given.default:
        usual = write(given.default.value, given.type) if choices else write_const(given.default)
        if choices and usual not in choices:
            choices = [usual, *choices]  # a preset with changes
    return {
        "name": name,
        "label": label_of(name, ruleset),
        "takes": _takes(field),
        "choices": choices,
        "start": usual or start,
        "hasDefault": given.default is not None,
        "sweep": "" if choices else _sweep(given, field.type),
    }


def _menu(field: Field) -> list[str]:
    """The field's choices. A whole number has none, so that a graph can run over a typed range."""
    options = [] if field.type is WHOLE else [write(each, field.type) for each in field.options]
    return options[::-1] if field.type is FLAG else options


def _takes(field: Field) -> str:
    if isinstance(field.type, CollectionOf) and (members := _menu(field.parts[0])):
        return f"any of: {', '.join(members)}"
    if domain := field.input.domain:
        return ", ".join(write_range(part, field.type) for part in domain.ranges)
    return describe(field.type).replace("`", "")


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
