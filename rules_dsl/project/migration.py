"""Rewrites rule files so that they mean what they did before their text became an error."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.basics.edits import Fix, edited
from rules_dsl.basics.resources import shipped
from rules_dsl.basics.source import Source, Span
from rules_dsl.project.files import resolved
from rules_dsl.project.reader import Reader
from rules_dsl.syntax.formatter import format_source

_MOST_PASSES = 100  # a mistake can hide another, and of two in one place the inner goes first


class Change(NamedTuple):
    """One mistake and its mend. `before` and `after` are the lines that it changes."""

    file: str
    line: int
    message: str
    before: list[str]
    after: list[str]
    other_reading: str


class Migration(NamedTuple):
    """`texts` has each changed file by its resolved path, and `left` the errors that remain."""

    texts: dict[Path, str]
    changes: list[Change]
    left: list[Diagnostic]


def migrate(paths: Sequence[Path], unsaved: Mapping[Path, str] | None = None) -> Migration:
    """The fixed texts of these files, their parts and their bases. Nothing is written."""
    texts, changes, originals = dict[Path, str](), list[Change](), dict[Path, Source]()
    named = {resolved(path) for path in paths}
    for _ in range(_MOST_PASSES):
        reader = Reader({**(unsaved or {}), **texts})
        analyses = reader.check_all(paths).values()
        errors = [d for each in analyses for d in each.diagnostics if d.severity == "error"]
        # House rules can hide a mistake of their base.
        bases = map(reader.check, sorted(set[Path]().union(*reader.depends_on.values()) - named))
        hidden = [d for each in bases for d in each.diagnostics]
        if not (by_file := _migrations([*errors, *hidden], named)):
            break
        for path, found in by_file.items():
            source = found[0][1].span.source
            originals.setdefault(path, source)
            edits = [edit for _, fix in found for edit in fix.edits]
            texts[path] = edited(Span(source, 0, len(source.text)), edits)
            changes += [_change(problem, fix) for problem, fix in found]
    tidy = {path: _as_tidy_as(originals[path], text) for path, text in texts.items()}
    return Migration(tidy, sorted(changes, key=lambda change: change[:2]), errors)


def _migrations(
    errors: Sequence[Diagnostic], named: set[Path]
) -> dict[Path, list[tuple[Diagnostic, Fix]]]:
    """By file, the fixes that keep out of one another's way. A shipped base is left alone."""
    found: dict[Path, list[tuple[Diagnostic, Fix]]] = {}
    offered = [(problem, fix) for problem in errors if (fix := problem.migration)]
    for problem, fix in sorted(offered, key=lambda pair: (pair[1].span.end, -pair[1].span.start)):
        path = resolved(problem.file)
        if path in named or path.parent != resolved(shipped("rulesets")):
            taken = found.setdefault(path, [])
            if not taken or taken[-1][1].span.end < fix.span.start:
                taken.append((problem, fix))
    return found


def _change(problem: Diagnostic, fix: Fix) -> Change:
    source, start, end = fix.span
    last = Span(source, end, end).whole_line
    lines = Span(source, start - fix.span.column + 1, max(last.end, end))
    before, after = lines.text.split("\n"), edited(lines, fix.edits).split("\n")
    return Change(
        problem.file,
        problem.line,
        problem.message,
        [line.strip() for line in before if line not in after],
        [line.strip() for line in after if line not in before],
        fix.other_reading,
    )


def _as_tidy_as(original: Source, text: str) -> str:
    """The text, formatted if the original was."""
    with suppress(RulesError):
        if format_source(original) == original.text:
            return format_source(Source(original.path, text))
    return text
