"""Picks the definitions of `runtime/` that an engine uses. `make bundle` extracts them as data."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rules_dsl.basics.graphs import reachable


class Definition(NamedTuple):
    """`comment` and `lines` are its source without types. `uses` names other definitions."""

    name: str
    comment: list[str]
    lines: list[str]
    minified: str
    uses: list[str]
    is_hoisted: bool


@cache
def definitions() -> dict[str, Definition]:
    listed = json.loads(Path(__file__).with_name("runtime.min.json").read_bytes())
    return {each["name"]: Definition(**each) for each in listed}


def bundle(borrowed: Iterable[str]) -> list[Definition]:
    """These definitions and all that they use, in the order of the source."""
    known = definitions()
    used = reachable(borrowed, lambda name: known[name].uses)
    return [each for each in known.values() if each.name in used]
