"""The roster, stories and applying an outcome."""

import pytest
from support import rules
from table_side import (
    AXE,
    GENERATED,
    LOADED_DICE,
    enrol,
    faults_of_access,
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

FRESH = "HP 9 · Luck 1 · Weapon 1d6"


@pytest.fixture
def page(visit):
    page = visit(inn())
    enrol(page, Ada="Guard", Bram="Brute")
    return page


def duel(page):
    """Ada takes 4 from a brute of 7 hit points, and fells it in the second round."""
    pick(card := form(page, "duel"), Hero="Ada", Foe="Brute")
    return card, throw(card, 3, 4, 5)


def test_a_member_plays_under_its_name_and_the_story_tells_each_round(page):
    card, asked = duel(page)
    assert asked[:2] == [
        "Ada throws 1 six-sided die for blow.",
        "Brute throws 1 twelve-sided die for reply.",
    ]
    assert list(outcome(card).items()) == [("Won", "yes"), ("Me", "Ada (HP 5)")]
    assert story(card) == [
        "Round 1.",
        "Ada rolls 3 on 1d6 for blow.",
        "Brute rolls 4 on 1d12 for reply.",
        "Round 2.",
        "Ada rolls 5 on 1d6 for blow.",
        "Ada wins.",
    ]


def test_an_outcome_is_applied_to_the_member_or_else_to_the_form_and_undone(page):
    card, _ = duel(page)
    assert card.locator(".offer span").all_inner_texts() == ["HP 9 → 5", "Brute → Brute (HP 0)"]
    press(card, "Apply to Ada")
    press(card, "Apply to Foe")
    assert roster(page)["Ada"] == "HP 5 · Luck 1 · Weapon 1d6"
    figures = card.locator(".record summary")
    assert [text[:4] for text in figures.all_inner_texts()] == ["HP 5", "HP 0"]
    press(card, "Undo for Ada")
    press(card, "Undo for Foe")
    assert roster(page)["Ada"] == FRESH
    assert [text[:4] for text in figures.all_inner_texts()] == ["HP 9", "HP 7"]


def test_wounds_carry_over_and_an_earlier_roll_overwrites_no_later_one(page):
    card, _ = duel(page)
    press(card, "Apply to Ada")
    throw(card, 3, 4, 5)
    press(card, "Apply to Ada")
    page.reload()
    assert roster(page)["Ada"].startswith("HP 1 ")
    press(page, "Log")
    later, earlier = page.locator(".log > li").all()
    for entry in later, earlier:
        entry.locator("summary").tap()
    press(earlier, "Undo for Ada")
    assert earlier.get_by_role("alert").inner_text() == (
        "Ada’s HP has changed since, and is 1. Undo what came later first."
    )
    press(later, "Undo for Ada")
    press(earlier, "Undo for Ada")
    press(page, "Close")
    assert roster(page)["Ada"] == FRESH


def test_each_member_of_a_list_gets_its_own_figures_though_the_list_closes_up(page):
    card = form(page, "rockfall")
    for _ in range(3):
        press(card, "Add to Heroes")
    pick(card, Heroes_1="Guard", Heroes_2="Bram", Heroes_3="Ada")
    first = card.get_by_role("group", name="Heroes 1")
    unfold(first)
    fill_in(first, HP="2")
    throw(card, 2, 1, 6)
    press(card, "Apply to Bram, Ada and Heroes")
    assert [figures[:4] for figures in roster(page).values()] == ["HP 3", "HP 6"]
    assert card.locator("form option:checked").all_inner_texts() == ["Bram", "Ada"]


def test_a_member_who_is_in_a_roll_twice_is_not_applied(page):
    card = form(page, "rockfall")
    for _ in range(2):
        press(card, "Add to Heroes")
    pick(card, Heroes_1="Ada", Heroes_2="Ada")
    throw(card, 2, 3)
    press(card, "Apply to Ada")
    assert "twice" in card.get_by_role("alert").inner_text() and roster(page)["Ada"] == FRESH


def test_a_member_gets_no_figures_of_one_that_has_changed_places_with_it(visit):
    swap = "  was = me\n  set me = them\n  set them = was\n  give won"
    enrol(page := visit(inn("  give won", swap)), Ada="Guard")
    card, _ = duel(page)
    assert card.locator(".offer span").all_inner_texts() == [
        "Ada → Brute (HP 0)",
        "Ada: HP 9 → 5 · Foe: Brute → Ada",
    ]


def test_what_was_applied_can_be_undone_after_the_log_is_cleared(page):
    card, _ = duel(page)
    press(card, "Apply to Ada")
    press(page, "Log")
    press(page, "Clear the log")
    press(page, "Close")
    press(card, "Undo for Ada")
    assert roster(page)["Ada"] == FRESH


def test_of_two_members_with_equal_figures_the_one_that_is_drawn_leaves(visit):
    rule = """rule lots(band: list of fighter)
  track rest = band
  draw one from rest
  say "{one} goes, and {rest} stays."
play lots
"""
    enrol(page := visit(inn("deck omen", f"{rule}deck omen")), Ada="Guard", Bram="Guard")
    press(card := form(page, "lots"), "Add to Band")
    for _ in range(3):
        press(card, "Add to Band")
    pick(card, Band_1="Guard", Band_2="Guard", Band_3="Ada", Band_4="Bram")
    page.evaluate(LOADED_DICE)
    press(card, "Roll")
    assert story(card) == ["Drawn for one: Bram.", "Bram goes, and Guard, Guard, Ada stays."]
    assert card.locator(".offer span").inner_text() == "Guard, Guard, Ada, Bram → Guard, Guard, Ada"


@pytest.mark.parametrize(
    ("who", "told"),
    [
        ("Ada", "Ada goes, and Brute, Bram, Guard stay."),
        ("Bram", "Bram goes, and Brute, Ada, Guard stay."),
        ("Guard", "Guard goes, and Brute, Ada, Bram stay."),
        ("Cass", "Cass goes, and Brute, Bram, Guard stay."),
    ],
)
def test_of_equals_in_a_list_the_one_that_is_named_is_taken_or_else_the_first(visit, who, told):
    rule = """rule leave(band: list of fighter, who: fighter, cry: text? = none)
  say "{cry or else name(who)} goes, and {band - [who]} stay."
  give size = count(band)
play leave
"""
    page = visit(inn("deck omen", f"{rule}deck omen"))
    enrol(page, Ada="Guard", Bram="Guard", Cass="Guard")
    card = form(page, "leave")
    for _ in range(4):
        press(card, "Add to Band")
    pick(card, Band_1="Ada", Band_2="Brute", Band_3="Bram", Band_4="Guard", Who=who)
    card.locator("button.main").dispatch_event("click")
    assert story(card) == [told]


def test_a_members_name_changes_no_outcome(visit):
    test = 'give won = them.hp is 0 and fair and name(hero) is text("Guard")'
    test += (
        """\n  say "{name(hero)} is {if name(hero) is text('Guard') then 'let in' else 'out'}.\""""
    )
    enrol(page := visit(inn("give won = them.hp is 0 and fair", test)), Ada="Guard")
    card, _ = duel(page)
    assert outcome(card)["Won"] == "yes" and story(card)[-2] == "Ada is let in."


def test_a_newcomer_to_a_list_is_not_taken_for_the_member_in_whose_place_it_stands(visit):
    relief = "set party = (party where hp > 20) + [Guard]"
    enrol(page := visit(inn("set party = party where hp > 0", relief)), Ada="Guard")
    press(card := form(page, "rockfall"), "Add to Heroes")
    pick(card, Heroes_1="Ada")
    throw(card, 1)
    assert card.locator(".offer").inner_text().splitlines() == ["Apply to Heroes", "Ada → Guard"]


def test_a_half_drawn_deck_carries_over(page):
    card = form(page, "night")
    throw(card, "Raven")
    press(card, "Apply to Left")
    page.evaluate("Math.random = () => 0")
    press(card, "Roll")
    assert outcome(card) == {"Card": "Star"}
    assert card.locator(".changes").inner_text() == "Left Star, Star"


def test_a_member_is_changed_within_the_rules_and_removed_with_a_way_back(page):
    pick(card := form(page, "duel"), Hero="Ada")
    card.locator(".record summary").first.tap()
    ada = page.locator("dialog .log > li").first
    fill_in(ada, Name="Bram")
    assert "has Bram already" in ada.get_by_role("alert").inner_text()
    fill_in(ada, Name="Adah", HP="-1")
    assert ada.get_by_role("alert").inner_text() == "HP must be 0 or more, not -1."
    fill_in(ada, HP="20")
    hero = card.locator(".record").first
    assert hero.locator("option:checked").first.text_content() == "Adah"
    press(ada, "Remove")
    assert hero.locator("option:checked").first.text_content() == "Adah (removed)"
    press(page.get_by_role("dialog"), "Undo")
    press(page, "Close")
    assert roster(page)["Adah"].startswith("HP 20 ")


def test_the_screen_tells_a_chase_in_the_words_of_the_command(visit):
    card = form(visit((GENERATED / "d6_vehicles.html").read_text("utf-8")), "chase")
    unfold(card)
    pick(card, Quarry="Rhen", Pursuer="Patrol")
    card.get_by_role("radio", name="Moderate", exact=True).check()
    fill_in(card, **{"Lead (m)": "700", "Rounds": "2"})
    throw(card, 8, 15, 15)
    call = "quarry=Rhen", "pursuer=Patrol", "terrain=Moderate", "lead=700", "rounds=2", "--explain"
    dice = "--rolled", "flight.pilot.total=8", "--rolled", "pursuit.pilot.total=15,15"
    told = rules("run", "d6_vehicles", "chase", *call, *dice).stdout.split("\n\n")[0].splitlines()
    assert story(card) == told and len(told) <= 20
    assert "Rhen is still spinning, and loses the move." in told


@pytest.mark.skipif(not AXE.exists(), reason="needs `npm ci`")
def test_axe_finds_nothing_in_the_roster_a_story_or_the_log(page):
    page.evaluate(LOADED_DICE)
    card, _ = duel(page)
    press(card, "Apply to Ada")
    throw(form(page, "find"), 1)
    assert faults_of_access(page) == []
    for name in "Roster", "Log":
        press(page, name)
        unfold(page.get_by_role("dialog"))
        assert faults_of_access(page) == []
        press(page, "Close")
