"""Draws a diagnostic for the terminal: the message, the source lines, markers and the next step."""

from collections.abc import Callable
from itertools import groupby

from rules_dsl.basics.control_characters import visible
from rules_dsl.basics.diagnostics import Diagnostic, Label
from rules_dsl.basics.width import display_width

# Colours a piece of text by its role: error, warning, frame or message.
Paint = Callable[[str, str], str]

_WIDEST = 160


def render(diagnostic: Diagnostic, paint: Paint = lambda text, role: text) -> str:
    main, severity = Label(diagnostic.span, diagnostic.label), diagnostic.severity
    labels = sorted(
        [main, *diagnostic.also],
        key=lambda label: (label.span.source.path != diagnostic.file, _place(label)),
    )
    margin = max(len(str(label.span.line)) for label in labels)
    gutter = " " * margin
    heading = paint(f"{severity}[{diagnostic.code}]", severity)
    lines = [heading + paint(f": {visible(diagnostic.message)}", "message")]
    for path, group in groupby(labels, key=lambda label: label.span.source.path):
        in_file, shown = list(group), None
        first = (main if main in in_file else in_file[0]).span
        lines.append(
            paint(f"{gutter}┌─ ", "frame") + f"{visible(path)}:{first.line}:{first.column}"
        )
        for label in in_file if first.source.text else ():
            before, marked, after = _cut(label)
            number, text = label.span.line, before + marked + after
            if shown and number > shown[0] + 1:
                lines.append(paint(f"{gutter}┆", "frame"))
            if (number, text) != shown:
                lines.append(paint(f"{number:>{margin}}│", "frame") + f" {text}".rstrip())
            shown = number, text
            if label is main or label.text:
                marks = ("^" if label is main else "-") * max(display_width(marked), 1)
                marker = f"{marks} {visible(label.text)}".rstrip()
                indent = paint(f"{gutter}│ ", "frame") + " " * display_width(before)
                lines.append(indent + paint(marker, severity if label is main else "frame"))
    lines.append(paint(f"{gutter}= ", "frame") + visible(diagnostic.hint))
    return "\n".join(lines)


def _place(label: Label) -> tuple[str, int]:
    return label.span.source.path, label.span.start


def _cut(label: Label) -> tuple[str, str, str]:
    """The label's line before, under and after the marker. A very long one is shortened."""
    span = label.span
    line, start = span.source.lines[span.line - 1], span.column - 1
    end = min(start + span.end - span.start, len(line))
    before, marked, after = line[:start], line[start:end], line[end:]
    if len(line) > _WIDEST:
        third = _WIDEST // 3
        before = "…" + before[-third:] if len(before) > third else before
        if len(marked) > third:
            marked, after = marked[:third], "…"
        after = after[:third] + "…" if len(after) > third else after
    before, marked, after = (visible(part.replace("\t", "  ")) for part in (before, marked, after))
    return before, marked, after
