"""Games that are too large for fractions: a whole `rules odds` beside a whole process of Storm."""

import json
from collections.abc import Mapping
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.table import Row, at_most, duration
from benchmarks.timing import Disagreement, Process, whole_python

_HERE = Path(__file__).parent
_TURNS, _STORMS_PRECISION = 3, 1e-9
_HEROES = {"Warden": 12, "Rogue": 10, "Mage": 8, "Priest": 10}


class Game(NamedTuple):
    """`sizes` are for the model of this name, and `call` for the rule file of that or of `file`."""

    name: str
    title: str
    sizes: list[int]
    call: list[str]
    output: str
    file: str = ""

    @property
    def command(self) -> list[str]:
        file = str(_HERE / f"{self.file or self.name}.rules")
        return ["odds", file, *self.call, "--of", self.output, "--json"]


def raid(heroes: Mapping[str, int], goblins: int) -> Game:
    sizes = [goblins, *(heroes.get(hero, 0) for hero in _HEROES)]
    call = ["battle", f"heroes={','.join(heroes)}", f"monsters={goblins}x Goblin"]
    return Game("raid", f"{len(heroes)} heroes against {goblins} goblins", sizes, call, "won")


def voyage(size: int) -> Game:
    return Game("voyage", f"a walk on {size} by {size}", [size], ["voyage", f"size={size}"], "home")


def caravan(*sizes: int) -> Game:
    names = "miles", "packs", "purse", "spirit"
    call = ["caravan", *(f"{name}={size}" for name, size in zip(names, sizes, strict=True))]
    return Game("caravan", "a caravan with four values", [*sizes], call, "rich")


# Each with its targets for time and memory, if it has any.
GAMES = [
    (raid(_HEROES, goblins=5), 0.5, 1),
    (voyage(200), None, None),
    (caravan(60, 30, 40, 15), None, None),
]


def require_agreement(game: Game, printed: str, storm: Mapping[str, float]) -> None:
    found, theirs = json.loads(printed), storm["probability"]
    if "sampled" in found:
        raise Disagreement(f"{game.title}: rules-dsl gives only an estimate")
    (ours,) = (row["probability"] for row in found["outputs"][game.output] if row["value"])
    if abs(ours - theirs) > found.get("tolerance", 0) + _STORMS_PRECISION:
        raise Disagreement(f"{game.title}: rules-dsl gives {ours}, but its peer gives {theirs}")


def in_storm(game: Game) -> Process:
    return whole_python(_HERE / "in_storm.py", game.name, *game.sizes)


def compared(game: Game, most_time: float | None, most_memory: float | None) -> list[Row]:
    turns = [
        (whole_python("-m", "rules_dsl", *game.command), in_storm(game)) for _ in range(_TURNS)
    ]
    for ours, theirs in turns:
        require_agreement(game, ours.output, answer := json.loads(theirs.output))
    sides = list(zip(*turns, strict=True))
    time, their_time = (median(run.seconds for run in side) for side in sides)
    peak, their_peak = (median(run.megabytes for run in side) for side in sides)
    work = f"Large game: {game.title}, {answer['states']:,} states in Storm, by the clock"
    quicker, leaner = at_most(most_time, time / their_time), at_most(most_memory, peak / their_peak)
    return [
        Row(work, duration(time), f"Storm {duration(their_time)}", quicker),
        Row("The same, memory", f"{peak:,.0f} MB", f"Storm {their_peak:,.0f} MB", leaner),
    ]


def rows() -> list[Row]:
    return [row for game in GAMES for row in compared(*game)]
