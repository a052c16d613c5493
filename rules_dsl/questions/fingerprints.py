"""A digest of each declaration and all that it depends on, to tell when its figures still hold."""

from hashlib import sha256
from io import BytesIO
from pickle import Pickler
from typing import Any

from rules_dsl.basics.graphs import strongly_connected_components
from rules_dsl.basics.source import Span
from rules_dsl.model.ruleset import Chart, Declaration, Heading, Ruleset
from rules_dsl.model.types import Member
from rules_dsl.prose.terms import abbreviations


class _Serialiser(Pickler):
    """Writes every field but notes and positions, so a new kind of node cannot be overlooked."""

    def __init__(self, item: Declaration) -> None:
        super().__init__(written := BytesIO())
        self.names: set[object] = set()
        self.dump(item)
        self.digest = sha256(written.getvalue()).digest()

    def reducer_override(self, part: Any) -> Any:
        if type(part) is Span:
            return str, (part.text,)
        if type(part) is Heading:
            return tuple, ((part.name, part.title, part.hidden),)
        name = part.set if type(part) is Member else getattr(part, "name", None)
        if type(name) is str:
            self.names.add(name)
        return NotImplemented


def fingerprints(ruleset: Ruleset, items: list[Declaration]) -> dict[Declaration, bytes]:
    """The digest of each item and of all that it reaches by any name in it."""
    # The words for a random table's row follow the capitals that the author's prose uses.
    shared = repr((ruleset.die, sorted(abbreviations(ruleset)))).encode()
    own: dict[Declaration, bytes] = {}
    uses: dict[Declaration, list[Declaration]] = {}

    def successors(item: Declaration) -> list[Declaration]:
        serialised = _Serialiser(item)
        own[item] = serialised.digest
        names = ruleset.by_name.keys() & serialised.names
        if isinstance(item, Chart) and item.changes_figures:  # a change may break any of them
            names = set(ruleset.by_name)
        uses[item] = [ruleset.by_name[name] for name in names]
        return uses[item]

    found: dict[Declaration, bytes] = {}
    for component in strongly_connected_components(items, successors):
        reached = {found.get(used, own[used]) for item in component for used in uses[item]}
        whole = b"".join(sorted(reached))
        found |= {item: sha256(shared + own[item] + whole).digest() for item in component}
    return found
