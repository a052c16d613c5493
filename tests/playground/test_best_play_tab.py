"""Best play under Odds.

Haggling by hand: the last offer is worth 7/2, so the one before is taken from 4 and is worth 17/4.
The first is then taken from 5, for 14/3. Taking it from 4, as usual, gives 37/8.
"""

import json

import pytest
from playwright.sync_api import expect
from screen.table_side import AXE, faults_of_access
from visitor import Visitor

from rules_dsl.playground.requests import Server

GAME = """ruleset "Market"

value tip = 0

rule haggle(tries: 1..5) "Haggle"
  track price = 0
  for try in 1..tries:
    roll offer = d6
    set price = offer + tip
    stop if try is tries
    choose take from [yes, no] usually offer >= 4
    stop if take

rule bargain()
  mine = haggle(2)
  theirs = haggle(3)
  give lead = mine.price - theirs.price

rule coin()
  roll face = d2

rule order()
  choose dear from [yes, no] usually no
  if dear:
    give bonus = 2

rule hoard()
  track gold = 0
  repeat:
    choose more from [yes, no] usually no
    stop if not more
    set gold = gold + 1

rule parity(die: dice = d50)
  roll face = die
  choose guess from [0, 1] usually 0
  give right = guess is face mod 2

rule dawdle()
  track won = no
  repeat:
    choose move from [0, 1, 2] usually 1
    if move > 0:
      roll face = d6
      set won = face <= 2 * move
      stop

rule turn(needed: 1+)
  track held = 0
  repeat:
    roll face = d6
    if face is 1:
      set held = 0
      stop
    set held = held + face
    stop if held >= needed
    choose again from [yes, no] usually held < 20
    stop if not again

rule pig(goal: 1..100 = 40)
  track my_score = 0
  track their_score = 0
  repeat:
    mine = turn(goal - my_score)
    set my_score = my_score + mine.held
    stop if my_score >= goal
    theirs = turn(goal - their_score)
    set their_score = their_score + theirs.held
    stop if their_score >= goal
  give won = my_score >= goal

strategy "When to take an offer"
  run haggle(3) for most price
  show take
"""


def aim(end, goal, against=(), usual=()):
    return {"end": end, "goal": goal, "against": against, "usual": usual}


HAGGLE = {"rule": "haggle", "inputs": {"tries": "3"}, "aim": aim("most", "price")}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    server = Server(str(tmp_path_factory.mktemp("game")))

    def answer(kind, text=GAME, **details):
        request = {"files": {"game.rules": text}, "open": "game.rules", "kind": kind, **details}
        reply = json.loads(server.answer(json.dumps(request)))
        return reply.get("answer", reply)

    return answer


def test_a_form_tells_decisions_from_rolls(ask):
    forms = {form["name"]: form for form in ask("build")["forms"]}
    assert (forms["coin"]["decisions"], forms["coin"]["goals"]) == ([], [])
    assert [each["name"] for each in forms["bargain"]["decisions"]] == ["mine.take", "theirs.take"]
    order = forms["order"]
    assert not order["rolls"] and order["goals"][0]["show"] == "average(bonus or else 0)"
    assert [each["goal"] for each in order["goals"]] == ["bonus or else 0", "dear"]
    best = ask("bestPlay", rule="order", inputs={}, aim=aim("most", "bonus or else 0"))
    assert best["lines"][0].endswith("bonus or else 0: 2. Usual play: 0.")
    assert best["lines"][-1] == "Never among the best for dear: no."


def test_the_odds_are_those_of_the_aim_and_of_the_text(ask):
    (price,) = ask("odds", **HAGGLE, outputs=["price"])["outputs"]
    assert [row["exact"] for row in price["rows"]] == [*["1/18"] * 3, "1/6", "1/3", "1/3"]
    (price,) = ask("odds", GAME.replace("tip = 0", "tip = 1"), **HAGGLE, outputs=["price"])[
        "outputs"
    ]
    assert price["summary"] == "mean 5.67"


def test_a_roll_takes_the_best_options(ask):
    for _ in range(20):
        roll = ask("roll", rule="parity", inputs={}, aim=aim("most", "right"))
        assert {"label": "right", "text": "yes"} in roll["outputs"]


def test_an_output_past_a_limit_holds_up_no_other(ask):
    text = GAME + "rule vast()\n  deal = haggle(3)\n  give price = deal.price\n"
    text += "  roll a = d100000\n  roll b = d100000\n  roll c = d100000\n"
    text += "  give mixed = max(a * b, c * a + b)\n"
    call = {"rule": "vast", "inputs": {}, "aim": aim("most", "price")}
    odds = ask("odds", text, **call, outputs=["price", "mixed"])
    assert odds["outputs"][0]["summary"] == "mean 4.67"
    (why,) = odds["leftOut"] or ask("odds", text, **call, outputs=["mixed"])["leftOut"]
    assert why["label"] == "mixed" and "--" not in why["text"]


def test_a_very_long_strategy_is_cut(ask):
    call = {"rule": "parity", "inputs": {"die": "d2100"}, "aim": aim("most", "right")}
    table = ask("strategy", **call, decision="guess")
    assert (table["count"], len(table["rows"]), table["rows"][2]) == (2100, 2000, ["3", "1"])


@pytest.mark.parametrize("kind", ["bestPlay", "odds", "roll", "sweep", "levers"])
@pytest.mark.parametrize(
    "call, words",
    [
        ({"rule": "hoard", "inputs": {}, "aim": aim("most", "gold")}, "without bound"),
        (HAGGLE | {"aim": aim("most", "cost")}, "has no output `cost`"),
        (HAGGLE | {"aim": aim("most", "price", ["give_in"])}, "no decision named `give_in`"),
        (HAGGLE | {"inputs": {"tries": "9"}}, "tries"),
    ],
)
def test_errors_name_no_option(ask, kind, call, words):
    output = "gold" if call["rule"] == "hoard" else "price"
    reply = ask(kind, **call, outputs=[output], over=[], show=f"average({output})")
    assert words in reply["declined"] and "--" not in reply["declined"]


def pick(tab, label, option):
    tab.page.locator("#odds").get_by_label(label, exact=True).select_option(option)


def play(tab, rule, way):
    pick(tab, "Rule", rule)
    pick(tab, "Play", way)


def rows_of(tab):
    return tab.page.locator(".strategy tbody tr")


@pytest.fixture
def tab(new_tab):
    tab = new_tab(compiles=True)
    tab.start(GAME)
    tab.click("Odds", "tab")
    return tab


def test_haggling_by_keyboard(tab):
    tab.sees(".answer", "mean 4.63")
    tab.page.locator("#odds").get_by_label("Play").press("ArrowDown")
    tab.sees(".gains", "highest mean price: 4.67. Usual play: 4.63.")
    tab.sees(".bars h2", "mean 4.67")
    expect(rows_of(tab)).to_have_text(["1–3anyno", "41no", "42yes", "5–6anyyes"])
    expect(tab.page.get_by_label("Decide take")).to_have_count(0)
    tab.page.keyboard.press("ArrowUp")
    tab.sees(".bars h2", "mean 4.63")
    expect(tab.page.locator(".gains, .strategy")).to_have_count(0)
    pick(tab, "Rule", "coin")
    expect(tab.page.locator("#odds").get_by_label("Play")).to_have_count(0)


def test_each_decision_has_a_side(tab):
    """Two tries are worth 17/4. Three are worth 14/3, 37/8 as usual, and 7/3 at the least."""
    pick(tab, "Rule", "bargain")
    expect(tab.page.get_by_label("Decide theirs take")).to_be_hidden()
    pick(tab, "Play", "most lead")
    tab.sees(".gains", "lead: 1.92.")
    pick(tab, "Decide theirs take", "against")
    tab.sees(".gains", "0.42.")
    expect(tab.page.locator(".strategy table")).to_have_count(2)
    pick(tab, "Decide theirs take", "usual")
    tab.sees(".gains", "As usual: theirs take.")
    expect(tab.page.locator(".strategy h2")).to_have_text(["Strategy for mine take"])
    pick(tab, "Decide mine take", "usual")
    tab.sees(".gains", "lead: -0.38. Usual play: -0.38.")


def test_a_graph_and_a_pin_carry_the_aim(tab):
    play(tab, "haggle", "least price")
    tab.click("Pin")
    tab.sees("#balance .controls", "Best play, for the lowest mean price.")
    tab.sees(".pinned [role=status]", "2.33")
    tab.page.get_by_role("slider", name="tip").press("ArrowRight")
    tab.sees(".pinned [role=status]", "3.33 was 2.33")
    tab.click("Odds", "tab")
    pick(tab, "Draw", "tries")
    tab.sees(".answer tbody", "13.5022.7532.33")
    tab.click("Pin")
    tab.sees(".pictures tbody", "13.5022.7532.33")


def test_neither_a_wait_nor_an_error_leaves_usual_odds(tab):
    pick(tab, "Rule", "hoard")
    tab.sees(".answer", "Whatever the dice show")
    tab.hold('"kind":"bestPlay"')
    pick(tab, "Play", "most gold")
    expect(tab.page.locator(".answer")).to_have_text("Still being worked out…")
    tab.hold()
    tab.sees(".answer .complaint", "without bound")
    expect(tab.page.locator(".answer > *")).to_have_count(1)


def test_a_strategy_holds_up_no_odds_and_a_long_one_is_folded(tab):
    tab.hold('"kind":"strategy"')
    play(tab, "parity", "most right")
    tab.sees(".strategy", "Still being worked out")
    tab.sees(".answer", "100")
    tab.click("Stop")
    tab.hold()
    tab.click("Try again")
    tab.sees(".strategy", "The first 20 of 50 rows.")
    tab.page.get_by_role("button", name="Show all").press("Enter")
    expect(rows_of(tab)).to_have_count(50)
    expect(tab.page.get_by_role("region", name="Strategy for guess")).to_be_focused()


@pytest.mark.skipif(not AXE.exists(), reason="needs `npm ci`")
@pytest.mark.parametrize("width", [360, 1280])
def test_it_fits_and_axe_finds_nothing(tab, width):
    play(tab, "bargain", "most lead")
    tab.click("Roll once")
    tab.sees(".roll", "by best play")
    tab.page.set_viewport_size({"width": width, "height": 740})
    expect(tab.page.locator(".strategy table")).to_have_count(2)
    expect(tab.page.locator(".answer")).to_have_css("opacity", "1")
    expect(tab.page.locator(".roll")).to_have_css("opacity", "1")
    assert tab.page.evaluate("odds.scrollWidth <= odds.clientWidth")
    assert faults_of_access(tab.page, "#odds") == []


@pytest.mark.xdist_group("playground")
def test_in_pyodide(context, file):
    """Its numpy has 32-bit indices."""
    tab = Visitor(context, file)
    tab.start(GAME)
    tab.sheet_shows("When to take an offer")
    tab.click("Odds", "tab")
    play(tab, "haggle", "most price")
    tab.sees(".gains", "4.67. Usual play: 4.63.")
    expect(rows_of(tab)).to_have_count(4)
    play(tab, "dawdle", "least won")  # waiting for ever never wins, but is no way to play
    tab.sees(".gains", "lowest chance of won: 33.33%.")
    pick(tab, "Rule", "pig")
    pick(tab, "Play", "most won")
    pick(tab, "Decide theirs again", "against")
    tab.sees(".gains", "Against it: theirs again.")
    tab.sees(".answer", "Decimals")
    tab.page.get_by_role("button", name="Work out the table for mine again").press("Enter")
    tab.sees(".strategy table", "my score")
    assert tab.outside_requests() == [] and tab.errors == []
