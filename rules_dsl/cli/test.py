"""`rules test`."""

from pathlib import Path

import click

from rules_dsl import compiler
from rules_dsl.cli.terminal import counted, paint, paths_argument, progress, show, show_diagnostics
from rules_dsl.model.ruleset import Example
from rules_dsl.project.files import rule_files
from rules_dsl.project.reader import Reader


@click.command("test")
@paths_argument
def command(paths: tuple[Path, ...]) -> None:
    """Run the examples.

    PATH is a rule file or a folder of them, by default rulesets/.

    \b
    Example:
      rules test rulesets/my_game.rules
    """
    analyses = Reader().check_all(rule_files(paths))
    show_diagnostics(d for analysis in analyses.values() for d in analysis.diagnostics)
    all_pass = True
    for path, analysis in analyses.items():
        verdict, failures = "not run, because it has errors", analysis.diagnostics
        if analysis.ruleset:
            with progress(path.name) as tell:
                figures, failures = compiler.run_examples(analysis.ruleset, tell)
            show_diagnostics(failures)
            passed, written = len(figures.examples), len(analysis.ruleset.all(Example))
            verdict = f"{counted(passed, 'example')} passed" if written else "no examples"
            verdict += f", {written - passed:,} failed" if passed < written else ""
            verdict += ", but a chart has a problem" if failures and passed == written else ""
        show(f"{path}: {paint(verdict, 'error' if failures else 'good')}")
        all_pass &= not failures
    raise SystemExit(0 if all_pass else 1)
