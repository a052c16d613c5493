"""`--most`, `--least` and `--strategy`, and a strategy on a sheet. Figures are by hand."""

import json

import pytest
from support import built, problems, rules, schema, whole_file

from rules_dsl.basics import limits

GAMES = """
    choice deed: Strike, Feint, Sulk

    rule haggle(tries: 1..5 = 3)
      track price = 0
      for try in 1..tries:
        roll offer = d6
        set price = offer
        stop if try is tries
        choose take from [yes, no] usually offer >= 4
        stop if take

    rule fence()
      roll guard = d2
      choose move from deed usually Strike
      give hit = move is (if guard is 1 then Strike else Feint)

    rule guess()
      roll n = d2
      choose side from [1, 2] usually 1

    rule two_calls()
      track score = 0
      roll coin = d2
      if coin is 1:
        g = guess()
        set score = g.side
      else:
        g = guess()
        set score = 3 - g.side

    rule two_steps()
      roll hp = d3
      roll coin = d2
      if coin is 1:
        choose a from [1, 2, 3] usually 1
        give score = a
      else:
        choose a from [1, 2, 3] usually 1
        give score = if hp > 1 then -a else a * (4 - a)

    rule twice()
      track score = 0
      for turn in 1..2:
        g = guess()
        set score = score + g.side
      for turn in 1..2:
        g = guess()
        set score = score - g.side

    rule one_name()
      track n = 0
      repeat 3 times:
        g = guess()
        set n = n + g.side - 1
      give won = n is 1

    rule forbidden()
      choose move from deed usually Strike
      require move is not Feint, "No feints."
      give hit = move is Strike

    rule stakes()
      track score = 0
      track tokens = 1
      for stake in [2, 1, 2]:
        roll face = d2
        choose take from [yes, no] where tokens > 0 or not it usually no
        if take:
          set tokens = 0
          set score = score + face * stake

    rule empty_handed()
      roll coin = d2
      if coin is 1:
        give hand = [0 times 1]
      choose a from [1, 2] usually 1
      give score = if hand is none then a else 3 - a

    deck omen
      | Omen | Copies | Luck |
      | Crow | 1      | 0    |
      | Dove | 1      | 4    |

    value toll = 1

    rule augury()
      draw sign from omen
      choose pay from [yes, no] usually no
      give gain = if pay then sign.luck - toll else 0

    rule bargain()
      track cost = 0
      repeat:
        roll offer = d4
        set cost = cost + 1
        choose keep from [yes, no] usually yes
        stop if keep
      give share = 12 / cost

    rule bonus()
      roll total = d4

    rule offer()
      roll x = bonus()
      choose take from [yes, no] usually yes
      give score = if take then x else 2

    rule parity(sides: 1+)
      roll face = dice(1, sides)
      choose odd from [yes, no] usually yes
      give right = odd is (face mod 2 is 1)
"""
TWICE = whole_file(GAMES).splitlines().index("rule twice()") + 1


@pytest.fixture
def ask(tmp_path):
    (tmp_path / "game.rules").write_text(whole_file(GAMES), "utf-8")
    return lambda command, words: rules(command, "game.rules", *words.split(), cwd=tmp_path)


def test_the_best_figure_stands_beside_the_usual_one(ask):
    assert ask("odds", "fence --most hit").stdout.splitlines()[:3] == [
        "Best play, for the highest chance of hit: 100.00%. Usual play: 50.00%.",
        "For the aim: move.",
        "Never among the best for move: Sulk.",
    ]


def test_an_option_that_is_forbidden_is_not_named(ask):
    assert "Never among the best for move: Sulk.\n" in ask("odds", "forbidden --most hit").stdout


def test_supplied_dice_may_make_best_play_look_poor(ask):
    assert (
        "does not know beforehand" in ask("odds", "haggle --most price --rolled offer=4,1,1").stdout
    )


def test_the_levers_of_best_play(ask):
    found = json.loads(ask("odds", "augury --most gain --levers average(gain) --json").stdout)
    (toll,) = (each for each in found["levers"] if each["figure"] == "toll")
    assert [case["exact"] for case in (toll["down"], found["now"], toll["up"])] == ["2", "3/2", "1"]


def test_a_step_that_only_might_refuse_is_blamed_for_a_limit(ask, monkeypatch):
    monkeypatch.setattr(limits, "ODDS_STEPS", 1_000_000)
    said = ask("odds", "bargain --least cost").stderr
    assert "give share = 12 / cost" in said
    assert "this step can refuse the call" in said


def test_a_loop_over_a_list_goes_by_the_items_that_follow(ask):
    found = json.loads(ask("odds", "stakes --most score --strategy take --json").stdout)
    assert set(found["by"]) == {"tokens", "face", "items after stake"}


def test_its_json_is_that_of_any_odds(ask):
    schema("odds").validate(found := json.loads(ask("odds", "haggle --most price --json").stdout))
    assert found["means"]["price"]["exact"] == "14/3"


def test_a_sweep_plays_each_case_at_its_best(ask):
    found = ask("odds", "haggle --most price --over tries=1..3 --of price --json").stdout
    assert [case["exact"] for case in json.loads(found)["cases"]] == ["7/2", "17/4", "14/3"]


@pytest.mark.parametrize(
    ("words", "rows"),
    [
        (
            "haggle --most price --strategy take",
            "price 1–3: no; price 4, try 1: no; price 4, try 2: yes; price 5–6: yes",
        ),
        ("empty_handed --most score --strategy a", "coin 1: 1; coin 2: 2"),
        ("two_calls --most score --strategy g.side", "coin 1: 2; coin 2: 1"),
        (
            "two_steps --most score --strategy a",
            "coin 1: 3; coin 2, hp 1: 2; coin 2, hp 2–3: 1",
        ),
        ("twice --most score --strategy g.side", f"at line {TWICE + 3}: 2; at line {TWICE + 6}: 1"),
    ],
)
def test_a_strategy(ask, words, rows):
    printed = ask("odds", words).stdout.split("\n\n")[-1].splitlines()[1:]
    assert "; ".join(map(str.strip, printed)) == rows
    schema("strategy").validate(json.loads(ask("odds", f"{words} --json").stdout))


def test_a_column_is_named_as_a_chooser_knows_its_value(ask):
    found = json.loads(ask("odds", "one_name --most won --strategy g.side --json").stdout)
    assert "one_name.n" in found["by"]
    assert "n" not in found["by"]


def test_a_strategy_as_csv(ask):
    printed = ask("odds", "fence --most hit --strategy move --csv").stdout
    assert printed == "guard,move\n1,Strike\n2,Feint\n"


def test_a_call_under_best_play(ask):
    call = "haggle --most price --rolled offer=4,4"
    assert ask("run", f"{call} --json").stdout.split() == ["{", '"price":', "4", "}"]
    told = ask("run", f"{call} --explain").stdout
    assert told.lower().count("best play") == 2
    prices = json.loads(
        ask("run", "haggle --most price --rolled offer=4,1,2 --times 2 --json").stdout
    )
    assert prices == [{"price": 2}] * 2


@pytest.mark.parametrize("more", ["", "--explain"])
def test_dice_that_cannot_fall_have_no_best_option(ask, more):
    result = ask("run", f"offer --most score --rolled x=9 {more}")
    assert result.exit_code == 1
    assert "the dice cannot fall so" in result.stderr


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("fence --most move", "an aim is a number or a flag"),
        ("fence --most hti", "Did you mean `hit`"),
        ("fence --most hit --against guard", "`guard` is a roll"),
        ("fence --most hit --against move --usual move", "cannot both"),
        ("fence --most hit --usual move --strategy move", "stays as usual"),
        ("fence --most hit --least hit", "--least"),
        ("fence --strategy move", "--most"),
        ("bonus --most total", "has no decision"),
    ],
)
def test_a_mistake(ask, words, said):
    result = ask("odds", words)
    assert result.exit_code
    assert said in result.stderr


def with_a_strategy(sides):
    return (
        f'{GAMES}\n    strategy "Odd"\n      run parity({sides}) for most right\n      show odd\n'
    )


def test_a_sheet_takes_forty_rows_and_no_more():
    section = built(with_a_strategy(40))["game.md"].partition("## Odd")[2]
    assert (section.count(" yes "), section.count(" no ")) == (20, 20)
    (error,) = (each for each in problems(with_a_strategy(41)) if each.severity == "error")
    assert (error.code, error.message.split()[3]) == ("limit", "41")
