"""A ruleset for other programs: `foundry` writes a Foundry VTT module, and `obsidian` notes.

Neither program has tables with inputs, so `tables` first works each random table out for fixed
ones. `totals` then lays its rows on dice that the program can roll.
"""

import re
from hashlib import sha256
from typing import NamedTuple


class Export(NamedTuple):
    """`files` are by their path in the folder. `notes` name what the program cannot express."""

    name: str
    files: dict[str, bytes]
    contents: str
    notes: list[str]


def slug(name: str) -> str:
    """The name in lower-case ASCII and hyphens, with a checksum if that loses information."""
    plain = "-".join(re.findall("[a-z0-9]+", name.lower()))
    if plain.replace("-", "_") == name:
        return plain
    return f"{plain}-{sha256(name.encode()).hexdigest()[:6]}".lstrip("-")
