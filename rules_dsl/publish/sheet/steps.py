"""A rule's steps as a list in plain words, with those of a branch or a loop nested under it."""

from collections.abc import Iterator, Sequence

from rules_dsl.model.ruleset import Rule, Ruleset
from rules_dsl.model.steps import Branch, Step, parts_of
from rules_dsl.prose import Words
from rules_dsl.prose.speaker import Speaker
from rules_dsl.prose.steps import step_words
from rules_dsl.publish.sheet.document import Item, Listing, sentence
from rules_dsl.publish.sheet.house import marks_of


def rule_steps(rule: Rule, ruleset: Ruleset) -> Listing:
    items = tuple(_items(rule.steps, ruleset))
    return Listing(items, numbered=len(items) > 1)


def full_stop(words: Words) -> Words:
    return words if "".join(words).endswith((".”", "!”", "?”")) else [*words, "."]


def _items(steps: Sequence[Step], ruleset: Ruleset) -> Iterator[Item]:
    marks, speaker = marks_of(ruleset), Speaker(ruleset)
    for step in steps:
        if not isinstance(step, Branch):
            blocks, said = parts_of(step).blocks, step_words(step, speaker)
            inside = tuple(item for block in blocks for item in _items(block, ruleset))
            yield Item(sentence([*said, ":"] if blocks else full_stop(said)), inside, step in marks)
            continue
        for arm in step.arms:
            opening = ["Otherwise"]
            if arm.condition:
                opening = ["If " if arm is step.arms[0] else "Otherwise, if "]
                opening += speaker.proviso(arm.condition)
            yield Item(sentence([*opening, ":"]), tuple(_items(arm.steps, ruleset)), arm in marks)
