"""SSA renaming: each value of a changing variable gets a name, so instructions can be reordered."""

from collections.abc import Sequence

from rules_dsl.basics.source import Span
from rules_dsl.lower.operations import Expr, Variable, substituted
from rules_dsl.model.types import Type
from rules_dsl.odds.plan.instructions import Instruction, Let


class SsaRenamer:
    """`current` has the name that each changing variable goes by at this point."""

    def __init__(self) -> None:
        self.current: dict[str, str] = {}
        self._types: dict[str, Type] = {}
        self._made = 0

    def start(self, name: str, type: Type) -> None:
        self.current[name], self._types[name] = name, type

    def fresh(self, name: str) -> str:
        self._made += 1
        return f"{name} #{self._made}"

    def renew(self, name: str) -> str:
        self.current[name] = self.fresh(name)
        return self.current[name]

    def variable(self, name: str) -> Variable:
        """The variable under its original name."""
        return Variable(name, self._types[name])

    def now(self, expr: Expr) -> Expr:
        if self.current.keys().isdisjoint(expr.reads):
            return expr
        return substituted(expr, self._renamed)

    def _renamed(self, read: Variable) -> Variable:
        return (
            Variable(self.current[read.name], read.type, read.risk)
            if read.name in self.current
            else read
        )

    def join(self, at: Span, ends: Sequence[tuple[list[Instruction], dict[str, str]]]) -> None:
        """Merges the arms of a fork. Copies at the end of each arm stand for phi functions."""
        self.current = {}
        for name in {name: None for _, versions in ends for name in versions}:
            found = {versions[name] for _, versions in ends if name in versions}
            self.current[name] = found.pop() if len(found) == 1 else self.fresh(name)
            for instructions, versions in ends:
                if versions.get(name, self.current[name]) != self.current[name]:
                    instructions.append(
                        Let(at, self.current[name], Variable(versions[name], self._types[name]))
                    )
