"""The size of the D6 screen, and how soon it answers a tap on a slowed processor."""

import os
import shutil
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks.table import Row, at_most, duration

_SCREEN = Path(__file__).parent.parent / "generated" / "d6_vehicles.html"
_ROUNDS, _SLOWDOWN = 21, 4
_MOST_BYTES = 200_000
_AT_ONCE = 0.1  # in seconds: the longest wait that does not feel like one

# Seconds from a click until the frame that shows its result has been drawn.
_TAP = """(button) => new Promise((resolve) => {
  const start = performance.now();
  button.click();
  requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
})"""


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


def _with_first(taps: list[float]) -> str:
    return f"{duration(median(taps))} (first tap {duration(taps[0])})"


def rows() -> list[Row]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        )
        (_, work), (waits, _) = _taps(browser, 1), _taps(browser, _SLOWDOWN)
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
    ]
