"""The decorator for tree nodes that are never compared."""

from dataclasses import dataclass
from typing import TypeVar, cast, dataclass_transform

_Class = TypeVar("_Class", bound=type)


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: _Class) -> _Class:
    """A dataclass that mypy holds frozen.

    The run-time guards of `frozen=True` triple the cost of defining a class and of making an
    instance, which every command and every table cell would pay.
    """
    return cast(_Class, dataclass(eq=False, repr=False)(cls))
