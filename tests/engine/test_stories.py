"""`say`, `name`, a result's story and its text."""

import pickle
import re
from fractions import Fraction
from textwrap import dedent

import pytest
from odds.enumeration import every_outcome
from support import SAMPLES, built, checked, game, passes, problems, rules, whole_file

from rules_dsl.diff import changes
from rules_dsl.model.flow import Flow
from rules_dsl.model.ruleset import Rule

PEOPLE = """
    record hill_folk
      | Hill folk | HP: 0+ | Aim |
      |-----------|--------|-----|
      | Ada       | 3      | +1  |
      | Bram      | 2      | 0   |
"""


def told(text, *inputs, **options):
    return game(PEOPLE + text).engine.r(*inputs, **options).story


def test_the_raid_is_told_round_by_round_and_the_story_is_no_output():
    engine = game((SAMPLES / "raid.rules").read_text("utf-8")).engine
    dice = {"blow.face": [2, 15], "blow.harm": [7], "victim": [1], "bite.face": [3]}
    result = engine.battle(["Warden"], ["Goblin"], rolled=dice)
    assert result.story == [
        *("Round 1.", "Warden rolls 2 on d20 for face.", "Goblin’s turn."),
        *("Victim: Warden, at random.", "Goblin rolls 3 on d20 for face.", "Round 2."),
        *("Warden rolls 15 on d20 for face.", "Warden rolls 7 on 1d8+3 for harm."),
        "Warden fells a Goblin.",
    ]
    party, foes, *rest = result
    assert rest == [2, True, 0] and result == (party, foes, 2, True, 0)
    assert "story" not in result.as_dict() and "story" not in repr(result)
    assert not hasattr(engine.attack("Warden", "Goblin"), "story")


def test_a_built_result_keeps_its_story_through_a_pickle(tmp_path, monkeypatch):
    (tmp_path / "told.py").write_text(built('rule r()\n  say "Hi."\n  give n = 1')["game.py"])
    monkeypatch.syspath_prepend(tmp_path)
    assert pickle.loads(pickle.dumps(__import__("told").r())).story == ["Hi."]


def test_a_name_is_the_presets_or_the_types_also_in_constants_and_in_the_odds():
    text = """
    value first = name(hill_folk(Bram, hp = 9))
    rule r(all: list of hill_folk)
      track folk = all
      pick one from folk at random
      set one.hp = 0
      give called = name(one)
    example "Names"
      expect first is text("Bram") and name(hill_folk(hp = 1, aim = 1)) is "hill folk"
    """
    passes(PEOPLE + text)
    twins = ["Ada", "Bram (HP 3, Aim 1)", "Ada"]
    odds = game(PEOPLE + text).odds("r", "called", {"all": twins})
    assert odds == {"Ada": Fraction(2, 3), "Bram": Fraction(1, 3)}


def test_a_say_that_cannot_be_worked_out_changes_neither_the_call_nor_its_odds():
    loaded = game("""
        rule share(n: whole)
          say "Never told."
          give each = 6 / n
        rule r()
          roll face = d2
          say "{share(face - 1).each} each."
    """)
    assert loaded.engine.r(rolled={"face": 2}).story == ["Face: 2 on d2.", "6 each."]
    assert loaded.engine.r(rolled={"face": 1}).story[1].startswith("A line cannot be told here. ")
    played = every_outcome(lambda rng: loaded.engine.r(rng=rng).face, loaded.engine.Refused)
    assert played == loaded.odds("r", "face") == {1: Fraction(1, 2), 2: Fraction(1, 2)}


def test_a_say_uses_up_none_of_the_calls_rounds_and_a_long_story_ends_with_a_word():
    text = """
    rule wait(n: whole)
      track waited = 0
      repeat n times:
        set waited = waited + 1
    rule r()
      say "{wait(60000).waited}"
      say "{wait(60000).waited}"
      give own = wait(60000).waited
      repeat 30000 times:
        say "On and on and on."
    """
    first, second, *_, last = story = told(text)
    assert first == "60000" and second.endswith("more than 100,000 rounds.")
    assert last == "The rest is too long to tell." and story.count(last) == 1


def test_a_rule_without_dice_tells_each_time_that_it_is_called():
    text = """
    rule greet(loud: flag)
      say "Hello."
      give n = if loud then 2 else 1
    rule r(loud: flag)
      give n = greet(loud).n + greet(loud).n
    """
    assert told(text, True) == ["Hello.", "Hello."]


def test_what_a_chooser_tries_out_is_no_part_of_the_story():
    engine = game("""
        rule throw()
          roll face = d6
        rule r()
          choose go from [yes, no] usually no
          first = throw()
          say "Done."
    """).engine
    result = engine.r(rolled={"first.face": 4}, chooser=lambda *_: engine.throw().face > 0)
    assert result.story == ["Go: yes.", "Face: 4 on d6.", "Done."]


def test_a_roll_is_someones_only_if_their_figures_go_into_it():
    text = """
    rule check(bonus: whole)
      roll total = d6 + bonus
    rule r(hero: hill_folk, foe: hill_folk)
      roll luck = d6
      roll aim = check(hero.aim)
      roll both = d6 + hero.aim + foe.aim
      roll dodge = d6
      give safe = dodge + foe.aim > luck - hero.hp
      say "Done."
    """
    dice = {"luck": 1, "aim": 2, "both": 3, "dodge": 4}
    lines = ["Luck: 1 on d6.", "Ada rolls 2 for aim.", "Both: 3 on 1d6+1."]
    assert told(text, "Ada", "Bram", rolled=dice) == [
        *lines,
        "Dodge: 4 on d6.",
        "Done.",
    ]
    assert re.fullmatch(r"Ada rolls [2-7] for aim\.", told(text, "Ada", "Bram")[1])


@pytest.mark.parametrize(
    "steps",
    [
        "roll face = d6 - foe.aim",
        "roll face = d6 - hero.aim",
        "roll face = d6\n      give hit = face + foe.aim > 19 - hero.hp",
        "both = contest(hero.aim, 2)",
    ],
)
def test_a_roll_against_someone_is_not_theirs(steps):
    text = f"""
    rule contest(ours: whole, theirs: whole)
      roll first = d6 + ours
      roll second = d6 + theirs
    rule r(hero: hill_folk, foe: hill_folk)
      {steps}
      say "Done."
    """
    assert not [line for line in told(text, "Ada", "Bram") if "rolls" in line]


def test_a_record_that_is_picked_as_a_target_does_not_roll():
    text = """
    rule r(foes: list of hill_folk)
      pick target from foes by lowest hp
      roll shot = d6 + target.aim
      say "Done."
    """
    assert told(text, ["Ada"], rolled={"shot": 2})[0] == "Shot: 2 on 1d6+1."


def test_a_say_adds_no_check_of_work_to_any_other_step():
    text = """
        formula heft(xs: list of whole) = sum(xs)
        rule r(xs: list of whole, n: whole)
          track total = 0
          repeat n times:
            set total = total + sum(xs)
            say "{heft([1])}"
          give both = heft(xs) + heft(xs)
    """
    assert game(text).engine.r([1] * 9998, 1000).both == 19996


def test_inner_rounds_are_numbered_within_theirs_and_idle_ones_are_not_told():
    text = """
    rule r()
      track n = 0
      repeat 3 times:
        set n = n + 1
        repeat 1 times:
          if n is 2:
            say "Now."
    """
    assert told(text) == ["Round 2.", "Round 2.1.", "Now."]


def test_outputs_and_steps_may_have_the_new_names():
    result = game(
        'rule r()\n  say = 2\n  give story = say\n  give as_text = 1\n  say "Hi."'
    ).engine.r()
    assert (result.story, result.as_text) == (2, 1)
    assert result.as_text_() == {"story": "2", "as_text": "1"}


def test_outputs_as_text_have_their_units():
    engine = game("""
        measure length: m, hex = 500 m
        rule part(far: length)
          give third = far / 3
        rule r(far: length)
          give twice = far * 2
          give share = 50%
          give inner = part(far)
          if far < 0 m:
            give back = yes
    """).engine
    texts = {"twice": "2,000 m", "share": "50%", "inner.third": "1000/3 m", "back": "none"}
    assert engine.r("2 hexes").as_text() == texts
    with pytest.raises(engine.Refused):
        engine.r("2 ms")


def test_explain_tells_the_story_and_steps_tells_all(tmp_path):
    (tmp_path / "g.rules").write_text(whole_file('rule r()\n  roll n = d6\n  say "It is {n}."'))
    call = "run", "g.rules", "r", "--rolled", "n=3"
    assert rules(*call, "--explain", cwd=tmp_path).stdout == "N: 3 on d6.\nIt is 3.\n\nn  3\n"
    assert "line 5 │   It is 3.\n" in rules(*call, "--steps", cwd=tmp_path).stdout


def test_play_shows_only_outputs_and_a_house_rule_may_drop_one():
    base = 'ruleset "B"\nrule r()\n  give hurt = 1\n  give far = 2\nplay r show far, hurt\n'
    (problem,) = problems(base.replace("show far", "show fur"))
    assert problem.message == "`r` gives nothing named `fur`" and "`far`" in problem.hint
    house = 'ruleset "H"\n  extends "base"\nreplace rule r()\n  give hurt = 3\n'
    assert checked(house, base=base).declarations[-1].shows == ("hurt",)
    (change,) = changes(checked(base), checked(base.replace("far, hurt", "hurt")))
    assert (change.difference.old, change.difference.new) == ("far, hurt", "hurt")


@pytest.mark.parametrize(
    ("lines", "hint"),
    [
        ('  say "{hero.name}"', "write `name(hero)`"),
        ('  say "Ow!" if hero.hp is 0', "below an `if …:`"),
        ("play r shows one", "`play attack show damage`"),
        ("  two = one + 1\n  give three = two\nplay r show two", "`give two = …`"),
    ],
)
def test_a_slip_gets_the_next_step(lines, hint):
    text = f"{dedent(PEOPLE)}rule r(hero: hill_folk)\n  give one = hero.hp\n{lines}"
    assert [hint in problem.hint for problem in problems(text)] == [True]


def test_an_output_starts_as_an_input_through_copies_branches_and_calls():
    text = """
    rule hurt(who: hill_folk)
      give after = hill_folk(who, hp = 0)
    rule r(hero: hill_folk, foe: hill_folk, gear: 1..5, hit: flag)
      track now = gear
      give next = gear + 1
      give called = hurt(foe).after
      give perhaps = if hit then hill_folk(hero, hp = 1) else hero
      give either = if hit then hero else foe
      if hit:
        give arms = hero
      else:
        give arms = foe
    """
    ruleset = checked(PEOPLE + text)
    origins = Flow(ruleset).origins(rule := ruleset.get("r", Rule))
    found = {name: origins[name] for name in rule.type.fields if origins[name]}
    assert found == {"now": "gear", "called": "foe", "perhaps": "hero"}
