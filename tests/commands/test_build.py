"""`rules build`, `check` and `test`."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator
from support import ROOT, SAMPLES, rules, schema

OUTPUTS = [
    f"sky_race.{end}" for end in ("d.mts", "html", "json", "md", "mjs", "py", "reference.md")
]
HOSTING = [f"rules-screens.{end}" for end in ("js", "png", "webmanifest")]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "rulesets").mkdir()
    shutil.copy(SAMPLES / "sky_race.rules", tmp_path / "rulesets")
    return tmp_path


def edit(project, old, new):
    path = project / "rulesets" / "sky_race.rules"
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def written(project):
    files = (project / "generated").iterdir()
    return {path.name: path.read_text("utf-8", "replace") for path in files}


def test_a_build_writes_five_files_and_an_index(project):
    assert rules("build", cwd=project).exit_code == 0
    assert sorted(written(project)) == ["README.md", "index.html", *HOSTING, *OUTPUTS]


def test_one_number_changes_the_engine_and_the_sheet_together(project):
    edit(project, "6D+1 ", "7D+2 ")
    rules("build", cwd=project)
    files = written(project)
    assert "Code(7, 2)" in files["sky_race.py"] and "7D+2" in files["sky_race.md"]


@pytest.mark.parametrize(("old", "new"), [("11–15", "11–1"), ("damage is 15", "damage is 16")])
def test_a_failed_build_leaves_the_last_outputs(project, old, new):
    rules("build", cwd=project)
    before = written(project)
    edit(project, "Flags stir", "Flags move")
    edit(project, old, new)
    result = rules("build", cwd=project)
    assert result.exit_code == 1 and new in result.stderr
    assert written(project) == before


def test_check_writes_nothing_and_names_what_is_stale(project):
    assert rules("build", "--check", cwd=project).exit_code == 1
    assert not (project / "generated").exists()
    rules("build", cwd=project)
    assert rules("build", "--check", cwd=project).exit_code == 0
    before = written(project)
    edit(project, "Flags stir", "Flags move")
    result = rules("build", "--check", cwd=project)
    assert result.exit_code == 1 and "sky_race.md is stale" in result.stderr
    assert written(project) == before


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_file_that_no_build_wrote_is_never_overwritten(project, name):
    (project / "generated").mkdir()
    (project / "generated" / name).write_text("mine")
    result = rules("build", cwd=project)
    assert result.exit_code == 1 and f"{name}` is in the way" in result.stderr
    assert written(project) == {name: "mine"}


def test_the_user_s_own_readme_stays(project):
    (project / "README.md").write_text("mine")
    assert rules("build", "--out", ".", cwd=project).exit_code == 0
    assert (project / "README.md").read_text() == "mine"


@pytest.mark.parametrize("name", [name for name in HOSTING if not name.endswith(".png")])
def test_a_file_of_the_hosting_is_kept_up_unless_it_is_the_user_s_own(project, name):
    rules("build", cwd=project)
    file = project / "generated" / name
    built = file.read_bytes()
    file.write_bytes(built + b"older")
    assert f"{name} is stale" in rules("build", "--check", cwd=project).stderr
    assert rules("build", cwd=project).stderr == "" and file.read_bytes() == built
    file.write_bytes(b"mine")
    assert rules("build", cwd=project).exit_code == 0 and file.read_bytes() == b"mine"
    assert rules("build", "--check", cwd=project).exit_code == 0


def test_the_index_keeps_rulesets_that_were_built_before(project):
    rules("build", cwd=project)
    rules("build", SAMPLES / "sky_race_house.rules", cwd=project)
    assert "sky_race.md" in written(project)["README.md"]
    assert "sky_race_house.md" in written(project)["README.md"]


def test_an_output_folder_that_cannot_be_made(project):
    result = rules("build", "--out", "rulesets/sky_race.rules/out", cwd=project)
    assert result.exit_code == 1 and "--out" in result.stderr


def test_a_closed_pipe_is_not_blamed_on_the_output_folder(project):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "rules_dsl", "build"]
    result = subprocess.run(command, cwd=project, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert result.stderr == b""


def test_an_included_file_gets_no_outputs(project):
    (project / "rulesets" / "extras.rules").write_text("choice mood: Glad, Sad\n")
    edit(project, "  die d6", '  die d6\n  include "extras.rules"')
    assert rules("build", cwd=project).exit_code == 0
    assert sorted(written(project)) == ["README.md", "index.html", *HOSTING, *OUTPUTS]


def test_a_stem_becomes_a_module_name(tmp_path):
    (tmp_path / "My Game-2.rules").write_text('ruleset "Mine"\n')
    rules("build", ".", cwd=tmp_path)
    assert (tmp_path / "generated" / "my_game_2.py").exists()


@pytest.mark.parametrize("stems", [["5e"], ["class"], ["random"], ["my game", "my-game"]])
def test_a_stem_that_python_could_not_import_is_an_error(tmp_path, stems):
    for stem in stems:
        (tmp_path / f"{stem}.rules").write_text('ruleset "Mine"\n')
    result = rules("build", ".", cwd=tmp_path)
    assert result.exit_code == 1 and "Rename" in result.stderr


@pytest.mark.parametrize("command", ["build", "check", "test", "fmt"])
def test_a_path_that_is_not_there_is_a_wrong_command_line(tmp_path, command):
    result = rules(command, cwd=tmp_path)
    assert result.exit_code == 2 and "rules new" in result.stderr


def test_a_file_that_is_not_utf_8_is_shown_at_its_first_odd_byte(tmp_path):
    (tmp_path / "old.rules").write_bytes('ruleset "Old"\r\n> café\r\n'.encode("cp1252"))
    result = rules("check", "old.rules", cwd=tmp_path)
    assert result.exit_code == 1 and "old.rules:2:6" in result.stderr and "UTF-8" in result.stderr


def test_check_as_json(project):
    edit(project, "| 5–9 ", "| 6–9 ")
    result = rules("check", "--json", cwd=project)
    report = json.loads(result.stdout)
    schema("check").validate(report)
    (problem,) = report["diagnostics"]
    assert (problem["code"], problem["line"], problem["column"]) == ("gap", 54, 14)
    assert (result.exit_code, result.stderr) == (1, "")


def test_warnings_alone_exit_0(project):
    edit(project, "value longest_leg", "value spare = 1\nvalue longest_leg")
    result = rules("check", cwd=project)
    assert result.exit_code == 0 and "warning[unused]" in result.stderr


def test_a_failed_example_shows_its_line_and_both_values(project):
    edit(project, "outcome is Scrape", "outcome is Crash")
    result = rules("test", cwd=project)
    assert result.exit_code == 1 and "3 examples passed, 1 failed" in result.stdout
    assert "expected `outcome` to be Crash, but it is Scrape" in result.stderr
    assert "88│   expect outcome is Crash and distance is 75 m" in result.stderr


@pytest.mark.parametrize("path", sorted((ROOT / "schemas").iterdir()), ids=lambda path: path.name)
def test_each_schema_is_one(path):
    Draft202012Validator.check_schema(json.loads(path.read_bytes()))


@pytest.fixture
def document(project):
    rules("build", cwd=project)
    return json.loads(written(project)["sky_race.json"])


def test_the_json_holds_sets_tables_and_signatures(document):
    schema("ruleset").validate(document)
    named = {item["name"]: item for kind in ("sets", "tables", "rules") for item in document[kind]}
    assert named["throttle"]["members"][0] == {
        "name": "Idle",
        "cells": {"multiplier": 0.5, "crash_damage": "1D"},
    }
    assert named["mooring_fee"]["rows"][1]["cells"] == {"fee": {"formula": "= ceil(tonnage / 2)"}}
    assert named["mooring_fee"]["rows"][1]["keys"]["tonnage"]["ranges"] == [
        {"low": 11, "high": None}
    ]
    assert named["dock"]["outputs"][0] == {"name": "hands", "type": "pool", "roll": True}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda document: document.update(format=2),
        lambda document: document.update(extra=1),
        lambda document: document.pop("rules"),
        lambda document: document["sets"][0].update(kind="list"),
        lambda document: document["sets"][0].update(members=[]),
        lambda document: document["tables"][0]["rows"][0].pop("keys"),
        lambda document: document["rules"][0]["inputs"][0].update(type=3),
    ],
)
def test_the_schema_rejects_a_wrong_file(document, spoil):
    spoil(document)
    assert not schema("ruleset").is_valid(document)


@pytest.mark.parametrize(
    "text",
    [
        "# Notes\n\nEach file here says `Generated by rules-dsl`.\n",
        "Generated by rules-dsl. Ask before you change these.\n",
        "<!-- Generated by rules-dsl is what the others say. This is mine. -->\n",
        "# Mine\n<!-- Generated by rules-dsl. Each build writes this file again. -->\n",
    ],
)
@pytest.mark.parametrize(("name", "status"), [("README.md", 0), ("sky_race.md", 1)])
def test_a_file_that_only_quotes_the_mark_stays(project, text, name, status):
    (project / "generated").mkdir()
    (project / "generated" / name).write_text(text)
    assert rules("build", cwd=project).exit_code == status
    assert written(project)[name] == text


def test_outputs_that_an_editor_saved_again_are_still_ours(project):
    rules("build", cwd=project)
    before = written(project)
    for name, text in before.items():
        if not name.endswith(".png"):
            (project / "generated" / name).write_text(text + "\n", "utf-8-sig", newline="\r\n")
    assert rules("build", cwd=project).exit_code == 0
    assert written(project) == before


def test_an_icon_that_has_been_painted_over_stays(project):
    rules("build", cwd=project)
    icon = project / "generated" / "rules-screens.png"
    icon.write_bytes(painted := icon.read_bytes()[:1000])
    assert rules("build", cwd=project).exit_code == 0 and icon.read_bytes() == painted


@pytest.mark.parametrize("arguments", [[], ["--check"], ["rulesets/cup.rules"]])
def test_the_outputs_of_a_renamed_ruleset_get_a_warning(project, arguments):
    rules("build", cwd=project)
    (project / "rulesets" / "sky_race.rules").rename(project / "rulesets" / "cup.rules")
    rules("build", cwd=project)
    result = rules("build", *arguments, cwd=project)
    assert result.exit_code == 0
    assert "warning: `generated` holds outputs of `sky_race`" in result.stderr
    assert all(name in result.stderr and name in written(project) for name in OUTPUTS)
    for name in OUTPUTS:
        (project / "generated" / name).unlink()
    assert rules("build", cwd=project).stderr == ""
    assert "sky_race" not in written(project)["README.md"]


def test_the_outputs_of_a_ruleset_that_became_a_part_get_a_warning(project):
    extras = project / "rulesets" / "extras.rules"
    extras.write_text('ruleset "Extras"\n')
    rules("build", cwd=project)
    extras.write_text("choice mood: Glad, Sad\n")
    edit(project, "  die d6", '  die d6\n  include "extras.rules"')
    assert "outputs of `extras`" in rules("build", cwd=project).stderr


def test_a_neighbour_a_picture_and_one_s_own_file_are_no_leftovers(project):
    (project / "rulesets" / "cup.rules").write_text('ruleset "Cup"\n')
    rules("build", cwd=project)
    rules("odds", "sky_race", "dock", "crew=2", "--svg", "generated/dock.svg", cwd=project)
    (project / "generated" / "notes.md").write_text("mine")
    assert "dock.svg" in written(project)
    assert rules("build", "rulesets/cup.rules", cwd=project).stderr == ""


def test_only_check_holds_the_json_to_its_schema(project, monkeypatch):
    monkeypatch.setattr("rules_dsl.publish.json.ruleset_json", lambda ruleset: "{}")
    assert rules("build", cwd=project).exit_code == 0
    result = rules("build", "--check", cwd=project)
    assert result.exit_code == 1 and "breaks the schema" in result.stdout


def test_the_json_of_every_sample_fits_the_schema(tmp_path):
    folders = SAMPLES, ROOT / "tests" / "inputs" / "accept"
    assert rules("build", *folders, "--out", tmp_path).exit_code == 0
    documents = [json.loads(path.read_bytes()) for path in tmp_path.glob("*.json")]
    assert len(documents) >= 10
    for document in documents:
        schema("ruleset").validate(document)


@pytest.mark.parametrize(
    ("typed", "hint"), [("bulid", "Did you mean `build`?"), ("xyzzy", "Choose from new, check")]
)
def test_a_mistyped_command_gets_a_suggestion(typed, hint):
    result = rules(typed)
    assert result.exit_code == 2 and hint in result.stderr
