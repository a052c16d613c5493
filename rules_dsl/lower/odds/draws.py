"""Turns the statements of a plan into moves, and finds the variables that the dice can change.

Only those are part of a state. The others depend on the inputs alone.
"""

from collections.abc import Collection, Mapping, Sequence

from rules_dsl.basics.source import Span
from rules_dsl.lower.odds.moves import Draw, Fork, Guard, Let, Move, supply_of
from rules_dsl.lower.odds.statistics import Statistics
from rules_dsl.lower.operations import Apply, Expr, Literal, Primitive, Variable
from rules_dsl.lower.plan import Plan
from rules_dsl.lower.statements import (
    Assign,
    Declare,
    Do,
    If,
    Leave,
    Loop,
    Play,
    Refuse,
    Return,
    Roll,
    RollBraces,
    Statement,
    evaluated_by,
)
from rules_dsl.model.types import FLAG, POOL, WHOLE, Answer, SetOf, Type

_ALWAYS = Literal(True, FLAG)
_THROWS = SetOf(WHOLE)


def gather(
    plan: Plan,
    at: Span,
    inputs: Mapping[str, Type],
    body: Sequence[Statement],
    wanted: Sequence[Expr],
    supplied: Collection[str],
) -> tuple[list[Move], list[str], set[str]]:
    """The moves, the variables that end up with the wanted values, and those that vary."""
    gatherer = _Gatherer(plan, inputs, supplied)
    moves = gatherer.block(body, is_certain=True)
    results = [Let(at, f"result {number}", expr) for number, expr in enumerate(wanted)]
    moves = gatherer.statistics.rewritten([*moves, *results])
    names = []
    for move in moves[len(moves) - len(results) :]:
        assert isinstance(move, Let)
        names.append(move.value.name if isinstance(move.value, Variable) else move.name)
    varying: set[str] = set()
    _find_varying(moves, varying, False)
    return moves, names, varying


class _Gatherer:
    def __init__(self, plan: Plan, inputs: Mapping[str, Type], supplied: Collection[str]) -> None:
        self.plan, self.supplied = plan, supplied
        self.statistics = Statistics(inputs)

    def block(self, statements: Sequence[Statement], is_certain: bool = False) -> list[Move]:
        """`is_certain` tells that every call which is not refused comes this way."""
        moves: list[Move] = []
        before = set(self.statistics.known)
        for statement in _with_pools_last(statements):
            match statement:
                case Assign():
                    moves.append(Let(statement.at, statement.name, statement.value))
                    self.statistics.note_let(statement.name)
                case Refuse():
                    moves.append(Guard(statement.at, statement.when or _ALWAYS, statement.message))
                case Roll():
                    moves.append(self._roll(statement))
                case Play():
                    moves.append(self._play(statement, is_certain))
                case If():
                    moves.append(self._fork(statement))
                case Declare():
                    self.statistics.note_type(statement.name, statement.type)
                case Do() | Return() | RollBraces() | Loop() | Leave():
                    pass
        self.statistics.known = before
        return moves

    def _fork(self, branch: If) -> Fork:
        arms = [(arm.test, self.block(arm.body)) for arm in branch.arms]
        return Fork(branch.at, [*arms, (None, [])] if arms[-1][0] else arms)

    def _supply(self, label: str) -> dict[str, Expr]:
        return {"": Variable(supply_of(label), _THROWS)} if label in self.supplied else {}

    def _roll(self, roll: Roll) -> Draw:
        asked: dict[str, Expr] = {roll.name: Variable(roll.name, roll.type)}
        draw = Draw(roll, [roll.dice], self._supply(roll.label), asked)
        self.statistics.note_draw(draw, is_certain=False)
        return draw

    def _play(self, play: Play, is_certain: bool) -> Draw:
        """It offers all that the call could set. What nothing reads is dropped later."""
        answer, prefix = self.plan.functions[play.call.name].type, f"{play.label}."
        assert isinstance(answer, Answer)
        outputs: dict[str, Expr] = {n: Variable(n, type) for n, type in answer.fields.items()}
        supply: dict[str, Expr] = {
            name.removeprefix(prefix): Variable(supply_of(name), _THROWS)
            for name in self.supplied
            if name.startswith(prefix)
        }
        supply |= {name: Apply(Primitive.ITEMS, [e], _THROWS) for name, e in play.rolled.items()}
        asked = {name: outputs[part] for name, part in play.exports.items()}
        if play.stands_in:
            supply |= self._supply(play.label)
            asked[play.name] = outputs["total"]
        else:
            asked |= {f"{play.name}.{name}": output for name, output in outputs.items()}
            asked[play.name] = Apply(Primitive.ANSWER, list(outputs.values()), answer)
        draw = Draw(play, play.call.operands, supply, asked)
        self.statistics.note_draw(draw, is_certain and not play.stands_in)
        return draw


def _with_pools_last(statements: Sequence[Statement]) -> list[Statement]:
    """Move each pool down to its first reader, so that it can be told what to count."""
    ordered: list[Statement] = []
    waiting: dict[str, Roll] = {}
    for statement in statements:
        if waiting:
            read = [name for expr in evaluated_by(statement) for name in expr.reads]
            due = list(waiting) if isinstance(statement, If) else read
            ordered += [waiting.pop(name) for name in dict.fromkeys(due) if name in waiting]
        if isinstance(statement, Roll) and statement.type is POOL:
            waiting[statement.name] = statement
        else:
            ordered.append(statement)
    return ordered + list(waiting.values())


def _find_varying(moves: Sequence[Move], varying: set[str], is_chance: bool) -> None:
    """`is_chance` tells that the dice decide whether these moves are reached."""
    for move in moves:
        match move:
            case Let():
                if is_chance or not varying.isdisjoint(move.reads):
                    varying.add(move.name)
            case Draw():
                varying.update(move.asked)
            case Fork():
                tested = [name for test, _ in move.arms if test for name in test.reads]
                by_chance = is_chance or not varying.isdisjoint(tested)
                if by_chance:
                    varying.update(move.sets)
                for _, arm in move.arms:
                    _find_varying(arm, varying, by_chance)
            case Guard():
                pass
