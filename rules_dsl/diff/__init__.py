"""What differs in meaning between two rulesets. Layout, spelling, order and notes do not count.

`rules diff` lists these changes, and the sheets of a house ruleset mark them.
"""

from collections import Counter
from collections.abc import Iterator

from rules_dsl.diff.facts import Change, Difference, Fact, compared, meaning
from rules_dsl.diff.rules import inputs_compared, steps_compared
from rules_dsl.diff.tables import handouts_compared, records_compared, rows_compared, sets_compared
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Expr
from rules_dsl.model.writing import write, write_const
from rules_dsl.prose import phrase


def changes(old: model.Ruleset, new: model.Ruleset) -> list[Change]:
    found = []
    if old.die != new.die:
        was, now = (f"d{ruleset.die}" if ruleset.die else None for ruleset in (old, new))
        remark = f"The die is a {now} (was a {was})." if was and now else ""
        found.append(Change("ruleset", "", Difference("die", was, now, remark=remark)))
    befores, afters = _comparable(old), _comparable(new)
    for key in {**afters, **befores}:
        name, before, after = key[1], befores.get(key), afters.get(key)
        if before and after and _form(before) == _form(after):
            found += [Change(_kind(after), name, d) for d in _differences(before, after, old, new)]
            continue
        if before:
            found.append(Change(_kind(before), name, Difference("", _summary(before), None)))
        if after:
            found.append(Change(_kind(after), name, Difference("", None, _summary(after))))
    return found


def _comparable(ruleset: model.Ruleset) -> dict[tuple[str, str], model.Declaration]:
    """The declarations by what matches them: a name, a handout's title, or a `play`'s rule."""
    found = {("", name): item for name, item in ruleset.by_name.items()}
    seen = Counter[str]()
    for handout in ruleset.all(model.Handout):
        seen[title := handout.head.title] += 1
        found["handout", f"{title} ({seen[title]})" if seen[title] > 1 else title] = handout
    return found | {("play", play.rule): play for play in ruleset.all(model.Play)}


def _form(item: model.Declaration) -> object:
    return type(item), isinstance(item, model.Value) and _kind(item)


def _kind(item: model.Declaration) -> str:
    if faces := model.faces_of(item):
        return faces.kind
    if isinstance(item, model.RecordTable | model.RandomTable):
        return "record" if isinstance(item, model.RecordTable) else "random"
    return item.kind if isinstance(item, model.NamedSet) else type(item).__name__.lower()


def _summary(item: model.Declaration) -> str:
    if isinstance(item, model.Handout):
        return ""
    if model.faces_of(item):
        return item.head.title
    return write_const(item.const) if isinstance(item, model.Value) else item.head.title


def _differences(
    before: model.Declaration, after: model.Declaration, old: model.Ruleset, new: model.Ruleset
) -> Iterator[Difference]:
    if isinstance(before, model.Table | model.Formula | model.Rule):
        yield from inputs_compared(before.inputs, model.inputs_of(after))
    match before, after:
        case model.NamedSet(), model.NamedSet():
            yield from sets_compared(before, after)
        case model.Table(), model.Table():
            yield from rows_compared(before, after, old, new)
        case model.RecordTable(), model.RecordTable():
            yield from records_compared(before, after)
        case model.Handout(), model.Handout():
            yield from handouts_compared(before, after)
        case model.Formula(), model.Formula():
            was, now = _worded("value", before.value, old), _worded("value", after.value, new)
            yield from (d._replace(remark=f"It was {d.old}.") for d in compared(was, now))
        case model.RandomTable(), model.RandomTable():
            was, now = _worded("dice", before.dice, old), _worded("dice", after.dice, new)
            yield from (d._replace(remark=f"The dice were {d.old}.") for d in compared(was, now))
            yield from rows_compared(before.rows, after.rows, old, new)
        case model.Rule(), model.Rule():
            yield from steps_compared(before, after, old, new)
        case model.Value() | model.Measure(), model.Value() | model.Measure():
            yield from compared(_stated(before), _stated(after))
        case _:
            assert isinstance(before, model.Play)
            assert isinstance(after, model.Play)
            yield from compared(_shown(before), _shown(after))


def _shown(play: model.Play) -> dict[str, Fact]:
    return {"show": Fact(play.shows, ", ".join(play.shows))} if play.shows else {}


def _worded(place: str, expr: Expr, ruleset: model.Ruleset) -> dict[str, Fact]:
    return {place: Fact(meaning(expr), phrase(expr, ruleset))}


def _stated(item: model.Value | model.Measure) -> dict[str, Fact]:
    if faces := model.faces_of(item):
        return {f"copies of {face}": Fact(n, str(n)) for face, n in faces.copies.items() if n}
    if isinstance(item, model.Value):
        return {"": Fact(meaning(item.const), write_const(item.const))}
    return {f"unit {unit}": Fact(size, write(size, item.type)) for unit, size in item.type.units}
