"""`rules build --watch`: builds again whatever a save affects.

File events only wake the loop. What has changed is then read from the files' own stamps, so it
does not matter how an editor saves, nor whether an event is lost.
"""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles

from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.cli.building import build_rulesets, warn_of_leftovers
from rules_dsl.cli.terminal import paint, show, show_diagnostics
from rules_dsl.compiler import Analysis
from rules_dsl.model.figures import Memo
from rules_dsl.project.files import DEFAULT_FOLDER, engine_name, resolved, rule_files
from rules_dsl.project.reader import Reader

_Stamp = tuple[int, ...] | None

_QUIET_MS = 30  # a save may take several steps, which have to be over
_LONGEST_WAIT_MS = 300
_IDLE_MS = 500  # network drives send no events


def watch(paths: tuple[Path, ...], out: Path) -> None:
    """Build, and go on until Ctrl-C. Raises RulesError if there is nothing to build at first."""
    project = WatchedProject(paths or (DEFAULT_FOLDER,), out)
    try:
        files = rule_files(paths)
        project.build(files)
        warn_of_leftovers(files, out)
        show(paint("Watching for changes. Press Ctrl-C to stop.", "faint"))
        while True:
            for _ in _wakings(folders := project.folders()):
                project.catch_up()
                if project.folders() != folders:
                    break
    except KeyboardInterrupt:
        show("\nStopped watching.")


class WatchedProject:
    """For each rule file, the stamps of all that it was last built from."""

    def __init__(self, paths: tuple[Path, ...], out: Path) -> None:
        self.paths, self.out = paths, out
        self.memo: Memo = {}
        self.stamps: dict[Path, dict[Path, _Stamp]] = {}

    def folders(self) -> set[Path]:
        files = {file for stamps in self.stamps.values() for file in stamps}
        places = {resolved(path) for path in (*self.paths, *files)}
        return {next(filter(os.path.isdir, (place, *place.parents))) for place in places}

    def catch_up(self) -> None:
        files = self._files()
        gone = [file for file in self.stamps if file not in files]
        changed = [file for file in files if self._is_stale(file)]
        if not gone and not changed:
            return
        show(paint(f"\n{time.strftime('%H:%M:%S')}", "faint"))
        for file in gone:
            del self.stamps[file]
            show(f"{file}: gone, so its outputs stay as they are")
        # Two files that would make the same engine clash, and one of them may end the clash.
        names = {engine_name(file) for file in (*gone, *changed)}
        self.build([file for file in files if engine_name(file) in names])
        if gone and files:
            warn_of_leftovers(files, self.out)

    def build(self, files: list[Path]) -> None:
        try:
            if analyses := self._checked(files):
                build_rulesets(analyses, self.out, memo=self.memo)
        except RulesError as error:
            show_diagnostics(error.diagnostics)

    def _files(self) -> list[Path]:
        """The rule files to build, without any that are missing for now."""
        present: dict[Path, Path] = {}
        for path in self.paths:
            with suppress(RulesError):
                for file in rule_files([path]):
                    present.setdefault(resolved(file), file)
        return list(present.values())

    def _is_stale(self, file: Path) -> bool:
        return file not in self.stamps or self.stamps[file] != _stamped(self.stamps[file])

    def _checked(self, files: list[Path]) -> dict[Path, Analysis]:
        """Checks the files. Each is stamped before it is read, so that no save goes unseen."""
        sources = {source for file in files for source in self.stamps.get(file, ())}
        sources |= {*files, *map(resolved, files)}
        while True:
            before, reader = _stamped(sources), Reader()
            analyses = reader.check_all(files)
            sources = sources.union(*reader.depends_on.values())
            if len(sources) == len(before):
                break
        for file in files:
            self.stamps[file] = {path: before[path] for path in (file, *reader.depends_on[file])}
        return analyses


def _wakings(folders: Iterable[Path]) -> Iterator[object]:
    """Yields when something may have changed. If events fail, it does so once, after a pause."""
    # A folder has just gone, the system has no watches left, or a name is not UTF-8.
    with suppress(OSError, RuntimeError, UnicodeError):
        yield from watchfiles.watch(
            *folders,
            watch_filter=None,
            recursive=False,
            step=_QUIET_MS,
            debounce=_LONGEST_WAIT_MS,
            rust_timeout=_IDLE_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
    time.sleep(_IDLE_MS / 1000)
    yield None


def _stamped(paths: Iterable[Path]) -> dict[Path, _Stamp]:
    stamps: dict[Path, _Stamp] = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return stamps
