"""The members of every set. They are known before anything is checked."""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from rules_dsl.basics.diagnostics import Abandon, did_you_mean, listing
from rules_dsl.basics.edits import Hint, change
from rules_dsl.basics.source import Span
from rules_dsl.check.symbols.declarations import Declarations, quoted_names
from rules_dsl.model.expressions import Const
from rules_dsl.model.ruleset import RecordTable
from rules_dsl.model.types import Member, Named, Record
from rules_dsl.runtime import Refused, bare_key, comma_keys, member_key, with_names_whole
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.pipes import column_name
from rules_dsl.syntax.vocabulary import ORDERED_KINDS

_SEPARATORS = re.compile(r" ?[,/] ?| or | and ")


class Members:
    """`of` has each set's members, and `by_key` those of all sets. Both go by `member_key`."""

    def __init__(self, declarations: Declarations) -> None:
        self.declarations, self.report = declarations, declarations.report
        self.of: dict[str, dict[str, Member]] = {}
        self.by_key: dict[str, list[Member]] = {}
        self.spans: dict[Member, Span] = {}
        self._comma_keys = cache(lambda name: comma_keys(m.name for m in self.of[name].values()))
        # A set may use its own cells while it is being checked.
        self.in_progress: dict[str, Callable[[Member, tree.Name], Const]] = {}

    def type_of(self, name: str) -> Named:
        self.declarations.note_use(name)
        return Named(name, self.declarations.nodes[name].kind in ORDERED_KINDS)

    def value_type(self, name: str, at: Span) -> Named | Record:
        """The type of the set or the record of this name."""
        if self.declarations.nodes[name].kind == "record":
            return self.declarations.resolve(name, at, RecordTable, None).type
        return self.type_of(name)

    def const(self, member: Member, at: Span) -> Const:
        """A member, or the record that a preset stands for."""
        type = self.value_type(member.set, at)
        if not isinstance(type, Record):
            return Const(member, type)
        self.declarations.note_reading(member.set, member.name)
        return Const(type.preset(member.name), type)

    def listed(self, text: str, set_name: str, at: Span) -> list[str]:
        """The items of a list in a cell, where a name may have a comma of its own."""
        try:
            return with_names_whole(cells.list_items(text), self._comma_keys(set_name))
        except Refused as refusal:
            message, _, hint = str(refusal).rpartition(". ")
            raise self.report("ambiguous", at, message, hint) from None

    @cached_property
    def _by_bare_key(self) -> dict[str, list[Member]]:
        """The members by their names without markup, so that `Net` and `*Net*` find each other."""
        found: dict[str, list[Member]] = {}
        for member in self.spans:
            found.setdefault(bare_key(member.name), []).append(member)
        return found

    def find(self, written: str, set_name: str, at: Span) -> Member:
        if found := self.of[set_name].get(member_key(written)):
            return found
        alike = [m for m in self._by_bare_key.get(bare_key(written), []) if m.set == set_name]
        if len(alike) == 1:
            return alike[0]
        names = [member.name for member in self.of[set_name].values()]
        headers = self.declarations.headers_of(set_name)
        hint = f"The members of `{set_name}` are {listing(names)}."
        if not names:
            hint = f"It has no presets. Add a row, or give each column: `{set_name}(… = …)`."
        elif elsewhere := self.by_key.get(member_key(written)):
            hint = f"`{written}` belongs to `{elsewhere[0].set}`. {hint}"
        elif column_name(written) in (header.name for header in headers[1:]):
            hint = f"Columns are named in lower case: `.{column_name(written)}`."
        elif (parts := _SEPARATORS.split(written))[1:] and all(
            member_key(part) in self.of[set_name] for part in parts
        ):
            hint = f"List several as `{', '.join(parts)}`, in a key cell or a `set of {set_name}`."
        else:
            hint = self._hint(written, names, hint)
        raise self.report("unknown-name", at, f"`{set_name}` has no member `{written}`", hint)

    def only(self, written: str, at: Span) -> Member:
        """The member of this name in any set. It is an error if several sets have one."""
        key = member_key(written)
        found = self.by_key.get(key) or self._by_bare_key.get(key, [])
        if len(found) == 1:
            return found[0]
        if found:
            named = [f"{member.set}.{at.text}" for member in found]
            hint: str = Hint(f"Write {quoted_names(named, 'or')}.", *named)
            message = f"`{written}` is a member of {quoted_names(m.set for m in found)}"
            own = [member for member in found if not self.declarations.is_of_base(member.set, at)]
            if len(own) != 1:
                raise self.report("ambiguous", at, message, hint)
            named.remove(mine := f"{own[0].set}.{at.text}")
            keeping = change(at, mine)._replace(other_reading=f"Write `{named[0]}`.")
            self.report("ambiguous", at, message, Hint(hint, *named, keeping))
            return own[0]
        if key in self.declarations.broken_text:
            raise Abandon
        names = (members[0].name for members in self.by_key.values())
        hint = self._hint(written, names, "Add it to a set, or put it in quotes if it is text.")
        if written.lower() in (*self.declarations.nodes, "yes", "no", "none"):
            hint = Hint(f"Did you mean `{written.lower()}`?", written.lower())
        elif written in ("True", "False"):
            hint = Hint("Write `yes` or `no`.", "yes" if written == "True" else "no")
        raise self.report("unknown-name", at, f"no set has a member `{written}`", hint)

    def _hint(self, written: str, names: Iterable[str], otherwise: str) -> str:
        start, _, rest = written.rpartition("-")
        if member_key(start) in self.by_key:
            return f"To shift a step down, put spaces around the minus: `{start} - {rest}`."
        return did_you_mean(written, names, otherwise)
