"""Fills in a sentence template with a Python engine's values, as `words.js` does on the screen."""

from collections.abc import Mapping, Sequence
from typing import Any

from rules_dsl.basics.diagnostics import listing
from rules_dsl.basics.limits import with_room
from rules_dsl.model.writing import write
from rules_dsl.prose.templates import ByRow, If, IfSame, Joined, Kept, Template, Value
from rules_dsl.prose.terms import plain_value


class TraceRenderer:
    """`attributes` has the engine's name for each field of each type. A listener sets `facts`."""

    def __init__(self, attributes: Mapping[str, Mapping[str, str]]) -> None:
        self.attributes = attributes
        self.facts: dict[str, Any] = {}

    def render(self, template: Template, operands: Sequence[Any]) -> str:
        return with_room(lambda: self._rendered(template, operands))

    def _rendered(self, template: Template, operands: Sequence[Any]) -> str:
        self._operands, self._reasons, self.facts["reasons"] = operands, list[str](), ""
        return self._fill(template)

    def _fill(self, part: Template) -> str:
        # A long call comes here millions of times, and `match` on classes is slower.
        if isinstance(part, str):
            return part
        if isinstance(part, tuple):
            return "".join([each if isinstance(each, str) else self._fill(each) for each in part])
        if isinstance(part, Value):
            return _styled(self._read(part), part)
        if isinstance(part, If):
            return self._fill(part.yes if self._read(part.test) else part.no)
        if callable(part):
            return self._fill(part())
        if isinstance(part, IfSame):
            is_same = self._fill(part.left) == self._fill(part.right)
            return self._fill(part.yes if is_same else part.no)
        if isinstance(part, Joined):
            text = ", ".join(filter(None, map(self._fill, part.parts)))
            return text and self._fill(part.lead) + text
        if isinstance(part, ByRow):
            return self._fill(part.words(part.rows[self._operands[1]]))
        if isinstance(part, Kept):
            self.facts["kept"] = self._fill(part.text)
            return ""
        self._reasons.append(self._fill(part.reason))
        self.facts["reasons"] = listing(self._reasons)
        return ""

    def _read(self, place: Value) -> Any:
        source = place.source
        value = self._operands[source] if isinstance(source, int) else self.facts.get(source)
        for owner, name in place.path:
            attribute = self.attributes[owner][name] if owner else name
            value = None if value is None else getattr(value, attribute)
        return value


def _styled(value: Any, place: Value) -> str:
    if isinstance(value, str):
        return f"“{value}”" if place.style == "quoted" or not value else value
    text = write(value, place.type)
    if place.style == "worded":
        return plain_value(value, place.type, text)
    if place.style == "signed" and type(value) is tuple:  # a pool
        return text.replace("-", "−")
    return f"−{text[1:]}" if place.style == "signed" and text.startswith("-") else text
