"""`rules run` and `rules odds`."""

import csv
import json
import os
import pty
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support import SAMPLES, rules, schema, whole_file

RACE = SAMPLES / "sky_race.rules"
LEG = ["leg", "throttle=flat_out", "wind=BREEZY", "pace=100m", "skill=4d"]
STEADY = ["leg", "throttle=steady", "wind=gusty", "pace=100", "skill=3D"]


def as_json(command, *arguments, file=RACE):
    result = rules(command, file, *arguments, "--json")
    document = json.loads(result.stdout)
    schema(command).validate(document)
    return document


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "game.rules").write_text(whole_file(text), "utf-8")
        return tmp_path / "game.rules"

    return save


def test_run_prints_each_output_with_its_unit():
    lines = rules("run", RACE, *LEG, "--rolled", "total=6", "--rolled", "hit=9").stdout.splitlines()
    assert "outcome    Scrape" in lines and "distance   75 m" in lines


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["stunt-risk", "stunt=kiss the tower", "altitude=2"], 60),
        (["stunt_risk", "stunt=dive", "altitude=5"], None),
        (["mishap", "missed-by=7"], "Scrape"),
        (["pressure", "throttle=idle", "wind=calm"], {"must_roll": False, "shift": 0}),
        (
            ["dock", "crew=3", "--rolled", "hands=6,6,2"],
            {"hands": [6, 6, 2], "perfect": True, "docked": True},
        ),
        (
            ["try_stunt", "stunt=Dive", "altitude=1", "--rolled", "luck=91%"],
            {"luck": 91, "safe": True},
        ),
        (["dock", "crew=9"], {"refused": "crew must be 1 to 8, not 9."}),
    ],
)
def test_run_as_json(arguments, expected):
    assert as_json("run", *arguments) == expected


def test_a_seed_rolls_the_same_dice_with_or_without_the_steps():
    first = as_json("run", "dock", "crew=8", "--seed", 5)
    assert first == as_json("run", "dock", "crew=8", "--seed", 5, "--explain")
    assert first != as_json("run", "dock", "crew=8", "--seed", 6)


def test_a_refused_call_exits_1():
    result = rules("run", RACE, "dock", "crew=9")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "crew must be 1 to 8" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["dok", "crew=1"], "Did you mean `dock`?"),
        (["dock", "crow=1"], "Did you mean `crew`?"),
        (["dock"], "crew=…  1 to 8"),
        (["dock", "3"], "Did you mean `crew=3`?"),
        (["dock", "crew=1", "crew=2"], "given twice"),
        (["mishap", "missed_by=1", "--rolled", "a=1"], "rolls no dice"),
    ],
)
def test_a_wrong_command_line_exits_2(arguments, hint):
    result = rules("run", RACE, *arguments)
    assert result.exit_code == 2 and hint in result.stderr


def test_without_a_rule_run_lists_them_with_their_inputs():
    listed = rules("run", RACE).stdout
    assert "leg  Fly one leg (rule)" in listed and "Idle, Steady or Flat-Out" in listed


def test_a_shipped_ruleset_is_found_from_any_folder(tmp_path):
    assert rules("run", "range_vehicles", cwd=tmp_path).exit_code == 0
    missing = rules("run", "range_vehicle", cwd=tmp_path)
    assert missing.exit_code == 2 and "Did you mean `range_vehicles`?" in missing.stderr


def test_explain_tells_the_row_the_shift_the_dice_and_the_branch():
    told = rules("run", RACE, *LEG, "--rolled", "total=6", "--seed", 1, "--explain").stdout
    steps = {int(line[5:7]): line for line in told.splitlines() if line.startswith("line")}
    assert "the row “Flat-Out | Calm to Gusty” says must roll yes, shift 1" in steps[44]
    assert "line 69 │   1 step up from Breezy is Gusty.\n" in told
    assert "Level is Gusty: wind (Breezy) moved up by the check’s shift (1)" in steps[69]
    assert "The check must roll, so this case applies" in steps[70]
    assert "Roll 4D for total: the dice at the table gave 6" in steps[73]
    assert "Missed by is 5: target (11) − total (6)" in steps[74]
    # random.Random(1) throws these first.
    assert "Roll 4D+1 for hit: the dice show 2, 5, 1 and 3, which makes 12" in steps[80]
    assert "_" not in "".join(steps.values())


def test_explain_tells_why_a_call_is_refused():
    result = rules("run", RACE, *LEG[:3], "pace=1km", "skill=4D", "--explain")
    assert result.exit_code == 1
    assert "is above longest leg (2 km), which is not allowed" in result.stdout


def test_odds_in_the_terminal_have_bars_a_mean_and_at_least():
    lines = rules("odds", RACE, *STEADY, "--of", "total").stdout.splitlines()
    assert lines[0] == "total  mean 10.5" and lines[1].split() == ["chance", "at", "least"]
    assert lines[10].split() == ["11", "12.50%", "50.00%", "█" * 30]


def test_a_wide_distribution_is_drawn_in_few_rows(saved):
    lines = rules("odds", saved("rule r()\n  roll total = 100d6"), "r").stdout.splitlines()
    assert len(lines) < 70 and lines[2].split()[:2] == ["100", "to"]


def test_odds_as_json():
    odds = as_json("odds", *STEADY, "--of", "outcome")
    assert odds["outputs"]["outcome"][2] == {
        "value": "Scrape",
        "exact": "5/54",
        "probability": 5 / 54,
    }
    assert odds["refused"] == {"exact": "0", "probability": 0}
    assert list(odds["outputs"]) == ["outcome"]


def test_an_output_s_chances_and_refused_sum_to_1(saved):
    file = saved('rule r()\n  roll face = d4\n  require face > 1, "Too low."')
    odds = as_json("odds", "r", file=file)
    assert [row["exact"] for row in odds["outputs"]["face"]] == ["1/4"] * 3
    assert odds["refused"]["exact"] == "1/4"
    assert "Refused 25.00%: Too low.\n" in rules("odds", file, "r").stdout


def test_odds_of_a_call_that_is_always_refused():
    assert rules("odds", RACE, "dock", "crew=9").exit_code == 1
    assert as_json("odds", "dock", "crew=9")["refused"]["exact"] == "1"


def test_odds_of_a_called_rule_s_outputs(saved):
    file = saved("""
        rule inner()
          roll hit = d2
          give twice = 2 * hit
        rule outer()
          roll luck = d2
          if luck is 1:
            give crash = inner()
    """)
    rows = as_json("odds", "outer", file=file)["outputs"]["crash.twice"]
    assert [(row["value"], row["exact"]) for row in rows] == [(None, "1/2"), (2, "1/4"), (4, "1/4")]


AWKWARD = """
rule r() "A <b> & c"
  roll face = d2
  give words = if face is 1 then "=1+1" else "</text>, ""and"" more"
"""


def test_text_stays_text_in_csv(saved):
    rows = list(csv.reader(rules("odds", saved(AWKWARD), "r", "--csv").stdout.splitlines()))
    assert rows[:2] == [
        ["output", "value", "probability", "at_least", "numerator", "denominator"],
        ["face", "1", "0.5", "1", "1", "2"],
    ]
    assert [row[1] for row in rows[3:]] == ['</text>, "and" more', "'=1+1"]


def test_text_stays_text_in_svg(saved, tmp_path):
    assert rules("odds", saved(AWKWARD), "r", "--svg", tmp_path / "odds.svg").exit_code == 0
    texts = list(ElementTree.parse(tmp_path / "odds.svg").getroot().itertext())
    assert {"A <b> & c", '</text>, "and" more', "50.00%"} <= set(texts)


def test_a_picture_does_not_replace_another_file(saved):
    file = saved(AWKWARD)
    assert rules("odds", file, "r", "--svg", file).exit_code == 1
    assert file.read_text("utf-8").startswith("ruleset")


AT_ONCE = "from rules_dsl.cli import main, terminal as t; t._SECONDS_BEFORE_PROGRESS = 0; main()"


def on_a_terminal(*arguments, start=("-m", "rules_dsl"), **settings):
    ours, theirs = pty.openpty()
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"}
    command = [sys.executable, *start, *arguments]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment | settings):
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as screen, pytest.raises(OSError):
            while chunk := screen.read(4096):
                shown += chunk
    return shown.decode()


def test_colour_only_on_a_terminal_and_not_with_no_color():
    assert "\x1b[" in on_a_terminal("check", RACE)
    assert "\x1b[" not in on_a_terminal("check", RACE, NO_COLOR="1")
    assert "\x1b[" not in rules("check", RACE).stdout


def test_long_work_shows_progress_on_a_terminal(saved):
    file = saved("rule r()\n  roll a = d900\n  roll b = d900\n  give wins = a - b > 0")
    assert "steps so far" in on_a_terminal("odds", file, "r", "--of", "wins", start=("-c", AT_ONCE))


@pytest.mark.parametrize(
    "command",
    ["new", "check", "test", "build", "print", "run", "odds", "diff", "fmt", "import", "lsp"],
)
def test_every_command_has_help_with_an_example(command):
    assert f"rules {command}" in rules(command, "--help").stdout.partition("Example")[2]


def test_a_long_thin_tail_is_one_row(saved):
    file = saved("rule r()\n  roll total = d2!")
    # Totals are odd, each half as likely as the one before, up to 41 and then 42.
    assert rules("odds", file, "r").stdout.splitlines()[-1].split()[:3] == ["29", "to", "42"]


def test_double_zero_is_a_hundred(saved):
    file = saved("rule r()\n  roll luck = d%")
    assert rules("run", file, "r", "--rolled", "luck=00").stdout == "luck  100%\n"


def csv_values(file, output):
    printed = rules("odds", file, "r", "--of", output, "--csv").stdout
    return [row["value"] for row in csv.DictReader(printed.splitlines())]


def test_a_range_in_csv_is_no_date(saved):
    file = saved("""
        choice bow
          | Bow   | Reach |
          | Short | 1-5   |
          | Long  | 6..9  |
          | Great | 10+   |
        rule r()
          roll face = d3
          held = if face is 1 then Short else if face is 2 then Long else Great
          give reach = held.reach
    """)
    assert sorted(csv_values(file, "reach")) == ["1 to 5", "10+", "6..9"]


@pytest.mark.parametrize(
    "text", ["1-5", "3/4", "1, 2, 3", "March 3", "2 Dec", "1:30 pm", "007", "1e5", "TRUE", "@a"]
)
def test_text_that_a_spreadsheet_would_convert_is_marked(saved, text):
    assert csv_values(saved(f'rule r()\n  give x = "{text}"'), "x") == [f"'{text}"]


@pytest.mark.parametrize("text", ["12", "0", "2d6", "3D+1", "May", "3 marbles", "1–5", "Level 2"])
def test_other_text_is_left_alone(saved, text):
    assert csv_values(saved(f'rule r()\n  give x = "{text}"'), "x") == [text]


def many_outputs(number):
    gives = "".join(f"  give out{n} = face + {n}\n" for n in range(number))
    return f"rule r()\n  roll face = d20\n{gives}  give high = face > 15"


def test_an_overview_fits_two_screens_and_names_every_output(saved):
    lines = rules("odds", saved(many_outputs(30)), "r").stdout.splitlines()
    assert len(lines) <= 70 and "--of" in lines[-1]
    assert {f"out{n}" for n in range(30)} <= {line.partition(" ")[0] for line in lines}
    assert "out29  30 to 49, mean 39.5" in lines
    assert lines[lines.index("high") + 3].split()[:2] == ["yes", "25.00%"]


def test_an_overview_of_more_outputs_than_lines_says_so_and_json_and_csv_stay_whole(saved):
    file = saved(many_outputs(100))
    lines = rules("odds", file, "r").stdout.splitlines()
    assert len(lines) == 70 and "34 more outputs" in lines[-1]
    assert len(as_json("odds", "r", file=file)["outputs"]) == 102
    assert len(rules("odds", file, "r", "--csv").stdout.splitlines()) == 1 + 101 * 20 + 2


def test_many_values_that_are_no_numbers_get_one_line_unless_asked_for(saved):
    file = saved("rule r()\n  roll face = d200\n  give skill = face * 1D")
    assert "skill  200 values, none likelier than 1D (0.50%)" in rules("odds", file, "r").stdout
    assert len(rules("odds", file, "r", "--of", "skill").stdout.splitlines()) == 202


def test_a_picture_may_have_any_name_and_replaces_only_a_picture(saved, tmp_path):
    file = saved(AWKWARD)
    for _ in range(2):
        assert rules("odds", file, "r", "--svg", tmp_path / "x.json").exit_code == 0
    assert ElementTree.parse(tmp_path / "x.json").getroot().tag.endswith("svg")
    rules("build", file, "--out", tmp_path)
    for output in ("game.json", "game.html", "game.md"):
        assert "in the way" in rules("odds", file, "r", "--svg", tmp_path / output).stderr


@pytest.mark.parametrize(
    "words",
    [
        ["odds", "d6_vehicles", "impact", "--given", "hit > 3", "--given", "resist > 3"],
        ["run", "d6_vehicles", "impact", "--seed", "1", "--seed", "2"],
        ["build", "--out", "here", "--out", "there"],
    ],
)
def test_an_option_that_is_given_twice_is_not_dropped_in_silence(tmp_path, words):
    result = rules(*words, cwd=tmp_path)
    assert result.exit_code == 2 and f"{words[-2]} is given twice" in result.stderr


@pytest.mark.parametrize("options", [[], ["--sample", 200]])
def test_one_reason_is_not_given_for_all_the_refusals(tmp_path, options):
    steps = 'roll x = d6\n  require x > 1, "Low."\n  require x < 3, "High."\n'
    (file := tmp_path / "game.rules").write_text(f'ruleset "Game"\nrule r()\n  {steps}')
    assert ". (among other reasons)\n" in rules("odds", file, "r", *options).stdout
