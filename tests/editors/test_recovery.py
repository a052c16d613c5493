"""The forgiving reading of half-typed text, which the editor's features stand on."""

import random

import pytest
from support import SAMPLES

from rules_dsl.basics.diagnostics import Problems
from rules_dsl.basics.source import Source, Span
from rules_dsl.syntax import tree
from rules_dsl.syntax.layout import lines
from rules_dsl.syntax.parser import parse
from rules_dsl.syntax.recovery import recover_line
from rules_dsl.syntax.tokens import scan

RULE = """\
rule r(a: whole
rule s()
  repeat until
    set hp = max(1,
      2 +
    stop if
  else:
  give b = 2
"""


def test_a_half_typed_line_costs_only_what_it_lacks():
    first, second = parse(Source("", RULE), Problems(), forgiving=True).declarations
    assert [given.name.text for given in first.inputs] == ["a"]
    loop, branch, given = second.steps
    change, stop = loop.steps
    assert isinstance(loop.until, tree.Missing) and isinstance(stop.condition, tree.Missing)
    assert isinstance(change.value.arguments[1].value.operands[1], tree.Missing)
    assert (len(branch.arms), given.value.span.text) == (1, "2")


def test_the_strict_reading_leaves_no_gap_for_the_checker_to_report_again():
    kinds = [item.kind for item in parse(Source("", RULE), Problems()).declarations]
    assert kinds == ["broken", "broken"]


@pytest.mark.parametrize("start", ["step", "expression", "type", "braces"])
def test_any_jumble_of_tokens_becomes_a_node(start):
    source = Source("", (SAMPLES / "skirmish.rules").read_text("utf-8"))
    words = sorted({token.span.text for line in lines(source) for token in line.tokens})
    rng = random.Random(start)
    for _ in range(300):
        text = " ".join(rng.choices([*words, *"()[],.=:?$'" * 4], k=rng.randint(1, 8)))
        line = Span(Source("", text), 0, len(text))
        assert recover_line(start, scan(line.source, 0)[0], line), text
