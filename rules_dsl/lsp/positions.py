"""Converts between the compiler's spans and the editor's URIs, lines and code units."""

from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from rules_dsl.basics.source import Source, Span
from rules_dsl.lsp.workspace import Workspace
from rules_dsl.project.files import SUFFIX, resolved

_BOM = "\ufeff"


class Positions:
    """Uses pygls only to count code units, as it also breaks lines at form feeds and U+2028."""

    def __init__(self, workspace: Workspace, codec: PositionCodec, folder: Path) -> None:
        self._workspace, self._units, self._folder = workspace, codec.client_num_units, folder
        self._paths: dict[str, Path] = {}
        self._uris: dict[Path, str] = {}

    def path(self, uri: str) -> Path:
        """The URI's file. An unsaved buffer gets a name in the open folder, so `extends` works."""
        if uri not in self._paths:
            name = to_fs_path(uri) or self._folder / f"untitled buffer {len(self._paths)}{SUFFIX}"
            self._paths[uri] = resolved(name)
        self._uris[self._paths[uri]] = uri
        return self._paths[uri]

    def uri(self, path: Path) -> str:
        return self._uris.get(path) or path.as_uri()

    def offset(self, source: Source, position: types.Position) -> int:
        if position.line >= len(source.lines):
            return len(source.text)
        offset = sum(map(len, source.lines[: position.line])) + position.line
        units = position.character - (self._bom_width(source) if position.line == 0 else 0)
        for letter in source.lines[position.line]:
            if (units := units - self._units(letter)) < 0:
                break
            offset += 1
        return offset

    def range(self, span: Span) -> types.Range:
        return types.Range(*(self._position(span.source, at) for at in (span.start, span.end)))

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(resolved(span.source.path)), self.range(span))

    def _position(self, source: Source, offset: int) -> types.Position:
        line, column = source.position(offset)
        units = self._units(source.lines[line - 1][: column - 1])
        return types.Position(line - 1, units + (self._bom_width(source) if line == 1 else 0))

    def _bom_width(self, source: Source) -> int:
        """The width of a byte order mark, which the compiler drops but the editor counts."""
        text = self._workspace.texts.get(resolved(source.path), "")
        return self._units(_BOM) if text.startswith(_BOM) else 0
