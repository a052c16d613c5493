"""The fight of `party.rules` as a plain script: one party, one mob, and no checks."""

from dataclasses import dataclass
from random import Random


@dataclass
class Fighter:
    hp: int
    armour: int
    to_hit: int
    sides: int
    bonus: int


def attack(attacker: Fighter, defender: Fighter, rng: Random) -> None:
    if rng.randint(1, 20) + attacker.to_hit >= defender.armour:
        defender.hp = max(defender.hp - rng.randint(1, attacker.sides) - attacker.bonus, 0)


def standing(side: list[Fighter]) -> list[Fighter]:
    return [fighter for fighter in side if fighter.hp > 0]


def battle(rats: int, rng: Random) -> tuple[bool, int]:
    """Whether the party wins, and in which round the fight ends."""
    party = [Fighter(14, 17, 5, 8, 3), Fighter(11, 14, 5, 6, 3), Fighter(8, 12, 4, 10, 0)]
    party.append(Fighter(10, 16, 4, 6, 2))
    foes, rounds = [Fighter(7, 13, 4, 6, 1) for _ in range(rats)], 0
    while standing(party) and standing(foes):
        rounds += 1
        for hero in party:
            if hero.hp > 0 and (targets := standing(foes)):
                attack(hero, min(targets, key=lambda foe: foe.hp), rng)
        for foe in foes:
            if foe.hp > 0 and (targets := standing(party)):
                attack(foe, targets[rng.randint(1, len(targets)) - 1], rng)
    return not standing(foes), rounds
