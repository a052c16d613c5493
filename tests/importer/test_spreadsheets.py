"""`rules import`: sheets as spreadsheets save them, and as people fill them in."""

import csv
import io
import random
import re
from fractions import Fraction

import pytest
from support import checked, game, rules

from rules_dsl.basics import limits
from rules_dsl.model.ruleset import NamedSet

WIND = """\
Wind,Number,Shift,Looks like
Calm,1-5,-1,Smoke rises
Breezy,6-10,0,Café flags stir
Gusty,11-15,1,"Hats fly, ropes hum"
Storm,16+,2,Stay home
"""
WIND_RULES = """\
bands wind
  | Wind   | Number | Shift | Looks like          |
  |--------|--------|-------|---------------------|
  | Calm   | 1-5    | -1    | Smoke rises         |
  | Breezy | 6-10   | 0     | Café flags stir     |
  | Gusty  | 11-15  | 1     | Hats fly, ropes hum |
  | Storm  | 16+    | 2     | Stay home           |
"""


@pytest.fixture
def run(tmp_path):
    def run(content, *options, file="sheet.csv"):
        (tmp_path / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        return rules("import", file, *options, cwd=tmp_path)

    return run


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def wind(**dialect):
    return saved(csv.reader(WIND.splitlines()), **dialect)


def column_of(*cells, **dialect):
    """A sheet with these cells in B2, B3 and so on."""
    rows = [(f"Item {number}", cell) for number, cell in enumerate(cells, 1)]
    return saved([("Item", "Size"), *rows], **dialect)


def table_of(result):
    assert result.exit_code == 0, result.stderr
    return next(d for d in checked(result.stdout).declarations if isinstance(d, NamedSet))


def sizes(result):
    return list(table_of(result).cells["size"])


def refusal(result):
    assert (result.exit_code, result.stdout) == (1, "")
    return result.stderr


@pytest.mark.parametrize(
    "content",
    [
        WIND,
        "\ufeff" + WIND,
        WIND.rstrip(),
        wind(lineterminator="\r\n"),
        wind(lineterminator="\r"),
        wind(delimiter=";"),
        wind(delimiter="\t"),
        wind(quoting=csv.QUOTE_ALL),
        wind(delimiter=";", quoting=csv.QUOTE_ALL),
        wind().replace("\n", ",\n"),
        "sep=;\n" + wind(delimiter=";"),
        "sep=|\r\n" + wind(delimiter="|"),
        "".join(f",{line}\n" for line in WIND.splitlines()),
        "\n,,,\n" + WIND.replace("Gusty", ",,,\n   \n\nGusty") + ",,,\n\n",
        wind(quoting=csv.QUOTE_ALL).replace('","', '", "'),
        WIND.replace("Number", "Number ").replace("Smoke rises", " Smoke\u00a0rises "),
        WIND.replace("é", "e\u0301"),
        WIND.replace("1-5", '"=""1-5"""').replace("6-10", "'6-10"),
        WIND.replace("1-5", "１－５"),
        re.sub(r",(-?\d),", r",\1.0,", WIND),
        WIND.replace("Calm", "---,---,---,---\nCalm"),
        f"```csv\n{WIND}```\n",
        saved([row[1], row[0], *row[2:]] for row in csv.reader(WIND.splitlines())),
    ],
)
def test_every_way_of_saving_gives_the_same_declaration(run, content):
    result = run(content)
    assert (result.exit_code, result.stdout, result.stderr) == (0, WIND_RULES, "")


def test_the_kind_and_the_name_can_be_chosen(run):
    sheet = "Rank,Pay\nCadet,10\nPilot,25\n"
    assert run(sheet).stdout.startswith("choice rank\n")
    assert run(sheet, "--as", "ladder", "--name", "grade").stdout.startswith("ladder grade\n")
    assert run(WIND, "--as", "choice").stdout.startswith("choice wind\n")
    assert run("Rank,Roll\nCadet,1\nPilot,2\n", "--as", "bands").stdout.startswith("bands rank\n")
    assert "no column that could make bands" in refusal(run("A,B\nx,y\n", "--as", "bands"))


def test_the_names_can_stand_in_any_column(run):
    sheet = saved([*row[2:], row[1], row[0]] for row in csv.reader(WIND.splitlines()))
    assert run(sheet, "--members", "wind").stdout == WIND_RULES
    assert "`Number` or `Wind`" in refusal(run(sheet, "--members", "Gale"))


def test_a_header_that_makes_no_name_gives_way_to_the_file(run):
    assert run("Name,Pay\nCadet,10\n", file="Crew Rank.csv").stdout.startswith("choice crew_rank\n")
    assert run("Dice,Pay\nCadet,10\n", file="rank.csv").stdout.startswith("choice rank\n")
    assert run("#,Pay\nCadet,10\n", file="2.csv").stdout.startswith("choice entry\n")


@pytest.mark.parametrize("name", ["Crew Rank", "2nd", "if", "d6", "a#b", ""])
def test_a_name_that_a_rule_file_cannot_use_is_a_wrong_command_line(run, name):
    result = run(WIND, "--name", name)
    assert result.exit_code == 2 and "cannot name a table" in result.stderr


def test_a_column_headed_by_a_die_is_the_lookup(run):
    table = table_of(run("d4,Find\n1,Salt\n2,Rope\n3,Tar\n4,Amber\n"))
    assert (table.kind, table.printed.headers) == ("bands", ("Find", "d4"))


def test_a_list_of_names_is_a_choice(run):
    table = table_of(run("Stunts of the air\n\nStunt\nDive\nLoop\n"))
    assert [member.name for member in table.members] == ["Dive", "Loop"]
    assert table.head.title == "Stunts of the air"


@pytest.mark.parametrize(
    ("above", "head"),
    [
        ('"The ""real"" wind",,,\n,,,\n', 'bands wind "The ""real"" wind"'),
        (",Winds,,\nSecond draft\n", '# Second draft\nbands wind "Winds"'),
        ("# Saved on Jan 2, 2020\n", "# Saved on Jan 2, 2020\nbands wind"),
        ("Winds,,,\nDraft,3,,\n,,,\n", '# Draft, 3\nbands wind "Winds"'),
        ("Winds {old}\n", "# Winds {old}\nbands wind"),
    ],
)
def test_what_stands_above_the_header_is_kept(run, above, head):
    result = run(above + WIND)
    assert result.stdout == WIND_RULES.replace("bands wind", head)
    assert f"Row {above.count(chr(10)) + 1} is taken for the header" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "Left | right",
        "ends in \\",
        "a \\| b",
        'She said "run"',
        "=SUM(A1:A3)",
        "# not a comment",
        "{name} <b>x</b>",
        "2 hands and a foot",
        "+ more",
        "10",
        "No",
        "1-5",
        "开圾 👩‍🔧",
    ],
)
def test_text_stays_text(run, text):
    assert sizes(run(column_of("Plain", text, "Words"))) == ["Plain", text, "Words"]


def test_a_column_named_like_the_table_holds_text(run):
    assert sizes(run(column_of("Big", "Small"), "--name", "size")) == ["Big", "Small"]


def test_google_sheets_puts_no_quotes_around_a_tsv_cell(run):
    assert sizes(run('Item\tSize\nA\t"Big" one\nB\tA 6" pin\n')) == ['"Big" one', 'A 6" pin']


@pytest.mark.parametrize(
    ("cells", "separator", "options", "values"),
    [
        (["1,250", "12,000.5"], ",", [], [1250, Fraction(24001, 2)]),
        (["1,250", "3"], "\t", [], [1250, 3]),
        (["1\u00a0250", "12'000"], ",", [], [1250, 12000]),
        (["0,5", "1.250", "1.000,25"], ";", [], [Fraction(1, 2), 1250, Fraction(4001, 4)]),
        (["0.5", "1,250"], ";", [], [Fraction(1, 2), 1250]),
        (["1.250", "3"], ";", ["--decimal", "comma"], [1250, 3]),
        (["1.250", "3"], ";", ["--decimal", "point"], [Fraction(5, 4), 3]),
        (["0,5", "1,250"], ",", ["--decimal", "comma"], [Fraction(1, 2), Fraction(5, 4)]),
        (["12,5 %", "100%"], ";", [], [Fraction(25, 2), 100]),
        (["5E-01", "1.2E+03"], ",", [], [Fraction(1, 2), 1200]),
        (["−2", "+3", "", "–", "None"], ",", [], [-2, 3, None, None, None]),
        (["1 1/2", "×2"], ",", [], [Fraction(3, 2), 2]),
        (["TRUE", "FALSE"], ",", [], [True, False]),
        (["10 kg", "2.5kg", "0"], ",", [], [10, Fraction(5, 2), 0]),
        (["500 m", "2 km"], ",", ["--measure", "length: m, km = 1000 m"], [500, 2000]),
        (["1 set", "2 set"], ",", [], [1, 2]),
    ],
)
def test_numbers_keep_their_values(run, cells, separator, options, values):
    assert sizes(run(column_of(*cells, delimiter=separator), *options)) == values


@pytest.mark.parametrize(
    ("cells", "values", "remark"),
    [
        (["$250", "$1,500"], ["$250", "$1,500"], "`Size` is read as text, because `$250`"),
        (["1st", "2nd"], ["1st", "2nd"], "read as text"),
        (["Yes", "No", "Maybe"], ["Yes", "No", "Maybe"], "because `Maybe`"),
        (["5 gp", "2 sp"], ["5 gp", "2 sp"], '--measure "amount: gp, sp = … gp"'),
        (["One\ntwo", "Three"], ["One two", "Three"], "lines of B2 are joined"),
        (["1.250", "3"], [Fraction(5, 4), 3], "`1.250` could be 1.250 or 1250"),
        (["1", ""], [1, None], "Nothing stands beside A3"),
    ],
)
def test_a_reading_that_could_surprise_gets_a_note(run, cells, values, remark):
    result = run(column_of(*cells))
    assert sizes(result) == values and remark in result.stderr


@pytest.mark.parametrize("row", ["Pilot,25", "Pilot,1,500,"])
def test_a_ragged_row_gets_a_note(run, row):
    result = run(f"Rank,Pay,Bonus\nCadet,10,1\n{row}\n")
    assert result.exit_code == 0 and "Row 3 does not end where the header does" in result.stderr


def test_a_colon_in_a_header_is_a_type_only_if_it_names_one(run):
    result = run("Item,Size: text,Cost: gp\nRope,10,2\n")
    assert table_of(result).cells == {"size": ("10",), "cost_gp": (2,)}
    assert "C1 becomes `Cost – gp`" in result.stderr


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
        ("Stay home\n", "Stay home\nTotal,,2,\n", "cell A6: row 6 adds up the rows above it"),
        (WIND[29:], "", "a header but no rows"),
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


@pytest.mark.parametrize(
    ("old", "new", "headers", "said"),
    [
        (",0,", ",n/a,", "Wind Number Shift", "`n/a` is not a value"),
        ("Shift", "", "Wind Number Value", "no header gets one: `Value`"),
        ("Shift", "number", "Wind Number number 2", "`number` is taken"),
        ("Wind,Number,Shift,Looks like\n", "", "Name Column 2", "read as an entry"),
        ("Calm", ",,kg,\nCalm", "Wind Number Shift kg", "two header rows are joined"),
        ("Storm", "Wind,Number,Shift,Looks like\nStorm", "Wind Number", "continue the same table"),
    ],
)
def test_a_sheet_that_is_not_plain_is_read_as_a_book_would_be(run, old, new, headers, said):
    result = run(WIND.replace(old, new))
    table = table_of(result)
    assert [member.name for member in table.members] == ["Calm", "Breezy", "Gusty", "Storm"]
    assert " ".join(table.printed.headers).startswith(headers) and said in result.stderr


@pytest.mark.parametrize("kind", ["random", "record", "handout"])
def test_the_kinds_of_a_book_can_be_asked_for(run, kind):
    result = run("Inn,Beds\nThe Oar,4\nThe Rope,6\n", "--as", kind)
    assert result.stdout.startswith(kind) and checked(result.stdout)


def test_numbers_in_the_first_column_get_a_note(run):
    result = run("Cost,Item\n5,Rope\n2,Oil\n")
    assert result.stdout.startswith("choice cost\n") and "`--members HEADER`" in result.stderr


def test_bands_under_the_wrong_die_get_a_note(run):
    assert "not those of `d6`" in run("d6,Toll\n1-6,Coin\n7-8,Boots\n").stderr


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
    sheet = column_of("up to 10 m", "up to 1 km", "otherwise")
    assert "cell B3: `Size` mixes the units `m` and `km`" in refusal(run(sheet))
    result = run(sheet, "--measure", "length: m, km = 1000 m")
    assert [band.high for band in sizes(result)] == [10, 1000, None]
    assert "in `measure length: m, km`" in refusal(run(sheet, "--measure", "length: m, km"))


def test_total_can_be_a_member(run):
    result = run("Cover,Bonus\nLight,1\nHeavy,2\nTotal,5\n")
    assert table_of(result).cells["bonus"] == (1, 2, 5) and "read as a member" in result.stderr


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "mac-roman"])
def test_another_encoding_must_be_named(run, encoding):
    assert "--encoding" in refusal(run(WIND.encode(encoding)))
    assert run(WIND.encode(encoding), "--encoding", encoding).stdout == WIND_RULES


def test_what_is_no_sheet_is_refused(run, tmp_path):
    assert "save the sheet as CSV" in refusal(run(b"PK\3\4", file="wind.xlsx"))
    missing = rules("import", "gone.csv", cwd=tmp_path)
    assert missing.exit_code == 2 and "there is no `gone.csv`" in missing.stderr
    assert "is a directory" in refusal(rules("import", ".", cwd=tmp_path))
    assert run(WIND, "--encoding", "klingon").exit_code == 2


def test_limits(run, monkeypatch):
    assert "error[limit]" in refusal(run(column_of("x" * 200_000)))
    monkeypatch.setattr(limits, "TABLE_ROWS", 3)
    assert "4 rows and 4 columns is too large" in refusal(run(WIND))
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
    ("content", "options", "head", "key", "answer"),
    [
        ("Score,Modifier\n8-9,-1\n10-11,+0\n12,+1\n", [], "modifier(score: 8..12)", 9, -1),
        ("Luck,Gold\n3 or less,0\n4+,5\n", [], "gold(luck: whole)", 4, 5),
        ("d100,Gold\n01-99,1\n00,9\n", [], "gold(total: 1..100)", 100, 9),
        (
            "2d6,Mood\n2-5,Cross\n6,Calm\n7+,Cross\n",
            ["--as", "table"],
            "mood(total: 2+)",
            7,
            "Cross",
        ),
    ],
)
def test_ranges_without_names_make_a_table(run, content, options, head, key, answer):
    printed = run(content, *options).stdout
    assert printed.startswith(f"table {head}\n")
    assert getattr(game(printed).engine, head.partition("(")[0])(key) == answer


def test_repeated_results_under_a_die_make_a_random_table(run):
    assert run("2d6,Mood\n2-5,Cross\n6,Calm\n7+,Cross\n").stdout.startswith("random mood\n")


def test_a_d66_table_has_no_gaps_between_its_tens(run):
    rows = "".join(f"{tens}1-{tens}6,Good {tens}\n" for tens in range(1, 7))
    assert str(game(run(f"D66,Goods\n{rows}").stdout).engine.goods(43)) == "Good 4"


def test_a_fraction_that_may_be_two_numbers_gets_a_note(run):
    assert "`20/60` is read as a fraction" in run("Arm,Range\nDagger,20/60\n").stderr
    assert run("Arm,Weight\nDart,1/4\n").stderr == ""


@pytest.mark.parametrize(
    "rows",
    [
        [["Axe", "1", '"'], ["Mace", "2", '"']],
        [["Axe", '"', "one"], ["Mace", '"', "two"]],
        [["Axe", "1", '"'], ["Club", "3", "Wood"], ["Mace", "2", '"']],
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


@pytest.mark.parametrize("separator", ",\t")
def test_a_cell_may_still_hold_several_lines(run, separator):
    sheet = column_of("One\ntwo, three", "\nFour\n", delimiter=separator)
    assert sizes(run(sheet)) == ["One two, three", "Four"]


@pytest.mark.parametrize(
    ("die", "first", "last", "highest"),
    [
        ("d10", "1-9", "0", 10),
        ("Roll (d10)", "1-9", "0", 10),
        ("d100", "01-99", "0", 100),
        ("d%", "01-99", "0", 100),
    ],
)
@pytest.mark.parametrize("results", [("1", "5"), ("Weed", "Pearl")])
def test_a_zero_that_may_be_the_highest_face_is_pointed_out(
    run, die, first, last, highest, results
):
    result = run(f"{die},Catch\n{first},{results[0]}\n{last},{results[1]}\n")
    assert f"the die's {highest}, write `{highest}`" in result.stderr


@pytest.mark.parametrize("rows", ["0,1\n1-9,2", "01-99,1\n00,2", "01-90,1\n91-00,2"])
def test_a_zero_with_one_reading_gets_no_note(run, rows):
    result = run(f"d100,Gold\n{rows}\n")
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("sheet", "headers"),
    [
        ("# of dice,Odds\n1,Poor\n2,Fair\n", ("# of dice", "Odds")),
        ("# of legs,Beast\nTwo,Emu\nFour,Ox\n", ("# of legs", "Beast")),
        ("Herds\n# appearing,Size\nFew,2\nMany,9\n", ("# appearing", "Size")),
        ("# Draft, unfinished\nBeast,Size\nEmu,2\nOx,9\n", ("Beast", "Size")),
    ],
)
def test_a_number_sign_may_begin_a_header(run, sheet, headers):
    assert table_of(run(sheet)).printed.headers == headers
