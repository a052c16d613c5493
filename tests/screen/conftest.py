"""A real browser, which opens a screen from a file with no network."""

import pytest
from table_side import PHONE, road


@pytest.fixture(scope="module")
def tab(browser):
    page = browser.new_page(offline=True, has_touch=True, reduced_motion="reduce")
    page.set_default_timeout(20_000)
    return page


@pytest.fixture
def visit(tab, tmp_path):
    """Opens HTML from a file with nothing stored, and fails if it asks for more or throws."""
    asked, errors, file = [], [], tmp_path / "screen.html"
    listeners = {"request": lambda r: asked.append(r.url), "pageerror": lambda e: errors.append(e)}
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_page(html=None, size=PHONE):
        file.write_text(html or road(), encoding="utf-8")
        tab.set_viewport_size(size)
        tab.goto(file.as_uri())
        return tab

    yield open_page
    tab.evaluate("dispatchEvent(new Event('pagehide')); localStorage.clear()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert {url for url in asked if not url.startswith("blob:")} == {file.as_uri()}
    assert errors == []
