"""The D6 `move` under Node, beside one written by hand and two rule engines. `node/` times them."""

import json
import subprocess
from enum import Enum
from pathlib import Path
from typing import Any

from benchmarks import move_by_hand
from benchmarks.move import REFUSED, Call, answer, mixed_calls
from benchmarks.table import Row, as_fast, at_most, duration
from rules_dsl.codegen.javascript.module import javascript_module
from rules_dsl.lower.ruleset import lower
from rules_dsl.project.reader import load_ruleset
from rules_dsl.runtime import Code

_FOLDER = Path(__file__).parent / "node"


def in_json_form(call: Call) -> dict[str, Any]:
    """The two arguments of the JavaScript `move`."""

    def converted(value: Any) -> Any:
        if isinstance(value, move_by_hand.Code):
            return str(Code(*value))
        return value.value if isinstance(value, Enum) else value

    inputs = {name: converted(value) for name, value in call.items() if name != "rolled"}
    return {"inputs": inputs, "options": {"rolled": call["rolled"]}}


def rows() -> list[Row]:
    from benchmarks import move_in_zen

    calls = [
        in_json_form(call)
        | {"context": move_in_zen.context(call), "isAllowed": answer(move_by_hand, call) != REFUSED}
        for call in mixed_calls()
    ]
    source = javascript_module(lower(load_ruleset("d6_vehicles")))
    request = json.dumps({"source": source, "graph": move_in_zen.graph(), "calls": calls})
    times = json.loads(
        subprocess.check_output(["node", _FOLDER / "move.mjs"], input=request, encoding="utf-8")
    )
    ours, by_hand = times["generated"], times["byHand"]
    peers = {
        "@gorules/zen-engine": min(times["zen"], times["zenAtOnce"]),
        "json-rules-engine": times["jsonRules"],
    }
    versions = json.loads((_FOLDER / "package.json").read_bytes())["dependencies"]
    return [
        Row(
            f"D6 `move` in Node {times['node']}, JSON inputs, roll supplied",
            f"{duration(ours)} (import and first call {duration(times['firstCall'])})",
            f"by hand {duration(by_hand)}",
            at_most(2, ours / by_hand),
        ),
        *(
            Row(
                "The same",
                duration(ours),
                f"{peer} {versions[peer]} {duration(time)}",
                as_fast(10, time / ours),
            )
            for peer, time in peers.items()
        ),
    ]
