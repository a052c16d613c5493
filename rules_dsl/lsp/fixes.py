"""The replacements that a mistake's hint spells out, if the checker agrees that they mend it."""

import re
from pathlib import Path

from rules_dsl.basics.diagnostics import Diagnostic
from rules_dsl.lsp.workspace import Workspace
from rules_dsl.project.files import Reader, resolved

# A hint that says more than this gives an example to follow, and no text to put in place.
_ONE = re.compile(r"(?:[^`]+\. )?(?:Did you mean|Write) `([^`…]+)`(?: here)?[.?]")
_EITHER = re.compile(r"Write `([^`…]+)`(?: for [^`]+)?,? or `([^`…]+)`(?: (?:for|to) [^`]+)?\.")


def quick_fixes(workspace: Workspace, path: Path, problem: Diagnostic) -> list[str]:
    """Texts for the span of a problem in the ruleset of this file. Each one costs a check."""
    found = _ONE.fullmatch(problem.hint) or _EITHER.fullmatch(problem.hint)
    offered = list(found.groups()) if found else []
    if problem.code == "file":
        offered = [f'"{name}"' for name in offered]
    return [text for text in offered if _mends(workspace, path, problem, text)]


def _mends(workspace: Workspace, path: Path, problem: Diagnostic, text: str) -> bool:
    source, start, end = problem.span
    mended = {resolved(source.path): source.text[:start] + text + source.text[end:]}
    analysis = Reader(workspace.texts | mended).check(workspace.check(path).root)
    return not any(
        left.file == problem.file
        and left.line == problem.line
        and (left.code == "syntax" or start <= left.span.start <= start + len(text))
        and left.severity == problem.severity
        for left in analysis.diagnostics
    )
