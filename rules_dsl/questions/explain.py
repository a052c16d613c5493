"""Listens to a tracing engine through one call, and lists the sentences of `prose/sentences.py`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from rules_dsl.basics import limits
from rules_dsl.basics.source import Span
from rules_dsl.execute.engine import Engine
from rules_dsl.lower import events
from rules_dsl.model import steps
from rules_dsl.model.expressions import Const, operands_of
from rules_dsl.model.ruleset import TOTAL, NamedSet, Rule, Ruleset, Table
from rules_dsl.model.types import WHOLE
from rules_dsl.prose import capitalised, term
from rules_dsl.prose.sentences import PHRASES, Sentences
from rules_dsl.questions.trace_renderer import TraceRenderer
from rules_dsl.questions.traced_dice import TracedDice, listed_faces

_EVENT_COST = 4  # in characters, so that events without a sentence use up the budget too

_Operands = Sequence[Any]


class Told(NamedTuple):
    """One sentence. `depth` counts the calls and rounds that it is inside."""

    depth: int
    at: Span
    words: str


@dataclass
class _Loop:
    """A loop that is under way. `depth` is that of its own lines, outside its rounds."""

    step: steps.Rounds | steps.Each
    depth: int
    rounds: int = 0
    has_ended: bool = False


class _Level(NamedTuple):
    """The top level, or an open call or round. `formulas` has its sentences for formulas."""

    at: Span
    formulas: set[str]


class _Roll(NamedTuple):
    """A roll or a called rule that is under way. `label` is its name in sentences."""

    label: str
    stands_in: bool
    is_real: bool


class Explainer:
    """Call `engine` with `rng` inside `with story`, then read `told` or the story's lines.

    A list cannot fold its rounds away, as the screen does. So an `abridged` one leaves out a
    `track` that starts empty or at 0, a counter of the rounds and, in a loop, all but the last
    test of each `if`.
    """

    def __init__(self, ruleset: Ruleset, seed: int | None, abridged: bool = True) -> None:
        self.ruleset, self.rng, self._abridged = ruleset, TracedDice(seed), abridged
        self.engine = Engine(ruleset, listener=self._listen)
        self.told: list[Told] = []
        self.story = self.engine.helper("_Story")()
        self._events, self._budget = self.engine.plan.events, limits.EXPLAINED_CHARACTERS
        sentences = Sentences(self._events, ruleset)
        self._decisions = sentences.decisions
        self._template = cache(lambda number: sentences.of(self._events[number]))
        self._span = cache(self._find_span)
        self._renderer = TraceRenderer(self.engine.names.fields)
        self._facts = self._renderer.facts
        self._levels = [_Level(ruleset.head.span, set())]
        self._rolls: list[_Roll] = []
        self._loops: list[_Loop] = []
        self._changing: tuple[int, _Operands] = (0, ())
        self._skipped: Told | None = None
        every = (step for rule in ruleset.all(Rule) for step in steps.all_steps(rule.steps))
        self._later_arms = {a for s in every if isinstance(s, steps.Branch) for a in s.arms[1:]}

    def note_best_play(self) -> None:
        """It has made the decision at hand."""
        self._facts["isBest"] = True

    def _listen(self, number: int, *operands: Any) -> Any:
        if self.story.is_aside:
            return operands[0]
        self._budget -= _EVENT_COST
        if self._budget >= 0:
            self._handle(number, operands)
        else:
            self.rng.faces.clear()
            if self.told and self.told[-1].words != PHRASES["tooLong"]:
                self.told.append(Told(0, self.told[-1].at, PHRASES["tooLong"]))
        return operands[0]

    def _handle(self, number: int, operands: _Operands) -> None:
        first, facts = operands[0], self._facts
        match event := self._events[number]:
            case events.Decided(operation):
                decision = str(self._decisions[id(operation)].source)
                facts[decision] = first is not None and first is not False
            case events.Entered():
                self._open(number, operands)
            case events.Left():
                self._levels.pop()
            case events.Supplying(step):
                outer = self._rolls[-1] if self._rolls and step.label == TOTAL else None
                # The total of a rule that stands in for dice goes by the name of that roll.
                label = outer.label if outer and outer.stands_in else term(step.label, self.ruleset)
                stands_in = isinstance(step, steps.Invoke) and step.stands_in
                self._rolls.append(_Roll(label, stands_in, first))
            case events.Throwing():
                facts["dice"] = first
            case events.Done(steps.Track() | steps.Change() as step):
                self._changed(step, operands[1])
            case events.Done(step) if steps.parts_of(step).rolls:
                self._rolled(step, number, operands)
            case events.Changing():
                self._changing = number, operands
            case events.Tested():
                self._tested(event.step, number, operands)
            case events.Looping():
                self._loop(event, number, operands)
            case events.Shifted():
                after, before, by = operands
                facts["steps"], facts["isUp"] = abs(by), by > 0
                facts["isAtEnd"] = abs(after - before) < abs(by)
                self._say(number, operands)
            case events.LookedUp(table):
                self._looked_up(table, number, operands)
            case events.WorkedOut():
                # Once in a rule or a round is enough.
                if (words := self._words(number, operands)) not in self._levels[-1].formulas:
                    self._levels[-1].formulas.add(words)
                    self._append(self._span(number), capitalised(words))
            case events.Said():
                facts["said"] = self.story.lines[-1] if self.story.room >= 0 else ""
                self._say(number, operands)
            case events.BracesRolled():
                self.rng.faces.clear()
                self._say(number, operands, self._levels[-1].at)
            case _:
                self._say(number, operands)

    def _rolled(self, step: steps.Step, number: int, operands: _Operands) -> None:
        facts, faces = self._facts, self.rng.faces
        facts["roll"], _, facts["isReal"] = self._rolls.pop()
        is_thrown = faces and isinstance(step, steps.Roll)
        facts["faces"] = listed_faces(facts["dice"], faces) if is_thrown else ""
        facts["hasTotals"] = is_thrown and any(t.each for t in getattr(facts["dice"], "terms", ()))
        facts["isOneThrow"] = len(faces) == 1
        self._budget -= len(faces)
        faces.clear()
        self._say(number, operands)
        facts["isBest"] = False

    def _changed(self, step: steps.Track | steps.Change, value: Any) -> None:
        (number, operands), facts = self._changing, self._facts
        facts["isSame"] = value == operands[-1]
        is_clamped = value != operands[0]
        facts["value"], facts["isAtLow"] = value, is_clamped and operands[0] < value
        facts["isAtHigh"] = is_clamped and operands[0] > value
        if not (self._abridged and self._is_obvious(step, value)):
            self._say(number, operands)

    def _is_obvious(self, step: steps.Track | steps.Change, value: Any) -> bool:
        """Whether the value starts empty or at 0, or only repeats the round's number."""
        if isinstance(step, steps.Track):
            return isinstance(step.value, Const) and value in (0, "", (), None)
        if not self._loops or step not in self._loops[-1].step.steps:
            return False
        added = operands_of(step.value, "+")
        is_one_more = bool(added) and isinstance(added[1], Const) and added[1].value == 1
        return is_one_more and step.value.type is WHOLE and value == self._loops[-1].rounds

    def _tested(self, step: steps.Step | steps.Arm, number: int, operands: _Operands) -> None:
        if isinstance(step, steps.Rounds | steps.Stop) and operands[0]:
            self._close_round().has_ended = True
        if not (isinstance(step, steps.Arm) and self._loops and self._abridged):
            self._say(number, operands)
        elif words := self._words(number, operands):
            if step in self._later_arms and self.told[-1] is self._skipped:
                self.told.pop()
            self._append(step.span, capitalised(words))
            self._skipped = None if operands[0] else self.told[-1]

    def _loop(self, event: events.Looping, number: int, operands: _Operands) -> None:
        if event.moment == "start":
            self._loops.append(_Loop(event.step, len(self._levels)))
        elif event.moment == "round":
            self._loops[-1].rounds += 1
            self._close_round()
            self._open(number, operands)
        else:
            if not self._close_round().has_ended:
                self._say(number, operands)
            self._loops.pop()
        self._facts["isInLoop"] = bool(self._loops)

    def _close_round(self) -> _Loop:
        loop = self._loops[-1]
        del self._levels[loop.depth :]
        self._facts["rounds"] = f"{loop.rounds:,}" if loop.rounds else ""
        return loop

    def _looked_up(self, table: Table | NamedSet, number: int, operands: _Operands) -> None:
        assert table.lookup
        self._append(table.lookup.all_rows()[operands[1]].span, self._words(number, operands))
        # Each column that is read looks its row up again, but a random table is rolled anew.
        if table.head.name in self.ruleset.by_name and self.told[-2:-1] == self.told[-1:]:
            self.told.pop()

    def _open(self, number: int, operands: _Operands) -> None:
        self._append(self._span(number), self._words(number, operands))
        self._levels.append(_Level(self.told[-1].at, set()))

    def _say(self, number: int, operands: _Operands, at: Span | None = None) -> None:
        if words := self._words(number, operands):
            self._append(at or self._span(number), capitalised(words))

    def _words(self, number: int, operands: _Operands) -> str:
        return self._renderer.render(self._template(number), operands)

    def _find_span(self, number: int) -> Span:
        """The event's span. A shift has none, and takes that of the next event that has one."""
        spans = (events.span_of(self._events[n]) for n in range(number, len(self._events)))
        return next(filter(None, spans), self.ruleset.head.span)

    def _append(self, at: Span, words: str) -> None:
        self._budget -= len(words)
        sentence = words if words.endswith((".", "!", "?")) else f"{words}."
        self.told.append(Told(len(self._levels) - 1, at, sentence))
