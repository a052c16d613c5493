"""A rule's steps as a list in plain words, with those of a branch or a loop nested under it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rules_dsl.model.expressions import operands_of
from rules_dsl.model.ruleset import Rule, Ruleset
from rules_dsl.model.steps import (
    Arm,
    Branch,
    Change,
    Invoke,
    Let,
    Roll,
    Say,
    Step,
    Stop,
    Track,
    parts_of,
)
from rules_dsl.model.types import FLAG
from rules_dsl.prose import Words
from rules_dsl.prose.runs import carried_over, run_of, set_up
from rules_dsl.prose.speaker import Speaker
from rules_dsl.prose.steps import step_words
from rules_dsl.prose.terms import sentence_case
from rules_dsl.publish.sheet.document import Item, Listing, sentence
from rules_dsl.publish.sheet.house import marks_of


def rule_steps(rule: Rule, ruleset: Ruleset) -> Listing:
    items = tuple(_items(rule.steps, ruleset))
    return Listing(items, numbered=len(items) > 1)


def full_stop(words: Words) -> Words:
    return words if "".join(words).endswith((".”", "!”", "?”")) else [*words, "."]


def _items(steps: Sequence[Step], ruleset: Ruleset) -> Iterator[Item]:
    for run in _runs(steps, ruleset):
        if isinstance(step := run[0], Branch):
            yield from (_arm(arm, arm is step.arms[0], ruleset) for arm in step.arms)
            continue
        if arms := _cases(step):
            cases = (_arm(arm, arm is arms[0], ruleset) for arm in arms)
            yield from (case._replace(changed=step in marks_of(ruleset)) for case in cases)
            continue
        blocks, said = parts_of(step).blocks, sentence_case(_words(run, ruleset))
        inside = tuple(item for block in blocks for item in _items(block, ruleset))
        text = sentence([*said, ":"] if blocks else full_stop(said))
        yield Item(text, inside, step in marks_of(ruleset))


def _cases(step: Step) -> list[Arm]:
    """A step with a chain of `if`s, or one between two tests, as a line for each case."""
    if not isinstance(step, Let | Change):
        return []
    arms, value = [], step.value
    while parts := operands_of(value, "if"):
        arms.append(Arm(step.span, parts[0], (replace(step, value=parts[1]),)))
        value = parts[2]
    is_long = arms[1:] or (arms and step.value.type is FLAG)
    return [*arms, Arm(step.span, None, (replace(step, value=value),))] if is_long else []


def _runs(steps: Sequence[Step], ruleset: Ruleset) -> list[list[Step]]:
    """The steps of each line. What a house rule has changed shares none with what it has not."""
    marks = marks_of(ruleset)
    return [list(run) for _, run in groupby(steps, lambda step: (run_of(step), step in marks))]


def _words(run: Sequence[Step], ruleset: Ruleset) -> Words:
    first, speaker = run[0], Speaker(ruleset)
    assert not isinstance(first, Branch)
    if not run[1:]:
        return step_words(first, speaker)
    if isinstance(first, Track):
        return set_up([step for step in run if isinstance(step, Track)], speaker)
    return carried_over([step for step in run if isinstance(step, Let)], speaker)


def _arm(arm: Arm, is_first: bool, ruleset: Ruleset) -> Item:
    marks, opening = marks_of(ruleset), ["Otherwise"]
    if arm.condition:
        opening = ["If " if is_first else "Otherwise, if "]
        opening += Speaker(ruleset).proviso(arm.condition)
    runs = _runs(arm.steps, ruleset)
    if len(runs) == 1 and _is_one_clause(step := arm.steps[0]):
        said = full_stop([*opening, ", ", *_words(runs[0], ruleset)])
        return Item(sentence(said), (), arm in marks or step in marks)
    return Item(sentence([*opening, ":"]), tuple(_items(arm.steps, ruleset)), arm in marks)


def _is_one_clause(step: Step) -> bool:
    """Whether it can follow a condition, having no second sentence and no `if` of its own."""
    if isinstance(step, Let | Change):
        return not operands_of(step.value, "if")
    return isinstance(step, Roll | Invoke | Say) or (isinstance(step, Stop) and not step.condition)
