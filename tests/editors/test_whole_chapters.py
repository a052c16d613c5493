"""Completion, hover, definitions and references in loops, records, lists and random tables."""

import pytest
from cursor import CONTEST, in_game, place

from rules_dsl.lsp.completion import complete
from rules_dsl.lsp.hover import hover
from rules_dsl.lsp.lookup import definition, references
from rules_dsl.lsp.outline import outline

RULE = "rule r(mine: kite, all: list of kite)\n  track up = 0\n  plain = 1\n  "
LOOP = RULE + "for each in all:\n    track inner = 0\n    "
RUN = 'example "E"\n  run contest(Box, [Dive])\n  '
RANDOM = "random find(luck: 0..2)\n  | Find |\n  | "
SIDEWAYS = "sideways table t(wind)\n  | Wind | Calm |"
COLUMNS = ["span", "tail", "top_speed"]
WINDS = ["Calm", "Very Gusty", "All-Out"]


def offers(text):
    return [offer.text for offer in complete(place(text, CONTEST)).offers]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (RULE + "set ‸", ["up"]),
        (LOOP + "set ‸", ["inner", "up"]),
        (LOOP + "set up = 1\n  set u‸ = 2", ["up"]),
        (LOOP + "set up = each.‸", COLUMNS),
        (LOOP + "stop ‸", ["if"]),
        (RULE + "for each ‸", ["in"]),
        (RULE + "repeat 3 times ‸", ["until"]),
        (RULE + "x = sum(all.‸", COLUMNS),
        (RULE + "x = kite(mine, span = 3).‸", COLUMNS),
        (RULE + "x = kite.‸", ["Delta", "Box"]),
        (RULE + "repeat until mine.‸\n    set up = 1", COLUMNS),
        (RULE + "won = prize()\n  x = won.‸", ["total", "prize", "ribbon"]),
        (RUN + "rolled ‸", ["gust = "]),
        (RUN + "run prize()\n  rolled total = 11, ‸", ["braces = "]),
        (RUN + "run ‸", ["drag", "fly", "half", "prize", "contest"]),
        ("play ‸", ["fly", "prize", "contest"]),
        ('graph "G"\n  rows k in kite\n  show k.‸', COLUMNS),
        ("formula f(k: kite) = k.‸", COLUMNS),
        ("choice gear\n  | Gear | Price | Resale |\n  | Rope | 4 | = it.‸ |", ["price", "resale"]),
        ('chart "C"\n  rows Box.‸', COLUMNS),
        (RANDOM + "a {prize.‸", ["prize", "ribbon"]),
        (RANDOM + "a {1d3 times ‸} |", ["prize", "find", "wind", "trick", "kite"]),
        (RANDOM + "a {{pri‸ |", []),
        (SIDEWAYS + " ‸", [*WINDS, "any", "otherwise"]),
        (SIDEWAYS + "\n  | Next: kite | ‸ |", ["Delta", "Box"]),
        ('handout "H"\n  | Wind |\n  | ‸', []),
    ],
)
def test_exactly(text, wanted):
    assert sorted(offers(text)) == sorted(wanted)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (RULE + "x = kite(‸", ["Delta", "Box", "span = ", "tail = ", "top_speed = ", "mine"]),
        (RULE + "x = kite(Box, tail = 1d4, ‸", ["span = ", "top_speed = "]),
        (RULE + "track sky: wind = ‸", WINDS),
        (RULE + "track sky = wind.Calm\n  set sky = ‸", [*WINDS, "sky"]),
        (RULE + "for w in ‸", ["wind", "trick", "kite", "mine", "all"]),
        (RUN + "run contest(Box, [Dive, ‸", ["Dive", "Calm", '"Kiss the Sky"']),
        (RUN + "run contest(Box, [3 × ‸", ["Dive", "Calm", '"Kiss the Sky"']),
        ("rule r(a: list of ‸", ["length", "wind", "trick", "kite", "whole"]),
        (RANDOM + "a {‸", ["prize", "find", "luck"]),
        (RANDOM + "a {find(‸)} |", ["luck = "]),
    ],
)
def test_first(text, first):
    assert offers(text)[: len(first)] == first


@pytest.mark.parametrize(
    ("text", "word", "fits"),
    [
        (RULE + "repeat 3 ti‸", "times", True),
        (RULE + "repeat ‸", "until", True),
        (RULE + "x = 3 ‸", "times", False),
        (RULE + "x = if yes ‸", "then", True),
        (RULE + "x = yes ‸", "then", False),
        (RULE + "x = up+pl‸", "plain", True),
        (RANDOM + "{1d3 ‸} |", "times", True),
        ("rule r(a: ‸", "list of", True),
        ("choice gear\n  | Gear | Tier: ‸ |\n  | Rope | 1 |", "hidden", True),
        ("choice gear\n  | Gear | Tier: hidden ‸ |\n  | Rope | 1 |", "whole", True),
        ("choice gear\n  | Gear | Tier: hidden ‸ |\n  | Rope | 1 |", "hidden", False),
        (RANDOM + "{‸} |", "kite", True),
        ("rule r(a: list of ‸", "list of", False),
        (LOOP + "set up = ‸", "each", True),
        (LOOP + "set up = 1\n  x = ‸", "each", False),
    ],
)
def test_a_word_is_offered_only_where_it_fits(text, word, fits):
    assert (word in offers(text)) is fits


@pytest.mark.parametrize(
    ("marked", "parts"),
    [
        (
            "set sco‸re",
            ["score: whole", "A tracked value of `contest`.", "track score: 0+ = 0\nset"],
        ),
        ("if sho‸wn", ["shown: trick", "A loop value of `contest`.", "for shown in tricks:"]),
        ("+ gu‸st", ["A roll of `contest`.", "`rolled` takes a list"]),
        ("in tri‸cks", ["tricks: list of trick"]),
        ("mine.ta‸il", ["tail: dice", "A column of `kite`.", "| Box   | 2d6  |"]),
        ("| Bo‸x", ["**Box**, a preset of `kite`", "- Tail: 2d6 (mean 7, from 2 to 12)"]),
        ("formula ha‸lf", ["Gives `whole`."]),
        ("play con‸test", ["rule contest(", "- `score`: whole"]),
        ("pl‸ay contest", ["Puts a form"]),
        ("2 ti‸mes", ["rolls on a random table"]),
        ("times pri‸ze", ["random prize", "| 11–36 |"]),
        ("{2d‸4}", ["Mean 5, from 2 to 8."]),
        # Tens and ones: 35 + 3.5.
        ("| d6‸6", ["**d66**", "Mean 38.5, from 11 to 66."]),
    ],
)
def test_hover(marked, parts):
    text = hover(in_game(marked, CONTEST))[1]
    assert [part for part in parts if part not in text] == [], text


@pytest.mark.parametrize(
    ("dice", "odds"),
    [
        # The best three of four dice total 15,869 over the 1,296 throws.
        ("4d6d‸l1", "Mean about 12.24, from 3 to 18."),
        # A die keeps 3 to 6, or else is worth 3.5: (18 + 7) / 6 each.
        ("rer‸oll(2d6, 1..2)", "Mean about 8.33, from 2 to 12."),
        # 3.5 for each of 6/5 throws.
        ("1d6‸!!", "Mean about 4.2, from 1 to "),
        ("exp‸lode(1d10, 9+)", "Mean about 6.87, from 1 to "),
    ],
)
def test_the_odds_of_dice(dice, odds):
    assert odds in hover(place(f"value v = {dice}"))[1]


def marked(span):
    line = span.source.lines[span.line - 1]
    return f"{line[: span.column - 1]}‸{line[span.column - 1 :]}"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (LOOP + "set u‸p = 1", "track ‸up"),
        (LOOP + "set up = ea‸ch.span", "for ‸each"),
        (RULE + "x = kite(B‸ox)", "| ‸Box"),
        (RULE + "x = kite(Box, top_sp‸eed = ", "| ‸Top speed"),
        (RUN + "rolled gu‸st = [1, 2]", "roll ‸gust"),
        (RUN + "expect sco‸re > 1", "track ‸score"),
        (RUN + "run prize()\n  rolled tot‸al = 11", "| ‸d66"),
        (RANDOM + "{prize.rib‸bon} |", "| ‸Ribbon"),
        (RANDOM + "{lu‸ck + 1} |", "find(‸luck"),
        ("play pri‸ze", "random ‸prize"),
        (SIDEWAYS + " All-O‸ut |\n  | X | 1 | 2 |", "| ‸All-Out"),
    ],
)
def test_definition(text, wanted):
    assert wanted in marked(definition(place(text, CONTEST)))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            RUN + "expect sco‸re > 1\nrule other(score: whole)\n  give x = score  # score",
            ["track ‸score", "set ‸score", "= ‸score + gust", "> ‸score", "expect ‸score"],
        ),
        (
            "value v = kite(Box, top_s‸peed = 1)",
            ["| ‸Top speed", "mine.‸top_speed", ", ‸top_speed"],
        ),
        ("value v = trick.Ca‸lm", ["Dive, ‸Calm", "trick.‸Calm"]),
        ("play pri‸ze", ["random ‸prize", "times ‸prize", "play ‸prize"]),
    ],
)
def test_references(text, wanted):
    at = place(text, CONTEST)
    found = list(map(marked, references(at, [at.document], True)))
    assert len(found) == len(wanted), found
    assert all(part in line for part, line in zip(wanted, found, strict=True)), found


def test_the_outline_has_every_kind():
    text = 'graph "G"\nhandout "H"\nsideways record card "Card"‸'
    entries = outline(place(text, CONTEST).document)[-8:]
    assert [(entry.name, entry.detail) for entry in entries] == [
        ("kite", "record"),
        ("half", "formula"),
        ("prize", "random"),
        ("contest", "rule"),
        ("contest", "play"),
        ("G", "graph"),
        ("H", "handout"),
        ("card", "record · Card"),
    ]
