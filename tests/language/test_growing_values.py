"""A value that grows as a rule runs is refused at a stated limit, wherever the rule is run."""

import pytest
from marked import block, example
from support import game, problems, rules, whole_file

from rules_dsl import RulesError


def growing(type, step, times=40):
    steps = [f"v{n + 1} = {step.replace('V', f'v{n}')}" for n in range(times)]
    return block(f"rule f(v0: {type})", "roll d = d2", *steps, f"give x = v{times}")


each_growth = pytest.mark.parametrize(
    ("text", "start", "words"),
    [
        (growing("whole", "V * V"), 3, "more than 4,000 digits"),
        (growing("number", "V * V / 7"), 3, "more than 4,000 digits"),
        (growing("text", '"{V}{V}"'), '"ab"', "more than 100,000 characters"),
        (block("rule g(n: whole)", "give m = n * n") + growing("whole", "g(V).m"), 3, "4,000"),
    ],
    ids=["squares", "fractions", "text", "through calls"],
)


@each_growth
def test_the_engine_and_the_odds_refuse_it(text, start, words):
    loaded = game(text)
    with pytest.raises(loaded.engine.Refused, match=words):
        loaded.engine.f(start)
    with pytest.raises(RulesError, match=words):
        loaded.odds("f", "x", {"v0": start})


@each_growth
def test_an_example_reports_it(text, start, words):
    (found,) = problems(text + example(f"run f({start})", "expect x is x"))
    assert found.severity == "error" and words in str(found)


@each_growth
@pytest.mark.parametrize("command", ["run", "odds --of x"])
def test_the_commands_refuse_it(text, start, words, command, tmp_path):
    (tmp_path / "game.rules").write_text(whole_file(text))
    result = rules(*command.split(), "game", "f", f"v0={start}", cwd=tmp_path)
    assert result.exit_code == 1 and words in result.stderr


def test_a_value_below_the_limit_is_exact():
    assert game(growing("whole", "V * V", 11)).engine.f(10).x == 10**2048
    assert game(growing("text", '"{V}{V}"', 16)).engine.f("a").x == "a" * 65_536
