"""The exact distribution of the total of some dice, in whole weights over one denominator."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import repeat
from math import comb, gcd, lcm
from struct import pack, unpack
from typing import Any, NamedTuple

from rules_dsl.probability.budget import Budget
from rules_dsl.runtime import MOST_EXPLOSIONS, DiceTerm


class Distribution(NamedTuple):
    """Each value's chance is its weight over `denominator`. What is missing has been refused.

    `endless` is the chance, among those, of a loop that never ends.
    """

    weights: dict[Any, int]
    denominator: int
    endless: int | Fraction = 0

    def reduced(self) -> "Distribution":
        shared = gcd(self.denominator, *self.weights.values())
        if shared == 1:
            return self
        weights = {value: weight // shared for value, weight in self.weights.items()}
        return Distribution(weights, self.denominator // shared, self.endless)


def distribution_of(chances: Mapping[Any, Fraction]) -> Distribution:
    denominator = lcm(*(chance.denominator for chance in chances.values()))
    return Distribution({v: int(c * denominator) for v, c in chances.items() if c}, denominator)


def joined(parts: Sequence[Distribution]) -> Distribution:
    """The sum of partial distributions, over a common denominator."""
    if len(parts) == 1:
        return parts[0]
    denominator = lcm(*(part.denominator for part in parts))
    weights: dict[Any, int] = {}
    for part in parts:
        scale = denominator // part.denominator
        for value, weight in part.weights.items():
            weights[value] = weights.get(value, 0) + weight * scale
    return Distribution(weights, denominator)


def uniform_sums(number: int, sides: int) -> list[int]:
    """In how many ways dice that show 0 to `sides` - 1 reach each total.

    These are the coefficients of ((1 - x^s) / (1 - x))^n. Its derivative gives each from three
    earlier ones, so a thousand dice cost no convolution.
    """
    last, ways = number * (sides - 1), [1]
    for k in range(1, last // 2 + 1):
        total = (number + k - 1) * ways[k - 1]
        if k >= sides:
            total += (k - sides - number * sides) * ways[k - sides]
        if k > sides:
            total += (last - k + sides + 1) * ways[k - sides - 1]
        ways.append(total // k)
    return ways + ways[: last + 1 - len(ways)][::-1]


def _power(die: Sequence[int], number: int) -> list[int]:
    """The coefficients of a polynomial's power, by J. C. P. Miller's recurrence."""
    faces, ways = [(j, w) for j, w in enumerate(die) if j and w], [die[0] ** number]
    for k in range(1, number * (len(die) - 1) + 1):
        total = sum(((number + 1) * j - k) * w * ways[k - j] for j, w in faces if j <= k)
        ways.append(total // (k * die[0]))
    return ways


def plain_total(term: DiceTerm, budget: Budget) -> Distribution:
    """All the dice of a term, added up."""
    number, sides = term.number, term.sides
    throws = MOST_EXPLOSIONS + 1 if term.explodes else 1
    budget.hold(size := number * (sides * throws - 1) + 1)
    denominator = sides ** (number * throws)
    budget.spend(size * (sides * throws if term.explodes and number > 1 else 3), denominator)
    if not term.explodes or not number:
        ways = uniform_sums(number, sides)
    else:
        die = [
            sides ** (throws - 1 - throw) if face < sides or throw == throws - 1 else 0
            for throw in range(throws)
            for face in range(1, sides + 1)
        ]
        ways = _power(die, number) if number > 1 else die
    return Distribution(
        {n: w for n, w in enumerate(ways, number * term.faces.start) if w}, denominator
    )


def kept_total(term: DiceTerm, budget: Budget) -> Distribution:
    """The best or worst few of dice that do not explode.

    The last die that is kept shows some face. The fewer dice above it are a plain sum, and the
    dice that are not kept only have to be counted. With even faces those sums have a recurrence,
    which for large rolls is many times quicker than `best_total`.
    """
    number, sides, keep = term.number, term.sides, abs(term.keep)
    denominator = sides**number
    budget.hold(size := keep * (sides - 1) + 1)
    budget.spend(sides * keep * (size // 2 + keep), denominator)
    ways = [0] * size
    for face in range(sides):
        for above in range(keep if face < sides - 1 else 1):
            rest = number - above
            too_few = sum(comb(rest, n) * face ** (rest - n) for n in range(keep - above))
            times = comb(number, above) * ((face + 1) ** rest - too_few)
            sums = uniform_sums(above, sides - 1 - face) if above else [1]
            for total, count in enumerate(sums, keep * face + above):
                ways[total] += times * count
    ways = ways if term.keep > 0 else ways[::-1]
    return Distribution(
        {n: w for n, w in enumerate(ways, keep * term.faces.start) if w}, denominator
    )


def added(left: Distribution, right: Distribution, budget: Budget) -> Distribution:
    denominator = left.denominator * right.denominator
    budget.spend(len(left.weights) * len(right.weights), denominator)
    if (packed := _packed_product(left.weights, right.weights)) is not None:
        budget.hold(len(packed))
        return Distribution(packed, denominator)
    weights: dict[Any, int] = {}
    for one, weight in left.weights.items():
        for other, ways in right.weights.items():
            weights[one + other] = weights.get(one + other, 0) + weight * ways
        budget.hold(len(weights))
    return Distribution(weights, denominator)


def _packed_product(one: dict[Any, int], other: dict[Any, int]) -> dict[int, int] | None:
    """The convolution as one multiplication (Kronecker substitution), where that is quicker.

    That takes whole values with few gaps between them, and sums of weights that fit a machine word.
    """
    if min(len(one), len(other)) < 4 or {*map(type, one), *map(type, other)} != {int}:
        return None
    spans = [range(min(weights), max(weights) + 1) for weights in (one, other)]
    size = sum(span.stop - span.start for span in spans) - 1
    if size > 4 * (len(one) + len(other)) or (sum(one.values()) * sum(other.values())) >> 64:
        return None
    left, right = (
        int.from_bytes(pack(f"<{len(span)}Q", *map(weights.get, span, repeat(0))), "little")
        for weights, span in zip((one, other), spans, strict=True)
    )
    product = unpack(f"<{size}Q", (left * right).to_bytes(8 * size, "little"))
    return {
        n: weight for n, weight in enumerate(product, spans[0].start + spans[1].start) if weight
    }


def digits_of(packed: int, bits: int) -> Iterator[tuple[int, int]]:
    """The place and the weight of each digit that is not 0. `bits` is what `width_for` gives."""
    size = bits // 8
    digits, zero = packed.to_bytes(packed.bit_length() // 8 + size, "little"), bytes(size)
    for place in range(len(digits) // size):
        if (digit := digits[place * size : (place + 1) * size]) != zero:
            yield place, int.from_bytes(digit, "little")


def width_for(denominator: int) -> int:
    """The bits of a digit, for weights that are packed into one whole (Kronecker substitution)."""
    return (denominator.bit_length() // 8 + 1) * 8
