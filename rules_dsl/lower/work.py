"""Counts a call's work against its limit, wherever that could add up, and nowhere else.

A round counts for the operations in it. Going through a collection counts for its size, in a loop
and in all that a loop calls. The runtime counts many dice and long numbers by itself.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from rules_dsl.basics.graphs import reachable
from rules_dsl.lower.comparisons import is_path
from rules_dsl.lower.operations import (
    ALLOWANCE,
    SAFE,
    WITH_ITEM,
    Apply,
    Expr,
    Kind,
    Literal,
    Variable,
    kind_of,
    operands_of,
    parts_of,
    signature,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.plan import Function
from rules_dsl.lower.statements import (
    Arm,
    Choose,
    Deal,
    Do,
    If,
    Loop,
    Refuse,
    Return,
    Roll,
    Statement,
    all_statements,
    evaluated_by,
)
from rules_dsl.model.expressions import Const, calls_in, is_item, locals_in, walk
from rules_dsl.model.expressions import Expr as ModelExpr
from rules_dsl.model.expressions import operands_of as model_operands
from rules_dsl.model.functions import ITEM, ITEM_IF_ANY, Intrinsic
from rules_dsl.model.ruleset import Declaration, RandomTable, Rule, Ruleset, formulas_of
from rules_dsl.model.steps import Parts, all_parts, repeated_parts
from rules_dsl.model.types import NONE, WHOLE, CollectionOf, is_list, is_pool
from rules_dsl.runtime import LITTLE_WORK, ROUND_WORK

_MANY_CALLS = 1_000
# In operations.
_UNIT_OF_WORK, _LIGHT_ROUND, _A_ROLL, _AN_ITEM, _UNKNOWN_ITEMS = 20, 100, 40, 10, 1_000

_GOING_THROUGH = frozenset(
    {
        *(P.SUM, P.COUNT, P.LARGEST, P.SMALLEST, P.BEST, P.WORST, P.COLUMN, P.SORTED, P.WRITE),
        *(P.EQUAL, P.UNEQUAL, P.SAME_SET, P.SAME_FACES, P.IN, P.NOT_IN, P.IN_ANY, P.ALLOWED),
        *(P.HIGHEST_FIRST, P.DECLARED_ORDER, P.WHERE, P.MAPPED),
    }
)

_QUICK = (ITEM, ITEM_IF_ANY, WITH_ITEM)  # the last copies a list, but at the speed of memory


class Work:
    """The work of one ruleset's functions."""

    def __init__(
        self,
        ruleset: Ruleset,
        declared: Callable[[str], Declaration],
        function: Callable[[str], Function],
    ) -> None:
        self.ruleset, self.declared, self.function = ruleset, declared, function
        self._callees: dict[str, list[str]] = {}
        self._calls: dict[str, int] = {}
        # The answers of each table that have to be worked out.
        self.rows: dict[str, Sequence[Expr]] = {}
        self._operations: dict[str, int] = {}
        # Whether the work of some round depends on the length of a list.
        self.weighs_lists = False

    def forget(self, name: str) -> None:
        del self._callees[name], self._operations[name]

    def callees(self, name: str) -> list[str]:
        if name not in self._callees:
            self._callees[name] = calls_in(self._formulas(name))
        return self._callees[name]

    def _formulas(self, name: str) -> list[ModelExpr]:
        item = self.declared(name)
        if isinstance(item, Rule) and not isinstance(item, RandomTable):
            return _worked_out(parts for _, parts in all_parts(item.steps))
        return formulas_of(item)

    def calls(self, name: str) -> int:
        """How many calls one call of it makes, with those of what it calls."""
        if name not in self._calls:
            self._calls[name] = sum(1 + self.calls(callee) for callee in self.callees(name))
        return self._calls[name]

    def makes_many_calls(self, name: str) -> bool:
        return self.calls(name) >= _MANY_CALLS

    def matches_list_with_list(self, name: str) -> bool:
        """Whether it goes through one list for each item of another, which takes quadratic time."""
        exprs = self._formulas(name)
        parts = [part for expr in exprs for part in walk(expr)]
        tests = (test for part in parts for test in model_operands(part, "count")[1:])
        per_item = [test for part in parts for test in model_operands(part, "where")[2:]]
        per_item += [expr for expr in exprs if any(map(is_item, locals_in(expr)))]
        return any(is_list(test.type) or is_pool(test.type) for test in tests) or any(
            isinstance(part.type, CollectionOf) and not isinstance(part, Const)
            for test in per_item
            for part in walk(test)
        )

    @cached_property
    def _repeated(self) -> set[str]:
        """The functions that one call may come to many times."""
        found, pending = set(), list(filter(self.makes_many_calls, self.ruleset.by_name))
        for rule in self.ruleset.all(Rule):
            if isinstance(rule, RandomTable):
                found.add(rule.rows.head.name)
                pending += self.callees(rule.head.name)
            pending += calls_in(_worked_out(repeated_parts(rule.steps)))
        return found | reachable(pending, self.callees)

    def counted(self, name: str, body: Sequence[Statement]) -> tuple[Statement, ...]:
        """The body of a function, with what counts its work."""
        is_repeated = name in self._repeated
        if not (is_repeated or any(isinstance(s, Loop) for s in all_statements(body))):
            return tuple(body)
        of_rows = _measured(self.rows.get(name, ()) if is_repeated else (), set())
        counted = (
            *_weighing([*{signature(items): items for items in of_rows}.values()]),
            *self._counted(body, is_repeated, _small_pools(body)),
        )
        self.weighs_lists |= _reads_a_length(all_statements(counted))
        return counted

    def _counted(
        self, block: Sequence[Statement], is_repeated: bool, small: set[str]
    ) -> Iterator[Statement]:
        for statement in block:
            if is_repeated:
                gone_through = _measured(_always_evaluated(statement), small)
                yield from _weighing([*gone_through, *_handed_back(statement)])
            if isinstance(statement, If):
                arms = (
                    Arm(arm.test, tuple(self._counted(arm.body, is_repeated, small)))
                    for arm in statement.arms
                )
                yield If(statement.at, tuple(arms))
            elif isinstance(statement, Loop):
                yield self._loop(statement, small)
            else:
                yield statement

    def _loop(self, loop: Loop, small: set[str]) -> Loop:
        body, operations = list(self._counted(loop.body, True, small)), self._of_block(loop.body)
        work = operations // _UNIT_OF_WORK if operations > _LIGHT_ROUND else ROUND_WORK
        for place, statement in enumerate(body if work != ROUND_WORK else ()):
            if isinstance(statement, Do) and operands_of(statement.value, P.COUNT_ROUND):
                body[place] = Do(Apply(P.COUNT_ROUND, [ALLOWANCE, Literal(work, WHOLE)], NONE))
        return replace(loop, body=tuple(body), work=work)

    def of_call(self, name: str) -> int:
        """The work of calling a function that calls many others, and else nothing."""
        return self.operations_in(name) // _UNIT_OF_WORK if self.calls(name) > LITTLE_WORK else 0

    def operations_in(self, name: str) -> int:
        """Roughly how many one call of the function takes, without its rounds."""
        if name not in self._operations:
            body = self._of_block(self.function(name).body)
            self._operations[name] = body + max(map(self._of, self.rows.get(name, ())), default=0)
        return self._operations[name]

    def _of_block(self, block: Sequence[Statement]) -> int:
        operations = 0
        for statement in block:
            operations += sum(map(self._of, _always_evaluated(statement)))
            if isinstance(statement, If):
                operations += max(self._of_block(arm.body) for arm in statement.arms)
            operations += _A_ROLL if isinstance(statement, Roll | Deal | Choose) else 0
        return operations

    def _of(self, expr: Expr) -> int:
        operations = 0
        for part in _operations(expr):
            operations += 1 + (self.operations_in(part.name) if part.primitive is P.CALL else 0)
            for items in _gone_through(part):
                if isinstance(items, Literal):
                    operations += _AN_ITEM * len(items.value or ())
                else:
                    operations += _AN_ITEM if _is_measured(items) else _UNKNOWN_ITEMS
        return operations


def _worked_out(steps: Iterable[Parts]) -> list[ModelExpr]:
    """What a `say` works out is no part of a call's work."""
    return [expr for parts in steps if not parts.only_tells for expr in parts.evaluates if expr]


def _reads_a_length(block: Iterable[Statement]) -> bool:
    parts = parts_of(*[expr for statement in block for expr in evaluated_by(statement)])
    return any(
        not is_pool(items.type)
        for part in parts
        for items in operands_of(part, P.WEIGH, P.COPIES, P.JOIN_LISTS)
    )


def _always_evaluated(statement: Statement) -> list[Expr]:
    """The statement's expressions without a refusal's message, which is written once."""
    if isinstance(statement, Refuse):
        return [statement.when] if statement.when else []
    return evaluated_by(statement)


def _operations(expr: Expr) -> Iterator[Apply]:
    """The operations in it, less tracing and counting, so that `--explain` costs the same."""
    if told := operands_of(expr, P.TRACE):
        yield from _operations(told[0])
    elif isinstance(expr, Apply) and expr.primitive not in (P.PICK, P.EACH, P.WEIGH, P.IS_SUPPLIED):
        yield expr
        for operand in expr.operands:
            yield from _operations(operand)


def _goes_through(expr: Expr) -> bool:
    if not isinstance(expr, Apply) or expr.primitive in _QUICK:
        return False
    return isinstance(expr.primitive, Intrinsic) or expr.primitive in _GOING_THROUGH


def _gone_through(operation: Apply) -> list[Expr]:
    """The collections that it goes through, or those that they are made of."""
    if not _goes_through(operation):
        return []
    return [source for operand in operation.operands for source in _sources(operand)]


def _sources(items: Expr) -> list[Expr]:
    if kind_of(items.type) is not Kind.ITEMS:
        return []
    if parts := operands_of(items, P.JOIN_LISTS, P.CHOOSE, P.FALLBACK):
        return [source for part in parts for source in _sources(part)]
    if inner := operands_of(items, P.TRACE, P.LIMITED):
        return _sources(inner[0])
    # The making of these has counted for as much.
    is_paid = operands_of(items, P.ITEMS, P.DISTINCT, P.COPIES) or _goes_through(items)
    return [] if is_paid else [items]


def _is_measured(items: Expr) -> bool:
    """Whether its size can be read ahead of its step."""
    return isinstance(items, Variable) or (
        isinstance(items, Apply) and is_path(items) and items.risk is SAFE
    )


def _measured(exprs: Iterable[Expr], small: set[str]) -> list[Expr]:
    return [
        items
        for expr in exprs
        for operation in _operations(expr)
        for items in _gone_through(operation)
        if _is_measured(items) and small.isdisjoint(items.reads)
    ]


def _handed_back(statement: Statement) -> list[Expr]:
    """The collections that a statement returns, which its caller cannot measure in advance."""
    if not isinstance(statement, Return):
        return []
    results = operands_of(statement.value, P.ANSWER) or [statement.value]
    sources = (items for result in results for items in _sources(result))
    return [items for items in sources if _is_measured(items) and not is_pool(items.type)]


def _weighing(collections: Sequence[Expr]) -> list[Statement]:
    return [Do(Apply(P.WEIGH, collections, NONE))] if collections else []


def _small_pools(body: Sequence[Statement]) -> set[str]:
    small, large = set[str](), set[str]()
    for roll in (s for s in all_statements(body) if isinstance(s, Roll) and is_pool(s.type)):
        dice = (operands_of(roll.dice, P.TRACE) or [roll.dice])[0]
        is_few = isinstance(dice, Literal) and (
            sum(term.number for term in dice.value.terms) <= LITTLE_WORK
        )
        (small if is_few else large).add(roll.name)
    return small - large
