"""Every code is in docs/diagnostics.md, and its faulty example there has a snapshot."""

import re
from typing import get_args

import pytest
from support import ROOT, problems, whole_file

from rules_dsl.basics.diagnostics import DiagnosticCode
from rules_dsl.basics.excerpts import render

CODES = sorted(get_args(DiagnosticCode))
PAGE = (ROOT / "docs" / "diagnostics.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", PAGE, re.DOTALL | re.MULTILINE))


def fences(code):
    return dict(re.findall(r"```(rules.*?)\n(.*?)```", SECTIONS[code], re.DOTALL))


def test_the_page_has_a_faulty_and_a_mended_example_of_each_code():
    listed = {code: list(fences(code)) for code in SECTIONS}
    assert listed == {code: [f"rules error={code}", "rules"] for code in CODES}
    assert sorted(re.findall(r"\[`(\S+)`\]\(#\1\)", PAGE)) == CODES


@pytest.mark.parametrize("code", CODES)
def test_message(code, snapshot):
    source = whole_file(fences(code)[f"rules error={code}"])
    [diagnostic] = problems(source)
    assert diagnostic.code == code
    assert f"{source}\n{render(diagnostic)}" == snapshot
