"""The generated file: it stands alone, is well typed, and is the same everywhere."""

import os
import shutil
import subprocess
import sys
from random import Random

import pytest
from odds.random_rules import RuleWriter
from support import ROOT, SAMPLES, built, checked, game

from rules_dsl.codegen.python.bundle import PROVIDED
from rules_dsl.codegen.python.module import python_module
from rules_dsl.lower.ruleset import lower

ENGINES = sorted((ROOT / "generated").glob("*.py"))

# Every operation of the language, so that the engine carries all of the runtime.
EVERYTHING = """
measure length: m, km = 1000 m
ladder grade
  | Grade | Next: grade? | Span | Dice | Kin: set of trait |
  | Low   | High         | 1-2  | 2d6  | Old               |
  | High  | –            | 3+   | d8!  | Old, New          |
choice trait
  | Trait | Count | Index | Code |
  | Old   | 1/2   | 5%    | 1D   |
  | New   | 2     | 10%   | 2D+1 |
value first = pick("a", 1 m)
table pick(word: text, far: length?)
  | Word      | Far        | Count | Index |
  | a         | none, <2 m | 1     | 2     |
  | otherwise |            | 3     | 4     |
rule everything(
    grade, traits: set of trait, faces: set of 1..6, n: number, p: percent?,
    d: dice, c: code, t: text,
)
  pool hand = d
  roll luck = d% + (p or else 0%)
  roll coded = c + sum(traits.code)
  roll burst = explode(dice(count(faces), 6)) + grade.dice
  give a = max(n, 1) + min(sum(traits.count), 2) + abs(n) + (n mod (luck / 1%)) + clamp(n, 0, 1)
  give clamped = floor(clamp(count(faces), 1/2, 5)) + highest([count(faces), 1/2])
  give b = round(n) + ceil(n) + highest(hand, 2) + lowest(hand) + count(hand, [1..2, 5+])
  give e = hand is [1, 2] or traits is grade.kin or n in [1..2, 4..5] or n not in n..2 * n
  give f = "{n} {p} {grade.span} {pick(t, none)} {first.count} {highest(faces)}"
  give g = [grade, grade + 1, grade.next or else Low]
  give h = (pick(t, n * 1 km).index + 1)..(highest(grade.span) or else 9)
  give i = n / 50% * sum(traits.index)
  give row = pick(t, 1 m)
  if n > 1:
    give j = none
    k = []
    m = 1..2
  else:
    give j = n
    k = [1/2]
    m = (1/2)..3
  give count = count(k) + lowest(m)
"""


def with_every_name_taken():
    """The same ruleset, where the author has also claimed every name that an engine uses."""
    reserved = {"in", "is", "or", "mod", "not"}
    plain = [n for n in PROVIDED if n.isalpha() and n.islower() and n not in reserved]
    own = {"max", "min", "abs", "sum", "round", "ceil", "floor"}  # these would hide the language's
    rules = "".join(f"rule {n}({n}: whole)\n  give {n}_out = {n}\n" for n in plain if n not in own)
    classes = [
        "range",
        "fraction",
        "enum",
        "any",
        "random",
        "rolled",
        "refused",
        "self",
        "named_tuple",
    ]
    sets = "".join(f"choice {name}_: {name.title().replace('_', '')} One\n" for name in classes)
    return EVERYTHING + rules + sets


# Words that Python or the engine has a use for, and each place where an author can put one.
WORDS = ["allowance", "picked", "row", "range", "replace", "self", "t_", "class", "rolled"]
EVERY_PLACE = """
record thing
  | Thing | WORD | Die |
  | Cap   | 2    | 1d1 |
record WORD
  | Who  | Size |
  | Self | 1    |
  | None | 2    |
random first(WORD: 1..2 = 1)
  | d1 + WORD | Words                   | More       |
  | 2+        | {WORD} {2 times second} | = WORD + 1 |
random second
  | d1 | WORD    | Other |
  | 1  | {1d1} x | {d1}  |
rule inner(n: whole)
  track WORD: 0..n + 1 = 0
  repeat until WORD > 2:
    for i in 1..n:
      set WORD = WORD + i
    found = second()
rule outer(who: WORD = Self, all: list of WORD = [Self, None])
  track t: 0..who.size + 99 = 0
  for WORD in 1..2:
    set t = t + WORD
  repeat 2 times:
    roll WORD = d1
    set t = t + thing(Cap, WORD = WORD).WORD
  repeat 1 times:
    WORD = inner(3)
    set t = t + WORD.WORD
  last = first()
  give words = "{last.words} {last.more} {WORD(who, size = 5).size + sum(all.size)}"
"""


@pytest.mark.parametrize("word", WORDS)
def test_awkward_names_in_loops_records_and_random_tables(word):
    result = game(EVERY_PLACE.replace("WORD", word)).engine.outer()
    assert (result.t, result.words) == (1 + 2 + 1 + 1 + 4, "1 1 x, 1 x 2 8")


def test_engines_pass_mypy_strict(tmp_path):
    texts = [EVERYTHING, with_every_name_taken(), *(RuleWriter(Random(n)).file() for n in range(8))]
    texts += [EVERY_PLACE.replace("WORD", word) for word in WORDS]
    texts.append((ROOT / "tests/javascript/inputs/decisions.rules").read_text("utf-8"))
    for number, text in enumerate(texts):
        (tmp_path / f"engine_{number}.py").write_text(python_module(lower(checked(text))), "utf-8")
    for engine in ENGINES:
        shutil.copy(engine, tmp_path)
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "."],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    "text", [EVERYTHING, with_every_name_taken()], ids=["plain", "names taken"]
)
def test_an_engine_works_alone(tmp_path, text):
    (tmp_path / "alone.py").write_text(python_module(lower(checked(text))), "utf-8")
    program = (
        "import sys; sys.path.insert(0, '.'); import alone\n"
        "result = alone.everything('low', 'old', [2, 5], 1.5, '5%', '3d6', '1D', 'a')\n"
        "print(ascii(result.as_dict()['f']))"
    )
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", program], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "'1.5 5% 1-2 count 1, index 2 1 5'\n", done.stderr


def test_the_d6_engine_works_alone(tmp_path):
    shutil.copy(ROOT / "generated" / "d6_vehicles.py", tmp_path)
    program = (
        "import sys; sys.path.insert(0, '.'); from d6_vehicles import collision\n"
        "print(collision('High Speed', 'Major Collision', 'Head-on').damage)"
    )
    printed = subprocess.check_output([sys.executable, "-I", "-S", "-c", program], cwd=tmp_path)
    assert printed.split() == [b"13D"]


def test_an_engine_carries_only_the_runtime_that_it_uses():
    source = built("rule double(n: whole)\n  give twice = 2 * n")["game.py"]
    assert "def _read_whole" in source
    assert not [
        word for word in ("class Code", "def _roll", "class _Table", "Ladder") if word in source
    ]


@pytest.mark.parametrize("engine", ENGINES, ids=lambda path: path.name)
def test_the_game_comes_before_the_helpers(engine):
    source = engine.read_text("utf-8")
    assert source.rindex("Result(NamedTuple)") < source.index("def _read_")
    assert "eval(" not in source and "exec(" not in source


def test_builds_give_the_same_bytes_under_any_hash_seed_and_locale(tmp_path):
    builds = []
    for seed, locale in (("1", "C.UTF-8"), ("2", "C")):
        settings = {
            "PYTHONHASHSEED": seed,
            "LC_ALL": locale,
            "PYTHONUTF8": "0",
            "PYTHONCOERCECLOCALE": "0",
        }
        command = [
            sys.executable,
            "-m",
            "rules_dsl",
            "build",
            ROOT / "rulesets",
            SAMPLES,
            "--out",
            seed,
        ]
        subprocess.run(
            command, cwd=tmp_path, env=os.environ | settings, check=True, capture_output=True
        )
        builds.append({path.name: path.read_bytes() for path in (tmp_path / seed).iterdir()})
    assert builds[0] == builds[1]
    assert all(builds[0][engine.name] == engine.read_bytes() for engine in ENGINES)


LONG_WORDS = 'a ""quoted"" (word), {{braces}} and {n} if any ' * 9


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (" + ".join(["abs(n - 1000000)"] * 20), 20 * 999_999),
        ("max(" + ", ".join(["n + 12345"] * 40) + ")", 12346),
        (" * ".join(["(n + 1)"] * 30), 2**30),
        (" or ".join(f"n is {number}" for number in range(40)), True),
        (f'"{LONG_WORDS}"', 'a "quoted" (word), {braces} and 1 if any ' * 9),
        ("[" + ", ".join(["n + 12345"] * 30) + "]", (12346,) * 30),
    ],
)
def test_breaking_a_long_line_keeps_its_meaning(formula, expected):
    source, module = built(f"rule long(n: whole)\n  give it = {formula}")["game.py"], {}
    exec(source, module)
    assert module["long"](1).it == expected
    assert max(map(len, source.splitlines())) <= 100


def test_no_engine_silences_mypy():
    texts = [path.read_text("utf-8") for path in ENGINES]
    texts += [path.read_text("utf-8") for path in (ROOT / "rules_dsl/runtime").glob("*.py")]
    texts.append(built("rule f()\n  give count = 1\n  give index = 2")["game.py"])
    assert not [text for text in texts if "type: ignore" in text or "mypy:" in text]


@pytest.mark.parametrize("file", ["game.py", "game.mjs"])
def test_a_constant_is_named_after_its_dice(file):
    assert "_2D6_COMPOUNDING_KH1" in built("rule f()\n  roll total = 2d6!!kh1")[file]
