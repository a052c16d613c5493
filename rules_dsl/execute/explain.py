"""Tells the steps of one call in the author's words, as the explaining engine takes them."""

from collections.abc import Container, Mapping
from random import Random
from typing import Any, NamedTuple

from rules_dsl.backends.python.explain import RECORDER, ExplainingWriter
from rules_dsl.backends.words import capitalised, term
from rules_dsl.diagnostics import listing
from rules_dsl.execute.engine import Engine
from rules_dsl.execute.hindsight import Hindsight
from rules_dsl.model.expressions import Call, Const, Field
from rules_dsl.model.ruleset import NamedSet, Rule, Ruleset, Table, inputs_of
from rules_dsl.model.steps import Arm, Invoke, Let, Require, Roll
from rules_dsl.model.types import PERCENT, PERCENT_DICE, WHOLE, Record, Type, present
from rules_dsl.model.writing import title_of, write
from rules_dsl.source import Span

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
    """Call `engine` with `rng`, then read `told`. The engine calls the public methods here."""

    def __init__(self, ruleset: Ruleset, seed: int | None) -> None:
        self.ruleset, self.rng = ruleset, _WatchedDice(seed)
        self.engine = Engine(ruleset, writer=ExplainingWriter)
        self.engine.globals[RECORDER] = self
        assert isinstance(self.engine.writer, ExplainingWriter)
        self._places = self.engine.writer.places
        self.told: list[Told] = []
        self._depth = 0
        self._decided: dict[int, Any] = {}
        self._shifts: list[str] = []
        self._dice: Any = None

    def enter(self, place: int, local_values: Mapping[str, Any]) -> None:
        rule, known = self._at(place, local_values)
        assert isinstance(rule, Rule)
        given = [
            f"{term(i.name, self.ruleset)} {self._write(known.values[i.name], i.type)}"
            for i in rule.inputs
            if not i.default
            or self.engine.to_model(known.values[i.name], i.type) != i.default.value
        ]
        self._tell(rule.head.span, title_of(rule.head) + f": {', '.join(given)}" * bool(given))
        self._depth += 1

    def leave(self) -> None:
        self._depth -= 1

    def decide(self, operation: int, value: Any) -> Any:
        self._decided[operation] = value
        return value

    def shift(self, step: Any, by: int) -> Any:
        after = step + by
        way = f"{abs(by)} {'step' if abs(by) == 1 else 'steps'} {'up' if by > 0 else 'down'}"
        stops = abs(after - step) < abs(by)
        told = f"{way} from {step} {'stops at' if stops else 'is'} {after}"
        self._shifts.append(told if by else f"{step} is not shifted")
        return after

    def throw(self, dice: Any) -> Any:
        self._dice = dice
        return dice

    def row(self, name: str, inputs: tuple[Any, ...], number: int, answer: Any) -> Any:
        table = self.ruleset.by_name[name]
        assert isinstance(table, Table | NamedSet) and table.lookup
        row = table.lookup.all_rows()[number]
        pairs = zip(inputs_of(table), inputs, strict=True)
        given = [f"{term(i.name, self.ruleset)} {self._write(value, i.type)}" for i, value in pairs]
        keys = (
            "otherwise"
            if row is table.lookup.otherwise
            else " | ".join(k.text.replace("..", " to ") for k in row.keys)
        )
        found = f"the row “{keys}” says {self._write(answer, table.type)}"
        self._tell(row.span, f"Look up {listing(given)} in “{title_of(table.head)}”: {found}")
        if self.told[-2:-1] == self.told[-1:]:  # each column that is read looks the row up again
            self.told.pop()
        return answer

    def test(self, place: int, local_values: Mapping[str, Any], holds: bool) -> bool:
        step, known = self._at(place, local_values)
        assert isinstance(step, Arm | Require) and step.condition
        fact = capitalised(known.fact(step.condition, holds))
        if isinstance(step, Require) and not holds:
            is_flat = isinstance(step.condition, Const)
            self._tell(
                step.span, "That is not allowed" if is_flat else f"{fact}, which is not allowed"
            )
        elif isinstance(step, Arm) and not all(isinstance(s, Require) for s in step.steps):
            self._tell(step.span, f"{fact}, so this case {'applies' if holds else 'is skipped'}")
        self._shifts.clear()
        return holds

    def done(self, place: int, local_values: Mapping[str, Any]) -> None:
        step, known = self._at(place, local_values)
        supplied = local_values["rolled"] or ()
        if isinstance(step, Let):
            self._tell_value(step, known)
        elif isinstance(step, Roll):
            self._tell_roll(step, known, supplied)
        elif isinstance(step, Invoke) and step.stands_in and step.name in supplied:
            total = known.values[step.name]
            self._tell(
                step.span,
                f"For {term(step.name, self.ruleset)}, the dice at the table gave {total}",
            )

    def _tell_value(self, step: Let, known: Hindsight) -> None:
        expr = step.value
        is_told = isinstance(expr, Field) and isinstance(expr.base.type, Record)
        if is_told or isinstance(expr, Call) or isinstance(present(expr.type), Record):
            return
        value = self._write(known.values[step.name], expr.type)
        how, reasons = known.working(expr, known.values[step.name])
        if known.is_shift(expr):
            how, self._shifts = "; ".join(self._shifts), []
        words = f"{capitalised(term(step.name, self.ruleset))} is {value}" + f": {how}" * bool(how)
        self._tell(step.span, words + f", since {listing(reasons)}" * bool(reasons))

    def _tell_roll(self, step: Roll, known: Hindsight, supplied: Container[str]) -> None:
        faces, type = self.rng.faces, PERCENT if step.dice.type is PERCENT_DICE else WHOLE
        result = self._write(known.values[step.name], type)
        if step.name in supplied:
            outcome = f"the dice at the table gave {result}"
        elif not faces:
            outcome = "there are no dice to throw" + f", which makes {result}" * (not step.is_pool)
        elif list(map(str, faces)) == [result.rstrip("%")]:
            outcome = f"the die shows {result}"
        else:
            outcome = f"the dice show {listing(list(map(str, faces)), most=_MOST_FACES)}"
            outcome += f", which makes {result}" * (not step.is_pool)
        faces.clear()
        self._tell(step.span, f"Roll {self._dice} for {term(step.name, self.ruleset)}: {outcome}")

    def _at(self, place: int, local_values: Mapping[str, Any]) -> tuple[Any, Hindsight]:
        step, scope = self._places[place]
        values = {name: local_values.get(own) for name, own in scope.locals.items()}
        return step, Hindsight(self.engine, values, self._decided)

    def _write(self, value: Any, type: Type) -> str:
        return write(self.engine.to_model(value, type), type)

    def _tell(self, at: Span, words: str) -> None:
        if self._shifts:
            words, self._shifts = f"{words} ({'; '.join(self._shifts)})", []
        self.told.append(Told(self._depth, at, words if words.endswith(".") else f"{words}."))
