"""How the names of an author become identifiers that differ from one another, in any target."""

from collections.abc import Callable, Container, Iterable
from fractions import Fraction
from typing import NamedTuple

from rules_dsl.runtime import Code, Dice, Range, written


def letters(text: str) -> str:
    """The text with one `_` for each run of what an identifier cannot hold."""
    if text.isidentifier():
        return text
    return "_".join("".join(c if f"a{c}".isidentifier() else " " for c in text).split())


def camel(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


class Spelling(NamedTuple):
    """What a target takes as an identifier. Each method adds what it gives to `taken`."""

    letters: Callable[[str], str]
    keywords: Container[str] = ()

    def unique(self, name: str, taken: set[str]) -> str:
        candidate = f"{name}_" if name in taken or name in self.keywords else name
        if candidate in taken:
            candidate = f"{name}_{len(taken) if f'{name}_2' in taken else 2}"
        while candidate in taken:
            candidate += "_"
        taken.add(candidate)
        return candidate

    def claim(self, wanted: str, taken: set[str], prefix: str = "n_") -> str:
        name = self.letters(wanted)
        if not name.isidentifier() or name.startswith("_"):
            name = prefix + name
        return self.unique(name, taken)

    def claim_all(self, names: Iterable[str], taken: set[str]) -> dict[str, str]:
        """Names that can stay as they are go first, so that a changed one never displaces them."""
        names = list(names)
        free = (name for name in names if name not in taken and name not in self.keywords)
        plain = [name for name in free if self.letters(name) == name]
        claimed = {name: self.claim(name, taken) for name in dict.fromkeys([*plain, *names])}
        return {name: claimed[name] for name in names}


class PrivateNames:
    """The names of an engine's own, which start with an underscore."""

    def __init__(self, spelling: Spelling, taken: set[str]) -> None:
        self._spelling, self._taken = spelling, taken
        self._private: dict[tuple[str, object], str] = {}

    def private(self, wanted: str, owner: object = None) -> str:
        """The same request gives the same name."""
        if (wanted, owner) not in self._private:
            name = "_" + (self._spelling.letters(wanted).strip("_") or "n")
            self._private[wanted, owner] = self._spelling.unique(name, self._taken)
        return self._private[wanted, owner]

    def data(self, declaration: str, ending: str = "") -> str:
        return self.private(declaration.upper() + ending, (declaration, ending))

    def core(self, function: str) -> str:
        return self.private(function, "core")


_SIGNS = {
    "!!": " COMPOUNDING ", "!": " EXPLODING ", "%": " PERCENT ", "+": " PLUS ", "-": " MINUS ",
    "/": " OVER ",
}  # fmt: skip


def constant_words(value: object) -> str | None:
    """What to name a literal that is worth making only once, or None for any other."""
    if isinstance(value, Code | Dice) or (isinstance(value, Fraction) and value.denominator != 1):
        words = str(value).upper()
        for sign, word in _SIGNS.items():
            words = words.replace(sign, word)
        return words.lstrip()[:40]
    if isinstance(value, Range) or (type(value) is tuple and Range in map(type, value)):
        return ("WITHIN " + written(value).upper().replace("+", " UP").replace("..", " TO "))[:40]
    return None
