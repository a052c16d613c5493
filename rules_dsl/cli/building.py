"""Builds checked rulesets into a folder, and says how each went."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from rules_dsl import compiler
from rules_dsl.basics.diagnostics import RulesError, listing
from rules_dsl.cli.terminal import counted, paint, progress, show, show_diagnostics, show_warning
from rules_dsl.compiler import Analysis
from rules_dsl.model.figures import Memo
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.project import outputs
from rules_dsl.project.files import DEFAULT_FOLDER, SUFFIX, engine_name, file_problem
from rules_dsl.project.saving import save
from rules_dsl.publish.sheet import hosting_files, index_files


def build_rulesets(
    analyses: Mapping[Path, Analysis], out: Path, check: bool = False, memo: Memo | None = None
) -> bool:
    """Build each ruleset that has no errors, and tell whether all went well."""
    show_diagnostics(d for analysis in analyses.values() for d in analysis.diagnostics)
    results = []
    try:
        for path, analysis in analyses.items():
            went_well, verdict = False, "not built, because it has errors"
            if analysis.ruleset:
                went_well, verdict = _build(analysis.ruleset, out, check, memo)
            show(f"{path}: {paint(verdict, 'good' if went_well else 'error')}")
            results.append(went_well)
        return (not any(results) or _index(out, check)) and all(results)
    except RulesError as error:
        show_diagnostics(error.diagnostics)
        return False


def warn_of_leftovers(files: Collection[Path], out: Path, parts: Collection[Path] = ()) -> None:
    """Tell of outputs that no rule file near these would make. `parts` are only included.

    It never fails a build, nor deletes anything: the rule file may lie in some other folder.
    """
    folders = dict.fromkeys(file.parent for file in files)
    nearby = [file for folder in (*folders, DEFAULT_FOLDER) for file in folder.glob(f"*{SUFFIX}")]
    rulesets = {engine_name(file) for file in (*files, *nearby) if file not in parts}
    for name, left in outputs.leftovers(out, rulesets).items():
        places = listing([f"`{folder}`" for folder in folders], "or")
        show_warning(
            f"`{out}` holds outputs of `{name}`, but {places} has no such ruleset",
            f"If it was renamed or removed, delete {listing([path.name for path in left])}, "
            "and build again.",
        )


def _build(ruleset: Ruleset, out: Path, check: bool, memo: Memo | None) -> tuple[bool, str]:
    with progress(ruleset.name) as tell:
        figures, failures = compiler.run_examples(ruleset, tell, memo)
    if failures:
        show_diagnostics(failures)
        return False, "not built, because an example or a chart fails"
    files = compiler.outputs(ruleset, figures)
    if check and (fault := outputs.schema_fault(files[f"{ruleset.name}.json"])):
        return (
            False,
            f"its JSON breaks the schema at {fault}. Please report this fault of rules-dsl",
        )
    changed = outputs.stale(files, out)
    if foreign := [path for path in changed if outputs.is_foreign(path)]:
        message = "`{}` is in the way, and no build wrote it"
        hint = "Move it, or choose another folder with `--out`."
        show_diagnostics(file_problem(path, message.format(path), hint) for path in foreign)
        return False, "not built, because a file is in the way"
    passed = f"{counted(len(figures.examples), 'example')} passed, " if figures.examples else ""
    if not changed:
        return True, f"{passed}{out} is up to date"
    if check:
        _show_stale(list(changed))
        return False, f"{counted(len(changed), 'output')} out of date"
    _save(changed)
    return True, f"{passed}wrote {counted(len(changed), 'file')} to {out}"


def _index(out: Path, check: bool) -> bool:
    entries = outputs.index_entries(out).values()
    has_index = not outputs.is_foreign(out / "index.html")
    indexes = index_files(entries) | hosting_files(entries, has_index)
    ours = {name: text for name, text in indexes.items() if outputs.has_room_for_index(out / name)}
    changed = outputs.stale(ours, out)
    if check and changed:
        _show_stale(list(changed))
        return False
    _save(changed)
    return True


def _save(files: Mapping[Path, bytes]) -> None:
    save(files, "Choose another folder with `--out`.")


def _show_stale(paths: list[Path]) -> None:
    for path in paths:
        state = "is stale" if os.path.exists(path) else "is missing"
        show(f"{paint('error', 'error')}: {path} {state}. Run `rules build`.", to_errors=True)
