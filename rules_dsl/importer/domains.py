"""Normalises a column of keys, and infers the type of the input that looks them up."""

from itertools import pairwise
from math import inf
from typing import NamedTuple

from rules_dsl.importer.findings import Findings, brief
from rules_dsl.syntax.grids.dice import has_two_faces
from rules_dsl.syntax.grids.grid import GridCell, Row
from rules_dsl.syntax.grids.keys import Interval, Key, intervals_of, key_of, step_of


def without_thresholds(keys: list[Key], column: Row, findings: Findings) -> list[Key]:
    """Closes overlapping open ranges: `10+` above `15+` becomes `10–14`. So too for `up to`."""
    parts = intervals_of(keys)
    starts = sorted({low for low, high in parts if high == inf})
    ends = sorted({high for low, high in parts if low == -inf})
    if not all(key.is_whole for key in keys):
        return keys
    closed = {Interval(low, inf): Interval(low, after - 1) for low, after in pairwise(starts)}
    closed |= {Interval(-inf, high): Interval(before + 1, high) for before, high in pairwise(ends)}
    result = [
        key_of(*(closed.get(part, part) for part in key.intervals))._replace(unit=key.unit)
        if any(part in closed for part in key.intervals)
        else key
        for key in keys
    ]
    for cell, before, after in zip(column, keys, result, strict=True):
        if before != after:
            message = f"{brief(cell.text)} becomes `{after.text}`"
            findings.note(cell, f"{message}, and so on: a number finds one row.")
            break
    return result


def titled_with_unit(header: GridCell, keys: list[Key], findings: Findings) -> str:
    """The header with the keys' unit added. As amounts, `1–5 m` and `6–10 m` would leave a gap."""
    title = header.text
    if unit := next((key.unit for key in reversed(keys) if key.unit), ""):
        title = title if unit.lower() in title.lower().split() else f"{title} ({unit})".strip()
        findings.note(header, f"The keys become plain numbers, under {brief(title)}.")
    return title


class Domain(NamedTuple):
    """The type of the input that looks up these keys. It may have to allow more than they do."""

    type: str
    is_sparse: bool = False
    needs_otherwise: bool = False


def domain_of(keys: list[Key]) -> Domain:
    """The values that the keys cover. It includes gaps beside ranges, so the prover finds them."""
    is_whole = all(key.is_whole for key in keys)
    anything = "whole" if is_whole else "number"
    if not all(key.intervals for key in keys):
        return Domain(anything)
    parts = [Interval(min(part), max(part)) for part in intervals_of(keys)]
    is_d66 = len(parts) > 5 and has_two_faces(parts)
    runs, step = [parts[0]], step_of(keys)
    for before, part in pairwise(parts):
        touches = part.low <= runs[-1].high + step
        is_beside_range = -inf < before.low < before.high or part.low < part.high < inf
        skips_digits = is_d66 and before.high % 10 == 6 and part.low % 10 == 1
        if touches or (is_whole and is_beside_range and not skips_digits):
            runs[-1] = Interval(runs[-1].low, max(runs[-1].high, part.high))
        else:
            runs.append(part)
    is_sparse = len(runs) > 1 and not is_d66
    if runs[0].low == -inf:  # no type is open at its lower end only
        return Domain(anything, is_sparse, runs != [Interval(-inf, inf)])
    if not is_whole and any(key.is_range for key in keys):
        return Domain(anything, is_sparse, needs_otherwise=True)
    if all(low == high for low, high in parts) and len(runs) > 1 and not is_d66:
        return Domain(f"[{', '.join(str(low) for low, _ in dict.fromkeys(parts))}]", is_sparse)
    written = [f"{low}+" if high == inf else f"{low}..{high}" for low, high in runs]
    return Domain(f"[{', '.join(written)}]" if written[1:] else written[0], is_sparse)
