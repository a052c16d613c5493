"""Writes a scheduled plan as Python that maps states to states.

A state is a tuple of the local names that are still to be read. Each stretch of pure moves is one
function from a state to the next, made of the very statements that the plain engine has.
"""

from collections.abc import Sequence
from typing import NamedTuple

from rules_dsl.backends.python.effects import Effects
from rules_dsl.backends.python.expressions import Printer
from rules_dsl.backends.python.functions import StepWriter, rule_scope, write_entry
from rules_dsl.backends.python.inputs import parameters
from rules_dsl.backends.python.layout import Lines
from rules_dsl.backends.python.literals import tuple_of
from rules_dsl.backends.python.names import Names, Scope
from rules_dsl.backends.python.odds.draws import OUTER, Draw, Drawer, Fork, Move
from rules_dsl.backends.python.odds.schedule import Scheduler, contains, reads, sets
from rules_dsl.backends.python.text import string
from rules_dsl.model.expressions import Call, Expr, Local, Op, locals_in, walk
from rules_dsl.model.ruleset import Rule
from rules_dsl.model.steps import Arm, Branch, Invoke, Let, Roll, Run, Step
from rules_dsl.model.types import CODE, Type
from rules_dsl.source import Span

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Query(NamedTuple):
    """Values to find after the runs of an example or chart, given the values of `inputs`."""

    at: Span
    inputs: dict[str, Type]
    runs: tuple[Run, ...]
    wanted: tuple[Expr, ...]


class OddsWriter:
    """Writes each function once. `take` gives the code that has not been handed out yet."""

    def __init__(self, names: Names) -> None:
        self.names, self.effects = names, Effects(names.ruleset)
        self.constants: dict[str, str] = {}
        self._written: dict[tuple[str, str], str] = {}
        self._code: list[str] = []

    def take(self) -> str:
        constants = [f"{name} = {code}" for name, code in self.constants.items()]
        code, self._code = "\n".join(constants + self._code), []
        self.constants.clear()
        return code

    def rule(self, rule: Rule, wanted: Sequence[Expr]) -> str:
        """The name of a function of the odds, the rule's inputs and `rolled`."""
        key = rule.head.name, repr(wanted)
        if key not in self._written:
            self._written[key] = name = self.names.private("odds", key)
            outer = _outer_names(wanted)
            given = {given.name: given.type for given in rule.inputs} | outer
            body = _Body(self, rule_scope(self.names, rule, *outer), given)
            extras = [body.scope.locals[name] for name in outer]
            takes = [body.odds, "rolled", *extras, *parameters(body.printer, rule.inputs)]
            with body.out.block(f"def {name}({', '.join(takes)})"):
                write_entry(body.out, body.printer, rule)
                body.write(rule.head.span, rule.steps, wanted, rule.locals | rule.type.fields)
            self._code.append(str(body.out))
        return self._written[key]

    def query(self, query: Query) -> str:
        """The name of a function of the odds and the query's inputs."""
        name, results = self.names.private("query"), {r.name: r.call.type for r in query.runs}
        body = _Body(self, Scope(self.names, [*query.inputs, *results]), query.inputs)
        takes = [body.odds, *(body.scope.locals[given] for given in query.inputs)]
        with body.out.block(f"def {name}({', '.join(takes)})"):
            body.write(query.at, query.runs, query.wanted, results)
        self._code.append(str(body.out))
        return name

    def plain_query(self, query: Query) -> str:
        """The name of a function of `rng` and the query's inputs, which uses the plain engine."""
        name, out = self.names.private("query"), Lines()
        scope = Scope(self.names, [*query.inputs, *(run.name for run in query.runs)])
        printer = Printer(scope, self.constants)
        with out.block(
            f"def {name}({', '.join(['rng', *map(scope.locals.__getitem__, query.inputs)])})"
        ):
            for run in query.runs:
                is_rule = isinstance(self.names.ruleset.by_name[run.call.name], Rule)
                dice = [f"rolled={_supplied(printer, run)}", "rng=rng"] * is_rule
                out.add(f"{scope.locals[run.name]} = {printer.call(run.call, *dice)}")
            out.add(f"return {tuple_of([printer.text(expr) for expr in query.wanted])}")
        self._code.append(str(out))
        return name


def _outer_names(exprs: Sequence[Expr]) -> dict[str, Type]:
    parts = (part for expr in exprs for part in walk(expr) if isinstance(part, Local))
    return {part.name: part.type for part in parts if part.name.startswith(OUTER)}


def _supplied(printer: Printer, run: Run) -> str:
    return f"{{{', '.join(f'{string(r.name)}: {printer.text(r.value)}' for r in run.rolled)}}}"


class _Body:
    def __init__(self, writer: OddsWriter, scope: Scope, inputs: dict[str, Type]) -> None:
        self.writer, self.scope, self.inputs, self.out = writer, scope, inputs, Lines()
        self.printer = Printer(scope, writer.constants)
        self.steps = StepWriter(self.out, self.printer)
        self.odds, self.worlds, self.step, self.pick, self.drawn = (
            scope.names.private(word, "odds") for word in ("o", "worlds", "step", "pick", "drawn")
        )
        self.forks = 0

    def write(
        self, at: Span, steps: Sequence[Step | Run], wanted: Sequence[Expr], types: dict[str, Type]
    ) -> None:
        effects, declared = self.writer.effects, self.inputs | types
        results = [Let(at, f"result {n}", expr, True) for n, expr in enumerate(wanted)]
        declared |= {result.name: result.value.type for result in results}
        moves = Drawer(effects, list(self.inputs), declared).moves([*steps, *results])
        names = [result.name for result in results]
        plan = Scheduler(effects, declared, at).plan(moves, names)
        self.scope.add(declared)
        self.out.add(f"{self.worlds} = {self.odds}.start()")
        self._block(plan, [], names)
        self.out.add(f"return {self.worlds}")

    def _block(self, moves: Sequence[Move], held: list[str], ending: list[str]) -> None:
        """Take the worlds from states of `held` to states of `ending`."""
        last_read = {name: place for place, move in enumerate(moves) for name in reads(move)}
        last_read |= dict.fromkeys(ending, len(moves))
        start, has_ended = 0, not moves and held == ending
        while not has_ended:
            first = moves[start] if start < len(moves) else None
            is_fork = isinstance(first, Fork) and contains(first, Draw)
            stop = start + 1 if is_fork else _end_of_stretch(moves, start, last_read)
            known = [*held, *(name for move in moves[start:stop] for name in sets(move))]
            has_ended = stop >= len(moves)
            after = ending if has_ended else [n for n in known if last_read.get(n, -1) >= stop]
            if isinstance(first, Fork) and is_fork:
                self._fork(first, held, after)
            else:
                self._stretch(moves[start:stop], held, after, set(known))
            start, held = stop, after

    def _state(self, names: Sequence[str]) -> list[str]:
        return [self.scope.locals[name] for name in names]

    def _stretch(
        self, moves: Sequence[Move], held: list[str], after: list[str], known: set[str]
    ) -> None:
        out, state = self.out, self._state(held)
        draw = moves[0] if moves and isinstance(moves[0], Draw) else None
        if draw:
            spread, names = self._distribution(draw), self._state(list(draw.sets))
            moves = moves[1:]
            if test := _only_test(draw, moves, after):
                bound = self.printer.text(test.bound)
                spread = f"{self.odds}.compared({spread}, {string(test.operator)}, {bound})"
                names, moves = self._state([test.name]), moves[1:]
            with out.block(f"def {self.pick}({', '.join(state)})"):
                out.add(f"return {spread}")
            if not held and _only_renames(draw, moves, after):
                out.add(f"{self.worlds} = {self.worlds}.become({self.pick})")
                return
        with out.block(f"def {self.step}({', '.join([*state, *[self.drawn] * bool(draw)])})"):
            if draw and names:
                out.add(f"{names[0] if _is_total(draw) else tuple_of(names)} = {self.drawn}")
            for move in moves:
                for name in self._state(sets(move)) if isinstance(move, Fork) else ():
                    out.add(f"{name} = None")
                self.steps.step(_as_step(move, self.scope.names.ruleset.head.span))
            values = [self.scope.locals[name] if name in known else "None" for name in after]
            out.add(f"return {tuple_of(values)}")
        method = f"draw({self.pick}, {self.step})" if draw else f"then({self.step})"
        out.add(f"{self.worlds} = {self.worlds}.{method}")

    def _fork(self, fork: Fork, held: list[str], after: list[str]) -> None:
        out, self.forks = self.out, self.forks + 1
        arms = self.scope.names.private("arms", self.forks)
        with out.block(f"def {self.pick}({', '.join(self._state(held))})"):
            for number, (test, _) in enumerate(fork.arms):
                out.add(
                    f"if {self.printer.text(test)}: return {number}" if test else f"return {number}"
                )
        out.add(f"{arms} = {self.worlds}.split({self.pick}, {len(fork.arms)})")
        for number, (_, moves) in enumerate(fork.arms):
            out.add(f"{self.worlds} = {arms}[{number}]")
            self._block(moves, held, after)
            out.add(f"{arms}[{number}] = {self.worlds}")
        out.add(f"{self.worlds} = {self.odds}.join({arms})")

    def _distribution(self, draw: Draw) -> str:
        source, printer = draw.source, self.printer
        if isinstance(source, Run):
            return self._called(source.call, draw, _supplied(printer, source))
        is_supplied = f"rolled and {string(source.name)} in rolled"
        if isinstance(source, Invoke):
            rolled = printer.apply("_rolled_in", "rolled", string(source.name))
            called = self._called(source.call, draw, rolled)
            if not source.stands_in:
                return called
            total = self.steps.supplied(source)
            values = tuple_of([total if name == source.name else "None" for name in draw.sets])
            return f"{self.odds}.certain({values}, {total}) if {is_supplied} else {called}"
        given, dice = self.steps.roll(source, "None"), printer.text(source.dice)
        if source.is_pool:
            asked = tuple_of([self._statistic(expr) for expr in draw.sets.values()])
            read, rolled = (
                f"{self.odds}.read({given}, {asked})",
                f"{self.odds}.pool({dice}, {asked})",
            )
            return f"{read} if {is_supplied} else {rolled}"
        sides = self.scope.names.ruleset.die if source.dice.type is CODE else None
        rolled = f"{self.odds}.total({dice}, {sides}, {bool(draw.sets)})"
        return f"{self.odds}.certain({given}) if {is_supplied} else {rolled}"

    def _statistic(self, expr: Expr) -> str:
        if not isinstance(expr, Op):
            return '("faces", None)'
        argument = self.printer.text(expr.operands[1]) if expr.operands[1:] else "None"
        return f"({string(expr.operator)}, {argument})"

    def _called(self, call: Call, draw: Draw, rolled: str) -> str:
        callee, wanted = self.scope.names.ruleset.get(call.name, Rule), list(draw.sets.values())
        given = dict(call.arguments)
        arguments = [self.scope.locals[name.removeprefix(OUTER)] for name in _outer_names(wanted)]
        for taken in callee.inputs:
            value = given.get(taken.name, taken.default)
            assert value
            arguments.append(self.printer.text(value))
        function = self.writer.rule(callee, wanted)
        return f"{self.odds}.called({function}, {rolled}, {tuple_of(arguments)})"


def _is_total(draw: Draw) -> bool:
    return isinstance(draw.source, Roll) and not draw.source.is_pool


class _Test(NamedTuple):
    """`name` is whether a total stands in this relation to the bound."""

    name: str
    operator: str
    bound: Expr


def _only_test(draw: Draw, moves: Sequence[Move], after: Sequence[str]) -> _Test | None:
    """The comparison that is all that becomes of a total: then it has two outcomes, not many."""
    if not (_is_total(draw) and draw.sets and moves):
        return None
    (total,), first = draw.sets, moves[0]
    if total in after or any(total in reads(move) for move in moves[1:]):
        return None
    match first:
        case Let(value=Op(operator, (left, right))) if operator in _MIRRORED:
            for roll, sign, bound in (left, operator, right), (right, _MIRRORED[operator], left):
                if isinstance(roll, Local) and roll.name == total and total not in locals_in(bound):
                    return _Test(first.name, sign, bound)
    return None


def _only_renames(draw: Draw, moves: Sequence[Move], after: Sequence[str]) -> bool:
    """Whether what a called rule gives is the next state as it stands."""
    if isinstance(draw.source, Roll):
        return False
    drawn_as = {name: name for name in draw.sets}
    for move in moves:
        if not (isinstance(move, Let) and isinstance(move.value, Local)):
            return False
        drawn_as[move.name] = drawn_as.get(move.value.name, "")
    return [drawn_as.get(name) for name in after] == list(draw.sets)


def _end_of_stretch(moves: Sequence[Move], start: int, last_read: dict[str, int]) -> int:
    """Stop before the next draw, or before a lookup that merging would spare some states."""
    can_merge, is_drawing = False, start < len(moves) and isinstance(moves[start], Draw)
    for place in range(start, len(moves)):
        move = moves[place]
        is_lookup = isinstance(move, Fork) or (
            isinstance(move, Let) and isinstance(move.value, Call)
        )
        if place > start and (contains(move, Draw) or (is_drawing and can_merge and is_lookup)):
            return place
        can_merge |= place > start and any(last_read[name] == place for name in reads(move))
    return len(moves)


def _as_step(move: Move, at: Span) -> Step:
    assert not isinstance(move, Draw)
    if not isinstance(move, Fork):
        return move
    arms = (Arm(at, test, tuple(_as_step(m, at) for m in moves)) for test, moves in move.arms)
    return Branch(tuple(arms))
