"""What an editor shows for the word under the cursor, as Markdown."""

import re
from collections.abc import Sequence
from typing import Any

from rules_dsl.basics.source import Span
from rules_dsl.basics.width import display_width, padded
from rules_dsl.check.tables.braces import with_table_dice
from rules_dsl.lsp.cells import item_at, trimmed
from rules_dsl.lsp.lookup import symbol_at
from rules_dsl.lsp.place import Place
from rules_dsl.lsp.symbols import Index, Symbol
from rules_dsl.model import ruleset as model
from rules_dsl.model import types
from rules_dsl.model.expressions import known
from rules_dsl.model.functions import BUILTINS
from rules_dsl.model.ruleset import PrintedCell
from rules_dsl.model.steps import Let, Roll, Step, all_parts
from rules_dsl.model.types import BROKEN, WHOLE, Answer, describe, spelling, strip_optional
from rules_dsl.model.writing import runs_of, write, write_rounded
from rules_dsl.runtime import Code, Dice, member_key
from rules_dsl.syntax import cells, tree, vocabulary
from rules_dsl.syntax.tree import Amount

_MARKS = re.compile(r"([\\`*_\[\]<>&~|#$])")
_KEYWORDS = vocabulary.EXPLAINED_WORDS | vocabulary.KEY_WORDS
_REPEATS = {
    "roll": "`rolled` takes a list for it, since a call can roll it many times.",
    "decision": "`chosen` takes a list for it, since a call can come to it many times.",
}
_MOST_ROWS = 12
_LONGEST_CODE = 800


def hover(place: Place) -> tuple[Span, str] | None:
    if found := symbol_at(place):
        span, symbol = found
        text = explain(place.index, symbol)
        if symbol.role == "function":
            call = place.path()[:-1]
            value = place.index.semantic_model.value_of(call[-1], place.site(call))
            text += "\n\n" + _odds(place.index, value)
        return span, text.rstrip()
    literals: list[tuple[Span, object]] = []
    if place.sort == "cell":
        spans = trimmed(place.cell), item_at(place)
        literals = [(span, cells.literal(cells.plain(span.text))) for span in spans]
    elif token := place.token():
        atom: tree.Expr = tree.Atom(token.span, token.value)
        if place.kind == "random" and (place.in_header or place.start == "braces"):
            atom = with_table_dice(atom)
        assert isinstance(atom, tree.Atom)
        literals = [(atom.span, atom.value)]
    for span, value in literals:
        if text := _literal(place.index, span, value):
            return span, text
    return None


def explain(index: Index, symbol: Symbol) -> str:
    return "\n\n".join(filter(None, _paragraphs(index, symbol)))


def summary(index: Index, symbol: Symbol) -> str:
    """A short description for a completion list, which is quick to make for many symbols."""
    if symbol.role == "declaration" and (item := index.checked.get(symbol.name)):
        return "\n\n".join(note.markdown for note in item.head.notes)
    return explain(index, symbol) if symbol.role in ("keyword", "type", "function") else ""


def type_of(symbol: Symbol) -> str:
    """The symbol's type as a file states it, or nothing if a mistake hides it."""
    type = symbol.type
    return "" if type is None or strip_optional(type) is BROKEN else spelling(type)


def _paragraphs(index: Index, symbol: Symbol) -> list[str]:
    name = symbol.name
    match symbol.role:
        case "keyword":
            return [_KEYWORDS.get(name, "")]
        case "type":
            return [vocabulary.TYPES.get(name, "")]
        case "function":
            return [_code(BUILTINS[name].usage), BUILTINS[name].meaning]
        case "declaration":
            return [_code(index.nodes[name].span.text), *_declaration(index, symbol)]
        case "member":
            return _member(index, symbol)
        case (
            "column"
            | "input"
            | "output"
            | "roll"
            | "decision"
            | "deciding step"
            | "working value"
            | "tracked value"
            | "loop value"
            | "picked item"
            | "row"
            | "file"
        ):
            pass
    stated = f"{name}: {type_of(symbol)}" if type_of(symbol) else name
    role = f"{'An' if symbol.role[0] in 'io' else 'A'} {symbol.role}"
    owner = f" of `{symbol.owner}`" if symbol.owner else ""
    if symbol.role == "column" and not symbol.owner:
        role = "A part of a die code"
    return [_code(stated), f"{role}{owner}.", *_part(index, symbol)]


def _declaration(index: Index, symbol: Symbol) -> list[str]:
    item = index.checked.get(symbol.name)
    if item is None:
        return []
    notes = [note.markdown for note in item.head.notes]
    match item:
        case model.Value(faces=model.Faces() as faces):
            rows = [(PrintedCell(f), PrintedCell(str(n))) for f, n in runs_of(faces.copies).items()]
            table = _table(["Face" if faces.kind == "die" else "Card", "Copies"], rows)
            return [*notes, table, _odds(index, faces.const.value) if faces.item is WHOLE else ""]
        case model.Value(const=const):
            what = describe(const.type)
            worth = f"{what[0].upper()}{what[1:]}: **{_escaped(write(const.value, const.type))}**"
            return [worth, _odds(index, const.value), *notes]
        case model.RandomTable():
            return [*notes, _table(item.rows.printed.headers, item.rows.printed.rows)]
        case model.Formula():
            return [*notes, _gives(type_of(symbol))]
        case model.NamedSet() | model.RecordTable():
            return [*notes, _table(item.printed.headers, item.printed.rows)]
        case model.Table():
            gives = [] if isinstance(item.type, Answer) else [_gives(type_of(symbol))]
            return [*notes, *gives, _table(item.printed.headers, item.printed.rows)]
        case model.Rule():
            outputs = (f"- `{s.name}`: {type_of(s) or '?'}" for s in index.parts(item.type))
            return [*notes, "Gives:\n" + "\n".join(outputs) if item.type.fields else ""]
        case (
            model.Section()
            | model.Prose()
            | model.Ruling()
            | model.Measure()
            | model.Example()
            | model.Chart()
            | model.Strategy()
            | model.Handout()
            | model.Play()
        ):
            return notes


def _gives(type: str) -> str:
    return f"Gives `{type}`." if type else ""


def _member(index: Index, symbol: Symbol) -> list[str]:
    item, title = index.checked.get(symbol.owner), f"**{_escaped(symbol.name)}**"
    key = member_key(symbol.name)
    if isinstance(item, model.RecordTable):
        step, values = "a preset of", item.type.presets[symbol.name]
    elif isinstance(item, model.NamedSet):
        rank = next(member.rank for member in item.members if member_key(member.name) == key)
        position = f"step {rank + 1:,} of {len(item.members):,} in"
        step = position if item.type.ordered else "a member of"
        values = tuple(item.cells[column.name][rank] for column in item.columns)
    else:
        return [f"{title}, a member of `{symbol.owner}`"]
    rows = [row for row in item.printed.rows if member_key(row[0].text) == key]
    facts = []
    for column, value, cell in zip(item.columns, values, rows[0][1:] if rows else (), strict=False):
        odds = _odds(index, value)
        odds = odds and f" ({odds[0].lower()}{odds[1:-1]})"
        facts.append(f"- {_escaped(column.header)}: {_escaped(cell.text) or '–'}{odds}")
    return [f"{title}, {step} `{symbol.owner}`", "\n".join(facts)]


def _part(index: Index, symbol: Symbol) -> list[str]:
    """Details of an input, a step's name or a column, from the declaration that owns it."""
    item = index.checked.get(symbol.owner)
    if item and symbol.role == "input":
        given = next((i for i in model.inputs_of(item) if i.name == symbol.name), None)
        domain, default = (given.domain, given.default) if given else (None, None)
        facts = [f"It allows {_escaped(domain.text)}."] if domain else []
        if default and default.type is not BROKEN:
            written = default.text or write(default.value, default.type)
            facts.append(f"Its default is {_escaped(written)}.")
        return [" ".join(facts)]
    if isinstance(item, model.Rule):
        steps = _steps_that_set(item, symbol)
        lines = [step.span.text for step in steps if hasattr(step, "span")]
        return [
            _code("\n".join(lines)) if lines else "",
            _odds(index, _fixed_value(steps)),
            _REPEATS.get(symbol.role, "") if symbol.name in item.repeated else "",
        ]
    if isinstance(item, model.NamedSet | model.RecordTable):
        names = [column.name for column in item.columns]
        if symbol.name in names:
            at, printed = names.index(symbol.name) + 1, item.printed
            rows = [(row[0], row[at]) for row in printed.rows]
            return [_table((printed.headers[0], printed.headers[at]), rows)]
    return []


def _steps_that_set(rule: model.Rule, symbol: Symbol) -> list[Step]:
    """The steps that set the symbol. It is found by its line, as the model may rename it."""
    named = [(s, n) for s, parts in all_parts(rule.steps) for n in (parts.sets, parts.changes) if n]
    line = symbol.span.line if symbol.span else 0
    own = next((name for step, name in named if step.span.line == line), symbol.name)
    return [step for step, name in named if name == own]


def _fixed_value(steps: Sequence[object]) -> Any:
    """What a name is set to, or rolls, if that is the same on every path."""
    only = steps[0] if len(steps) == 1 else None
    if not isinstance(only, Roll | Let):
        return None
    const = known(only.dice if isinstance(only, Roll) else only.value)
    return const and const.value


def _literal(index: Index, span: Span, value: object) -> str:
    if isinstance(value, Dice | Code):
        what = "dice"
        if isinstance(value, Code):
            what = describe(types.CODE) + (f" of d{index.die}" if index.die else "")
        return f"**{_escaped(span.text)}**, {what}\n\n{_odds(index, value)}".strip()
    if isinstance(value, Amount) and (measure := index.measure(value.unit)):
        size = write(value.value * dict(measure.units)[value.unit], measure)
        same = "" if value.unit == measure.units[0][0] else f": {_escaped(size)}"
        return f"**{_escaped(span.text)}**, {describe(measure)}{same}"
    return ""


def _odds(index: Index, value: object) -> str:
    """The mean and range of dice, and of a code that rolls any."""
    if not isinstance(value, Dice | Code):
        return ""
    if isinstance(value, Code) and (index.die is None or value.dice < 1):
        return ""
    from rules_dsl.questions.outputs import dice_summary

    figures = dice_summary(value, index.die)
    if figures is None:
        return "Too large to work out here."
    is_percent = isinstance(value, Dice) and any(term.mark == "%" for term in value.terms)
    type = types.PERCENT if is_percent else types.NUMBER
    mean, lowest, highest = (write_rounded(figure, type) for figure in figures)
    about = "" if (figures[0] * 100).denominator == 1 else "about "
    return f"Mean {about}{mean}, from {lowest} to {highest}."


def _table(headers: Sequence[str], rows: Sequence[Sequence[model.PrintedCell]]) -> str:
    texts = [headers, *([cell.text for cell in row] for row in rows[:_MOST_ROWS])]
    # Editors in a terminal show the table's source, so that is aligned too.
    columns = [list(map(_escaped, column)) for column in zip(*texts, strict=True)]
    widths = [max(map(display_width, column)) for column in columns]
    lines = [f"| {' | '.join(map(padded, row, widths))} |" for row in zip(*columns, strict=True)]
    lines.insert(1, "".join(f"|{'-' * (width + 2)}" for width in widths) + "|")
    more = len(rows) - _MOST_ROWS
    return "\n".join(lines) + (f"\n\n… and {more:,} more" if more > 0 else "")


def _code(text: str) -> str:
    text = text if len(text) <= _LONGEST_CODE else text[:_LONGEST_CODE] + "…"
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}rules\n{text}\n{fence}"


def _escaped(text: str) -> str:
    return _MARKS.sub(r"\\\1", text)
