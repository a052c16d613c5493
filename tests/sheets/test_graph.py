"""Charts drawn as lines."""

import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from reading import with_figures
from support import checked

from rules_dsl.publish.graph import drawn, plot_of

GAME = """
choice foe: Rat, "<b>&Ogre</b>"
rule score(level: whole, bonus: whole = 0)
  require level is not 3, "No."
  give points = level * 1000 + bonus
"""


def picture(lines):
    ruleset, figures = with_figures(checked(f'{GAME}graph "A </title> b"\n{lines}'))
    (chart,) = figures.charts.values()
    return ElementTree.fromstring(drawn(plot_of(chart, ruleset), stands_alone=True))


def texts(element):
    return [text.text for text in element.iterfind(".//{*}text")]


def stretches(line):
    return [
        [tuple(map(float, point.split())) for point in stretch.split("L")]
        for stretch in re.findall(r"M([^M]+)", line[0].get("d"))
        if "h" not in stretch
    ]


def test_numbers_stand_to_scale_and_a_refused_case_leaves_a_gap():
    svg = picture("  rows n in [1, 2, 3, 4, 8]\n  run score(n)\n  show points\n")
    (one, two), (four, eight) = stretches(svg.find("{*}g"))
    for axis in (0, 1):
        step = two[axis] - one[axis]
        assert four[axis] - one[axis] == pytest.approx(3 * step, abs=0.5)
        assert eight[axis] - one[axis] == pytest.approx(7 * step, abs=1)
    assert two[0] > one[0] and two[1] < one[1]
    assert {"0", "2,000", "8,000", "Points", "N"} <= set(texts(svg))


def test_lines_that_coincide_differ_without_colour_and_keep_their_labels_apart():
    svg = picture("  rows n in 4..5\n  columns b in 0..11\n  run score(n, b)\n  show points\n")
    lines = svg.findall("{*}g")
    assert [texts(line) for line in lines] == [[str(bonus)] for bonus in range(12)]
    looks = {(g[0].get("stroke-dasharray"), g[1].get("d").rpartition("m")[2]) for g in lines}
    assert len(looks) == 12
    heights = sorted(float(line.find("{*}text").get("y")) for line in lines)
    assert min(below - above for above, below in pairwise(heights)) >= 12


def test_an_authors_text_stays_text_and_the_graph_is_told_in_words():
    svg = picture("  rows foe in foe\n  run score(1)\n  show points\n")
    assert svg.findtext("{*}title") == "A </title> b"
    assert "<b>&Ogre</b>" in texts(svg)
    assert re.fullmatch(
        r"Points by Foe. From 1,?000 at Rat to 1,?000 at <b>&Ogre</b>.", svg.findtext("{*}desc")
    )


def test_a_graph_with_every_case_refused_is_empty_and_says_so():
    svg = picture("  rows n in [3]\n  run score(n)\n  show points\n")
    assert stretches(svg.find("{*}g")) == []
    assert svg.findtext("{*}desc").endswith("Never allowed.")
