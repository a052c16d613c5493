"""The sentence for each event of a tracing plan, as a template. All explanations use these.

A listener adds the capital and the full stop, and leaves out a sentence that renders as nothing.
"""

from collections.abc import Sequence
from functools import cache, partial

from rules_dsl.basics.graphs import reachable
from rules_dsl.basics.limits import with_room
from rules_dsl.lower import events
from rules_dsl.model import ruleset as model
from rules_dsl.model import types
from rules_dsl.model.expressions import Call, Const, Expr, Field, Local, calls_in, operands_of
from rules_dsl.model.steps import (
    Arm,
    Branch,
    Change,
    Choose,
    Draw,
    Each,
    Invoke,
    Let,
    PickItem,
    Require,
    Roll,
    Rounds,
    Stop,
    Track,
    all_steps,
)
from rules_dsl.model.types import BRACES, FLAG, PERCENT_DICE, TEXT, Answer, strip_optional
from rules_dsl.model.writing import title_of, write
from rules_dsl.prose import phrase, printed_cell, term
from rules_dsl.prose.omissions import always_told, is_plain, is_routine
from rules_dsl.prose.openings import openings
from rules_dsl.prose.speaker import Speaker
from rules_dsl.prose.steps import change_by
from rules_dsl.prose.templates import ByRow, Decision, If, IfSame, Joined, Template, Value
from rules_dsl.prose.workings import TemplateBuilder, in_prose

# The words that belong to no event.
PHRASES = {"rerolled": " rerolled to ", "tooLong": "The rest is too long to tell."}

_FIRST, _ROUNDS, _REAL = Value(0), Value("rounds"), "the dice at the table gave "
_IN_LOOP = Value("isInLoop")
_AT_HIGH = If(Value("isAtHigh"), ", and can go no higher")
_CLAMPED = If(Value("isAtLow"), ", and can go no lower", _AT_HIGH)


class Sentences:
    """`decisions` has the outcome of each `Decided` event, by the `id` of its operation.

    `is_discreet` is for sentences that players may read. Those give a table's answer, and keep
    back its keys, defaults and formulas, the steps of a ladder, and the cells that have braces.
    """

    def __init__(
        self, traced: Sequence[events.Event], ruleset: model.Ruleset, is_discreet: bool = False
    ) -> None:
        self.ruleset, self.is_discreet = ruleset, is_discreet
        self._kept_back = _called_by_cells(ruleset) if is_discreet else set()
        self._openings, self._always_told = openings(ruleset), always_told(ruleset)
        every = (step for rule in ruleset.all(model.Rule) for step in all_steps(rule.steps))
        tests = ([a for a in s.arms if a.condition] for s in every if isinstance(s, Branch))
        self._lone_tests = {arms[0] for arms in tests if not arms[1:]}
        self.decisions = {
            id(e.operation): Value(Decision(str(n)))
            for n, e in enumerate(traced)
            if isinstance(e, events.Decided)
        }

    def of(self, event: events.Event) -> Template:
        return with_room(partial(self._of, event))

    def _of(self, event: events.Event) -> Template:
        match event:
            case events.Entered(rule):
                return title_of(rule.head), Joined(": ", self.given(rule))
            case events.Done(step, shown):
                return self._done(step, shown)
            case events.Said():
                return Value("said")
            case events.Tested(step, shown):
                return self._test(step, self._builder(shown))
            case events.Changing(step, shown):
                if step in self._openings:
                    return self._openings[step]
                return self._change(step, self._builder(shown))
            case events.Shifted() | events.BracesRolled() if self.is_discreet:
                return ""
            case events.Shifted():
                return _shift()
            case events.LookedUp(table):
                return self._lookup(table)
            case events.WorkedOut(formula):
                return "" if formula.head.name in self._kept_back else self._formula(formula)
            case events.Looping(step, moment):
                unit = _round_or_turn(step.among.it.type if isinstance(step, Each) else None)
                if moment != "round":
                    return If(_ROUNDS, "", f"no {unit} is played") if moment == "end" else ""
                if isinstance(step, Each):
                    item = self._labelled(step.name, Value(1, step.among.it.type))
                    return f"{unit.capitalize()} ", _ROUNDS, ": ", item
                return "Round ", _ROUNDS
            case events.BracesRolled(column):
                said = self._term(column.name), " comes to “", Value(1), "”"
                return If(Value(2), If(Value(1), said))
            case (
                events.Left()
                | events.Decided()
                | events.Throwing()
                | events.Offering()
                | events.Asking()
                | events.InBraces()
                | events.Supplying()
            ):
                return ""

    def given(self, rule: model.Rule) -> tuple[Template, ...]:
        """Each input of a call, which renders as nothing while it is at its default or absent."""
        return tuple(self._input(i, Value(n, i.type)) for n, i in enumerate(rule.inputs, 1))

    def target(self, step: Track | Change) -> str:
        """What a step changes, as a label."""
        if isinstance(step, Track):
            return self._term(step.name)
        return phrase(step.target, self.ruleset).removeprefix("the ")

    def _input(self, given: model.Input, value: Value) -> Template:
        said = self._labelled(given.name, value)
        if not given.default:
            is_optional = isinstance(given.type, types.Maybe)
            return IfSame(self.written(value), "none", "", said) if is_optional else said
        usual = write(given.default.value, given.type) or "“”"
        return IfSame(self.written(value), usual, "", said)

    def _done(self, step: Let | events.Chance | Track | Change, shown: Sequence[str]) -> Template:
        match step:
            case Let():
                return self._let(step, self._builder(shown))
            case Roll():
                return "Roll ", Value("dice"), " for ", Value("roll"), ": ", _outcome(step)
            case Draw():
                drawn = in_prose(Value(1, step.type))
                real = f"For {self._term(step.name)}, the draw at the table gave ", drawn
                return If(
                    Value("isReal"), real, (f"The draw for {self._term(step.name)} gives ", drawn)
                )
            case PickItem():
                picked = self._term(step.name), " is ", self.written(Value(1, step.among.it.type))
                how = If(Value("isReal"), ", by the dice at the table", ", at random")
                return (picked, how) if step.at_random else picked
            case Choose():
                option = Value(1, step.usual.type, style="worded" if step.is_some else "")
                how = If(Value("isBest"), ", by best play", If(Value("isReal"), "", ", as usual"))
                return f"For {self._term(step.name)}, the choice is ", option, how
            case Invoke():
                if not step.stands_in:
                    return ""
                if step.times:
                    totals = If(Value("isReal"), _REAL, "the totals are ")
                    return f"For {self._term(step.name)}, ", totals, Value(1)
                outputs = self.ruleset.get(step.call.name, model.Rule).type.fields
                total = Value(1, outputs[model.TOTAL])
                return If(Value("isReal"), (f"For {self._term(step.name)}, ", _REAL, total))
            case Track() | Change():
                return ""  # it finishes the sentence of its `Changing` event

    def _let(self, step: Let, builder: TemplateBuilder) -> Template:
        expr, value = step.value, Value(1, step.value.type)
        if isinstance(strip_optional(expr.type), Answer):
            return ""
        said: Template = self._term(step.name), " is ", value
        if expr.type is FLAG:
            said = builder.flag(Local(step.name, FLAG), value)
        if isinstance(expr, Field) and isinstance(expr.base.type, Answer):
            return "" if expr.name == step.name else said
        said = said, builder.working(expr, value)
        if step in self._always_told:
            return said
        in_loop = builder.omit.unless_idle(expr, value, said)
        if expr.type is FLAG and is_routine(expr):
            in_loop = If(value, said)
        elif self._only_names_a_band(expr):
            in_loop = ""
        told = said if in_loop is said else If(_IN_LOOP, in_loop, said)
        return builder.omit.unless_copy(step.name, expr, told)

    def _only_names_a_band(self, expr: Expr) -> bool:
        """The sentence for the lookup has then said all."""
        if isinstance(expr, Call) and isinstance(self.ruleset.by_name[expr.name], model.NamedSet):
            return is_plain(expr.arguments[0][1])
        return False

    def _arm(self, arm: Arm, builder: TemplateBuilder) -> Template:
        """One of a chain of tests is always told, since the next may replace its sentence."""
        condition = arm.condition
        assert condition
        if all(isinstance(inner, Require) for inner in arm.steps):
            return ""
        holds, fails = builder.fact(condition, True), builder.fact(condition, False)
        case = ", so this case ", If(_FIRST, "applies", "is skipped")
        fact = If(_FIRST, holds, fails)
        if arm not in self._lone_tests or not is_routine(condition):
            return fact, If(_IN_LOOP, "", case)
        sides = operands_of(condition, "is", "is not")
        asks_if_given = bool(sides) and sides[1].type is types.NONE
        if asks_if_given and isinstance(sides[0], Local):
            return ""
        is_told_above = asks_if_given or isinstance(condition, Local)
        return If(_IN_LOOP, "" if is_told_above else If(_FIRST, holds), (fact, case))

    def _test(self, step: Arm | Require | Rounds | Stop, builder: TemplateBuilder) -> Template:
        condition = step.until if isinstance(step, Rounds) else step.condition
        match step:
            case Arm():
                return self._arm(step, builder)
            case Require():
                is_flat = isinstance(step.condition, Const)
                subject = "that" if is_flat else (builder.fact(step.condition, False), ", which")
                return If(_FIRST, "", (subject, " is not allowed"))
            case Rounds() | Stop():
                subject = (builder.fact(condition, True), ", which") if condition else "that"
                unit = _round_or_turn(step.among if isinstance(step, Stop) else None)
                after = IfSame(_ROUNDS, "1", f"after one {unit}", ("after ", _ROUNDS, f" {unit}s"))
                when = If(_ROUNDS, after, f"before the first {unit}")
                return If(_FIRST, (subject, " ends it ", when))

    def _change(self, step: Track | Change, builder: TemplateBuilder) -> Template:
        type = step.value.type
        value = Value("value", type)
        is_text = strip_optional(type) in (TEXT, types.ROLLED_TEXT)
        now = in_prose(value) if is_text else self.written(value)
        worked = now, cache(lambda: builder.working(step.value, _FIRST))
        if isinstance(step, Track):
            return self._term(step.name), " starts at ", worked, _CLAMPED
        name = self.target(step) if step.is_whole else phrase(step.target, self.ruleset)
        if type is FLAG:
            why = cache(lambda: builder.working(step.value, _FIRST))
            stated = Speaker(self.ruleset).test
            yes, no = ("".join(stated(step.target, holds).words) for holds in (True, False))
            return If(Value("isSame"), "", ("now ", If(value, yes, no), why))
        changed: Template = name, " is now ", worked, _CLAMPED
        stays = name, " stays at ", worked, _CLAMPED
        same = builder.omit.unless_plain(step.value, stays)
        if amount := change_by(step):
            verb = " rises by " if operands_of(step.value, "+") else " drops by "
            changed = name, verb, builder.amount(amount, (" to ", now)), _CLAMPED
            same = builder.omit.if_zero(amount, "", stays)
        return If(Value("isSame"), IfSame(_CLAMPED, "", same, stays), changed)

    def _formula(self, formula: model.Formula) -> Template:
        builder = self._builder([each.name for each in formula.inputs])
        answer = Value(0, formula.type)
        working = builder.working(formula.value, answer)
        return builder.answer(formula, self.written(answer)), working

    def _lookup(self, table: model.Table | model.NamedSet) -> Template:
        assert table.lookup
        lookup, title = table.lookup, title_of(table.head)
        rows = lookup.all_rows()
        if isinstance(table, model.Table) and table.head.name not in self.ruleset.by_name:
            if self.is_discreet and any(strip_optional(c.type) is BRACES for c in table.columns):
                return "Look up ", Value(2), f" in “{title}”"
            return f"In “{title}”, ", Value(2), " gives ", ByRow(rows, partial(self._cells, table))

        answer = self.written(Value(0, table.type))
        inputs = [(i, Value(n, i.type)) for n, i in enumerate(model.inputs_of(table), 2)]
        if self.is_discreet:
            stated = Joined("", tuple(self._input(*pair) for pair in inputs))
            return "Look up ", IfSame(stated, "", "none", stated), f" in “{title}”: ", answer

        def keys(row: model.Row) -> str:
            text = " | ".join(key.text.replace("..", " to ") for key in row.keys)
            return "otherwise" if row is lookup.otherwise else text

        given = tuple(self._labelled(each.name, value) for each, value in inputs)
        listed = (Joined("", given[:-1]), " and ", given[-1]) if given[1:] else given
        found = "the row “", ByRow(rows, keys), "” says ", answer
        return "Look up ", listed, f" in “{title}”: ", found

    def _cells(self, table: model.Table, row: model.Row) -> Template:
        """A row of a random table, with its braces as yet unrolled."""
        cells: list[Template] = []
        for column, cell in zip(table.columns, row.cells, strict=True):
            path = ((table.type.name, column.name),) if isinstance(table.type, Answer) else ()
            value, type = Value(0, column.type, path), strip_optional(column.type)
            said: Template = printed_cell(cell, self.ruleset)
            if type is TEXT:
                said = in_prose(value)
            elif type is BRACES:
                said = said if cell.type is types.NONE else f"“{said}”"
            elif not isinstance(cell, Const):
                said = value if self.is_discreet else (value, f" ({said})")
            cells.append((f", {self._term(column.name)} ", said) if cells else said)
        return tuple(cells)

    def _labelled(self, name: str, value: Value) -> Template:
        return f"{self._term(name)} ", self.written(value)

    def written(self, value: Value) -> Template:
        """A value or, for a row or a result, each of its parts by name."""
        if not isinstance(answer := strip_optional(value.type), Answer):
            return value
        parts = [
            self._labelled(name, Value(value.source, type, (*value.path, (answer.name, name))))
            for name, type in answer.fields.items()
        ]
        joined = Joined("", tuple(parts))
        return If(value, joined, "none") if isinstance(value.type, types.Maybe) else joined

    def _term(self, name: str) -> str:
        return term(name, self.ruleset)

    def _builder(self, shown: Sequence[str]) -> TemplateBuilder:
        return TemplateBuilder(self.ruleset, shown, self.decisions, self.is_discreet)


def _called_by_cells(ruleset: model.Ruleset) -> set[str]:
    named = ruleset.by_name
    tables = (n for n, item in named.items() if isinstance(item, model.Table | model.RandomTable))
    return reachable(tables, lambda name: calls_in(model.formulas_of(named[name])))


def total_of(step: Roll) -> Value:
    return Value(1, types.PERCENT) if step.dice.type is PERCENT_DICE else Value(1)


def _round_or_turn(among: types.Type | None) -> str:
    """The members of a party take turns, since their `for` mostly stands within a round."""
    return "turn" if isinstance(among, types.Record) else "round"


def _outcome(step: Roll) -> Template:
    """The faces of a roll, and their total."""
    faces, is_real, is_percent = Value("faces"), Value("isReal"), step.dice.type is PERCENT_DICE
    total = total_of(step)
    makes: Template = ", which makes ", total
    if step.is_pool:
        makes = If(Value("hasTotals"), makes)
    one, many = (If(is_real, _REAL, verb) for verb in ("the die shows ", "the dice show "))
    verb = many if is_percent else If(Value("isOneThrow"), one, many)
    thrown = IfSame(faces, Value(1), (one, total), (verb, faces, makes))
    unthrown = "there are no dice to throw", "" if step.is_pool else makes
    return If(faces, thrown, If(is_real, (_REAL, total), unthrown))


def _shift() -> Template:
    steps, after, before = Value("steps"), Value(0), Value(1)
    way = steps, IfSame(steps, "1", " step", " steps"), If(Value("isUp"), " up", " down")
    moved = way, " from ", before, If(Value("isAtEnd"), " stops at ", " is "), after
    return If(steps, moved)
