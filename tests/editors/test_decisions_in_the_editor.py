"""What the editor knows of decisions, best play and strategies."""

import pytest
from cursor import place

from rules_dsl.lsp.completion import complete
from rules_dsl.lsp.hover import hover
from rules_dsl.lsp.lookup import definition, references
from rules_dsl.lsp.outline import outline
from rules_dsl.playground.editing import Desk, colours

GAME = """\
ruleset "Pig"
choice act: Move, Shift, Rest
record foe
  | Foe | HP |
  | Rat | 2  |
rule turn()
  track held: 0..9 = 0
  repeat:
    roll face = d6
    set held = held + face
    choose again from [yes, no] usually held < 5
    stop if not again
  choose deed from act usually Rest
rule pig(goal: 1..9 = 5)
  mine = turn()
  theirs = turn()
  give won = mine.held > theirs.held + goal
rule plain()
  roll total = d6
"""
RULE = "rule r(foes: list of foe, hand: pool of whole)\n  "
EXAMPLE = 'example "E"\n  '
STRATEGY = 'strategy "S"\n  '
SIDES = ["mine", "mine.again", "mine.deed", "theirs", "theirs.again", "theirs.deed"]


def offers(text):
    return [offer.text for offer in complete(place(text, GAME)).offers]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (RULE + "choose ‸", ["some"]),
        (RULE + "choose some ‸", []),
        (RULE + "choose a ‸", ["from"]),
        (RULE + "choose some a ‸", ["from"]),
        (STRATEGY + "‸", ["run", "show"]),
        (EXAMPLE + "run turn()\n  rolled ‸", ["face = "]),
        (EXAMPLE + "run turn()\n  chosen ‸", ["again = ", "deed = "]),
        (EXAMPLE + "run turn()\n  chosen again = yes, ‸", ["deed = "]),
        (EXAMPLE + "run pig()\n  chosen mine.‸", ["again", "deed"]),
        (EXAMPLE + "run pig()\n  rolled mine.‸", ["face"]),
        (EXAMPLE + "run plain()\n  chosen ‸", []),
        (EXAMPLE + "run pig() for ‸", ["most", "least"]),
        (EXAMPLE + "run pig() for most won against ‸", SIDES),
        (EXAMPLE + "run pig() for most won against th‸\n  expect won", SIDES),
        (EXAMPLE + "run pig() for most won against theirs.‸", ["again", "deed"]),
        (EXAMPLE + "run pig() for most won against mine, ‸", SIDES[1:]),
        (EXAMPLE + "run pig() for most won against mine ‸", ["with usual"]),
        (EXAMPLE + "run pig() for most won with ‸", ["usual"]),
        (EXAMPLE + "run turn() for most held > 3 with ‸", ["usual"]),
        (EXAMPLE + "run turn() for most held > 3 against ‸", ["again", "deed"]),
        (EXAMPLE + "run turn() for most held against deed with usual ‸", ["again"]),
        (STRATEGY + "run turn() for most held\n  show ‸", ["again", "deed"]),
        (STRATEGY + "run turn() for most held\n  show ag‸", ["again", "deed"]),
        (STRATEGY + "run pig() for most won\n  show mine.‸", ["again", "deed"]),
    ],
)
def test_exactly(text, wanted):
    assert offers(text) == wanted


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (RULE + "choose a from ‸", ["act", "foe", "foes", "hand"]),
        (RULE + "choose a from foes where ‸", ["it", "hp"]),
        (RULE + "choose a from act usually ‸", ["Move", "Shift", "Rest"]),
        (RULE + "choose a from [Shift, Rest] usually ‸", ["Shift", "Rest"]),
        (RULE + "choose a from [yes, no] usually ‸", ["yes", "no"]),
        (RULE + "choose a from foes usually ‸", ["Rat"]),
        (RULE + "choose some a from hand usually ‸", ["hand"]),
        (RULE + "track band = foes\n  choose a from band usually Rat\n  set ‸", ["band", "a"]),
        (EXAMPLE + "run turn()\n  chosen deed = ‸", ["Move", "Shift", "Rest"]),
        (EXAMPLE + "run turn() ‸", ["for most", "for least"]),
        (STRATEGY + "run turn() f‸", ["for most", "for least"]),
        (EXAMPLE + "run turn() for most ‸", ["held", "deed"]),
        (EXAMPLE + "run plain()\n  run turn() for least 2 * he‸", ["held", "deed"]),
        (EXAMPLE + "run turn() for most deed is ‸", ["Move", "Shift", "Rest"]),
        (EXAMPLE + "run pig() for most won ‸", ["against", "with usual"]),
    ],
)
def test_the_likeliest_offers(text, first):
    assert offers(text)[: len(first)] == first


@pytest.mark.parametrize(
    ("text", "word", "is_offered"),
    [
        ("‸", "strategy", True),
        (RULE + "choose a from 1..3 ‸", "usually", True),
        (RULE + "pick a from foes ‸", "usually", False),
        (EXAMPLE + "run plain() ‸", "for most", False),
        (EXAMPLE + "run plain() ‸", "for", False),
        (EXAMPLE + "run turn()\n  ‸", "for most", False),
        (EXAMPLE + "run turn() for most ‸", "chance", False),
        (EXAMPLE + "run turn() for most held\n  expect ‸", "chance", True),
        (EXAMPLE + "run pig(‸) for most won", "won", False),
    ],
)
def test_what_is_offered_only_in_its_place(text, word, is_offered):
    assert (word in offers(text)) == is_offered


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (RULE + "cho‸ose a from act usually Move", "Asks the player"),
        (RULE + "choose so‸me a from hand usually []", "each part of a pool"),
        (RULE + "choose so‸me from act usually Move", "A decision of `r`"),
        (RULE + "choose a from act usu‸ally Move", "when nobody is asked"),
        (RULE + "choose a from act usually Mo‸ve", "a member of `act`"),
        (RULE + "choose a from foes where h‸p > 0 usually Rat", "A column of `foe`"),
        (RULE + "choose a from act usually Move\n  give b = ‸a", "a: act"),
        (RULE + "t = turn()\n  give b = t.de‸ed", "A decision of `turn`"),
        ('stra‸tegy "S"', "the best option"),
        (EXAMPLE + "run turn()\n  cho‸sen again = yes", "real decisions"),
        (EXAMPLE + "run turn()\n  chosen ag‸ain = yes", "`chosen` takes a list"),
        (EXAMPLE + "run turn()\n  chosen de‸ed = Move", "choose deed from act usually Rest"),
        (EXAMPLE + "run turn()\n  expect de‸ed is Rest", "A decision of `turn`"),
        (EXAMPLE + "run turn() f‸or least held", "the lowest mean"),
        (EXAMPLE + "run turn() for mo‸st held", "the highest mean"),
        (EXAMPLE + "run turn() for most he‸ld", "An output of `turn`"),
        (EXAMPLE + "run pig() for most won aga‸inst theirs", "the opposite"),
        (EXAMPLE + "run pig() for most won against the‸irs", "theirs = turn()"),
        (EXAMPLE + "run pig() for most won with us‸ual theirs", "stay as usual"),
        (STRATEGY + "run turn() for most held\n  show ag‸ain", "A decision of `turn`"),
        (STRATEGY + "run pig() for most won\n  show mine.ag‸ain", "mine.again: flag"),
    ],
)
def test_hover(text, words):
    assert words in hover(place(text, GAME))[1]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (EXAMPLE + "run turn()\n  chosen ag‸ain = yes", "choose again from"),
        (EXAMPLE + "run turn() for most he‸ld", "track held"),
        (EXAMPLE + "run turn() for most held with usual de‸ed", "choose deed from"),
        (EXAMPLE + "run pig() for most won against the‸irs", "theirs = turn()"),
        (STRATEGY + "run turn() for most held\n  show ag‸ain", "choose again from"),
        (STRATEGY + "run pig() for most won\n  show mi‸ne.again", "mine = turn()"),
    ],
)
def test_go_to_definition(text, line):
    assert definition(place(text, GAME)).whole_line.text.startswith(line)


def test_a_decision_is_no_roll():
    assert hover(place(EXAMPLE + "run turn()\n  rolled ag‸ain = yes", GAME)) is None


def test_the_references_of_a_decision():
    text = EXAMPLE + "run turn() for most held against again\n  chosen ag‸ain = no\n"
    at = place(text + STRATEGY + "run turn() for most held\n  show again\n", GAME)
    found = references(at, [at.document], with_definition=True)
    first_words = [span.whole_line.text.split()[0] for span in found]
    assert first_words == ["choose", "stop", "run", "chosen", "show"]


def test_a_strategy_is_in_the_outline():
    entry = outline(place(STRATEGY + "‸", GAME).document)[-1]
    assert (entry.name, entry.kind) == ("S", "strategy")


def test_every_half_typed_line_is_answered():
    for head, line in [
        (RULE, "choose some kept from hand where it > 2 usually hand where it in 5+"),
        (EXAMPLE, "run pig(3) for most won against theirs.again, mine with usual mine.deed"),
        (EXAMPLE + "run pig()\n  ", "chosen mine.again = [yes, no], mine.deed = Move"),
        (STRATEGY + "run pig() for least won\n  ", 'show mine.again "Title"'),
    ]:
        for end in range(len(line) + 1):
            at = place(f"{head}{line[:end]}‸\n", GAME)
            assert complete(at).typed.end == at.offset
            hover(at)


def test_the_playground_has_the_same_offers_and_colours(tmp_path):
    text, desk = GAME + EXAMPLE + "run turn() for most held against ", Desk(tmp_path)
    desk.lay_out({"pig.rules": text}, "pig.rules")
    found = [(offer["text"], offer["detail"]) for offer in desk.complete(len(text))["offers"]]
    assert found == [("again", "flag"), ("deed", "act")]
    keywords = [text[start:end] for start, end, kind in colours(text) if kind == "keyword"]
    assert keywords[-4:] == ["run", "for", "most", "against"]
