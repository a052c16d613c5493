"""The printed sheet, and `rules print`."""

import pytest
import typst
from reading import SHIPPED, pdf_pages, pdf_text, placed_text, printout, printout_of, squeezed
from support import RULESETS, SAMPLES, rules

SKY_RACE = SAMPLES / "sky_race.rules"
A4_MIDDLE = 297


def place_of(text, page):
    return next((x, y) for found, x, y, _ in placed_text(page) if found.startswith(text))


def numbered_table(name, rows):
    lines = "".join(f"  | {n} | {name}{n}end |\n" for n in range(1, rows + 1))
    return f'table {name}(n: 1..{rows}) "Title {name}"\n  | Roll | Header {name} |\n{lines}'


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_shipped_sheet_fits_one_leaf_in_readable_type(path):
    pages = pdf_pages(printout_of(path).pdf)
    assert len(pages) <= (1 if path.stem == "range_vehicles" else 2)
    for page in pages:
        above_footer = float(page.mediabox.height) - 45
        assert min(size for _, _, y, size in placed_text(page) if y < above_footer) >= 9


def test_a_sheet_uses_only_the_fonts_that_come_with_typst():
    pages = pdf_pages(printout_of(RULESETS / "d6_wild_die.rules").pdf)
    fonts = [font["/BaseFont"] for page in pages for font in page["/Resources"]["/Font"].values()]
    assert fonts and all("Libertinus" in font or "NewCM" in font for font in fonts)


def test_every_page_has_the_title_version_and_source():
    head = 'ruleset "Long Road"\n  version "2.1"\n  source "An old map"\n'
    pages = pdf_pages(printout(head + numbered_table("t", 150)).pdf)
    assert len(pages) == 2
    for number, page in enumerate(pages, 1):
        footer = f"Long Road · Version 2.1 · Source: An old map {number} / 2"
        assert squeezed(footer) in squeezed(page.extract_text())


def test_a_long_table_repeats_its_header_in_each_column_and_loses_no_row():
    pdf = printout(numbered_table("t", 150)).pdf
    text = pdf_text(pdf)
    assert (text.count("RollHeadert"), text.count("Titlet(continued)")) == (4, 3)
    places = [text.index(f"{n}t{n}end") for n in range(1, 151)]
    assert places == sorted(places)


def test_a_short_table_stays_whole_under_its_heading():
    sizes = {f"t{letter}": 7 + n for n, letter in enumerate("abcdefghi")}
    pages = pdf_pages(printout("".join(map(numbered_table, sizes, sizes.values()))).pdf)
    assert len(pages) == 2
    for name, rows in sizes.items():
        (page,) = (page for page in pages if f"Title {name}" in page.extract_text())
        title, last = place_of(f"Title {name}", page), place_of(f"{name}{rows}end", page)
        assert (title[0] < A4_MIDDLE) == (last[0] < A4_MIDDLE) and title[1] < last[1]


def test_two_tables_stand_side_by_side():
    (page,) = pdf_pages(printout(numbered_table("a", 6) + numbered_table("b", 6)).pdf)
    (left, top), (right, level) = place_of("Title a", page), place_of("Title b", page)
    assert left < A4_MIDDLE < right and top == pytest.approx(level)


def test_numbers_line_up_on_their_last_digit():
    table = "choice coin\n  | Coin | Worth |\n  | A | 7 |\n  | B | 77 |\n  | C | 7777 |"
    (page,) = pdf_pages(printout(table).pdf)
    starts = {text: x for text, x, _, _ in placed_text(page)}
    digit = starts["7"] - starts["77"]
    assert digit > 4 and starts["77"] - starts["7777"] == pytest.approx(2 * digit, abs=0.01)


def grid_of(columns):
    def row(first, cell):
        return f"  | {first} | {' | '.join(cell.format(n) for n in range(1, columns + 1))} |\n"

    return f"table t(a: 1..1, b: 1..{columns})\n" + row("A \\ B", "{}") + row("1", "cell{}x")


def test_a_wide_table_runs_across_the_page():
    (page,) = pdf_pages(printout(grid_of(12)).pdf)
    (left, top), (right, level) = place_of("cell1x", page), place_of("cell12x", page)
    assert left < 100 and right > 500 and top == pytest.approx(level)


@pytest.mark.parametrize("paper", ["a4", "a5"])
def test_nothing_runs_off_the_page(paper):
    long_word = f"choice c\n  | C | Words |\n  | A | {'w' * 300} |\n> {'q' * 300}\n"
    pdf = printout(f"{grid_of(60)}{long_word}\n> {'on and ' * 1500}end", paper).pdf
    text = pdf_text(pdf)
    assert all(f"cell{n}x" in text for n in range(1, 61))
    assert "w" * 300 in text and "q" * 300 in text and "onandend" in text
    for page in pdf_pages(pdf):
        for found, x, y, size in placed_text(page):
            least_width = max(map(len, found.split())) * size * 0.25
            assert x > 20 and x + least_width < page.mediabox.width - 20
            assert 20 < y < page.mediabox.height - 10


@pytest.mark.parametrize(
    ("paper", "size"), [("a4", (595, 842)), ("A5", (420, 595)), ("letter", (612, 792))]
)
def test_print_writes_each_paper_size(tmp_path, paper, size):
    (tmp_path / "tiny.rules").write_text('ruleset "Tiny"\n')
    result = rules("print", "tiny", "--paper", paper, cwd=tmp_path)
    assert result.stdout == f"Wrote tiny.pdf: 1 {paper.capitalize()} page in 11 pt type.\n"
    (page,) = pdf_pages((tmp_path / "tiny.pdf").read_bytes())
    assert (round(page.mediabox.width), round(page.mediabox.height)) == size


def test_the_printed_reference_has_contents_with_true_page_numbers(tmp_path):
    assert rules("print", SKY_RACE, "--reference", "--paper", "a5", cwd=tmp_path).exit_code == 0
    pages = pdf_pages((tmp_path / "sky_race.reference.pdf").read_bytes())
    texts = [squeezed(page.extract_text()).replace(".", "") for page in pages]
    number = next(n for n, text in enumerate(texts, 1) if "AshiftpastStorm" in text)
    assert number > 1 and f"Rulings{number}" in texts[0]


def test_print_replaces_its_own_file_with_the_same_bytes(tmp_path):
    (tmp_path / "tiny.rules").write_text('ruleset "Tiny"\n> Roll.')
    out = tmp_path / "new" / "sheet.pdf"
    assert rules("print", "tiny", "--out", out, cwd=tmp_path).exit_code == 0
    first = out.read_bytes()
    assert rules("print", "tiny", "--out", out, cwd=tmp_path).exit_code == 0
    assert out.read_bytes() == first


@pytest.mark.parametrize(
    "content", [b"my notes", typst.compile(b"Generated by rules-dsl")], ids=["text", "pdf"]
)
def test_print_never_overwrites_another_file(tmp_path, content):
    (tmp_path / "sky_race.pdf").write_bytes(content)
    result = rules("print", SKY_RACE, cwd=tmp_path)
    assert result.exit_code == 1 and "did not make it" in result.stderr
    assert (tmp_path / "sky_race.pdf").read_bytes() == content


def test_print_says_where_it_cannot_write(tmp_path):
    (tmp_path / "tiny.rules").write_text('ruleset "Tiny"\n')
    result = rules("print", "tiny", "--out", "tiny.rules/sheet.pdf", cwd=tmp_path)
    assert result.exit_code == 1 and "cannot be written" in result.stderr


@pytest.mark.parametrize("mistake", ["value x = nope", 'example "No"\n  expect 1 is 2'])
def test_rules_with_a_mistake_are_not_printed(tmp_path, mistake):
    (tmp_path / "bad.rules").write_text(f'ruleset "Bad"\n{mistake}\n')
    result = rules("print", "bad", cwd=tmp_path)
    assert result.exit_code == 1 and "bad.rules:" in result.stderr
    assert not list(tmp_path.glob("*.pdf"))


def test_a_character_that_no_font_has_gives_a_warning(tmp_path):
    unassigned = "\u0378"
    text = f'ruleset "Runes"\n> Ωж ½ ≤ → {unassigned}\n'
    (tmp_path / "runes.rules").write_text(text, encoding="utf-8")
    result = rules("print", "runes", cwd=tmp_path)
    assert result.exit_code == 0 and (tmp_path / "runes.pdf").exists()
    assert "warning: no font on this machine has U+0378, so it prints as a box" in result.stderr
    assert "runes.rules:2:12" in result.stderr
