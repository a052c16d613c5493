"""What was written against commit 5d9b170 keeps working: its rule files, and programs.

`record.py` took the answers from that commit. Today's may differ only by having more keys.
"""

import json
import re
import shutil

import pytest
from asking import GAMES, HERE, Built, Program, ask_command, flags, recorded, run
from support import ROOT

import rules_dsl

SHIPPED = ["d6_vehicles", "d6_wild_die", "gear_vehicles", "range_vehicles"]
DECLARATIONS = ["measures", "values", "sets", "tables", "rules"]
PROSE = ["title", "notes", "hidden", "version", "source", "license", "extends"]


def reworded(then):
    """A pool may now mix its dice, so its refusal no longer says otherwise."""
    return then.replace("dice of one kind with", "dice with") if type(then) is str else then


def changes(then, now, place=""):
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then:
            if key in now:
                yield from changes(then[key], now[key], f"{place}/{key}")
            else:
                yield f"{place}/{key} is lost: it was {then[key]!r}, and there is {now!r:.300}"
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from changes(*pair, f"{place}/{index}")
    elif type(then) is not type(now) or now not in (then, reworded(then)):
        yield f"{place} was {then!r}, and is {now!r}"


def assert_kept(then, now):
    found = list(changes(then, now))
    assert then and not found, "\n".join([f"{len(found)} changes:", *found[:20]])


def assert_answers_kept(answers, program):
    assert_kept(answers, {question: program.ask(question) for question in answers})


def assert_commands_kept(commands, folder):
    then = {" ".join(words): answer for words, answer in commands}
    now = {" ".join(words): ask_command(words, folder) for words, _ in commands}
    assert_kept(then, now)


class Replay(Built):
    def __init__(self, name, folder, out):
        super().__init__(name, folder, out)
        self.folder, self.then = folder, recorded(name)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """The released rule files, after the one upgrade step."""
    folder = tmp_path_factory.mktemp("stored")
    shutil.copytree(HERE / "rulesets", folder / "rulesets")
    assert run(["fix"], folder).exit_code == 0
    return folder


@pytest.fixture(
    scope="module",
    params=[(name, None) for name in GAMES] + [(name, ROOT) for name in SHIPPED],
    ids=[f"released-{name}" for name in GAMES] + [f"today-{name}" for name in SHIPPED],
)
def replay(request, stored, tmp_path_factory):
    name, folder = request.param
    return Replay(name, folder or stored, tmp_path_factory.mktemp(name))


def test_a_build_writes_the_same_files(replay):
    assert_kept(replay.then["files"], replay.files)


def without_prose(item):
    return {key: part for key, part in item.items() if key not in PROSE}


def by_name(data):
    """A shipped game may gain declarations, move them and reword them."""
    named = {kind: {i["name"]: without_prose(i) for i in data[kind]} for kind in DECLARATIONS}
    return without_prose(data) | named


def test_the_json_of_a_build(replay):
    if replay.folder == ROOT:
        assert_kept(by_name(replay.then["data"]), by_name(replay.data))
    else:
        assert_kept(replay.then["data"], replay.data)


def about_the_game(replay, part):
    """An engine lacks the class of a kind of value that the game neither takes nor gives."""
    kinds = {"e.Dice": "dice", "e.Code": "code", "e.Range": "range of"}
    types = " ".join(re.findall(r'"type": "(.*?)"', json.dumps(replay.then["data"])))
    unused = [name for name, kind in kinds.items() if kind not in types]
    return {
        question: answer
        for question, answer in replay.then[part].items()
        if part != "names" or not any(name in question.replace("e, '", "e.") for name in unused)
    }


@pytest.mark.parametrize("part", ["names", "calls"])
def test_the_generated_module(replay, part):
    assert_answers_kept(about_the_game(replay, part), Program(replay.module))


@pytest.mark.parametrize("part", ["names", "calls", "odds"])
def test_the_loaded_game(replay, part):
    assert_answers_kept(about_the_game(replay, part), Program(replay.game.engine, replay.game))


def test_run_and_odds(replay):
    assert_commands_kept(replay.then["commands"], replay.folder)


def test_other_command_lines(stored):
    assert_commands_kept(recorded("command")["lines"], stored)


def test_the_flags_of_every_command():
    then = recorded("command")["flags"]
    assert_kept(then, {command: flags(command) for command in then})


def test_a_mistake_is_reported_in_the_same_fields(tmp_path):
    (path := tmp_path / "broken.rules").write_text('ruleset "Broken"\nvalue a = b\n', "utf-8")
    with pytest.raises(rules_dsl.RulesError) as raised:
        rules_dsl.load(file=path)
    (found,) = raised.value.diagnostics
    answer = ask_command(["check", str(path), "--json"])
    (printed,) = answer["json"]["diagnostics"]
    then = {"line": 2, "column": 11, "severity": "error", "code": "unknown-name"}
    assert_kept(then, {field: getattr(found, field) for field in then})
    assert_kept(then | {"message": found.message, "hint": found.hint}, printed)
    assert (answer["status"], printed["file"]) == (1, str(found.file))


@pytest.mark.parametrize(
    ("now", "is_kept"),
    [
        ({"a": [{"b": 1, "new": 2}], "new": 3}, True),
        ({"a": [{"b": 2}]}, False),
        ({"a": [{"b": True}]}, False),
        ({"a": [{"b": 1.0}]}, False),
        ({"a": [{}]}, False),
        ({"a": [{"b": 1}, {"b": 1}]}, False),
    ],
)
def test_only_a_new_key_is_no_change(now, is_kept):
    assert (list(changes({"a": [{"b": 1}]}, now)) == []) == is_kept
