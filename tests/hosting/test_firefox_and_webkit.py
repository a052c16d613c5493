"""The main path of the screen and of the playground in the other two engines, online and off."""

import shutil

import drivers
import pytest
from drivers import CONTROL_END, ENTER
from support import ROOT, rules

pytestmark = pytest.mark.xdist_group("playground")

DRIVE = "[data-form=drive]"
DUEL = "[data-form=duel]"
PICK_THE_MEMBER = f"""const menu = document.querySelector("{DUEL} select");
menu.selectedIndex = 0;
menu.dispatchEvent(new Event("input", {{ bubbles: true }}));"""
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
    tab.sees(f"{DRIVE} .leads", "Skid")  # 4 misses 6 by 2
    tab.reload()
    tab.click(".dock button", "Log")
    tab.sees(".log li:first-child:nth-last-child(2)", "Skid")


def test_a_member_is_wounded_and_its_story_and_steps_are_kept(tab, host):
    assert rules("build", ROOT / "tests/screen/inn.rules", "--out", host.folder).exit_code == 0
    tab.open(host.url("inn.html"))
    tab.click(".dock button", "Roster")
    tab.sees("dialog:modal", "Add the party")
    tab.type(".adder input", f"Ada{ENTER}")
    tab.click("dialog button", "Close")
    tab.run(PICK_THE_MEMBER)
    tab.click(f"{DUEL} button", "Real dice")
    for shown, next_words in (3, "Brute throws"), (4, "Ada throws"), (5, "Ada wins."):
        tab.type(f"{DUEL} .question input", f"{shown}{ENTER}")
        tab.sees(f"{DUEL} .result", next_words)
    tab.click(f"{DUEL} button", "Apply to Ada")
    tab.reload()
    tab.sees(f"{DUEL} .record", "HP 5")
    tab.click(".dock button", "Log")
    tab.click("dialog:modal summary", "Won")
    tab.sees("dialog .story", "Ada wins.")
    tab.click("dialog details details summary", "Steps")
    tab.sees("dialog .steps", "Round 2")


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
