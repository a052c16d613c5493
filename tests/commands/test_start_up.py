"""A command imports no stage that it does not reach."""

import subprocess
import sys

import pytest
from support import ROOT

LISTING = """
import atexit, sys
from rules_dsl.cli import main
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
main()
"""
RUN = "run d6_vehicles failure missed_by=3"
NEVER = ["importer", "lsp", "playground", "odds", "publish.sheet", "codegen.javascript"]
LIBRARIES = {"jinja2", "jsonschema", "markdown_it", "typst"}


@pytest.mark.parametrize(
    ("command", "reached", "unreached"),
    [
        ("--help", "cli", ["syntax", "runtime", "check", "lower", "codegen"]),
        ("check rulesets/d6_vehicles.rules", "check", ["lower", "codegen", "publish", "execute"]),
        (RUN, "execute.engine", ["questions.explain", "prose"]),
    ],
)
def test_later_stages_stay_unimported(command, reached, unreached):
    arguments = [sys.executable, "-c", LISTING, *command.split()]
    result = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True, check=True)
    modules = {name.removeprefix("rules_dsl.") for name in result.stderr.split()}
    assert reached in modules and modules.isdisjoint([*unreached, *NEVER, *LIBRARIES])


@pytest.mark.parametrize(
    "command",
    [
        "dice 4d6dl1 count(8d6,5+)",
        "odds d6_vehicles impact damage=6D body=2D",
        "test rulesets/lantern_road.rules rulesets/range_vehicles.rules",  # they ask no best play
        RUN,
    ],
)
def test_small_odds_need_no_numpy(command):
    arguments = [sys.executable, "-c", LISTING, *command.split()]
    result = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "click" in result.stderr.split() and "numpy" not in result.stderr.split()
