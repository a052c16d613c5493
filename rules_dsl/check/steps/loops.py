"""Checks that a `repeat` can end, and finds what a loop may change."""

from collections.abc import Collection, Sequence

from rules_dsl.check.symbols.context import Context
from rules_dsl.check.trees import names_in
from rules_dsl.syntax import tree


def changed_in(steps: Sequence[tree.Step]) -> set[str]:
    """The names that these steps set, as a whole or in a column. A list's items do not count."""
    return {
        parts.changes.text
        for step, parts in tree.all_parts(steps)
        if parts.changes and not (isinstance(step, tree.Change) and _starts_at_a_place(step))
    }


def _starts_at_a_place(step: tree.Change) -> bool:
    part = step.target
    while part is not step.name and tree.children(part)[0] is not step.name:
        part = tree.children(part)[0]
    return isinstance(part, tree.Operation)


def sets_items(steps: Sequence[tree.Step], no_items: Collection[str]) -> bool:
    """Whether a step may set an item of a list: by its place, or by a name that stands for that."""
    changes = (step for step, _ in tree.all_parts(steps) if isinstance(step, tree.Change))
    return any(step.name.text not in no_items or _starts_at_a_place(step) for step in changes)


def check_that_it_can_end(context: Context, node: tree.Rounds, changed: set[str]) -> None:
    stops = any(parts.stops for _, parts in tree.all_parts(node.steps, into_loops=False))
    if node.times or stops:
        return
    if node.until is None:
        hint = "Add a `stop if …` to its round, or write `repeat until …:` or `repeat 3 times:`."
        context.report("cycle", node.span, "nothing ends this loop", hint)
    elif changed.isdisjoint(name.text for name in names_in(node.until)):
        message = "no step of this loop changes what its condition reads"
        hint = "`track` a value above the loop and `set` it in the round, or add a `stop if …`."
        context.report("cycle", node.until.span, message, hint)
