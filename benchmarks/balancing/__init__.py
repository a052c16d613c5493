"""Sweeps of figures beside those of inputs, levers beside one question, and a ranking of kits."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.table import Row, at_most, duration
from benchmarks.timing import Contender, children_time, medians, require_same
from rules_dsl.model.ruleset import Rule
from rules_dsl.project.reader import load_ruleset
from rules_dsl.questions.reports import Asking
from rules_dsl.questions.sweeps import Sweep

_HERE = Path(__file__).parent
_SALT_RUN = str(_HERE.parent.parent / "tests" / "samples" / "salt_run.rules")
_MOVE = "speed=All-Out terrain=Difficult move=200m skill=6D+2"
_ASKED = "-m", "rules_dsl", "odds", "d6_vehicles", "move", *_MOVE.split()
_SUCCESS = "chance(outcome is Success)"


class Question(NamedTuple):
    """`input` and each of `figures` are what `--over` would take."""

    title: str
    game: str
    rule: str
    inputs: str
    show: str
    input: str
    figures: dict[str, str]


_QUESTIONS = (
    Question(
        "The D6 `move`",
        "d6_vehicles",
        "move",
        _MOVE,
        "average(distance or else 0 m)",
        "maneuver=0,1,2,3,4,5",
        {
            "a cell of a set": "Slip.moves=0.1,0.2,0.3,0.4,0.6,0.7",
            "a cell of a table": "handling(All-Out, Difficult).shift=-2,-1,0,1,3,4",
            "an edge of a band": "highest(Minor Collision.missed_by)=11,12,13,14,16,17",
            "a value": "past_heroic=4,5,6,7,8,9",
        },
    ),
    Question(
        "A race of Salt Run",
        _SALT_RUN,
        "race",
        "mine=Buggy theirs=Truck my_speed=Fast their_speed=Cruise ground=Dunes course=6km",
        "chance(won)",
        "theirs.handling=0,1,-1,2",  # the same games as with the first two figures
        {
            "a cell of a set": "Tricky.target=7,6,8,5",
            "a cell of a record": "Truck.handling=0,1,-1,2",
        },
    ),
)


def _sweeping(question: Question, over: str) -> Contender:
    ruleset = load_ruleset(question.game)
    inputs = dict(word.split("=") for word in question.inputs.split())
    made: list[Sweep] = []

    def prepare() -> None:
        made[:] = [
            Sweep(ruleset, ruleset.get(question.rule, Rule), inputs, [over], [question.show])
        ]

    def run() -> None:
        assert not made[0].figures(Asking(exact=True)).reasons

    return Contender(run, prepare)


def _further_cases(question: Question) -> list[Row]:
    """The time of all the cases less that of the first two, which holds the planning."""
    overs = [question.input, *question.figures.values()]
    values = [over.rpartition("=")[2].split(",") for over in overs]
    short = [
        f"{o.rpartition('=')[0]}={','.join(v[:2])}" for o, v in zip(overs, values, strict=True)
    ]
    times = medians(*(_sweeping(question, over) for over in overs + short), rounds=9)
    of_input, *others = [
        (times[n] - times[len(overs) + n]) / (len(v) - 2) for n, v in enumerate(values)
    ]
    return [
        Row(
            f"{question.title}: a further case of {kind}",
            duration(time),
            f"of an input {duration(of_input)}",
            at_most(2, time / of_input),
        )
        for kind, time in zip(question.figures, others, strict=True)
    ]


def _python(*arguments: str) -> str:
    return subprocess.check_output([sys.executable, *arguments], encoding="utf-8")


def _whole(*arguments: str) -> Contender:
    return Contender(partial(_python, *arguments), clock=children_time)


def _twenty_cases() -> Row:
    overs = "past_heroic=1..20", "maneuver=0..19"
    figure, input = medians(
        *(_whole(*_ASKED, "--show", _SUCCESS, "--over", over) for over in overs), rounds=9
    )
    work = "Twenty cases of a value in the D6 `move`, the whole process"
    return Row(work, duration(figure), f"of an input {duration(input)}", at_most(2, figure / input))


def _levers() -> Row:
    ours, one = medians(
        *(_whole(*_ASKED, way, _SUCCESS) for way in ("--levers", "--show")), rounds=5
    )
    work = "`--levers` on the D6 `move`, the whole process"
    return Row(
        work, duration(ours), f"that question alone {duration(one)}", at_most(30, ours / one)
    )


def _kits() -> Row:
    script, game = str(_HERE / "armoury_in_icepool.py"), str(_HERE / "armoury.rules")
    asked = "-m", "rules_dsl", "odds", game, "clash", "--over", "kit", "--top", "10", "--of", "won"
    best = [case["exact"] for case in json.loads(_python(*asked, "--json"))["cases"]]
    work = "The ten best of 4,096 kits, the whole process"
    require_same(work, {"rules-dsl": best, "icepool": _python(script).split()})
    ours, peer = medians(_whole(*asked), _whole(script), rounds=9)
    return Row(work, duration(ours), f"icepool {duration(peer)}", at_most(1, ours / peer))


def rows() -> list[Row]:
    cases = [row for each in _QUESTIONS for row in _further_cases(each)]
    return [*cases, _twenty_cases(), _levers(), _kits()]
