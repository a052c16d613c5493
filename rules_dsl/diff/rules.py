"""What differs between two versions of a rule's steps, or of anything's inputs."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from rules_dsl.diff.facts import Difference, Fact, compared, difference, meaning, value_meaning
from rules_dsl.diff.tables import is_reordered
from rules_dsl.model.ruleset import Input, Rule, Ruleset
from rules_dsl.model.steps import (
    Branch,
    Change,
    Choose,
    Draw,
    Each,
    Invoke,
    Let,
    PickItem,
    Require,
    Roll,
    Rounds,
    Say,
    Selection,
    Step,
    Stop,
    Track,
    expressions_of,
    parts_of,
)
from rules_dsl.model.types import item_or_self, spelling, strip_optional
from rules_dsl.model.writing import spoken, write_const, write_range
from rules_dsl.prose import capitalised, proviso_words, value_words
from rules_dsl.prose.steps import step_phrase


def inputs_compared(old: Sequence[Input], new: Sequence[Input]) -> Iterator[Difference]:
    before, after = ({f"input {given.name}": given for given in side} for side in (old, new))
    facts = ({place: _input(given) for place, given in side.items()} for side in (before, after))
    for found in compared(*facts):
        yield found._replace(remark=_remark(before.get(found.place), after.get(found.place)))
    was, now = [given.name for given in old], [given.name for given in new]
    if is_reordered(was, now):
        yield Difference("order of inputs", ", ".join(was), ", ".join(now))


def _input(given: Input) -> Fact:
    text = given.domain.text if given.domain else spelling(given.type)
    if given.default:
        text += f" = {write_const(given.default)}"
    return Fact((allowed_of(given).meaning, default_of(given).meaning), text)


def allowed_of(given: Input) -> Fact:
    type = spelling(given.type)
    if given.domain is None:
        return Fact(type, f"any {spoken(type).replace('?', ', or none')}")
    item = item_or_self(strip_optional(given.type))
    text = " or ".join(write_range(part, item) for part in given.domain.ranges)
    return Fact((type, value_meaning(given.domain.ranges)), text)


def default_of(given: Input) -> Fact:
    if given.default is None:
        return Fact(None, "")
    return Fact(meaning(given.default), value_words(given.default))


def _remark(old: Input | None, new: Input | None) -> str:
    if old is None or new is None:
        name = next(spoken(given.name) for given in (old, new) if given)
        return f"It now takes {name}." if new else f"It no longer takes {name}."
    said = []
    was, now = allowed_of(old), allowed_of(new)
    if was.meaning != now.meaning:
        said.append(f"takes {now.text}" + (f" (was {was.text})" if was.text != now.text else ""))
    was, now = default_of(old), default_of(new)
    if was.meaning != now.meaning:
        default = f"is {now.text} unless stated" if new.default else "must be stated"
        said.append(f"{default} (was {was.text})" if old.default else default)
    return f"{capitalised(spoken(new.name))} {' and '.join(said)}."


def steps_compared(before: Rule, after: Rule, old: Ruleset, new: Ruleset) -> Iterator[Difference]:
    was, now = list(lines_of(before.steps, old)), list(lines_of(after.steps, new))
    matcher = SequenceMatcher(None, [f.meaning for _, f in was], [f.meaning for _, f in now])
    for tag, old_start, old_end, start, end in matcher.get_opcodes():
        if tag == "equal":
            continue
        for gone, come in zip_longest(was[old_start:old_end], now[start:end]):
            place = f"line {come[0]}" if come else f"old line {gone[0]}"
            found = difference(place, gone and gone[1], come and come[1])
            is_unseen = not come and not after.head.notes and tag == "delete"
            yield found._replace(remark=f"This step is gone: {found.old}.") if is_unseen else found


def lines_of(steps: Sequence[Step], ruleset: Ruleset, depth: int = 0) -> Iterator[tuple[int, Fact]]:
    """Each step and each head of a branch, with the number of its line."""
    for step in steps:
        form: Hashable
        match step:
            case Branch():
                yield from _arms(step, ruleset, depth)
                continue
            case Let():
                form = "let", step.name, step.gives
            case Roll():
                form = "roll", step.name, step.is_pool
            case Invoke():
                form = "invoke", step.name, step.gives, step.stands_in, bool(step.times)
            case PickItem():
                form = "pick", step.name, step.at_random, *_selection(step.among)
            case Choose():
                form = "choose", step.name, step.is_some, *_selection(step.among)
            case Draw():
                form = "draw", step.name, bool(step.number), bool(step.stock)
            case Require():
                form = "require"
            case Say():
                form = "say"
            case Track():
                form = "track", step.name, spelling(step.type), bool(step.low), bool(step.high)
            case Change():
                form = "set", step.name
            case Rounds():
                form = "repeat", bool(step.times), bool(step.until)
            case Each():
                form = "for", step.name, *_selection(step.among)
            case Stop():
                form = "stop"
        parts = parts_of(step)
        text = step_phrase(step, ruleset) + (" (an output)" if parts.gives else "")
        means = depth, form, *map(meaning, expressions_of(step))
        yield step.span.line, Fact(means, text, (step,))
        for block in parts.blocks:
            yield from lines_of(block, ruleset, depth + 1)


def _selection(among: Selection) -> tuple[Hashable, ...]:
    return bool(among.condition), among.key and among.end


def _arms(branch: Branch, ruleset: Ruleset, depth: int) -> Iterator[tuple[int, Fact]]:
    for place, arm in enumerate(branch.arms):
        test = f"if {''.join(proviso_words(arm.condition, ruleset))}" if arm.condition else ""
        text = capitalised(f"otherwise {test}".strip() if place else test)
        means = depth, bool(place), arm.condition and meaning(arm.condition)
        yield arm.span.line, Fact(means, text, (arm,))
        yield from lines_of(arm.steps, ruleset, depth + 1)
