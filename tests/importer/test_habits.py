"""More habits of books, each in a small table, and the text around the tables."""

import pytest
from books import imported, markdown, outline, said, sound
from support import checked, passes, rules

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import RulesError
from rules_dsl.basics.source import Source
from rules_dsl.importer import Declared, Options, mend_table


def read(table, **options):
    return outline(sound("## Lore\n\n" + markdown(table), **options).text)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Roll (d%)|Who ; 01–90|A ; 91–00|B", ["who = d100|Who ; 01–90|A ; 91–00|B"]),
        ("d100|Who ; 00–49|A ; 50–99|B", ["who = d100 - 1|Who ; 00–49|A ; 50–99|B"]),
        ("d10|Who ; 1-8|A ; 9-0|B", ["who = d10|Who ; 1-8|A ; 9–10|B"]),
        ("W6|Who ; 1,2|A ; 3 or 4|B ; 5/6|C", ["who = d6|Who ; 1, 2|A ; 3, 4|B ; 5, 6|C"]),
        ("2D|Who ; 2-7|A ; 8+|B", ["who = 2d6|Who ; 2-7|A ; 8+|B"]),
        ("d22|Who ; 11-12|A ; 21-22|B", ["who = d2 × 10 + d2|Who ; 11-12|A ; 21-22|B"]),
        ("2d6+Wit|Who ; 6-|A ; 7+|B", ["who(wit: whole = 0) = 2d6 + wit|Who ; 6-|A ; 7+|B"]),
        ("d6+|Who ; 2-7|A ; 8-9|B", ["who(modifier: 1..3) = d6 + modifier|Who ; 2-7|A ; 8-9|B"]),
        ("d4|Who ; 1-4|A ; 5+|B", ["who(modifier: 0+ = 0) = d4 + modifier|Who ; 1-4|A ; 5+|B"]),
        ("Who|d4 ; A|1-3 ; B|4", ["who = d4|Who ; 1-3|A ; 4|B"]),
        ("d4|1|2-4 ; Who|A|B", ["who = d4|Who ; 1|A ; 2-4|B"]),
        ("d4 Hats ; 1-3. Fez ; 4. Cap", ["hats = d4|Hats ; 1-3|Fez ; 4|Cap"]),
        ("d2 Hats ; Fez ; Cap", ["hats = d2|Hats ; 1|Fez ; 2|Cap"]),
        ("d2|Total ; 1|{x} ; 2|a}", ["total = d2|Total 2 ; 1|{{x}} ; 2|a}"]),
        ("d2|Who ; 1|2d4 elks ; 2|1d6 owls", ["who = d2|Who: text ; 1|2d4 elks ; 2|1d6 owls"]),
        (
            "d2|d4|Who ; 1|-|A ; 2|1-3|B ; |4|C",
            ["who = d2 × 10 + d4|Who ; 11–14|A ; 21–23|B ; 24|C"],
        ),
        (
            r"d2 \ d4|1-3|4 ; 1|A|B ; 2|C|D",
            ["lore = d2 × 10 + d4|Result ; 11–13|A ; 14|B ; 21–23|C ; 24|D"],
        ),
        (
            "Day (d4)|Night (d4)|Who ; 1-4|1|A ; –|2-4|B",
            [
                'lore_day "Lore Day" = d4|Who ; 1-4|A',
                'lore_night "Lore Night" = d4|Who ; 1|A ; 2-4|B',
            ],
        ),
        (
            "Land|d2|Who ; Fen|1|A ; |2|B ; Hill|1|C ; |2|D",
            [
                'land_fen "Land: Fen" = d2|Who ; 1|A ; 2|B',
                'land_hill "Land: Hill" = d2|Who ; 1|C ; 2|D',
            ],
        ),
        (
            "d2|Hat|d3|Coat ; 1|A|1|C ; 2|B|2|D ; ||3|E",
            ["hat = d2|Hat ; 1|A ; 2|B", "coat = d3|Coat ; 1|C ; 2|D ; 3|E"],
        ),
        ("Guests| ; **d2**|**Who** ; 1|A ; 2|B", ['guests "Guests" = d2|Who ; 1|A ; 2|B']),
    ],
)
def test_tables_under_a_die(table, expected):
    assert read(table) == [f"random {declaration}" for declaration in expected]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("DC|Fact ; 10+|A ; 15+|B", "table fact(dc: 10+) = DC|Fact ; 10–14|A ; 15+|B"),
        ("Tier|Fact ; 3rd|A ; 7th|B", "table fact(tier: [3, 7]) = Tier|Fact ; 3rd|A ; 7th|B"),
        ("CR|XP ; 1/8|5 ; 1|20", "table xp(cr: [1/8, 1]) = CR|XP ; 1/8|5 ; 1|20"),
        ("Far|Aim ; 0–9 ft.|0 ; 10+ ft.|-2", "table aim(far: 0+) = Far (ft)|Aim ; 0–9|0 ; 10+|-2"),
        ("Roll|Fact ; 1-3|A ; 4/5|B", "table fact(roll: 1..5) = Roll|Fact ; 1-3|A ; 4–5|B"),
        ("1|Rat ; 2|Bat", "table lore(number: 1..2) = Number|Description ; 1|Rat ; 2|Bat"),
        (
            "Luck|Aim ; 3 or less|0 ; 4-6|1",
            "table aim(luck: whole) = Luck|Aim ; 3 or less|0 ; 4-6|1 ; otherwise|–",
        ),
        (
            "Rank|Heat 0-3|Heat 4 ; 1|5|6 ; 2|7|8",
            r"table lore(rank: 1..2, heat: 0..4) = Rank \ Heat|0-3|4 ; 1|5|6 ; 2|7|8",
        ),
        (
            "Tier|Spell ; 1|Glow ; 1|Nap ; 2|Web",
            "choice spell = Spell|Tier ; Glow|1 ; Nap|1 ; Web|2",
        ),
        ("Wind|Roll ; Calm|1-5 ; Gale|6+", "bands wind = Wind|Roll ; Calm|1-5 ; Gale|6+"),
        ("Arm|Harm ; Axe|1-6 ; Pin|1-2", "choice arm = Arm|Harm ; Axe|1-6 ; Pin|1-2"),
        ("Arm|Harm ; Axe|1-6 ; Pin|1d4", "choice arm = Arm|Harm: text ; Axe|1-6 ; Pin|1d4"),
        ("Arm|Far ; Axe|20/60 ; Pin|1/3", "choice arm = Arm|Far: text ; Axe|20/60 ; Pin|1/3"),
        ("Arm|Cost/day ; Axe|1/2 ; Pin|1/4", "choice arm = Arm|Cost/day ; Axe|1/2 ; Pin|1/4"),
        ("Arm|Cost ; Axe|$2 ; Pin|$1,000", "choice arm = Arm|Cost ($) ; Axe|2 ; Pin|1,000"),
        ("Arm|Harm ; Axe|d6 per rank", "choice arm = Arm|Harm: text ; Axe|d6 per rank"),
        ("Arm|HP ; Axe|7 (2d6)", "choice arm = Arm|HP|HP dice ; Axe|7|2d6"),
        ("Arm|Size ; Mat|2 m² ; Any|4 m²", "choice arm = Arm|Size: text ; Mat|2 m² ; “Any”|4 m²"),
        ('Arm|Make ; Axe|Iron ; Pin|"', "choice arm = Arm|Make ; Axe|Iron ; Pin|Iron"),
        (
            "Fare|Cost ; *Inn*| ; ~ Poor|1 ; Bread|2 ; *Meal*| ; ~ Poor|3",
            "choice fare = Fare|Cost|Group ; Inn: Poor|1|Inn ; Bread|2| ; Meal: Poor|3|Meal",
        ),
        (
            "Arm|Grip|Harm ; Axe|One|1 ; |Two|2 ; Pin|One|3 ; Bow|Two|4 ; Net|Two|5",
            "choice arm = Arm|Grip|Harm ; Axe (One)|One|1 ; Axe (Two)|Two|2 ; "
            "Pin|One|3 ; Bow|Two|4 ; Net|Two|5",
        ),
        ("STR|DEX ; 9|14", "record lore = Name|STR|DEX ; Lore|9|14"),
        (
            "|Sloop|Brig ; Hull|4|8 ; Ram|1d6|2d6",
            "sideways choice lore = Name|Sloop|Brig ; Hull|4|8 ; Ram|1d6|2d6",
        ),
        ("Arts|Crafts ; Song|Wood ; |Iron", 'handout "Lore" = Arts|Crafts ; Song|Wood ; |Iron'),
        ("| ; ○|Hunt ; ●|Sway", 'handout "Lore" = ○|Hunt ; ●|Sway'),
    ],
)
def test_tables_without_a_die(table, expected):
    assert read(table) == [expected]


@pytest.mark.parametrize(
    ("table", "line", "words"),
    [
        ("d6|Who ; 1-2|A ; 4-6|B", 4, "covers 3"),
        ("d6|Who ; 1-3|A ; 3-6|B", 4, "two answers for 3"),
        ("d8|Who ; 1-3|A ; 4-6|B", 4, "covers 7"),
        ("d20|Who ; 1-10|A ; 11-2|B", 4, "runs backwards"),
        ("Load|Oxen ; 1-5|1 ; 7-9|2", 4, "covers 6"),
        ("Tier|Who ; 1|A ; 2|B ; 2|C ; 4|D", 5, "two answers for 2"),
        ("Tier|Pay ; 8|1 ; 9|2 ; 1O|3", 5, "a letter among its digits"),
        ("Rank|Pay ; Mate|1O ; Cook|20", 3, "a letter among its digits"),
    ],
)
def test_a_mistake_in_the_book(table, line, words):
    result = imported(markdown(table))
    assert any(m.line == line and words in m.message for m in result.mistakes), result.mistakes
    assert len(outline(result.text)) == 1


def test_a_row_that_ran_into_the_one_above_is_pointed_out():
    assert "`3-4` seems to be" in said(imported(markdown("d6|Who ; 1-2|Elk 3-4 Owl ; 5-6|Bat")))


def test_a_heading_may_name_the_die():
    text = "# Sky (d4)\n" + markdown("Roll|Sky ; 1-3|Fair ; 4|Foul")
    assert outline(sound(text).text) == ["random sky = d4|Sky ; 1-3|Fair ; 4|Foul"]


def test_a_random_table_goes_on_after_a_page_break():
    text = markdown("d4|Who ; 1-2|A") + "\nPage 9\n\n" + markdown("d4|Who ; 3-4|B")
    assert outline(sound(text).text) == ["random who = d4|Who ; 1-2|A ; 3-4|B"]


def test_units_compare_only_as_they_do_everywhere_or_as_the_designer_says():
    text = markdown("Spell|Lasts|Cost ; Glow|1 minute|2 sp ; Nap|2 hours|1 gp")
    assert '--measure "amount: sp, gp = … sp"' in said(sound(text))
    result = sound(text, measures=("coin: sp, gp = 20 sp",))
    example = "Nap.lasts is 120 * Glow.lasts and Nap.cost is 10 * Glow.cost"
    passes(f'{result.text}example "Units"\n  expect {example}\n')


@pytest.mark.parametrize(
    ("mark", "below", "note"),
    [
        ("\\*", "\\* It is *thrown*.\n", "\\* Axe: It is thrown."),
        ("*", "\n* It is\nthrown.\n\nProse.", "\\* Axe: It is thrown."),
        ("[^1]", "\nProse.\n\n[^1]: Thrown", "¹ Axe: Thrown"),
        ("<sup>2</sup>", "\n<sup>2</sup> Thrown {far}", "² Axe: Thrown {{far}}"),
        ("†", "| † Thrown | |\n", "† Axe: Thrown"),
    ],
)
def test_a_footnote_becomes_a_note_that_names_its_row(mark, below, note):
    text = sound(markdown(f"Arm|Cost ; Pin|1 ; Axe{mark}|2") + below).text
    assert outline(text) == ["choice arm = Arm|Cost ; Pin|1 ; Axe|2"]
    assert text.endswith(f"  > {note}\n")


@pytest.mark.parametrize(
    "text",
    [
        "> [!note]\n> Arm | Make\n> ---|---\n> Axe | Cold iron",
        "    | Arm | Make |\n    |-|-|\n    | Axe | Cold iron |\n    ^arms",
        "| Arm | Make |\n| Axe | Cold<br>iron |",
        "| Arm | Make |\n|---|\n| [[Gear/Axe]] | [[Iron|Cold iron]] |",
        "---\ntitle: Arms\n---\n|Arm|Make|\n|-|-|\n|<b>Axe</b>|Cold&nbsp;[iron](x.md)|\n| | |",
        "\ufeff| Arm | Make |\r\n|:-:|--:|\r\n| Axe | Cold \u202eiron |\r\n",
    ],
)
def test_every_way_of_typing_gives_the_same_table(text):
    result = sound(text)
    assert outline(result.text) == ["choice arm = Arm|Make ; Axe|Cold iron"]
    assert "section" not in result.text


def test_a_cell_past_the_header_is_kept():
    result = sound("| Arm | Make |\n|-|-|\n| Axe | Iron | Old |\n| Pin | 2*3 or 4*5 |")
    assert "Old" in result.text and "2*3 or 4*5" in result.text
    assert "line 3: This row has more cells" in said(result)


def test_headings_and_captions_are_kept_and_names_do_not_clash():
    arms, foes = markdown("Arm|Cost ; Axe|1"), markdown("Foe|Arm ; Elk|Horn")
    text = sound(
        f'# "Old" {{ways}}\n## Empty\n## Gear\n{arms}\n**Table 2: Spare**\n\n{arms}\n{foes}'
    ).text
    assert [line for line in text.splitlines() if line[:1].isalpha()] == [
        'ruleset """Old"" {{ways}}"',
        'section "Gear"',
        "choice arm",
        'choice spare "Spare"',
        "choice foe",
    ]
    assert "Arm: text" in text


def test_a_heading_may_have_a_no_break_space_after_its_hashes():
    text = sound("##\u00a0Old\u00a0lore\n\n" + markdown("Arm|Cost ; Axe|1")).text
    assert 'section "Old lore"' in text


def test_a_die_in_the_second_row_of_a_header_is_rolled():
    assert read("Roll||Lasts ; d4|Omen|Days ; 1|Fog|2 ; 2-4|Hail|1") == [
        "random lore = d4|Omen|Lasts days ; 1|Fog|2 ; 2-4|Hail|1"
    ]


def test_a_pasted_table_is_mended_to_fit_its_file():
    pasted = "  | Arm | Weight | Land |\n  | *Axe* | 2 lb. | Far |\n"
    mended = mend_table(Source("", pasted), Options(name="gear"), Declared(["land"], [["lb"]]))
    assert outline(mended.text) == ["choice gear = Arm|Weight|Land: text ; Axe|2 lb|Far"]
    checked("measure weight: lb\nchoice land: Fen\n" + mended.text)


def test_a_file_with_no_table_says_so(tmp_path):
    (tmp_path / "a.md").write_text("# Prose\n\n```\n| a | b |\n|-|-|\n```\n<table></table>")
    result = rules("import", "a.md", cwd=tmp_path)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "this file has no table" in result.stderr


def test_limits(monkeypatch):
    text = markdown("Arm|Cost ; Axe|1 ; Pin|2")
    monkeypatch.setattr(limits, "TABLE_ROWS", 1)
    with pytest.raises(RulesError, match="more than 1 rows"):
        imported(text)
    monkeypatch.setattr(limits, "IMPORTED_CELLS", 5)
    with pytest.raises(RulesError, match="more than 5 cells"):
        imported(text)
