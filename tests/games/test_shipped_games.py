"""The rulesets that ship, as a designer meets them: through the command."""

import json
import re

import pytest
from support import RULESETS, problems, rules

each_ruleset = pytest.mark.parametrize(
    "path", sorted(RULESETS.glob("*.rules")), ids=lambda path: path.stem
)


@each_ruleset
def test_it_has_no_warnings(path):
    assert json.loads(rules("check", path, "--json").stdout) == {"diagnostics": []}


@each_ruleset
def test_its_examples_pass(path):
    result = rules("test", path)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    ("command", "lines"),
    [
        (
            "run d6_vehicles move speed=high-speed terrain=difficult move=200m skill=5D"
            " maneuverability=1D+2 number=21 --rolled total=6",
            ["outcome +Minor Collision", "missed.by +15"],
        ),
        (
            "run d6_vehicles collision speed=high-speed severity=major-collision angle=head-on",
            ["damage +13D"],
        ),
    ],
    ids=["move", "collision"],
)
def test_rhens_crashes_from_any_folder(command, lines, tmp_path):
    result = rules(*command.split(), cwd=tmp_path)
    assert result.exit_code == 0, result.output
    for line in lines:
        assert re.search(rf"^\s*{line}$", result.stdout, re.MULTILINE), result.stdout


def test_the_misprint_of_difficult_is_an_error_at_its_cell():
    text = (RULESETS / "d6_vehicles.rules").read_text("utf-8")
    misprinted = re.sub(r"(\| Difficult +\| )16–20", r"\g<1>16-2 ", text)
    found = [(problem.code, problem.span.text) for problem in problems(misprinted)]
    assert found == [("backwards-range", "16-2")]
