"""Reads the cells of a random table that hold braces."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from rules_dsl.basics.diagnostics import Abandon, did_you_mean
from rules_dsl.basics.edits import write
from rules_dsl.check.expressions.calls import check_arguments
from rules_dsl.check.expressions.checker import Checker
from rules_dsl.check.expressions.constants import constant, require_within
from rules_dsl.check.expressions.conversion import promote, quoted, require_one_value
from rules_dsl.check.expressions.inputs import check_inputs
from rules_dsl.check.expressions.items import check_where, is_local, values_of
from rules_dsl.check.lints.surprises import warn_of_emphasis
from rules_dsl.check.symbols.scope import OwnRow
from rules_dsl.check.symbols.unknown_names import require_known
from rules_dsl.check.tables.totals import every_value
from rules_dsl.check.trees import is_operation
from rules_dsl.model import functions as F
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Const, Expr, Field, Op, Pick, locals_in, operands_of
from rules_dsl.model.rolls import span_of
from rules_dsl.model.types import BRACES, BROKEN, CODE, DICE, NONE, TEXT, WHOLE, Type, maybe
from rules_dsl.model.writing import write_const
from rules_dsl.runtime import Dice, DiceTerm
from rules_dsl.syntax import cells, tree
from rules_dsl.syntax.grammar import parse_text
from rules_dsl.syntax.printed import ORDINAL, without_marks
from rules_dsl.syntax.vocabulary import SET_KINDS

_TENS_AND_ONES = DiceTerm(1, 6, times=10), DiceTerm(1, 6)


def has_keys(table: tree.PipeTable) -> bool:
    """Whether the first column holds totals. One mistyped key does not make it text."""
    keys = sum(_is_key(row[0]) for row in table.rows)
    return len(table.headers) > 1 and 2 * keys >= len(table.rows)


def _is_key(cell: tree.Cell) -> bool:
    text = ORDINAL.sub("", without_marks(cell.text)).rstrip(".")
    values = [cells.literal(part) or cells.numeric_range(part) for part in cells.list_items(text)]
    return text.lower() in ("any", "otherwise") or all(map(_is_total, values))


def _is_total(value: object) -> bool:
    has_unit = isinstance(value, tree.Amount) and value.unit
    return not (value is None or isinstance(value, bool | Dice) or has_unit)


def value_headers(table: tree.PipeTable) -> tuple[tree.Header, ...]:
    return table.headers[1:] if has_keys(table) else table.headers


def with_table_dice(node: tree.Expr) -> tree.Expr:
    """In a random table, `d%` is `d100`, and `d66` two d6 that are read as tens and ones."""
    if isinstance(node, tree.Operation):
        return replace(node, operands=tuple(map(with_table_dice, node.operands)))
    if not (isinstance(node, tree.Atom) and isinstance(node.value, Dice)):
        return node
    terms: list[DiceTerm] = []
    for term in node.value.terms:
        if term._replace(times=1) == DiceTerm(1, 66):
            terms += [die._replace(times=die.times * term.times) for die in _TENS_AND_ONES]
        else:
            terms.append(term._replace(mark="") if term.mark == "%" else term)
    return tree.Atom(node.span, Dice(tuple(terms), node.value.modifier))


def as_dice(checker: Checker, expr: Expr, node: tree.Expr) -> Expr:
    """A die code as the dice that it counts. Anything else stays as it is."""
    if expr.type is not CODE:
        return expr
    die = checker.context.die_for_code(node.span)
    thrown = Op(F.DICE, (Field(expr, "dice", WHOLE), Const(die, WHOLE)), DICE)
    return Op("+", (thrown, promote(Field(expr, "pips", WHOLE), DICE)), DICE)


def read_column(
    checker: Checker,
    inputs: Sequence[model.Input],
    header: tree.Header,
    column: Sequence[tree.Cell],
    own_row: Callable[[int], OwnRow],
) -> tuple[model.Column, list[Expr]]:
    """Reads a column with braces. Its type is BRACES if any cell rolls, and otherwise TEXT."""
    if header.type and header.type.span.text.rstrip("? ") != "text":
        message = f"`{header.text}` has braces in it, so it is text"
        checker.report("type", header.type.span, message, "Remove this type, or the braces.")
    warn_of_emphasis(checker.context, header, column)
    read: list[list[Expr]] = []
    for row, cell in enumerate(column):
        in_row = Checker(checker.context, replace(checker.scope, row=own_row(row)))
        with suppress(Abandon):
            read.append(
                [] if cells.is_empty(cells.plain(cell.text)) else _parts(in_row, inputs, cell)
            )
    if len(read) < len(column):
        return model.Column(header.name, header.text, BROKEN), [Const(None, BROKEN)] * len(column)
    rolls = any(part.type in (DICE, BRACES) for parts in read for part in parts)
    type: Type = BRACES if rolls else TEXT
    values = [_cell(parts, type) if parts else Const(None, NONE) for parts in read]
    type = type if all(read) else maybe(type)
    return model.Column(header.name, header.text, type, None, header.hidden), values


def _cell(parts: list[Expr], type: Type) -> Expr:
    texts = [part.value for part in parts if isinstance(part, Const) and part.type is TEXT]
    if len(texts) < len(parts):
        return Op("braces", tuple(parts), type)
    text = Const("".join(texts), TEXT)
    return Op("braces", (text,), type) if type is BRACES else text


def _parts(checker: Checker, inputs: Sequence[model.Input], cell: tree.Cell) -> list[Expr]:
    pieces = parse_text(cell.span, checker.context.problems, start="braces")
    return [
        Const(piece.replace("\\|", "|"), TEXT)
        if isinstance(piece, str)
        else _part(checker, inputs, piece)
        for piece in pieces
    ]


def _part(checker: Checker, inputs: Sequence[model.Input], node: tree.Expr) -> Expr:
    if is_operation(node, "times", "different"):
        number, table = _value(checker, node.operands[0]), node.operands[1]
        if number.type not in (WHOLE, DICE):
            message = f"{quoted(node.operands[0].span)} is neither a whole number nor dice"
            raise checker.report("type", node.span, message, "Write it as in `{1d3 times loot}`.")
        if (pick := _pick(checker, table) or _one_of(checker, table)) is None:
            raise _unknown_table(checker, table)
        if node.operator == "times":
            return Op("times", (number, pick), BRACES)
        _require_enough_rows(checker, inputs, node, number, pick)
        return Op("different", (number, pick), BRACES)
    if pick := _pick(checker, node) or _one_of(checker, node):
        return pick
    if isinstance(node, tree.Atom) and isinstance(node.value, tree.Amount):
        name, context = node.value.unit, checker.context
        if (
            name in context.declarations.names_of("random", *SET_KINDS)
            and name not in context.units.measure_of
        ):
            hint: str = write(f"{node.span.text.removesuffix(name).strip()} times {name}")
            raise checker.report("type", node.span, "picks are counted with `times`", hint)
    if _is_choice_of_words(checker, node):
        hint = "Make the words the rows of a `random` table of one column, and name that here."
        raise checker.report("unknown-name", node.span, "braces cannot pick among words", hint)
    root = node.base if isinstance(node, tree.Dot) else node
    if isinstance(root, tree.Name) and root.text not in checker.scope.names:
        kind = checker.context.declarations.kind_of(root.text)
        if kind != "value" and kind not in SET_KINDS and (kind or root.text != "it"):
            raise _unknown_table(checker, root)
    value = _value(checker, node)
    message = "braces hold one value, not a whole row"
    require_one_value(checker.context, value.type, node.span, message)
    if isinstance(value, Const) and value.type is not DICE:
        return Const(write_const(value), TEXT)
    return value


def _require_enough_rows(
    checker: Checker, inputs: Sequence[model.Input], node: tree.Operation, number: Expr, pick: Expr
) -> None:
    at, source = (operand.span for operand in node.operands)
    if isinstance(pick, Pick):
        table = checker.context.declarations.nodes[pick.name]
        assert isinstance(table, tree.RandomTable)
        rows, what = len(table.table.rows), f"rows of `{pick.name}`"
    else:
        choices = every_value(checker.context, operands_of(pick, "one_of")[1], inputs, source)
        if choices is None:
            hint = "Give each input that it reads a range, or write `times` to allow repeats."
            raise checker.report("dice", source, "it is unclear how many of these there are", hint)
        rows, what = min(map(len, choices), default=0), f"in {quoted(source)}"
    counts = every_value(checker.context, number, inputs, at)
    highest = [span_of(n, None).high if isinstance(n, Dice) else n for n in counts or ()]
    if counts is None or any(most > rows for most in filter(None, highest)):
        message = f"{quoted(at)} can be more than the {rows} {what}"
        hint = f"Keep the count to {rows} at most, or write `times` to allow repeats."
        if counts is None:
            hint = f"Give each input that it reads a range, such as `1..{rows}`."
        raise checker.report("dice", at, message, hint)


def _is_choice_of_words(checker: Checker, node: tree.Expr) -> bool:
    """`{left or right}` and `{red/green/blue}`, where no word names anything."""
    if not is_operation(node, "or", "/"):
        return False
    known = (checker.scope.names, checker.context.declarations.nodes)
    return all(
        not any(part.text in names for names in known)
        if isinstance(part, tree.Name)
        else _is_choice_of_words(checker, part)
        for part in node.operands
    )


def _value(checker: Checker, node: tree.Expr) -> Expr:
    value = as_dice(checker, checker.check(with_table_dice(node)), node)
    return value if locals_in(value) else constant(checker.context, value, node.span)


def _pick(checker: Checker, node: tree.Expr) -> Pick | None:
    """The roll on a random table that the node names, if it names one.

    That table is not checked first, since tables may name one another.
    """
    context, part = checker.context, None
    if isinstance(node, tree.Dot) and isinstance(node.part, tree.Name):
        part, node = node.part, node.base
    if isinstance(node, tree.Name) and node.text not in checker.scope.names:
        node = tree.Call(node.span, node, ())
    if not isinstance(node, tree.Call) or context.declarations.kind_of(node.name.text) != "random":
        return None
    name, table = node.name.text, context.declarations.nodes[node.name.text]
    assert isinstance(table, tree.RandomTable)
    context.mentions.of_declaration(node.name, None)
    context.declarations.note_reading(name, None)
    if name not in context.random_tables:
        inputs = {given.name: given for given in check_inputs(context, table.inputs)[0]}
        context.random_tables[name] = inputs, [header.name for header in value_headers(table.table)]
    inputs, columns = context.random_tables[name]
    if part:
        require_known(context, part, columns, f"`{name}` has no column")
    arguments = []
    for given, value in check_arguments(checker, node, inputs):
        if not locals_in(value):
            value = constant(context, value, node.span)
            require_within(context, value, inputs[given].domain, node.span)
        arguments.append((given, value))
    return Pick(name, part.text if part else columns[0], tuple(arguments), BRACES)


def _one_of(checker: Checker, node: tree.Expr) -> Expr | None:
    """Any one member or preset, if the node names a set or a record, with or without `where`."""
    name, conditions = tree.unfiltered(node)
    if not (isinstance(name, tree.Name) and name.text in checker.context.members.of):
        return None
    if is_local(checker, name) or (name.text in checker.scope.names and not conditions):
        return None
    said = check_where(checker, node, each_once=True) if conditions else values_of(checker, name)
    items = said if locals_in(said) else constant(checker.context, said, node.span)
    if isinstance(items, Const) and not items.value:
        hint = "Widen its condition." if conditions else "Add a row to it."
        raise checker.report("type", node.span, f"{quoted(node.span)} has nothing to pick", hint)
    return Op("one_of", (said, items), BRACES)


def _unknown_table(checker: Checker, node: tree.Expr) -> Abandon:
    declarations, name = checker.context.declarations, node.span.text
    hint = f"Declare it, with `random {name}`. For a brace that is only text, write `{{{{`."
    if isinstance(node, tree.Atom) and isinstance(node.value, tree.Amount):
        hint = f"To multiply, write `* {name}`. After `times` comes the name of a random table."
    elif not name.isidentifier() or isinstance(node, tree.Atom):
        hint = "After `times` comes the name of a random table, as in `{1d3 times loot}`."
    elif kind := declarations.kind_of(name):
        hint = f"`{name}` is a `{kind}`. Braces roll on a `random` table, a set or a record."
    else:
        known = [*declarations.names_of("random", *SET_KINDS), *checker.scope.names]
        hint = did_you_mean(name, known, hint)
    message = f"no random table is named {quoted(node.span)}"
    return checker.report("unknown-name", node.span, message, hint)
