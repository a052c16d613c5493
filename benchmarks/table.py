"""The rows of the table. A verdict is always worked out from a ratio and its target."""

import os
import platform
import re
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

HEADER = "| Work | rules-dsl | Beside | Ratio | Target | Verdict |\n|---|---|---|---|---|---|"


class Verdict(NamedTuple):
    ratio: str
    target: str
    is_met: bool


class Row(NamedTuple):
    work: str
    ours: str
    beside: str = ""
    verdict: Verdict | None = None

    def markdown(self) -> str:
        judged = ["", "", ""]
        if self.verdict:
            ratio, target, is_met = self.verdict
            judged = [ratio, target, target and ("met" if is_met else "**missed**")]
        return f"| {' | '.join([self.work, self.ours, self.beside, *judged])} |"


def at_most(limit: float | None, *ratios: float) -> Verdict:
    """Each ratio is our cost over the other's."""
    if limit is None:
        return Verdict(_times(ratios), "", True)
    return Verdict(_times(ratios), f"at most {limit:g}×", max(ratios) <= limit)


def as_fast(least: float, *ratios: float) -> Verdict:
    """Each ratio is the other's time over ours."""
    target = "faster" if least == 1 else f"at least {least:g}× as fast"
    return Verdict(f"{_times(ratios)} as fast", target, min(ratios) >= least)


def duration(seconds: float) -> str:
    units = [("s", 1), ("ms", 1e-3), ("µs", 1e-6)]
    unit, size = next((pair for pair in units if seconds >= pair[1]), ("ns", 1e-9))
    return f"{figure(seconds / size)} {unit}"


def figure(number: float) -> str:
    """About three significant digits."""
    return f"{number:,.{0 if number >= 100 else 1 if number >= 10 else 2}f}"


def _times(ratios: tuple[float, ...]) -> str:
    return ", ".join(f"{figure(ratio)}×" for ratio in ratios)


def machine(packages: Iterable[str]) -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return (
        f"Measured on {model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"{platform.system()}, {platform.python_implementation()} {platform.python_version()}, "
        f"with {', '.join(f'{name} {version(name)}' for name in packages)}."
    )
