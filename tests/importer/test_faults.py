"""The files of `faults/`, in each of which a cell is easily lost, glued or misplaced."""

from fractions import Fraction
from pathlib import Path

import pytest
from books import imported, markdown, outline, said
from support import checked, game, passes, rules

from rules_dsl.importer import rows

FAULTS = Path(__file__).with_name("faults")
ITEMS, X = "Item|Cost ; Rope|{} ; Oil|{}".format, "random = d4|X ; 1-2|a ; 3-4|b"
READINGS = {
    "angle.md": ["choice = Item|Note ; Rope|if a<b and c>d ; Oil|x"],
    "bare_header.md": [
        "random = 1d4|Pocket ; 1-2|Lint ; 3-4|{trinket}",
        "random = 1d2|Trinket: text ; 1|A thimble ; 2|{1d4} marbles",
    ],
    "br_number.md": ["choice = Gun|Ammo: text ; Rifle|5 100 ; Pistol|6"],
    "brew_spans.md": [
        "table = Level|Bonus|Sparks per day small|Sparks per day great ; "
        "1st|+2|2|— ; 2nd|+2|3|1 ; 3rd|+3|4|4"
    ],
    "colspan.md": ["choice = Weapon|Short|Long ; Bow|2|4 ; Sling|3|3"],
    "decimal_bounds.md": ["table = Weight|Mod ; less than 0.5|+1 ; 0.5–2|0 ; more than 2|-1"],
    "exponent.csv": ["choice = Room|Code: text ; Hall|1E3 ; Vault|2E1"],
    "foundry_table.json": ["random = 1d6|Result: text ; 1–4|{1d4} herring ; 5–6|An old boot"],
    "gdoc_blank_lines.md": ["random = d4|Weather ; 1-2|Drizzle ; 3|Fog ; 4|Hail"],
    "gt_row.md": ["table = Roll|Result ; 1-5|Miss ; 6-10|Hit ; >10|Crit"],
    "key_own_line.txt": [
        "random = d100|Result ; 01–40|The lamp gutters, and goes out for a minute. ; "
        "41–90|Moths gather. ; 91–00|It burns blue until dawn."
    ],
    "levels.csv": ["table = Level|Bonus ; 1|+2 ; 2|+2 ; 3|+3"],
    "linked_list.md": [
        "random = 1d100|Ashore: text ; 01–60|Seaweed ; 61, 62|{1d4} crabs ; 63–100|{wreckage}",
        "random = d2|Wreckage ; 1|An oar ; 2|A figurehead",
    ],
    "names_last.csv": ["choice = Weapon|Weight|Cost ; Sling|0.5|2 ; Spear|3|10 ; Great axe|7.5|15"],
    "nested_html.md": ["random = d4|What ; 1-2|Gem 1 red ; 3-4|Coin"],
    "numbered_list.md": [
        "random = d4|Tavern smells ; 1|Wet dog ; 2|Burnt onions ; 3|Pipe smoke, stale ; 4|Lamp oil"
    ],
    "pdf_wrapped.txt": [
        "random = d4|Find ; "
        "1|A brass birdcage, with the door wired shut and a single grey feather inside. ; "
        "2|A trunk of winter coats. One pocket holds 3 copper buttons. ; "
        "3|A portrait turned to the wall. ; 4|A rocking horse, still moving."
    ],
    "row_without_pipe.md": [f"choice = {ITEMS(1, '')} ; Torch|3 ; Lamp|4"],
    "sideways_keys.md": ["sideways = Number|2-5|6-8|9-12 ; Description|Sullen|Nosy|Warm"],
    "spaced_numbers.md": [
        "choice = Monster|HP by level: text ; Dragon|80 120 160 ; Ogre|100 150 200"
    ],
    "table_in_div.md": [
        X,
        "table = Level|Bonus ; 1|+2 ; 2|+3",
        f"choice = {ITEMS(2, 3)}",
        "choice = Mount|Pace ; Pony|2 ; Ox|3",
    ],
    "table_in_list.md": [f"choice = {ITEMS(1, 2)}", X],
    "weather.csv": ["random = d6|Weather ; 1|Fog ; 2|Rain ; 3|Wind ; 4|Sun ; 5|Hail ; 6|Snow"],
    "web_table.html": [
        "random = d20|Effect ; 1-5|Fire. Take 1d6 damage. ; 6-10|Ice ; 11-15|Wind Fall prone ; "
        "16-20|Nothing"
    ],
    "weights.csv": ["choice = Catch|Weight ; Herring|6 ; Crab|3 ; Old boot|1"],
}


@pytest.mark.parametrize("file", sorted(path.name for path in FAULTS.iterdir()))
def test_each_file_is_read_as_its_reader_sees_it(file):
    result = rules("import", FAULTS / file)
    assert result.exit_code == 0 and checked(result.stdout)
    tables = [line.split(" = ") for line in outline(result.stdout)]
    assert [f"{head.split()[0]} = {cells}" for head, cells in tables] == READINGS[file]


def test_weights_become_chances():
    assert "`--as random`" in rules("import", FAULTS / "weights.csv").stderr
    text = rules("import", FAULTS / "weights.csv", "--as", "random").stdout
    chances = {"Herring": 60, "Crab": 30, "Old boot": 10}
    expects = "".join(f'  expect chance(catch is "{k}") is {v}%\n' for k, v in chances.items())
    passes(f'{text}example "Odds"\n  run catch()\n{expects}')


@pytest.mark.parametrize(("sun", "fog", "gap"), [("60%", "30%", 91), ("1/6", "1/3", 4)])
def test_chances_that_leave_a_rest_are_a_mistake(sun, fog, gap):
    result = imported(markdown(f"Chance|Sky ; {sun}|Sun ; {fog}|Fog"), kind="random")
    assert f"covers {gap}" in result.mistakes[0].message


def test_fractions_find_their_rows():
    lookup = game(rules("import", FAULTS / "decimal_bounds.md").stdout).engine.decimal_bounds
    assert [lookup(Fraction(n, 10)) for n in (4, 5, 20, 21)] == [1, 0, 0, -1]


def test_rollers_roll_whatever_flags_they_have():
    text = (FAULTS / "bare_header.md").read_text("utf-8").replace("]]`", "]]\\|noform`")
    text = text.replace("1d4`", "1d4\\|nodice\\|text(x)`")
    example = 'run pocket()\n  rolled total = 3, braces = [2, 4]\n  expect pocket is "4 marbles"'
    passes(f'{imported(text).text}example "Marbles"\n  {example}\n')


def test_a_roller_may_pick_a_column():
    text = (
        markdown([["`dice: d2`", "Find"], ["1-2", "`dice: [[Note^folk]]\\|Trade`"]]) + "^find\n\n"
    )
    text += markdown("Name|Trade ; Ada|Smith ; Bo|Cook") + "^folk\n"
    assert "{folk.trade}" in imported(text).text


def test_a_row_that_a_step_loses_is_kept_and_named(monkeypatch):
    monkeypatch.setattr(
        rows, "with_dittos_written_out", lambda grid, _: grid.with_rows(grid.rows[:-1])
    )
    result = imported(markdown("Arm|Cost ; Axe|3 ; Pin|4 ; Old axe|3"))
    assert "# Not placed: Old axe\n# Not placed: 3\n" in result.text
    assert "line 5: `Old axe` has no place in the table" in said(result)


def test_a_cell_that_is_written_with_other_words_is_named():
    result = imported(markdown("d4|Way ; Odd|Up ; Even|Down"))
    assert "`Odd` as `1, 3` and `Even` as `2, 4`" in said(result)
