"""Records, lists, formulas, and dice that are changed before they are rolled."""

import pytest
from marked import CHAPTER, block, expecting, rejected, table
from support import built, game, passes


def test_what_holds():
    passes(
        CHAPTER
        + table("sideways record orc", "Orc | Grunt", "Kit: list of gear | 2 × Torch, Rope")
        + "value course: list of gear = [Torch, Rope, Torch]\n"
        + 'formula modifier(score: whole) "Modifier" = floor((score - 10) / 2)\n'
        + expecting(
            "fighter(Brute, hp = 20).hp is 20 and fighter(Brute, hp = 20).weapon is 1d12",
            "fighter(fighter(Brute, hp = 20), hp = 15) is Brute",
            "fighter(hp = 15, weapon = 1d12) is not Brute",
            "fighter(hp = 1, weapon = 1d4).shield is none",
            'text(fighter(Brute, hp = 20)) is "Brute (HP 20)"',
            "sum([2 × Guard, Brute].hp) is 37 and count([2 × Guard, Brute], Guard) is 2",
            "sum(Grunt.kit.cost) is 7 and count(course) is 3 and Rope in course",
            "course is [Torch, Rope, Torch] and [2 × Torch, Rope] is not course",
            "highest(course.cost) is 5 and count(course + [Rope]) is 4",
            "modifier(9) is -1",
        )
    )


def test_a_record_without_presets_builds():
    assert built(table("record ship", "Ship | Hull: whole") + expecting("ship(hull = 2).hull is 2"))


@pytest.fixture(scope="module")
def engine():
    steps = "give same = hero", "give bill = sum(basket.cost)"
    return game(CHAPTER + block("rule f(hero: fighter, basket: list of gear = [])", *steps)).engine


def test_a_record_goes_in_and_comes_out_in_each_of_its_forms(engine):
    changed = engine.f({"fighter": "Brute", "hp": 20}).same
    whole = {"fighter": "Brute", "hp": 20, "weapon": "1d12", "shield": None}
    assert (str(changed), changed.as_dict()) == ("Brute (HP 20)", whole)
    assert {engine.f(form).same for form in (changed, whole, "Brute (HP 20)")} == {changed}
    assert engine.f("brute").same == engine.Fighter.BRUTE != changed
    assert engine.f({"hp": 1, "weapon": "d4"}).same.fighter is None
    assert engine.f("Guard", "3x Torch, Rope").bill == 8


@pytest.mark.parametrize(
    ("hero", "words"),
    [
        ({"hp": 20}, "hero.weapon is missing"),
        ({"fighter": "Brute", "hp": 0}, "hero.hp must be"),
        ({"fighter": "Brute", "HP": 3}, "Its columns: hp, weapon, shield"),
        ("Imp", "one of Guard, Brute"),
    ],
)
def test_a_bad_record_is_refused(engine, hero, words):
    with pytest.raises(engine.Refused, match=words):
        engine.f(hero)


@pytest.mark.parametrize(
    ("text", "code", "advice"),
    [
        ("value v = «fighter(hp = 3)»", "argument", "Add `weapon = …`"),
        ("value v = fighter(Guard, «life» = 3)", "unknown-name", "It has `hp`, `weapon`"),
        ("value v = fighter(Guard, «HP» = 3)", "syntax", "Write `hp`"),
        ("value v = fighter(Guard, «3»)", "argument", "`hp = …`"),
        ("value v = fighter(Guard, hp = «0»)", "type", "outside 1+"),
        ("value v = «Guard»(hp = 3)", "syntax", "(Guard, hp = …)"),
        ("value v = «Guard» with hp = 3", "syntax", "(Guard, hp = …)"),
        ("value v = «gear»(Torch, cost = 3)", "type", "`record`"),
        ("value v = «Guard» < Brute", "type", "`Guard.hp`"),
        ("value v: «set of fighter» = [Guard]", "type", "`list of fighter`"),
        (table("table «t»(fighter)", "Fighter | N", "Guard | 1"), "type", "cannot pick a row"),
        (table("record ship", "Ship | «Hull»"), "type", "`Hull: whole`"),
        ("value v = [«3 Torch»]", "unknown-name", "`3 × Torch`"),
        ("value v = [«Torch × 3»]", "type", "number first"),
        ("value v = «[Torch] + [Rope]»", "type", "`list of gear`"),
        ("value v: list «gear» = []", "syntax", "`list of gear`"),
        ("value v: list of «list of» gear = []", "syntax", "do not nest"),
        ("value v = w «[»1]", "syntax", "touches the name"),
        ("formula f(n: whole)«:» whole = n", "syntax", "states no type"),
        ('formula f(n: whole) = n «"Title"»', "syntax", "before its `=`"),
        ("formula f(n: whole) = «loot()»", "dice", "rolls dice"),
        (table("choice arm", "Arm | Harm", "A | d6", "B | «d6!!»"), "type", "`Harm: dice`"),
        ("value v = «2d6r1»", "dice", "`reroll(2d6, 1..2)`"),
        ("value v = «2d6ro»<2", "dice", "`reroll(2d6, 1..2)`"),
        ("value v = «2d6rr1»", "dice", "`reroll(2d6, 1..2)`"),
        ("value v = «2d6!>5»", "type", "`explode(2d6, 5+)`"),
        ("value v = «4d6dl4»", "dice", "drop fewer"),
        ("value v = reroll(«d%», 1)", "type", "`d100`"),
        (block("rule f()", "roll a = d6", "roll b = reroll(«a», 1)"), "dice", "before they are"),
    ],
)
def test_a_slip(text, code, advice):
    rejected(f"{CHAPTER}{text}\n", code, advice)


BASE = f'ruleset "Base"\n{CHAPTER}' + table("sideways record orc", "Orc | Grunt", "Rage | 1")
HOUSE = 'ruleset "House"\n  extends "base.rules"\n'


def test_a_house_rule_changes_and_adds_presets():
    passes(
        HOUSE
        + table("amend fighter", "Fighter | HP | Weapon", "Guard | 30 | ", "new Imp | 1 | 1d4")
        + table("sideways amend orc", "Orc | Grunt", "Rage | 2")
        + expecting("Guard.hp is 30 and Guard.weapon is 1d6 and Imp.hp + Grunt.rage is 3"),
        base=BASE,
    )


def test_slips_in_a_house_rule():
    imp = table("amend fighter", "Fighter | HP", "«new Imp» | 1")
    rejected(HOUSE + imp, "house-rule", "also needs `Weapon`", base=BASE)
    card = table("amend orc", "Orc | «Grunt»", "Rage | 2")
    rejected(HOUSE + card, "unknown-name", "`sideways amend orc`", base=BASE)


@pytest.mark.parametrize(
    "word",
    ["track", "set", "repeat", "times", "until", "stop", "record", "list", "reroll", "d20dl1"],
)
def test_a_newer_keyword_is_still_a_name(word):
    passes(
        f"measure size: {word}\n"
        + block(f"rule {word}({word}: whole)", f"give r = 2 * {word}")
        + block("rule f()", f"{word} = {word}({word} = 2).r", f"give r = {word} * 3 {word}")
        + expecting(f"f().r is 12 {word}")
    )


def test_a_cell_that_was_text_is_dice_only_if_its_header_says_so():
    passes(
        table("choice die", "Die | Words: text | Thrown: dice", "Wild | d6!! | d6!!")
        + expecting('Wild.words is "d6!!" and Wild.thrown is compound(d6)')
    )
