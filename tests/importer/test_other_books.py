"""Habits that could build and yet mean something else, tables in HTML, and rates of exchange."""

import pytest
from books import imported, markdown, outline, said, sound


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("Roll|Act ; 1-60|Hide ; 61-00|Flee", "random act = d100|Act ; 1-60|Hide ; 61-00|Flee"),
        (
            "3d|Mood ; 9 or worse|Sour ; 10 or better|Warm",
            "random mood = 3d6|Mood ; 9 or less|Sour ; 10 or more|Warm",
        ),
        (
            "Roll (1D)|Aim ; 2 or better|Hit ; 3-6|Miss",
            "random aim = 1d6|Aim ; 2 or less|Hit ; 3-6|Miss",
        ),
        (
            "2D|Years ; -1|Frail ; 0|Grey ; 1+|Hale",
            "random years(modifier: -3+ = 0) = 2d6 + modifier|Years ; -1|Frail ; 0|Grey ; 1+|Hale",
        ),
        (
            "d2, d2|Sign ; 1:1|Ash ; 1:2|Bone ; 2:1|Coal ; 2:2|Dust",
            "random sign = d2 × 10 + d2|Sign ; 11|Ash ; 12|Bone ; 21|Coal ; 22|Dust",
        ),
        (
            "Odds|Yes on ; Likely|26+ ; Even|51+ ; Slim|76+",
            "choice odds = Odds|Yes on ; Likely|26+ ; Even|51+ ; Slim|76+",
        ),
        (
            "HD|XP ; 1|10 ; 1+|15 ; 2|20 ; 2+|25",
            "choice hd = HD|XP ; 1|10 ; “1+”|15 ; 2|20 ; “2+”|25",
        ),
        (
            "Odds|1|2 ; 1:2|0|1 ; 2:1|2|3",
            "table book(odds, column: 1..2) = Odds \\ Column|1|2 ; 1:2|0|1 ; 2:1|2|3",
        ),
        (
            "d20 - Guard|Cut ; 5 or less|Nick ; 6-20|Gash",
            "random cut(guard: 0+ = 0) = d20 - guard|Cut ; 5 or less|Nick ; 6-20|Gash",
        ),
        ("d2 - Sky|Sky ; 1|Fog ; 2|Sun", "random sky = d2|Sky ; 1|Fog ; 2|Sun"),
        ("d4|Way ; Odd|Up ; Even|Down", "random way = d4|Way ; 1, 3|Up ; 2, 4|Down"),
        ("d8|Aim ; 1-7|Hit ; Natural 8|Kill", "random aim = d8|Aim ; 1-7|Hit ; 8|Kill"),
        ("Roll|Act ; 11-36|Hide ; 41-66|Flee", "random act = d66|Act ; 11-36|Hide ; 41-66|Flee"),
        ("Ware|Load ; Oar|1-1/2 lb.", "choice ware = Ware|Load ; Oar|1 1/2 lb"),
        ("Foe|HD ; Orc|1 ; Imp|1-1", "choice foe = Foe|HD: text ; Orc|1 ; Imp|1-1"),
        ("d2|Loot ; 1|d6 nails ; 2|Rope", "random loot = d2|Loot: text ; 1|d6 nails ; 2|Rope"),
        ("Gun|Jam ; Old|99 ; New|00", "choice gun = Gun|Jam: text ; Old|99 ; New|00"),
        ("Gun|Hit ; Old|3D ; New|2DD", "choice gun = Gun|Hit: text ; Old|3D ; New|2DD"),
        ("Age|Wits ; Young|±0 ; Old|+1", "choice age = Age|Wits ; Young|0 ; Old|+1"),
        (
            "Ware|Price ; Ale|3/– ; Axe|10 ; Bow|1GC",
            "choice ware = Ware|Price: text ; Ale|3/– ; Axe|10 ; Bow|1GC",
        ),
    ],
)
def test_a_habit_of_another_book(rows, expected):
    assert outline(sound(markdown(rows)).text) == [expected]


def test_a_row_past_the_die_is_a_mistake_that_a_modifier_may_explain():
    result = imported(markdown("1D|Pay ; 1-6|10 ; 7|20"))
    assert result.mistakes and "`1d6 + modifier`" in said(result)


PRICES = markdown("Ware|Cost ; Ale|4 sp ; Axe|2 gp")


@pytest.mark.parametrize(
    ("rates", "measure"),
    [
        ("Coins: **1 gp = 20 sp**.", "sp, gp = 20 sp"),
        ("1 sp = 12 cp, 1 gp = 240 cp", "sp, gp = 20 sp"),
        (markdown("Coin|SP|GP ; Silver (sp)|1|1/10 ; Gold (gp)|10|1 ; ||"), "sp, gp = 10 sp"),
        ("1 gp = 20 sp, 1 gp = 10 sp", None),
        ("", None),
    ],
)
def test_coins_compare_as_the_chapter_says(rates, measure):
    text = sound(f"{PRICES}\n{rates}\n").text
    assert (f": {measure}\n" if measure else "Cost: text") in text


def test_thousands_and_millions_of_a_unit():
    assert "Cr, MCr = 1000000 Cr" in sound(markdown("Ship|Cost ; Pod|Cr500 ; Tug|MCr1.5")).text


def test_a_table_in_html():
    result = sound(
        """## Travel

<table>
<caption>Table: Barges</caption>
<tr><th rowspan="2">Boat</th><th colspan="2">Miles</th><th rowspan=2>Crew</th></tr>
<tr><th>Hour</th><th>Day</th></tr>

<tr><td><a href="#p">Punt</a> &amp; pole<td>2<td>12<td rowspan="2">1
<tr><td>
  Skiff</td><td>3</td><td>20†</td></tr>
</table>

† With the current.

```
<table><tr><td>An example</td></tr></table>
```
"""
    )
    assert outline(result.text) == [
        'choice boat "Barges" = Boat|Miles hour|Miles day|Crew ; Punt & pole|2|12|1 ; Skiff|3|20|1'
    ]
    assert "> † Miles day of Skiff: With the current." in result.text


def test_a_mistake_in_html_has_its_line():
    result = imported("<table>\n<tr><th>d4<th>Sky\n<tr><td>1<td>Fog\n<tr><td>3-4<td>Sun\n</table>")
    assert [(mistake.code, mistake.line) for mistake in result.mistakes] == [("gap", 4)]
