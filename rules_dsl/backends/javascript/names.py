"""Allocates every identifier of an engine, so that no word of an author's can break it.

No author's name starts with an underscore, and all that a function reads from outside itself does.
So a local name hides nothing. Only a word that JavaScript keeps for itself has to change.
"""

from collections.abc import Iterable

from rules_dsl.backends.javascript.bundle import definitions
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


def _letters(text: str) -> str:
    """The text with one `_` for each run of what an identifier cannot hold."""
    if text.isidentifier():
        return text
    return "_".join("".join(c if f"a{c}".isidentifier() else " " for c in text).split())


def _unique(name: str, taken: set[str]) -> str:
    candidate = f"{name}_" if name in taken else name
    if candidate in taken:
        candidate = f"{name}_{len(taken) if f'{name}_2' in taken else 2}"
    while candidate in taken:
        candidate += "_"
    taken.add(candidate)
    return candidate


def _claim(wanted: str, taken: set[str], prefix: str = "n_") -> str:
    name = _letters(wanted)
    return _unique(name if name.isidentifier() and name[0] != "_" else prefix + name, taken)


def _claim_all(names: Iterable[str], taken: set[str]) -> dict[str, str]:
    """Names that can stay as they are go first, so that a changed one never displaces them."""
    names = list(names)
    plain = [name for name in names if name.isidentifier() and name not in taken]
    return {name: _claim(name, taken) for name in dict.fromkeys([*plain, *names])}


def _camel(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


class Names:
    """`functions`, `sets` and `values` are what an engine exports, by their names in the rules.

    A record counts as a set, and its presets as members.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._public = taken = set(_KEPT)
        public = (name for name, function in plan.functions.items() if function.kind != "rows")
        self.functions = _claim_all(public, taken)
        self.sets: dict[str, str] = {}
        self.members: dict[str, dict[str, str]] = {}
        listed = {enum.type.name: [m.name for m in enum.members] for enum in plan.enumerations}
        listed |= {each.type.name: list(each.type.presets) for each in plan.structures}
        for name, members in listed.items():
            inside = set[str]()
            self.sets[name] = _claim(_camel(name), taken, "N")
            self.members[name] = {each: _claim(each.upper(), inside, "N_") for each in members}
        self.values = {v.name: _claim(v.name.upper(), taken, "N_") for v in plan.constants}
        self._taken = set(definitions())
        self._private: dict[tuple[str, object], str] = {}
        # The definitions of the runtime that the code has used so far.
        self.borrowed = {"Refused"}

    def provided(self, name: str) -> str:
        self.borrowed.add(name)
        return name

    def private(self, wanted: str, owner: object) -> str:
        """A name of the engine's own. The same request gives the same name."""
        if (wanted, owner) not in self._private:
            name = "_" + (_letters(wanted).strip("_") or "n")
            self._private[wanted, owner] = _unique(name, self._taken)
        return self._private[wanted, owner]

    def data(self, declaration: str, ending: str = "") -> str:
        return self.private(declaration.upper() + ending, (declaration, ending))

    def core(self, function: str) -> str:
        return self.private(function, "core")

    def held_set(self, name: str) -> str:
        return self.private(_camel(name), ("set", name))

    def member(self, set: str, name: str) -> str:
        return f"{self.held_set(set)}.{self.members[set][name]}"

    def checker(self, record: str) -> str:
        """The function that reads and checks the columns of a record."""
        return self.private(f"check{_camel(record)}", ("checker", record))

    def new_type(self, declaration: str, ending: str) -> str:
        return _claim(_camel(declaration) + ending, self._public, "N")


class Scope:
    """The local names of a function."""

    def __init__(self, names: Iterable[str]) -> None:
        self._taken = {*_KEPT, "inputs", "options", "rolled", "random"}
        self.locals = _claim_all([*names, ALLOWANCE.name, PICKED.name], self._taken)

    def spare(self, wanted: str) -> str:
        """A name for a passing use, which hides nothing."""
        while wanted in self._taken:
            wanted += "_"
        return wanted
