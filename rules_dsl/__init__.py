"""A compiler for tabletop game rules. These names are public; the modules below are not."""

import os as _os
import typing as _typing

from rules_dsl.basics.diagnostics import RulesError

if _typing.TYPE_CHECKING:
    from rules_dsl.library import Game as _Game

__all__ = ["RulesError", "load"]


def load(
    file: str | _os.PathLike[str], set: _typing.Mapping[str, _typing.Any] | None = None
) -> "_Game":
    """Compile a rule file, given by its path or by name. Raises RulesError if it has mistakes.

    `set` changes figures of the game as a house rule would, as in `{"Hard.target": 8}`.
    """
    from rules_dsl import library  # the command starts faster without it

    return library.load(file, set)
