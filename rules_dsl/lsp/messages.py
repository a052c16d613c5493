"""Puts the features' answers into the protocol's records."""

from lsprotocol import types

from rules_dsl.diagnostics import Diagnostic
from rules_dsl.lsp.completion import Completion
from rules_dsl.lsp.hover import summary, type_of
from rules_dsl.lsp.outline import Entry
from rules_dsl.lsp.positions import Positions
from rules_dsl.lsp.symbols import Index, Symbol
from rules_dsl.source import Source, Span

_Item, _Outline = types.CompletionItemKind, types.SymbolKind

# By a declaration's keyword, or else a symbol's role.
_ITEM_KINDS = {
    **dict.fromkeys(("rule", "table", "function"), _Item.Function),
    **dict.fromkeys(("choice", "ladder", "bands"), _Item.Enum),
    "value": _Item.Constant,
    "measure": _Item.Unit,
    "member": _Item.EnumMember,
    "column": _Item.Field,
    "type": _Item.TypeParameter,
    "keyword": _Item.Keyword,
    "file": _Item.File,
}
_OUTLINE_KINDS = {
    **dict.fromkeys(("choice", "ladder", "bands"), _Outline.Enum),
    **dict.fromkeys(("table", "amend"), _Outline.Struct),
    "ruleset": _Outline.Module,
    "section": _Outline.Namespace,
    "measure": _Outline.Number,
    "value": _Outline.Constant,
    "rule": _Outline.Function,
    "example": _Outline.Event,
    "chart": _Outline.Array,
    "ruling": _Outline.String,
}


def markdown(text: str) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, text)


def diagnostic(problem: Diagnostic, positions: Positions) -> types.Diagnostic:
    is_error, severities = problem.severity == "error", types.DiagnosticSeverity
    related = [
        types.DiagnosticRelatedInformation(positions.location(span), text or span.text[:80])
        for span, text in problem.also
    ]
    label = f" (here: {problem.label})" if problem.label else ""
    return types.Diagnostic(
        range=positions.range(problem.span),
        message=f"{problem.message}{label}\n{problem.hint}",
        severity=severities.Error if is_error else severities.Warning,
        code=problem.code,
        source="rules",
        tags=[types.DiagnosticTag.Unnecessary] if problem.code == "unused" else None,
        related_information=related or None,
    )


def completion_list(found: Completion, index: Index, positions: Positions) -> types.CompletionList:
    typed = positions.range(found.typed)
    items = [
        types.CompletionItem(
            label=text.strip(),
            kind=_ITEM_KINDS.get(_kind(symbol, index), _Item.Variable),
            detail=_detail(symbol, index),
            documentation=markdown(about) if (about := summary(index, symbol)) else None,
            sort_text=f"{number:03}",
            filter_text=symbol.name if symbol.role == "member" else None,
            text_edit=types.TextEdit(typed, text),
        )
        for number, (text, symbol) in enumerate(found.offers)
    ]
    return types.CompletionList(is_incomplete=found.cut_short, items=items)


def _kind(symbol: Symbol, index: Index) -> str:
    return index.kind(symbol.name) if symbol.role == "declaration" else symbol.role


def _detail(symbol: Symbol, index: Index) -> str:
    kind, type = _kind(symbol, index), type_of(symbol)
    is_own_type = symbol.role == "declaration" and type == symbol.name
    return f"{kind}: {type}" if type and not is_own_type else kind


def document_symbol(entry: Entry, positions: Positions) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        name=entry.name,
        detail=entry.detail,
        kind=_OUTLINE_KINDS[entry.kind],
        range=positions.range(entry.extent),
        selection_range=positions.range(entry.span),
        children=[document_symbol(child, positions) for child in entry.children],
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
