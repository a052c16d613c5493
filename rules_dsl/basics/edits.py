"""Changes to the text of a rule file, which a diagnostic offers as data."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from rules_dsl.basics.source import Span


class Edit(NamedTuple):
    """`text` takes the place of `span`."""

    span: Span
    text: str

    def as_dict(self) -> dict[str, str | int]:
        end_line, end_column = self.span.source.position(self.span.end)
        return {
            "line": self.span.line,
            "column": self.span.column,
            "end_line": end_line,
            "end_column": end_column,
            "text": self.text,
        }


class Fix(NamedTuple):
    """Edits that together mend a mistake. Only one that `renames` may lie in several files.

    Where the text was once allowed, the fix that keeps its meaning tells of the `other_reading`.
    """

    title: str
    edits: tuple[Edit, ...]
    other_reading: str = ""
    renames: str = ""  # the new name, or the end of the new title, which each edit's text ends in

    @property
    def keeps_meaning(self) -> bool:
        return bool(self.other_reading)

    @property
    def span(self) -> Span:
        """From the first edit to the last."""
        spans = [edit.span for edit in self.edits]
        return Span(spans[0].source, min(s.start for s in spans), max(s.end for s in spans))

    @property
    def text(self) -> str:
        """What `span` becomes."""
        return edited(self.span, self.edits)

    def as_dict(self) -> dict[str, Any]:
        edits = [edit.as_dict() for edit in self.edits]
        return {"title": self.title, "keeps_meaning": self.keeps_meaning, "edits": edits}


class Hint(str):
    """The words of a next step, with the edits that take it.

    Each of `spellings` would replace what the diagnostic marks or, within that, the last `word`.
    """

    fixes: tuple[Fix, ...]
    spellings: tuple[str, ...]
    word: str

    def __new__(cls, words: str, *mends: Fix | str | None, word: str = "") -> Self:
        hint = super().__new__(cls, words)
        hint.fixes = tuple(mend for mend in mends if isinstance(mend, Fix))
        hint.spellings, hint.word = tuple(m for m in mends if isinstance(m, str)), word
        return hint

    def fixes_at(self, span: Span) -> list[Fix]:
        if self.word:
            if (start := span.text.rfind(self.word)) < 0:
                return list(self.fixes)
            span = span.part(start, start + len(self.word))
        return [*(change(span, text) for text in self.spellings), *self.fixes]


def write(spelling: str) -> Hint:
    """The hint to put this in place of what the diagnostic marks, unless it is only a pattern."""
    return Hint(f"Write `{spelling}`.", None if "…" in spelling else spelling)


def change(span: Span, text: str) -> Fix:
    return Fix(f"Change to `{' '.join(text.split())}`", (Edit(span, text),))


def before(span: Span, text: str) -> Edit:
    return Edit(span._replace(end=span.start), text)


def after(span: Span, text: str) -> Edit:
    return Edit(span._replace(start=span.end), text)


def line_above(span: Span, text: str) -> Edit:
    """A new line above the one that the span starts on, indented as that is."""
    line = span.whole_line
    return before(line, f"{text}\n{span.source.text[line.start - line.column + 1 : line.start]}")


def edited(span: Span, edits: Iterable[Edit]) -> str:
    """The text of the span after edits that lie within it, and do not overlap."""
    text, at, parts = span.source.text, span.start, []
    for edit in sorted(edits, key=lambda edit: edit.span[1:]):
        parts += [text[at : edit.span.start], edit.text]
        at = edit.span.end
    return "".join([*parts, text[at : span.end]])
