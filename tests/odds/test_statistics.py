"""`median`, `deviation` and `given`, and the rolls of `different`, against hand calculation."""

import json

import pytest
from support import built, passes, problems, rules

GAME = """
ladder grade: Poor, Fair, Good
rule throw(sides: whole = 6)
  roll face = dice(1, sides)
  give grade = Poor + floor(face / 3)
  if face > 4:
    give extra = face - 4
rule wait(needed: whole = 6)
  track tries = 0
  track debt = 0
  repeat:
    set tries = tries + 1
    roll face = d6
    set debt = debt - 2
    stop if face >= needed
rule walk()
  track place = 0
  repeat:
    roll step = dF
    set place = place + step
    stop if step is 0
rule twice()
  a = wait()
  b = wait(4)
  give both = a.tries + b.tries
random rumour
  | d6   | Rumour |
  | 1    | wolves |
  | 2..3 | gold   |
  | 4..6 | {1d2} dogs |
random tavern
  | Talk                 |
  | {2 different rumour} |
  | {1d3 different rumour} |
"""


def example(run, *conditions):
    return GAME + f'example "E"\n  run {run}\n' + "".join(f"  expect {c}\n" for c in conditions)


@pytest.mark.parametrize(
    ("run", "condition"),
    [
        ("throw()", "median(face) is 3 and median(-face) is -4 and median(grade) is Fair"),
        ("throw(5)", "median(face) is 3 and deviation(face) is 1.41421356237"),
        ("throw()", "deviation(face given face < 3) is 0.5 and deviation(face * 0) is 0"),
        ("throw()", "average(extra given extra is not none) is 1.5"),
        ("throw()", "chance(face is 6 given grade >= Fair) is 25%"),
        ("throw()", "average(6 / (face - 1) given face in [2, 4]) is 4"),
        # A geometric wait with p = 1/6 has the variance (1 - p) / p² = 30, and no memory.
        ("wait()", "median(tries) is 4 and deviation(tries) is 5.47722557505"),
        ("wait()", "median(debt) is -8 and deviation(debt) is 10.9544511501"),
        (
            "wait()",
            "average(tries given tries > 20) is 26 and median(tries given tries > 20) is 24",
        ),
        ("wait()", "deviation(tries given tries > 3) is 5.47722557505"),
        ("wait(4)", "median(tries) is 1 and deviation(tries given tries <= 2) is 0.471404520791"),
        # Two steps on average, each of variance 1.
        ("walk()", "deviation(place) is 1.41421356237"),
        ("twice()", "median(both) is 6"),
        ("tavern()", 'chance(talk is "wolves, gold" given total is 1) is percent(100 * 1/6 * 2/5)'),
        ("tavern()", 'chance(talk is "2 dogs, gold, wolves") is percent(100/6 * 1/4 * 2/3)'),
        ("tavern()", 'chance(talk is "gold, gold") is 0% and chance(refused) is 0%'),
    ],
)
def test_a_figure(run, condition):
    passes(example(run, condition))


@pytest.mark.parametrize(
    ("run", "condition", "code", "words"),
    [
        ("throw()", "average(face given face > 6) is 1", "example", "never holds"),
        ("throw()", "median(grade) is Good", "example", "the median to be Good, but it is Fair"),
        ("twice()", "deviation(both) > 1", "limit", "has no bound"),
        ("walk()", "median(place) is 0", "limit", "has no bound"),
    ],
)
def test_no_figure(run, condition, code, words):
    (problem,) = [p for p in problems(example(run, condition)) if p.severity == "error"]
    assert problem.code == code and words in problem.message


def test_a_chart_has_a_dash_where_its_condition_never_holds():
    chart = (
        'chart "C"\n  rows sides in [2, 6]\n  run throw(sides)\n  show median(grade given face > 2)'
    )
    lines = {" ".join(line.split()) for line in built(GAME + chart)["game.md"].splitlines()}
    assert {"| Sides | Median |", "| 2 | – |", "| 6 | Fair |"} <= lines


def test_different_rows_of_a_long_table_cost_little_unless_their_text_is_tested():
    rows = "".join(f"  | row {n} |\n" for n in range(100))
    passes(
        f"random long\n  | Long |\n{rows}random some\n  | Some |\n  | {{8 different long}} |\n"
        '  | nothing |\nexample "E"\n  run some()\n  expect chance(total is 1) is 50%'
    )


def test_a_deviation_is_not_called_exact_and_a_condition_stops_no_sample(tmp_path):
    (tmp_path / "game.rules").write_text(f'ruleset "Game"\n{GAME}')
    asked = ("odds", "game.rules", "throw", "--show")
    (case,) = json.loads(rules(*asked, "deviation(face)", "--json", cwd=tmp_path).stdout)["cases"]
    assert case == {"inputs": {}, "value": pytest.approx((35 / 12) ** 0.5, rel=1e-11)}
    sampled = rules(*asked, "average(face given face > 5)", "--sample", 200, cwd=tmp_path)
    assert "6.00" in sampled.stdout and "stopped" not in sampled.output
