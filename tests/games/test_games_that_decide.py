"""The shipped rules that decide, against solvers that restate the sources and the rulings."""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from support import RULESETS, passes, rules
from test_many_rounds import THROWS, game, moves

SPEEDS = ["Stopped", "Cautious", "Cruising", "High Speed", "All-Out"]
METRES = [0, 100, 200, 400, 800]  # for Move 200

# The number to reach at each speed. With no roll, it is 0.
TARGETS = {"Moderate": [0, 0, 0, 15, 20], "Difficult": [0, 15, 20, 30, 31]}

MULTIPLIERS = {1: 1, 2: 2, 3: 4, 4: 6, 5: 8}
DC_TO_ENTER = {2: 25, 3: 50, 4: 75, 5: 100}


def holds(base, run, figure, expected):
    passes(f"""
        ruleset "Deciding"
          extends "{base}"
        example "The figure"
          run {run}
          expect {figure} is {expected}
    """)


def printed(name, title, folder):
    """The rows of a table on the cheat sheet, each a dict by header."""
    assert rules("build", RULESETS / f"{name}.rules", "--out", folder).exit_code == 0
    card = (folder / f"{name}.md").read_text("utf-8").split(f"### {title}")[1].split("\n#")[0]
    lines = [line.strip("|").split("|") for line in card.splitlines() if line.startswith("|")]
    headers, _, *rows = ([cell.strip() for cell in line] for line in lines)
    return [dict(zip(headers, row, strict=True)) for row in rows]


def look_up(rows, column, facts):
    """Read a printed strategy as a GM would. Exactly one row must fit."""

    def rank(text):
        return SPEEDS.index(text) if text in SPEEDS else int(text.removesuffix(" m"))

    def fits(cell, fact):
        ends = cell.replace("–", " to ").split(" to ")
        return cell == "any" or rank(ends[0]) <= rank(str(fact)) <= rank(ends[-1])

    (row,) = (r for r in rows if all(fits(r[key], facts[key]) for key in r if key != column))
    return row[column]


def within_a_step(speed):
    return range(max(speed - 1, 0), min(speed + 2, len(SPEEDS)))


class Chase:
    """The quarry's chance to get away. A pilot is a speed and what their last move left."""

    def __init__(self, dice, terrain, name="d6_vehicles", options=within_a_step):
        self.dice, self.targets, self.options = dice, TARGETS[terrain], options
        self.moves = cache(lambda *move: moves(THROWS[name], *move).items())
        self.best = cache(self.best)

    def best(self, side, rounds, gap, pilots):
        speed, carried = pilots[side]
        options = [speed] if carried == "lost move" else self.options(speed)
        return (max, min)[side](self.at(own, side, rounds, gap, pilots) for own in options)

    def at(self, speed, side, rounds, gap, pilots):
        away = Fraction()
        for (share, left), chance in self.moves(
            self.dice[side], self.targets[speed], pilots[side][1]
        ):
            if share is None:
                away += chance * side  # a collision loses the chase
            elif side == 0:
                wider = gap + share * METRES[speed]
                away += chance * self.best(1, rounds, wider, ((speed, left), pilots[1]))
            elif (less := gap - share * METRES[speed]) > 0:
                after = pilots[0], (speed, left)
                away += chance * (self.best(0, rounds - 1, less, after) if rounds > 1 else 1)
        return away


@pytest.mark.parametrize(
    ("name", "dice", "terrain", "start", "lead", "rounds"),
    [
        ("d6_vehicles", (5, 5), "Moderate", "High Speed", 200, 2),
        ("d6_vehicles", (4, 3), "Moderate", "Cruising", 300, 3),
        ("d6_vehicles", (6, 7), "Difficult", "Stopped", 100, 3),
        ("d6_wild_die", (4, 5), "Moderate", "All-Out", 400, 2),
    ],
)
def test_a_chase_with_both_pilots_at_their_best(name, dice, terrain, start, lead, rounds):
    away = Chase(dice, terrain, name).best(0, rounds, lead, ((SPEEDS.index(start), None),) * 2)
    assert 0 < away < 1
    pilots = ", ".join(f"driver(Patrol, dice = {own}D, speed = {start})" for own in dice)
    run = f"open_chase({pilots}, {terrain}, {lead} m, {rounds})"
    aim = "for most gets_away against pursue_at"
    holds(name, f"{run} {aim}", "chance(gets_away)", f"percent({100 * away})")


def test_pilots_who_are_not_asked_keep_their_speed():
    inputs = {"quarry": "Novice", "pursuer": "Patrol", "terrain": "Moderate", "lead": 300}
    away = Chase((3, 5), "Moderate", options=lambda speed: [speed]).best(
        0, 5, 300, ((3, None),) * 2
    )
    assert game("d6_vehicles").odds("open_chase", "gets_away", inputs)[True] == away


@pytest.mark.parametrize("decision", ["flee_at", "pursue_at"])
def test_speed_changes_by_one_step_a_round(decision):
    for last, wanted in product(SPEEDS, SPEEDS):
        pilot = {"driver": "Patrol", "speed": last}
        call = pilot, pilot, "Very Easy", 5000, 1
        chase, chosen = game("d6_vehicles").engine.open_chase, {decision: [wanted]}
        if abs(SPEEDS.index(last) - SPEEDS.index(wanted)) <= 1:
            result = chase(*call, chosen=chosen)
            speed = result.quarry_speed if decision == "flee_at" else result.pursuer_speed
            assert str(speed) == wanted
        else:
            with pytest.raises(game("d6_vehicles").engine.Refused, match="is no option"):
                chase(*call, chosen=chosen)


def test_a_pilot_who_spins_picks_no_speed_for_the_lost_move():
    """All-Out needs 20, so a 10 spins after 200 m. High Speed then covers 400 m."""
    result = game("d6_vehicles").engine.open_chase(
        *("Patrol", "Patrol", "Moderate", 1000, 3),
        chosen={"flee_at": ["All-Out", "High Speed"]},
        rolled={"flight.pilot.total": [10, 15], "pursuit.pilot.total": [15, 15, 15]},
    )
    assert (str(result.quarry_speed), result.gap) == ("High Speed", 1000 + 600 - 1200)


@pytest.mark.parametrize("name", THROWS)
def test_the_printed_speeds_are_the_pursuers_best(name, tmp_path):
    rows = printed(name, "The pursuer's best speed", tmp_path)
    solver, used = Chase((5, 5), "Moderate", name), set()
    leaves = {"Slip": "penalty", "Spin": "lost move"}

    def from_the_sheet(name, options, usual, known):
        rounds, gap = known["rounds_left"], known["gap"]
        facts = {"Rounds left": rounds, "Gap": gap, "Pursuer speed": known["pursuer_speed"]}
        answer = look_up(rows, "Pursue at", facts)
        pilots = tuple(
            (SPEEDS.index(str(known[f"{who}_speed"])), leaves.get(str(known[f"{who}_carries"])))
            for who in ("quarry", "pursuer")
        )
        place = 1, rounds, gap, pilots
        assert solver.at(SPEEDS.index(answer), *place) == solver.best(*place), known
        used.add(answer)
        return answer

    cruiser = {"driver": "Patrol", "speed": "Cruising"}
    totals = [20, 15, 10, 5]  # between them, a clean move, a Slip and a Spin at both top speeds
    flights = [(SPEEDS[a], SPEEDS[b]) for a in within_a_step(2) for b in within_a_step(a)]
    for speeds, first, second, pursuit in product(flights, totals, totals, totals):
        game(name).engine.open_chase(
            *(cruiser, cruiser, "Moderate", 500, 2),
            chosen={"flee_at": list(speeds)},
            rolled={"flight.pilot.total": [first, second], "pursuit.pilot.total": [pursuit]},
            chooser=from_the_sheet,
        )
    assert used == {"Cruising", "High Speed", "All-Out"}


def tp_by_option(paces, bonus, top_gear=5):
    """The mean TP that each option leads to, by gear and paces to go, by value iteration."""
    least, found = dict.fromkeys(product(MULTIPLIERS, range(paces + 1)), 0.0), {}
    for to_go, _, gear in product(range(1, paces + 1), range(200), range(1, top_gear + 1)):
        lower = least[max(gear - 1, 1), to_go]
        after = {"Drive": least[gear, max(to_go - MULTIPLIERS[gear], 0)]}
        if gear > 1:
            after["Shift Down"] = lower
        if gear < top_gear:
            up = sum(roll + bonus >= DC_TO_ENTER[gear + 1] for roll in range(1, 101)) / 100
            after["Shift Up"] = up * least[gear + 1, to_go] + (1 - up) * lower
        found[gear, to_go] = {option: 1 + tp for option, tp in after.items()}
        least[gear, to_go] = 1 + min(after.values())
    return found


@pytest.mark.parametrize(
    ("paces", "bonus", "start", "top_gear"),
    [(3, 0, 1, 5), (30, 0, 1, 5), (45, 25, 1, 5), (40, 75, 2, 5), (40, 75, 1, 3), (9, -30, 4, 4)],
)
def test_the_fewest_tp_for_a_journey(paces, bonus, start, top_gear):
    tp = min(tp_by_option(paces, bonus, top_gear)[start, paces].values())
    run = f"journey({paces * 10} m, 10 m, {start}, {top_gear}, {bonus}%) for least tp"
    holds("gear_vehicles", run, "round(average(tp) * 1000000)", round(tp * 1_000_000))


@pytest.mark.parametrize(
    ("bonus", "top_gear", "gear"), [(-26, 5, 1), (0, 5, 3), (24, 5, 3), (25, 5, 4), (50, 2, 2)]
)
def test_the_usual_driver_shifts_while_the_check_is_likely_to_pass(bonus, top_gear, gear):
    result = game("gear_vehicles").engine.journey(
        240, 10, top_gear=top_gear, bonus=f"{bonus}%", rolled={"shift.check": ["100%"] * 4}
    )
    assert (result.gear, result.tp) == (gear, gear - 1 + 24 // MULTIPLIERS[gear])


def test_shifting_down_costs_a_tp_and_takes_no_check():
    chosen = {"next": ["Shift Down", "Drive"]}
    result = game("gear_vehicles").engine.journey(40, 10, start=4, chosen=chosen)
    assert (result.gear, result.tp, result.to_go) == (3, 2, 0)


@pytest.mark.parametrize(
    ("start", "option", "message"),
    [(1, "Shift Down", "no option"), (3, "Shift Up", "no option"), (4, "Drive", "no gear above 3")],
)
def test_a_journey_stays_within_the_gears(start, option, message):
    with pytest.raises(game("gear_vehicles").engine.Refused, match=message):
        game("gear_vehicles").engine.journey(100, 10, start, top_gear=3, chosen={"next": [option]})


def test_the_printed_shifts_are_the_best(tmp_path):
    rows, tp = printed("gear_vehicles", "When to shift up", tmp_path), tp_by_option(60, 25)
    met = set()

    def from_the_sheet(name, options, usual, known):
        answer = look_up(rows, "Next", {"Gear": known["gear"], "To go": known["to_go"]})
        place = known["gear"], known["to_go"] // 10
        assert tp[place][answer] == pytest.approx(min(tp[place].values())), place
        met.add(place)
        return answer

    journey = game("gear_vehicles").engine.journey
    for gear, paces in tp:
        journey(paces * 10, 10, gear, properties=["Open"], chooser=from_the_sheet)
    assert met == set(tp)
