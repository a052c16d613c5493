"""What is allowed but seldom meant: it keeps its meaning, and gets one warning."""

import json

import pytest
from marked import block, expecting, table
from support import problems, rules, whole_file

GEAR = "choice gear: Oil, Map\n"


def rule(inputs, *steps):
    return block(f"rule f({inputs})", *steps)


def bow(header, cell):
    return table("choice arm", f"Arm | {header}", f"Bow | {cell}")


# The text, where the warning points, what it says, what holds, and the text that it leads to.
SURPRISES = {
    "a bold word in a cell": (
        bow("Effect", "**Slow:** one shot"),
        "**Slow:** one shot",
        ["`**Slow:**` prints with its stars", "`Effect: text`"],
        'Bow.effect is "**Slow:** one shot"',
        bow("Effect", "Slow: STR*2 or DEX*2 shots*"),
    ),
    "dice without braces, beside dice with them": (
        table("random foe", "d2 | Foe", "1 | {2d6} rats", "2 | 2d4 bats"),
        "2d4 bats",
        ["not rolled", "`{2d4} bats`"],
        "yes",
        table("random foe", "d2 | Foe", "1 | {2d6} rats", "2 | {2d4} bats"),
    ),
    "a step that hides a value": (
        "value toll = 5\n" + rule("", "toll = 7", "give x = toll"),
        "toll",
        ["no longer means the value"],
        "f().x is 7 and toll is 5",
        "value toll = 5\n" + rule("", "due = toll + 2", "give x = due"),
    ),
    "a total that the dice cannot give": (
        rule("", "roll t = 2d6")
        + block('example "A"', "run f()", "rolled t = 61", "expect t is 61"),
        "61",
        ["2d6 gives 2 to 12"],
        "yes",
        rule("", "roll t = 2d6") + block('example "A"', "run f()", "rolled t = 12", "expect t > 2"),
    ),
}


@pytest.mark.parametrize("name", SURPRISES)
def test_it_is_warned_of_and_keeps_its_meaning(name):
    text, place, words, holds, _ = SURPRISES[name]
    found = problems(text + expecting(holds))
    assert [(d.code, d.severity, d.span.text) for d in found] == [("misleading", "warning", place)]
    assert [word for word in words if word not in str(found[0])] == []


@pytest.mark.parametrize("name", SURPRISES)
def test_the_plain_way_gets_no_warning(name):
    assert list(map(str, problems(SURPRISES[name][-1]))) == []


@pytest.fixture(params=["run", "odds"])
def call(request, tmp_path):
    text = GEAR + block("rule toss()", "roll total = 1d4", "roll luck = d%")
    text += rule("bag: set of gear = []", "roll t = 2d6", "coin = toss()", "give n = count(bag)")
    (tmp_path / "game.rules").write_text(whole_file(text))

    def called(*words):
        result = rules(request.param, "game", "f", *words, "--json", cwd=tmp_path)
        assert result.exit_code == 0, result.output
        answer = json.loads(result.stdout)
        if request.param == "odds":
            answer = {name: values[0]["value"] for name, values in answer["outputs"].items()}
        return answer, result.stderr

    return called


@pytest.mark.parametrize("bag", ["Oil,Oil,Map", "[oil, Map, OIL]"])
def test_a_member_twice_on_the_command_line(call, bag):
    answer, said = call(f"bag={bag}")
    assert answer["n"] == 2 and "counts Oil once" in said and "`bag: list of gear`" in said


@pytest.mark.parametrize(
    ("rolled", "words"),
    [
        ("t=61", "`t` is supplied as 61, but 2d6 gives 2 to 12"),
        ("t=1", "2d6 gives 2 to 12"),
        ("coin.total=5", "1d4 gives 1 to 4"),
        ("coin.luck=101%", "gives 1 to 100"),
    ],
)
def test_an_impossible_total_on_the_command_line(call, rolled, words):
    assert words in call("--rolled", rolled)[1]


def test_it_is_taken_as_it_stands(call):
    assert call("--rolled", "t=61")[0]["t"] == 61


def test_a_plain_call_gets_no_warning(call):
    assert call("bag=Oil,Map", "--rolled", "t=12", "--rolled", "coin.luck=00")[1] == ""
