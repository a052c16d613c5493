"""One declaration in, and the text that replaces it out."""

import pytest
from support import checked

from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.basics.source import Source
from rules_dsl.importer import Declared, mend_table


def mended(text, names=()):
    return mend_table(Source("", text), declared=Declared(names)).text


def test_what_the_author_wrote_round_the_table_is_kept():
    text = mended(
        'hidden table smells "On the quay"\n'
        "  > Roll at dawn.\n"
        "| d4 | Smell | d4 | Smell |\n"
        "  # from page 9\n"
        "| 1 | Tar | 3 | Brine |\n"
        "| 2 | Smoke | 4 | Rot |\n",
        ["smells"],
    )
    assert text == (
        'hidden random smells "On the quay"\n'
        "  | d4 | Smell |\n"
        "  |----|-------|\n"
        "  | 1  | Tar   |\n"
        "  | 2  | Smoke |\n"
        "  | 3  | Brine |\n"
        "  | 4  | Rot   |\n"
        "  > Roll at dawn.\n"
        "  # from page 9\n"
    )
    checked(text)


@pytest.mark.parametrize(
    ("head", "rows", "expected"),
    [
        ("table cost(t: 1..2)", "Tier|1|2 ; Upkeep|2|5", "sideways table cost(t: 1..2)"),
        ("table cost(season)", "Season|Cost ; *Dry*|1 ; *Wet*|2", "table cost(season)"),
        (
            "table days(season, oars: 1..2)",
            "Season|Oars|Days ; Dry|1|3 ; |2|5 ; Wet|1|4 ; |2|9",
            "table days(season, oars: 1..2)",
        ),
        ("choice barge", "Punt| ; **Size**|Large ; **Hull**|6", "sideways record barge"),
        ("ladder pace", "Pace|Far| ; |Hour|Day ; Slow|2|12 ; Fast|3|20", "ladder pace"),
    ],
)
def test_the_first_line_stays_as_far_as_it_fits(head, rows, expected):
    text = mended(head + "".join(f"\n  |{row}|" for row in rows.split(" ; ")), ["season"])
    assert text.splitlines()[0] == expected
    checked("choice season: Dry, Wet\n" + text)


@pytest.mark.parametrize("cell", ["= 2 * 3", "{2d4} goats"])
def test_a_table_that_holds_rules_is_left_to_its_author(cell):
    with pytest.raises(RulesError, match="by hand"):
        mended(f"random herd\n  | d2 | Herd |\n  | 1 | {cell} |\n  | 2 | 4 |\n")
