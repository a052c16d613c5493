"""Hosted pages in Chromium: installing, going offline, new builds, and what is left alone."""

import shutil

import pytest
from playwright.sync_api import Error, expect
from support import rules

pytestmark = pytest.mark.xdist_group("playground")

ACTIVE = """async () => {
  const { active } = await navigator.serviceWorker.ready;
  while (active.state !== "activated") await new Promise((go) => setTimeout(go, 20));
}"""
KEPT = """async () => {
  const kept = {};
  for (const name of await caches.keys()) {
    const cache = await caches.open(name);
    for (const request of await cache.keys()) {
      kept[new URL(request.url).pathname] = await (await cache.match(request)).text();
    }
  }
  return kept;
}"""


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture
def build(host, tmp_path):
    """Builds each game in a run of its own, with the given words as its title."""

    def build_into(folder="games", **titles):
        for name, title in titles.items():
            file = tmp_path / f"{name}.rules"
            file.write_text(f'ruleset "{title}"\nrule try_it()\n  roll face = d6\n', "utf-8")
            assert rules("build", file, "--out", host.folder / folder).exit_code == 0
        return host.folder / folder

    return build_into


def visit(page, address):
    page.goto(address)
    page.evaluate(ACTIVE)


def title_at(page, address):
    page.goto(address)
    return page.title()


def wait_until_kept(page, holds):
    for _ in range(400):
        if holds(page.evaluate(KEPT)):
            return
        page.wait_for_timeout(50)
    raise TimeoutError(f"the worker keeps {list(page.evaluate(KEPT))}")


@pytest.mark.parametrize("is_pretty", [False, True])
@pytest.mark.parametrize("folder", ["my games/é", "a;b,c"])
def test_after_one_visit_every_screen_opens_offline(page, host, build, folder, is_pretty):
    host.is_pretty = is_pretty
    build(folder, ford="Ford", würfel="Würfel")
    visit(page, host.url(f"{folder}/ford.html"))
    host.stop()
    for path in ("index.html", ""):
        assert title_at(page, host.url(f"{folder}/{path}") + "?from=chat") == "Rulesets"
    page.get_by_role("link", name="Würfel").click()
    page.get_by_role("button", name="Roll", exact=True).click()
    expect(page.locator(".leads")).to_contain_text("Face")


def test_the_next_load_has_a_new_build_and_keeps_the_other_screens_of_it(page, host, build):
    build(ford="Old ford", inn="Old inn", pass_by="Gone")
    visit(page, host.url("games/ford.html"))
    build(ford="New ford", inn="New inn")
    assert title_at(page, host.url("games/ford.html")) == "New ford"
    wait_until_kept(page, lambda kept: "New inn" in kept["/games/inn"])

    for file in host.folder.glob("games/pass_by.*"):
        file.unlink()
    build(cave="Cave")
    page.reload()
    wait_until_kept(page, lambda kept: "/games/cave" in kept and "/games/pass_by" not in kept)
    host.stop()
    titles = [title_at(page, host.url(f"games/{name}.html")) for name in ("ford", "inn", "cave")]
    assert titles == ["New ford", "New inn", "Cave"]


@pytest.mark.parametrize("fault", ["silent", "stalls", 404, 503])
def test_a_failing_host_neither_hangs_nor_spoils_the_page(page, host, build, fault):
    build(ford="Old ford")
    visit(page, host.url("games/ford.html"))
    build(ford="New ford")
    host.fault = fault
    page.goto(host.url("games/ford.html"), timeout=15_000)
    host.stop()
    assert page.title() == title_at(page, host.url("games/ford.html")) == "Old ford"


def test_two_folders_of_one_host_keep_their_own(page, host, build):
    folders = ["games", "games/more", "other"]
    for folder in folders:
        build(folder, ford=folder)
    for folder in reversed(folders):
        visit(page, host.url(f"{folder}/"))
    host.stop()
    assert [title_at(page, host.url(f"{folder}/ford.html")) for folder in folders] == folders


def test_the_user_s_own_pages_are_not_kept(page, host, build):
    folder = build(ford="Ford")
    for name in ("index.html", "notes.html"):
        (folder / name).write_text("<title>Mine</title>")
    build(ford="Ford")
    visit(page, host.url("games/ford.html"))
    assert {title_at(page, host.url(f"games/{path}")) for path in ("", "notes.html")} == {"Mine"}
    assert list(page.evaluate(KEPT)) == ["/games/ford"]
    assert '"start_url": "ford.html"' in (folder / "rules-screens.webmanifest").read_text()


def test_the_site_s_own_worker_stays(page, host, build):
    folder = build(ford="Ford")
    (folder / "mine.js").write_text("")
    (folder / "mine.html").write_text(
        "<script>navigator.serviceWorker.register('mine.js')</script>"
    )
    visit(page, host.url("games/mine.html"))
    page.goto(host.url("games/ford.html"), wait_until="networkidle")
    assert "/games/rules-screens.js" not in host.asked


def test_a_screen_that_is_hosted_alone_works_online(page, host, build):
    shutil.copy(build(ford="Ford") / "ford.html", host.folder)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(host.url("ford.html"), wait_until="networkidle")
    page.get_by_role("button", name="Roll", exact=True).click()
    expect(page.locator(".leads")).to_contain_text("Face")
    assert errors == [] and host.asked == ["/ford.html", "/rules-screens.js"]


@pytest.fixture
def site(host, build, playground_file):
    """The screens and the playground in one folder."""
    return shutil.copytree(playground_file.parent, build(ford="Ford"), dirs_exist_ok=True)


def test_chromium_would_install_each_page(browser, host, site, tmp_path):
    # It installs nothing from a private window, which is all that `browser` opens.
    with browser.browser_type.launch_persistent_context(
        tmp_path / "profile", executable_path=shutil.which("chromium")
    ) as context:
        page = context.new_page()
        tools = context.new_cdp_session(page)
        for name, start in {"ford": "index", "index": "index", "playground": "playground"}.items():
            page.goto(host.url(f"games/{name}.html"))
            page.locator("link[rel=manifest]").wait_for(state="attached")
            assert tools.send("Page.getInstallabilityErrors") == {"installabilityErrors": []}
            manifest = tools.send("Page.getAppManifest")["manifest"]
            assert manifest["startUrl"] == host.url(f"games/{start}.html")
            icon = page.locator("link[rel=apple-touch-icon]").get_attribute("href")
            assert (site / icon).read_bytes().startswith(b"\x89PNG")


def test_a_renamed_playground_works_offline_beside_screens(page, host, site):
    (site / "playground.html").rename(site / "write.html")
    visit(page, host.url("games/write.html"))
    page.locator("link[rel=apple-touch-icon]").wait_for(state="attached")
    assert page.locator("link[rel=manifest]").count() == 0
    visit(page, host.url("games/ford.html"))
    host.stop()
    assert title_at(page, host.url("games/ford.html")) == "Ford"
    page.goto(host.url("games/write.html"))
    expect(page.frame_locator("#sheet iframe").first.locator("h1")).to_have_text("My Game")


@pytest.mark.parametrize("name", ["ford", "index", "playground"])
def test_the_policy_admits_no_other_file_of_the_host(page, host, site, name):
    shutil.copy(site / "rules-screens.js", site / "other.js")
    shutil.copy(site / "rules-screens.png", site / "other.png")
    page.goto(host.url(f"games/{name}.html"))
    for attempt in (
        "fetch('other.js')",
        "import('./other.js')",
        "navigator.serviceWorker.register('other.js')",
        "Object.assign(new Image(), { src: 'other.png' }).decode()",
    ):
        with pytest.raises(Error):
            page.evaluate(attempt)
    assert not [path for path in host.asked if "other" in path]
