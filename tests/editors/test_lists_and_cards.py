"""What the editor knows of dice, decks and the items of lists."""

import pytest
from cursor import place

from rules_dsl.lsp.completion import complete
from rules_dsl.lsp.highlight import RulesLexer
from rules_dsl.lsp.hover import hover

HEAD = """ruleset "T"
die mild: 2, 3, 3
deck omen: Raven, 2 times Star
record unit
  | Unit  | HP: 0+ | Speed |
  | Scout | 4      | 3     |
rule r(men: list of unit)
  track party = men
  """


def offers(text):
    return [offer.text for offer in complete(place(HEAD + text)).offers]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("give x = count(party where ‸)", ["it", "hp", "speed"]),
        ("pick a from party by lowest ‸", ["it", "hp", "speed"]),
        ("pick a from party\n  set ‸", ["party", "a"]),
        ("pick victim from party\n  set vi‸", ["party", "victim"]),
        ("pick a from party\n  set a.‸", ["hp", "speed"]),
        ("pick a from party where hp > 0 by ‸", ["lowest", "highest"]),
        ("draw a ‸", ["from"]),
    ],
)
def test_the_likeliest_offers(text, first):
    assert offers(text)[: len(first)] == first


def test_dice_and_decks_are_offered():
    assert "omen" in offers("draw a from ‸") and "mild" in offers("pool a = 3 times ‸")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("roll a = mi‸ld", "| 3    | 2      |"),
        ("draw a from om‸en", "| Star  | 2      |"),
        ("pick a from party wh‸ere hp > 0", "Keeps the items that fit"),
        ("pick a from party\n  give b = ‸a", "A picked item"),
        ("pick a from party where h‸p > 0", "A column of `unit`"),
    ],
)
def test_hover(text, words):
    assert words in hover(place(HEAD + text))[1]


def test_a_joining_word_is_coloured_only_after_a_value():
    tokens = RulesLexer().get_tokens("rule r()\n  pick a from from where by > 1 by lowest at\n")
    keywords = [text for colour, text in tokens if str(colour) == "Token.Keyword"]
    assert keywords == ["rule", "pick", "from", "where", "by", "lowest"]
