"""Small random games, whose figures a test can also change by hand in a house rule."""

from random import Random
from typing import NamedTuple

LEVELS, TOOLS, HEROES = ("Easy", "Fair", "Hard"), ("Rope", "Pick", "Lamp"), ("Ada", "Bo")


class Figure(NamedTuple):
    """`house_rule` writes the change to one of `values`, as a designer would."""

    name: str
    now: object
    values: list
    house_rule: object


class Game(NamedTuple):
    text: str
    inputs: dict
    show: str
    figures: list


def table(head, *rows):
    return "\n".join([head, *("  | " + " | ".join(map(str, row)) + " |" for row in rows)]) + "\n"


def random_game(seed):
    rng = Random(seed)
    figures = []

    def whole(name, low, high, house_rule):
        now = rng.randint(low, high)
        figures.append(Figure(name, now, list(range(now - 2, now + 3)), house_rule))
        return now

    def value(name, low, high):
        now = whole(name, low, high, lambda new: f"replace value {name} = {new}\n")
        return f"value {name} = {now}\n"

    def cell(owner, row, column, low, high):
        def house_rule(new):
            return table(f"amend {owner}", [owner, column], [row, new])

        return whole(f"{row}.{column}", low, high, house_rule)

    def looked_up(level, steps, asked, column, low, high):
        def house_rule(new):
            return table("amend toll", ["Level", "Steps", column], [level, steps, new])

        return whole(f"toll({asked}).{column}", low, high, house_rule)

    edge, end = rng.randint(1, 3), rng.randint(5, 6)
    for name, now, rows in [
        ("Slip", edge, lambda new: [["Slip", f"1..{new}"], ["Fall", f"{new + 1}..{end}"]]),
        ("Fall", end, lambda new: [["Fall", f"{edge + 1}..{new}"], ["Doom", f"{new + 1}+"]]),
    ]:
        figures.append(
            Figure(
                f"highest({name}.missed)",
                now,
                list(range(now - 2, now + 3)),
                lambda new, rows=rows: table("amend mishap", ["Mishap", "Missed"], *rows(new)),
            )
        )
    losses = [cell("mishap", row, "loss", 0, 4) for row in ("Clean", "Slip", "Fall", "Doom")]
    ranges = ["0", f"1..{edge}", f"{edge + 1}..{end}", f"{end + 1}+"]
    worth = ["= it.help * 2", "= Rope.help + luck", "= toll(Easy, 1).fee"]
    parts = [
        value("luck", 0, 2),
        value("reach", 2, 4),
        f"value spare = {rng.choice(['luck + 1', 'Fair.target - 5', 'Bo.skill', 'twice(luck)'])}\n",
        "formula twice(n: whole) = n * 2 + Lamp.help\n",
        table(
            "ladder level",
            ["Level", "Target"],
            *([row, cell("level", row, "target", 5, 10)] for row in LEVELS),
        ),
        table(
            "choice tool",
            ["Tool", "Help", "Worth"],
            *([row, cell("tool", row, "help", 0, 2), rng.choice(worth)] for row in TOOLS),
        ),
        table(
            "record hero",
            ["Hero", "Skill", "Grit"],
            *([row, *(cell("hero", row, c, 1, 3) for c in ("skill", "grit"))] for row in HEROES),
        ),
        table(
            "deck omen",
            ["Omen", "Copies", "Push"],
            *(
                [row, cell("omen", row, "copies", 1, 2), cell("omen", row, "push", 0, 1)]
                for row in ("Sun", "Moon")
            ),
        ),
        table(
            "bands mishap(0+)",
            ["Mishap", "Missed", "Loss"],
            *zip(("Clean", "Slip", "Fall", "Doom"), ranges, losses, strict=True),
        ),
        table(
            "table toll(level, steps: 0+)",
            ["Level", "Steps", "Fee", "Twice"],
            ["Easy", "any", looked_up("Easy", "any", "Easy, 0", "fee", 0, 3), "= it.fee * 2"],
            ["Fair+", "0..2", looked_up("Fair+", "0..2", "Fair, 0", "fee", 0, 3), "= steps"],
            ["otherwise", "", looked_up("otherwise", "", "Fair, 3", "fee", 0, 3), "= it.fee"],
        ),
    ]
    terms = [
        *("luck", "spare", "who.skill", "Ada.grit", "sum(kit.help)", "sum(kit.worth)"),
        *("Pick.help", "toll(level, steps).fee", "toll(level, steps).twice", "twice(steps)"),
        *("(level + luck).target - 7", "count(tool where help > 0)"),
        "highest(Slip.missed) or else 0",
    ]

    def term():
        return f"({rng.choice(terms)})"

    throws = [
        f"roll total = 2d6 + {term()}",
        "pool dice = 3d4\n  give total = sum(dice where toll(level, it).fee < 2) + 3",
        f"draw cards = 2 from omen\n  roll die = d8\n"
        f"  give total = die + sum(cards.push) + {term()}",
    ]
    parts += [
        f"rule test(level, who: hero, kit: set of tool, steps: 0..reach)\n"
        f"  {rng.choice(throws)}\n"
        f"  give result = mishap(max(level.target + {term()} - total, 0))\n",
        f"rule climb(level, who: hero = Ada, kit: set of tool = [Rope], steps: 0..reach = 1)\n"
        f'  require sum(kit.worth) <= 9 + {term()}, "Too dear."\n'
        f"  track left: 0..9 = who.grit + 2\n"
        f"  repeat {rng.choice(['2', 'reach'])} times until left is 0:\n"
        f"    leg = test(level, who, kit, steps)\n"
        f"    set left = left - leg.result.loss\n"
        f"  give hurt = left < {rng.choice(['3', 'Bo.grit + 1'])}\n",
    ]
    inputs = {"level": rng.choice(LEVELS), "steps": str(rng.randint(0, 2))}
    inputs |= rng.choice([{}, {"who": "Bo"}, {"who": "Bo", "who.skill": "2"}])
    show = rng.choice(["chance(hurt)", "average(left)", "average(left + Hard.target - who.grit)"])
    text = "\n".join(['ruleset "Climb"\n', *parts, ""]).replace(
        "  give hurt", "  give rest = left\n  give hurt"
    )
    return Game(text, inputs, show.replace("left", "rest"), figures)
