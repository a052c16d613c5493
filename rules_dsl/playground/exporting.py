"""An export for the page to download, and a name for it that no other has."""

import re
from collections.abc import Collection
from itertools import count
from pathlib import Path
from unicodedata import normalize

from rules_dsl import compiler
from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.basics.resources import shipped
from rules_dsl.playground.editing import Desk
from rules_dsl.playground.shapes import Json, Tell, in_base64, in_steps
from rules_dsl.project.files import SUFFIX, engine_name, name_problem

_LONGEST_STEM = 40


def export(desk: Desk, program: compiler.Program, tell: Tell) -> Json:
    ruleset = desk.ruleset()
    figures, failures = compiler.run_examples(ruleset, in_steps(tell))
    if failures:
        raise RulesError(failures)
    made = compiler.export(program, ruleset, figures)
    return {"folder": made.name, "files": in_base64(made.files), "notes": made.notes}


def export_name(desk: Desk, wish: str, taken: Collection[str]) -> Json:
    """Which file of another game the open one would replace, and what it could be named."""
    own, *others = desk.names()
    rivals = (name for name in taken if engine_name(Path(name)) == engine_name(Path(own)))
    return {"rival": next(rivals, None), "free": _free_name(wish, [*taken, *others])}


def _free_name(wish: str, taken: Collection[str]) -> str:
    """A file name made of these words, whose outputs clash with no `taken` or shipped game's."""
    plain = re.sub(r"[\u0300-\u036f'’]", "", normalize("NFD", wish.lower()))
    stem = "_".join(re.findall(r"[^\W_]+", normalize("NFKC", plain)))[:_LONGEST_STEM].strip("_")
    if name_problem(Path(stem + SUFFIX)) or not stem:
        stem = f"game_{stem}".strip("_")
    used = set(map(engine_name, [*map(Path, taken), *shipped("rulesets").glob(f"*{SUFFIX}")]))
    names = (f"{stem}_{number}{SUFFIX}" if number > 1 else stem + SUFFIX for number in count(1))
    return next(name for name in names if engine_name(Path(name)) not in used)
