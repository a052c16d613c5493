"""The files that are open in the editor, and the check of the ruleset that each belongs to."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from rules_dsl.basics.diagnostics import Diagnostic, Label, RulesError
from rules_dsl.basics.resources import shipped
from rules_dsl.basics.source import Source
from rules_dsl.compiler import Analysis
from rules_dsl.lsp.document import Document, words_of
from rules_dsl.lsp.symbols import Index
from rules_dsl.project.files import SUFFIX, read_source, resolved
from rules_dsl.project.reader import Reader
from rules_dsl.syntax import tree

# How far above an included file to look for the ruleset that includes it.
_FOLDERS_UP = 3

# An open file's text, or the time and size of one on disk, or None if there is none.
_Stamp = str | tuple[int, int] | None


@dataclass(eq=False)
class Check:
    """What is known of one ruleset for as long as none of its files changes."""

    root: Path
    analysis: Analysis
    stamps: dict[Path, _Stamp]
    failed_examples: list[Diagnostic] | None = None  # None until they are run
    index: Index | None = None


class Workspace:
    """`texts` holds each open file by its resolved path. The owner changes it freely."""

    def __init__(self) -> None:
        self.texts: dict[Path, str] = {}
        self._checks: dict[Path, Check] = {}

    def document(self, path: Path) -> Document:
        """A file that cannot be read is empty here; its check says why."""
        try:
            text = self.texts[path] if path in self.texts else read_source(path).text
        except RulesError:
            text = ""
        return _document(path, text)

    def check(self, path: Path) -> Check:
        """The check of this file, or of the ruleset that includes it."""
        root = self._root_of(path)
        known = self._checks.get(root)
        if known is None or any(self._stamp(file) != was for file, was in known.stamps.items()):
            reader = Reader(self.texts)
            analysis = reader.check(root, for_editor=True)
            stamps = {file: self._stamp(file) for file in reader.depends_on[root]}
            known = self._checks[root] = Check(root, analysis, stamps)
        return known

    def open_checks(self) -> list[Check]:
        """The checks that the open files need. All others are forgotten."""
        self._checks = {check.root: check for check in map(self.check, self.texts)}
        return list(self._checks.values())

    def is_current(self, check: Check) -> bool:
        """Whether no later check has replaced this one. Safe to call from any thread."""
        return self._checks.get(check.root) is check

    def diagnostics(self) -> dict[Path, list[Diagnostic]]:
        """Every problem of the open rulesets, by the file where it lies, which may be closed."""
        found: dict[Path, dict[tuple[int, str], Diagnostic]] = {path: {} for path in self.texts}
        for check in self.open_checks():
            own = [*check.analysis.diagnostics, *(check.failed_examples or ())]
            paths = {file: resolved(file) for file in {problem.file for problem in own}}
            for problem in own:
                place = problem.span.start, problem.message
                found.setdefault(paths[problem.file], {}).setdefault(place, problem)
            for error in self._link_errors(check):
                found.setdefault(check.root, {})[error.span.start, error.message] = error
        return {path: list(problems.values()) for path, problems in found.items()}

    def index(self, path: Path) -> Index:
        """What the names of this file's ruleset mean, as far as its mistakes let that be known."""
        check = self.check(path)
        if check.index is None:
            model = check.analysis.semantic_model or Reader(self.texts).semantic_model(check.root)
            check.index = Index(model)
        return check.index

    def documents(self, path: Path) -> list[Document]:
        """The files of this one's ruleset."""
        return [self.document(file) for file in sorted(self.check(path).stamps)]

    def linked_file(self, path: Path, line: tree.Setting) -> Path | None:
        """The file that an `extends` or `include` line of this one names."""
        assert isinstance(line.value, tree.Text)
        if not (name := words_of(line.value).replace("\0", "")):
            return None
        places = [path.parent / f"{name}{SUFFIX}", path.parent / name]
        if line.keyword == "extends":
            places.append(shipped("rulesets") / f"{name}{SUFFIX}")
        others = (file for file in map(resolved, places) if file != path)
        return next((file for file in others if file in self.texts or os.path.isfile(file)), None)

    def _root_of(self, path: Path) -> Path:
        if self.document(path).head:
            return path
        folders = path.parents[:_FOLDERS_UP]
        nearby = [file for folder in folders for file in sorted(folder.glob(f"*{SUFFIX}"))]
        for file in dict.fromkeys([*self.texts, *map(resolved, nearby)]):
            for line in self.document(file).links():
                if line.keyword == "include" and self.linked_file(file, line) == path:
                    return file
        return path

    def _stamp(self, path: Path) -> _Stamp:
        if path in self.texts:
            return self.texts[path]
        try:
            status = path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    def _link_errors(self, check: Check) -> Iterator[Diagnostic]:
        """An error on the `extends` or `include` line for each linked file that has errors."""
        links = self.document(check.root).links()
        direct = {self.linked_file(check.root, line): line for line in links}
        base = next((line for line in links if line.keyword == "extends"), None)
        for path, found in _errors_by_file(check).items():
            if path != check.root and (line := direct.get(path, base)):
                count = "an error" if len(found) == 1 else f"{len(found):,} errors"
                yield Diagnostic(
                    "file",
                    line.value.span,
                    f"this ruleset has {count} in `{path.name}`",
                    f"Go to line {found[0].line} of that file.",
                    also=tuple(Label(error.span, error.message) for error in found[:5]),
                )


def _errors_by_file(check: Check) -> dict[Path, list[Diagnostic]]:
    errors = (found for found in check.analysis.diagnostics if found.severity == "error")
    by_file = groupby(errors, key=lambda error: error.file)
    return {resolved(file): list(found) for file, found in by_file}


@lru_cache(maxsize=32)
def _document(path: Path, text: str) -> Document:
    return Document(Source(str(path), text))
