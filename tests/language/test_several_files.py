"""Rulesets of several files: `extends`, `replace`, `amend` and `include`."""

import pytest
from marked import block, expecting, rejected, table
from support import analyse, checked, passes

BASE = (
    block('ruleset "Base"', 'version "3"', 'source "A book"', 'license "Free"', "die d8")
    + 'value bonus = 1\nsection "Travel"\n'
    + table("ladder wind", "Wind | Push | Toll", "Calm | 1 | 2", "Gusty | 3 | 4")
    + table("choice boat", "Boat | Cost | Crew", "Skiff | 5 | 1")
    + table("table haul(face: 1..6)", "d6 | Fish", "01–03 | 1", "otherwise | 2")
    + table("table leg(wind, n: 1..2)", "Wind \\ N | 1 | 2", "Calm | 1 | 2", "Gusty | 3 | 4")
    + block("rule sail(wind)", "give speed = wind.push + bonus")
    + expecting("sail(Calm).speed is 2")
)
HOUSE = block('ruleset "House"', 'extends "base"')


@pytest.mark.parametrize(
    ("changes", "conditions"),
    [
        ("", ["sail(Gusty).speed is 4"]),
        ("replace value bonus = 10\n", ["sail(Calm).speed is 11"]),
        (block("replace rule sail(wind)", "give speed = -wind.push"), ["sail(Calm).speed is -1"]),
        (
            table("amend wind", "Wind | Push", "gusty | 9"),
            ["sail(Gusty).speed is 10", "Calm.push is 1"],
        ),
        (
            table("amend wind", "Wind | Push | Toll", "Calm | | –"),
            ["Calm.push is 1", "Calm.toll is none"],
        ),
        (table("amend wind", "Toll | Wind", "= bonus * 7 | Calm"), ["Calm.toll is 7"]),
        (
            table("amend boat", "Boat | Cost", "new Barge | 9"),
            ["Barge.cost is 9", "Barge.crew is none"],
        ),
        (table("amend haul", "d6 | Fish", "1-3 | 0"), ["haul(3) is 0", "haul(4) is 2"]),
        (
            table("amend haul", "d6 | Fish", "new 6 | 9", "otherwise | 5"),
            ["haul(6) is 9", "haul(5) is 5"],
        ),
        (
            table("amend leg", "Wind \\ N | 2", "Gusty | 9"),
            ["leg(Gusty, 2) is 9", "leg(Gusty, 1) is 3"],
        ),
        (block("rule row()", "give speed = sail(Calm).speed - 1"), ["row().speed is 1"]),
    ],
)
def test_a_house_rule_changes_the_base(changes, conditions):
    passes(HOUSE + changes + expecting(*conditions), base=BASE)


def test_die_source_and_license_are_inherited_unless_restated():
    ruleset = checked(HOUSE + '  license "Mine"\n', base=BASE)
    assert (ruleset.die, ruleset.source, ruleset.license, ruleset.version) == (
        8,
        "A book",
        "Mine",
        "",
    )


def test_house_rules_stack():
    middle = HOUSE + "replace value bonus = 10\n"
    top = block('ruleset "Top"', 'extends "middle.rules"') + table(
        "amend wind", "Wind | Push", "Calm | 5"
    )
    passes(top + expecting("sail(Calm).speed is 15"), base=BASE, middle=middle)


def test_additions_get_a_section_of_their_own():
    heads = [item.head for item in checked(HOUSE + "choice bait: Worm\n", base=BASE).declarations]
    assert [head.name or head.title for head in heads[-2:]] == ["House rules", "bait"]


@pytest.mark.parametrize(
    ("changes", "code", "words"),
    [
        ("value «bonus» = 2", "duplicate", "`replace`"),
        ("replace value «bonsu» = 2", "unknown-name", "`bonus`"),
        ("replace value bonus = 2\nreplace value «bonus» = 3", "duplicate", "twice"),
        (block('replace example «"It holds"»', "expect yes"), "unknown-name", "not inherited"),
        (table("amend «wnd»", "Wind | Push", "Calm | 2"), "unknown-name", "`wind`"),
        (table("amend «bonus»", "Wind | Push", "Calm | 2"), "house-rule", "`replace value`"),
        (table("amend wind", "Wind | Push", "«Clam» | 2"), "unknown-name", "`Calm`"),
        (table("amend wind", "Wind | «Lift»", "Calm | 2"), "unknown-name", "`new Lift`"),
        (table("amend wind", "Wind | «Push: text»", "Calm | 2"), "house-rule", "type"),
        (table("amend wind", "Wind | new «Push»", "Calm | 2"), "duplicate", "Remove `new`"),
        (table("amend wind", "Wind | «New Lift»", "Calm | 2"), "unknown-name", "lower case"),
        (table("amend wind", "Wind | Push", "Calm | «strong»"), "type", "text"),
        (table("amend wind", "Wind | Push", "Calm | 2", "«Calm» | 3"), "duplicate", "twice"),
        (table("amend boat", "Boat | Cost", "«Barge» | 2"), "unknown-name", "`new Barge`"),
        (table("amend boat", "Boat | Cost", "«New Barge» | 2"), "unknown-name", "`new Barge`"),
        (table("amend boat", "Boat | Cost", "«new Skiff» | 2"), "duplicate", "Remove `new`"),
        (table("amend haul", "d6 | Fish", "new «3–4» | 2"), "overlap", "for 3"),
    ],
)
def test_a_faulty_house_rule(changes, code, words):
    rejected(HOUSE + changes, code, words, base=BASE)


def test_the_result_is_checked_as_a_whole():
    longer = table("replace ladder wind", "Wind | Push", "Calm | 1", "Gusty | 3", "Storm | 5")
    rejected(HOUSE + longer, "gap", "Storm", base=BASE.replace("table leg", "table «leg»"))


def test_replace_needs_a_base():
    rejected("replace value «bonus» = 2", "house-rule", "`extends")


def test_a_name_without_a_suffix_finds_a_shipped_ruleset_unless_one_is_beside():
    house = block('ruleset "House"', 'extends "d6_vehicles"')
    assert "move" in [item.head.name for item in checked(house).declarations]
    assert checked(house, d6_vehicles=BASE).die == 8


def test_included_files_share_their_names_and_are_read_once():
    head = block('ruleset "Whole"', 'include "a"', 'include "b.rules"', 'include "./a.rules"')
    parts = {"a": "value a = b + c\n", "b": "value b = 2\n"}
    passes(head + "value c = 1\n" + expecting("a is 3"), **parts)


def test_a_file_that_the_base_includes_is_read_once():
    base = block('ruleset "Base"', 'include "part"')
    passes(HOUSE + '  include "part"\n' + expecting("a is 1"), base=base, part="value a = 1\n")


def test_a_path_is_relative_to_the_file_that_names_it():
    files = {
        "core/base": block('ruleset "Base"', 'include "part"'),
        "core/part": "value a = 1\n",
        "part": "value a = 2\n",
    }
    passes(block('ruleset "House"', 'extends "core/base.rules"') + expecting("a is 1"), **files)


@pytest.mark.parametrize(
    ("lines", "others", "code"),
    [
        (['«extends "game"»'], {}, "cycle"),
        (['«include "game"»'], {}, "cycle"),
        (['extends "a"'], {"a": 'ruleset "A"\n  «extends "game"»\n'}, "cycle"),
        (['include "a"'], {"a": 'ruleset "A"\n  «include "game"»\n'}, "cycle"),
        (['«include "a"»'], {"a": 'ruleset "A"\n'}, "file"),
        (['include «"gone"»', 'include «"lost"»'], {}, "file"),
        (['extends «"gone"»'], {}, "file"),
        (['extends "a"'], {"a": "«value a = 1»\n"}, "syntax"),
        (
            ['include "a"', 'include "b"'],
            {"a": "value v = 1\n", "b": "value «v» = 2\n"},
            "duplicate",
        ),
    ],
)
def test_files_that_do_not_fit_together(lines, others, code):
    rejected(block('ruleset "Game"', *lines), code, **others)


def test_what_the_base_leaves_unused_is_not_the_house_rules_concern():
    base = 'ruleset "Base"\nvalue idle = 1\n'
    assert analyse(HOUSE, base=base).diagnostics == []
