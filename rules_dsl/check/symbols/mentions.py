"""What the checker records for an editor: what each name refers to, and each line's scope."""

import os
import re
from collections import ChainMap
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from rules_dsl.basics.source import Source, Span
from rules_dsl.check.symbols.declarations import Declarations
from rules_dsl.check.symbols.scope import Scope
from rules_dsl.model.types import Type
from rules_dsl.syntax import tree

_SPACES = re.compile(r"[ \t]*")


class Mention(NamedTuple):
    """A use of a name. `declaration` names the declaration that it refers to, or to a part of."""

    span: Span
    type: Type | None
    definition: Span
    declaration: str = ""


class Mentions(list[Mention]):
    def __init__(self, declarations: Declarations) -> None:
        self.declarations = declarations

    def of_declaration(self, name: tree.Name, type: Type | None) -> None:
        self.append(Mention(name.span, type, self.declarations.place_of(name.text), name.text))


class Site(NamedTuple):
    """The names that an expression can see, and the type that its place calls for."""

    scope: Scope
    expected: Type | None


class ScopeMap:
    """The scope at each line, and the site of each expression. It is kept only for an editor."""

    def __init__(self, is_kept: bool = True) -> None:
        self.is_kept = is_kept
        self.scopes: dict[tuple[str, int], Scope] = {}
        self.sites: dict[tree.Expr, Site] = {}
        self._expected: dict[tuple[str, int], Type | None] = {}

    def enter_line(self, line: Span, scope: Scope) -> None:
        if self.is_kept:  # the lines below will add to the names
            self.scopes[file_of(line), line.line] = replace(scope, names=ChainMap({**scope.names}))

    def enter(self, node: tree.Expr, scope: Scope, expected: Type | None) -> None:
        if self.is_kept:
            self.sites.setdefault(node, Site(scope, expected))
            self._expected.setdefault(_start(node.span), expected)

    def expected_at(self, span: Span) -> Type | None:
        """The type that was expected of the outermost expression that starts here."""
        return self._expected.get(_start(span))


def file_of(span: Span) -> str:
    """The real path of the span's file, which is the same for each `Source` of that file."""
    return _real_path(span.source)


@lru_cache(maxsize=64)
def _real_path(source: Source) -> str:
    return os.path.realpath(source.path)


def _start(span: Span) -> tuple[str, int]:
    """The file and offset of the span, past the spaces that a missing value begins with."""
    spaces = _SPACES.match(span.source.text, span.start)
    assert spaces
    return file_of(span), spaces.end()
