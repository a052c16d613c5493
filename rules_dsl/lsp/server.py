"""Connects the features to pygls, and decides when files are checked and examples run."""

import asyncio
from functools import partial
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from rules_dsl import compiler
from rules_dsl.diagnostics import Diagnostic, RulesError
from rules_dsl.limits import deep_recursion
from rules_dsl.lsp import messages
from rules_dsl.lsp.completion import complete
from rules_dsl.lsp.hover import hover
from rules_dsl.lsp.lookup import definition
from rules_dsl.lsp.outline import outline
from rules_dsl.lsp.place import Place
from rules_dsl.lsp.positions import Positions
from rules_dsl.lsp.workspace import Check, Workspace
from rules_dsl.model.figures import Figures
from rules_dsl.syntax.formatter import format_source

# Keystrokes that come closer together than this many seconds share one check.
_PAUSE = 0.05
_MOST_DIAGNOSTICS = 500


class RulesServer(LanguageServer):
    positions: Positions

    def __init__(self) -> None:
        # Whole texts, because pygls misplaces a partial change below a U+2028 or a form feed.
        super().__init__("rules", version("rules-dsl"), types.TextDocumentSyncKind.Full)
        self.files = Workspace()
        self._published: dict[Path, list[types.Diagnostic]] = {}
        self._pending: asyncio.TimerHandle | None = None

    def take_text(self, uri: str) -> None:
        path = self.positions.path(uri)
        self.files.texts[path] = self.workspace.get_text_document(uri).source
        # An editor may wait for word on its new text, even if that word is the same as before.
        self._published.pop(path, None)

    def publish_soon(self) -> None:
        if self._pending:
            self._pending.cancel()
        self._pending = asyncio.get_running_loop().call_later(_PAUSE, self.publish)

    def publish(self) -> None:
        current = {
            path: [messages.diagnostic(d, self.positions) for d in found[:_MOST_DIAGNOSTICS]]
            for path, found in self.files.diagnostics().items()
        }
        for path in self._published | current:
            if (found := current.get(path, [])) != self._published.get(path):
                uri = self.positions.uri(path)
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found))
        self._published = current

    def run_examples(self, uri: str) -> None:
        """Exact odds can take a while, so they run beside the loop. An edit drops the results."""
        self.publish()
        path, loop = self.positions.path(uri), asyncio.get_running_loop()
        for check in self.files.open_checks():
            if path in check.stamps and check.failed_examples is None and check.analysis.ruleset:
                check.failed_examples = []
                running = loop.run_in_executor(None, compiler.run_examples, check.analysis.ruleset)
                running.add_done_callback(partial(self._examples_ran, check))

    def _examples_ran(
        self, check: Check, ran: asyncio.Future[tuple[Figures, list[Diagnostic]]]
    ) -> None:
        check.failed_examples = ran.result()[1]
        self.publish_soon()

    def place(
        self, params: types.HoverParams | types.DefinitionParams | types.CompletionParams
    ) -> Place:
        path = self.positions.path(params.text_document.uri)
        document = self.files.document(path)
        offset = self.positions.offset(document.source, params.position)
        return Place(self.files.index(path), document, offset)


server = RulesServer()


def serve() -> None:
    """Answer an editor on standard input and output until it leaves."""
    # The limit is one for all threads, so it stays raised: neither may lower it under the other.
    with deep_recursion():
        server.start_io()


@server.feature(types.INITIALIZE)
def _initialize(params: types.InitializeParams) -> None:
    folder = Path(server.workspace.root_path or ".")
    server.positions = Positions(server.files, server.workspace.position_codec, folder)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    server.take_text(params.text_document.uri)
    server.run_examples(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    server.take_text(params.text_document.uri)
    server.publish_soon()


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: types.DidSaveTextDocumentParams) -> None:
    server.run_examples(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    server.files.texts.pop(server.positions.path(params.text_document.uri), None)
    server.publish_soon()


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
    server.publish_soon()


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    found = hover(server.place(params))
    return found and types.Hover(messages.markdown(found[1]), server.positions.range(found[0]))


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def _definition(params: types.DefinitionParams) -> types.Location | None:
    place = server.place(params)
    if file := server.files.linked_file(Path(place.document.source.path), place.line):
        top = types.Position(0, 0)
        return types.Location(server.positions.uri(file), types.Range(top, top))
    span = definition(place)
    return span and server.positions.location(span)


@server.feature(
    types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[".", "{"])
)
def _completion(params: types.CompletionParams) -> types.CompletionList:
    place = server.place(params)
    return messages.completion_list(complete(place), place.index, server.positions)


@server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    document = server.files.document(server.positions.path(params.text_document.uri))
    return [messages.document_symbol(entry, server.positions) for entry in outline(document)]


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    path = server.positions.path(params.text_document.uri)
    source = server.files.document(path).source
    try:
        text = format_source(source)
    except RulesError as error:
        reason = f"Not formatted: mend the mistake on line {error.diagnostics[0].line} first."
        server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, reason))
        return None
    newline = "\r\n" if "\r\n" in server.files.texts.get(path, "") else "\n"
    return messages.edits(source, text, newline, server.positions)
