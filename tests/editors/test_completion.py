"""Completion offers what fits the place, mostly on a line that is still half typed."""

import pytest
from cursor import GAME, place

from rules_dsl.lsp.completion import complete

WINDS = ["Calm", "Very Gusty", "All-Out"]
LOOP_WORDS = ["track", "set", "repeat", "for", "stop"]
RULE = "rule r(wind, trick, skill: code)\n  pulled = drag(wind, no)\n  "
RUN = 'example "E"\n  run fly(Calm, 2D)\n  '
TABLE = "table t(wind, trick)\n  | Wind | Trick | Next: wind |\n  "


def offers(text, *game, **files):
    return [offer.text for offer in complete(place(text, *game, **files)).offers]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (RULE + "give x = pulled.‸", ["pull", "snaps"]),
        (RULE + "give x = pulled.sn‸ + 1", ["pull", "snaps"]),
        (RULE + "if pulled.‸\n    give x = 1\n  else:\n    give x = 2", ["pull", "snaps"]),
        (RULE + "if pulled.‸", ["pull", "snaps"]),
        (RULE + "x = max(1, pulled.‸\n  give y = 2\n", ["pull", "snaps"]),
        (RULE + "x = = (\n  if yes:\n  give y = pulled.‸\n  z = ", ["pull", "snaps"]),
        (RULE + 'require no, "At {pulled.‸}"', ["pull", "snaps"]),
        (RULE + "give x = drag(wind, (yes)).‸", ["pull", "snaps"]),
        (RULE + "give x = wind.‸", ["lift", "gust", *WINDS]),
        (RULE + "give x = Very Gusty.‸", ["lift", "gust"]),
        (RULE + "give x = skill.‸", ["dice", "pips"]),
        (RULE + "flight = fly(wind, skill)\n  give x = flight.after.‸", ["lift", "gust"]),
        (RULE + "flight = fly(wind, skill)\n  give x = flight.‸", ["total", "height", "after"]),
        (RULE + 'if trick is "Ki‸', ["Dive", "Calm", "Kiss the Sky"]),
        (
            RULE + "‸",
            [
                "give",
                "roll",
                "pool",
                "draw",
                "pick",
                "choose",
                "require",
                "say",
                "if",
                "else",
                *LOOP_WORDS,
            ],
        ),
        (RULE + "give ‸", []),
        (RULE + "x = 1  # pulled.‸", []),
        (RULE + "x = 1‸", []),
        (RULE + "> Plain wo‸", []),
        ("value v = trick.‸", ["Dive", "Calm", '"Kiss the Sky"']),
        (RULE + "give x = 1\n> It is {chance(fly(Calm, 1D).‸", ["total", "height", "after"]),
        ("> Up to {Very Gusty.‸", ["lift", "gust"]),
        ("rule r(a: whole, ‸", ["length", "wind", "trick"]),
        (RUN + "‸", ["for", "run", "rolled", "chosen", "expect"]),
        (RUN + "run ‸", ["drag", "fly"]),
        (RUN + "rolled ‸", ["total = "]),
        (RUN + "expect after.‸", ["lift", "gust"]),
        ('chart "C"\n  ‸', ["rows", "columns", "run", "rolled", "chosen", "show", "sample"]),
        ('chart "C"\n  rows w in wind\n  show w.‸', ["lift", "gust"]),
        (TABLE + "| ‸", [*WINDS, "any", "otherwise"]),
        (TABLE + "| Calm | Dive, ‸", ["Dive", "Calm", "Kiss the Sky", "any", "otherwise"]),
        (TABLE + "| Calm | Dive | ‸ |", WINDS),
        (TABLE + "| Calm | Dive | = wind.l‸ |", ["lift", "gust", *WINDS]),
        ("table t(wind, is_wet: flag)\n  | Wind | ‸", ["Is wet"]),
        ("table t(is_wet: flag)\n  | Rain | X |\n  | ‸", ["yes", "no", "any", "otherwise"]),
        ("table t(trick, wind)\n  | Trick \\ Wind | ‸", [*WINDS, "any", "otherwise"]),
        ("table t(trick, a: flag): wind\n  | Trick \\ A | yes |\n  | Dive | ‸", WINDS),
        ("ladder l\n  | L | X |\n  | ‸", []),
    ],
)
def test_exactly(text, wanted):
    assert offers(text) == wanted


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (RUN + "run fly(‸", [*WINDS, "wind = ", "skill = ", "line = "]),
        (RUN + "run fly(Calm, ‸)", ["skill = ", "line = ", "bonus"]),
        (RUN + "run fly(line = 2, wind = ‸)", WINDS),
        (RUN + "run fly(\n    Calm,\n    line = 2,\n    ‸", ["skill = "]),
        (RUN + "expect after is ‸", WINDS),
        (RUN + "expect ‸", ["total", "height", "after"]),
        (RUN + "expect height ‸", ["is", "is not"]),
        (RULE + "if trick in [Dive, ‸", ["Dive", "Calm", '"Kiss the Sky"', "trick"]),
        (RULE + "if wind in Very Gusty..‸", WINDS),
        (RULE + "if wind >= ‸", WINDS),
        (RULE + "give x = ‸", ["wind", "trick", "skill", "pulled", "bonus"]),
        ("rule r(wind = ‸", WINDS),
        ("rule r(a: ‸", ["length", "wind", "trick", "whole"]),
        ('chart "C"\n  rows w in ‸', ["bonus", "wind", "trick", "wind.Calm"]),
        ("ru‸", ["ruleset", "section"]),
        ("hidden ‸", ["section"]),
    ],
)
def test_first(text, first):
    found = offers(text)
    assert found[: len(first)] == first


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        (RULE + "if wind is Very G‸", "Very G"),
        (RULE + "if wind is Very ‸", "Very "),
        (RULE + "if wind is Very g‸", "Very g"),
        (RULE + "if wind is All-‸", "All-"),
        (RULE + "if wind is Calm ‸", ""),
        (RULE + "if wind is Calm a‸", "a"),
        (RULE + "x = pulled.sn‸", "sn"),
        (TABLE + "| Calm..Very G‸ |", "Very G"),
        (TABLE + "| Calm, Very ‸ |", "Very "),
        (TABLE + "| Calm, ‸ |", ""),
    ],
)
def test_what_an_offer_replaces(text, typed):
    assert complete(place(text)).typed.text == typed


def test_a_member_is_offered_as_it_must_be_written():
    found = offers("value v = ‸")
    assert {"Dive", "wind.Calm", "trick.Calm", 'trick."Kiss the Sky"'} <= set(found)
    assert "Calm" not in found


def test_only_the_names_that_a_path_to_here_has_set():
    found = offers(
        RULE + "if yes:\n    earlier = 1\n  else if no:\n    second = 2\n  else:\n"
        "    third = 3\n    x = ‸\n  later = 4"
    )
    assert {"pulled", "third"} <= set(found)
    assert not {"earlier", "second", "x", "later", "chance"} & set(found)


def test_a_called_rules_roll_is_supplied_through_its_step():
    text = 'rule r()\n  first = fly(Calm, 2D)\nexample "E"\n  run r()\n  rolled '
    assert offers(text + "‸") == ["first.total = "]
    assert offers(text + "first.‸") == ["total"]


def test_a_house_rule_sees_its_base():
    house = 'ruleset "House"\n  extends "base"\n'
    assert offers("amend ‸", house, base=GAME) == ["wind", "trick", "drag"]
    assert offers("replace rule ‸", house, base=GAME) == ["fly"]
    assert offers("amend wind\n  | Wind | ‸", house, base=GAME) == ["Lift", "Gust"]
    assert offers("amend wind\n  | Wind | Lift |\n  | ‸", house, base=GAME) == WINDS
    assert "d6_vehicles" in offers('ruleset "House"\n  extends "‸"', "")


def test_a_missing_base_or_ruleset_line_leaves_the_files_own_types():
    text = RULE + "give x = pulled.‸"
    assert offers(text, GAME.replace("die d6", 'extends "gone"')) == ["pull", "snaps"]
    assert offers(text, GAME[GAME.index("measure") :]) == ["pull", "snaps"]


def test_a_long_list_is_narrowed_by_what_is_typed():
    items = "choice item: " + ", ".join(f"Item {n}" for n in range(1000)) + "\n"
    found = complete(place(items + "value v = item.Item 99‸"))
    assert found.cut_short
    assert [offer.text for offer in found.offers] == [
        "Item 99",
        *(f"Item 99{n}" for n in range(10)),
    ]


def test_a_half_typed_line_in_an_included_part():
    main = GAME.replace("die d6", 'die d6\n  include "game"')
    assert offers(RULE + "give x = pulled.‸", "", main=main) == ["pull", "snaps"]
