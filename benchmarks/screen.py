"""The size of the D6 screen, and how soon it answers a tap on a slowed processor."""

import os
import shutil
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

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


def rows() -> list[Row]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        ).new_page(offline=True, viewport={"width": 360, "height": 740})
        page.goto(_SCREEN.as_uri())
        form = page.locator("[data-form]").first
        form.scroll_into_view_if_needed()
        for choice in ("High Speed", "Difficult"):
            form.get_by_role("radio", name=choice, exact=True).check()
        form.locator(".chances[aria-busy=false]").wait_for()
        devtools = page.context.new_cdp_session(page)
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": _SLOWDOWN})
        roll = form.get_by_role("button", name="Roll", exact=True)
        taps: list[float] = [roll.evaluate(_TAP) for _ in range(_ROUNDS)]
        assert form.locator(".leads").is_visible()
    size, tap = _SCREEN.stat().st_size, median(taps)
    return [
        Row(
            "The D6 screen: its size",
            f"{size / 1000:.0f} kB",
            "200 kB",
            at_most(1, size / _MOST_BYTES),
        ),
        Row(
            f"The D6 screen: from a tap to the drawn result, on a processor slowed {_SLOWDOWN}×",
            f"{duration(tap)} (first tap {duration(taps[0])})",
            duration(_AT_ONCE),
            at_most(1, tap / _AT_ONCE, taps[0] / _AT_ONCE),
        ),
    ]
