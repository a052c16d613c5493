"""Files as people really write them, and words that Python or the engine also uses."""

import builtins
import json
import keyword
import re
import subprocess
import sys

import pytest
from marked import block, example, expecting, table
from support import ROOT, built, game, passes, rules
from test_expression_values import computing_rules

INPUTS = ROOT / "tests" / "inputs"
ACCEPTED = sorted((INPUTS / "accept").glob("*.rules"))
REJECTED = sorted((INPUTS / "reject").glob("*.rules"))

RESERVED = "if then else or and not is in mod yes no none give roll pool require"
ENGINE_WORDS = """rng rolled self cls name value as_dict result row key state weight throw randint
    bisect_right dataclass annotations overload sub normalize field product mro refused fraction
    code dice range number random enum table choice ladder bands any final named_tuple"""
NAMES = sorted(
    {*keyword.kwlist, *keyword.softkwlist, *dir(builtins), *ENGINE_WORDS.split(), "count", "index"}
    - set(RESERVED.split())
)
NAMES = [name for name in NAMES if name[0].islower()]
MEMBERS = [
    *(
        "None",
        "True",
        "Name",
        "Value",
        "Mro",
        "A+",
        "A−",
        "Harm ×2",
        "Half ½",
        "A*",
        "A",
        "C#",
        "C++",
        "C",
        "1st",
    ),
    *("2", "+2", "?", "!", "__init__", "Straße", "Ǆ", "Ⅻ", "龍", "Дракон", "🐉", "O'Neil"),
    *('The "One"', "Back\\slash", "{x}", "<b>", "İ", "I"),
]
TEXTS = ['"""', "'''", "ends in \\", "\\N{x} \\u12", "{0} %s $x", "<b>&amp;", "é\u2028龍", "# no"]


def quoted(text):
    return '"' + text.replace('"', '""').replace("{", "{{").replace("}", "}}") + '"'


# Uses much of what an engine needs from Python, to show that an author's name has not hidden it.
BUSY = (
    table("bands zz_size", "Size | Span | Worth", "Low | up to 2.5 | 1", "High | otherwise | 2")
    + table(
        "table zz_fee(a: 1..9, zz_size)", "A | Zz size | Fee", "1-4 | any | 1", "5+ | any | = a"
    )
    + block(
        "rule zz_busy(n: 1..9, sizes: set of zz_size = [], skill: code = 2D, word: text? = none)",
        "pool faces = 2d4",
        "roll total = skill",
        'give said = "{n / 3} {word} {sizes}"',
        "give r = zz_fee(n, zz_size(n / 2)) + (if n in 2..3 then 7 mod n else 0)",
    )
    + example("run zz_busy(6, [Low])", "expect r is 6 and average(total) is 7")
)


def as_inputs():
    inputs, total = ", ".join(f"{name}: whole = 1" for name in NAMES), " + ".join(NAMES)
    steps = ("roll zz = d6", "pool zz_pool = 2d6", f"give r = max(zz, floor(({total}) / 1))")
    return block(f"rule f({inputs})", *steps) + example("run f()", f"expect r is {len(NAMES)}")


def as_outputs():
    steps = (f"give {name} = {number}" for number, name in enumerate(NAMES))
    conditions = (f"expect {name} is {number}" for number, name in enumerate(NAMES))
    return block("rule f()", "roll zz = d6", *steps) + example(
        "run f()", "rolled zz = 1", *conditions
    )


def as_columns():
    header, cells = " | ".join(NAMES), " | ".join(map(str, range(len(NAMES))))
    total = " + ".join(f"zz.{name} + t(1).{name}" for name in NAMES)
    return (
        table("choice zz", f"Zz | {header}", f"One | {cells}")
        + table("table t(zz_key: 1..2)", f"Zz key | {header}", f"any | {cells}")
        + block("rule f(zz)", f"give r = {total}")
        + expecting(f"f(One).r is {len(NAMES) * (len(NAMES) - 1)}")
    )


def as_values():
    values = "".join(f"value {name} = 1\n" for name in NAMES)
    rule = block("rule f(zz: whole)", f"give r = zz + {' + '.join(NAMES)}")
    return BUSY + values + rule + expecting(f"f(0).r is {len(NAMES)}")


def as_rules():
    declared = "".join(block(f"rule {name}(zz: whole)", "give r = zz + 1") for name in NAMES)
    return BUSY + declared + expecting(*(f"{name}(1).r is 2" for name in NAMES))


def as_sets():
    names = [name for name in NAMES if name not in ("code", "text")]
    declared = "".join(f"ladder {name}: One, Two\n" for name in names)
    rule = block(
        f"rule f({', '.join(f'{name} = One' for name in names)})",
        *(f"give zz_{name} = {name} + 1" for name in names),
    )
    return (
        BUSY + declared + rule + example("run f()", *(f"expect zz_{name} is Two" for name in names))
    )


def as_members():
    rows = [f"{member} | {number}" for number, member in enumerate(MEMBERS)]
    conditions = (f"f({quoted(member)}).r is {2 * n}" for n, member in enumerate(MEMBERS))
    return (
        table("choice c", "C | N", *rows)
        + table("table t(c)", "C | N", *rows)
        + block("rule f(c)", "give r = c.n + t(c)")
        + expecting(*conditions)
    )


def as_text():
    rows = (f"{number} | {text}" for number, text in enumerate(TEXTS))
    everything = quoted(" ".join(TEXTS))
    notes = [f"> {text}".replace("{", "{{") for text in TEXTS]
    return (
        block(f"ruleset {everything}", f"source {everything}", *notes)
        + f"section {everything}\n"
        + table(f"table t(n: 0..{len(TEXTS) - 1}) {everything}", "N | Words: text", *rows)
        + block(f"choice c {everything}: One", *notes)
        + block(
            f"rule f(n: whole, word: text = {everything}) {everything}",
            *notes,
            "require n > 0, " + everything[:-1] + '{n}"',
            "give said = if n > 1 then word else " + everything[:-1] + "{t(n) is text('x')}\"",
        )
    )


AWKWARD = [as_inputs, as_outputs, as_columns, as_values, as_rules, as_sets, as_members, as_text]


@pytest.mark.parametrize("path", REJECTED, ids=lambda path: path.stem)
def test_a_faulty_file_reports_just_what_its_comment_says(path):
    stated = re.search(r"# Reports: (.*)", path.read_text("utf-8"))[1].split("; ")
    result = rules("check", path, "--json")
    found = json.loads(result.stdout)["diagnostics"]
    assert result.exit_code == 1 and len(found) == len(stated)
    for diagnostic, report in zip(found, stated, strict=True):
        code, lines = report.split(" at line ")
        assert code in ("any", diagnostic["code"])
        assert str(diagnostic["line"]) in lines.split(" or ")


def test_accepted_files_and_awkward_words_give_engines_that_pass_mypy(tmp_path):
    result = rules("build", *ACCEPTED, "--out", tmp_path)
    assert result.exit_code == 0, result.output
    for write in [*AWKWARD, computing_rules]:
        (tmp_path / f"{write.__name__}.py").write_text(built(write())["game.py"], "utf-8")
    engines = sorted(tmp_path.glob("*.py"))
    assert len(engines) == len(ACCEPTED) + len(AWKWARD) + 1
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--cache-dir",
        ROOT / ".mypy_cache",
        *engines,
    ]
    typed = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert typed.returncode == 0, typed.stdout


def test_members_keep_their_spelling():
    engine = game(as_members()).engine
    assert [str(member) for member in engine.C] == MEMBERS
    assert [engine.t(member) for member in MEMBERS] == list(range(len(MEMBERS)))


def test_text_reaches_the_engine_unchanged():
    engine, everything = game(as_text()).engine, " ".join(TEXTS)
    assert [engine.t(number) for number in range(len(TEXTS))] == TEXTS
    assert (engine.f(2).said, engine.f(1).said) == (everything, everything + "no")
    with pytest.raises(engine.Refused) as refusal:
        engine.f(0)
    assert str(refusal.value) == everything + "0"


def test_only_in_python_do_words_gain_an_underscore():
    engine = game((INPUTS / "accept" / "awkward_names.rules").read_text("utf-8")).engine
    result = engine.import_(class_="Ranger", fraction="Whole", rng_=4)
    assert (result.yield_, result.from_, engine.Class("Ranger").value_) == (7, "Ida", 3)
    assert result.as_dict() == {"yield": 7, "from": "Ida", "halved": False}


def test_names_that_python_would_merge_stay_apart():
    passes(
        block("rule f(class: whole, class_: whole)", "give from = class", "give from_ = class_")
        + block("rule fF()", "give r = 1")
        + block("rule f_f()", "give r = 2")
        + "choice f_result: One\nvalue top = 1\nvalue tOP = 2\n"
        + block("rule g(f_result, f: whole)", "give r = f(f, top).from + tOP + fF().r + f_f().r")
        + expecting("f(1, 2).from_ is 2", "g(One, 5).r is 10")
    )
