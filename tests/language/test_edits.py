"""A hint must work when it is followed: after any edit that it offers, the mistake is gone."""

import re

import pytest
from marked import block, expecting, table
from support import ROOT, mended, problems

PARTS = (
    "measure length: m, km = 1000 m\n"
    + table("choice gear", "Gear | Cost", "Rope | 1", "Oil | 2")
    + table("record fighter", "Fighter | HP", "Doc | 6", "Ghost | 0")
)


def rule(inputs, *steps):
    return block(f"rule f({inputs})", *steps)


def column(*cells):
    return table("choice a", "A | B", *(f"R{n} | {cell}" for n, cell in enumerate(cells)))


def keyed(head, *keys):
    return table(head, "N | Answer", *(f"{key} | {n}" for n, key in enumerate(keys)))


# The mistake, and what holds after each of its edits.
MISTAKES = [
    (rule("a: whole, b: whole", "give x = (a > 0) + (b > 0) + (a is b)"), "f(2, 2).x is 3"),
    (rule("crew: list of fighter", "give x = count(crew.hp > 0)"), "f([Doc, Ghost]).x is 1"),
    (rule("crew: list of fighter", "give x = count(crew.hp <= 0)"), "f([Doc, Doc]).x is 0"),
    (column("30 km/h", "90 km/h") + rule("a", "give x = a.b * 2"), "f(R0).x < R1.b"),
    (rule("a: whole", "give x = a m"), "f(1000).x is 1 km"),
    (rule("a: whole", "give x = 1 + a ^ 3"), "f(2).x is 9"),
    (rule("c: flag", "give x = c ? 1 : 2"), "f(no).x is 2"),
    (rule("n: whole", "give x = 1 + max(n > 1 ? 5 : n > 0 ? 4 : 3, 0)"), "f(1).x is 5"),
    (rule("", "give x = 1,000"), "f().x is 1000"),
    (column("2,5", "3"), "R0.b is 2.5"),
    (column("5 ft"), "R0.b is 5 ft"),
    (rule("hp: whole", "if hp > 0:", "  set hp = hp - 1", "give x = hp"), "f(3).x is 2"),
    (rule("hp: whole", "set hp = hp - 1", "give hp_now = hp"), "f(3).hp_now is 2"),
    (rule("", "x = 1", "set x = 2"), "f().x is 2"),
    (rule("", "roll x = 2D + 1D * 2"), "yes"),
    (rule("", "give x = count(gear)"), "f().x is 2"),
    (rule("", "give x = [Rope, Rope]"), "Rope in f().x"),
    (rule("aim: whole", "pool total = 2d6 + aim"), "yes"),
    (keyed("table t(n: 1..9)", "1–3", "6–9"), "t(4) in 0..1"),
    (keyed("table t(n: 1..9)", "1–3", "4–7"), "t(9) is 1"),
    (keyed("table t(n: whole)", "1+"), "t(-5) is 0"),
    (keyed("table t(n: gear)", "Rope"), "t(Oil) is 0"),
    (keyed("table t(n: 0 m+)", "0–5 m", "6 m+"), "t(5.5 m) is 1"),
    (table("table t(gear, n: 1..2)", "Gear | N | X", "Rope | any | 1", "Oil | 1 | 1"), "yes"),
    (table("random t", "d6 | Omen", "1–2 | Crow", "4–6 | Owl"), "yes"),
    (table("bands b", "B | N", "Low | 1–3", "High | 6+"), "b(4) in [Low, High]"),
]


@pytest.mark.parametrize(("text", "holds"), MISTAKES)
def test_each_edit_leaves_a_file_that_works(text, holds):
    (problem,) = problems(PARTS + text)
    assert problem.fixes
    for fix in problem.fixes:
        assert list(map(str, problems(mended(fix) + expecting(holds)))) == [], mended(fix)


def test_so_does_each_edit_for_the_mistakes_in_the_manual():
    pages = "".join(page.read_text("utf-8") for page in sorted((ROOT / "docs").glob("*.md")))
    texts = re.findall(r"```rules error=\S+\n(.*?)```", pages, re.DOTALL)
    offered = [(found, fix) for text in texts for found in problems(text) for fix in found.fixes]
    assert len(offered) > 5
    for found, fix in offered:
        assert found.message not in [left.message for left in problems(mended(fix))], mended(fix)


@pytest.mark.parametrize(
    ("text", "quoted", "followed", "holds"),
    [
        (
            "value x = 5 ft + 1 m\n",
            "ft = … m",
            lambda text, words: text.replace("1000 m", f"1000 m, {words.replace('…', '0.3')}"),
            "x is 2.5 m",
        ),
        (
            column("1 gp", "2 sp"),
            "measure amount: gp, sp = … gp",
            lambda text, words: f"{text}{words.replace('…', '0.1')}\n",
            "R0.b is 5 * R1.b",
        ),
        (
            rule("", 'give x = "{chance(d6 > 3)}"'),
            "{d100}",
            lambda text, words: text.replace("{chance(d6 > 3)}", words),
            "yes",
        ),
    ],
)
def test_a_hint_that_leaves_a_blank_works_once_that_is_filled(text, quoted, followed, holds):
    assert f"`{quoted}`" in problems(PARTS + text)[0].hint
    assert list(map(str, problems(followed(PARTS + text, quoted) + expecting(holds)))) == []


def test_a_chance_in_braces_is_sent_to_a_table_of_its_own():
    (problem,) = problems(table("random t", "T", "{50% gem}", "dust"))
    assert "a row for each outcome under `d100`" in problem.hint
