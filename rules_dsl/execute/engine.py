"""Loads generated Python, and carries values between an engine and the model."""

import sys
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import replace
from enum import Enum
from functools import partial
from threading import Lock
from types import ModuleType
from typing import Any

from rules_dsl.basics.diagnostics import Diagnostic, RulesError
from rules_dsl.basics.graphs import reachable
from rules_dsl.basics.limits import deep_recursion
from rules_dsl.codegen.python.bundle import PROVIDED
from rules_dsl.codegen.python.forms import reader_of
from rules_dsl.codegen.python.module import cores_alone, game_alone, standalone_module
from rules_dsl.codegen.python.names import LISTENER, Names, Scope
from rules_dsl.lower.plan import Function, Parameter
from rules_dsl.lower.ruleset import Lowering, lower
from rules_dsl.model.expressions import Call, Pick, walk
from rules_dsl.model.ruleset import Formula, Rule, Ruleset, Table, Value, formulas_of
from rules_dsl.model.types import (
    DICE,
    PERCENT,
    POOL,
    TEXT,
    Answer,
    CollectionOf,
    Maybe,
    Member,
    Named,
    Quantity,
    RangeOf,
    Record,
    StatBlock,
    Type,
    class_in,
    item_of,
    item_or_self,
    strip_optional,
)
from rules_dsl.runtime import Allowance, Code, Dice, DiceTerm, PastLimit, Range, Refused

_IMPORTING = Lock()


class UnderWay:
    """Makes an allowance current in the engine. Entering it again costs next to nothing."""

    def __init__(self, variables: set[ContextVar[Any]], allowance: Allowance) -> None:
        self.variables, self.allowance, self._depth = variables, allowance, 0

    def __enter__(self) -> None:
        if not self._depth:
            self._earlier = [variable.set(self.allowance) for variable in self.variables]
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if not self._depth:
            for token in self._earlier:
                token.var.reset(token)


class Engine:
    """A ruleset's generated Python, loaded.

    A `standalone` engine is the very module that a build writes. Otherwise the game's code is the
    same, but it uses the compiler's own copy of the runtime, which need not be compiled again. With
    a `listener`, the engine tells it of each of the plan's events.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        standalone: bool = False,
        listener: Callable[..., Any] | None = None,
        tabulates: bool = True,
    ) -> None:
        self.ruleset, self.module = ruleset, ModuleType(ruleset.name)
        self.globals = vars(self.module)
        with deep_recursion():
            self.lowering = Lowering(ruleset, listener is not None, tabulates)
            self.plan = self.lowering.plan()
            self.names = Names(lower(ruleset) if standalone and ruleset.tellers else self.plan)
            if standalone:
                self._run_as_module(standalone_module(self.names))
                self.names.plan = self.plan  # the odds go by a plan that tells no story
            else:
                self.globals[LISTENER] = listener
                self._run_borrowing(game_alone(self.names))
        self.refused: type[ValueError] = self.helper("Refused")
        # Odds may borrow a helper that a standalone engine lacks, and with it the compiler's class.
        self.refusals = (self.refused, Refused)
        self.limits: tuple[type[ValueError], ...] = (self.helper("_PastLimit"), PastLimit)
        self.has_loops = any(function.counts for function in self.plan.functions.values())
        # What the odds have planned so far, by question. A function's key starts with its name.
        self.programs: dict[tuple[Any, ...], Any] = {}
        self.added: list[str] = []

    def add(self, function: Function, outside: Mapping[str, Callable[..., Any]]) -> None:
        """Loads one more rule, which gives what another one does and may call what is `outside`."""
        names, name = self.names, function.name
        self.plan.functions[name], names.functions[name] = function, names.private(name, "entry")
        self.added.append(name)
        self.globals |= outside
        with deep_recursion():
            source = cores_alone(names, [name], with_entries=True)
        own = {
            spelled: self.helper(each) for spelled, each in names.borrowed.items()
        } | self.globals
        self._run(source, own)
        self.globals |= {each: own[each] for each in (names.core(name), names.functions[name])}

    def helper(self, name: str) -> Any:
        """A built-in or a part of the runtime, in the engine's own copy if it has one."""
        return self.globals.get(self.names.spelling(name), PROVIDED[name])

    def under_way(self, allowance: Allowance) -> UnderWay:
        """A context in which the engine and the helpers that it borrows charge this allowance."""
        return UnderWay({self.helper("_UNDER_WAY"), PROVIDED["_UNDER_WAY"]}, allowance)

    def core(self, name: str) -> Callable[..., Any]:
        function: Callable[..., Any] = self.globals[self.names.core(name)]
        return function

    def class_of(self, name: str) -> Any:
        return self.globals[self.names.classes[name]]

    def call(self, name: str, inputs: Mapping[str, Any], **dice: Any) -> Any:
        return self.bound(name, inputs, **dice)()

    def bound(self, name: str, inputs: Mapping[str, Any], **dice: Any) -> Callable[[], Any]:
        """A call of a rule, a table or bands. Inputs have their names in the rule file.

        Here `rolled` holds the real decisions too.
        """
        spelled = self.spelled_inputs(name)
        given = {spelled[input_name]: value for input_name, value in inputs.items()}
        if decisions := self.plan.functions[name].decisions:
            supplied = dice.get("rolled", {}).items()
            dice["chosen"] = {each: value for each, value in supplied if each in decisions}
            dice["rolled"] = {each: value for each, value in supplied if each not in decisions}
        return partial(self.globals[self.names.functions[name]], **given, **dice)

    def spelled_inputs(self, name: str) -> dict[str, str]:
        """What Python calls each input."""
        return Scope.of_function(self.names, self.plan.functions[name]).locals

    def read_inputs(self, name: str, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Every input in the engine's own types. It refuses what the function's entry would."""
        return {
            given.name: self.read(given, inputs) for given in self.plan.functions[name].parameters
        }

    def read_input(self, name: str, wanted: str, inputs: Mapping[str, Any]) -> Any:
        parameters = self.plan.functions[name].parameters
        return self.read(next(given for given in parameters if given.name == wanted), inputs)

    def read(self, given: Parameter, inputs: Mapping[str, Any]) -> Any:
        if given.name in inputs or given.default is None:
            value = inputs.get(given.name, ...)
        else:
            value = self.from_model(given.default.value, given.type)
        type = strip_optional(given.type)
        item = item_or_self(type)
        read, *details = self.reader(item)
        if isinstance(given.type, Maybe):
            members = details if isinstance(item, Named) else []
            if value is None or (type is not TEXT and self.helper("_means_none")(value, *members)):
                return None
        if isinstance(type, CollectionOf):
            details.insert(0, read)
        value = self.helper(reader_of(type))(value, given.name, *details)
        if allowed := given.allowed:
            ranges = self.from_model(allowed.ranges, CollectionOf(RangeOf(item)))
            self.helper("_allowed")(given.name, value, ranges, allowed.words, allowed.unit)
        return value

    def reader(self, type: Type) -> list[Any]:
        """The function that reads one value of this type, and its further arguments."""
        details: list[Any] = [{"%": 1}] if type is PERCENT else []
        if isinstance(type, Record):
            details = [self.class_of(type.name), self.globals[self.names.maker(type.name)]]
        if isinstance(type, Named | Quantity):
            details = [self.class_of(type.name) if isinstance(type, Named) else dict(type.units)]
        return [self.helper(reader_of(type)), *details]

    def part(self, answer: Any, type: Answer, name: str) -> Any:
        """A column of a row, or an output of a result."""
        return getattr(answer, self.names.fields[type.name][name])

    def from_model(self, value: Any, type: Type) -> Any:
        if value is None or isinstance(value, int | str):
            return value
        if isinstance(value, Member):
            return self.class_of(value.set)[self.names.members[value.set][value.rank]]
        if isinstance(value, StatBlock):
            cells = map(self.from_model, value.cells, value.type.fields.values())
            return self.class_of(value.type.name)(value.preset, *cells)
        if isinstance(value, Code):
            return self.helper("Code")(*value)
        if isinstance(value, Dice):
            terms = tuple([self._term(term) for term in value.terms])
            return self.helper("Dice")(terms, value.modifier)
        if isinstance(value, Range):
            ends = (self.from_model(end, item_of(type)) for end in (value.low, value.high))
            gaps = tuple([self.from_model(gap, type) for gap in value.gaps])
            return self.helper("Range")(
                *ends, value.text, value.excludes_low, value.excludes_high, gaps
            )
        if isinstance(answer := strip_optional(type), Answer):
            parts = (self.from_model(value[name], kind) for name, kind in answer.fields.items())
            return self.class_of(answer.name)(*parts)
        if isinstance(value, tuple):
            item = item_of(type)
            return tuple([self.from_model(each, item) for each in value])
        return value

    def _term(self, term: DiceTerm) -> Any:
        if term.shows or term.each:
            shows, each = self.from_model(term.shows, POOL), self.from_model(term.each, DICE)
            term = term._replace(shows=shows, each=each)
        return self.helper("DiceTerm")(*term)

    def to_model(self, value: Any, type: Type) -> Any:
        """An engine's value as the model's. Not for a standalone engine, which has its own Dice."""
        type = strip_optional(type)
        if value is None:
            return None
        if isinstance(value, Enum) and isinstance(type, Named):
            return Member(vars(value)["_rank"], type.name, value.value)
        if isinstance(type, Record):
            preset, *cells = vars(value).values()
            return StatBlock(type, preset, tuple(map(self.to_model, cells, type.fields.values())))
        if isinstance(type, Answer):
            return {n: self.to_model(self.part(value, type, n), t) for n, t in type.fields.items()}
        if isinstance(type, RangeOf):
            ends = self.to_model(value.low, type.item), self.to_model(value.high, type.item)
            gaps = tuple([self.to_model(gap, type) for gap in value.gaps])
            return Range(*ends, value.text, value.excludes_low, value.excludes_high, gaps)
        if isinstance(type, CollectionOf):
            return tuple(self.to_model(item, type.item) for item in value)
        return value

    def _run_as_module(self, source: str) -> None:
        """Runs the source with its module in `sys.modules`, where `dataclass` looks for it."""
        name = self.module.__name__
        with _IMPORTING:
            before, sys.modules[name] = sys.modules.get(name), self.module
            try:
                self._run(source)
            finally:
                if before:
                    sys.modules[name] = before
                else:
                    del sys.modules[name]

    def _run_borrowing(self, source: str) -> None:
        self.globals |= {own: PROVIDED[name] for own, name in self.names.borrowed.items()}
        self._run(source)

    def _run(self, source: str, within: dict[str, Any] | None = None) -> None:
        try:
            code = compile(source, f"<{self.ruleset.name}>", "exec", dont_inherit=True)
        except (SyntaxError, RecursionError, MemoryError) as error:
            if isinstance(error, SyntaxError) and "too many" not in error.msg:
                raise
            message = "an expression or a chain of branches is too deep for Python"
            hint = "Break it up, with a working value for each part."
            problem = Diagnostic("limit", self.ruleset.head.span, message, hint)
            raise RulesError([problem]) from None
        exec(code, within or self.globals)


def needed_for(ruleset: Ruleset, *names: str) -> Ruleset:
    """The ruleset without the rules and tables that calls of these cannot reach."""

    def used_by(user: str | None) -> list[str | None]:
        item = ruleset.by_name.get(user or "")
        parts = (part for expr in (formulas_of(item) if item else ()) for part in walk(expr))
        return [p.name if isinstance(p, Call | Pick) else class_in(p.type) for p in parts]

    needed = reachable([*names, *(class_in(v.const.type) for v in ruleset.all(Value))], used_by)
    kept = (
        d
        for d in ruleset.declarations
        if d.head.name in needed or not isinstance(d, Rule | Table | Formula)
    )
    return replace(ruleset, declarations=tuple(kept))
