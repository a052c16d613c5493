"""The stuff of sentences: an author's names and values, and ways to join them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from rules_dsl.model.expressions import Const
from rules_dsl.model.ruleset import NamedSet, RandomTable, RecordTable, Ruleset, Table
from rules_dsl.model.types import (
    TEXT,
    CollectionOf,
    Named,
    RangeOf,
    Record,
    Type,
    is_list,
    is_numeric,
    strip_optional,
)
from rules_dsl.model.writing import grouped, spoken, write, write_const, write_range
from rules_dsl.runtime import Range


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


def term(name: str, ruleset: Ruleset) -> Term:
    """A name as words. `base_dc` is `base DC` if the author's prose and headers always write DC."""
    short = abbreviations(ruleset)
    return Term(" ".join(w.upper() if w.upper() in short else w for w in spoken(name).split()))


def value_words(const: Const) -> str:
    """A value in the author's spelling, unless that is code."""
    return plain_value(const.value, const.type, write_const(const))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: Sequence[Words], last: str = "and") -> Words:
    """`a, b and c`."""
    joined: Words = []
    for number, item in enumerate(items):
        joined += [f" {last} " if number == len(items) - 1 else ", "] if number else []
        joined += item
    return joined


@lru_cache(maxsize=4)
def abbreviations(ruleset: Ruleset) -> set[str]:
    texts = []
    for item in (ruleset, *ruleset.declarations):
        texts += [item.head.title, *(note.text for note in item.head.notes)]
        texts += item.printed.headers if isinstance(item, NamedSet | Table | RecordTable) else ()
        texts += item.rows.printed.headers if isinstance(item, RandomTable) else ()
    written = set(re.findall(r"\w+", " ".join(texts)))
    return {w for w in written if w.isupper() and 2 <= len(w) <= 3 and w.lower() not in written}


def plain_value(value: object, type: Type, spelled: str = "") -> str:
    type = strip_optional(type)
    if isinstance(value, Range) and isinstance(type, RangeOf):
        is_prose = spelled and ".." not in spelled and not spelled.endswith("+")
        return spelled if is_prose else write_range(value, type.item)
    if isinstance(value, tuple) and isinstance(type, CollectionOf):
        items = [plain_value(item, type.item) for item in value]
        if is_list(type) and isinstance(type.item, Named | Record):
            runs = ((item, len(list(run))) for item, run in groupby(items))
            items = [item if count == 1 else f"{count:,} × {item}" for item, count in runs]
        return "".join(listed([[item] for item in items])) or "nothing"
    if type is TEXT and value is not None:
        return f"“{value}”"
    text = spelled or (grouped(write(value, type)) if is_numeric(type) else write(value, type))
    return "−" + text[1:] if text.startswith("-") and not isinstance(type, Named) else text


def fill(frame: str, *parts: Sequence[str]) -> Words:
    """`str.format` for words, which keeps each Term apart."""
    first, *rest = frame.split("{")
    filled = [first]
    for number, piece in enumerate(rest):
        place, after = piece.split("}")
        filled += [*parts[int(place or number)], after]
    return filled
