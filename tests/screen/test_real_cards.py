"""Named dice, pools of totals, draws and random picks at a table with real dice and cards."""

from functools import cache

from support import built
from table_side import chances, faults_of_access, form, outcome, press, steps, throw

GAME = """
    die blade: 3 times Miss, 2 times Hit, Crit
    die mild: 2, 3, 3, 7
    deck omen: Raven, 2 times Black Cat, Star
    record foe
      | Foe  | HP |
      | Rat  | 1  |
      | Wolf | 5  |
    rule slash()
      pool faces = 2 times blade
      roll harm = 2 times mild + 1
      give hits = 10 * count(faces where it >= Hit) + harm
    rule scores()
      pool all = (2 times 2d6) + d4
      give best = highest(all)
    rule sky(left: pool of omen = omen)
      track stock = left
      draw hand = 3 from stock
      give last = stock[1]
    rule watch()
      track stock = omen
      track nights = 0
      repeat 2 times:
        draw card from stock
        set nights = nights + 1
    play watch
    rule ambush()
      pick first from [Rat, Wolf] at random
      give hp = first.hp
    play slash
    play scores
    play sky
    play ambush
"""


@cache
def screen():
    return built(GAME)["game.html"]


def test_named_faces_are_typed_or_tapped(visit):
    card = form(visit(screen()), "slash")
    assert throw(card, "crit, miss", "4") == [
        "Throw 2 blade dice for faces.",
        "Throw 2 mild dice for harm.",
    ]
    assert card.get_by_role("alert").inner_text() == "mild shows 2, 3 and 7, not “4”."
    for face in "73":
        press(card.get_by_role("group", name="Faces"), face)
    assert outcome(card) == {"Hits": "21"}
    assert "Roll 2 times blade for faces: the dice at the table gave Crit and Miss." in steps(card)


def test_a_pool_of_totals_is_asked_for_in_turn(visit):
    card = form(visit(screen()), "scores")
    asked = throw(card, 7, 11, 4)
    assert asked[:2] == [
        "Throw 2 six-sided dice for all (1 of 2).",
        "Throw 2 six-sided dice for all (2 of 2).",
    ]
    assert outcome(card) == {"Best": "11"}


def test_a_card_leaves_the_keys_once_it_is_drawn(visit):
    card = form(page := visit(screen()), "sky")
    assert throw(card, "Raven", "raven") == ["Draw 3 cards for hand.", "Draw 2 cards for hand."]
    assert card.get_by_role("alert").inner_text() == "“raven” is not there to draw."
    keys = card.get_by_role("group", name="Faces")
    assert keys.get_by_role("button").all_inner_texts() == ["Star", "Black Cat"]
    assert faults_of_access(page) == []
    press(keys, "Black Cat")
    press(keys, "Star")
    assert outcome(card) == {"Last": "Black Cat"}


def test_the_stock_so_far_is_not_shown_as_it_was_before_a_draw(visit):
    card = form(visit(screen()), "watch")
    assert throw(card, "Raven") == ["Draw 1 card."]
    assert card.locator(".question p").last.inner_text() == "Nights 1."


def test_the_chances_of_a_hand_do_not_go_by_the_order_of_its_draw(visit):
    game = "deck sky: Star, Cloud\nrule both()\n  draw hand = 2 from sky"
    assert chances(form(visit(built(game)["game.html"]), "both")) == {"Star, Cloud": 100}


def test_a_random_pick_is_a_die_with_a_side_for_each_item(visit):
    card = form(visit(screen()), "ambush")
    assert throw(card, 2) == ["Throw 1 two-sided die for first: 1 is Rat and 2 is Wolf."]
    assert outcome(card) == {"HP": "5"}
