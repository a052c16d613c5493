"""The JavaScript engine as a program meets it: its types, its own refusals and its text."""

import json
import shutil
import subprocess

import pytest
from support import ROOT, built, checked, rules

from rules_dsl.codegen.javascript.bundle import definitions
from rules_dsl.codegen.javascript.declarations import type_declarations
from rules_dsl.codegen.javascript.module import function_body, javascript_module
from rules_dsl.lower.ruleset import lower
from rules_dsl.runtime import MOST_EXPLOSIONS

TSC = ROOT / "node_modules" / ".bin" / "tsc"
INPUTS = ROOT / "tests/javascript/inputs"
DIFFERENCES = (INPUTS / "differences.rules").read_text("utf-8")
OTHER_ENGINES = ["records", "rounds", "random_tables", "decisions"]

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")

A_PROGRAM = """
import { ACTION_COST, type Failure, failure, move, Refused, Speed } from "./d6_vehicles.mjs";
import { delete_, eval_, HUGE, Map_, new_ } from "./game.mjs";
import { Fighter, make, muster, shop, wound } from "./records.mjs";
import { counted, volleys } from "./rounds.mjs";
import { names } from "./random_tables.mjs";
import { fight, match, reroll_some, turn, wager } from "./decisions.mjs";

const round = { speed: "High Speed", terrain: "Moderate", move: 200, skill: "5D" } as const;
const result = move(round, { rolled: { total: 10 }, random: Math.random });
export const outcomes: Failure[] = [result.outcome, failure({ missed_by: 3 })];
export const figures: (number | null)[] = [result.distance, Speed[0].cells.move];
export const words: string[] = [ACTION_COST, new Refused("No.").message, Map_[0].name];
export const large: number | bigint = HUGE;
export const zero: number[] = delete_({ a: 1n, b: "2" }).zero;
const nested = eval_({ map: null, error: "Math" }, { rolled: {} });
export const dice: string | undefined = nested["row.true"];
export const row: number = new_({ class: "Straße" }).null;
const hurt = wound({ who: { fighter: "Brute", hp: 20, main: "Sword (Weight 2)" }, harm: 3 }).after;
export const band: Fighter[] = muster({ band: ["Guard", hurt, { ...Fighter.Brute, hp: 1 }] }).all;
export const bare: null = make({ object: { constructor: 1 }, n: 2 }).fresh.object;
counted({ n: 2 }, { rolled: { die: [1, 2], inner: 3 } });
volleys({ n: 2, size: 1 }, { rolled: { shots: [[5, 1], [2]] } });
export const title: string | null = names({}, { rolled: { braces: [3] } }).title;
turn({}, { rolled: { face: [2, 3] }, chosen: { again: [true, false] } });
match({}, { chosen: { "mine.again": false }, chooser: (_, options) => options[0] });
fight({}, { chosen: { target: [2, 1] }, chooser: (_, __, usual, known) => known.hurt ?? usual });
export const kept: readonly number[] = reroll_some({}, { chosen: { kept: [6, 5] } }).kept;
export const deed: string = wager({ purse: 3 }, { chosen: { deed: "Shift", bet: 2 } }).deed;
"""
MISTAKES = [
    'move({ ...round, speed: "Ludicrous" });',
    "move({ ...round, manoeuvre: 5 });",
    'move({ speed: "Cruising" });',
    "move(round, { rolled: { totl: 10 } });",
    "result.distance.toFixed();",
    'if (result.outcome === "Crash") move(round);',
    "Speed[0].cells.move = 3;",
    'wound({ who: "Bandit", harm: 1 });',
    'wound({ who: { fighter: "Guard", luck: 2 }, harm: 1 });',
    "wound({ who: { hp: 2 }, harm: 1 });",
    'shop({ basket: ["Sword"] });',
    "Fighter.Guard.hp = 3;",
    "turn({}, { rolled: { again: true } });",
    "turn({}, { chosen: { face: 2 } });",
    'wager({ purse: 3 }, { chosen: { deed: "Fly" } });',
    "wager({ purse: 3 }, { rolled: { bet: 2 } });",
    'turn({}, { chooser: (name) => name === "agian" });',
    "counted({ n: 2 }, { chooser: () => 1 });",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("engines")
    for name, text in built(DIFFERENCES).items():
        (folder / name).write_text(text, "utf-8")
    for name in OTHER_ENGINES:
        plan = lower(checked((INPUTS / f"{name}.rules").read_text("utf-8")))
        (folder / f"{name}.mjs").write_text(javascript_module(plan), "utf-8")
        (folder / f"{name}.d.mts").write_text(type_declarations(plan), "utf-8")
    for path in (ROOT / "generated").glob("*.m[jt]s"):
        shutil.copy(path, folder)
    return folder


@pytest.mark.skipif(not TSC.exists(), reason="needs `npm ci`")
def test_the_types_pass_a_sound_program_and_catch_each_mistake(folder):
    (folder / "program.mts").write_text(A_PROGRAM + "\n".join(MISTAKES), "utf-8")
    files = [path.name for path in folder.glob("*.mts")]
    flags = [
        "--strict",
        "--noEmit",
        "--module",
        "nodenext",
        "--target",
        "es2022",
        "--lib",
        "es2022",
    ]
    report = subprocess.run(
        [TSC, *flags, *files], cwd=folder, capture_output=True, text=True
    ).stdout
    places = {line.partition(",")[0] for line in report.splitlines() if not line.startswith(" ")}
    first = A_PROGRAM.count("\n") + 1
    assert places == {f"program.mts({first + n}" for n in range(len(MISTAKES))}, report


ANSWERS = {
    "g.squared({ a: 208063 }).product": 208063**3,
    "g.squared({ a: 208064 })": (
        f"{208064**3} is too large for a JavaScript number to hold exactly."
    ),
    "g.undefined_({ a: 2n ** 70n }).back": 1,
    "g.squared({ a: 2 ** 53 })": (
        "a is too large for a JavaScript number to hold exactly. Give it as text or as a bigint."
    ),
    "g.squared({ a: 3, n: 0.1 }).scaled": 0.3,
    "Object.is(g.squared({ a: -0 }).product, 0)": True,
    "g.squared({ a: NaN })": "a must be a whole number, not NaN.",
    "g.squared({ a: {} })": "a must be a whole number, not an object.",
    "g.squared({ n: 1, a: 2, b: 3 })": 'squared has no input named "b". Its inputs: a, n.',
    "g.squared({ n: undefined, a: 2 }).scaled": 2,
    "g.squared(2)": "squared takes one object, with its inputs by name.",
    "g.squared()": "a is missing. It must be a whole number.",
    "g.squared_roll({ n: 1 }, { total: 3 })": (
        'The second argument may hold rolled and random, but not "total".'
    ),
    "g.squared_roll({ n: 1 }, { rolled: new Map([['rolled', 3]]) })": (
        "rolled must be a plain object, with real dice by the name of their roll."
    ),
    "g.squared_roll({ n: 1 }, { random: 7 })": "random must be a function like Math.random, not 7.",
    "g.squared_roll({ n: 1 }, { random: () => 1 })": (
        "What random gives must be 0 up to just under 1, not 1."
    ),
    "g.squared_roll({ n: 2 }, { rolled: { rolled: undefined }, random: () => 0.5 }).total": 6,
    "[1, 2, 3, 4].includes(g.squared_roll({ n: 1 }).total)": True,
    "g.arguments_({ words_given: new Set(['😀', '\uff5e']) }).ordered": ["\uff5e", "😀"],
    "g.arguments_({ words_given: 'a (b,c)' }).ordered": ["a (b", "c)"],
    "g.arguments_({ words_given: [], throws: 'reroll(2d6, 1)' }).dice_in_order": ["reroll(2d6, 1)"],
    "['STRASSE', 'ΟΔΌΣ', 'işık'].map((map) => g.sale({ map, n: 0 }).coins)": [4.5, 6, 7],
    "g.burst({}, { random: () => 0.99 }).total": 6 * (1 + MOST_EXPLOSIONS),
    "g.words({ word: '__proto__' })": "`ticks` and ${dollar}",
    "[g.Map_, g.Map_[0], g.Map_[0].cells, g.SIZES].every(Object.isFrozen)": True,
    "g.HUGE === 9007199254740993n": True,
    "[r.Fighter, r.Fighter.Guard.pack, hurt(r.Fighter.Guard).main].every(Object.isFrozen)": True,
    "Object.keys(r.Weapon)": ["Sword", "Bow (short)", "__proto__"],
    "hurt({ fighter: 'Guard', hp: undefined }).hp": 10,
    "hurt(hurt(hurt('Brute'))).hp": 12,
    "r.wound({ who: r.Fighter.Guard, harm: 0 }).same": True,
    "hurt({ fighter: 'Guard', main: { weapon: 'Sword', reach: [] } })": (
        "who.main.reach must be a number in m or km, not none."
    ),
    "hurt()": "who is missing. It must be one of Guard, Brute.",
    "r.shop({ basket: new Set(['2x Pike', '3x Torch']) }).bill": 12,
    "((die) => [l.counted({ n: 2, left: 0 }, { rolled: { die } }).sum_so_far, die])([2, 5])": [
        7,
        [2, 5],
    ],
}


@needs_node
def test_what_only_javascript_can_ask(folder):
    program = f"""
        import * as g from "./game.mjs";
        import * as r from "./records.mjs";
        import * as l from "./rounds.mjs";
        const hurt = (who) => r.wound({{ who, harm: 1 }}).after;
        const answer = (ask) => {{
          try {{ return ask(); }}
          catch (error) {{ if (error.name === "Refused") return error.message; throw error; }}
        }};
        console.log(JSON.stringify([{", ".join(f"() => {ask}" for ask in ANSWERS)}].map(answer)));
    """
    printed = subprocess.check_output(
        ["node", "--input-type=module"], input=program, cwd=folder, encoding="utf-8"
    )
    assert dict(zip(ANSWERS, json.loads(printed), strict=True)) == ANSWERS


def test_the_body_for_a_page_has_no_comment_and_cannot_end_its_script():
    body = function_body(lower(checked(DIFFERENCES), traces=True))
    assert "</" not in body and "<!" not in body
    starts = ("//", "/*", "export ", "import ")
    assert not [line for line in body.splitlines() if line.lstrip().startswith(starts)]


def test_the_tracing_engine_of_the_largest_game_leaves_room_in_its_page():
    ruleset = checked('ruleset "Large"\n  extends "d6_wild_die"')
    assert len(function_body(lower(ruleset, traces=True)).encode()) < 100_000


def test_an_engine_carries_only_what_it_uses():
    engine = built("rule double(n: whole)\n  give twice = 2 * n")["game.mjs"]
    assert "function _multiply(" in engine
    assert not [
        name for name in ("_Dice", "_Code", "_Member", "_Table", "_trace") if name in engine
    ]


def test_every_line_of_the_runtime_belongs_to_a_definition():
    copied = {line for each in definitions().values() for line in each.lines}
    for path in (ROOT / "rules_dsl/codegen/javascript/runtime").glob("*.js"):
        source = path.read_text("utf-8")
        for line in source[source.index("\nexport ") :].splitlines():
            is_comment = line.lstrip().startswith(("//", "/**"))
            assert is_comment or line.removeprefix("export ") in copied, f"{path.name}: {line}"


def test_a_build_keeps_a_module_that_it_did_not_write(tmp_path):
    (tmp_path / "d6_vehicles.mjs").write_text("export const mine = 1;\n")
    assert rules("build", "rulesets/d6_vehicles.rules", "--out", tmp_path).exit_code != 0
    assert (tmp_path / "d6_vehicles.mjs").read_text() == "export const mine = 1;\n"
