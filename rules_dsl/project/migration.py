"""Rewrites rule files so that they mean what they did before their text became an error."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.basics.edits import Edit, Fix, Hint, edited
from rules_dsl.basics.resources import shipped
from rules_dsl.basics.source import Source, Span
from rules_dsl.project.files import SUFFIX, resolved
from rules_dsl.project.reader import Reader
from rules_dsl.syntax.formatter import format_source

_MOST_PASSES = 100  # a mistake can hide another, and of two in one place the inner goes first
_DECLINED = (
    "`{}` was not renamed, since that could change the meaning of {}, which shares its files. "
    "Mend any other mistake there and try again, or rename it by hand."
)

_Mend = tuple[Diagnostic, Fix]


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
    declined: list[str]  # why each house rule that needs a new name has not got one


def migrate(paths: Sequence[Path], unsaved: Mapping[Path, str] | None = None) -> Migration:
    """The fixed texts of these files, their parts and their bases. Nothing is written."""
    texts, changes, originals = dict[Path, str](), list[Change](), dict[Path, Source]()
    named = {resolved(path) for path in paths}
    for _ in range(_MOST_PASSES):
        reader, declined = Reader({**(unsaved or {}), **texts}), list[str]()
        analyses = reader.check_all(paths).values()
        errors = [d for each in analyses for d in each.diagnostics if d.severity == "error"]
        # House rules can hide a mistake of their base.
        bases = map(reader.check, sorted(set[Path]().union(*reader.depends_on.values()) - named))
        hidden = [d for each in bases for d in each.diagnostics]
        if not (found := _migrations([*errors, *hidden], named, reader, declined)):
            break
        edits = {edit for _, fix in found for edit in fix.edits}
        for source in {edit.span.source for edit in edits}:
            originals.setdefault(path := resolved(source.path), source)
            own = (edit for edit in edits if edit.span.source is source)
            texts[path] = edited(Span(source, 0, len(source.text)), own)
        changes += [_change(problem, fix) for problem, fix in found]
    tidy = {path: _as_tidy_as(originals[path], text) for path, text in texts.items()}
    return Migration(tidy, sorted(changes, key=lambda change: change[:2]), errors, declined)


def _migrations(
    errors: Sequence[Diagnostic], named: set[Path], reader: Reader, declined: list[str]
) -> list[_Mend]:
    """Fixes that keep out of one another's way. A shipped base is left alone."""
    games = resolved(shipped("rulesets"))
    errors = [e for e in errors if (path := resolved(e.file)) in named or path.parent != games]
    clashes = {e.span: e for e in errors if (fix := _renaming(e)) and fix.keeps_meaning}
    for clash in sorted(clashes, key=lambda span: (span.source.path, span.start)):
        if found := _renamed_everywhere(clashes[clash], reader, declined):
            return found
    by_file: dict[Source, list[_Mend]] = {}
    offered = [(e, fix) for e in errors if e.span not in clashes and (fix := e.migration)]
    for problem, fix in sorted(offered, key=lambda pair: (pair[1].span.end, -pair[1].span.start)):
        taken = by_file.setdefault(problem.span.source, [])
        if not taken or taken[-1][1].span.end < fix.span.start:
            taken.append((problem, fix))
    return [mend for taken in by_file.values() for mend in taken]


def _renaming(problem: Diagnostic) -> Fix | None:
    fixes = problem.hint.fixes if isinstance(problem.hint, Hint) else ()
    return next((fix for fix in fixes if fix.renames), None)


def _renamed_everywhere(clash: Diagnostic, reader: Reader, declined: list[str]) -> list[_Mend]:
    """A fix for each file, from one clash as each ruleset reports it."""
    home = resolved(clash.file)
    paths = {path for path, read in reader.depends_on.items() if home in read}
    # Any ruleset beside those may extend it, and would else read the base's in its place.
    paths |= {each for path in (home, *paths) for each in path.parent.glob(f"[!.]*{SUFFIX}")}
    offers = {
        path: next((_renaming(d) for d in analysis.diagnostics if d.span == clash.span), None)
        for path, analysis in reader.check_all(sorted(paths)).items()
    }
    fixes = [fix for fix in offers.values() if fix]
    touched = {home, *(resolved(edit.span.source.path) for fix in fixes for edit in fix.edits)}
    if others := [p for p, fix in offers.items() if not fix and reader.depends_on[p] & touched]:
        declined.append(_DECLINED.format(clash.span.text, others[0].name))
        return []
    chosen = max(fixes, key=lambda fix: fix.keeps_meaning)
    new = max((fix.renames for fix in fixes), key=len)
    by_file: dict[Source, set[Edit]] = {}
    for fix in fixes:
        for span, text in fix.edits:
            by_file.setdefault(span.source, set()).add(Edit(span, text + new[len(fix.renames) :]))
    parts = (chosen._replace(edits=tuple(edits)) for edits in by_file.values())
    return [(replace(clash, span=part.span), part) for part in parts]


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
