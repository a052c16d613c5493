"""The grammar, the checker and the TextMate grammar know just the words of the vocabulary."""

import json
import re

import pytest
from lark import Lark
from marked import block
from support import ROOT, checked, problems

from rules_dsl.model.functions import BUILTINS
from rules_dsl.syntax import vocabulary

STARTS = vocabulary.LINE_STARTS
OPERATOR_WORDS = {*vocabulary.BEFORE_OPERAND, *vocabulary.AFTER_OPERAND, *vocabulary.JOINING_WORDS}
OPERATOR_WORDS |= set(vocabulary.DECIDING_WORDS)
SECOND_WORDS = {"of", "lowest", "highest"}


@pytest.fixture(scope="module")
def grammar():
    text = (ROOT / "rules_dsl" / "syntax" / "rules.lark").read_text("utf-8")
    return Lark(text, parser="lalr", lexer="basic", start=["head", "setting", "step", "scenario"])


def words_among(terminals):
    return {t.pattern.value for t in terminals if t.pattern.value.isalpha()}


@pytest.mark.parametrize(
    ("start", "words"),
    [
        ("head", vocabulary.DECLARATIONS),
        ("setting", STARTS["ruleset"]),
        ("step", STARTS["rule"]),
        ("scenario", STARTS["example"] | STARTS["chart"]),
    ],
)
def test_each_kind_of_line_starts_with_its_own_words(grammar, start, words):
    first = grammar.parse_interactive("", start).choices()
    assert words_among(t for t in grammar.terminals if t.name in first) == set(words)


def test_the_grammar_has_no_other_word(grammar):
    assert words_among(grammar.terminals) <= {*vocabulary.KEYWORDS, *OPERATOR_WORDS, *SECOND_WORDS}


def test_each_keyword_has_a_line_to_show():
    assert set(vocabulary.SHAPES) == set(vocabulary.KEYWORDS) - set(vocabulary.PREFIXES)
    assert all(shape.startswith(word) for word, shape in vocabulary.SHAPES.items())


@pytest.mark.parametrize("name", BUILTINS)
def test_the_checker_has_the_same_functions(name):
    builtin = BUILTINS[name]
    found = problems(f"value v = {name}({', '.join(['yes'] * builtin.fewest)})")
    assert not [each for each in found if each.code in ("unknown-name", "argument")]


def test_the_checker_takes_each_type():
    inputs = ", ".join(f"a_{word}: {word}" for word in vocabulary.TYPES)
    rule = checked(block(f"rule f({inputs})", "give one = 1")).by_name["f"]
    assert len({given.type for given in rule.inputs}) == len(vocabulary.TYPES)


def textmate_words(part, scope):
    """The words that the patterns for this scope spell out."""
    if isinstance(part, list):
        return set().union(*(textmate_words(each, scope) for each in part))
    if not isinstance(part, dict):
        return set()
    captures = part.get("captures") or part.get("beginCaptures", {})
    names = [each.get("name", "") for each in (part, *captures.values())]
    pattern = part.get("match") or part.get("begin")
    if pattern and any(str(name).startswith(scope) for name in names):
        pattern = re.sub(r"\\[px]\{\w+\}", "", pattern).replace(r"\s+", " ")
        return set(re.findall(r"(?<=[(:|])[a-z_]+(?: [a-z]+)?(?=[|)])", pattern))
    return textmate_words(list(part.values()), scope)


@pytest.mark.parametrize(
    ("scopes", "words"),
    [
        ("storage", vocabulary.DECLARATIONS),
        ("support.function", BUILTINS),
        ("support.type", vocabulary.TYPES),
        (
            ("keyword.control", "keyword.operator.wordlike", "constant.language"),
            {*(word for words in STARTS.values() for word in words), "set of", "list of", "pool of"}
            | {*OPERATOR_WORDS, *vocabulary.KEY_WORDS},
        ),
    ],
    ids=["declarations", "functions", "types", "keywords"],
)
def test_the_textmate_grammar_has_the_same_words(scopes, words):
    path = ROOT / "editors/vscode/rules.tmLanguage.json"
    assert textmate_words(json.loads(path.read_bytes()), scopes) == set(words)
