"""Random tables of one to three keys: proof and engine must agree with trying every value."""

import random
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import pytest
from marked import table
from support import analyse, game

STEPS = ["Ash", "Birch", "Cedar", "Elm"]
SETS = f"measure length: m\nladder tree: {', '.join(STEPS)}\n"


class Key(NamedTuple):
    """An input's type, values that stand for all of its values, and cells with what they match."""

    type: str
    values: list
    cells: dict


def spans(ends, values, spell=str):
    cells = {}
    for low in ends:
        cells[spell(low)] = {v for v in values if v == low}
        cells[f"{spell(low)}+"] = {v for v in values if v >= low}
        cells[f"> {spell(low)}"] = {v for v in values if v > low}
        cells[f"< {spell(low)}"] = {v for v in values if v < low}
        cells[f"{spell(low)} or less"] = {v for v in values if v <= low}
        for high in (end for end in ends if end > low):
            cells[f"{spell(low)} to {spell(high)}"] = {v for v in values if low <= v <= high}
    return cells


def numbers(type, ends, values, spell=str):
    return Key(type, list(values), spans(ends, values, spell))


def members():
    ranks = spans(range(4), range(4), STEPS.__getitem__)
    return Key(
        "tree", STEPS, {cell: {STEPS[r] for r in matched} for cell, matched in ranks.items()}
    )


HALVES = [Fraction(n, 2) for n in range(-1, 8)]
KEYS = [
    numbers("1..4", range(6), range(1, 5)),
    numbers("whole", range(-2, 2), range(-3, 3)),
    numbers("[1..2, 5..6]", range(1, 7), [1, 2, 5, 6]),
    numbers("number", range(4), HALVES),
    numbers("0..3 m", range(4), HALVES[1:-1], "{} m".format),
    members(),
    Key("flag", [False, True], {"no": {False}, "yes": {True}}),
    Key("1..2?", [None, 1, 2], {"none": {None}, "1": {1}, "2": {2}, "1–2": {1, 2}}),
]


def random_cell(rng, key):
    if rng.random() < 0.15:
        return "any", set(key.values)
    parts = rng.sample(sorted(key.cells), rng.choice([1, 1, 2]))
    return ", ".join(parts), set().union(*(key.cells[part] for part in parts))


def partition(rng, key):
    """Cells that cover the key once, or, if none can be found, just `any`."""
    left, cells = set(key.values), []
    for cell in rng.sample(sorted(key.cells), len(key.cells)):
        if key.cells[cell] and key.cells[cell] <= left:
            left -= key.cells[cell]
            cells.append((cell, key.cells[cell]))
    return [("any", set(key.values))] if left else cells


def sound_rows(rng, keys):
    if not keys:
        return [[]]
    at = rng.randrange(len(keys))
    others = keys[:at] + keys[at + 1 :]
    cells = partition(rng, keys[at])
    return [[*row[:at], cell, *row[at:]] for cell in cells for row in sound_rows(rng, others)]


def random_table(rng, size):
    """A sound table, often with a row removed or a cell changed."""
    keys = rng.choices(KEYS, k=size)
    rows = sound_rows(rng, keys)
    rng.shuffle(rows)
    if len(rows) > 1 and rng.random() < 0.4:
        rows.pop()
    if rng.random() < 0.4:
        at = rng.randrange(size)
        rng.choice(rows)[at] = random_cell(rng, keys[at])
    return keys, rows, rng.random() < 0.3


def source(keys, rows, has_otherwise):
    names = "abc"[: len(keys)]
    inputs = ", ".join(f"{name}: {key.type}" for name, key in zip(names, keys, strict=True))
    lines = [[*(cell for cell, _ in row), str(number)] for number, row in enumerate(rows)]
    lines += [["otherwise", *[""] * (len(keys) - 1), "-1"]] * has_otherwise
    return SETS + table(f"table t({inputs})", *map(" | ".join, [[*names, "Row"], *lines]))


def compare_with_brute_force(seed, size):
    """Gives the faults of this seed's table, having checked that the prover finds just those."""
    keys, rows, has_otherwise = random_table(random.Random(seed), size)
    matches = {
        values: [
            number
            for number, row in enumerate(rows)
            if all(value in matched for value, (_, matched) in zip(values, row, strict=True))
        ]
        for values in product(*(key.values for key in keys))
    }
    has_gap = not all(matches.values())
    has_idle_row = len(set().union(*matches.values())) < len(rows)
    faults = {
        "gap": has_gap and not has_otherwise,
        "overlap": any(len(found) > 1 for found in matches.values()),
        "unreachable": has_idle_row or (has_otherwise and not has_gap),
    }
    wanted = {code for code, is_there in faults.items() if is_there}
    text = source(keys, rows, has_otherwise)
    assert {d.code for d in analyse(text).diagnostics} == wanted, text
    if not wanted:
        lookup = game(text).engine.t
        answers = {values: found[0] if found else -1 for values, found in matches.items()}
        assert {values: lookup(*values) for values in matches} == answers, text
    return wanted or {"sound"}


@pytest.mark.parametrize("size", [1, 2, 3])
def test_the_prover_and_the_lookup_agree_with_brute_force(size):
    seen = set().union(*(compare_with_brute_force(seed, size) for seed in range(50)))
    assert seen == {"sound", "gap", "overlap", "unreachable"}
