"""Changed figures against house rules that are written out, and searches against full sweeps."""

import json
import os
from fractions import Fraction
from random import Random

import pytest
from random_figures import random_game
from support import rules, schema

SEEDS = range(int(os.environ.get("RANDOM_RULES", 8)))


class Table:
    """A random game in a folder, and the one question that is put to it."""

    def __init__(self, folder, seed):
        self.folder, self.game, self.rng = folder, random_game(seed), Random(seed)
        (folder / "base.rules").write_text(self.game.text)

    def odds(self, *options, file="base.rules", without=()):
        inputs = [f"{k}={v}" for k, v in self.game.inputs.items() if k not in without]
        result = rules("odds", file, "climb", *inputs, *options, "--json", cwd=self.folder)
        return json.loads(result.stdout) if result.exit_code == 0 else None

    def shown(self, *options, file="base.rules"):
        found = self.odds("--show", self.game.show, *options, file=file)
        return found and found["cases"][0].get("exact")

    def by_hand(self, *changes):
        """The exact answer under house rules, or None if those are faulty or refuse the call."""
        body = "\n".join(figure.house_rule(value) for figure, value in changes)
        (self.folder / "house.rules").write_text(f'ruleset "H"\n  extends "base.rules"\n\n{body}')
        return self.shown(file="house.rules")

    def figures(self, number):
        """Of different declarations, or at least not two edges, which a house rule must join."""
        while True:
            some = self.rng.sample(self.game.figures, number)
            if sum("highest" in figure.name for figure in some) < 2:
                return some


@pytest.fixture(params=SEEDS)
def table(tmp_path, request):
    return Table(tmp_path, request.param)


def over(figure):
    return "--over", f"{figure.name}={','.join(map(str, figure.values))}"


def test_set_is_the_house_rule(table):
    for number in (1, 1, 2, 3):
        changes = [(figure, table.rng.choice(figure.values)) for figure in table.figures(number)]
        options = [word for f, value in changes for word in ("--set", f"{f.name}={value}")]
        assert table.shown(*options) == table.by_hand(*changes), options


def test_each_case_of_a_sweep_is_the_house_rule(table):
    down, across = table.figures(2)
    found = table.odds(*over(down), *over(across), "--show", table.game.show)
    schema("sweep").validate(found)
    for case in table.rng.sample(found["cases"], 8):
        changes = [(figure, case["inputs"][figure.name]) for figure in (down, across)]
        assert case.get("exact") == table.by_hand(*changes), case


def test_levers_are_every_figure_that_moves_the_answer(table):
    if (now := table.shown()) is None:
        assert table.odds("--levers", table.game.show) is None
        return
    found = table.odds("--levers", table.game.show)
    schema("levers").validate(found)
    listed = {lever["figure"]: lever for lever in found["levers"]}
    for figure in table.figures(10):
        answers = [table.by_hand((figure, figure.now + step)) for step in (-1, 1)]
        if lever := listed.get(figure.name):
            assert [lever[side].get("exact") for side in ("down", "up")] == answers, figure.name
            assert answers != [now, now]
        else:
            assert set(answers) <= {now, None}, figure.name
    sizes = [
        max(abs(Fraction(lever[side].get("exact", now)) - Fraction(now)) for side in ("down", "up"))
        for lever in found["levers"]
    ]
    assert sizes == sorted(sizes, reverse=True)


def test_top_and_find_pick_from_the_full_sweep(table):
    (figure,), show = table.figures(1), table.game.show
    varied = "--over", "kit", *over(figure)
    every = table.odds(*varied, "--show", show)["cases"]
    cases = [(case["inputs"], Fraction(case["exact"])) for case in every if "exact" in case]

    def picked(*options):
        found = table.odds(*varied, *options)
        schema("sweep").validate(found)
        assert found["refused"] + found["broken"] == len(every) - len(cases)
        return [(case["inputs"], Fraction(case["exact"])) for case in found["cases"]]

    assert picked("--show", show, "--top", 7) == sorted(cases, key=lambda case: -case[1])[:7]
    assert picked("--show", show, "--bottom", 7) == sorted(cases, key=lambda case: case[1])[:7]
    target = table.rng.choice(cases)[1] if cases else Fraction(1, 2)
    typed = f"percent({100 * target})" if "chance" in show else str(target)
    assert picked("--find", f"{show} >= {typed}") == [case for case in cases if case[1] >= target]
    assert picked("--find", f"{show} <= {typed}") == [case for case in cases if case[1] <= target]
    kits = {str(inputs["kit"]): [] for inputs, _ in cases}
    for case in cases:
        kits[str(case[0]["kit"])].append(case)
    nearest = [min(own, key=lambda case: abs(case[1] - target)) for own in kits.values()]
    assert picked("--find", f"{show} = {typed}") == nearest
