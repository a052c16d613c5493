"""How long the playground takes to answer a key, beside the same check in native Python."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import Page, sync_playwright

from benchmarks.startup import Designer
from benchmarks.table import Row, at_most, duration

_SOURCE = Path(__file__).parent.parent / "playground"
_ROUNDS = 21
_GAMES = 50

# Seconds from the next key until a frame with its letter is drawn, and until the verdict changes.
_WATCH = """() => {
  const changed = (selector) => new Promise((resolve) => {
    const watched = { childList: true, subtree: true, characterData: true };
    new MutationObserver((_, self) => (self.disconnect(), resolve(performance.now())))
      .observe(document.querySelector(selector), watched);
  });
  const drawn = changed("#editor .cm-content")
    .then(() => new Promise(requestAnimationFrame))
    .then(() => scheduler.postTask(() => performance.now(), { priority: "user-blocking" }));
  const key = new Promise((resolve) =>
    addEventListener("keydown", (down) => resolve(down.timeStamp), { once: true, capture: true }));
  window.times = Promise.all([key, drawn, changed("#verdict")])
    .then(([start, ...ends]) => ends.map((end) => (end - start) / 1000));
}"""


# Seconds from the next key until a frame with the pinned answer is drawn.
_WATCH_ANSWER = """() => {
  const key = new Promise((resolve) =>
    addEventListener("keydown", (down) => resolve(down.timeStamp), { once: true, capture: true }));
  const drawn = new Promise((resolve) =>
    new MutationObserver((_, self) => (self.disconnect(), resolve()))
      .observe(document.querySelector(".pinned [role=status]"), { childList: true }))
    .then(() => new Promise(requestAnimationFrame))
    .then(() => scheduler.postTask(() => performance.now(), { priority: "user-blocking" }));
  window.time = Promise.all([key, drawn]).then(([start, end]) => (end - start) / 1000);
}"""


def _slide(page: Page) -> list[float]:
    """Moves each slider of the D6 `move` up by a step, once the charts have caught up."""
    page.get_by_role("tab", name="Odds").click()
    page.locator("#odds").get_by_label("Rule").select_option("move")
    page.locator("#odds").get_by_label("Show").select_option("outcome")
    page.get_by_role("button", name="Pin", exact=True).click()
    page.locator("#balance").get_by_label("Formula").fill("average(distance or else 0 m)")
    page.wait_for_selector("#balance[aria-busy=false] .levers:not([inert]) li", timeout=120_000)
    times = []
    for slider in page.get_by_role("slider").all():
        slider.focus()
        page.wait_for_selector("#balance .past", state="detached", timeout=120_000)
        page.evaluate(_WATCH_ANSWER)
        page.keyboard.press("End" if slider.get_attribute("max") == "1" else "ArrowRight")
        if page.locator(".levers .moved").count():
            times.append(page.evaluate("window.time"))
            page.get_by_role("button", name="Reset").click()
    return times


def build_page(out: Path) -> Path:
    """What `make playground` does, once it has fetched its packages."""
    tsx = _SOURCE / "node_modules" / ".bin" / "tsx"
    subprocess.check_output([tsx, _SOURCE / "build.ts", sys.executable, out])
    return out


def _settle(page: Page) -> None:
    page.wait_for_selector("#see[aria-busy=false]", timeout=120_000)


def _press(page: Page, key: str, verdict: str) -> list[float]:
    page.evaluate(_WATCH)
    page.keyboard.press(key)
    times: list[float] = page.evaluate("window.times")
    assert page.inner_text("#verdict") == verdict
    return times


def _fill_store(page: Page, text: str) -> None:
    """As games of format 1, which every release opens."""
    game = {"title": "Another", "files": {"other.rules": text}, "open": "other.rules"}
    stored = {f"rules-dsl/game/{number}": json.dumps(game) for number in range(_GAMES - 1)}
    page.evaluate("(stored) => Object.assign(localStorage, stored)", stored)
    page.reload()


def rows() -> list[Row]:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        file, designer = build_page(Path(folder) / "playground.html"), Designer(Path(folder))
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        ).new_page(offline=True)
        start = perf_counter()
        page.goto(file.as_uri(), wait_until="commit")
        page.frame_locator("#sheet iframe").locator("h1").wait_for()
        shown = perf_counter() - start
        _settle(page)
        booted = perf_counter() - start

        _fill_store(page, designer.path.read_text("utf-8"))
        page.get_by_role("button", name="Games").click()
        page.get_by_role("button", name="An empty game").click()
        page.set_input_files("#picker", designer.path)
        page.get_by_role("button", name=designer.path.name).wait_for()
        page.click("#editor .cm-content")
        page.keyboard.press("Control+End")
        page.keyboard.press("ArrowLeft")
        letters, keys, native = [], [], []
        for _ in range(_ROUNDS):
            _settle(page)
            designer.edit()
            start = perf_counter()
            designer.recheck()
            native.append(perf_counter() - start)
            letter, key = _press(page, "7", "No mistakes")
            letters.append(letter)
            keys.append(key)
        _settle(page)
        slides = _slide(page)
        size = file.stat().st_size / 1e6
    key, check = median(keys), median(native)
    return [
        Row(
            "Playground: from a key in `d6_vehicles` to its diagnostics",
            f"{duration(key)} (first key {duration(keys[0])})",
            f"native re-check {duration(check)} (first {duration(native[0])})",
            at_most(3, key / check),
        ),
        Row(
            f"Playground: from a slider to the pinned answer, over {len(slides)} figures",
            f"{duration(median(slides))} (worst {duration(max(slides))})",
            f"a key's diagnostics {duration(key)}",
            at_most(1, median(slides) / key, max(slides) / key),
        ),
        Row(
            f"Playground: from a key to the frame with its letter, with {_GAMES} games stored",
            duration(median(letters)),
        ),
        Row(
            f"Playground: loading {size:.1f} MB, to the first sheet and to the first build",
            f"{duration(shown)}, {duration(booted)}",
        ),
    ]
