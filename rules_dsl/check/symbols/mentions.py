"""What the checker notes down on its way: each name's meaning, and each line's scope."""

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
    """A name at `span`. `declaration` is the name of what it is, or is part of."""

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
        """What was called for of the longest expression that starts here."""
        return self._expected.get(_start(span))


def file_of(span: Span) -> str:
    """The same for every reading of a file, whatever links lead to it."""
    return _real_path(span.source)


@lru_cache(maxsize=64)
def _real_path(source: Source) -> str:
    return os.path.realpath(source.path)


def _start(span: Span) -> tuple[str, int]:
    """A missing value begins with the spaces that stand in its place."""
    spaces = _SPACES.match(span.source.text, span.start)
    assert spaces
    return file_of(span), spaces.end()
