"""`rules fix`: what it changes, what it says, and what it leaves as it is."""

import json

import pytest
from support import rules, schema

OLD = """ruleset "Game"
  die d6
# Ten times as much.
rule loot()   # of a hoard
  roll coins = 2D * 10  # copper
  give share = 30% * 2
"""
NEW = OLD.replace("2D * 10", "10 * 2D").replace("30% * 2", "30% / 100% * 2")


@pytest.fixture
def game(tmp_path):
    (path := tmp_path / "game.rules").write_text(OLD)
    return path


def test_it_says_what_it_changed_and_the_other_reading(game):
    result = rules("fix", game.name, cwd=game.parent)
    assert (result.exit_code, game.read_text()) == (0, NEW)
    assert result.stdout.splitlines()[:4] == [
        "game.rules:5: `2D * 10` could be 20D, or 10 times the total",
        "  - roll coins = 2D * 10  # copper",
        "  + roll coins = 10 * 2D  # copper",
        "  If that is not what you meant: For 10 times the total, write `2d6 * 10`.",
    ]
    assert "Fixed 2 places in 1 file" in result.stdout


def test_a_second_run_touches_nothing(game):
    rules("fix", game)
    written = game.stat()
    assert "Nothing needs fixing" in rules("fix", game).stdout
    assert game.stat().st_ino == written.st_ino


def test_check_changes_nothing_and_fails(game):
    assert (rules("fix", "--check", game).exit_code, game.read_text()) == (1, OLD)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\r\n", 3),
        lambda text: "\ufeff" + text.rstrip(),
        lambda text: text.replace("  ", "\t"),
    ],
    ids=["Windows", "old Mac", "mixed", "a byte order mark and no last line end", "tabs"],
)
def test_the_file_stays_as_it_was_saved(game, saved):
    game.write_bytes(saved(OLD).encode())
    assert rules("fix", game).exit_code == 0
    assert game.read_bytes() == saved(NEW).encode()


def test_an_aligned_table_stays_aligned(game):
    game.write_text('ruleset "Game"\nchoice arm\n  | Arm | Reach |\n  | Bow | 80/320 |\n')
    rules("fmt", game)
    rules("fix", game)
    assert "= 80/320" in game.read_text() and rules("fmt", "--check", game).exit_code == 0


def test_parts_and_bases_are_fixed_with_the_file_that_needs_them(game):
    (part := game.with_name("part.rules")).write_text("value half = 25% * 2\n")
    (house := game.with_name("house.rules")).write_text(
        'ruleset "House"\n  extends "game.rules"\n  include "part.rules"\n'
    )
    assert rules("fix", house).exit_code == rules("check", house).exit_code == 0
    assert (game.read_text(), part.read_text()) == (NEW, "value half = 25% / 100% * 2\n")


def test_other_mistakes_are_left_and_named(game):
    game.write_text(OLD + "value toll = tol\n")
    result = rules("fix", game)
    assert (result.exit_code, game.read_text()) == (1, NEW + "value toll = tol\n")
    assert "That leaves 1 error" in result.stdout


def test_check_points_to_it_and_gives_the_same_edits_as_data(game):
    assert "`rules fix` keeps their meaning" in rules("check", game).stderr
    report = json.loads(rules("check", game, "--json").stdout)
    schema("check").validate(report)
    other, earlier = report["diagnostics"][0]["fixes"]
    assert (other["keeps_meaning"], earlier["keeps_meaning"]) == (False, True)
    place = {"line": 5, "column": 16, "end_line": 5, "end_column": 23}
    assert earlier["edits"] == [place | {"text": "10 * 2D"}]
