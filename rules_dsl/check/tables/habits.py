"""Recognises layouts of books that keep a pasted table from building, such as two side by side.

Such a table causes many errors, none of which is the cause. One that names the layout replaces
them.
"""

from collections.abc import Sequence

from rules_dsl.basics.diagnostics import Problems
from rules_dsl.syntax import tree
from rules_dsl.syntax.markup import words_and_style


def name_habits(nodes: Sequence[tree.Declaration], problems: Problems) -> None:
    for node in nodes:
        if not isinstance(node, tree.Tabular) or not _is_typed_as_table(node):
            continue
        has_errors = problems.errors_in(node.extent)
        if has_errors or _may_have_headings(node):
            # Few tables get here, and start-up counts.
            from rules_dsl.check.tables.habit_messages import replace_errors, warn_of_headings

            (replace_errors if has_errors else warn_of_headings)(node, problems)


def _is_typed_as_table(node: tree.Tabular) -> bool:
    return bool(node.table.rows and node.table.headers[1:]) and not node.sideways


def _may_have_headings(node: tree.Tabular) -> bool:
    """Whether a set has a bold or italic row with an empty second cell."""
    rows = node.table.rows[:-1] if isinstance(node, tree.NamedSet) else ()
    return any(not row[1].text and words_and_style(row[0].text)[1] for row in rows)
