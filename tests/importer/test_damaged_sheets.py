"""`rules import`: cells that a spreadsheet has damaged, and sheets that cannot be read."""

import random

import pytest
from saved_sheets import WIND, WIND_RULES, column_of, importer_in, refusal, saved, sizes, table_of
from support import checked, rules

from rules_dsl.basics import limits


@pytest.fixture
def run(tmp_path):
    return importer_in(tmp_path)


@pytest.mark.parametrize(
    "date",
    [
        *("10-Jun", "Jun-10", "06-Oct", "10. Jun", "06. Okt", "10-juin", "06-oct.", "06.окт"),
        *("June 10", "10 June 2026", "Jun 10, 2026", "10-Jun-26", "6/10/2026", "6/10/26"),
        *("2026-06-10", "2026/6/10", "06.10.2026", "6. 10. 2026", "2026-06-10 00:00:00"),
        *("6月10日", "06월 10일", "6/10", "06.10", "6.10.", "46183"),
    ],
)
def test_a_range_that_became_a_date_is_named(run, date):
    message = refusal(run(WIND.replace("6-10", f'"{date}"')))
    assert f"cell B3: `{date}` looks like a date" in message and message.count("error[") == 1


def test_the_range_behind_a_date_is_given_back(run):
    message = refusal(run(column_of("5-Jan", "10-Jun", "Nov-15")))
    assert all(f"made of `{typed}`" in message for typed in ("1-5", "6-10", "11-15"))


def test_dates_are_kept_in_a_column_of_text(run):
    assert sizes(run("Item,Size: text\nFeast,5-Jan\n")) == ["5-Jan"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (",0,", ",#DIV/0!,", "cell C3: `#DIV/0!` is an error in the spreadsheet"),
        ("Stay home", "#NAME?", "cell D5: `#NAME?` is an error in the spreadsheet"),
        (",0,", ",=1+1,", "cell C3: `=1+1` is a formula of the spreadsheet"),
        (",-1,", ",(1),", "cell C2: `(1)` could be a negative number"),
        (",-1,", ",1-,", "cell C2: `1-` could be a negative number or a range"),
        (",0,", ',"0,5",', "add `--decimal comma`"),
        ("Stay home", "Stay\0", "cell D5: it holds the invisible character U+0000"),
        ("Stay home", "Stay, home", "cell E5: `home` stands in a column with no header"),
        ("Stay home", '"Stay home', "row 5 has a quote that does not end"),
        ("Stay home", '"Stay" home', "row 5 has a quote that does not end"),
        ("Stay home\n", "Stay home\nTotal,,2,\n", "cell A6: this row adds up the rows above it"),
        (WIND[29:], "", "Save a header and the rows below it"),
        (WIND, "", "this file is empty"),
    ],
)
def test_a_fault_names_its_cell(run, old, new, said):
    assert said in refusal(run(WIND.replace(old, new)))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("6-10", "7-10", "cells B2 and B3: nothing in `wind` covers 6"),
        ("6-10", "5-10", "cells B2 and B3: `wind` has two answers for 5"),
        ("11-15", "11-1", "cell B4: `11-1` runs backwards"),
        ("6-10", "", "cell B3: this key cell is empty"),
        ("Gusty", "calm", "cells A2 and A4: `wind` has `Calm` twice"),
        (",0,", ",1O,", "cell C3: `1O`"),
    ],
)
def test_a_table_with_a_mistake_is_printed_to_be_mended(run, old, new, said):
    result = run(WIND.replace(old, new))
    assert result.exit_code == 1 and said in result.stderr
    assert result.stdout.startswith("# To mend: ") and "Hats fly, ropes hum" in result.stdout


def test_three_numbers_with_slashes_are_a_date_only_if_their_column_allows_it(run):
    assert sizes(run(column_of("5/10/20", "2/4/8"))) == ["5/10/20", "2/4/8"]
    assert "looks like a date" in refusal(run(column_of("5/10/20", "2/4/20")))


def test_a_fault_is_shown_where_the_sheet_has_it(run):
    sheet = 'Finds\n\nd6;Find;Note\n1-3;"Two\n""lines""";Salt\n"3-6";"two ""lines""";x\n'
    message = run(sheet).stderr
    assert "cells A4 and A5" in message
    assert '6│ "3-6";"two ""lines""";x\n │ ^^^^^' in message


def test_numbers_that_the_sheet_does_not_settle_are_refused(run):
    message = refusal(run(column_of("1.250", "3", delimiter=";")))
    assert "cell B2: `1.250` could be 1.250 or 1250" in message and "--decimal" in message
    assert "cell B3: `0,5`" in refusal(run(column_of("2.5", "0,5", delimiter=";")))


def test_bands_in_two_units_need_their_measure(run):
    sheet = column_of("up to 10 sp", "up to 2 gp", "otherwise")
    assert run(sheet).exit_code == 1
    result = run(sheet, "--measure", "coin: sp, gp = 20 sp")
    assert [band.high for band in sizes(result)] == [10, 40, None]
    assert "in `measure length: m, km`" in refusal(run(sheet, "--measure", "length: m, km"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "mac-roman"])
def test_another_encoding_must_be_named(run, encoding):
    assert "--encoding" in refusal(run(WIND.encode(encoding)))
    assert run(WIND.encode(encoding), "--encoding", encoding).stdout == WIND_RULES


def test_what_is_no_sheet_is_refused(run, tmp_path):
    assert "not a sound `.xlsx` workbook" in refusal(run(b"PK\3\4", file="wind.xlsx"))
    missing = rules("import", "gone.csv", cwd=tmp_path)
    assert missing.exit_code == 2 and "there is no `gone.csv`" in missing.stderr
    assert "is a directory" in refusal(rules("import", ".", cwd=tmp_path))
    assert run(WIND, "--encoding", "klingon").exit_code == 2


def test_limits(run, monkeypatch):
    assert "error[limit]" in refusal(run(column_of("x" * 200_000)))
    monkeypatch.setattr(limits, "TABLE_ROWS", 3)
    assert "more than 3 rows" in refusal(run(WIND))
    monkeypatch.setattr(limits, "FILE_BYTES", 50)
    assert "this file is larger" in refusal(run(WIND))


def test_many_faults_are_cut_short(run):
    message = refusal(run(column_of(*["5-Jan"] * 25)))
    assert message.count("error[") == 20 and "5 more faults" in message


def test_any_sheet_gives_a_whole_table_or_a_message(run):
    pieces = [
        *("1", "2", "1-2", "3+", "0,5", "1.500", "2 kg", "3 m", "5%", "2D", "d6", "yes", "TRUE"),
        *("", "", "-", "none", "any", "otherwise", "=", "|", "\\", '"', ":", "a: text", "(", "{"),
        *("**", "#", "\n", ";", "\t", "é", "\u200b", "٣", "²", "Word", "More words", "1E9", "1/0"),
    ]
    rng, accepted = random.Random(6), 0
    for _ in range(400):
        kinds = [rng.sample(pieces, rng.randint(1, 3)) for _ in range(rng.randint(1, 3))]
        names = [f"Row {letter}" for letter in "abcd"[: rng.randint(1, 4)]]
        rows = [["Thing", *(f"Column {'xyz'[n]}" for n in range(len(kinds)))]]
        rows += [
            [name, *("".join(rng.choices(kind, k=rng.choice([1, 1, 2]))) for kind in kinds)]
            for name in names
        ]
        if odd_header := rng.random() < 0.2:
            rows[0][-1] = rng.choice(pieces) + rng.choice(pieces)
        result = run(saved(rows, delimiter=rng.choice(",;\t")))
        if result.exit_code:
            assert "error[" in result.stderr
        elif checked(result.stdout) and not odd_header:
            accepted += 1
            assert all(word in result.stdout for word in [*names, *rows[0]]), rows
    assert accepted > 100


@pytest.mark.parametrize(
    "rows",
    [
        [["Axe", "1", '"'], ["Mace", "2", '"']],
        [["Axe", '"', "one"], ["Mace", '"', "two"]],
        [["Axe", "1", '"Old'], ["Mace", "2", 'Head of 6"']],
        [["Axe", '"', '"'], ["Mace", "Big", "Iron"]],
    ],
)
def test_quotes_in_two_cells_of_a_tsv_swallow_nothing(run, rows):
    result = run("".join("\t".join(row) + "\n" for row in [["Arm", "Size", "Make"], *rows]))
    table = table_of(result)
    assert [member.name for member in table.members] == [row[0] for row in rows]
    assert list(table.cells["make"]) == [row[2] for row in rows]
    assert ("ditto mark" in result.stderr) == ('"' in rows[0])


@pytest.mark.parametrize(
    "sheet",
    [
        'Arm,Size,Make\nAxe,1,"\nMace,2,"\n',
        'Arm;Size;Make\nAxe;";1\nMace;";2\n',
        'Arm,Make\nAxe,"\nMace,"',
    ],
)
def test_ditto_marks_that_would_swallow_a_row_of_a_csv_are_refused(run, sheet):
    assert "row 2 has a quote that does not end where its cell ends" in refusal(run(sheet))
