"""Allocates every identifier of an engine, so that no word of an author's can break it.

An author's name always keeps its natural spelling if Python allows it. Where it hides something
that the engine needs (`max`, `Range`, a called rule), it is the engine's use that is renamed, to an
alias with a leading underscore. No author's name starts with one.
"""

import keyword
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from unicodedata import name as character_name
from unicodedata import normalize

from rules_dsl.codegen.identifiers import PrivateNames, Spelling, camel, letters
from rules_dsl.codegen.layout import Doc
from rules_dsl.codegen.python.bundle import PROVIDED
from rules_dsl.lower.plan import Function, Plan
from rules_dsl.model.types import Answer, Named, Record, Type, strip_optional
from rules_dsl.runtime import member_key

# The function that a tracing engine reports to, which whoever loads it must supply.
LISTENER = "_trace"


def _letters(text: str) -> str:
    """The identifier in NFKC form, which is how Python compares them."""
    return normalize("NFKC", letters(normalize("NFKC", text)))


_PYTHON = Spelling(_letters, frozenset(keyword.kwlist))


def _member_names(members: Sequence[str], taken: set[str]) -> list[str]:
    """Members that differ only in punctuation (`A+`, `A*`) have it spelled out."""
    written = [member.replace("'", "").replace("’", "") for member in members]
    plain = [_letters(name.upper()).strip("_") for name in written]
    shared = {name for name, times in Counter(plain).items() if times > 1 or not name}
    return [
        _PYTHON.claim(_spelled_out(member) if name in shared else name, taken, "N_")
        for member, name in zip(members, plain, strict=True)
    ]


def _spelled_out(written: str) -> str:
    words = (
        c if f"a{c}".isidentifier() or c == " " else f" {character_name(c, 'MARK')} "
        for c in member_key(written).replace("-", " minus ").replace("+", " plus ")
    )
    return _letters("".join(words).upper()).strip("_")


class Names(PrivateNames):
    """The identifiers at the top level of an engine, and those inside its classes."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        taken = {"Refused"}
        public = (name for name, function in plan.functions.items() if function.kind != "rows")
        self.functions = _PYTHON.claim_all(public, taken)
        self.classes: dict[str, str] = {}
        self.members: dict[str, list[str]] = {}
        self.fields: dict[str, dict[str, str]] = {}
        for enum in plan.enumerations:
            name, inside = enum.type.name, {"name", "value"}
            self.classes[name] = _PYTHON.claim(camel(name), taken, "N")
            self.fields[name] = _PYTHON.claim_all((column.name for column in enum.columns), inside)
            self.members[name] = _member_names([member.name for member in enum.members], inside)
        self.presets: dict[str, dict[str, str]] = {}
        for record in (structure.type for structure in plan.structures):
            name, inside, presets = record.name, {"as_dict", "self"}, list(record.presets)
            self.classes[name] = _PYTHON.claim(camel(name), taken, "N")
            self.fields[name] = _PYTHON.claim_all([name, *record.fields], inside)
            self.presets[name] = dict(zip(presets, _member_names(presets, inside), strict=True))
        self.values = {v.name: _PYTHON.claim(v.name.upper(), taken, "N_") for v in plan.constants}
        for name, function in plan.functions.items():
            if isinstance(function.type, Answer):
                ending = "Result" if function.kind == "rule" else "Row"
                if function.kind == "rows":
                    self.classes[name] = _PYTHON.unique(f"_{camel(_letters(name))}", taken)
                else:
                    self.classes[name] = _PYTHON.claim(camel(name) + ending, taken, "N")
                self.fields[name] = _PYTHON.claim_all(function.type.fields, {"as_dict"})
        self.authored = frozenset(taken - {"Refused"})
        super().__init__(_PYTHON, taken | set(PROVIDED) | {LISTENER})
        # What the generated code has used so far, by the spelling that it has there.
        self.borrowed: dict[str, str] = {}
        # The code of what is made last of all, below the helpers, by its name.
        self.last: dict[str, Doc] = {}
        # The code that reads each lookup, from that of its operands.
        self.readings: dict[str, Callable[[Sequence[Doc]], Doc]] = {}

    def maker(self, record: str) -> str:
        """The function that checks the columns of a record."""
        return self.private(f"make {record}", "maker")

    def attribute(self, owner: Type, name: str) -> str:
        owner = strip_optional(owner)
        return self.fields[owner.name][name] if isinstance(owner, Named | Answer | Record) else name

    def spelling(self, provided: str) -> str:
        """What a built-in, an import or a part of the runtime is called at the top level."""
        return self.private(provided, "provided") if provided in self.authored else provided


class Scope:
    """A function or a class body, whose own names may hide those of the module."""

    def __init__(self, names: Names, local_names: Iterable[str] = ()) -> None:
        self.names = names
        self._taken = {"rolled", "rng"}
        self.locals = _PYTHON.claim_all(local_names, self._taken)

    @classmethod
    def of_function(cls, names: Names, function: Function) -> "Scope":
        """Inputs are named first and by themselves, since callers name them without the rest."""
        scope = cls(names)
        scope._taken.update(("chosen", "chooser") if function.decisions else ())
        scope.add(given.name for given in function.parameters)
        return scope

    @classmethod
    def of_class(cls, names: Names, owner: str) -> "Scope":
        scope = cls(names)
        scope._taken = {*names.fields[owner].values(), *names.members.get(owner, ())}
        scope._taken.update(names.presets.get(owner, {}).values())
        return scope

    def add(self, local_names: Iterable[str]) -> None:
        self.locals |= _PYTHON.claim_all(
            (n for n in local_names if n not in self.locals), self._taken
        )

    def spare(self, wanted: str) -> str:
        """A name for a passing use, which hides nothing."""
        while wanted in self._taken or wanted in self.names.authored:
            wanted += "_"
        return wanted

    def hides(self, identifier: str) -> bool:
        return identifier in self._taken

    def provided(self, name: str) -> str:
        hidden = name in self._taken
        spelling = self.names.private(name, "provided") if hidden else self.names.spelling(name)
        self.names.borrowed[spelling] = name
        return spelling

    def authored(self, identifier: str) -> str:
        if identifier not in self._taken:
            return identifier
        alias = self.names.private(identifier, "authored")
        self.names.last[alias] = identifier
        return alias
