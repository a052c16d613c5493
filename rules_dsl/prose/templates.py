"""The parts of a sentence template: text with gaps and alternatives, made before a call is played.

`questions/trace_renderer.py` fills templates in for `--explain`, and `words.js` for the screen.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NewType

from rules_dsl.basics.nodes import node
from rules_dsl.model.ruleset import Row
from rules_dsl.model.types import WHOLE, Type

# What a listener keeps track of, beside the operands of an event.
Fact = Literal[
    "reasons",  # a list of those that the sentence has had so far
    "kept",  # the text of the latest `Kept`
    "roll", "dice",  # the label of the roll under way, and its dice or its code
    "faces",  # what they showed, as one text; empty if only the total is known
    "hasTotals",  # whether some of those faces add up to one item of a pool
    "isOneThrow", "isReal",  # whether that was one throw, and whether of real dice
    "said",  # the line that a `say` has just added to the story
    "isBest",  # whether best play has made the decision at hand
    "value", "isSame",  # a tracked value after a step, and whether the step left it as it was
    "isAtLow", "isAtHigh",  # whether an end of its range has stopped it
    "steps", "isUp", "isAtEnd",  # how far a shift was to go, which way, and whether it fell short
    "isInLoop", "rounds",  # `rounds` counts those of the innermost loop, as text; empty for none
]  # fmt: skip
# The name of the fact that holds the outcome of a `Decided` event.
Decision = NewType("Decision", str)


@node
class Value:
    """An operand of the event by its position, or a fact. `path` has the fields to read from it,
    each after its type's name, which is None for a code. With `is_owner`, the screen highlights
    the row of this member.

    It is written as in a rule file, unless it has a `style`: "signed" gives `−4`, "quoted" gives
    `“text”`, and "worded" gives `1 to 3`, `3 × Oil and Rope` or `nothing`, as on a sheet.
    """

    source: int | Fact | Decision
    type: Type = WHOLE
    path: tuple[tuple[str | None, str], ...] = ()
    style: Literal["", "signed", "quoted", "worded"] = ""
    is_owner: bool = False


@node
class If:
    test: Value
    yes: "Template"
    no: "Template" = ""


@node
class IfSame:
    """Chooses by whether two templates render as the same text."""

    left: "Template"
    right: "Template"
    yes: "Template"
    no: "Template"


@node
class ByRow:
    """Chooses by the row of a `LookedUp` event."""

    rows: Sequence[Row]
    words: Callable[[Row], "Template"]


@node
class Joined:
    """`lead` and the parts that are not empty, with commas between. Without any, it is empty."""

    lead: "Template"
    parts: tuple["Template", ...]


@node
class Reason:
    """Renders as nothing, and adds its text to the fact `reasons` for the end of the sentence."""

    reason: "Template"


@node
class Kept:
    """Renders as nothing, and keeps its text as the fact `kept` for a later event's sentence."""

    text: "Template"


# A call takes few of the branches, so an alternative may be built lazily, by a cached function.
Lazy = Callable[[], "Template"]
Template = (
    str | tuple["Template", ...] | Value | If | IfSame | ByRow | Joined | Reason | Kept | Lazy
)
