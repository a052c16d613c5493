"""The top of a house sheet names all that a change reaches, and nothing that stays as it was."""

import re

import pytest
from reading import Page, from_markdown, pdf_text, printout, sheets, squeezed

BASE = """\
ruleset "Base"
  die d6
value limit = 10
hidden value fee = 2
hidden value slack = 1
choice gear "Gear"
  | Gear   | Price | Weight |
  | Ram    | 50    | 9      |
  | Plough | 20    | 5      |
table toll(load: 1..9) "Toll"
  | Load | Coins | Delay |
  | 1–4  | 3     | 0     |
  | 5–9  | 6     | 1     |
formula tax(n: whole) "Tax" = n + fee
rule nitro() "Nitro"
  > Over {limit}, the engine blows.
  roll heat = 2d6
  give blown = heat > limit
rule race() "Race"
  > Burn nitro, and hope.
  burn = nitro()
  give out = burn.blown
rule warm() "Warm"
  burn = nitro()
  give glows = burn.heat > 7
rule buy(gear) "Buy"
  give bill = tax(gear.price)
rule lift(gear) "Lift"
  give heavy = gear.weight > 6
rule farm() "Farm"
  give cost = Plough.price
rule cross(load: 1..9) "Cross"
  give wait = toll(load).delay
rule stroll() "Stroll"
  give coins = toll(2).coins
hidden rule tow(rope: 0+ = 3) "Tow"
  track far = 0
  track pulls = 0
  track strain = 0
  repeat 3 times:
    stop if strain > 4
    set far = far + 1
    set strain = strain + slack
  set pulls = pulls + 1
rule haul() "Haul"
  give far = tow(2).far
rule count_pulls() "Pulls"
  give pulls = tow(2).pulls
random gem "Gem"
  | d2 | Gem  |
  | 1  | opal |
  | 2  | jade |
random chest "Chest"
  | d2 | Holds             |
  | 1  | {gem} and {chest} |
  | 2  | dust              |
chart "Light tolls"
  rows load in 1..4
  show toll(load).coins
section "Roads"
> A bridge costs {toll(9).coins} coins.
"""
NITRO = BASE[BASE.index("rule nitro") : BASE.index("rule race")]
TOW = BASE[BASE.index("hidden rule tow") : BASE.index("rule haul")]
HIDDEN = ". The reference also has changes to "
NAMED = {
    "a value in a note and a step": ("replace value limit = 8", ": Nitro and Race"),
    "a value in a formula": ("replace hidden value fee = 3", f": Tax and Buy{HIDDEN}“Fee”"),
    "one cell": ("amend gear\n  | Gear | Price |\n  | Ram | 70 |", ": Gear and Buy"),
    "the cell of a named member": (
        "amend gear\n  | Gear | Price |\n  | Plough | 70 |",
        ": Gear, Buy and Farm",
    ),
    "a new member": ("amend gear\n  | Gear | Price | Weight |\n  | new Saw | 1 | 1 |", ": Gear"),
    "another column": ("amend toll\n  | Load | Delay |\n  | 1-4 | 2 |", ": Toll and Cross"),
    "a row that is read": (
        "amend toll\n  | Load | Coins |\n  | 1-4 | 2 |",
        ": Toll, Stroll and “Light tolls”",
    ),
    "a row that only a note reads": (
        "amend toll\n  | Load | Coins |\n  | 5-9 | 7 |",
        ": Toll and a note under “Roads”",
    ),
    "a called rule's dice": ("replace " + NITRO.replace("2d6", "2d8"), ": Nitro, Race and Warm"),
    "a called rule's refusal": (
        f'replace {NITRO}  require heat > 2, "It is out."',
        ": Nitro, Race and Warm",
    ),
    "a reworded note": ("replace " + NITRO.replace("blows", "bursts"), ": Nitro"),
    "a lost note": ("replace " + re.sub(" +>.*blows.\n", "", NITRO), ": Nitro"),
    "a rule that is now hidden": (f"replace hidden {NITRO}", f"{HIDDEN}“Nitro”"),
    "what stops a loop": ("replace hidden value slack = 5", f": Haul{HIDDEN}“Slack” and “Tow”"),
    "a default that no call uses": ("replace " + TOW.replace("= 3)", "= 4)"), f"{HIDDEN}“Tow”"),
    "a range that refuses a constant argument": (
        "replace " + TOW.replace("0+", "3+"),
        f": Haul and Pulls{HIDDEN}“Tow”",
    ),
    "a table in braces": ("amend gem\n  | d2 | Gem |\n  | 2 | ruby |", ": Gem and Chest"),
    "a die that nothing throws": ("  die d8", ""),
    "the same again": (f"replace value limit = 5 + 5\nreplace {NITRO}", ""),
}


def house(change):
    return f'ruleset "House"\n  extends "base"\n{change}\n'


def top_line(page):
    return next(block for block in page.blocks if block.startswith("◆ marks"))


@pytest.mark.parametrize(("change", "named"), NAMED.values(), ids=NAMED)
def test_the_top_line_names_what_a_change_reaches(change, named):
    sheet = sheets(house(change), base=BASE)["game.md"]
    assert top_line(from_markdown(sheet)) == f"◆ marks what differs from “Base”{named}."
    titles = re.findall(r"^#+ (.*) ◆$", sheet, re.MULTILINE)
    assert titles == re.findall(r"[A-Z][\w ]*?(?=,| and |”|$)", re.split("a note|\\. ", named)[0])


def test_every_format_names_and_marks_the_same_however_many():
    game = house(
        "replace value limit = 8\n"
        "amend gear\n  | Gear | Price | Weight |\n  | Plough | 1 | 1 |\n"
        "amend gem\n  | d2 | Gem |\n  | 2 | ruby |"
    )
    titles = ["Gear", "Nitro", "Race", "Buy", "Lift", "Farm", "Gem", "Chest"]
    line = "Gear, Nitro, Race, Buy, Lift, Farm, Gem and Chest."
    files, paper = sheets(game, base=BASE), pdf_text(printout(game, base=BASE).pdf)
    pages = [from_markdown(files[f"game{kind}.md"]) for kind in ("", ".reference")]
    for page in (*pages, Page(files["game.html"])):
        assert top_line(page).endswith(line)
        assert {f"{title} ◆" for title in titles} | {"Warm"} <= set(page.blocks)
        assert "It changes with “Limit”. ◆" in page.blocks
    assert squeezed(line) in paper and all(f"{title}◆" in paper for title in titles)


def test_a_branch_that_a_caller_never_takes_does_not_change_it():
    base = """
        ruleset "Base"
        hidden value wear = 1
        hidden rule pull(rope: whole?, wet: flag)
          if rope is none:
            give far = 1
          else if not wet:
            give far = rope
          else:
            give far = rope - wear
        hidden rule climb(rope: whole? = none, wet: flag = yes)
          give far = pull(rope, wet).far
        rule bare()
          give far = climb().far
        rule dry(rope: whole)
          give far = climb(rope, no).far
        rule soaked()
          give far = climb(3).far
    """
    sheet = sheets(house("replace hidden value wear = 2"), base=base)["game.md"]
    assert top_line(from_markdown(sheet)).endswith(f": Soaked{HIDDEN}“Wear”, “Pull” and “Climb”.")


def test_the_form_of_a_hidden_rule_is_marked():
    files = sheets(house("replace hidden value slack = 5"), base=f"{BASE}play tow\n")
    assert "Tow ◆" in Page(files["game.html"]).blocks


def test_a_new_step_changes_only_what_it_changes_for_the_old_ones():
    base = """
        ruleset "Base"
        ladder wind: Calm, Breeze, Gale
        table drift(wind) "Drift"
          | Wind         | Drift |
          | Calm..Breeze | 0     |
          | Gale+        | 3     |
        rule sail(wind) "Sail"
          give off = drift(wind)
        rule rise(wind) "Rise"
          give next = wind + 1
    """
    files = sheets(house("replace ladder wind: Calm, Breeze, Gale, Storm"), base=base)
    assert top_line(from_markdown(files["game.md"])).endswith(": Wind and Rise.")
    files = sheets(house("replace ladder wind: Calm, Breeze, Storm, Gale\n" + REDRAWN), base=base)
    assert top_line(from_markdown(files["game.md"])).endswith(": Wind, Drift, Sail and Rise.")


REDRAWN = """\
replace table drift(wind) "Drift"
  | Wind    | Drift |
  | Calm    | 0     |
  | Breeze+ | 3     |
"""


def test_a_chart_that_fails_in_the_base_counts_as_changed():
    base = """
        ruleset "Base"
        rule throw()
          roll total = nope
        rule twice()
          first = throw()
          give total = 2 * first.total
        value bonus = 1
        rule add(n: whole)
          roll die = d6
          give total = n + (if bonus > 0 then die else 0)
        chart "Sums"
          rows n in 1..2
          run add(n)
          show total
    """
    game = house("replace value bonus = 0\nreplace rule throw()\n  roll total = d6")
    line = top_line(from_markdown(sheets(game, base=base)["game.md"]))
    assert line.endswith("Throw, Twice, “Bonus”, Add and “Sums”.")
