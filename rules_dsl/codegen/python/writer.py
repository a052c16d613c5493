"""Writes lines of Python, with their docstrings, comments and blank lines."""

from collections.abc import Iterable

from rules_dsl.codegen.layout import Doc, Writer
from rules_dsl.codegen.python.text import comment, docstring


class PythonWriter(Writer):
    def __init__(self) -> None:
        super().__init__("    ")

    def apart(self) -> None:
        """The blank lines that set definitions apart."""
        self.gap(1 if self.margin else 2)

    def docstring(self, paragraphs: Iterable[str]) -> None:
        self.lines += docstring(paragraphs, self.margin)

    def remark(self, text: str) -> None:
        """A comment on a line of its own, if there is one and it fits."""
        if text and self.fits(comment(text)):
            self.add(comment(text))

    def item(self, doc: Doc, remark: str = "") -> None:
        """One item of a bracketed list that has a line for each."""
        ending = f",  {comment(remark)}" if remark else ","
        self.add(doc, ending if self.fits(doc, ending) else ",")
