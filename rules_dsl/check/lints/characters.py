"""Warns of characters that an author cannot see, and that change how a line is shown."""

from unicodedata import name

from rules_dsl.basics.control_characters import CONTROL_CHARACTERS
from rules_dsl.basics.diagnostics import Problems
from rules_dsl.basics.source import Source, Span


def warn_of_control_characters(source: Source, problems: Problems) -> None:
    found = CONTROL_CHARACTERS.search(source.text)
    while found:
        at = Span(source, *found.span())
        kind = name(at.text, "a control character").lower()
        message = f"this line holds the invisible character U+{ord(at.text):04X} ({kind})"
        hint = "The sheets and the terminal print it as \ufffd. Delete it, or type the line again."
        problems.report("misleading", at, message, hint)
        # One warning for each line is enough.
        line_end = source.text.find("\n", at.end)
        found = CONTROL_CHARACTERS.search(source.text, line_end) if line_end >= 0 else None
