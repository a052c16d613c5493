"""Imports the table of one declaration again, and keeps what its author wrote around it."""

import re
from typing import NamedTuple, cast, get_args

from rules_dsl.basics.source import Source
from rules_dsl.importer.findings import refusal
from rules_dsl.importer.request import Kind, Options
from rules_dsl.syntax.layout import lines, nested
from rules_dsl.syntax.vocabulary import PREFIXES

# A formula, braces, or a type that only the ruleset knows. The importer would make text of them.
_RULE_LANGUAGE = re.compile(r"\| *=|: *(?:set|list) of |\{")
# Looser than the grammar, since a `table` may have no inputs yet.
_HEAD = re.compile(
    rf"(?P<prefixes>(?:(?:{'|'.join(PREFIXES)}) +)*)(?P<kind>{'|'.join(get_args(Kind))})\b *"
    r"(?P<name>\w*) *(?P<inputs>\(.+?\))?(?:\(\))?(?: *:[^\"“„]*)?(?P<title> *[\"“„#].*)?",
    re.DOTALL,
)


class Pasted(NamedTuple):
    """A declaration's first line, its table, and its notes and `comments`."""

    head: re.Match[str]
    table: Source
    comments: list[str]

    def options(self, given: Options) -> Options:
        """Adds the declared name and kind. `choice` or a bare `table` is only a first guess."""
        kind = cast(Kind, self.head["kind"])
        is_open = kind == "choice" or (kind == "table" and not self.head["inputs"])
        return given._replace(
            name=given.name or self.head["name"] or None,
            kind=given.kind or (None if is_open else kind),
        )


def pasted_declaration(source: Source) -> Pasted | None:
    """The parts of a text that starts with the first line of a declaration that has a table."""
    first = next(iter(nested(lines(source))), None)
    head = _HEAD.fullmatch(first.span.text.rstrip()) if first else None
    if not first or not head:
        return None
    below = [line.strip() for line in source.text[first.span.end :].split("\n")]
    kept = [line for line in below if not line.startswith((">", "#"))]
    if any(_RULE_LANGUAGE.search(line) for line in kept):
        message = "this table has formulas, braces or lists, which importing would make text"
        raise refusal(source.path, message, "Mend it by hand.")
    table = Source(source.path, "\n" * (first.span.line - 1) + "\n".join(kept))
    comments = [line for line in below if line.startswith((">", "#"))]
    return Pasted(head, table, comments)


def with_own_words(pasted: Pasted, text: str) -> str:
    """The imported text, with the author's first line as far as it still fits, and their notes."""
    blocks = text.strip("\n").split("\n\n")
    at = next((n for n, block in enumerate(blocks) if "\n  |" in block), None)
    if at is None:
        raise refusal(pasted.table.path, "this table has no rows", "Add a row below its header.")
    block = blocks[at].split("\n")
    number = next(n for n, line in enumerate(block) if not line.startswith("#"))
    if "sideways" in pasted.head["prefixes"] and not block[number].startswith("sideways "):
        message = "it is unclear which way this table runs"
        raise refusal(pasted.table.path, message, "Mend it by hand, or remove `sideways`.")
    keeps_head = _still_fits(pasted.head, block[number])
    block[number] = _first_line(pasted.head, block[number], keeps_head)
    blocks[at] = "\n".join([*block, *(f"  {comment}" for comment in pasted.comments)])
    if keeps_head:  # its inputs have their types already
        blocks[:at] = [block for block in blocks[:at] if not block.startswith("hidden choice")]
    return "\n\n".join(blocks) + "\n"


def _still_fits(head: re.Match[str], imported: str) -> bool:
    kind = imported.removeprefix("sideways ").split()[0]
    if head["kind"] not in ("table", "random"):
        return kind == head["kind"]
    is_keyed_by_names = (head["kind"], kind) == ("table", "choice")
    return bool(head["inputs"]) and (kind == head["kind"] or is_keyed_by_names)


def _first_line(head: re.Match[str], imported: str, keeps_head: bool) -> str:
    prefixes = head["prefixes"].replace("sideways ", "")
    if keeps_head:
        turned = "sideways " if imported.startswith("sideways ") else ""
        return prefixes + turned + head.string[head.start("kind") :]
    if head["title"]:
        imported = imported.partition(' "')[0] + " " + head["title"].strip()
    return prefixes + imported
