"""Puts expressions and types in the plain words of a rulebook.

Sums keep their signs, which anyone can read. Everything else becomes a clause, and a clause inside
another is bracketed, so a sentence has only the one meaning.
"""

from rules_dsl.model.expressions import Call, Const, Expr
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.model.writing import write_const
from rules_dsl.prose.flags import predicate
from rules_dsl.prose.said import Binding
from rules_dsl.prose.speaker import TESTS, Speaker
from rules_dsl.prose.terms import (
    TableName,
    Term,
    Words,
    capitalised,
    fill,
    listed,
    term,
    value_words,
)

__all__ = [
    "TESTS",
    "TableName",
    "Term",
    "Words",
    "call_words",
    "capitalised",
    "condition_words",
    "fill",
    "listed",
    "noun_words",
    "phrase",
    "predicate",
    "printed_cell",
    "proviso_words",
    "term",
    "value_words",
    "words",
]


def phrase(expr: Expr, ruleset: Ruleset) -> str:
    """`max(target - total, 0)` as `target − total, but at least 0`."""
    return "".join(words(expr, ruleset))


def words(expr: Expr, ruleset: Ruleset) -> Words:
    return Speaker(ruleset).say(expr).words


def condition_words(expr: Expr, ruleset: Ruleset) -> Words:
    """A flag as a whole clause."""
    return Speaker(ruleset).test(expr).words


def proviso_words(expr: Expr, ruleset: Ruleset) -> Words:
    """A flag as it follows `if` or `until`."""
    return Speaker(ruleset).proviso(expr)


def call_words(call: Call, ruleset: Ruleset) -> Words:
    """What is called, and with what."""
    return Speaker(ruleset).called(call)


def printed_cell(cell: Expr, ruleset: Ruleset) -> str:
    """The cell of a random table as a sheet has it."""
    return write_const(cell) if isinstance(cell, Const) else phrase(cell, ruleset)


def noun_words(expr: Expr, ruleset: Ruleset) -> Words:
    """The expression, in brackets if it is a clause."""
    return Speaker(ruleset).at(expr, Binding.NOUN)
