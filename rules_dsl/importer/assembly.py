"""Names the drafts, has the compiler check them, and traces its findings back to their cells."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple, NoReturn

from rules_dsl import compiler
from rules_dsl.basics.diagnostics import Diagnostic, Label, Problems, RulesError
from rules_dsl.basics.source import Source, Span
from rules_dsl.importer import spellings
from rules_dsl.importer.draft import Column, Draft
from rules_dsl.importer.grid import Findings, Section, brief
from rules_dsl.importer.kinds import drafts_of
from rules_dsl.importer.measures import Measures
from rules_dsl.importer.names import Names, settle_headers
from rules_dsl.importer.rates import rates_in
from rules_dsl.importer.request import Imported, Options
from rules_dsl.importer.rollers import tell_of_lost_links
from rules_dsl.importer.values import Context, value_in
from rules_dsl.importer.writing import Named, Origin, Page, quoted
from rules_dsl.syntax import tree
from rules_dsl.syntax.formatter import format_source
from rules_dsl.syntax.pipes import column_name
from rules_dsl.syntax.printed import is_mistyped_number

_SETS = ("choice", "ladder", "bands", "record")


class Declared(NamedTuple):
    """What a rule file has already: its names, and the units of each of its measures."""

    names: Collection[str] = ()
    units: Sequence[Sequence[str]] = ()


def refusal(source: Source, message: str, hint: str) -> RulesError:
    return RulesError([Diagnostic("file", Span(Source(source.path, ""), 0, 0), message, hint)])


def assemble(
    source: Source,
    title: str | None,
    sections: list[Section],
    options: Options,
    findings: Findings,
    declared: Declared,
) -> Imported:
    """With a title the result is a whole ruleset, and without one only its declarations."""
    rates = rates_in(source.lines, (grid for section in sections for grid in section.grids))
    measures = Measures(options.measures, declared.units, rates)
    context = Context(findings, measures, options.decimal or "point")
    drafted = [(s.heading, drafts_of(s.grids, options, context)) for s in sections]
    book = _Book(title, drafted, options, context, declared)
    head = "" if title else _stand_in(declared)
    errors = _errors(head, book.page({}), source)
    while [error for error, origin in errors if book.retreats(error, origin)]:
        errors = _errors(head, book.page({}), source)
    known = {mistake.span: mistake for mistake in findings.mistakes.in_order()}
    comments: dict[Draft, list[str]] = {}
    for error, origin in errors:
        mistake = known.get(error.span, error)
        findings.mistakes.add(mistake)
        comments.setdefault(origin.draft, []).append(f"To mend: {mistake.message}.")
    text = book.page(comments).text
    if not any(error.code == "syntax" for error, _ in errors):
        text = format_source(Source(source.path, text))
    notes = sorted(dict.fromkeys(findings.notes), key=lambda note: note.line or 0)
    return Imported(text, notes, findings.mistakes.in_order())


def _stand_in(declared: Declared) -> str:
    """As much of the surrounding file as the compiler needs, to check the declarations alone."""
    lines = ['ruleset "Import"']
    for number, (base, *others) in enumerate(declared.units):
        units = ", ".join([base, *(f"{unit} = 1 {base}" for unit in others)])
        lines.append(f"measure declared_measure_{number}: {units}")
    return "\n".join(lines) + "\n"


def _errors(head: str, page: Page, source: Source) -> list[tuple[Diagnostic, Origin]]:
    """What the compiler finds, moved to the cells of the input."""
    checked = Source("", head + page.text)
    errors = []
    for found in compiler.check("imported", checked, no_file).diagnostics:
        if found.severity != "error":
            continue
        origin = page.origin(found.span.start - len(head))
        if origin is None:  # above the first table there are only the designer's measures
            line = checked.lines[found.line - 1]
            raise refusal(source, f"in `{line}`: {found.message}", found.hint)
        others = [(page.origin(label.span.start - len(head)), label.text) for label in found.also]
        also = tuple(Label(other.cell.span, text) for other, text in others if other)
        errors.append((replace(found, span=origin.cell.span, also=also), origin))
    return errors


def no_file(setting: tree.Setting, name: str, problems: Problems) -> NoReturn:
    raise AssertionError("an imported table names no other file")


def _valued(draft: Draft) -> list[Column]:
    """The columns that may hold amounts."""
    ranges = draft.columns[1:2] if draft.kind == "bands" else []
    return [*ranges, *(column for column in draft.columns if column.holds == "values")]


class _Book:
    def __init__(
        self,
        title: str | None,
        sections: list[tuple[str, list[Draft]]],
        options: Options,
        context: Context,
        declared: Declared,
    ) -> None:
        self.title, self.context, self.declared = title, context, declared
        self.drafts = [draft for _, drafts in sections for draft in drafts]
        for draft in self.drafts:
            settle_headers(draft, context.findings)
        # A column that is headed by the name of a set holds members of that set.
        self._value_columns = {
            column_name(column.title)
            for draft in self.drafts
            for column in draft.columns
            if column.holds == "values"
        }
        self._wanted = options.name
        self._sets = set(declared.names)
        self._names = Names([*declared.names, *context.measures.names, options.name or ""])
        self.sections = [(head, list(map(self._named, drafts))) for head, drafts in sections]
        self._linked = {
            named.draft.grid.block_id: named.name
            for _, declarations in self.sections
            for named in declarations
            if named.draft.kind == "random" and named.draft.grid.block_id
        }
        tell_of_lost_links(self.drafts, self._linked, context.findings)

    def _named(self, draft: Draft) -> Named:
        if draft.kind == "handout":
            return Named(draft, self._names.new_title(draft.names), [])
        if self._wanted:
            name, self._wanted = self._wanted, None
        elif draft.kind in _SETS:
            name = self._set_name(draft.names, "entry")
        else:
            name = self._names.new(draft.names, "result" if draft.kind == "random" else "lookup")
        if draft.kind in _SETS:
            self._sets.add(name)
        types = [given.type or self._set_name([given.name], "key") for given in draft.inputs]
        return Named(draft, name, types)

    def _set_name(self, wishes: list[str], last_resort: str) -> str:
        name = self._names.new(wishes, last_resort, avoided=self._value_columns)
        self._sets.add(name)
        return name

    def page(self, comments: dict[Draft, list[str]]) -> Page:
        page = Page(self._sets, self._linked)
        if self.title:
            page.write(f"ruleset {quoted(self.title)}\n\n")
        uses: dict[str, str] = {}
        for column in (column for draft in self.drafts for column in _valued(draft)):
            for text in filter(None, map(value_in, dict.fromkeys(column.texts))):
                for unit in () if is_mistyped_number(text) else spellings.units(text):
                    uses.setdefault(unit, column.title)
        names = Names(self._names.taken)
        for line in self.context.measures.declarations(uses, lambda t: names.new([t], "amount")):
            page.write(line + "\n")
        for heading, declarations in self.sections:
            if heading and self.title:
                page.write(f"\nsection {quoted(heading)}\n")
            for named in declarations:
                page.declare(named, list(dict.fromkeys(comments.get(named.draft, []))))
        return page

    def retreats(self, error: Diagnostic, origin: Origin) -> bool:
        """The compiler has the last word on which cells make one column. The others are text."""
        draft, column, cell = origin
        if column is None or column.holds != "values" or column.stated:
            return False
        if is_mistyped_number(cell.text):
            return False
        for part in draft.columns[1:] if draft.is_grid else [column]:
            part.keep_as_text()
        settle_headers(draft, self.context.findings)
        self.context.findings.note(cell, f"{brief(column.title)} is text: {error.message}.")
        return True
