"""The HTML sheet in a real browser."""

import pytest
from reading import SHIPPED, files_of, pdf_pages, sheets
from support import RULESETS, built

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
D6 = RULESETS / "d6_vehicles.rules"
WIDE = f"""
ruleset "{"Long" * 30}"
section "{"Wide" * 30}"
> {"x" * 200} ![map](map.png)
section "Other"
table t(a: 1..1, b: 1..30) "<script>document.title = 'run'</script>"
  | A \\ B | {" | ".join(map(str, range(1, 31)))} |
  | 1 | {"1000 | " * 30}
"""

# The least contrast, as WCAG defines it, between any text and what is behind it.
LEAST_CONTRAST = """() => {
  const light = (color) => {
    const [r, g, b] = color.match(/[\\d.]+/g).map((v) => v / 255)
      .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (node) => {
    const color = getComputedStyle(node).backgroundColor;
    return color === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : color;
  };
  return Math.min(...[...document.querySelectorAll("h1, h2, h3, p, a, th, td, span, footer")]
    .map((node) => light(getComputedStyle(node).color) / light(behind(node)))
    .map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


@pytest.fixture
def visit(browser, tmp_path):
    """Opens HTML from a file, and fails if the page asks for anything else or logs an error."""
    page, asked, errors = browser.new_page(offline=True), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    file = tmp_path / "sheet.html"

    def open_page(html, size):
        file.write_text(html, encoding="utf-8")
        page.set_viewport_size(size)
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    fetched = {url for url in asked if not url.startswith("blob:")}  # a blob is the page's worker
    assert fetched == {file.as_uri()} and errors == []


def html_of(path):
    return files_of(path)[f"{path.stem}.html"]


def scrolling(page, selector):
    return page.eval_on_selector_all(
        selector, "all => all.filter(one => one.scrollWidth > one.clientWidth).length"
    )


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_shipped_sheet_fits_a_phone_and_a_desktop(visit, path):
    page = visit(html_of(path), PHONE)
    assert scrolling(page, "html") == 0
    page.set_viewport_size(DESKTOP)
    assert scrolling(page, "html, .frame") == 0


def test_a_wide_table_scrolls_in_its_frame_and_the_page_does_not(visit):
    page = visit(sheets(WIDE)["game.html"], PHONE)
    assert (scrolling(page, "html"), scrolling(page, ".frame")) == (0, 1)
    assert page.title() == "Long" * 30


def test_the_corner_stays_above_the_names_of_the_rows_when_a_table_is_swiped(visit):
    page = visit(sheets(WIDE)["game.html"], PHONE)
    page.eval_on_selector(".frame", "frame => frame.scrollBy(500, 0)")
    corner = page.get_by_role("columnheader", name="A", exact=True).bounding_box()
    across = page.get_by_text("B", exact=True).bounding_box()
    assert corner["x"] == page.get_by_role("rowheader").bounding_box()["x"] > 0
    assert corner["x"] + corner["width"] < across["x"] < PHONE["width"]


def test_a_phone_sets_no_cell_smaller_than_fourteen_pixels(visit):
    sizes = visit(html_of(D6), PHONE).eval_on_selector_all(
        "tbody :is(th, td)", "all => all.map(one => parseFloat(getComputedStyle(one).fontSize))"
    )
    assert min(sizes) >= 14


def test_a_phone_has_one_column_and_a_desktop_two(visit):
    for size, columns in ((PHONE, 1), (DESKTOP, 2)):
        titles = visit(html_of(D6), size).get_by_role("heading", level=3).all()
        assert len({title.bounding_box()["x"] for title in titles}) == columns


def test_dark_mode_is_dark_and_both_modes_are_legible(visit):
    page = visit(html_of(RULESETS / "d6_wild_die.rules"), PHONE)
    for scheme, is_dark in (("light", False), ("dark", True)):
        page.emulate_media(color_scheme=scheme)
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/g)")
        assert (max(map(int, paper)) < 60) is is_dark
        assert page.evaluate(LEAST_CONTRAST) >= 4.5


def test_a_screen_reader_finds_the_headers_of_rows_and_columns(visit):
    table = visit(html_of(D6), PHONE).get_by_role("table", name="Speed", exact=True)
    assert table.get_by_role("columnheader").all_inner_texts()[:2] == ["Speed", "Move"]
    assert table.get_by_role("rowheader").all_inner_texts()[-2:] == ["High Speed", "All-Out"]


def test_the_browser_prints_it_on_one_leaf_in_black_on_white(visit):
    page = visit(html_of(D6), DESKTOP)
    page.emulate_media(media="print", color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    assert page.locator("nav").is_hidden()
    assert len(pdf_pages(page.pdf(format="A4"))) <= 2


def test_a_range_of_keys_stays_on_one_line_on_a_phone(visit):
    rows = "".join(f"  | {keys} | {'long words ' * 20} |\n" for keys in ("1–9", "10–20"))
    page = visit(built(f"random find\n  | d20 | Find |\n{rows}")["game.html"], PHONE)
    lines = """(cell) => {
      const range = new Range();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    }"""
    assert page.get_by_role("rowheader", name="10–20").evaluate(lines) == 1
