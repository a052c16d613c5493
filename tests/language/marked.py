"""Short ways to write a rule file in a test, and to say which of its places are mistakes."""

import re
import textwrap

from support import problems, whole_file

from rules_dsl.basics.excerpts import render

PARTS = """
measure length: m, km = 1000 m
measure mass: kg, T = 1000 kg
measure time: s, min = 60 s
measure angle: °
ladder wind
  | Wind   | Bonus | Toll | Speed |
  | Calm   | 0     | –    | 0–5   |
  | Breezy | +1    | 2    | 6–10  |
  | Gusty  | +3    | 5    | 11+   |
choice trait
  | Trait                | Cost |
  | Nimble               | 2    |
  | Old                  | -1   |
  | Gear 2               | 3    |
  | All-Out              | 4    |
  | T-bone               | 5    |
  | Very Easy            | 6    |
  | Push It to the Limit | 7    |
"""

CHAPTER = """
record fighter
  | Fighter | HP: 1+ | Weapon | Shield |
  | Guard   | 11     | 1d6    | 2      |
  | Brute   | 15     | 1d12   | –      |
choice gear
  | Gear  | Cost |
  | Torch | 1    |
  | Rope  | 5    |
random loot
  | Loot        |
  | a spoon     |
  | {3d6} coins |
"""


def block(head, *lines):
    """A declaration with these lines indented below it."""
    return "".join(f"{line}\n" for line in (head, *(f"  {line}" for line in lines)))


def table(head, *rows):
    """As `block`, for rows without their outer pipes."""
    return block(head, *(f"| {row} |" for row in rows))


def example(*lines):
    return block('example "It holds"', *lines)


def expecting(*conditions):
    return example(*(f"expect {condition}" for condition in conditions))


def rejected(text, code, *words, **other_files):
    """Assert that the errors are just those «marked», of these codes, and that they say `words`."""
    text = whole_file(textwrap.dedent(text))
    files = {"game": text} | {stem: textwrap.dedent(t) for stem, t in other_files.items()}
    wanted = [
        (f"{stem}.rules", found.start() - 2 * number, found[1])
        for stem, content in sorted(files.items())
        for number, found in enumerate(re.finditer("«(.*?)»", content, re.DOTALL))
    ]
    plain = {stem: re.sub("[«»]", "", content) for stem, content in files.items()}
    errors = [d for d in problems(plain.pop("game"), **plain) if d.severity == "error"]
    report = "\n".join(map(render, errors)) or "it is accepted"
    assert wanted and [(d.file, d.span.start, d.span.text) for d in errors] == wanted, report
    assert {d.code for d in errors} == set(code.split()), report
    said = " ".join(f"{d.message} {d.label} {d.hint}" for d in errors)
    assert all(word in said for word in words), report
