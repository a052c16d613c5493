"""Reads a call from the command line, for `rules run` and `rules odds`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from unicodedata import normalize

import click

from rules_dsl.basics.diagnostics import did_you_mean, listing
from rules_dsl.cli.terminal import show_warning
from rules_dsl.model.rolls import impossible_total
from rules_dsl.model.ruleset import (
    Callee,
    Input,
    NamedSet,
    Rule,
    Ruleset,
    inputs_of,
    is_callable,
)
from rules_dsl.model.types import (
    CODE,
    DICE,
    FLAG,
    WHOLE,
    Named,
    Quantity,
    SetOf,
    Type,
    present,
    spelling,
)
from rules_dsl.model.writing import write_const, write_range
from rules_dsl.runtime import member_key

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
    help="Real dice for a roll: a total, or a pool's faces such as 6,6,2.",
)


def callees(ruleset: Ruleset) -> dict[str, Callee]:
    return {
        item.head.name: item
        for item in ruleset.declarations
        if isinstance(item, Callee) and is_callable(item)
    }


def meant(typed: str, names: Iterable[str]) -> str | None:
    """The name as declared, whatever its letter case, with hyphens or spaces for underscores."""

    def key(name: str) -> str:
        return normalize("NFKC", name).casefold().strip().replace("-", "_").replace(" ", "_")

    names = list(names)
    return typed if typed in names else next((n for n in names if key(n) == key(typed)), None)


def pick(typed: str, names: Iterable[str], complaint: str) -> str:
    """Raises a usage error that starts with `complaint` if no name is meant."""
    names = list(names)
    if (name := meant(typed, names)) is None:
        offer = f"Choose from {listing(names, most=30)}." if names else "There is none."
        raise click.UsageError(f"{complaint} `{typed}`. {did_you_mean(typed, names, offer)}")
    return name


def find_callee(ruleset: Ruleset, typed: str) -> Callee:
    known = callees(ruleset)
    return known[pick(typed, known, f"{ruleset.name} has no rule or table named")]


def read_inputs(ruleset: Ruleset, callee: Callee, words: Sequence[str]) -> dict[str, str]:
    name, taken = callee.head.name, inputs_of(callee)
    names, inputs = [given.name for given in taken], {}
    named = {meant(word.partition("=")[0], names) for word in words if "=" in word}
    for typed, value in _pairs(words, [given for given in names if given not in named]):
        if (given := pick(typed, names, f"`{name}` has no input")) in inputs:
            raise click.UsageError(f"`{given}` is given twice. Remove one.")
        inputs[given] = value
    if missing := [given for given in taken if given.name not in inputs and not given.default]:
        lines = [f"  {given.name}=…  {takes(ruleset, given)}" for given in missing]
        raise click.UsageError("\n".join([f"`{name}` also needs:", *lines]))
    return inputs


def read_rolled(callee: Callee, words: Sequence[str]) -> dict[str, str]:
    """An unknown name is passed on, for the engine to refuse."""
    if words and not isinstance(callee, Rule):
        raise click.UsageError(f"`{callee.head.name}` is a table, and rolls no dice.")
    rolled = {}
    rolls = list(callee.rolls) if isinstance(callee, Rule) else []
    for typed, value in _pairs(words, rolls):
        name = meant(typed, rolls) or typed
        if name in rolled:
            raise click.UsageError(f"`{name}` is supplied twice. Remove one.")
        rolled[name] = "100" if value in ("00", "00%") else value  # as percentile dice show it
    return rolled


def warn_of_surprises(
    ruleset: Ruleset, callee: Callee, inputs: Mapping[str, str], rolled: Mapping[str, str]
) -> None:
    """Of what the engine takes, though it is seldom what was meant."""
    for given in inputs_of(callee):
        type = present(given.type)
        if (
            given.name in inputs
            and isinstance(type, SetOf)
            and isinstance(type.item, Named)
            and not type.is_list
        ):
            _warn_of_repeats(given.name, inputs[given.name], ruleset.get(type.item.name, NamedSet))
    if isinstance(callee, Rule):
        for name, typed in rolled.items():
            if _WHOLE_TOTAL.fullmatch(figure := typed.strip().removesuffix("%").replace("−", "-")):
                why = impossible_total(ruleset.by_name, ruleset.die, callee, name, int(figure))
                if why:
                    show_warning(why, "It is taken as it stands. Check the figure.")


def _warn_of_repeats(name: str, typed: str, named_set: NamedSet) -> None:
    exact = [member.name for member in named_set.members]
    by_key = {member_key(member): member for member in exact}
    items = typed.strip().removeprefix("[").removesuffix("]").split(",")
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
    type = present(given.type)
    item = type.item if isinstance(type, SetOf) else type
    words = _WORDS.get(item, spelling(item))
    if isinstance(item, Named):
        words = listing([member.name for member in ruleset.get(item.name, NamedSet).members], "or")
    elif isinstance(item, Quantity):
        words = f"{item.name} in {listing([unit for unit, _ in item.units], 'or')}"
    if given.domain:
        words = listing([write_range(part, item) for part in given.domain.ranges], "or")
    words = f"any of: {words}" if isinstance(type, SetOf) else words
    return words + (f" (default {write_const(given.default)})" if given.default else "")
