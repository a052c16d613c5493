"""The large games in the PRISM language: `python in_storm.py GAME SIZE...` prints Storm's answer.

Storm works in doubles, in its sound mode, to the absolute precision that we state for decimals.
That is optimistic value iteration on each strongly connected component. The voyage takes sparse LU
instead, which is ten times as fast there.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import stormpy

PRECISION = "1/1000000000"
WITH_DECISIONS = "solitaire", "trader", "skirmish", "harvest"


def raid(goblins: int, *hit_points: int) -> str:
    """A step is one blow. Only one goblin is ever hurt, so they are a count and its hit points."""
    # Of each hero: the faces of a d20 that hit, the damage die, its bonus, and the faces that hurt.
    heroes = [(11, 8, 3, 7), (11, 6, 3, 11), (10, 10, 0, 13), (10, 6, 2, 7)]
    commands, bites = [], []
    for n, (hits, sides, bonus, hurts) in enumerate(heroes):
        passed = f"(turn'={n + 1})"
        blows = [
            f"{hits}/{20 * sides}: (goblins'=hp>{harm} ? goblins : goblins-1)"
            f" & (hp'=hp>{harm} ? hp-{harm} : 7) & {passed}"
            for harm in range(1 + bonus, sides + bonus + 1)
        ]
        blows.append(f"{20 - hits}/20: {passed}")
        commands.append(f"[] goes_on & turn={n} & hero{n}>0 -> {' + '.join(blows)};")
        commands.append(f"[] goes_on & turn={n} & hero{n}=0 -> {passed};")
        picked, passed = f"min(hero{n},1)/standing", "(turn'=next)"
        bites.append(f"{picked}*{20 - hurts}/20: {passed}")
        bites += [
            f"{picked}*{hurts}/120: (hero{n}'=max(hero{n}-{harm},0)) & {passed}"
            for harm in range(3, 9)
        ]
    return f"""
        formula standing = {"+".join(f"min(hero{n},1)" for n in range(4))};
        formula goes_on = standing>0 & goblins>0;
        formula next = turn-3<goblins ? turn+1 : 0;
        module raid
          {" ".join(f"hero{n}: [0..{max(hp, 1)}] init {hp};" for n, hp in enumerate(hit_points))}
          goblins: [0..{goblins}] init {goblins};
          hp: [1..7] init 7;
          turn: [0..{3 + goblins}] init 0;
          {" ".join(commands)}
          [] goes_on & turn>=4 -> {" + ".join(bites)};
          [] !goes_on -> true;
        endmodule
        label "goal" = goblins=0;
    """


def _equally_likely(updates: Iterable[str]) -> str:
    ways = Counter(updates)
    return " + ".join(f"{count}/{ways.total()}: {update}" for update, count in ways.items())


def voyage(size: int) -> str:
    moves = (
        f"(east'=max(0,min({size},east+({wind - current}))))"
        f" & (north'=max(0,min({size},north+({tide})*pull)))"
        for wind, current, tide in product(range(4), range(4), (-1, 0, 1))
    )
    return f"""
        formula pull = east>north ? 2 : 1;
        formula ashore = east=0 | east={size} | north=0 | north={size};
        module voyage
          east: [0..{size}] init {size * 2 // 5};
          north: [0..{size}] init {size * 3 // 5};
          [] !ashore -> {_equally_likely(moves)};
          [] ashore -> true;
        endmodule
        label "goal" = east={size} | north={size};
    """


def caravan(miles: int, packs: int, purse: int, spirit: int) -> str:
    def days(n: int) -> list[str]:
        buys = f"food*3<{packs} & gold>={n}"
        travel = (
            f"(mile'=min(mile+{n},{miles})) & (food'=max(food-2,0))"
            " & (morale'=food=0 ? morale-1 : morale)"
        )
        market = (
            f"(gold'=({buys}) ? gold-{n} : min(gold+{2 * n},{purse}))"
            f" & (food'=({buys}) ? min(food+{2 * n},{packs}) : food)"
            f" & (morale'=min(morale+1,{spirit}))"
        )
        lost, hunt = f"(mile'=max(mile-{n},0))", f"(food'=min(food+{n},{packs}))"
        bandits, storm = "(gold'=floor(gold/2))", f"(morale'=max(morale-{n},0))"
        return [*[travel] * 5, lost, hunt, hunt, market, market, bandits, storm]

    return f"""
        formula is_over = mile={miles} | morale=0;
        module caravan
          mile: [0..{miles}] init 0;
          food: [0..{packs}] init {packs};
          gold: [0..{purse}] init 0;
          morale: [0..{spirit}] init {spirit};
          [] !is_over -> {_equally_likely(day for n in range(1, 5) for day in days(n))};
          [] is_over -> true;
        endmodule
        label "goal" = mile={miles} & gold*3>={purse};
    """


def solitaire(goal: int, turns: int) -> str:
    throws = " + ".join(f"1/6: (held'=min(held+{face},{goal}-score))" for face in range(2, 7))
    return f"""
        formula is_over = score+held={goal} | left=0;
        module solitaire
          score: [0..{goal}] init 0;
          held: [0..{goal}] init 0;
          left: [0..{turns}] init {turns};
          [] !is_over -> 1/6: (held'=0) & (left'=left-1) + {throws};
          [] !is_over & held>0 -> (score'=score+held) & (held'=0) & (left'=left-1);
          [] is_over -> true;
        endmodule
        label "goal" = score+held={goal};
    """


def trader(miles: int, packs: int, purse: int, spirit: int) -> str:
    travel = [
        f"(mile'=min(mile+{luck - 1},{miles})) & (food'=max(food-2,0))"
        " & (morale'=food=0 ? morale-1 : morale)"
        for luck in range(2, 7)
    ]
    hunt = [f"(food'=min(food+{luck - 2},{packs}))" for luck in range(2, 7)]
    trade = [
        f"(gold'=food>0 ? min(gold+{luck - 2},{purse}) : gold) & (food'=max(food-1,0))"
        + (f" & (morale'=food>0 ? min(morale+1,{spirit}) : morale)" if luck == 6 else "")
        for luck in range(3, 7)
    ]
    storm = "(morale'=max(morale-2,0)) & (mile'=max(mile-1,0))"
    commands = (
        f"[] !is_over -> {' + '.join(f'1/6: {day}' for day in [storm, *days])};"
        for days in (travel, hunt, ["(gold'=floor(gold/2))", *trade])
    )
    return f"""
        formula is_over = mile={miles} | morale=0;
        module trader
          mile: [0..{miles}] init 0;
          food: [0..{packs}] init {packs};
          gold: [0..{purse}] init 0;
          morale: [0..{spirit}] init {spirit};
          {" ".join(commands)}
          [] is_over -> true;
        endmodule
        label "goal" = mile={miles} & gold*2>={purse};
    """


# Hit points, armour class, bonus to hit, damage die and its bonus.
FIGHTERS = {
    "Warden": (12, 18, 5, 8, 3),
    "Rogue": (10, 14, 5, 6, 3),
    "Mage": (8, 12, 4, 10, 0),
    "Priest": (10, 18, 4, 6, 2),
    "Goblin": (7, 15, 4, 6, 2),
    "Wolf": (11, 13, 4, 8, 2),
    "Bandit": (9, 12, 3, 6, 1),
}


def skirmish(heroes: int, monsters: int) -> str:
    """A step is one blow, by the first so many heroes and monsters of the table."""
    party, foes = [*FIGHTERS][:heroes], [*FIGHTERS][4:][:monsters]
    order, commands = party + foes, []

    def blow(attacker: str, defender: str, share: str, passed: str) -> str:
        _, _, to_hit, sides, bonus = FIGHTERS[attacker]
        hits = 21 + to_hit - FIGHTERS[defender][1]
        return f"{share}*{20 - hits}/20: {passed}" + "".join(
            f" + {share}*{hits}/{20 * sides}: ({defender}'=max({defender}-{harm},0)) & {passed}"
            for harm in range(1 + bonus, sides + bonus + 1)
        )

    for n, name in enumerate(order):
        now, passed = f"[] goes_on & turn={n} & {name}", f"(turn'={(n + 1) % len(order)})"
        commands.append(f"{now}=0 -> {passed};")
        if name in party:
            commands += [f"{now}>0 & {foe}>0 -> {blow(name, foe, '1', passed)};" for foe in foes]
        else:
            bites = (blow(name, hero, f"min({hero},1)/standing", passed) for hero in party)
            commands.append(f"{now}>0 -> {' + '.join(bites)};")
    return f"""
        formula standing = {"+".join(f"min({hero},1)" for hero in party)};
        formula goes_on = standing>0 & {"+".join(foes)}>0;
        module skirmish
          {" ".join(f"{n}: [0..{FIGHTERS[n][0]}] init {FIGHTERS[n][0]};" for n in order)}
          turn: [0..{len(order) - 1}] init 0;
          {" ".join(commands)}
          [] !goes_on -> true;
        endmodule
        label "goal" = {"+".join(foes)}=0;
    """


def harvest(goal: int, turns: int) -> str:
    """A hand is a count of each face. A step throws one die, or picks one up."""
    faces = [f"n{face}" for face in range(1, 7)]
    cleared = " & ".join(f"({n}'=0)" for n in faces)
    return f"""
        formula dice = {"+".join(faces)};
        formula goes_on = score<{goal} & left>0;
        module harvest
          {" ".join(f"{n}: [0..5] init 0;" for n in faces)}
          throws: [0..2] init 0;
          picking: bool init false;
          score: [0..{goal}] init 0;
          left: [0..{turns}] init {turns};
          [] goes_on & !picking & dice<5 -> {" + ".join(f"1/6: ({n}'={n}+1)" for n in faces)};
          [] !picking & dice=5 & throws<2 -> (picking'=true);
          {" ".join(f"[] picking & {n}>0 -> ({n}'={n}-1);" for n in faces)}
          [] picking -> (picking'=false) & (throws'=throws+1);
          [] !picking & dice=5 & throws=2 -> (score'=min(score+max({",".join(faces)}),{goal}))
            & (left'=left-1) & (throws'=0) & {cleared};
          [] !goes_on -> true;
        endmodule
        label "goal" = score={goal};
    """


def solved(game: str, *sizes: int) -> dict[str, float]:
    decides = game in WITH_DECISIONS
    text = f"{'mdp' if decides else 'dtmc'} {globals()[game](*sizes)}"
    with TemporaryDirectory() as folder:
        (file := Path(folder, "game.pm")).write_text(text, "utf-8")
        program = stormpy.parse_prism_program(str(file))
    goal = stormpy.parse_property(f'P{"max" * decides}=? [F "goal"]', context=program)
    model, settings = stormpy.build_model(program, goal), stormpy.environments.sound()
    own = settings.solver().min_max() if decides else settings.solver().native()
    own.precision, own.relative_termination_criterion = stormpy.Rational(PRECISION), False
    if game == "voyage":
        direct = stormpy.environments.EquationSolverType.EIGEN
        settings.solver().set_linear_equation_solver_type(direct)
    result = stormpy.model_checking(model, goal, only_initial_states=True, environment=settings)
    return {"probability": result.get_value(model.initial_states[0]), "states": model.nr_states}


if __name__ == "__main__":
    print(json.dumps(solved(sys.argv[1], *map(int, sys.argv[2:]))))
