"""Puts parsed lines together into declarations.

A syntax error costs only its own declaration, which stays in the tree as `broken`. For an editor,
a `forgiving` parse then fills in what each line lacks, so that the rest can still be checked.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Abandon, Problems
from rules_dsl.basics.source import Source, Span
from rules_dsl.syntax import faces, tree
from rules_dsl.syntax.grammar import parse_line, parse_text
from rules_dsl.syntax.layout import Line, lines, nested
from rules_dsl.syntax.pipes import parse_handout, parse_sideways, parse_table
from rules_dsl.syntax.recovery import IgnoredProblems, recover_line
from rules_dsl.syntax.vocabulary import DECLARATIONS, OPENS_A_BLOCK, PREFIXES


def parse(source: Source, problems: Problems, forgiving: bool = False) -> tree.File:
    declarations: list[tree.Declaration] = []
    heads = nested(lines(source, forgiving))
    for is_note, group in groupby(heads, lambda line: line.kind == "note"):
        if is_note:
            declarations += [
                tree.MarginNote(span=note.span, extent=note.span, notes=(note,))
                for note in _notes(list(group), problems)
            ]
        else:
            declarations += [parse_declaration(head, problems, forgiving) for head in group]
    return tree.File(source, tuple(declarations))


def parse_declaration(head: Line, problems: Problems, forgiving: bool) -> tree.Declaration:
    notes = _notes([line for line in head.body if line.kind == "note"], problems)
    before = len(problems)
    span = head.tokens[0].span.through(head.tokens[-1].span) if head.tokens else head.span
    with suppress(Abandon):
        _check_indentation(head, problems)
        parsed: tree.Declaration = parse_line("head", head.tokens, head.span, problems)
        _check_prefixes(parsed, head, problems)
        parsed = _with_body(parsed, _Body(parsed, head, problems))
        if len(problems) == before:
            return replace(parsed, span=span, extent=head.extent, notes=notes)
    if forgiving and not head.indent and (parsed := recover_line("head", head.tokens, head.span)):
        with suppress(Abandon):
            parsed = _with_body(parsed, _ForgivingBody(parsed, head, IgnoredProblems()))
            return replace(parsed, span=span, extent=head.extent, notes=notes)
    words = [token for token in head.tokens if token.text not in PREFIXES]
    named = words[:1] if words[1:2] and words[1].kind == "EQUAL" else words[1:2] or words
    name = None
    if named and words[0].text not in ("amend", "play"):
        name = tree.Name(named[0].span, named[0].text.lower().replace(" ", "_"))
    return tree.Broken(name, span=head.span, extent=head.extent)


def _check_indentation(head: Line, problems: Problems) -> None:
    if head.indent or head.kind == "row":
        hint = "Start a declaration at the margin, and indent only the lines that belong to it."
        raise problems.report("syntax", head.span, "this line belongs to no declaration", hint)
    for line in head.body:
        if not line.indent:
            what = "table row" if line.kind == "row" else "line"
            hint = f"Indent it, and each {what} like it, by two spaces."
            raise problems.report("syntax", line.span, f"this {what} is at the margin", hint)
        if len({char == "\t" for char in line.indent + head.body[0].indent}) > 1:
            message = "this declaration is indented with both tabs and spaces"
            raise problems.report("syntax", line.span, message, "Use only one of the two.")


def _check_prefixes(head: tree.Declaration, line: Line, problems: Problems) -> None:
    if head.hidden and isinstance(head, tree.Head | tree.Amend):
        message = f"`{head.kind}` cannot be hidden"
        raise problems.report("syntax", line.span, message, "Remove `hidden`.")
    if head.sideways and not isinstance(head, tree.Tabular | tree.Faces | tree.Amend):
        message = f"a `{head.kind}` has no headers to run down its side"
        raise problems.report("syntax", line.span, message, "Remove `sideways`.")


def _with_body(head: tree.Declaration, body: "_Body") -> tree.Declaration:
    match head:
        case tree.Head():
            return replace(head, settings=tuple(body.code("setting")))
        case tree.Example() | tree.Chart():
            return replace(head, lines=tuple(body.code("scenario")))
        case tree.Rule():
            return replace(head, steps=body.steps())
        case tree.Faces():
            if not tree.children(head.value):
                return faces.from_table(head, body.table(), body.problems)
            head = faces.from_list(head, body.problems)
        case tree.NamedSet() if head.table.rows:
            pass  # its members are listed on its first line
        case tree.NamedSet() | tree.RandomTable() | tree.Table() | tree.Amend() | tree.Handout():
            return replace(head, table=body.table())
        case (
            tree.Section()
            | tree.Ruling()
            | tree.MarginNote()
            | tree.Measure()
            | tree.Value()
            | tree.Formula()
            | tree.Play()
            | tree.Broken()
        ):
            pass
    body.refuse_rows()
    body.refuse_code(has_table=isinstance(head, tree.NamedSet))
    return head


class _Body:
    """The rows and the lines of code below the first line of a declaration."""

    forgiving = False

    def __init__(self, node: tree.Declaration, head: Line, problems: Problems) -> None:
        self.kind, self.is_sideways, self.head = tree.keyword_of(node), node.sideways, head
        self.problems, self.report = problems, problems.report
        self.rows = [below.span for below in head.body if below.kind == "row"]
        self.lines = [below for below in head.body if below.kind == "code"]

    def refuse_rows(self) -> None:
        if self.rows:
            hint = (
                "Put it under a `table`, `choice`, `ladder` or `bands` line that lists no members."
            )
            message = f"a table does not fit in this `{self.kind}`"
            raise self.report("syntax", self.rows[0], message, hint)

    def refuse_code(self, has_table: bool) -> None:
        if not self.lines:
            return
        first = self.lines[0]
        hint = "Start a note with `>`, a table row with `|`, and a declaration at the margin."
        if first.tokens[0].text in DECLARATIONS:
            hint = "Move it to the margin, where declarations start."
        elif has_table and "|" in first.span.text:
            hint = "Begin each row of a table with `|`."
        elif self.kind in ("choice", "ladder", "die", "deck"):
            hint = "List the members on one line, after a colon, or as the rows of a table."
        message = f"this line does not fit in this `{self.kind}`"
        raise self.report("syntax", first.span, message, hint)

    def table(self) -> tree.PipeTable:
        self.refuse_code(has_table=True)
        if self.rows and self.kind == "handout":
            return parse_handout(self.rows, self.problems)
        if self.rows and ((table := self._parsed_rows()).rows or self.kind == "record"):
            return table
        hint = "Indent a table below it: a header row, then a row for each case."
        if self.kind in ("die", "deck"):
            hint = f"List them after a colon, as in `{self.kind} luck: 0, 0, 1`, or in a table."
        raise self.report("syntax", self.head.span, f"this `{self.kind}` has no rows", hint)

    def _parsed_rows(self) -> tree.PipeTable:
        parse = parse_sideways if self.is_sideways else parse_table
        return parse(self.rows, self.kind in ("table", "amend"), self.problems)

    def steps(self) -> tuple[tree.Step, ...]:
        nesting = _Nesting(self.lines, self.code("step"), self.problems, self.forgiving)
        return nesting.rule_body(self.head.span)

    def code(self, start: str) -> list[Any]:
        self.refuse_rows()
        parsed, faulty = [], None
        for line in self.lines:
            if faulty and len(line.indent) > len(faulty.indent):
                continue  # a continuation of the faulty line
            try:
                parsed.append(parse_line(start, line.tokens, line.span, self.problems))
                faulty = None
            except Abandon:
                faulty = None if line.tokens[0].text in OPENS_A_BLOCK else line
        if len(parsed) < len(self.lines):
            raise Abandon
        return parsed


class _ForgivingBody(_Body):
    """Ignores lines that do not belong, and gives a table without rows an empty one."""

    forgiving = True

    def refuse_rows(self) -> None:
        pass

    def refuse_code(self, has_table: bool) -> None:
        pass

    def table(self) -> tree.PipeTable:
        end = self.head.span._replace(start=self.head.span.end)
        table = tree.PipeTable((tree.Header(end, "", "", None),), ())
        if self.rows:
            with suppress(Abandon):
                table = self._parsed_rows()
        if table.rows or self.kind == "record":
            return table
        return replace(table, rows=((tree.Cell(end, ""),) * len(table.headers),))

    def code(self, start: str) -> list[Any]:
        found = (recover_line(start, line.tokens, line.span) for line in self.lines)
        return list(filter(None, found))


def _notes(note_lines: Sequence[Line], problems: Problems) -> tuple[tree.Text, ...]:
    """Note lines that follow one another make one paragraph."""
    paragraphs: list[tree.Text] = []
    previous = -1
    for line in note_lines:
        words = line.span.text[1:].strip()
        if not words:
            continue
        start = line.span.start + line.span.text.index(words, 1)
        span = Span(line.span.source, start, start + len(words))
        with suppress(Abandon):
            parts = parse_text(span, problems)
            if span.line == previous + 1:
                above = paragraphs.pop()
                span, parts = above.span.through(span), (*above.parts, " ", *parts)
            paragraphs.append(tree.Text(span, parts))
            previous = line.span.line
    return tuple(paragraphs)


class _Nesting:
    """Nests the steps of a rule under their branches and loops."""

    def __init__(
        self, code: list[Line], parsed: list[Any], problems: Problems, forgiving: bool
    ) -> None:
        self.pending = [(len(line.indent), node) for line, node in zip(code, parsed, strict=True)]
        self.pending.reverse()
        self.loops, self.forgiving = 0, forgiving
        self.report = problems.report

    def rule_body(self, head: Span) -> tuple[tree.Step, ...]:
        if not self.pending:
            hint = "Indent its steps below it, such as `give result = 1`."
            self._refuse(head, "this rule has no steps", hint)
            return ()
        steps = self._block(self.pending[-1][0], 0, 0)
        while self.pending:
            self._refuse_misaligned()
            steps += self._block(self.pending[-1][0], 0, 0)
        return steps

    def _refuse(self, at: Span, message: str, hint: str) -> None:
        if not self.forgiving:
            raise self.report("syntax", at, message, hint)

    def _refuse_misaligned(self) -> None:
        message = "this step does not line up with the steps above it"
        hint = "Indent the steps of a block alike. Only a `:` opens a deeper level."
        self._refuse(self.pending[-1][1].span, message, hint)

    def _block(self, indent: int, depth: int, arms_above: int) -> tuple[tree.Step, ...]:
        steps: list[tree.Step] = []
        while self.pending and self.pending[-1][0] >= indent:
            if self.pending[-1][0] > indent:
                self._refuse_misaligned()
            node = self.pending.pop()[1]
            if isinstance(node, tree.Rounds | tree.Each):
                node = replace(node, steps=self._loop_body(node, indent, depth + 1, arms_above))
            if not isinstance(node, tree.Arm):
                steps.append(node)
                continue
            arms: tuple[tree.Arm, ...] = ()
            if node.span.text.startswith("else"):
                above = steps[-1] if steps else None
                if isinstance(above, tree.Branch) and above.arms[-1].condition:
                    arms = above.arms
                    steps.pop()
                else:
                    hint = "Line it up with its `if`, with no other step between them."
                    self._refuse(node.span, "this `else` has no `if`", hint)
            body = self._arm_body(node, indent, depth + 1, arms_above + len(arms) + 1)
            steps.append(tree.Branch((*arms, replace(node, steps=body))))
        return tuple(steps)

    def _loop_body(
        self, loop: tree.Rounds | tree.Each, indent: int, depth: int, arms: int
    ) -> tuple[tree.Step, ...]:
        if self.loops == limits.LOOP_NESTING:
            message = f"loops nest more than {limits.LOOP_NESTING} deep"
            raise self.report("limit", loop.span, message, "Move the inner ones to their own rule.")
        if not self.pending or self.pending[-1][0] <= indent:
            hint = "Indent the steps of a round further than this line."
            self._refuse(loop.span, "this loop has no steps", hint)
            return ()
        self.loops += 1
        steps = self._block(self.pending[-1][0], depth, arms)
        self.loops -= 1
        return steps

    def _arm_body(self, arm: tree.Arm, indent: int, depth: int, arms: int) -> tuple[tree.Step, ...]:
        if depth > limits.NESTING:
            message = f"branches nest more than {limits.NESTING} deep"
            raise self.report("limit", arm.span, message, "Move the inner ones to their own rule.")
        if arms > limits.CHAIN:
            message = f"more than {limits.CHAIN} branches follow one another"
            raise self.report("limit", arm.span, message, "Put the cases in a `table`.")
        if not self.pending or self.pending[-1][0] <= indent:
            hint = "Indent its steps further than this line."
            self._refuse(arm.span, "this branch has no steps", hint)
            return ()
        return self._block(self.pending[-1][0], depth, arms)
