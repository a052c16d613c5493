"""Real dice on the screen: what it asks for, what it turns down, and what the faces come to."""

from functools import cache

import pytest
from support import built
from table_side import GENERATED, LOADED_DICE, fill_in, form, outcome, pairs, press, steps, throw

GAME = """
    rule cast(dice: dice)
      roll it = dice
    rule heap(dice: dice)
      pool it = dice
    rule check()
      roll it = d% - 10%
    hidden rule lucky(skill: code)
      roll omen = d6!
      roll total = skill + omen
    rule attack()
      roll swing = lucky(2D)
    rule swell()
      track all = 0
      for number in 0..2:
        roll wave = dice(number, 6)
        set all = 10 * all + wave
    random find
      | d2  | Find        |
      | 1–2 | {1d6} coins |
    rule search()
      found = find()
      roll luck = d6!
      give report = "{found.find} and {luck}"
    play cast
    play heap
    play check
    play attack
    play swell
    play search
"""


@cache
def screen():
    return built(GAME)["game.html"]


def wild_die():
    return (GENERATED / "d6_wild_die.html").read_text("utf-8")


def with_dice(page, rule, dice):
    fill_in(form(page, rule), Dice=dice)
    return form(page, rule)


def tap(card, *faces):
    for face in faces:
        press(card.get_by_role("group", name="Faces"), str(face))


def test_the_wild_die_is_thrown_again_after_a_6(visit):
    """High Speed makes Difficult terrain need 30, which 6 + 4 and 2, 5 and 6 miss by 7."""
    card = form(visit(wild_die()), "drive")
    for choice in ("High Speed", "Difficult"):
        card.get_by_role("radio", name=choice, exact=True).check()
    fill_in(card, Skill="4D", Maneuverability="0D")
    assert throw(card, 64) == ["Throw 1 six-sided die for wild."]
    assert card.get_by_role("alert").inner_text() == "A d6 shows 1 to 6, not 64. Type one face."
    tap(card, 6)
    assert (
        card.locator(".ask").inner_text() == "Throw 1 six-sided die more for wild: the 6 explodes."
    )
    tap(card, 4, 2, 5)
    assert card.locator(".question .throw").inner_text() == "2 5 ?"
    assert card.locator(".question input:focus").count() == 0  # or a keyboard would cover the keys
    tap(card, 6)
    assert outcome(card) == {"Outcome": "Spin"} and pairs(card, ".facts")["Missed by"] == "7"
    assert "Roll 1d6! for wild: the dice at the table gave 6 and 4, which makes 10." in steps(card)
    fill_in(card, Skill="1D")
    assert throw(card, 5) == ["Throw 1 six-sided die for wild."]
    assert card.locator(".ask").inner_text() == "Throw 10 six-sided dice for hit."


TOTALS = [
    ("3d6!+1", ["6 2 6", "6 1", "3"], 6 + 2 + 6 + 6 + 1 + 3 + 1),
    ("3d6!kh2", ["6 2 3", "5"], 6 + 5),
    ("3d6!dl1", ["6", "2", "3", "1"], 6 + 2 + 3),
    ("2d6!!kh1", ["6 6", "2 6", "1"], 6 + 6 + 1),
    ("2d6!!kl1", ["6 6", "2 6", "1"], 6 + 2),
    ("explode(2d10, 9+)", ["9 8", "10", "1"], 9 + 8 + 10 + 1),
    ("compound(2d10kh1, 9+)", ["9 10", "8", "1"], 9 + 8),
    ("reroll(2d6, 1..2)", ["1 5", "2"], 2 + 5),
    ("reroll(2d6!, 1)", ["6 1", "6", "1 3"], 6 + 6 + 1 + 3),
    ("reroll(d6!, 6)", ["6", "6", "2"], 6 + 2),
    ("d8!-d4+2", ["8", "3", "4"], 8 + 3 - 4 + 2),
    ("d6!*10", ["6", "1"], 70),
    ("d2!", ["2"] * 21, 2 * 21),
    ("d2!!", ["2"] * 21, 2 * 21),
    ("d6*10+d6", ["6", "4"], 64),
    ("d100", ["00"], 100),
    ("2d100-5", ["00 07"], 100 + 7 - 5),
    ("2d6*10", ["70"], 70),
    ("4d6kh3+1", ["19"], 19),
    ("d8-2d4", ["-7"], -7),
    ("4dF", ["−3"], -3),
    ("1000d1000", ["500001"], 500001),
]


def test_each_kind_of_dice_comes_to_its_total(visit):
    page = visit(screen())
    for dice, typed, total in TOTALS:
        card = with_dice(page, "cast", dice)
        throw(card, *typed)
        assert (dice, outcome(card)) == (dice, {"It": str(total)})


def test_a_pool_gains_a_face_or_adds_to_one(visit):
    page = visit(screen())
    for dice, typed, faces in [
        ("2d6!", ["6, 3", "6", "2"], ["2", "3", "6", "6"]),
        ("2d6!!", ["6 3", "6", "2"], ["14", "3"]),
        ("reroll(2d12, 1)", ["1 12", "1"], ["1", "12"]),
        ("d4+2d4", ["1 2 4"], ["1", "2", "4"]),
    ]:
        card = with_dice(page, "heap", dice)
        throw(card, *typed)
        assert sorted(card.locator(".outcome .face").all_inner_texts()) == faces


def test_it_says_which_dice_to_throw_and_why(visit):
    card = with_dice(visit(screen()), "cast", "reroll(3d6!, 1)+d4")
    assert throw(card, "6 1 6", 2, "3 3", 4) == [
        "Throw 3 six-sided dice for it.",
        "Throw 1 six-sided die again for it, in place of the 1.",
        "Throw 2 six-sided dice more for it: the 6 and 6 explode.",
        "Throw 1 four-sided die for it.",
    ]


def test_what_the_dice_cannot_show_is_turned_down(visit):
    page, each = visit(screen()), "Type each face, with a space between."
    for rule, dice, typed, message in [
        ("cast", "2d6", "64", "2d6 gives 2 to 12, not 64."),
        ("cast", "2d6", "6 4", "Type the total as one whole number."),
        ("cast", "2d6*10", "25", "2d6×10 gives 20 to 120 in steps of 10, not 25."),
        ("cast", "4d6dl1", "19", "4d6dl1 gives 3 to 18, not 19."),
        ("cast", "2d6!", "12", f"A d6 shows 1 to 6, not 12. {each}"),
        ("cast", "2d6!", "6 2 3", "Type only 2 faces now. A further throw is asked for in turn."),
        ("cast", "d100", "0", "A d100 shows 1 to 100, not 0. Type one face."),
        ("heap", "2d6", "11", f"A d6 shows 1 to 6, not 11. {each}"),
        ("heap", "2d6", "1.5", each),
        ("heap", "2dF", "2", f"A dF shows -1 to 1, not 2. {each}"),
    ]:
        card = with_dice(page, rule, dice)
        throw(card, typed)
        assert card.get_by_role("alert").inner_text() == message


def test_00_is_100_on_percent_dice(visit):
    card = form(visit(screen()), "check")
    throw(card, "00")
    assert outcome(card) == {"It": "90%"}


def test_a_rule_that_stands_in_for_dice_is_thrown_roll_by_roll(visit):
    card = form(visit(screen()), "attack")
    assert throw(card, 6, 1, 19)[::2] == [
        "Throw 1 six-sided die for omen.",
        "Throw 2 six-sided dice for swing, then add 7.",
    ]
    assert card.locator(".throw").all_inner_texts() == ["Omen, 1d6! 6 1 → 7", "Swing, 2D+7 19"]


def test_real_dice_go_to_no_roll_that_the_screen_has_not_asked_for(visit):
    page = visit(screen())
    page.evaluate(LOADED_DICE)
    assert throw(form(page, "swell"), 3, 8) == [
        "Throw 1 six-sided die for wave.",
        "Throw 2 six-sided dice for wave.",
    ]
    assert outcome(form(page, "swell")) == {"All": "38"}
    throw(form(page, "search"), 1, 4, 2)
    assert outcome(form(page, "search")) == {"Report": "4 coins and 2"}


def test_a_face_can_be_undone_even_the_last_and_the_rest_left_to_the_screen(visit):
    page = visit(screen())
    page.evaluate("Math.random = () => 0.5")
    card = with_dice(page, "cast", "2d6!")
    throw(card, "6 1", 2)
    for _ in range(2):
        press(card, "Undo")
    tap(card, 3)
    press(card, "Roll the rest for me")
    assert card.locator(".throw").inner_text() == "It, 2d6! 6 4 3 → 13"
    press(page, "Log")
    assert page.locator(".log summary strong").all_inner_texts() == ["It: 13"]


@pytest.mark.parametrize("dice", ["d8!", "d20!"])
def test_the_keys_are_large_enough_for_a_thumb(visit, dice):
    card = with_dice(visit(screen()), "cast", dice)
    throw(card)
    boxes = [key.bounding_box() for key in card.locator(".keys button").all()]
    assert len(boxes) == int(dice[1:-1]) and min(box["width"] for box in boxes) >= 40
