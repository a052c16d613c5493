"""The built page, and a browser to open it in."""

import re

import pytest
from visitor import Visitor


@pytest.fixture(scope="session")
def file(playground_file):
    return playground_file


@pytest.fixture(scope="session")
def light_file(file):
    """The page without Pyodide, which loads in a fraction of the time."""
    nothing = "H4sIAAAAAAAAAwMAAAAAAAAAAAA="  # an empty gzip
    page = re.sub(
        r'(<script type="text/plain" id="\w+">)[^<]*', rf"\g<1>{nothing}", file.read_text("utf-8")
    )
    light = file.with_name("light.html")
    light.write_text(page, "utf-8")
    return light


@pytest.fixture
def context(browser):
    with browser.new_context(offline=True) as fresh:
        yield fresh


@pytest.fixture
def new_tab(context, light_file, tmp_path_factory):
    """Opens tabs of one browser. With `compiles`, this process answers in place of Pyodide."""
    tabs = []

    def opened(compiles=False, first=""):
        folder = tmp_path_factory.mktemp("game") if compiles else None
        tabs.append(Visitor(context, light_file, boots=False, folder=folder, first=first))
        return tabs[-1]

    yield opened
    assert [error for tab in tabs for error in tab.errors] == []
