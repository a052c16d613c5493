"""Writes changed figures into the text of a game, or as house rules for it."""

from collections.abc import Sequence
from pathlib import PurePath

from rules_dsl.basics.edits import Edit, after, edited
from rules_dsl.basics.source import Source, Span
from rules_dsl.model.ruleset import Ruleset
from rules_dsl.model.variants import HouseRule
from rules_dsl.playground.shapes import Json
from rules_dsl.syntax.formatter import format_source


def kept(ruleset: Ruleset, changes: Sequence[HouseRule]) -> Json:
    """House rules keep a change to their base as one more house rule, at their end."""
    own, edits = ruleset.head.span.source, [edit for each in changes for edit in each.edits]
    if added := _tidy([each.rest for each in changes]):
        end = Span(own, len(own.text), len(own.text))
        edits.append(after(end, "\n" * (1 + (not own.text.endswith("\n"))) + added))
    sources = dict.fromkeys(edit.span.source for edit in edits)
    return {
        "files": {PurePath(each.path).name: _edited(each, edits) for each in sources},
        "houseRules": _tidy([each.text for each in changes]),
    }


def _tidy(texts: Sequence[str]) -> str:
    return format_source(Source("", "\n\n".join(texts)))


def _edited(source: Source, edits: Sequence[Edit]) -> str:
    """A file that was tidy stays so."""
    own = (edit for edit in edits if edit.span.source is source)
    text = edited(Span(source, 0, len(source.text)), own)
    return _tidy([text]) if format_source(source) == source.text else text
