"""Tells the steps of one call in the author's words, as the explaining engine takes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any, NamedTuple

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import listing
from rules_dsl.basics.source import Span
from rules_dsl.execute.engine import Engine
from rules_dsl.lower import events
from rules_dsl.model.expressions import Const, Expr, Field, operands_of
from rules_dsl.model.ruleset import Column, Formula, NamedSet, Row, Rule, Ruleset, Table, inputs_of
from rules_dsl.model.steps import (
    Arm,
    Branch,
    Change,
    Each,
    Invoke,
    Let,
    Require,
    Roll,
    Rounds,
    Stop,
    Track,
    all_steps,
)
from rules_dsl.model.types import (
    BRACES,
    CODE,
    NONE,
    PERCENT,
    PERCENT_DICE,
    TEXT,
    WHOLE,
    Answer,
    Type,
    item_of,
    strip_optional,
)
from rules_dsl.model.writing import title_of, write
from rules_dsl.prose import capitalised, printed_cell, term
from rules_dsl.questions.trace_renderer import TraceRenderer
from rules_dsl.questions.traced_dice import WatchedDice, each_die

_MOST_FACES = 40
_LINES_REMEMBERED = 40
_AN_EVENT = 4  # characters, for a step that is not worth a sentence
_TOO_LONG = "The rest is too long to tell."


class Told(NamedTuple):
    """One sentence. `depth` counts the calls and rounds that it is inside."""

    depth: int
    at: Span
    words: str


@dataclass
class _Loop:
    """A loop that is under way. `depth` is that of its own lines, outside its rounds."""

    step: Rounds | Each
    depth: int
    rounds: int = 0
    has_ended: bool = False


class Explainer:
    """Call `engine` with `rng`, then read `told`."""

    def __init__(self, ruleset: Ruleset, seed: int | None) -> None:
        self.ruleset, self.rng = ruleset, WatchedDice(seed)
        self.engine = Engine(ruleset, listener=self._hear)
        self.told: list[Told] = []
        self._depth, self._room = 0, limits.EXPLAINED_CHARACTERS
        self._decided: dict[int, Any] = {}
        self._shifts: list[str] = []
        self._dice: Any = None
        self._supplied: set[Roll | Invoke] = set()
        self._entered: list[Span] = []
        self._loops: list[_Loop] = []
        self._change: tuple[Any, TraceRenderer] | None = (
            None  # before its range holds the new value
        )
        self._skipped: Told | None = None
        rules = (each for each in ruleset.declarations if isinstance(each, Rule))
        steps = (step for rule in rules for step in all_steps(rule.steps))
        self._later_arms = {arm for s in steps if isinstance(s, Branch) for arm in s.arms[1:]}

    def _hear(self, number: int, first: Any, *rest: Any) -> Any:
        self._room -= _AN_EVENT
        if self._room < 0:
            self._fall_silent()
            return first
        match event := self.engine.plan.events[number]:
            case events.Entered():
                self._enter(event.rule, rest)
            case events.Left():
                self._depth -= 1
                self._entered.pop()
            case events.Done():
                self._done(event.step, self._renderer(event.shown, rest))
            case events.Tested():
                self._test(event.step, self._renderer(event.shown, rest), first)
            case events.Decided():
                self._decided[id(event.operation)] = first
            case events.Shifted():
                self._shift(first, *rest)
            case events.Throwing():
                self._dice = first
            case events.LookedUp():
                self._row(event.table, first, rest[0], rest[1:])
            case events.WorkedOut():
                self._formula(event.formula, first, rest)
            case events.Supplying():
                (self._supplied.add if first else self._supplied.discard)(event.step)
            case events.Changing():
                self._change = first, self._renderer(event.shown, rest)
            case events.Looping():
                self._loop(event, rest)
            case events.BracesRolled():
                self._braces(event.column, rest[0])
        return first

    def _fall_silent(self) -> None:
        self.rng.faces.clear()
        if self.told and self.told[-1].words != _TOO_LONG:
            self.told.append(Told(0, self.told[-1].at, _TOO_LONG))

    def _enter(self, rule: Rule, values: Sequence[Any]) -> None:
        given = [
            f"{term(i.name, self.ruleset)} {self._write(value, i.type)}"
            for i, value in zip(rule.inputs, values, strict=True)
            if not i.default or self.engine.to_model(value, i.type) != i.default.value
        ]
        title = title_of(rule.head)
        self._tell(rule.head.span, f"{title}: {', '.join(given)}" if given else title)
        self._depth += 1
        self._entered.append(rule.head.span)

    def _loop(self, event: events.Looping, item: Sequence[Any]) -> None:
        step = event.step
        if event.moment == "start":
            self._loops.append(_Loop(step, self._depth))
            return
        loop = self._loops[-1]
        self._depth = loop.depth
        if event.moment == "end":
            if not loop.rounds and not loop.has_ended:
                self._tell(step.span, "No round is played")
            self._loops.pop()
            return
        loop.rounds += 1
        title = f"Round {loop.rounds:,}"
        if isinstance(step, Each):
            value = self._write(item[0], item_of(step.values.type))
            title += f": {term(step.name, self.ruleset)} {value}"
        self._tell(step.span, title)
        self._depth += 1

    def _test_for_the_end(self, step: Rounds | Stop, known: TraceRenderer, holds: bool) -> None:
        loop = self._loops[-1]
        if holds:
            condition = step.until if isinstance(step, Rounds) else step.condition
            reason = f"{capitalised(known.fact(condition, True))}, which" if condition else "That"
            when = f"after {loop.rounds:,} rounds"
            if loop.rounds < 2:
                when = "after one round" if loop.rounds else "before the first round"
            self._depth, loop.has_ended = loop.depth, True
            self._tell(step.span, f"{reason} ends it {when}")
        self._shifts.clear()

    def _braces(self, column: Column, text: str | None) -> None:
        self.rng.faces.clear()
        if text and f"“{text}”" not in self.told[-1].words:
            name = capitalised(term(column.name, self.ruleset))
            self._tell(self._entered[-1], f"{name} comes to “{text}”")

    def _shift(self, after: Any, step: Any, by: int) -> None:
        way = f"{abs(by)} {'step' if abs(by) == 1 else 'steps'} {'up' if by > 0 else 'down'}"
        stops = abs(after - step) < abs(by)
        told = f"{way} from {step} {'stops at' if stops else 'is'} {after}"
        self._shifts.append(told if by else f"{step} is not shifted")

    def _row(
        self, table: Table | NamedSet, answer: Any, number: int, inputs: Sequence[Any]
    ) -> None:
        assert table.lookup
        row = table.lookup.all_rows()[number]
        pairs = zip(inputs_of(table), inputs, strict=True)
        given = [f"{term(i.name, self.ruleset)} {self._write(value, i.type)}" for i, value in pairs]
        keys = (
            "otherwise"
            if row is table.lookup.otherwise
            else " | ".join(k.text.replace("..", " to ") for k in row.keys)
        )
        if isinstance(table, Table) and table.head.name not in self.ruleset.by_name:
            self._random_row(table, row, inputs[0])
            return
        found = f"the row “{keys}” says {self._write(answer, table.type)}"
        self._tell(row.span, f"Look up {listing(given)} in “{title_of(table.head)}”: {found}")
        if self.told[-2:-1] == self.told[-1:]:  # each column that is read looks the row up again
            self.told.pop()

    def _formula(self, formula: Formula, answer: Any, inputs: Sequence[Any]) -> None:
        known = self._renderer([each.name for each in formula.inputs], inputs)
        words = capitalised(known.answer(formula, answer)) + self._how(formula.value, answer, known)
        # Once in a rule or a round is enough.
        nearby = takewhile(lambda told: told.depth >= self._depth, reversed(self.told))
        if all(told.words != f"{words}." for told in islice(nearby, _LINES_REMEMBERED)):
            self._tell(formula.head.span, words)

    def _random_row(self, table: Table, row: Row, total: int) -> None:
        cells: list[str] = []
        for column, cell in zip(table.columns, row.cells, strict=True):
            words = printed_cell(cell, self.ruleset)
            if strip_optional(column.type) in (TEXT, BRACES) and cell.type is not NONE:
                words = f"“{words}”"
            cells.append(f"{term(column.name, self.ruleset)} {words}" if cells else words)
        self._tell(row.span, f"In “{title_of(table.head)}”, {total} gives {', '.join(cells)}")

    def _test(self, step: Arm | Require | Rounds | Stop, known: TraceRenderer, holds: bool) -> None:
        if isinstance(step, Rounds | Stop):
            self._test_for_the_end(step, known, holds)
            return
        assert step.condition
        fact = capitalised(known.fact(step.condition, holds))
        if isinstance(step, Require) and not holds:
            is_flat = isinstance(step.condition, Const)
            self._tell(
                step.span, "That is not allowed" if is_flat else f"{fact}, which is not allowed"
            )
        elif isinstance(step, Arm) and not all(isinstance(s, Require) for s in step.steps):
            self._tell_case(step, fact, holds)
        self._shifts.clear()

    def _tell_case(self, arm: Arm, fact: str, holds: bool) -> None:
        if not self._loops:
            self._tell(arm.span, f"{fact}, so this case {'applies' if holds else 'is skipped'}")
            return
        # Round after round, only the test that settles a branch is worth hearing.
        if arm in self._later_arms and self.told[-1] is self._skipped:
            self.told.pop()
        self._tell(arm.span, fact)
        self._skipped = None if holds else self.told[-1]

    def _done(self, step: Let | Roll | Invoke | Track | Change, known: TraceRenderer) -> None:
        match step:
            case Let():
                self._tell_value(step, known)
            case Roll():
                self._tell_roll(step, known)
            case Track() | Change():
                self._tell_change(step, known.values[step.name])
            case Invoke():
                if step in self._supplied:
                    name, total = term(step.name, self.ruleset), known.values[step.name]
                    self._tell(step.span, f"For {name}, the dice at the table gave {total}")

    def _tell_value(self, step: Let, known: TraceRenderer) -> None:
        expr = step.value
        is_told = isinstance(expr, Field) and isinstance(expr.base.type, Answer)
        if is_told or known.tells_itself(expr) or isinstance(strip_optional(expr.type), Answer):
            return
        value = self._write(known.values[step.name], expr.type)
        how = self._how(expr, known.values[step.name], known)
        self._tell(step.span, f"{capitalised(term(step.name, self.ruleset))} is {value}{how}")

    def _how(self, expr: Expr, value: Any, known: TraceRenderer) -> str:
        """What follows a value in its sentence."""
        how, reasons = known.working(expr, value)
        if known.is_shift(expr):
            how, self._shifts = "; ".join(self._shifts), []
        return (f": {how}" if how else "") + _since(reasons)

    def _tell_change(self, step: Track | Change, value: Any) -> None:
        assert self._change
        unheld, known = self._change
        name, shown = (
            capitalised(term(step.name, self.ruleset)),
            self._write(value, step.value.type),
        )
        if isinstance(value, str):
            shown = f"“{shown}”"
        if isinstance(step, Track):
            if isinstance(step.value, Const) and value in (0, "", (), None):
                return
            words = f"{name} starts at {shown}{self._how(step.value, unheld, known)}"
        elif self._counts_the_rounds(step, value):
            return
        elif unheld == known.values.get(step.name, ...):
            words = f"{name} stays at {shown}"
        elif move := known.movement(step):
            words = f"{name} {move[0]} to {shown}{_since(move[1])}"
        else:
            words = f"{name} is now {shown}{self._how(step.value, unheld, known)}"
        if value != unheld:
            words += f", and can go no {'lower' if unheld < value else 'higher'}"
        self._tell(step.span, words)

    def _counts_the_rounds(self, step: Change, value: Any) -> bool:
        """Then the heading of the round has said it."""
        if not self._loops or step not in self._loops[-1].step.steps:
            return False
        added = operands_of(step.value, "+")
        is_one_more = bool(added) and isinstance(added[1], Const) and added[1].value == 1
        return is_one_more and step.value.type is WHOLE and value == self._loops[-1].rounds

    def _tell_roll(self, step: Roll, known: TraceRenderer) -> None:
        faces, type = self.rng.faces, PERCENT if step.dice.type is PERCENT_DICE else WHOLE
        result = self._write(known.values[step.name], type)
        makes = "" if step.is_pool else f", which makes {result}"
        if step in self._supplied:
            outcome = f"the dice at the table gave {result}"
        elif not faces:
            outcome = f"there are no dice to throw{makes}"
        elif list(map(str, faces)) == [result.rstrip("%")]:
            outcome = f"the die shows {result}"
        elif len(faces) == 1 and step.dice.type is not PERCENT_DICE:
            outcome = f"the die shows {faces[0]}{makes}"
        else:
            shown = map(str, faces) if step.dice.type is CODE else each_die(self._dice, faces)
            outcome = f"the dice show {listing(list(shown), most=_MOST_FACES)}{makes}"
        self._room -= len(faces)
        faces.clear()
        self._tell(step.span, f"Roll {self._dice} for {term(step.name, self.ruleset)}: {outcome}")

    def _renderer(self, names: Sequence[str], values: Sequence[Any]) -> TraceRenderer:
        return TraceRenderer(self.engine, dict(zip(names, values, strict=True)), self._decided)

    def _write(self, value: Any, type: Type) -> str:
        return write(self.engine.to_model(value, type), type)

    def _tell(self, at: Span, words: str) -> None:
        if self._shifts:
            words, self._shifts = f"{words} ({'; '.join(self._shifts)})", []
        self._room -= len(words)
        self.told.append(Told(self._depth, at, words if words.endswith(".") else f"{words}."))


def _since(reasons: Sequence[str]) -> str:
    return f", since {listing(reasons)}" if reasons else ""
