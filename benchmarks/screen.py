"""The size of the D6 screen, and how soon a screen answers a tap on a slowed processor."""

import os
import shutil
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.table import Row, at_most, duration

_SCREEN = Path(__file__).parent.parent / "generated" / "d6_vehicles.html"
_ROUNDS, _SLOWDOWN = 21, 4
_MEMBERS, _LOGGED = 30, 1000
_BETWEEN_TAPS = 300  # in milliseconds, for a quick hand
_MOST_BYTES = 250_000
_AT_ONCE = 0.1  # in seconds: the longest wait that does not feel like one

# Seconds from a click until the frame that shows its result has been drawn.
_TAP = """(button) => new Promise((resolve) => {
  const start = performance.now();
  button.click();
  requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
})"""

# Copies of the one roll that the log has.
_FILL_THE_LOG = """(count) => {
  const [key] = Object.keys(localStorage).filter((each) => each.includes(" roll "));
  for (let at = 1; at < count; at++) localStorage.setItem(key + at, localStorage.getItem(key));
}"""


def _taps(browser: Browser, slowdown: int) -> tuple[list[float], list[float]]:
    """On a fresh page, the seconds of each tap: by the clock, and of the main thread's work."""
    page = browser.new_page(offline=True, viewport={"width": 360, "height": 740})
    page.goto(_SCREEN.as_uri())
    form = page.locator("[data-form]").first
    form.scroll_into_view_if_needed()
    form.locator(".chances[aria-busy=false]").wait_for()
    roll = form.get_by_role("button", name="Roll", exact=True).element_handle()
    devtools = page.context.new_cdp_session(page)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def worked() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

    waits, work = [], []
    for _ in range(_ROUNDS):
        before = worked()
        waits.append(roll.evaluate(_TAP))
        work.append(worked() - before)
    assert form.locator(".throw").first.is_visible()
    page.close()
    return waits, work


def _evening(browser: Browser, roster: int, logged: int) -> Page:
    """The Lantern Road, freshly loaded, with a party of four in its brawl."""
    page = browser.new_page(offline=True, viewport={"width": 360, "height": 740})
    page.goto(_SCREEN.with_stem("lantern_road").as_uri())
    _button(page, "Roster").click()
    for number in range(roster):
        page.locator(".adder input").fill(f"Hero {number}")
        page.locator(".adder button").click()
    _button(page, "Close").click()
    brawl = page.locator("[data-form=brawl]")
    for number in range(4):
        if number > 1:
            _button(brawl, "Add to Heroes").click()
            _button(brawl, "Add to Rivals").click()
        brawl.get_by_role("combobox", name=f"Heroes {number + 1}").select_option(f"Hero {number}")
    _button(brawl, "Roll").click()
    page.wait_for_timeout(500)
    page.evaluate(_FILL_THE_LOG, logged)
    page.reload()
    brawl.scroll_into_view_if_needed()
    brawl.locator(".chances[aria-busy=false]").wait_for()
    return page


def _button(within: Page | Locator, name: str) -> Locator:
    return within.get_by_role("button", name=name, exact=True)


def _evening_taps(page: Page, rounds: int) -> dict[str, list[float]]:
    devtools = page.context.new_cdp_session(page)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": _SLOWDOWN})
    brawl, waits = page.locator("[data-form=brawl]"), dict[str, list[float]]()

    def tap(name: str, button: Locator) -> None:
        page.wait_for_timeout(_BETWEEN_TAPS)
        waits.setdefault(name, []).append(button.evaluate(_TAP))
        page.locator(".chances[aria-busy=true]").first.wait_for(state="detached")

    for _ in range(rounds):
        tap("Roll", _button(brawl, "Roll"))
        for name in "Apply", "Undo":
            tap(name, brawl.locator(".offer button").first)
        for name in "Log", "Roster":
            tap(name, page.locator(".bar button", has_text=name))
            _button(page, "Close").click()
    return waits


def _with_first(taps: list[float]) -> str:
    return f"{duration(median(taps))} (first tap {duration(taps[0])})"


def rows() -> list[Row]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        )
        (_, work), (waits, _) = _taps(browser, 1), _taps(browser, _SLOWDOWN)
        evening = _evening_taps(_evening(browser, _MEMBERS, _LOGGED), _ROUNDS // 3)
    size = _SCREEN.stat().st_size
    return [
        Row(
            "The D6 screen: its size",
            f"{size / 1000:.0f} kB",
            f"{_MOST_BYTES // 1000} kB",
            at_most(1, size / _MOST_BYTES),
        ),
        Row(
            f"From a tap on it to the drawn result, on a processor slowed {_SLOWDOWN}×",
            _with_first(waits),
            duration(_AT_ONCE),
            at_most(1, median(waits) / _AT_ONCE, waits[0] / _AT_ONCE),
        ),
        Row("The processor time of a tap, at full speed", _with_first(work)),
        *(
            Row(
                f"{name} in a brawl, so slowed, with a roster of {_MEMBERS} and {_LOGGED:,} rolls",
                _with_first(taps),
                duration(_AT_ONCE),
                at_most(1, median(taps) / _AT_ONCE, taps[0] / _AT_ONCE),
            )
            for name, taps in evening.items()
        ),
    ]
