"""The rules that play many rounds, against their rulings, restated here without the rule files."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import count, product

import icepool
import pytest
from support import ROOT, RULESETS, passes
from test_d6_wild_die import wild_roll

import rules_dsl

# The most that a roll may miss by, the share of the move that is made, and what carries over.
SLIPS = [(3, 1, None), (6, Fraction(1, 2), "penalty"), (10, Fraction(1, 4), "lost move")]


@cache
def game(name):
    return rules_dsl.load(RULESETS / f"{name}.rules")


def chances(die):
    return [(value, Fraction(ways, die.denominator())) for value, ways in die.items()]


def moves(throw, dice, target, carried):
    """The chance of each share of a move and what it carries over. None is a collision."""
    if carried == "lost move":
        return {(0, None): 1}
    found = Counter()
    for total, chance in chances(throw(dice - 1 if carried == "penalty" else dice)):
        fitting = (rest for most, *rest in SLIPS if target - total <= most)
        found[tuple(next(fitting, (None, None)))] += chance
    return found


def chase(throw, quarry, pursuer, target, lead, rounds):
    """Each of the two pilots is a number of dice and the metres of a full move."""
    move = cache(lambda dice, carried: moves(throw, dice, target, carried).items())
    endings, states = Counter(), {(lead, None, None): 1}
    for _ in range(rounds):
        before, states = states, Counter()
        for (gap, first, second), chance in before.items():
            for (fled, first_next), of_flight in move(quarry[0], first):
                if fled is None:
                    endings["Quarry Crashes"] += chance * of_flight
                    continue
                for (gained, second_next), of_pursuit in move(pursuer[0], second):
                    both = chance * of_flight * of_pursuit
                    if gained is None:
                        endings["Pursuer Crashes"] += both
                    elif (left := gap + fled * quarry[1] - gained * pursuer[1]) <= 0:
                        endings["Overtaken"] += both
                    else:
                        states[left, first_next, second_next] += both
    return endings + Counter({"Still Ahead": sum(states.values())})


THROWS = {
    "d6_vehicles": lambda dice: dice @ icepool.d6,
    "d6_wild_die": lambda dice: wild_roll(dice, 0),
}


@pytest.mark.parametrize("name", THROWS)
def test_how_a_chase_ends(name):
    inputs = {
        "quarry": {"driver": "Patrol", "dice": "4D"},
        "pursuer": {"driver": "Novice", "move": 250},
        "terrain": "Moderate",
        "lead": 300,
        "rounds": 4,
    }
    odds = game(name).odds("chase", "ending", inputs)
    expected = chase(THROWS[name], (4, 400), (3, 500), target=15, lead=300, rounds=4)
    assert {str(ending): chance for ending, chance in odds.items()} == expected
    away = expected["Still Ahead"] + expected["Pursuer Crashes"]
    assert game(name).odds("chase", "gets_away", inputs)[True] == away


@pytest.mark.parametrize(
    ("flight", "pursuit", "rounds", "expected"),
    [
        ([8], [15, 12], 2, "Spin, Slight Slip, quarry_lost_move"),
        ([15, 15], [5], 2, "Success, Spin, pursuer_lost_move"),
        ([8, 11], [15, 15, 15], 3, "Slip, Success"),
        ([8, 8], [15, 15, 15], 3, "Spin, Success"),
        ([14], [4], 1, "Slight Slip, Minor Collision"),
        ([8], [15, 4], 2, "Spin, Minor Collision, quarry_lost_move"),
        ([15, 4], [9], 2, "Minor Collision, Slip"),
        ([4], [], 1, "Minor Collision, Success, pursuer_never_moved"),
    ],
)
def test_a_chase_tells_each_pilots_last_move(flight, pursuit, rounds, expected):
    """Against 15, a total of 12 to 14 slips slightly, 9 to 11 slips, 5 to 8 spins, and 4 hits."""
    rolled = {"flight.pilot.total": flight, "pursuit.pilot.total": pursuit}
    chase = game("d6_vehicles").engine.chase
    result = chase("Novice", "Novice", "Moderate", 5000, rounds, rolled=rolled)
    flags = ["quarry_lost_move", "pursuer_lost_move", "pursuer_never_moved"]
    told = [result.quarry_last, result.pursuer_last, *(f for f in flags if getattr(result, f))]
    assert (", ".join(map(str, told)), result.rounds_played) == (expected, rounds)


def test_a_house_rule_may_read_the_last_move_and_let_a_pilot_move_after_a_spin():
    passes("""
        ruleset "No lost moves"
          extends "d6_vehicles"
        replace rule chase_move(driver, terrain: difficulty, number: whole?, last: failure)
          roll total = driver.dice
          give outcome = failure(max(15 - total, 0))
          give distance = driver.move
        example "A Spin, and then a clean move"
          run chase(Rhen, Patrol, Moderate, lead = 700 m, rounds = 2)
          rolled flight.total = [8, 15], pursuit.total = [8, 11]
          expect quarry_last is Success and not quarry_lost_move and pursuer_last < Spin
    """)


def test_a_chase_without_a_roll_goes_to_the_faster():
    cruiser = {"driver": "Patrol", "speed": "Cruising"}
    chase = game("d6_vehicles").engine.chase
    assert str(chase(cruiser, cruiser | {"move": 220}, "Easy", 100).ending) == "Overtaken"
    assert chase(cruiser, cruiser | {"move": 220}, "Easy", 101).gap == 1


@pytest.mark.parametrize(("speed", "minutes"), [("All-Out", 10), ("High Speed", 60)])
@pytest.mark.parametrize("body", [1, 3, 8])
def test_when_a_long_run_ends(speed, minutes, body):
    expected, running = {}, 1
    for roll, target in enumerate([5, 10, 15, 20, 30, 31, 41, 51], 1):
        fails = (body @ icepool.d6).probability("<", target)
        if running * fails:
            expected[roll * minutes] = running * fails
        running *= 1 - fails
    inputs = {"speed": speed, "body": f"{body}D"}
    assert game("d6_vehicles").odds("long_run", "elapsed", inputs) == expected


@pytest.mark.parametrize(
    ("total", "changes", "expected"),
    [
        (21, {}, {"outcome": "Success", "distance": "400"}),
        (16, {}, {"outcome": "Slip", "penalty_now": "3D", "penalty_next": "1D"}),
        (6, {"obstacle": False}, {"outcome": "Spin", "loses_next_move": "True", "damage": "None"}),
        (6, {}, {"outcome": "Minor Collision", "damage": "3D"}),
        (6, {"maneuver": 9, "angle": "Head-on", "cushion": "1D"}, {"damage": "12D"}),
    ],
)
def test_one_form_settles_a_move_and_its_collision(total, changes, expected):
    rhen = {"skill": "5D", "maneuverability": "1D+2", "move": 200, "body": "2D", "number": 21}
    result = game("d6_vehicles").engine.drive(
        "High Speed", "Difficult", **rhen, **changes, rolled={"pilot.total": total}
    )
    assert {name: str(getattr(result, name)) for name in expected} == expected


@pytest.mark.parametrize(
    ("wanted", "bonus", "mean"),
    [(3, 0, "4400/969"), (5, 0, "17724400/12597"), (5, 25, "252550/12597"), (5, 100, "4")],
)
def test_the_mean_number_of_shifts_to_a_gear(wanted, bonus, mean):
    passes(f"""
        ruleset "Shifting"
          extends "gear_vehicles"
        example "The mean"
          run reach_gear({wanted}, bonus = {bonus}%)
          expect average(shifts) is {mean}
    """)


def test_the_sheet_tells_how_far_off_top_gear_is():
    sheet = (ROOT / "generated" / "gear_vehicles.md").read_text("utf-8")
    row = sheet.split("Average shifts")[1].split("\n\n")[2].splitlines()[-1]
    gear, unaided, _, with_25, *_ = row.replace("|", " ").split()
    assert (gear, unaided, with_25) == ("5", "1,407.0", "20.0")


@pytest.mark.parametrize(("action", "reach"), [("Ram", 5000), ("Hail", 100_000)])
def test_closing_on_a_target_that_flees(action, reach):
    strides = {"Short": 50_000, "Significant": 100_000}
    distances = [0, 5000, 55_000, 55_001, 105_000, 105_001, 200_000, 200_001, 1_000_000]
    for ours, theirs, distance in product(strides, strides, distances):
        result = game("range_vehicles").engine.pursue(distance, action, ours, theirs)
        after_first, gain = distance - strides[ours], strides[ours] - strides[theirs]
        if distance <= reach:
            assert (result.in_range, result.moves) == (True, 0)
        elif after_first <= reach or gain > 0:
            later = next(n for n in count() if after_first - n * gain <= reach)
            assert (result.in_range, result.moves) == (True, 1 + later)
        else:
            assert not result.in_range
