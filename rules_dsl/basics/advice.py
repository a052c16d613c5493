"""Next steps that need the command line, and what to say where there is none."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_HAS_COMMAND_LINE = ContextVar("has_command_line", default=True)


def by_command(words: str, otherwise: str = "") -> str:
    """The words for the command line, or else the others. Any that name an option need this."""
    return words if _HAS_COMMAND_LINE.get() else otherwise


@contextmanager
def without_command_line() -> Iterator[None]:
    token = _HAS_COMMAND_LINE.set(False)
    try:
        yield
    finally:
        _HAS_COMMAND_LINE.reset(token)
