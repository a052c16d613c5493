"""The games for one in the PRISM language: `python in_storm.py GAME SIZE...` prints Storm's answer.

Storm works in doubles, in its sound mode, to the absolute precision that we state for decimals.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import stormpy

PRECISION = "1/1000000000"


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


def solved(game: str, *sizes: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "game.nm")).write_text(f"mdp {globals()[game](*sizes)}", "utf-8")
        program = stormpy.parse_prism_program(str(file))
    goal = stormpy.parse_property('Pmax=? [F "goal"]', context=program)
    model, settings = stormpy.build_model(program, goal), stormpy.environments.sound()
    solver = settings.solver().min_max()
    solver.precision, solver.relative_termination_criterion = stormpy.Rational(PRECISION), False
    result = stormpy.model_checking(model, goal, only_initial_states=True, environment=settings)
    return {"probability": result.get_value(model.initial_states[0]), "states": model.nr_states}


if __name__ == "__main__":
    print(json.dumps(solved(sys.argv[1], *map(int, sys.argv[2:]))))
