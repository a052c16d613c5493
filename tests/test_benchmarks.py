"""The benchmark's contenders give the same answers. Nothing here is timed."""

from fractions import Fraction
from importlib.util import find_spec
from random import Random

import pytest
from click.testing import CliRunner
from support import game, passes, rules

import rules_dsl
from benchmarks import (
    best_play,
    large_files,
    large_games,
    move,
    move_by_hand,
    odds,
    odds_in_icepool,
    party,
    party_by_hand,
    questions,
    rounds,
    rounds_by_hand,
    rounds_in_icepool,
    startup,
)
from benchmarks.__main__ import PEERS, main
from benchmarks.large_games.pig_in_numpy import first_wins
from benchmarks.move_by_hand import Code, Difficulty, Failure, Speed
from benchmarks.table import Row, as_fast, at_most
from benchmarks.timing import Disagreement, require_same

A_CALL = {"speed": Speed.HIGH_SPEED, "terrain": Difficulty.EASY, "move": 25, "skill": Code(3)}


@pytest.fixture(scope="module")
def engine():
    return rules_dsl.load("d6_vehicles").engine


def test_the_hand_written_move_agrees_with_the_generated_one(engine):
    calls = move.mixed_calls()
    answers = [move.answer(engine, call) for call in calls]
    assert answers == [move.answer(move_by_hand, call) for call in calls]
    allowed = [answer for answer in answers if answer != move.REFUSED]
    assert len(calls) / 2 < len(allowed) < len(calls)
    assert {answer["outcome"][1] for answer in allowed} == {outcome.value for outcome in Failure}
    assert {answer["distance"][0] for answer in allowed} == {"int", "Fraction", "NoneType"}


@pytest.mark.parametrize(
    "fault",
    [
        *({name: []} for name in move.mixed_calls(1)[0] if name != "rolled"),
        {"move": -1},
        {"number": 5},
        {"number": 11},
        {"maneuver": -1},
        {"other_actions": -1},
        {"penalty": Code(-1)},
        {"wanted": 51},
        {"rolled": {"totl": 9}},
        {"rolled": {"total": []}},
    ],
    ids=str,
)
def test_both_refuse_a_bad_input(engine, fault):
    call = A_CALL | fault
    assert move.answer(move_by_hand, call) == move.answer(engine, call) == move.REFUSED


def test_both_take_fractions_and_throw_their_own_dice(engine):
    call = A_CALL | {"move": Fraction(25, 2), "wanted": Fraction(27, 2)}
    for seed in range(10):
        by_hand = move.answer(move_by_hand, call | {"rng": Random(seed)})
        assert by_hand == move.answer(engine, call | {"rng": Random(seed)}) != move.REFUSED


@pytest.mark.parametrize("question", odds.QUESTIONS, ids=lambda question: question.name)
def test_icepool_finds_the_same_odds(question):
    odds_in_icepool.forget()
    assert odds.Ours(question).answer() == getattr(odds_in_icepool, question.name)()


@pytest.mark.parametrize(
    "file",
    sorted([*questions.ASKED.glob("*.rules"), *questions.OWN.glob("*.rules")]),
    ids=lambda file: file.stem,
)
def test_a_question_has_its_figures_and_those_of_icepool(file):
    passes(file.read_text("utf-8"))
    questions.require_same_figures(file)


@pytest.mark.parametrize(
    "file", sorted(questions.LARGE.glob("*.rules")), ids=lambda file: file.stem
)
def test_a_large_question_has_its_figures(file):
    passes(file.read_text("utf-8"))


def test_the_party_fights_as_its_plain_script_does():
    fights = party.fights(party.generated(), 6)
    assert fights == party.fights(party_by_hand.battle, 6)
    assert {won for won, _ in fights} == {True, False}


@pytest.mark.parametrize("solve", [rounds_by_hand.in_fractions, rounds_by_hand.in_whole_numbers])
@pytest.mark.parametrize(("hero", "foe"), [(1, 1), (13, 22), (20, 20)])
def test_the_duel_solved_by_hand_has_the_same_odds(solve, hero, foe):
    ours = rounds.Ours("duel", hero=rounds.knight(hero), foe=rounds.knight(foe))
    assert ours.ask() == solve(hero, foe)


def test_icepool_finds_the_same_odds_of_rounds():
    bout = rounds.Ours("bout", hero=rounds.knight(9), foe=rounds.knight(12), rounds=3)
    assert bout.ask() == rounds_in_icepool.bout(9, 12, 3)
    battle = rounds.Ours("battle", attacking=10, defending=10).ask()
    assert battle == rounds_in_icepool.battle(10, 10)
    assert round(battle, 12) == Fraction("0.567592872135")


SMALL_GAMES = [
    # The chances are Storm's, so that the rules are held to them where it is not installed.
    (large_games.raid({"Warden": 12, "Mage": 8}, goblins=2), 0.905474442),
    (large_games.raid({"Rogue": 10, "Priest": 10}, goblins=2), 0.908973401),
    (large_games.voyage(7), 0.336507506),
    (large_games.caravan(6, 4, 3, 2), 0.3307327002),
    (best_play.skirmish(1, 2), 0.5212978516),
    (best_play.harvest(8, 2), 0.1262077792),
    (best_play.solitaire(20, 2), 0.6099487464),
    (best_play.trader(6, 4, 4, 2), 0.4796896882),
]


@pytest.mark.parametrize(
    ("small", "chance"), SMALL_GAMES, ids=lambda each: getattr(each, "name", "")
)
def test_a_large_game_made_small_has_the_odds_of_storm(small, chance):
    printed = rules(*small.command).stdout
    large_games.require_agreement(small, printed, {"probability": chance})
    with pytest.raises(Disagreement):
        large_games.require_agreement(small, printed, {"probability": chance + 1e-8})
    if find_spec("stormpy"):
        from benchmarks.large_games.in_storm import solved

        large_games.require_agreement(small, printed, solved(small.name, *small.sizes))


def test_the_numpy_solver_of_pig_agrees():
    small = best_play.pig(20)
    theirs = {"probability": first_wins(20)}
    large_games.require_agreement(small, rules(*small.command).stdout, theirs)


def test_the_timed_edit_is_sound_and_reaches_every_output(tmp_path):
    designer = startup.Designer(tmp_path)
    designer.recheck()
    designer.rebuild()
    assert designer.outputs_follow() == [True] * 7


@pytest.mark.parametrize("width", [large_files.NARROW, large_files.WIDE])
@pytest.mark.parametrize(("keys", "write"), [(1, large_files.one_key), (2, large_files.two_keys)])
def test_the_made_up_tables_give_their_prizes(keys, write, width):
    loot = game(write(20, width)).engine.loot
    found = [loot(*large_files.keys_of(row, 20, keys, width)) for row in range(20)]
    assert found == list(map(large_files.prize, range(20)))


def test_the_made_up_rules_build_and_run(tmp_path):
    (path := tmp_path / "feats.rules").write_text(large_files.many_rules(3), "utf-8")
    startup.build(path, tmp_path / "out")
    feat = rules_dsl.load(path).engine.feat_2
    assert feat(6, rolled={"die": 6}).reward == 919 + 2
    assert feat(5, rolled={"die": 6}).reward == 0


def test_a_missing_peer_is_named_before_anything_is_timed(monkeypatch):
    monkeypatch.setitem(PEERS, "odds", {"icepool": "icepool", "absent-peer": "absent_peer"})
    result = CliRunner().invoke(main, ["lookup", "odds"], catch_exceptions=False)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "not installed: absent-peer. `make bench`" in result.stderr


def test_contenders_that_disagree_are_not_timed():
    with pytest.raises(Disagreement, match="sum: one gives 4, but third gives 5"):
        require_same("sum", {"one": 4, "other": 4, "third": 5})


@pytest.mark.parametrize(
    ("verdict", "cells"),
    [
        (at_most(1.5, 1.5), "1.50× | at most 1.5× | met"),
        (at_most(12, 9, 12.5), "9.00×, 12.5× | at most 12× | **missed**"),
        (as_fast(50, 120), "120× as fast | at least 50× as fast | met"),
        (as_fast(1, 3, 0.5), "3.00×, 0.50× as fast | faster | **missed**"),
    ],
)
def test_a_target_is_met_only_if_every_ratio_meets_it(verdict, cells):
    assert Row("a", "b", "c", verdict).markdown() == f"| a | b | c | {cells} |"
