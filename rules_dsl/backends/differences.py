"""What differs in meaning between two rulesets. Layout, spelling, order and notes do not count."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from rules_dsl.backends.words import capitalised, condition_words, phrase, step_phrase
from rules_dsl.model.expressions import Const, Expr, Op, Statistic, Template, children
from rules_dsl.model.ruleset import (
    Declaration,
    Input,
    Key,
    Measure,
    NamedSet,
    Row,
    Rule,
    Ruleset,
    Table,
    Value,
    inputs_of,
)
from rules_dsl.model.steps import Branch, Step, expressions_of
from rules_dsl.model.types import Member, present, spelling
from rules_dsl.model.writing import unit_of, write, write_const
from rules_dsl.runtime import Range


class Change(NamedTuple):
    """`old` is None for what was added, and `new` for what was removed."""

    kind: str
    name: str
    place: str
    old: str | None
    new: str | None


class _Fact(NamedTuple):
    """Two are the same if their `meaning` is, however their `text` is spelled."""

    meaning: Hashable
    text: str


_Difference = tuple[str, str | None, str | None]


def changes(old: Ruleset, new: Ruleset) -> list[Change]:
    found = []
    if old.die != new.die:
        was, now = (f"d{ruleset.die}" if ruleset.die else None for ruleset in (old, new))
        found.append(Change("ruleset", "", "die", was, now))
    for name in {**new.by_name, **old.by_name}:
        before, after = old.by_name.get(name), new.by_name.get(name)
        if before and after and type(before) is type(after):
            differences = _Versions(old, new).differences(before, after)
            found += [Change(_kind(after), name, *difference) for difference in differences]
            continue
        found += [Change(_kind(before), name, "", _summary(before), None)] if before else []
        found += [Change(_kind(after), name, "", None, _summary(after))] if after else []
    return found


def _kind(item: Declaration) -> str:
    return item.kind if isinstance(item, NamedSet) else type(item).__name__.lower()


def _summary(item: Declaration) -> str:
    return write_const(item.const) if isinstance(item, Value) else item.head.title


def _plain(value: Any) -> Hashable:
    """A value without a member's rank, which changes whenever another member is put in."""
    if isinstance(value, Range):
        return _plain(value.low), _plain(value.high), value.excludes_low, value.excludes_high
    if isinstance(value, dict):
        return tuple((name, _plain(part)) for name, part in value.items())
    if type(value) is tuple:
        return "list", *sorted(map(_plain, value), key=repr)
    return value.name if isinstance(value, Member) else (isinstance(value, bool), value)


def _meaning(expr: Expr) -> Hashable:
    match expr:
        case Const():
            return _plain(expr.value), "" if expr.value is None else unit_of(expr.type)
        case Op(label) | Statistic(label):
            pass
        case Template(parts):
            return tuple(part if isinstance(part, str) else _meaning(part) for part in parts)
        case _:
            return expr.name, *dict(getattr(expr, "arguments", ())), *map(_meaning, children(expr))
    return label, *map(_meaning, children(expr))


def _compared(old: Mapping[str, _Fact], new: Mapping[str, _Fact]) -> Iterator[_Difference]:
    for place in {**new, **old}:
        before, after = old.get(place), new.get(place)
        if not before or not after or before.meaning != after.meaning:
            yield place, before and before.text, after and after.text


class _Versions(NamedTuple):
    old: Ruleset
    new: Ruleset

    def differences(self, before: Any, after: Any) -> Iterator[_Difference]:
        if not isinstance(after, NamedSet):
            yield from _inputs_compared(inputs_of(before), inputs_of(after))
        if isinstance(after, Value | Measure):
            yield from _compared(_stated(before), _stated(after))
        elif isinstance(after, NamedSet):
            yield from _sets_compared(before, after)
        elif isinstance(after, Table):
            yield from self._rows_compared(before, after)
        elif isinstance(after, Rule):
            yield from self._steps_compared(before, after)

    def _rows_compared(self, before: Table, after: Table) -> Iterator[_Difference]:
        old, new = _rows(before, self.old), _rows(after, self.new)
        for keys, (label, cells) in new.items():
            for column, *texts in _compared(old[keys][1], cells) if keys in old else ():
                yield f"{label}, {column}" if len(cells) > 1 else label, texts[0], texts[1]
        # A row that keeps its answer under other keys has moved its edges.
        gone: dict[Hashable, list[tuple[str, dict[str, _Fact]]]] = {}
        for label, cells in (row for keys, row in reversed(old.items()) if keys not in new):
            gone.setdefault(_answer(cells).meaning, []).append((label, cells))
        for label, cells in (row for keys, row in new.items() if keys not in old):
            answer = _answer(cells)
            if gone.get(answer.meaning):
                yield f"the row for {answer.text}", gone[answer.meaning].pop()[0], label
            else:
                yield f"row {label}", None, answer.text
        for rows in reversed(gone.values()):
            yield from ((f"row {label}", _answer(cells).text, None) for label, cells in rows)

    def _steps_compared(self, before: Rule, after: Rule) -> Iterator[_Difference]:
        old, new = list(_lines(before.steps, self.old)), list(_lines(after.steps, self.new))
        matcher = SequenceMatcher(None, [f.meaning for _, f in old], [f.meaning for _, f in new])
        for tag, old_start, old_end, start, end in matcher.get_opcodes():
            pairs = zip_longest(old[old_start:old_end], new[start:end]) if tag != "equal" else ()
            for was, now in pairs:
                place = f"line {now[0]}" if now else f"old line {was[0]}"
                yield place, was and was[1].text, now and now[1].text


def _stated(item: Value | Measure) -> dict[str, _Fact]:
    if isinstance(item, Value):
        return {"": _Fact(_meaning(item.const), write_const(item.const))}
    units = item.type.units
    return {f"unit {unit}": _Fact(size, write(size, item.type)) for unit, size in units}


def _inputs_compared(old: Sequence[Input], new: Sequence[Input]) -> Iterator[_Difference]:
    def facts(inputs: Sequence[Input]) -> dict[str, _Fact]:
        found = {}
        for given in inputs:
            domain, default = given.domain, given.default
            meaning = (
                spelling(given.type),
                domain and _plain(domain.ranges),
                default and _meaning(default),
            )
            text = domain.text if domain else spelling(given.type)
            found[f"input {given.name}"] = _Fact(
                meaning, text + (f" = {write_const(default)}" if default else "")
            )
        return found

    yield from _compared(facts(old), facts(new))
    yield from _order_compared("order of inputs", [i.name for i in old], [i.name for i in new])


def _order_compared(place: str, old: Sequence[str], new: Sequence[str]) -> Iterator[_Difference]:
    shared = set(old) & set(new)
    if [name for name in old if name in shared] != [name for name in new if name in shared]:
        yield place, ", ".join(old), ", ".join(new)


def _sets_compared(before: NamedSet, after: NamedSet) -> Iterator[_Difference]:
    if before.kind != after.kind:
        yield "kind", before.kind, after.kind
    old, new = _members(before), _members(after)
    for name in {**new, **old}:
        if name in old and name in new:
            for column, was, now in _compared(old[name], new[name]):
                yield f"{name}, {column}", was, now
        else:
            texts = [_answer(rows[name]).text if name in rows else None for rows in (old, new)]
            yield name, texts[0], texts[1]
    if after.type.ordered:
        yield from _order_compared("order of steps", list(old), list(new))
    if before.lookup and after.lookup:
        domains = [item.lookup.keys[0].domain for item in (before, after) if item.lookup]
        spans = [_Fact(d and _plain(d.ranges), d.text if d else "anything") for d in domains]
        yield from _compared({"covers": spans[0]}, {"covers": spans[1]})


def _members(named_set: NamedSet) -> dict[str, dict[str, _Fact]]:
    return {
        member.name: {
            column.name: _Fact(
                _meaning(Const(named_set.cells[column.name][member.rank], present(column.type))),
                cell.text,
            )
            for column, cell in zip(named_set.columns, printed[1:], strict=True)
        }
        for member, printed in zip(named_set.members, named_set.printed.rows, strict=True)
    }


def _rows(table: Table, ruleset: Ruleset) -> dict[Hashable, tuple[str, dict[str, _Fact]]]:
    def cells(row: Row) -> dict[str, _Fact]:
        texts = (write_const(c) if isinstance(c, Const) else phrase(c, ruleset) for c in row.cells)
        facts = map(_Fact, map(_meaning, row.cells), texts)
        names = [column.name for column in table.columns] if row.cells[1:] else [""]
        return dict(zip(names, facts, strict=True))

    def matched(given: Input, key: Key) -> Hashable:
        return given.name, frozenset(map(_plain, key.ranges)), key.matches_none, key.matches_any

    rows: dict[Hashable, tuple[str, dict[str, _Fact]]] = {
        frozenset(map(matched, table.lookup.keys, row.keys)): (
            " | ".join(k.text for k in row.keys),
            cells(row),
        )
        for row in table.lookup.rows
    }
    return rows | (
        {"": ("otherwise", cells(table.lookup.otherwise))} if table.lookup.otherwise else {}
    )


def _answer(cells: Mapping[str, _Fact]) -> _Fact:
    meaning = frozenset((name, fact.meaning) for name, fact in cells.items())
    return _Fact(meaning, " | ".join(fact.text for fact in cells.values()))


def _lines(steps: Sequence[Step], ruleset: Ruleset, depth: int = 0) -> Iterator[tuple[int, _Fact]]:
    """Each step and each head of a branch, with the number of its line."""
    for step in steps:
        if not isinstance(step, Branch):
            marks = [
                getattr(step, mark, None) for mark in ("name", "gives", "is_pool", "stands_in")
            ]
            meaning = depth, type(step).__name__, *marks, *map(_meaning, expressions_of(step))
            is_output = " (an output)" * bool(getattr(step, "gives", False))
            yield step.span.line, _Fact(meaning, step_phrase(step, ruleset) + is_output)
            continue
        for place, arm in enumerate(step.arms):
            test = f"if {''.join(condition_words(arm.condition, ruleset))}" if arm.condition else ""
            text = capitalised(f"otherwise {test}".strip() if place else test)
            yield (
                arm.span.line,
                _Fact((depth, bool(place), arm.condition and _meaning(arm.condition)), text),
            )
            yield from _lines(arm.steps, ruleset, depth + 1)
