"""`rules lsp` over real standard input and output, as an editor drives it."""

import asyncio
import re
import sys

import pytest
import pytest_lsp
from cursor import GAME
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities
from support import rules

pytestmark = pytest.mark.asyncio(loop_scope="module")

COMMAND = [sys.executable, "-m", "rules_dsl", "lsp", "--stdio"]
HEAD = 'ruleset "T"\n  die d6\n'


@pytest_lsp.fixture(scope="module", config=ClientServerConfig(server_command=COMMAND))
async def client(lsp_client: LanguageClient):
    @lsp_client.feature(types.CLIENT_REGISTER_CAPABILITY)
    def accept(params):
        return None

    capabilities = client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Buffer:
    """An open file. Places are found by their text, and counted as the protocol defines."""

    def __init__(self, client, where, text):
        self.client, self.text, self.version = client, text, 1
        self.uri = where if isinstance(where, str) else where.as_uri()
        self.id = types.TextDocumentIdentifier(self.uri)
        item = types.TextDocumentItem(self.uri, "rules", self.version, text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, old, new):
        assert old in self.text
        self.text, self.version = self.text.replace(old, new), self.version + 1
        self.client.diagnostics.pop(self.uri, None)
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(self.version, self.uri),
                [types.TextDocumentContentChangeWholeDocument(self.text)],
            )
        )

    def position(self, offset):
        above = re.split("\r\n|\n", self.text[:offset])
        return types.Position(len(above) - 1, units(above[-1]))

    def range(self, word):
        """The last place where the word stands."""
        start = self.text.rindex(word)
        return types.Range(self.position(start), self.position(start + len(word)))

    async def problems(self, *codes):
        return await reported(self.client, self.uri, codes)

    async def definition(self, word):
        params = types.DefinitionParams(self.id, self.range(word).start)
        return await self.client.text_document_definition_async(params)

    async def format(self):
        params = types.DocumentFormattingParams(self.id, types.FormattingOptions(2, True))
        offsets = {repr(self.position(at)): at for at in range(len(self.text) + 1)}
        for edit in await self.client.text_document_formatting_async(params) or []:
            start, end = offsets[repr(edit.range.start)], offsets[repr(edit.range.end)]
            self.text = self.text[:start] + edit.new_text + self.text[end:]


async def reported(client, uri, codes):
    """Waits until the file's diagnostics have these codes."""
    for _ in range(3000):
        found = client.diagnostics.get(uri)
        if found is not None and tuple(problem.code for problem in found) == codes:
            return found
        await asyncio.sleep(0.01)
    pytest.fail(f"wanted {codes}, but {uri} has {found}")


async def test_diagnostics_follow_the_typing(client, tmp_path):
    file = Buffer(client, tmp_path / "game.rules", GAME)
    await file.problems()
    file.change("skill + bonus", "skill + bonsu")
    (problem,) = await file.problems("unknown-name")
    assert problem.range == file.range("bonsu")
    assert problem.message == "nothing is named `bonsu` here\nDid you mean `bonus`?"
    assert problem.severity == types.DiagnosticSeverity.Error
    file.change(" + bonsu", "")
    (problem,) = await file.problems("unused")
    assert problem.severity == types.DiagnosticSeverity.Warning


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
async def test_places_count_utf_16(client, tmp_path, start, newline):
    text = (
        'ruleset "🎲 Größe {größe} {lost}"\n  > 竜\u2028\f🐉\nvalue größe = 2d6\n'
        'rule r()\n  require yes, "𝔘🎲é {größe} and {grö}"\n'
    )
    file = Buffer(client, tmp_path / "zwölf 🎲.rules", start + text.replace("\n", newline))
    first, second = await file.problems("unknown-name", "unknown-name")
    assert (first.range, second.range) == (file.range("lost"), file.range("grö"))

    shown = await client.text_document_hover_async(
        types.HoverParams(file.id, file.range("größe").start)
    )
    assert shown.range == file.range("größe")
    assert "Mean 7, from 2 to 12." in shown.contents.value
    assert (await file.definition("größe} {lost")).range.start == types.Position(2, 6)

    params = types.CompletionParams(file.id, file.range("grö").end)
    item = (await client.text_document_completion_async(params)).items[0]
    assert (item.label, item.detail) == ("größe", "value: dice")
    assert item.text_edit.range == file.range("grö")


async def test_an_overlap_points_at_both_rows(client, tmp_path):
    text = HEAD + "bands b\n  | B | N |\n  | Low 🎲 | 1–5 |\n  | High | 5–9 |\n"
    file = Buffer(client, tmp_path / "game.rules", text)
    (problem,) = await file.problems("overlap")
    assert problem.range == file.range("5–9")
    assert problem.related_information[0].location == types.Location(file.uri, file.range("1–5"))


async def test_examples_run_on_opening_and_on_saving(client, tmp_path):
    text = HEAD + 'rule r()\n  give x = 2\nexample "E"\n  run r()\n  expect x is 3\n'
    file = Buffer(client, tmp_path / "game.rules", text)
    (problem,) = await file.problems("example")
    assert problem.range.start.line == 6
    file.change("x = 2", "x = 4")
    await file.problems()
    client.text_document_did_save(types.DidSaveTextDocumentParams(file.id))
    await file.problems("example")


async def test_a_house_rule_follows_its_unsaved_base(client, tmp_path):
    base = Buffer(client, tmp_path / "base.rules", HEAD + "value top = 3\n> {top}\n")
    house = Buffer(client, tmp_path / "house.rules", 'ruleset "H"\n  extends "base"\n> {top}\n')
    await house.problems()
    assert (await house.definition("top")).uri == base.uri
    assert (await house.definition("base")).uri == base.uri
    base.change("top", "peak")
    await house.problems("unknown-name")
    client.text_document_did_close(types.DidCloseTextDocumentParams(base.id))
    await house.problems("file")


async def test_a_mistake_in_a_closed_base_shows_in_both_files_until_it_is_mended(client, tmp_path):
    base = tmp_path / "base.rules"
    base.write_text(HEAD + "> {lost}\n")
    house = Buffer(client, tmp_path / "house.rules", 'ruleset "H"\n  extends "base"\n')
    (pointer,) = await house.problems("file")
    assert pointer.range == house.range('"base"')
    assert pointer.related_information[0].location.uri == base.as_uri()
    await reported(client, base.as_uri(), ("unknown-name",))
    base.write_text(HEAD)
    change = types.FileEvent(base.as_uri(), types.FileChangeType.Changed)
    client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))
    await house.problems()
    await reported(client, base.as_uri(), ())


async def test_a_part_is_checked_through_the_closed_ruleset_that_includes_it(client, tmp_path):
    main = tmp_path / "main.rules"
    main.write_text(HEAD + '  include "parts/gear"\nvalue top = 3\n')
    part = Buffer(client, tmp_path / "parts" / "gear.rules", "> At most {top}.\n")
    await part.problems()
    assert (await part.definition("top")).uri == main.as_uri()
    part.change("top", "tip")
    await part.problems("unknown-name")


async def test_an_untitled_buffer_can_extend_a_shipped_ruleset(client):
    file = Buffer(client, "untitled:Untitled-1", 'ruleset "H"\n  extends "d6_vehicles"\n> {lost}\n')
    (problem,) = await file.problems("unknown-name")
    assert problem.range == file.range("lost")
    assert (await file.definition("d6_vehicles")).uri.endswith("/d6_vehicles.rules")


async def test_unsaved_text_outlives_the_closing_of_a_link_to_its_file(client, tmp_path):
    (tmp_path / "base.rules").write_text(HEAD)
    (tmp_path / "link.rules").symlink_to("base.rules")
    base = Buffer(client, tmp_path / "base.rules", HEAD + "value top = 3\n> {top} {lost}\n")
    await base.problems("unknown-name")
    link = Buffer(client, tmp_path / "link.rules", HEAD + "value (\n")
    await link.problems("syntax")
    assert (await base.definition("top")) == types.Location(
        base.uri, types.Range(types.Position(2, 6), types.Position(2, 9))
    )
    link.change("value (", "value ((")
    client.text_document_did_close(types.DidCloseTextDocumentParams(link.id))
    await link.problems()
    await base.problems("unknown-name")
    house = Buffer(client, tmp_path / "house.rules", 'ruleset "H"\n  extends "base"\n> {top}\n')
    assert (await house.definition("top")).uri == base.uri


async def test_the_outline(client, tmp_path):
    file = Buffer(client, tmp_path / "game.rules", HEAD + 'section "🎲"\nrule throw(\n')
    _, section = await client.text_document_document_symbol_async(
        types.DocumentSymbolParams(file.id)
    )
    assert (section.name, section.children[0].kind) == ("🎲", types.SymbolKind.Function)
    assert section.children[0].selection_range == file.range("throw")


async def test_formatting_keeps_the_line_ends_and_the_byte_order_mark(client, tmp_path):
    before = '\ufeffruleset "🎲"\n\nchoice c\n     |C|Nn|\n     |---|---|\n     |Aaa|1|\n'
    file = Buffer(client, tmp_path / "game.rules", before.replace("\n", "\r\n"))
    await file.format()
    after = '\ufeffruleset "🎲"\n\nchoice c\n  | C   | Nn |\n  |-----|----|\n  | Aaa | 1  |\n'
    assert file.text == after.replace("\n", "\r\n")


async def test_formatting_says_why_it_leaves_a_faulty_file(client, tmp_path):
    text = HEAD + "value   v = (\n"
    file = Buffer(client, tmp_path / "game.rules", text)
    await file.format()
    assert file.text == text
    assert "line 3" in client.messages.pop().message


async def test_a_quick_fix_puts_in_the_word_that_the_hint_offers(client, tmp_path):
    file = Buffer(client, tmp_path / "game.rules", HEAD + "value toll = 2\nvalue b = tol\n")
    context = types.CodeActionContext(await file.problems("unknown-name"))
    (fix,) = await client.text_document_code_action_async(
        types.CodeActionParams(file.id, file.range("tol"), context)
    )
    assert list(fix.edit.changes[file.uri]) == [types.TextEdit(file.range("tol"), "toll")]


async def test_each_of_two_readings_is_a_quick_fix(client, tmp_path):
    rule = "rule r(aim: whole)\r\n  pool hand = 2d6 + aim\r\n"
    file = Buffer(client, tmp_path / "game.rules", HEAD + rule)
    context = types.CodeActionContext(await file.problems("ambiguous"))
    other, earlier = await client.text_document_code_action_async(
        types.CodeActionParams(file.id, file.range("2d6"), context)
    )
    assert list(other.edit.changes[file.uri]) == [types.TextEdit(file.range("pool"), "roll")]
    line, dice = earlier.edit.changes[file.uri]
    assert line.new_text == "hand_dice = 2d6 + aim\r\n  "
    assert dice == types.TextEdit(file.range("2d6 + aim"), "hand_dice")


async def test_a_table_with_many_mistakes_gets_one_offer_to_mend_it(client, tmp_path):
    table = "choice axe\r\n  | Axe | Harm |\r\n  | Hand | 1d6 keen |\r\n  | War | 1d8 blunt | x |"
    file = Buffer(client, tmp_path / "game.rules", f"{HEAD}{table}\r\n  | Ice |\r\n")
    context = types.CodeActionContext(await file.problems("syntax", "syntax"))
    (fix,) = await client.text_document_code_action_async(
        types.CodeActionParams(file.id, file.range("Ice"), context)
    )
    (edit,) = fix.edit.changes[file.uri]
    assert fix.title == "Mend this table" and edit.range.start == file.range("choice").start
    assert "| 1d6  | keen" in edit.new_text and "\n" not in edit.new_text.replace("\r\n", "")


async def test_references_reach_into_the_base(client, tmp_path):
    base = tmp_path / "base.rules"
    base.write_text(HEAD + "value toll = 2\n> Pay {toll}.\n")
    text = 'ruleset "House"\n  extends "base"\n> Twice is {2 * toll}, not a toll.\n> {toll}\n'
    file = Buffer(client, tmp_path / "house.rules", text)
    for with_definition, in_base in ((True, [2, 3]), (False, [3])):
        context = types.ReferenceContext(include_declaration=with_definition)
        found = await client.text_document_references_async(
            types.ReferenceParams(context, file.id, file.range("toll").start)
        )
        wanted = [*((base.as_uri(), line) for line in in_base), (file.uri, 2), (file.uri, 3)]
        assert [(use.uri, use.range.start.line) for use in found] == wanted


async def test_help_has_an_example():
    assert "Example" in rules("lsp", "--help").stdout
