"""The ten best kits of `armoury.rules`, as a designer would script it. It prints their chances."""

from itertools import combinations

from icepool import d6, d20  # type: ignore[import-untyped]

PURSE = 420
# Price, aim, harm and guard.
GEAR = [
    *((40, 1, 0, 0), (90, 2, 0, 0), (25, 1, 0, -1), (30, 0, 1, 0), (75, 0, 3, 0), (35, -1, 2, 0)),
    *((20, 0, 0, 1), (110, -1, 0, 3), (45, 0, 0, 1), (120, 1, 1, 1), (15, 0, 1, -1), (60, 1, 0, 1)),
]


def main() -> None:
    chances = []
    for size in range(len(GEAR) + 1):
        for kit in combinations(GEAR, size):
            price, aim, harm, guard = (sum(item[place] for item in kit) for place in range(4))
            if price <= PURSE:
                won = (d20 + aim >= 12) & (2 @ d6 + harm >= 9) & (d20 < 11 + guard)
                chances.append(won.probability(True))
    print(*sorted(chances, reverse=True)[:10])


if __name__ == "__main__":
    main()
