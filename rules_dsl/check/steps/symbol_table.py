"""The names, outputs and rolls of one rule, collected while its steps are checked."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rules_dsl.basics.diagnostics import Label
from rules_dsl.basics.edits import Hint
from rules_dsl.basics.source import Span
from rules_dsl.check.expressions.conversion import unify
from rules_dsl.check.lints.surprises import warn_of_hidden_value
from rules_dsl.check.steps.loops import sets_items
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.mentions import Mention
from rules_dsl.check.symbols.scope import Binding, Scope
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Local
from rules_dsl.model.types import BROKEN, Type, describe, maybe
from rules_dsl.syntax import tree

_TAKING = ("for", "pick", "choose")


class SymbolTable:
    """`rolled_texts` names the tracked texts that are assigned text from a random table."""

    def __init__(self, context: Context, rule: tree.Rule, rolled_texts: set[str]) -> None:
        self.context, self.report, self.rolled_texts = context, context.report, rolled_texts
        self.rule = rule
        self.outputs: dict[str, Type] = {}
        self.rolls: dict[str, Type] = {}
        self.repeated: set[str] = set()
        self.decisions: set[str] = set()
        self.locals: dict[str, Type] = {}
        self.working: set[str] = set()
        self._first_set: dict[str, Span] = {}
        self._first_rolled: dict[str, Span] = {}
        self.written = {given.name.text for given in rule.inputs} | _names_in(rule.steps, True)
        self._taken = _names_in(rule.steps, False)
        self.loop_locals = frozenset(_names_in(rule.steps, True) - self._taken)
        self._loops: list[dict[str, str]] = []
        taking = (p for _, p in tree.all_parts(rule.steps) if p.keyword in _TAKING)
        # Any other name may be that of an item, half typed, which the editor is to offer.
        self._no_items = self.written - {parts.declares.text for parts in taking if parts.declares}

    def sets_items(self, steps: Sequence[tree.Step]) -> bool:
        return sets_items(steps, self._no_items)

    @property
    def in_loop(self) -> bool:
        return bool(self._loops)

    @contextmanager
    def loop(self) -> Iterator[None]:
        self._loops.append({})
        try:
            yield
        finally:
            self._loops.pop()

    def own_name(self, written: str) -> str:
        """The unique name of a variable. Loops that use the same name get separate variables."""
        first, dot, rest = written.partition(".")
        if not self._loops:
            return written
        if first not in self._loops[-1]:
            own = first
            while own in self._taken or (own != first and own in self.written):
                own += "_"
            self._taken.add(own)
            self._loops[-1][first] = own
        return self._loops[-1][first] + dot + rest

    def introduce(self, name: tree.Name, type: Type, scope: Scope, keyword: str) -> None:
        """Binds the name of a step with this keyword. Raises Abandon if it is bound already."""
        if first := scope.names.get(name.text):
            where = " on some paths" if first.partial else ""
            message = f"`{name.text}` already has a value{where}"
            hint = _hint_for_a_second(keyword, name.text, bool(first.track))
            raise self.context.problems.duplicate(message, name.span, first.span, hint)
        self.bind(name.text, type, name.span, scope, keyword not in ("", "for"))
        warn_of_hidden_value(self.context, name)

    def give_up(self, name: tree.Name, scope: Scope, is_output: bool) -> None:
        """Binds the name of a faulty step as BROKEN, so that its uses report nothing more."""
        if name.text not in scope.names:
            self.bind(name.text, BROKEN, name.span, scope, is_output)

    def bind(self, written: str, type: Type, at: Span, scope: Scope, is_output: bool) -> None:
        name = self.own_name(written)
        earlier, first = self.locals.get(name, type), self._first_set.setdefault(name, at)
        shared = BROKEN if BROKEN in (earlier, type) else unify(earlier, type)
        also, leaves = [Label(first, "here")], is_output and not self.in_loop
        if shared is None:
            here, there = describe(type), describe(earlier)
            message = f"`{written}` is {here} in this branch, but {there} in another"
            self.report("type", at, message, "Give it one type, or use two names.", also=also)
        elif name in (self.working if leaves else self.outputs) and shared is not BROKEN:
            message = f"`{written}` is an output in one branch, and a working value in another"
            self.report("type", at, message, "Write `give` in both, or use two names.", also=also)
        self.locals[name] = shared or BROKEN
        if leaves:
            self.outputs[name] = self.locals[name]
        else:
            self.working.add(name)
        scope.names[written] = Binding(Local(name, type if shared else BROKEN), at, False, leaves)
        if "." not in written:
            self.context.mentions.append(Mention(at, type, at))

    def note_roll(
        self, label: str, type: Type, at: Span, is_repeated: bool = False, is_decision: bool = False
    ) -> None:
        first = self._first_rolled.setdefault(label, at)
        if label in self.rolls and is_decision != (label in self.decisions):
            message = f"`{label}` names both a roll and a decision"
            hint = "Each is supplied by its name, so use two names."
            self.report("duplicate", at, message, hint, also=[Label(first, "here")])
            return
        self.decisions.update([label] * is_decision)
        if self.in_loop or is_repeated:
            self.repeated.add(label)
        if label in self.repeated and (earlier := self.rolls.get(label, type)) != type:
            verb = "is chosen as" if is_decision else "rolls"
            message = f"`{label}` {verb} {describe(type)} here, but {describe(earlier)} elsewhere"
            hint = "Real dice are supplied by the name of their roll, so use two names."
            if is_decision:
                hint = "Real decisions are supplied by their names, so use two."
            self.report("type", at, message, hint, also=[Label(first, "here")])
        self.rolls[label] = type

    def joined(self, name: str, bindings: list[Binding], paths: int) -> Binding:
        """Merges the bindings of a name at the end of a branch with this many paths."""
        partial = len(bindings) < paths or any(binding.partial for binding in bindings)
        first, type = bindings[0], bindings[0].expr.type
        for binding in bindings:
            type = unify(type, binding.expr.type) or BROKEN
            if binding.track != first.track and type is not BROKEN:
                message = f"`{name}` is not tracked alike in every branch"
                hint = "Track it once above the `if`, and `set` it in the branches."
                self.report("type", binding.span, message, hint, also=[Label(first.span, "here")])
                type = BROKEN
        local = Local(self.own_name(name), maybe(type) if partial else type)
        ties = tuple({items: None for binding in bindings for items in binding.ties})
        return first._replace(expr=local, partial=partial, texts=None, ties=ties)


def faulty_steps(callee: object) -> list[str]:
    """The names whose steps have a mistake, so that what they roll and give is unknown."""
    steps = callee.locals if isinstance(callee, model.Rule) else {}
    return [name for name, type in steps.items() if type is BROKEN]


def _hint_for_a_second(keyword: str, name: str, is_tracked: bool) -> str:
    if keyword == "for":
        return f"Give the item a name of its own, such as `each_{name}`."
    if is_tracked and keyword == "give":
        return f"A tracked value is an output already. To change it, write `set {name} = …`."
    if is_tracked and keyword in ("roll", "pool", "choose"):
        what = "decision" if keyword == "choose" else "roll"
        return f"Give the {what} a name of its own, and then write `set {name} = …`."
    if is_tracked:
        return Hint(f"To change it, write `set {name} = …`.", None if keyword else f"set {name}")
    if keyword == "track":
        return f"Track it under a name of its own, such as `{name}_now`."
    return (
        f"A name is set once. Give this one its own, such as `new_{name}`. "
        "A value that changes starts with `track`, and changes with `set`."
    )


def _names_in(steps: Sequence[tree.Step], into_loops: bool) -> set[str]:
    return {p.declares.text for _, p in tree.all_parts(steps, into_loops) if p.declares}
