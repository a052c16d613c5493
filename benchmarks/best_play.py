"""Best play: a whole `rules odds --most` beside Storm, and Pig beside a solver for it alone."""

from pathlib import Path
from statistics import median

from benchmarks import large_games
from benchmarks.large_games import Game, compared, require_agreement
from benchmarks.table import Row, at_most, duration
from benchmarks.timing import whole_python

_PIG_IN_NUMPY = Path(large_games.__file__).with_name("pig_in_numpy.py")
_TURNS, _MOST_MEGABYTES = 3, 2048
_HEROES, _MONSTERS = ["Warden", "Rogue", "Mage", "Priest"], ["Goblin", "Wolf", "Bandit"]
_AIM = ["--most", "won"]


def _game(name: str, title: str, file: str = "", **sizes: int) -> Game:
    call = [name, *(f"{each}={size}" for each, size in sizes.items()), *_AIM]
    return Game(name, title, [*sizes.values()], call, "won", file)


def harvest(goal: int, turns: int) -> Game:
    return _game("harvest", f"dice to keep, for {turns} turns", goal=goal, turns=turns)


def solitaire(goal: int, turns: int) -> Game:
    return _game("solitaire", f"Pig alone, to {goal}", "pig", goal=goal, turns=turns)


def trader(miles: int, packs: int, purse: int, spirit: int) -> Game:
    title = "a trader with four values"
    return _game("trader", title, miles=miles, packs=packs, purse=purse, spirit=spirit)


def skirmish(heroes: int, monsters: int) -> Game:
    sides = f"heroes={','.join(_HEROES[:heroes])}", f"monsters={','.join(_MONSTERS[:monsters])}"
    title = f"{heroes} heroes who pick among {monsters} monsters"
    return Game("skirmish", title, [heroes, monsters], ["battle", *sides, *_AIM], "won")


def pig(goal: int) -> Game:
    game = _game("pig", f"Pig to {goal}", goal=goal)
    return game._replace(call=[*game.call, "--against", "theirs"])


def _beside_numpy(game: Game) -> list[Row]:
    turns = [
        (whole_python("-m", "rules_dsl", *game.command), whole_python(_PIG_IN_NUMPY, *game.sizes))
        for _ in range(_TURNS)
    ]
    for ours, theirs in turns:
        require_agreement(game, ours.output, {"probability": float(theirs.output)})
    time, their_time = (median(run.seconds for run in side) for side in zip(*turns, strict=True))
    peak, work = max(ours.megabytes for ours, _ in turns), f"{game.title}, both at their best"
    return [
        Row(work, duration(time), f"numpy {duration(their_time)}", at_most(5, time / their_time)),
        Row("The same, memory", f"{peak:,.0f} MB", "2 GiB", at_most(1, peak / _MOST_MEGABYTES)),
    ]


GAMES = [skirmish(3, 2), harvest(60, 20), solitaire(300, 25), trader(50, 20, 30, 15)]


def rows() -> list[Row]:
    return _beside_numpy(pig(100)) + [row for each in GAMES for row in compared(each, 0.5, None)]
