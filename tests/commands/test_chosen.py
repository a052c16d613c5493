"""Decisions in `rules run`, `rules diff` and `NAME.json`."""

import json

import pytest
from support import ROOT, built, rules, schema

GAME = ROOT / "tests/javascript/inputs/decisions.rules"


def run(*words):
    return rules("run", GAME, *words)


def result(*words):
    return json.loads(run(*words, "--json").stdout)


def test_real_decisions():
    assert result("turn", "--rolled", "face=2,3,4", "--chosen", "again=yes,no") == {"held": 5}
    both = "--chosen", "bet=3", "--chosen", "deed=all-out"
    assert result("wager", "purse=3", *both) == {"bet": 3, "deed": "All-Out"}
    assert result("hire", "--chosen", "guard=1")["bite"] == 1


@pytest.mark.parametrize(("typed", "kept"), [("1,4", [4, 1]), ("3", [3]), ("none", [])])
def test_a_part_of_a_pool(typed, kept):
    found = result("reroll_some", "--rolled", "hand=4,1,3", "--chosen", f"kept={typed}")
    assert found["kept"] == kept


@pytest.mark.parametrize(
    ("option", "given", "words"),
    [
        ("--chosen", "bet=9", "For bet, 9 is no option. Choose from 1, 2, 3."),
        ("--chosen", "bat=1", "bet"),
        ("--rolled", "bet=1", "--chosen"),
    ],
)
def test_what_cannot_be_chosen(option, given, words):
    done = run("wager", "purse=3", option, given)
    assert done.exit_code and words in done.stderr


def test_an_explanation_tells_a_real_decision_from_a_usual_one():
    told = run("turn", "--rolled", "face=2,3,4", "--chosen", "again=yes", "--explain").stdout
    assert [line.partition("│")[2].strip() for line in told.splitlines() if "choice" in line] == [
        "For again, the choice is yes.",
        "For again, the choice is yes, as usual.",
        "For again, the choice is no, as usual.",
        "The choice for again is no, which ends it after 3 rounds.",
    ]


def test_an_explanation_names_a_record_and_an_empty_part():
    assert "For guard, the choice is Rat." in run("hire", "--chosen", "guard=1", "--explain").stdout
    told = run("reroll_some", "--rolled", "hand=1,1,2", "--explain").stdout
    assert "For kept, the choice is nothing, as usual." in told


def test_the_json_of_a_ruleset_keeps_decisions_apart_from_rolls():
    text = GAME.read_text("utf-8") + "rule plain()\n  roll total = d6\n"
    schema("ruleset").validate(document := json.loads(built(text)["game.json"]))
    found = {rule["name"]: rule for rule in document["rules"]}
    assert found["fight"]["rolls"] == [{"name": "blow", "type": "whole", "repeated": True}]
    assert found["fight"]["decisions"] == [{"name": "target", "type": "whole", "repeated": True}]
    assert found["wager"]["rolls"] == []
    assert found["wager"]["decisions"][1] == {"name": "deed", "type": "act", "repeated": False}
    assert [each["name"] for each in found["match"]["decisions"]] == ["mine.again", "theirs.again"]
    outputs = {each["name"]: each["roll"] for each in found["reroll_some"]["outputs"]}
    assert outputs == {"hand": True, "kept": False, "fresh": True, "total": False}
    assert "decisions" not in found["plain"]
