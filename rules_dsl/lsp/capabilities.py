"""What an editor has said that it understands. Whatever it does not mention, it lacks."""

from collections.abc import Container
from typing import Any, NamedTuple

from lsprotocol import types

# An editor that lists no kinds knows those of the protocol's first version.
_FIRST_SYMBOL_KINDS = range(types.SymbolKind.File, types.SymbolKind.Array + 1)
_FIRST_ITEM_KINDS = range(types.CompletionItemKind.Text, types.CompletionItemKind.Reference + 1)


class Capabilities(NamedTuple):
    markdown_in_hovers: bool
    markdown_in_completions: bool
    related_information: bool
    diagnostic_tags: Container[int]
    diagnostic_versions: bool
    nested_symbols: bool
    symbol_kinds: Container[int]
    item_kinds: Container[int]
    watches_files: bool


def capabilities_of(client: types.ClientCapabilities) -> Capabilities:
    def stated(name: str, within: Any = client.text_document) -> Any:
        for part in name.split("."):
            within = None if within is None else getattr(within, part)
        return within

    def prefers_markdown(name: str) -> bool:
        formats = stated(name)
        return bool(formats) and formats[0] == types.MarkupKind.Markdown

    watching = stated("did_change_watched_files.dynamic_registration", client.workspace)
    return Capabilities(
        markdown_in_hovers=prefers_markdown("hover.content_format"),
        markdown_in_completions=prefers_markdown("completion.completion_item.documentation_format"),
        related_information=bool(stated("publish_diagnostics.related_information")),
        diagnostic_tags=stated("publish_diagnostics.tag_support.value_set") or (),
        diagnostic_versions=bool(stated("publish_diagnostics.version_support")),
        nested_symbols=bool(stated("document_symbol.hierarchical_document_symbol_support")),
        symbol_kinds=stated("document_symbol.symbol_kind.value_set") or _FIRST_SYMBOL_KINDS,
        item_kinds=stated("completion.completion_item_kind.value_set") or _FIRST_ITEM_KINDS,
        watches_files=bool(watching),
    )
