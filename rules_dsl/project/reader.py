"""Hands the text of rule files to the compiler, and finds their bases and parts."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from rules_dsl import compiler
from rules_dsl.basics.diagnostics import Abandon, Problems, RulesError, did_you_mean
from rules_dsl.basics.resources import shipped
from rules_dsl.basics.source import Source
from rules_dsl.check.semantic_model import SemanticModel
from rules_dsl.compiler import Analysis
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.project.files import (
    SUFFIX,
    Observation,
    engine_name,
    file_problem,
    find_ruleset,
    linkable,
    name_problem,
    read_source,
    resolved,
)
from rules_dsl.syntax import tree


class Reader:
    """Checks rule files, reading each once. `unsaved` has an editor's text, by resolved path."""

    def __init__(self, unsaved: Mapping[Path, str] | None = None) -> None:
        self._unsaved = unsaved or {}
        self._sources: dict[Path, Source] = {}
        self._wanted: set[Path] = set()
        self.observed: list[Observation] = []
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
        """What an editor can ask about. A file that cannot be read counts as empty."""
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
        self.observed.append(Observation(path, key, True, self._sources[key].text))
        return self._sources[key]

    def _open(self, setting: tree.Setting, name: str, problems: Problems) -> Source:
        folder, name = Path(setting.span.source.path).parent, name.replace("\0", "")
        places = [folder / name]
        if not name.endswith(SUFFIX):
            places.insert(0, folder / f"{name}{SUFFIX}")
            if setting.keyword == "extends":
                places.append(shipped("rulesets") / f"{name}{SUFFIX}")
        self.observed += [Observation(p, resolved(p), os.path.isfile(p)) for p in places]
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


def load_ruleset(name: str | os.PathLike[str], reader: Reader | None = None) -> Ruleset:
    """Find it and check it. Raises RulesError if it has mistakes."""
    analysis = (reader or Reader()).check(find_ruleset(name))
    if analysis.ruleset is None:
        raise RulesError(analysis.diagnostics)
    return analysis.ruleset
