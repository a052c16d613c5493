"""Rule files as text, and places in them."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple


class Source:
    """The text of one rule file, with plain line ends and no byte order mark."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines[:-1]), initial=0))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1


class Span(NamedTuple):
    """A stretch of a rule file, from `start` up to but not including `end`."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.position(self.start)[1]

    @property
    def whole_line(self) -> "Span":
        """The line that it starts on, without the spaces at either end."""
        line, start = self.source.lines[self.line - 1], self.start - self.column + 1
        return Span(self.source, start + len(line) - len(line.lstrip()), start + len(line.rstrip()))

    def part(self, start: int, end: int) -> "Span":
        """By offsets into its own text."""
        return Span(self.source, self.start + start, self.start + end)

    def through(self, last: "Span") -> "Span":
        return Span(self.source, self.start, last.end)


def whole_text(origin: str, text: str) -> Span:
    """A place for messages about text that stands in no file."""
    source = Source(origin, " ".join(text.splitlines()))
    return Span(source, 0, len(source.text))
