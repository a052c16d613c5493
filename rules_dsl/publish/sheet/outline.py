"""What the cheat sheet and the reference share: the author's sections, cards, and the credits."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from rules_dsl.model import ruleset as model
from rules_dsl.model.figures import Figures
from rules_dsl.model.types import TEXT
from rules_dsl.model.writing import spoken, title_of
from rules_dsl.prose import capitalised, term, value_words
from rules_dsl.prose.speaker import Speaker
from rules_dsl.prose.steps import definition
from rules_dsl.prose.terms import sentence_case
from rules_dsl.publish.graph import caveat_of, plot_of
from rules_dsl.publish.sheet import document as sheet
from rules_dsl.publish.sheet.document import (
    Block,
    Card,
    Paragraph,
    Phrase,
    Section,
    marked,
    sentence,
)
from rules_dsl.publish.sheet.faces import faces_table
from rules_dsl.publish.sheet.house import is_fact, marks_of, reworked_charts
from rules_dsl.publish.sheet.inputs import inputs_line
from rules_dsl.publish.sheet.notes import paragraphs
from rules_dsl.publish.sheet.random_tables import random_blocks
from rules_dsl.publish.sheet.records import record_blocks
from rules_dsl.publish.sheet.steps import full_stop
from rules_dsl.publish.sheet.strategies import aim_line, strategy_table
from rules_dsl.publish.sheet.tables import chart_table, printed_table
from rules_dsl.runtime import Number, written

_MOST_REMARKS = 6

Cards = Mapping[model.Declaration, Card]


class Keys(NamedTuple):
    """The paragraphs that explain the marks of house rules, and the notation of dice."""

    house: tuple[Paragraph, ...]
    dice: tuple[Paragraph, ...]


def sections(ruleset: model.Ruleset, cards: Cards) -> Iterator[Section]:
    """The cards in the author's sections. A section with nothing to show is left out."""
    groups: list[tuple[model.Section | None, list[Card]]] = [(None, [])]
    for are_facts, group in groupby(ruleset.declarations, _is_bare_fact):
        if are_facts:
            groups[-1][1].extend(_on_one_line(filter(None, map(cards.get, group))))
            continue
        for item in group:
            if isinstance(item, model.Section):
                groups.append((item, []))
            if (card := cards.get(item)) and (card.title or card.blocks):
                groups[-1][1].append(card)
    for section, inside in groups:
        if together := tuple(_notes_together(inside)):
            is_changed = section is not None and section in marks_of(ruleset)
            yield Section(section.head.title if section else "", together, is_changed)


@lru_cache(maxsize=1)
def plain_cards(ruleset: model.Ruleset, figures: Figures) -> Callable[[model.Declaration], Card]:
    """`_plain_card`, memoised so that the sheets of one build share their cards."""
    return cache(lambda item: _plain_card(item, ruleset, figures))


def _plain_card(item: model.Declaration, ruleset: model.Ruleset, figures: Figures) -> Card:
    """A declaration's title and notes, and its table if it has one."""
    head, marks = item.head, marks_of(ruleset)
    notes, changed = paragraphs(head.notes, ruleset), item in marks
    body: tuple[Block, ...] = ()
    match item:
        case model.Section() | model.Prose() | model.Play():
            return Card("", notes)
        case model.Value() | model.NamedSet() if item.faces:
            body = (faces_table(item, item.faces, ruleset),)
        case model.Value() | model.Measure():
            fact = sentence([_fact(item)], lead=f"{capitalised(term(head.name, ruleset))}:")
            return Card("", (Paragraph(fact, changed), *notes))
        case model.NamedSet() if not item.columns:
            body = (_members(item, ruleset),)
        case model.NamedSet() | model.Table() | model.Handout():
            body = (printed_table(item.printed, ruleset),)
        case model.RecordTable():
            body = record_blocks(item, ruleset)
        case model.RandomTable():
            body = (*inputs_line(item.inputs, ruleset), *random_blocks(item, ruleset))
        case model.Formula():
            defined = definition(head.name, item.value, Speaker(ruleset))
            said = sentence(full_stop(sentence_case(defined)))
            body = (*inputs_line(item.inputs, ruleset), Paragraph(said))
        case model.Chart() if item in figures.charts:
            table = chart_table(chart := figures.charts[item], ruleset)
            body = (sheet.Graph(plot_of(chart, ruleset), table) if item.is_graph else table,)
            if caveat := caveat_of(chart, ruleset):
                body += (Paragraph(sentence([f"{caveat}."])),)
            body += tuple(Paragraph(sentence([why.replace("`", "")])) for why in chart.breakages())
        case model.Strategy() if item in figures.strategies:
            body = strategy_table(figures.strategies[item], ruleset), aim_line(item, ruleset)
        case model.Chart() | model.Strategy() | model.Rule() | model.Ruling() | model.Example():
            pass
    if item in reworked_charts(ruleset, figures):
        changed = True
        notes += (Paragraph(sentence(["Worked out with the house rules."]), True),)
    remarks = _remarks(head.name, ruleset) if head.name else ()
    return Card(title_of(head), (*notes, *body, *remarks), changed, anchor=head.name)


def _remarks(name: str, ruleset: model.Ruleset) -> tuple[Paragraph, ...]:
    """A paragraph on the house rules' changes that no cell or step shows."""
    said = list(dict.fromkeys(marks_of(ruleset).remarks.get(name, ())))
    if len(said) > _MOST_REMARKS:
        said[_MOST_REMARKS - 1 :] = [f"There are {len(said) - _MOST_REMARKS + 1:,} more changes."]
    return (Paragraph(sentence([" ".join(said)]), True),) if said else ()


def framed(
    ruleset: model.Ruleset, kind: sheet.Kind, body: list[Section], keys: Keys
) -> sheet.Document:
    """The whole document. Free-standing notes above the first section join its opening."""
    body = _without_dead_links(body)
    opening = (*paragraphs(ruleset.head.notes, ruleset), *keys.house, *_remarks("", ruleset))
    if body[1:] and not body[0].title and not any(card.title for card in body[0].cards):
        loose, *body = body
        opening += tuple(block for block in loose.cards[0].blocks if isinstance(block, Paragraph))
    title = ruleset.head.title or capitalised(spoken(ruleset.name))
    stated = {"Version ": ruleset.version, "Source: ": ruleset.source, "Licence: ": ruleset.license}
    credits = tuple(label + text for label, text in stated.items() if text)
    return sheet.Document(title, kind, opening + keys.dice, tuple(body), credits)


def _without_dead_links(body: list[Section]) -> list[Section]:
    """Sets a link to a table in italics instead, if that table is hidden from this sheet."""
    cards = [card for section in body for card in section.cards]
    addresses = {sheet.card_address(card.anchor) for card in cards if card.anchor}

    def live(phrase: Phrase) -> Phrase:
        is_dead = any(style.address not in addresses for style in phrase.styles)
        return Phrase(phrase.text, sheet.ITALIC) if is_dead else phrase

    def cell(given: sheet.SheetCell) -> sheet.SheetCell:
        return given._replace(phrases=tuple(map(live, given.phrases))) if given.phrases else given

    def block(given: Block) -> Block:
        if not isinstance(given, sheet.SheetTable):
            return given
        return given._replace(rows=tuple(tuple(map(cell, row)) for row in given.rows))

    def card(given: Card) -> Card:
        return given._replace(blocks=tuple(map(block, given.blocks)))

    return [section._replace(cards=tuple(map(card, section.cards))) for section in body]


def _notes_together(cards: list[Card]) -> Iterator[Card]:
    for has_title, group in groupby(cards, lambda card: bool(card.title)):
        if has_title:
            yield from group
        else:
            yield Card("", tuple(block for card in group for block in card.blocks))


def _is_bare_fact(item: model.Declaration) -> bool:
    return is_fact(item) and not item.head.notes


def _on_one_line(facts: Iterable[Card]) -> list[Card]:
    phrases: list[Phrase] = []
    for fact in (block for card in facts for block in card.blocks if isinstance(block, Paragraph)):
        phrases += [Phrase(" · "), *fact.text, Phrase(marked("", fact.changed))]
    return [Card("", (Paragraph(sheet.merged(phrases[1:])),))] if phrases else []


def _fact(item: model.Value | model.Measure) -> str:
    if isinstance(item, model.Value):
        return item.const.value if item.const.type is TEXT else value_words(item.const)
    (first, _), *others = item.type.units
    return ", ".join(_conversion(unit, size, first) for unit, size in others) or first


def _conversion(unit: str, size: Number, first: str) -> str:
    """The conversion in its simpler direction: `1 kg = 1000 g`, not `1 g = 0.001 kg`."""
    inverse = 1 / Fraction(size)
    if inverse.denominator == 1 or ("/" in written(size) and "/" not in written(inverse)):
        return f"1 {first} = {_figure(inverse)} {unit}"
    return f"1 {unit} = {_figure(size)} {first}"


def _figure(size: Number) -> str:
    return f"{int(size):,}" if size.denominator == 1 and size >= 10_000 else written(size)


def _members(named_set: model.NamedSet, ruleset: model.Ruleset) -> Paragraph:
    """A set without columns is one line. The steps of a ladder show which way it rises."""
    names = [
        marked(member.name, row[0] in marks_of(ruleset))
        for member, row in zip(named_set.members, named_set.printed.rows, strict=True)
    ]
    return Paragraph(sentence([(" → " if named_set.type.ordered else ", ").join(names)]))
