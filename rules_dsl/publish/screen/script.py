"""A game's script: a fixed program, called with the game's data and its engine."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rules_dsl.basics.control_characters import visible_json


class Program(NamedTuple):
    """Modules that `make bundle` has joined into one function of the data and an engine factory.

    `helpers` are what they import of the runtime, which the engine must hand out.
    """

    code: str
    helpers: list[str]

    def script(self, game: object, engine: str) -> str:
        """`engine` is the body of the factory. No text in the data can end a `<script>`."""
        data = visible_json(json.dumps(game, ensure_ascii=False, separators=(",", ":")))
        data = data.replace("<", "\\u003c")
        return f"({self.code})({data},function(){{\n{engine}}});"


@cache
def program(path: Path) -> Program:
    return Program(**json.loads(path.read_bytes()))
