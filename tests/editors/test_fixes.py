"""Quick fixes: a word from a hint, and a pasted table as the importer reads it."""

import pytest

from rules_dsl.lsp.fixes import quick_fixes
from rules_dsl.lsp.workspace import Workspace
from rules_dsl.project.files import resolved

HEAD = 'ruleset "Game"\n'
OMENS = "| d6 | Omen |\n|-|-|\n| 1-3 | Crow |\n| 4-6 | Owl |\n"
MENDED = "random omen\n  | d6  | Omen |\n  |-----|------|\n  | 1-3 | Crow |\n  | 4-6 | Owl  |\n"
RULE = "rule r()\n  track wounds = 0\n  "
TWICE = "choice a\n  | A | N |\n  | B | 10 |\n  | B | 1 |\n"
SOUND = "choice a\n  | A | N |\n  | B | 10 |\n\n"


def fixed(text):
    """The text after each fix for its first mistake."""
    workspace, path, whole = Workspace(), resolved("game.rules"), HEAD + text
    workspace.texts[path] = whole
    fixes = quick_fixes(workspace, path, workspace.diagnostics()[path][0])
    return [whole[len(HEAD) : f.span.start] + f.text + whole[f.span.end :] for f in fixes]


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (RULE + "set wound = 1", "wound =", "wounds ="),
        (RULE + "wounds = 1", "wounds = 1", "set wounds = 1"),
        ("record k\n  | K | Speed |\n  | A | 1 |\nvalue v = k(A, sped = 2)", "sped", "speed"),
        ("random loot\n  | L |\n  | {lot} |\n  | a |\n  | b |", "{lot}", "{loot}"),
        ("rule fight()\n  give x = 1\nplay fihgt", "fihgt", "fight"),
        ("choice a\n  | A | N |\n  | B | 10 |\n  | C | 1O |\n  | D | 3 |", "1O", "10"),
    ],
)
def test_a_word_from_the_hint(text, old, new):
    assert fixed(text) == [text.replace(old, new)]


@pytest.mark.parametrize(
    ("above", "head", "below"),
    [
        ("", "table omen\n", "\nvalue v = 1\n"),
        ("", "", ""),
        ("rule r()\n  give x = 1\n\n", "", ""),
        (SOUND, "", ""),
    ],
    ids=["under a first line", "alone", "below a rule", "below another table"],
)
def test_a_pasted_table_is_mended_and_nothing_around_it_changes(above, head, below):
    assert fixed(above + head + OMENS + below) == [above + MENDED + below]


def test_mending_keeps_the_authors_words_and_says_what_it_read():
    rows = "  | Club | Harm |\n  | Oak | 1d6 blunt |\n  | Ash | 1d4 |\n"
    (text,) = fixed(f'choice club "Clubs"\n  > Mine.\n{rows}')
    assert text.startswith(
        '# `1d6 blunt` is split into `Harm` and `Harm kind`.\nchoice club "Clubs"'
    )
    assert "| Oak  | 1d6  | blunt     |" in text and "> Mine." in text


def test_a_gap_in_the_book_is_left_for_the_author_to_choose_its_mend():
    (text,) = fixed(OMENS.replace("4-6", "5-6"))
    assert text.startswith("# To mend: nothing in `omen` covers 4")
    assert fixed(text) == [text.replace("5-6", "4–6"), text.replace("1-3", "1–4")]


@pytest.mark.parametrize(
    "text",
    [
        "choice w: Calm, Wild\ntable t(w)\n  | W | N |\n  | Calm | 1 |\n  | Zzz | 2 |\n",
        "choice a\n  | A | N |\n  | B | 1d6 blunt |\n  | C | = 2 + 2 |\n",
        TWICE + "rule r(a)\n  give n = a.n\n",
    ],
    ids=["it would not help", "it has formulas", "a rule needs it"],
)
def test_mending_is_not_offered(text):
    assert fixed(text) == []
