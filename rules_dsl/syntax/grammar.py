"""Runs the Lark grammar over one line's tokens, and builds tree nodes as it reduces."""

import re
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any, TypedDict

from lark import Lark, Transformer, UnexpectedToken, v_args
from lark import Token as LarkToken

from rules_dsl.basics import limits
from rules_dsl.basics.diagnostics import Abandon, Problems
from rules_dsl.basics.source import Source, Span
from rules_dsl.syntax import tree
from rules_dsl.syntax.tokens import Token, is_assignment, scan, takes_some
from rules_dsl.syntax.vocabulary import ALSO_NAMES

_STARTS = ["head", "setting", "step", "scenario", "type", "expression", "braces"]
_TITLED: dict[str, type[tree.Head | tree.Section | tree.Example | tree.Handout | tree.Ruling]] = {
    "ruleset": tree.Head,
    "section": tree.Section,
    "example": tree.Example,
    "handout": tree.Handout,
    "ruling": tree.Ruling,
}
_BRACES = re.compile(r"\{\{|\}\}|\{[^{}]*\}|\{")


class LineParser:
    """Feeds Lark's parser one token at a time, ending with the terminal `$END`."""

    def __init__(self, start: str) -> None:
        self._parser: Any = _lark().parse_interactive(start=start)
        self._start = start
        self.node: Any = None  # the result, once `$END` is fed

    def terminal(self, tokens: Sequence[Token], index: int) -> str:
        """The terminal for `tokens[index]`. A word is a keyword only where one is expected."""
        token = tokens[index]
        if token.kind == "LSQB" and index and tokens[index - 1].span.end == token.span.start:
            return "INDEX" if "INDEX" in self._parser.choices() else token.kind
        if token.kind == "NAME" and token.text == "times" and "COPIES" in self._parser.choices():
            has_count = self._start == "braces" or tokens[0].text == "repeat"
            return "TIMES_WORD" if has_count and self.takes("TIMES_WORD") else "COPIES"
        if token.kind != "NAME" or (keyword := _keywords().get(token.text)) is None:
            return token.kind
        is_name = index == 0 and token.text in ALSO_NAMES and is_assignment(tokens)
        is_name = is_name or (keyword == "SOME" and not takes_some(tokens))
        return keyword if keyword in self._parser.choices() and not is_name else "NAME"

    def accepts(self) -> set[str]:
        return set(self._parser.accepts())

    def takes(self, terminal: str) -> bool:
        """Whether `feed` would succeed. It is tried on a copy, since a failure may still reduce."""
        trial = self._parser.parser_state.copy(deepcopy_values=False)
        trial.parse_conf = copy(trial.parse_conf)
        trial.parse_conf.callbacks = {}
        try:
            trial.feed_token(LarkToken(terminal, ""), terminal == "$END")
        except UnexpectedToken:
            return False
        return True

    def feed(self, terminal: str, value: Any = None) -> bool:
        """False if the terminal does not fit."""
        fed = LarkToken(terminal, "")
        fed.value = value
        try:
            node = self._parser.parser_state.feed_token(fed, terminal == "$END")
        except UnexpectedToken:
            return False
        self.node = node.value if isinstance(node, LarkToken) else node
        return True


def parse_line(start: str, tokens: Sequence[Token], line: Span, problems: Problems) -> Any:
    """The node that grammar rule `start` makes of the tokens. Raises Abandon after a mistake."""
    parser = LineParser(start)

    def unexpected(index: int) -> Abandon:
        from rules_dsl.syntax.mistakes import explain_unexpected  # most runs have no syntax error

        accepted = parser.accepts() or {"$END"}  # a failure may have reduced a whole expression
        explanation = explain_unexpected(start, tokens, index, accepted, line)
        return problems.report("syntax", *explanation)

    for index, token in enumerate(tokens):
        if token.fault:
            raise problems.report(token.fault.code, token.span, *token.fault[1:])
        kind = parser.terminal(tokens, index)
        if not parser.feed(kind, leaf(kind, token, problems)):
            raise unexpected(index)
    if not parser.feed("$END"):
        raise unexpected(len(tokens))
    if len(tokens) > limits.CHAIN and _depth(parser.node) > limits.CHAIN:
        message = f"this line chains more than {limits.CHAIN} operations"
        raise problems.report("limit", tokens[0].span, message, "Work it out in several steps.")
    return parser.node


def parse_part(start: str, span: Span, problems: Problems) -> Any:
    """Parse a part of a line: a formula cell, a header's type or an inserted expression."""
    tokens, _ = scan(span.source, span.start, span.end, counts_times=start == "braces")
    return parse_line(start, tokens, span, problems)


def parse_text(
    span: Span, problems: Problems, quote: str = "", start: str = "expression"
) -> tuple[str | tree.Expr, ...]:
    """Split a note, a cell or the inside of quoted text at each `{expression}`."""
    parts: list[str | tree.Expr] = []
    text, at, literal_braces = span.text, 0, 0
    for found in _BRACES.finditer(text):
        parts.append(text[at : found.start()])
        at = found.end()
        place = span.part(*found.span())
        if found[0] == "{{":
            parts.append("{")
            literal_braces += 1
        elif found[0] == "}}":
            parts.append("}" if literal_braces else "}}")
            literal_braces = max(literal_braces - 1, 0)
        elif found[0] == "{" and "}" not in text[at:] and text[at:].strip():
            hint = "End it with `}`, or write `{{` for a brace."
            raise problems.report("syntax", place, "this `{` is never closed", hint)
        elif not found[0].strip("{} "):
            hint = "Write `{name}` to insert a value, or `{{` for a brace."
            raise problems.report("syntax", place, "this `{` inserts nothing", hint)
        else:
            inside = span.part(found.start() + 1, at - 1)
            parts.append(parse_part(start, inside, problems))
    parts.append(text[at:])
    return tuple(p.replace(quote * 2, quote) if isinstance(p, str) else p for p in parts if p)


def leaf(kind: str, token: Token, problems: Problems) -> Any:
    span = token.span
    if kind == "ATOM":
        return tree.Atom(span, token.value)
    if kind == "MEMBER":
        return tree.MemberName(span, token.text)
    if kind == "TEXT":
        inside = Span(span.source, span.start + 1, span.end - 1)
        return tree.Text(span, parse_text(inside, problems, quote=token.text[-1]))
    return tree.Name(span, token.text)


def _depth(root: Any) -> int:
    """How many operations, dots and calls lie inside one another."""
    deepest, pending = 0, [(root, 0)]
    while pending:
        node, depth = pending.pop()
        depth += isinstance(node, tree.Operation | tree.Dot | tree.Call)
        deepest = max(deepest, depth)
        parts = node if type(node) is tuple else vars(node).values()
        pending += [(p, depth) for p in parts if type(p) is tuple or hasattr(p, "__dict__")]
    return deepest


@cache
def _lark() -> Lark:
    """The parser. Lark pickles its tables next to our bytecode, which is trusted no less."""
    grammar = Path(__file__).with_name("rules.lark")
    tables = Path(cache_from_source(grammar)).with_suffix(".lark")
    with suppress(OSError):
        tables.parent.mkdir(parents=True, exist_ok=True)
    return Lark(
        grammar.read_text("utf-8"),
        parser="lalr",
        lexer="basic",
        start=_STARTS,
        transformer=_Build(),
        cache=str(tables),
    )


@cache
def terminal_of(word: str) -> str:
    """The terminal that a keyword or an operator of the vocabulary is."""
    token = scan(Source("", word), 0)[0][0]
    return _keywords()[word] if token.kind == "NAME" else token.kind


@cache
def _keywords() -> dict[str, str]:
    return {terminal.pattern.value: terminal.name for terminal in _lark().terminals}


def _unwrapped(method: Any, _rule: str, children: list[Any], _meta: Any) -> Any:
    return method(*[part.value if isinstance(part, LarkToken) else part for part in children])


class _Place(TypedDict):
    span: Span
    extent: Span


def _at(keyword: tree.Name) -> _Place:
    """The location of a declaration, before its other lines are parsed."""
    return {"span": keyword.span, "extent": keyword.span}


def _as_member(word: Any) -> Any:
    return tree.MemberName(word.span, word.plain or "") if isinstance(word, tree.Text) else word


def header_for(name: tree.Name) -> tree.Header:
    """The first header of the table that members after a colon stand for."""
    return tree.Header(name.span, name.text.replace("_", " ").capitalize(), name.text, None)


def cell_for(member: tree.MemberName | tree.Text) -> tree.Cell:
    return tree.Cell(member.span, _as_member(member).text)


@v_args(wrapper=_unwrapped)
class _Build(Transformer[LarkToken, Any]):
    """One method for each rule or alias of the grammar. Keywords and marks arrive as Names."""

    def head(self, replaces: Any, hidden: Any, sideways: Any, node: tree.Declaration) -> Any:
        return replace(node, replaces=bool(replaces), hidden=bool(hidden), sideways=bool(sideways))

    def chart(self, keyword: Any, title: tree.Text) -> tree.Chart:
        return tree.Chart(keyword.text, title=title, **_at(keyword))

    def record(self, keyword: tree.Name, name: tree.Name, title: Any) -> tree.NamedSet:
        return tree.NamedSet("record", name, title=title, **_at(keyword))

    def die_or_deck(self, keyword: Any, name: Any, of: Any, title: Any, faces: Any) -> tree.Faces:
        span = faces[0].span.through(faces[-1].span) if faces else name.span
        listed = tree.Operation(span, "[", faces or ())
        return tree.Faces(name, None, listed, keyword.text, of, title=title, **_at(keyword))

    def formula(self, keyword: Any, name: Any, inputs: Any, title: Any, value: Any) -> tree.Formula:
        return tree.Formula(name, inputs, value, title=title, **_at(keyword))

    def random(self, keyword: Any, name: Any, inputs: Any, title: Any) -> tree.RandomTable:
        return tree.RandomTable(name, inputs or (), title=title, **_at(keyword))

    def play(self, keyword: tree.Name, rule: tree.Name, _show: Any, shows: Any) -> tree.Play:
        return tree.Play(rule, tuple(shows or ()), **_at(keyword))

    def titled(self, keyword: tree.Name, title: tree.Text) -> tree.Declaration:
        return _TITLED[keyword.text](title=title, **_at(keyword))

    def measure(self, keyword: tree.Name, name: tree.Name, units: Any) -> tree.Measure:
        return tree.Measure(name, units, **_at(keyword))

    def value(self, keyword: tree.Name, name: tree.Name, type: Any, value: Any) -> tree.Value:
        return tree.Value(name, type, value, **_at(keyword))

    def named_set(self, keyword: Any, name: Any, title: Any, members: Any) -> tree.NamedSet:
        table = tree.NO_ROWS
        if members:
            table = tree.PipeTable((header_for(name),), tuple((cell_for(m),) for m in members))
        return tree.NamedSet(keyword.text, name, table, title=title, **_at(keyword))

    def bands(self, keyword: Any, name: Any, covers: Any, title: Any) -> tree.NamedSet:
        return tree.NamedSet("bands", name, covers=covers, title=title, **_at(keyword))

    def table(self, keyword: Any, name: Any, inputs: Any, type: Any, title: Any) -> tree.Table:
        return tree.Table(name, inputs, type, title=title, **_at(keyword))

    def rule(self, keyword: Any, name: Any, inputs: Any, title: Any) -> tree.Rule:
        return tree.Rule(name, inputs, title=title, **_at(keyword))

    def amend(self, keyword: tree.Name, name: tree.Name) -> tree.Amend:
        return tree.Amend(name, **_at(keyword))

    def units(self, *items: Any) -> tuple[Any, ...]:
        return items

    members = faces = inputs = arguments = paths = units

    def unit(self, name: tree.Name, size: tree.Expr | None) -> tree.Unit:
        return tree.Unit(tree.Name(name.span, name.text), size)

    def input(self, name: tree.Name, type: Any, default: tree.Expr | None) -> tree.Input:
        return tree.Input(name, type or tree.TypeName(name.span, name, None, False), default)

    def type(self, several: Any, base: tree.Expr, question: Any) -> tree.TypeName:
        span = (several or base).span.through((question or base).span)
        return tree.TypeName(span, base, several and several.text, bool(question))

    def setting(self, keyword: tree.Name, value: tree.Expr) -> tree.Setting:
        return tree.Setting(keyword.span.through(value.span), keyword.text, value)

    def assign(self, keyword: Any, name: tree.Name, value: tree.Expr) -> tree.Assign:
        span = (keyword or name).span.through(value.span)
        return tree.Assign(span, keyword.text if keyword else "", name, value)

    def say(self, keyword: tree.Name, text: tree.Text) -> tree.Say:
        return tree.Say(keyword.span.through(text.span), text)

    def require(self, keyword: tree.Name, condition: tree.Expr, message: tree.Text) -> tree.Require:
        return tree.Require(keyword.span.through(message.span), condition, message)

    def if_arm(self, otherwise: Any, keyword: tree.Name, condition: tree.Expr) -> tree.Arm:
        return tree.Arm((otherwise or keyword).span.through(condition.span), condition, ())

    def else_arm(self, keyword: tree.Name) -> tree.Arm:
        return tree.Arm(keyword.span, None, ())

    def track(self, keyword: Any, name: tree.Name, type: Any, value: tree.Expr) -> tree.Track:
        return tree.Track(keyword.span.through(value.span), name, type, value)

    def change(self, keyword: tree.Name, target: tree.Expr, value: tree.Expr) -> tree.Change:
        name = target
        while not isinstance(name, tree.Name):
            name = tree.children(name)[0]
        return tree.Change(keyword.span.through(value.span), name, target, value)

    def draw(self, keyword: Any, name: tree.Name, number: Any, values: tree.Expr) -> tree.Draw:
        return tree.Draw(keyword.span.through(values.span), name, number, values)

    def pick(self, keyword: Any, name: tree.Name, values: tree.Expr, how: Any) -> tree.Pick:
        order = how if isinstance(how, tree.Order) else None
        span = keyword.span.through((order.key if order else how or values).span)
        return tree.Pick(span, name, values, order, bool(how) and not order)

    def choose(self, keyword: Any, some: Any, name: Any, values: Any, usual: Any) -> tree.Choose:
        span = keyword.span.through((usual or values).span)
        return tree.Choose(span, name, values, usual, bool(some))

    def order(self, end: Any, key: tree.Expr) -> tree.Order:
        return tree.Order(end.text, key)

    def rounds(self, keyword: tree.Name, times: Any, until: Any, colon: tree.Name) -> tree.Rounds:
        return tree.Rounds(keyword.span.through(colon.span), times, until, ())

    def each(self, word: Any, name: Any, _in: Any, values: Any, by: Any, end: Any) -> tree.Each:
        return tree.Each(word.span.through(end.span), name, values, by, ())

    def stop(self, keyword: tree.Name, _if: Any, condition: Any) -> tree.Stop:
        return tree.Stop(keyword.span.through((condition or keyword).span), condition)

    def cases(self, keyword: Any, name: tree.Expr, _in: Any, values: tree.Expr) -> tree.Cases:
        span, is_figure = keyword.span.through(values.span), not isinstance(name, tree.Name)
        return tree.Cases(span, keyword.text, name, values, is_figure)

    def cases_of_value(self, keyword: Any, _value: Any, *rest: Any) -> tree.Cases:
        return replace(self.cases(keyword, *rest), is_figure=True)

    def directive(
        self, keyword: Any, value: tree.Expr, title: tree.Text | None = None
    ) -> tree.Directive:
        return tree.Directive(keyword.span.through(value.span), keyword.text, value, title)

    def run(self, keyword: tree.Name, call: tree.Expr, aim: tree.Aim | None) -> tree.Directive:
        return tree.Directive(keyword.span.through((aim or call).span), "run", call, aim=aim)

    def aim(self, keyword: Any, end: Any, goal: tree.Expr, against: Any, usual: Any) -> tree.Aim:
        span = keyword.span.through((usual or against or [goal])[-1].span)
        return tree.Aim(span, end.text, goal, against or (), usual or ())

    def rolled(self, keyword: Any, *rolls: tuple[tree.Name, tree.Expr]) -> tree.Rolled:
        return tree.Rolled(keyword.span.through(rolls[-1][1].span), keyword.text, rolls)

    def supplied(self, name: tree.Name, value: tree.Expr) -> tuple[tree.Name, tree.Expr]:
        return name, value

    def path(self, *names: tree.Name) -> tree.Name:
        return tree.Name(names[0].span.through(names[-1].span), ".".join(n.text for n in names))

    def conditional(self, keyword: Any, test: Any, then: Any, _else: Any, other: Any) -> tree.Expr:
        return tree.Operation(keyword.span.through(other.span), "if", (test, then, other))

    def binary(self, left: tree.Expr, operator: Any, right: tree.Expr) -> tree.Expr:
        return tree.Operation(left.span.through(right.span), operator.text, (left, right))

    def unary(self, operator: Any, operand: tree.Expr) -> tree.Expr:
        return tree.Operation(operator.span.through(operand.span), operator.text, (operand,))

    def open_range(self, bound: tree.Expr, plus: tree.Name) -> tree.Expr:
        return tree.Operation(bound.span.through(plus.span), "open", (bound,))

    def dot(self, base: tree.Expr, part: Any) -> tree.Expr:
        return tree.Dot(base.span.through(part.span), base, _as_member(part))

    def item(self, items: tree.Expr, _opening: Any, place: tree.Expr, closing: Any) -> tree.Expr:
        return tree.Operation(items.span.through(closing.span), "item", (items, place))

    def call(self, name: tree.Name, arguments: Any, closing: tree.Name) -> tree.Expr:
        return tree.Call(name.span.through(closing.span), name, arguments)

    def group(self, opening: Any, *inside: Any) -> tree.Expr:
        return tree.Operation(opening.span.through(inside[-1].span), opening.text, inside[:-1])

    list = group

    def argument(self, name: tree.Name | None, value: tree.Expr) -> tree.Argument:
        return tree.Argument(name, value)
