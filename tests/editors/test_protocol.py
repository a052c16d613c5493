"""`rules lsp` against the specification, in raw messages that no client library mends."""

import json
import subprocess
import sys
import threading

import pytest

PATIENCE = 60
URI = "untitled:game"
DOCUMENT = {"textDocument": {"uri": URI}}
GAME = """\
ruleset "T"
section "Gear"
choice tool
  > Pick *one* of `them`.
  | Tool | Cost |
  | Axe  | 2    |
value spare = 1
rule r()
  give price = Axe.cost
"""
OVERLAP = 'ruleset "T"\nbands b\n  | B | N |\n  | Low | 1–5 |\n  | High | 5–9 |\n'


class Editor:
    def __init__(self, process):
        self.process, self.received, self.requests = process, [], 0

    def notify(self, method, params=None, **more):
        message = {"jsonrpc": "2.0", "method": method, **more}
        body = json.dumps(message if params is None else message | {"params": params}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, is_wanted):
        while True:
            headers = {}
            while line := self.process.stdout.readline().strip():
                headers.update([line.split(b": ")])
            assert headers, f"the server ended after {self.received}"
            message = json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
            self.received.append(message)
            if is_wanted(message):
                return message

    def ask(self, method, params=None):
        self.requests += 1
        self.notify(method, params, id=self.requests)
        return self.wait_for(lambda got: got.get("id") == self.requests and "method" not in got)

    def start(self, **capabilities):
        self.ask("initialize", {"processId": None, "rootUri": None, "capabilities": capabilities})
        self.notify("initialized", {})

    def open(self, text, uri=URI):
        item = {"uri": uri, "languageId": "rules", "version": 7, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return self.wait_for(lambda got: got.get("params", {}).get("uri") == uri)["params"]

    def at(self, method, line, character):
        return self.ask(method, DOCUMENT | {"position": {"line": line, "character": character}})

    def exit(self):
        self.notify("exit")
        return self.process.wait()


def editor_of(*command):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, *command, "lsp"], **pipes) as process:
        watchdog = threading.Timer(PATIENCE, process.kill)
        watchdog.start()
        yield Editor(process)
        watchdog.cancel()
        process.kill()


@pytest.fixture
def editor():
    yield from editor_of("-m", "rules_dsl")


ENDLESS_EXAMPLES = """
import time
from rules_dsl import cli, compiler

def run_examples(ruleset, progress):
    try:
        while True:
            time.sleep(0.01)
            progress(1)
    finally:
        from rules_dsl.lsp.server import server
        server.protocol.notify("$/examplesStopped", {})

compiler.run_examples = run_examples
cli.main()
"""


@pytest.fixture
def busy_editor():
    yield from editor_of("-c", ENDLESS_EXAMPLES)


def test_a_request_out_of_turn_or_out_of_shape_gets_the_specified_error(editor):
    assert editor.at("textDocument/hover", 0, 0)["error"]["code"] == -32002
    editor.start()
    assert editor.ask("initialize", {"capabilities": {}})["error"]["code"] == -32600
    assert editor.ask("textDocument/hover", DOCUMENT)["error"]["code"] == -32602
    assert editor.ask("$/unknown", {})["error"]["code"] == -32601
    assert editor.ask("shutdown")["result"] is None
    assert editor.at("textDocument/hover", 0, 0)["error"]["code"] == -32600
    assert editor.exit() == 0


def test_exit_without_shutdown_gives_1(editor):
    editor.start()
    assert editor.exit() == 1


def test_examples_stop_at_an_edit_and_do_not_hold_up_the_exit(busy_editor):
    busy_editor.start()
    busy_editor.open(GAME)
    change = {"textDocument": {"uri": URI, "version": 8}, "contentChanges": [{"text": GAME + "\n"}]}
    busy_editor.notify("textDocument/didChange", change)
    busy_editor.wait_for(lambda got: got.get("method") == "$/examplesStopped")
    busy_editor.notify("textDocument/didSave", DOCUMENT)
    busy_editor.ask("shutdown")
    assert busy_editor.exit() == 0


def test_an_editor_that_can_is_asked_to_watch_files_and_told_versions(editor):
    editor.start(
        workspace={"didChangeWatchedFiles": {"dynamicRegistration": True}},
        textDocument={
            "publishDiagnostics": {"versionSupport": True, "tagSupport": {"valueSet": [1]}}
        },
    )
    request = editor.wait_for(lambda got: got.get("method") == "client/registerCapability")
    (registration,) = request["params"]["registrations"]
    assert registration["method"] == "workspace/didChangeWatchedFiles"
    assert registration["registerOptions"] == {"watchers": [{"globPattern": "**/*.rules"}]}
    published = editor.open(GAME)
    assert (published["version"], published["diagnostics"][0]["tags"]) == (7, [1])


def test_an_editor_that_states_nothing_gets_only_the_basics(editor):
    editor.start()
    published = editor.open(GAME)
    (unused,) = published["diagnostics"]
    assert "tags" not in unused and "version" not in published
    (overlap,) = editor.open(OVERLAP, "untitled:other")["diagnostics"]
    assert "relatedInformation" not in overlap and "See also line 4" in overlap["message"]

    assert editor.at("textDocument/hover", 2, 8)["result"]["contents"] == {
        "kind": "plaintext",
        "value": "choice tool\n\nPick one of them.\n\nTool | Cost\nAxe | 2",
    }
    items = editor.at("textDocument/completion", 8, 15)["result"]["items"]
    assert items and all(1 <= item["kind"] <= 18 for item in items)
    assert {type(item["documentation"]) for item in items if "documentation" in item} == {str}
    symbols = editor.ask("textDocument/documentSymbol", DOCUMENT)["result"]
    assert [(symbol["name"], symbol.get("containerName")) for symbol in symbols][1:3] == [
        ("Gear", None),
        ("tool", "Gear"),
    ]
    assert all(symbol["location"]["uri"] == URI for symbol in symbols)
    assert "client/registerCapability" not in [got.get("method") for got in editor.received]
