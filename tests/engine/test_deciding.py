"""Decisions in the Python engine: the usual option, `chosen` and `chooser`."""

import inspect

import pytest
from support import ROOT, built, game

TEXT = (ROOT / "tests/javascript/inputs/decisions.rules").read_text("utf-8")


@pytest.fixture(scope="module")
def engine():
    module = {}
    exec(built(TEXT)["game.py"], module)
    return type("Engine", (), {n: staticmethod(v) for n, v in module.items() if n[0] != "_"})


class Player:
    """Gives these answers and then the usual ones, and keeps what it was asked."""

    def __init__(self, *answers):
        self.answers, self.names, self.options, self.usual, self.known = [*answers], [], [], [], []

    def __call__(self, name, options, usual, known):
        self.names.append(name)
        self.options.append(options)
        self.usual.append(usual)
        self.known.append(known)
        return self.answers.pop(0) if self.answers else usual


def test_the_usual_option_is_taken_when_nobody_is_asked(engine):
    assert engine.turn(rolled={"face": [2, 3, 4, 4]}).held == 9
    assert engine.wager(3) == (2, engine.Act.MOVE)


@pytest.mark.parametrize(
    ("again", "held"),
    [([False], 2), (False, 2), ("yes, no", 5), ([True, True, True], 12), ([True], 9), ([], 9)],
)
def test_real_decisions_come_first_and_then_the_usual_ones(engine, again, held):
    assert engine.turn(rolled={"face": [2, 3, 4, 4]}, chosen={"again": again}).held == held


def test_the_chooser_is_asked_past_the_end_of_the_list(engine):
    player = Player(True, False)
    result = engine.turn(rolled={"face": [2, 2, 3, 2]}, chosen={"again": [True]}, chooser=player)
    assert result.held == 7
    assert (player.names, player.options) == (["again"] * 2, [(True, False)] * 2)
    assert player.usual == [True, False]
    assert player.known == [{"limit": 6, "held": 4, "face": 2}, {"limit": 6, "held": 7, "face": 3}]


def test_the_chooser_knows_what_the_callers_do(engine):
    player = Player(False, False, False)
    rolled = {"game.mine.face": [3], "game.theirs.face": [2, 4]}
    assert not engine.league(rolled=rolled, chooser=player).won
    assert player.names == ["game.mine.again", "game.theirs.again", "game.theirs.again"]
    callers = {"league.limit": 2, "match.limit": 2}
    assert player.known[0] == callers | {"match.held": 0, "limit": 2, "held": 3, "face": 3}
    second_round = {"match.held": 2, "mine.held": 3, "round": 2, "limit": 6, "held": 4, "face": 4}
    assert player.known[2] == callers | second_round


def test_a_decision_of_a_called_rule_is_supplied_by_its_path(engine):
    rolled = {"mine.face": [4, 4], "theirs.face": [3, 4]}
    assert engine.match(rolled=rolled, chosen={"mine.again": True, "theirs.again": [False] * 2}).won


def test_each_counted_loop_tells_its_round(engine):
    engine.grid(chooser=(player := Player()))
    assert player.names == ["step", "step", "some", "some"] * 2
    assert player.known[1] == {"total": 1, "round": 1, "inner round": 2}
    assert player.known[7] == {"total": 4, "side": 2, "round": 2}


def test_what_a_branch_or_a_table_has_given_is_known(engine):
    engine.every_type(chooser=(player := Player()))
    assert player.known[1] == {
        "far": False,
        "speed": engine.Pace.BRISK,
        "fare.fee": 3,
        "fare.wait": 0,
        "way": None,
    }


def test_where_narrows_the_options(engine):
    engine.wager(3, chooser=(player := Player(1)))
    assert player.options == [(1, 2, 3), (engine.Act.MOVE, engine.Act.SHIFT)]
    assert engine.wager(3, chosen={"bet": "3", "deed": "all-out"}).deed is engine.Act.ALL_OUT


def test_a_record_goes_by_its_place_among_the_options_and_stays_tied(engine):
    result = engine.fight(rolled={"blow": [2, 4, 1]}, chosen={"target": [1, 2, 2]})
    assert [foe.hp for foe in result.foes] == [0, 2, 0]
    assert engine.hire(chosen={"guard": 1}).bite == 1


@pytest.mark.parametrize(
    ("chooser", "left"),
    [
        (lambda name, options, usual, known: options[1], [2, 0, 4]),
        (lambda name, options, usual, known: 2, [2, 0, 4]),
        (lambda name, options, usual, known: usual, [0, 1, 5]),
        (lambda name, options, usual, known: options[-1].as_dict(), [2, 2, 2]),
    ],
    ids=["the second of two equal ones", "a place", "the first that equals it", "its columns"],
)
def test_a_chooser_names_a_record(engine, chooser, left):
    assert [foe.hp for foe in engine.fight(rolled={"blow": [1] * 3}, chooser=chooser).foes] == left


def test_the_parts_of_a_pool_come_the_larger_first_and_then_the_higher(engine):
    engine.reroll_some(rolled={"hand": [2, 4, 2]}, chooser=(player := Player()))
    assert player.options == [((4, 2, 2), (4, 2), (2, 2), (4,), (2,), ())]
    assert player.usual == [(4,)]


def test_a_part_is_supplied_in_any_order(engine):
    rolled = {"hand": [1, 4, 3], "fresh": [2]}
    result = engine.reroll_some(rolled=rolled, chosen={"kept": [1, 4]})
    assert (result.kept, result.total) == ((4, 1), 7)
    assert engine.discard(chosen={"gone": [[], ["Star"]]}).as_dict()["left"] == ["Star", "Raven"]


@pytest.mark.parametrize(
    ("rule", "given", "message"),
    [
        ("wager", {"purse": 0}, "There is nothing to choose for bet."),
        ("wager", {"purse": 0, "chooser": Player(1)}, "There is nothing to choose for bet."),
        ("wager", {"purse": 1}, "The usual choice for bet is 2, which is no option here."),
        ("wager", {"purse": 2, "chosen": {"bet": 3}}, "For bet, 3 is no option. Choose from 1, 2."),
        ("wager", {"purse": 2, "chooser": Player(7)}, "For bet, 7 is no option. Choose from 1, 2."),
        ("wager", {"purse": 2, "chooser": Player(True)}, "For bet, yes is no option."),
        ("wager", {"purse": 2, "chooser": Player(None)}, "For bet, none is no option."),
        ("wager", {"purse": 2, "chooser": Player(object())}, "is no option. Choose from 1, 2."),
        ("wager", {"purse": 2, "chosen": {"deed": "All-Out"}}, "Choose from Move, Shift."),
        ("wager", {"purse": 4, "chosen": {"bet": 4, "deed": "Shift"}}, "Too much to shift."),
        ("wager", {"purse": 2, "chosen": {"bat": 1}}, 'named "bat". Its decisions: bet, deed.'),
        ("wager", {"purse": 2, "chooser": "me"}, "chooser must be a function"),
        ("wager", {"purse": 2, "rolled": {"bet": 1}}, 'no roll named "bet"'),
        ("turn", {"chosen": {"face": 2}}, 'no decision named "face"'),
        ("hire", {"chosen": {"guard": 3}}, "3 is no option. Choose by its place, from 1 to 2."),
        ("hire", {"chosen": {"guard": 0}}, "0 is no option. Choose by its place, from 1 to 2."),
        (
            "reroll_some",
            {"rolled": {"hand": [4, 2, 1]}, "chosen": {"kept": [4, 4]}},
            "For kept, 4, 4 is no option. Choose some of 4, 2, 1.",
        ),
        ("discard", {"cards": ["Raven"], "chosen": {"gone": [["Raven"]]}}, "Choose none."),
    ],
)
def test_refusals(engine, rule, given, message):
    with pytest.raises(engine.Refused) as refusal:
        getattr(engine, rule)(**given)
    assert message in str(refusal.value)


def test_a_usual_option_that_is_not_taken_may_be_no_option(engine):
    assert engine.wager(1, chosen={"bet": 1}).bet == 1
    assert engine.wager(1, chooser=Player(1)).bet == 1


def test_a_usual_part_must_be_in_the_pool():
    engine = game("rule r(hand: pool of whole)\n  choose some kept from hand usually [6]").engine
    assert engine.r([6, 1]).kept == (6,)
    with pytest.raises(engine.Refused, match="The usual choice for kept is 6, which is no option"):
        engine.r([5, 1])


def test_what_a_chooser_raises_reaches_the_caller(engine):
    def chooser(name, options, usual, known):
        raise ValueError("The player has left.")

    for rule in (engine.hire, engine.reroll_some):
        with pytest.raises(ValueError, match="has left"):
            rule(chooser=chooser)


def test_a_call_leaves_its_arguments_as_they_were(engine):
    rolled, chosen = {"face": [2, 3]}, {"again": [True, False]}
    engine.turn(rolled=rolled, chosen=chosen, chooser=Player())
    assert (rolled, chosen) == ({"face": [2, 3]}, {"again": [True, False]})


def test_inputs_named_as_the_two_arguments_gain_an_underscore(engine):
    result = engine.awkward(chosen_=5, chooser_=7, chosen={"usually": [5]}, chooser=Player(3))
    assert result.options == 5 + 3
    engine.awkward(chooser=(player := Player()))
    inputs = {"chosen": 1, "chooser": 2, "supplied": 3, "round": 0}
    assert player.known[1] == inputs | {"options": 2, "round number": 2}


def test_only_a_rule_that_decides_takes_the_two_arguments():
    engine = game("""
        rule plain(chosen: whole, chooser: whole)
          roll total = d6 + chosen + chooser
        rule asks()
          choose bet from 1..2 usually 1
        rule calls()
          inner = asks()
    """).engine
    plain, calls = (list(inspect.signature(f).parameters) for f in (engine.plain, engine.calls))
    assert plain == ["chosen", "chooser", "rolled", "rng"]
    assert calls == ["rolled", "rng", "chosen", "chooser"]


def test_a_decision_named_total_is_no_roll_of_the_step_that_stands_in(engine):
    assert engine.stands_in(chosen={"result.total": 2}).result == 2
    assert engine.stands_in(rolled={"result": 5}, chooser=(player := Player())).result == 5
    assert not player.names


def test_a_game_without_decisions_carries_none_of_their_runtime():
    outputs = built("rule f()\n  roll total = d6")
    assert not [name for name in ("game.py", "game.d.mts") if "chooser" in outputs[name].lower()]
