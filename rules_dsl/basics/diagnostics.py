"""The one record of a mistake that the terminal, JSON and the editor all show."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, NamedTuple

from rules_dsl.basics.edits import Fix, Hint
from rules_dsl.basics.source import Span

DiagnosticCode = Literal[
    "ambiguous",
    "argument",
    "backwards-range",
    "cell",
    "best-play",
    "chart",
    "cycle",
    "dice",
    "duplicate",
    "example",
    "file",
    "gap",
    "house-rule",
    "limit",
    "misleading",
    "overlap",
    "refused",
    "syntax",
    "type",
    "unknown-name",
    "unreachable",
    "unused",
]


class Label(NamedTuple):
    """A second place that a message points at."""

    span: Span
    text: str = ""


@dataclass(frozen=True)
class Diagnostic:
    """What is wrong, where, and what to do next."""

    code: DiagnosticCode
    span: Span
    message: str
    hint: str
    label: str = ""
    also: tuple[Label, ...] = ()

    @property
    def fixes(self) -> list[Fix]:
        """Those of its hint that lie in its own file."""
        offered = self.hint.fixes_at(self.span) if isinstance(self.hint, Hint) else []
        source = self.span.source
        return [fix for fix in offered if all(edit.span.source is source for edit in fix.edits)]

    @property
    def migration(self) -> Fix | None:
        """The fix that keeps what the text meant while it was allowed."""
        return next((fix for fix in self.fixes if fix.keeps_meaning), None)

    @property
    def severity(self) -> Literal["error", "warning"]:
        return "warning" if self.code in ("misleading", "unused") else "error"

    @property
    def file(self) -> str:
        return self.span.source.path

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def as_dict(self) -> dict[str, Any]:
        keys = ("file", "line", "column", "severity", "code", "message", "hint")
        fixes = [fix.as_dict() for fix in self.fixes]
        return {key: getattr(self, key) for key in keys} | {"fixes": fixes}

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.message}. {self.hint}"


class RulesError(Exception):
    """A rule file has mistakes. `diagnostics` lists them."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__("\n".join(map(str, self.diagnostics)))


class Abandon(Exception):
    """Stops work on one line or cell whose mistake has been reported already."""


class Problems:
    """Collects diagnostics, so that one run can report them all."""

    def __init__(self) -> None:
        self._found: dict[tuple[Span, str], Diagnostic] = {}
        self._errors = 0

    def report(
        self,
        code: DiagnosticCode,
        span: Span,
        message: str,
        hint: str,
        label: str = "",
        also: Iterable[Label] = (),
    ) -> Abandon:
        """Record a mistake. A caller that cannot go on raises what this returns."""
        self.add(Diagnostic(code, span, message, hint, label, tuple(also)))
        return Abandon()

    def duplicate(self, what: str, again: Span, first: Span, hint: str) -> Abandon:
        return self.report("duplicate", again, what, hint, also=[Label(first, "first here")])

    def add(self, *diagnostics: Diagnostic) -> None:
        for diagnostic in diagnostics:
            if (
                self._found.setdefault((diagnostic.span, diagnostic.message), diagnostic)
                is diagnostic
            ):
                self._errors += diagnostic.severity == "error"

    def clear(self) -> None:
        self._found, self._errors = {}, 0

    @contextmanager
    def in_silence(self) -> Iterator[None]:
        """Tries something whose mistakes are of no interest. Its Abandon ends only this block."""
        before = self._found, self._errors
        self.clear()
        try:
            with suppress(Abandon):
                yield
        finally:
            self._found, self._errors = before

    def errors_in(self, span: Span) -> list[Diagnostic]:
        return [
            found
            for found in (self._found.values() if self.has_errors else ())
            if span.start <= found.span.start <= span.end
            and found.span.source is span.source
            and found.severity == "error"
        ]

    def replace(self, errors: Sequence[Diagnostic], cause: Diagnostic) -> None:
        """Take back errors whose one cause has come to light."""
        self.retract(errors)
        self.add(cause)

    def retract(self, errors: Sequence[Diagnostic]) -> None:
        for error in errors:
            del self._found[error.span, error.message]
        self._errors -= len(errors)

    @property
    def has_errors(self) -> bool:
        return self._errors > 0

    def __len__(self) -> int:
        """How many errors there are. A warning stops nothing."""
        return self._errors

    def in_order(self) -> list[Diagnostic]:
        """The errors by place or, without any, the warnings. An error can cause a false warning."""
        found = [d for d in self._found.values() if d.severity == "error" or not self.has_errors]
        return sorted(found, key=lambda diagnostic: (diagnostic.file, diagnostic.span.start))


_SUGGESTIONS_SEARCHED = 300


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one is likely a slip for."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in islice(known, _SUGGESTIONS_SEARCHED)}
    close = get_close_matches(word.casefold()[:100], spellings, n=1, cutoff=0.66)
    # Any two short words are much alike: `ft` is no slip for `T`.
    is_near = close and (close[0] == word.casefold() or min(len(word), len(close[0])) > 2)
    return spellings[close[0]] if is_near else None


def did_you_mean(word: str, known: Iterable[str], otherwise: str) -> str:
    """A hint that offers the nearest known word, or `otherwise` if none is near."""
    meant = nearest(word, known)
    return Hint(f"Did you mean `{meant}`?", meant, word=word) if meant else otherwise


def listing(words: Sequence[str], last: str = "and", most: int = 12) -> str:
    """`a, b and c`, cut short after `most` words."""
    if len(words) > most:
        return f"{', '.join(words[:most])} {last} {len(words) - most:,} more"
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)
