"""Hover, go to definition and the outline."""

import random

import pytest
from cursor import GAME, in_game, place
from support import SAMPLES

from rules_dsl.lsp.completion import complete
from rules_dsl.lsp.hover import hover
from rules_dsl.lsp.lookup import definition
from rules_dsl.lsp.outline import outline
from rules_dsl.lsp.place import Place

HOUSE = 'ruleset "House"\n  extends "base"\n'


@pytest.mark.parametrize(
    ("marked", "parts"),
    [
        # 3d6: 3 × 3.5.
        (
            "skill + bo‸nus",
            ["value bonus = 1D + 2D", "**3D**", "Mean 10.5, from 3 to 18.", "**steady**"],
        ),
        ("2d‸6+1", ["**2d6+1**, dice", "Mean 8, from 3 to 13."]),
        ("1D + 2‸D", ["a die code of d6", "Mean 7, from 2 to 12."]),
        ("| Very G‸usty+", ["step 2 of 3 in `wind`", "- Lift: +2", "- Gust: 2d6+1 (mean 8,"]),
        ("wind.li‸ft", ["lift: whole", "A column of `wind`.", "| All-Out    | +5   |"]),
        ("| Pu‸ll", ["pull: whole", "A column of `drag`."]),
        ("= tot‸al +", ["total: whole", "A roll of `fly`.", "roll total = skill + bonus"]),
        ("+ li‸ne", ["line: whole", "An input of `fly`.", "It allows 1..9. Its default is 3."]),
        ("rule f‸ly", ["rule fly(wind, skill: code", "Roll against the wind.", "- `after`: wind"]),
        ("Dive, Ca‸lm", ["**Calm**, a member of `trick`"]),
        ("  ro‸ll total", ["Rolls dice"]),
        ("skill: co‸de", ["pips"]),
    ],
)
def test_hover_in_a_sound_file(marked, parts):
    text = hover(in_game(marked))[1]
    assert [part for part in parts if part not in text] == [], text


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("value v = 2 k‸m", "an amount of length: 2000 m"),
        ("value v = d‸%", "Mean 50.5%, from 1% to 100%."),
        # The best three of four dice total 15,869 over the 1,296 throws.
        ("value v = 4d‸6kh3", "Mean about 12.24, from 3 to 18."),
        ("value v = fl‸oor(1/2)", "Rounds down"),
        ("value v = 1 + + (2d‸8", "Mean 9, from 2 to 16."),
        ("value v = drag(Ca‸lm, ", "step 1 of 3 in `wind`"),
        ("value v = fly(Calm, sk‸ill = ", "An input of `fly`."),
        ("> Add {bon‸us}.", "**3D**"),
        ("rule r(a: whole?)\n  if a is not none:\n    give b = a‸", "a: whole\n"),
        ("rule r(a: whole?)\n  give b = 1 +\n  give c = a‸", "a: whole?\n"),
        ("rule r()\n  roll hit = 2d4\n  give b = hi‸t * * 2", "Mean 5, from 2 to 8."),
        ("rule r(trick)\n  give b = trick is Ca‸lm", "a member of `trick`"),
        ('example "E"\n  run fly(Calm, 1D)\n  expect hei‸ght >', "An output of `fly`."),
        ("choice c\n  | C | Note |\n  | A‸ | <b>*x* \\| [y] |", "\\<b\\>\\*x\\* \\| \\[y\\]"),
    ],
)
def test_hover_while_typing(text, part):
    assert part in hover(place(text))[1]


@pytest.mark.parametrize(
    "text", ["# bon‸us", "> A bon‸us.", "value v = nowh‸ere", "‸", "value v = Ca‸lm"]
)
def test_nothing_to_say(text):
    assert hover(place(text)) is None
    assert definition(place(text)) is None


def target(at):
    span = definition(at)
    line = span.source.lines[span.line - 1]
    return f"{line[: span.column - 1]}‸{line[span.column - 1 :]}"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("value v = bon‸us", "value ‸bonus"),
        ("value v = All-‸Out.lift", "| ‸All-Out"),
        ("value v = All-Out.gu‸st", "| ‸Gust "),
        ('value v = trick."Kiss‸ the Sky"', 'Calm, ‸"Kiss the Sky"'),
        ("value v = 3 k‸m", "measure ‸length"),
        ("value v = drag(Calm, w‸et = no).pull", "wind, ‸wet: flag"),
        ("rule r(wi‸nd)\n  give x = wind", "ladder ‸wind"),
        ("rule r(wind)\n  give x = wi‸nd +", "rule r(‸wind)"),
        ("rule r(wind)\n  give x = wi‸nd.Calm", "ladder ‸wind"),
        ('example "E"\n  run fly(Calm, 1D)\n  expect hei‸ght > 1', "give ‸height"),
        ('example "E"\n  run fly(Calm, 1D)\n  rolled tot‸al = 3', "roll ‸total"),
        ('example "E"\n  for wind in wi‸nd\n  expect yes', "ladder ‸wind"),
        ("table t(wind)\n  | Wind | X |\n  | Calm..All-O‸ut | 1 |", "| ‸All-Out"),
        ("table t(wind)\n  | Wi‸nd | X |\n  | any | 1 |", "table t(‸wind)"),
        ("rule broken(a b\n  give x = 1\nvalue v = bro‸ken(1)", "rule ‸broken"),
    ],
)
def test_definition(text, wanted):
    assert wanted in target(place(text))


def test_definition_is_the_declaration_in_force():
    text = "replace value bonus = 2D\namend wind\n  | Wind | Lift |\n  | Calm | 7 |\nvalue v = "
    assert target(place(text + "bon‸us", HOUSE, base=GAME)) == "replace value ‸bonus = 2D"
    assert definition(place(text + "wind.Ca‸lm", HOUSE, base=GAME)).source.path.endswith(
        "base.rules"
    )
    assert "- Lift: 7" in hover(place(text + "wind.Ca‸lm", HOUSE, base=GAME))[1]


def test_the_outline_goes_by_section_and_keeps_what_is_broken():
    first = 'section "A"\nrule r(x\n  give y =\nexample ""'
    entries = outline(place(f'ruleset "T"\n{first}\nsection "B"\nladder l "Title"‸', "").document)
    assert [(e.name, [child.name for child in e.children]) for e in entries] == [
        ("T", []),
        ("A", ["r", "example"]),
        ("B", ["l"]),
    ]
    assert entries[1].extent.text == first
    assert entries[2].children[0].detail == "ladder · Title"


def test_every_feature_answers_wherever_a_line_is_cut_short():
    text, rng = (SAMPLES / "sky_race.rules").read_text("utf-8"), random.Random(6)
    for cut in rng.sample(range(len(text)), 60):
        typed = rng.choice(["", "", ".", "(", '"', "{", "|", " = ", "\n  "])
        at = place(f"{text[:cut]}{typed}‸{text[text.index(chr(10), cut) :]}", "")
        assert outline(at.document)
        for offset in range(max(at.offset - 12, 0), at.offset + 1):
            near = Place(at.index, at.document, offset)
            assert complete(near).typed.start <= complete(near).typed.end == offset
            if (shown := hover(near)) is not None:
                assert shown[1]
            if (span := definition(near)) is not None:
                assert span.source.text == at.document.source.text
