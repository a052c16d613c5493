"""Tables, grids and bands: what they give, and what their proofs report."""

import pytest
from marked import PARTS, block, example, expecting, rejected, table
from support import passes


def test_columns_named_after_inputs_are_keys_wherever_they_stand():
    rows = ("Cost | Load level | Wind | Days", "1 | 1 | any | 5", "2 | 2+ | Calm | 6")
    passes(
        PARTS
        + table("table trip(wind, load_level: 1..3)", *rows, "3 | otherwise | | 7")
        + expecting("trip(Gusty, 1).cost is 1", "trip(load_level = 3, wind = Calm).days is 6")
        + expecting("trip(Breezy, 2).days is 7")
    )


def test_an_input_without_a_column_serves_formulas():
    rows = ("Wind | Fee", "Calm | 1", "Breezy+ | = ceil(tons / 2) + wind.bonus")
    passes(
        PARTS
        + table("table fee(wind, tons: 1+ = 3)", *rows)
        + expecting("fee(Calm) is 1", "fee(Gusty) is 5", "fee(Breezy, 9) is 6")
    )


def test_a_constant_may_call_a_table():
    rows = ("Level | Bonus", "1–4 | +2", "5+ | +3")
    passes(table("table b(level: 1+)", *rows) + "value top = b(9) * 2\n" + expecting("top is 6"))


def test_a_grid_and_the_type_of_its_cells():
    rows = (
        "Wind \\ Height | 1 | 2–3 | otherwise",
        "Calm | Calm | Calm | –",
        "Breezy+ | Calm | Gusty | Gusty",
    )
    passes(
        PARTS
        + table("table aloft(wind, height: 1+): wind", *rows)
        + expecting(
            "aloft(Breezy, 3) is Gusty", "aloft(Gusty, 1) is Calm", "aloft(Calm, 9) is none"
        )
    )


def test_the_headers_of_a_grid_may_hold_colons():
    rows = ("Face \\ Odds | 1:2 | 1:1 | 2:1", "1–3 | AE | AR | EX", "4–6 | AR | DR | DE")
    passes(
        'ladder odds: "1:2", "1:1", "2:1"\n'
        + table("table combat(face: 1..6, odds)", *rows)
        + expecting('combat(4, "1:1") is "DR"', 'combat(1, "2:1") is "EX"')
    )
    rejected(table("table t(a: 1..6, b: 1..2)", "A \\ B | «1:2» | 2", "any | 1 | 2"), "cell")


def test_a_grid_whose_corner_swaps_the_inputs():
    text = table("table t(a: 1..2, b: 1..2)", "«B \\ A» | 1 | 2", "any | 1 | 2")
    rejected(text, "ambiguous", "`t(b, a)`")


@pytest.mark.parametrize(
    ("head", "keys", "code", "words"),
    [
        ("t(x: 1..6)", ["1–2", "«4–6»"], "gap", "covers 3"),
        ("t(x: 0..6)", ["«1–6»"], "gap", "covers 0"),
        ("t(x: 1+)", ["«1–6»"], "gap", "7 or more"),
        ("t(x: 1..1000000000)", ["1–5", "«999999999+»"], "gap", "6 to 999999998"),
        ("t(x: [11..16, 21..26])", ["11–23", "«25–26»"], "gap", "covers 24"),
        ("t(x: number)", ["5 or less", "«6+»"], "gap", "more than 5 but less than 6"),
        ("t(x: 0 m+)", ["< 10 m", "«> 10 m»"], "gap", "covers 10 m"),
        ("t(x: 1%..10%)", ["1–5%", "«6–10%»"], "gap", "more than 5%"),
        ("«t»(x: wind)", ["Calm"], "gap", "Breezy or Gusty"),
        ("«t»(x: flag)", ["yes"], "gap", "covers no"),
        ("«t»(x: 1..2?)", ["1–2"], "gap", "covers none"),
        ("«t»(x: text)", ["oak"], "gap", "any other text"),
        ("t(x: 1..6)", ["1–4", "«4–6»"], "overlap", "for 4"),
        ("t(x: 0 m+)", ["0–10 m", "«10 m+»"], "overlap", "for 10 m"),
        ("t(x: wind)", ["Calm..Breezy", "«Breezy+»"], "overlap", "for Breezy"),
        ("t(x: 1..6)", ["up to 3", "«up to 6»"], "overlap", "`bands`"),
        ("t(x: 1..6)", ["1–6", "«7–8»"], "unreachable", "1..6"),
        ("t(x: 1..6)", ["1–6", "«otherwise»"], "unreachable", "leave nothing"),
        ("t(x: 1..30)", ["1–15", "«16–2»", "21+"], "backwards-range", "lost digit"),
    ],
)
def test_rows_cover_every_value_once(head, keys, code, words):
    rows = (f"{key} | 1" for key in keys)
    rejected(PARTS + table(f"table {head}", "X | R", *rows), code, words)


def test_a_row_may_reach_past_the_domain():
    rows = ("2d6 | R", "6- | 1", "7+ | 2")
    passes(table("table t(x: 2..12)", *rows) + expecting("t(2) is 1", "t(12) is 2"))


@pytest.mark.parametrize(
    ("name", "rows", "code", "words"),
    [
        ("«t»", ["any | 1–2 | any", "Calm..Breezy | 3 | any"], "gap", "Gusty with n 3 and any wet"),
        (
            "«t»",
            ["any | any | no", "Breezy+ | any | yes"],
            "gap",
            "Calm with n 1 to 3 and wet set to yes",
        ),
        (
            "t",
            ["any | any | any", "«Gusty | 2 | no»"],
            "overlap",
            "Gusty with n 2 and wet set to no",
        ),
    ],
)
def test_several_keys_are_named_together(name, rows, code, words):
    head = f"table {name}(wind, n: 1..3, wet: flag)"
    rejected(PARTS + table(head, "Wind | N | Wet | R", *(f"{r} | 1" for r in rows)), code, words)


def test_both_sides_of_a_grid_are_proved():
    text = table("table t(a: 1..4, b: 1..4)", "A \\ B | 1–2 | «2–4»", "1 | 0 | 0", "«3–4» | 0 | 0")
    rejected(text, "gap overlap", "covers 2", "answers for 2")


def bands(domain, *ranges):
    rows = (f"{name} | {cell}" for name, cell in zip(("Low", "Mid", "High"), ranges, strict=False))
    return PARTS + table(f"bands b{domain}", "B | Span", *rows)


@pytest.mark.parametrize(
    ("domain", "ranges", "conditions"),
    [
        ("", ["1–5", "6–10", "11+"], ["b(5) is Low", "b(6) is Mid", "b(99) is High"]),
        ("", ["1–5", "6–10"], ["b(1) + 1 is Mid", "7 in Mid.span", "highest(b(2).span) is 5"]),
        ("", ["10+", "7–9", "6-"], ["b(-4) is High", "b(10) is Low", "Low < High"]),
        ("", ["up to 3", "up to 6"], ["b(-9) is Low", "b(4) is Mid", "lowest(Mid.span) is 4"]),
        ("", ["up to 3", "up to 6"], ["lowest(Low.span) is none"]),
        ("", ["up to 0.5", "up to 2"], ["b(1/2) is Low", "b(0.51) is Mid"]),
        ("", ["up to 10 m", "up to 1 km", "otherwise"], ["b(1 km) is Mid", "b(1001 m) is High"]),
        ("", ["< 10 m", "up to 20 m"], ["b(10 m) is Mid", "10 m not in Low.span"]),
        ("", ["0", "up to 50%", "> 50%"], ["b(0%) is Low", "b(1%) is Mid", "b(51%) is High"]),
        ("(0+)", ["0", "1–4", "otherwise"], ["b(5) is High", "lowest(High.span) is 5"]),
        ("(1..100)", ["01–50", "51–99", "00"], ["b(100) is High"]),
        ("(code)", ["< 2D", "up to 4D", "otherwise"], ["b(1D+9) is Low", "b(4D+1) is High"]),
    ],
)
def test_bands_give_the_step_that_holds_a_value(domain, ranges, conditions):
    passes(bands(domain, *ranges) + expecting(*conditions))


@pytest.mark.parametrize(
    ("domain", "ranges", "code", "words"),
    [
        ("", ["1–4", "«6–9»"], "gap", "Low ends at 4"),
        ("(0+)", ["«1–4»", "5+"], "gap", "covers 0"),
        ("", ["0.5–5", "«6–10»"], "gap", "`up to 10`"),
        ("(number)", ["5 or less", "«6+»"], "gap", "`> 5`"),
        ("", ["1–4", "«4–9»"], "overlap", "for 4"),
        ("", ["up to 9", "«up to 4»"], "backwards-range", "rise"),
        ("(1..6)", ["1–6", "«7+»"], "unreachable", "`7+`"),
        ("", ["«1, 3»", "2"], "cell", "one range"),
    ],
)
def test_faulty_bands(domain, ranges, code, words):
    rejected(bands(domain, *ranges), code, words)


@pytest.mark.parametrize("value", ["0", "11"])
def test_bands_without_a_domain_cover_the_span_of_their_rows(value):
    rule = block("rule f(n: whole)", "give r = b(n)")
    passes(bands("", "1–5", "6–10") + rule + example(f"run f({value})", "expect refused"))


def test_whole_bands_take_no_fraction():
    rejected(bands("", "1–5", "6–10") + "value v = b(«11/2»)", "type", "`floor(…)`")
