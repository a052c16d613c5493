"""The main path of the screen and of the playground in the other two engines, online and off."""

import shutil

import drivers
import pytest
from drivers import CONTROL_END, ENTER
from support import ROOT, rules

pytestmark = pytest.mark.xdist_group("playground")

DRIVE = "[data-form=drive]"
KEPT = "return navigator.serviceWorker.ready.then(() => true)"


@pytest.fixture(scope="module", params=[drivers.firefox, drivers.webkit])
def tab(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as opened:
        yield opened


@pytest.fixture
def folder(host):
    out = host.folder / "my games"
    assert rules("build", ROOT / "tests/screen/road.rules", "--out", out).exit_code == 0
    return out


def test_the_screen_plays_from_a_file(tab, folder):
    tab.open((folder / "road.html").as_uri())
    tab.fill(f"{DRIVE} .stepper input", "1D")
    tab.sees(f"{DRIVE} .bars", "Crash")  # which 3D cannot come to
    tab.click(f"{DRIVE} button", "Roll")
    tab.sees(f"{DRIVE} .facts", "Distance")
    tab.click(f"{DRIVE} button", "Real dice")
    tab.type(f"{DRIVE} .question input", f"4{ENTER}")
    for _ in ("before a reload", "after it"):
        tab.click(".dock button", "Log")
        tab.sees(".log li:first-child:nth-last-child(2)", "Skid")  # 4 misses 6 by 2
        tab.reload()


def test_a_hosted_screen_opens_offline(tab, host, folder):
    tab.open(host.url("my games/"))
    tab.run(KEPT)
    host.stop()
    tab.click("a", "The Road")
    tab.sees(f"{DRIVE} .bars", "Clean")


def test_the_playground_checks_builds_and_gives_odds_offline(tab, host, playground_file):
    shutil.copytree(playground_file.parent, host.folder, dirs_exist_ok=True)
    tab.open(host.url("playground.html"))
    tab.run(KEPT)
    host.stop()
    tab.reload()
    tab.type(".cm-content", CONTROL_END)
    tab.type(".cm-content", "> The hardest wall needs {Icy.targt}.")
    tab.click("#problems button", "Change to target")
    tab.sees("#see[aria-busy=false][data-stale='']")
    with tab.inside("#sheet iframe:only-child:not(.loading)"):
        tab.sees("body", "The hardest wall needs 11.")
        tab.click("button", "Roll")
        tab.sees(".leads", "Success")
    tab.click("#odds-tab")
    tab.fill("#odds input", "2")
    tab.sees(".answer", "72.22%")  # 6 or more on 2d6: 26 of 36
