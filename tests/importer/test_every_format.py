"""Random tables with line breaks, spans and awkward text give the same rules from each format."""

import random
from functools import partial
from itertools import pairwise

import pytest
from books import declarations
from saved_sheets import importer_in
from support import checked

from benchmarks.saved_tables import GRIDS, LISTS, Format, Table, as_csv

FORMATS = GRIDS | {"tabs": Format(".txt", partial(as_csv, delimiter="\t"))}
WOODS = ["Ash", "Birch", "Cedar", "Elm", "Fern", "Gorse", "Hazel", "Ivy"]
AWKWARD = [
    *("if a<b and c>d", "salt & pepper", "&amp; is text", 'a "good" one', "left | right"),
    *("2*3 or 4*5", "snake_case_name", "<b>not bold</b>", "a `tick`", "[not](a link)", "x^2"),
    *("one, two; three", "Café 骰子 🎲", "C:\\dice", "50% off", "it's 6 or 7", "80 120 160"),
]


def words(rng):
    lines = [f"{rng.choice(WOODS)} {text}" for text in rng.sample(AWKWARD, rng.choice([1, 1, 2]))]
    return "\n".join(f"{line} at last." for line in lines)


def figures(rng):
    return rng.choice(["{}", "+{}", "{}d6", "{} kg", "{}%", "{}\n100"]).format


def ranges(rng, high, count):
    starts = [1, *sorted(rng.sample(range(2, high + 1), count - 1)), high + 1]
    return [str(a) if a + 1 == b else f"{a}–{b - 1}" for a, b in pairwise(starts)]


def random_table(rng):
    height, spell = rng.randint(4, 6), figures(rng)
    kind, corner, keys = rng.choice(
        [
            ("random", "d20", ranges(rng, 20, height)),
            ("table", "Rank", ranges(rng, 30, height)),
            ("choice", "Wood", rng.sample(WOODS, height)),
        ]
    )
    rows = [[corner, "Lore", "Near", "Far"]]
    rows += [[key, words(rng), spell(rng.randint(1, 9)), spell(rng.randint(1, 9))] for key in keys]
    spans = {(1, 1): (2, 1), (rng.randint(1, height - 1), 2): rng.choice([(1, 2), (2, 1), (2, 2)])}
    table = Table(rows, {at: size for at, size in spans.items() if rng.random() < 0.7})
    for (row, column), (down, across) in table.covered().items():
        rows[row][column] = rows[row - down][column - across]
    return kind, table


def only_table(run, format, table):
    """The first word of the one declaration, its cells, and all but the head of the ruleset."""
    result = run(format.saved(table), file=f"woods{format.ending}")
    assert result.exit_code == 0 and "Not placed" not in result.stdout, result.output
    checked(result.stdout)
    ((head, rows),) = declarations(result.stdout)
    cells = [[cell.replace("\\|", "|").removesuffix(": text") for cell in row] for row in rows]
    return head.split()[0], cells, result.stdout.removeprefix('ruleset "Woods"\n\n')


def on_one_line(table):
    return [[cell.replace("\n", " ") for cell in row] for row in table.rows]


@pytest.mark.parametrize("seed", range(25))
def test_a_grid_gives_the_same_rules_from_each_format(tmp_path, seed):
    run, (kind, table) = importer_in(tmp_path), random_table(random.Random(seed))
    read = {name: only_table(run, format, table) for name, format in FORMATS.items()}
    assert read["CSV"][:2] == (kind, on_one_line(table))
    assert read == dict.fromkeys(FORMATS, read["CSV"])


@pytest.mark.parametrize("seed", range(15))
def test_a_list_under_a_die_gives_the_same_rules_from_each_format(tmp_path, seed):
    run, rng = importer_in(tmp_path), random.Random(seed)
    sides = rng.choice([6, 8, 20])
    results = (words(rng) + rng.choice(["", "\n3 copper buttons."]) for _ in range(6))
    body = zip(ranges(rng, sides, 6), results, strict=True)
    table = Table([[f"d{sides}", "Result"], *map(list, body)], {})
    read = {name: only_table(run, format, table) for name, format in (FORMATS | LISTS).items()}
    assert read["CSV"][:2] == ("random", on_one_line(table))
    assert read == dict.fromkeys(read, read["CSV"])
