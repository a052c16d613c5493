"""Allocates every identifier of an engine, so that no word of an author's can break it.

No author's name starts with an underscore, and all that a function reads from outside itself does.
So a local name hides nothing. Only a word that JavaScript keeps for itself has to change.
"""

from collections.abc import Iterable

from rules_dsl.codegen.identifiers import PrivateNames, Spelling, camel, letters
from rules_dsl.codegen.javascript.bundle import definitions
from rules_dsl.lower.operations import ALLOWANCE, PICKED
from rules_dsl.lower.plan import Plan

_RESERVED = """
    arguments await break case catch class const continue debugger default delete do else enum eval
    export extends false finally for function if implements import in instanceof interface let new
    null package private protected public return static super switch this throw true try typeof
    undefined var void while with yield
"""
# A set of such a name would hide it from the runtime. An export `then` would hang `import()`.
_BUILT_IN = """
    Array BigInt Boolean Error Function Infinity JSON Map Math NaN Number Object RegExp Set String
    Symbol Refused then
"""
_KEPT = frozenset((_RESERVED + _BUILT_IN).split())
# What every object has, so that an input of such a name would never seem to be left out.
INHERITED = frozenset(
    {
        *("constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable"),
        *("toLocaleString", "toString", "valueOf"),
    }
)
_JAVASCRIPT = Spelling(letters)


class Names(PrivateNames):
    """`functions`, `sets` and `values` are what an engine exports, by their names in the rules.

    A record counts as a set, and its presets as members.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._public = taken = set(_KEPT)
        public = (name for name, function in plan.functions.items() if function.kind != "rows")
        self.functions = _JAVASCRIPT.claim_all(public, taken)
        self.sets: dict[str, str] = {}
        self.members: dict[str, dict[str, str]] = {}
        listed = {enum.type.name: [m.name for m in enum.members] for enum in plan.enumerations}
        listed |= {each.type.name: list(each.type.presets) for each in plan.structures}
        for name, members in listed.items():
            inside = set[str]()
            self.sets[name] = _JAVASCRIPT.claim(camel(name), taken, "N")
            self.members[name] = {
                each: _JAVASCRIPT.claim(each.upper(), inside, "N_") for each in members
            }
        self.values = {
            v.name: _JAVASCRIPT.claim(v.name.upper(), taken, "N_") for v in plan.constants
        }
        self.as_text = _JAVASCRIPT.claim("as_text", taken, "N_")
        super().__init__(_JAVASCRIPT, set(definitions()))
        # The definitions of the runtime that the code has used so far.
        self.borrowed = {"Refused"}

    def provided(self, name: str) -> str:
        self.borrowed.add(name)
        return name

    def held_set(self, name: str) -> str:
        return self.private(camel(name), ("set", name))

    def member(self, set: str, name: str) -> str:
        return f"{self.held_set(set)}.{self.members[set][name]}"

    def checker(self, record: str) -> str:
        """The function that reads and checks the columns of a record."""
        return self.private(f"check{camel(record)}", ("checker", record))

    def new_type(self, declaration: str, ending: str) -> str:
        return _JAVASCRIPT.claim(camel(declaration) + ending, self._public, "N")


class Scope:
    """The local names of a function."""

    def __init__(self, names: Iterable[str]) -> None:
        self._taken = {*_KEPT, "inputs", "options", "rolled", "random"}
        self.locals = _JAVASCRIPT.claim_all([*names, ALLOWANCE.name, PICKED.name], self._taken)

    def spare(self, wanted: str) -> str:
        """A name for a passing use, which hides nothing."""
        while wanted in self._taken:
            wanted += "_"
        return wanted
