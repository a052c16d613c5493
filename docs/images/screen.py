"""Draws screen.png: three views of the D6 screen on a phone. Run it after `make`."""

import os
import shutil
from base64 import b64encode
from pathlib import Path

from playwright.sync_api import sync_playwright

HERE = Path(__file__).resolve().parent
SCREEN = HERE.parent.parent / "generated" / "d6_vehicles.html"

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
    )
    phone = browser.new_page(viewport={"width": 390, "height": 780}, reduced_motion="reduce")
    phone.goto(SCREEN.as_uri())
    form = phone.locator("[data-form]").first
    phone.get_by_role("button", name="Play", exact=True).click()
    for choice in ("High Speed", "Difficult"):
        form.get_by_role("radio", name=choice, exact=True).check()
    form.locator(".chances[aria-busy=false]").wait_for()
    views = [phone.screenshot()]
    phone.evaluate("let n = 0; Math.random = () => [0.9, 0.2, 0.7, 0.4, 0.55, 0.55][n++ % 6]; 0")
    form.get_by_role("button", name="Roll", exact=True).click()
    views.append(phone.screenshot())
    form.locator(".used button").last.click()
    views.append(phone.screenshot())

    board = browser.new_page(viewport={"width": 1218, "height": 804})
    images = "".join(f'<img src="data:image/png;base64,{b64encode(v).decode()}">' for v in views)
    board.set_content(f'<body style="display:flex;gap:12px;margin:12px;background:#889">{images}')
    board.screenshot(path=HERE / "screen.png")
