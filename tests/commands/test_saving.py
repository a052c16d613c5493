"""A write that fails loses nothing, leaves nothing behind, and blames the right thing."""

import os
import resource
import stat
import subprocess
import sys

import pytest
from support import rules

UNTIDY = 'ruleset "Game"\nrule r()\n      roll face = d{}\n'
WRITERS = {
    "build": ["build"],
    "fmt": ["fmt"],
    "new": ["new", "other"],
    "print": ["print", "game"],
    "svg": ["odds", "game", "r", "--svg", "odds.svg"],
}


@pytest.fixture
def game(tmp_path):
    (tmp_path / "rulesets").mkdir()
    path = tmp_path / "rulesets" / "game.rules"
    path.write_text(UNTIDY.format(6))
    return path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def in_a_process(arguments, folder, **options):
    command = [sys.executable, "-B", "-m", "rules_dsl", *arguments]
    return subprocess.run(command, cwd=folder, stderr=subprocess.PIPE, text=True, **options)


def allow_only_tiny_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))


def test_a_fix_that_fails_half_way_changes_nothing(game, tmp_path):
    game.write_text(UNTIDY.format("6!kh1"))
    before = contents(tmp_path)
    failed = in_a_process(["fix"], tmp_path, preexec_fn=allow_only_tiny_files)
    assert "cannot be written" in failed.stderr and contents(tmp_path) == before


@pytest.mark.parametrize("writer", WRITERS)
def test_a_write_that_fails_half_way_changes_nothing(game, tmp_path, writer):
    if writer != "new":
        assert rules(*WRITERS[writer], cwd=tmp_path).exit_code == 0
    game.write_text(UNTIDY.format(8))
    before = contents(tmp_path)
    failed = in_a_process(
        WRITERS[writer], tmp_path, stdout=subprocess.PIPE, preexec_fn=allow_only_tiny_files
    )
    assert failed.returncode == 1 and "cannot be written: file too large" in failed.stderr
    assert contents(tmp_path) == before
    assert rules(*WRITERS[writer], cwd=tmp_path).exit_code == 0
    assert contents(tmp_path) != before


def test_a_new_file_has_the_usual_permissions_and_an_old_one_keeps_its_own(game, tmp_path):
    rules("build", cwd=tmp_path)
    sheet = tmp_path / "generated" / "game.md"
    assert sheet.stat().st_mode == game.stat().st_mode
    sheet.chmod(0o640)
    game.write_text(UNTIDY.format(8))
    rules("build", cwd=tmp_path)
    assert "d8" in sheet.read_text("utf-8") and stat.S_IMODE(sheet.stat().st_mode) == 0o640


def test_a_file_with_the_longest_name_can_be_written(game, tmp_path):
    name = "x" * 251 + ".svg"
    assert rules("odds", "game", "r", "--svg", name, cwd=tmp_path).exit_code == 0
    assert (tmp_path / name).exists()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("arguments", [["build"], ["odds", "game", "r", "--csv"], ["--help"]])
def test_a_full_standard_output_is_named(game, tmp_path, arguments):
    with open("/dev/full", "w") as full:
        failed = in_a_process(arguments, tmp_path, stdout=full)
    assert failed.returncode == 1
    assert failed.stderr == (
        "error: standard output cannot be written: no space left on device. Send it elsewhere.\n"
    )
