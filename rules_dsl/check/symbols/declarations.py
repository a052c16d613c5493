"""The named declarations of a ruleset. Each is checked when it is first needed, and only once."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from rules_dsl.basics.diagnostics import Abandon, Problems, listing
from rules_dsl.basics.source import Source, Span
from rules_dsl.model import ruleset as model
from rules_dsl.syntax import tree

_Kind = TypeVar("_Kind")
_DEEPEST = 8


def quoted_names(names: Iterable[str], last: str = "and", most: int = 12) -> str:
    """A `listing` with each name in backticks."""
    return listing([f"`{name}`" for name in names], last, most)


class Reading(NamedTuple):
    """What a check relies on: one row, the WHOLE_DECLARATION, or with None only the interface."""

    name: str
    row: str | None


WHOLE_DECLARATION = ""  # no member has this name


class _Postpone(Exception):
    """Unwinds a long chain of declarations, so that its far end can be checked first."""


class Declarations:
    """Checks declarations on demand, and detects cycles among them.

    `checked` has None for one with a mistake, and `uses` the names that each depends on. Its
    `readings` tell a variant of the game what to check again.
    `broken_text` is the text of all that could not be parsed, which may declare a missing name.
    """

    def __init__(
        self, problems: Problems, check: Callable[[tree.Named], model.Declaration]
    ) -> None:
        self.report, self._check_one = problems.report, check
        self.nodes: dict[str, tree.Named | tree.Broken] = {}
        self.checked: dict[str, model.Declaration | None] = {}
        self.uses: dict[str, set[str]] = {}
        self.readings: dict[str, set[Reading]] = {}
        self.base_files: set[Source] = set()
        self.broken_text = ""
        self._checking: list[str] = []
        self._waiting: dict[str, None] = {}
        self._in_progress = 0

    def check_all(self, names: Iterable[str]) -> None:
        for name in names:
            self._waiting[name] = None
            while self._waiting:
                current = next(reversed(self._waiting))
                try:
                    if current not in self.checked:
                        self._check(current)
                    del self._waiting[current]
                except _Postpone as postponed:
                    self._waiting[postponed.args[0]] = None
                except RecursionError:
                    self._give_up(current)

    def _give_up(self, name: str) -> None:
        self.checked[name] = None
        message = f"in `{name}`, too many formula cells wait for one another"
        hint = "Put the rows in the opposite order, or a plain value in one of the cells."
        self.report("limit", self.place_of(name), message, hint)

    def _check(self, name: str) -> None:
        node = self.nodes[name]
        self._checking.append(name)
        try:
            self.checked[name] = None if isinstance(node, tree.Broken) else self._check_one(node)
        except Abandon:
            self.checked[name] = None
        finally:
            self._checking.pop()

    @contextmanager
    def in_progress(self, readers: dict[str, _Kind], name: str, reader: _Kind) -> Iterator[None]:
        """Registers a reader of a declaration's own parts. Nothing is postponed meanwhile."""
        readers[name] = reader
        self._in_progress += 1
        try:
            yield
        finally:
            self._in_progress -= 1
            del readers[name]

    def note_use(self, name: str) -> None:
        self.uses.setdefault(self._checking[-1] if self._checking else "", set()).add(name)

    def note_reading(self, name: str, row: str | None) -> None:
        self.note_use(name)
        user = self._checking[-1] if self._checking else ""
        self.readings.setdefault(user, set()).add(Reading(name, row))

    def resolve(
        self, name: str, at: Span, kind: type[_Kind], reads: str | None = WHOLE_DECLARATION
    ) -> _Kind:
        """The checked declaration, of which the caller `reads` a part. Raises Abandon if faulty."""
        self.note_reading(name, reads)
        found = self.as_checked(name, at)
        assert isinstance(found, kind)
        return found

    def as_checked(self, name: str, at: Span) -> model.Declaration:
        if name not in self.checked:
            if name in self._checking or name in self._waiting:
                raise self._cycle(name, at)
            if len(self._checking) >= _DEEPEST and not self._in_progress:
                raise _Postpone(name)
            self._check(name)
        found = self.checked[name]
        if found is None:
            raise Abandon
        return found

    def _cycle(self, name: str, at: Span) -> Abandon:
        chain = list(dict.fromkeys([*self._waiting, *self._checking]))
        others = chain[chain.index(name) + 1 :]
        through = f", through {quoted_names(others)}" if others else ""
        hint = "Nothing may depend on itself. Break the circle, or play rounds with `repeat`."
        if self.nodes[name].kind != "rule":
            hint = "Nothing may depend on itself. Break the circle."
        return self.report("cycle", at, f"`{name}` depends on itself{through}", hint)

    def is_of_base(self, name: str, at: Span) -> bool:
        """Whether the base declares the name, and `at` lies in the house rules."""
        return self.nodes[name].inherited and at.source not in self.base_files

    def kind_of(self, name: str) -> str:
        """The keyword that declares this name, or nothing. Raises Abandon if it is broken."""
        node = self.nodes.get(name)
        if isinstance(node, tree.Broken):
            raise Abandon
        return node.kind if node else ""

    def names_of(self, *kinds: str) -> Iterable[str]:
        return (name for name, item in self.nodes.items() if item.kind in kinds)

    def place_of(self, name: str) -> Span:
        node = self.nodes[name]
        return (node.name or node).span

    def headers_of(self, name: str) -> tuple[tree.Header, ...]:
        node = self.nodes[name]
        return node.table.headers if isinstance(node, tree.Tabular) else ()
