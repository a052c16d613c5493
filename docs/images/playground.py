"""Draws playground.png, the playground as it opens. Needs `make playground` first, and chromium."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

HERE = Path(__file__).resolve().parent

with sync_playwright() as playwright:
    page = playwright.chromium.launch(
        executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
    ).new_page(viewport={"width": 1280, "height": 730})
    page.goto((HERE.parent.parent / "dist" / "playground.html").as_uri())
    page.wait_for_selector("#see[aria-busy=false]")
    page.screenshot(path=HERE / "playground.png")
