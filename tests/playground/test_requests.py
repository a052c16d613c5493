"""The Python side of the playground, asked as the page asks it."""

import ast
import json
import re

import pytest
from support import ROOT, RULESETS, rules, whole_file

from playground import kit
from rules_dsl.basics import limits
from rules_dsl.playground.requests import Server

CLIMB = """
choice wall: Rough, Smooth
rule climb(wall, skill: 0..3, wet: flag = no) "Climb"
  require skill > 0 or not wet, "Too wet."
  roll throw = 2d6
  give total = throw + skill
  give success = total >= 8
"""
CALL = {"rule": "climb", "inputs": {"wall": "Rough", "skill": "1"}}


@pytest.fixture
def ask(tmp_path):
    server = Server(str(tmp_path))

    def answer(kind, game, **details):
        if isinstance(game, str):
            game = {"files": {"game.rules": whole_file(game)}, "open": "game.rules"}
        reply = json.loads(server.answer(json.dumps({**game, "kind": kind, **details})))
        return reply.get("answer", reply)

    return answer


def test_places_count_as_a_browser_does(ask):
    text = 'ruleset "🎲🎲"\nvalue a = bb\n'
    (problem,) = ask("check", text)["problems"]
    assert (problem["from"], problem["to"], problem["line"]) == (25, 27, 2)
    assert [8, 14, "literal string"] in ask("colours", text)
    assert ask("hover", text, at=16)["from"] == 15


@pytest.mark.parametrize(
    "line, fixes",
    [
        ("value b = tol + 1", ["toll"]),
        ("value b = true", ["yes"]),
        ("value b = 1-5", ["1..5", "1 - 5"]),
        ("value b = 2d6+1 * 10", ["(2d6+1) * 10", "2d6+(1 * 10)"]),
        ("value b = .5", ["0.5"]),
        ("value b = 4d6 keep 3", []),  # its hint is only an example
        ("value b = nothing_like_it", []),
    ],
)
def test_a_fix_is_offered_only_if_it_mends_the_mistake(ask, line, fixes):
    assert [fix["text"] for fix in ask("fixes", f"value toll = 2\n{line}", number=0)] == fixes


def test_a_part_is_checked_with_its_ruleset_and_a_deleted_file_is_gone(ask):
    files = {"a.rules": 'ruleset "A"\n  include "b.rules"\n', "b.rules": "value x = y\n"}
    (problem,) = ask("check", {"files": files, "open": "b.rules"})["problems"]
    assert (problem["file"], problem["code"]) == ("b.rules", "unknown-name")
    del files["b.rules"]
    (problem,) = ask("check", {"files": files, "open": "a.rules"})["problems"]
    assert problem["message"] == "There is no file `b.rules`."


def test_a_file_name_cannot_leave_the_folder(ask):
    reply = ask("check", {"files": {"../a.rules": ""}, "open": "../a.rules"})
    assert "cannot name a rule file" in reply["declined"]


def test_a_text_past_the_limit_is_declined(ask):
    assert "larger than 10 MB" in ask("check", "#" * 10_000_001)["declined"]


def test_a_failed_example_is_told_apart_and_leaves_no_outputs(ask):
    build = ask("build", 'example "Right"\n  expect 1 < 2\nexample "Wrong"\n  expect 1 > 2\n')
    results = [(e["title"], e["passed"], len(e["failures"])) for e in build["examples"]]
    assert results == [("Right", True, 0), ("Wrong", False, 1)]
    assert build["outputs"] == {}


def test_odds_are_exact(ask):
    (bars,) = ask("odds", CLIMB, **CALL, outputs=["success"])["outputs"]
    assert [(row["label"], row["exact"]) for row in bars["rows"]] == [
        ("no", "5/12"),
        ("yes", "7/12"),
    ]


def test_a_sweep_gives_a_graph_and_its_figures(ask):
    sweep = ask("sweep", CLIMB, **CALL, over=["skill=0, 3", "wet"], show="chance(success)")
    assert sweep["headers"] == ["skill", "no", "yes"]
    assert sweep["rows"] == [["0", "42%", "–"], ["3", "83%", "83%"]]  # 15 and 30 of 36
    assert "<svg" in sweep["svg"] and "refuse" in sweep["note"]


def test_each_figure_that_a_form_offers_can_be_drawn(ask):
    text = """
    choice side: Left, "the {{other}"
    rule toss(bias: 0..1)
      roll face = d2
      give lands = if face > bias then Left else "the {{other}"
      if face is 1:
        give lucky = yes
    """
    (form,) = ask("build", text)["forms"]
    call = {"rule": "toss", "inputs": {}, "over": ["bias=1"]}
    figures = [ask("sweep", text, **call, show=each["show"]) for each in form["measures"]]
    assert [sweep["rows"][0][1] for sweep in figures] == ["50%", "50%", "50%", "1.5"]


@pytest.mark.parametrize(
    "over, show, words",
    [
        ("skill=3..1", "chance(success)", "backwards"),
        ("skill=0..9", "chance(success)", "not 9"),
        ("skill", "chance(sucess)", "Did you mean `success`?"),
    ],
)
def test_a_wrong_sweep_is_declined_with_a_reason(ask, over, show, words):
    assert words in ask("sweep", CLIMB, **CALL, over=[over], show=show)["declined"]


def test_a_record_is_asked_for_by_its_preset_and_its_columns(ask):
    text = """
    record fighter
      | Fighter | AC | Damage |
      | Guard   | 16 | 1d6    |
      | Brute   | 13 | 1d12   |
    rule strike(foe: fighter, hero: fighter = fighter(Guard, damage = 1d4))
      roll swing = d20
      roll harm = hero.damage
      give hit = swing >= foe.ac
    """
    (form,) = ask("build", text)["forms"]
    assert [f["name"] for f in form["fields"]][:3] == ["foe", "foe.ac", "foe.damage"]
    call = {"rule": "strike", "inputs": {"foe": "Brute", "hero.ac": "1"}}
    hit, harm = ask("odds", text, **call, outputs=["hit", "harm"])["outputs"]
    assert (hit["rows"][1]["exact"], harm["summary"]) == ("2/5", "mean 2.5")
    sweep = ask("sweep", text, **call, over=["foe.ac=11, 20"], show="chance(hit)")
    assert sweep["rows"] == [["11", "50%"], ["20", "5%"]]


def test_the_column_of_a_record_is_asked_for_within_its_limits(ask):
    text = "record pack\n  | Pack | Load: 3..9 |\nrule carry(bag: pack)\n  give load = bag.load"
    (form,) = ask("build", text)["forms"]
    (field,) = form["fields"]
    assert (field["takes"], field["start"], field["sweep"]) == ("3 to 9", "6", "3..9")


def test_a_bad_input_is_declined_in_the_words_of_the_engine(ask):
    call = {"rule": "climb", "inputs": {"wall": "Rough", "skill": "9"}}
    for reply in ask("roll", CLIMB, **call), ask("odds", CLIMB, **call, outputs=["total"]):
        assert "skill" in reply["declined"].lower() and "9" in reply["declined"]


def test_pasted_rule_text_is_not_offered_for_import(ask):
    text = (RULESETS / "range_vehicles.rules").read_text("utf-8")
    assert ask("bring", CLIMB, name="", text=text) is None


@pytest.mark.parametrize(
    "table",
    [
        "Wall\tCost\nBrick\t2 gp\nOak\t5 gp\n",
        "Wall,Cost\nBrick,2 gp\nOak,5 gp\n",
        "| Wall | Cost |\n|---|---|\n| Brick | 2 gp |\n| Oak | 5 gp |\n",
        "Wall | Cost\n--- | ---\nBrick | 2 gp\nOak | 5 gp\n",
    ],
)
def test_a_table_fits_in_beside_the_names_and_units_of_the_game(ask, table):
    game = f"measure money: gp\n{CLIMB}\n"
    brought = ask("bring", game, name="", text=table)
    expect = 'example "Oak"\n  expect Oak.cost is 5 gp\n'
    assert ask("build", game + brought["text"] + expect)["failures"] == []


def test_a_chapter_becomes_a_ruleset_with_the_importers_notes(ask):
    text = "# Roads\n\n## Omens\n\n| d4 | Omen |\n|---|---|\n| 1–2 | Crows |\n| 4 | Fog |\n"
    brought = ask("bring", CLIMB, name="", text=text)
    assert brought["isRuleset"] and brought["text"].startswith('ruleset "Roads"')
    assert "covers 3" in brought["notes"][0]


@pytest.mark.parametrize("game", kit.recipes() + kit.shipped_games(), ids=lambda game: game["open"])
def test_each_game_of_the_menu_builds_and_its_forms_start_with_readable_inputs(ask, game):
    build = ask("build", game)
    assert build["outputs"] and not build["failures"]
    for form in build["forms"]:
        inputs = {f["name"]: f["start"] for f in form["fields"] if not f["hasDefault"]}
        reply = ask("roll", game, rule=form["name"], inputs=inputs)
        assert "steps" in reply, (form["name"], inputs, reply)


@pytest.mark.parametrize("other", ["", 'ruleset "B"\n  extends "game_3.rules"\n'])
def test_no_fix_makes_a_file_extend_itself(ask, other):
    files = {"game_3.rules": 'ruleset "A"\n  extends "game.rules"\n'}
    files |= {"game_2.rules": other} if other else {}
    assert ask("fixes", {"files": files, "open": "game_3.rules"}, number=0) == []


def test_a_misspelt_file_has_its_fix_whatever_circle_lies_in_that_file(ask):
    files = {
        "a.rules": 'ruleset "A"\n  extends "basse.rules"',
        "base.rules": 'ruleset "B"\nvalue a = a',
    }
    (fix,) = ask("fixes", {"files": files, "open": "a.rules"}, number=0)
    assert fix["text"] == "base.rules"


def test_a_message_names_files_without_their_folder(ask):
    files = {"a.rules": 'ruleset "A"\n  extends "b"', "b.rules": 'ruleset "B"\n  extends "a"'}
    (problem,) = ask("check", {"files": files, "open": "a.rules"})["problems"]
    assert problem["message"].endswith("circle: a.rules → b.rules → a.rules.")


@pytest.mark.parametrize(
    "wish, name",
    [
        ("Salt & Iron: the King's Road", "salt_iron_the_kings_road"),
        ("Épée", "epee"),
        ("骰子", "骰子"),
        ("Time", "game_time"),
        ("1889", "game_1889"),
        ("?!", "game"),
        ("My game", "my_game_2"),
        ("Lantern Road", "lantern_road_2"),
    ],
)
def test_a_free_name_is_one_that_builds(ask, wish, name):
    assert ask("exportName", "", wish=wish, taken=["My Game.rules"])["free"] == f"{name}.rules"


def test_a_slow_output_is_left_for_later_and_then_answered(ask):
    text = """
    rule heap()
      roll one = dice(25, 20)
      roll other = dice(25, 20)
      roll coin = d2
      give mixed = (one * other) mod 2
    """
    call = {"rule": "heap", "inputs": {}}
    first = ask("odds", text, **call, outputs=["mixed", "coin"])
    assert [bars["name"] for bars in first["outputs"]] == ["coin"] and first["later"] == [["mixed"]]
    (mixed,) = ask("odds", text, **call, outputs=["mixed"])["outputs"]
    assert [row["exact"] for row in mixed["rows"]] == ["3/4", "1/4"]


def test_bars_say_which_kind_of_answer_they_are(ask, monkeypatch):
    text = "rule r()\n  roll a = d30\n  roll b = d30\n  roll c = d3\n"
    text += "  give is_odd = (a * b * (2 * c + 1) + 2 * a * c + 2 * b * c) mod 2 is 1"
    kinds = []
    for limit in "ODDS_STATES", "DECIMAL_BYTES":
        monkeypatch.setattr(limits, limit, 200)
        (bars,) = ask("odds", text, rule="r", inputs={}, outputs=["is_odd"])["outputs"]
        assert bars["rows"][1]["exact"] == "" and abs(bars["rows"][1]["chance"] - 0.25) < 0.01
        kinds.append((bars["kind"].split()[0], "±" in bars["rows"][1]["text"]))
    assert kinds == [("Decimals,", False), ("Estimates", True)]


def test_the_page_is_advised_no_option_that_the_command_is(ask, tmp_path):
    sheet = "Item,Cost\nRope,2 gp\nOil,5 sp\n"
    (tmp_path / "gear.csv").write_text(sheet)
    assert "--measure" in rules("import", "gear.csv", cwd=tmp_path).output
    (note,) = ask("bring", CLIMB, name="gear.csv", text=sheet)["notes"]
    assert note.endswith("set “Measure” to `amount: gp, sp = … gp`.")


def test_a_second_import_keeps_its_title_and_notes(ask):
    sheet = "Spare walls,\nSecond draft,\nWall,Cost\nOak*,5 gp\nElm,2 gp\n* Burns,\n"
    game = f"measure money: gp\n{CLIMB}\n"
    text = ask("bring", game, name="walls.csv", text=sheet)["text"]
    assert all(part in text for part in ('"Spare walls"', "# Second draft", "Oak: Burns"))
    assert ask("build", game + text)["failures"] == []


def test_each_option_in_a_message_below_the_commands_goes_through_by_command():
    """`project/exporting.py` runs only for a command."""
    unguarded = []
    for path in (ROOT / "rules_dsl").rglob("*.py"):
        if path.parent.name == "cli" or path.match("project/exporting.py"):
            continue
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        calls = [
            n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) == "by_command"
        ]
        spared = {part for call in calls for part in ast.walk(call.args[0])}
        spared |= {node.value for node in nodes if isinstance(node, ast.Expr)}  # docstrings
        texts = [n for n in nodes if isinstance(n, ast.Constant) and n not in spared]
        unguarded += [n.value for n in texts if re.search(r"`[^`]*(?<!-)--[a-z]", str(n.value))]
    assert unguarded == []


AIM = """ruleset "Aim"
  include "part.rules"
bands shot(1..100)
  | Shot | Roll |
  | Crit | 01–05 |
  | Miss | 06–00 |
rule aim()
  roll throw = d100
  give hit = shot(throw) is Crit or percent(throw) <= skill
"""


def test_sliders_stop_at_round_values_and_keep_writes_into_each_part(ask):
    game = {
        "files": {"a.rules": AIM, "part.rules": "value skill = 45%  # mine\n"},
        "open": "a.rules",
    }
    skill = ask("levers", game, rule="aim", inputs={}, show="chance(hit)")["levers"][0]
    assert skill["stops"] == [f"{n}%" for n in range(91)] and skill["now"] == 45
    assert ask("keep", game, moves={"skill": 5, "highest(Crit.roll)": -1})["files"] == {
        "part.rules": "value skill = 50%  # mine\n",
        "a.rules": AIM.replace("01–05", "01–04").replace("06–00", "05–100"),
    }


def test_a_second_keep_changes_the_house_rule_of_the_first(ask):
    house = 'ruleset "H"\n  extends "a.rules"\n\namend wall\n  | Wall | Aid |\n  | Icy  | {}   |\n'
    base = 'ruleset "A"\nchoice wall\n  | Wall | Aid |\n  | Icy | 1 |\n'
    game = {"files": {"a.rules": base, "h.rules": house.format(2)}, "open": "h.rules"}
    assert ask("keep", game, moves={"Icy.aid": 1})["files"] == {"h.rules": house.format(3)}
