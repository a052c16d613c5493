"""A phrase, with how firmly it holds together."""

from enum import IntEnum
from typing import NamedTuple, Protocol

from rules_dsl.model.expressions import Expr
from rules_dsl.prose.terms import Words


class Binding(IntEnum):
    """How firmly a phrase holds together. A looser one inside a firmer one needs brackets."""

    CLAUSE = 0
    OR = 1
    AND = 2
    TEST = 3
    NOUN = 4
    SUM = 5
    PRODUCT = 6
    WORD = 7


class Said(NamedTuple):
    words: Words
    binding: Binding


def held(said: Said, binding: Binding) -> Words:
    return said.words if said.binding >= binding else ["(", *said.words, ")"]


class Voice(Protocol):
    """What the words for an operator need for its operands."""

    def say(self, expr: Expr) -> Said: ...
    def at(self, expr: Expr, binding: Binding) -> Words: ...
    def test(self, expr: Expr) -> Said: ...
    def proviso(self, expr: Expr) -> Words: ...
    def options(self, test: Expr) -> Words: ...
    def braces(self, part: Expr) -> Words: ...
