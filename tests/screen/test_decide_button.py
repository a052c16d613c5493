"""Decisions on the screen, with loaded dice and outcomes that were worked out by hand."""

from functools import cache
from pathlib import Path

import pytest
from support import built, checked, rules
from table_side import (
    AXE,
    chances,
    come_to,
    faults_of_access,
    fill_in,
    form,
    outcome,
    pairs,
    press,
    road,
    steps,
    unfold,
)

from rules_dsl.model.ruleset import Rule
from rules_dsl.publish.screen.outputs import leading_outputs

TAVERN = Path(__file__).parent / "tavern.rules"


@cache
def tavern():
    return built(TAVERN.read_text("utf-8"))["game.html"]


@pytest.fixture
def table(visit):
    """Gives a rule's card. The next dice show these faces, and one more would be an error."""

    def sit_down(rule, *faces, sides=6, html=None):
        card = come_to(form(visit(html or tavern()), rule))
        shares = [(face - 0.5) / sides for face in faces]
        card.page.evaluate("left => { Math.random = () => left.shift() }", shares)
        return card

    return sit_down


def asked(card):
    return card.locator(".ask").inner_text()


def known(card):
    return pairs(card, ".decision .facts")


def options(card):
    return card.get_by_role("group", name="Options").get_by_role("button").all_text_contents()


def since(card):
    return card.locator(".since li").all_inner_texts()


def fault(card):
    return card.locator(".decision .warning").inner_text()


def tap(card, *names):
    for name in names:
        press(card, name)


def logged(page):
    press(page, "Log")
    entries = page.locator(".log strong").all_inner_texts()
    press(page, "Close")
    return entries


def test_roll_takes_the_usual_options_and_tells_them_as_explain_does(table):
    card = table("pig", 5, 5, 1, 2)
    press(card, "Roll")
    assert outcome(card) == {"Won": "yes"}
    told = [line for line in steps(card) if "the choice" in line]
    assert told == [f"For again, the choice is {it}, as usual." for it in ("yes", "no")]
    dice = "--rolled", "mine.face=5,5,2", "--rolled", "theirs.face=1"
    explained = rules("run", TAVERN, "pig", *dice, "--explain").stdout
    assert all(line in explained for line in told)
    chances(card)
    assert "trials with the usual options" in card.locator(".chances").inner_text()


def test_decide_says_whose_turn_it_is_what_is_known_and_what_has_happened(table):
    card = table("pig", 4, 3, 6, 1, 5)
    press(card, "Decide")
    assert (asked(card), options(card)) == ("Mine: again?", ["yes usual", "no"])
    scores = {"Goal": "12", "My score": "0", "Their score": "0"}
    assert known(card) == {"Needed": "12", "Held": "4", **scores}
    press(card, "yes usual")
    assert since(card) == [
        "Round 2",
        "Roll 1d6 for face: the die shows 3.",
        "Held rises by face (3) to 7.",
    ]
    press(card, "no")
    assert asked(card) == "Theirs: again?"
    # What my turn gave is in my score by now.
    assert known(card) == {"Needed": "12", "Held": "6", **scores, "My score": "7"}
    press(card, "yes usual")
    assert (outcome(card), pairs(card, ".facts")["My score"]) == ({"Won": "yes"}, "12")
    assert "For again, the choice is no." in steps(card)
    assert logged(card.page) == ["Won: yes"]


def test_taking_a_decision_back_changes_no_die_and_leaves_the_log(table):
    card = table("pig", 4, 3, 6)
    tap(card, "Decide", "yes usual", "Undo")
    assert known(card)["Held"] == "4"
    assert not card.get_by_role("button", name="Undo").count()
    tap(card, "yes usual", "yes usual")
    assert (outcome(card), logged(card.page)) == ({"Won": "yes"}, ["Won: yes"])
    press(card, "Undo")
    assert (known(card)["Held"], logged(card.page)) == ("7", [])


def test_the_rest_may_go_as_usual_or_be_cancelled(table):
    card = table("pig", 2, 6, 6, 3)
    tap(card, "Decide", "no", "Rest as usual")
    assert outcome(card) == {"Won": "no"}
    told = [line for line in steps(card) if "the choice" in line]
    assert told == ["For again, the choice is no.", "For again, the choice is yes, as usual."]
    tap(card, "Decide", "Cancel")
    assert card.locator(".result").inner_text() == ""
    assert card.locator(":focus").inner_text() == "Decide"
    assert logged(card.page) == ["Won: no"]


def test_equal_records_are_told_apart_by_place(table):
    card = table("brawl", 1, 4, 2, sides=4)
    press(card, "Decide")
    assert options(card) == ["1. Rat usual", "2. Rat", "3. Ogre"]
    assert known(card) == {"Foes": "2 × Rat and Ogre", "Hurt": "0"}
    press(card, "2. Rat")
    assert options(card) == ["1. Rat usual", "2. Rat (HP 1)", "3. Ogre"]
    press(card, "1. Rat usual")
    assert options(card) == ["Rat (HP 1) usual", "Ogre"]
    press(card, "Ogre")
    assert outcome(card) == {"Hurt": str(5 + 4 + 4)}
    assert pairs(card, ".facts")["Foes"] == "Rat (HP 0), Rat (HP 1), Ogre (HP 3)"


def test_a_few_parts_of_a_pool_are_buttons(table):
    card = table("yacht", 2, 5, 2, 1, 1, 3)
    press(card, "Decide")
    assert options(card) == ["5, 2 and 2", "5 and 2", "2 and 2", "5 usual", "2", "nothing"]
    press(card, "nothing")
    assert outcome(card) == {"Total": "5"}
    tap(card, "Undo", "2 and 2")
    assert (outcome(card), pairs(card, ".facts")["Kept"]) == ({"Total": "5"}, "2, 2")


def test_a_million_parts_are_a_switch_for_each_item(table):
    card = table("yacht", *range(1, 21), 7, 7, 7, sides=20)
    unfold(card.locator("form"))
    fill_in(card, Size="20", Sides="20")
    press(card, "Decide")
    assert card.locator(".decision :checked").count() == 17
    card.get_by_role("checkbox", name="20", exact=True).tap()
    card.get_by_role("checkbox", name="1", exact=True).tap()
    assert card.locator(".decision .main").inner_text().endswith("6, 5, 4 and 1")
    card.locator(".decision .main").tap()
    assert outcome(card) == {"Total": str(210 - 20 - 3 - 2 + 21)}


def test_a_forbidden_option_leaves_the_question_standing(table):
    card = table("order")
    assert card.locator(".go button").all_inner_texts() == ["Work it out", "Decide"]
    assert not card.locator(".chances").count()
    press(card, "Decide")
    assert options(card) == ["Ale", "<b>Mead</b>", "Wine usual"]
    for forbidden in ("Rest as usual", "Wine usual"):
        press(card, forbidden)
        assert fault(card) == "Not allowed. You cannot pay for that."
    assert card.locator(".refused").all_text_contents() == ["Wine usual"]
    press(card, "<b>Mead</b>")
    assert (outcome(card), pairs(card, ".facts")) == ({"Change": "2"}, {"Cup": "<b>Mead</b>"})
    unfold(card.locator("form"))
    fill_in(card, Purse="0")
    press(card, "Decide")
    assert card.locator(".refusal").inner_text() == "Not allowed. The house gives no credit."


def test_a_long_range_is_typed(table):
    card = table("wager", 2)
    press(card, "Decide")
    box = card.get_by_role("textbox", name="From 1 to 500, usually 10")
    for wrong in ("501", "much", ""):
        box.fill(wrong)
        box.press("Enter")
        assert "is no option" in fault(card)
    box.fill("249")
    box.press("ArrowUp")
    box.press("Enter")
    assert (outcome(card), pairs(card, ".facts")) == ({"Gain": "-250"}, {"Stake": "250"})


def test_equal_amounts_are_one_option_and_stay_exact(table):
    card = table("walk")
    press(card, "Decide")
    assert options(card) == ["500 m", "1500/7 m", "1,500 m usual"]
    assert known(card) == {"Home": "1,500 m"}
    press(card, "1500/7 m")
    assert outcome(card) == {"Left": "9000/7 m"}


def test_many_records_are_a_menu(table):
    card = table("crowd")
    press(card, "Decide")
    assert card.get_by_label("Options").input_value() == "31. Ogre (usual)"
    card.get_by_label("Options").select_option("30. Rat")
    press(card, "Choose")
    assert outcome(card) == {"Bite": "1"}


def test_real_dice_go_with_decisions_and_undo_takes_back_either(table):
    card = table("pig", 6)
    keys = card.page.keyboard
    press(card, "Real dice")
    keys.type("4\n")
    assert "the dice at the table gave 4" in " ".join(since(card))
    press(card, "yes usual")
    keys.type("5\n")
    assert known(card)["Held"] == "9"
    press(card, "Undo")
    assert asked(card) == "Throw 1 six-sided die for face."
    press(card, "Roll the rest for me")
    assert (known(card)["Held"], options(card)) == ("10", ["yes", "no usual"])
    tap(card, "Undo", "Undo")
    assert known(card)["Held"] == "4"


def test_a_game_can_be_played_by_keyboard(table):
    card = table("pig", 6, 6, 6)
    card.get_by_role("button", name="Decide").press("Enter")
    for key in ("Tab", "Tab", "Enter", "Tab", "Space"):
        card.page.keyboard.press(key)
    assert outcome(card) == {"Won": "no"}
    assert card.locator(":focus").inner_text() == "Decide"


def test_a_decision_after_more_steps_than_are_told_is_still_told(table):
    text = """ruleset "Long"
rule toil()
  track done = 0
  repeat 2000 times:
    set done = done + 1
  repeat 2 times:
    choose more from [1, 2] usually 1
    set done = done + more
"""
    card = table("toil", html=built(text)["game.html"])
    press(card, "Decide")
    assert (known(card), since(card)[-1]) == ({"Done": "2,000"}, "The rest is too long to tell.")
    press(card, "2")
    assert since(card) == ["Done rises by more (2) to 2002.", "Round 2"]


@pytest.mark.skipif(not AXE.exists(), reason="needs `npm ci`")
def test_every_kind_of_question_fits_a_phone_and_passes_axe(visit):
    page = visit(tavern())
    page.evaluate("let turn = 0; Math.random = () => [0.2, 0.4, 0.6, 0.8][turn++ % 4]")
    unfold(form(page, "yacht").locator("form"))
    fill_in(form(page, "yacht"), Size="8")
    for rule in ("pig", "brawl", "yacht", "wager", "walk", "crowd", "order"):
        press(come_to(form(page, rule)), "Decide")
    press(form(page, "order"), "Wine usual")
    assert page.locator(".decision").count() == 7
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert faults_of_access(page) == []


def test_only_a_game_with_decisions_has_the_code_that_asks():
    assert "Rest as usual" in tavern()
    assert "Rest as usual" not in road()


@pytest.mark.parametrize(
    ("lines", "lead"),
    [
        (["choose bold from [yes, no] usually no", "roll total = d6"], "total"),
        (["roll a = d6", "roll b = d6", "choose best from [a, b] usually a"], "best"),
    ],
)
def test_a_decision_is_the_outcome_only_if_no_dice_follow(lines, lead):
    ruleset = checked('ruleset "T"\nrule go()\n' + "".join(f"  {line}\n" for line in lines))
    assert leading_outputs(ruleset.get("go", Rule)) == [lead]
