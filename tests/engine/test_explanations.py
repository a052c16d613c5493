"""What `--explain` says of rounds, formulas, random tables and dice that are thrown again."""

import re
from random import Random

import pytest
from support import checked

from rules_dsl.questions.explain import Explainer


def told(text, rolled=None, faces=()):
    """The sentences for a call of `f`, whose dice show these faces."""
    explainer, faces = Explainer(checked(text), 1), iter(faces)
    explainer.rng.randrange = lambda *_: next(faces)
    explainer.engine.call("f", {}, rolled=rolled or {}, rng=explainer.rng)
    return ["  " * (line.depth - 1) + line.words for line in explainer.told[1:]]


def test_a_fight_reads_round_by_round():
    text = """
        rule f()
          track life: 0+ = 7
          track rounds = 0
          repeat until life is 0:
            set rounds = rounds + 1
            roll face = d20
            if face is 20:
              harm = 9
            else if face > 10:
              harm = 4
            else:
              harm = 0
            set life = life - harm
    """
    assert told(text, faces=[3, 11, 20]) == [
        "Start with life at 7.",
        "Round 1.",
        "  Roll 1d20 for face: the die shows 3.",
        "  Face (3) is at most 10.",
        "  Harm is 0.",
        "Round 2.",
        "  Roll 1d20 for face: the die shows 11.",
        "  Face (11) is above 10.",
        "  Harm is 4.",
        "  Life drops by harm (4) to 3.",
        "Round 3.",
        "  Roll 1d20 for face: the die shows 20.",
        "  Face is 20.",
        "  Harm is 9.",
        "  Life drops by harm (9) to 0, and can go no lower.",
        "Life is 0, which ends it after 3 rounds.",
    ]


def test_nested_loops_keep_their_own_rounds():
    text = """
        formula twice(n: whole) = 2 * n
        rule f()
          track paces = 0
          for day in 1..2:
            repeat day - 1 times:
              pace = twice(day)
              set paces = paces + pace
              stop
          give far = paces > 3
    """
    assert told(text) == [
        "Round 1: day 1.",
        "  No round is played.",
        "Round 2: day 2.",
        "  Round 1.",
        "    The twice for 2 is 4: 2 × n (2).",
        "    Pace is 4: the twice for day (2).",
        "    Paces rises by pace (4) to 4.",
        "  That ends it after one round.",
        "Far applies, since paces (4) is above 3.",
    ]


def test_each_die_is_told_with_its_further_throws():
    text = "rule f()\n  roll top = reroll(2d6!!kh1, 1)\n  roll coded = 2D"
    assert told(text, faces=[1, 6, 2, 5, 3, 4]) == [
        "Roll reroll(2d6!!kh1, 1) for top: the dice show 1 rerolled to 6 + 2 and 5, which makes 8.",
        "Roll 2D for coded: the dice show 3 and 4, which makes 7.",
    ]


def test_a_random_table_tells_each_row_and_what_comes_of_them():
    text = """
        random f "Road"
          | d2 | Sight              | Hours |
          | 1  | {2d4} {beast}      | 2     |
          | 2  | nothing            | 0     |
        random beast
          | Beast  |
          | wolves |
    """
    assert told(text, {"total": 1, "braces": [5, 1]}) == [
        "Roll 1d2 for total: the dice at the table gave 1.",
        "In “Road”, 1 gives “2d4 Beast”, hours 2.",
        "In “Beast”, 1 gives “wolves”.",
        "Sight comes to “5 wolves”.",
    ]


def test_a_formula_shows_its_answer_once_and_an_output_names_its_call():
    text = """
        formula guard(skill: whole) = 2 + skill
        formula is_sharp(edge: whole) = edge > 1
        rule swing()
          roll total = d6 - 1
        rule f()
          ours = swing()
          theirs = swing()
          give hits = ours.total >= guard(theirs.total)
          give cuts = ours.total > guard(theirs.total) and is_sharp(theirs.total)
    """
    assert told(text, faces=[6, 2])[3:] == [
        "  Roll 1d6-1 for total: the die shows 2, which makes 1.",
        "The guard for 1 is 3: 2 + skill (1).",
        "It hits, since our result’s total (5) is at least the guard for their result’s total (1).",
        "1 is not sharp, since edge (1) is at most 1.",
        "Cuts does not apply, since their result’s total (1) is not sharp.",
    ]


def test_lists_ranges_and_signs_are_said_as_on_a_sheet():
    text = """
        choice gear
          | Gear  | Cost | Reach |
          | Torch | 1200 | 1..3  |
          | Rope  | -2   | 4+    |
        rule f(basket: list of gear = [Rope, Rope, Torch], spare: list of gear = [], best: 0+ = 3)
          costs = basket.cost
          give bill = sum(costs) + sum(spare.cost)
          for each in [Torch, Rope]:
            fits = best in each.reach
          give net = bill + (if best > 0 then -best else best + 1)
    """
    said = "\n".join(told(text))
    for words in (
        "each cost in basket (2 × Rope and Torch)",
        "the sum of costs (−2, −2 and 1,200)",
        "the total cost in spare (nothing)",
        "Torch’s reach (1 to 3)",
        "Rope’s reach (4 or more)",
        "bill (1196) + −best (3), since best (3) is above 0.",
    ):
        assert words in said


def test_a_code_shows_its_dice_and_a_changed_record_only_its_changes():
    text = """
        record fighter
          | Fighter | HP |
          | Guard   | 6  |
        rule f(skill: code = 2D+1, hero: fighter = Guard)
          give size = skill.dice + skill.pips
          give hurt = fighter(hero, hp = hero.hp - 1)
    """
    assert told(text) == [
        "Size is 3: dice in 2D+1 (2) + pips in 2D+1 (1).",
        "Hurt is Guard (HP 5).",
    ]


def test_reasons_are_cut_short_after_twelve():
    chain = " else ".join(f"if n < {bound} then {bound}" for bound in range(1, 16))
    (said,) = told(f"rule f(n: whole = 99)\n  give step = {chain} else 0")
    assert said.endswith("n (99) is at least 11, n (99) is at least 12 and 3 more.")


def test_a_sum_of_very_many_terms_is_told():
    (said,) = told(f"rule f(n: whole = 2)\n  give total = {' + '.join(['n * n'] * 190)}")
    assert said.startswith("Total is 760: n (2) × n (2) + n (2) × n (2)")


def test_a_value_at_its_limit_is_not_said_to_move():
    text = """
        rule f()
          track life: 0..9 = 0
          set life = life - 1
    """
    assert told(text) == ["Life stays at 0: life (0) − 1, and can go no lower."]


def test_two_columns_that_come_to_the_same_text_are_both_told():
    text = """
        random camp "Camp"
          | d2  | Guards | Dogs  | Fire |
          |-----|--------|-------|------|
          | 1-2 | {1d2}  | {1d2} | lit  |

        rule f()
          found = camp()
          give dogs = found.dogs
    """
    rolled = [line.strip() for line in told(text, faces=[1, 1, 1]) if "comes to" in line]
    assert rolled == ["Guards comes to “1”.", "Dogs comes to “1”."]


def test_a_cell_that_rolls_nothing_is_not_told_twice():
    text = """
        random camp "Camp"
          | d3 | Guards |
          |----|--------|
          | 1  | {1d2}  |
          | 2  | 1      |
          | 3  | –      |

        rule f()
          found = camp()
          give guards = found.guards
    """
    echoes = [sum("comes to" in line for line in told(text, faces=[n, 1])) for n in (1, 2, 3)]
    assert echoes == [1, 0, 0]


def test_what_tells_nothing_is_left_out():
    text = """
        ladder pace: Slow, Fast
        rule reach(full: whole, wanted: whole?)
          if wanted is not none:
            least = full - 1
          chosen = wanted or else full
          give far = chosen
        rule f(base: whole = 15, extra: whole = 0, cost: code = 0D, pace = Slow)
          give target = base + extra + 2
          give dice_left = max(3D - extra * 1D - cost + 1D, 0D)
          give short = max(base - 20, 0)
          give gait = pace + extra
          give distance = 2 * reach(base + extra, none).far
    """
    assert told(text) == [
        "Target is 17: base (15) + 2.",
        "Dice left is 4D: 3D + 1D.",
        "Short is 0: base (15) − 20, but at least 0.",
        "Gait is Slow: pace (Slow).",
        "Reach: full 15.",
        "  Far is 15.",
        "Distance is 30: 2 × (what “Reach” gives with base (15) as full and no wanted).",
    ]


def test_a_set_up_is_one_line_and_a_round_tells_no_routine():
    text = """
        ladder mood: Calm, Wild
        rule f(top: whole = 9, start: mood = Calm)
          track ours: 0..8 = top
          track state = start
          track theirs = 5
          track rounds = 0
          track heat = top
          track fuel = top - 2
          repeat 2 times:
            roll face = d6
            is_wild = state is Wild
            if face is 6:
              set state = Wild
            set theirs = theirs - max(face - 3, 0)
            set heat = top
    """
    assert told(text, faces=[6, 2]) == [
        "Start with ours at 8 (the most allowed), theirs at 5 and heat at 9.",
        "Fuel starts at 7: top (9) − 2.",
        "Round 1.",
        "  Roll 1d6 for face: the die shows 6.",
        "  Face is 6.",
        "  State is now Wild.",
        "  Theirs drops by (face (6) − 3, but at least 0) to 2.",
        "Round 2.",
        "  Roll 1d6 for face: the die shows 2.",
        "  It is wild, since state is Wild.",
        "  Theirs stays at 2: theirs (2) − (face (2) − 3, but at least 0).",
    ]


def random_sum(random, depth):
    if depth == 0:
        return random.choice(
            ["a", "b", "nil", "2", "(gone or else 0)", "(if a > b then nil else b)"]
        )
    left, right = (random_sum(random, random.randrange(depth)) for _ in range(2))
    return f"({left} {random.choice('++--*')} {right})"


@pytest.mark.parametrize("seed", range(5))
def test_a_sum_still_adds_up_without_its_zeros(seed):
    random = Random(seed)
    steps = "".join(f"  give x{n} = {random_sum(random, 4)}\n" for n in range(60))
    lines = told(
        "rule f(a: whole = 11, b: whole = 7, nil: whole = 0, gone: whole? = none)\n" + steps
    )
    sums = [found for line in lines if (found := re.match(r"X\d+ is (\S+): ([^,.]+)", line))]
    assert len(sums) > 40
    for line, value, working in (found.group(0, 1, 2) for found in sums):
        figures = re.sub(r"[a-z]+ (?=\()", "", working).translate(str.maketrans("×−", "*-"))
        assert eval(figures) == int(value), line
        assert not re.search(r"[+−] nil \(0\)(?! [−×])", working), line
