"""Puts the features' answers into the protocol's records."""

from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from rules_dsl.basics.diagnostics import Diagnostic
from rules_dsl.basics.source import Source, Span
from rules_dsl.lsp.capabilities import Capabilities
from rules_dsl.lsp.completion import Completion
from rules_dsl.lsp.hover import summary, type_of
from rules_dsl.lsp.outline import Entry
from rules_dsl.lsp.positions import Positions
from rules_dsl.lsp.symbols import Index, Symbol
from rules_dsl.syntax.vocabulary import ORDERED_KINDS

_Item, _Outline = types.CompletionItemKind, types.SymbolKind

# By a declaration's keyword, or else a symbol's role.
_ITEM_KINDS = {
    **dict.fromkeys(("rule", "table", "formula", "random", "function"), _Item.Function),
    **dict.fromkeys(("choice", *ORDERED_KINDS), _Item.Enum),
    "record": _Item.Struct,
    "value": _Item.Constant,
    "measure": _Item.Unit,
    "member": _Item.EnumMember,
    "column": _Item.Field,
    "type": _Item.TypeParameter,
    "keyword": _Item.Keyword,
    "file": _Item.File,
}
_OUTLINE_KINDS = {
    **dict.fromkeys(("choice", *ORDERED_KINDS), _Outline.Enum),
    **dict.fromkeys(("table", "amend", "record", "random"), _Outline.Struct),
    "ruleset": _Outline.Module,
    "section": _Outline.Namespace,
    "measure": _Outline.Number,
    "value": _Outline.Constant,
    **dict.fromkeys(("rule", "formula"), _Outline.Function),
    **dict.fromkeys(("example", "play"), _Outline.Event),
    **dict.fromkeys(("chart", "graph", "strategy", "handout"), _Outline.Array),
    "ruling": _Outline.String,
}


def hover_text(markdown: str, client: Capabilities) -> types.MarkupContent:
    if client.markdown_in_hovers:
        return types.MarkupContent(types.MarkupKind.Markdown, markdown)
    return types.MarkupContent(types.MarkupKind.PlainText, _plain(markdown))


def _documentation(markdown: str, client: Capabilities) -> types.MarkupContent | str | None:
    if not markdown:
        return None
    if client.markdown_in_completions:
        return types.MarkupContent(types.MarkupKind.Markdown, markdown)
    return _plain(markdown)


_MARKDOWN = MarkdownIt("js-default")
_BETWEEN_PARTS = {
    "root": "\n\n",
    "tr": " | ",
    **dict.fromkeys(("table", "thead", "tbody", "bullet_list", "ordered_list", "list_item"), "\n"),
}


def _plain(markdown: str) -> str:
    def words(node: SyntaxTreeNode) -> str:
        if node.children or node.is_root or node.is_nested:
            return _BETWEEN_PARTS.get(node.type, "").join(map(words, node.children))
        return "\n" if node.type in ("softbreak", "hardbreak") else node.content.rstrip("\n")

    return words(SyntaxTreeNode(_MARKDOWN.parse(markdown)))


def diagnostic(problem: Diagnostic, positions: Positions, client: Capabilities) -> types.Diagnostic:
    is_error, severities = problem.severity == "error", types.DiagnosticSeverity
    related = [
        types.DiagnosticRelatedInformation(positions.location(span), text or span.text[:80])
        for span, text in problem.also
    ]
    label = f" (here: {problem.label})" if problem.label else ""
    message = f"{problem.message}{label}\n{problem.hint}"
    if not client.related_information:
        for span, _ in problem.also:
            message += f"\nSee also line {span.line} of {Path(span.source.path).name}."
    fades = problem.code == "unused" and types.DiagnosticTag.Unnecessary in client.diagnostic_tags
    return types.Diagnostic(
        range=positions.range(problem.span),
        message=message,
        severity=severities.Error if is_error else severities.Warning,
        code=problem.code,
        source="rules",
        tags=[types.DiagnosticTag.Unnecessary] if fades else None,
        related_information=related if related and client.related_information else None,
    )


def completion_list(
    found: Completion, index: Index, positions: Positions, client: Capabilities
) -> types.CompletionList:
    typed = positions.range(found.typed)
    items = [
        types.CompletionItem(
            label=text.strip(),
            kind=_item_kind(symbol, index, client),
            detail=_detail(symbol, index),
            documentation=_documentation(summary(index, symbol), client),
            sort_text=f"{number:03}",
            filter_text=symbol.name if symbol.role == "member" else None,
            text_edit=types.TextEdit(typed, text),
        )
        for number, (text, symbol) in enumerate(found.offers)
    ]
    return types.CompletionList(is_incomplete=found.cut_short, items=items)


def _item_kind(symbol: Symbol, index: Index, client: Capabilities) -> types.CompletionItemKind:
    kind = _ITEM_KINDS.get(_kind(symbol, index), _Item.Variable)
    return kind if kind in client.item_kinds else _Item.Value


def _kind(symbol: Symbol, index: Index) -> str:
    return index.kind(symbol.name) if symbol.role == "declaration" else symbol.role


def _detail(symbol: Symbol, index: Index) -> str:
    kind, type = _kind(symbol, index), type_of(symbol)
    is_own_type = symbol.role == "declaration" and type == symbol.name
    return f"{kind}: {type}" if type and not is_own_type else kind


def symbols(
    entries: Sequence[Entry], positions: Positions, client: Capabilities
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    if client.nested_symbols:
        return [_nested(entry, positions, client) for entry in entries]
    flat = [
        (entry, None if entry is top else top.name)
        for top in entries
        for entry in (top, *top.children)
    ]
    return [
        types.SymbolInformation(
            name=entry.name,
            kind=_outline_kind(entry, client),
            location=positions.location(entry.extent),
            container_name=section,
        )
        for entry, section in flat
    ]


def _outline_kind(entry: Entry, client: Capabilities) -> types.SymbolKind:
    kind = _OUTLINE_KINDS[entry.kind]
    return kind if kind in client.symbol_kinds else _Outline.Class


def _nested(entry: Entry, positions: Positions, client: Capabilities) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        name=entry.name,
        detail=entry.detail,
        kind=_outline_kind(entry, client),
        range=positions.range(entry.extent),
        selection_range=positions.range(entry.span),
        children=[_nested(child, positions, client) for child in entry.children],
    )


def edits(source: Source, text: str, newline: str, positions: Positions) -> list[types.TextEdit]:
    """One edit from the first change to the last. Editors narrow it further themselves."""
    if text == source.text:
        return []
    start = _shared_start(source.text, text)
    kept = _shared_start(source.text[start:][::-1], text[start:][::-1])
    changed = Span(source, start, len(source.text) - kept)
    new_text = text[start : len(text) - kept].replace("\n", newline)
    return [types.TextEdit(positions.range(changed), new_text)]


def _shared_start(old: str, new: str) -> int:
    differences = (at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1])
    return next(differences, min(len(old), len(new)))
