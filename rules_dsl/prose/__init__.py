"""Puts expressions and types in the plain words of a rulebook.

Arithmetic keeps its operators, which anyone can read. Everything else becomes a clause, and a
clause inside another is bracketed, so that no sentence is ambiguous.
"""

from rules_dsl.model.expressions import Const, Expr
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.model.writing import write_const
from rules_dsl.prose.speaker import Speaker
from rules_dsl.prose.terms import TableName, Term, Words, capitalised, listed, term, value_words

__all__ = ["TableName", "Term", "Words", "capitalised", "listed", "term", "value_words"]


def phrase(expr: Expr, ruleset: Ruleset) -> str:
    """`max(target - total, 0)` as `target − total, but at least 0`."""
    return "".join(words(expr, ruleset))


def words(expr: Expr, ruleset: Ruleset) -> Words:
    return Speaker(ruleset).say(expr).words


def proviso_words(expr: Expr, ruleset: Ruleset) -> Words:
    """A condition, worded to follow `if` or `until`."""
    return Speaker(ruleset).proviso(expr)


def printed_cell(cell: Expr, ruleset: Ruleset) -> str:
    """The cell of a random table as a sheet prints it."""
    return write_const(cell) if isinstance(cell, Const) else phrase(cell, ruleset)
