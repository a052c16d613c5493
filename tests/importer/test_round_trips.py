"""Random tables, printed in each habit and read back, and random cells that must not be lost."""

import random
import re

import pytest
from books import declarations, imported, markdown, sound
from support import checked

WORDS = [
    "Ash",
    "Birch",
    "Cedar",
    "Elm",
    "Fern",
    "Gorse",
    "Hazel",
    "Ivy",
    "Larch",
    "Moss",
    "Oak",
    "Pine",
    "Reed",
    "Sedge",
    "Thorn",
    "Yew",
]
DICE = {"d6": (1, 6), "d20": (1, 20), "2d6": (2, 12), "d100": (1, 100)}


def values(rng, count):
    spell = rng.choice(["{}", "+{}", "{}d6", "{} kg", "{}%", "Smells of {} fires"])
    return [spell.format(rng.randint(1, 9)) for _ in range(count)]


def ranges(rng, low, high, count):
    starts = [low, *sorted(rng.sample(range(low + 1, high + 1), count - 1))]
    ends = [start - 1 for start in starts[1:]] + [high]
    return [str(a) if a == b else f"{a}–{b}" for a, b in zip(starts, ends, strict=True)]


def table(rng, kind):
    """A header, and four or six rows."""
    count = rng.choice([4, 6])
    if kind == "random":
        corner = rng.choice(list(DICE))
        keys = ranges(rng, *DICE[corner], count)
    elif kind == "table":
        corner, keys = "Rank", ranges(rng, 1, 30, count)
    else:
        corner, keys = "Wood", rng.sample(WORDS, count)
    columns = [[corner, *keys], ["Burns", *values(rng, count)], ["Sells", *values(rng, count)]]
    return turned(columns)


def turned(rows):
    return [list(row) for row in zip(*rows, strict=True)]


def bold(row):
    return [f"**{cell}**" for cell in row]


def plain(rng, rows):
    return rows, [rows]


def marked_up(rng, rows):
    marks = ["{}", "*{}*", "`{}`", "[{}](a.md)", "[[Page\\|{}]]", "<span>{}</span>", "{}&nbsp;"]
    return [[rng.choice(marks).format(cell) for cell in row] for row in rows], [rows]


def blank_header(rng, rows):
    return [[""] * 3, bold(rows[0]), *rows[1:], [""] * 3], [rows]


def side_by_side(rng, rows):
    header, *body = rows
    half, gap = len(body) // 2, rng.choice([[], [""]])
    pairs = zip([header, *body[:half]], [header, *body[half:]], strict=True)
    return [[*left, *gap, *right] for left, right in pairs], [rows]


def repeated_header(rng, rows):
    return [*rows[:3], rows[0], *rows[3:]], [rows]


def stacked(rng, rows):
    other = table(rng, "random")
    other[0][1] = "Floats"
    return [*rows, [""] * 3, bold(other[0]), *other[1:]], [rows, other]


def transposed(rng, rows):
    return turned(rows), [rows]


def two_header_rows(rng, rows):
    corner = rows[0][0]
    typed = [[corner, "Worth", ""], ["", "Wet", "Dry"], *rows[1:]]
    return typed, [[[corner, "Worth wet", "Worth dry"], *rows[1:]]]


def group_rows(rng, rows):
    typed = [rows[0], ["*Soft*", "", ""], *rows[1:3], ["*Hard*", "", ""], *rows[3:]]
    groups = ["Group", "Soft", "Soft", *["Hard"] * len(rows[3:])]
    return typed, [[[*row, group] for row, group in zip(rows, groups, strict=True)]]


def ordinals(rng, rows):
    typed = [[re.sub(r"\d+", r"\g<0>th", key), *rest] for key, *rest in rows]
    return typed, [typed]


def each_further(rng, rows):
    return [*rows, ["Each further 5", "+1", "+2"]], [rows]


def two_in_a_cell(rng, rows):
    numbers = [[row[0], str(rng.randint(1, 9)), str(rng.randint(1, 9))] for row in rows[1:]]
    rows = [rows[0], *numbers]
    return [[key, f"{one}/{other}"] for key, one, other in rows], [rows]


def blank_keys(rng, rows):
    keys = [(wood, age) for wood in rng.sample(WORDS, 3) for age in ("Young", "Old")]
    body = [[*key, value] for key, value in zip(keys, values(rng, 6), strict=True)]
    typed = [[wood if age == "Young" else "", age, value] for wood, age, value in body]
    return [["Wood", "Age", "Sells"], *typed], [[["Wood", "Age", "Sells"], *body]]


ANY_TABLE = [plain, marked_up, blank_header, side_by_side, repeated_header, stacked]
ANY_TABLE += [two_header_rows, group_rows, two_in_a_cell]
HABITS = [(kind, habit) for kind in ("random", "table", "choice") for habit in ANY_TABLE]
HABITS += [("random", transposed), ("table", transposed), ("table", ordinals)]
HABITS += [("table", each_further), ("table", blank_keys)]


@pytest.mark.parametrize(("kind", "habit"), HABITS)
def test_a_table_reads_back_from_each_habit(kind, habit):
    rng = random.Random(f"{kind} {habit.__name__}")
    for _ in range(10):
        typed, expected = habit(rng, table(rng, kind))
        found = declarations(sound(markdown(typed)).text)
        upright = [turned(rows) if head.startswith("sideways") else rows for head, rows in found]
        assert upright == expected, markdown(typed)
        assert found[0][0].removeprefix("sideways ").startswith(kind), markdown(typed)


PIECES = [
    *("1", "2", "3", "1-2", "3+", "0", "00", "4th", "1/2", "3/6", "2 kg", "3 m.", "$4", "5%", "2D"),
    *(
        "d6",
        "d4",
        "d66",
        "d%",
        "d1!",
        "d6+",
        "1d6 fire",
        "7 (d4)",
        "yes",
        "otherwise",
        "any",
        "none",
    ),
    *(
        "",
        "",
        "",
        "-",
        "---",
        "=",
        "\\|",
        "\\\\",
        '"',
        ":",
        "{",
        "}",
        "*",
        "†",
        "#",
        "~ ",
        "○",
        ", ",
    ),
    *(
        "Total",
        "Name",
        "if",
        "text",
        "é",
        "٣",
        "²",
        "up to 4",
        "≤ 2",
        "1..3",
        "-1",
        "2.5",
        "9 or less",
    ),
]


def test_any_table_is_printed_with_all_its_words():
    rng, sound_ones = random.Random(4), 0
    for _ in range(400):
        height, unused = rng.randint(1, 5), [f"{a}{b.lower()}" for a in WORDS for b in WORDS[:3]]
        columns = []
        for _ in range(rng.randint(1, 4)):
            kinds = [*rng.sample(PIECES, rng.randint(0, 4)), rng.choice(["word", "count"])]
            column = []
            for row in range(height + 1):
                piece = rng.choice(kinds if row else ["word", "word", rng.choice(PIECES)])
                text = unused.pop() if piece == "word" else str(row) if piece == "count" else piece
                column.append(
                    rng.choice(["{}"] * 8 + ["**{}**", "{}" + rng.choice("*:.,")]).format(text)
                )
            columns.append(column)
        text = markdown(turned(columns))
        result = imported(text)
        words = re.findall(f"(?:{'|'.join(WORDS)})[a-z]+", text)
        assert all(word.lower() in result.text.lower() for word in words), text
        if result.mistakes:
            assert not {"syntax", "unknown-name"} & {m.code for m in result.mistakes}, text
        else:
            sound_ones += 1
            checked(result.text)
    assert sound_ones > 300
