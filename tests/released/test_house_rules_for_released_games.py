"""House rules that built on the released games still build on today's, which have grown."""

import pytest
from support import analyse, built, game, problems

CHASE = "rule chase(lead: whole)\n  give gap = lead + 1\n"
CLASHES = {
    "a name": ("d6_vehicles", CHASE),
    "a member": ("d6_vehicles", "choice fate: Overtaken, Lost\nrule f()\n  give it = Overtaken\n"),
    "a header": ("d6_vehicles", "choice car\n  | Car | Driver |\n  | Red | anyone |\n"),
    "a base's base": ("d6_wild_die", CHASE),
    "another game": ("gear_vehicles", "value reach_gear = 3\n> Reach {reach_gear}.\n"),
    "a retitled chart": (
        "range_vehicles",
        'replace chart "Moves on foot to catch a vehicle"\n  rows n in 1..2\n  show n\n',
    ),
}


def house(base, text):
    return f'ruleset "Ours"\n  extends "{base}"\n{text}'


@pytest.mark.parametrize("clash", CLASHES)
def test_what_was_added_gives_way(clash):
    (warning,) = problems(house(*CLASHES[clash]))
    assert warning.severity == "warning" and "the base has added" in warning.message


def test_the_house_rule_keeps_its_meaning():
    assert game(house("d6_vehicles", CHASE)).engine.chase(2).gap == 3
    assert "Chance to get away" not in built(house("d6_vehicles", CHASE))["game.md"]


def test_house_rules_that_fit_have_it_all():
    analysis = analyse(house("d6_vehicles", "replace value typical_pilot = 6D\n"))
    assert not analysis.diagnostics and "chase" in analysis.ruleset.by_name


def test_an_older_name_is_still_a_mistake():
    (error,) = problems(house("d6_vehicles", "value typical_pilot = 6D\n"))
    assert error.code == "duplicate"


def test_a_misspelled_addition():
    (error,) = problems('ruleset "Base"\n  added "chse"\n' + CHASE)
    assert (error.code, error.hint) == ("unknown-name", "Did you mean `chase`?")
