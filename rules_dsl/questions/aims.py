"""An aim as it is typed beside a call, and what best play gains and teaches."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from rules_dsl.basics.diagnostics import (
    Diagnostic,
    DiagnosticCode,
    RulesError,
    did_you_mean,
    listing,
)
from rules_dsl.basics.source import Span, whole_text
from rules_dsl.model.decisions import (
    no_decision_named,
    on_both_sides,
    paths_to,
    unfit_for_an_aim,
    without_decisions,
)
from rules_dsl.model.expressions import Expr, Local, Statistic, walk
from rules_dsl.model.inputs import meant
from rules_dsl.model.ruleset import Rule, outputs_of
from rules_dsl.model.steps import Aim
from rules_dsl.model.variants import Variants


class TypedAim(NamedTuple):
    """`goal` is an output or an expression. A name in the others may be several, with commas."""

    end: Literal["most", "least"]
    goal: str
    against: Sequence[str] = ()
    usual: Sequence[str] = ()

    @property
    def is_a_name(self) -> bool:
        """Whether it can be read without the checker."""
        return bool(re.fullmatch(r"[^\W\d][\w.]*", self.goal.strip()))

    def checked(self, rule: Rule, variants: Callable[[], Variants]) -> Aim:
        """Raises RulesError after a mistake."""
        at = whole_text(f"--{self.end}", self.goal)
        if not rule.decisions:
            raise _mistake("type", at, *without_decisions(rule.head.name))
        goal = self._goal(rule, at, variants)
        if fault := unfit_for_an_aim(goal, self.goal.strip()):
            raise _mistake("type", at, *fault)
        against, usual = (
            tuple(decision_of(rule, name, option, paths_to(rule)) for name in _names(typed))
            for option, typed in (("--against", self.against), ("--usual", self.usual))
        )
        for name in set(against) & set(usual):
            raise _mistake("duplicate", whole_text("--usual", name), *on_both_sides(name))
        return Aim(at, self.end, goal, against, usual)

    def _goal(self, rule: Rule, at: Span, variants: Callable[[], Variants]) -> Expr:
        outputs, typed = outputs_of(rule), self.goal.strip()
        if self.is_a_name:
            if name := meant(typed, outputs):
                return outputs[name]
            hint = did_you_mean(typed, outputs, f"It gives {listing(list(outputs), most=30)}.")
            raise _mistake("unknown-name", at, f"`{rule.head.name}` has no output `{typed}`", hint)
        names = {name: Local(name, type) for name, type in rule.type.fields.items()}
        goal = variants().shown(at.source, names).expr
        if any(isinstance(part, Statistic) for part in walk(goal)):
            hint = "Name the output itself, as in `won`. Its chance or its mean is then the aim."
            raise _mistake("type", at, "an aim is a value of one call", hint)
        return goal


def _names(typed: Sequence[str]) -> list[str]:
    return [name.strip() for each in typed for name in each.split(",")]


def decision_of(rule: Rule, typed: str, option: str, known: Sequence[str]) -> str:
    if (name := meant(typed, known)) is None:
        raise _mistake(
            "unknown-name", whole_text(option, typed), *no_decision_named(rule, typed, known)
        )
    return name


def _mistake(code: DiagnosticCode, at: Span, message: str, hint: str) -> RulesError:
    return RulesError([Diagnostic(code, at, message, hint)])
