"""Stands something harmless in for each half-typed line, so that the rest can still be checked.

The parser drops a whole declaration for one syntax error, but the author who is typing in a rule
needs the types of that very rule. Every other line keeps its number and its columns.
"""

from bisect import bisect_right
from collections.abc import Sequence

from rules_dsl.basics.diagnostics import Diagnostic, Problems
from rules_dsl.basics.source import Source, Span
from rules_dsl.lsp.document import Block, Document, assigned, text_at
from rules_dsl.syntax.layout import Line
from rules_dsl.syntax.parser import parse

# Taking one line out can leave the line above it without a body, and so on.
_ROUNDS = 4
_IDLE_STEP = 'require yes, ""'


def mended(document: Document, errors: Sequence[Diagnostic]) -> str:
    """Only the declarations that have errors are parsed again."""
    text = document.source.text
    pieces, at = [], 0
    missing_files = {error.line for error in errors if error.code in ("file", "cycle")}
    for block in filter(None, dict.fromkeys(document.block_at(e.span.start) for e in errors)):
        lines = block.extent.text.split("\n")
        for link in document.links() if block is document.head else ():
            if link.span.line in missing_files:
                lines[link.span.line - block.extent.line] = ""
        pieces += [text[at : block.extent.start], _mended_declaration("\n".join(lines))]
        at = block.extent.end
    return "".join(pieces) + text[at:]


def _mended_declaration(text: str) -> str:
    for _ in range(_ROUNDS):
        source, problems = Source("", text), Problems()
        parse(source, problems)
        text = _with_stand_ins(Document(source), [found.span for found in problems.in_order()])
        if text == source.text:
            break
    return text


def _with_stand_ins(document: Document, faults: list[Span]) -> str:
    lines = list(document.source.lines)
    for fault in faults:
        line, block = document.line_at(fault.start), document.block_at(fault.start)
        if block and line is not block.head and line.kind in ("code", "row"):
            first, height = line.span.line - 1, line.span.text.count("\n")
            stand_in = _stand_in_step(document, block, line) if block.kind == "rule" else ""
            if stand_in == line.span.text:
                stand_in = ""
            lines[first : first + height + 1] = [line.indent + stand_in] + [""] * height
    return "\n".join(lines)


def _stand_in_step(document: Document, block: Block, line: Line) -> str:
    if line.span.text == _IDLE_STEP:
        return ""
    if name := assigned(line):
        # An unknown name has no type, and causes no further errors where it is used.
        return f"{document.source.text[line.span.start : name.span.end]} = not_typed_yet"
    below = bisect_right(block.code, line.span.start, key=lambda step: step.span.start)
    if below == len(block.code) or len(block.code[below].indent) <= len(line.indent):
        return _IDLE_STEP
    return "else if yes:" if text_at(line.tokens, 0) == "else" else "if yes:"
