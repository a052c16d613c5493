"""The right file is built: renames, parts, opened files, imports, the zip and the exports."""

import json
import re
import zipfile

import pytest
from playwright.sync_api import expect
from support import ROOT, RULESETS, rules

pytestmark = pytest.mark.xdist_group("playground")

FAULTS = ROOT / "tests" / "importer" / "faults"
BASE = 'ruleset "Base"\nvalue toll = 2\n> The toll is {toll}.\n'
HOUSE = 'ruleset "House"\n  extends "base.rules"\n> Twice is {2 * toll}.\n'
ROPES = "\nRope\tLength\nHemp\t15\nSilk\t30\n"


def test_an_import_reads_the_table_as_it_has_been_edited(new_tab):
    tab = new_tab(compiles=True)
    tab.start(BASE)
    tab.paste(ROPES)
    tab.sees("#notice", "Import…")
    for key in "ArrowLeft", "Backspace", "5", "Control+End":
        tab.page.keyboard.press(key)
    tab.page.keyboard.insert_text("Wire\t60\n\n> A note.\n")
    tab.page.keyboard.press("Control+Home")
    tab.page.keyboard.insert_text("# above\n")
    tab.click("Import…")
    tab.click("Add to my rules")
    tab.sees("#verdict", "No mistakes")
    text = tab.text()
    assert re.findall(r"\| (\w+) +\| (\d+)", text) == [
        ("Hemp", "15"),
        ("Silk", "35"),
        ("Wire", "60"),
    ]
    assert text.startswith(f"# above\n{BASE}") and "\n> A note.\n" in text and "\t" not in text


def test_an_import_goes_to_the_file_that_it_was_pasted_into(new_tab):
    tab = new_tab(compiles=True)
    tab.follow({"base.rules": BASE, "house.rules": HOUSE})
    tab.paste(ROPES)
    tab.sees("#notice", "Import…")
    tab.turn_to("house.rules")
    tab.click("Import…")
    tab.click("Add to my rules")
    files = tab.texts()["Shared"]
    assert files["house.rules"] == HOUSE and "| Silk" in files["base.rules"]

    tab.paste(ROPES.replace("Rope", "Cord"))
    tab.sees("#notice", "Import…")
    tab.editor.press("Control+z")
    expect(tab.page.locator("#notice")).not_to_contain_text("Import…")
    tab.paste(ROPES.replace("Rope", "Cord"))
    tab.sees("#notice", "Import…")
    tab.choose("An empty game")
    expect(tab.page.locator("#notice")).not_to_contain_text("Import…")


@pytest.mark.parametrize("name", ["FERRY.RULES", "ferry.rules.txt"])
def test_a_rule_file_with_another_ending_opens(new_tab, name):
    tab = new_tab(compiles=True)
    tab.drop(name, BASE)
    tab.sees("#files", f"{name[:5]}.rules")
    assert tab.text() == BASE


def test_each_option_of_an_import_has_a_control(new_tab, tmp_path):
    tab = new_tab(compiles=True)
    tab.start(BASE)
    sheet = "Code;Ware;Load;Cost\nA;Café;1.250;2 sp\nB;Oil;3;1 gp\n"
    (tmp_path / "wares.md").write_bytes(sheet.encode("cp1252"))
    tab.page.set_input_files("#picker", tmp_path / "wares.md")
    control, add = tab.dialog.get_by_label, tab.dialog.get_by_role("button", name="Add to")
    for label, value, shown in [
        ("Encoding", "Western", "has no table"),
        ("From", "Spreadsheet cells", "could be 1.250 or 1250"),
        ("Decimal mark", "comma", "choice wares"),
    ]:
        expect(add).to_be_disabled()
        control(label, exact=True).select_option(value)
        expect(tab.dialog).to_contain_text(shown)
    control("Names from").select_option("Ware")
    control("Becomes").select_option("ladder")
    control("Name", exact=True).fill("goods")
    control("Measure").fill("coin: sp, gp = 10 sp")
    add.click()
    tab.sees("#verdict", "No mistakes")
    text = tab.text()
    assert "ladder goods" in text and "| Café | A    | 1250 | 2 sp |" in text and "10 sp" in text


def test_a_roll_table_from_foundry_is_no_backup(new_tab):
    tab = new_tab(compiles=True)
    tab.start(BASE)
    tab.drop("net.json", (FAULTS / "foundry_table.json").read_text("utf-8"))
    tab.click("Add to my rules")
    assert "{1d4} herring" in tab.text()


def test_a_rename_carries_the_house_rule_along_and_keeps_the_undo(new_tab):
    tab = new_tab(compiles=True)
    tab.hold('"kind":"build"')
    tab.choose("with the Wild Die")
    tab.turn_to("d6_vehicles.rules")
    tab.append("value my_own = 7\n")
    tab.rename_file("my base")
    tab.turn_to("d6_wild_die.rules")
    tab.append("\n> My own is {my_own}.\n")
    assert '  extends "my base.rules"\n' in tab.text()
    tab.sees("#verdict", "No mistakes")
    tab.turn_to("my base.rules")
    tab.editor.press("Control+z")
    assert tab.text() == (RULESETS / "d6_vehicles.rules").read_text("utf-8")


def test_an_undo_that_brings_back_an_old_name_takes_back_the_rename(new_tab):
    tab, first = new_tab(), {"house.rules": 'ruleset "House"\n', "base.rules": BASE}
    tab.follow(first)
    tab.append('  extends "base"\n')
    linked = tab.texts()["Shared"]

    def rename_base_and_undo():
        tab.turn_to("base.rules")
        tab.rename_file("core")
        tab.turn_to("house.rules")
        tab.editor.press("Control+z")
        assert tab.texts()["Shared"] == linked

    rename_base_and_undo()
    tab.editor.press("Control+y")
    tab.has_files("house.rules", "core.rules")
    tab.editor.press("Control+z")
    tab.editor.press("Control+a")
    tab.page.keyboard.press("Delete")
    rename_base_and_undo()
    tab.editor.press("Control+z")
    assert tab.texts()["Shared"] == first


def test_files_from_disk_may_use_a_name_that_a_file_had_before(new_tab):
    tab = new_tab()
    tab.follow({"base.rules": BASE})
    tab.rename_file("core")
    tab.pick({"house.rules": HOUSE})
    tab.click("Use the new name")
    tab.pick({"base.rules": BASE + "# newer"})
    tab.click("Replace")
    tab.pick({"CORE.rules": BASE, "house.rules": HOUSE.replace("base", "CORE")})
    tab.click("Keep both")
    assert tab.texts()["Shared"] == {
        "core.rules": BASE + "# newer",
        "house.rules": HOUSE.replace("base", "core"),
        "core_2.rules": BASE,
        "house_2.rules": HOUSE.replace("base", "core_2"),
    }


@pytest.mark.parametrize("name", ["plain", 'an "odd" {name}'])
def test_a_rename_finds_each_spelling_that_the_compiler_reads(new_tab, tmp_path, name):
    spellings = ['"base"', "“base.rules”", "'./base'", "„base“", '\t‘base’ # "base"']
    houses = {
        f"house_{number}.rules": f'ruleset "House"\n    extends {each}\n> extends "base": {{toll}}'
        for number, each in enumerate(spellings)
    }
    tab = new_tab()
    tab.follow({"base.rules": BASE} | houses)
    tab.rename_file("between {the} two")
    tab.rename_file(name)
    for file, text in tab.texts()["Shared"].items():
        (tmp_path / file).write_text(text, "utf-8")
        assert file not in houses or '> extends "base"' in text
    assert rules("check", ".", cwd=tmp_path).exit_code == 0


def test_the_page_says_so_if_a_shipped_game_stands_in_for_a_deleted_file(new_tab):
    tab = new_tab()
    tab.choose("with the Wild Die")
    tab.turn_to("d6_vehicles.rules")
    tab.from_file_menu("Delete")
    tab.sees("#missing", "builds on the game as it is shipped")
    tab.click("Restore")
    tab.has_files("d6_wild_die.rules", "d6_vehicles.rules")
    expect(tab.page.locator("#missing")).to_be_hidden()
    tab.turn_to("d6_vehicles.rules")
    tab.rename_file("mine")
    tab.from_file_menu("Delete")
    tab.editor.press("Control+z")
    tab.sees("#missing", "is in the bin, so this builds on the game as it is shipped")
    tab.purge("mine.rules")
    tab.sees("#missing", "has been deleted, so this builds on the game as it is shipped")


def test_files_that_are_added_from_a_part_belong_to_its_ruleset(new_tab):
    tab = new_tab(compiles=True)
    tab.start('ruleset "Base" # ours\n\n    version "1"\nvalue toll = 2\n')
    tab.add_file("first")
    tab.append("value twice = 2 * toll\n")
    tab.add_file("second")
    tab.from_file_menu("Delete")
    tab.add_file("second")
    assert tab.texts()["Shared"]["game.rules"].count("second") == 1
    tab.append("> Twice is {twice}.\n")
    tab.sheet_shows("Twice is 4.")
    tab.add_file("winter", "New house rules")
    tab.append("replace value toll = 5\n")
    tab.sheet_shows("Twice is 10.")

    tab.turn_to("game.rules")
    tab.editor.press("Control+z")
    assert 'include "first.rules"' in tab.text() and "second" not in tab.text()

    tab.follow({"loose.rules": "value toll = 2"})
    tab.from_file_menu("New part")
    tab.sees("#notice", "has no ruleset line")


def test_a_file_joins_an_untouched_game_only_if_it_names_one_of_its_files(new_tab):
    tab = new_tab(compiles=True)
    tab.follow({"base.rules": BASE})
    tab.pick({"house.rules": HOUSE})
    tab.sheet_shows("Twice is 4.")
    tab.has_files("base.rules", "house.rules")
    tab.choose("The starting game")
    tab.pick({"base.rules": BASE})
    tab.has_files("base.rules")


def test_a_newer_copy_replaces_a_file_or_opens_with_what_it_needs(new_tab):
    tab = new_tab(compiles=True)
    tab.follow({"house.rules": HOUSE, "base.rules": BASE, "other.rules": BASE})
    tab.append("# mine\n")
    tab.pick({"house.rules": HOUSE.replace("2 *", "3 *").replace("\n", "\r\n")})
    tab.click("Replace")
    tab.sheet_shows("Twice is 6.")
    (game,) = tab.games()
    assert game["versions"][0]["files"][0]["text"] == HOUSE + "# mine\n"

    tab.pick({"house.rules": HOUSE.replace("2 *", "4 *")})
    tab.click("Open as a game of its own")
    tab.sheet_shows("Twice is 8.")
    tab.has_files("house.rules", "base.rules")


def test_a_dimmed_sheet_is_never_another_rulesets(new_tab):
    tab = new_tab(compiles=True)
    broken = 'ruleset "Broken"\n  include "part.rules"\nvalue a = b\n'
    tab.follow({"base.rules": BASE, "broken.rules": broken, "part.rules": ""})
    tab.sheet_shows("The toll is 2.")
    tab.turn_to("broken.rules")
    tab.sees("#verdict", "1 mistake")
    expect(tab.page.locator("#sheet iframe")).to_have_count(0)

    tab.append("value b = 1\n")
    tab.sheet_shows("Broken")
    tab.turn_to("part.rules")
    tab.append("value c = d\n")
    expect(tab.page.locator("#sheet")).to_have_css("opacity", "0.45")
    tab.sheet_shows("Broken")


def test_the_zip_builds_every_ruleset_and_names_those_that_it_cannot(new_tab):
    tab = new_tab(compiles=True)
    tab.follow(
        {"base.rules": BASE, "house.rules": HOUSE, "wrong.rules": 'ruleset "W"\nvalue a = b'}
    )
    tab.turn_to("wrong.rules")
    with zipfile.ZipFile(tab.download("Everything")) as archive:
        names, index = archive.namelist(), archive.read("generated/index.html").decode()
    assert [name for name in names if name.endswith(".py")] == [
        "generated/base.py",
        "generated/house.py",
    ]
    assert "rulesets/wrong.rules" in names and "house.html" in index
    tab.sees("dialog[open]", "wrong.rules, line 2")


def test_an_export_that_waits_leaves_a_name_that_is_given_meanwhile(new_tab):
    tab = new_tab(compiles=True)
    tab.start(BASE)
    tab.hold('"kind":"exportName"')
    tab.page.click("[popovertarget=downloads]")
    tab.click("For Foundry")
    tab.sees("#doing", "Exporting")
    tab.rename_file("given")
    with tab.page.expect_download() as download:
        tab.hold()
    assert download.value.suggested_filename == "given-foundry.zip"


def test_each_game_keeps_a_foundry_id_of_its_own(new_tab):
    tab = new_tab(compiles=True)

    def exported():
        with zipfile.ZipFile(tab.download("For Foundry")) as archive:
            (manifest,) = (name for name in archive.namelist() if name.endswith("/module.json"))
            tab.click("Close")
            return json.loads(archive.read(manifest))["id"]

    ids = []
    for title in "My Game", "My Game", "Salt & Iron":
        tab.choose("The starting game")
        tab.editor.press("Control+a")
        tab.page.keyboard.insert_text(f'ruleset "{title}"\n')
        ids.append(exported())
    tab.add_file("house_rules", "New house rules")
    ids.append(exported())
    assert ids == ["my-game", "my-game-2", "salt-iron", "salt-iron-house-rules"]
    assert '  extends "salt_iron.rules"\n' in tab.text()
    tab.name_game("Pepper")
    assert exported() == ids[-1]
    for name in "Salt Iron.rules", "salt.rules", "SALT.rules":
        tab.follow({name: BASE})
        ids.append(exported())
    assert ids[-3:] == ["salt-iron-2", "salt", "salt-2"]
