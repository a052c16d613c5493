"""The fixes for a mistake: those of its diagnostic, and its table as the importer reads it.

Except for migrations, each fix is tried with the checker before it is offered.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.basics.edits import Edit, Fix
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer import Declared, mend_table
from rules_dsl.lsp.document import Document
from rules_dsl.lsp.symbols import Index
from rules_dsl.lsp.workspace import Workspace
from rules_dsl.model.ruleset import Measure
from rules_dsl.project.files import resolved
from rules_dsl.project.reader import Reader
from rules_dsl.syntax import tree

# Errors that a correctly imported table can inherit from the book.
_IN_THE_BOOK = ("gap", "overlap")


def quick_fixes(workspace: Workspace, path: Path, problem: Diagnostic) -> list[Fix]:
    """The fixes for a problem in the ruleset that this file belongs to."""
    own = [f for f in problem.fixes if f.keeps_meaning or _mends(workspace, path, problem, f)]
    if own and not problem.migration and all("\n" not in fix.span.text + fix.text for fix in own):
        return own
    return own + _from_importer(workspace, path, problem)


def _mends(workspace: Workspace, path: Path, problem: Diagnostic, fix: Fix) -> bool:
    """Whether the fix removes the problem without causing another in its place."""
    for left in _problems_after(workspace, path, fix):
        is_another_gap = left.code == problem.code == "gap" and left.message != problem.message
        is_there = _is_in(left, fix) or (left.code == "syntax" and left.line == problem.line)
        is_a_link = left.file != problem.file or left.line == problem.line
        if problem.code == "file" and left.code == "cycle" and is_a_link:
            return False
        if is_there and left.severity == problem.severity and not is_another_gap:
            return False
    return True


def _from_importer(workspace: Workspace, path: Path, problem: Diagnostic) -> list[Fix]:
    if problem.severity != "error" or problem.code in (*_IN_THE_BOOK, "limit"):
        return []
    table = _table_at(workspace.document(resolved(problem.file)), problem.span.start)
    return list(_mended(workspace, workspace.index(path), path, table)) if table else []


@lru_cache(maxsize=4)
def _mended(workspace: Workspace, index: Index, path: Path, table: Span) -> Sequence[Fix]:
    """The fix that imports the table again. Cached, since all its many errors share it."""
    block = workspace.document(resolved(table.source.path)).block_at(table.start)
    own = block.name.text if block and block.name and block.extent.start == table.start else ""
    measures = [item for item in index.checked.values() if isinstance(item, Measure)]
    units = [[unit for unit, _ in measure.type.units] for measure in measures]
    declared = Declared(index.nodes.keys() - {own}, units)
    try:
        imported = mend_table(Source("", table.text), declared=declared)
    except RulesError:
        return []
    comments = [f"# {note.text[:1].upper()}{note.text[1:]}\n" for note in imported.notes]
    fix = Fix("Mend this table", (Edit(table, "".join(comments) + imported.text.rstrip("\n")),))
    errors = [left for left in _problems_after(workspace, path, fix) if left.severity == "error"]
    if any(_is_in(left, fix) and left.code not in _IN_THE_BOOK for left in errors):
        return []
    # A handout has no name, so the rules that used this table would lose it.
    before = {found.message for found in workspace.check(path).analysis.diagnostics}
    is_missed = any(left.code == "unknown-name" and left.message not in before for left in errors)
    return [] if is_missed and re.search("^handout ", fix.text, re.MULTILINE) else [fix]


def _table_at(document: Document, offset: int) -> Span | None:
    """A declaration with its table, or rows that were pasted at the margin without one."""
    block, source = document.block_at(offset), document.source
    has_table = block and isinstance(block.node, tree.Tabular | tree.Handout) and block.rows
    for is_row, group in groupby(document.lines, lambda line: line.kind == "row"):
        rows = list(group)
        run = rows[0].span.through(rows[-1].span)
        if is_row and run.start <= offset <= run.end:
            is_its_table = block and has_table and block.rows[0] == rows[0].span
            if not (rows[0].indent or is_its_table):
                return run
    if not block or not has_table or offset > block.extent.end:
        return None
    # Rows at the margin below indented ones are another table.
    is_indented = next(line.indent for line in block.body if line.kind == "row")
    own = [line for line in block.body if line.indent or not is_indented]
    return Span(source, block.extent.start, own[-1].span.end)


def _problems_after(workspace: Workspace, path: Path, fix: Fix) -> list[Diagnostic]:
    """The diagnostics after the fix: those of its file, and any cycle of files."""
    source, start, end = fix.span
    file = resolved(source.path)
    mended = {file: source.text[:start] + fix.text + source.text[end:]}
    analysis = Reader(workspace.texts | mended).check(workspace.check(path).root)
    found, is_assembled = analysis.diagnostics, analysis.draft is not None
    names = {name for name in {left.file for left in found} if resolved(name) == file}
    return [d for d in found if d.file in names or (d.code == "cycle" and not is_assembled)]


def _is_in(problem: Diagnostic, fix: Fix) -> bool:
    """Whether a problem of the mended text starts in what an edit has put there."""
    shift = 0
    for span, text in sorted(fix.edits, key=lambda edit: edit.span[1:]):
        if 0 <= problem.span.start - span.start - shift <= len(text):
            return True
        shift += len(text) - len(span.text)
    return False
