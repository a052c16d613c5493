"""Translates statements to instructions, and finds the variables that depend on the dice.

Only those are part of a state. The others depend on the inputs alone.
"""

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from rules_dsl.basics.source import Span
from rules_dsl.lower.operations import (
    NO_VALUE,
    RELIES,
    Apply,
    Expr,
    Literal,
    Variable,
    operands_of,
    test,
)
from rules_dsl.lower.operations import Primitive as P
from rules_dsl.lower.plan import Plan
from rules_dsl.lower.statements import (
    Arm,
    Assign,
    Choose,
    Deal,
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
    Tell,
    all_statements,
    ends_early,
    evaluated_by,
)
from rules_dsl.model.ruleset import BRACES_ROLL, TOTAL
from rules_dsl.model.types import FLAG, TEXT, WHOLE, Answer, CollectionOf, Type, item_of
from rules_dsl.odds.plan.deals import undealt
from rules_dsl.odds.plan.decisions import settled
from rules_dsl.odds.plan.instructions import (
    GAIN,
    Dealing,
    Draw,
    Fork,
    Guard,
    Handful,
    Instruction,
    Jump,
    Let,
    Repeat,
    Reward,
    supply_of,
)
from rules_dsl.odds.plan.placement import Groups
from rules_dsl.odds.plan.ssa import SsaRenamer
from rules_dsl.odds.plan.statistics import Statistics
from rules_dsl.odds.plan.tallies import changed_by, gain_of
from rules_dsl.probability.throws import work_of_throwing
from rules_dsl.runtime import Dice

_ALWAYS = Literal(True, FLAG)
_THROWS = CollectionOf(WHOLE)


class Gathered(NamedTuple):
    """`results` end up with the wanted values, and `pools` hold sources that are not dealt yet."""

    instructions: list[Instruction]
    results: list[str]
    varying: set[str]
    pools: Set[str]


def gather(
    plan: Plan,
    at: Span,
    inputs: Mapping[str, Type],
    body: Sequence[Statement],
    wanted: Sequence[Expr],
    supplied: Collection[str],
    in_order: bool,
) -> Gathered:
    results = [Assign(at, f"result {number}", expr) for number, expr in enumerate(wanted)]
    body = settled(body, supplied) if plan.decides else body
    statements, groups = undealt(plan, at, body, results, supplied, in_order)
    gatherer = _Gatherer(plan, inputs, supplied, statements, groups)
    instructions = gatherer.statistics.rewritten(gatherer.block(statements, is_certain=True))
    lets = (instr for instr in instructions if isinstance(instr, Let))
    copies = {let.name: let.value.name for let in lets if isinstance(let.value, Variable)}
    varying: set[str] = set()
    _find_varying(instructions, varying, False)
    names = [copies.get(result.name, result.name) for result in results]
    return Gathered(instructions, names, varying, groups.leader.keys())


def left_of(run: str, roll: str) -> str:
    """The variable that holds the throws which the run of an example has not used."""
    return f"{run} leaves {roll}"


class _Around(NamedTuple):
    """For the enclosing loop, the SSA name of each tally and each other variable at its exit."""

    tallies: dict[str, str]
    results: dict[str, str]


class _Gatherer:
    def __init__(
        self,
        plan: Plan,
        inputs: Mapping[str, Type],
        supplied: Collection[str],
        body: Sequence[Statement],
        groups: Groups,
    ) -> None:
        self.plan, self.supplied, self.groups = plan, supplied, groups
        self.statistics, self.versions = Statistics(inputs), SsaRenamer()
        self.changing = {
            s.name for s in all_statements(body) if isinstance(s, Assign) and s.is_change
        }
        # In the game of best play, the gains of the aim are the only rewards.
        every = all_statements(body if plan.decides else ())
        self.is_game = any(isinstance(s, Choose) and s.sees is not None for s in every)
        self.around, self.batch = _Around({}, {}), ""
        for label in supplied:
            self.versions.start(supply_of(label), _THROWS)

    def block(self, statements: Sequence[Statement], is_certain: bool = False) -> list[Instruction]:
        """With `is_certain`, every call that is not refused runs these statements."""
        instructions: list[Instruction] = []
        now = self.versions.now
        for statement in statements:
            match statement:
                case Assign() if operands_of(statement.value, P.READ, P.WALK):
                    self._dealing(statement, instructions)
                case Assign():
                    play = self._as_play(statement)
                    instructions += (
                        [self._play(play, is_certain)] if play else self._assign(statement)
                    )
                case Refuse():
                    when = now(statement.when or _ALWAYS)
                    instructions.append(Guard(statement.at, when, now(statement.message)))
                case Roll() | Deal() | Choose():
                    instructions += [self._roll(statement), *self._used(statement)]
                case Play():
                    instructions.append(self._play(statement, is_certain))
                    instructions += self._used(statement) if statement.stands_in else []
                case RollBraces():
                    instructions.append(self._braces(statement))
                case If():
                    instructions.append(self._fork(statement))
                case Loop():
                    instructions += self._loop(statement)
                case Leave():
                    instructions.append(self._leave(statement))
                case Declare() | Do() | Tell() | Return():
                    pass
        return instructions

    def _let(self, at: Span, name: str, value: Expr) -> Let:
        self.statistics.note_let(name)
        return Let(at, name, value)

    def _as_play(self, assign: Assign) -> Play | None:
        """A call of a rule without dice as a Play, if it may never end."""
        call = assign.value
        while len(inner := operands_of(call, P.ANSWER, P.LIMITED)) == 1:
            call = inner[0]
        if (
            not (isinstance(call, Apply) and call.primitive is P.CALL)
            or assign.name in self.changing
            or self.is_game
            or assign.name.startswith("result ")
        ):
            return None
        callee = self.plan.functions[call.name]
        loops = (
            s for s in all_statements(callee.body if callee.counts else ()) if isinstance(s, Loop)
        )
        is_open = any(not (loop.times or loop.items) for loop in loops)
        is_whole = assign.value.type == callee.type
        return Play(assign.at, assign.name, assign.name, call) if is_open and is_whole else None

    def _assign(self, assign: Assign) -> list[Instruction]:
        at, name, versions = assign.at, assign.name, self.versions
        if name.startswith(GAIN):
            return [self._let(at, name, versions.now(assign.value)), Reward(at, GAIN, name)]
        if name in self.around.tallies:
            amount = self._let(
                at, versions.fresh("gain"), versions.now(gain_of(assign.value, name))
            )
            return [amount, Reward(at, self.around.tallies[name], amount.name)]
        value = versions.now(assign.value)
        if name in self.changing and not assign.is_change:
            versions.start(name, value.type)
        return [self._let(at, versions.renew(name) if assign.is_change else name, value)]

    def _fork(self, branch: If) -> Fork:
        versions, start = self.versions, self.versions.current
        arms: list[tuple[Expr | None, list[Instruction]]] = []
        ends = []
        for arm in [*branch.arms, Arm(None, ())] if branch.arms[-1].test else branch.arms:
            versions.current = dict(start)
            arms.append((self._test(arm.test) if arm.test else None, self.block(arm.body)))
            if not ends_early(arm.body):
                ends.append((arms[-1][1], versions.current))
        versions.join(branch.at, ends or [([], start)])
        for name in versions.current.values():
            self.statistics.note_let(name)
        return Fork(branch.at, arms)

    def _test(self, holds: Expr) -> Expr:
        if isinstance(holds, Apply) and holds.primitive is P.IS_SUPPLIED:
            return test(P.NOT, test(P.NOT, self._throws(holds.name)))
        return self.versions.now(holds)

    def _loop(self, loop: Loop) -> list[Instruction]:
        at, versions, outer = loop.at, self.versions, self.around
        before, times, body = self._counted(loop)
        changed = changed_by(replace(loop, body=body))
        changed = dict.fromkeys(changed, False) if self.is_game else changed
        changed |= {supply_of(label): False for label in self.supplied}
        # What a round tracks for itself has no version yet.
        kept = [
            name for name, is_tally in changed.items() if name in versions.current and not is_tally
        ]
        tallies = {n: versions.fresh(n) for n in changed if n in versions.current and changed[n]}
        start, results = dict(versions.current), {name: versions.fresh(name) for name in kept}
        heads = {name: versions.renew(name) for name in kept}
        for name in heads.values():
            self.statistics.note_let(name)
        self.around = _Around(tallies, results)
        instructions = self.block(body)
        instructions.append(Jump(at, False, {heads[name]: versions.current[name] for name in kept}))
        self.around, versions.current = outer, start | results
        for name in results.values():
            self.statistics.note_let(name)
        carried, ends = {heads[n]: start[n] for n in kept}, {results[n]: heads[n] for n in kept}
        is_bounded = bool(loop.times or loop.items)
        after: list[Instruction] = [
            Repeat(
                at, times, is_bounded, carried, instructions, ends, [*tallies.values()], loop.work
            )
        ]
        for name, gained in tallies.items():
            tally = versions.variable(name)
            total = Apply(P.ADD, [tally, Variable(gained, tally.type)], tally.type)
            total = total if tally.type is WHOLE else Apply(P.SIMPLEST, [total], tally.type)
            after += self._assign(Assign(at, name, total, True))
        return [*before, *after]

    def _counted(self, loop: Loop) -> tuple[list[Instruction], str | None, tuple[Statement, ...]]:
        """The instructions above the loop, the variable that counts it, and its round.

        A `for` whose item matters has no count, and carries the items that are still to come.
        """
        at, times, items, versions = loop.at, loop.times, loop.items, self.versions
        exprs = (expr for inner in all_statements(loop.body) for expr in evaluated_by(inner))
        if items and any(loop.name in expr.reads for expr in exprs):
            rest = Variable(versions.fresh("the items to come"), items.type)
            self.changing.add(rest.name)
            taking = (
                Leave(at, test(P.NOT, rest)),
                Assign(at, loop.name, Apply(P.FIRST, [rest], item_of(items.type), risk=RELIES)),
                Assign(at, rest.name, Apply(P.REST, [rest], items.type), True),
            )
            return self._assign(Assign(at, rest.name, items)), None, (*taking, *loop.body)
        if items and (ends := operands_of(items, P.WHOLES)):
            times = Apply(P.ADD, [Apply(P.SUBTRACT, ends[::-1], WHOLE), Literal(1, WHOLE)], WHOLE)
        elif items:
            times = Apply(P.LENGTH, [items], WHOLE)
        if times is None:
            return [], None, loop.body
        count = self._let(at, versions.fresh("the number of rounds"), versions.now(times))
        return [count], count.name, loop.body

    def _leave(self, leave: Leave) -> Instruction:
        arguments = {
            result: self.versions.current[name] for name, result in self.around.results.items()
        }
        jump = Jump(leave.at, True, arguments)
        if leave.when is None:
            return jump
        return Fork(leave.at, [(self.versions.now(leave.when), [jump]), (None, [])])

    def _throws(self, label: str) -> Expr:
        return self.versions.now(Variable(supply_of(label), _THROWS))

    def _supply(self, label: str) -> dict[str, Expr]:
        return {"": self._throws(label)} if label in self.supplied else {}

    def _used(self, step: Roll | Deal | Choose | Play) -> list[Instruction]:
        if step.label not in self.supplied:
            return []
        rest = Apply(P.REST, [self._throws(step.label)], _THROWS)
        return [self._let(step.at, self.versions.renew(supply_of(step.label)), rest)]

    def _roll(self, roll: Roll | Deal | Choose) -> Instruction:
        self.statistics.note_let(roll.name)
        operands, supply = [*map(self.versions.now, evaluated_by(roll))], self._supply(roll.label)
        if isinstance(roll, Choose):
            type = WHOLE if roll.gives == "place" else roll.type_of_option
            return Draw(roll, operands, supply, {roll.name: Variable(roll.name, type)})
        dice = operands[0].value if isinstance(operands[0], Literal) else None
        # The checker has made sure that such dice are a pool.
        if isinstance(dice, Dice) and roll.name in self.groups.leader and not supply:
            counts = work_of_throwing(dice) and any(f.counts for f in self.plan.functions.values())
            if not (counts or any(term.shows for term in dice.terms)):
                return Let(roll.at, roll.name, Literal(Handful(roll.name, dice), roll.type))
        return Draw(roll, operands, supply, {roll.name: Variable(roll.name, roll.type)})

    def _dealing(self, assign: Assign, above: list[Instruction]) -> None:
        """Adds a READ to the draw of its batch, or starts a draw for it or for a WALK."""
        at, name, versions, value = assign.at, assign.name, self.versions, assign.value
        assert isinstance(value, Apply)
        self.statistics.note_let(name)
        asked, last = {name: versions.now(value)}, above[-1] if above else None
        if value.primitive is P.WALK:
            versions.start(name, value.type)
        elif (
            isinstance(last, Draw) and isinstance(last.source, Dealing) and self.batch == value.name
        ):
            above[-1] = Draw(last.source, last.operands, {}, last.asked | asked)
            return
        known, self.batch = f"known of {self.groups.of(value.reads)}", value.name
        before = (
            Variable(versions.current[known], _THROWS) if known in versions.current else NO_VALUE
        )
        versions.start(known, _THROWS)
        learns = versions.renew(known)
        self.statistics.note_let(learns)
        above.append(Draw(Dealing(at, learns), [before], {}, {learns: NO_VALUE, **asked}))

    def _braces(self, braces: RollBraces) -> Draw:
        """A draw of the text and, if there are real dice, of those that are left."""
        supply, text = self._supply(BRACES_ROLL), Literal("", TEXT)
        asked: dict[str, Expr] = {braces.name: text}
        if supply:
            asked[self.versions.renew(supply_of(BRACES_ROLL))] = Literal((), _THROWS)
        for name in asked:
            self.statistics.note_let(name)
        return Draw(braces, [Variable(TOTAL, WHOLE), braces.cell], supply, asked)

    def _play(self, play: Play, is_certain: bool) -> Draw:
        """A draw of every output of the call. Scheduling drops those that nothing reads."""
        callee, prefix = self.plan.functions[play.call.name], f"{play.label}."
        answer = callee.type
        assert isinstance(answer, Answer)
        outputs: dict[str, Expr] = {n: Variable(n, type) for n, type in answer.fields.items()}
        arguments = [self.versions.now(e) for e in play.call.operands[: len(callee.parameters)]]
        asked = {name: outputs[part] for name, part in play.exports.items()}
        supply: dict[str, Expr] = {}
        for label in self.supplied:
            if label.startswith(prefix) and (roll := label.removeprefix(prefix)) in callee.rolls:
                supply[roll] = self._throws(label)
                asked[self.versions.renew(supply_of(label))] = Variable(supply_of(roll), _THROWS)
        for roll, given in play.rolled.items():
            supply[roll] = given if roll in callee.repeated else Apply(P.ITEMS, [given], _THROWS)
            asked[left_of(play.name, roll)] = Variable(supply_of(roll), _THROWS)
        if play.stands_in:
            supply |= self._supply(play.label)
            asked[play.name] = outputs["total"]
        else:
            asked |= {f"{play.name}.{name}": output for name, output in outputs.items()}
            asked[play.name] = Apply(P.ANSWER, list(outputs.values()), answer)
        if play.times:
            self.statistics.note_let(play.name)
            return Draw(play, [*arguments, self.versions.now(play.times)], supply, asked)
        draw = Draw(play, arguments, supply, asked)
        self.statistics.note_draw(draw, is_certain and not play.stands_in)
        return draw


def _find_varying(instructions: Sequence[Instruction], varying: set[str], is_chance: bool) -> None:
    """Adds the variables that depend on the dice. With `is_chance`, all that are set do."""
    for instr in instructions:
        match instr:
            case Let():
                if is_chance or not varying.isdisjoint(instr.reads):
                    varying.add(instr.name)
            case Draw():
                varying.update(instr.asked)
            case Fork():
                tested = [name for test, _ in instr.arms if test for name in test.reads]
                by_chance = is_chance or not varying.isdisjoint(tested)
                if by_chance:
                    varying.update(instr.sets)
                for _, arm in instr.arms:
                    _find_varying(arm, varying, by_chance)
            case Repeat():
                varying.update(instr.carried, instr.sets)
                _find_varying(instr.body, varying, False)
            case Guard() | Reward() | Jump():
                pass
