"""`rules diff`."""

import json

import pytest
from support import SAMPLES, rules, schema

RACE = SAMPLES / "sky_race.rules"


@pytest.fixture
def diff(tmp_path):
    def run(*edits):
        text = RACE.read_text("utf-8")
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "race (2).rules").write_text(text, "utf-8")
        result = rules("diff", RACE, tmp_path / "race (2).rules", "--json")
        assert result.exit_code == 0, result.stderr
        schema("diff").validate(document := json.loads(result.stdout))
        return [
            [(c["name"], c["place"], c["old"], c["new"]) for c in part]
            for part in document.values()
        ]

    return run


def test_the_rows_of_a_handout_are_matched_as_lines(tmp_path):
    for name, rows in ("old", ["Dusk", "Night", "Dawn"]), ("new", ["Noon", "Dusk", "Night", "Six"]):
        text = 'ruleset "R"\nhandout "Watch"\n  | Hour |\n' + "".join(
            f"  | {row} |\n" for row in rows
        )
        (tmp_path / f"{name}.rules").write_text(text, "utf-8")
    document = json.loads(rules("diff", "old", "new", "--json", cwd=tmp_path).stdout)
    schema("diff").validate(document)
    assert [(c["kind"], c["place"], c["old"], c["new"]) for c in document["changes"]] == [
        ("handout", "row 1", None, "Noon"),
        ("handout", "row 4", "Dawn", "Six"),
    ]


def test_layout_spelling_order_and_notes_are_no_change(diff):
    idle = "  | Idle     | any           | no        | 0     |\n"
    storm = "  | Flat-Out | Storm         | yes       | 0     |\n"
    assert diff(
        ("2 km", "2000 m"),
        ("| 6–10   |", "|6 to 10|"),
        ("×1/2", "0.5"),
        (idle, ""),
        (storm, storm + idle),
        ("Calm, Breezy", "Breezy, Calm"),
        ("Pick a throttle", "Choose a throttle"),
        ("give outcome = mishap(missed_by)", "# Then\n  give outcome = (mishap( missed_by ))"),
    ) == [[], []]


@pytest.mark.parametrize(
    ("edit", "change"),
    [
        (("reckless_bonus = 1D", "reckless_bonus = 2D"), ("reckless_bonus", "", "1D", "2D")),
        (("| +2 ", "| +3 "), ("trait", "Nimble, bonus", "+2", "+3")),
        (("| 90% |", "| 95% |"), ("stunt_risk", "Dive | 1", "90%", "95%")),
        (("  | Old ", "  | Tiny | 1 | Wee |\n  | Old "), ("trait", "Tiny", None, "1 | Wee")),
        (("crew: 1..8", "crew: 1..9"), ("dock", "input crew", "1..8", "1..9")),
        (("hex = 50 m", "hex = 60 m"), ("length", "unit hex", "50 m", "60 m")),
        (('ruling "Storm', 'value extra = 3\nruling "Storm'), ("extra", "", None, "3")),
    ],
)
def test_one_edit_is_one_change(diff, edit, change):
    assert diff(edit)[0] == [change]


def test_a_row_that_moves_its_edge(diff):
    changes, _ = diff(
        ("| 1–10    | 5 ", "| 1–12    | 5 "), ("| 11+     | = ceil", "| 13+     | = ceil")
    )
    assert changes[0] == ("mooring_fee", "the row for 5", "Moored | 1–10", "Moored | 1–12")
    assert len(changes) == 2


def test_a_changed_step_is_told_in_words(diff):
    ((name, place, old, new),) = diff(("highest(hands) >= 4", "highest(hands) >= 5"))[0]
    assert (name, place) == ("dock", "line 147")
    assert "at least 4" in old and "at least 5" in new


def test_what_a_change_does_to_a_chart(diff):
    # Four dice reach 11 in 1,090 of 1,296 ways, and 12 in 986.
    _, figures = diff(("| 6–10 ", "| 6–11 "), ("| 11–15 ", "| 12–15 "))
    chart = "Chance of a clean leg, flat out"
    assert (chart, "skill 4D, wind Breezy", "84%", "76%") in figures
    assert ("Three dice in gusts are an even bet", "the example", "passes", "fails") in figures


def test_the_base_s_examples_are_tried_on_a_house_ruleset(tmp_path):
    amendment = "amend mishap\n  | Mishap | Moved |\n  | Scrape | 1/2 |\n"
    house = f'ruleset "House"\n  extends "{RACE}"\n{amendment}'
    (tmp_path / "house.rules").write_text(house, "utf-8")
    lines = rules("diff", RACE, tmp_path / "house.rules").stdout.splitlines()
    assert lines[:2] == ["bands mishap", "  Scrape, moved: 1/4 → 1/2"]
    assert "  leg, distance: 75 m → 150 m" in lines


def test_a_file_with_errors_is_not_compared(tmp_path):
    (tmp_path / "bad.rules").write_text('ruleset "Bad"\nvalue a =\n')
    result = rules("diff", RACE, tmp_path / "bad.rules")
    assert result.exit_code == 1 and "bad.rules:2" in result.stderr
