"""An author's names and values as words, and functions that join words."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import groupby

from rules_dsl.model import ruleset as model
from rules_dsl.model import types
from rules_dsl.model.expressions import Const
from rules_dsl.model.types import CollectionOf, Named, RangeOf, Type
from rules_dsl.model.writing import spoken, write, write_const, write_range
from rules_dsl.runtime import Range, grouped


class Term(str):
    """A name that the author gave. The sheets set it in italics, since it may be several words."""


class TableName(str):
    """The title of a random table, with the name that a sheet links it by."""

    name: str

    def __new__(cls, title: str, name: str) -> "TableName":
        made = super().__new__(cls, title)
        made.name = name
        return made


Words = list[str]


def term(name: str, ruleset: model.Ruleset) -> Term:
    """A name as words. `base_dc` is `base DC` if the author's prose and headers always write DC."""
    return _term_maker(ruleset)(name)


def value_words(const: Const) -> str:
    """A value in the author's spelling, unless that is code."""
    return plain_value(const.value, const.type, write_const(const))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence_case(words: Words) -> Words:
    """The words with a capital. A name stays a `Term`, and a title is left as it is."""
    first, *rest = [word for word in words if word]
    return [first if isinstance(first, TableName) else type(first)(capitalised(first)), *rest]


def header_words(header: str) -> str:
    header = header.replace("_", " ")
    return header.lower() if header[1:] == header[1:].lower() else header


def listed(items: Sequence[Words], last: str = "and") -> Words:
    """`a, b and c`."""
    joined: Words = []
    for number, item in enumerate(items):
        joined += [f" {last} " if number == len(items) - 1 else ", "] if number else []
        joined += item
    return joined


@lru_cache(maxsize=4)
def _term_maker(ruleset: model.Ruleset) -> Callable[[str], Term]:
    short = abbreviations(ruleset)

    @cache
    def made(name: str) -> Term:
        return Term(" ".join(w.upper() if w.upper() in short else w for w in spoken(name).split()))

    return made


@lru_cache(maxsize=4)
def abbreviations(ruleset: model.Ruleset) -> set[str]:
    """The words of two or three letters that titles, notes and headers have only in capitals."""
    texts = []
    for item in (ruleset, *ruleset.declarations):
        texts += [item.head.title, *(note.text for note in item.head.notes)]
        table = item.rows if isinstance(item, model.RandomTable) else item
        if isinstance(table, model.NamedSet | model.Table | model.RecordTable):
            texts += table.printed.headers
    written = set(re.findall(r"\w+", " ".join(texts)))
    return {w for w in written if w.isupper() and 2 <= len(w) <= 3 and w.lower() not in written}


def plain_value(value: object, type: Type, spelled: str = "") -> str:
    """A value in words. `spelled` is used if it is given, except for a list or `1..3`."""
    type = types.strip_optional(type)
    if isinstance(value, Range) and isinstance(type, RangeOf):
        is_prose = spelled and ".." not in spelled and not spelled.endswith("+")
        return spelled if is_prose else write_range(value, type.item)
    if isinstance(value, tuple) and isinstance(type, CollectionOf):
        items = [plain_value(item, type.item) for item in value]
        if type.kind != "set" and isinstance(type.item, Named | types.Record):
            runs = ((item, len(list(run))) for item, run in groupby(items))
            items = [item if count == 1 else f"{count:,} × {item}" for item, count in runs]
        return "".join(listed([[item] for item in items])) or "nothing"
    if type is types.TEXT and value is not None:
        return f"“{value}”"
    text = spelled or write(value, type)
    text = grouped(text) if types.is_numeric(type) and not spelled else text
    return "−" + text[1:] if text.startswith("-") and not isinstance(type, Named) else text


def fill(frame: str, *parts: Sequence[str]) -> Words:
    """`str.format` for lists of words, so that each `Term` stays an item of its own."""
    first, *rest = frame.split("{")
    filled = [first]
    for number, piece in enumerate(rest):
        place, after = piece.split("}")
        filled += [*parts[int(place or number)], after]
    return filled
