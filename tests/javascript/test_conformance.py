"""The JavaScript engine gives what the Python engine gives, with the same dice.

Every rule file in `FOLDERS` takes part, so a new one needs no code. `RANDOM_RULES=400` runs more
random rules, and `MADE_UP_CALLS=2000` more calls of each function.
"""

import json
import os
import shutil
import subprocess
from enum import Enum
from pathlib import Path
from random import Random

import pytest
from javascript.calls import BAD, MadeUpCalls, example_calls
from odds.random_items import accepted_files
from odds.random_rules import RoundsWriter, RuleWriter
from support import ROOT, checked

from rules_dsl.codegen.javascript.module import function_body, javascript_module
from rules_dsl.codegen.javascript.names import Names
from rules_dsl.execute.engine import Engine
from rules_dsl.lower.events import InBraces, LookedUp
from rules_dsl.lower.ruleset import lower
from rules_dsl.model.types import Answer
from rules_dsl.project.migration import migrate
from rules_dsl.project.reader import Reader
from rules_dsl.publish.json import model_json
from rules_dsl.runtime import json_form

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")

FOLDERS = ["rulesets", "tests/samples", "tests/inputs/accept", "tests/javascript/inputs"]
FILES = [path for folder in FOLDERS for path in sorted((ROOT / folder).glob("*.rules"))]
FILES += [
    path
    for path in sorted((ROOT / "tests/released/rulesets").glob("*.rules"))
    if path.name not in {other.name for other in FILES}
]
TELLING = ["d6_wild_die", "everything", "differences"]
TELLING += ["skirmish", "rounds", "records", "random_tables", "items", "decisions"]
RANDOM_RULES = int(os.environ.get("RANDOM_RULES", 25))
MADE_UP_CALLS = int(os.environ.get("MADE_UP_CALLS", 60))
AT_THE_LIMITS = {
    "rounds.rules": [
        *(("idle", {"n": n}, {}) for n in (100_000, 100_001)),
        *(("idle_twice", {"n": n}, {}) for n in (49_999, 50_000)),
        *(("sifting", {"n": n}, {}) for n in (900, 1_100)),
        ("spans", {"low": 2**53 - 3, "length": 5}, {}),
    ],
    "random_tables.rules": [
        *(("chain", {}, {"total": 1, "braces": [1] * n + [2]}) for n in (9_999, 10_000)),
        *(("crowd", {}, {"total": 1, "braces": [n]}) for n in (10_000, 10_001, str(10**30))),
        *(("crowd", {}, {"total": 2, "braces": [n]}) for n in (8_333, 8_334)),
    ],
}


class SharedDice:
    """Throws as JavaScript does from `random`, and keeps what `random` must give there."""

    def __init__(self, seed):
        self.random, self.shares = Random(seed), []

    def randint(self, low, high):
        self.shares.append(self.random.random())
        return low + int(self.shares[-1] * (high - low + 1))


class SharedChooser:
    """Takes any option, or now and then answers otherwise, and keeps its replies for JavaScript."""

    def __init__(self, seed):
        self.random, self.replies, self.asked = Random(seed), [], []

    def __call__(self, name, options, usual, known):
        told = [[path, json_of(value)] for path, value in known.items()]
        self.asked.append(with_bigints([name, json_of(options), json_of(usual), told]))
        place, share = self.random.randrange(len(options)), self.random.random()
        if share < 0.8:
            self.replies.append(place)
            return options[place]
        given = json_of(options[place]) if share < 0.9 else self.random.choice([*BAD, 1, 2])
        self.replies.append({"given": given})
        return tupled(given)


def json_of(value):
    is_answer = hasattr(value, "as_dict") and not isinstance(value, Enum)
    return value.as_dict() if is_answer else json_form(value)


def with_bigints(form):
    """The form in which `answer.mjs` reports a whole past 2^53."""
    if isinstance(form, dict):
        return {name: with_bigints(part) for name, part in form.items()}
    if isinstance(form, list):
        return [with_bigints(item) for item in form]
    return {"bigint": str(form)} if type(form) is int and abs(form) >= 2**53 else form


def first_too_large(form):
    for part in form.values() if isinstance(form, dict) else form if type(form) is list else ():
        if found := first_too_large(part):
            return found
    return form if type(form) is int and abs(form) >= 2**53 else None


def typed(form):
    """So that 1 and true differ. JavaScript prints a large double like a whole."""
    if isinstance(form, dict):
        return {name: typed(part) for name, part in form.items()}
    if isinstance(form, list):
        return [typed(item) for item in form]
    return (form,) if isinstance(form, bool) else float(form) if type(form) is int else form


def tupled(given):
    """A refusal writes a tuple as JavaScript does an array."""
    if isinstance(given, dict):
        return {name: tupled(value) for name, value in given.items()}
    return tuple(map(tupled, given)) if type(given) is list else given


class Trial:
    """A ruleset, its calls, and what Python answers to them."""

    def __init__(self, title, ruleset, count, traces=False):
        self.title, self.told = title, []
        self.engine = engine = Engine(ruleset, listener=self.hear if traces else None)
        if ruleset.tellers and not traces:
            self.engine = engine = Engine(ruleset, standalone=True)
        plan, self.names = engine.plan, Names(engine.plan)
        # Each engine has its own way to hold the cells of a random table, before they are rolled.
        self.unrolled = [
            number
            for number, event in enumerate(plan.events)
            if isinstance(event, LookedUp) and plan.functions[event.table.head.name].kind == "rows"
        ]
        self.calls = [*example_calls(engine), *AT_THE_LIMITS.get(title, ())]
        for function in plan.functions.values():
            if function.kind != "rows":
                self.calls += MadeUpCalls(ruleset, function).calls(count)
        sent, self.expected = [], []
        for seed, (name, inputs, rolled) in enumerate(self.calls):
            dice = SharedDice(seed)
            decisions = plan.functions[name].decisions
            chooser = SharedChooser(seed) if decisions and seed % 3 else None
            self.expected.append(self.answer(name, inputs, rolled, dice, chooser))
            call = {"name": self.names.functions[name], "inputs": inputs, "shares": dice.shares}
            call["rolled"] = {n: given for n, given in rolled.items() if n not in decisions}
            call["isResult"] = isinstance(plan.functions[name].type, Answer) and not traces
            if decisions:
                chosen = {n: given for n, given in rolled.items() if n in decisions}
                call["decided"] = {"chosen": chosen, "replies": chooser and chooser.replies}
            sent.append(call)
        self.data = self.exported_data()
        source = function_body(plan) if traces else javascript_module(lower(ruleset))
        self.request = {
            "source": source,
            "isModule": not traces,
            "calls": sent,
            "data": [*self.data],
            "unrolled": self.unrolled,
            "unheard": [n for n, event in enumerate(plan.events) if isinstance(event, InBraces)],
            "asText": self.names.as_text,
        }

    def hear(self, event, *operands):
        told = [event, *(with_bigints(json_of(value)) for value in operands)]
        if event in self.unrolled:
            del told[1]
        self.told.append(told)
        return operands[0]

    def answer(self, name, inputs, rolled, dice, chooser):
        function, self.told = self.engine.plan.functions[name], []
        missing = {given.name: ... for given in function.parameters if not given.default}
        more = {"rolled": tupled(rolled), "rng": dice} if function.kind == "rule" else {}
        more |= {"chooser": chooser} if chooser else {}
        try:
            value = self.engine.call(name, missing | tupled(inputs), **more)
            found = {"value": json_of(value)}
            if isinstance(function.type, Answer) and not self.engine.plan.events:
                found["texts"] = value.as_text() if callable(value.as_text) else value.as_text_()
                found["story"] = getattr(value, "__dict__", {}).get("story")
        except self.engine.refusals as refusal:
            found = {"refused": str(refusal)}
        if large := first_too_large(found):
            found = {"refused": f"{large} is too large for a JavaScript number to hold exactly."}
        asked = chooser.asked if chooser else []
        return found | {"throws": len(dice.shares), "told": self.told, "asked": asked}

    def exported_data(self):
        plan, names = self.engine.plan, self.names
        data = {
            names.values[value.name]: json_of(self.engine.from_model(value.value, value.type))
            for value in plan.constants
        }
        for enum in plan.enumerations:
            columns = [column.name for column in enum.columns]
            data[names.sets[enum.type.name]] = [
                {"name": member.name, "cells": model_json(dict(zip(columns, row, strict=True)))}
                for member, row in zip(enum.members, enum.rows, strict=True)
            ]
        for record in (structure.type for structure in plan.structures):
            data[names.sets[record.name]] = {
                name: model_json(record.preset(name)) for name in record.presets
            }
        return with_bigints(data)

    def differences(self, found):
        if "crashed" in found:
            yield f"{self.title} does not load: {found['crashed']}"
            return
        pairs = zip(
            [*self.calls, *self.data],
            [*self.expected, *self.data.values()],
            found["answers"] + found["data"],
            strict=True,
        )
        for question, python, javascript in pairs:
            if typed(python) != typed(javascript):
                yield f"{self.title}: {question}\n  Python: {python}\n  JavaScript: {javascript}"


def wide_table():
    """Enough rows of several keys to be searched by halves."""
    rows = [
        f"  | {a * 10}–{a * 10 + 9} | {cell} | {a * 100 + n} |"
        for a in range(12)
        for n, cell in enumerate(["none, <0", f"0 to {a + 1}", f"> {a + 1}"])
        if (a, n) != (5, 1)
    ]
    head = "table wide(a: whole, b: number?)\n  | A | B | Answer |\n"
    return checked(head + "\n".join([*rows, "  | otherwise | | 7 |\n"]))


def trials():
    for path in FILES:
        ruleset = (
            Reader(migrate([path]).texts if "released" in path.parts else {}).check(path).ruleset
        )
        yield Trial(path.name, ruleset, MADE_UP_CALLS)
        if path.stem in TELLING:
            yield Trial(f"{path.name}, tracing", ruleset, MADE_UP_CALLS // 4, traces=True)
    yield Trial("a wide table", wide_table(), 10 * MADE_UP_CALLS)
    for seed in range(RANDOM_RULES):
        ruleset = checked(RuleWriter(Random(seed)).file())
        yield Trial(f"random rules {seed}", ruleset, 25, traces=seed % 5 == 0)
    for seed in range(RANDOM_RULES // 4):
        ruleset = checked(RoundsWriter(Random(seed)).file())
        yield Trial(f"random rounds {seed}", ruleset, 25, traces=seed % 5 == 0)
    for seed in range(RANDOM_RULES):
        _, ruleset = next(accepted_files(seed))
        yield Trial(f"random items {seed}", ruleset, 12, traces=seed % 5 == 0)


def test_both_engines_give_the_same_results_and_refusals():
    tried = list(trials())
    node = subprocess.run(
        ["node", Path(__file__).with_name("answer.mjs")],
        input=json.dumps([trial.request for trial in tried]),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    answers = zip(tried, json.loads(node.stdout), strict=True)
    differences = [text for trial, found in answers for text in trial.differences(found)]
    assert not differences, "\n".join([f"{len(differences)} differ:", *differences[:20]])
    expected = [answer for trial in tried for answer in trial.expected]
    for sign in ("value", "refused", "throws", "told", "texts"):
        assert sum(bool(answer.get(sign)) for answer in expected) > len(expected) / 50, sign
    assert sum(bool(answer.get("story")) for answer in expected) > MADE_UP_CALLS
    assert sum(bool(answer["asked"]) for answer in expected) > MADE_UP_CALLS
