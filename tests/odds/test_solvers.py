"""The solvers alone, on small chains whose answers are in any textbook or are summed by hand."""

from copy import deepcopy
from fractions import Fraction
from math import comb, exp, inf, log

import pytest

from rules_dsl.odds.chain import ENDLESS, Chain, Mean, Row
from rules_dsl.odds.solve.absorption import AcyclicSolver, ComponentSolver
from rules_dsl.odds.solve.duration import log_mean_growth, mean_rounds
from rules_dsl.odds.solve.rewards import RewardModel
from rules_dsl.probability.budget import Budget, TooLarge
from rules_dsl.probability.linear import Diverges, System

HALF = Fraction(1, 2)


def chain_of(rows, levels=None):
    """Each row is a denominator and (target, weight, *rewards). A target without a row absorbs."""
    chain, names = Chain(), {"never": ENDLESS}
    for name in [*rows, *(edge[0] for _, *edges in rows.values() for edge in edges)]:
        if name not in names:
            names[name] = chain.add(levels[name] if levels else 0)
    for name, (denominator, *edges) in rows.items():
        targets = [
            chain.add_rewarded(1, tuple(rewards), names[to]) if any(rewards) else names[to]
            for to, _, *rewards in edges
        ]
        chain.rows[names[name]] = Row(targets, [edge[1] for edge in edges], denominator)
    return chain, names


def chances(model, solver):
    weights, denominator, endless = model.distribution(solver)
    found = {(end, *totals): Fraction(w, denominator) for (end, totals), w in weights.items()}
    return found | ({("never",): endless} if endless else {})


def solved(rows, start, caps=(), budget=None):
    chain, names = chain_of(rows)
    before, model = deepcopy(vars(chain)), RewardModel(caps)
    solver = ComponentSolver(chain, [names[start]], budget or Budget())
    model.enter(names[start], 1)
    model.absorb(solver)
    model.collect({state: name for name, state in names.items()}.get)
    assert vars(chain) == before
    return chances(model, solver)


def ruin(goal, up, down, *rewards):
    steps = ((1, up), (-1, down))
    return {n: (up + down, *((n + by, w, *rewards) for by, w in steps)) for n in range(1, goal)}


TOSSES = {"toss": (2, ("done", 1, 1), ("toss", 1, 1))}


@pytest.mark.parametrize("goal", [2, 5, 30])
def test_the_gamblers_ruin(goal):
    won = (1 - HALF) / (1 - HALF**goal)
    assert solved(ruin(goal, 2, 1), 1) == {(goal,): won, (0,): 1 - won}


@pytest.mark.parametrize(("start", "goal"), [(1, 4), (3, 7), (10, 25)])
def test_a_fair_walk_takes_the_product_of_its_distances(start, goal):
    found = solved(ruin(goal, 1, 1, 1), start, [0])
    assert sum(p * steps.value for (_, steps), p in found.items()) == start * (goal - start)
    wins = dict(list(found))
    assert wins[goal] == Mean(Fraction(goal**2 - start**2, 3))


def test_knuth_and_yaos_die():
    tree = {0: (1, 2), 1: (3, 4), 2: (5, 6), 3: (1, "a"), 4: "bc", 5: "de", 6: (2, "f")}
    found = solved({n: (2, *((to, 1, 1) for to in ends)) for n, ends in tree.items()}, 0, [0])
    assert found == {(face, Mean(Fraction(11, 3))): Fraction(1, 6) for face in "abcdef"}


def test_a_cap_lists_the_values_below_it_and_keeps_the_mean_of_the_rest():
    listed = {("done", n): HALF**n for n in (1, 2, 3)}
    assert solved(TOSSES, "toss", [4]) == listed | {("done", Mean(5)): HALF**3}


def test_two_rewards_are_found_jointly():
    rows = {"toss": (2, ("done", 1, 1, 0), ("toss", 1, 1, -HALF))}
    assert solved(rows, "toss", [3, 0]) == {
        ("done", 1, Mean(0)): HALF,
        ("done", 2, Mean(-HALF)): HALF**2,
        ("done", Mean(4), Mean(-3 * HALF)): HALF**2,
    }


def test_a_reward_that_is_only_a_mean_reaches_any_cap():
    rows = {"toss": (4, ("done", 3, 2), ("done", 1, Mean(7)))}
    assert solved(rows, "toss", [inf]) == {("done", 2): 3 * HALF**2, ("done", Mean(7)): HALF**2}


def test_a_cycle_that_cannot_be_left_never_ends_and_missing_weight_is_lost():
    rows = {
        "start": (6, ("start", 1), ("done", 1), ("ping", 1), ("never", 1)),
        "ping": (1, ("pong", 1, 1)),
        "pong": (1, ("ping", 1)),
    }
    assert solved(rows, "start", [5]) == {("done", 0): Fraction(1, 5), ("never",): Fraction(2, 5)}


def test_only_a_reward_on_a_cycle_that_can_be_left_has_no_bound():
    rows = {
        "start": (3, ("start", 1, 0, 1, 0), ("done", 1, 1, 0, 0), ("stuck", 1)),
        "stuck": (1, ("stuck", 1, 0, 0, 1)),
    }
    chain, names = chain_of(rows)
    assert ComponentSolver(chain, [names["start"]], Budget()).unbounded_rewards() == 0b010


def test_rounds_that_are_streamed_give_the_binomial():
    chain, names = chain_of({"head": (3, ("again", 1, 1), ("again", 2))}, {"head": 0, "again": 2})
    model, solver = RewardModel([inf]), AcyclicSolver(chain, 2, Budget())
    model.enter(names["head"], 1)
    for left in reversed(range(6)):
        model.absorb(solver)
        model.collect(lambda state: "end", (lambda state: names["head"]) if left else None)
    assert chances(model, solver) == {
        ("end", k): Fraction(comb(6, k) * 2 ** (6 - k), 3**6) for k in range(7)
    }


def test_the_duration_of_two_waits_in_a_row():
    chain, names = chain_of({"a": (4, ("a", 3), ("b", 1)), "b": (6, ("b", 5), ("done", 1))})
    solver = ComponentSolver(chain, [names["a"]], Budget())
    assert mean_rounds(solver) == pytest.approx((10, 6))

    def geometric(p, rate=0.1):
        return log(p * exp(rate) / (1 - (1 - p) * exp(rate)))

    assert log_mean_growth(solver, 0.1) == pytest.approx(geometric(1 / 4) + geometric(1 / 6))
    assert log_mean_growth(solver, 0.2) == inf


def test_a_solver_keeps_to_its_budget():
    with pytest.raises(TooLarge):
        solved(ruin(200, 2, 1), 1, budget=Budget(most_steps=500))


@pytest.mark.parametrize(("back", "diverges"), [(-1, False), (-2, True), (-3, True)])
def test_a_system_tells_whether_its_powers_die_away(back, diverges):
    """The rows are those of I − M, with M's entries 2 and a quarter, a half or three quarters."""
    rows = [{0: 1, 1: -2}, {0: back, 1: 4}]
    if diverges:
        with pytest.raises(Diverges):
            System(rows, Budget())
    else:
        assert System(rows, Budget()).solve([1, 0], Budget()) == ([4, 1], 2)
