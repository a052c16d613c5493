import os
import shutil

import pytest


@pytest.fixture(autouse=True, scope="session")
def cache_of_their_own(tmp_path_factory):
    """No test reads or fills the cache of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def playground_file(tmp_path_factory, pytestconfig):
    source = pytestconfig.rootpath / "playground"
    if not all((source / folder).exists() for folder in ("node_modules", "wheels")):
        pytest.skip("needs the packages that `make playground` fetches")
    from benchmarks.playground import build_page

    return build_page(tmp_path_factory.mktemp("dist") / "playground.html")


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs `chromium` on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, chromium_sandbox=os.geteuid() != 0
        )
