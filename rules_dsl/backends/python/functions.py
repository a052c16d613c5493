"""The function of each table, bands and rule."""

from collections import Counter
from collections.abc import Container, Sequence

from rules_dsl.backends.python.classes import described
from rules_dsl.backends.python.expressions import Printer, known, negated, scales_by_fraction
from rules_dsl.backends.python.inputs import input_notes, parameters, write_checks
from rules_dsl.backends.python.layout import Lines
from rules_dsl.backends.python.literals import annotation, literal
from rules_dsl.backends.python.lookups import write_lookup
from rules_dsl.backends.python.names import Names, Scope
from rules_dsl.backends.python.text import string
from rules_dsl.model.expressions import Const, Expr, Local, Op, locals_in
from rules_dsl.model.ruleset import NamedSet, Row, Rule, Table, inputs_of
from rules_dsl.model.steps import (
    Arm,
    Branch,
    Invoke,
    Let,
    Require,
    Roll,
    Step,
    all_steps,
    names_set,
)
from rules_dsl.model.types import (
    CODE,
    FLAG,
    NONE,
    NOTHING,
    PERCENT,
    PERCENT_DICE,
    Maybe,
    Record,
    SetOf,
    Type,
    may_be_fraction,
    present,
)

# Python's fractions do not turn back into integers by themselves.
_MAY_COME_OUT_WHOLE = ("+", "-", "*", "mod", "sum")
_REDUCING = ("/", "percent_of", "per_percent")


def _may_be_unreduced(expr: Expr, unreduced: Container[str]) -> bool:
    """Whether it can come out as Fraction(75, 1), given the local names that can."""
    if not may_be_fraction(present(expr.type)):
        return False
    if isinstance(expr, Op) and expr.operator in _MAY_COME_OUT_WHOLE:
        return not scales_by_fraction(expr)
    if isinstance(expr, Op) and expr.operator not in _REDUCING:
        return any(_may_be_unreduced(part, unreduced) for part in expr.operands)
    return isinstance(expr, Local) and expr.name in unreduced


def simplest(printer: Printer, expr: Expr, unreduced: Container[str] = ()) -> str:
    """The code of a value that leaves the function: 75, never Fraction(75, 1)."""
    if not _may_be_unreduced(expr, unreduced):
        return printer.text(expr)
    return printer.apply("_simplest_or_none" if isinstance(expr.type, Maybe) else "_simplest", expr)


class LookupWriter:
    """Writes a table or bands: its rows as data, and the function that reads them."""

    def __init__(self, names: Names, constants: dict[str, str], item: Table | NamedSet) -> None:
        assert item.lookup
        self.item, self.lookup, self.inputs = item, item.lookup, inputs_of(item)
        self.scope = Scope(names, [given.name for given in self.inputs])
        self.printer, self.module = Printer(self.scope, constants), Scope(names)
        self.rows = self.lookup.all_rows()
        read = {name for row in self.rows for cell in row.cells for name in locals_in(cell)}
        self.in_formulas = [given for given in self.inputs if given.name in read]
        self.arguments = ", ".join(self.scope.locals[given.name] for given in self.in_formulas)

    def write(self, out: Lines) -> None:
        names, name = self.scope.names, self.item.head.name
        returns = answer_type = annotation(self.module, self.item.type)
        if self.in_formulas:
            takes = ", ".join(annotation(self.module, given.type) for given in self.in_formulas)
            answer_type = f"{self.module.provided('Callable')}[[{takes}], {returns}]"
        data = names.data(name, "" if isinstance(self.item, Table) else "_BANDS")
        found = write_lookup(
            out, self.scope, data, self.lookup, self._answer, answer_type, self._legend()
        )
        found += f"({self.arguments})" if self.in_formulas else ""
        found = self.answered(out, found)
        signature = f"{names.functions[name]}({', '.join(parameters(self.printer, self.inputs))})"
        paragraphs = described(self.item.head)
        if isinstance(self.item, NamedSet):
            paragraphs = [f"The step of {returns} that holds this value."]
        out.gap()
        with out.block("def ", signature, f" -> {returns}:"):
            out.docstring([*paragraphs, input_notes(self.scope, self.inputs)])
            write_checks(out, self.printer, self.inputs)
            out.add("return ", found)

    def answered(self, out: Lines, found: str) -> str:
        """The expression to return. Explanations add to it."""
        return found

    def _legend(self) -> str:
        if not isinstance(self.item.type, Record):
            return ""
        keys = ", ".join(self.scope.locals[key.name] for key in self.lookup.keys)
        return f"By {keys}: {', '.join(self.scope.names.fields[self.item.head.name].values())}"

    def _answer(self, row: Row) -> str:
        scope = self.scope if self.in_formulas else self.module
        cells = [
            literal(scope, c.value, c.type) if isinstance(c, Const) else simplest(self.printer, c)
            for c in row.cells
        ]
        answer = cells[0]
        if isinstance(record := self.item.type, Record):
            answer = f"{annotation(scope, record)}({', '.join(cells)})"
        return f"lambda {self.arguments}: {answer}" if self.in_formulas else answer


class StepWriter:
    """Writes steps as statements."""

    def __init__(self, out: Lines, printer: Printer) -> None:
        self.out, self.printer, self.scope = out, printer, printer.scope
        self.unreduced: set[str] = set()

    def begin(self, rule: Rule) -> None:
        """The inputs are read. Explanations add a line here, and at the end."""
        self.out.gap()

    def end(self) -> None:
        pass

    def steps(self, steps: Sequence[Step]) -> None:
        for step in steps:
            self.step(step)

    def step(self, step: Step) -> None:
        out, printer = self.out, self.printer
        match step:
            case Let(gives=True):
                value = simplest(printer, step.value, self.unreduced)
                out.add(f"{self.scope.locals[step.name]} = ", value)
            case Let():
                if _may_be_unreduced(step.value, self.unreduced):
                    self.unreduced.add(step.name)
                out.add(f"{self.scope.locals[step.name]} = ", printer.text(step.value))
            case Roll():
                out.add(f"{self.scope.locals[step.name]} = ", self.roll(step, "rng"))
            case Invoke() if step.stands_in:
                with out.block(f"if rolled and {string(step.name)} in rolled"):
                    out.add(f"{self.scope.locals[step.name]} = ", self.supplied(step))
                with out.block("else"):
                    self._invoke(step)
            case Invoke():
                self._invoke(step)
            case Require():
                self.require(step)
            case Branch():
                self.branch(step)

    def require(self, step: Require) -> None:
        if always_refuses(step):
            self.refuse(step)
            return
        with self.out.block("if ", self.printer.text(negated(step.condition))):
            self.refuse(step)

    def branch(self, step: Branch) -> None:
        match step.arms:
            case [Arm(condition=applies, steps=[Require() as only])] if applies:
                fails = Op("and", (applies, negated(only.condition)), FLAG)
                with self.out.block(
                    "if ", self.printer.text(applies if always_refuses(only) else fails)
                ):
                    self.refuse(only)
            case _:
                self.arms(step)

    def arms(self, step: Branch) -> None:
        for place, arm in enumerate(step.arms):
            test = self.test(arm) if arm.condition else ""
            with self.out.block(("elif " if place else "if ") if test else "else", test):
                self.steps(arm.steps)
                if not arm.steps:
                    self.out.add("pass")

    def test(self, arm: Arm) -> str:
        assert arm.condition
        return self.printer.text(arm.condition)

    def refuse(self, step: Require) -> None:
        self.out.add("raise ", self.printer.apply("Refused", step.message))

    def roll(self, step: Roll, rng: str) -> str:
        dice, context = self.dice(step), (string(step.name), "rolled", rng)
        if step.dice.type is CODE:
            sides = str(self.scope.names.ruleset.die)
            return self.printer.apply("_roll_code", dice, sides, *context)
        function = "_roll_percent" if step.dice.type is PERCENT_DICE else "_roll"
        return self.printer.apply("_pool" if step.is_pool else function, dice, *context)

    def dice(self, step: Roll) -> str:
        return self.printer.text(step.dice)

    def supplied(self, step: Invoke) -> str:
        assert isinstance(step.call.type, Record)
        is_percent = step.call.type.fields["total"] is PERCENT
        reader = "_supplied_percent" if is_percent else "_supplied"
        return self.printer.apply(reader, "rolled", string(step.name))

    def _invoke(self, step: Invoke) -> None:
        printer, locals = self.printer, self.scope.locals
        fields, name = self.scope.names.fields[step.call.name], locals[step.name]
        rolled = printer.apply("_rolled_in", "rolled", string(step.name))
        call = printer.call(step.call, *[f"rolled={rolled}"] * bool(step.exports), "rng=rng")
        if step.stands_in and not step.exports:
            self.out.add(f"{name} = ", f"{call}.{fields['total']}")
            return
        result = name
        if step.stands_in:
            result = self.scope.spare(f"{self.scope.names.functions[step.call.name]}_result")
        self.out.add(f"{result} = ", call)
        if step.stands_in:
            self.out.add(f"{name} = {result}.{fields['total']}")
        for roll in step.exports:
            self.out.add(f"{locals[f'{step.name}.{roll}']} = {result}.{fields[roll]}")


def always_refuses(step: Step) -> bool:
    const = known(step.condition) if isinstance(step, Require) else None
    return const is not None and not const.value


def rule_scope(names: Names, rule: Rule, *more: str) -> Scope:
    """Inputs are named first and by themselves, since callers name them without the rest."""
    scope = Scope(names, [given.name for given in rule.inputs])
    scope.add([*rule.locals, *more])
    return scope


def write_entry(out: Lines, printer: Printer, rule: Rule) -> None:
    """The checks that every call of a rule begins with."""
    write_checks(out, printer, rule.inputs)
    if not rule.rolls:
        with out.block("if rolled"):
            out.add("raise ", printer.apply("_unknown_roll", "rolled", "()"))
        return
    rolls = printer.names.data(rule.head.name, "_ROLLS")
    listed = ", ".join(map(string, rule.rolls))
    printer.constants[rolls] = f"{Scope(printer.names).provided('frozenset')}({{{listed}}})"
    with out.block("if ", f"rolled and not {rolls}.issuperset(rolled)"):
        out.add("raise ", printer.apply("_unknown_roll", "rolled", rolls))


def write_rule(writer: StepWriter, rule: Rule) -> None:
    out, scope, name = writer.out, writer.scope, rule.head.name
    module = Scope(scope.names)
    takes = [
        *parameters(writer.printer, rule.inputs),
        "*",
        f"rolled: {module.provided('Rolled')} | None = None",
        f"rng: {module.provided('Random')} | None = None",
    ]
    signature = f"{scope.names.functions[name]}({', '.join(takes)})"
    rolls = f"Rolls: {', '.join(rule.rolls)}." if rule.rolls else ""
    out.gap()
    with out.block("def ", signature, f" -> {annotation(module, rule.type)}:"):
        out.docstring([*described(rule.head), input_notes(scope, rule.inputs), rolls])
        write_entry(out, writer.printer, rule)
        writer.begin(rule)
        declared: set[str] = set()
        for step in rule.steps:
            _declare(writer, rule, step, declared)
            writer.step(step)
        if not (rule.steps and always_refuses(rule.steps[-1])):
            writer.end()
            outputs = ", ".join(scope.locals[field] for field in rule.type.fields)
            out.add("return ", f"{annotation(scope, rule.type)}({outputs})")


def _declare(writer: StepWriter, rule: Rule, step: Step, declared: set[str]) -> None:
    """Start an output that a path may skip as None, and state a type that mypy cannot infer."""
    inner = list(all_steps([step]))
    times_set = Counter(name for part in inner for name in names_set(part))
    given_types: dict[str, set[Type]] = {}
    for part in inner:
        if isinstance(part, Let):
            given_types.setdefault(part.name, set()).add(part.value.type)
    always = _always_set([step])
    for name in (name for name in times_set if name not in declared):
        declared.add(name)
        type = rule.type.fields.get(name, rule.locals[name])
        is_fraction = may_be_fraction(present(type))
        varies = times_set[name] > 1 and (is_fraction or given_types.get(name, {type}) != {type})
        statement = f"{writer.scope.locals[name]}: {annotation(writer.scope, type)}"
        if name in rule.type.fields and name not in always:
            writer.out.add(f"{statement} = None")
        elif varies or type in (NONE, SetOf(NOTHING)) or _is_loose(type, times_set[name]):
            writer.out.add(statement)


def _is_loose(type: Type, times_set: int) -> bool:
    """Whether the first assignment could give a narrower Python type than a later one needs."""
    return times_set > 1 and isinstance(type, Maybe | SetOf)


def _always_set(steps: Sequence[Step]) -> set[str]:
    found: set[str] = set()
    for step in steps:
        if isinstance(step, Invoke) and step.stands_in:
            found.add(step.name)
        elif not isinstance(step, Branch):
            found.update(names_set(step))
        elif step.arms[-1].condition is None:
            ends = [a.steps for a in step.arms if not (a.steps and always_refuses(a.steps[-1]))]
            found |= set.intersection(*map(_always_set, ends)) if ends else set()
    return found
