"""The formatter, Markdown and error messages agree on how wide a text is."""

import pytest
from reading import sheets

from rules_dsl.basics.diagnostics import Diagnostic
from rules_dsl.basics.excerpts import render
from rules_dsl.basics.source import Source, Span
from rules_dsl.syntax.formatter import format_source


# The pink heart is unknown to Python 3.11, and the trigram became wide in Unicode 16.
@pytest.mark.parametrize(("text", "width"), [("龍", 2), ("🩷", 2), ("☰", 2), ("कुल", 2), ("ที่", 1)])
def test_each_output_gives_a_text_the_same_width(text, width):
    game = f"choice c\n  | C | Words: text |\n  | A | {text} |\n"
    assert f"| {text}{' ' * (11 - width)} |" in format_source(Source("game.rules", game))
    assert f"| {text}{' ' * (5 - width)} |" in sheets(game)["game.md"]
    problem = Diagnostic("cell", Span(Source("game.rules", text), 0, len(text)), "No", "Mend it.")
    assert render(problem).count("^") == width
