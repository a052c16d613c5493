"""The precedence of a phrase, which decides where it needs brackets."""

from enum import IntEnum
from typing import NamedTuple, Protocol

from rules_dsl.model.expressions import Expr
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.prose.terms import Term, Words


class Binding(IntEnum):
    """Binding power, from the loosest to the tightest."""

    CLAUSE = 0
    OR = 1
    AND = 2
    TEST = 3
    NOUN = 4
    SUM = 5
    PRODUCT = 6
    WORD = 7


class Said(NamedTuple):
    """A phrase, with the binding power of its outermost operator."""

    words: Words
    binding: Binding


def bracketed(said: Said, binding: Binding) -> Words:
    """The words, in brackets if they bind less tightly than `binding`."""
    return said.words if said.binding >= binding else ["(", *said.words, ")"]


class Voice(Protocol):
    """The methods of `Speaker` that other modules call back for the parts of an expression."""

    ruleset: Ruleset

    def term(self, name: str) -> Term: ...
    def say(self, expr: Expr) -> Said: ...
    def at(self, expr: Expr, binding: Binding = Binding.NOUN) -> Words: ...
    def test(self, expr: Expr) -> Said: ...
    def proviso(self, expr: Expr) -> Words: ...
    def options(self, test: Expr) -> Words: ...
    def is_die(self, name: str) -> bool: ...
    def are_dice(self, items: Expr) -> bool: ...

    def braces(self, part: Expr) -> Words: ...
