"""Dataclasses that mypy holds frozen.

The run-time guards of `frozen=True` triple the cost of defining a class and of making an instance,
which every command and every table cell would pay.
"""

from dataclasses import Field, dataclass, field
from typing import TypeVar, cast, dataclass_transform

_Class = TypeVar("_Class", bound=type)


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: _Class) -> _Class:
    """A part of a tree, equal only to itself."""
    return cast(_Class, dataclass(eq=False, repr=False)(_documented(cls)))


@dataclass_transform(frozen_default=True, field_specifiers=(Field, field))
def term(cls: _Class) -> _Class:
    """An expression or a type, equal to any other with the same parts."""
    return cast(_Class, dataclass(unsafe_hash=True)(_documented(cls)))


def _documented(cls: type) -> type:
    """Gives a class a docstring, or `dataclass` would compute a slow one from its signature."""
    cls.__doc__ = cls.__doc__ or cls.__name__
    return cls
