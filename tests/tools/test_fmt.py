"""`rules fmt`: the layout that it gives, and all that it must leave alone."""

import os
import random
import re
from dataclasses import fields, is_dataclass
from textwrap import dedent

import pytest
from support import ROOT, RULESETS, SAMPLES, built, rules

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Problems, RulesError
from rules_dsl.basics.source import Source, Span
from rules_dsl.syntax.formatter import format_source
from rules_dsl.syntax.parser import parse

UNTIDY = "choice fruit\n    |Fruit|Price\n    |Fig|2\n"
TIDY = "choice fruit\n  | Fruit | Price |\n  | Fig   | 2     |\n"
LAYOUTS = {
    "a table": (UNTIDY, TIDY),
    "decisions": (
        """\
        rule turn()
            repeat:
                    choose again from [yes,
              no] usually no
                    stop if not again
        example "E"
         run turn() for most 1 against again
         chosen again = [no]
        strategy "S"
              run turn(
          ) for least 2
              show again
        """,
        """\
        rule turn()
          repeat:
            choose again from [yes,
                               no] usually no
            stop if not again
        example "E"
          run turn() for most 1 against again
          chosen again = [no]
        strategy "S"
          run turn(
          ) for least 2
          show again
        """,
    ),
    "wide and combining characters": (
        "choice a\n |名前|B|\n |e\u0301|x|\n |🎲|y|\n",
        "choice a\n  | 名前 | B |\n  | e\u0301    | x |\n  | 🎲   | y |\n",
    ),
    "alignment marks": (
        "choice a\n |Left|Middle|Right|\n |:-|:-:|-:|\n |a|bb|1|\n",
        """\
        choice a
          | Left | Middle | Right |
          |:-----|:------:|------:|
          | a    |   bb   |     1 |
        """,
    ),
    "odd cells, and what stands between rows": (
        "choice a\n |A|B|\n |-|\n |x\\|y|z\\\n\t# why\n ||\n >hm\n |w|-|\n |---|---|\n",
        """\
        choice a
          | A    | B  |
          |------|----|
          | x\\|y | z\\ |
          # why
          |      |    |
          > hm
          | w    | -  |
          |------|----|
        """,
    ),
    "a very long cell": (
        f"choice a\n |A|B|\n |x|{'o' * 101}|\n |y|zz|\n",
        f"choice a\n  | A | B  |\n  | x | {'o' * 101} |\n  | y | zz |\n",
    ),
    "branches and their comments": (
        """\
        hidden rule a(b: flag)
        \t> Note
        \tif b:
        \t# opens
        \t\t\tgive c = 1+1   # as typed
        \t\t\t# closes
        \t# next
        \telse:
        # at the margin
        \t\tgive c = 2
        \t\t# last
        """,
        """\
        hidden rule a(b: flag)
          > Note
          if b:
            # opens
            give c = 1+1   # as typed
            # closes
          # next
          else:
        # at the margin
            give c = 2
            # last
        """,
    ),
    "broken lines": (
        """\
        rule a(
         b: whole,  # one (
        # two
                 c: whole,
           ) "A"
             give d = max(b,
          min(
          c, 1
          ))
        """,
        """\
        rule a(
            b: whole,  # one (
            # two
            c: whole,
        ) "A"
          give d = max(b,
                       min(
                           c, 1
                       ))
        """,
    ),
    "nested loops": (
        "rule a()\n track n = 0\n repeat 2 times:\n    for b in 1..2:\n     set n = n+b\n"
        "     # inner\n    stop if n > 3\n set = 3\n",
        """\
        rule a()
          track n = 0
          repeat 2 times:
            for b in 1..2:
              set n = n+b
              # inner
            stop if n > 3
          set = 3
        """,
    ),
    "a sideways table": (
        "sideways record a\n |A|Orc|Elf\n |-|-|-|\n |Hit points|9|12|\n",
        """\
        sideways record a
          | A          | Orc | Elf |
          |------------|-----|-----|
          | Hit points | 9   | 12  |
        """,
    ),
    "a handout with blank headers and rows": (
        'handout "A"\n | | |\n |-|-|\n |Name||\n |||\n',
        'handout "A"\n  |      |   |\n  |------|---|\n  | Name |   |\n  |      |   |\n',
    ),
    "braces in a random table": (
        "random a\n |A|\n |{ 2  times a } \\| {{|\n",
        "random a\n  | A                    |\n  | { 2  times a } \\| {{ |\n",
    ),
    "an example is flat": (
        'example "A"\n for b in 1..2\n    expect b > 0\n',
        'example "A"\n  for b in 1..2\n  expect b > 0\n',
    ),
    "blank space": (
        '\n\n  # top\nsection "A"  \n>one\n   > two\n \n\n\n> three\n>\n\n\n',
        '# top\nsection "A"\n> one\n> two\n\n> three\n>\n',
    ),
    "nothing": (" \n\n", ""),
}


def formatted(text):
    return format_source(Source("game.rules", text))


@pytest.mark.parametrize("case", LAYOUTS)
def test_layout(case):
    typed, wanted = map(dedent, LAYOUTS[case])
    assert formatted(typed) == wanted
    assert formatted(wanted) == wanted


def roughened(text, rng):
    """The same rules, as a careless hand would lay them out."""
    step, lines = rng.choice([" ", "   ", "    ", "\t", "\u00a0\u00a0"]), []
    for number, line in enumerate(text.splitlines()):
        words = line.strip()
        indent = step * len(re.match(r"\s*", line)[0])
        if words.startswith("|"):
            indent += step * rng.randrange(2)
            words = re.sub(r" *(?<!\\)\| *", lambda _: rng.choice([" |", " | ", "   |\t"]), words)
        elif words.startswith(">"):
            words = ">" + " " * rng.randrange(3) + words[1:].strip()
        elif words and not words.startswith("#") and rng.random() < 0.2:
            if '"' not in words and "#" not in words:
                words = words.replace("(", "(" + rng.choice(["\n ", f" # in {number}\n\n    "]), 1)
            words += f"  # after {number}"
        if not words.startswith(">") and rng.random() < 0.1:
            lines.append(rng.choice(["", " \n\n", f"{step * rng.randrange(6)}# above {number}"]))
        lines.append(indent + words.strip() + " " * rng.randrange(3))
    return rng.choice(["\n", "\r\n"]).join(lines)


def prose(text):
    return re.findall(r"[#>] *(.*?)\s*?$", text, re.MULTILINE)


WHOLE_FILES = [SAMPLES / "sky_race.rules", *sorted((ROOT / "tests/inputs/accept").iterdir())]


@pytest.mark.parametrize("path", WHOLE_FILES, ids=lambda path: path.stem)
def test_formatting_settles_at_once_and_changes_no_output(path):
    rng, original = random.Random(path.stem), path.read_text("utf-8-sig")
    for attempt in range(20):
        rough = roughened(original, rng)
        tidy = formatted(rough)
        assert tidy != rough and formatted(tidy) == tidy
        assert re.sub(r"[\s|:-]", "", tidy) == re.sub(r"[\s|:-]", "", rough)
        assert len(prose(tidy)) == len(prose(rough))
        if attempt < 3:
            assert built(tidy) == built(rough)


def test_loops_records_and_random_tables_keep_their_meaning():
    original = (SAMPLES / "skirmish.rules").read_text("utf-8")
    rough = roughened(original, random.Random(1))
    tidy = formatted(rough)
    assert formatted(original) == original and formatted(tidy) == tidy
    assert shape(parse(Source("", tidy), Problems())) == shape(parse(Source("", rough), Problems()))


def shape(node):
    """A tree without its places."""
    if type(node) is tuple:
        return [shape(part) for part in node]
    if is_dataclass(node):
        parts = [getattr(node, field.name) for field in fields(node)]
        return type(node), [shape(part) for part in parts if type(part) not in (Span, Source)]
    return node


def test_whatever_parses_is_formatted_to_stay():
    rng, parsed = random.Random(3), 0
    declarations = (SAMPLES / "sky_race.rules").read_text("utf-8").split("\n\n")
    declarations += [dedent(tidy) for _, tidy in LAYOUTS.values() if "|" in tidy or ":" in tidy]
    for _ in range(1500):
        text = rng.choice(declarations)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text))
            mark = rng.choice(["", "\n", "\n  ", *" \t|\\#>-:()[]名\u200b\u2028\x0c\x1b"])
            text = text[:at] + mark + text[at + rng.randrange(2) :]
        try:
            tidy = formatted(text)
        except RulesError:
            continue
        parsed += 1
        assert formatted(tidy) == tidy, text
    assert parsed > 300


def test_the_shipped_rulesets_are_formatted():
    result = rules("fmt", "--check", RULESETS)
    assert result.exit_code == 0, result.output


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "fruit.rules"
    path.write_text(UNTIDY)
    return path


def test_check_only_tells(file):
    result = rules("fmt", "--check", "fruit.rules", cwd=file.parent)
    assert result.stdout == "fruit.rules:2 is not formatted.\n1 file to format. Run `rules fmt`.\n"
    assert (result.exit_code, file.read_text()) == (1, UNTIDY)


def test_a_formatted_file_is_not_written_again(file):
    assert (rules("fmt", file).exit_code, file.read_text()) == (0, TIDY)
    before = file.stat().st_ino
    assert rules("fmt", file).stdout == "1 file already formatted.\n"
    assert file.stat().st_ino == before


def test_a_syntax_error_stops_only_its_own_file(file):
    broken = file.with_name("broken.rules")
    broken.write_text(UNTIDY + "value a =\n")
    result = rules("fmt", file.parent)
    assert result.exit_code == 1 and "broken.rules:4" in result.stderr
    assert (broken.read_text(), file.read_text()) == (UNTIDY + "value a =\n", TIDY)


def test_a_file_from_windows_stays_one(file):
    file.write_text(UNTIDY, "utf-8-sig", newline="\r\n")
    rules("fmt", file)
    assert file.read_bytes() == TIDY.replace("\n", "\r\n").encode("utf-8-sig")
    assert rules("fmt", "--check", file).exit_code == 0


def test_permissions_and_links_survive(file):
    file.chmod(0o664)
    link = file.with_name("link.rules")
    link.symlink_to(file.name)
    rules("fmt", link)
    assert link.is_symlink() and file.read_text() == TIDY
    assert file.stat().st_mode & 0o777 == 0o664


def test_a_failed_write_loses_nothing(file, monkeypatch):
    def no_room(*paths):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "replace", no_room)
    result = rules("fmt", file)
    assert result.exit_code == 1 and "cannot be written: no space left" in result.stderr
    assert list(file.parent.iterdir()) == [file] and file.read_text() == UNTIDY


@pytest.mark.parametrize("most", [len(UNTIDY) + 1, 20])
def test_padding_never_pushes_a_file_past_the_limit(monkeypatch, most):
    monkeypatch.setattr(limits, "FILE_BYTES", most)
    with pytest.raises(RulesError, match="would be larger"):
        formatted(UNTIDY)
