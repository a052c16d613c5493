"""Draws a chart as lines, in SVG: its rows along the bottom, and a line for each of its columns.

Colour only adds to what dashes, markers and labels already say, so a graph can be printed in grey.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from html import escape
from itertools import count, groupby, pairwise
from math import ceil, floor
from textwrap import wrap
from typing import NamedTuple

from rules_dsl.basics.control_characters import visible
from rules_dsl.basics.diagnostics import listing
from rules_dsl.basics.width import display_width
from rules_dsl.model.expressions import Expr, Field, Local, Statistic
from rules_dsl.model.figures import ChartFigures
from rules_dsl.model.ruleset import Ruleset, Show
from rules_dsl.model.steps import Loop
from rules_dsl.model.types import is_numeric, unit_of
from rules_dsl.model.writing import write_margin
from rules_dsl.prose import capitalised, phrase, term
from rules_dsl.runtime import Number, grouped, written

_WIDTH, _PLOT_HEIGHT = 344, 155
_SIZE, _LETTER, _LINE = 12, 6.9, 14  # font size, width of a wide letter, and line height
_MOST_STEPS, _MOST_MARKERS = 5, 12
_LONGEST_LABEL, _LONGEST_LINE = 16, 48
_CENTRED = 'text-anchor="middle"'
_NOT_IN_XML = re.compile(r"[\ud800-\udfff\ufffe\uffff]")

_PAPER, _INK, _GRID = "#ffffff", "#1b1d22", "#d3d8df"
_COLOURS = ("#1f3a56", "#b4480b", "#0b6e4f", "#8a2f7d", "#1567b8", "#6b5a00")
_DARK_COLOURS = ("#a5c6ea", "#ffb067", "#6fd6ae", "#eba3e0", "#6cb4ff", "#e3d063")
_DASHES = ("none", "7 3", "2 3", "9 3 2 3", "4 4")
_MARKERS = (
    "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "m-2.7-2.7h5.4v5.4h-5.4z",
    "m0-3.6l3.4 6h-6.8z",
    "m0-3.8l3.8 3.8l-3.8 3.8l-3.8-3.8z",
)
_DARK = (
    "@media screen and (prefers-color-scheme:dark){"
    ".lines{fill:#e6e7ea}.lines .paper{fill:#14171c}.lines .grid{stroke:#3b4656}"
    ".lines .axis{stroke:#e6e7ea}.lines .hollow{fill:#14171c}"
    + "".join(f".lines .line{n}{{color:{colour}}}" for n, colour in enumerate(_DARK_COLOURS))
    + "}"
)


class Tick(NamedTuple):
    """`place` runs from 0 to 1 along its axis."""

    place: float
    text: str


class Line(NamedTuple):
    """`points` has a height and a figure for each row, or None where the case is refused."""

    label: str
    points: tuple[Tick | None, ...]
    remark: str = ""


class Plot(NamedTuple):
    """The data of a graph. `along`, `up` and `across` name the rows, the cells and the columns.

    If it `has_a_key` below it, that names the lines, each with its `remark`. The `notes` follow.
    """

    title: str
    along: str
    up: str
    across: str
    rows: tuple[Tick, ...]
    round_rows: tuple[Tick, ...]
    levels: tuple[Tick, ...]
    lines: tuple[Line, ...]
    notes: tuple[str, ...] = ()

    @property
    def has_a_key(self) -> bool:
        is_cut = not self.across and any(len(line.label) > _LONGEST_LABEL for line in self.lines)
        return is_cut or any(line.remark for line in self.lines)


def cells_name(figures: ChartFigures, ruleset: Ruleset) -> str:
    """What the cells of a chart are, in a word or two."""
    first, *others = figures.chart.shows
    if first.title and not others:
        return first.title
    if all(figures.chances):
        return "Chance"
    kinds = {
        show.expr.kind if isinstance(show.expr, Statistic) else "" for show in (first, *others)
    }
    if len(kinds) == 1 and (kind := kinds.pop()):
        return capitalised(kind)
    is_output = isinstance(first.expr, Field) and not others
    return capitalised(phrase(first.expr, ruleset)) if is_output else "Result"


def column_names(figures: ChartFigures, ruleset: Ruleset) -> Sequence[str]:
    chart = figures.chart
    if chart.columns:
        return chart.columns.labels
    if not chart.shows[1:]:
        return [cells_name(figures, ruleset)]
    return [show.title or _name_of(show.expr, ruleset) for show in chart.shows]


def _name_of(shown: Expr, ruleset: Ruleset) -> str:
    """`Won` for the chance of a flag, `Average rounds`, or else the whole of it in words."""
    if isinstance(shown, Statistic) and isinstance(shown.operand, Field) and not shown.given:
        kind = "" if shown.kind == "chance" else f"{shown.kind} "
        if isinstance(shown.operand.base, Local):
            return capitalised(kind + term(shown.operand.name, ruleset))
    return capitalised(phrase(shown, ruleset).removeprefix("the "))


def caveat_of(figures: ChartFigures, ruleset: Ruleset) -> str:
    """The kind of a chart's figures, unless they are exact. Of estimates, the widest margins."""
    precision, shows = figures.precision, figures.chart.by_column
    if not precision.sampled:
        return "" if precision.is_exact else precision.words()
    names, margins = column_names(figures, ruleset), dict[Show, list[Fraction | None]]()
    for cells, own in zip(figures.cells, figures.margins, strict=True):
        for show, cell, margin in zip(shows, cells, own, strict=True):
            margins.setdefault(show, []).extend([] if cell is None else [margin])
    widest = [
        write_margin(max(known), show.expr.type, show.unit)
        + (f" for “{name}”" if len(margins) > 1 else "")
        for (show, own), name in zip(margins.items(), names, strict=False)
        if (known := list(filter(None, own)))
    ]
    said = precision.words(" for each figure") + (f" of up to {listing(widest)}" if widest else "")
    is_unknown = any(None in own for own in margins.values())
    return f"{said}. A figure whose calls never varied has none" if is_unknown else said


def plot_of(figures: ChartFigures, ruleset: Ruleset) -> Plot:
    chart, show = figures.chart, figures.chart.shows[0]
    unit, size = show.unit or (unit_of(show.expr.type), 1)
    values = [Fraction(cell, size) for row in figures.cells for cell in row if cell is not None]
    levels = round_levels(min([Fraction(0), *values]), max([Fraction(0), *values]))
    places, round_rows = _places(chart.rows)
    order = sorted(range(len(places)), key=places.__getitem__)

    labels = column_names(figures, ruleset) if chart.columns or chart.shows[1:] else [""]

    def height(value: Number) -> float:
        return float((value - levels[0]) / (levels[-1] - levels[0]))

    def point(row: int, column: int) -> Tick | None:
        value, text = figures.cells[row][column], figures.texts[row][column]
        return None if value is None else Tick(height(Fraction(value, size)), grouped(text))

    return Plot(
        chart.head.title or capitalised(phrase(show.expr, ruleset)),
        capitalised(term(chart.rows.name, ruleset)),
        cells_name(figures, ruleset),
        capitalised(term(chart.columns.name, ruleset)) if chart.columns else "",
        tuple(Tick(places[row], chart.rows.labels[row]) for row in order),
        tuple(Tick(places[row], chart.rows.labels[row]) for row in order if row in round_rows),
        tuple(Tick(height(level), grouped(written(level, unit))) for level in levels),
        tuple(
            Line(label, tuple(point(row, column) for row in order))
            for column, label in enumerate(labels)
        ),
    )


def round_step(span: Number, most: int) -> Fraction:
    """The least step of 1, 2 or 5 times a power of ten that covers the span in `most` steps."""
    power = Fraction(1)
    while power * most > span:
        power /= 10
    steps = (power * Fraction(10) ** tens * lead for tens in count() for lead in (1, 2, 5))
    return next(step for step in steps if step * most >= span)


def round_levels(low: Number, high: Number) -> list[Fraction]:
    high = high if high > low else low + 1
    step = round_step(high - low, _MOST_STEPS)
    return [step * number for number in range(floor(low / step), ceil(high / step) + 1)]


def _places(rows: Loop) -> tuple[list[float], set[int]]:
    """Each row's position, to scale for numbers, and the rows to label if not all fit."""
    last = len(rows.values) - 1
    if not is_numeric(rows.type) or len(set(rows.values)) < 2:
        return [number / last if last else 0.5 for number in range(last + 1)], set()
    low, high = min(rows.values), max(rows.values)
    step = round_step(high - low, 8)
    round_rows = {number for number, value in enumerate(rows.values) if value % step == 0}
    return [float(Fraction(value - low) / (high - low)) for value in rows.values], round_rows


class _Frame(NamedTuple):
    left: float
    right: float
    top: float
    bottom: float

    def x(self, place: float) -> float:
        return self.left + 8 + place * (self.right - self.left - 16)

    def y(self, place: float) -> float:
        return self.bottom - place * (self.bottom - self.top)


def drawn(plot: Plot, stands_alone: bool = False, font: str = "system-ui, sans-serif") -> str:
    """The SVG element. Only one that `stands_alone` has a title and a background."""
    top = 2 * _LINE + (2 * _LINE if stands_alone else 0)
    labels = [_short(line.label) for line in plot.lines if not plot.has_a_key]
    key_width = max(_widest(labels) + 38, _widest([_short(plot.across)]) + 8) if any(labels) else 10
    frame = _Frame(
        _widest([_short(level.text) for level in plot.levels]) + 14,
        _WIDTH - key_width,
        top,
        top + max(_PLOT_HEIGHT, _LINE * len(labels)),
    )
    row_labels, depth = _row_labels(plot, frame)
    height = foot = frame.bottom + depth + _LINE + 6
    key_heights = _label_heights(plot, frame)
    for number, line in enumerate(plot.lines):
        if plot.has_a_key:
            key_heights[number] = height + _LINE - 4
            height += _LINE * (len(_wrapped(line.label)) + len(_wrapped(line.remark))) + 4
    notes = [part for note in plot.notes for part in _wrapped(note, _LONGEST_LINE)]
    below = [_text(0, height + _LINE * number, note) for number, note in enumerate(notes, 1)]
    height += _LINE * len(notes) + 4 * bool(notes)
    parts = [
        f"<title>{xml_text(plot.title)}</title><desc>{xml_text(summary(plot))}</desc>",
        f"<style>{_DARK}</style>",
    ]
    margin = 12 if stands_alone else 0
    box = -margin, -margin, _WIDTH + 2 * margin, round(height) + 2 * margin
    if stands_alone:
        paper = 'x="{}" y="{}" width="{}" height="{}"'.format(*box)
        parts.append(f'<rect class="paper" {paper} fill="{_PAPER}"/>')
        parts.append(_text(0, _LINE, _short(plot.title, _LONGEST_LINE), 'font-weight="bold"'))
    italic = 'font-style="italic"'
    middle = (frame.left + frame.right) / 2
    parts += [
        *_grid(plot, frame),
        *row_labels,
        _text(0, top - _LINE, _short(plot.up, 32), italic),
        _text(middle, foot - 4, _short(plot.along, 32), f"{italic} {_CENTRED}"),
        *(_line(plot, number, frame, y) for number, y in enumerate(key_heights)),
        *below,
    ]
    if plot.across:
        parts.append(_text(frame.right + 6, top - _LINE, _short(plot.across), italic))
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" class="lines" role="img"'
        f' viewBox="{" ".join(map(str, box))}" width="{2 * box[2]}" height="{2 * box[3]}"'
        f' font-family="{font}" font-size="{_SIZE}" fill="{_INK}">'
    )
    return "\n".join([opening, *parts, "</svg>"])


def _grid(plot: Plot, frame: _Frame) -> Iterator[str]:
    for level in plot.levels:
        y = frame.y(level.place)
        kind, colour = ("axis", _INK) if level is plot.levels[0] else ("grid", _GRID)
        path = f"M{frame.left:.1f} {y:.1f}H{frame.right:.1f}"
        yield f'<path class="{kind}" d="{path}" stroke="{colour}" stroke-width=".8"/>'
        yield _text(frame.left - 5, y + 4, _short(level.text), 'text-anchor="end"')


def _row_labels(plot: Plot, frame: _Frame) -> tuple[list[str], float]:
    """As many labels as fit, and how deep they reach. Names are slanted before any is left out."""

    def is_crowded(left: Tick, right: Tick, is_slanted: bool = False) -> bool:
        half = (_widest([_short(left.text)]) + _widest([_short(right.text)])) / 2
        return frame.x(right.place) - frame.x(left.place) < (_LINE if is_slanted else half + 4)

    ticks, is_slanted = plot.rows, False
    if any(is_crowded(*pair) for pair in pairwise(ticks)):
        ticks = plot.round_rows if plot.round_rows[2:] else ticks
        are_names = any(letter.isalpha() for tick in ticks for letter in tick.text)
        is_slanted = are_names and any(is_crowded(*pair) for pair in pairwise(ticks))
    kept = [ticks[0]]
    for tick in ticks[1:]:
        kept += [] if is_crowded(kept[-1], tick, is_slanted) else [tick]
    marks = "".join(f"M{frame.x(tick.place):.1f} {frame.bottom:.1f}v4" for tick in kept)
    parts = [f'<path class="axis" d="{marks}" stroke="{_INK}" stroke-width=".8"/>']
    for tick in kept:
        x, y, text = frame.x(tick.place), frame.bottom + _LINE + 2, _short(tick.text)
        if is_slanted:
            turned = f'text-anchor="end" transform="rotate(-60 {x + 4:.1f} {y - 6:.1f})"'
            parts.append(_text(x + 4, y - 6, text, turned))
        else:
            parts.append(_text(_inside(x, text), y, text, _CENTRED))
    slanted_depth = 0.8 * _widest([_short(tick.text) for tick in kept]) + _LINE
    return parts, slanted_depth if is_slanted else _LINE + 2


def _label_heights(plot: Plot, frame: _Frame) -> list[float]:
    """Puts each label level with the end of its line, as nearly as it can without overlap."""
    ends = [next(filter(None, reversed(line.points)), Tick(0, "")) for line in plot.lines]
    heights = [frame.y(end.place) for end in ends]
    order = sorted(range(len(heights)), key=heights.__getitem__)
    for above, below in pairwise(order):
        heights[below] = max(heights[below], heights[above] + _LINE)
    lowest = frame.bottom
    for number in reversed(order):
        heights[number] = min(heights[number], lowest)
        lowest = heights[number] - _LINE
    return heights


def _line(plot: Plot, number: int, frame: _Frame, label_height: float) -> str:
    line = plot.lines[number]
    spots = [
        point and (frame.x(row.place), frame.y(point.place))
        for row, point in zip(plot.rows, line.points, strict=True)
    ]
    runs = [list(filter(None, run)) for is_drawn, run in groupby(spots, bool) if is_drawn]
    path = "".join("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in run) for run in runs)
    stride = ceil(len(spots) / _MOST_MARKERS)
    marked = [spot for run in runs for spot in dict.fromkeys([*run[:-1:stride], run[-1]])]
    texts = []
    if plot.has_a_key:
        path += f"M0 {label_height:.1f}h26"
        marked.append((13, label_height))
        name = [(part, 'font-weight="bold"') for part in _wrapped(line.label)]
        for row, (part, style) in enumerate([*name, *((p, "") for p in _wrapped(line.remark))]):
            texts.append(_text(32, label_height + 4 + row * _LINE, part, style))
    elif line.label:
        path += f"M{frame.right + 4:.1f} {label_height:.1f}h26"
        marked.append((frame.right + 17, label_height))
        texts.append(_text(frame.right + 34, label_height + 4, _short(line.label)))
    elif _figures_fit(plot.rows, line, frame):
        for spot, point in zip(spots, line.points, strict=True):
            if spot and point:
                x = _inside(spot[0], point.text, frame.left)
                texts.append(_text(x, spot[1] - 8, point.text, f'{_CENTRED} font-size="11"'))
    markers = "".join(f"M{x:.1f} {y:.1f}{_MARKERS[number % len(_MARKERS)]}" for x, y in marked)
    colour, dashes = number % len(_COLOURS), _DASHES[number % len(_DASHES)]
    is_hollow = (number + number // len(_MARKERS)) % 2
    inside = f'class="hollow" fill="{_PAPER}"' if is_hollow else ""
    return (
        f'<g class="line{colour}" color="{_COLOURS[colour]}" fill="currentColor">'
        f'<path d="{path}" fill="none" stroke="currentColor" stroke-width="1.7"'
        f' stroke-linejoin="round" stroke-dasharray="{dashes}"/>'
        f'<path d="{markers}" stroke="currentColor" {inside}/>{"".join(texts)}</g>'
    )


def _figures_fit(rows: Sequence[Tick], line: Line, frame: _Frame) -> bool:
    """Whether a lone line has room for each figure above its point."""
    width = 1.5 * _widest(["", *(point.text for point in line.points if point)])
    return all(frame.x(b.place) - frame.x(a.place) >= width for a, b in pairwise(rows))


def _inside(middle: float, text: str, left: float = 0) -> float:
    """The middle of a text, moved in if it would cross an edge."""
    half = _widest([text]) / 2
    return min(max(middle, left + half), _WIDTH - half)


def summary(plot: Plot) -> str:
    """The graph's alternative text: where each line starts and ends."""
    said = [f"{plot.up} by {plot.along}."]
    for line in plot.lines:
        pairs = zip(plot.rows, line.points, strict=True)
        points = [f"{point.text} at {row.text}" for row, point in pairs if point]
        course = f"from {points[0]} to {points[-1]}" if points[1:] else "".join(points)
        course = course or "never allowed"
        label = f"{plot.across} {line.label}: ".lstrip() if line.label else ""
        said.append(f"{label}{course}." if label else f"{capitalised(course)}.")
    return " ".join(said)


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{xml_text(text)}</text>'


def xml_text(text: str) -> str:
    """Escaped text, with a replacement for each character that XML cannot hold."""
    return escape(_NOT_IN_XML.sub("\ufffd", visible(text)))


def _short(text: str, longest: int = _LONGEST_LABEL) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def _wrapped(text: str, longest: int = _LONGEST_LINE - 6) -> list[str]:
    return wrap(text, longest, break_on_hyphens=False)


def _widest(texts: Sequence[str]) -> float:
    return _LETTER * max(map(display_width, texts))
