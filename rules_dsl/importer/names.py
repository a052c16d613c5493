"""Gives declarations and columns names that a rule file allows, and that differ."""

import re
from collections.abc import Collection, Iterable
from itertools import chain, count, pairwise

from rules_dsl.importer.draft import Draft
from rules_dsl.importer.findings import Findings, brief
from rules_dsl.model.functions import BUILTINS
from rules_dsl.syntax.grids import spellings
from rules_dsl.syntax.pipes import column_name
from rules_dsl.syntax.vocabulary import TYPES

_VAGUE = ("name", "item", "type", "result", "effect", "description", "value", "outcome", "detail")
_MOST_WORDS = 5
_OUTPUTS_OF_RANDOM = ("total", "braces")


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
        self, wishes: list[str], last_resort: str, avoided: Collection[str] = (), spare: str = ""
    ) -> str:
        """The first wish that is free, or else two of them joined, or else one with a number.

        `spare` is better than a wish that says next to nothing.
        """
        names = list(dict.fromkeys(filter(None, map(_name_from, wishes))))
        telling = [name for name in names if name.removesuffix("s") not in _VAGUE]
        pairs = [f"{b}_{a}" for a, b in pairwise(telling) if a not in b and b not in a]
        things = [name for name in names if name in ("item", "type")]
        ranks = ([*telling, *pairs], things, [_name_from(spare)], names)
        usable = next(filter(None, ([*filter(is_free, rank)] for rank in ranks)), [last_resort])
        offers = chain(usable, (f"{usable[0]}_{number}" for number in count(2)))
        name = next(name for name in offers if name not in self.taken and name not in avoided)
        self.taken.add(name)
        return name

    def new_title(self, wishes: list[str]) -> str:
        """A handout is known by its title."""
        title = wish = next(filter(None, wishes), "Handout")
        for number in count(2):
            if title not in self._titles:
                break
            title = f"{wish} {number}"
        self._titles.add(title)
        return title


def settle_headers(draft: Draft, findings: Findings) -> None:
    """Every column gets a title of its own, with no sign in it that a header reads otherwise."""
    taken = set(_OUTPUTS_OF_RANDOM) if draft.kind == "random" else set()
    titles = [re.sub(" ?: ?", " – ", column.title.rstrip(":")) for column in draft.columns]
    are_missing = [not title.strip(" -–—") for title in titles]
    for number, (column, title) in enumerate(zip(draft.columns, titles, strict=True)):
        if draft.is_grid or (draft.kind == "handout" and not all(are_missing)):
            column.title = title
            continue
        if ":" in column.title.rstrip(":"):
            findings.note(
                column.header, f"This header becomes {brief(title)}: a colon would state a type."
            )
        title = "" if are_missing[number] else title.replace("\\", "/")
        if not title or (title.startswith("(") and not column.header.text):
            title = f"{_plain_title(draft, number)} {title}".strip()
            findings.note(column.header, f"A column with no header gets one: {brief(title)}.")
        wish, numbers, unnamed = title, count(2), f"column_{number + 1}"
        while (column_name(title) or unnamed) in taken and not (
            number == 0 and column.holds == "keys"
        ):
            title = f"{wish} {next(numbers)}"
        if title != wish:
            findings.note(
                column.header, f"The name of {brief(wish)} is taken: it is {brief(title)}."
            )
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
