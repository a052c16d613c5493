"""The D6 engine against the rulebook page, restated here without reading the rule file."""

from fractions import Fraction
from itertools import product

import icepool
import pytest
from support import RULESETS, checked

import rules_dsl
from rules_dsl import compiler

NUMBERS = {
    "Very Easy": (1, 5),
    "Easy": (6, 10),
    "Moderate": (11, 15),
    "Difficult": (16, 20),
    "Very Difficult": (21, 30),
    "Heroic": (31, None),
}
LEVELS = list(NUMBERS)
USUAL_NUMBER = dict(zip(LEVELS, [5, 10, 15, 20, 30, 31], strict=True))

# With Move 200.
DISTANCE = {"Stopped": 0, "Cautious": 100, "Cruising": 200, "High Speed": 400, "All-Out": 800}
SPEEDS = list(DISTANCE)

# What each speed rolls against on each terrain, easiest first. None is no roll.
ROLLS = {
    "Stopped": [None] * 6,
    "Cautious": [None, None, None, "Moderate", "Difficult", "Very Difficult"],
    "Cruising": [None, None, None, "Difficult", "Very Difficult", "Heroic"],
    "High Speed": ["Very Easy", "Easy", "Moderate", "Very Difficult", "Heroic", "Heroic+10"],
    "All-Out": ["Easy", "Moderate", "Difficult", "Heroic", "Heroic+10", "Heroic+20"],
}

# The least and most missed by, outcome, distance out of 400, and penalties now and next round.
FAILURES = [
    (0, 0, "Success", 400, "0D", "0D"),
    (1, 3, "Slight Slip", 400, "1D", "0D"),
    (4, 6, "Slip", 200, "3D", "1D"),
    (7, 10, "Spin", 100, "0D", "0D"),
    (11, 15, "Minor Collision", None, "0D", "0D"),
    (16, 20, "Collision", None, "0D", "0D"),
    (21, 99, "Major Collision", None, "0D", "0D"),
]

STUNTS = {
    "Bootlegger Turn": (6, 15),
    "Extreme Climb or Dive": (6, None),
    "Extreme Turn": (6, 15),
    "Jump": (5, 20),
    "Loop": (15, None),
    "Rotate": (5, None),
}


@pytest.fixture(scope="module")
def game():
    return rules_dsl.load(RULESETS / "d6_vehicles.rules")


@pytest.fixture(scope="module")
def d6(game):
    return game.engine


@pytest.fixture(scope="module")
def move(d6):
    """A move by a 5D pilot with Move 200 who, unless told otherwise, rolls well enough."""

    def call(speed="High Speed", terrain="Easy", total=200, **inputs):
        inputs = {"move": 200, "skill": "5D"} | inputs
        return d6.move(speed, terrain, **inputs, rolled={"total": total}).as_dict()

    return call


def pick(outputs, *names):
    return tuple(outputs[name] for name in names)


def demand(speed, terrain):
    """Whether the pilot rolls, at which level, and with what added to its number."""
    roll = ROLLS[speed][LEVELS.index(terrain)]
    level, _, extra = (roll or terrain).partition("+")
    return roll is not None, level, int(extra or 0)


def test_the_sets_have_the_names_and_order_of_the_page(d6):
    assert list(map(str, d6.Difficulty)) == LEVELS
    assert list(map(str, d6.Speed)) == SPEEDS
    assert list(map(str, d6.Failure)) == [row[2] for row in FAILURES]
    assert list(map(str, d6.Angle)) == ["Head-on", "T-bone", "Sideswipe", "Rear-ender"]


@pytest.mark.parametrize(("speed", "terrain"), list(product(SPEEDS, LEVELS)))
def test_every_speed_on_every_terrain(d6, move, speed, terrain):
    must_roll, level, extra = demand(speed, terrain)
    is_action = must_roll or speed == "Cruising"
    assert d6.terrain_check(speed, terrain).as_dict() == {
        "must_roll": must_roll,
        "level": level,
        "extra": extra,
        "is_action": is_action,
        "may_act": speed != "All-Out",
    }
    assert move(speed, terrain) == {
        "level": level,
        "target": USUAL_NUMBER[level] + extra if must_roll else None,
        "pilot_dice": "5D" if must_roll else None,
        "total": 200 if must_roll else None,
        "missed_by": 0,
        "outcome": "Success",
        "distance": DISTANCE[speed],
        "penalty_now": "0D",
        "penalty_next": "0D",
        "loses_next_move": False,
        "is_action": is_action,
    }


@pytest.mark.parametrize(("speed", "terrain"), list(product(SPEEDS, LEVELS)))
def test_the_number_lies_in_the_shifted_level_with_or_without_a_roll(d6, move, speed, terrain):
    must_roll, level, extra = demand(speed, terrain)
    low, high = NUMBERS[level]
    for number in (low, high or 99):
        target = move(speed, terrain, number=number)["target"]
        assert target == (number + extra if must_roll else None)
    for number in (low - 1, high + 1) if high else (low - 1,):
        with pytest.raises(d6.Refused, match=f"{level} needs a number"):
            move(speed, terrain, number=number)


@pytest.mark.parametrize(("speed", "terrain"), list(product(SPEEDS, LEVELS)))
def test_a_maneuver_is_always_an_action_with_a_roll(move, speed, terrain):
    _, level, extra = demand(speed, terrain)
    target = USUAL_NUMBER[level] + extra + 7
    result = move(speed, terrain, maneuver=7, total=target - 1)
    assert pick(result, "level", "target", "missed_by", "is_action") == (level, target, 1, True)


@pytest.mark.parametrize("level", LEVELS)
def test_the_edges_of_each_difficulty(d6, level):
    low, high = NUMBERS[level]
    assert str(d6.difficulty(low)) == str(d6.difficulty(high or 999)) == level


@pytest.mark.parametrize(("least", "most", "outcome", "distance", "now", "later"), FAILURES)
def test_the_edges_of_each_failure(move, least, most, outcome, distance, now, later):
    for missed_by in (least, most):
        result = move("High Speed", "Very Difficult", number=100, total=100 - missed_by)
        assert pick(result, "missed_by", "outcome", "distance") == (missed_by, outcome, distance)
        assert pick(result, "penalty_now", "penalty_next") == (now, later)
        assert result["loses_next_move"] is (outcome == "Spin")


@pytest.mark.parametrize("missed_by", range(23))
def test_only_a_minor_collision_changes_with_nothing_to_hit(move, missed_by):
    def missing(by, **inputs):
        return move("High Speed", "Difficult", total=30 - by, **inputs)

    expected = missing(7 if 11 <= missed_by <= 15 else missed_by)
    expected |= {"missed_by": missed_by, "total": 30 - missed_by}
    assert missing(missed_by, obstacle=False) == expected


@pytest.mark.parametrize(("total", "distance"), [(10, 250), (9, 250), (6, 125), (3, 62.5)])
def test_a_failure_shortens_the_distance_attempted(move, total, distance):
    assert move(wanted=250, total=total)["distance"] == distance


@pytest.mark.parametrize(
    ("skill", "maneuverability", "other_actions", "penalty", "dice"),
    [
        ("5D", "1D+2", 0, "0D", "6D+2"),
        ("5D+2", "1D+2", 0, "0D", "6D+4"),
        ("5D", "1D+2", 2, "0D", "4D+2"),
        ("5D", "1D+2", 1, "3D", "2D+2"),
        ("1D", "1D+2", 2, "0D", "0D+2"),
        ("1D", "1D+2", 2, "1D", "0D"),
        ("1D", "3D", 2, "1D", "1D"),
    ],
)
def test_the_pilots_dice(move, skill, maneuverability, other_actions, penalty, dice):
    result = move(
        skill=skill, maneuverability=maneuverability, other_actions=other_actions, penalty=penalty
    )
    assert result["pilot_dice"] == dice


@pytest.mark.parametrize(("previous", "speed"), list(product(SPEEDS, SPEEDS)))
def test_speed_changes_by_one_step(d6, move, previous, speed):
    if abs(SPEEDS.index(previous) - SPEEDS.index(speed)) <= 1:
        assert move(speed, previous=previous)["distance"] == DISTANCE[speed]
    else:
        with pytest.raises(d6.Refused, match=f"{previous} to {speed}"):
            move(speed, previous=previous)


@pytest.mark.parametrize(("speed", "full"), DISTANCE.items())
def test_a_partial_move_is_half_to_full(d6, move, speed, full):
    for wanted in (full / 2, full):
        assert move(speed, wanted=wanted)["distance"] == wanted
    for wanted in (full / 2 - 0.5, full + 0.5):
        with pytest.raises(d6.Refused, match=f"{speed} covers"):
            move(speed, wanted=wanted)


def test_only_all_out_forbids_other_actions(d6, move):
    for speed in SPEEDS[:-1]:
        assert move(speed, other_actions=1)["outcome"] == "Success"
    with pytest.raises(d6.Refused, match="no other action"):
        move("All-Out", other_actions=1)
    with pytest.raises(d6.Refused, match="no other action"):
        d6.second_action("All-Out", "Easy", "3D")


@pytest.mark.parametrize(
    ("name", "value"), [("move", -1), ("maneuver", -1), ("other_actions", -1), ("penalty", "-1D")]
)
def test_a_negative_input_is_refused(d6, move, name, value):
    with pytest.raises(d6.Refused, match=name):
        move(**{name: value})


def test_the_order_of_the_inputs_of_a_move(d6):
    inputs = ("High Speed", "Easy", 200, "5D", "1D+2", 7, 10, 1, "3D", "Cruising", 300, False)
    result = d6.move(*inputs, rolled={"total": 5}).as_dict()
    assert pick(result, "target", "pilot_dice", "outcome", "distance") == (17, "2D+2", "Spin", 75)


@pytest.mark.parametrize(
    ("speed", "terrain", "inputs", "dice"),
    [
        ("Cruising", "Easy", {}, "2D"),
        ("Cautious", "Easy", {}, "3D"),
        ("Cautious", "Difficult", {}, "2D"),
        ("Stopped", "Heroic", {}, "3D"),
        ("Stopped", "Easy", {"maneuver": 5}, "2D"),
        ("High Speed", "Easy", {"penalty": "1D"}, "1D"),
        ("High Speed", "Easy", {"penalty": "3D"}, "0D"),
    ],
)
def test_a_second_action_loses_a_die_if_the_move_was_one(d6, speed, terrain, inputs, dice):
    assert str(d6.second_action(speed, terrain, "3D", **inputs).action_dice) == dice


def test_operation_skills(d6):
    assert {str(vehicle): vehicle.skill.lower() for vehicle in d6.Vehicle} == {
        "Repulsorlift": "repulsorlift operation",
        "Walker": "walker operation",
        "Wheeled or Tracked": "ground vehicle operation",
        "Hovercraft": "hover vehicle operation",
        "Swoop": "swoop operation",
    }


def test_typical_terrain(d6):
    words = ["light traffic", "obstacles", "storm", "forest", "earthquake", "swamp"]
    for level, word in zip(d6.Difficulty, words, strict=True):
        assert word in level.typical_terrain.lower()


@pytest.mark.parametrize(
    ("low", "high", "grade"),
    [
        (1, 5, "Fairly Easy"),
        (6, 10, "Somewhat Difficult"),
        (11, 15, "Very Difficult"),
        (16, 99, "Almost Impossible"),
    ],
)
def test_the_edges_of_each_maneuver_grade(d6, low, high, grade):
    assert str(d6.maneuver_grade(low)) == str(d6.maneuver_grade(high)) == grade


@pytest.mark.parametrize("stunt", STUNTS)
def test_each_sample_maneuver(d6, move, stunt):
    low, high = STUNTS[stunt]
    distance = 100 if stunt == "Bootlegger Turn" else 200
    for modifier in (low, high or 50):
        result = move("Cruising", maneuver=modifier, stunt=stunt)
        assert pick(result, "target", "distance") == (10 + modifier, distance)
    for modifier in (low - 1, high + 1) if high else (low - 1,):
        with pytest.raises(d6.Refused, match="maneuver modifier"):
            move("Cruising", maneuver=modifier, stunt=stunt)


def test_rotate_needs_cruising_or_less(d6, move):
    for speed in SPEEDS[:3]:
        assert move(speed, maneuver=5, stunt="Rotate")["outcome"] == "Success"
    for speed in SPEEDS[3:]:
        with pytest.raises(d6.Refused, match="Cruising or slower"):
            move(speed, maneuver=5, stunt="Rotate")


@pytest.mark.parametrize(("speed", "base"), list(zip(SPEEDS, [0, 2, 4, 6, 10], strict=True)))
def test_every_collision(d6, speed, base):
    severities = {"Minor Collision": -3, "Collision": 0, "Major Collision": 4}
    angles = {"Head-on": 3, "T-bone": 0, "Sideswipe": -3, "Rear-ender": -3}
    for severity, angle, cushion in product(severities, angles, [0, 1, 2]):
        dice = max(base + severities[severity] + angles[angle] - cushion, 0) if base else 0
        assert str(d6.collision(speed, severity, angle, f"{cushion}D").damage) == f"{dice}D"
    assert str(d6.collision(speed, "Collision").damage) == f"{base}D"


@pytest.mark.parametrize("severity", ["Success", "Slight Slip", "Slip", "Spin"])
def test_a_lesser_failure_is_no_collision(d6, severity):
    with pytest.raises(d6.Refused, match="severity"):
        d6.collision("Cruising", severity)


@pytest.mark.parametrize(
    ("low", "high", "result"),
    [
        (-15, -1, "Undamaged"),
        (0, 3, "Ionized"),
        (4, 8, "Light"),
        (9, 12, "Heavy"),
        (13, 15, "Severe"),
        (16, 40, "Destroyed"),
    ],
)
def test_the_edges_of_each_damage_result(d6, low, high, result):
    for margin in (low, high):
        rolled = {"hit": 20 + margin, "resist": 20}
        outputs = d6.impact("10D", "4D", rolled=rolled).as_dict()
        assert outputs == rolled | {"margin": margin, "result": result}


def test_no_dice_of_damage_do_no_harm_though_both_rolls_are_made(d6):
    assert d6.impact("0D", "0D").as_dict() == {
        "hit": 0,
        "resist": 0,
        "margin": 0,
        "result": "Undamaged",
    }
    assert d6.impact("0D", "2D", rolled={"resist": 7}).margin == -7


def test_a_move_is_followed_through_to_its_damage(d6):
    def crash(total):
        rolled = {"driving.total": total, "crash.hit": 12, "crash.resist": 7}
        result = d6.move_and_crash("High Speed", "Difficult", 200, "5D", "2D", rolled=rolled)
        return pick(result.as_dict(), "outcome", "damage", "result")

    assert crash(20) == ("Spin", None, "Undamaged")
    assert crash(19) == ("Minor Collision", "3D", "Light")


@pytest.mark.parametrize(("speed", "interval"), [("All-Out", 10), ("High Speed", 60)])
def test_each_roll_of_a_long_run_is_a_level_harder(d6, speed, interval):
    rolls = [*USUAL_NUMBER.items(), ("Heroic", 41), ("Heroic", 51)]
    for nth, expected in enumerate(rolls, 1):
        for elapsed in (nth * interval, (nth + 1) * interval - 0.5):
            result = d6.long_distance(speed, elapsed, "2D").as_dict()
            assert pick(result, "level", "target") == expected


@pytest.mark.parametrize(
    ("speed", "elapsed"),
    [("All-Out", 0), ("All-Out", 9.5), ("High Speed", 59), *((slow, 999) for slow in SPEEDS[:3])],
)
def test_a_vehicle_holds_while_no_roll_is_due(d6, speed, elapsed):
    assert d6.long_distance(speed, elapsed, "2D").as_dict() == {
        "level": None,
        "target": None,
        "total": None,
        "result": "Holds",
        "rest": 0,
        "repair": None,
    }


@pytest.mark.parametrize(("speed", "elapsed"), [("All-Out", 45), ("High Speed", 250)])
def test_the_edges_of_strain_and_breakdown(d6, speed, elapsed):
    def missing(by):
        result = d6.long_distance(speed, elapsed, "4D", rolled={"total": 20 - by})
        return pick(result.as_dict(), "result", "rest", "repair")

    assert missing(-1) == missing(0) == ("Holds", 0, None)
    assert missing(1) == missing(10) == ("Strain", 2 * elapsed, None)
    assert missing(11) == missing(16) == ("Breakdown", 60, "Moderate")


def test_the_number_for_a_long_run(d6):
    assert d6.long_distance("All-Out", 20, "2D", 6).target == 6
    assert d6.long_distance("All-Out", 70, "2D", 35).target == 45
    with pytest.raises(d6.Refused, match="Easy needs a number"):
        d6.long_distance("All-Out", 20, "2D", 11)


def test_the_odds_of_two_dice_against_ten(game):
    inputs = {"speed": "High Speed", "terrain": "Easy", "move": 200, "skill": "2D"}
    odds = {
        str(outcome): chance for outcome, chance in game.odds("move", "outcome", inputs).items()
    }
    ways = {"Success": 3 + 2 + 1, "Slight Slip": 6 + 5 + 4, "Slip": 3 + 4 + 5, "Spin": 1 + 2}
    assert odds == {outcome: Fraction(count, 36) for outcome, count in ways.items()}


def test_the_charts_agree_with_icepool():
    ruleset = checked((RULESETS / "d6_vehicles.rules").read_text("utf-8"))
    figures = compiler.run_examples(ruleset)[0].charts.values()
    charts = {found.chart.head.title: list(map(list, found.cells)) for found in figures}

    def reaching(dice, target):
        return 100 * (dice @ icepool.d6).probability(">=", target)

    def colliding(speed, terrain):
        must_roll, level, extra = demand(speed, terrain)
        return 100 - reaching(5, USUAL_NUMBER[level] + extra - 10) if must_roll else 0

    assert charts["Chance of a clean move"] == [
        [reaching(dice, number) for number in USUAL_NUMBER.values()] for dice in range(2, 11)
    ]
    assert charts["Chance of a collision"] == [
        [colliding(speed, terrain) for speed in SPEEDS[1:]] for terrain in LEVELS
    ]
