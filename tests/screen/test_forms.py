"""Which rules get a form, and what a build decides about each."""

import pytest
from support import built, checked, rules

from rules_dsl.publish.screen.forms import form_of, played_rules
from rules_dsl.publish.screen.outputs import leading_outputs

RULES = """
rule shown()
  roll total = d6
hidden rule helper()
  roll total = d8
random loot
  | Loot  |
  |-------|
  | spoon |
  | fork  |
"""


@pytest.mark.parametrize(
    ("more", "played"),
    [
        ("", ["shown", "loot"]),
        ("play helper", ["loot", "helper"]),
        ('hidden section "Secrets"\nrule secret()\n  give a = 1', ["shown", "loot"]),
    ],
)
def test_play_lines_choose_the_forms_and_a_random_table_always_has_one(more, played):
    assert [rule.head.name for rule in played_rules(checked(RULES + more))] == played


def test_the_page_carries_no_rule_that_its_forms_do_not_come_to():
    secret = 'hidden rule secret()\n  give word = "swordfish"\n'
    assert "swordfish" not in built(RULES + secret)["game.html"]
    assert "swordfish" in built(f"{RULES}{secret}play secret")["game.html"]


@pytest.mark.parametrize(
    ("steps", "leads"),
    [
        ("give before = Hot|roll die = d6|give after = Cold|give high = die > 3", ["after"]),
        ("roll die = d6|give twice = 2 * die|give high = die > 3|give low = die < 2", ["high"]),
        ("give sure = yes|roll die = d6|give less = die - 1|give more = die + 1", ["more"]),
        ("give sure = yes|roll die = d6", ["die"]),
        ("roll die = d6|give one = Hot|give two = Cold|give three = Hot", ["one", "two"]),
        ("track a = Hot|track b = Hot|roll die = d6|set a = Cold|set b = Cold", ["a"]),
    ],
)
def test_the_outcome_is_the_verdict_that_follows_the_dice(steps, leads):
    ruleset = checked("choice heat: Hot, Cold\nrule it()\n  " + steps.replace("|", "\n  "))
    assert leading_outputs(ruleset.by_name["it"]) == leads


@pytest.mark.parametrize(
    ("given", "kind", "start"),
    [
        ("1..5", "choice", "1"),
        ("3..50", "number", "3"),
        ("-5..5", "number", "0"),
        ("percent = 15%", "number", "15"),
        ("whole?", "number", ""),
        ("4D+", "code", "4D"),
        ("dice", "text", "1d6"),
        ("flag", "flag", "no"),
        ("flag? = none", "choice", ""),
        ("Warm..Hot", "choice", "Warm"),
        ("set of heat = [Hot]", "set", ["Hot"]),
        ("list of whole = [2, 2]", "list", ["2", "2"]),
    ],
)
def test_an_input_gets_a_control_that_fits_and_starts_at_an_allowed_value(given, kind, start):
    ruleset = checked(f"ladder heat: Cold, Warm, Hot\nrule it(x: {given})\n  give y = x")
    (field,) = form_of(ruleset.by_name["it"], "it", ruleset)["fields"]
    assert (field["control"]["kind"], field["start"]) == (kind, start)


@pytest.mark.parametrize("owner", ["a build", "the user", "a ruleset"])
def test_a_build_writes_an_index_page_unless_that_name_is_taken(tmp_path, owner):
    (tmp_path / "rulesets").mkdir()
    (tmp_path / "generated").mkdir()
    index = tmp_path / "generated" / "index.html"
    (tmp_path / "rulesets" / "game.rules").write_text('ruleset "Game"\n')
    if owner == "the user":
        index.write_text("mine")
    assert rules("build", cwd=tmp_path).exit_code == 0
    if owner == "a ruleset":
        (tmp_path / "rulesets" / "index.rules").write_text('ruleset "Cards"\n')
    for options in ((), ("--check",)):
        result = rules("build", *options, cwd=tmp_path)
        assert (result.exit_code, result.stderr) == (0, "")
    expected = {"a build": 'href="game.html"', "the user": "mine", "a ruleset": "<h1>Cards</h1>"}
    assert expected[owner] in index.read_text("utf-8")
