"""What a base has `added` since house rules were written for it, and how that gives way to them."""

from collections.abc import Iterator

from rules_dsl.basics.diagnostics import Diagnostic, Problems, did_you_mean, listing
from rules_dsl.basics.source import Span
from rules_dsl.syntax import tree


def added_names(setting: tree.Setting | None) -> list[str]:
    listed = setting.value.plain if setting and isinstance(setting.value, tree.Text) else None
    return (listed or "").replace(",", " ").split()


def check_added(setting: tree.Setting, items: list[tree.Declaration], problems: Problems) -> None:
    declared = [name.text for name in map(tree.name_of, items) if name]
    for name in added_names(setting):
        if name not in declared:
            hint = did_you_mean(name, declared, "List only what this ruleset declares.")
            problems.report("unknown-name", setting.span, f"nothing here is named `{name}`", hint)


def without(names: list[str], items: list[tree.Declaration]) -> list[tree.Declaration]:
    """All but these declarations, and the charts, forms and notes that use them."""

    def is_kept(item: tree.Declaration) -> bool:
        if name := tree.name_of(item):
            return name.text not in names
        return not any(used in names for used in _names_in(item))

    return [item for item in items if is_kept(item)]


def _names_in(node: object) -> Iterator[str]:
    if isinstance(node, tree.Name):
        yield node.text
    elif type(node) is tuple or type(node).__module__ == tree.__name__:
        for part in node if isinstance(node, tuple) else vars(node).values():
            yield from _names_in(part)


def left_out(at: Span, names: list[str], because: Diagnostic) -> Diagnostic:
    message = (
        f"the base has added {listing([f'`{name}`' for name in names])}, which this leaves out"
    )
    place = f"{because.file}:{because.line}"
    hint = f"To have them too, mend what does not fit: at {place}, {because.message}."
    return Diagnostic("misleading", at, message, hint)
