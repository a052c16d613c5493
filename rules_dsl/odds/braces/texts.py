"""The exact chance of each text that a cell can come to, up to some length."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from rules_dsl.odds.braces.picks import BETWEEN, Braces, Node, Rolls
from rules_dsl.probability.budget import TooLarge
from rules_dsl.probability.linear import solution


def texts_of(braces: Braces, node: Node, room: float) -> dict[str, Fraction]:
    if (key := ("texts", room)) not in node.known:
        node.known[key] = None
        try:
            node.known[key] = _own_texts(braces, node, room)
        except TooLarge:
            del node.known[key]
            raise
    if node.known[key] is None:
        raise _endless(braces)
    found: dict[str, Fraction] = node.known[key]
    return found


def _own_texts(braces: Braces, node: Node, room: float) -> dict[str, Fraction]:
    found = dict[str, Fraction]()
    for other, visits in _visits(braces, node).items():
        for chance, parts, _ in other.outcomes:
            if rolls := _only_rolls(parts):
                weights = {n: weight for n, weight in rolls.times.weights.items() if n != 1}
                parts = [Rolls(rolls.times._replace(weights=weights), rolls.node)]
            if parts is None or (left := room - sum(len(p) for p in parts if type(p) is str)) < 0:
                continue
            texts = {"": chance}
            for part in parts:
                texts = _joined(braces, texts, _of_part(braces, part, left), "", room)
            _add_to(found, texts, visits)
    return found


def _only_rolls(parts: list[Any] | None) -> Rolls | None:
    said = [part for part in parts or () if part != ""]
    return said[0] if len(said) == 1 and type(said[0]) is Rolls else None


def _visits(braces: Braces, start: Node) -> dict[Node, Fraction]:
    """The expected visits to each roll, through rows that are only one other roll."""
    nodes, rows = [start], {start: {0: Fraction(1)}}
    for place, node in enumerate(nodes):
        if not node.outcomes:
            raise _endless(braces)
        for chance, parts, _ in node.outcomes:
            if (rolls := _only_rolls(parts)) and (once := rolls.times.weights.get(1)):
                if rolls.node not in rows:
                    rows[rolls.node] = {len(nodes): Fraction(1)}
                    nodes.append(rolls.node)
                row = rows[rolls.node]
                row[place] = row.get(place, 0) - chance * once / rolls.times.denominator
    given = [Fraction(node is start) for node in nodes]
    found = solution(list(rows.values()), given, braces.calculation.budget)
    return dict(zip(nodes, found, strict=True))


def _endless(braces: Braces) -> TooLarge:
    return braces.too_large(
        "these braces have no end of texts to test",
        "Supply their dice with `rolled braces = […]`, or test `total` or another column.",
    )


def _of_part(braces: Braces, part: Any, room: float) -> dict[str, Fraction]:
    if isinstance(part, str):
        return {part: Fraction(1)}
    if type(part) is not Rolls:
        weights, denominator, _ = braces.calculation.throws.total(part)
        return {str(total): Fraction(w, denominator) for total, w in weights.items()}
    weights, denominator, _ = part.times
    found = {"": Fraction(sum(w for n, w in weights.items() if n < 1), denominator)}
    fewest = min((count for count in weights if count > 0), default=0)
    if not fewest or (each := room - (fewest - 1) * len(BETWEEN)) < 0:
        return found
    texts = one = texts_of(braces, part.node, each)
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
