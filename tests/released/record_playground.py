"""Records what the playground of commit 36ebefc stores, and a link that it makes:

    git worktree add ../released 36ebefc && make -C ../released playground
    .venv/bin/python tests/released/record_playground.py ../released/dist/playground.html

`tests/playground/test_storage.py` opens them in today's page.
"""

import json
import os
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright


def opened(context):
    page = context.new_page()
    page.add_init_script("if (window === top) Worker = class { postMessage() {} }")
    page.goto(Path(sys.argv[1]).resolve().as_uri())
    return page


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def append(page, text):
    page.get_by_role("textbox", name="Rules").focus()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


def ask_for(page, label):
    page.click("[popovertarget=file-menu]")
    click(page, label)


def answer(page, name):
    page.get_by_role("textbox", name="Name").fill(name)
    page.keyboard.press("Enter")


def link(page):
    click(page, "Share")
    address = page.get_by_role("textbox", name="Link").input_value()
    click(page, "Cancel")
    return "#" + address.partition("#")[2]


with sync_playwright() as playwright:
    context = playwright.chromium.launch(
        executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
    ).new_context()
    one = opened(context)
    append(one, "# Würfel 🎲, 骰子\n")
    for kind, name in ("New part", "gear"), ("New house rules", "Winter rules"):
        ask_for(one, kind)
        answer(one, name)
        append(one, f"# in {name}\n")
    links = [link(one)]

    # Two tabs rename one file. That left `open` naming no file, and the game out of the list.
    click(one, "Games")
    click(one, "An empty game")
    append(one, "# hidden\n")
    two = opened(context)
    ask_for(two, "Rename")
    ask_for(one, "Rename")
    answer(one, "first")
    two.locator("#files").get_by_text("first.rules").wait_for()
    answer(two, "second")
    links.append(link(two))
    recorded = {"stored": two.evaluate("({ ...localStorage })"), "links": links}
    text = json.dumps(recorded, indent=1, ensure_ascii=False) + "\n"
    Path(__file__).with_name("playground.json").write_text(text, "utf-8")
