"""How the cells of a table are read: values, headers and keys."""

from fractions import Fraction

import pytest
from marked import PARTS, block, expecting, rejected, table
from support import checked, game, passes

from rules_dsl.model.types import spelling


def column(header, *cells):
    rows = (f"Row {number} | {cell}" for number, cell in enumerate(cells, 1))
    return PARTS + table("choice item", f"Item | {header}", *rows)


@pytest.mark.parametrize(
    ("cell", "value", "type"),
    [
        ("3", "3", "whole"),
        ("+2", "2", "whole"),
        ("−2", "-2", "whole"),
        ("×2", "2", "whole"),
        ("x2", "2", "whole"),
        ("05", "5", "whole"),
        ("12,500", "12500", "whole"),
        ("1,000,000", "1000000", "whole"),
        ("**7**", "7", "whole"),
        ("2.5", "5/2", "number"),
        ("1/4", "0.25", "number"),
        ("= 2/4", "0.5", "number"),
        ("1½", "1.5", "number"),
        ("⅛", "1/8", "number"),
        ("×½", "0.5", "number"),
        ("25%", "25%", "percent"),
        ("-10 %", "-10%", "percent"),
        ("1,250 T", "1250000 kg", "mass"),
        ("10kg", "10 kg", "mass"),
        ("1/2 km", "500 m", "length"),
        ("90°", "90°", "angle"),
        ("2D", "2D", "code"),
        ("−2D", "-2D", "code"),
        ("+1D+2", "1D+2", "code"),
        ("2d6 + 1", "2d6+1", "dice"),
        ("D6", "d6", "dice"),
        ("4d6kh3", "4d6kh3", "dice"),
        ("1–5", "1..5", "range of whole"),
        ("31+", "31+", "range of whole"),
        ("1-5 km", "1000..5000 m", "range of length"),
        ("yes", "yes", "flag"),
        ("No", "no", "flag"),
        ("= 2 * Gusty.bonus", "6", "whole"),
        ("= Gusty", "Gusty", "wind"),
        ("Gusty", 'text("Gusty")', "text"),
        ("Left \\| right", '"Left | right"', "text"),
        ("Sharp – and “quoted” {x}", '"Sharp – and “quoted” {{x}}"', "text"),
        ("Xenon", '"Xenon"', "text"),
    ],
)
def test_a_value_cell(cell, value, type):
    text = column("Cell", cell)
    assert spelling(checked(text).declarations[-1].columns[0].type) == type
    passes(text + block("rule f(item)", "give r = item.cell") + expecting(f"f(Row 1).r is {value}"))


@pytest.mark.parametrize(
    ("header", "cells", "type", "first"),
    [
        ("Cell", ["1", "1/2"], "number", "1"),
        ("Cell", ["–", "2"], "whole?", "none"),
        ("Cell", ["", "2"], "whole?", "none"),
        ("Cell", ["—", "Some words"], "text?", "none"),
        ("Cell", ["None", "2"], "whole?", "none"),
        ("Cell", ["None", "Some words"], "text", '"None"'),
        ("Cell", ["0", "5 km"], "length", "0 m"),
        ("Cell", ["0", "0", "5%"], "percent", "0%"),
        ("Cell", ["20", "18–20"], "range of whole", "20..20"),
        ("Cell", ["1", "1d4"], "dice", "(if yes then 1 else d4)"),
        ("Cell: number", ["1", "2"], "number", "1"),
        ("Cell: length", ["0", "1 km"], "length", "0 m"),
        ("Cell: text", ["2d6 rats", "3"], "text", '"2d6 rats"'),
        ("Cell: text", ["= **1**", "x"], "text", '"= **1**"'),
        ("Cell: text", ["**Bold**", "x"], "text", '"**Bold**"'),
        ("Cell: text", ["-", "x"], "text?", "none"),
        ("Cell: wind", ["gusty", "–"], "wind?", "Gusty"),
        ("Cell: item", ["Row 2", "Row 1"], "item", "Row 2"),
        ("Cell: set of trait", ["Old, all out", "–"], "set of trait", "[Old, All-Out]"),
        ("Cell: 1..6", ["3", "6"], "whole", "3"),
        ("Cell", ["= Row 2.cell * 2", "4"], "whole", "8"),
    ],
)
def test_a_column_takes_the_type_that_its_cells_share(header, cells, type, first):
    text = column(header, *cells)
    assert spelling(checked(text).declarations[-1].columns[0].type) == type
    passes(text + expecting(f"Row 1.cell is {first}"))


@pytest.mark.parametrize(
    ("header", "cells", "code"),
    [
        ("Cell", ["1", "2", "«many»"], "type"),
        ("Cell", ["«1»", "Few", "Many"], "type"),
        ("Cell", ["1 m", "2 m", "«3 kg»"], "type"),
        ("Cell", ["1%", "2%", "«3»"], "type"),
        ("Cell", ["«1O»"], "cell"),
        ("Cell", ["«2,5»"], "cell"),
        ("Cell", ["«0,250»"], "cell"),
        ("Cell", ["«1,2500»"], "cell"),
        ("Cell", ["«1, 2»"], "cell"),
        ("Cell", ["«+1 to hit»", "+2"], "cell"),
        ("Cell", ["«1/0»"], "cell"),
        ("Cell", ["«-1D+2»"], "ambiguous"),
        ("Cell", ["«5–1»"], "backwards-range"),
        ("Cell", ["«d66»"], "dice"),
        ("Cell", ["«= Row 2.cell»", "= Row 1.cell"], "cycle"),
        ("Cell: whole", ["«1/2»"], "type"),
        ("Cell: length", ["«5»"], "type"),
        ("Cell: 1..6", ["«7»"], "type"),
        ("Wind", ["«Clam»"], "unknown-name"),
    ],
)
def test_an_odd_cell_is_an_error(header, cells, code):
    rejected(column(header, *cells), code)


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("Gear 3+ DC", "gear_3_dc"),
        ("**To-hit (%)**", "to_hit"),
        ("Größe", "größe"),
        ("Odds 2:1: whole", "odds_2_1"),
        ("1st", "1st"),
        ("2d6", "2d6"),
    ],
)
def test_a_header_names_its_column(header, name):
    rule = block("rule f(item)", f"give r = item.{name}")
    passes(column(header, "4") + rule + expecting("f(Row 1).r is 4"))


def test_a_backslash_in_a_set_makes_no_grid():
    text = table("choice c", "In \\ Out | Code: text", "One | 10")
    passes(text + expecting('One.code is "10"'))


def test_two_headers_cannot_share_a_name():
    rejected(table("choice c", "C | To hit | «To-Hit»", "One | 1 | 2"), "duplicate", "`to_hit`")


def test_a_header_that_is_a_set_makes_a_column_of_members():
    passes(column("Wind", "Gusty") + expecting("Row 1.wind.bonus is 3"))


def test_where_a_set_is_expected_none_and_no_are_members():
    passes(
        "choice answer: None, No, Yes\n"
        + table("table flip(answer): answer", "Answer | Gives", "None | No", "No, Yes | None")
        + expecting("flip(None) is No", "flip(Yes) is None", "flip(Yes) is not none")
    )


@pytest.mark.parametrize("member", ["Any", "otherwise", "1–5", "6+", "1, 3", "Low..High", "–"])
def test_a_member_is_not_spelled_like_a_key(member):
    rejected(table("ladder c", "C | N", "Low | 1", "High | 2", f"«{member}» | 3"), "cell")


def test_separators_blank_rows_and_last_pipes_are_optional():
    rows = ("| X | R", "|:--|--:|", "|1|2", "| 2 | 4 |", "|   |   |")
    passes(block("table t(x: 1..2)", *rows) + expecting("t(1) is 2", "t(2) is 4"))


@pytest.mark.parametrize(
    ("key", "low", "high"),
    [
        ("3", 3, 3),
        ("+3", 3, 3),
        ("−3", -3, -3),
        ("1-5", 1, 5),
        ("1–5", 1, 5),
        ("1—5", 1, 5),
        ("1 - 5", 1, 5),
        ("1..5", 1, 5),
        ("1 to 5", 1, 5),
        ("01–05", 1, 5),
        ("+1–5", 1, 5),
        ("**1–5**", 1, 5),
        ("+6 to +15", 6, 15),
        ("-3 to -1", -3, -1),
        ("-1 to -5", -5, -1),
        ("-3--1", -3, -1),
        ("−2–2", -2, 2),
        ("96–00", 96, 100),
        ("1, 2, 3–5", 1, 5),
        ("31+", 31, 120),
        ("+16+", 16, 120),
        ("+6 to +20+", 6, 120),
        ("6 or more", 6, 120),
        ("> 6", 7, 120),
        ("≥ 6", 6, 120),
        ("5-", -20, 5),
        ("5–", -20, 5),
        ("2 or less", -20, 2),
        ("< 10", -20, 9),
        ("<= 10", -20, 10),
        ("up to 10", -20, 10),
    ],
)
def test_a_key_cell(key, low, high):
    engine = game(table("table t(x: whole)", "X | In", f"{key} | yes", "otherwise | no")).engine
    assert [x for x in range(-20, 121) if engine.t(x)] == list(range(low, high + 1))


@pytest.mark.parametrize("last_rows", [["99 | 1", "00 | 2"], ["99, 00 | 2"], ["99–00 | 2"]])
def test_two_zeros_after_99_are_100(last_rows):
    passes(
        table("table t(x: 1..100)", "d100 | R", "01–98 | 0", *last_rows) + expecting("t(100) is 2")
    )


def test_two_zeros_at_the_start_are_0():
    passes(table("table t(x: 0..99)", "d100 | R", "00 | 1", "01–99 | 2") + expecting("t(0) is 1"))


@pytest.mark.parametrize(
    ("key", "matched"),
    [
        ("gusty", "Gusty"),
        ("Calm, Gusty", "Calm Gusty"),
        ("Calm..Breezy", "Calm Breezy"),
        ("Calm–Breezy", "Calm Breezy"),
        ("Calm to Breezy", "Calm Breezy"),
        ("Breezy+", "Breezy Gusty"),
        ("Breezy or less", "Calm Breezy"),
        ("< Breezy", "Calm"),
    ],
)
def test_a_key_of_members(key, matched):
    text = PARTS + table("table t(wind)", "Wind | In", f"{key} | yes", "otherwise | no")
    engine = game(text).engine
    assert [str(wind) for wind in engine.Wind if engine.t(wind)] == matched.split()


def test_keys_of_amounts_are_exact_at_their_edges():
    rows = ("Far | R", "< 10 m | 1", "10 m–1 km | 2", "> 1 km | 3")
    engine = game(PARTS + table("table t(far: length)", *rows)).engine
    hair = Fraction(1, 10**30)
    assert [engine.t(far) for far in (10 - hair, 10, 1000, 1000 + hair)] == [1, 2, 2, 3]


def test_keys_of_flags_codes_text_and_optional_values():
    passes(
        table("table a(x: flag)", "X | R", "Yes | 1", "no | 2")
        + table("table b(x: code)", "X | R", "< 1D | 1", "1D to 2D+2 | 2", "> 2D+2 | 3")
        + table("table c(x: text)", "X | R", "oak, ash | 1", "otherwise | 2")
        + table("table d(x: 1..2?)", "X | R", "– | 1", "1–2 | 2")
        + expecting("a(no) is 2", "b(0D+5) is 1", "b(1D+9) is 2", "b(2D+3) is 3")
        + expecting('c("ash") is 1', 'c("elm") is 2', "d(none) is 1", "d(2) is 2")
    )


@pytest.mark.parametrize(
    ("type", "key", "code"),
    [
        ("whole", "5–1", "backwards-range"),
        ("whole", "1 to -1", "backwards-range"),
        ("whole", "1,2", "cell"),
        ("whole", "1.5", "type"),
        ("whole", "–", "cell"),
        ("length", "1–5", "type"),
        ("percent", "1–50", "type"),
        ("wind", "Gusty..Calm", "backwards-range"),
        ("wind", "Calm..Gutsy", "unknown-name"),
        ("trait", "Nimble..Old", "type"),
    ],
)
def test_a_faulty_key(type, key, code):
    rejected(PARTS + table(f"table t(x: {type})", "X | R", f"«{key}» | 1", "otherwise | 2"), code)
