"""Names the drafts, checks their text with the compiler, and maps its errors to input cells."""

from dataclasses import replace
from pathlib import PurePath
from typing import NoReturn

from rules_dsl import compiler
from rules_dsl.basics.diagnostics import Diagnostic, Label, Problems, listing
from rules_dsl.basics.source import Source
from rules_dsl.importer.completeness import report_lost_text
from rules_dsl.importer.draft import Draft, DraftColumn
from rules_dsl.importer.findings import Findings, brief, refusal
from rules_dsl.importer.kinds import drafts_of
from rules_dsl.importer.measures import Measures
from rules_dsl.importer.names import Names, settle_headers
from rules_dsl.importer.numbers import with_numbers_respelled
from rules_dsl.importer.rates import rates_in
from rules_dsl.importer.readers.book import Book, Section
from rules_dsl.importer.request import Declared, Imported, Options
from rules_dsl.importer.values import Context
from rules_dsl.importer.writing import Named, Origin, RuleText, quoted
from rules_dsl.syntax import tree
from rules_dsl.syntax.formatter import format_source
from rules_dsl.syntax.grids import spellings
from rules_dsl.syntax.grids.grid import Roller, filled
from rules_dsl.syntax.grids.spellings import value_in
from rules_dsl.syntax.markup import tidied
from rules_dsl.syntax.pipes import column_name
from rules_dsl.syntax.printed import is_mistyped_number
from rules_dsl.syntax.vocabulary import SET_KINDS


def assemble(
    path: str, read: Book, options: Options, findings: Findings, declared: Declared | None
) -> Imported:
    """Declarations for a file that already has those `declared`, or else a whole ruleset."""
    mark = options.decimal or read.decimal or "point"
    sections = [
        Section(heading, [with_numbers_respelled(grid, mark) for grid in grids])
        for heading, grids in read.sections
    ]
    rates = rates_in(read.prose, Book(sections).grids)
    measures = Measures(options.measures, declared.units if declared else (), rates)
    context = Context(findings, measures)
    drafted = [(heading, drafts_of(grids, options, context)) for heading, grids in sections]
    stem = tidied(PurePath(path).stem.replace("_", " "))
    title = None if declared else read.title or stem[:1].upper() + stem[1:] or "Tables"
    assembly = _Assembly(title, stem, drafted, options, context, declared or Declared())
    headers = _headers(assembly.drafts, options, path)
    head = _preamble(declared) if declared else ""
    while True:
        output = assembly.render({})
        errors = _errors(head, output, path)
        if not [error for error, origin in errors if assembly.falls_back_to_text(error, origin)]:
            break
    known = {mistake.span: mistake for mistake in findings.mistakes.in_order()}
    comments = _lost_text(read, [drafts for _, drafts in drafted], output, findings)
    for error, origin in errors:
        mistake = known.get(error.span, error)
        findings.mistakes.add(mistake)
        comments.setdefault(origin.draft, []).append(f"To mend: {mistake.message}.")
    text = (assembly.render(comments) if comments else output).text
    if not any(error.code == "syntax" for error, _ in errors):
        text = format_source(Source(path, text))
    files = list(dict.fromkeys(span.source for span in findings.notes.values()))
    notes = sorted(findings.notes.items(), key=lambda n: (files.index(n[1].source), n[1].line))
    mistakes = _with_addresses(findings.mistakes.in_order(), read)
    return Imported(text, [note for note, _ in notes], mistakes, not declared, headers)


def _headers(drafts: list[Draft], options: Options, path: str) -> list[str]:
    """The header texts, from which `--members` may choose. Raises RulesError if it names none."""
    found = list(dict.fromkeys(c.text for d in drafts for c in filled(d.grid.header)))
    if options.members is not None and column_name(options.members) not in map(column_name, found):
        hint = f"Choose {listing([f'`{header}`' for header in found], 'or')}."
        raise refusal(path, f"no column has the header `{options.members}`", hint)
    return found


def _lost_text(
    read: Book, drafted: list[list[Draft]], output: RuleText, findings: Findings
) -> dict[Draft, list[str]]:
    """Comments with any text that the output lacks, for the first draft of each section."""
    written: dict[Draft, list[tuple[Origin, str]]] = {}
    for origin, text in output.by_origin():
        written.setdefault(origin.draft, []).append((origin, text))
    comments = {}
    for section, drafts in zip(read.sections, drafted, strict=True):
        pieces = [piece for draft in drafts for piece in written[draft]]
        if lost := report_lost_text(section.grids, pieces, findings):
            comments[drafts[0]] = lost
    return comments


def _with_addresses(mistakes: list[Diagnostic], read: Book) -> list[Diagnostic]:
    """Puts the spreadsheet address of its cell in front of each message."""
    cells = (cell for grid in read.grids if mistakes for cell in grid.all_cells)
    addresses, addressed = {cell.span: cell.address for cell in cells if cell.address}, []
    for found in mistakes:
        spans = (*(label.span for label in found.also), found.span)
        places = [addresses[span] for span in dict.fromkeys(spans) if span in addresses]
        where = f"{'cells' if places[1:] else 'cell'} {listing(places)}: " if places else ""
        addressed.append(replace(found, message=where + found.message))
    return addressed


def _preamble(declared: Declared) -> str:
    """As much of the surrounding file as the compiler needs, to check the declarations alone."""
    lines = ['ruleset "Import"']
    for number, (base, *others) in enumerate(declared.units):
        units = ", ".join([base, *(f"{unit} = 1 {base}" for unit in others)])
        lines.append(f"measure declared_measure_{number}: {units}")
    return "\n".join(lines) + "\n"


def _errors(head: str, output: RuleText, path: str) -> list[tuple[Diagnostic, Origin]]:
    """The compiler's errors in the output, each moved to the input cell that it came from."""
    checked = Source("", head + output.text)
    errors = []
    for found in compiler.check("imported", checked, _no_file).diagnostics:
        if found.severity != "error":
            continue
        origin = output.origin(found.span.start - len(head))
        if origin is None:  # above the first table there are only the designer's measures
            line = checked.lines[found.line - 1]
            raise refusal(path, f"in `{line}`: {found.message}", found.hint)
        others = [(output.origin(label.span.start - len(head)), label.text) for label in found.also]
        also = tuple(Label(other.cell.span, text) for other, text in others if other)
        errors.append((replace(found, span=origin.cell.span, also=also), origin))
    return errors


def _no_file(setting: tree.Setting, name: str, problems: Problems) -> NoReturn:
    raise AssertionError("an imported table names no other file")


def _amount_columns(draft: Draft) -> list[DraftColumn]:
    ranges = draft.columns[1:2] if draft.kind == "bands" else []
    return [*ranges, *(column for column in draft.columns if column.holds == "values")]


class _Assembly:
    """The drafts of one import with their names. Without a `title`, it is no whole ruleset."""

    def __init__(
        self,
        title: str | None,
        stem: str,
        sections: list[tuple[str, list[Draft]]],
        options: Options,
        context: Context,
        declared: Declared,
    ) -> None:
        self.title, self.context = title, context
        self.drafts = [draft for _, drafts in sections for draft in drafts]
        self.stem = "" if self.drafts[1:] else stem
        for draft in self.drafts:
            settle_headers(draft, context.findings)
            if not title and not draft.grid.title:  # no section will keep the heading
                draft.grid = replace(draft.grid, title=draft.grid.heading)
        # A column that is headed by the name of a set holds members of that set.
        columns = [column for draft in self.drafts for column in draft.columns]
        self._value_columns = {column_name(c.title) for c in columns if c.holds == "values"}
        self._wanted = options.name
        self._sets = set(declared.names)
        self._names = Names([*declared.names, *context.measures.names, options.name or ""])
        self.sections = [(head, list(map(self._named, drafts))) for head, drafts in sections]
        named = (each for _, declarations in self.sections for each in declarations)
        random = [each for each in named if each.draft.kind == "random"]
        self._linked = {each.draft.grid.id: each for each in random if each.draft.grid.id}
        self._note_broken_links(columns)

    def _note_broken_links(self, columns: list[DraftColumn]) -> None:
        for cell in (cell for column in columns if column.rolls for cell in column.cells):
            for piece in (piece for piece in cell.pieces if isinstance(piece, Roller)):
                if piece.table_id and piece.table_id not in self._linked:
                    message = f"{brief(piece.words)} stays text, as that table is not in this file."
                    self.context.findings.note(cell, message)

    def _named(self, draft: Draft) -> Named:
        if draft.kind == "handout":
            return Named(draft, self._names.new_title(draft.names), [])
        if self._wanted:
            name, self._wanted = self._wanted, None
        elif draft.kind in SET_KINDS:
            name = self._set_name(draft.names, "entry", self.stem)
        else:
            fallback = "result" if draft.kind == "random" else "lookup"
            name = self._names.new(draft.names, fallback, spare=self.stem)
        if draft.kind in SET_KINDS:
            self._sets.add(name)
        types = [given.type or self._set_name([given.name], "key") for given in draft.inputs]
        return Named(draft, name, types)

    def _set_name(self, candidates: list[str], fallback: str, spare: str = "") -> str:
        name = self._names.new(candidates, fallback, self._value_columns, spare)
        self._sets.add(name)
        return name

    def render(self, comments: dict[Draft, list[str]]) -> RuleText:
        output = RuleText(self._sets, self._linked)
        if self.title:
            output.write(f"ruleset {quoted(self.title)}\n\n")
        uses: dict[str, str] = {}
        for column in (column for draft in self.drafts for column in _amount_columns(draft)):
            for text in filter(None, map(value_in, dict.fromkeys(column.texts))):
                for unit in () if is_mistyped_number(text) else spellings.units(text):
                    uses.setdefault(unit, column.title)
        names = Names(self._names.taken)
        for line in self.context.measures.declarations(uses, lambda t: names.new([t], "amount")):
            output.write(line + "\n")
        for heading, declarations in self.sections:
            if heading and self.title:
                output.write(f"\nsection {quoted(heading)}\n")
            for named in declarations:
                output.declare(named, list(dict.fromkeys(comments.get(named.draft, []))))
        return output

    def falls_back_to_text(self, error: Diagnostic, origin: Origin) -> bool:
        """Makes an untyped column text if the compiler rejects its values. True if it did so."""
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
