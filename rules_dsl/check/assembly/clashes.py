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


class Clash(NamedTuple):
    own: tree.Declaration
    other: tree.Declaration
    base_files: set[Source]


def report_clashes(context: Context, clashes: Sequence[Clash]) -> None:
    errors = [each for each in context.problems.in_order() if each.severity == "error"]
    in_base = [e for e in errors if any(e.span.source in clash.base_files for clash in clashes)]
    # A line with a mistake is not read to its end, and may hide a use of the name.
    are_uses_known = all(error.migration or error in in_base for error in errors)
    consequences = in_base
    for own, other, base_files in clashes:
        at, line = (tree.name_of(own) or own).span, own.span.whole_line
        replacing = Fix("Put `replace` in front", (before(line, "replace "),))
        renaming = _renaming(context, own, base_files) if are_uses_known else None
        to_rename = f"To keep both, give yours another {'name' if tree.name_of(own) else 'title'}."
        if in_base:
            to_replace = f"{_TO_REPLACE[:-1]}, and make it fit where the base uses it."
            renaming = renaming and renaming._replace(other_reading=to_replace)
            hint = Hint(f"{to_rename} {to_replace}", replacing, renaming)
        else:
            replacing = replacing._replace(other_reading=to_rename)
            hint = Hint(f"{_TO_REPLACE} {to_rename}", replacing, renaming)
        message = f"the base already has `{at.text}`"
        cause = Diagnostic("duplicate", at, message, hint, also=(Label(other.span),))
        context.problems.replace(consequences, cause)
        consequences = []


def _renaming(context: Context, own: tree.Declaration, base_files: set[Source]) -> Fix | None:
    """The fix that renames or retitles a declaration. None if another file uses its name too."""
    if (name := tree.name_of(own)) is None:
        assert own.title
        words = own.title.span._replace(end=own.title.span.end - 1)
        return Fix("Give it another title", (after(words, " (house rule)"),))
    new = f"house_{name.text}"
    while new in context.declarations.nodes or new in name.span.source.text:
        new += "_2"
    mentions = [each for each in context.mentions if each.span.source not in base_files]
    uses = {m.span for m in mentions if m.declaration == name.text and m.definition == name.span}
    # An input or a header that is named after its type keeps its name, and states the new type.
    typed = (uses - {name.span}) & {each.span for each in mentions if not each.declaration}
    headers = (header for header in context.set_headers if header.span.source not in base_files)
    typed |= {header.span for header in headers if header.name == name.text}
    if any(use.source is not name.span.source for use in uses | typed):
        return None
    edits = [after(use, f": {new}") for use in typed]
    edits += [Edit(use, new) for use in (uses | {name.span}) - typed]
    return Fix(f"Rename it `{new}`", tuple(sorted(edits, key=lambda edit: edit.span.start)))


def without_replace(item: tree.Declaration) -> Fix | None:
    line = item.span.whole_line
    found = re.search(r"replace\s+", line.text)
    other = "To swap one of the base's for it, give it that one's title."
    return found and Fix("Remove `replace`", (Edit(line.part(*found.span()), ""),), other)
