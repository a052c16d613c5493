"""Prints the statements of a core."""

from collections.abc import Sequence

from rules_dsl.backends.layout import Doc, chain
from rules_dsl.backends.python.expressions import Printer
from rules_dsl.backends.python.literals import annotation
from rules_dsl.backends.python.page import PythonPage
from rules_dsl.backends.python.text import string
from rules_dsl.lower.operations import Expr, Primitive, operands_of
from rules_dsl.lower.statements import (
    Assign,
    Declare,
    Do,
    If,
    Play,
    Refuse,
    Return,
    Roll,
    Statement,
)
from rules_dsl.model.types import CODE, PERCENT, POOL, Answer


class StatementPrinter:
    def __init__(self, page: PythonPage, printer: Printer) -> None:
        self.page, self.printer, self.scope = page, printer, printer.scope

    def block(self, statements: Sequence[Statement]) -> None:
        start = len(self.page.lines)
        for statement in statements:
            self._statement(statement)
        if len(self.page.lines) == start:
            self.page.add("pass")

    def _statement(self, statement: Statement) -> None:
        page, printer = self.page, self.printer
        match statement:
            case Declare():
                self._declare(statement)
            case Assign():
                self._assign(statement.name, printer.alone(statement.value))
            case Roll():
                self._assign(statement.name, self._roll(statement))
            case Play():
                self._play(statement)
            case Refuse():
                self._refuse(statement)
            case If():
                self._if(statement)
            case Do():
                page.add(printer.alone(statement.value))
            case Return():
                self._return(statement.value)

    def _declare(self, variable: Declare) -> None:
        if variable.starts_as_none or variable.varies:
            text = f"{self.scope.locals[variable.name]}: {annotation(self.scope, variable.type)}"
            self.page.add(f"{text} = None" if variable.starts_as_none else text)

    def _assign(self, name: str, value: Doc) -> None:
        self.page.add(f"{self.scope.locals[name]} = ", value)

    def _roll(self, roll: Roll) -> Doc:
        context = string(roll.label), "rolled", "rng"
        if roll.dice.type is CODE:
            sides = str(self.scope.names.plan.die)
            return self.printer.apply("_roll_code", roll.dice, sides, *context)
        function = (
            "_pool" if roll.type is POOL else "_roll_percent" if roll.type is PERCENT else "_roll"
        )
        return self.printer.apply(function, roll.dice, *context)

    def _play(self, play: Play) -> None:
        if not play.stands_in:
            self._call(play)
            return
        assert isinstance(play.call.type, Answer)
        label = string(play.label)
        reader = "_supplied_percent" if play.call.type.fields["total"] is PERCENT else "_supplied"
        with self.page.block(f"if rolled and {label} in rolled:"):
            self._assign(play.name, self.printer.apply(reader, "rolled", label))
        with self.page.block("else:"):
            self._call(play)

    def _call(self, play: Play) -> None:
        printer, names = self.printer, self.scope.names
        callee, fields = names.plan.functions[play.call.name], names.fields[play.call.name]
        dice: list[Doc] = ["None", "rng"] if callee.rolls else []
        if set(callee.rolls) - ({"total"} if play.stands_in else set()):
            dice[0] = printer.apply("_rolled_in", "rolled", string(play.label))
        call = printer.call(play.call, *dice)
        if play.stands_in and not play.exports:
            self._assign(play.name, chain(call, f".{fields['total']}"))
            return
        result = self.scope.locals[play.name]
        if play.stands_in:
            result = self.scope.spare(f"{names.functions[callee.name]}_result")
        self.page.add(f"{result} = ", call)
        parts = {play.name: "total"} | play.exports if play.stands_in else play.exports
        for name, part in parts.items():
            self._assign(name, f"{result}.{fields[part]}")

    def _refuse(self, refuse: Refuse) -> None:
        refusal = self.printer.apply("Refused", refuse.message)
        if refuse.when is None:
            self.page.add("raise ", refusal)
            return
        with self.page.block("if ", self.printer.alone(refuse.when), ":"):
            self.page.add("raise ", refusal)

    def _if(self, branch: If) -> None:
        for place, arm in enumerate(branch.arms):
            head: Doc = "else"
            if arm.test:
                head = chain("elif " if place else "if ", self.printer.alone(arm.test))
            with self.page.block(head, ":"):
                self.block(arm.body)

    def _return(self, value: Expr) -> None:
        """A chain of choices reads best as a return for each."""
        while choice := operands_of(value, Primitive.CHOOSE):
            with self.page.block("if ", self.printer.alone(choice[0]), ":"):
                self.page.add("return ", self.printer.alone(choice[1]))
            value = choice[2]
        self.page.add("return ", self.printer.alone(value))
