"""What both exports are tested on, and what our own engine says of each total."""

import re
from functools import cache
from itertools import product
from pathlib import Path

from support import SAMPLES, checked

from rules_dsl import compiler
from rules_dsl.library import Game
from rules_dsl.project.reader import load_ruleset

HERE = Path(__file__).parent
AWKWARD, MANOR, SKIRMISH = HERE / "awkward.rules", HERE / "manor.rules", SAMPLES / "skirmish.rules"
VAULT = HERE / "vault.rules"

D66 = [10 * tens + ones for tens, ones in product(range(1, 7), repeat=2)]
EXPLODED = [total for total in range(1, 127) if total % 6 or total == 126]
# By title: the name, the inputs, and every total that the dice can show.
TABLES = {
    "What the tide brings": ("tide", {}, range(2, 13)),
    "Driftage": ("driftage", {}, range(1, 5)),
    "Coin": ("coin", {}, range(1, 3)),
    "Tens": ("tens", {}, D66),
    **{
        f"Reaction (charm {n})": ("reaction", {"charm": n}, range(2 + n, 13 + n))
        for n in range(-2, 3)
    },
    "Fate": ("fate", {}, range(-4, 5)),
    "Drift": ("drift", {}, range(-7, 6)),
    "Surge": ("surge", {}, EXPLODED),
    "Best": ("best", {}, EXPLODED),
    "Steady": ("steady", {}, range(1, 7)),
    "Kept": ("kept", {}, range(2, 13)),
    "Chain": ("chain", {}, range(1, 4)),
    "Größe (level 1)": ("größe", {"level": 1}, range(1, 5)),
    "Hostile ]] | # <i>": ("hostile", {}, range(1, 9)),
}
# Stands for whatever is rolled, in a cell as an export has it.
ROLLED = "\0"


@cache
def loaded(path):
    return load_ruleset(path)


@cache
def export_of(program, source):
    """The export of a file, or of rule text."""
    ruleset = loaded(source) if isinstance(source, Path) else checked(source)
    figures, failures = compiler.run_examples(ruleset)
    assert not failures
    return compiler.export(program, ruleset, figures)


@cache
def _engine():
    return Game(loaded(AWKWARD)).engine


def assert_is_the_engines_row(cells, title, total):
    """The cells have the engine's words, in order, around whatever is rolled."""
    name, inputs, _ = TABLES[title]
    result = getattr(_engine(), name)(**inputs, rolled={"total": total})
    expected = [str(value) for field, value in result.as_dict().items() if field != "total"]
    assert len(cells) == len(expected)
    for cell, words in zip(cells, expected, strict=True):
        pattern = ".+".join(map(re.escape, cell.split(ROLLED)))
        assert re.fullmatch(pattern, words), f"{title} gives {words!r} for {total}, not {cell!r}"
