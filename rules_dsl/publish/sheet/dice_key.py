"""Says once what the rarer marks on dice mean, if a sheet prints them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from rules_dsl.model import functions as F
from rules_dsl.model import ruleset as model
from rules_dsl.model.expressions import Op, known, walk
from rules_dsl.publish.sheet.document import Paragraph, Phrase, Section, Style, merged, texts_in
from rules_dsl.runtime import Dice, DiceTerm

_DICE = re.compile(r"(?<!\w)\d*[dD](\d+|F)(!!?)?(k[hl]?|d[hl])?(\d{0,9})(?![^\W\dx])")
_CALL = re.compile(r"\b(reroll|explode|compound) ?\((?=[^()]{0,60}[dD][\dF])")
_WORDS = re.compile(r", (exploding|compounding)\b")

_MEANINGS = {
    "kh": "keeps the {} highest",
    "k": "keeps the {} highest",
    "kl": "keeps the {} lowest",
    "dl": "drops the {} lowest",
    "dh": "drops the {} highest",
    "!": "adds another die each time one shows its highest face",
    "!!": "throws a die again on its highest face, and adds that to the same die",
    "reroll": "throws a die once more if it first shows one of the faces named",
    "explode": "adds another die each time one shows its highest face, or a face named",
    "compound": "throws a die again on its highest face, or a face named, and adds to that die",
    "dF": "is a Fate die, which shows −1, 0 or +1",
    "d66": "is two d6, read as tens and ones",
}
_MEANINGS |= {"exploding": _MEANINGS["explode"], "compounding": _MEANINGS["compound"]}


def dice_key(
    opening: Sequence[Paragraph], sections: Sequence[Section], ruleset: model.Ruleset
) -> tuple[Paragraph, ...]:
    text = "\n".join(texts_in((tuple(opening), tuple(sections))))
    marks = {*_CALL.findall(text), *_WORDS.findall(text)}
    counts: dict[str, str] = {}
    for sides, bangs, end, count in _DICE.findall(text):
        counts.setdefault(end, count)
        marks |= {f"d{sides}", bangs, end}
    # A note may say "Roll 2d6!", or tell of an exploding barrel, and mean no such dice.
    if marks & {"!", "!!", "exploding", "compounding"} and not _has_explosions(ruleset):
        marks -= {"!", "!!", "exploding", "compounding"}
    if "d66" in marks and DiceTerm(1, 6, times=10) not in _terms(ruleset):
        marks.remove("d66")
    phrases = []
    for mark in filter(marks.__contains__, _MEANINGS):
        count, meaning = counts.get(mark, ""), _MEANINGS[mark]
        if mark in counts:
            is_one = count in ("", "1")
            meaning = (
                meaning.replace("{} ", "") + " die" if is_one else meaning.format(count) + " dice"
            )
        phrases += [Phrase(" · "), Phrase(mark + count, (Style("strong"),)), Phrase(f" {meaning}")]
    return (Paragraph(merged([Phrase("Dice: "), *phrases[1:], Phrase(".")])),) if phrases else ()


def _has_explosions(ruleset: model.Ruleset) -> bool:
    parts = (
        part for item in ruleset.declarations for e in model.formulas_of(item) for part in walk(e)
    )
    return any(term.explodes for term in _terms(ruleset)) or any(
        isinstance(part, Op) and part.operator in (F.EXPLODE, F.COMPOUND) for part in parts
    )


@lru_cache(maxsize=1)
def _terms(ruleset: model.Ruleset) -> set[DiceTerm]:
    """Each kind of die that the ruleset spells out."""
    values = (value for item in ruleset.declarations for value in _values(item))
    return {term for value in values if isinstance(value, Dice) for term in value.terms}


def _values(item: model.Declaration) -> Iterator[Any]:
    exprs = model.formulas_of(item)
    table = item.rows if isinstance(item, model.RandomTable) else item
    if isinstance(table, model.Table):
        exprs += [cell for row in table.lookup.all_rows() for cell in row.cells]
    elif isinstance(item, model.Value):
        exprs.append(item.const)
    elif isinstance(item, model.NamedSet):
        yield from (cell for column in item.cells.values() for cell in column)
    elif isinstance(item, model.RecordTable):
        yield from (cell for preset in item.type.presets.values() for cell in preset)
    yield from (const.value for expr in exprs for part in walk(expr) if (const := known(part)))
