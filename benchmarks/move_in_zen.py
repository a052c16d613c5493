"""The D6 `move` as a decision graph for zen-engine: three tables and two nodes of expressions.

Its tables hold what the hand-written version works out in advance, which keeps the graph short.
It refuses what the rules refuse, but takes the types of its inputs on trust.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from functools import partial
from itertools import pairwise
from math import inf
from typing import Any

import zen

from benchmarks import move_by_hand as d6

_Node = dict[str, Any]

_ALLOWED = (
    "move >= 0 and maneuver >= 0 and other_actions >= 0",
    "penalty.dice > 0 or (penalty.dice == 0 and penalty.pips >= 0)",
    "all(keys(rolled), # == 'total')",
    "other_actions == 0 or speed != 'All-Out'",
    "previous == null or previous in neighbours",
    "wanted == null or (wanted >= $.full / 2 and wanted <= $.full)",
    "number == null or (number >= lowest and (highest == null or number <= highest))",
    "stunt_fits",
)
_THE_ROLL = {
    "full": "move * moves",
    "allowed": " and ".join(f"({condition})" for condition in _ALLOWED),
    "rolls": "must_roll or maneuver > 0",
    "target": "$.rolls ? (number ?? highest ?? lowest) + extra + maneuver : null",
    "dice": "skill.dice + maneuverability.dice - other_actions - penalty.dice",
    "pips": "skill.pips + maneuverability.pips - penalty.pips",
    "missed_by": "$.rolls ? max([$.target - rolled.total, 0]) : 0",
}
_THE_RESULT = {
    "allowed": "allowed",
    "level": "level",
    "target": "target",
    "pilot_dice": ("rolls ? (dice > 0 or (dice == 0 and pips > 0) ? [dice, pips] : [0, 0]) : null"),
    "total": "rolls ? rolled.total : null",
    "missed_by": "missed_by",
    "outcome": "outcome",
    "distance": "divisor == null ? null : (wanted ?? full) * share / divisor",
    "penalty_now": "penalty_now",
    "penalty_next": "penalty_next",
    "loses_next_move": "outcome == 'Spin'",
    "is_action": "is_action or maneuver > 0",
}


def decisions() -> dict[str, Callable[[dict[str, Any]], Any]]:
    """zen-engine's quick start, and its fastest way. Each turns a context into a `result`."""
    content = graph()
    preloaded = zen.ZenEngine({"loader": {"type": "static", "content": {"move": content}}})
    return {
        "`create_decision`": zen.ZenEngine().create_decision(json.dumps(content)).evaluate,
        "static loader": partial(preloaded.evaluate, "move"),
    }


def context(inputs: dict[str, Any]) -> dict[str, Any]:
    """The inputs of a call of the hand-written `move`, as JSON has them."""
    return {
        name: value._asdict() if isinstance(value, d6.Code) else _plain(value)
        for name, value in inputs.items()
    }


def graph() -> dict[str, list[_Node]]:
    steps = [
        {"type": "inputNode"},
        _speed_and_terrain(),
        _stunts(),
        _expressions(_THE_ROLL, passes_through=True),
        _failures(),
        _expressions(_THE_RESULT, passes_through=False),
        {"type": "outputNode"},
    ]
    nodes = [{"id": f"n{n}", "name": f"n{n}", **step} for n, step in enumerate(steps)]
    edges = [
        {"id": f"to {after['id']}", "sourceId": before["id"], "targetId": after["id"]}
        for before, after in pairwise(nodes)
    ]
    return {"nodes": nodes, "edges": edges}


def _speed_and_terrain() -> _Node:
    rows = []
    for speed, checks in d6.CHECKS.items():
        near = [other.value for other in d6.Speed if abs(d6.STEPS[other] - d6.STEPS[speed]) < 2]
        for terrain, check in checks.items():
            answers = (*check, d6.HALF_MOVES[speed] / 2, near)
            rows.append(([_literal(speed), _literal(terrain)], answers))
    outputs = "must_roll is_action level extra lowest highest moves neighbours"
    return _table("speed terrain", outputs, rows)


def _stunts() -> _Node:
    rows: list[tuple[list[str], tuple[bool, float]]] = [(["null", "", ""], (True, 1))]
    for stunt, (least, most) in d6.MODIFIERS.items():
        modifiers = f">= {least}" if most == inf else f"[{least}..{most}]"
        speeds = "'Stopped', 'Cautious', 'Cruising'" if stunt is d6.Stunt.ROTATE else ""
        share = 0.5 if stunt is d6.Stunt.BOOTLEGGER_TURN else 1
        rows.append(([_literal(stunt), modifiers, speeds], (True, share)))
    return _table("stunt maneuver speed", "stunt_fits share", [*rows, (["", "", ""], (False, 1))])


def _failures() -> _Node:
    rows = []
    for most, *answers in d6.FAILURES:
        rows.append((["" if most == inf else f"<= {most}", ""], answers))
        if answers[0] is d6.Failure.SPIN:
            rows.append((["<= 15", "false"], answers))  # a Minor Collision with nothing to hit
    return _table("missed_by obstacle", "outcome divisor penalty_now penalty_next", rows)


def _table(inputs: str, outputs: str, rows: Iterable[tuple[list[str], Sequence[Any]]]) -> _Node:
    """The first row that matches gives the answers. An empty test matches anything."""
    columns = [*inputs.split(), *outputs.split()]
    content = {
        "hitPolicy": "first",
        "passThrough": True,
        "inputs": [{"id": name, "name": name, "field": name} for name in inputs.split()],
        "outputs": [{"id": name, "name": name, "field": name} for name in outputs.split()],
        "rules": [
            {"_id": str(n), **dict(zip(columns, [*tests, *map(_literal, answers)], strict=True))}
            for n, (tests, answers) in enumerate(rows)
        ],
    }
    return {"type": "decisionTableNode", "content": content}


def _expressions(formulas: dict[str, str], passes_through: bool) -> _Node:
    listed = [{"id": key, "key": key, "value": value} for key, value in formulas.items()]
    content = {"expressions": listed, "passThrough": passes_through}
    return {"type": "expressionNode", "content": content}


def _literal(value: Any) -> str:
    return json.dumps(_plain(value))


def _plain(value: Any) -> Any:
    return value.value if isinstance(value, Enum) else value
