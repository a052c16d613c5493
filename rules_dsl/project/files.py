"""Finds and reads rule files, and hands their text to the compiler."""

import keyword
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from unicodedata import normalize

from rules_dsl import compiler
from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import (
    Abandon,
    Diagnostic,
    Problems,
    RulesError,
    did_you_mean,
    listing,
)
from rules_dsl.basics.resources import shipped
from rules_dsl.basics.source import Source, Span
from rules_dsl.basics.text_files import decoded, require_size
from rules_dsl.check.semantic_model import SemanticModel
from rules_dsl.compiler import Analysis
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.syntax import tree

SUFFIX = ".rules"
SPLIT_IT_UP = "Split it up with `include`."
DEFAULT_FOLDER = Path("rulesets")


class NoSuchFile(RulesError):
    """What was asked for is not there. On a command line, that is the mistake."""


def find_ruleset(name: str | os.PathLike[str]) -> Path:
    """A rule file by its path, or by its name here, in `rulesets/` or in the package."""
    given = Path(name)
    whole = given if given.suffix == SUFFIX else Path(f"{given}{SUFFIX}")
    folders = [DEFAULT_FOLDER, shipped("rulesets")] if len(given.parts) == 1 else []
    for path in (given, whole, *(folder / whole for folder in folders)):
        if os.path.isfile(path):
            return path
    folders = [given.parent, *folders]
    known = sorted({path.stem for folder in folders for path in folder.glob(f"*{SUFFIX}")})
    hint = f"Give the path of a rule file, or one of these names: {listing(known, 'or')}."
    hint = did_you_mean(given.stem, known, hint if known else "Check the path.")
    raise NoSuchFile([file_problem(given, f"there is no rule file `{given}`", hint)])


def load_ruleset(name: str | os.PathLike[str]) -> Ruleset:
    """Find it and check it. Raises RulesError if it has mistakes."""
    analysis = Reader().check(find_ruleset(name))
    if analysis.ruleset is None:
        raise RulesError(analysis.diagnostics)
    return analysis.ruleset


def rule_files(paths: Iterable[Path]) -> list[Path]:
    """The files that are named, and the rule files directly in the folders that are, once each."""
    found: dict[Path, Path] = {}
    for path in list(paths) or [DEFAULT_FOLDER]:
        inside = [path]
        if os.path.isdir(path):
            listed = sorted(path.glob(f"*{SUFFIX}"), key=lambda file: file.name)
            inside = [file for file in listed if not file.name.startswith(".")]
        if not inside or not os.path.exists(path):
            message = f"there is no `{path}`" if inside else f"`{path}` holds no {SUFFIX} file"
            hint = "Name a rule file or a folder of them, or start one with `rules new NAME`."
            raise NoSuchFile([file_problem(path, message, hint)])
        for file in inside:
            found.setdefault(resolved(file), file)
    return list(found.values())


def engine_name(path: Path) -> str:
    """The stem in lower case, with `_` for spaces and punctuation."""
    stem = normalize("NFKC", path.stem).lower()
    return "".join(letter if f"a{letter}".isidentifier() else "_" for letter in stem)


def name_problem(path: Path) -> Diagnostic | None:
    """Why Python could not import an engine that is named after this file."""
    name = engine_name(path)
    if not name.isidentifier() or not name.strip("_"):
        reason = "it does not start with a letter"
    elif keyword.iskeyword(name):
        reason = "it is a Python keyword"
    elif name in sys.stdlib_module_names or name.startswith("__") or name == "readme":
        reason = "Python has a module of that name" if name != "readme" else "the index has it"
    else:
        return None
    hint = f"Rename the file, for instance to `game_{name.strip('_')}{SUFFIX}`."
    return file_problem(path, f"an engine cannot be named `{name}`: {reason}", hint)


def reason_for(error: OSError) -> str:
    """The system's words for why a file cannot be used, to follow a colon."""
    return (error.strerror or "no reason given").lower()


def file_problem(path: Path, message: str, hint: str) -> Diagnostic:
    """A problem with a file as a whole."""
    return Diagnostic("file", Span(Source(str(path), ""), 0, 0), message, hint)


def read_bytes(path: Path, if_too_large: str) -> bytes:
    """Raises RulesError if the file cannot be read, or is past the limit."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        message = f"`{path}` cannot be read: {reason_for(error)}"
        raise RulesError([file_problem(path, message, "Check the path.")]) from None
    require_size(str(path), data, if_too_large)
    return data


def read_source(path: Path) -> Source:
    """Raises RulesError if the file cannot be read as a rule file."""
    hint = "Save it again, and choose the encoding UTF-8."
    return decoded(str(path), read_bytes(path, SPLIT_IT_UP), "utf-8", hint)


class Reader:
    """Checks rule files, reading each once. `unsaved` has an editor's text, by resolved path."""

    def __init__(self, unsaved: Mapping[Path, str] | None = None) -> None:
        self._unsaved = unsaved or {}
        self._sources: dict[Path, Source] = {}
        self._wanted: set[Path] = set()
        self._included: set[Path] = set()
        # For each file checked, the resolved paths that it read or looked for, its own too.
        self.depends_on: dict[Path, set[Path]] = {}

    def check(self, path: Path, as_engine: bool = True, for_editor: bool = False) -> Analysis:
        self._wanted = self.depends_on[path] = set()
        try:
            source = self._source(path)
        except RulesError as error:
            return Analysis(error.diagnostics)
        analysis = compiler.check(engine_name(path), source, self._open, for_editor)
        if as_engine and (problem := name_problem(path)):
            return analysis._replace(diagnostics=[problem, *analysis.diagnostics])
        return analysis

    def semantic_model(self, path: Path) -> SemanticModel:
        """A file that cannot be read is empty here; its check says why."""
        try:
            return compiler.semantic_model(engine_name(path), self._source(path), self._open)
        except RulesError:
            return compiler.semantic_model(engine_name(path), Source(str(path), ""), self._open)

    def with_examples_of(self, path: Path, other: Path) -> Ruleset:
        sources = self._source(path), self._source(other)
        return compiler.with_examples_of(engine_name(path), *sources, self._open)

    def check_all(self, paths: Iterable[Path]) -> dict[Path, Analysis]:
        """Check rulesets that are built together. A file that one of them includes is left out."""
        checked = {path: self.check(path) for path in paths}
        analyses, owners = {}, dict[str, Path]()
        for path, analysis in checked.items():
            if analysis.draft is None and resolved(path) in self._included:
                continue
            analyses[path] = analysis
            if (first := owners.setdefault(engine_name(path), path)) is not path:
                message = f"this file and `{first}` would both be built as `{engine_name(path)}`"
                problem = file_problem(path, message, "Rename one of them.")
                for each in first, path:  # neither may take over the other's outputs
                    found = [problem, *analyses[each].diagnostics]
                    analyses[each] = analyses[each]._replace(diagnostics=found)
        return analyses

    def _source(self, path: Path) -> Source:
        key = resolved(path)
        self._wanted.add(key)
        if key not in self._sources:
            text = self._unsaved.get(key)
            self._sources[key] = read_source(path) if text is None else Source(str(path), text)
        return self._sources[key]

    def _open(self, setting: tree.Setting, name: str, problems: Problems) -> Source:
        folder, name = Path(setting.span.source.path).parent, name.replace("\0", "")
        places = [folder / name]
        if not name.endswith(SUFFIX):
            places.insert(0, folder / f"{name}{SUFFIX}")
            if setting.keyword == "extends":
                places.append(shipped("rulesets") / f"{name}{SUFFIX}")
        for path in places:
            key = resolved(path)
            self._wanted.add(key)
            is_itself = key == resolved(Path(setting.span.source.path)) and path != places[-1]
            if key in self._unsaved or os.path.isfile(path):
                if is_itself and os.path.isfile(places[-1]):
                    continue  # a house copy of a shipped ruleset may keep its name
                if setting.keyword == "include":
                    self._included.add(key)
                try:
                    return self._source(Path(os.path.normpath(path)))
                except RulesError as error:
                    problems.add(*error.diagnostics)
                    raise Abandon from None
        known = linkable(Path(setting.span.source.path), setting.keyword)
        hint = did_you_mean(name, known, "Add that file, or give its path from this one's folder.")
        raise problems.report("file", setting.value.span, f"there is no file `{name}`", hint)


def linkable(path: Path, keyword: str) -> list[str]:
    """What an `extends` or `include` line of this file can name."""
    beside = sorted(path.parent.glob(f"*{SUFFIX}"))
    names = [file.name for file in beside if file.name != path.name]
    if keyword == "extends":
        names += [file.stem for file in sorted(shipped("rulesets").glob(f"*{SUFFIX}"))]
    return names


def resolved(path: str | Path) -> Path:
    """The one name of a file, whatever links lead to it."""
    return Path(os.path.realpath(path))
