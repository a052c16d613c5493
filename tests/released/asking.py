"""Asks the compiler a question as a user's program would, and gives the answer as plain data.

Recording and replaying both come through here, and use only what is public.
"""

import contextlib
import dataclasses
import gzip
import inspect
import json
import random
import re
import sys
from enum import Enum
from fractions import Fraction
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from click.testing import CliRunner

import rules_dsl
from rules_dsl.cli import main

HERE = Path(__file__).parent
GAMES = sorted(path.stem for path in (HERE / "rulesets").glob("*.rules"))


def recording(name):
    return HERE / "answers" / f"{name}.json.gz"


def recorded(name):
    return json.loads(gzip.decompress(recording(name).read_bytes()))


def run(words, folder=HERE):
    with contextlib.chdir(folder):
        return CliRunner().invoke(main, words, prog_name="rules", catch_exceptions=False)


def ask_command(words, folder=HERE):
    """What a script would read: the exit status, and JSON or CSV. Prose may be reworded."""
    result = run(words, folder)
    answer = {"status": result.exit_code}
    if result.stdout and "--json" in words:
        answer["json"] = json.loads(result.stdout)
    if "--csv" in words:
        answer["csv"] = result.stdout.splitlines()
    return answer


def flags(command):
    """Whether each flag in a command's help takes a value, and which if it lists them."""
    options = run([*command.split(), "--help"]).stdout.partition("\nOptions:")[2]
    found = {}
    for names, value in re.findall(r"^  (-[\w-]+(?:, -[\w-]+)*)(?: (\S+))?", options, re.MULTILINE):
        choices = value.strip("[]").split("|") if value.startswith("[") else []
        flag = {"takes a value": bool(value), "choices": dict.fromkeys(choices, True)}
        found |= dict.fromkeys(names.split(", "), flag)
    return found


class Built:
    """A game by each of its doors: the files of a build, the module among them, and `load`."""

    def __init__(self, name, folder, out):
        result = run(["build", f"rulesets/{name}.rules", "--out", str(out)], folder)
        assert result.exit_code == 0, result.output
        self.files = {path.name: True for path in sorted(out.iterdir())}
        self.data = json.loads((out / f"{name}.json").read_bytes())
        spec = spec_from_file_location(f"replayed_{out.name}", out / f"{name}.py")
        self.module = sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(self.module)
        self.game = rules_dsl.load(folder / "rulesets" / f"{name}.rules")


class Program:
    """Answers Python expressions, in which `e` is the engine and `rng` is freshly seeded."""

    def __init__(self, engine, game=None):
        self.engine = engine
        self.rng = random.Random()
        self.names = {"e": engine, "game": game, "rng": self.rng, "rules_dsl": rules_dsl}
        self.names |= {"Fraction": Fraction, "parameters": parameters, "seeded": _seeded}

    def ask(self, question):
        self.rng.seed(question)
        try:
            value = eval(question, self.names)
        except self.engine.Refused as refusal:
            return {"refused": str(refusal)}
        except Exception as error:
            return {"raises": type(error).__name__}
        answer = {"value": typed(value)}
        if hasattr(value, "as_dict"):
            answer["as_dict"] = value.as_dict()
        if "rng=" in question:
            # A call that throws one die more or fewer changes the rest of a seeded game.
            answer["next throw"] = self.rng.randrange(100)
        return answer


def _seeded(rule, *inputs, **named):
    """Call a rule with no `rng`, so that the `random` module throws the dice."""
    before = random.getstate()
    random.seed(1)
    try:
        return rule(*inputs, **named)
    finally:
        random.setstate(before)


def typed(value):
    """A value with its Python type, so that 1, True and Fraction(1) all differ."""
    kind = type(value).__name__
    if isinstance(value, Enum):
        return f"{kind}.{value.name}"
    if isinstance(value, Parameters):
        return dict(value)
    if dataclasses.is_dataclass(value):
        parts = {
            field.name: typed(getattr(value, field.name)) for field in dataclasses.fields(value)
        }
        return {kind: parts, "str": str(value)}
    if isinstance(value, dict):
        return {kind: [[typed(key), typed(item)] for key, item in value.items()]}
    if kind == "DiceTerm":  # by name, since new kinds of dice may add fields
        return {kind: {name: typed(part) for name, part in value._asdict().items()}}
    if isinstance(value, tuple | list):
        return {kind: [typed(item) for item in value]}
    return repr(value)


class Parameters(dict):
    """By name, so that a function may gain one."""


def parameters(function):
    found = Parameters()
    for place, given in enumerate(inspect.signature(function).parameters.values()):
        found[given.name] = {
            "kind": given.kind.name,
            "place": None if given.kind is given.KEYWORD_ONLY else place,
            "default": "required" if given.default is given.empty else typed(given.default),
        }
    return found
