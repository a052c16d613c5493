"""What both exports share: their dice, their notes and limits, and how they treat a folder."""

import json
import re

import pytest
from exported import AWKWARD, export_of
from support import rules

from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.publish.exports.notation import foundry_formula, roller_formula
from rules_dsl.runtime.notation import _parse_dice

GAME = """ruleset "Marsh"

random wreck
  | Wreck       |
  | a punt      |
  | an eel trap |
"""
each_program = pytest.mark.parametrize("program", ["foundry", "obsidian"])


@pytest.mark.parametrize(
    ("dice", "foundry", "plugin"),
    [
        ("2d6+1", "2d6 + 1", "2d6 + 1"),
        ("-1d6", "0 - 1d6", "0 - 1d6"),
        ("-1d6+7", "7 - 1d6", "7 - 1d6"),
        ("0d6+1d4", "1d4", "1d4"),
        ("4dF", "4df", "4d3 - 8"),
        ("4dFkh2*3", "4dfkh2*3", "4d3kh2*3 - 12"),
        ("reroll(2dF, -1)", "2d3r=1 - 4", "2d3r=1 - 4"),
        ("4d6dl1", "4d6kh3", "4d6kh3"),
        ("3d20dh1", "3d20kl2", "3d20kl2"),
        ("2d6kl2", "2d6", "2d6"),
        ("3d6!", "3d6x", "3d6!20"),
        ("3d6!!", "3d6x", "3d6!!19"),
        ("4d6!dl1", "4d6x=6dl1", None),
        ("2d6!!kl1", "{1d6x,1d6x}kl1", "2d6!!19kl1"),
        ("explode(reroll(3d10, 1), 9+)", "3d10r=1x>8", "3d10r=1!20>8"),
        ("reroll(1d6, 3..4)", None, None),
        ("1000d6", None, "1000d6"),
    ],
)
def test_dice_as_each_program_spells_them(dice, foundry, plugin):
    assert foundry_formula(_parse_dice(dice)) == foundry
    assert roller_formula(_parse_dice(dice)) == plugin


@each_program
@pytest.mark.parametrize(
    ("text", "note"),
    [
        (
            "random a(who: text)\n  | A |\n  | {who} |\n",
            "“A” depends on who, with too many cases to list: it is left out.",
        ),
        (
            "random a(n: 0..1)\n  | A |\n  | {6 / n} |\n",
            "In “A (n 0)”, `6 ÷ 0` stays text: ",
        ),
        (
            "random a(n: 0+ = 0)\n  | A |\n  | {a(n + 1)} |\n  | end |\n",
            "tables name more than 200 further cases.",
        ),
        (
            "random a(n: 0..1)\n  | A |\n  | {a(n + 1)} |\n  | end |\n",
            "stays text: n must be 0..1, not 2.",
        ),
        (
            "ladder rank: Low, High\nrandom a(rank)\n  | A |\n  | {b(rank)} |\n"
            "random b(rank: Low..Low)\n  | B |\n  | {rank} |\n",
            "stays text: rank must be Low..Low, not High.",
        ),
        (
            "record mule\n  | Mule | Load |\n  | Pip | 3 |\n"
            "random a(mule = Pip, pay: dice = 2d4)\n  | A |\n  | {mule.load} for {pay} |\n",
            "it is there as “A (mule Pip, pay 2d4)”.",
        ),
        (
            "random a\n  | reroll(9d6, [1, 3]) | A |\n  | 9 | x |\n  | 10+ | y |\n",
            "with each chance rounded to a multiple of 1 in 10,001.",
        ),
    ],
)
def test_what_cannot_be_expressed_is_named(program, text, note):
    assert note in "\n".join(export_of(program, text).notes)


@each_program
def test_too_many_rows_are_refused(program):
    with pytest.raises(RulesError) as refusal:
        export_of(program, "random a\n  | d1000000 | A |\n  | any | {total} |\n")
    assert refusal.value.diagnostics[0].message == "`a` takes the export past 100,000 rows"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def export(program, folder, text=GAME):
    (folder / "salt_marsh.rules").write_text(text)
    return rules("export", program, "salt_marsh.rules", "--out", "out", cwd=folder)


@each_program
def test_the_same_rules_give_the_same_bytes(program, tmp_path):
    assert rules("export", program, AWKWARD, "--out", tmp_path).exit_code == 0
    assert contents(tmp_path) == export_of(program, AWKWARD).files
    assert "is up to date" in rules("export", program, AWKWARD, "--out", tmp_path).stdout


@pytest.mark.parametrize(
    ("program", "name"), [("foundry", "module.json"), ("obsidian", "salt_marsh tables.md")]
)
def test_a_file_of_the_users_stops_the_whole_export(program, name, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text("{}")
    result = export(program, tmp_path)
    assert result.exit_code == 1 and "is in the way, and no export wrote it" in result.stderr
    assert contents(tmp_path / "out") == {name: b"{}"}


@each_program
def test_a_failed_example_writes_nothing(program, tmp_path):
    result = export(program, tmp_path, GAME + 'example "Wrong"\n  expect 1 is 2\n')
    assert result.exit_code == 1 and not (tmp_path / "out").exists()


def test_a_failed_write_leaves_the_old_module_whole(tmp_path):
    export("foundry", tmp_path)
    (tmp_path / "out/scripts/macros.mjs").unlink()
    (tmp_path / "out/scripts").rmdir()
    (tmp_path / "out/scripts").write_text("in the way")
    before = contents(tmp_path / "out")
    assert export("foundry", tmp_path, GAME + "  | a boot |\n").exit_code == 1
    assert contents(tmp_path / "out") == before
    (tmp_path / "out/scripts").unlink()
    assert "no longer uses" not in export("foundry", tmp_path).stderr


def packs(folder):
    listed = json.loads((folder / "out/module.json").read_bytes())["packs"]
    return {pack["name"]: folder / "out" / pack["path"] for pack in listed}


def test_an_update_keeps_the_ids_and_clears_what_it_wrote_before(tmp_path):
    def keys():
        logs = b"".join((pack / "000003.log").read_bytes() for pack in packs(tmp_path).values())
        return set(re.findall(rb"![a-z.]+![0-9a-f.]{16,33}", logs))

    assert "the folder must be named salt-marsh" in export("foundry", tmp_path).stdout
    before = keys()
    changed = GAME.replace(
        "random wreck", 'random bird\n  | Bird |\n  | coot |\nrandom wreck(n: 0..1 = 0) "Wrecks"'
    )
    assert "no longer uses" not in export("foundry", tmp_path, changed + "  | {n} boots |\n").stderr
    assert len(before) == 7 and before < keys()
    assert set((tmp_path / "out/packs").iterdir()) == set(packs(tmp_path).values())


def test_a_pack_that_foundry_has_opened_is_never_touched(tmp_path):
    export("foundry", tmp_path)
    opened = packs(tmp_path)["tables"]
    (opened / "000003.log").rename(opened / "000005.ldb")
    (opened / "CURRENT").write_text("MANIFEST-000004\n")
    before = contents(opened)
    assert "is up to date" in export("foundry", tmp_path).stdout
    result = export("foundry", tmp_path, GAME + "  | a boot |\n")
    assert f"no longer uses `out/packs/{opened.name}`" in result.stderr
    assert contents(opened) == before and packs(tmp_path)["tables"] != opened
