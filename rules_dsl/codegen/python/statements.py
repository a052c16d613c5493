"""Prints the statements of a core."""

from collections.abc import Sequence
from itertools import zip_longest

from rules_dsl.codegen.layout import LINE, Doc, bracketed, chain, group, parenthesised_if_broken
from rules_dsl.codegen.python.expressions import Printer
from rules_dsl.codegen.python.forms import Binds, chooser_of, reader_of, roller_of
from rules_dsl.codegen.python.inputs import reader_details
from rules_dsl.codegen.python.literals import annotation, called
from rules_dsl.codegen.python.text import string
from rules_dsl.codegen.python.writer import PythonWriter
from rules_dsl.lower.operations import (
    ALLOWANCE,
    STORY_ALLOWANCE,
    Expr,
    Primitive,
    negated,
    operands_of,
)
from rules_dsl.lower.statements import (
    Assign,
    Choose,
    Deal,
    Declare,
    Do,
    If,
    Known,
    Leave,
    Loop,
    Play,
    Refuse,
    Return,
    Roll,
    RollBraces,
    Statement,
    Tell,
)
from rules_dsl.model.types import CODE, PERCENT, Answer, Named, item_of, item_or_self


class StatementPrinter:
    def __init__(self, out: PythonWriter, printer: Printer) -> None:
        self.out, self.printer, self.scope = out, printer, printer.scope
        self._annotations: dict[str, str] = {}

    def block(self, statements: Sequence[Statement]) -> None:
        start = len(self.out.lines)
        for statement, after in zip_longest(statements, statements[1:]):
            if not (isinstance(statement, Declare) and self._waits_for(statement, after)):
                self._statement(statement)
        if len(self.out.lines) == start:
            self.out.add("pass")

    def _statement(self, statement: Statement) -> None:
        out, printer = self.out, self.printer
        match statement:
            case Declare():
                self._declare(statement)
            case Assign():
                self._assign(statement.name, printer.alone(statement.value))
            case Roll():
                self._assign(statement.name, self._roll(statement))
            case Deal():
                self._assign(statement.name, self._deal(statement))
            case Choose():
                self._assign(statement.name, self._choose(statement))
            case Play():
                self._play(statement)
            case Refuse():
                self._way_out(statement.when, "raise ", printer.apply("Refused", statement.message))
            case If():
                self._if(statement)
            case RollBraces():
                roll = printer.apply("_roll_braces", statement.cell, "rolled", "rng", ALLOWANCE)
                self._assign(statement.name, roll)
            case Loop():
                self._loop(statement)
            case Leave():
                self._way_out(statement.when, "break")
            case Do():
                out.add(printer.alone(statement.value))
            case Tell():
                self._tell(statement)
            case Return():
                self._return(statement.value)

    def _tell(self, tell: Tell, keyword: str = "if", test: Expr | None = None) -> None:
        """An arm that only tells shares its `if` with the test for a story."""
        out, story = self.out, self.scope.spare("story")
        self.scope.locals[STORY_ALLOWANCE.name] = f"{story}.allowance"
        call = called(f"{story}.{tell.action}", *map(self.printer.doc, tell.operands))
        is_told: Doc = f"{story} := {self.scope.provided('_STORY')}.get()"
        if test:
            both = group(self.printer.doc(test, Binds.AND), LINE, f"and ({is_told})")
            is_told = parenthesised_if_broken(both)
        with out.block(f"{keyword} ", is_told, ":"):
            if not tell.is_aside:
                out.add(call)
                return
            with out.block(f"with {story}.aside():"):
                out.add(call)

    def _declare(self, variable: Declare) -> None:
        if variable.starts_as_none or variable.varies:
            text = f"{self.scope.locals[variable.name]}: {annotation(self.scope, variable.type)}"
            self.out.add(f"{text} = None" if variable.starts_as_none else text)

    def _assign(self, name: str, value: Doc) -> None:
        self.out.add(f"{self.scope.locals[name]}{self._annotations.pop(name, '')} = ", value)

    def _waits_for(self, variable: Declare, after: Statement | None) -> bool:
        """Whether the annotation can go on the line of the first value, which comes next."""
        is_next = isinstance(after, Assign) and after.name == variable.name
        if is_next and variable.varies:
            self._annotations[variable.name] = f": {annotation(self.scope, variable.type)}"
        return is_next

    def _loop(self, loop: Loop) -> None:
        printer, body, first = self.printer, loop.body, loop.body[0]
        head: Doc = "while True"
        if loop.items:
            head = chain(f"for {self.scope.locals[loop.name]} in ", printer.alone(loop.items))
        elif loop.times:
            head = chain("for _ in ", printer.apply("range", loop.times))
        elif isinstance(first, Leave) and first.when:
            head, body = chain("while ", printer.alone(negated(first.when))), body[1:]
        with self.out.block(head, ":"):
            self.block(body)

    def _roll(self, roll: Roll) -> Doc:
        face = item_or_self(roll.type)
        kind = [annotation(self.scope, face)] if isinstance(face, Named) else []
        sides = [str(self.scope.names.plan.die)] if roll.dice.type is CODE else []
        context = string(roll.label), "rolled", "rng"
        return self.printer.apply(roller_of(roll), *kind, roll.dice, *sides, *context)

    def _deal(self, deal: Deal) -> Doc:
        item = item_of(deal.stock.type)
        reader = self.scope.provided(reader_of(item)), *reader_details(self.scope, item)
        given = deal.stock, string(deal.label), "rolled", "rng", *reader
        if deal.number:
            return self.printer.apply("_draw_hand", deal.number, *given)
        return self.printer.apply("_draw", *given)

    def _choose(self, choose: Choose) -> Doc:
        item = item_or_self(choose.answer)
        reader = self.scope.provided(reader_of(item)), *reader_details(self.scope, item)
        given = string(choose.label), choose.options, choose.usual, "rolled"
        return self.printer.apply(chooser_of(choose), *given, self._known(choose.known), *reader)

    def _known(self, known: Known) -> Doc:
        """It is gathered only for a call that has been given something."""
        pairs = [chain(f"{string(n)}: ", self.printer.doc(v)) for n, v in known.values.items()]
        return chain("rolled and ", bracketed("{", pairs, "}"))

    def _play(self, play: Play) -> None:
        if not play.stands_in:
            self._call(play)
            return
        assert isinstance(play.call.type, Answer)
        label = string(play.label)
        reader = "_supplied_percent" if play.call.type.fields["total"] is PERCENT else "_supplied"
        reader = "_supplied_totals" if play.times else reader
        with self.out.block("if ", self.printer.is_supplied(play.label), ":"):
            given: list[Expr | Doc] = [*filter(None, [play.times]), "rolled", label]
            self._assign(play.name, self.printer.apply(reader, *given))
        with self.out.block("else:"):
            self._call(play)

    def _call(self, play: Play) -> None:
        printer, names = self.printer, self.scope.names
        callee, fields = names.plan.functions[play.call.name], names.fields[play.call.name]
        dice: list[Doc] = ["None", "rng"] if callee.rolls else []
        if play.known:
            given = string(play.label), string(play.known.rule), self._known(play.known)
            dice[0] = printer.apply("_decided_in", "rolled", *given)
        elif set(callee.rolls) - ({"total"} if play.stands_in else set()):
            dice[0] = printer.apply("_rolled_in", "rolled", string(play.label))
        call = printer.call(play.call, *dice)
        if play.stands_in and not play.exports:
            total = chain(call, f".{fields['total']}")
            if play.times:
                turns = printer.apply("_turns", play.times, ALLOWANCE)
                total = printer.apply("tuple", group(total, LINE, "for _ in ", turns))
            self._assign(play.name, total)
            return
        result = self.scope.locals[play.name]
        if play.stands_in:
            result = self.scope.spare(f"{names.functions[callee.name]}_result")
        self.out.add(f"{result} = ", call)
        parts = {play.name: "total"} | play.exports if play.stands_in else play.exports
        for name, part in parts.items():
            self._assign(name, f"{result}.{fields[part]}")

    def _way_out(self, when: Expr | None, *way_out: Doc) -> None:
        if when is None:
            self.out.add(*way_out)
            return
        with self.out.block("if ", self.printer.alone(when), ":"):
            self.out.add(*way_out)

    def _if(self, branch: If) -> None:
        for place, arm in enumerate(branch.arms):
            only = arm.body[0] if len(arm.body) == 1 and arm is branch.arms[-1] else None
            if isinstance(only, Tell):
                self._tell(only, "elif" if place else "if", arm.test)
                return
            head: Doc = "else"
            if arm.test:
                head = chain("elif " if place else "if ", self.printer.alone(arm.test))
            with self.out.block(head, ":"):
                self.block(arm.body)

    def _return(self, value: Expr) -> None:
        """A chain of choices reads best as a return for each."""
        while choice := operands_of(value, Primitive.CHOOSE):
            with self.out.block("if ", self.printer.alone(choice[0]), ":"):
                self.out.add("return ", self.printer.returned(choice[1]))
            value = choice[2]
        self.out.add("return ", self.printer.returned(value))
