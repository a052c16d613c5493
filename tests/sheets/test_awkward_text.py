"""Authors' text stays text in every format, and notes keep their inline Markdown."""

import random
from urllib.parse import unquote

import pytest
from reading import (
    Page,
    from_markdown,
    pdf_pages,
    pdf_text,
    placed_text,
    printout,
    sheets,
    squeezed,
)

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
        assert len(page.named("script")) == 2 * (page is html) and not page.named("img")
    assert {tag for tag, _ in markdown.tags} <= PLAIN_TAGS
    assert "\\$x^2\\$" in files["game.md"]  # GitHub alone reads dollars as mathematics


def test_titles_and_cells_stay_text_in_a_pdf():
    text = pdf_text(printout(game_with(AWKWARD)).pdf)
    assert [f"{p} {t}" for p in "STC" for t in AWKWARD if squeezed(p + t) not in text] == []


def test_random_punctuation_comes_back_from_markdown_and_html():
    rng = random.Random(5)
    marks = [*"\\`*_[]()<>&#|~$!:;-+.@/= ", "a", "1", "amp;", "http://", "http://a.b", "www.a"]
    texts = [" ".join("".join(rng.choices(marks, k=8)).split()) + "." for _ in range(300)]
    files = sheets(game_with(texts))
    for page in (from_markdown(files["game.md"]), Page(files["game.html"])):
        assert {f"{place} {text}" for place in "STC" for text in texts} <= set(page.blocks)


NOTE = "> **Bold *both*** and `a|b`, ~~gone~~, see [the *rules*](https://example.org/a_(b))."


def test_a_note_keeps_its_inline_markdown():
    files = sheets(NOTE)
    for page in (from_markdown(files["game.md"]), Page(files["game.html"])):
        assert "Bold both and a|b, gone, see the rules." in page.blocks
        styles = [tag for tag, _ in page.tags if tag in ("strong", "em", "code", "s", "del", "a")]
        assert " ".join(styles).replace("del", "s") == "strong em code s a em"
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
    "[name]: page.html",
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


@pytest.mark.parametrize(
    "note",
    [
        "A chest holds 2d6*10 silver and 1d6*5 gold.",
        "Carry STR*5 kg, and lift STR*10.",
        "Pay level*rank now and level*(rank + 1) later.",
        "Take (a + b)*2 or (a - b)*-3, then 50%*2.",
        "Grow 2**3 or 3**2.",
        "Read https://example.org/_old_/*new*/index now.",
    ],
)
def test_a_times_sign_or_an_address_starts_no_emphasis(note):
    files = sheets(f"> {note}")
    assert note in from_markdown(files["game.md"]).blocks
    assert note in Page(files["game.html"]).blocks
    assert squeezed(note) in pdf_text(printout(f"> {note}").pdf)


@pytest.mark.parametrize(
    ("note", "html"),
    [
        ("*Roll 2d6*10* and **1d6*5**", "<em>Roll 2d6*10</em> and <strong>1d6*5</strong>"),
        ("Two *Orc*s, *2d6* each", "Two <em>Orc</em>s, <em>2d6</em> each"),
        ("{n}*{n} or {n}*x, `{n}*2`", "3*3 or 3*x, <code>3*2</code>"),
        ("这是*重要*的", "这是<em>重要</em>的"),
        (r"2\*3 and 4\*5", "2*3 and 4*5"),
    ],
)
def test_emphasis_and_times_signs_mix(note, html):
    assert f"<p>{html}</p>" in sheets(f"value n = 3\n> {note}")["game.html"]


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("https://example.org/a_b", "https://example.org/a_b"),
        ("(https://example.org/~me/a_(b)).", "https://example.org/~me/a_(b)"),
        ("www.example.org/a_b,", "http://www.example.org/a_b"),
        ("https://example.org/a|b_c", "https://example.org/a%7Cb_c"),
        ("https://example.org/plain", "https://example.org/plain"),
    ],
)
def test_a_bare_address_leads_where_it_says_on_github(typed, address):
    page = from_markdown(sheets(f"{game_with([typed, typed])}\n> See {typed}")["game.md"])
    assert {link["href"] for link in page.named("a")} == {address}
    assert {f"{place} {typed}" for place in ("S", "T", "C", "See")} <= set(page.blocks)


def test_contents_link_to_headings_in_any_script_and_to_repeated_ones():
    titles = ["हिन्दी", "ที่นี่", "½ move", "Attack", "Attack 1", "Attack"]
    game = "".join(f'ladder l{n} "{title}": A{n}, B{n}\n' for n, title in enumerate(titles))
    links = from_markdown(sheets(game)["game.reference.md"]).named("a")
    assert [unquote(link["href"]) for link in links] == [
        *("#हिन्दी", "#ที่นี่", "#-move", "#attack", "#attack-1", "#attack-2")
    ]


def test_a_link_to_nowhere_prints_as_its_words():
    game = "> Go [see]() it.[]() [**Now**]( )"
    assert not Page(sheets(game)["game.html"]).named("a")
    assert "Goseeit.Now" in pdf_text(printout(game).pdf)


@pytest.mark.parametrize("word", ["7–9", "◆", "i" * 26])
def test_a_paragraph_may_hold_any_number_of_specially_set_words(word):
    assert pdf_text(printout("> " + f"{word} " * 520).pdf).count(word[0]) == 520 * word.count(
        word[0]
    )


def test_dice_keep_their_modifiers_among_hebrew_words():
    html = sheets("> הטל 2d6-1 או 3d6!*10, ואז המשך הלאה.")["game.html"]
    assert "<bdi>2d6-1</bdi> או <bdi>3d6!*10</bdi>," in html


HEBREW = {"הטל 2d6 והוסף": True, "2d6 הוא הנזק": True, "The old book says הטל 2d6 והוסף": False}


@pytest.mark.parametrize(("note", "is_hebrew"), HEBREW.items())
def test_a_paragraph_runs_the_way_of_its_letters_and_keeps_its_dice_whole(note, is_hebrew):
    html = sheets(f"> {note}")["game.html"]
    assert Page(html).named("p")[-1].get("dir") == ("rtl" if is_hebrew else None)
    assert "<bdi>2d6</bdi>" in html
    (page,) = pdf_pages(printout(f"> {note}").pdf)
    line = [(text, x) for text, x, y, _ in placed_text(page) if 60 < y < 100]
    assert any("2d6" in text for text, _ in line)
    assert (min(x for _, x in line) > 150) is is_hebrew
