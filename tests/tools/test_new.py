"""`rules new`."""

import re
import shlex

import pytest
from support import ROOT, checked, problems, rules


def test_the_starter_is_sound_and_tidy(tmp_path):
    assert rules("new", "cliff_top", cwd=tmp_path).exit_code == 0
    text = (tmp_path / "rulesets" / "cliff_top.rules").read_text("utf-8")
    assert problems(text) == []
    assert rules("fmt", "--check", cwd=tmp_path).exit_code == 0


def test_the_tutorial_goes_on_from_the_starter(tmp_path):
    rules("new", "cliff_top", cwd=tmp_path)
    starter = (tmp_path / "rulesets" / "cliff_top.rules").read_text("utf-8")
    assert starter in (ROOT / "docs" / "tutorial.md").read_text("utf-8")


@pytest.mark.parametrize("name", ["cliff_top", "Tom's Tower"])
def test_the_next_steps_work_as_printed(tmp_path, name):
    printed = rules("new", name, cwd=tmp_path).stdout.splitlines()
    steps = [shlex.split(line, comments=True) for line in printed if line.startswith("  rules")]
    assert [step[1] for step in steps] == ["run", "run", "build", "print"]
    for step in steps:
        result = rules(*(word for word in step[1:] if word != "--watch"), cwd=tmp_path)
        assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    ("name", "file", "title"),
    [
        ("cliff_top", "cliff_top.rules", "Cliff Top"),
        ("cliff-top.rules", "cliff-top.rules", "Cliff Top"),
        ("Tom's RPG 2", "Tom's RPG 2.rules", "Tom's RPG 2"),
        ("état", "état.rules", "État"),
    ],
)
def test_the_name_gives_the_file_and_the_title(tmp_path, name, file, title):
    rules("new", name, cwd=tmp_path)
    assert checked((tmp_path / "rulesets" / file).read_text("utf-8")).head.title == title


@pytest.mark.parametrize("name", ["random", "class", "3d6", "_", "", "../up", "a/b", ".a", 'a"b'])
def test_a_name_that_cannot_be_built_is_refused(tmp_path, name):
    result = rules("new", name, cwd=tmp_path)
    assert result.exit_code == 2 and "game" in result.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["my_game", "My-Game"])
def test_nothing_is_overwritten_or_crowded_out(tmp_path, name):
    mine = tmp_path / "rulesets" / "my_game.rules"
    mine.parent.mkdir()
    mine.write_text("# mine")
    result = rules("new", name, cwd=tmp_path)
    assert result.exit_code == 1 and "my_game.rules` exists already" in result.stderr
    assert list(mine.parent.iterdir()) == [mine] and mine.read_text() == "# mine"


def test_a_file_in_the_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "rulesets").write_text("")
    result = rules("new", "my_game", cwd=tmp_path)
    assert result.exit_code == 1 and "`rulesets` cannot be made" in result.stderr


@pytest.mark.parametrize("command", ["new", "fmt", "import"])
def test_help_has_an_example(command):
    assert re.search(f"Examples?:\n    rules {command} ", rules(command, "--help").stdout)
