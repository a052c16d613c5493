"""Two tabs on one store. Whatever they do, and in whatever order, no key is lost."""

import os
import random
import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.xdist_group("playground")

TWO_FILES = {"a.rules": 'ruleset "A"\n  include "b.rules"\n', "b.rules": "# b\n"}
CLOSE = "dialog[open] .actions > :first-child"
# The tab hears nothing of the others, as if it were asleep.
DEAF = "Object.defineProperty(BroadcastChannel.prototype, 'onmessage', { set() {} })"


@pytest.fixture
def tabs(new_tab):
    one = new_tab()
    one.follow(TWO_FILES)
    one.append("# begun\n")
    return one, new_tab()


def test_a_list_of_games_that_was_left_open_overwrites_nothing(tabs):
    one, two = tabs
    two.choose("An empty game")
    two.click("Games")
    one.append("# typed meanwhile\n")
    one.add_file("c")
    two.sees("dialog[open]", "# typed meanwhile")
    two.click(re.compile("^Shared"))
    two.turn_to("b.rules")
    two.append("x")
    for tab in tabs:
        tab.reload()
        files = tab.texts()["Shared"]
        assert list(files) == ["a.rules", "b.rules", "c.rules"] and files["b.rules"] == "# b\nx"
        assert files["a.rules"].endswith("# begun\n# typed meanwhile\n")


def test_steady_typing_beside_another_tab_loses_no_key_and_makes_no_second_game(new_tab):
    one = new_tab(compiles=True)
    one.follow({"a.rules": 'ruleset "A"\n', "b.rules": 'ruleset "B"\n  extends "a"\n'})
    one.append("# ")
    two = new_tab(compiles=True)
    two.turn_to("b.rules")
    two.append("# ")
    line = "the quick brown fox jumps over the lazy dog"
    for letter in line:
        one.page.keyboard.type(letter)
        two.page.keyboard.type(letter.upper())
    files = {
        "a.rules": f'ruleset "A"\n# {line}',
        "b.rules": f'ruleset "B"\n  extends "a"\n# {line.upper()}',
    }
    assert one.texts() == two.texts() == {"Shared": files}


def test_two_renames_of_one_file_leave_the_game_in_the_list(tabs):
    one, two = tabs
    for tab in tabs:
        tab.turn_to("b.rules")
    two.from_file_menu("Rename")
    one.rename_file("first")
    two.has_files("a.rules", "first.rules")
    two.answer("second")
    one.has_files("a.rules", "second.rules")
    one.reload()
    whole = 'ruleset "A"\n  include "second.rules"\n# begun\n'
    assert one.texts() == {"Shared": {"a.rules": whole, "second.rules": "# b\n"}}


def test_a_reload_comes_back_to_this_tabs_own_file(tabs):
    one, two = tabs
    two.turn_to("b.rules")
    one.append("# later\n")
    two.reload()
    two.has_open("b.rules")
    two.append("# last\n")
    one.reload()
    one.has_open("a.rules")

    two.choose("with the Wild Die")
    two.turn_to("d6_vehicles.rules")
    two.reload()
    two.has_open("d6_vehicles.rules")
    two.follow({"c.rules": "", "d.rules": ""})
    two.turn_to("d.rules")
    two.reload()
    two.has_open("d.rules")


def test_undo_takes_back_only_what_this_tab_typed(tabs):
    one, two = tabs
    two.append("# theirs\n")
    one.sees("#editor", "# theirs")
    one.page.keyboard.press("Control+z")
    assert one.text() == TWO_FILES["a.rules"] + "# theirs\n"


def test_a_file_that_another_tab_deletes_stays_open_and_comes_back_with_a_key(tabs):
    one, two = tabs
    one.from_file_menu("Delete")
    two.sees("#missing", "This file is in the bin")
    two.append("# still mine\n")
    one.has_files("a.rules", "b.rules")
    expect(one.page.locator("#notice")).not_to_contain_text("Undo")

    one.click("Games")
    one.click("Delete Shared")
    two.sees("#missing", "This game is in the bin")
    one.purge("Shared")
    two.sees("#missing", "This game has been deleted")
    two.append("# and mine\n")
    two.page.close()
    one.reload()
    assert one.texts()["Shared"]["a.rules"].endswith("# begun\n# still mine\n# and mine\n")


def test_keys_for_a_file_that_is_deleted_for_good_land_in_no_other(tabs):
    one, two = tabs
    for tab in tabs:
        tab.turn_to("b.rules")
    one.from_file_menu("Delete")
    one.purge("b.rules")
    two.sees("#missing", "This file has been deleted")
    two.append("# on")
    assert one.texts()["Shared"] == {
        "a.rules": TWO_FILES["a.rules"] + "# begun\n",
        "b.rules": "# on",
    }


def test_erasing_keeps_a_version_though_another_tab_types_between_the_keys(tabs):
    one, two = tabs
    one.append("# worth keeping")
    two.turn_to("b.rules")
    for _ in range(3):
        for _ in range(5):
            one.page.keyboard.press("Backspace")
        two.append("x")
        one.wait_for_database()
    (game,) = one.games()
    assert game["versions"][0]["files"][0]["text"].endswith("# worth keeping")


def test_a_tab_that_slept_merges_what_it_missed(tabs):
    one, two = tabs
    two.page.add_init_script(DEAF)
    two.reload()
    two.page.evaluate("IDBDatabase.prototype.transaction = null")  # a save would merge too
    one.append("# one\n")
    one.add_file("c")
    one.append("# in the first c\n")
    two.append("# two\n")
    two.add_file("c", "New house rules")
    two.reload()
    (files,) = two.texts().values()
    assert list(files) == ["a.rules", "b.rules", "c.rules", "c_2.rules"]
    assert {"# one", "# two"} <= set(files["a.rules"].split("\n"))
    assert "# in the first c" in files["c.rules"] + files["c_2.rules"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_VISITS", 2))))
def test_every_typed_character_is_in_a_file_a_version_or_the_bin(new_tab, seed):
    """Each character is typed once. Nothing waits for a save, and with odd seeds one tab sleeps."""
    rng, typed = random.Random(seed), []
    tabs = [new_tab(), new_tab(first=DEAF * (seed % 2))]

    def letters(count):
        typed.extend(chr(0x4E00 + len(typed)) for _ in range(count))
        return "".join(typed[-count:])

    def type_somewhere(tab):
        tab.editor.focus()
        tab.page.keyboard.press(rng.choice(["Control+End", "Control+Home", "ArrowDown", "End"]))
        for letter in letters(rng.randint(1, 4)):
            tab.page.keyboard.insert_text(letter)

    def type_over_all(tab):
        tab.editor.focus()
        tab.page.keyboard.press("Control+a")
        tab.page.keyboard.insert_text(f'{letters(12)}\nruleset "{letters(1)}"\n{letters(1)}')

    def erase(tab):
        key = rng.choice(["Backspace", "Control+z"])
        tab.append(letters(12))
        for _ in range(12 if key == "Backspace" else 1):
            tab.page.keyboard.press(key)

    def click_any(tab, selector):
        """In the page, since the other tab may take the button away at any time."""
        clicking = "(all, at) => all[Math.floor(at * all.length)]?.click()"
        tab.page.locator(selector).evaluate_all(clicking, rng.random())

    def in_dialog(opener, selector):
        def act(tab):
            click_any(tab, opener)
            click_any(tab, f"dialog[open] {selector}")
            click_any(tab, CLOSE)

        return act

    def naming(opener):
        def act(tab):
            click_any(tab, opener)
            if tab.dialog.count():
                tab.answer(f"file_{rng.randrange(6)}")
            click_any(tab, CLOSE)

        return act

    def restore_version(tab):
        click_any(tab, "#versions")
        tab.dialog.wait_for()
        click_any(tab, "dialog[open] .primary")
        click_any(tab, CLOSE)

    def reload(tab):
        type_somewhere(tab)
        tab.reload()

    def close(tab):
        type_somewhere(tab)
        tab.page.close()
        tabs[tabs.index(tab)] = new_tab()

    acts = {
        type_somewhere: 10,
        type_over_all: 2,
        erase: 2,
        naming("#rename-file"): 2,
        naming("#add-part, #add-house-rules"): 3,
        (lambda tab: click_any(tab, "#files .tab")): 2,
        (lambda tab: click_any(tab, "#delete-file")): 2,
        in_dialog("#games", "[aria-label^=Delete]"): 1,
        in_dialog("#games", ".rows li > :first-child"): 2,
        in_dialog("#bin", "[aria-label^=Restore]"): 1,
        restore_version: 1,
        reload: 1,
        close: 1,
    }
    for act in rng.choices(list(acts), list(acts.values()), k=60):
        act(rng.choice(tabs))
    for tab in tabs:
        type_somewhere(tab)
        tab.page.close()

    games = new_tab().games()
    holders = [holder for game in games for holder in (game, *game["versions"])]
    kept = "".join(file["text"] for holder in holders for file in holder["files"])
    assert len(typed) > 50 and [letter for letter in typed if letter not in kept] == []
