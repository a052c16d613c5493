"""Loads generated Python, and carries values between an engine and the model."""

import sys
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import Enum
from functools import cached_property
from types import ModuleType
from typing import TYPE_CHECKING, Any

from rules_dsl.backends.python.bundle import PROVIDED
from rules_dsl.backends.python.engine import GameWriter, last_lines, whole_engine
from rules_dsl.backends.python.literals import class_in
from rules_dsl.backends.python.names import Names, Scope
from rules_dsl.diagnostics import Diagnostic, RulesError
from rules_dsl.limits import deep_recursion
from rules_dsl.model.expressions import Call, walk
from rules_dsl.model.ruleset import Rule, Ruleset, Table, Value, formulas_of, inputs_of
from rules_dsl.model.types import Member, Named, RangeOf, Record, SetOf, Type, present
from rules_dsl.runtime import Range, Refused

if TYPE_CHECKING:
    from rules_dsl.backends.python.odds.printer import OddsWriter


class Engine:
    """A ruleset, running.

    A `standalone` engine is the very module that a build writes. Otherwise the game's code is the
    same, but it uses the compiler's own copy of the runtime, which need not be compiled again.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        standalone: bool = False,
        writer: Callable[[Names], GameWriter] = GameWriter,
    ) -> None:
        self.ruleset, self.names = ruleset, Names(ruleset)
        self.writer, self.module = writer(self.names), ModuleType(ruleset.name)
        self.globals = vars(self.module)
        with deep_recursion():
            if standalone:
                self._run_as_module(whole_engine(self.writer))
                # Code that is added later must not show in the module.
                self.globals = dict(self.globals)
            else:
                game = self.writer.write()
                self._lend_runtime()
                self._run(f"{game}\n{last_lines(self.names)}")
        self.names.last.clear()
        self.refused: type[ValueError] = self.globals.get("Refused", Refused)
        # Odds code may borrow a helper that a standalone engine lacks, and its Refused.
        self.refusals = (self.refused, Refused)

    @cached_property
    def odds_writer(self) -> "OddsWriter":
        from rules_dsl.backends.python.odds.printer import OddsWriter

        return OddsWriter(self.names)

    def define(self, name: str) -> Callable[..., Any]:
        """Run what the odds writer has written, and give the function of this name."""
        if code := self.odds_writer.take():
            self._lend_runtime()
            self._run(f"{last_lines(self.names)}\n{code}")
            self.names.last.clear()
        function: Callable[..., Any] = self.globals[name]
        return function

    def call(self, name: str, inputs: Mapping[str, Any], **dice: Any) -> Any:
        """Call a rule, a table or bands. Inputs have their names in the rule file."""
        return self.globals[self.names.functions[name]](**self.keywords(name, inputs), **dice)

    def keywords(self, name: str, inputs: Mapping[str, Any]) -> dict[str, Any]:
        taken = inputs_of(self.ruleset.by_name[name])
        spelled = Scope(self.names, [given.name for given in taken]).locals
        return {spelled[given]: value for given, value in inputs.items()}

    def part(self, answer: Any, record: Record, name: str) -> Any:
        """A column of a row, or an output of a result."""
        return getattr(answer, self.names.fields[record.name][name])

    def from_model(self, value: Any, type: Type) -> Any:
        """Codes, dice and ranges stay as they are, so this is not for a standalone engine."""
        type = present(type)
        if isinstance(value, Member):
            enum = self.globals[self.names.classes[value.set]]
            return enum[self.names.members[value.set][value.rank]]
        if isinstance(value, dict) and isinstance(type, Record):
            parts = (self.from_model(value[name], kind) for name, kind in type.fields.items())
            return self.globals[self.names.classes[type.name]](*parts)
        return _converted(value, type, self.from_model)

    def to_model(self, value: Any, type: Type) -> Any:
        type = present(type)
        if isinstance(value, Enum) and isinstance(type, Named):
            return Member(vars(value)["_rank"], type.name, value.value)
        if value is not None and isinstance(type, Record):
            return {n: self.to_model(self.part(value, type, n), t) for n, t in type.fields.items()}
        return _converted(value, type, self.to_model)

    def _lend_runtime(self) -> None:
        for spelled, name in self.names.borrowed.items():
            if spelled not in self.globals:
                own = self.globals.get(self.names.spelling(name), PROVIDED[name])
                self.globals[spelled] = own

    def _run_as_module(self, source: str) -> None:
        """`dataclass` looks for the module of a class among those that are imported."""
        name, before = self.module.__name__, sys.modules.get(self.module.__name__)
        sys.modules[name] = self.module
        try:
            self._run(source)
        finally:
            if before:
                sys.modules[name] = before
            else:
                del sys.modules[name]

    def _run(self, source: str) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):
                code = compile(source, f"<{self.ruleset.name}>", "exec", dont_inherit=True)
        except (SyntaxError, RecursionError, MemoryError) as error:
            if isinstance(error, SyntaxError) and "too many" not in error.msg:
                raise
            message = "an expression or a chain of branches is too deep for Python"
            hint = "Break it up, with a working value for each part."
            problem = Diagnostic("limit", self.ruleset.head.span, message, hint)
            raise RulesError([problem]) from None
        exec(code, self.globals)


def needed_for(ruleset: Ruleset, name: str) -> Ruleset:
    """The ruleset without the rules and tables that a call of this one cannot reach."""
    needed: set[str | None] = set()
    pending = [name, *(class_in(value.const.type) for value in ruleset.all(Value))]
    while pending:
        current = pending.pop()
        item = ruleset.by_name.get(current or "")
        if current not in needed and isinstance(item, Rule | Table):
            needed.add(current)
            for part in (part for expr in formulas_of(item) for part in walk(expr)):
                pending.append(part.name if isinstance(part, Call) else class_in(part.type))
    kept = (
        d for d in ruleset.declarations if d.head.name in needed or not isinstance(d, Rule | Table)
    )
    return replace(ruleset, declarations=tuple(kept))


def _converted(value: Any, type: Type, convert: Callable[[Any, Type], Any]) -> Any:
    if value is not None and isinstance(type, RangeOf):
        ends = convert(value.low, type.item), convert(value.high, type.item)
        return Range(*ends, value.text, value.excludes_low, value.excludes_high)
    if value is not None and isinstance(type, SetOf):
        return tuple(convert(item, type.item) for item in value)
    return value
