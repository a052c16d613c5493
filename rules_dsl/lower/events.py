"""What a tracing plan reports as it runs, for `--explain` and the screen.

A TRACE names its event by its place in the plan's `events`. A listener gets that number and the
operands, and hands the first operand back. `prose/sentences.py` has the words for each event.
"""

from typing import Literal

from rules_dsl.basics.nodes import node
from rules_dsl.basics.source import Span
from rules_dsl.model import steps
from rules_dsl.model.expressions import Op
from rules_dsl.model.ruleset import Column, Formula, NamedSet, Rule, Table
from rules_dsl.model.steps import Chance as Chance


@node
class Entered:
    """Operands: none, then each input."""

    rule: Rule


@node
class Left:
    """The rule has its answer. Operands: none, then each output."""


@node
class Done:
    """A step has been taken. Operands: none, then the local names in `shown`."""

    step: steps.Let | Chance | steps.Track | steps.Change
    shown: tuple[str, ...]


@node
class Tested:
    """Operands: whether the condition holds, then the local names in `shown`."""

    step: steps.Arm | steps.Require | steps.Rounds | steps.Stop
    shown: tuple[str, ...]


@node
class Said:
    """A `say` has added its line to the story, unless that is full."""

    step: steps.Say


@node
class Decided:
    """Operands: the first one of an `if`, `and`, `or` or `or else`."""

    operation: Op


@node
class Shifted:
    """Operands: the step that is reached, the step before, and how far up it was to go."""


@node
class Throwing:
    """Operands: the dice or the code that the next step is about to roll, and the record whose
    they are. That is empty text for nobody, and none for whoever the caller throws for.
    """


@node
class Offering:
    """Operands: none, the items that the next step takes from at random, and how many."""


@node
class Asking:
    """A decision is about to be made. Operands: the usual option, then the options or the pool."""

    step: steps.Choose


@node
class LookedUp:
    """Operands: the answer, the number of its row among all of the lookup's, then each input."""

    table: Table | NamedSet


@node
class WorkedOut:
    """Operands: the answer of a formula, then each input."""

    formula: Formula


@node
class Supplying:
    """A step is about to roll, to decide or to play a rule. Operands: whether the caller has
    supplied it and then, if it may come to a decision, each value that is `known` to it.
    """

    step: Chance


@node
class Changing:
    """Operands: the new value before its range holds it, the names in `shown`, the old value."""

    step: steps.Track | steps.Change
    shown: tuple[str, ...]


@node
class Looping:
    """A loop starts, plays a round or has ended. Operands: none, then the item of a `for` round."""

    step: steps.Rounds | steps.Each
    moment: Literal["start", "round", "end"]


@node
class InBraces:
    """Dice in a cell are about to be thrown. Only the JavaScript engine reports this.

    Operands: the dice, the title of what they pick from if anything, the text so far, and the part
    of the cell that follows.
    """


@node
class BracesRolled:
    """Operands: none, the text that has come of this column, and whether braces added to it."""

    column: Column


Event = (
    Entered | Left | Done | Tested | Decided | Shifted | Throwing | LookedUp | WorkedOut
    | Offering | Asking | Supplying | Changing | Looping | InBraces | BracesRolled | Said
)  # fmt: skip


def span_of(event: Event) -> Span | None:
    """Where the event's step or declaration is written, if it has one."""
    match event:
        case Done(step) | Tested(step) | Supplying(step) | Changing(step) | Looping(step):
            return step.span
        case Said():
            return event.step.span
        case Entered(declared) | LookedUp(declared) | WorkedOut(declared):
            return declared.head.span
        case Left() | Decided() | Shifted() | Throwing() | Offering() | Asking():
            return None
        case InBraces() | BracesRolled():
            return None
