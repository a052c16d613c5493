"""Gives declarations and columns unique names that a rule file allows."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import chain, count, pairwise

from rules_dsl.importer.draft import Draft
from rules_dsl.importer.findings import Findings, brief
from rules_dsl.model.functions import BUILTINS
from rules_dsl.syntax.grids import spellings
from rules_dsl.syntax.pipes import column_name
from rules_dsl.syntax.vocabulary import TYPES

_VAGUE = ("name", "item", "type", "result", "effect", "description", "value", "outcome", "detail")
_MOST_WORDS = 5
OUTPUTS_OF_RANDOM = ("total", "braces")


def is_free(name: str) -> bool:
    return spellings.is_name(name) and name not in (*BUILTINS, *TYPES)


def _name_from(words: str) -> str:
    parts = column_name(re.sub(r"\(.*\)|['’]", "", words)).split("_")
    while parts and re.match(r"\d|d\d+$", parts[0]):
        del parts[0]
    return "_".join(parts[:_MOST_WORDS])


class Names:
    def __init__(self, taken: Iterable[str]) -> None:
        self.taken = set(taken)
        self._titles: set[str] = set()

    def new(
        self, candidates: list[str], fallback: str, avoided: Collection[str] = (), spare: str = ""
    ) -> str:
        """The first candidate that is free, or else two of them joined, or one with a number.

        `spare` is preferred to a vague candidate such as `result`.
        """
        names = list(dict.fromkeys(filter(None, map(_name_from, candidates))))
        specific = [name for name in names if name.removesuffix("s") not in _VAGUE]
        pairs = [f"{b}_{a}" for a, b in pairwise(specific) if a not in b and b not in a]
        things = [name for name in names if name in ("item", "type")]
        ranks = ([*specific, *pairs], things, [_name_from(spare)], names)
        usable = next(filter(None, ([*filter(is_free, rank)] for rank in ranks)), [fallback])
        offers = chain(usable, (f"{usable[0]}_{number}" for number in count(2)))
        name = next(name for name in offers if name not in self.taken and name not in avoided)
        self.taken.add(name)
        return name

    def new_title(self, candidates: list[str]) -> str:
        """A unique title for a handout, which has no name."""
        wanted = next(filter(None, candidates), "Handout")
        title = next(title for title in _numbered(wanted) if title not in self._titles)
        self._titles.add(title)
        return title


def _numbered(title: str) -> Iterator[str]:
    return chain([title], (f"{title} {number}" for number in count(2)))


def settle_headers(draft: Draft, findings: Findings) -> None:
    """Gives each column a unique title, without the `:` and `\\` that headers treat specially."""
    taken = set(OUTPUTS_OF_RANDOM) if draft.kind == "random" else set()
    titles = [re.sub(" ?: ?", " – ", column.title.rstrip(":")) for column in draft.columns]
    are_missing = [not title.strip(" -–—") for title in titles]
    for number, (column, title) in enumerate(zip(draft.columns, titles, strict=True)):
        if draft.is_grid or (draft.kind == "handout" and not all(are_missing)):
            column.title = title
            continue
        note = partial(findings.note, column.header)
        if ":" in column.title.rstrip(":"):
            note(f"This header becomes {brief(title)}: a colon would state a type.")
        title = "" if are_missing[number] else title.replace("\\", "/")
        if not title or (title.startswith("(") and not column.header.text):
            title = f"{_plain_title(draft, number)} {title}".strip()
            note(f"A column with no header gets one: {brief(title)}.")
        wanted, unnamed = title, f"column_{number + 1}"
        if number or column.holds != "keys":
            title = next(t for t in _numbered(wanted) if (column_name(t) or unnamed) not in taken)
        if title != wanted:
            note(f"The name of {brief(wanted)} is taken: it is {brief(title)}.")
        taken.add(column_name(title) or unnamed)
        column.title = title


def _plain_title(draft: Draft, number: int) -> str:
    if number == 0 and draft.columns[0].holds == "keys":
        return "Number" if draft.kind in ("table", "random") else "Name"
    if sum(not column.header.text for column in draft.columns[1:]) > 1:
        return f"Column {number + 1}"
    if draft.kind == "random":
        return "Result"
    return "Description" if draft.columns[number].holds == "text" else "Value"
