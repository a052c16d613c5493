"""The line that tells of a script that has not run."""

import pytest
from playwright.sync_api import expect
from support import built

pytestmark = pytest.mark.xdist_group("playground")

# Looks at the line as soon as it is parsed, which is before the main script.
WATCH = """new MutationObserver(() => {
  const line = document.querySelector(".no-script, #no-script");
  if (line) (window.seen ??= new Set()).add(line.checkVisibility());
}).observe(document, { childList: true, subtree: true })"""


@pytest.fixture(params=["screen", "playground"])
def html(request):
    if request.param == "screen":
        return built("rule try_it()\n  roll face = d6")["game.html"]
    page = request.getfixturevalue("playground_file").read_text("utf-8")
    return page.partition('<script type="text/plain"')[0]  # Python is not needed


def opened(context, html, folder):
    (folder / "page.html").write_text(html, "utf-8")
    page = context.new_page()
    page.goto((folder / "page.html").as_uri())
    return page


@pytest.mark.parametrize("cause", ["viewer", "policy", "old browser"])
def test_it_shows_if_the_script_has_not_run_but_is_not_printed(browser, html, tmp_path, cause):
    if cause == "policy":
        policy = """<meta http-equiv="Content-Security-Policy" content="script-src 'none'">"""
        html = html.replace("<head>", f"<head>{policy}", 1)
    elif cause == "old browser":
        html = html.replace("\n<script>", "\n<script>syntax of the future;", 1)
    with browser.new_context(java_script_enabled=cause != "viewer") as context:
        page = opened(context, html, tmp_path)
        line = page.get_by_text("script has not run")
        expect(line).to_be_visible()
        page.emulate_media(media="print")
        expect(line).to_be_hidden()


def test_it_never_shows_on_a_normal_load(browser, html, tmp_path):
    with browser.new_context() as context:
        context.add_init_script(WATCH)
        page = opened(context, html, tmp_path)
        assert page.evaluate("[...seen]") == [False]
        expect(page.get_by_text("script has not run")).to_be_hidden()
