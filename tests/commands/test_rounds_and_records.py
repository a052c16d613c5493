"""`rules run` and `NAME.json` with records, lists, loops and random tables."""

import json
from fractions import Fraction

import pytest
from support import checked, game, rules, schema, whole_file

from rules_dsl.publish.json import ruleset_json

GAME = """
record beast "Beasts"
  | Beast | HP | Bite | Note: text? |
  | Wolf  | 9  | 1d4  | –           |
  | Bear  | 30 | 1d8  | big         |
choice gear
  | Gear  | Cost | Guard: beast |
  | Torch | 1    | Wolf         |
  | Rope  | 5    | Bear         |
formula half(n: whole) = floor(n / 2)
rule heal(pet: beast = beast(Bear, hp = 20))
  roll gain = d4
  give after = beast(pet, hp = pet.hp + gain)
rule bite(pet: beast)
  roll aim = d6
  require aim > 1, "It slips."
  if aim > 3:
    roll harm = pet.bite
    give mark = pet.note
rule shop(basket: list of gear)
  roll tip = d2
  give bill = sum(basket.cost) + tip
rule volley()
  track hits = 0
  track luck = 0
  repeat 2 times:
    pool arrows = 2d6
    roll omen = d100
    set hits = hits + count(arrows, 5+)
    set luck = luck + omen
random road(risk: 0..2 = 0) "On the road"
  | d6 + risk | Meeting      | Hours |
  | 1–4       | {2d4} wolves | 1     |
  | 5–8       | nothing      | –     |
handout "Tally"
  | Name | HP |
  | Ada  |    |
play bite
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    (file := tmp_path_factory.mktemp("game") / "game.rules").write_text(whole_file(GAME), "utf-8")
    return lambda *words: rules("run", file, *words)


@pytest.mark.parametrize(
    ("inputs", "after"),
    [
        (["pet=wolf"], "Wolf (HP 10)"),
        (["pet.HP=2", "pet=Wolf"], "Wolf (HP 3)"),
        (["pet.bite=2d6"], "Bear (HP 21, Bite 2d6)"),
        (["pet=Wolf (HP 4)"], "Wolf (HP 5)"),
    ],
)
def test_a_record_is_a_preset_or_the_default_with_changes(run, inputs, after):
    assert run("heal", *inputs, "--rolled", "gain=1").stdout == f"gain   1\nafter  {after}\n"


def test_a_record_without_a_preset_needs_every_column_that_is_not_optional(run):
    lacking = run("bite", "pet.hp=3")
    assert lacking.exit_code == 2
    assert lacking.stderr.endswith("also needs:\n  pet.bite=…  dice such as 2d6\n")
    made = run("bite", "pet.hp=3", "pet.bite=d1", "--rolled", "aim=6")
    assert made.stdout == "aim   6\nharm  1\nmark  none\n"


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        (["heal", "pet.hpp=1"], "Did you mean `pet.hp`?"),
        (["heal", "pet=Wolf (HP 4)", "pet.bite=d6"], "Name only its preset"),
        (["volley", "--rolled", "omen=1", "--rolled", "omen=2"], "`--rolled omen=4,2`"),
        (["half", "n=3", "--rolled", "a=1"], "`half` is a formula, and rolls no dice"),
        (["road", "--times", "10001"], "10000"),
        (["road", "--times", "2", "--explain"], "Leave out --times"),
    ],
)
def test_a_wrong_command_line_exits_2(run, words, hint):
    result = run(*words)
    assert result.exit_code == 2 and hint in result.stderr


def test_a_list_keeps_its_repeats_without_a_warning(run):
    result = run("shop", "basket=3x Torch, rope, Rope", "--rolled", "tip=1")
    assert (result.stdout, result.stderr) == ("tip   1\nbill  14\n", "")


def test_the_listing_names_each_kind_and_what_it_takes(run):
    listed = run().stdout.splitlines()
    assert {"half  Half (formula)", "road  On the road (random table)"} <= set(listed)
    assert "  pet  Wolf or Bear, with any of pet.hp, pet.bite and pet.note" in listed
    assert '  basket  a list of: Torch or Rope, as in "3x Torch, Rope"' in listed
    assert "  rolls arrows (a list), omen (a list)" in listed


def test_real_dice_for_each_round(run):
    dice = ["--rolled", "arrows=6,5", "--rolled", "arrows=1,5", "--rolled", "omen=00,120"]
    result = run("volley", *dice)
    assert result.stdout == "hits  3\nluck  220\n"
    assert result.stderr.count("warning") == 1 and "`omen` is supplied as 120" in result.stderr


def test_a_roll_that_was_not_made_is_left_out_of_the_text_only(run):
    words = ["bite", "pet=Wolf", "--rolled", "aim=2"]
    assert run(*words).stdout == "aim   2\nmark  none\n"
    assert json.loads(run(*words, "--json").stdout) == {"aim": 2, "harm": None, "mark": None}


def test_times_on_a_random_table_gives_a_line_each(run):
    met = run("road", "--times", 2, "--rolled", "total=3", "--rolled", "braces=7")
    assert met.stdout == "3  7 wolves  (hours: 1)\n" * 2
    assert run("road", "--times", 1, "--rolled", "total=5").stdout == "5  nothing\n"


def test_times_keeps_going_after_a_refusal_and_agrees_with_its_json(run):
    words = ["bite", "pet=Bear", "--times", 40, "--seed", 1]
    result, calls = run(*words), json.loads(run(*words, "--json").stdout)
    schema("run").validate(calls)
    assert result.exit_code == 1 and {call.get("aim") for call in calls} == {None, 2, 3, 4, 5, 6}
    for line, call in zip(result.stdout.splitlines(), calls, strict=True):
        assert line.startswith(f"aim {call['aim']}" if "aim" in call else "Refused: It slips.")
        assert ("harm" in line) == (call.get("aim", 0) > 3)


def test_times_refuses_a_bad_input_once(run):
    result = run("bite", "pet=Cat", "--times", 5)
    assert (result.exit_code, result.stdout, result.stderr.count("Refused")) == (1, "", 1)


def test_a_record_in_json(run):
    answer = json.loads(run("heal", "--rolled", "gain=2", "--json").stdout)
    schema("run").validate(answer)
    assert answer["after"] == {"beast": "Bear", "hp": 22, "bite": "1d8", "note": "big"}


def test_the_data_of_a_build():
    data = json.loads(ruleset_json(checked(GAME)))
    schema("ruleset").validate(data)
    wolf = {"hp": 9, "bite": "1d4", "note": None}
    assert data["records"][0]["presets"][0] == {"name": "Wolf", "cells": wolf}
    assert data["sets"][0]["members"][0]["cells"]["guard"] == {"beast": "Wolf", **wolf}
    assert [(formula["name"], formula["type"]) for formula in data["formulas"]] == [
        ("half", "whole")
    ]
    (road,) = data["random_tables"]
    assert road["dice"] == {"formula": "d6 + risk"}
    assert road["rows"][0] == {
        "key": {"text": "1–4", "ranges": [{"low": 1, "high": 4}]},
        "cells": {"meeting": {"braces": "{2d4} wolves"}, "hours": 1},
    }
    by_name = {rule["name"]: rule for rule in data["rules"]}
    assert by_name["shop"]["inputs"] == [{"name": "basket", "type": "list of gear"}]
    assert by_name["volley"]["rolls"][0] == {"name": "arrows", "type": "pool", "repeated": True}
    assert (data["handouts"][0]["rows"], data["play"]) == ([["Ada", ""]], ["bite"])


def test_a_loaded_game_has_the_odds_of_records_and_lists():
    loaded = game(GAME)
    engine, half = loaded.engine, Fraction(1, 2)
    healed = loaded.odds("heal", "after", {"pet": {"beast": "Wolf", "hp": 1}})
    assert [(pet.hp, chance) for pet, chance in healed.items()] == [
        (hp, Fraction(1, 4)) for hp in (2, 3, 4, 5)
    ]
    assert loaded.odds("bite", "harm", {"pet": engine.Beast.BEAR})[8] == Fraction(1, 16)
    assert loaded.odds("shop", "bill", {"basket": ["Rope", "Rope"]}) == {11: half, 12: half}


def test_a_loaded_game_takes_real_dice_for_each_round():
    loaded = game(GAME)
    assert loaded.odds("volley", "luck", rolled={"omen": [7, 30]}) == {37: 1}
    hits = loaded.odds("volley", "hits", rolled={"arrows": [[6, 5]]})
    assert hits == {2: Fraction(4, 9), 3: Fraction(4, 9), 4: Fraction(1, 9)}
