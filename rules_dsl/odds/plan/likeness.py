"""Finds the members that a question cannot tell apart, so that such cards can be one card.

Two are alike if they agree in every column that is read, and no step names either of them.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from rules_dsl.lower.operations import (
    POOL_ORDERS,
    TAKEN,
    WEIGHED,
    Apply,
    Expr,
    Literal,
    operands_of,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.ruleset import Lowering
from rules_dsl.lower.statements import Choose, Loop, Play, all_statements, evaluated_by
from rules_dsl.model import functions as F
from rules_dsl.model.ruleset import NamedSet
from rules_dsl.model.types import (
    Answer,
    CollectionOf,
    Maybe,
    Member,
    Named,
    RangeOf,
    Record,
    Type,
    is_list,
    item_or_self,
    strip_optional,
)
from rules_dsl.odds.plan.instructions import (
    Draw,
    Guard,
    Instruction,
    all_instructions,
    evaluated_in,
)

_MATCHING = frozenset({P.EQUAL, P.UNEQUAL, P.IN, P.NOT_IN, P.COUNT})
# These move items about without looking at them, and the second kind goes by their places.
_HANDING_ON = frozenset(
    {
        *(*POOL_ORDERS, TAKEN, WEIGHED, P.WHERE, P.EACH, P.JOIN_LISTS, P.ITEMS, P.COPIES),
        *(P.CHOOSE, P.FALLBACK, P.CLOSED, P.LIMITED, P.LENGTH, P.IS_NONE, P.IS_GIVEN, P.NOT),
        *(P.CALL, P.ANSWER, P.RECORD, P.CHANGED, P.REST, P.READ, P.STOCK, P.WEIGH),
    }
)
_BY_PLACE = frozenset({F.ITEM, F.ITEM_IF_ANY, F.FIRST, F.LAST, P.FIRST, P.MAPPED, P.WALK})
_IN_ANY_ORDER = frozenset(
    {
        *(*POOL_ORDERS, P.SUM, P.LENGTH, P.COUNT, P.IN, P.NOT_IN, P.SAME_FACES, P.LARGEST),
        *(
            P.SMALLEST,
            P.BEST,
            P.WORST,
            F.BEST_IF_ANY,
            F.WORST_IF_ANY,
            F.GROUPS,
            F.LONGEST_RUN,
            F.WINS,
        ),
    }
)


class Likeness:
    """Is shown all that a question works out. `instructions_of` gives those of a called rule."""

    def __init__(
        self,
        lowering: Lowering,
        instructions_of: Callable[[Draw, Play], Sequence[Instruction]],
        told: Iterable[Type],
    ) -> None:
        self.lowering, self.instructions_of = lowering, instructions_of
        self.columns: set[tuple[str, str]] = set()
        self.named: set[Member] = set()
        # The sets whose members are told apart, whose order is read, and that lists are drawn from.
        self.told, self.ordered, self.listed = set[str](), set[str](), set[str]()
        self._seen: set[str] = set()
        for type in told:
            self.tell_apart(type)

    def tell_apart(self, type: Type) -> None:
        self.told.update(_sets_in(type))

    def see(self, instructions: Sequence[Instruction]) -> None:
        for instr in all_instructions(instructions):
            for expr in evaluated_in(instr) + ([instr.message] if isinstance(instr, Guard) else []):
                self._expression(expr, True)
            if isinstance(instr, Draw) and isinstance(instr.source, Choose):
                self.tell_apart(instr.source.options.type)
            if isinstance(instr, Draw) and isinstance(instr.source, Play):
                for given in instr.source.rolled.values():
                    self._match(given, given.type)
                self.see(self.instructions_of(instr, instr.source))

    def _match(self, test: Expr, matched: Type) -> None:
        """Notes that values of some type are compared with this."""
        if not isinstance(test, Literal) or RangeOf in map(type, _types_in(test.type)):
            self.tell_apart(matched)
        elif any(isinstance(each, Record) for each in _types_in(test.type)):
            self.tell_apart(test.type)
        else:
            self.named.update(_members_in(test.value))

    def _expression(self, expr: Expr, order_matters: bool) -> None:
        if not isinstance(expr, Apply) or not expr.operands:
            return
        primitive, operands = expr.primitive, expr.operands
        held = {name for operand in operands for name in _sets_in(operand.type)}
        if primitive in (P.PART, P.COLUMN):
            if isinstance(owner := item_or_self(strip_optional(operands[0].type)), Named):
                self.columns.add((owner.name, expr.name))
            self.ordered |= held if primitive is P.COLUMN and order_matters else set()
        elif primitive in _MATCHING:
            known, other = operands if isinstance(operands[0], Literal) else operands[::-1]
            self._match(known, other.type)
            are_lists = primitive in (P.EQUAL, P.UNEQUAL) and is_list(other.type)
            self.ordered |= held if are_lists else set()
        elif primitive in _BY_PLACE:
            self.ordered |= held
        elif primitive not in _HANDING_ON:
            self.told |= held
        if primitive is TAKEN and is_list(expr.type):
            self.listed |= held
        if primitive is P.CALL:
            self._function(expr.name)
        keeps_order = bool(operands_of(expr, P.WHERE, P.JOIN_LISTS, WEIGHED, F.DISTINCT, P.LIMITED))
        for operand in operands:
            self._expression(
                operand, order_matters if keeps_order else primitive not in _IN_ANY_ORDER
            )

    def _function(self, name: str) -> None:
        if name not in self._seen:
            self._seen.add(name)
            exprs = list(self.lowering.work.rows.get(name, ()))
            for statement in all_statements(self.lowering.function(name).body):
                exprs += evaluated_by(statement)
                if isinstance(statement, Loop) and statement.items:
                    self.ordered.update(_sets_in(statement.items.type))
            for expr in exprs:
                self._expression(expr, True)

    def alike(self, name: str) -> Iterator[tuple[Member, Member]]:
        """Each member of a set that stands in for another, after that other."""
        if name in self.told or (name in self.ordered and name in self.listed):
            return
        declared = self.lowering.ruleset.get(name, NamedSet)
        read = [cells for column, cells in declared.cells.items() if (name, column) in self.columns]
        first: dict[object, Member] = {}
        for member in declared.members:
            looks = member if member in self.named else repr([cells[member.rank] for cells in read])
            if name in self.ordered and looks not in first:
                first.clear()  # only neighbours can be one
            if (other := first.setdefault(looks, member)) != member:
                yield member, other


def _types_in(type: Type) -> Iterator[Type]:
    yield type
    match type:
        case Maybe(inner) | CollectionOf(inner) | RangeOf(inner):
            yield from _types_in(inner)
        case Answer() | Record():
            for field in type.fields.values():
                yield from _types_in(field)
        case _:
            pass


def _sets_in(type: Type) -> list[str]:
    return [each.name for each in _types_in(type) if isinstance(each, Named)]


def _members_in(value: object) -> Iterator[Member]:
    if isinstance(value, Member):
        yield value
    for item in value if type(value) is tuple else ():
        yield from _members_in(item)
