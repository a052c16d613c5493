"""Records the answers that `test_replay.py` replays. From the root of the project:

    git worktree add ../released 5d9b170
    PYTHONPATH=../released .venv/bin/python tests/released/record.py

Every run writes the same answers. Read them with `zcat tests/released/answers/NAME.json.gz`.
"""

import ast
import gzip
import json
import re
import sys
from enum import Enum
from pathlib import Path
from tempfile import TemporaryDirectory

from asking import GAMES, HERE, Built, Program, ask_command, flags, recording, run
from made_up_calls import Callee

import rules_dsl

COMMANDS = ["new", "check", "test", "build", "print", "run", "odds", "diff", "fmt", "import", "lsp"]
COMMAND_LINES = [
    "check sky_race.rules",
    "check rulesets/sky_race.rules",
    "test rulesets/sky_race.rules",
    "diff sky_race sky_race_house --json",
    "run sky_race",
    "run sky_race no_such_rule",
    "run everything narrow --json",
    "run everything narrow n=9 --json",
    "run everything narrow n=1 --seed 1 --explain",
    "run everything hand n=3 --rolled faces=6,1,6 --json",
    "run everything toll grade=low carts=3 --json",
    "run everything drift grade=high oars=2 --json",
    "run everything morale score=3 --json",
    "odds everything narrow n=1 --csv",
    "odds everything nested n=2 --of again --rolled outer.inner.throw=1 --json",
    "odds everything rolled_past_the_range bonus=0 --json",
]
LIBRARY = ["parameters(rules_dsl.load)", "parameters(game.odds)"]
# What a program does with the engine's own classes.
USES = {
    "Refused": ["issubclass(e.Refused, ValueError)"],
    "Code": [
        "e.Code(3, 2) + e.Code(1, 2), e.Code(3) - e.Code(1, 2), -e.Code(dice=1, pips=1)",
        "e.Code(1, 2) * 2, 2 * e.Code(1, 2), e.Code(2, 9) < e.Code(3), e.Code(3, 2) == (3, 2)",
        "str(e.Code(3, -1)), str(e.Code(0)), e.Code(3, 2).dice, e.Code(3, 2).pips",
    ],
    "Dice": [
        "e.Dice((e.DiceTerm(2, 6),), 1) + e.Dice((e.DiceTerm(4, 6, 1, 3, True),))",
        "2 * e.Dice((e.DiceTerm(1, 4),)) - e.Dice((e.DiceTerm(4, 3, mark='F'),), modifier=2)",
    ],
    "Range": [
        "e.Range(1, 5), e.Range(1, None), e.Range(1, 5) == e.Range(1, 5, '1–5')",
        "[n in e.Range(1, 3, excludes_low=True) for n in range(5)]",
    ],
}
ANY_SET = [
    "[(m, m.value, str(m), f'{m}', repr(m)) for m in SET]",
    "[SET(m.value) is m is SET[m.name] for m in SET], len(SET), len(set(SET))",
    "[m == m.value for m in SET]",
    "SET('No such member')",
    "sorted(reversed(SET))",
    "[(m + 1, m - 1, m + 0, m + 99, m + -99) for m in SET]",
    "[(m - o, m < o, m <= o, m > o, m >= o) for m in SET for o in list(SET)[1:2]]",
]


def public_names(source):
    """What the module defines. What it imports was never promised."""
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.AnnAssign):
            yield ast.unparse(node.target)
        elif isinstance(node, ast.Assign):
            yield ast.unparse(node.targets[0])


def about_names(engine):
    for name in public_names(Path(engine.__file__).read_text("utf-8")):
        if name.startswith("_"):
            continue
        thing, path = getattr(engine, name), f"e.{name}"
        yield f"hasattr(e, {name!r})"
        yield from USES.get(name, [])
        if isinstance(thing, type) and issubclass(thing, Enum):
            yield from (question.replace("SET", path) for question in ANY_SET)
            members = thing.__members__
            columns = [n for n in vars(thing) if not n.startswith("_") and n not in members]
            yield from (f"[m.{column} for m in {path}]" for column in columns)
        elif name.isupper():
            yield path
        elif hasattr(thing, "as_dict"):
            yield f"{path}._fields"
        elif callable(thing) and name not in ("Refused", "Rolled"):
            yield f"parameters({path})"


def callees(name, built):
    """Only `rules run` names the rolls of called rules."""
    listed = run(["run", name]).stdout.split("\n\n")[1:]
    rolls = {text.split()[0]: re.findall(r"^  rolls (.*)", text, re.MULTILINE) for text in listed}
    for item in built.data["rules"] + built.data["tables"] + built.data["sets"]:
        if item["name"] in rolls:
            named = [roll for line in rolls[item["name"]] for roll in line.split(", ")]
            yield Callee(item, named, built)


def record_game(name, out):
    built = Built(name, HERE, out)
    program, library = Program(built.module), Program(built.game.engine, built.game)
    everything = list(callees(name, built))
    names = {question: program.ask(question) for question in about_names(built.module)}
    calls, odds = {}, {question: library.ask(question) for question in LIBRARY}
    for callee in everything:
        calls |= callee.calls(program)
        odds |= callee.odds(library)
    # Each command compiles the file anew, so only the rule that rolls most gets them.
    lines = list(max(everything, key=lambda callee: len(callee.rolls)).command_lines(library))
    commands = [[words, ask_command(words)] for words in lines]
    print(
        f"{name}: {len(names)} names, {len(calls)} calls, {len(odds)} odds, {len(lines)} commands"
    )
    answers = {"names": names, "calls": calls, "odds": odds, "commands": commands}
    return answers | {"files": built.files, "data": built.data}


def save(name, answers):
    text = json.dumps(answers, ensure_ascii=False, separators=(",", ":"))
    recording(name).write_bytes(gzip.compress(text.encode(), mtime=0))


def main():
    if HERE.resolve().parent.parent in Path(rules_dsl.__file__).resolve().parents:
        sys.exit(f"This would record today's compiler, and not the released one.\n\n{__doc__}")
    with TemporaryDirectory() as folder:
        for name in GAMES:
            save(name, record_game(name, Path(folder, name)))
    commands = [[line.split(), ask_command(line.split())] for line in COMMAND_LINES]
    save("command", {"flags": {name: flags(name) for name in ["", *COMMANDS]}, "lines": commands})


if __name__ == "__main__":
    main()
