"""The gear engine against its rulebook chapter, restated here without reading the rule file."""

from fractions import Fraction
from itertools import product

import pytest
from support import RULESETS

import rules_dsl

GEARS = range(1, 6)

# The DC in gear 2, the DC above it, and the degrees turned.
MANOEUVRES = {
    "Slight Turn": (None, 25, 45),
    "Sharp Turn": (25, 50, 90),
    "Brake": (50, 75, 0),
    "Sudden Brake": (75, 100, 0),
    "Drift": (50, 75, 90),
    "Stunt": (50, 75, 0),
    "Wheelie": (75, 100, 0),
}

GRAMS = {
    "Nano": 10,
    "Micro": 100,
    "Tiny": 10_000,
    "Small": 100_000,
    "Medium": 250_000,
    "Large": 500_000,
    "Huge": 2_500_000,
    "Colossal": 50_000_000,
    "Planetary": 1_250_000_000,
}

# Each with a word that its effect must mention.
PROPERTIES = {
    "Flight": "air",
    "Hovering": "land",
    "Swimming": "under water",
    "Floating": "liquid",
    "Covered": "Full Cover",
    "Inert": "explosion",
    "Carrier": "50%",
    "Open": "25%",
    "Unstable": "fling",
}


@pytest.fixture(scope="module")
def game():
    return rules_dsl.load(RULESETS / "gear_vehicles.rules")


@pytest.fixture(scope="module")
def gears(game):
    return game.engine


def rolling(check, rule, *inputs, **named):
    return rule(*inputs, **named, rolled={"check": check}).as_dict()


def test_the_sets_have_the_names_and_order_of_the_chapter(gears):
    assert list(map(str, gears.Manoeuvre)) == list(MANOEUVRES)
    assert list(map(str, gears.Size)) == list(GRAMS)
    assert list(map(str, gears.Property)) == list(PROPERTIES)
    for member in gears.Property:
        assert PROPERTIES[str(member)] in member.effect


def test_each_gear_multiplies_the_pace(gears):
    assert [gears.travel(gear, 7).distance for gear in GEARS] == [7, 14, 28, 42, 56]


@pytest.mark.parametrize("gear", [0, 6])
def test_there_are_five_gears(gears, gear):
    calls = [
        lambda: gears.travel(gear, 7),
        lambda: gears.shift_up(gear),
        lambda: gears.shift_down(gear),
        lambda: gears.perform("Drift", gear),
        lambda: gears.driver_action(gear),
    ]
    for call in calls:
        with pytest.raises(gears.Refused, match="gear"):
            call()


@pytest.mark.parametrize(
    ("gear", "dc", "fallback"), [(1, 25, 1), (2, 50, 1), (3, 75, 2), (4, 100, 3)]
)
def test_shifting_up(gears, gear, dc, fallback):
    for check, success, new_gear in [(dc, True, gear + 1), (dc - 1, False, fallback)]:
        expected = {"dc": dc, "check": check, "success": success, "new_gear": new_gear, "tp": 1}
        assert rolling(check, gears.shift_up, gear) == expected


@pytest.mark.parametrize(("gear", "top_gear"), list(product(GEARS, GEARS)))
def test_shifting_stops_at_the_top_gear(gears, gear, top_gear):
    if gear < top_gear:
        assert rolling(100, gears.shift_up, gear, top_gear)["new_gear"] == gear + 1
    else:
        with pytest.raises(gears.Refused, match=f"no gear above {top_gear}"):
            gears.shift_up(gear, top_gear)


def test_shifting_down_needs_no_check_and_stops_at_first(gears):
    for gear in GEARS[1:]:
        assert gears.shift_down(gear).as_dict() == {"new_gear": gear - 1, "tp": 1}
    with pytest.raises(gears.Refused, match="below 1"):
        gears.shift_down(1)


@pytest.mark.parametrize(
    ("bonus", "properties", "needed"),
    [(0, [], 50), (10, [], 40), (-10, [], 60), (0, ["Open"], 25), (10, ["Inert", "Open"], 15)]
    + [(0, [other], 50) for other in PROPERTIES if other != "Open"],
)
def test_bonuses_help_every_control_check_and_leave_its_dc_alone(gears, bonus, properties, needed):
    calls = [(gears.shift_up, 2, 5), (gears.perform, "Drift", 2), (gears.driver_action, 2, None)]
    for call, check in product(calls, [needed - 1, needed]):
        result = rolling(check, *call, bonus, properties)
        assert (result["dc"], result["check"], result["success"]) == (50, check, check == needed)


@pytest.mark.parametrize(("manoeuvre", "gear"), list(product(MANOEUVRES, GEARS[1:])))
def test_every_manoeuvre_in_every_higher_gear(gears, manoeuvre, gear):
    in_second, above, turn = MANOEUVRES[manoeuvre]
    dc = in_second if gear == 2 else above
    new_gear = {"Sharp Turn": gear - 1, "Brake": 1, "Sudden Brake": 1}.get(manoeuvre, gear)
    passed = {"success": True, "new_gear": new_gear, "turn": turn, "stalled": False}
    assert rolling(dc or 1, gears.perform, manoeuvre, gear) == {"dc": dc, "check": dc} | passed
    if dc:
        failed = {"check": dc - 1, "success": False, "new_gear": 1, "turn": 0, "stalled": True}
        assert rolling(dc - 1, gears.perform, manoeuvre, gear) == {"dc": dc} | failed


@pytest.mark.parametrize("manoeuvre", MANOEUVRES)
def test_first_gear_allows_only_the_two_turns(gears, manoeuvre):
    if manoeuvre.endswith("Turn"):
        assert gears.perform(manoeuvre, 1).as_dict() == {
            "dc": None,
            "check": None,
            "success": True,
            "new_gear": 1,
            "turn": MANOEUVRES[manoeuvre][2],
            "stalled": False,
        }
    else:
        with pytest.raises(gears.Refused, match="gear 2 or higher"):
            gears.perform(manoeuvre, 1)


@pytest.mark.parametrize(("gear", "base_dc"), list(product(GEARS, [0, 25, 75])))
def test_a_drivers_action_with_a_dc_ignores_open_and_never_stalls(gears, gear, base_dc):
    for success in (True, False):
        check = base_dc + (20 if success else 19)
        assert rolling(check, gears.driver_action, gear, base_dc, 30, ["Open"]) == {
            "dc": base_dc + 50,
            "check": check,
            "success": success,
            "new_gear": gear,
            "stalled": False,
        }


@pytest.mark.parametrize("gear", GEARS)
def test_a_drivers_action_without_a_dc_can_stall(gears, gear):
    passed = {"dc": 50, "check": 50, "success": True, "new_gear": gear, "stalled": False}
    failed = {"dc": 50, "check": 49, "success": False, "new_gear": 1, "stalled": True}
    assert rolling(50, gears.driver_action, gear) == passed
    assert rolling(49, gears.driver_action, gear) == failed


@pytest.mark.parametrize(
    ("fall", "weight", "reduction", "target", "vehicle", "occupant"),
    [
        (20, 8, 0, 28, 10, 10),
        (20, 8, 5, 28, 7, 8),
        (20, 8, 19, 28, 0, 1),
        (20, 8, 20, 28, 0, 0),
        (20, 8, 50, 28, 0, 0),
        (0, 8, 0, 8, 0, 0),
    ],
)
def test_collision_damage(gears, fall, weight, reduction, target, vehicle, occupant):
    assert gears.collision(fall, weight, reduction).as_dict() == {
        "target_damage": target,
        "vehicle_damage": vehicle,
        "occupant_damage": occupant,
    }


@pytest.mark.parametrize(("size", "grams"), GRAMS.items())
def test_storage(gears, size, grams):
    limit = Fraction(grams, 1000)
    assert gears.storage(size).limit == gears.storage(size, ["Open"]).limit == limit
    assert gears.storage(size, ["Carrier"]).limit == limit * 3 / 2
    assert gears.stow(size, limit).fits
    assert not gears.stow(size, f"{grams + 1} g").fits
    assert gears.stow(size, f"{grams + 1} g", ["Carrier"]).fits
    assert not gears.stow(size, limit, loose_liquid=True).fits


def test_leaving_is_safe_after_a_round_at_rest(gears):
    assert gears.leave_vehicle(0, 20, 8).as_dict() == {"safe": False, "damage": 28}
    assert gears.leave_vehicle(1, 20, 8).as_dict() == {"safe": True, "damage": 0}


def test_a_passenger_is_hindered_only_against_those_outside(gears):
    assert gears.passenger_attack(60).to_hit == 35
    assert gears.passenger_attack(60, target_outside=False).to_hit == 60


@pytest.mark.parametrize("cover", ["Exposed", "Partial Cover", "Full Cover"])
def test_who_takes_a_hit(gears, cover):
    def hit(**inputs):
        result = gears.take_hit(cover, **inputs)
        return result.hits_vehicle, result.hits_occupant

    assert hit() == ((True, False) if cover == "Full Cover" else (False, True))
    assert hit(properties=["Covered"]) == (True, False)
    assert hit(area_effect=True) == hit(area_effect=True, properties=["Covered"]) == (True, True)


def test_being_flung_from_an_open_vehicle(gears):
    stays = {"dc": 60, "check": 50, "flung": False, "fall": 0}
    flies = {"dc": 60, "check": 59, "flung": True, "fall": 120}
    assert rolling(50, gears.flung_from_open, 4, 10, bonus=10) == stays
    assert rolling(59, gears.flung_from_open, 4, 10) == flies


def test_being_flung_from_an_unstable_vehicle(gears):
    stays = {"dc": 75, "check": 65, "flung": False, "prone": False}
    flies = {"dc": 75, "check": 74, "flung": True, "prone": True}
    assert rolling(65, gears.flung_from_unstable, bonus=10) == stays
    assert rolling(74, gears.flung_from_unstable) == flies


def test_hovering(gears):
    assert gears.hover(5).as_dict() == {"new_height": 5, "difficult_terrain": False}
    assert gears.hover(5, "Water").as_dict() == {"new_height": 4, "difficult_terrain": True}
    assert gears.hover(30, "Chasm", 3).as_dict() == {"new_height": 27, "difficult_terrain": False}
    assert gears.hover(2, "Water", 3).new_height == 0
    with pytest.raises(gears.Refused, match="at most 5 m"):
        gears.hover(5.5)


def test_a_wheelie_doubles_a_jump(gears):
    assert (gears.jump(6).jumped, gears.jump(6, wheelie=True).jumped) == (6, 12)


@pytest.mark.parametrize(("bonus", "passes"), [(0, 26), (10, 36), (73, 99), (74, 100)])
def test_the_odds_of_a_check_at_75(game, bonus, passes):
    odds = game.odds("perform", "success", {"manoeuvre": "Drift", "gear": 3, "bonus": bonus})
    assert odds[True] == Fraction(passes, 100)
