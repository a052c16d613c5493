"""`rules import`: workbooks, whose cells are read as a spreadsheet shows them."""

import io
from datetime import date, time
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from books import outline
from openpyxl import Workbook
from saved_sheets import importer_in, refusal
from support import checked

from benchmarks.saved_tables import ods_of


@pytest.fixture
def run(tmp_path):
    return importer_in(tmp_path)


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def read(run, book, *options):
    data = io.BytesIO()
    book.save(data)
    return run(data.getvalue(), *options, file="game.xlsx")


ARMS = [["Arm", "Cost"], ["Axe", 3], ["Pin", 1]]


def test_each_sheet_is_a_section(run):
    sky = [["d2", "Sky"], [1, "Fog"], [2, "Sun"]]
    result = read(
        run,
        workbook(
            Notes=[["Made by the club"], ["Saved on 2020-03-11"]], Gear=ARMS, Empty=[], Weather=sky
        ),
    )
    assert checked(result.stdout) and "The sheet `Notes` holds no table" in result.stderr
    heads = [line for line in result.stdout.splitlines() if line[:1].isalpha()]
    assert heads[1:] == ['section "Gear"', "choice arm", 'section "Weather"', "random sky"]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.25, "0%", "25%"),
        (0.125, "0.0%", "12.5%"),
        (2, "+0;-0;0", "+2"),
        (-2, "+0;-0;0", "-2"),
        (-2, "#,##0_);[Red](#,##0)", "-2"),
        (1250, '#,##0 "gp"', "1250 gp"),
        (4, '0"+"', "4+"),
        (6, "\\d0", "d6"),
        (1.5, "# ?/?", "1 1/2"),
        (0.1 + 0.2, "General", "0.3"),
        (1200, "0.0E+00", "1200"),
        (2500, '0.0,"k"', "2500"),
        (5, '[>=100]0" gp";0" sp"', "5 sp"),
        (0, '+0;-0;"–"', "0"),
        (0, '_(* #,##0_);_(* (#,##0);_(* "-"??_);_(@_)', "0"),
        (-1, '"1d6"+0;"1d6"-0', "1d6-1"),
        (5, '@" gp"', "5 gp"),
        ("Fire", '@" damage"', "Fire damage"),
        (13.2, "0", "13"),
        (True, "General", "yes"),
    ],
)
def test_a_number_is_read_as_its_format_shows_it(run, value, number_format, shown):
    book = workbook(Gear=[["Arm", "Size"], ["Axe", value]])
    book["Gear"]["B2"].number_format = number_format
    result = read(run, book)
    assert outline(result.stdout) == [f"choice arm = Arm|Size ; Axe|{shown}"]
    assert ("13.2 is read as the sheet shows it" in result.stderr) == (value == 13.2)


@pytest.mark.parametrize(
    ("value", "said"),
    [
        (date(2020, 1, 5), "made of `1-5`"),
        (time(2, 1), "looks like a time"),
        ("#DIV/0!", "is an error"),
        ("=1+1", "never been calculated"),
    ],
)
def test_a_damaged_sheet_does_not_cost_the_others(run, value, said):
    result = read(run, workbook(Wind=[["Wind", "Roll"], ["Calm", value]], Gear=ARMS))
    assert result.exit_code == 1 and "cell Wind!B2" in result.stderr and said in result.stderr
    assert outline(result.stdout) == ["choice arm = Arm|Cost ; Axe|3 ; Pin|1"]


def test_merged_cells_make_a_title_and_a_header(run):
    rows = [["Boats"], ["Boat", "Miles"], [None, "Hour", "Day"], ["Punt", 2, 12], ["Raft", 1]]
    book = workbook(Sheet1=rows)
    for merged in "A1:XFD1", "A2:A3", "B2:C2", "B5:C5":
        book.active.merged_cells.add(merged)
    assert outline(read(run, book).stdout) == [
        'choice boat "Boats" = Boat|Miles hour|Miles day ; Punt|2|12 ; Raft|1|1'
    ]


def test_tables_side_by_side_keep_their_titles(run):
    rows = [
        ["Fen", "", "", "Hill"],
        ["d2", "Foe", "", "d2", "Foe"],
        ["1-2", "Eel", "", "1-2", "Elk"],
    ]
    book = workbook(Sheet1=rows)
    book.active.merge_cells("A1:B1")
    assert outline(read(run, book).stdout) == [
        'random fen "Fen" = d2|Foe ; 1-2|Eel',
        'random hill "Hill" = d2|Foe ; 1-2|Elk',
    ]


def test_a_far_corner_costs_nothing_unless_it_holds_something(run):
    book = workbook(Gear=ARMS)
    book.active["XFD100000"].number_format = "0%"
    assert read(run, book).exit_code == 0
    book.active["XFD100000"] = "x"
    assert "more than 2,500,000 cells" in refusal(read(run, book))


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_a_workbook_that_unpacks_past_the_limit_is_refused(run, ending):
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("content.xml", bytes(50_000_001))
    assert "unpacks to more than 50 MB" in refusal(run(data.getvalue(), file=f"a.{ending}"))


def test_an_ods_has_its_numbers_in_any_language_and_repeats_its_cells(run):
    def cell(text, type="string", value="", more=""):
        attributes = f'office:value-type="{type}" office:value="{value}" {more}'
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    twice = 'table:number-columns-repeated="2"'
    rows = [
        [cell(title) for title in ("Arm", "Near", "Far", "Odds")],
        [cell("Axe"), cell("1.250", "float", 1250, twice), cell("12,5 %", "percentage", 0.125)],
        [cell("Pin"), cell("1,250", "float", 1.25, twice), cell("50 %", "percentage", 0.5)],
    ]
    blank = '<table:table-cell table:number-columns-repeated="16000"/>'
    xml = "".join(f"<table:table-row>{''.join(row)}{blank}</table:table-row>" for row in rows)
    xml += f'<table:table-row table:number-rows-repeated="1000000">{blank}</table:table-row>'
    result = run(ods_of(f'<table:table table:name="Gear">{xml}</table:table>'), file="a.ods")
    assert outline(result.stdout) == [
        "choice arm = Arm|Near|Far|Odds ; Axe|1250|1250|12.5 % ; Pin|1.250|1.250|50 %"
    ]
