"""Records as inputs: their written form, and the columns that can have one."""

import pytest
from support import analyse, checked

from rules_dsl.execute.engine import Engine

BAND = """
record weapon
  | Weapon | Damage | HP |
  |--------|--------|----|
  | Sword  | 1d8    | 3  |

record fighter
  | Fighter | HP | Speed | Main: weapon |
  |---------|----|-------|--------------|
  | Guard   | 11 | 2     | Sword        |

rule muster(band: list of fighter)
  give words = "{band}"
  give many = count(band)
"""


@pytest.mark.parametrize(
    ("words", "many"),
    [
        ("Guard (HP 20, Main Sword (HP 1)), Guard", 2),
        ("Guard (Main Sword (Damage reroll(2d6, [1, 3]), HP 1))", 1),
        ("fighter (HP 1, Speed 2, Main Sword (Damage explode(1d6, 5..6))), Guard (HP 2)", 2),
    ],
)
def test_the_written_form_reads_back_however_its_parentheses_nest(words, many):
    assert Engine(checked(BAND)).call("muster", {"band": words}) == (words, many)


def test_a_header_matches_in_any_letter_case():
    found = Engine(checked(BAND)).call("muster", {"band": "guard (\u017fPEED 3, hp 1,250)"})
    assert found.words == "Guard (HP 1250, Speed 3)"


@pytest.mark.parametrize("cell", ["= [1..2, 5..6]", "= []"])
def test_a_column_that_no_caller_could_give_is_an_error(cell):
    (problem,) = analyse(f"record chest\n  | Chest | Holds |\n  | Old | {cell} |\n").diagnostics
    assert problem.code == "type" and problem.message.startswith("a record cannot hold")


def test_a_header_with_a_no_break_space_is_typed_with_a_plain_one():
    engine = Engine(checked(BAND.replace("Speed", "Top\u00a0speed")))
    assert engine.call("muster", {"band": "Guard (Top speed 3)"}).words == "Guard (Top speed 3)"
