"""`choose`, `chosen`, aims and strategies: what is accepted, and each message below its source."""

import pytest
from marked import block, example
from support import analyse, checked, mended, passes

from rules_dsl.basics.excerpts import render
from rules_dsl.basics.source import Source
from rules_dsl.model.ruleset import Example, Strategy
from rules_dsl.syntax import vocabulary
from rules_dsl.syntax.tokens import scan

GAME = """\
choice act: Move, Shift
record foe
  | Foe | HP |
  | Rat | 2  |
rule turn()
  roll face = d6
  choose again from [yes, no] usually face < 3
  give held = face
  give deed = Move
  if again:
    give extra = 1
rule pig()
  mine = turn()
  theirs = turn()
  give won = mine.held > theirs.held
rule plain()
  roll total = d6
rule ask()
  choose bet from 1..2 usually 1
"""


def steps(text):
    inputs = "rule r(hand: pool of whole, foes: list of foe)"
    return block(inputs, "give size = count(hand) + count(foes)", *text.split(";"))


def lines(text):
    return example(*text.split(";"))


def strategy(text):
    return block('strategy "S"', *text.split(";"))


def errors(text):
    return [d for d in analyse(GAME + text).diagnostics if d.severity == "error"]


# Each has a first quick fix, which mends it.
MENDED = [
    (steps, "choose x = [1, 2] usually 1"),
    (steps, "choose x in [1, 2] usually 1"),
    (steps, "choose x: act usually Move"),
    (steps, "choose x some from hand usually []"),
    (steps, "choose top face from hand usually 1"),
    (steps, "choose x from [1, 2] default 1"),
    (steps, "choose x from 1..3 usual 1"),
    (steps, "decide x from [1, 2] usually 1"),
    (lines, "run pig() for highest won"),
    (lines, "run pig() for max won"),
    (lines, "run pig() for fewest won"),
    (lines, "run pig() for the most won"),
    (lines, "run pig() most won"),
    (lines, "run pig() for most won with theirs usual"),
    (lines, "run pig() for most won with theirs.again, mine"),
    (lines, "run pig() for most won with usually theirs"),
    (lines, "run pig() for most won usual theirs"),
    (lines, "run pig() for most won vs theirs"),
    (lines, "run pig() for most won against mine and theirs"),
    (lines, "run pig() for most won against thiers"),
    (lines, "run turn();chosen agian = yes"),
]
OTHERS = [
    (steps, "choose from [1, 2] usually 1"),
    (steps, "choose x between 1 and 2"),
    (steps, "choose 2 from hand usually []"),
    (steps, "choose x from [1, 2]"),
    (steps, "choose x from [1, 2] usually"),
    (steps, "choose x from [1, 2], usually 1"),
    (steps, "choose x from yes, no usually yes"),
    (steps, "choose x from foes by lowest hp"),
    (steps, "choose x from foes usually lowest hp"),
    (steps, "choose x from foes at random"),
    (steps, "x = choose from [1, 2]"),
    (steps, "pick x from [1, 2] usually 1"),
    (steps, "choose x from [1, 2] usually Move"),
    (steps, "choose x from [1, none] usually 1"),
    (steps, "choose some x from foes usually []"),
    (steps, "choose x from 1..3 usually 1;set x = 2"),
    (steps, "choose x from foes usually Rat;set x.hp = 1"),
    (steps, "track x = 1;choose x from 1..3 usually 1"),
    (steps, "if size > 1:;  roll x = d6;else:;  choose x from 1..3 usually 1"),
    (
        steps,
        "repeat 2 times:;  choose x from 1..3 usually 1;"
        "repeat 2 times:;  choose x from act usually Move",
    ),
    (steps, "give x = ask().bet"),
    (lines, "run pig() for won"),
    (lines, "run pig() for"),
    (lines, "run pig() for most"),
    (lines, "run pig() again"),
    (lines, "run pig() against theirs"),
    (lines, "run pig() for most won, against theirs"),
    (lines, "run pig() for most won with usually"),
    (lines, "run pig() for most won with usual mine against theirs"),
    (lines, "run pig();for most won"),
    (lines, "run pig() for most won;against theirs"),
    (lines, "run plain() for most total"),
    (lines, "run turn() for most deed"),
    (lines, "run turn() for most extra"),
    (lines, "run turn() for most 3"),
    (lines, "run pig() for most won against mine.face"),
    (lines, "run pig() for most won against mine with usual mine"),
    (lines, "chosen again = yes"),
    (lines, "run turn();chosen again = yes, no"),
    (lines, "run ask();chosen bet = 1,2"),
    (lines, "run turn();chosen again = [yes, no]"),
    (lines, "run turn();chosen again = 1"),
    (lines, "run turn();chosen face = 1"),
    (str, steps("choose x from foes usually Rat") + lines("run r([], [Rat]);chosen x = Rat")),
    (lines, "run turn();rolled again = yes"),
    (lines, "run plain();chosen again = yes"),
    (str, "strategy\n  run turn() for most held\n  show again"),
    (str, "strategy stops\n  run turn() for most held\n  show again"),
    (strategy, "run turn() for most held"),
    (strategy, "run turn();show again"),
    (strategy, "run turn() for most held;chosen again = no;show again"),
    (strategy, 'run turn() for most held;show again "Go on"'),
    (strategy, "run turn() for most held;show held"),
    (strategy, "run pig() for most won;show mine"),
    (strategy, "run pig() for most won with usual mine;show mine.again"),
    (
        str,
        'chart "C"\n  rows n in 1..2\n  run turn() for most held\n'
        "  sample 100\n  show average(held)",
    ),
]


@pytest.mark.parametrize(("place", "text"), MENDED + OTHERS, ids=[t for _, t in MENDED + OTHERS])
def test_message(place, text, snapshot):
    [error] = errors(place(text))
    assert render(error) == snapshot


@pytest.mark.parametrize(("place", "text"), MENDED, ids=[text for _, text in MENDED])
def test_the_quick_fix_mends_it(place, text):
    [error] = errors(place(f"{text};expect yes" if place is lines else text))
    checked(mended(error.fixes[0]))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("choose x from 1..3 usually 2", "choose|x|from|1|..|3|usually|2"),
        ("choose x from 1..3 usually -2", "choose|x|from|1|..|3|usually|-|2"),
        ("x = 3 usually + 1", "x|=|3 usually|+|1"),
        ("run f() for most n > 3 against a", "run|f|(|)|for|most|n|>|3|against|a"),
        ("run f() for most 2 with usual a", "run|f|(|)|for|most|2|with|usual|a"),
        ("run f(for, 3 with)", "run|f|(|for|,|3 with|)"),
        ("run = for * 3 against", "run|=|for|*|3 against"),
    ],
)
def test_a_word_after_a_number_is_a_unit_unless_it_joins(line, words):
    assert "|".join(token.text for token in scan(Source("", line), 0)[0]) == words


def test_an_aim_has_its_goal_and_sides():
    text = lines("run pig() for least won against theirs.again with usual mine;expect yes")
    text += strategy("run turn() for most held in 5+ against again;show again")
    ruleset = checked(GAME + text)
    aim, table = ruleset.all(Example)[0].lines[0].aim, ruleset.all(Strategy)[0]
    assert (aim.end, aim.against, aim.usual) == ("least", ("theirs.again",), ("mine",))
    assert (table.run.aim.against, table.decision) == (("again",), "again")


NEW_WORDS = ["choose", "chosen", "strategy", "usually", *vocabulary.DECIDING_WORDS]


@pytest.mark.parametrize("word", NEW_WORDS)
def test_a_new_word_is_still_a_name(word):
    passes(
        """
        rule WORD(n: whole)
          WORD = n + 1
          give total = 2+ WORD + count(
        [WORD] where it > 0)
        rule takes(WORD: list of whole)
          give total = count(
        WORD where it > 0)
        rule decides(n: whole = 3)
          choose WORD from 1..n usually 2
          choose other from [WORD, 9] usually WORD
        example "E"
          run WORD(1)
          expect total is 5
          run takes(WORD = [1, 0])
          expect total is 1
          run decides()
          chosen WORD = 3
          expect WORD is 3 and other is 3
        """.replace("WORD", word)
    )
    rule = f"rule r()\n  choose {word} from 1..2 usually 1\n  choose b from 1..2 usually 1\n"
    checked(rule + strategy(f"run r() for most {word} against {word} with usual b;show {word}"))
    checked(rule + strategy(f"run r() for least 1 + {word} with usual {word};show b"))


@pytest.mark.parametrize("word", NEW_WORDS)
def test_a_new_word_is_still_a_unit(word):
    text = """
        measure stuff: WORD
        rule r(for: stuff = 1 WORD)
          run = for + 3 WORD - 1 WORD
          choose load from [1 WORD, 2 WORD] where it < 9 WORD usually 2 WORD
          give total = run + load
        example "E"
          run r(for = 2 WORD)
          expect total is 6 WORD
        """.replace("WORD", word)
    passes(text)
    for side in ("", "against load", "with usual load"):
        checked(text + f"  run r() for most total > 3 {word} {side}\n          expect yes")


def test_a_faulty_decision_is_reported_only_at_its_step():
    text = steps("choose x from 1..3 usually Move;choose y from 1..3 usually 1")
    text += lines("run r([], []) for most y against x;chosen x = 1;expect x is 1")
    text += strategy("run r([], []) for most y;show x")
    assert [error.span.text for error in errors(text)] == ["Move"]


def test_an_input_that_only_a_decision_reads_is_used():
    text = "rule r(top: whole, low: whole, pet: whole, idle: whole)\n"
    found = analyse(text + "  choose x from 1..top where it > low usually pet").diagnostics
    assert [d.message for d in found] == ["nothing uses the input `idle`"]


def test_a_decision_can_end_a_loop():
    passes(
        steps(
            "track done = no;repeat until done:;"
            "  choose end from [yes, no] usually yes;  set done = end"
        )
        + GAME
        + lines("run r([], []);chosen end = [no, no];expect done")
    )
