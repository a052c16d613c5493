"""Authors' text stays text in every format, and notes keep their inline Markdown."""

import random

import pytest
from reading import Page, from_markdown, pdf_pages, pdf_text, printout, sheets, squeezed

AWKWARD = [
    "<script>alert(1)</script>",
    "left | right",
    "#set text(red)",
    "$x^2$ and $5",
    "*star* _line_ ~~out~~ `tick`",
    "C:\\new\\table \\* \\",
    "[a](b) ![c](d) &amp; <!-- e -->",
    "@label <tag> // comment /* more */ ]",
    "ends in #",
]
PLAIN_TAGS = {"h1", "h2", "h3", "p", "hr", "table", "thead", "tbody", "tr", "th", "td"}


def game_with(texts):
    lines = [f'ruleset "{texts[0]}"', f'  source "{texts[1]}"']
    for number, text in enumerate(texts):
        cell = text.replace("|", "\\|")
        lines += [f'section "S {text}"', f'table t{number}(n: 1..1) "T {text}"']
        lines += ["  | N | Words: text |", f"  | 1 | C {cell} |"]
    return "\n".join(lines)


def test_titles_and_cells_stay_text_in_markdown_and_html():
    files = sheets(game_with(AWKWARD))
    markdown, html = from_markdown(files["game.md"]), Page(files["game.html"])
    for page in (markdown, html, from_markdown(files["game.reference.md"])):
        assert {f"{place} {text}" for place in "STC" for text in AWKWARD} <= set(page.blocks)
        assert not page.named("script") and not page.named("img")
    assert {tag for tag, _ in markdown.tags} <= PLAIN_TAGS
    assert "\\$x^2\\$" in files["game.md"]  # GitHub alone reads dollars as mathematics


def test_titles_and_cells_stay_text_in_a_pdf():
    text = pdf_text(printout(game_with(AWKWARD)).pdf)
    assert [f"{p} {t}" for p in "STC" for t in AWKWARD if squeezed(p + t) not in text] == []


def test_random_punctuation_comes_back_from_markdown_and_html():
    rng = random.Random(5)
    marks = [*"\\`*_[]()<>&#|~$!:;-+.@/= ", "a", "1", "amp;", "http://"]
    texts = [" ".join("".join(rng.choices(marks, k=8)).split()) + "." for _ in range(300)]
    files = sheets(game_with(texts))
    for page in (from_markdown(files["game.md"]), Page(files["game.html"])):
        assert {f"{place} {text}" for place in "STC" for text in texts} <= set(page.blocks)


NOTE = "> **Bold *both*** and `a|b`, ~~gone~~, see [the *rules*](https://example.org/a_(b))."


def test_a_note_keeps_its_inline_markdown():
    files = sheets(NOTE)
    for page in (from_markdown(files["game.md"]), Page(files["game.html"])):
        assert "Bold both and a|b, gone, see the rules." in page.blocks
        styles = [tag for tag, _ in page.tags if tag in ("strong", "em", "code", "s", "a")]
        assert styles == ["strong", "em", "code", "s", "a", "em"]
        assert page.named("a")[0]["href"].startswith("https://example.org/a_")


def test_a_note_keeps_its_styles_and_links_in_a_pdf():
    (page,) = pdf_pages(printout(NOTE).pdf)
    fonts = " ".join(font["/BaseFont"] for font in page["/Resources"]["/Font"].values())
    assert all(style in fonts for style in ("BoldItalic", "Mono"))
    assert {link["/A"]["/URI"] for link in page["/Annots"]} == {"https://example.org/a_(b)"}


STAYS_TEXT = [
    "<img src=x onerror=alert(1)> <b>raw</b>",
    "[click](javascript:alert(1)) <javascript:alert(1)>",
    "[click](JaVaScRiPt:alert(1)) [data](data:text/html,x) [file](file:///x)",
    '#set page(fill: red) #read("x") $a/b$',
    "# Not a heading",
    "1. Not a list",
    "- nor this",
    "> nor a quote",
    "---",
    "[name]: https://example.org",
]


def test_html_typst_blocks_and_unsafe_links_in_a_note_stay_text():
    game = "\n\n".join(f"> {note}" for note in STAYS_TEXT)
    files, pdf = sheets(game), printout(game).pdf
    for page in (from_markdown(files["game.md"]), Page(files["game.html"])):
        assert set(STAYS_TEXT) <= set(page.blocks)
        assert not any(map(page.named, ("a", "img", "b", "li", "blockquote")))
    assert [note for note in STAYS_TEXT if squeezed(note) not in pdf_text(pdf)] == []
    assert "/Annots" not in pdf_pages(pdf)[0]


def test_a_picture_in_a_note_is_not_fetched():
    files = sheets("> ![map](https://example.org/map.png)")
    for page in (from_markdown(files["game.md"]), Page(files["game.html"])):
        assert not page.named("img")
        assert page.named("a") == [{"href": "https://example.org/map.png"}]


def test_a_link_without_words_shows_its_address_and_an_entity_starts_no_line():
    files = sheets("> See [](https://example.org)&#10;# here")
    for page in (from_markdown(files["game.md"]), Page(files["game.html"])):
        assert "See https://example.org # here" in page.blocks


def test_an_inserted_value_is_not_markdown():
    files = sheets('value sign = "*Stop* <here>"\n> It says {sign}.')
    for page in (from_markdown(files["game.md"]), Page(files["game.html"])):
        assert "It says *Stop* <here>." in page.blocks


@pytest.mark.parametrize("mark", ["*", "**", "~~"])
def test_styles_nested_without_end_are_no_trouble(mark):
    note = f"{mark}a " * 400 + "b" + f" c{mark}" * 400
    assert "a a b c c" in from_markdown(sheets(f"> {note}")["game.md"]).text
