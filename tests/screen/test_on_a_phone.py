"""What a GM types and reads on a small screen."""

import pytest
from support import RULESETS
from table_side import GENERATED, come_to, fill_in, form, inn, outcome, pairs, press, throw, unfold

ZOOMED = {"width": 195, "height": 370}
# Each word that a line break falls in.
BROKEN_WORDS = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const broken = [];
  while (walker.nextNode()) {
    for (const found of walker.currentNode.data.matchAll(/\\p{L}+/gu)) {
      const range = new Range();
      range.setStart(walker.currentNode, found.index);
      range.setEnd(walker.currentNode, found.index + found[0].length);
      const isSeen = !walker.currentNode.parentElement.closest(".unseen, .offered");
      if (isSeen && range.getClientRects().length > 1) broken.push(found[0]);
    }
  }
  return broken;
}"""


def shipped(name):
    return (GENERATED / f"{name}.html").read_text("utf-8")


def test_real_dice_go_between_braces_too(visit):
    card = form(visit(inn()), "find")
    assert throw(card, 1, 7, 4) == [
        "Throw 1 two-sided die for total.",
        "Throw 2 four-sided dice for “… coins and”.",
        "Throw 1 four-sided die for “Charms”.",
    ]
    assert outcome(card) == {"Find": "7 coins and a feather"}


def test_an_amount_takes_letters_and_a_plural_and_two_forms_keep_their_own_inputs(visit):
    first, second = form(page := visit(inn()), "shoot").all()
    assert first.get_by_role("textbox", name="Range").get_attribute("inputmode") is None
    fill_in(first, **{"Range (m)": "10 hexes"})
    fill_in(second, **{"Range (m)": "20"})
    page.reload()
    for card, hexes in (first, "10"), (second, "2"):
        press(card, "Work it out")
        assert outcome(card) == {"Hexes": hexes}


def test_plus_on_an_empty_box_gives_what_the_rules_allow(visit):
    unfold(card := come_to(form(visit(inn()), "shoot").first))
    press(card, "Raise Number")
    assert card.get_by_role("textbox", name="Number").input_value() == "11"


def test_notes_errors_and_titles_are_in_a_gms_words(visit):
    unfold(card := form(page := visit(inn()), "duel"))
    assert card.locator(".basis strong").all_inner_texts() == ["in turn"]
    fill_in(card.get_by_role("group", name="Hero"), HP="lots")
    press(card, "Roll")
    refusal = 'Hero: HP must be a whole number, not "lots".'
    assert card.locator(".refusal").inner_text() == f"Not allowed. {refusal}"
    assert page.locator("p", has_text="Welcome").locator(".dice").all_inner_texts() == ["1d4"]


def test_a_house_rule_opens_as_its_base_does_and_shows_the_total_of_its_dice(visit):
    def starts(name):
        boxes = form(visit(shipped(name)), "drive").locator("input")
        return boxes.evaluate_all("all => all.map((box) => [box.value, box.checked])")

    assert starts("d6_vehicles") == starts("d6_wild_die")
    card = form(visit(shipped("d6_wild_die")), "drive")
    throw(card, 5, "6 6 6 6 6")
    assert pairs(card, ".facts")["Pilot total"] == "37"


@pytest.mark.parametrize("path", sorted(RULESETS.glob("*.rules")), ids=lambda path: path.stem)
def test_at_twice_the_size_all_is_in_reach_and_no_word_breaks(visit, path):
    page = visit(shipped(path.stem), ZOOMED)
    page.locator(".go .main").evaluate_all("all => all.forEach(one => one.click())")
    assert page.evaluate("document.documentElement.scrollWidth") == ZOOMED["width"]
    assert page.get_by_role("searchbox").bounding_box()["width"] > 150
    edges = "all => all.map((one) => one.getBoundingClientRect()).map((b) => [b.width, b.right])"
    menus = page.locator(".of select").evaluate_all(edges)
    assert all(width > 100 and right <= ZOOMED["width"] for width, right in menus)
    assert page.evaluate(BROKEN_WORDS) == []
    is_on_top = """(box) => {
      box.focus();
      const { x, y, width, height } = box.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height - 2) === box;
    }"""
    assert all(box.evaluate(is_on_top) for box in page.locator(".stepper input:visible").all())
