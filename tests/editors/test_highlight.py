"""The Pygments lexer."""

import random

import pytest
from colours import CASES
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String, Text
from support import RULESETS, SAMPLES

from rules_dsl.lsp.highlight import RulesLexer

SAMPLE = """\
hidden rule größe(show: whole) "At {top}"  # why
  > A note, with # and {top.speed}.
  run = max(2d6+1, 200 m) or else none
  roll hit = f(Very Easy,  # inside
    3D)
choice c
  | Head | # |
  |------|---|
  | 1–5  | = ceil(x) |
  | any  | Words |
"""


def test_pygments_finds_it_by_name_and_by_file_name():
    assert isinstance(get_lexer_by_name("rules"), RulesLexer)
    assert isinstance(get_lexer_for_filename("game.rules"), RulesLexer)


@pytest.mark.parametrize(
    ("text", "colour"),
    [
        ("hidden", Keyword),
        ("größe", Name.Function),
        ("show", Name),
        ("whole", Keyword.Type),
        ('"At ', String),
        ("top", Name),
        ("# why", Comment.Single),
        ("> A note, with # and ", String.Doc),
        ("speed", Name.Attribute),
        ("run", Name),
        ("max", Name.Builtin),
        ("2d6+1", Number),
        ("200 m", Number),
        ("or else", Operator.Word),
        ("none", Keyword.Constant),
        ("roll", Keyword),
        ("Very Easy", Name.Constant),
        ("# inside", Comment.Single),
        ("#", Generic.Strong),
        ("1–5", Number),
        ("ceil", Name.Builtin),
        ("any", Keyword.Constant),
        ("Words", Text),
    ],
)
def test_colours(text, colour):
    assert (colour, text) in RulesLexer().get_tokens(SAMPLE)


COLOURS = {
    "keyword": Keyword,
    "name": Name,
    "number": Number,
    "type": Keyword.Type,
    "function": Name.Builtin,
    "plain": Text,
}


@pytest.mark.parametrize(("marked", "colour"), CASES)
def test_a_word_is_coloured_by_its_place(marked, colour):
    pieces = RulesLexer().get_tokens_unprocessed(marked.replace("«", "").replace("»", ""))
    letters = [kind for _, kind, text in pieces for _ in text]
    assert set(letters[marked.index("«") : marked.index("»") - 1]) == {COLOURS[colour]}


def test_no_character_is_lost_or_doubled_however_broken_the_text():
    texts = [p.read_text("utf-8") for p in (*RULESETS.glob("*.rules"), *SAMPLES.glob("*.rules"))]
    rng = random.Random(6)
    for _ in range(400):
        letters = list(SAMPLE)
        for _ in range(6):
            letters[rng.randrange(len(letters))] = rng.choice("\"{}(|\\#>=\n\r\ufeff🎲'1-")
        texts.append("".join(letters))
    for text in texts:
        pieces = list(RulesLexer().get_tokens_unprocessed(text))
        assert "".join(piece for _, _, piece in pieces) == text
        assert all(text.startswith(piece, at) for at, _, piece in pieces)
