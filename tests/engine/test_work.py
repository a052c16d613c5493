"""One call does only so much work, however few its rounds. The limit is lowered, to be quick."""

import pytest
from support import analyse, checked, game, rules

from rules_dsl.basics import limits
from rules_dsl.questions.explain import Explainer
from rules_dsl.runtime import work

PARTS = """
record kit
  | Kit  | Things: list of whole |
  | Bare | 1                     |

formula same(things: list of whole) = things
formula low(things: list of whole) = count(things, 1..5)

table lows(face: 1..6, things: list of whole)
  | Face | Lows                  |
  | 1–3  | = count(things, 1..5) |
  | 4–6  | 0                     |

rule throw(n: whole)
  roll total = dice(n, 6)

random heap
  | Heap     |
  | {5000d6} |

random heaps
  | Heaps           |
  | {50 times heap} |
"""
LIST = "l: list of whole"
HEAVY = {
    "many dice": ["repeat 50 times:", "  roll x = 5000d6"],
    "explosions": ["repeat 1000 times:", "  roll x = explode(10d100, 2+)"],
    "a list that a formula hands back": ["repeat 50 times:", "  x = sum(same(l))"],
    "a list matched with a list": ["give x = count(l, l + [2])"],
    "a large code": ["repeat 50 times:", "  roll x = 5000D"],
    "dice in a called rule": ["repeat 50 times:", "  roll x = throw(5000)"],
    "dice in braces": ["x = heaps()"],
    "a long list": ["repeat 50 times:", "  x = count(l, 1..5)"],
    "a list in a test": ["repeat 50 times until sum(l) < 0:", "  x = 1"],
    "a list in a formula": ["repeat 50 times:", "  x = low(l)"],
    "a list in a table": ["repeat 50 times:", "  x = lows(1, l)"],
    "a list in a record": ["k = kit(things = l)", "repeat 50 times:", "  x = sum(k.things)"],
    "a large pool": ["pool p = 5000d6", "repeat 50 times:", "  x = highest(p)"],
    "long fractions": ["track n: number = 0", "for i in 1..8000:", "  set n = n + 1 / i"],
    "a long round": ["repeat 20000 times:", "  x = " + " + ".join(["count(l)"] * 100)],
}


def heavy(steps):
    return f"{PARTS}\nrule r({LIST})\n" + "".join(f"  {step}\n" for step in steps)


@pytest.mark.parametrize("name", HEAVY)
def test_heavy_work_is_refused(name):
    engine = game(heavy(HEAVY[name])).engine
    engine._MOST_WORK = 100_000
    with pytest.raises(engine.Refused, match="more work than throwing 100,000 dice"):
        engine.r([1] * 5000)


def test_each_call_starts_afresh():
    engine = game(heavy(["repeat 15 times:", "  roll x = 5000d6", "give done = yes"])).engine
    engine._MOST_WORK = 100_000
    assert engine.r([]).done and engine.r([]).done
    assert all(engine.throw(5000).total >= 5000 for _ in range(25))


@pytest.mark.parametrize("calls", [["q(50).t"], ["q(8).t", "q(9).t", "q(10).t"]])
def test_the_constants_of_a_file_share_the_work_of_one_call(monkeypatch, calls):
    monkeypatch.setattr(work, "_MOST_WORK", 100_000)
    steps = "  track l: list of whole = [1]\n  track t = 0\n  repeat 12 times:\n    set l = l + l\n"
    steps += "  repeat n times:\n    set t = t + count(l, 1..5)\n"
    notes = "".join(f"> {{{call}}}\n" for call in calls)
    (error,) = analyse(f"rule q(n: whole)\n{steps}{notes}").diagnostics
    assert error.code == "limit" and "more work" in error.message


def test_a_long_explanation_breaks_off_and_the_call_goes_on(monkeypatch):
    monkeypatch.setattr(limits, "EXPLAINED_CHARACTERS", 20_000)
    steps = ["track m: list of whole = []", "repeat 5000 times:", "  set m = m + [1]"]
    explainer = Explainer(checked(heavy(steps)), seed=1)
    assert len(explainer.engine.call("r", {"l": []}).m) == 5000
    assert sum(len(told.words) for told in explainer.told) < 21_000
    assert explainer.told[-1].words == "The rest is too long to tell."


@pytest.mark.parametrize(
    ("ends", "top", "said"), [("1..top", 0, "1 to 0"), ("top..2", 5, "5 to 2")]
)
def test_a_tracked_range_that_runs_backwards_is_refused(tmp_path, ends, top, said):
    text = f'ruleset "T"\nrule r(top: whole)\n  track hit_points: {ends} = 3\n'
    (tmp_path / "t.rules").write_text(text)
    for command in ("run", "odds"):
        result = rules(command, "t.rules", "r", f"top={top}", cwd=tmp_path)
        assert result.exit_code == 1
        assert f"The range of hit points runs backwards, from {said}." in result.output
    assert game(text).engine.r(2).hit_points == 2
