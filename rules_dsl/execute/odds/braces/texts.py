"""The exact chance of each text that a cell can come to, up to some length."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from rules_dsl.chances.budget import TooLarge
from rules_dsl.chances.totals import Spread
from rules_dsl.execute.odds.braces.picks import BETWEEN, Braces, Node, Rolls

_ONCE = Spread({1: 1}, 1)


def texts_of(braces: Braces, node: Node, room: float) -> dict[str, Fraction]:
    if (key := ("texts", room)) not in node.known:
        node.known[key] = None
        try:
            node.known[key] = _own_texts(braces, node, room)
        except TooLarge:
            del node.known[key]
            raise
    if node.known[key] is None or not node.outcomes:
        raise braces.too_large(
            "these braces have no end of texts to test",
            "Supply their dice with `rolled braces = […]`, or test `total` or another column.",
        )
    found: dict[str, Fraction] = node.known[key]
    return found


def _own_texts(braces: Braces, node: Node, room: float) -> dict[str, Fraction]:
    found, again = dict[str, Fraction](), Fraction(0)
    for chance, parts, _ in node.outcomes:
        if parts is None:
            continue
        if [part for part in parts if part != ""] == [Rolls(_ONCE, node)]:
            again += chance
        elif (left := room - sum(len(part) for part in parts if isinstance(part, str))) >= 0:
            texts = {"": chance}
            for part in parts:
                texts = _joined(braces, texts, _of_part(braces, part, left), "", room)
            _add_to(found, texts, 1)
    return {text: chance / (1 - again) for text, chance in found.items()}


def _of_part(braces: Braces, part: Any, room: float) -> dict[str, Fraction]:
    if isinstance(part, str):
        return {part: Fraction(1)}
    if type(part) is not Rolls:
        weights, denominator, _ = braces.calculation.throws.total(part)
        return {str(total): Fraction(w, denominator) for total, w in weights.items()}
    (weights, denominator, _), one = part.times, texts_of(braces, part.node, room)
    found = {"": Fraction(sum(w for n, w in weights.items() if n < 1), denominator)}
    texts = one
    for count in range(1, max(weights) + 1):
        texts = texts if count == 1 else _joined(braces, texts, one, BETWEEN, room)
        _add_to(found, texts, Fraction(weights.get(count, 0), denominator))
    return found


def _joined(
    braces: Braces,
    first: dict[str, Fraction],
    second: dict[str, Fraction],
    between: str,
    room: float,
) -> dict[str, Fraction]:
    budget, found = braces.calculation.budget, dict[str, Fraction]()
    for start, chance in first.items():
        budget.spend(len(second) * (10 + len(start) // 16))
        ends = {start + between + end: each for end, each in second.items()}
        _add_to(found, {text: each for text, each in ends.items() if len(text) <= room}, chance)
        budget.hold(len(found))
    return found


def _add_to(found: dict[str, Fraction], texts: dict[str, Fraction], share: Fraction | int) -> None:
    for text, chance in texts.items():
        found[text] = found.get(text, 0) + share * chance
