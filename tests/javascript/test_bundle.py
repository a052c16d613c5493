"""The check that the committed `*.min.*` files are made from today's sources."""

import shutil
import subprocess

import pytest
from support import ROOT

pytestmark = pytest.mark.skipif(
    not (ROOT / "node_modules" / "esbuild").exists(), reason="needs `npm ci`"
)


@pytest.fixture
def copy(tmp_path):
    for folder in ("scripts", "rules_dsl/codegen", "rules_dsl/publish"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    return tmp_path


def bundle(root, *options):
    command = ["node", root / "scripts" / "bundle.mjs", *options]
    return subprocess.run(command, capture_output=True, text=True)


def append(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def test_a_changed_source_fails_the_check_until_it_is_bundled(copy):
    append(copy / "rules_dsl/publish/screen/client/dock.js", 'document.title = "changed";\n')
    for _ in range(2):
        checked = bundle(copy, "--check")
        stale = "".join(
            f"rules_dsl/publish/screen/{name}.min.json is stale. Run `make bundle`.\n"
            for name in ("client", "deciding")
        )
        assert (checked.returncode, checked.stderr) == (1, stale)
    assert bundle(copy).returncode == bundle(copy, "--check").returncode == 0


def test_a_statement_that_no_engine_would_carry_is_an_error(copy):
    append(copy / "rules_dsl/codegen/javascript/runtime/work.js", "const _unexported = 1;\n")
    bundled = bundle(copy)
    assert bundled.returncode == 1 and "must export one name: const _unexported" in bundled.stderr
