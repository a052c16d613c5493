"""`rules import`: web pages, text from a PDF, lists, Foundry's tables, and what is no table."""

import json

import pytest
from books import outline
from saved_sheets import importer_in, refusal
from support import checked, rules


@pytest.fixture
def run(tmp_path):
    return importer_in(tmp_path)


def tables(result):
    assert result.exit_code == 0 and checked(result.stdout), result.stderr
    return [line.partition(" = ")[2].replace(": text", "") for line in outline(result.stdout)]


@pytest.mark.parametrize(
    ("html", "seen"),
    [
        ('<span style="display:none">005</span>5', "5"),
        ("<span>1</span><span>0</span>", "10"),
        ('<span class="a">5</span><span class="b">100</span>', "5 100"),
        ('<i style="display: block">5</i>100', "5 100"),
        ("<ul><li>5<li>100</ul>", "5 100"),
        ("<b>5</b><i>10</i>", "5 10"),
        ('3<a href="#note">1</a>', "3 1"),
        ("10<sup>2</sup>", "10²"),
        ("2<sup>a</sup>", "2[a]"),
        ('30<span class="up">1</span><style>.up{vertical-align:super}</style>', "30¹"),
        ("<![if !supportLists]>5<![endif]>", "5"),
        ('<i class="icon" title="Many"></i>', "Many"),
        ('<img alt="Arrows"> Arrows', "Arrows"),
        ("7<td hidden>999", "7"),
        ("<img src=spacer.gif>Few<a title=Edit></a>", "Few"),
        ('<i class="x on">Few</i><style>.x{display:none} .x.on{display:inline}</style>', "Few"),
        ("<s>4</s>5", "~~4~~5"),
        ('2 <img alt="gems">', "2 gems"),
        ("a &lt;b&gt; <!-- c --><script>d</script>", "a <b>"),
    ],
)
def test_a_cell_of_a_page_is_what_its_reader_sees(run, html, seen):
    page = f"<table><tr><th>Arm<th>Ammo<tr><td>Bow<td>{html}</table>"
    assert tables(run(page, file="a.html")) == [f"Arm|Ammo ; Bow|{seen}"]


def test_a_page_has_headings_lists_and_tables_inside_a_frame(run):
    page = """<table><tr><td><h1>Book</h1><h2>d3 Hats</h2>
      <ol><li>Fez<li><p>Cap<ul><li>red</ul><li>Helm</ol><p><b>Arms</b>
      <table><tfoot><tr><td>Net<td>2</tfoot><tr><td>Arm<td>Cost<tr><td>Axe*<td>5</table>
      <p>* Thrown</table>"""
    result = run(page, file="a.html")
    assert tables(result) == ["d3|Hats ; 1|Fez ; 2|Cap red ; 3|Helm", "Arm|Cost ; Axe|5 ; Net|2"]
    assert all(part in result.stdout for part in ('ruleset "Book"', '"Arms"', "Axe: Thrown"))


def test_an_invisible_cell_keeps_its_place(run):
    page = '<table><tr><th>Arm<th>Cost<th>Make<tr><td>Bow<td style="visibility:hidden">0<td>Yew'
    assert tables(run(page, file="a.html")) == ["Arm|Cost|Make ; Bow||Yew"]


def test_html_from_a_spreadsheet_is_checked_for_damage(run):
    html = "<google-sheets-html-origin><table><tr><td>Wind<td>Roll<tr><td>Calm<td>5-Jan</table>"
    assert "cell B2: `5-Jan` looks like a date" in refusal(run(html, file="a.html"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("d2 Smells\n1.\tDog\n2.\tOnion\n", ["d2|Smells ; 1|Dog ; 2|Onion"]),
        (
            "d2\nLoot\n1\n2d4 coins\n2\n10 feet of\nchain\n",
            ["d2|Loot ; 1|2d4 coins ; 2|10 feet of chain"],
        ),
        (
            "d2 Foe\n1 - 3 rats\n2 - A two-\nheaded dog\n",
            ["d2|Foe ; 1|3 rats ; 2|A two-headed dog"],
        ),
        ("d10 Sky\n1-9 Fog\n0 Sun\n\nSome prose follows.\n", ["d10|Sky ; 1-9|Fog ; 0|Sun"]),
        ("d4 Sky\n1-2 Fog\nd4 Sky\n3-4 Sun\n", ["d4|Sky ; 1-2|Fog ; 3-4|Sun"]),
        (
            "d2 Hat\n1 Fez\n2 Cap\nd2 Coat\n1 Fur\n2 Silk\n",
            ["d2|Hat ; 1|Fez ; 2|Cap", "d2|Coat ; 1|Fur ; 2|Silk"],
        ),
        ("d4\n\nHit\n\n1\tFire.\nBurn.\n2-4\t\nIce\n", ["d4|Hit ; 1|Fire. Burn. ; 2-4|Ice"]),
        ("Level Bonus XP\n1 +2 0\n2 +2 300\n", ["Level|Bonus|XP ; 1|+2|0 ; 2|+2|300"]),
        ("Arm   Cost\nOld axe   2\nPin  3\n", ["Arm|Cost ; Old axe|2 ; Pin|3"]),
        (
            "Arm   Cost  Make\nAxe         Cold\n            iron\nPin   3\n",
            ["Arm|Cost|Make ; Axe||Cold iron ; Pin|3|"],
        ),
        (
            "d2  Day    Night\n1   Old    Bat\n    man\n2          Owl\n",
            ["d2|Day|Night ; 1|Old man|Bat ; 2||Owl"],
        ),
        (
            "Arm  Cost\nAxe  3\n\nd2 Sky\n1 Fog\n2 Sun\n",
            ["Arm|Cost ; Axe|3", "d2|Sky ; 1|Fog ; 2|Sun"],
        ),
        (
            "2d6 Mood\n5 or less Sour\n6 or more Warm\n",
            ["2d6|Mood ; 5 or less|Sour ; 6 or more|Warm"],
        ),
        ("d2 Sky\n1 Fog\n\nTravel 41\n\f2 Sun\n", ["d2|Sky ; 1|Fog ; 2|Sun"]),
        ("Arm   Cost\nPin   2\nAxe   10\n\f", ["Arm|Cost ; Pin|2 ; Axe|10"]),
        ("Arm     Cost   Wt\nOld\xa0axe  1\xa0gp\n", ["Arm|Cost|Wt ; Old axe|1 gp|"]),
        ("Arm   Cost\nPin   2\nPrices are in gold.\n", ["Arm|Cost ; Pin|2"]),
        ("Min,Max,Rank\n0,9,Page\n10,,Lord\n", ["Number|Rank ; 0–9|Page ; 10+|Lord"]),
        (
            "Min,Max,Arm\n1,4,Pin\n1,8,Axe\n2,12,Maul\n",
            ["Arm|Min|Max ; Pin|1|4 ; Axe|1|8 ; Maul|2|12"],
        ),
        (
            "Gear,,,,\nArm,Hit,,Cost,Wt\nAxe,1,,2,5\nBow,2,,9,8\n",
            ["Arm|Hit|Cost|Wt ; Axe|1|2|5 ; Bow|2|9|8"],
        ),
        ("d2 Aim\n1 Miss\n2 - 1 to hit\n", ["d2|Aim ; 1|Miss ; 2|- 1 to hit"]),
        ("d2\tGold\tGems\n1\t1\t100\n2\t5\n", ["d2|Gold|Gems ; 1|1|100 ; 2|5|"]),
        ("d4 Min,d4 Max,Sky\n1,3,Fog\n4,4,Sun\n", ["d4|Sky ; 1–3|Fog ; 4|Sun"]),
        (
            "Arm,Cost,,Make,Wt\nAxe,1,,Iron,5\nBow,2,,Yew,8\n",
            ["Arm|Cost|Make|Wt ; Axe|1|Iron|5 ; Bow|2|Yew|8"],
        ),
        ("Arm\tCost\nAxe\t2\nPin\t3\n", ["Arm|Cost ; Axe|2 ; Pin|3"]),
        ("Arm,Cost\nAxe,2\nPin,3\n", ["Arm|Cost ; Axe|2 ; Pin|3"]),
        ("| Arm | Cost |\n|-|-|\n| Axe | 2 |\n", ["Arm|Cost ; Axe|2"]),
    ],
)
def test_a_text_is_read_as_what_it_looks_like(run, text, expected):
    assert tables(run(text, file="a.txt")) == expected


def test_a_missing_row_of_a_text_is_a_gap_and_is_not_glued(run):
    result = run("d4 Sky\n1 Fog\n2 Sun\n4 Hail\n", file="a.txt")
    assert result.exit_code == 1 and "covers 3" in result.stderr and "| 4  | Hail" in result.stdout


def test_a_list_is_a_table_only_under_its_die(run):
    text = (
        "Each takes 1d6 damage:\n\n1. Roll\n2. Subtract\n\n"
        "Roll 1d3 to see who comes:\n\n1. Elk\n1. Owl\n   1. old\n   2. wise\n1. Bat\n\n"
        "### Mood (d6)\n\n- 1-3: Sad\n- 4-6: Glad\n\n**d2 Hats**\n* Fez\n* 2 caps\n"
    )
    assert tables(run(text, file="a.md")) == [
        "1d3|Result ; 1|Elk ; 2|Owl 1. old 2. wise ; 3|Bat",
        "d6|Mood ; 1-3|Sad ; 4-6|Glad",
        "d2|Hats ; 1|Fez ; 2|2 caps",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The <table> below:\n| Arm | Cost |\n|-|-|\n| Axe | 2 |\n", ["Arm|Cost ; Axe|2"]),
        ("| Arm | Cost |\n|-|-|\n| Axe | 2\nBow | 3 |\n", ["Arm|Cost ; Axe|2 ; Bow|3"]),
        ("| Arm | Make |\n|-|-|\n| Axe | Cold\niron |\n", ["Arm|Make ; Axe|Cold iron"]),
        ("| Arm | Cost |\n|-|-|\n| Axe | 2 |\n\n| Bow | 3 |\n", ["Arm|Cost ; Axe|2 ; Bow|3"]),
        ("Arm | Cost\n-|-\nAxe | 2\n\nHome | About\n", ["Arm|Cost ; Axe|2"]),
        (
            "| Arm | Far |\n|-|-|\n| Bow | 80 320 |\n| Gun | 1 000 |\n",
            ["Arm|Far ; Bow|80 320 ; Gun|1 000"],
        ),
        ("| Arm | Far |\n|-|-|\n| Bow | 3[1](#note) |\n", ["Arm|Far ; Bow|3 1"]),
        ("d2 Sky\n1. Fog\n2. Sun\n\n5 coins lie here.\n", ["d2|Sky ; 1|Fog ; 2|Sun"]),
    ],
)
def test_markdown_as_people_type_it(run, text, expected):
    assert tables(run(text, file="a.md")) == expected


def test_a_line_right_below_a_table_is_kept(run):
    assert (
        "  > Prices vary.\n"
        in run("| Arm | Cost |\n|-|-|\n| Axe | 2 |\nPrices vary.", file="a.md").stdout
    )


def test_a_link_to_another_note_stays_text(run):
    rows = (
        "| dice: d2 | Find |\n|-|-|\n| 1 | `dice: [[Road^loot]]` |\n| 2 | `dice: [[Cave^loot]]` |\n"
    )
    result = run(f"{rows}^find\n\n| Loot |\n|-|\n| Bow |\n| Axe |\n^loot\n", file="Road.md")
    assert tables(result)[0] == "d2|Find ; 1|{loot} ; 2|Cave^loot"


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("Tell <name> if a<b", "Tell <name> if a<b"),
        ("See [[/r 2d4 # goblins]]", "See {2d4} goblins"),
        ("Take @Damage[2d6[fire]]", "Take {2d6} fire"),
        ("Make a [[/save dex 15]]", "Make a [[/save dex 15]]"),
    ],
)
def test_the_words_of_a_result_from_foundry_are_kept(run, text, seen):
    table = {"formula": "", "results": [{"range": [1.0, 3], "weight": 1, "text": text}]}
    assert tables(run(json.dumps(table), file="a.json")) == [f"d3|Result ; 1–3|{seen}"]


def test_two_pipes_span_only_in_homebrewery(run):
    text = "| Arm | Near | Far |\n|-|-|-|\n| Bow | 2 | 4 |\n| Sling | 3 ||\n"
    plain = run(text, file="a.md")
    assert tables(plain)[0].endswith("Sling|3|") and "--from homebrewery" in plain.stderr
    assert tables(run(text, "--from", "homebrewery"))[0].endswith("Sling|3|3")


def test_foundrys_tables_roll_on_each_other(run):
    link = {"type": "document", "name": "Gems", "documentUuid": "RollTable.g1", "range": [1, 1]}
    text = "<p>[[/r 2d4]] coins</p><p>and a @UUID[Item.x]{Rope}</p>"
    loot = {
        "name": "Loot",
        "formula": "1d2",
        "results": [{"description": text, "range": [2, 2]}, link],
    }
    gems = [{"text": "Opal", "weight": 3}, {"text": "Jet", "weight": 1}]
    result = run(json.dumps([loot, {"_id": "g1", "name": "Gems", "results": gems}]), file="a.json")
    assert tables(result) == [
        "1d2|Result ; 1|{gems} ; 2|{2d4} coins and a Rope",
        "d4|Result ; 1–3|Opal ; 4|Jet",
    ]


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("FERRY.RULES", "choice a: B", "name it `ferry.rules`"),
        ("ferry.rules.txt", "choice a: B", "name it `ferry.rules`"),
        ("ferry.csv", '# Mine\nruleset "Ferry"\n', "this is a rule file"),
        ("a.csv", "It was dark, and the wind blew.\nThey left, for home.\n", "has no table"),
        ("a.csv", "Once upon a time\nthere was a dragon.\nIt slept.\n", "has no table"),
        ("a.csv", "def f(a, b):\n    return a, b\n", "has no table"),
        ("a.txt", "Shopping\nMilk\nEggs\n", "has no table"),
        ("a.txt", "Soup\n1. Chop\n2. Fry\n3. Boil\n4. Eat\n", "has no table"),
        ("a.txt", "d4 Smell d4 Smell\n1 Tar 3 Rot\n2 Fish 4 Oil\n", "side by side"),
        ("a.txt", "d2   Foe\n     A big\n1    rat\n2    Bat\n", "above the first total"),
        ("a.txt", "Dear Sam, thanks.\nSee you, at six.\nYours, Al\n", "has no table"),
        ("a.html", "<p>Hello", "has no table"),
        ("a.json", '{"name": "a package"}', "no roll table"),
        ("a.json", '{"name": ', "not sound JSON"),
        ("a.json", '{"formula": "@x", "results": [{"range": [1, 2]}]}', "`@x` has no counterpart"),
        ("a.pdf", "%PDF", "Copy the text"),
    ],
)
def test_what_is_no_table_is_refused(run, file, text, said):
    assert said in refusal(run(text, file=file))


def test_a_missing_file_is_named_before_its_format(tmp_path):
    assert rules("import", "gone.pdf", cwd=tmp_path).exit_code == 2
