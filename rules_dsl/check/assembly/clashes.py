"""Reports a house rule that redeclares something of its base without `replace`.

It is checked as a replacement, and offers two fixes: `replace`, or a new name. If the replacement
causes errors in the base, the new name is the fix that keeps the meaning.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rules_dsl.basics.diagnostics import Diagnostic, Label
from rules_dsl.basics.edits import Edit, Fix, Hint, after, before
from rules_dsl.basics.source import Source
from rules_dsl.check.symbols.context import Context
from rules_dsl.syntax import tree

_TO_REPLACE = "To swap the base's for it, put `replace` in front."
_RETITLED = " (house rule)"
_AS_TEXT = " The column `{0}` holds the base's members. For text, head it `{0}: text`."


class Clash(NamedTuple):
    """`own` has the house rule, and then all that replace or amend it in later files."""

    own: list[tree.Declaration]
    other: tree.Declaration
    base_files: set[Source]


def report_clashes(context: Context, clashes: Sequence[Clash]) -> None:
    errors = [each for each in context.problems.in_order() if each.severity == "error"]
    in_base = [e for e in errors if any(e.span.source in clash.base_files for clash in clashes)]
    # A line with a mistake is not read to its end, and may hide a use of the name.
    are_uses_known = all(error.migration or error in in_base for error in errors)
    shared = (h for h in context.set_headers if context.declarations.is_of_base(h.name, h.span))
    columns = "".join(_AS_TEXT.format(name) for name in dict.fromkeys(h.text for h in shared))
    for number, (own, other, base_files) in enumerate(clashes):
        name = tree.name_of(own[0])
        at, line = (name or own[0]).span, own[0].span.whole_line
        replacing = Fix("Put `replace` in front", (before(line, "replace "),))
        renaming = _renaming(context, own, base_files) if are_uses_known else None
        to_rename = f"To keep both, give yours another {'name' if name else 'title'}."
        if in_base:
            to_replace = f"{_TO_REPLACE[:-1]}, and make it fit where the base uses it."
            renaming = renaming and renaming._replace(other_reading=to_replace + columns)
            hint = Hint(f"{to_rename} {to_replace}", replacing, renaming)
        else:
            replacing = replacing._replace(other_reading=to_rename + columns)
            hint = Hint(f"{_TO_REPLACE} {to_rename}", replacing, renaming)
        message = f"the base already has `{at.text}`"
        cause = Diagnostic("duplicate", at, message, hint, also=(Label(other.span),))
        context.problems.replace([] if number else in_base, cause)


def _renaming(context: Context, own: Sequence[tree.Declaration], base_files: set[Source]) -> Fix:
    """The fix that renames or retitles a declaration, in every file of this ruleset."""
    if (name := tree.name_of(own[0])) is None:
        titles = (d.title.span._replace(end=d.title.span.end - 1) for d in own if d.title)
        edits = [after(title, _RETITLED) for title in titles]
        return Fix("Give it another title", tuple(edits), renames=_RETITLED)
    new, sources = f"house_{name.text}", {each.span.source for each in context.mentions}
    while any(new in source.text for source in {name.span.source, *sources}):
        new += "_2"  # so the longest that any ruleset proposes is free in them all
    mentions = [each for each in context.mentions if each.span.source not in base_files]
    declared = {each.span for each in map(tree.name_of, own) if each}
    uses = {m.span for m in mentions if m.declaration == name.text and m.definition in declared}
    # An input or a header that is named after its type keeps its name, and states the new type.
    typed = (uses - declared) & {each.span for each in mentions if not each.declaration}
    headers = (header for header in context.set_headers if header.span.source not in base_files)
    typed |= {header.span for header in headers if header.name == name.text}
    edits = [after(use, f": {new}") for use in typed]
    edits += [Edit(use, new) for use in (uses | declared) - typed]
    return Fix(f"Rename it `{new}`", tuple(sorted(edits, key=lambda e: e.span.start)), renames=new)


def without_replace(item: tree.Declaration) -> Fix | None:
    """The fix for a `replace` whose namesake the base no longer has."""
    line = item.span.whole_line
    found = re.search(r"replace\s+", line.text)
    other = "To swap one of the base's for it, give it that one's title."
    return found and Fix("Remove `replace`", (Edit(line.part(*found.span()), ""),), other)
