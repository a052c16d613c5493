"""Nothing at the table is lost: to a reload, a tab, a rebuild, another device or a full store."""

import json
from pathlib import Path

import pytest
from table_side import (
    GENERATED,
    PHONE,
    enrol,
    fill_in,
    form,
    inn,
    outcome,
    pick,
    press,
    roster,
    story,
    throw,
    unfold,
)

FILL_THE_STORE = """() => {
  for (let [size, at] = [1 << 20, 0]; size; at++) {
    try { localStorage.setItem(at, "x".repeat(size)); } catch { size >>= 1; }
  }
}"""
NOT_KEPT = "This browser is not keeping your changes"


def logged(page):
    press(page, "Log")
    gists = page.locator(".log > li > details > summary strong").all_inner_texts()
    press(page, "Close")
    return gists


def long_duel(page):
    """Twenty rounds, in which each blow does 1."""
    page.evaluate("Math.random = () => 0")
    card = form(page, "duel")
    unfold(card)
    for side in "Hero", "Foe":
        fill_in(card.get_by_role("group", name=side), HP="20")
    press(card, "Roll")
    return card


def wait_for_packing(page):
    while page.evaluate("Object.values(localStorage).some((kept) => kept.startsWith('[{'))"):
        page.wait_for_timeout(20)


def test_the_log_keeps_the_story_and_the_steps_of_a_long_fight(visit):
    told = story(long_duel(page := visit(inn())))
    wait_for_packing(page)
    page.reload()
    press(page, "Log")
    unfold(log := page.get_by_role("dialog"))
    assert story(log) == told and told.count("Round 20.") == 1
    log.locator(".steps summary", has_text="Round 20").wait_for()


def test_a_reload_finds_real_dice_as_they_stood(visit):
    throw(card := form(page := visit(inn()), "duel"), 3, 4)
    page.reload()
    assert story(card)[-1] == "Brute rolls 4 on 1d12 for reply."
    press(card, "Undo")
    page.keyboard.type("2\n4\n")
    assert outcome(card) == {"Won": "yes", "Me": "Guard (HP 7)"}
    page.reload()
    assert card.locator(".question").count() == 0 and len(logged(page)) == 1


def test_a_rebuild_ends_real_dice_and_says_what_they_were(visit):
    throw(form(visit(inn()), "duel"), 3, 4)
    card = form(visit(inn("them.hp - blow", "them.hp - blow - 1")), "duel")
    assert "You had entered 3 and 4." in card.locator(".result").inner_text()


def test_two_tabs_follow_each_other_and_lose_neither_rolls_nor_members(browser, tmp_path):
    (file := tmp_path / "inn.html").write_text(inn(), "utf-8")
    with browser.new_context(has_touch=True, viewport=PHONE) as context:
        one, other = context.new_page(), context.new_page()
        for page in one, other:
            page.goto(file.as_uri())
        enrol(one, Ada="Guard")
        enrol(other, Bram="Brute")
        pick(form(other, "duel"), Hero="Ada")
        throw(form(other, "duel"), 3, 4, 5)
        throw(form(one, "charm"), 4)
        press(form(other, "duel"), "Apply to Ada")
        form(one, "duel").get_by_text("HP 5 ·").wait_for()
        for page in one, other:
            assert list(roster(page)) == ["Ada", "Bram"]
            assert logged(page) == ["Charm: a feather", "Won: yes · Me: Ada (HP 5)"]
        throw(form(one, "find"), 1, 7)
        form(other, "find").get_by_text("for “Charms”").wait_for()
        press(form(other, "find"), "Roll the rest for me")
        form(one, "find").locator(".question").wait_for(state="detached")


def test_a_rebuild_keeps_what_fits_says_what_does_not_and_can_be_taken_back(visit):
    page = visit(inn())
    enrol(page, Ada="Guard", Bram="Brute")
    pick(form(page, "duel"), Hero="Ada", Foe="Guard")
    fill_in(form(page, "shoot").first, **{"Range (m)": "30"})
    changed = inn(
        *("HP: 0+ | Luck", "HP: 0..8 | Wits", "| Guard   | 9 ", "| Watch   | 8 "),
        *("| Brute   | 7 ", "| Brute   | 2 ", "m, hex = 10 m", "hex, m = 1/10 hex"),
    )
    visit(changed)
    assert "The rules have changed for Ada and Bram." in page.locator(".dock").inner_text()
    assert roster(page) == {
        "Ada": "HP 8 · Wits 1 · Weapon 1d6 No longer fits the rules: the preset Guard, luck 1"
        " and HP 9. New: Wits 1.",
        "Bram": "HP 7 · Wits 0 · Weapon 1d12 No longer fits the rules: luck 0. New: Wits 0.",
    }
    assert "No longer fits the rules: Foe Guard." in form(page, "duel").inner_text()
    press(card := form(page, "shoot").first, "Work it out")
    assert outcome(card) == {"Hexes": "3"}
    visit(inn())
    assert roster(page)["Ada"] == "HP 9 · Luck 1 · Weapon 1d6"


def test_a_rebuild_resets_only_the_figure_that_no_longer_fits(visit):
    enrol(visit(inn("| Luck ", "| HP max ", "| 9      | +1 ", "| 2      | 18 ")), Ada="Guard")
    page = visit(inn("| Luck ", "| HP max: 0..15 "))
    assert (
        roster(page)["Ada"] == "HP 2 · HP max 1 · Weapon 1d6 No longer fits the rules: HP max 18."
    )


def test_a_member_of_another_kind_than_a_rebuilt_form_takes_is_refused(visit):
    old = "rule sail(it: fighter)\n  give one = 1\nplay sail\n\ndeck omen"
    ship = "record ship\n  | Ship | A | B | C | D |\n  | Cog | 1 | 2 | 3 | 4 |\n\n"
    enrol(page := visit(inn("deck omen", old)), Ada="Guard")
    pick(card := form(page, "sail"), It="Ada")
    visit(inn("deck omen", ship + old.replace("fighter", "ship")))
    press(card, "Work it out")
    assert card.locator(".refusal").inner_text().endswith('Cog, not "Ada (removed)".')


def test_real_dice_that_a_change_of_the_roster_cuts_off_are_told_and_come_back(visit):
    enrol(page := visit(inn()), Ada="Guard")
    pick(card := form(page, "duel"), Hero="Ada")
    throw(card, 3, 4)
    press(page, "Roster")
    unfold(dialog := page.get_by_role("dialog"))
    fill_in(dialog, HP="8")
    assert "You had entered 3 and 4." in card.locator(".result").inner_text()
    fill_in(dialog, HP="9")
    assert story(card)[-1] == "Brute rolls 4 on 1d12 for reply."


def saved(page, tmp_path):
    press(page, "Log")
    with page.expect_download() as download:
        press(page, "Save to a file")
    press(page, "Close")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    return path


def load(page, path):
    press(page, "Log")
    page.locator("input[type=file]").set_input_files(path)
    report = page.locator(".report span").inner_text()
    press(page, "Close")
    return report


def test_a_file_brings_it_all_to_another_device_and_adds_to_what_is_there(visit, tmp_path):
    enrol(page := visit(inn()), Ada="Guard")
    told = story(long_duel(page))
    wait_for_packing(page)
    path = saved(page, tmp_path)
    page.evaluate("localStorage.clear()")
    page.reload()
    enrol(page, Bram="Brute")
    assert load(page, path) == "Loaded 1 member, 1 roll and the inputs of 1 form."
    assert load(page, path) == "All that it holds is here already."
    page.reload()
    assert list(roster(page)) == ["Ada", "Bram"]
    press(page, "Log")
    unfold(log := page.get_by_role("dialog"))
    log.locator(".steps summary", has_text="Round 20").wait_for()
    assert story(log) == told


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('{"kind": "rules-dsl screen", "for', "It is not a whole file of “Save to a file”."),
        ('{"kind": "rules-dsl screen", "format": 3}', "A newer screen saved it."),
        (
            '{"kind": "rules-dsl screen", "format": 2, "values": {"member 1": {"name": "Ada"}}}',
            "It has been damaged.",
        ),
    ],
)
def test_a_bad_file_changes_nothing_and_gets_its_reason(visit, tmp_path, text, why):
    (path := tmp_path / "party.json").write_text(text)
    assert load(page := visit(inn()), path).startswith(f"“party.json” was not loaded. {why}")
    assert page.evaluate("localStorage.length") == 0


def test_in_a_full_store_old_steps_make_room_and_then_the_page_says_so(visit, tmp_path):
    long_duel(page := visit(inn()))
    wait_for_packing(page)
    page.evaluate(FILL_THE_STORE)
    enrol(page, Ada="Guard")
    assert NOT_KEPT not in page.locator(".dock").inner_text()
    page.reload()
    press(page, "Log")
    unfold(log := page.get_by_role("dialog"))
    assert "no room to keep the steps" in log.inner_text() and "Round 20." in story(log)
    press(page, "Close")
    page.evaluate(FILL_THE_STORE.replace("(at,", "(`more${at}`,"))
    enrol(page, Bram="Brute")
    assert NOT_KEPT in page.locator(".dock").inner_text()
    values = json.loads(saved(page, tmp_path).read_bytes())["values"]
    assert [values[key]["name"] for key in values if key.startswith("member")] == ["Ada", "Bram"]
    press(page, "Log")
    press(page, "Clear the log")
    assert NOT_KEPT not in page.get_by_role("dialog").inner_text()
    page.reload()
    assert list(roster(page)) == ["Ada", "Bram"]


def test_what_a_released_screen_stored_still_opens_and_moves_only_once(visit):
    page = visit((GENERATED / "d6_wild_die.html").read_text("utf-8"))
    for key, kept in json.loads((Path(__file__).parent / "stored.json").read_bytes()).items():
        entry = [f"rules-dsl screen 1 d6_wild_die {key}", json.dumps(kept)]
        page.evaluate("([key, text]) => localStorage.setItem(key, text)", entry)
    page.reload()
    page.reload()
    card = form(page, "chase")
    assert card.get_by_role("textbox", name="Lead").input_value() == "900"
    assert card.get_by_role("combobox", name="Quarry").input_value() == "Novice"
    press(page, "Log")
    unfold(log := page.get_by_role("dialog"))
    assert log.locator(".throw").all_inner_texts() == ["Hit, 3D 9", "Resist, 3D 4"]
    log.get_by_text("Margin is 5: hit (9) − resist (4).").wait_for()
