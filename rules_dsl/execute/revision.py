"""An engine that follows a game from one variant to the next, and makes anew only what differs."""

from collections.abc import Collection

from rules_dsl.basics.graphs import reachable
from rules_dsl.basics.limits import deep_recursion
from rules_dsl.codegen.python.module import cores_alone
from rules_dsl.execute.engine import Engine, needed_for
from rules_dsl.model import ruleset as model
from rules_dsl.model.overrides import Figure
from rules_dsl.model.ruleset import Declaration, Ruleset
from rules_dsl.model.variants import interface_of


class RevisableEngine(Engine):
    """It has only what `callees` need. `revisions` counts the times that its plans were dropped."""

    def __init__(self, ruleset: Ruleset, callees: Collection[str]) -> None:
        super().__init__(needed_for(ruleset, *callees), tabulates=False)
        self.callees, self.revisions = callees, 0

    def following(self, variant: Ruleset) -> "RevisableEngine":
        """This engine after a revision or, if that will not do, a new one."""
        before, after = self.ruleset.by_name, variant.by_name
        pairs = [(was, after[name]) for name, was in before.items() if after[name] is not was]
        if not pairs:
            return self
        with deep_recursion():
            may_follow = not self.added and all(_may_follow(*pair) for pair in pairs)
            is_revised = may_follow and self._revise(pairs)
        return self if is_revised else RevisableEngine(variant, self.callees)

    def has_read(self, cell: Figure) -> bool:
        """Whether this process has read that cell of a set, which its member then caches."""
        name = cell.declaration
        if name not in self.names.members or name in self.plan.dealt_sets:
            return True
        member = self.class_of(name)[self.names.members[name][cell.row]]
        return self.names.fields[name][cell.column] in vars(member)

    def _revise(self, pairs: list[tuple[Declaration, Declaration]]) -> bool:
        fresh = {now.head.name: now for _, now in pairs}
        self.ruleset = self.lowering.ruleset = self.ruleset.with_declarations(fresh)
        for was, now in pairs:
            self._set_data(was, now)
        functions = [
            now.head.name
            for was, now in pairs
            if model.is_callable(now) and not _same_keys(was, now)
        ]
        if functions and not self._set_functions(functions):
            return False
        # The plan of a question holds the steps of rules and formulas, and which cards are alike.
        planned = {n for n in functions if isinstance(fresh[n], model.Rule | model.Formula)}
        if self.plan.dealt_sets or planned:
            functions, callees = list(self.plan.functions), self.lowering.work.callees
            kept = {n for n in functions if planned.isdisjoint(reachable([n], callees))}
            kept = set() if self.plan.dealt_sets else kept
            self.programs = {key: each for key, each in self.programs.items() if key[0] in kept}
            self.revisions += 1
        return True

    def _set_data(self, was: Declaration, now: Declaration) -> None:
        name, faces = now.head.name, model.faces_of(now)
        if const := now.const if isinstance(now, model.Value) else faces and faces.const:
            self.globals[self.names.values[name]] = self.from_model(const.value, const.type)
        if isinstance(now, model.RecordTable):
            for preset, identifier in self.names.presets[name].items():
                block = self.from_model(now.type.preset(preset), now.type)
                setattr(self.class_of(name), identifier, block)
        elif isinstance(now, model.NamedSet) and isinstance(was, model.NamedSet):
            for column in now.columns:
                cells = zip(
                    now.members, was.cells[column.name], now.cells[column.name], strict=True
                )
                for member, old, new in cells:
                    if old != new:
                        cache = vars(self.from_model(member, now.type))
                        cache[self.names.fields[name][column.name]] = self.from_model(
                            new, column.type
                        )

    def _set_functions(self, names: list[str]) -> bool:
        if not self.lowering.revise(names):
            return False
        self.plan = self.names.plan = self.lowering.plan()
        cores = {self.names.core(name): self.core(name) for name in names}
        self._run_borrowing(cores_alone(self.names, names))
        for name, core in cores.items():  # plans hold the function itself
            core.__code__, self.globals[name] = self.globals[name].__code__, core
        return True


def _may_follow(was: Declaration, now: Declaration) -> bool:
    """Whether the classes of the engine, and all that calls this, can stay as they are."""
    return not isinstance(now, model.RandomTable) and interface_of(was) == interface_of(now)


def _same_keys(was: Declaration, now: Declaration) -> bool:
    """Whether both are bands with the same ranges."""
    if not (isinstance(was, model.NamedSet) and isinstance(now, model.NamedSet)):
        return False
    return was.cells[was.columns[0].name] == now.cells[now.columns[0].name]
