"""Writes lines of JavaScript, with their braces and comments."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rules_dsl.codegen.javascript.text import comment, doc_comment
from rules_dsl.codegen.layout import (
    LINE,
    SEAM,
    WIDTH,
    Doc,
    Writer,
    bracketed,
    chain,
    either,
    flat,
    group,
    indented,
)


def called(function: Doc, *arguments: Doc) -> Doc:
    return bracketed(chain(function, "("), arguments, ")")


def array(items: Sequence[Doc]) -> Doc:
    return bracketed("[", items, "]")


def braced(items: Sequence[Doc]) -> Doc:
    if not items:
        return "{}"
    parts = [part for item in items for part in (",", LINE, item)][1:]
    return group("{", indented(*parts, either(",")), LINE, "}")


def condition(test: Doc, keyword: str = "if") -> Doc:
    return group(f"{keyword} (", indented(SEAM, test), SEAM, ")")


class JavaScriptWriter(Writer):
    """Code that is not `is_readable` has no comments, indentation, wrapping or blank lines."""

    def __init__(self, is_readable: bool = True) -> None:
        super().__init__("  " if is_readable else "")
        self.is_readable = is_readable

    def add(self, *parts: Doc) -> None:
        if self.is_readable:
            super().add(*parts)
        else:
            self.lines.append("".join(map(flat, parts)))

    def gap(self, blank_lines: int = 1) -> None:
        super().gap(blank_lines if self.is_readable else 0)

    @contextmanager
    def braces(self, *head: Doc) -> Iterator[None]:
        with self.block(*head, " {"):
            yield
        self.add("}")

    def guard(self, test: Doc, *statement: Doc) -> None:
        """An `if` with one statement, on one line if that fits."""
        if self.fits(condition(test), " ", *statement, ";"):
            self.add(condition(test), " ", *statement, ";")
            return
        with self.braces(condition(test)):
            self.add(*statement, ";")

    def describe(self, paragraphs: Iterable[str]) -> None:
        if self.is_readable:
            self.lines += doc_comment(paragraphs, self.margin)

    def heading(self, title: str) -> None:
        self.gap()
        if self.is_readable:
            self.add(f"{comment(f'--- {title[: WIDTH - 12]}')} ".ljust(WIDTH, "-"))
            self.gap()

    def remark(self, text: str) -> None:
        """A comment on a line of its own, if it fits."""
        if self.is_readable and self.fits(comment(text)):
            self.add(comment(text))

    def remarked(self, doc: Doc, remark: str) -> None:
        """A line of code, with a comment at its end if there is one and it fits."""
        ending = f" {comment(remark)}" if remark and self.is_readable else ""
        self.add(doc, ending if self.fits(doc, ending) else "")
