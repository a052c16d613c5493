"""Asks Typst to measure and to draw.

Authors' text reaches it only as strings in JSON, which it never evaluates, so nothing that a rule
file says can be Typst code.
"""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

import typst

from rules_dsl.publish.sheet.frames import TEMPLATES
from rules_dsl.publish.sheet.pdf.paging import Heights
from rules_dsl.publish.sheet.pdf.parts import CutCard
from rules_dsl.publish.sheet.pdf.widths import TextWidths


class Typesetter:
    """Uses the fonts that come with Typst, and the machine's only for what those lack."""

    def __init__(self, characters: Iterable[str]) -> None:
        self._fonts = typst.Fonts(include_system_fonts=False)
        self.missing = self._undrawable(sorted(c for c in characters if not " " <= c <= "~"))
        if self.missing:
            self._fonts = typst.Fonts()
            self.missing = self._undrawable(self.missing)

    def widths(self, texts: Sequence[tuple[str, bool]]) -> TextWidths:
        return dict(zip(texts, self._ask(texts=texts), strict=True))

    def heights(self, cards: Sequence[CutCard], size: float) -> list[list[Heights]]:
        answers = self._ask(size=size, cards=[card._asdict() for card in cards])
        return [[Heights(*part) for part in card] for card in answers]

    def draw(self, **sheet: object) -> tuple[bytes, int]:
        """The PDF, and how many pages it has."""
        compiler = self._compiler("sheet.typ", sheet)
        pdf = compiler.compile()
        assert isinstance(pdf, bytes)
        return pdf, int(compiler.query("<pages>", "value", True))

    def _ask(self, **question: object) -> Any:
        return json.loads(self._compiler("measure.typ", question).query("<answer>", "value", True))

    def _compiler(self, template: str, given: object) -> typst.Compiler:
        inputs = {"given": json.dumps(given)}
        return typst.Compiler(TEMPLATES / template, font_paths=self._fonts, sys_inputs=inputs)

    def _undrawable(self, characters: Sequence[str]) -> str:
        """The characters that no font has. Typst reports them only when it makes a PDF/A."""
        lines = "".join(f'#box("{_code(character)}")\n' for character in characters)
        try:
            typst.compile(lines.encode(), font_paths=self._fonts, pdf_standards="a-2b", timestamp=0)
        except typst.TypstError as error:
            named = set(re.findall(r'the text `"(.+?)"` could not be displayed', error.diagnostic))
            return "".join(c for c in characters if c in named or _code(c) in named)
        return ""


def _code(character: str) -> str:
    return f"\\u{{{ord(character):x}}}"
