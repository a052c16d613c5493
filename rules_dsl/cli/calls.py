"""Reads a call from the command line, for `rules run` and `rules odds`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import click

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import did_you_mean, listing
from rules_dsl.cli.terminal import show_warning
from rules_dsl.model.inputs import meant, settable
from rules_dsl.model.rolls import impossible_total
from rules_dsl.model.ruleset import (
    Callee,
    Formula,
    Input,
    NamedSet,
    RandomTable,
    Rule,
    Ruleset,
    Table,
    inputs_of,
    is_callable,
)
from rules_dsl.model.types import (
    CODE,
    DICE,
    FLAG,
    PERCENT,
    WHOLE,
    CollectionOf,
    Maybe,
    Named,
    Quantity,
    Record,
    Type,
    item_or_self,
    spelling,
    strip_optional,
)
from rules_dsl.model.writing import write_const, write_range
from rules_dsl.runtime import Refused, comma_keys, member_key, throws_of, with_names_whole

_WHOLE_TOTAL = re.compile(r"[-+]?[0-9]{1,100}")
_WORDS: dict[Type, str] = {
    WHOLE: "whole number",
    FLAG: "yes or no",
    CODE: "die code such as 3D+1",
    DICE: "dice such as 2d6",
}

rolled_option = click.option(
    "--rolled",
    multiple=True,
    metavar="NAME=VALUE",
    help="Real dice for a roll: a total, a pool's faces such as 6,6,2, or a total for each round.",
)
chosen_option = click.option(
    "--chosen",
    multiple=True,
    metavar="NAME=OPTION",
    help="A real decision, or one for each round, as in again=yes,no. A record goes by its place.",
)
seed_option = click.option("--seed", type=int, metavar="N", help="Roll the same dice every time.")


def callees(ruleset: Ruleset) -> dict[str, Callee]:
    return {
        item.head.name: item
        for item in ruleset.declarations
        if isinstance(item, Callee) and is_callable(item)
    }


def pick(typed: str, names: Iterable[str], complaint: str) -> str:
    """The declared name that was meant, or a usage error that starts with `complaint`."""
    names = list(names)
    if (name := meant(typed, names)) is None:
        offer = f"Choose from {listing(names, most=30)}." if names else "There is none."
        raise click.UsageError(f"{complaint} `{typed}`. {did_you_mean(typed, names, offer)}")
    return name


def find_callee(ruleset: Ruleset, typed: str) -> Callee:
    known = callees(ruleset)
    return known[pick(typed, known, f"{ruleset.name} has no rule or table named")]


def kind_of(callee: Callee) -> str:
    match callee:
        case RandomTable():
            return "random table"
        case Rule():
            return "rule"
        case Table():
            return "table"
        case Formula():
            return "formula"
        case NamedSet():
            return "bands"


def without_dice(callee: Callee) -> str:
    """How a message about a callee that is no rule starts."""
    return f"`{callee.head.name}` is a {'formula' if isinstance(callee, Formula) else 'table'}"


def read_inputs(
    ruleset: Ruleset, callee: Callee, words: Sequence[str], varied: Sequence[str] = ()
) -> dict[str, str]:
    """The typed inputs by their names in `settable`. Those `varied` need not be given."""
    known, inputs = settable(callee), {}
    named = {meant(word.partition("=")[0], known) for word in words if "=" in word}
    lacking = [given.name for given in inputs_of(callee) if given.name not in named]
    for typed, value in _pairs(words, lacking):
        if typed[0].isupper() and "." in typed and not meant(typed.partition(".")[0], known):
            hint = "To change a figure of the game, put --set in front of each."
            raise click.UsageError(f"`{callee.head.name}` has no input `{typed}`. {hint}")
        if (name := pick(typed, known, f"`{callee.head.name}` has no input")) in inputs:
            raise click.UsageError(f"`{name}` is given twice. Remove one.")
        inputs[name] = value
    for name, value in inputs.items():
        _refuse_two_ways_to_change(known[name], value, [*inputs, *varied])
    present_names = {*inputs, *varied}
    missing = [
        part for given in inputs_of(callee) for part in _missing(given, known, present_names)
    ]
    if missing:
        lines = [f"  {given.name}=…  {takes(ruleset, given)}" for given in missing]
        raise click.UsageError("\n".join([f"`{callee.head.name}` also needs:", *lines]))
    return inputs


def _refuse_two_ways_to_change(given: Input, value: str, names: Sequence[str]) -> None:
    record = strip_optional(given.type)
    column = next((name for name in names if name.startswith(f"{given.name}.")), None)
    if column and isinstance(record, Record) and "(" in value and not meant(value, record.presets):
        raise click.UsageError(
            f"`{given.name}` is changed both in brackets and with `{column}`. "
            f"Name only its preset, and give each change as you do `{column}`."
        )


def _missing(given: Input, known: Mapping[str, Input], typed: set[str]) -> list[Input]:
    """The input, or the columns that a record lacks if it has nothing to start from."""
    columns = [part for name, part in known.items() if name.startswith(f"{given.name}.")]
    if given.name in typed:
        return []
    if not any(column.name in typed for column in columns):
        return [] if given.default else [given]
    if given.default and given.default.value is not None:
        return []
    return [c for c in columns if c.name not in typed and not isinstance(c.type, Maybe)]


def read_supplied(callee: Callee, rolled: Sequence[str], chosen: Sequence[str]) -> dict[str, Any]:
    """The real dice and decisions together. One that may come again has a list."""
    if isinstance(callee, Rule):
        return _supplied(callee, "rolled", rolled) | _supplied(callee, "chosen", chosen)
    if rolled or chosen:
        lack = "rolls no dice" if rolled else "has no decision"
        raise click.UsageError(f"{without_dice(callee)}, and {lack}.")
    return {}


def _supplied(callee: Rule, option: str, words: Sequence[str]) -> dict[str, Any]:
    """An unknown roll is left for the engine to refuse."""
    rolled, own = dict[str, Any](), callee.supplied_by(option)
    for typed, value in _pairs(words, list(own)):
        name = meant(typed, callee.rolls) or typed
        if name in callee.rolls and name not in own:
            kind, other = ("roll", "rolled") if option == "chosen" else ("decision", "chosen")
            raise click.UsageError(f"`{name}` is a {kind}. Supply it with --{other}.")
        if option == "chosen":
            pick(typed, own, f"`{callee.head.name}` has no decision")
        takes_faces = isinstance(callee.rolls.get(name), CollectionOf)
        if name in callee.repeated and takes_faces:
            rolled[name] = rolled.get(name, "") + "".join(f"[{p}]" for p in throws_of(value, True))
        elif name in rolled:
            hint = "Remove one."
            if name in callee.repeated:
                hint = f"List its throws in one, as in `--rolled {name}=4,2`."
                if option == "chosen":
                    hint = "List the options in one, with commas."
            raise click.UsageError(f"`{name}` is supplied twice. {hint}")
        elif name in callee.repeated:
            rolled[name] = [_total(throw) for throw in throws_of(value, False)]
        else:
            rolled[name] = _total(value)
    return rolled


def _total(typed: str) -> str:
    """A supplied total, where `00` on percentile dice is 100."""
    return "100" if typed.strip() in ("00", "00%") else typed.strip()


def warn_of_surprises(
    ruleset: Ruleset, callee: Callee, inputs: Mapping[str, str], rolled: Mapping[str, Any]
) -> None:
    """Warns of inputs that the engine takes, but that are seldom what was meant."""
    for given in inputs_of(callee):
        type = strip_optional(given.type)
        if (
            given.name in inputs
            and isinstance(type, CollectionOf)
            and isinstance(type.item, Named)
            and type.kind == "set"
        ):
            _warn_of_repeats(given.name, inputs[given.name], ruleset.get(type.item.name, NamedSet))
    if isinstance(callee, Rule):
        for name, supplied in rolled.items():
            if callee.rolls.get(name) in (WHOLE, PERCENT):
                for typed in dict.fromkeys(supplied if name in callee.repeated else [supplied]):
                    _warn_of_total(ruleset, callee, name, typed)


def _warn_of_total(ruleset: Ruleset, rule: Rule, name: str, typed: str) -> None:
    figure = typed.removesuffix("%").replace("−", "-")
    if _WHOLE_TOTAL.fullmatch(figure) and (
        why := impossible_total(ruleset.by_name, ruleset.die, rule, name, int(figure))
    ):
        show_warning(why, "It is taken as it stands. Check the figure.")


def warn_of_early_end(played: int, wanted: int) -> None:
    if played < wanted:
        show_warning(
            f"stopped after {played:,} of {wanted:,} calls, since {limits.CALLS_PAST_LIMIT} of "
            "them ran into a limit of the engine",
            "Such a call takes long. Give the loop an end, as in `repeat 100 times until …`.",
        )


def _warn_of_repeats(name: str, typed: str, named_set: NamedSet) -> None:
    exact = [member.name for member in named_set.members]
    by_key = {member_key(member): member for member in exact}
    items = typed.strip().removeprefix("[").removesuffix("]").split(",")
    with suppress(Refused):  # the engine says so itself
        items = with_names_whole(items, comma_keys(exact))
    times = Counter(item if item in exact else by_key.get(member_key(item)) for item in items)
    if repeated := [member for member in exact if times[member] > 1]:
        show_warning(
            f"`{name}` is a set, so it counts {listing(repeated)} once",
            f"To count each, declare the input as `{name}: list of {named_set.head.name}`.",
        )


def _pairs(words: Sequence[str], lacking: Sequence[str]) -> Iterable[tuple[str, str]]:
    for word in words:
        name, sign, value = word.partition("=")
        if not sign or not name:
            hint = 'Leave no space around the =, and quote a value that has one: "name=Two Words".'
            if word is words[0] and word and lacking and not meant(word, lacking) and not sign:
                hint = f"Did you mean `{lacking[0]}={word}`?"
            raise click.UsageError(f"`{word}` is not name=value. {hint}")
        yield name, value


def takes(ruleset: Ruleset, given: Input) -> str:
    """What an input takes, in a few words."""
    type = strip_optional(given.type)
    item = item_or_self(type)
    words = _WORDS.get(item, spelling(item))
    if isinstance(item, Named):
        words = listing([member.name for member in ruleset.get(item.name, NamedSet).members], "or")
    elif isinstance(item, Record):
        words = listing(list(item.presets), "or") or item.name
    elif isinstance(item, Quantity):
        words = f"{item.name} in {listing([unit for unit, _ in item.units], 'or')}"
    if given.domain:
        words = listing([write_range(part, item) for part in given.domain.ranges], "or")
    if isinstance(type, CollectionOf):
        kind = "any of" if type.kind == "set" else f"a {type.kind} of"
        words = f"{kind}: {words}{_repeats(ruleset, type)}"
    if given.default:
        words += f" (default {write_const(given.default)})"
    if isinstance(type, Record):
        columns = listing([f"{given.name}.{column}" for column in type.fields], "and", most=30)
        words += f", with any of {columns}" if type.presets else f", as {columns}"
    return words


def _repeats(ruleset: Ruleset, type: CollectionOf) -> str:
    """An example of a list that has several of one thing."""
    names: list[str] = []
    if isinstance(type.item, Record):
        names = list(type.item.presets)
    elif isinstance(type.item, Named):
        names = [member.name for member in ruleset.get(type.item.name, NamedSet).members]
    example = ", ".join(names[:2])
    return f', as in "3x {example}"' if names and type.kind != "set" else ""
