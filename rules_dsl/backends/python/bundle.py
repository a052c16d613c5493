"""Copies the parts of `runtime/` that an engine uses, and writes its imports."""

import builtins
import functools
import math
import re
import typing
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rules_dsl.runtime import (
    arithmetic,
    dice,
    members,
    notation,
    reading,
    rolling,
    tables,
    values,
    writing,
)

# In this order, nothing is needed at import before it is defined.
_MODULES = (values, dice, members, arithmetic, tables, notation, writing, reading, rolling)
_GAME_IMPORTS = {"ceil": math, "floor": math, "cached_property": functools, "cast": typing}

# Everything that generated code may use without defining it.
PROVIDED: dict[str, Any] = {
    **vars(builtins),
    **{name: value for module in _MODULES for name, value in vars(module).items()},
    **{name: getattr(module, name) for name, module in _GAME_IMPORTS.items()},
}

_IMPORT = re.compile(r"^from (\S+) import (\([^)]*\)|.*)\n", re.MULTILINE)
_DEFINED = re.compile(r"^(?:def |class )?(\w+)", re.MULTILINE)
_WORD_OR_TEXT = re.compile(r'""".*?"""|#[^\n]*|r?f?"(?:\\.|[^"\\])*"|\.?\w+', re.DOTALL)


class Bundle(NamedTuple):
    """`above` is what the game's classes and data are made of; `below` is only called later."""

    imports: list[str]
    above: list[str]
    below: list[str]


class _Definition(NamedTuple):
    text: str
    uses: frozenset[str]


@functools.cache
def _runtime() -> tuple[dict[str, _Definition], dict[str, str]]:
    """The runtime's definitions, and the module of each name that it imports."""
    definitions, origins = {}, {name: m.__name__ for name, m in _GAME_IMPORTS.items()}
    for module in _MODULES:
        text = Path(str(module.__file__)).read_text(encoding="utf-8").split('"""', 2)[2]
        for origin, names in _IMPORT.findall(text):
            if not origin.startswith("rules_dsl"):
                origins.update(dict.fromkeys(re.findall(r"\w+", names), origin))
        for block in _IMPORT.sub("", text).strip().split("\n\n\n"):
            words = {word for part in _WORD_OR_TEXT.findall(block) for word in _words_in(part)}
            definitions[_DEFINED.findall(block)[0]] = _Definition(block, frozenset(words))
    return definitions, origins


def _words_in(part: str) -> list[str]:
    return re.findall(r"\{(\w+)", part) if part.startswith(('f"', 'rf"')) else [part]


def bundle(game: str, borrowed: Mapping[str, str], spelling: Callable[[str], str]) -> Bundle:
    """`borrowed` gives what the generated code uses, by its spelling there."""
    definitions, origins = _runtime()
    direct = {"Refused", *borrowed.values()}
    used = _closure(direct)
    classes = [name for name in direct if name in definitions and not _is_function(name)]
    early = _closure(name for name in classes if re.search(rf"{spelling(name)}\b", game))
    in_runtime = {word for name in used for word in definitions[name].uses if word in PROVIDED}
    renamed = {name: spelling(name) for name in sorted(in_runtime) if spelling(name) != name}
    spellings = {**{spelling(name): name for name in in_runtime}, **borrowed}
    imported: dict[str, list[str]] = {}
    for spelled, name in sorted(spellings.items(), key=lambda pair: _import_order(*pair)):
        if name in origins or (spelled != name and name not in definitions):
            clause = name if spelled == name else f"{name} as {spelled}"
            imported.setdefault(origins.get(name, "builtins"), []).append(clause)
    texts = {name: _renamed(d.text, renamed) for name, d in definitions.items() if name in used}
    return Bundle(
        [f"from {origin} import {', '.join(imported[origin])}" for origin in sorted(imported)],
        [text for name, text in texts.items() if name in early],
        [text for name, text in texts.items() if name not in early],
    )


def _is_function(name: str) -> bool:
    return _runtime()[0][name].text.startswith(("def ", "@overload"))


def _closure(names: Iterable[str]) -> set[str]:
    definitions = _runtime()[0]
    found, pending = set(), list(names)
    while pending:
        if (name := pending.pop()) in definitions and name not in found:
            found.add(name)
            pending += definitions[name].uses
    return found


def _import_order(spelled: str, name: str) -> tuple[int, str, str]:
    return (0 if name.isupper() else 1 if name[0].isupper() else 2), name.lower(), spelled


def _renamed(text: str, renamed: Mapping[str, str]) -> str:
    both = {**renamed, **{f'"{n}"': f'"{new}"' for n, new in renamed.items() if n[0].isupper()}}
    return _WORD_OR_TEXT.sub(lambda found: both.get(found[0], found[0]), text) if both else text
