"""`rules import`: sheets as spreadsheets save them, and as people fill them in."""

import csv
import re
from fractions import Fraction

import pytest
from books import declarations, outline
from saved_sheets import (
    WIND,
    WIND_RULES,
    column_of,
    importer_in,
    refusal,
    saved,
    sizes,
    table_of,
    wind,
)
from support import checked, game


@pytest.fixture
def run(tmp_path):
    return importer_in(tmp_path)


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
        saved([row[0], row[2], row[1], row[3]] for row in csv.reader(WIND.splitlines())),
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
    assert "cannot be read as `bands`" in run("A,B\nx,y\n", "--as", "bands").stderr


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


@pytest.mark.parametrize(
    ("sheet", "options", "head", "headers"),
    [
        ("d2,Find\n1,Salt\n2,Rope\n", ["--as", "bands"], "bands find", "Find d2"),
        ("d2,Gold\n1,5\n2,9\n", ["--as", "table"], "table gold(total: 1..2)", "d2 Gold"),
        ("Roll,Wind\n1-5,Calm\n6+,Gale\n", ["--as", "bands"], "bands wind", "Wind Roll"),
        ("Wind,Roll\nCalm,1-5\nGale,6+\n", ["--as", "table"], "table wind(roll: 1+)", "Roll Wind"),
        ("Level,Pay\n1,5\n2,9\n", ["--as", "choice"], "choice level", "Level Pay"),
        ("Cost,Item\n5,Rope\n2,Oil\n", ["--members", "Cost"], "choice cost", "Cost Item"),
    ],
)
def test_each_upgrade_step_gives_the_earlier_kind(run, sheet, options, head, headers):
    ((found, rows),) = declarations(run(sheet, *options).stdout)
    assert (found, " ".join(rows[0])) == (head, headers)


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
        ("Winds {old}\n", 'bands wind "Winds {{old}}"'),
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
        (["5 gp", "2 sp"], ["5 gp", "2 sp"], '--measure "amount: gp, sp = … gp"'),
        (["1.250", "3"], [Fraction(5, 4), 3], "`1.250` has a decimal point"),
        (["1", ""], [1, None], "cell A3: Nothing stands beside"),
        (["1 250", "12 500"], [1250, 12500], "`1 250` as `1250` and `12 500` as `12500`"),
        (["80 120", "90 140"], ["80 120", "90 140"], "may be several numbers"),
        (["1 250", "80 120 160"], ["1 250", "80 120 160"], "may be several numbers"),
        (["80,120,160", "5"], ["80,120,160", "5"], "may be several numbers"),
        (["5\n100", "6"], ["5 100", "6"], "may be several numbers"),
        (["1\n1/2", "6"], ["1 1/2", "6"], "may be several numbers"),
        (["1E3", "5"], ["1E3", "5"], "may be a code"),
        (["2nd level", "3"], ["2nd level", "3"], "is not a value"),
    ],
)
def test_a_reading_that_could_surprise_gets_a_note(run, cells, values, remark):
    result = run(column_of(*cells))
    assert sizes(result) == values and remark in result.stderr


@pytest.mark.parametrize("row", ["Pilot,25", "Pilot,1,500,"])
def test_a_ragged_row_gets_a_note(run, row):
    result = run(f"Rank,Pay,Bonus\nCadet,10,1\n{row}\n")
    assert (
        result.exit_code == 0 and "A3: This row does not end where the header does" in result.stderr
    )


def test_a_colon_in_a_header_is_a_type_only_if_it_names_one(run):
    result = run("Item,Size: text,Cost: gp\nRope,10,2\n")
    assert table_of(result).cells == {"size": ("10",), "cost_gp": (2,)}
    assert "C1: This header becomes `Cost – gp`" in result.stderr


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


def test_figures_that_become_names_get_a_note(run):
    result = run("HD,XP\n1,5\n1+,7\n2,9\n2+,12\n")
    assert result.stdout.startswith("choice hd\n") and "`--members HEADER`" in result.stderr


def test_total_can_be_a_member(run):
    result = run("Cover,Bonus\nLight,1\nHeavy,2\nTotal,5\n")
    assert table_of(result).cells["bonus"] == (1, 2, 5) and "read as a member" in result.stderr


@pytest.mark.parametrize(
    ("content", "options", "head", "key", "answer"),
    [
        ("Score,Modifier\n8-9,-1\n10-11,+0\n12,+1\n", [], "modifier(score: 8..12)", 9, -1),
        ("Luck,Gold\n3 or less,0\n4+,5\n", [], "gold(luck: whole)", 4, 5),
        ("d100,Gold\n01-99,1\n00,9\n", ["--as", "table"], "gold(total: 1..100)", 100, 9),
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
    printed = run(f"D66,Goods\n{rows}", "--as", "bands").stdout
    assert str(game(printed).engine.goods(43)) == "Good 4"


def test_a_fraction_that_may_be_two_numbers_stays_text(run):
    result = run("Arm,Range\nDagger,20/60\n")
    assert "Range: text" in result.stdout and "`20/60` may be two numbers" in result.stderr
    assert run("Arm,Weight\nDart,1/4\n").stderr == ""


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
    assert f"The 0 in the last row is the die's {highest}" in result.stderr


def test_a_blank_column_parts_two_tables(run):
    printed = run("Item,Cost,,d4,Sky\nRope,1,,1,Fog\nOil,2,,2-3,Sun\n,,,4,Hail\n").stdout
    assert outline(printed) == [
        "choice item = Item|Cost ; Rope|1 ; Oil|2",
        "random sky = d4|Sky ; 1|Fog ; 2-3|Sun ; 4|Hail",
    ]


@pytest.mark.parametrize(
    ("sheet", "headers"),
    [
        ("# of legs,Beast\nTwo,Emu\nFour,Ox\n", ("# of legs", "Beast")),
        ("Herds\n# appearing,Size\nFew,2\nMany,9\n", ("# appearing", "Size")),
        ("# Draft, unfinished\nBeast,Size\nEmu,2\nOx,9\n", ("Beast", "Size")),
    ],
)
def test_a_number_sign_may_begin_a_header(run, sheet, headers):
    assert table_of(run(sheet)).printed.headers == headers
