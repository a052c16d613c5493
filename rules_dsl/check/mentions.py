"""Where each name is used and what it stands for, as the checker finds out. The editor asks."""

from typing import NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.check.declarations import Declarations
from rules_dsl.model.types import Type
from rules_dsl.syntax import tree


class Mention(NamedTuple):
    """A name at `span`. `declaration` is the name of what it is, or is part of."""

    span: Span
    type: Type | None
    definition: Span
    declaration: str = ""


class Mentions(list[Mention]):
    def __init__(self, declarations: Declarations) -> None:
        self.declarations = declarations

    def of_declaration(self, name: tree.Name, type: Type | None) -> None:
        self.append(Mention(name.span, type, self.declarations.place_of(name.text), name.text))

    def declarations_since(self, first: int) -> frozenset[str]:
        """The declarations that the mentions from this place on belong to."""
        return frozenset(mention.declaration for mention in self[first:] if mention.declaration)
