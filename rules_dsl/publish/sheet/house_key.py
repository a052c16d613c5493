"""The line at the top of a house ruleset's sheet, which names all that has changed."""

from collections import Counter
from collections.abc import Callable, Sequence

from rules_dsl.model import ruleset as model
from rules_dsl.model.figures import Figures
from rules_dsl.model.writing import title_of
from rules_dsl.prose import TableName, Words, listed
from rules_dsl.publish.sheet.document import CHANGE_MARK, Paragraph, sentence
from rules_dsl.publish.sheet.house import is_fact, marks_of, reworked_charts

# These have notes, but no card with a title.
_UNTITLED = model.Section | model.Prose | model.Play


def house_key(
    ruleset: model.Ruleset,
    figures: Figures,
    shown: Sequence[model.Declaration],
    unshown: Sequence[model.Declaration] = (),
) -> tuple[Paragraph, ...]:
    """`unshown` is what only the reference prints."""
    if ruleset.base is None:
        return ()
    key = [f"{CHANGE_MARK} marks what differs from “{ruleset.base}”"]
    if names := _changed(shown, ruleset, figures, _linked):
        key += [": ", *names]
    if names := _changed(unshown, ruleset, figures, _quoted):
        key += [". The reference also has changes to ", *names]
    return (Paragraph(sentence([*key, "."])),)


def _quoted(item: model.Declaration) -> str:
    return f"“{title_of(item.head)}”"


def _linked(item: model.Declaration) -> str:
    has_anchor = item.head.name and not is_fact(item)
    return TableName(title_of(item.head), item.head.name) if has_anchor else _quoted(item)


def _changed(
    items: Sequence[model.Declaration],
    ruleset: model.Ruleset,
    figures: Figures,
    name_of: Callable[[model.Declaration], str],
) -> Words:
    """The names of the marked items, and then the sections that have other marked notes."""
    marks, reworked, wanted = marks_of(ruleset), reworked_charts(ruleset, figures), set(items)
    names, notes, place = list[str](), Counter[str](), ""
    for item in ruleset.declarations:
        if isinstance(item, model.Section):
            place = f" under {_quoted(item)}"
        if item not in wanted or isinstance(item, model.Example):
            continue
        if not isinstance(item, _UNTITLED) and (item in marks or item in reworked):
            names.append(name_of(item))
        else:
            notes.update(place for note in item.head.notes if note in marks)
    names += [("a note" if number == 1 else "notes") + place for place, number in notes.items()]
    return listed([[name] for name in names])
