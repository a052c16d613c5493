"""What later stages may ask of the checker: a game with some of its figures changed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from rules_dsl.basics.edits import Edit
from rules_dsl.basics.source import Source, Span, whole_text
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Expr
from rules_dsl.model.overrides import Figure, Override
from rules_dsl.model.ruleset import Chart, Declaration, Ruleset, Show
from rules_dsl.model.types import Answer, StatBlock, Type
from rules_dsl.model.writing import write
from rules_dsl.runtime import Number

_Found = TypeVar("_Found")


class HouseRule(NamedTuple):
    """The changes to one declaration, as the `text` of a house rule.

    In the game's own files, they are `edits`, and one more house rule for the `rest`, of its base.
    """

    text: str
    edits: tuple[Edit, ...]
    rest: str


class Kept(NamedTuple, Generic[_Found]):
    """A check's result `now`, which is found anew in a variant that alters what the check read.

    `figures` gives those that it can depend on, with only the cells of sets that pass a test.
    """

    now: Callable[[], _Found]
    figures: Callable[[Callable[[Figure], bool]], list[Figure]]


class Variants(Protocol):
    """It is turned to one variant at a time, at first the game itself. Each raises RulesError."""

    def figure(self, name: Span) -> Figure:
        """The figure of this name."""

    def change(self, figure: Figure, typed: str, origin: str, of_its_type: bool) -> Override:
        """The change to what someone has typed. Unless `of_its_type`, any cell or value will do."""

    def house_rules(self, changes: Sequence[Override]) -> list[HouseRule]: ...

    def whole(self, changes: Sequence[Override]) -> Ruleset:
        """The variant, checked in full. As any house rules, it has no examples."""

    def turn_to(self, changes: Sequence[Override]) -> Ruleset:
        """The variant. Only what reads a changed figure is checked again, and no note or chart.

        The other declarations are the very objects of the game itself.
        """

    def shown(self, source: Source, names: Mapping[str, Expr]) -> Show:
        """Checks a chart's `show` that stands in no file, given the names that it may read."""

    def chart(self, chart: Chart) -> Chart:
        """One of the game's charts, checked in this variant."""

    def kept(self, check: Callable[[], _Found]) -> Kept[_Found]:
        """Runs a check in the game itself."""

    def note_reading(self, callee: str, values: Iterable[Any]) -> None:
        """Tells `kept` that a check has read these values as the inputs of a rule."""


def variants_of(ruleset: Ruleset) -> Variants:
    assert ruleset.new_variants
    variants: Variants = ruleset.new_variants()
    return variants


def with_figures_set(
    ruleset: Ruleset, typed: Iterable[tuple[str, str | Number]], origin: str
) -> tuple[Ruleset, list[Figure]]:
    """The game after these figures, by their names, have been given what was typed for each.

    A number that was not typed is in a measure's first unit, as in an engine.
    """
    variants, changes = variants_of(ruleset), []
    for name, value in typed:
        figure = variants.figure(whole_text(origin, name))
        text = value if isinstance(value, str) else write(value, figure.type)
        changes.append(variants.change(figure, text, origin, of_its_type=False))
    return variants.whole(changes), [change.figure for change in changes]


def interface_of(item: Declaration) -> object:
    """All that others rely on, unless they read a cell or call it for a constant."""
    match item:
        case model.Value():
            return item.const.type
        case model.NamedSet() | model.RecordTable() | model.Table():
            columns = [(c.name, c.type, c.domain and c.domain.text) for c in item.columns]
            return columns, _inputs(item)
        case model.Formula():
            return _inputs(item), item.type
        case model.Rule():
            types = (item.type.fields, item.rolls, item.locals)
            return (
                _inputs(item),
                (item.repeated, item.decisions),
                [{n: _whole(each[n]) for n in each} for each in types],
            )
        case _:
            return item


def in_full(value: Any) -> object:
    """The value, to compare. A record is written as its preset and changes, so those count."""
    if isinstance(value, StatBlock):
        usual = value.type.presets.get(value.preset or "")
        return value.preset, in_full(value.cells), in_full(usual)
    if isinstance(value, dict):
        return {name: in_full(part) for name, part in value.items()}
    return tuple(map(in_full, value)) if type(value) is tuple else value


def _inputs(item: Declaration) -> object:
    return [
        (
            each.type,
            each.default and in_full(each.default.value),
            each.domain and (each.domain.ranges, each.domain.text),
        )
        for each in model.inputs_of(item)
    ]


def _whole(type: Type) -> object:
    """A row or a result is equal to any other of its name, so its parts are compared too."""
    return {n: _whole(t) for n, t in type.fields.items()} if isinstance(type, Answer) else type
