"""The explain mode: the same engine, which also tells a recorder of each step that it takes.

The recorder is the global `RECORDER`. It is told of a step by the step's place in `places`, and
of the first operand of an `if`, `and`, `or` or `or else` by the identity of that operation.
"""

from rules_dsl.backends.python.engine import GameWriter
from rules_dsl.backends.python.expressions import Printer, Python
from rules_dsl.backends.python.functions import LookupWriter, StepWriter, rule_scope, write_rule
from rules_dsl.backends.python.layout import Lines
from rules_dsl.backends.python.literals import tuple_of
from rules_dsl.backends.python.lookups import write_lookup
from rules_dsl.backends.python.names import Names, Scope
from rules_dsl.backends.python.text import string
from rules_dsl.model.expressions import Op
from rules_dsl.model.ruleset import NamedSet, Rule, Table
from rules_dsl.model.steps import Arm, Branch, Require, Roll, Step

RECORDER = "__recorder__"


class ExplainingWriter(GameWriter):
    def __init__(self, names: Names) -> None:
        super().__init__(names)
        self.places: list[tuple[Step | Arm | Rule, Scope]] = []

    def place(self, item: Step | Arm | Rule, scope: Scope) -> str:
        """The arguments that tell the recorder where it is, and what the local names hold."""
        self.places.append((item, scope))
        return f"{len(self.places) - 1}, {scope.provided('locals')}()"

    def answered_ahead(self) -> list[Rule]:
        return []  # every call has steps to tell

    def lookup_writer(self, item: Table | NamedSet, constants: dict[str, str]) -> LookupWriter:
        return _Lookup(self.names, constants, item)

    def rule(self, out: Lines, rule: Rule, constants: dict[str, str]) -> None:
        printer = _Printer(rule_scope(self.names, rule), constants)
        write_rule(_Steps(out, printer, self), rule)


class _Printer(Printer):
    def operation(self, expr: Op) -> Python:
        if expr.operator not in ("shift_up", "shift_down", "if", "and", "or", "or else"):
            return super().operation(expr)
        first, second, *third = (f"({self.text(operand)})" for operand in expr.operands)
        decided = f"{RECORDER}.decide({id(expr)}, {first})"
        match expr.operator:
            case "if":
                return Python(f"({second} if {decided} else {third[0]})")
            case "and" | "or":
                return Python(f"({decided} {expr.operator} {second})")
            case "or else":
                return Python(self.apply("_or_else", decided, f"lambda: {second}"))
        return Python(f"{RECORDER}.shift({first}, {'-' * (expr.operator == 'shift_down')}{second})")


class _Lookup(LookupWriter):
    def answered(self, out: Lines, found: str) -> str:
        name, numbers = self.item.head.name, {row: n for n, row in enumerate(self.rows)}
        data = self.scope.names.data(name, "_ROW_NUMBERS")
        row = write_lookup(out, self.scope, data, self.lookup, lambda r: str(numbers[r]), "None")
        given = tuple_of([self.scope.locals[given.name] for given in self.inputs])
        return f"{RECORDER}.row({string(name)}, {given}, {row}, {found})"


class _Steps(StepWriter):
    def __init__(self, out: Lines, printer: Printer, game: ExplainingWriter) -> None:
        super().__init__(out, printer)
        self.game = game

    def begin(self, rule: Rule) -> None:
        self.out.add(f"{RECORDER}.enter({self.game.place(rule, self.scope)})")

    def end(self) -> None:
        self.out.add(f"{RECORDER}.leave()")

    def step(self, step: Step) -> None:
        super().step(step)
        if not isinstance(step, Branch):
            self.out.add(f"{RECORDER}.done({self.game.place(step, self.scope)})")

    def branch(self, step: Branch) -> None:
        self.arms(step)

    def dice(self, step: Roll) -> str:
        return f"{RECORDER}.throw({super().dice(step)})"

    def test(self, arm: Arm) -> str:
        return f"{RECORDER}.test({self.game.place(arm, self.scope)}, {super().test(arm)})"

    def require(self, step: Require) -> None:
        place, condition = self.game.place(step, self.scope), self.printer.text(step.condition)
        with self.out.block(f"if not {RECORDER}.test({place}, {condition})"):
            self.refuse(step)
