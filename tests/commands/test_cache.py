"""A cache never changes an answer, whether it is fresh, stale, damaged or someone else's."""

import os
import pickle
import subprocess
import sys
from dataclasses import replace
from hashlib import sha256

import pytest
from support import ROOT, checked, rules

from rules_dsl import compiler
from rules_dsl.codegen.python.module import python_module
from rules_dsl.lower.ruleset import lower
from rules_dsl.project import cache, reader
from rules_dsl.questions import scenarios

BASE = 'ruleset "Base"\nvalue fare = {}\nrule pay()\n  give coins = max(fare, 0)\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "base.rules").write_text(BASE.format(1))
    (tmp_path / "game.rules").write_text('ruleset "Ours"\n  extends "base"\n')
    assert paid(tmp_path) == "1"
    return tmp_path


def paid(folder):
    return rules("run", "game.rules", "pay", cwd=folder).stdout.removeprefix("coins").strip()


def entry_in(folder):
    (entry,) = (folder / "cache" / "rules-dsl").iterdir()
    return entry


def test_an_unchanged_game_is_not_compiled_again(folder):
    listing = "import sys; from rules_dsl.cli import main; main(standalone_mode=False); "
    listing += "print({'lark', 'rules_dsl.check', 'rules_dsl.syntax'} & {*sys.modules})"
    command = [sys.executable, "-c", listing, "run", "game.rules", "pay"]
    assert subprocess.check_output(command, cwd=folder, text=True) == "coins  1\nset()\n"


def test_a_change_of_the_same_size_and_time_is_seen(folder):
    before = (base := folder / "base.rules").stat()
    base.write_text(BASE.format(2))
    os.utime(base, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert paid(folder) == "2"


def test_a_link_that_leads_elsewhere_is_seen(folder):
    for fare in (3, 4):
        (folder / f"fare_{fare}.rules").write_text(BASE.format(fare))
        (folder / "base.rules").unlink()
        (folder / "base.rules").symlink_to(f"fare_{fare}.rules")
        assert paid(folder) == str(fare)


def test_a_new_file_that_hides_a_shipped_base_is_seen(folder):
    (folder / "game.rules").write_text('ruleset "Ours"\n  extends "range_vehicles"\n')
    assert rules("run", "game.rules", "pay", cwd=folder).exit_code == 2
    (folder / "range_vehicles.rules").write_text(BASE.format(5))
    assert paid(folder) == "5"


def test_a_base_that_is_gone_is_an_error(folder):
    (folder / "base.rules").unlink()
    assert "there is no file `base`" in rules("run", "game.rules", "pay", cwd=folder).stderr


def test_damage_anywhere_is_ignored(folder):
    whole = entry_in(folder).read_bytes()
    flipped = [bytearray(whole) for _ in range(20)]
    for number, damaged in enumerate(flipped):
        damaged[number * len(whole) // 20] ^= 1
    for damaged in (b"", whole[:32], whole[:-1], whole + b".", *flipped):
        entry_in(folder).write_bytes(damaged)
        assert paid(folder) == "1"


def forge(folder):
    """Put a game that pays 9 in the entry's place, under a checksum that fits."""
    place = f"game.rules\0{folder / 'game.rules'}".encode()
    payload = pickle.dumps(([], replace(checked(BASE.format(9)), new_variants=None)))
    entry_in(folder).write_bytes(
        sha256(place + cache._compiler_stamp() + payload).digest() + payload
    )
    assert paid(folder) == "9"


def test_an_entry_is_its_users_alone(folder, monkeypatch):
    entry = entry_in(folder)
    assert (entry.stat().st_mode & 0o777, entry.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    forge(folder)
    entry.chmod(0o620)
    assert paid(folder) == "1"
    forge(folder)
    monkeypatch.setattr(os, "geteuid", lambda: entry.stat().st_uid + 1)
    assert paid(folder) == "1"


def test_another_compiler_does_not_use_it(folder, monkeypatch):
    forge(folder)
    monkeypatch.setattr(sys, "version", "another")
    assert paid(folder) == "1"


def test_a_cache_that_cannot_be_written_is_no_obstacle(folder, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "base.rules"))
    assert paid(folder) == paid(folder) == "1"


def test_only_the_latest_games_are_kept(folder, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_ENTRIES", 3)
    for number in range(6):
        (path := folder / f"game_{number}.rules").write_text(BASE.format(number))
        cache.cached_ruleset(str(path))
    assert len([*(folder / "cache" / "rules-dsl").iterdir()]) == 3


@pytest.mark.parametrize("path", sorted((ROOT / "rulesets").glob("*.rules")), ids=lambda p: p.stem)
def test_a_kept_game_gives_the_same_engine(folder, path):
    cache.cached_ruleset(str(path))
    fresh, kept = reader.load_ruleset(path), cache.cached_ruleset(str(path))
    assert python_module(lower(kept)) == python_module(lower(fresh))


GAME = """ruleset "Boats"
  die d6
measure length: m, km = 1000 m
value bonus = 1
ladder wind
  | Wind | Push |
  | Calm | 0    |
  | Gale | 2    |
record boat
  | Boat  | Sail |
  | Skiff | 2D   |
table drift(wind)
  | Wind | Way  |
  | Calm | 1 km |
  | Gale | 3 km |
random cargo(hp: whole = 1)
  | d2 | Cargo       |
  | 1  | {hp} crates |
  | 2  | {crew}      |
random crew "Hands"
  | d2 | Hand |
  | 1  | Ann  |
  | 2  | Bo   |
rule sail(wind, boat = Skiff)
  > Sail on.
  roll total = boat.sail
  give way = (total + wind.push + bonus) * drift(wind)
rule toss()
  roll total = d2
chart "Way"
  rows wind in wind
  run sail(wind)
  show average(way)
chart "Toss"
  rows n in 1..2
  run toss()
  show chance(total >= n)
example "Cargo"
  run cargo()
  rolled total = 1
  expect total is 1
example "Calm"
  run sail(Calm)
  rolled total = 4
  expect way > 1 m
"""
# Each edit, with the charts and examples that it can reach.
EDITS = [
    ("Sail on.", "Sail away.", ""),
    ("value bonus", "# A comment.\n\nvalue bonus", ""),
    ("bonus = 1", "bonus = 2", "Way Calm"),
    ("1000 m", "900 m", "Way Calm"),
    ("| 2    |\nrecord", "| 3    |\nrecord", "Way Calm"),
    ("2D ", "3D ", "Way Calm"),
    ("3 km", "4 km", "Way Calm"),
    ("total = d2", "total = d3", "Toss"),
    ("| Bo   |", "| Cy   |", "Cargo"),
    ("n in 1..2", "n in 1..3", "Toss"),
    ("die d6", "die d8", "Way Toss Cargo Calm"),
    ("Sail on.", "Mind your HP.", "Way Toss Cargo Calm"),
]


@pytest.mark.parametrize(("old", "new", "reached"), EDITS)
def test_only_figures_that_an_edit_reaches_are_worked_out_again(monkeypatch, old, new, reached):
    memo, titles, edited = {}, [], checked(GAME.replace(old, new))
    compiler.outputs(before := checked(GAME), compiler.run_examples(before, None, memo)[0])
    expected = compiler.outputs(edited, compiler.run_examples(edited)[0])
    for name in ("chart_figures", "ExampleRunner"):
        work = getattr(scenarios, name)
        monkeypatch.setattr(
            scenarios, name, lambda *a, w=work: titles.append(a[2].head.title) or w(*a)
        )
    figures, failures = compiler.run_examples(edited, None, memo)
    assert not failures and compiler.outputs(edited, figures) == expected
    assert " ".join(titles) == reached


def test_an_example_that_fails_goes_on_failing():
    memo, failing = {}, checked(GAME.replace("way > 1 m", "way < 1 m"))
    compiler.run_examples(checked(GAME), None, memo)
    for _ in range(2):
        assert [found.code for found in compiler.run_examples(failing, None, memo)[1]] == [
            "example"
        ]
