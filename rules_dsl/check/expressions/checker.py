"""Checks an expression: names, members and text here, and the rest in the sibling modules.

`expected` is the type that the context calls for. It only resolves members and quoted words: a
caller that needs exactly that type converts the result.
"""

from collections.abc import Sequence
from dataclasses import replace

from rules_dsl.basics.diagnostics import Abandon, Label, did_you_mean
from rules_dsl.basics.edits import Hint, change, write
from rules_dsl.basics.source import Span
from rules_dsl.check.expressions import calls, operators
from rules_dsl.check.expressions.base import BaseChecker
from rules_dsl.check.expressions.conversion import quoted, require_present, template
from rules_dsl.check.expressions.expected import expected_set, innermost
from rules_dsl.check.expressions.fields import check_field
from rules_dsl.check.expressions.hints import hint_for_all_members
from rules_dsl.check.expressions.items import bare_name, faces_named, item_with
from rules_dsl.check.expressions.literals import literal_const
from rules_dsl.check.lints.readings import ancestors
from rules_dsl.check.lints.readings.dice import check_kept_explosions, frame_at, keeps_explosions
from rules_dsl.check.lints.readings.text import check_inserted
from rules_dsl.check.symbols.mentions import Mention
from rules_dsl.check.symbols.scope import Binding, OwnRow, path_of
from rules_dsl.check.symbols.unknown_names import name_hint
from rules_dsl.check.trees import amount_unit
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Const, Expr, ValueRef
from rules_dsl.model.types import BROKEN, TEXT, Answer, Maybe, Type
from rules_dsl.runtime import Dice, member_key
from rules_dsl.syntax import tree
from rules_dsl.syntax.pipes import column_name
from rules_dsl.syntax.vocabulary import SET_KINDS


class Checker(BaseChecker):
    def _check(self, node: tree.Expr, expected: Type | None) -> Expr:
        match node:
            case tree.Missing():
                raise Abandon
            case tree.Atom():
                self._check_product(node)
                const = literal_const(self.context, node.value, node.span.text, node.span)
                if isinstance(node.value, Dice) and keeps_explosions(node.value):
                    frame = frame_at(self.context, node)
                    check_kept_explosions(self.context, node.value, node.span, frame)
                return const
            case tree.Name():
                return self._name(node)
            case tree.MemberName():
                return self._member(node.text, node.span, expected_set(expected))
            case tree.Text():
                return self._text(node, expected)
            case tree.Dot():
                return self._dot(node)
            case tree.Operation():
                return operators.check(self, node, expected)
            case tree.Call():
                return calls.check(self, node, expected)

    def _check_product(self, node: tree.Atom) -> None:
        """Reports `2x` and `3 Torch`, since a word after a number is a unit."""
        word = amount_unit(node)
        if word in self.context.units.measure_of:
            return
        if word and member_key(word) in self.context.members.by_key and word[0].isupper():
            hint = f"In a list, write `{node.span.text.removesuffix(word).strip()} × {word}`."
            raise self.report("unknown-name", node.span, f"`{word}` is a member, not a unit", hint)
        if word in self.scope.names:
            hint = f"To multiply, write `{node.span.text.removesuffix(word).strip()} * {word}`."
            raise self.report("unknown-name", node.span, f"`{word}` is a name, not a unit", hint)

    def _narrow(self, expr: Expr) -> Expr:
        if expr.type is BROKEN:
            raise Abandon
        if isinstance(expr.type, Maybe) and path_of(expr) in self.scope.present:
            return replace(expr, type=expr.type.inner)
        return expr

    def _local(self, name: str, binding: Binding, at: Span) -> Expr:
        self.scope.read.add(name)
        if binding.partial and not binding.is_output and binding.expr.type is not BROKEN:
            hint = "Set it in every branch, with an `else`, or use it inside its branch."
            also = [Label(binding.span, "set here")]
            raise self.report("unknown-name", at, f"`{name}` is not always set", hint, also=also)
        expr = self._narrow(binding.expr)
        self.context.mentions.append(Mention(at, expr.type, binding.span))
        return expr

    def _name(self, node: tree.Name) -> Expr:
        name, context = node.text, self.context
        if self.scope.items and (of_item := bare_name(self, node)):
            return self._narrow(of_item)
        if binding := self.scope.names.get(name):
            return self._local(name, binding, node.span)
        if row := self._own_row(node):
            if row.member:
                return row.member
            hint = "Name a column after it, as in `it.price`."
            raise self.report("type", node.span, "`it` is this whole row, and not one value", hint)
        kind = context.declarations.kind_of(name)
        if faces := faces_named(context, node):
            if faces.kind == "deck":
                return ValueRef(name, faces.const.type, faces.const)
            hint = f"Write `roll face = {name}`, or `pool faces = 3 times {name}`."
            if any(isinstance(outer, tree.Call) for outer in ancestors(context, node)):
                hint = f"Keep its faces with `pool faces = 3 times {name}`, and read those."
            raise self.report("dice", node.span, f"`{name}` is a die, and can only be rolled", hint)
        if kind == "value":
            const = context.declarations.resolve(name, node.span, model.Value).const
            context.mentions.of_declaration(node, const.type)
            return self._narrow(ValueRef(name, const.type, const))
        if kind:
            example = next(iter(context.members.of.get(name, {}).values()), None)
            hint = f"Call it with its inputs: `{name}(…)`."
            if kind == "random":
                hint = f"Roll on it in a step of its own, as in `found = {name}()`."
            if example or kind == "measure":
                hint = "Use an amount."
                if example:
                    hint = f"Use one of its members, such as `{example}`."
                hint += f" To take it as an input, add `{name}` to the inputs."
                hint = hint_for_all_members(context, node) or hint
            what = "`random` table" if kind == "random" else f"`{kind}`"
            raise self.report("type", node.span, f"`{name}` is a {what}, not a value", hint)
        message = f"nothing is named `{name}` here"
        raise self.report("unknown-name", node.span, message, name_hint(context, self.scope, name))

    def _own_row(self, node: tree.Name) -> OwnRow | None:
        """The row that `it` stands for in a cell, unless anything else has that name."""
        scope = self.scope
        is_free = not (
            scope.items or "it" in scope.names or "it" in self.context.declarations.nodes
        )
        return scope.row if node.text == "it" and is_free else None

    def _member(self, written: str, at: Span, set_name: str | None) -> Const:
        members, name = self.context.members, column_name(written)
        is_unknown = not set_name and member_key(written) not in members.by_key
        if is_unknown and (name in self.scope.names or item_with(self, name)):
            message = f"`{written}` starts with a capital, which a name cannot"
            raise self.report("unknown-name", at, message, write(name))
        found = members.find(written, set_name, at) if set_name else members.only(written, at)
        # A record's cell may read another, before the record has a type.
        is_own = found.set in members.in_progress
        const = Const(found, members.type_of(found.set)) if is_own else members.const(found, at)
        self.context.mentions.append(Mention(at, const.type, members.spans[found], found.set))
        return const

    def _text(self, node: tree.Text, expected: Type | None) -> Expr:
        plain = node.plain
        if plain is None:
            inserted = self.check_each(tree.children(node))
            for value, at in zip(inserted, tree.children(node), strict=True):
                check_inserted(self.context, value.type, at)
            values = iter(inserted)
            parts = tuple(p if isinstance(p, str) else next(values) for p in node.parts)
            return template(parts)
        if set_name := expected_set(expected):
            return self._member(plain, node.span, set_name)
        members = self.context.members.by_key.get(member_key(plain))
        if members and (expected is None or innermost(expected) is not TEXT):
            text = node.span.text
            member, words = f"{members[0].set}.{text}", f"text({text})"
            hint = Hint(f"Write `{member}` for the member, or `{words}` for text.", member, words)
            message = f"`{text}` could be text or a member of `{members[0].set}`"
            if not all(self.context.declarations.is_of_base(m.set, node.span) for m in members):
                raise self.report("ambiguous", node.span, message, hint)
            keeping = change(node.span, words)._replace(other_reading=f"Write `{member}`.")
            self.report("ambiguous", node.span, message, Hint(hint, member, keeping))
        return Const(plain, TEXT)

    def _dot(self, node: tree.Dot) -> Expr:
        if isinstance(node.part, tree.MemberName):
            return self._selected(node, node.part)
        parts, root = [node.part], node.base
        while isinstance(root, tree.Dot) and isinstance(root.part, tree.Name):
            parts.insert(0, root.part)
            root = root.base
        base, span = self._dotted_local(root, parts)
        while parts:
            require_present(self.context, base, span)
            # A called rule's roll has a dot in its own name, so try the longest name first.
            fields = base.type.fields if isinstance(base.type, Answer) else {}
            length = next((n for n in range(len(parts), 1, -1) if _joined(parts[:n]) in fields), 1)
            part = tree.Name(parts[0].span.through(parts[length - 1].span), _joined(parts[:length]))
            base = self._narrow(check_field(self.context, base, span, part))
            span, parts = span.through(part.span), parts[length:]
        return base

    def _dotted_local(self, root: tree.Expr, parts: list[tree.Name]) -> tuple[Expr, Span]:
        """Checks the root of a dotted path. A called rule's roll takes its name off `parts`."""
        if isinstance(root, tree.Name) and (row := self._own_row(root)):
            column = parts.pop(0)
            return self._narrow(row.cell(column)), root.span.through(column.span)
        if isinstance(root, tree.Name):
            whole = self.scope.names.get(root.text)
            if not (whole and isinstance(whole.expr.type, Answer) and not whole.partial):
                for length in range(len(parts), 0, -1):
                    name = _joined([root, *parts[:length]])
                    if binding := self.scope.names.get(name):
                        span = root.span.through(parts[length - 1].span)
                        del parts[:length]
                        return self._local(name, binding, span), span
        if isinstance(root, tree.Text) and root.plain is not None:
            return self._member(root.plain, root.span, None), root.span  # text has no columns
        return self.check(root), root.span

    def _selected(self, node: tree.Dot, member: tree.MemberName) -> Expr:
        base, declarations = node.base, self.context.declarations
        if isinstance(base, tree.Name) and declarations.kind_of(base.text) in SET_KINDS:
            self.context.mentions.of_declaration(base, None)
            return self._member(member.text, member.span, base.text)
        hint = f"Columns are named in lower case: `.{member.text.lower().replace(' ', '_')}`."
        message = f"`{member.span.text}` starts with a capital, which a name cannot"
        if isinstance(base, tree.Name) and base.text not in self.scope.names:
            hint = did_you_mean(base.text, self.context.members.of, hint)
            message = f"{quoted(base.span)} is not a set, so `.{member.span.text}` selects nothing"
        raise self.report("unknown-name", node.span, message, hint)


def _joined(parts: Sequence[tree.Name]) -> str:
    return ".".join(part.text for part in parts)
