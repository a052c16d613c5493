"""The text of a file: comments, indentation, notes, names and keywords."""

import pytest
from marked import PARTS, block, example, expecting, rejected, table
from support import analyse, checked, passes

RESERVED = "if then else or and not is in mod yes no none"
KEYWORDS = """ruleset section measure value choice ladder bands table rule example chart ruling
    hidden replace amend new version source license die extends include run rolled expect for rows
    columns show any otherwise set of to refused whole number text code dice max"""


def notes(text, name):
    """The plain text of each note of the declaration with this name or title."""
    heads = [item.head for item in checked(text).declarations]
    return [note.text for head in heads if name in (head.name, head.title) for note in head.notes]


def test_a_hash_starts_a_comment_except_in_quotes_rows_and_notes():
    text = (
        '# At the margin\nvalue tag = "#1"  # after a line\n'
        + block("table t(x: 1..1)", "> Rule #4", "# among rows", "| X | R |", "| 1 | Item #2 |")
        + expecting('tag is "#" or tag is "#1"', 't(1) is "Item #2"')
    )
    passes(text)
    assert notes(text, "t") == ["Rule #4"]


def test_lines_break_inside_brackets_and_a_last_comma_is_allowed():
    passes("""
        rule f(
            a: whole,  # a comment
        b: [1,
            2,],

        )
          give r = max(
            a
            + 1, b,
          )
          give big = (r
            > 3)
        example "Broken lines"
          run f(4,
                2,)
          expect r is 5 and big
    """)


def test_declarations_stand_in_any_order():
    passes(
        expecting("reach is 2 km", "Long.span is 4000 m")
        + "value reach = Long.span / 2\n"
        + table("choice arm", "Arm | Span", "Long | 4 km")
        + "measure length: m, km = 1000 m\n"
    )


@pytest.mark.parametrize("indent", [" ", "    ", "\t", "\u00a0\u00a0"])
def test_any_indentation_will_do(indent):
    rule = "rule f(x: whole)\n→if x > 0:\n→→give r = 1\n→else:\n→→give r = 2\n"
    passes(rule.replace("→", indent) + expecting("f(0).r is 2"))


def test_one_declaration_does_not_mix_tabs_and_spaces():
    rejected("rule f()\n  give a = 1\n\t«give b = 2»\n", "syntax", "tabs and spaces")


@pytest.mark.parametrize("line_end", ["\r\n", "\r", " \t\n"])
def test_line_ends_and_a_byte_order_mark(line_end):
    text = '# Saved elsewhere\nruleset "T"\n' + PARTS + expecting("Gusty.bonus is 3")
    analysis = analyse(
        'ruleset "H"\n  extends "base"\n', base="\ufeff" + text.replace("\n", line_end)
    )
    assert analysis.diagnostics == []


def test_a_note_belongs_to_its_declaration_and_inserts_values():
    text = PARTS + block(
        "value reach = 2 km",
        "> It is **{reach}**,",
        "> or {reach / 1 m} paces in {Gusty}. {{Braces}}",
        ">",
        "> Then {Gusty.bonus * 2}.",
    )
    assert notes(text, "reach") == ["It is **2 km**, or 2000 paces in Gusty. {Braces}", "Then 6."]


@pytest.mark.parametrize(
    ("note", "code"),
    [("> It is {«reech»}.", "unknown-name"), ("> A «{» alone", "syntax"), ("> {1 «+»}", "syntax")],
)
def test_what_a_note_inserts_is_checked(note, code):
    rejected(f"value reach = 2\n{note}\n", code)


@pytest.mark.parametrize(
    "name", ["größe", "сила", "速度", "δύναμη", "शक्ति", "قوة", "hp_2", "maxHP"]
)
def test_a_name_is_in_any_script(name):
    rule = block(f"rule f({name}: whole)", f"give {name}_x = {name} + 1")
    passes(rule + example(f"run f({name} = 1)", f"expect {name}_x is 2"))


@pytest.mark.parametrize("word", KEYWORDS.split())
def test_any_other_keyword_may_be_a_name(word):
    assert checked(
        f"value {word} = 1\n"
        + block("rule f()", f"{word} = 2", f"give r = {word} + 1")
        + block(f"rule g({word}: whole)", f"give r = max({word}, 1)")
        + block("rule h()", f"give {word} = 1")
        + example(f"run g({word} = {word})", "run h()", f"expect {word} is 1")
    )


@pytest.mark.parametrize("word", ["give", "roll", "pool", "require"])
def test_step_words_are_reserved_only_at_the_start_of_a_step(word):
    passes(block(f"rule f({word}: whole)", f"give r = {word} + 1") + expecting("f(1).r is 2"))
    rejected(block("rule f()", f"«{word}» = 1"), "syntax", "starts a step")


@pytest.mark.parametrize("word", RESERVED.split())
def test_operator_words_are_reserved_except_after_a_dot(word):
    rejected(f"value «{word}» = 1", "syntax", "word of the language")
    passes(table("choice c", f"C | {word.title()}", "One | 4") + expecting(f"One.{word} is 4"))


def test_a_declaration_hides_a_built_in():
    passes(table("table round(n: 1..2)", "N | Actions", "any | 9") + expecting("round(1) is 9"))


def test_calls_and_types_ignore_local_names():
    passes(
        table("bands size", "Size | Number", "Small | 1-5", "Large | 6+")
        + block("rule f(size: whole, other: size, max: whole)", "give r = size(max(size, max))")
        + block("rule g(size)", "give r = size is size.Large")
        + expecting("f(2, Small, 7).r is Large", "g(Large).r")
    )


def test_a_unit_hides_no_name():
    passes(PARTS + "value m = 3\nvalue s = m * 2 m\n" + expecting("s is 6 m", "min(m, 4) is 3"))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("value a = 1\nvalue «a» = 2", "duplicate"),
        ("value a = 1\nchoice «a»: One", "duplicate"),
        ("choice c: All-Out, «ALL OUT»", "duplicate"),
        ("measure a: m\nmeasure b: «m»", "duplicate"),
        (block("rule f(x: whole, «x»: whole)", "give r = x"), "duplicate"),
        ("value a = b\nvalue b = «a»", "cycle"),
        (block("rule f(x: whole)", "give r = «f»(x - 1).r"), "cycle"),
        ("measure length: m, a = 2 b, b = «2 a»", "cycle"),
        ("measure length: m, «km»", "syntax"),
        ("measure length: m, km = «1000»", "type"),
        ("measure length: m, km = «0 m»", "type"),
        ('ruleset "One"\n«ruleset "Two"»', "duplicate"),
        ('ruleset "One"\n  die «2d6»', "dice"),
    ],
)
def test_faulty_declarations(text, code):
    rejected(text, code)


def test_unused_values_and_inputs_are_warnings():
    text = "value idle = 1\nvalue shown = 2\n> {shown}\n" + block("rule f(x: whole)", "give r = 1")
    analysis = analyse(text)
    found = [(d.severity, d.code, d.span.text) for d in analysis.diagnostics]
    assert analysis.ruleset and found == [("warning", "unused", "idle"), ("warning", "unused", "x")]


def test_warnings_wait_until_there_are_no_errors():
    assert [d.code for d in analyse("value idle = 1\nvalue b = idel\n").diagnostics] == [
        "unknown-name"
    ]


def test_the_ruleset_line_comes_first():
    assert [d.message for d in analyse('choice a: One\nruleset "Late"\n').diagnostics] == [
        "`ruleset` must come first"
    ]
