"""Follows the README and each page of docs/ from top to bottom, in an empty folder of its own.

What happens to a fence depends on its first line:

    rules                  is checked without a warning, and its examples run
    rules file=PATH        is saved there first; `append=PATH` adds it to that file
    rules error=CODE       must report that code, and no other
    console                each `$ command` must print the lines below it; `...` skips lines
    pycon, python          a doctest, or a program; a page's fences share their names
    OTHER file=PATH        is only saved
"""

import contextlib
import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from support import ROOT, rules, whole_file

from rules_dsl import compiler
from rules_dsl.basics.excerpts import render
from rules_dsl.project.reader import Reader

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS_A_SHELL = re.compile(r"[|&;<>$`*?~#()]")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def save(text, options):
    path = Path(options.get("file") or options["append"])
    if "append" in options:
        text = path.read_text("utf-8") + "\n" + text
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def diagnostics_of(text, path):
    """Those of a snippet, or of the file that it was saved to."""
    unsaved = {}
    if path:
        text = path.read_text("utf-8")
    if path is None or whole_file(text) != text.lstrip("\n"):
        path = path or Path("game.rules")
        unsaved[path.resolve()] = whole_file(text)
    analysis = Reader(unsaved).check(path)
    ruleset = analysis.ruleset
    return analysis.diagnostics + (compiler.run_examples(ruleset)[1] if ruleset else [])


def follow_rules(text, path, code):
    found = diagnostics_of(text, path)
    codes = {d.code for d in found}
    report = "\n".join(map(render, found)) or f"nothing reports `{code}`"
    assert codes == ({code} if code else set()), report


def output_of(command):
    if command.startswith("rules ") and not NEEDS_A_SHELL.search(command):
        return rules(*shlex.split(command)[1:], cwd=Path.cwd()).output
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(
        command,
        shell=True,
        env=os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout


def matches(expected, output):
    wanted, printed = (
        [line.rstrip() for line in text.rstrip().splitlines()] for text in (expected, output)
    )
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + "\n" for line in wanted
    )
    return re.fullmatch(pattern, "".join(f"{line}\n" for line in printed)) is not None


def follow_console(text):
    before, *commands = re.split(r"^\$ ", text, flags=re.MULTILINE)
    assert commands and not before, "a console fence starts with `$ `"
    for entry in commands:
        command, expected = re.split(r"(?<!\\)\n", entry, maxsplit=1)
        output = output_of(re.sub(r" *\\\n *", " ", command))
        assert matches(expected, output), f"$ {command}\n{output}\nbut the page has\n\n{expected}"


def follow_doctest(text, names):
    test = doctest.DocTestParser().get_doctest(text, {}, "the page", None, 0)
    test.globs, report = names, []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    failed, tried = runner.run(test, out=report.append, clear_globs=False)
    assert tried and not failed, "".join(report) or "a pycon fence needs a `>>>` line"


def follow(fence, names):
    language, *words = shlex.split(fence.info) or [""]
    options = dict(word.split("=", 1) for word in words)
    assert set(options) <= {"file", "append", "error"}, f"unknown option in `{fence.info}`"
    path = save(fence.content, options) if {"file", "append"} & set(options) else None
    if language == "rules":
        follow_rules(fence.content, path, options.get("error"))
    elif language == "console":
        follow_console(fence.content)
    elif language == "pycon":
        follow_doctest(fence.content, names)
    elif language == "python" and path is None:
        exec(compile(fence.content, "the page", "exec"), names)


@contextlib.contextmanager
def own_imports(folder):
    """Let a page import from its folder, and forget those modules afterwards."""
    path, modules = sys.path[:], set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        for name in set(sys.modules) - modules:
            module = vars(sys.modules[name])
            places = [module.get("__file__") or ROOT, *(module.get("__path__") or ())]
            if any(Path(place).resolve().is_relative_to(folder) for place in places):
                del sys.modules[name]
        sys.path[:] = path
        sys.path_importer_cache.clear()


def follow_page(page, folder):
    names = {"__name__": "__main__"}
    with contextlib.chdir(folder), own_imports(folder.resolve()):
        for fence in (token for token in tokens(page) if token.type == "fence"):
            sys.path_importer_cache.clear()  # an earlier fence may have written a module
            try:
                follow(fence, names)
            except Exception as error:
                error.add_note(f"in the fence at {page.name}:{fence.map[0] + 1}")
                raise


def links(page):
    for token in (child for block in tokens(page) for child in [block, *(block.children or ())]):
        if token.type in ("link_open", "image"):
            yield token.attrs.get("href") or token.attrs["src"]
        elif token.type in ("html_block", "html_inline"):
            yield from re.findall(r'(?:href|src)="([^"]+)"', token.content)


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    found = tokens(page)
    headings = [found[n + 1] for n, token in enumerate(found) if token.type == "heading_open"]
    titles = ["".join(child.content for child in heading.children) for heading in headings]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page):
    for link in links(page):
        parts = urlsplit(link)
        target = page.parent / unquote(parts.path) if parts.path else page
        if parts.scheme:
            continue
        has_anchor = parts.fragment and target.suffix == ".md"
        if not target.exists() or (has_anchor and unquote(parts.fragment) not in anchors(target)):
            yield link


@each_page
def test_a_reader_can_follow_the_page(page, tmp_path):
    follow_page(page, tmp_path)


@each_page
def test_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


@pytest.mark.parametrize(
    "fence",
    [
        "rules\nvalue toll = tol",
        "rules error=gap\nvalue toll = 1",
        'rules\nexample "Wrong"\n  expect 1 is 2',
        "rules eror=gap\nvalue toll = 1",
        "console\n$ echo one; echo two\none",
        "console\n$ rules check\n...\nChecked 1 ruleset: no errors.",
        "pycon\n>>> 1 + 1\n3",
        "python\nassert 1 == 2",
    ],
)
def test_a_wrong_page_is_caught(fence, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"```{fence}\n```\n")
    with pytest.raises(AssertionError):
        follow_page(page, tmp_path)


def test_a_broken_link_is_caught(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`\n[1](#a-b) [2](#c) [3](page.md) ![4](gone.png)\n")
    assert list(broken_links(page)) == ["#c", "gone.png"]
