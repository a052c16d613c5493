"""The bin, earlier versions, a game's name and the backup."""

import json
import re
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect
from visitor import Visitor

pytestmark = pytest.mark.xdist_group("playground")

FILES = {"a.rules": 'ruleset "A"\n', "b.rules": "# of b\n", "c.rules": "# of c\n"}


def undo(tab):
    tab.page.locator("#notice").get_by_role("button", name="Undo").first.click()


def versions(tab):
    """Of the game that was changed last, the text of the first file in each."""
    return [each["files"][0]["text"] for each in tab.games()[0]["versions"]]


def test_each_deleted_file_has_an_undo_and_outlasts_a_reload_in_the_bin(new_tab):
    tab = new_tab()
    tab.follow(FILES)

    def delete_two():
        for name in "b.rules", "c.rules":
            tab.turn_to(name)
            tab.from_file_menu("Delete")
        tab.has_files("a.rules")

    delete_two()
    tab.page.evaluate("location.hash = '#game=damaged'")
    tab.sees("#notice", "damaged")
    undo(tab)
    undo(tab)
    assert tab.texts() == {"Shared": FILES}

    delete_two()
    tab.add_file("b")
    tab.reload()
    for name in "b.rules", "c.rules":
        tab.from_file_menu("Bin")
        tab.click(f"Restore {name}")
    files = tab.texts()["Shared"]
    assert (files["b_2.rules"], files["c.rules"]) == ("# of b\n", "# of c\n")


def test_deleted_games_stay_in_the_bin_until_they_are_deleted_for_good(new_tab):
    tab = new_tab()
    for name in "One", "Two", "Three":
        tab.choose("An empty game")
        tab.append(f"# secret of {name}")
        tab.name_game(name)
    for name in "One", "Two", "Three":
        tab.click("Games")
        tab.click(f"Delete {name}")
    undo(tab)
    assert list(tab.texts()) == ["Three"]
    tab.reload()
    tab.click("Games")
    tab.click("Bin (2)")
    tab.click("Delete for good: Two")
    tab.dialog.get_by_role("button", name="Delete for good", exact=True).click()
    expect(tab.page.locator("dialog li")).to_have_count(1)
    tab.click("Restore One")
    tab.sees("#editor", "# secret of One")
    tab.reload()
    assert [game["about"]["name"] for game in tab.games()] == ["One", "Three"]


def test_undo_from_another_game_puts_a_file_back_into_its_own(new_tab):
    tab = new_tab()
    tab.follow(FILES)
    tab.turn_to("b.rules")
    tab.from_file_menu("Delete")
    tab.choose("An empty game")
    undo(tab)
    tab.has_files(*FILES)
    tab.reload()
    tab.has_open("b.rules")
    assert tab.texts() == {"Shared": FILES}


def test_an_earlier_version_can_be_read_and_restored_and_the_restoring_undone(new_tab):
    tab = new_tab()
    tab.follow(FILES)
    tab.append("# a line worth keeping")
    for _ in "a line worth keeping":
        tab.page.keyboard.press("Backspace")
    tab.page.keyboard.insert_text("second thoughts")
    tab.rename_file("z")
    tab.add_file("d")
    tab.reload()
    tab.from_file_menu("Earlier versions")
    expect(tab.dialog.locator("mark")).to_have_text("# a line worth keeping")
    tab.click("Restore")
    assert tab.texts()["Shared"] == FILES | {"a.rules": 'ruleset "A"\n# a line worth keeping'}

    tab.from_file_menu("Earlier versions")
    tab.click("Open as a copy")
    tab.has_files("z.rules", "b.rules", "c.rules", "d.rules")
    assert tab.texts()["Shared, as it was"]["z.rules"].endswith("# second thoughts")


def test_versions_are_kept_by_the_clock_and_thinned_after_thirty_days(new_tab):
    tab, start = new_tab(), datetime(2030, 3, 4, 12)
    tab.follow({"a.rules": "#"})
    for minutes, letter in (0, "a"), (9, "b"), (11, "c"), (24 * 60, "d"):
        tab.page.clock.set_fixed_time(start + timedelta(minutes=minutes))
        tab.append(letter)
    tab.page.keyboard.press("Backspace")
    assert versions(tab) == ["#abc", "#ab", "#"]
    tab.page.clock.set_fixed_time(start + timedelta(days=30, hours=1))
    tab.append("e")
    tab.wait_for_database()
    assert versions(tab) == ["#abc", "#abc", "#ab"]


def test_moving_lines_keeps_no_version_and_erasing_around_another_change_does(new_tab):
    tab, text = new_tab(), "# a comment that is long\n# and another that is\n"
    tab.follow({"a.rules": text + 'ruleset "Salt"'})
    tab.editor.press("Control+Home")
    for key in "Alt+ArrowDown", "Alt+ArrowUp", "Control+End", "ArrowLeft":
        tab.page.keyboard.press(key)
    tab.page.keyboard.insert_text(" and Long Winter")
    for _ in range(8):
        tab.page.keyboard.press("Backspace")
    tab.name_game("Named")
    tab.go_to_end()
    for key in ["ArrowLeft"] + ["Backspace"] * 8:
        tab.page.keyboard.press(key)
    assert versions(tab) == [text + 'ruleset "Salt and Long Winter"', text + 'ruleset "Salt"']


def test_a_name_does_not_follow_the_open_file_and_once_given_follows_nothing(new_tab):
    tab = new_tab(compiles=True)

    def retitle(title):
        tab.editor.press("Control+a")
        tab.page.keyboard.insert_text(f'ruleset "{title}"\n')
        tab.sheet_shows(title)

    retitle("Salt")
    tab.sees("#title", "Salt")
    tab.add_file("winter", "New house rules")
    tab.sheet_shows("House rules")
    assert list(tab.texts()) == ["Salt"]
    tab.name_game("For Tuesday")
    tab.turn_to("my_game.rules")
    retitle("Pepper")
    assert list(tab.texts()) == ["For Tuesday"]


def test_the_list_tells_copies_of_a_link_apart(new_tab):
    tab = new_tab()
    for words in "# harder", "# easier":
        tab.follow(FILES)
        expect(tab.editor).not_to_contain_text("#")
        tab.append(words)
    tab.click("Games")
    expect(tab.dialog.locator(".rows li")).to_have_text(
        [
            re.compile(r"^Shared \(2\)Changed.*a shared link.*# easier"),
            re.compile("^SharedC.*# harder"),
        ]
    )


def test_a_backup_brings_back_every_game_with_its_bin_and_versions(new_tab, browser, light_file):
    tab = new_tab()
    tab.append("# of the starter 🎲")
    tab.follow(FILES)
    tab.from_file_menu("Delete")
    tab.choose("An empty game")
    tab.append("# binned")
    tab.click("Games")
    tab.click("Delete New Game")
    backup = tab.download("A backup").read_text("utf-8")
    games = json.loads(backup)["games"]
    assert [len(game["versions"]) for game in games] == [1, 0, 1]

    with browser.new_context(offline=True) as elsewhere:
        other = Visitor(elsewhere, light_file, boots=False)
        other.pick({"backup.json": backup})
        other.sees("#notice", "Restored 3 games")
        other.reload()
        assert other.games() == games
        other.pick({"backup.json": "\ufeff" + backup.replace("\n", "\r\n")})
        other.sees("#notice", "You have all the games")

        other.choose(re.compile("^My Game"))
        other.append(", changed since")
        other.pick({"backup.json": backup})
        other.sees("#notice", "Restored 1 game")
        texts = other.texts()
        assert texts["My Game"]["my_game.rules"].endswith("🎲, changed since")
        assert texts["My Game, from a backup"]["my_game.rules"].endswith("🎲")


def test_a_backup_that_cannot_be_read_restores_nothing_and_says_why(new_tab):
    tab = new_tab()
    tab.append("# mine")
    backup = tab.download("A backup").read_text("utf-8").replace("# mine", "# other")
    for text, words in [
        (backup[:-30], "damaged or cut short"),
        (backup.replace("my_game.rules", "../x.rules"), "damaged or cut short"),
        (backup.replace('"format": 1', '"format": 2'), "a newer playground"),
        ('{"name": "a package"}', "is not a backup"),
    ]:
        tab.pick({"games.json": text})
        tab.sees("dialog[open]", words)
        tab.click("Close")
    assert len(tab.games()) == 1


def test_the_first_change_asks_for_lasting_storage_and_warns_where_that_is_not_enough(
    context, new_tab
):
    context.add_init_script(
        """Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." });
        asked = 0;
        if (window === top) navigator.storage.persist = async () => Boolean(++asked)"""
    )
    tab = new_tab()
    assert tab.page.evaluate("asked") == 0
    tab.append("# mine")
    tab.sees("#reminder", re.compile("seven days.*move or rename"))
    assert tab.page.evaluate("asked") == 1
    with tab.page.expect_download() as download:
        tab.click("Back them up")
    assert "# mine" in download.value.path().read_text("utf-8")
    tab.reload()
    expect(tab.page.locator("#reminder")).to_be_hidden()
    tab.click("Games")
    tab.sees("dialog[open]", "seven days")
