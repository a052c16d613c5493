"""Finds a table's dice wherever a book puts them, and makes their totals its first column."""

import re
from dataclasses import replace
from math import inf

from rules_dsl.importer.findings import Findings, brief
from rules_dsl.syntax.grids.dice import die_of, is_rolled, roll_in
from rules_dsl.syntax.grids.grid import Grid, Row
from rules_dsl.syntax.grids.keys import Interval, all_keys, intervals_of, key_of, overlap, read_keys

_TOTAL_THEN_WORDS = re.compile(r"(\d+(?: ?[-–] ?\d+|\+)?)(?:(?:[.:)]| [–—]) (.+)| \((.+)\))")
_TWO_FACES = re.compile(r"([1-9]) ?[-–:,./ ] ?([1-9])")
_NATURAL = re.compile(r"^nat(?:ural|\.)? (?=\d)", re.IGNORECASE)
_ROLL = re.compile(r"(?:die |dice )?roll", re.IGNORECASE)


def one_table_for_each_roll(grid: Grid, findings: Findings) -> list[Grid]:
    """Splits a table of several rolls: `Day (d6)` and `Night (d6)`, or a die for each terrain."""
    rolled = [n for n in range(grid.width) if is_rolled(grid.header[n], grid.column(n))]
    tables = _for_each_die(grid, rolled) if rolled[1:] else _for_each_kind(grid, rolled)
    if not tables[1:]:
        return [grid]
    findings.note(grid.corner, f"This table holds {len(tables)} rolls, and each is declared.")
    return tables


def _for_each_die(grid: Grid, rolled: list[int]) -> list[Grid]:
    results = [number for number in range(grid.width) if number not in rolled]
    if not results or any(all(row[n].is_empty for n in rolled) for row in grid.body):
        return []
    are_bare = all(cell.text.isalnum() for cell in grid.header[:2])
    if rolled == [0, 1] and are_bare and not all(cell.text for cell in grid.column(0)):
        return []  # the first die picks a group of rows
    tables = []
    for number in rolled:
        title = grid.header[number]
        rows = [row for row in grid.body if not row[number].is_empty]
        keys, roll = all_keys([row[number] for row in rows]), roll_in(title.text)
        if not roll or not keys or overlap(keys) or intervals_of(keys)[0].low > roll.low:
            return []
        table = grid.with_body(rows).with_columns([number, *results])
        table = _with_corner(table, roll.dice) if roll.modifier is None else table
        words = f"{grid.title or grid.heading} {roll.other_words or roll.dice}".strip()
        tables.append(replace(table, title=words))
    return tables


def _with_corner(grid: Grid, text: str) -> Grid:
    return grid.with_rows([[grid.corner._replace(text=text), *grid.header[1:]], *grid.body])


def _for_each_kind(grid: Grid, rolled: list[int]) -> list[Grid]:
    if rolled != [1] or grid.width < 3 or not overlap(all_keys(grid.column(1))):
        return []
    kinds: dict[str, list[Row]] = {}
    kind = ""
    for first, *rest in grid.body:
        kind = first.typed or kind
        kinds.setdefault(kind, []).append(rest)
    if "" in kinds or any(len(rows) < 2 for rows in kinds.values()):
        return []
    header, label = grid.header[1:], grid.corner.typed
    return [
        replace(grid, rows=[header, *rows], title=f"{label}: {kind}".lstrip(": "))
        for kind, rows in kinds.items()
    ]


def under_its_die(grid: Grid, findings: Findings) -> Grid:
    """The table with its totals first, if they stand elsewhere, in a square, or are left out."""
    grid = _with_faces_as_numbers(grid)
    corner = grid.corner
    if two_dice := _with_a_column_for_each_die(grid):
        return two_dice
    if is_rolled(corner, grid.column(0)):
        return grid
    if named := _die_in_heading(grid):
        findings.note(corner, f"The table is rolled with `{named}`, as its heading says.")
        return _with_corner(grid, f"{corner.text} {named}".strip())
    if _ROLL.fullmatch(corner.text) and (named := die_of(intervals_of(all_keys(grid.column(0))))):
        message = f"The table is rolled with `{named}`, as its rows under `{corner.text}` show."
        findings.note(corner, message)
        return _with_corner(grid, named)
    return _with_totals_added(grid, findings) or _with_die_first(grid, findings)


def _with_a_column_for_each_die(grid: Grid) -> Grid | None:
    """Gives two dice a column each, where they pick row and column or share a cell (`3-5`)."""
    corner = grid.corner
    dice = ["d6", "d6"] if corner.text.lower() == "d66" else re.split(r" ?[\\/×,] ?", corner.text)
    if len(dice) != 2 or not all(map(roll_in, dice)):
        return None
    if len(all_keys(grid.header[1:])) > 1:
        square = [
            [row[0], top._replace(span=cell.span), cell]
            for row in grid.body
            for top, cell in zip(grid.header[1:], row[1:], strict=True)
        ]
        return grid.with_rows([list(map(corner.derive, [*dice, "Result"])), *square])
    faces = [_TWO_FACES.fullmatch(cell.text) for cell in grid.column(0)]
    if all(faces):
        pairs = zip(filter(None, faces), grid.body, strict=True)
        rows = [[*map(row[0].derive, found.groups()), *row[1:]] for found, row in pairs]
        return grid.with_rows([[*map(corner.derive, dice), *grid.header[1:]], *rows])
    return None


def _with_totals_added(grid: Grid, findings: Findings) -> Grid | None:
    """Adds a column of totals, taken from results such as `1-3. Fez` or by counting rows."""
    corner = grid.corner
    if not (roll := roll_in(corner.text)):
        return None
    labelled = list(filter(None, (_TOTAL_THEN_WORDS.fullmatch(c.text) for c in grid.column(0))))
    if len(labelled) == len(grid.body):
        dice = corner.text.replace(roll.other_words, "") if roll.modifier is None else corner.text
        rows = [
            [first.derive(found[1]), first._replace(text=found[2] or found[3]), *rest]
            for found, (first, *rest) in zip(labelled, grid.body, strict=True)
        ]
    elif (roll.low, roll.high) == (1, len(grid.body)) and not all_keys(grid.column(0)):
        findings.note(corner, f"The rows are numbered from 1 to {roll.high}, for `{roll.dice}`.")
        dice = roll.dice
        rows = [[row[0].derive(str(n)), *row] for n, row in enumerate(grid.body, 1)]
    else:
        return None
    header = [corner.derive(dice.strip()), corner._replace(text=roll.other_words)]
    return grid.with_rows([[*header, *grid.header[1:]], *rows])


def _with_die_first(grid: Grid, findings: Findings) -> Grid:
    elsewhere = [n for n in range(1, grid.width) if is_rolled(grid.header[n], grid.column(n))]
    if len(elsewhere) == 1 and not all_keys(grid.column(0)):
        title = grid.header[elsewhere[0]]
        roll, keys = roll_in(title.text), all_keys(grid.column(elsewhere[0]))
        parts = intervals_of(keys)
        is_bare = roll and re.fullmatch("(?:die |dice )?(?:roll|result)?", roll.other_words.lower())
        if roll and parts and (is_bare or not overlap(keys)) and parts[0].low <= roll.low:
            findings.note(title, f"The column {brief(title.text)} comes first, to be rolled.")
            return grid.with_first(elsewhere[0])
    return grid


def _with_faces_as_numbers(grid: Grid) -> Grid:
    """Turns `Natural 20`, `Odd` and `⚂` into numbers, under a single die without a modifier."""
    roll = roll_in(grid.corner.text)
    if not roll or not re.fullmatch(r"1?d\d\d?", roll.dice) or roll.modifier is not None:
        return grid
    faces = [str(face) for face in range(1, int(roll.high) + 1)]
    named = dict(zip("⚀⚁⚂⚃⚄⚅", faces, strict=False))
    named |= {"odd": ", ".join(faces[::2]), "even": ", ".join(faces[1::2])}
    rows = [grid.header]
    for first, *rest in grid.body:
        text = named.get(first.text.lower().removesuffix("s")) or _NATURAL.sub("", first.text)
        rows.append([first._replace(text=text), *rest])
    return grid.with_rows(rows)


def _die_in_heading(grid: Grid) -> str:
    """The dice of a heading such as `Weather (2d6)`, if the keys are just what they can show."""
    roll = roll_in(grid.title) or roll_in(grid.heading)
    parts = intervals_of(all_keys(grid.column(0)))
    is_unnamed = grid.corner.text.lower() in ("", "#", "no.", "roll", "die", "dice", "result")
    if roll and parts and is_unnamed and (parts[0].low, parts[-1].high) == (roll.low, roll.high):
        return roll.dice if roll.modifier is None else ""
    return ""


def with_one_roll(grid: Grid, findings: Findings) -> Grid:
    """Combines a die that picks a group and one that picks a row in it, in the manner of d66."""
    if grid.width < 3 or not is_rolled(grid.header[1], grid.column(1)):
        return grid
    first, second = roll_in(grid.corner.text), roll_in(grid.header[1].text)
    groups = [cell.text for cell in grid.column(0)]
    if not first or not second or (all(groups) and len(set(groups)) == len(groups)):
        return grid
    if not all(re.fullmatch(r"1?d\d\d?", roll.dice) for roll in (first, second)):
        return grid
    scale = 10 if second.high < 10 else 100
    header = grid.corner._replace(text=f"{first.dice} × {scale} + {second.dice}")
    if (first.high, second.high) == (6, 6):
        header = header._replace(text="d66")
    rows, group = [[header, *grid.header[2:]]], grid.body[0][0]
    for row in grid.body:
        group = row[0] if row[0].text else group
        whole_die = row[1].derive(f"1-{second.high}")
        tens, ones = read_keys([group, whole_die if row[1].is_empty else row[1]], True)
        if not tens or not ones or not all(1 <= e <= 99 for p in intervals_of([tens]) for e in p):
            return grid
        totals = (
            Interval(ten * scale + low, ten * scale + min(high, 99 if high < inf else second.high))
            for start, end in tens.intervals
            for ten in range(int(start), int(end) + 1)
            for low, high in ones.intervals
        )
        rows.append([row[1]._replace(text=key_of(*totals).text), *row[2:]])
    example = 2 * scale + 1
    findings.explained.update(cell.span for row in grid.rows for cell in row[:2])
    message = f"The two dice make one roll, `{header.text}`: a 2 and then a 1 is {example}."
    findings.note(grid.corner, message)
    joined = grid.with_rows(rows)
    if first.other_words or second.other_words:
        return joined.with_note(f"{grid.corner.text}, then {grid.header[1].text}.")
    return joined
