"""Dice and pool statistics, against an outside library."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate
from random import Random

import icepool
import pytest
from support import fixed, game

EXPLOSIONS = 20


def chances(die):
    return {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


def random_term(random):
    number, sides = random.randint(0, 6), random.choice([1, 2, 3, 4, 6, 10])
    text, die = f"d{sides}", icepool.d(sides)
    if random.random() < 0.15:
        text, die = "dF", icepool.Die([-1, 0, 1])
    elif random.random() < 0.2 and sides in (2, 3, 4):
        number = min(number, 3)
        return f"{number}d{sides}!", number @ die.explode(depth=EXPLOSIONS)
    if number and random.random() < 0.4:
        keep, end = random.randint(1, number), random.choice(["highest", "lowest"])
        return f"{number}{text}k{end[0]}{keep}", getattr(die, end)(number, keep)
    return f"{number}{text}", number @ die


@pytest.mark.parametrize("seed", range(80))
def test_a_random_dice_expression(seed):
    random = Random(seed)
    text, die = random_term(random)
    for _ in range(random.randint(0, 2)):
        (term, other), sign, times = (
            random_term(random),
            random.choice("+-"),
            random.choice([1, 1, 3]),
        )
        text += f" {sign} {term} * {times}"
        die = die + other * times if sign == "+" else die - other * times
    modifier = random.randint(0, 5)
    odds = game(f"rule throw()\n  roll total = {text} + {modifier}").odds("throw", "total")
    assert odds == chances(die + modifier)
    assert sum(odds.values()) == 1
    assert list(odds) == sorted(odds)


def random_statistic(random, sides):
    face, keep = random.randint(1, sides), random.randint(0, 4)
    return random.choice(
        [
            ("sum(hand)", sum),
            ("count(hand)", len),
            (f"count(hand, {face})", lambda faces: faces.count(face)),
            (f"count(hand, {face}+)", lambda faces: sum(f >= face for f in faces)),
            ("highest(hand)", max),
            ("lowest(hand)", min),
            (f"highest(hand, {keep})", lambda faces: sum(sorted(faces)[::-1][:keep])),
            (f"lowest(hand, {keep})", lambda faces: sum(sorted(faces)[:keep])),
        ]
    )


def exploding_faces(sides):
    """One exploding die, as the tuple of all its faces."""
    ways = {
        (sides,) * extra + (last,): sides ** (EXPLOSIONS - extra)
        for extra in range(EXPLOSIONS + 1)
        for last in range(1, sides + (extra == EXPLOSIONS))
    }
    return icepool.Die(ways)


@pytest.mark.parametrize("seed", range(80))
def test_random_statistics_of_one_pool(seed):
    random = Random(seed)
    explodes = seed % 4 == 0
    number, sides = random.randint(1, 2 if explodes else 6), random.randint(2, 3 if explodes else 6)
    statistics = [random_statistic(random, sides) for _ in range(random.randint(1, 3))]
    # Each statistic has three digits of the result to itself.
    joined = " + ".join(f"{text} * {1000**n}" for n, (text, _) in enumerate(statistics))
    rule = f"rule deal()\n  pool hand = {number}d{sides}{'!' * explodes}\n  give all = {joined}"
    die = exploding_faces(sides) if explodes else icepool.Die([(f,) for f in range(1, sides + 1)])

    def value(dice):
        faces = sum(dice, ())
        return sum(read(faces) * 1000**n for n, (_, read) in enumerate(statistics))

    expected = die.pool(number).expand().map(value, star=False)
    assert game(rule).odds("deal", "all") == chances(expected)


def test_keeping_exploding_dice_keeps_faces():
    expected = exploding_faces(3).pool(2).expand().map(lambda d: max(sum(d, ())), star=False)
    played = game("rule throw()\n  roll total = highest(2d3!, 1)")
    assert played.odds("throw", "total") == chances(expected)


TWELVE = "".join(f"\n  roll {name} = d20" for name in "abcefghijklm")


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("\n  roll total = 100d6", lambda: 100 @ icepool.d6),
        ("\n  roll total = 20d10kh5", lambda: icepool.d10.highest(20, 5)),
        ("\n  pool p = 30d10\n  give total = count(p, 8+)", lambda: 30 @ (icepool.d10 >= 8)),
        (
            "\n  pool p = 30d10\n  goal = 3 + 5\n  give total = count(p, goal+) - count(p, 1)",
            lambda: 30 @ icepool.Die([-1, 0, 0, 0, 0, 0, 0, 1, 1, 1]),
        ),
        (f"{TWELVE}\n  give total = {' + '.join('abcefghijklm')}", lambda: 12 @ icepool.d20),
        (f"{TWELVE}\n  give total = {' + '.join('mlkjihgfecba')}", lambda: 12 @ icepool.d20),
        (f"{TWELVE}\n  give total = sum([{', '.join('abcefghijklm')}])", lambda: 12 @ icepool.d20),
        (
            f"{TWELVE}\n  give total = max({', '.join('abcefghijklm')})",
            lambda: icepool.d20.highest(12),
        ),
    ],
)
def test_work_that_enumeration_could_never_finish(steps, expected):
    assert game(f"rule big(){steps}").odds("big", "total") == chances(expected())


def test_a_caller_reads_only_a_statistic_of_its_callee_s_pool():
    text = """
        rule deal()
          pool hand = 30d10
        rule play(goal: whole)
          dealt = deal()
          give hits = count(dealt.hand, goal+)
    """
    assert game(text).odds("play", "hits", {"goal": 8}) == chances(30 @ (icepool.d10 >= 8))


def random_faces(random, sides):
    """Some faces of a die, but not all, as a rule file has them and as a set."""
    low = random.randint(2, sides)
    return random.choice(
        [
            (f"{low}", {low}),
            (f"{low}+", set(range(low, sides + 1))),
            (f"1..{low - 1}", set(range(1, low))),
            *([(f"[1, {sides}]", {1, sides})] if sides > 2 else []),
        ]
    )


def random_changed_die(random, number, suffix=""):
    """Dice that are rerolled, exploded or compounded, and one of them as a tuple of its faces."""
    sides, how = random.randint(2, 4), random.choice(["", "explode", "compound", "compound"])
    written, exploding = random_faces(random, sides)
    plain = first = icepool.d(sides)
    text = f"{number}d{sides}{suffix}"
    if not how or random.random() < 0.5:
        again, rerolled = random_faces(random, sides)
        text, first = f"reroll({text}, {again})", plain.reroll(rerolled, depth=1)
    if not how:
        return text, first.map(lambda face: (face,))
    if how == "compound":
        later = plain.explode(exploding, depth=EXPLOSIONS - 1)
        die = first.map(lambda face: face + later if face in exploding else face)
        return f"compound({text}, {written})", die.map(lambda total: (total,))
    # More than one exploding face would give too many tuples to list.
    burst = min(exploding)
    die = first.map(lambda face: (face,))
    for _ in range(EXPLOSIONS):
        die = die.map(
            lambda faces: plain.map(lambda f: (*faces, f)) if faces[-1] == burst else faces,
            star=False,
        )
    return f"explode({text}, {burst})", die


def over_all_faces(die, number, value):
    return chances(die.pool(number).expand().map(lambda dice: value(sum(dice, ())), star=False))


KEPT = {
    "": sum,
    "kh1": max,
    "kl1": min,
    "kh2": lambda faces: sum(sorted(faces)[-2:]),
    "dl1": lambda faces: sum(faces) - min(faces),
    "dh1": lambda faces: sum(faces) - max(faces),
}


@pytest.mark.parametrize("seed", range(24))
def test_changed_dice_that_are_kept_or_dropped(seed):
    random, suffix = Random(seed), [*KEPT][seed % len(KEPT)]
    text, die = random_changed_die(random, 2, suffix)
    played = game(fixed(f"rule throw(die: dice = {text})\n  roll total = die\n  give same = die"))
    odds = played.odds("throw", "total")
    assert odds == over_all_faces(die, 2, KEPT[suffix])

    thrown = played.engine.throw().same
    assert played.engine.throw(str(thrown)).same == thrown
    assert game(fixed(f"rule throw()\n  roll total = {thrown}")).odds("throw", "total") == odds

    throws = 1500
    seen = Counter(played.engine.throw(rng=random).total for _ in range(throws))
    assert set(seen) <= set(odds)
    # Kolmogorov's distance, which a fair sample passes once in a million times.
    gaps = accumulate(seen[total] / throws - float(chance) for total, chance in odds.items())
    assert max(map(abs, gaps)) < 2.7 / throws**0.5


@pytest.mark.parametrize("seed", range(16))
def test_random_statistics_of_a_pool_of_changed_dice(seed):
    random = Random(seed)
    text, die = random_changed_die(random, 2)
    statistics = [random_statistic(random, 4) for _ in range(random.randint(1, 3))]
    joined = " + ".join(f"{words} * {1000**n}" for n, (words, _) in enumerate(statistics))
    odds = game(f"rule deal()\n  pool hand = {text}\n  give all = {joined}").odds("deal", "all")
    assert odds == over_all_faces(
        die, 2, lambda faces: sum(read(faces) * 1000**n for n, (_, read) in enumerate(statistics))
    )


@pytest.mark.parametrize(
    ("dice", "expected"),
    [
        ("4d6dl1", lambda: icepool.d6.highest(4, 3)),
        ("3d20dh1", lambda: icepool.d20.lowest(3, 2)),
        ("reroll(4d6dl1, 1)", lambda: icepool.d6.reroll([1], depth=1).highest(4, 3)),
        ("reroll(3dF, -1)", lambda: 3 @ icepool.Die([-1, 0, 1]).reroll([-1], depth=1)),
        ("4d6!!kh2", lambda: icepool.d6.explode(depth=EXPLOSIONS).highest(4, 2)),
        ("explode(3d10, 9+)", lambda: 3 @ icepool.d10.explode([9, 10], depth=EXPLOSIONS)),
    ],
)
def test_dice_that_rulebooks_use(dice, expected):
    odds = game(f"rule throw()\n  roll total = {dice}").odds("throw", "total")
    assert odds == chances(expected())


def test_the_better_of_two_compound_dice_passes_six_when_either_explodes():
    odds = game("rule throw()\n  roll total = 2d6!!kh1").odds("throw", "total")
    assert sum(chance for total, chance in odds.items() if total >= 7) == Fraction(11, 36)
