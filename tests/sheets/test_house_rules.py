"""Whatever a house rule can change shows on its sheet, and `rules diff` lists it too."""

import pytest
from reading import from_markdown, pdf_text, printout, sheets
from support import rules

BASE = """\
ruleset "Base"
  die d6
measure length: m, hex = 5 m
value oars = 2
value pace = oars * 2
ladder wind: Calm, Breeze, Gale
choice boat
  | Boat  | Speed  | Crew |
  | Raft  | = pace | 1    |
  | Sloop | 9      | 4    |
table toll(load: 1..9)
  | Load | Toll          |
  | 1–4  | 3             |
  | 5–9  | = load + oars |
table drift(wind, load: 1..2)
  | Wind \\ Load | 1 | 2 |
  | Calm         | 0 | 1 |
  | Breeze, Gale | 2 | 3 |
rule row(skill: code, bonus: 0..5 = 1)
  roll total = skill
  give far = total + bonus > 6
rule sail(wind)
  give fast = wind > Calm
chart "Rowing"
  rows skill in [1D, 2D]
  run row(skill)
  show chance(far)
chart "Sailing"
  rows wind in [Calm, Gale]
  run sail(wind)
  show fast
"""
REWORKED = "Worked out with the house rules."


def row_with(inputs, target=6):
    steps = f"  roll total = skill\n  give far = total + bonus > {target}"
    return f"replace rule row(skill: code, {inputs})\n{steps}"


CHANGES = {
    "die": (
        "  die d8",
        ["The die is a d8 (was a d6).", "Row", "Roll skill for total.", "Rowing", REWORKED],
    ),
    "default": (
        row_with("bonus: 0..5 = 2"),
        ["Row", "Bonus is 2 unless stated (was 1).", "Rowing", REWORKED],
    ),
    "range": (
        row_with("bonus: 0..9 = 1"),
        ["Row", "Bonus takes 0 to 9 (was 0 to 5)."],
    ),
    "step": (
        row_with("bonus: 0..5 = 1", target=7),
        ["Row", "Far applies when total + bonus is above 7.", "Rowing", REWORKED],
    ),
    "order": (
        "replace ladder wind: Gale, Breeze, Calm",
        [
            *("Wind", "The order was Calm → Breeze → Gale."),
            *("Sail", "Fast applies when the wind is above Calm.", "Sailing", REWORKED),
        ],
    ),
    "added row": (
        "amend boat\n  | Boat | Speed | Crew |\n  | new Ark | 1 | 8 |",
        ["Boat", "Ark", "1", "8"],
    ),
    "lost row": (
        "replace choice boat\n  | Boat | Speed | Crew |\n  | Raft | 4 | 1 |",
        ["Boat", "“Sloop” is no longer listed."],
    ),
    "lost column": (
        "replace choice boat\n  | Boat | Speed |\n  | Raft | 4 |\n  | Sloop | 9 |",
        ["Boat", "The column “Crew” is gone."],
    ),
    "moved edge": (
        "replace table toll(load: 1..9)\n  | Load | Toll |\n  | 1-5 | 3 |\n"
        "  | 6-9 | = load + oars |",
        ["Toll", "1-5", "6-9"],
    ),
    "grid cell": ("amend drift\n  | Wind \\ Load | 2 |\n  | Calm | 7 |", ["Drift", "7"]),
    "unit": ("replace measure length: m, hex = 8 m", ["Length: 1 hex = 8 m"]),
    "derived values": (
        "replace value oars = 3",
        ["Oars: 3 ◆ · Pace: 6", "Boat", "6", "Toll", "load + oars (3)"],
    ),
    "respelled": ("replace value oars = 1 + 1\namend toll\n  | Load | Toll |\n  | 1-4 | +3 |", []),
}


def house(change):
    return f'ruleset "House"\n  extends "base"\n{change}\n'


def marked(text):
    blocks = from_markdown(text).blocks
    return [block.removesuffix(" ◆") for block in blocks if block.endswith("◆")]


@pytest.mark.parametrize(("change", "marks"), CHANGES.values(), ids=CHANGES)
def test_a_change_is_marked_and_listed_and_nothing_else_is(tmp_path, change, marks):
    assert marked(sheets(house(change), base=BASE)["game.md"]) == marks
    (tmp_path / "base.rules").write_text(BASE, encoding="utf-8")
    (tmp_path / "house.rules").write_text(house(change), encoding="utf-8")
    listed = rules("diff", "base", "house", cwd=tmp_path)
    assert listed.exit_code == 0
    assert ("The rules mean the same." in listed.stdout) == (not marks)


CHAPTER = """\
ruleset "Base"
value luck = 1
record foe
  | Foe | HP | Bite |
  | Rat | 2  | 1d2  |
formula edge(n: whole) = n + luck
random find
  | d4  | Find        |
  | 1-3 | {2d4} coins |
  | 4   | {luck} gem  |
handout "Watch"
  | Hour | Who |
  | Dusk |     |
rule gnaw(foe)
  track left = foe.hp
  repeat 3 times:
    set left = left - 1
    stop if left is 0
graph "Toughness"
  rows extra in 0..1
  show foe(Rat).hp + extra
"""
GNAW = CHAPTER[CHAPTER.index("rule gnaw") : CHAPTER.index("graph")]
FIND = CHAPTER[CHAPTER.index("random find") : CHAPTER.index("handout")]
WATCH = CHAPTER[CHAPTER.index("handout") : CHAPTER.index("rule gnaw")]
CHAPTER_CHANGES = {
    "preset": (
        "amend foe\n  | Foe | HP |\n  | Rat | 5 |",
        ["Foe", "5", "Gnaw", "Start with left at the foe’s HP.", "Toughness", REWORKED],
        "record foe\n  Rat, hp: 2 → 5",
    ),
    "new preset": (
        "amend foe\n  | Foe | HP | Bite |\n  | new Bat | 1 | 1d3 |",
        ["Foe", "Bat", "1", "1d3"],
        "Bat: added, 1 | 1d3",
    ),
    "record's column": (
        "replace record foe\n  | Foe | HP |\n  | Rat | 2 |",
        ["Foe", "The column “Bite” is gone."],
        "Rat, bite: removed, 1d2",
    ),
    "formula": (
        "replace formula edge(n: whole) = n - luck",
        ["Edge", "It was n + luck (1)."],
        "formula edge\n  value: n + luck (1) → n − luck (1)",
    ),
    "value": ("replace value luck = 2", ["Luck: 2", "Edge", "Find", "2 gem"], "4: 1 gem → 2 gem"),
    "random row": (
        "amend find\n  | d4 | Find |\n  | 1-3 | {3d4} coins |",
        ["Find", "3d4 coins"],
        "random find\n  1-3: 2d4 coins → 3d4 coins",
    ),
    "random dice": (
        "replace " + FIND.replace("d4  |", "d6 |").replace("| 4 ", "| 4-6"),
        ["Find", "4-6", "The dice were d4."],
        "dice: d4 → d6",
    ),
    "same random table": ("replace " + FIND.replace("2d4", " 2d4 "), [], "mean the same"),
    "count of rounds": (
        "replace " + GNAW.replace("3 times", "4 times"),
        ["Gnaw", "Repeat 4 times:"],
        "Repeat 3 times → Repeat 4 times",
    ),
    "step in a round": (
        "replace " + GNAW.replace("left - 1", "left - 2"),
        ["Gnaw", "Take 2 from left."],
        "Take 1 from left → Take 2 from left",
    ),
    "lost stop": (
        "replace " + GNAW.replace("    stop if left is 0\n", ""),
        ["Gnaw", "This step is gone: Stop repeating if left is 0."],
        "removed, Stop repeating if left is 0",
    ),
    "handout": (WATCH.replace("Watch", "Camp"), ["Camp"], 'handout "Camp": added'),
    "handout's cell": (
        "replace " + WATCH.replace("Dusk", "Dawn"),
        ["Watch", "Dawn"],
        'handout "Watch"\n  row 1: Dusk |  → Dawn | ',
    ),
    "graph's recipe": (
        "replace " + CHAPTER[CHAPTER.index("graph") :].replace("+ extra", "- extra"),
        ["Toughness"],
        "extra 1: 3 → 1",
    ),
    "graph": ('graph "More"\n  rows n in 1..2\n  show edge(n)', ["More"], 'chart "More": added'),
    "play": ("play gnaw", [], "play gnaw: added"),
}


@pytest.mark.parametrize(("change", "marks", "line"), CHAPTER_CHANGES.values(), ids=CHAPTER_CHANGES)
def test_a_change_to_a_record_a_random_table_or_a_loop_shows(tmp_path, change, marks, line):
    assert marked(sheets(house(change), base=CHAPTER)["game.md"]) == marks
    (tmp_path / "base.rules").write_text(CHAPTER, encoding="utf-8")
    (tmp_path / "house.rules").write_text(house(change), encoding="utf-8")
    assert line in rules("diff", "base", "house", cwd=tmp_path).stdout


def test_the_top_of_a_sheet_leads_to_each_change():
    files = sheets(house(CHANGES["step"][0]), base=BASE)
    assert "differs from “Base”: [Row](#row-) and “Rowing”." in files["game.md"]
    assert '<a href="#card-row">Row</a>' in files["game.html"]
    assert 'id="card-row"' in files["game.html"]


def test_a_changed_step_is_marked_on_paper_and_on_a_phone():
    game = house(CHANGES["step"][0])
    assert "above7.◆" in pdf_text(printout(game, base=BASE).pdf)
    assert sheets(game, base=BASE)["game.html"].count("◆</span></li>") == 1


def test_marks_are_against_the_nearest_base():
    middle = house("replace value oars = 3").replace("House", "Middle")
    game = 'ruleset "Top"\n  extends "middle"\n> Bring snacks.'
    assert marked(sheets(game, base=BASE, middle=middle)["game.md"]) == ["Bring snacks."]


def test_a_house_rule_may_mend_a_mistake_of_its_base():
    base = 'ruleset "Base"\nvalue reach = nope\n> Reach is {reach}.'
    files = sheets(house("replace value reach = 2"), base=base)
    assert marked(files["game.md"]) == ["Reach is 2."]


def test_the_otherwise_step_of_bands_names_all_that_it_holds():
    game = """
        bands load(0+)
          | Load | Weight    |
          | Fair | 5–9       |
          | Odd  | otherwise |
        rule weigh(n: 0+)
          give range = load(n).weight
        example "Light"
          run weigh(3)
          expect load(3) is Odd
    """
    blocks = from_markdown(sheets(game)["game.reference.md"]).blocks
    assert "Result: range 0 to 4, or 10 or more." in blocks


def test_steps_that_share_a_line_mark_only_what_has_changed():
    rule = """rule duel(edge: whole)
  track ours = 8
  track theirs = 6
  track heat = 1
  if edge > 0:
    set heat = 2
  give prize = if edge > 2 then 3 else if edge > 1 then 2 else 0
"""
    for old, new, marks in [
        ("theirs = 6", "theirs = 7", ["Start with theirs at 7."]),
        ("heat = 2", "heat = 3", ["If edge is above 0, heat becomes 3."]),
        (
            "else 0",
            "else 1",
            [
                "If edge is above 2, prize is 3.",
                "Otherwise, if edge is above 1, prize is 2.",
                "Otherwise, prize is 1.",
            ],
        ),
    ]:
        sheet = sheets(house("replace " + rule.replace(old, new)), base=f'ruleset "Base"\n{rule}')[
            "game.md"
        ]
        assert marked(sheet) == ["Duel", *marks]
