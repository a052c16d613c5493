"""`--set`, sweeps of figures, `--top`, `--find` and `--levers`. The figures are by hand."""

import json
import shlex
from fractions import Fraction

import pytest
from support import SAMPLES, built, problems, rules, schema

import rules_dsl

SALT_RUN = SAMPLES / "salt_run.rules"
# 2d6 + 3 against Hard, which is 9.
DRIVE = "drive rig=Buggy speed=Fast ground=Dunes"
CLEAN = "chance(result is Clean)"
GAME = """ruleset "Odds and ends"
  die d6
measure length: m, km = 1000 m
value limit: 1..9 = 3
value motto = "Go"
choice kit
  | Kit  | Skill | Harm  | Sharp | Reach | Weight |
  | Club | 2D    | 1d6+1 | no    | 2 km  | 0      |
  | Axe  | -1D   | 1d8   | yes   | 1 km  | 2.5    |
bands zone(0 m+)
  | Zone | Far         |
  | Near | up to 10 m  |
  | Mid  | up to 1 km  |
  | Away | > 1 km      |
bands luck
  | Luck | Score     |
  | Good | 5–6       |
  | Bad  | otherwise |
table grid(kit, n: 1..limit): whole
  | Kit \\ N | 1 | 2–3 |
  | Club    | 1 | 2   |
  | Axe     | 3 | = n |
rule look(kit = Club, far: 0 m+ = 500 m, n: 1..limit = 2)
  roll die = d6
  give band = zone(far)
  give lucky = luck(die) is Good
  give cell = grid(kit, n)
  give said = motto
  roll harm = kit.harm
  roll skill = kit.skill
  give score = harm + skill + kit.weight + kit.reach / 1 km + (if kit.sharp then 5 else 0)
"""


@pytest.fixture
def odds(tmp_path):
    (tmp_path / "game.rules").write_text(GAME, "utf-8")

    def run(line, file=SALT_RUN, command="odds"):
        return rules(command, file, *shlex.split(line), cwd=tmp_path)

    return run


def exact(result, name="sweep"):
    assert result.exit_code == 0, result.output
    schema(name).validate(document := json.loads(result.stdout))
    return [case.get("exact") for case in document["cases"]]


@pytest.mark.parametrize(
    "change, output, wanted",
    [
        ("highest(Near.far)=600m", "band", "Near"),
        ("lowest(Away.far)=0.4km", "band", "Away"),
        ("Mid.far=up to 400 m", "band", "Away"),
        ("grid(Club, 3)=7", "cell", 7),
        ("grid(n = 2, kit = Club)== n * 5", "cell", 10),
        ("motto=Stop, thief!", "said", "Stop, thief!"),
        ("Motto=Halt", "said", "Halt"),
        ("KIT.club.Harm=0d6+4", "harm", 4),
        ("GRID(club, 3)=7", "cell", 7),
        ("Highest(near.Far)=600m", "band", "Near"),
        ("club.harm=0d6+4", "harm", 4),
    ],
)
def test_set_on_run(odds, change, output, wanted):
    result = odds(f'look --set "{change}" --json', "game.rules", "run")
    assert json.loads(result.stdout)[output] == wanted


def test_an_otherwise_step_takes_what_is_left(odds):
    result = odds('look --over "lowest(Good.score)=4,6" --of lucky --json', "game.rules")
    assert exact(result) == ["1/2", "1/6"]


def test_a_sweep_of_a_figure_and_an_input(odds):
    result = odds(f'{DRIVE} --over Hard.target=9..10 --over skill=0..1 --show "{CLEAN}" --json')
    assert exact(result) == ["7/12", "13/18", "5/12", "7/12"]


def test_a_preset_that_is_an_input_follows_its_figure(odds):
    line = f'drive speed=Fast ground=Dunes --over rig=Buggy,Truck --show "{CLEAN}" --json'
    assert exact(odds(f"{line} --over Truck.handling=0,2")) == ["13/18", "13/18", "5/12", "13/18"]


def test_a_change_that_breaks_a_table(odds):
    message = "nothing in `grid` covers"
    assert message in odds("look --set limit=4", "game.rules").stderr
    swept = odds("look --over limit=3..4 --of cell", "game.rules")
    assert f"limit=4: N{message[1:]}" in swept.stdout and "refused" not in swept.stdout


def test_each_kind_of_step(odds):
    found = json.loads(odds('look --levers "average(score)" --json', "game.rules").stdout)
    schema("levers").validate(found)
    now = Fraction(found["now"]["exact"])
    assert now == Fraction(9, 2) + 7 + 2
    steps = {
        lever["figure"]: [
            (*lever[side]["inputs"].values(), Fraction(lever[side]["exact"]) - now)
            for side in ("down", "up")
        ]
        for lever in found["levers"]
    }
    assert list(steps.items()) == [
        ("Club.sharp", [(False, 0), (True, 5)]),
        ("Club.skill", [("2D-1", -1), ("2D+1", 1)]),
        ("Club.harm", [("1d6", -1), ("1d6+2", 1)]),
        ("Club.weight", [(-0.25, Fraction(-1, 4)), (0.25, Fraction(1, 4))]),
        ("Club.reach", [(1800, Fraction(-1, 5)), (2200, Fraction(1, 5))]),
    ]


def test_a_shared_edge_is_one_row_with_two_names(odds):
    line = f'{DRIVE} --levers "{CLEAN}"'
    assert odds(line).stdout.count("missed_by)  ") == 1
    levers = {e["figure"]: e for e in json.loads(odds(f"{line} --json").stdout)["levers"]}
    assert levers["lowest(Skid.missed_by)"]["up"]["inputs"] == {"lowest(Skid.missed_by)": 2}
    assert levers["highest(Clean.missed_by)"]["up"]["exact"] == "5/6"
    assert "Easy.target" not in levers
    assert odds(f"{line} --csv").stdout.splitlines()[0].startswith("figure,now,down,")


def test_kits_are_ranked_and_the_refused_counted(odds):
    result = odds('outfit rig=Buggy --over kit --top 2 --show "built.hull" --json')
    found = json.loads(result.stdout)
    assert [case["inputs"]["kit"] for case in found["cases"]] == [
        ["Armour Plate", "Ram"],
        ["Armour Plate"],
    ]
    # Two slots hold nothing, one of five, or two of the four small items.
    assert (found["tried"], found["refused"], found["rivals"]) == (32, 32 - 1 - 5 - 6, 2)


@pytest.mark.parametrize(
    "target, words",
    [
        (f"{CLEAN} = 50%", "Just as near: 11 (41.67%)"),
        (f"{CLEAN} = 5%", "No value of Hard.target comes near 5%: the answers run from 41.67%"),
        (f"{CLEAN} >= 99%", "No value of Hard.target does"),
        (f"{CLEAN} = chance(result is not Clean)", "  10  "),
        ("median(result) = Skid", "  11  "),
    ],
)
def test_what_find_says(odds, target, words):
    assert words in odds(f'{DRIVE} --over Hard.target=8..11 --find "{target}"').stdout


def test_an_estimate_claims_no_order_that_its_margins_do_not_show(odds):
    line = f"{DRIVE} --over Hard.target=9,10,20 --sample 20 --seed 1 --json"
    top = json.loads(odds(f'{line} --top 3 --show "{CLEAN}"').stdout)
    schema("sweep").validate(top)
    assert [(case["place"], case.get("worst_place")) for case in top["cases"]] == [
        (1, 2),
        (1, 2),
        (3, None),
    ]
    found = json.loads(odds(f'{line} --find "{CLEAN} >= 65%"').stdout)
    assert not found["cases"] and len(found["undecided"]) == 2
    levers = odds(f'{DRIVE} --levers "{CLEAN}" --sample 20 --seed 1').stdout
    assert "perhaps no change" in levers and "1–" in levers


@pytest.mark.parametrize(
    "options, words",
    [
        ("--set Trcky.target=8", "Did you mean `Tricky.target`"),
        ("--set target=8", "`Easy.target`, `Tricky.target` or `Hard.target`"),
        ("--over Tricky.traget=1..2 --of total", "Did you mean `Tricky.target`"),
        ("--set Hard.target=1 Easy.target=2", "put --set in front of each"),
        ("--set Skid.progress=0.6", "`60%` or `0.6%`"),
        ("--set skill=2", "is an input"),
        ("--set Hard.target", "has no value"),
        ("--set Hard.target=", "has no value"),
        ("--set Hard.target=lots", "is text"),
        ("--set Hard.target=1 --set hard.target=2", "changed twice"),
        ("--set Hard.target=1 --over Hard.target=1..2 --of total", "leave out its --set"),
        ("--set 'highest(Skid.missed_by)=3' --set 'lowest(Spin.missed_by)=3'", "also moved"),
        ("--set 'lowest(Clean.missed_by)=1' --set 'highest(Clean.missed_by)=1'", "covers 0"),
        (
            "--over Hard.target=1..400 --over Easy.target=1..400 --top 1 --of total",
            "160,000 in all",
        ),
        ("--top 3 --of total", "needs something to vary"),
        ("--over skill --top 3 --show 'ground'", "cannot be more or less"),
        ("--over skill --find 'average(total)'", "no target"),
        ("--over skill --find 'chance(total > 3) = 0.7'", "percent"),
        ("--levers 'average(total)' --over skill", "does not go with --over"),
    ],
)
def test_a_mistake_names_the_next_step(odds, options, words):
    result = odds(f"{DRIVE} {options}")
    assert result.exit_code and words in " ".join(result.stderr.split())


def test_load_takes_figures():
    changes = {"Hard.target": 10, "budget": 250, "Skid.progress": 12.5, "Spin.crashes": True}
    game = rules_dsl.load(SALT_RUN, set=changes)
    inputs = {"rig": "Buggy", "speed": "Fast", "ground": "Dunes"}
    assert game.odds("drive", "result", inputs)[game.engine.Mishap.CLEAN] == Fraction(7, 12)
    assert game.engine.BUDGET == 250 and game.engine.Mishap.SKID.progress == Fraction(25, 2)
    assert game.engine.Mishap.SPIN.crashes
    with pytest.raises(rules_dsl.RulesError, match="nitro_limit"):
        rules_dsl.load(SALT_RUN, set={"nitro": 3})
    with pytest.raises(TypeError, match="each figure with its value"):
        rules_dsl.load(SALT_RUN, set=["budget=3"])


@pytest.mark.parametrize(
    "options, words",
    [("--over Club.reach=500m..2km", "cannot be counted off"), ("--set Club.reach=3", "no unit")],
)
def test_an_amount_is_not_guessed_at(odds, options, words):
    result = odds(f"look {options} --show 'average(score)'", "game.rules")
    assert result.exit_code and words in result.stderr


def test_a_name_needs_no_quotes_of_its_own(odds, tmp_path):
    (tmp_path / "game.rules").write_text(GAME.replace("Axe ", "Ogre's Axe "), "utf-8")
    result = odds(
        """look kit="Ogre's Axe" --set "ogre's axe.Harm=0d6+4" --json""", "game.rules", "run"
    )
    assert '"harm": 4' in result.stdout


def test_csv_tells_of_the_cases_that_are_too_close_to_call(odds):
    # 2d6 + 3 reaches 10 in 21 of 36 throws.
    options = f"--over Hard.target=10..10 --find '{CLEAN} >= 58.3%' --sample 500 --csv"
    assert "Too close to call" in odds(f"{DRIVE} {options}").stderr


@pytest.mark.parametrize("slip", ["", "up to 2O", "20-10", "= prise", "up to 2 s", "= it.far"])
@pytest.mark.parametrize("cell", ["up to 10 m", "> 1 km", "2 km", "= n"])
def test_a_slip_in_a_swept_cell_gets_only_its_own_message(cell, slip):
    chart = """
chart "Edges"
  rows highest(Near.far) in [5 m]
  columns Club.reach in [1 km]
  show 1
chart "Cells"
  rows grid(Axe, 2) in [5]
  columns Club.nothing in [1]
  show 1
"""
    found = problems(GAME.replace(cell, slip) + chart)
    assert found and not any("broken" in each.message for each in found)


def test_a_chart_sweeps_figures():
    chart = """
chart "Swept"
  rows value limit in 2..4
  columns grid(Club, 2) in [5, 6]
  run look()
  show cell + limit
chart "A bare name is its own"
  rows value in 1..2
  columns limit in [7]
  show value + limit
"""
    lines = [" ".join(line.split()) for line in built(GAME + chart)["game.md"].splitlines()]
    assert {"| 3 | 8 | 9 |", "| 4 | – | – |", "| 2 | 9 |"} <= set(lines)
    assert any(line.startswith("limit=4: Nothing in grid covers") for line in lines)
    (mistake,) = problems(GAME + chart.replace("value limit", "Club.skil"))
    assert "skill" in mistake.hint
