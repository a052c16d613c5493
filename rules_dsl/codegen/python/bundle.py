"""Copies the parts of `runtime/` that an engine uses, and lists what those import."""

import ast
import builtins
import dataclasses
import functools
import math
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rules_dsl.basics.graphs import reachable
from rules_dsl.runtime import (
    arithmetic,
    braces,
    cards,
    deciding,
    dice,
    items,
    members,
    notation,
    picking,
    pools,
    reading,
    records,
    rolling,
    rounds,
    story,
    tables,
    values,
    work,
    writing,
)

# In this order, nothing is needed at import before it is defined.
_MODULES = (
    *(values, work, dice, members, arithmetic, items, tables, notation, writing, reading),
    *(rolling, records, picking, pools, cards, deciding, rounds, braces, story),
)
_GAME_IMPORTS = {
    "ceil": math,
    "floor": math,
    "cached_property": functools,
    "cast": typing,
    "replace": dataclasses,
}

# Everything that generated code may use without defining it.
PROVIDED: dict[str, Any] = {
    **vars(builtins),
    **{name: value for module in _MODULES for name, value in vars(module).items()},
    **{name: getattr(module, name) for name, module in _GAME_IMPORTS.items()},
}


class Bundle(NamedTuple):
    """`above` is what the game's classes and data are made of; `below` is only called later."""

    imports: dict[str, list[str]]
    above: list[str]
    below: list[str]


class _Use(NamedTuple):
    """A name in a definition: its line, and the byte of that line at which it starts."""

    line: int
    start: int
    name: str


class _Definition(NamedTuple):
    lines: list[bytes]
    uses: list[_Use]
    is_function: bool

    def text(self, spelling: Callable[[str], str]) -> str:
        lines = list(self.lines)
        for line, start, name in sorted(self.uses, reverse=True):
            if (spelled := spelling(name)) != name:
                lines[line] = (
                    lines[line][:start] + spelled.encode() + lines[line][start + len(name) :]
                )
        return b"\n".join(lines).decode()


@functools.cache
def _runtime() -> tuple[dict[str, _Definition], dict[str, str]]:
    """The runtime's definitions, and the module of each name that it imports."""
    definitions: dict[str, _Definition] = {}
    origins = {name: module.__name__ for name, module in _GAME_IMPORTS.items()}
    for module in _MODULES:
        source = Path(str(module.__file__)).read_bytes()
        lines, named = source.splitlines(), dict[str, list[ast.stmt]]()
        for statement in ast.parse(source).body:
            if isinstance(statement, ast.ImportFrom):
                if statement.module and not statement.module.startswith("rules_dsl"):
                    origins |= {alias.name: statement.module for alias in statement.names}
            elif name := _name_defined(statement):
                named.setdefault(name, []).append(statement)  # overloads share a name
        for name, statements in named.items():
            first = min(
                [statements[0].lineno, *(each.lineno for each in _decorators(statements[0]))]
            )
            uses = [use for statement in statements for use in _uses(statement, first)]
            is_function = isinstance(statements[0], ast.FunctionDef)
            definitions[name] = _Definition(
                lines[first - 1 : statements[-1].end_lineno], uses, is_function
            )
    return definitions, origins


def _name_defined(statement: ast.stmt) -> str:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return statement.name
    if isinstance(statement, ast.AnnAssign):
        return ast.unparse(statement.target)
    return ast.unparse(statement.targets[0]) if isinstance(statement, ast.Assign) else ""


def _decorators(statement: ast.stmt) -> list[ast.expr]:
    return statement.decorator_list if isinstance(statement, ast.FunctionDef | ast.ClassDef) else []


def _uses(statement: ast.stmt, first_line: int) -> Iterator[_Use]:
    """Names, the one that is defined included, and annotations that are one name in quotes."""
    for part in ast.walk(statement):
        if isinstance(part, ast.Name) and part.id in PROVIDED:
            yield _Use(part.lineno - first_line, part.col_offset, part.id)
        elif isinstance(part, ast.ClassDef):
            yield _Use(part.lineno - first_line, len("class "), part.name)
        elif isinstance(part, ast.arg | ast.FunctionDef):
            quoted = part.annotation if isinstance(part, ast.arg) else part.returns
            if isinstance(quoted, ast.Constant) and isinstance(quoted.value, str):
                yield _Use(quoted.lineno - first_line, quoted.col_offset + 1, quoted.value)


def bundle(borrowed: Mapping[str, str], spelling: Callable[[str], str]) -> Bundle:
    """`borrowed` gives what the game's code uses, by its spelling there."""
    definitions, origins = _runtime()
    direct = {"Refused", *borrowed.values()}
    used = _closure(direct)
    early = _closure(
        name for name in direct - {"_Table"} if name in used and not definitions[name].is_function
    )
    in_runtime = sorted({use.name for name in used for use in definitions[name].uses})
    spellings = {**{spelling(name): name for name in in_runtime}, **borrowed}
    imported: dict[str, list[str]] = {}
    for spelled, name in sorted(spellings.items(), key=lambda pair: _import_order(*pair)):
        if name in origins or (spelled != name and name not in definitions):
            clause = name if spelled == name else f"{name} as {spelled}"
            imported.setdefault(origins.get(name, "builtins"), []).append(clause)
    texts = {name: each.text(spelling) for name, each in definitions.items() if name in used}
    return Bundle(
        dict(sorted(imported.items())),
        [text for name, text in texts.items() if name in early],
        [text for name, text in texts.items() if name not in early],
    )


def _closure(names: Iterable[str]) -> set[str]:
    known = _runtime()[0]
    return reachable(known.keys() & names, lambda n: known.keys() & {u.name for u in known[n].uses})


def _import_order(spelled: str, name: str) -> tuple[int, str, str]:
    return (0 if name.isupper() else 1 if name[0].isupper() else 2), name.lower(), spelled
