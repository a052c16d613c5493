"""The generated D6 `move`, beside one written by hand and one in zen-engine."""

from collections.abc import Callable, Iterable
from enum import Enum
from fractions import Fraction
from random import Random
from types import ModuleType
from typing import Any

import rules_dsl
from benchmarks import move_by_hand
from benchmarks.move_by_hand import NO_DICE, Code, Difficulty, Speed, Stunt
from benchmarks.table import Row, as_fast, at_most, duration
from benchmarks.timing import Contender, medians, require_same

# Every input of `move` in its order, in the types of the hand-written version, and then `rolled`.
Call = dict[str, Any]

REFUSED = "refused"


def mixed_calls(count: int = 1000) -> list[Call]:
    """Rounds of play at every speed on every terrain. Some ask for what the rules refuse."""
    rng = Random(1)
    return [_a_round(rng) for _ in range(count)]


def _a_round(rng: Random) -> Call:
    def sometimes(share: float, values: Iterable[Any], usual: Any = None) -> Any:
        return rng.choice(list(values)) if rng.random() < share else usual

    speed = rng.choices(list(Speed), weights=[1, 4, 4, 4, 4])[0]
    terrain = rng.choice(list(Difficulty))
    *_, lowest, highest = move_by_hand.CHECKS[speed][terrain]
    move = rng.choice([25, 30, 70, 80, 105, 200, 350])
    full = move * move_by_hand.HALF_MOVES[speed] // 2
    maneuver = sometimes(0.2, range(1, 21), 0)
    return {
        "speed": speed,
        "terrain": terrain,
        "move": move,
        "skill": Code(rng.randint(2, 9), rng.randint(0, 2)),
        "maneuverability": Code(rng.randint(0, 3), rng.randint(0, 2)),
        "number": sometimes(0.7, range(lowest, (highest or 40) + 1)),
        "maneuver": maneuver,
        "other_actions": sometimes(0.2, [1, 2], 0),
        "penalty": sometimes(0.15, [Code(1), Code(3)], NO_DICE),
        "previous": sometimes(0.3, Speed),
        "wanted": sometimes(0.15, range(full * 2 // 5, full + 1)),
        "obstacle": rng.random() < 0.8,
        "stunt": sometimes(0.5 if maneuver else 0, Stunt),
        "rolled": {"total": rng.randint(5, 40)},
    }


def in_types_of(engine: ModuleType, call: Call) -> Call:
    def converted(value: Any) -> Any:
        if isinstance(value, Enum):
            return getattr(engine, type(value).__name__)(value.value)
        return engine.Code(*value) if isinstance(value, Code) else value

    return {name: converted(value) for name, value in call.items()}


def answer(engine: ModuleType, call: Call) -> Any:
    """Each output's type and value, in a form that does not depend on the module."""
    try:
        result = engine.move(**in_types_of(engine, call))
    except engine.Refused:
        return REFUSED
    return {
        name: (type(value).__name__, value.value if isinstance(value, Enum) else value)
        for name, value in result._asdict().items()
    }


def _as_json(found: Any) -> Any:
    """JSON has arrays for codes, and doubles, which hold these halves and quarters exactly."""
    if found == REFUSED:
        return REFUSED
    return {
        name: list(value) if kind == "Code" else float(value) if type(value) is Fraction else value
        for name, (kind, value) in found.items()
    }


def _calling(engine: ModuleType, calls: list[Call]) -> Callable[[], None]:
    move = engine.move
    arguments = [tuple(in_types_of(engine, call).values()) for call in calls]

    def run() -> None:
        # Spelled out, because `move(**call)` adds a cost to both sides that hides their difference.
        for a, b, c, d, e, f, g, h, i, j, k, m, n, rolled in arguments:
            move(a, b, c, d, e, f, g, h, i, j, k, m, n, rolled=rolled)

    return run


def _deciding(decide: Callable[[Call], Any], contexts: list[Call]) -> Callable[[], None]:
    def run() -> None:
        for context in contexts:
            decide(context)

    return run


def rows() -> list[Row]:
    from benchmarks import move_in_zen

    engine, decisions = rules_dsl.load("d6_vehicles").engine, move_in_zen.decisions()
    calls = []
    for call in mixed_calls():
        ours = answer(engine, call)
        require_same(f"move {call}", {"rules-dsl": ours, "by hand": answer(move_by_hand, call)})
        for decide in decisions.values():
            result = decide(move_in_zen.context(call))["result"]
            outputs = {name: result.get(name) for name in move_by_hand.MoveResult._fields}
            theirs = outputs if result["allowed"] else REFUSED
            require_same(f"move {call}", {"rules-dsl": _as_json(ours), "zen-engine": theirs})
        if ours != REFUSED:
            calls.append(call)

    contexts = [move_in_zen.context(call) for call in calls]
    runs = [_calling(engine, calls), _calling(move_by_hand, calls)]
    runs += [_deciding(decide, contexts) for decide in decisions.values()]
    generated, by_hand, *zen = (t / len(calls) for t in medians(*map(Contender, runs), rounds=21))
    work, own = "D6 `move`, typed inputs, roll supplied", duration(generated)
    return [
        Row(work, own, f"by hand {duration(by_hand)}", at_most(1.8, generated / by_hand)),
        *(
            Row("The same", own, f"zen-engine, {way} {duration(t)}", as_fast(50, t / generated))
            for way, t in zip(decisions, zen, strict=True)
        ),
    ]
