"""What the checker knows of a ruleset so far. Declarations are checked when first needed."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from rules_dsl.basics.diagnostics import Abandon, Label, Problems, did_you_mean, listing
from rules_dsl.basics.source import Span
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Call, Const
from rules_dsl.model.types import Member, Named, Quantity, Type
from rules_dsl.runtime import Number, member_key
from rules_dsl.syntax import tree
from rules_dsl.syntax.pipes import column_name

# Runs a call with constant arguments in an engine made of the given declarations.
Evaluate = Callable[[tuple[model.Declaration, ...], Call], Any]

_Kind = TypeVar("_Kind")
_DEEPEST = 8
_SEPARATORS = re.compile(r" ?[,/] ?| or | and ")
_LIKE_DICE = re.compile(r"d$|[dD][0-9]")


class Mention(NamedTuple):
    """A name at `span`, for the editor. `declaration` is the name of what it is, or is part of."""

    span: Span
    type: Type | None
    definition: Span
    declaration: str = ""


class _Postpone(Exception):
    """Unwinds a long chain of declarations, so that its far end can be checked first."""


class Context:
    def __init__(
        self,
        problems: Problems,
        evaluate: Evaluate,
        build: Callable[["Context", tree.Declaration], model.Declaration],
    ) -> None:
        self.problems, self.report = problems, problems.report
        self.evaluate, self._build = evaluate, build
        self.die: int | None = None
        self.declared: dict[str, tree.Declaration] = {}
        self.broken_text = ""
        self.members: dict[str, dict[str, Member]] = {}
        self.members_by_key: dict[str, list[Member]] = {}
        self.member_spans: dict[Member, Span] = {}
        self.measure_of_unit: dict[str, str] = {}
        self.mentions: list[Mention] = []
        self.uses: dict[str, set[str]] = {}
        # A measure or a set may use its own units or cells while it is being checked.
        self.open_measures: dict[str, Callable[[str, Span], tuple[Quantity, Number]]] = {}
        self.open_sets: dict[str, Callable[[Member, tree.Name], Const]] = {}
        # How deep a rule's calls nest, and how many it can make.
        self.call_costs: dict[str, tuple[int, int]] = {}
        self.done: dict[str, model.Declaration | None] = {}
        self._unknown_units: dict[str, Span] = {}
        self._checking: list[str] = []
        self._waiting: dict[str, None] = {}

    def check_all(self, names: Iterable[str]) -> None:
        for name in names:
            self._waiting[name] = None
            while self._waiting:
                current = next(reversed(self._waiting))
                try:
                    if current not in self.done:
                        self._check(current)
                    del self._waiting[current]
                except _Postpone as postponed:
                    self._waiting[postponed.args[0]] = None
                except RecursionError:
                    self._give_up(current)

    def _give_up(self, name: str) -> None:
        self.done[name], declared = None, self.declared[name].name
        assert declared
        message = f"in `{name}`, too many formula cells wait for one another"
        hint = "Put the rows in the opposite order, or a plain value in one of the cells."
        self.report("limit", declared.span, message, hint)

    def _check(self, name: str) -> None:
        self._checking.append(name)
        try:
            self.done[name] = self._build(self, self.declared[name])
        except Abandon:
            self.done[name] = None
        finally:
            self._checking.pop()

    def note_use(self, name: str) -> None:
        self.uses.setdefault(self._checking[-1] if self._checking else "", set()).add(name)

    def resolve(self, name: str, at: Span, kind: type[_Kind]) -> _Kind:
        """The checked declaration of this name. Raises Abandon if it has a mistake."""
        self.note_use(name)
        if name not in self.done:
            if name in self._checking or name in self._waiting:
                raise self._cycle(name, at)
            if len(self._checking) >= _DEEPEST and not (self.open_sets or self.open_measures):
                raise _Postpone(name)
            self._check(name)
        found = self.done[name]
        if found is None:
            raise Abandon
        assert isinstance(found, kind)
        return found

    def _cycle(self, name: str, at: Span) -> Abandon:
        chain = list(dict.fromkeys([*self._waiting, *self._checking]))
        others = [f"`{other}`" for other in chain[chain.index(name) + 1 :]]
        through = f", through {listing(others)}" if others else ""
        hint = "Nothing may depend on itself, so that every rule ends. Break the circle."
        return self.report("cycle", at, f"`{name}` depends on itself{through}", hint)

    def kind_of(self, name: str) -> str:
        """The keyword that declares this name, or nothing. Raises Abandon if it is broken."""
        kind = self.declared[name].kind if name in self.declared else ""
        if kind == "broken":
            raise Abandon
        return kind

    def names_of(self, *kinds: str) -> Iterable[str]:
        return (name for name, item in self.declared.items() if item.kind in kinds)

    def mention(self, name: tree.Name, type: Type | None) -> None:
        declared = self.declared[name.text].name
        assert declared
        self.mentions.append(Mention(name.span, type, declared.span, name.text))

    def mentioned_since(self, first: int) -> frozenset[str]:
        """The declarations that the mentions from this place on belong to."""
        return frozenset(m.declaration for m in self.mentions[first:] if m.declaration)

    def set_type(self, name: str) -> Named:
        self.note_use(name)
        return Named(name, self.declared[name].kind != "choice")

    def member(self, written: str, set_name: str, at: Span) -> Member:
        if found := self.members[set_name].get(member_key(written)):
            return found
        names = [member.name for member in self.members[set_name].values()]
        table = self.declared[set_name].table
        hint = f"The members of `{set_name}` are {listing(names)}."
        if elsewhere := self.members_by_key.get(member_key(written)):
            hint = f"`{written}` belongs to `{elsewhere[0].set}`. {hint}"
        elif table and column_name(written) in (header.name for header in table.headers[1:]):
            hint = f"Columns are named in lower case: `.{column_name(written)}`."
        elif (parts := _SEPARATORS.split(written))[1:] and all(
            member_key(part) in self.members[set_name] for part in parts
        ):
            hint = f"List several as `{', '.join(parts)}`, in a key cell or a `set of {set_name}`."
        else:
            hint = self._member_hint(written, names, hint)
        raise self.report("unknown-name", at, f"`{set_name}` has no member `{written}`", hint)

    def unique_member(self, written: str, at: Span) -> Member:
        key = member_key(written)
        found = self.members_by_key.get(key, [])
        if len(found) == 1:
            return found[0]
        if found:
            sets = listing([f"`{member.set}`" for member in found])
            hint = f"Write {listing([f'`{m.set}.{at.text}`' for m in found], 'or')}."
            raise self.report("ambiguous", at, f"`{written}` is a member of {sets}", hint)
        if key in self.broken_text:
            raise Abandon
        names = (members[0].name for members in self.members_by_key.values())
        hint = self._member_hint(
            written, names, "Add it to a set, or put it in quotes if it is text."
        )
        if written.lower() in (*self.declared, "yes", "no", "none"):
            hint = f"Did you mean `{written.lower()}`?"
        elif written in ("True", "False"):
            hint = "Write `yes` or `no`."
        raise self.report("unknown-name", at, f"no set has a member `{written}`", hint)

    def _member_hint(self, written: str, names: Iterable[str], otherwise: str) -> str:
        start, _, rest = written.rpartition("-")
        if member_key(start) in self.members_by_key:
            return f"To shift a step down, put spaces around the minus: `{start} - {rest}`."
        return did_you_mean(written, names, otherwise)

    def unit(self, unit: str, at: Span) -> tuple[Quantity, Number]:
        """The measure that has this unit, and the unit's size."""
        name = self.measure_of_unit.get(unit)
        if name is None:
            raise self.unknown_unit(unit, at)
        if name in self.open_measures:
            return self.open_measures[name](unit, at)
        quantity = self.resolve(name, at, model.Measure).type
        return quantity, dict(quantity.units)[unit]

    def unknown_unit(self, unit: str, at: Span, more_advice: str = "") -> Abandon:
        if self._unknown_units.setdefault(unit, at) != at:
            return Abandon()  # one declaration mends every use
        if unit.casefold() in self.broken_text.replace(",", " ").split():
            return Abandon()
        if _LIKE_DICE.match(unit):
            hint = "Dice look like `2d6`, `4d6kh3` or `2d6 * 10`, and a die code like `3D`."
            return self.report("dice", at, f"`{at.text}` cannot be rolled", hint)
        hint = f"Declare it, as in `measure amount: {unit}`." if unit.isalpha() else "Remove it."
        hint += more_advice
        hint = did_you_mean(unit, self.measure_of_unit, hint)
        return self.report("unknown-name", at, f"no measure has the unit `{unit}`", hint)

    def duplicate(self, what: str, again: Span, first: Span, hint: str) -> Abandon:
        return self.report("duplicate", again, what, hint, also=[Label(first, "first here")])
