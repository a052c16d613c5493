"""Tells the steps of one call in the author's words, as the explaining engine takes them."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from rules_dsl.backends.words import capitalised, printed_cell, term
from rules_dsl.basics.diagnostics import listing
from rules_dsl.basics.source import Span
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.retelling import Retelling
from rules_dsl.lower import events
from rules_dsl.model.expressions import Call, Const, Expr, Field
from rules_dsl.model.ruleset import Column, NamedSet, Rule, Ruleset, Table, inputs_of
from rules_dsl.model.steps import Arm, Change, Each, Invoke, Let, Require, Roll, Rounds, Stop, Track
from rules_dsl.model.types import PERCENT, PERCENT_DICE, WHOLE, Answer, Type, item_of, present
from rules_dsl.model.writing import title_of, write

_MOST_FACES = 40


class Told(NamedTuple):
    """One sentence. `depth` counts the calls that it is inside."""

    depth: int
    at: Span
    words: str


class _WatchedDice(Random):
    def __init__(self, seed: int | None) -> None:
        super().__init__(seed)
        self.faces: list[int] = []

    def randint(self, a: int, b: int) -> int:
        self.faces.append(super().randint(a, b))
        return self.faces[-1]


class Explainer:
    """Call `engine` with `rng`, then read `told`."""

    def __init__(self, ruleset: Ruleset, seed: int | None) -> None:
        self.ruleset, self.rng = ruleset, _WatchedDice(seed)
        self.engine = Engine(ruleset, listener=self._hear)
        self.told: list[Told] = []
        self._depth = 0
        self._decided: dict[int, Any] = {}
        self._shifts: list[str] = []
        self._dice: Any = None
        self._supplied: set[Roll | Invoke] = set()
        self._change: tuple[Any, str] = (
            None,
            "",
        )  # a tracked value before its range, and how it came
        self._entered: list[Span] = []
        self._rounds: list[int] = []  # of each loop that is under way
        self._in_round: list[bool] = []

    def _hear(self, number: int, first: Any, *rest: Any) -> Any:
        match event := self.engine.plan.events[number]:
            case events.Entered():
                self._enter(event.rule, rest)
            case events.Left():
                self._depth -= 1
                self._entered.pop()
            case events.Done():
                self._done(event.step, self._retelling(event.shown, rest))
            case events.Tested():
                self._test(event.step, self._retelling(event.shown, rest), first)
            case events.Decided():
                self._decided[id(event.operation)] = first
            case events.Shifted():
                self._shift(first, *rest)
            case events.Throwing():
                self._dice = first
            case events.LookedUp():
                self._row(event.table, first, rest[0], rest[1:])
            case events.Supplying():
                (self._supplied.add if first else self._supplied.discard)(event.step)
            case events.Changing():
                self._change = (
                    first,
                    self._how(event.step.value, first, self._retelling(event.shown, rest)),
                )
            case events.Looping():
                self._loop(event, rest)
            case events.BracesRolled():
                self._braces(event.column, rest[0])
        return first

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
            self._rounds.append(0)
            self._in_round.append(False)
            return
        self._end_round()
        if event.moment == "end":
            self._in_round.pop()
            rounds = self._rounds.pop()
            played = (
                f"after {rounds:,} round{'' if rounds == 1 else 's'}"
                if rounds
                else "before its first round"
            )
            if isinstance(step, Rounds) or not rounds:
                self._tell(step.span, f"That ends it, {played}")
            return
        self._rounds[-1] += 1
        title = f"Round {self._rounds[-1]:,}"
        if isinstance(step, Each):
            value = self._write(item[0], item_of(step.values.type))
            title = f"For {term(step.name, self.ruleset)} {value}"
        self._tell(step.span, title)
        self._depth, self._in_round[-1] = self._depth + 1, True

    def _end_round(self) -> None:
        if self._in_round[-1]:
            self._depth, self._in_round[-1] = self._depth - 1, False

    def _braces(self, column: Column, text: str | None) -> None:
        self.rng.faces.clear()
        if text and f" says {text}" not in self.told[-1].words:
            self._tell(
                self._entered[-1], f"Rolled out, {term(column.name, self.ruleset)} is “{text}”"
            )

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
            cells = "; ".join(
                f"{term(column.name, self.ruleset)} {printed_cell(cell, self.ruleset)}"
                if place
                else printed_cell(cell, self.ruleset)
                for place, (column, cell) in enumerate(zip(table.columns, row.cells, strict=True))
            )
            self._tell(row.span, f"In “{title_of(table.head)}”, {inputs[0]} says {cells}")
            return
        found = f"the row “{keys}” says {self._write(answer, table.type)}"
        self._tell(row.span, f"Look up {listing(given)} in “{title_of(table.head)}”: {found}")
        if self.told[-2:-1] == self.told[-1:]:  # each column that is read looks the row up again
            self.told.pop()

    def _test(self, step: Arm | Require | Rounds | Stop, known: Retelling, holds: bool) -> None:
        if isinstance(step, Rounds | Stop):
            condition = step.until if isinstance(step, Rounds) else step.condition
            if isinstance(step, Rounds):
                self._end_round()
            if holds:
                reason = capitalised(known.fact(condition, True)) if condition else ""
                self._tell(step.span, f"{reason}, so stop" if reason else "Stop")
            self._shifts.clear()
            return
        assert step.condition
        fact = capitalised(known.fact(step.condition, holds))
        if isinstance(step, Require) and not holds:
            is_flat = isinstance(step.condition, Const)
            self._tell(
                step.span, "That is not allowed" if is_flat else f"{fact}, which is not allowed"
            )
        elif isinstance(step, Arm) and not all(isinstance(s, Require) for s in step.steps):
            self._tell(step.span, f"{fact}, so this case {'applies' if holds else 'is skipped'}")
        self._shifts.clear()

    def _done(self, step: Let | Roll | Invoke | Track | Change, known: Retelling) -> None:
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

    def _tell_value(self, step: Let, known: Retelling) -> None:
        expr = step.value
        is_told = isinstance(expr, Field) and isinstance(expr.base.type, Answer)
        if is_told or isinstance(expr, Call) or isinstance(present(expr.type), Answer):
            return
        value = self._write(known.values[step.name], expr.type)
        how = self._how(expr, known.values[step.name], known)
        self._tell(step.span, f"{capitalised(term(step.name, self.ruleset))} is {value}{how}")

    def _how(self, expr: Expr, value: Any, known: Retelling) -> str:
        """What follows a value in its sentence."""
        how, reasons = known.working(expr, value)
        if known.is_shift(expr):
            how, self._shifts = "; ".join(self._shifts), []
        return (f": {how}" if how else "") + (f", since {listing(reasons)}" if reasons else "")

    def _tell_change(self, step: Track | Change, value: Any) -> None:
        (unheld, how), verb = self._change, "starts at" if isinstance(step, Track) else "is now"
        name = capitalised(term(step.name, self.ruleset))
        words = f"{name} {verb} {self._write(value, step.value.type)}{how}"
        if value != unheld:
            words += f", but it goes no {'lower' if unheld < value else 'higher'}"
        self._tell(step.span, words)

    def _tell_roll(self, step: Roll, known: Retelling) -> None:
        faces, type = self.rng.faces, PERCENT if step.dice.type is PERCENT_DICE else WHOLE
        result = self._write(known.values[step.name], type)
        makes = "" if step.is_pool else f", which makes {result}"
        if step in self._supplied:
            outcome = f"the dice at the table gave {result}"
        elif not faces:
            outcome = f"there are no dice to throw{makes}"
        elif list(map(str, faces)) == [result.rstrip("%")]:
            outcome = f"the die shows {result}"
        else:
            outcome = f"the dice show {listing(list(map(str, faces)), most=_MOST_FACES)}{makes}"
        faces.clear()
        self._tell(step.span, f"Roll {self._dice} for {term(step.name, self.ruleset)}: {outcome}")

    def _retelling(self, names: Sequence[str], values: Sequence[Any]) -> Retelling:
        return Retelling(self.engine, dict(zip(names, values, strict=True)), self._decided)

    def _write(self, value: Any, type: Type) -> str:
        return write(self.engine.to_model(value, type), type)

    def _tell(self, at: Span, words: str) -> None:
        if self._shifts:
            words, self._shifts = f"{words} ({'; '.join(self._shifts)})", []
        self.told.append(Told(self._depth, at, words if words.endswith(".") else f"{words}."))
