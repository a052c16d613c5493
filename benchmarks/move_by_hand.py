"""The D6 `move` as a programmer would write it for speed: the yardstick for the generated one.

It checks the same things and gives the same outputs, of the same types. Whatever depends only on
speed and terrain is worked out once, and a fraction is made only where a distance is not whole.
"""

from collections.abc import Mapping
from enum import Enum
from fractions import Fraction
from math import inf
from random import Random, randint
from typing import NamedTuple

Number = int | Fraction


class Refused(ValueError):
    pass


class Code(NamedTuple):
    dice: int
    pips: int = 0


class _Named(Enum):
    __hash__ = object.__hash__  # Enum's own is written in Python


class Speed(_Named):
    STOPPED = "Stopped"
    CAUTIOUS = "Cautious"
    CRUISING = "Cruising"
    HIGH_SPEED = "High Speed"
    ALL_OUT = "All-Out"


class Difficulty(_Named):
    VERY_EASY = "Very Easy"
    EASY = "Easy"
    MODERATE = "Moderate"
    DIFFICULT = "Difficult"
    VERY_DIFFICULT = "Very Difficult"
    HEROIC = "Heroic"


class Failure(_Named):
    SUCCESS = "Success"
    SLIGHT_SLIP = "Slight Slip"
    SLIP = "Slip"
    SPIN = "Spin"
    MINOR_COLLISION = "Minor Collision"
    COLLISION = "Collision"
    MAJOR_COLLISION = "Major Collision"


class Stunt(_Named):
    BOOTLEGGER_TURN = "Bootlegger Turn"
    EXTREME_CLIMB_OR_DIVE = "Extreme Climb or Dive"
    EXTREME_TURN = "Extreme Turn"
    JUMP = "Jump"
    LOOP = "Loop"
    ROTATE = "Rotate"


class MoveResult(NamedTuple):
    level: Difficulty
    target: int | None
    pilot_dice: Code | None
    total: int | None
    missed_by: int
    outcome: Failure
    distance: Number | None
    penalty_now: Code
    penalty_next: Code
    loses_next_move: bool
    is_action: bool


NO_DICE = Code(0)
STEPS = {speed: step for step, speed in enumerate(Speed)}
HALF_MOVES = dict(zip(Speed, (0, 1, 2, 4, 8), strict=True))
MODIFIERS = dict(
    zip(Stunt, [(6, 15), (6, inf), (6, 15), (5, 20), (15, inf), (5, inf)], strict=True)
)
_NUMBERS = [(1, 5), (6, 10), (11, 15), (16, 20), (21, 30), (31, None)]

# Whether a roll is needed, the shift and whether it is an action: up to Moderate, and past it.
_HANDLING = {
    Speed.STOPPED: [(False, 0, False), (False, 0, False)],
    Speed.CAUTIOUS: [(False, 0, False), (True, -1, True)],
    Speed.CRUISING: [(False, 0, True), (True, 0, True)],
    Speed.HIGH_SPEED: [(True, 0, True), (True, 1, True)],
    Speed.ALL_OUT: [(True, 1, True), (True, 2, True)],
}


def _check(speed: Speed, terrain: int) -> tuple[bool, bool, Difficulty, int, int, int | None]:
    must_roll, shift, is_action = _HANDLING[speed][terrain > 2]
    level = min(terrain + shift, len(Difficulty) - 1)
    extra = 10 * (terrain + shift - level)
    return must_roll, is_action, list(Difficulty)[level], extra, *_NUMBERS[level]


CHECKS = {
    speed: {terrain: _check(speed, step) for step, terrain in enumerate(Difficulty)}
    for speed in Speed
}

# The largest miss, the outcome, what divides the distance, and the penalties now and next round.
FAILURES = [
    (0, Failure.SUCCESS, 1, NO_DICE, NO_DICE),
    (3, Failure.SLIGHT_SLIP, 1, Code(1), NO_DICE),
    (6, Failure.SLIP, 2, Code(3), Code(1)),
    (10, Failure.SPIN, 4, NO_DICE, NO_DICE),
    (15, Failure.MINOR_COLLISION, None, NO_DICE, NO_DICE),
    (20, Failure.COLLISION, None, NO_DICE, NO_DICE),
    (inf, Failure.MAJOR_COLLISION, None, NO_DICE, NO_DICE),
]
_BY_MISS = [next(row[1:] for row in FAILURES if miss <= row[0]) for miss in range(22)]
_ROLLS = frozenset({"total"})

# A member is slower to find in its class than in the module.
_ALL_OUT, _SPIN, _MINOR_COLLISION = Speed.ALL_OUT, Failure.SPIN, Failure.MINOR_COLLISION


def move(
    speed: Speed,
    terrain: Difficulty,
    move: Number,
    skill: Code,
    maneuverability: Code = NO_DICE,
    number: int | None = None,
    maneuver: int = 0,
    other_actions: int = 0,
    penalty: Code = NO_DICE,
    previous: Speed | None = None,
    wanted: Number | None = None,
    obstacle: bool = True,
    stunt: Stunt | None = None,
    *,
    rolled: Mapping[str, int] | None = None,
    rng: Random | None = None,
) -> MoveResult:
    if type(speed) is not Speed:
        raise Refused(f"speed must be a Speed, not {speed!r}.")
    if type(terrain) is not Difficulty:
        raise Refused(f"terrain must be a Difficulty, not {terrain!r}.")
    if (type(move) is not int and type(move) is not Fraction) or move < 0:
        raise Refused(f"move must be 0 m or more, not {move!r}.")
    if type(skill) is not Code:
        raise Refused(f"skill must be a Code, not {skill!r}.")
    if type(maneuverability) is not Code:
        raise Refused(f"maneuverability must be a Code, not {maneuverability!r}.")
    if number is not None and type(number) is not int:
        raise Refused(f"number must be a whole number, not {number!r}.")
    if type(maneuver) is not int or maneuver < 0:
        raise Refused(f"maneuver must be 0 or more, not {maneuver!r}.")
    if type(other_actions) is not int or other_actions < 0:
        raise Refused(f"other_actions must be 0 or more, not {other_actions!r}.")
    if type(penalty) is not Code or penalty < NO_DICE:
        raise Refused(f"penalty must be 0D or more, not {penalty!r}.")
    if type(obstacle) is not bool:
        raise Refused(f"obstacle must be True or False, not {obstacle!r}.")
    if rolled and not _ROLLS.issuperset(rolled):
        raise Refused(f"The only roll is total, not {', '.join(rolled.keys() - _ROLLS)}.")

    if other_actions and speed is _ALL_OUT:
        raise Refused("All-Out allows no other action.")
    if previous is not None:
        if type(previous) is not Speed:
            raise Refused(f"previous must be a Speed, not {previous!r}.")
        if abs(STEPS[speed] - STEPS[previous]) > 1:
            raise Refused(f"{previous.value} to {speed.value} takes more than a round.")

    # The distance attempted is `length / parts`, and is divided once, at the end.
    length, parts = move * HALF_MOVES[speed], 2
    if wanted is not None:
        if type(wanted) is not int and type(wanted) is not Fraction:
            raise Refused(f"wanted must be a length, not {wanted!r}.")
        if not 2 * wanted <= length <= 4 * wanted:
            raise Refused(f"{speed.value} covers half to all of its distance, not {wanted} m.")
        length, parts = wanted, 1
    if stunt is not None:
        if type(stunt) is not Stunt:
            raise Refused(f"stunt must be a Stunt, not {stunt!r}.")
        least, most = MODIFIERS[stunt]
        if not least <= maneuver <= most:
            raise Refused(f"{stunt.value} cannot have a modifier of {maneuver}.")
        if stunt is Stunt.ROTATE and STEPS[speed] > STEPS[Speed.CRUISING]:
            raise Refused("Rotate needs Cruising or slower.")
        if stunt is Stunt.BOOTLEGGER_TURN:
            parts *= 2

    must_roll, is_action, level, extra, lowest, highest = CHECKS[speed][terrain]
    if number is None:
        number = highest or lowest
    elif number < lowest or (highest and number > highest):
        raise Refused(f"{level.value} cannot have the number {number}.")

    target = pilot_dice = total = None
    missed_by = 0
    if must_roll or maneuver:
        is_action = True
        target = number + extra + maneuver
        dice = skill.dice + maneuverability.dice - other_actions - penalty.dice
        pips = skill.pips + maneuverability.pips - penalty.pips
        pilot_dice = Code(dice, pips) if dice > 0 or (dice == 0 and pips > 0) else NO_DICE
        if rolled:
            total = rolled["total"]
            if type(total) is not int:
                raise Refused(f"total must be a whole number, not {total!r}.")
        else:
            throw = rng.randint if rng else randint
            total = sum(throw(1, 6) for _ in range(pilot_dice.dice)) + pilot_dice.pips
        if total < target:
            missed_by = target - total

    outcome, divisor, penalty_now, penalty_next = _BY_MISS[missed_by if missed_by < 21 else 21]
    if outcome is _MINOR_COLLISION and not obstacle:
        outcome, divisor = _SPIN, 4
    distance: Number | None = None
    if divisor:
        parts *= divisor
        distance = Fraction(length, parts) if length % parts else length // parts
    return MoveResult(
        level,
        target,
        pilot_dice,
        total,
        missed_by,
        outcome,
        distance,
        penalty_now,
        penalty_next,
        outcome is _SPIN,
        is_action,
    )
