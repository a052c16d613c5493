"""Control and direction characters get a warning, and reach no reader."""

import json
import re
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from pypdf import PdfReader
from support import analyse, rules

from rules_dsl.cli import main

CONTROL_CHARACTERS = "\x07\x1b\x7f\x9b\u202a\u202e\u2066\u2069"
NEEDED = "a\u200eb\u200fc\u200dd\u200ce"
CELL = f"x{CONTROL_CHARACTERS}\x1b[31my"
SHOWN = "x" + "\ufffd" * 9 + "[31my"
GAME = f"""ruleset "Title {CELL}"
  version "{CELL}"
  > A note {CELL} and &#x202e; too.
choice mood: Calm, "Odd {CELL}"
table omen(face: 1..2): text "Omens {CELL}"
  | Face | Omen |
  | 1 | {CELL} |
  | 2 | {NEEDED} |
rule read(feeling: mood) "Read {CELL}"
  roll face = d2
  require feeling is Calm, "No {CELL}"
  give sign = omen(face)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("steering")
    (path / "game.rules").write_text(GAME, "utf-8")
    (path / "plain.rules").write_text(GAME.replace(CELL, "z"), "utf-8")
    assert rules("build", "game.rules", cwd=path).exit_code == 0
    return path


def is_harmless(text):
    return not set(text) & set(CONTROL_CHARACTERS)


@pytest.mark.parametrize("character", [*CONTROL_CHARACTERS, "\u2028"], ids=ascii)
def test_each_line_gets_one_warning_in_an_included_file_too(character):
    part = f'# a{character}b{character}\nsection "Fine"\n  > c{character}'
    analysis = analyse(f'ruleset "A{character}"\n  include "part"\n', part=part)
    assert analysis.ruleset
    assert [(d.file, d.line, d.column, d.code) for d in analysis.diagnostics] == [
        ("game.rules", 1, 11, "misleading"),
        ("part.rules", 1, 4, "misleading"),
        ("part.rules", 3, 6, "misleading"),
    ]
    assert f"U+{ord(character):04X}" in analysis.diagnostics[0].message


def test_tabs_and_the_marks_that_scripts_need_get_none():
    assert analyse(f'ruleset "{NEEDED}"\n  > a\tb\r\n').diagnostics == []


@pytest.mark.parametrize(
    "command",
    [
        "check game.rules",
        "run game",
        "run game omen face=1",
        "run game read",
        "run game read feeling=Glad",
        "run game read feeling=Calm --rolled face=1 --explain",
        "odds game read feeling=Calm",
        "diff plain game",
    ],
)
def test_only_our_own_colours_steer_the_terminal(folder, command, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.delenv("NO_COLOR", raising=False)
    output = CliRunner().invoke(main, command.split(), color=True).output
    assert SHOWN in output
    assert is_harmless(re.sub(r"\x1b\[[0-9]+m", "", output))


@pytest.mark.parametrize("name", ["game.md", "game.reference.md", "game.html", "README.md"])
def test_a_sheet_shows_where_they_stood(folder, name):
    text = (folder / "generated" / name).read_text("utf-8")
    assert is_harmless(text) and SHOWN in text.replace("\\", "")
    assert name == "README.md" or NEEDED in text


def test_the_pdf_shows_where_they_stood(folder):
    assert rules("print", "game", cwd=folder).exit_code == 0
    (pdf,) = folder.rglob("*.pdf")
    text = PdfReader(pdf).pages[0].extract_text()
    assert "\ufffd" * 9 in text


def test_json_and_the_engine_keep_them_as_escapes(folder):
    built = (folder / "generated" / "game.json").read_text("utf-8")
    printed = rules("run", "game", "omen", "face=1", "--json", cwd=folder).stdout
    assert is_harmless(built + printed + (folder / "generated" / "game.py").read_text("utf-8"))
    assert json.loads(built)["version"] == json.loads(printed) == CELL


def test_odds_as_csv_and_as_a_picture(folder):
    command = ["odds", "game", "read", "feeling=Calm", "--csv", "--svg", "odds.svg"]
    table = rules(*command, cwd=folder).stdout
    picture = "".join(ElementTree.parse(folder / "odds.svg").getroot().itertext())
    for text in table, picture:
        assert is_harmless(text) and SHOWN in text and NEEDED in text
