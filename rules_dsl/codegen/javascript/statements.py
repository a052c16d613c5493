"""Prints the statements of a core."""

from collections.abc import Sequence
from itertools import zip_longest

from rules_dsl.codegen.javascript.expressions import Printer
from rules_dsl.codegen.javascript.inputs import reader_details, reader_of
from rules_dsl.codegen.javascript.literals import LARGEST_SAFE, made, object_of
from rules_dsl.codegen.javascript.text import access, string
from rules_dsl.codegen.javascript.writer import JavaScriptWriter, called, condition
from rules_dsl.codegen.layout import LINE, Doc, chain
from rules_dsl.lower.operations import (
    ALLOWANCE,
    STORY_ALLOWANCE,
    Expr,
    Literal,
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
from rules_dsl.model.types import CODE, PERCENT, Answer, Named, is_pool, item_or_self

_CHOOSERS = {"option": "_choose", "place": "_chosenPlace", "some": "_chooseSome"}


class StatementPrinter:
    def __init__(self, out: JavaScriptWriter, printer: Printer) -> None:
        self.out, self.printer, self.scope = out, printer, printer.scope
        self.keywords: dict[str, str] = {}

    def block(self, statements: Sequence[Statement]) -> None:
        for statement, after in zip_longest(statements, statements[1:]):
            if (
                isinstance(statement, Declare)
                and isinstance(after, Assign)
                and after.name == statement.name
            ):
                self.keywords[after.name] = "let "
            else:
                self._statement(statement)

    def _statement(self, statement: Statement) -> None:
        out, printer = self.out, self.printer
        match statement:
            case Declare():
                self.keywords[statement.name] = ""
                start = " = null" if statement.starts_as_none else ""
                out.add(f"let {self.scope.locals[statement.name]}{start};")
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
                refusal = made(printer.names, "Refused", printer.doc(statement.message))
                self._way_out(statement.when, "throw ", refusal)
            case If():
                self._if(statement)
            case RollBraces():
                given: list[Expr | Doc] = [statement.cell, "rolled", "random", ALLOWANCE]
                if statement.event is not None:
                    given.append(
                        f"{printer.names.provided('_trace')}.bind(null, {statement.event})"
                    )
                self._assign(statement.name, printer.apply("_rollBraces", *given))
            case Loop():
                self._loop(statement)
            case Leave():
                self._way_out(statement.when, "break")
            case Do():
                out.add(printer.alone(statement.value), ";")
            case Tell():
                self._tell(statement)
            case Return():
                self._return(statement.value)

    def _tell(self, tell: Tell) -> None:
        story, given = self.printer.names.provided("_story"), map(self.printer.doc, tell.operands)
        if not tell.is_aside:
            self.out.add(called(f"{story}?.{tell.action}", *given), ";")
            return
        own = self.scope.spare("story")
        self.scope.locals[STORY_ALLOWANCE.name] = f"{own}.allowance"
        telling = chain(f"({own}) => ", called(f"{own}.{tell.action}", *given))
        self.out.add(called(f"{story}?.aside", telling), ";")

    def _assign(self, name: str, value: Doc) -> None:
        keyword = self.keywords.get(name, "const ")
        if name in self.keywords:
            self.keywords[name] = ""
        self.out.add(f"{keyword}{self.scope.locals[name]} = ", value, ";")

    def _loop(self, loop: Loop) -> None:
        printer, body, first = self.printer, loop.body, loop.body[0]
        head: Doc = "while (true)"
        if loop.items:
            head = condition(self._each(self.scope.locals[loop.name], loop.items), "for")
        elif loop.times:
            left = self.scope.spare("left")
            start = chain(f"let {left} = ", printer.alone(loop.times))
            head = condition(chain(start, ";", LINE, f"{left} > 0;", LINE, f"{left}--"), "for")
        elif isinstance(first, Leave) and first.when:
            head, body = condition(printer.doc(negated(first.when)), "while"), body[1:]
        outside = set(self.keywords)
        with self.out.braces(head):
            self.block(body)
        self.keywords = {name: self.keywords[name] for name in outside}

    def _each(self, name: str, items: Expr) -> Doc:
        printer, ends = self.printer, operands_of(items, Primitive.WHOLES)
        if not ends:
            return chain(f"const {name} of ", printer.alone(items))
        start, last = chain(f"let {name} = ", printer.alone(ends[0])), printer.alone(ends[1])
        if not isinstance(ends[1], Literal):
            held = self.scope.spare("last")
            start, last = chain(start, f", {held} = ", last), held
        is_small = all(isinstance(end, Literal) and abs(end.value) < LARGEST_SAFE for end in ends)
        step = f"{name}++" if is_small else chain(f"{name} = ", printer.apply("_add", name, "1"))
        return chain(start, ";", LINE, f"{name} <= ", last, ";", LINE, step)

    def _roll(self, roll: Roll) -> Doc:
        context = string(roll.label), "rolled", "random"
        if roll.dice.type is CODE:
            sides = str(self.printer.names.plan.die)
            return self.printer.apply("_rollCode", roll.dice, sides, *context)
        if isinstance(face := item_or_self(roll.type), Named):
            function = "_poolOf" if is_pool(roll.type) else "_rollFace"
            members = self.printer.names.held_set(face.name)
            return self.printer.apply(function, members, roll.dice, *context)
        function = (
            "_pool" if is_pool(roll.type) else "_rollPercent" if roll.type is PERCENT else "_roll"
        )
        return self.printer.apply(function, roll.dice, *context)

    def _deal(self, deal: Deal) -> Doc:
        reader = reader_details(self.printer.names, deal.stock.type)
        given = deal.stock, string(deal.label), "rolled", "random", *reader
        if deal.number:
            return self.printer.apply("_drawHand", deal.number, *given)
        return self.printer.apply("_draw", *given)

    def _choose(self, choose: Choose) -> Doc:
        names, answer = self.printer.names, choose.answer
        reader = names.provided(reader_of(answer)), *reader_details(names, answer)
        given = string(choose.label), choose.options, choose.usual, "rolled"
        return self.printer.apply(
            _CHOOSERS[choose.gives], *given, self._known(choose.known), *reader
        )

    def _known(self, known: Known) -> Doc:
        """It is gathered only for a call that has been given something."""
        values = ((name, self.printer.doc(value)) for name, value in known.values.items())
        return chain("rolled && ", object_of(values))

    def _play(self, play: Play) -> None:
        if not play.stands_in:
            self._call(play)
            return
        assert isinstance(play.call.type, Answer)
        out, printer, label = self.out, self.printer, string(play.label)
        reader = "_suppliedPercent" if play.call.type.fields["total"] is PERCENT else "_supplied"
        reader = "_suppliedTotals" if play.times else reader
        with out.block(condition(printer.apply("_isSupplied", "rolled", label)), " {"):
            given: list[Expr | Doc] = [*filter(None, [play.times]), "rolled", label]
            self._assign(play.name, printer.apply(reader, *given))
        with out.braces("} else"):
            self._call(play)

    def _call(self, play: Play) -> None:
        printer = self.printer
        callee = printer.names.plan.functions[play.call.name]
        dice: list[Doc] = ["null", "random"] if callee.rolls else []
        if play.known:
            given = string(play.label), string(play.known.rule), self._known(play.known)
            dice[0] = printer.apply("_decidedIn", "rolled", *given)
        elif set(callee.rolls) - ({"total"} if play.stands_in else set()):
            dice[0] = printer.apply("_rolledIn", "rolled", string(play.label))
        call, result, parts = printer.call(play.call, *dice), self.scope.locals[play.name], {}
        if not play.stands_in:
            self._assign(play.name, call)
        elif play.times:
            totals = printer.apply(
                "_totals", play.times, ALLOWANCE, chain("() => ", call, ".total")
            )
            self._assign(play.name, totals)
        elif not play.exports:
            self._assign(play.name, chain(call, ".total"))
        else:
            result, parts = self.scope.spare("result"), {play.name: "total"}
            self.out.add(f"const {result} = ", call, ";")
        for name, part in (parts | play.exports).items():
            self._assign(name, result + access(part))

    def _way_out(self, when: Expr | None, *way_out: Doc) -> None:
        if when is None:
            self.out.add(*way_out, ";")
        else:
            self.out.guard(self.printer.doc(when), *way_out)

    def _if(self, branch: If) -> None:
        for place, arm in enumerate(branch.arms):
            test = [condition(self.printer.doc(arm.test)), " "] if arm.test else []
            with self.out.block("} else " if place else "", *test, "{"):
                self.block(arm.body)
        self.out.add("}")

    def _return(self, value: Expr) -> None:
        """A chain of choices reads best as a return for each."""
        while choice := operands_of(value, Primitive.CHOOSE):
            self.out.guard(self.printer.doc(choice[0]), "return ", self.printer.alone(choice[1]))
            value = choice[2]
        self.out.add("return ", self.printer.alone(value), ";")
