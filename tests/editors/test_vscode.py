"""The VS Code extension: it packs, starts the server, and colours as the compiler reads."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import pytest
from colours import CASES
from support import ROOT, RULESETS, SAMPLES

from rules_dsl.basics.source import Source
from rules_dsl.model.functions import BUILTINS
from rules_dsl.syntax import vocabulary
from rules_dsl.syntax.layout import lines
from rules_dsl.syntax.tokens import is_assignment

HERE = Path(__file__).parent
EXTENSION = ROOT / "editors" / "vscode"

pytestmark = pytest.mark.skipif(
    not (shutil.which("node") and shutil.which("npm")),
    reason="the VS Code extension is tested only where Node.js 18 or later and npm are installed",
)


def run(program, *arguments, text=None, cwd=EXTENSION, env=None):
    command = [shutil.which(program), *map(str, arguments)]
    done = subprocess.run(
        command, cwd=cwd, env=env, input=text, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed():
    """Installs the packages if the lock file has changed. Parallel test runs take turns."""
    fcntl = pytest.importorskip("fcntl")
    for folder in ROOT, EXTENSION:
        marker = folder / "node_modules" / ".package-lock.json"
        with (folder / "package-lock.json").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not marker.exists() or marker.stat().st_mtime < Path(lock.name).stat().st_mtime:
                run("npm", "ci", cwd=folder)


def activate(setting, folder, trust="trusted", path=None):
    """What the extension does. It works in the open folder, as it may under VS Code."""
    env = os.environ if path is None else os.environ | {"PATH": path}
    return json.loads(
        run("node", HERE / "activate.js", setting, folder, trust, cwd=folder, env=env)
    )


@pytest.fixture
def program(tmp_path):
    """A `rules` in the open folder, which leaves a trace if it is ever started."""
    path = tmp_path / "game" / "rules"
    path.parent.mkdir()
    path.write_text(f'#!/bin/sh\n: > "{path}.ran"\n')
    path.chmod(0o755)
    return path


def tokens(text):
    return json.loads(run("node", HERE / "tokenize.js", text=text))


def test_the_package_holds_what_the_extension_needs(installed, tmp_path):
    run("npm", "run", "package", "--", "--out", tmp_path / "rules.vsix")
    with zipfile.ZipFile(tmp_path / "rules.vsix") as package:
        names = {name.removeprefix("extension/") for name in package.namelist()}
        manifest = json.loads(package.read("extension/package.json"))
    (language,), (grammar,) = (manifest["contributes"][key] for key in ("languages", "grammars"))
    named = manifest["main"], language["configuration"], grammar["path"]
    assert {name.removeprefix("./") for name in named} <= names
    assert "node_modules/vscode-languageclient/node.js" in names
    assert "node_modules/vscode-jsonrpc/lib/node/main.js" in names
    assert not [name for name in names if "vsce" in name or "oniguruma" in name]


def test_it_starts_the_command_at_a_path_from_the_open_folder():
    scripts = Path(sys.executable).parent
    did = activate(f"{scripts.name}/rules", scripts.parent)
    assert did["started"] == [[str(scripts / "rules"), "lsp"]]
    assert did["warnings"] == []


def test_a_missing_command_gets_a_message_that_leads_to_the_setting(tmp_path):
    did = activate("bin/rules", tmp_path)
    assert did["started"] == []
    assert f'"{tmp_path / "bin" / "rules"}" was not found' in did["warnings"][0]
    assert did["commands"] == [["workbench.action.openSettings", "rules.path"]]


@pytest.mark.parametrize("setting", ["./rules", "{folder}/rules", "../game/rules", "rules"])
def test_no_program_in_an_untrusted_folder_is_started(program, setting):
    folder = program.parent
    did = activate(setting.format(folder=folder), folder, "untrusted", path=str(folder))
    assert did["started"] == [] and not program.with_suffix(".ran").exists()
    assert "trust" in did["warnings"][0]
    assert did["commands"] == [["workbench.trust.manage"]]


def test_it_is_started_once_the_folder_is_trusted(program):
    assert activate("./rules", program.parent, "later")["started"] == [[str(program), "lsp"]]
    assert program.with_suffix(".ran").exists()


def test_a_bare_name_is_never_taken_from_the_working_folder(program):
    scripts = Path(sys.executable).parent
    did = activate("rules", program.parent, "untrusted", os.pathsep.join([".", "", str(scripts)]))
    assert did["started"] == [[str(scripts / "rules"), "lsp"]]
    assert not program.with_suffix(".ran").exists()


def test_the_extension_is_type_checked_against_the_oldest_vs_code_that_it_allows():
    manifest, tools = (json.loads((at / "package.json").read_bytes()) for at in (EXTENSION, ROOT))
    # 1.85 is the first to take "off" for `editor.wordBasedSuggestions`.
    assert manifest["engines"]["vscode"] == "^1.85.0"
    assert tools["devDependencies"]["@types/vscode"] == "1.85.0"


@pytest.mark.parametrize("folder", [ROOT, EXTENSION], ids=["tools", "extension"])
def test_a_lock_file_names_no_registry(folder):
    packages = json.loads((folder / "package-lock.json").read_bytes())["packages"]
    assert packages and not [name for name, package in packages.items() if "resolved" in package]


SCOPES_OF_TOKENS = {
    "MEMBER": ("variable.other.enummember",),
    "TEXT": ("string.quoted",),
    "ATOM": ("constant.numeric", "constant.language"),
    "NAME": ("variable.other.rules", "variable.other.prop", "entity.name", "support", "storage"),
    "COMPARE": ("keyword.operator",),
    "IF": ("keyword.control",),
}
SCOPES_OF_LINES = {
    "note": ("string.unquoted.note",),
    "row": ("meta.table",),
    "comment": ("comment",),
}


def test_the_grammar_reads_the_shipped_rulesets_as_the_compiler_does(installed):
    files = [*RULESETS.glob("*.rules"), *SAMPLES.glob("*.rules")]
    assert len(files) >= 6
    source = Source("all", "\n".join(file.read_text("utf-8") for file in files))
    scopes = [[] for _ in source.lines]
    for line, text, names in tokens(source.text):
        scopes[line - 1] += [names] * len(text)

    def assert_scope(span, wanted):
        found = scopes[span.line - 1][span.column - 1 :][: len(span.text)]
        fits = [any(name.startswith(wanted) for name in names) for names in found]
        assert fits and all(fits), (span.text, source.lines[span.line - 1], found)

    for line in lines(source):
        if line.kind in SCOPES_OF_LINES:
            assert_scope(line.span, SCOPES_OF_LINES[line.kind])
        for before, token in zip(["", *(t.text for t in line.tokens)], line.tokens, strict=False):
            if token is line.tokens[0] and token.text in vocabulary.KEYWORDS:
                is_step_name = is_assignment(line.tokens)
                assert_scope(token.span, "variable" if is_step_name else ("storage", "keyword"))
            elif token.text in vocabulary.JOINING_WORDS or f"{before} {token.text}" in (
                "by lowest",
                "by highest",
                "at random",
            ):
                assert_scope(token.span, "keyword.control")
            elif token.text in ("for", "show", *vocabulary.DECIDING_WORDS):
                assert_scope(token.span, ("keyword.control", "variable.other"))
            elif token.kind in SCOPES_OF_TOKENS:
                assert_scope(token.span, SCOPES_OF_TOKENS[token.kind])


def test_the_grammar_knows_every_word_of_the_language(installed):
    starts = [word for words in vocabulary.LINE_STARTS.values() for word in words]
    text = [f"{word} rule x" for word in vocabulary.DECLARATIONS]
    text += [f"  {word} if x" for word in starts]
    text += [f"  x = {word}(1)" for word in BUILTINS]
    text += [f"rule x(y: {word})" for word in vocabulary.TYPES]
    found = {(word.strip(), names[-1]) for _, word, names in tokens("\n".join(text)) if names}
    for words, scope in [
        (vocabulary.DECLARATIONS, "storage"),
        (starts, "keyword.control"),
        (BUILTINS, "support.function"),
        (vocabulary.TYPES, "support.type"),
    ]:
        assert set(words) <= {word for word, name in found if name.startswith(scope)}


def test_the_grammar_on_awkward_text(installed):
    text = textwrap.dedent("""\
        table größe(wind) "Say ""hi"" # {top}"  # real
          | Wind | Note # 1  | Fee |
          |------|-----------|-----|
          | any  | it's \\| # | = floor(d6x) |
          | 1–5  | "open     | 2D+1 |
        rule r(show: 1..5) "never ends
          run = Très Élevé - 1
          roll hit = 4d6kh3+1 if 2 km else x.if
    """)
    found = {word: names[-1].removesuffix(".rules") for _, word, names in tokens(text) if names}
    wanted = {
        "größe": "entity.name.function",
        '""': "constant.character.escape",
        "top": "variable.other",
        "# real": "comment.line.number-sign",
        "Note # 1": "markup.bold.header",
        "any": "constant.language",
        " it's \\| # ": "meta.table",
        "floor": "support.function",
        "d6x": "variable.other",
        "1–5": "constant.numeric",
        "2D+1": "constant.numeric",
        "show": "variable.other",
        "run": "variable.other",
        "Très Élevé": "variable.other.enummember",
        "roll": "keyword.control",
        "4d6kh3+1": "constant.numeric.dice",
        "km": "keyword.other.unit",
        "if": "variable.other.property",
    }
    assert {word: found.get(word) for word in wanted} == wanted


SCOPES_OF_COLOURS = {
    "keyword": ("keyword.control", "storage"),
    "name": "variable.other",
    "number": "constant.numeric",
    "type": "support.type",
    "function": "support.function",
    "plain": "meta.table",
}


def test_a_word_is_coloured_by_its_place(installed):
    text = "\n".join(marked.replace("«", "").replace("»", "") for marked, _ in CASES)
    scopes = [[] for _ in text.split("\n")]
    for line, word, names in tokens(text):
        scopes[line - 1] += [names[-1] if names else ""] * len(word)
    lines = "\n".join(marked for marked, _ in CASES).split("\n")
    marked_lines = [(line, found) for line, found in zip(lines, scopes, strict=True) if "«" in line]
    for (line, found), (_, colour) in zip(marked_lines, CASES, strict=True):
        found = found[line.index("«") : line.index("»") - 1]
        assert all(name.startswith(SCOPES_OF_COLOURS[colour]) for name in found), (line, found)
