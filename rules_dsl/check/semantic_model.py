"""Answers an editor's questions about a ruleset that may be half typed, by asking the checker."""

from collections.abc import Sequence
from contextlib import suppress

from rules_dsl.basics.diagnostics import Abandon, RulesError
from rules_dsl.basics.source import Span
from rules_dsl.check.expressions.constants import constant
from rules_dsl.check.expressions.inputs import check_inputs
from rules_dsl.check.steps.decisions import scope_of_an_aim
from rules_dsl.check.steps.fresh_dice import QuestionChecker
from rules_dsl.check.symbols.context import Context
from rules_dsl.check.symbols.mentions import Mention, ScopeMap, Site, file_of
from rules_dsl.check.symbols.scope import Scope
from rules_dsl.check.trees import is_operation
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import locals_in
from rules_dsl.model.types import Type
from rules_dsl.syntax import tree


class SemanticModel:
    """The checker's state after a check that recovers from errors and shows none of them.

    `nodes` are the named declarations in force, and `checked` those that have no mistake.
    """

    def __init__(self, context: Context, draft: model.Ruleset) -> None:
        self.context, self.checked, self._scope_map = context, draft.by_name, context.scope_map
        self.nodes = {name: node for name, node in context.declarations.nodes.items() if name}
        self._types = {(file_of(m.span), m.span.start): m.type for m in context.mentions}

    def type_at(self, name: Span) -> Type | None:
        return self._types.get((file_of(name), name.start))

    def inputs(self, node: tree.Declaration | None) -> tuple[tuple[model.Input, ...], Scope]:
        """The inputs and their scope, even if the rest of the declaration is too faulty."""
        return check_inputs(self.context, tree.inputs_of(node))

    def parameters(self, name: str) -> dict[str, Type]:
        """What a call of this name takes: inputs, or the columns of a record."""
        item = self.checked.get(name)
        if isinstance(item, model.RecordTable):
            return item.type.fields
        inputs = model.inputs_of(item) if item else self.inputs(self.nodes.get(name))[0]
        return {given.name: given.type for given in inputs}

    def scope_at(self, line: Span, declaration: Span) -> Scope | None:
        """The scope at this line, or at the nearest line above it that the checker reached."""
        file, scopes = file_of(line), self._scope_map.scopes
        above = range(line.line, declaration.line, -1)
        return next((scopes[file, number] for number in above if (file, number) in scopes), None)

    def scope_of_an_aim(self, called: str) -> Scope:
        rule = self.checked.get(called)
        return scope_of_an_aim(rule) if isinstance(rule, model.Rule) else Scope()

    def site(self, path: Sequence[tree.Expr], scope: Scope) -> Site:
        """The scope and expected type of the last expression. Each is a child of the one before."""
        scope_map = self.context.scope_map = ScopeMap()
        site = Site(scope, self._scope_map.expected_at(path[0].span))
        for parent, node in zip([None, *path], path, strict=False):
            if parent:
                site = Site(site.scope, self._wanted_by(parent, node))
            # A mistake can stop the checker before it comes to this part.
            if node not in scope_map.sites:
                self.check(node, site)
            site = scope_map.sites.get(node, site)
        return site

    def check(self, node: tree.Expr, site: Site) -> tuple[Type | None, list[Mention]]:
        """The type of an expression, and the names that were found in it."""
        mentions, type = self.context.mentions, None
        first = len(mentions)
        if not is_operation(node, "times"):
            with suppress(Abandon, RulesError):
                type = QuestionChecker(self.context, site.scope).check(node, site.expected).type
        found, mentions[first:] = mentions[first:], []
        return type, found

    def value_of(self, node: tree.Expr, site: Site) -> object:
        """The value of a constant expression, or None for any other."""
        with suppress(Abandon, RulesError):
            checked = QuestionChecker(self.context, site.scope).check(node, site.expected)
            if not locals_in(checked):
                return constant(self.context, checked, node.span).value
        return None

    def _wanted_by(self, parent: tree.Expr, node: tree.Expr) -> Type | None:
        if not isinstance(parent, tree.Call):
            return None
        at, types = tree.children(parent).index(node), self.parameters(parent.name.text)
        if name := parent.arguments[at].name:
            return types.get(name.text)
        if isinstance(record := self.checked.get(parent.name.text), model.RecordTable):
            return None if at else record.type
        return next(iter(list(types.values())[at:]), None)
