"""Ids, and HTML in which Foundry finds no roll or link but those that we mean."""

import re
from hashlib import sha256
from html import escape

from rules_dsl.basics.steering import visible

Document = dict[str, object]

# The first stable release of Foundry 13. A document without one is migrated as an old one.
CORE_VERSION = "13.341"

_TAG_OR_BRACKET = re.compile(r"<[^>]*>|([\[\]{}])")


def document(name: str, *identity: object) -> Document:
    """What every document has. Its id depends on nothing but `identity`."""
    return {"_id": id_of(*identity), "name": visible(name), "_stats": {"coreVersion": CORE_VERSION}}


def id_of(*identity: object) -> str:
    return sha256("\0".join(map(str, identity)).encode()).hexdigest()[:16]


def table_uuid(module: str, key: str) -> str:
    return f"Compendium.{module}.tables.RollTable.{id_of(module, 'table', key)}"


def inert(html: str) -> str:
    """Foundry looks for `[[…]]` and `@…[…]{…}` in each stretch of text, so brackets stand alone."""
    return _TAG_OR_BRACKET.sub(lambda m: f"<span>{m[1]}</span>" if m[1] else m[0], visible(html))


def as_text(text: str) -> str:
    return inert(escape(text, quote=False))
