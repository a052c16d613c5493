"""The one check of a file's size and of its encoding."""

from collections.abc import Sized

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.basics.source import Source, Span


def require_size(path: str, content: Sized, hint: str) -> None:
    if len(content) > limits.FILE_BYTES:
        message = f"this file is larger than {limits.FILE_BYTES // 10**6} MB"
        raise RulesError([Diagnostic("limit", Span(Source(path, ""), 0, 0), message, hint)])


def decoded(path: str, data: bytes, encoding: str, hint: str) -> Source:
    """Raises RulesError at the first byte that the encoding lacks."""
    try:
        return Source(path, data.decode(encoding))
    except UnicodeDecodeError as error:
        source = Source(path, data.decode(encoding, "replace"))
        at = len(Source("", error.object[: error.start].decode(encoding, "replace")).text)
        message = f"this file is not {encoding.upper()} text"
        raise RulesError([Diagnostic("file", Span(source, at, at + 1), message, hint)]) from None
