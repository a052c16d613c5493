"""The range engine against its source text, restated here without reading the rule file."""

from itertools import count, product

import pytest
from support import RULESETS

import rules_dsl

REACH = {
    "Dock": 5000,
    "Ram": 5000,
    "Fire Weapons": 100_000,
    "Hail": 100_000,
    "Vehicle Scan": 100_000,
}
KILOMETRES = {"Short": 50_000, "Significant": 100_000}

SPACE_MOVES = {
    "Short": {"distance": 50_000, "hexes": 5, "on_foot": None},
    "Significant": {"distance": 100_000, "hexes": 10, "on_foot": None},
}
SURFACE_MOVES = {
    "Short": {"distance": None, "hexes": None, "on_foot": 10},
    "Significant": {"distance": None, "hexes": None, "on_foot": 20},
}


@pytest.fixture(scope="module")
def ranges():
    return rules_dsl.load(RULESETS / "range_vehicles.rules").engine


def test_the_sets_have_the_names_and_order_of_the_text(ranges):
    assert list(map(str, ranges.Craft)) == ["Starship", "Shuttle", "Speeder", "Ground Vehicle"]
    assert list(map(str, ranges.Setting)) == ["Space", "Surface"]
    assert list(map(str, ranges.Action)) == list(REACH)
    assert list(map(str, ranges.Stride)) == list(KILOMETRES)
    assert list(map(str, ranges.SurfaceRange)) == ["Melee", "Nearby", "Beyond"]


@pytest.mark.parametrize("action", REACH)
def test_every_action_at_the_edges_of_each_range_in_space(ranges, action):
    edges = {"Close": (0, 5000), "Long": (5000.5, 100_000), "Beyond": (100_000.5, 10**9)}
    for name, distances in edges.items():
        for distance in distances:
            expected = {"range": name, "allowed": distance <= REACH[action]}
            assert ranges.space_action(action, distance).as_dict() == expected


@pytest.mark.parametrize("action", REACH)
def test_every_action_at_each_range_on_a_surface(ranges, action):
    allowed = [ranges.surface_action(action, at).allowed for at in ("Melee", "Nearby", "Beyond")]
    assert allowed == [True, action not in ("Dock", "Ram"), False]


@pytest.mark.parametrize(
    ("craft", "setting", "moves"),
    [
        ("Starship", "Space", SPACE_MOVES),
        ("Starship", "Surface", SPACE_MOVES),
        ("Shuttle", "Space", SPACE_MOVES),
        ("Shuttle", "Surface", SURFACE_MOVES),
        ("Speeder", "Surface", SURFACE_MOVES),
        ("Ground Vehicle", "Surface", SURFACE_MOVES),
    ],
)
def test_every_move_with_and_without_a_push(ranges, craft, setting, moves):
    for stride in KILOMETRES:
        assert ranges.move(craft, setting, stride).as_dict() == moves[stride]
        assert ranges.move(craft, setting, stride, True).as_dict() == moves["Significant"]


@pytest.mark.parametrize(
    ("craft", "stride"), list(product(["Speeder", "Ground Vehicle"], KILOMETRES))
)
def test_surface_craft_cannot_move_in_space(ranges, craft, stride):
    with pytest.raises(ranges.Refused, match=f"{craft} cannot move in Space"):
        ranges.move(craft, "Space", stride)


@pytest.mark.parametrize(
    ("vehicle", "runner", "moves"),
    [
        ("Short", "Short", 10),
        ("Short", "Significant", 5),
        ("Significant", "Significant", 10),
        ("Significant", "Short", 20),
    ],
)
def test_catching_up_on_foot(ranges, vehicle, runner, moves):
    assert ranges.catch_up(vehicle_stride=vehicle, runner_stride=runner).moves == moves


@pytest.mark.parametrize(("action", "stride"), list(product(REACH, KILOMETRES)))
def test_an_approach_takes_as_many_moves_as_flying_it_would(ranges, action, stride):
    for distance in (edge + nudge for edge in range(0, 305_000, 5000) for nudge in (0, 0.5)):
        flown = next(n for n in count() if distance - n * KILOMETRES[stride] <= REACH[action])
        assert ranges.approach(distance, action, stride).moves == flown


def test_a_negative_distance_is_refused(ranges):
    with pytest.raises(ranges.Refused, match="distance"):
        ranges.space_action("Dock", -1)
    with pytest.raises(ranges.Refused, match="distance"):
        ranges.approach(-1, "Dock", "Short")


@pytest.mark.parametrize(
    ("distance", "name"),
    [
        ("3000 mi", "Close"),
        ("3001 mi", "Long"),
        ("60000 mi", "Long"),
        ("60001 mi", "Beyond"),
        ("10 hex", "Long"),
        ("11 hex", "Beyond"),
    ],
)
def test_miles_and_hexes(ranges, distance, name):
    assert str(ranges.space_action("Hail", distance).range) == name
