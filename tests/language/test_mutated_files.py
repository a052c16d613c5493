"""Damages sound rule files at random. Each result is either turned down or builds and runs."""

import random
import re

import pytest
from support import ROOT, SAMPLES, analyse

from rules_dsl import compiler
from rules_dsl.basics.excerpts import render
from rules_dsl.library import Game

SOUND = [SAMPLES / "sky_race.rules", *sorted((ROOT / "tests/inputs/accept").glob("*.rules"))]
PIECE = re.compile(r"\w+|\s+|.", re.DOTALL)
WORDS = """.. 0 00 -1 1/0 0.5 99999999999 1..3 5+ 0D 2D+1 d% 0d6 3d6! 4dF 10% [] é 速
    if else not none yes any otherwise give roll pool hidden replace text refused
    track set repeat until times stop for record random sideways total braces 2d6!! d66"""
MARKS = "()[]{}|\\\"':,.=+-*/<>?#%!–½\t\0\u200b\n"
STRANGERS = [*WORDS.split(), *MARKS, "\n  ", " or else ", " is none", " in ", " set of "]
STRANGERS += [" list of ", " × ", "{loot}"]


def mutated(text, rng):
    lines = text.split("\n")
    here, there = rng.randrange(len(lines)), rng.randrange(len(lines))
    pieces = PIECE.findall(lines[here]) or [""]
    at = rng.randrange(len(pieces))
    match rng.randrange(8):
        case 0:
            pieces = []
        case 1:
            pieces = [lines[there]]
        case 2:
            pieces += ["\n", lines[here]]
        case 3:
            pieces[at] = ""
        case 4:
            pieces.insert(at, rng.choice(STRANGERS))
        case 5:
            pieces[at] = rng.choice(STRANGERS)
        case _:
            pieces[at] = rng.choice(PIECE.findall(text))
    lines[here] = "".join(pieces)
    return "\n".join(lines)


def is_accepted(text, **other_files):
    """Take a file as far as it will go. Any exception on the way is a fault."""
    analysis = analyse(text, **other_files)
    found = analysis.diagnostics
    if analysis.ruleset:
        figures, failures = compiler.run_examples(analysis.ruleset)
        found = found + failures
        assert Game(analysis.ruleset).engine.__name__
        assert failures or all(compiler.outputs(analysis.ruleset, figures).values())
    else:
        assert found
    for diagnostic in found:
        assert diagnostic.hint in render(diagnostic) or not diagnostic.hint.isprintable()
    return analysis.ruleset is not None


def test_no_damage_ends_in_a_traceback():
    verdicts = set()
    for path in SOUND:
        sound = path.read_text("utf-8-sig")
        for seed in range(20):
            text = mutated(sound, random.Random(f"{path.name} {seed}"))
            try:
                verdicts.add(is_accepted(text))
            except Exception:
                pytest.fail(f"{path.name}, seed {seed}:\n{text}")
    assert verdicts == {True, False}


def test_no_damage_to_a_house_rule_ends_in_a_traceback():
    base, house = ((SAMPLES / f"sky_race{end}.rules").read_text("utf-8") for end in ("", "_house"))
    damaged = (mutated(house, random.Random(seed)) for seed in range(20))
    assert {is_accepted(text, sky_race=base) for text in damaged} == {True, False}
