"""Joins the modules of `page/`, a game's data and its engine into one script."""

import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rules_dsl.basics.control_characters import visible_json

CLIENT = Path(__file__).parent / "client"

_IMPORT = re.compile(r'^import \{([^}]*)\} from "([^"]*)";\n', re.MULTILINE)
_COMMENT = re.compile(r"^ *(//.*|/\*\*(?:[^*]|\*(?!/))*\*/)\n", re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


class Page(NamedTuple):
    """`helpers` are what the code imports of the runtime. It gets them from the engine's copy."""

    code: str
    helpers: list[str]


def script(game: object, engine: str, modules: Page) -> str:
    data = visible_json(json.dumps(game, ensure_ascii=False, separators=(",", ":")))
    lines = [
        '"use strict";',
        "{",
        f"const makeEngine = function () {{\n{_flush(engine)}\n}};",
        "const engine = makeEngine();",
        f"const {{ {', '.join(modules.helpers)} }} = engine;",
        modules.code,
        "start(" + data.replace("<", "\\u003c") + ", engine, makeEngine);",
        "}",
    ]
    return "\n".join(lines)


@cache
def page() -> Page:
    return joined(sorted(CLIENT.glob("*.js")))


def joined(modules: Iterable[Path]) -> Page:
    """The modules share one scope here, so no two may define the same name."""
    source = "".join(path.read_text("utf-8") for path in modules)
    borrowed = (names for names, origin in _IMPORT.findall(source) if "/runtime/" in origin)
    code = _EXPORT.sub("", _COMMENT.sub("", _IMPORT.sub("", source)))
    return Page(_flush(code), sorted(set(re.findall(r"\w+", " ".join(borrowed)))))


def _flush(code: str) -> str:
    """Without indentation, and without the line breaks that can end no statement or comment."""
    lines = filter(None, (line.lstrip(" ") for line in code.split("\n")))
    return "".join(
        line if line.endswith((";", ",", "{", "(")) and "//" not in line else f"{line}\n"
        for line in lines
    )
