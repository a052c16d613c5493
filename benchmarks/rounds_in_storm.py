"""The duel as a Markov chain in the PRISM language, for the exact mode of Storm."""

from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import stormpy

from benchmarks.rounds_by_hand import HITS, MISSES, WAYS


def _model(hero: int, foe: int) -> str:
    """A step is one blow, so that a round's transitions are a sum, and not a product."""

    def blow(target: str) -> str:
        turn = "(heros_turn'=!heros_turn)"
        hits = (f"{n}/{WAYS}:({target}'=max({target}-{harm},0))&{turn}" for harm, n in HITS.items())
        return " + ".join([f"{MISSES}/{WAYS}:{turn}", *hits])

    return f"""
        dtmc
        module duel
          hero: [0..{hero}] init {hero};
          foe: [0..{foe}] init {foe};
          heros_turn: bool init true;
          [] hero>0 & foe>0 & heros_turn -> {blow("foe")};
          [] hero>0 & foe>0 & !heros_turn -> {blow("hero")};
          [] hero=0 | foe=0 -> true;
        endmodule
    """


def duel(hero: int, foe: int) -> Fraction:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "duel.pm")).write_text(_model(hero, foe), "utf-8")
        program = stormpy.parse_prism_program(str(file))
    won = stormpy.parse_property("P=? [F foe=0]", context=program)
    model = stormpy.build_model[stormpy.Rational](program, won)
    result = stormpy.model_checking(model, won, only_initial_states=True)
    return Fraction(str(result.get_value(model.initial_states[0])))
