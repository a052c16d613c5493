"""House rules that built on the released games clash with today's, and `rules fix` mends that."""

import pytest
from support import analyse, built, fixed, game, problems

from rules_dsl import load
from rules_dsl.project.migration import migrate
from rules_dsl.project.saving import rewrite

CHASE = "rule chase(lead: whole)\n  give gap = lead + 1\n"
CLASHES = {
    "a name": ("d6_vehicles", CHASE),
    "a member": ("d6_vehicles", "choice fate: Overtaken, Lost\nrule f()\n  give it = Overtaken\n"),
    "a header": ("d6_vehicles", "choice car\n  | Car | Driver |\n  | Red | anyone |\n"),
    "a base's base": ("d6_wild_die", CHASE),
    "another game": ("gear_vehicles", "value reach_gear = 3\n> Reach {reach_gear}.\n"),
    "a retitled chart": (
        "range_vehicles",
        'replace chart "Moves on foot to catch a vehicle"\n  rows n in 1..2\n  show n\n',
    ),
}


def house(base, text):
    return f'ruleset "Ours"\n  extends "{base}"\n{text}'


@pytest.mark.parametrize("clash", CLASHES)
def test_a_clash_is_one_error_that_fix_mends(clash):
    (error,) = problems(house(*CLASHES[clash]))
    assert error.severity == "error" and error.file == "game.rules"
    built(fixed(house(*CLASHES[clash])))


def test_a_clash_of_names_has_both_mends():
    (error,) = problems(house("d6_vehicles", CHASE))
    assert [fix.title for fix in error.fixes] == [
        "Put `replace` in front",
        "Rename it `house_chase`",
    ]


def test_the_house_rule_keeps_its_meaning():
    text = house("d6_vehicles", CHASE + "rule twice()\n  give gap = chase(2).gap * 2\nplay chase\n")
    engine = game(fixed(text)).engine
    assert (engine.house_chase(2).gap, engine.twice().gap) == (3, 6)
    assert "play house_chase" in fixed(text)


def test_a_set_is_renamed_where_an_input_or_a_header_is_named_after_it():
    own = (
        "choice driver: Ann, Bo\nchoice car\n  | Car | Driver |\n  | Red | Bo |\n"
        "rule f(driver)\n  track n = 0\n  for each in [driver, driver.Ann]:\n    set n = n + 1\n"
        "  give same = Red.driver is driver\n"
    )
    assert game(fixed(house("d6_vehicles", own))).engine.f("Bo").same


def test_what_the_base_can_bear_replaces_it_under_the_same_name():
    base = 'ruleset "Base"\nvalue toll = 1\nrule pay()\n  give coins = toll\n'
    text = fixed(house("base", "value toll = 5\n"), base=base)
    assert text.endswith("replace value toll = 5\n")


def test_a_member_and_a_text_keep_their_meaning():
    own = CLASHES["a member"][1] + 'rule g()\n  give it = "Caught"\n'
    base = 'ruleset "Base"\nchoice ending: Overtaken, Caught\n'
    engine = game(fixed(house("base", own), base=base), base=base).engine
    assert (engine.f().it, engine.g().it) == (engine.Fate.OVERTAKEN, "Caught")


def test_house_rules_that_fit_have_it_all():
    analysis = analyse(house("d6_vehicles", "replace value typical_pilot = 6D\n"))
    assert not analysis.diagnostics and "chase" in analysis.ruleset.by_name


def test_an_older_name_is_still_a_mistake():
    (error,) = problems(house("d6_vehicles", "value typical_pilot = 6D\n"))
    assert error.code == "duplicate"


def test_a_list_of_additions_becomes_a_comment():
    text = 'ruleset "Base"\n  added "chase"\n  die d6\n' + CHASE
    (error,) = problems(text)
    assert error.line == 2 and "`added`" in error.message
    assert fixed(text) == text.replace("added", "# added")


def crew(*drivers):
    rows = "".join(f"  | {n} | {name} |\n" for n, name in enumerate(drivers, 1))
    return f"{CHASE}table crew(n: 1..2)\n  | N | Driver |\n{rows}rule f()\n  give it = crew(2)\n"


def test_a_column_of_text_stays_text_though_one_cell_names_a_member():
    assert game(fixed(house("d6_vehicles", crew("Novice", "Veteran")))).engine.f().it == "Veteran"


def test_fix_points_out_a_column_whose_cells_all_name_members():
    (error,) = problems(house("d6_vehicles", crew("Novice", "Patrol")))
    assert "`Driver: text`" in error.migration.other_reading


@pytest.mark.parametrize("named", ["club", "friday"])
@pytest.mark.parametrize(
    ("club", "friday", "answer"),
    [
        ("value chase_rounds = 2.5", "rule f()\n  give it = chase_rounds * 2", 5),
        (
            "value chase_rounds = 2.5\nrule f()\n  give it = chase_rounds * 10",
            "replace value chase_rounds = 4",
            40,
        ),
        (
            "choice ending: Good, Bad",
            "amend ending\n  | Ending |\n  | new Ugly |\n"
            "rule f()\n  track it = 0\n  for each in ending:\n    set it = it + 1",
            3,
        ),
    ],
)
def test_a_new_name_reaches_the_rulesets_that_extend_it(tmp_path, club, friday, answer, named):
    (tmp_path / "club.rules").write_text(house("d6_vehicles", club + "\n"))
    (tmp_path / "friday.rules").write_text(house("club.rules", friday + "\n"))
    texts, _, left, _ = migrate([tmp_path / f"{named}.rules"])
    rewrite(texts)
    assert not left and load(tmp_path / "friday.rules").engine.f().it == answer


def test_cells_that_become_text_lose_their_bold_marks_and_stay_empty():
    text = "choice arm\n  | Arm | Harm |\n  | Axe | **d8!!** |\n  | Net | – |\n"
    engine = game(fixed(text + "rule f(arm)\n  give it = arm.harm\n")).engine
    assert (engine.f("Axe").it, engine.f("Net").it) == ("d8!!", None)


CLUB = house("d6_vehicles", "value chase_rounds = 2.5\n")
TWICE = "rule f()\n  give it = chase_rounds * 2\n"


def written(folder, **files):
    for name, text in files.items():
        path = folder / f"{name.replace('__', '/')}.rules"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    return folder / "club.rules"


@pytest.mark.parametrize(
    ("friday", "answer"),
    [
        ("rule f(house_chase_rounds: whole = 1)\n  give it = chase_rounds * 2\n", 5),
        ("rule f()\n  house_chase_rounds = 1\n  give it = chase_rounds * 2\n", 5),
        ("value house_chase_rounds = 1\n" + TWICE, 5),
        ("value chase_rounds = 3.5\n" + TWICE, 7),
    ],
)
def test_a_new_name_is_free_in_every_ruleset_that_gets_it(tmp_path, friday, answer):
    migration = migrate(
        [
            written(tmp_path, club=CLUB, friday=house("club.rules", friday)),
            tmp_path / "friday.rules",
        ]
    )
    rewrite(migration.texts)
    assert not migration.left and load(tmp_path / "friday.rules").engine.f().it == answer


def test_a_new_name_in_a_part_reaches_the_rulesets_beside_its_owner(tmp_path):
    club = written(
        tmp_path,
        club=house("d6_vehicles", '  include "parts/rounds.rules"\n'),
        parts__rounds="value chase_rounds = 2.5\n",
        friday=house("club.rules", TWICE),
    )
    rewrite(migrate([club]).texts)
    assert load(tmp_path / "friday.rules").engine.f().it == 5


@pytest.mark.parametrize(
    "files",
    [
        {
            "club": CLUB.replace("value", '  include "part.rules"\nvalue'),
            "part": TWICE,
            "other": house("d6_vehicles", '  include "part.rules"\n'),
        },
        {
            "club": house("d6_vehicles", '  include "part.rules"\n'),
            "part": "value chase_rounds = 2.5\n",
            "other": 'ruleset "Other"\n  include "part.rules"\n' + TWICE,
        },
        {"club": CLUB, "other": house("club.rules", "rule f()\n  give it = nope + chase_rounds\n")},
    ],
)
def test_a_name_stays_where_a_new_one_could_break_another_ruleset(tmp_path, files):
    texts, _, left, (reason,) = migrate([written(tmp_path, **files)])
    assert not texts and left and "`chase_rounds`" in reason and "other.rules" in reason
