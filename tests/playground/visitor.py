"""Does in the playground what a designer would."""

import base64
import json
import zlib

from playwright.sync_api import expect

PATIENCE = 90_000


class Visitor:
    """One tab. Without `boots`, its workers never answer, as if Python were slow to start."""

    def __init__(self, context, file, boots=True):
        self.page, self.address = context.new_page(), file.as_uri()
        self.page.set_default_timeout(PATIENCE)
        self.requests, self.errors = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        if not boots:
            self.page.add_init_script("if (window === top) Worker = class { postMessage() {} }")
        self.page.goto(self.address)
        self.editor = self.page.get_by_role("textbox", name="Rules")
        self.sheet = self.page.frame_locator("#sheet iframe:not(.loading)").locator("body")

    def link_to(self, files):
        game = {"title": "Shared", "files": files, "open": next(iter(files))}
        packed = zlib.compress(json.dumps(game).encode(), wbits=-15)
        return f"{self.address}#game={base64.urlsafe_b64encode(packed).decode()}"

    def start(self, text):
        self.page.goto(self.link_to({"game.rules": text}))
        expect(self.editor).to_contain_text(text.partition("\n")[0])
        self.settle()

    def settle(self):
        self.page.wait_for_selector("#see[aria-busy=false]")

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text, timeout=PATIENCE)

    def sheet_shows(self, text):
        expect(self.sheet).to_contain_text(text, timeout=PATIENCE)

    def go_to_end(self):
        self.editor.focus()
        self.page.keyboard.press("Control+End")

    def append(self, text):
        self.go_to_end()
        self.page.keyboard.insert_text(text)

    def paste(self, text):
        self.go_to_end()
        self.editor.evaluate(
            """(editor, text) => {
              const clipboardData = new DataTransfer();
              clipboardData.setData("text/plain", text);
              editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
            }""",
            text,
        )

    def drop(self, name, text):
        self.editor.evaluate(
            """(editor, [name, text]) => {
              const dataTransfer = new DataTransfer();
              dataTransfer.items.add(new File([text], name));
              editor.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
            }""",
            [name, text],
        )

    def download(self, label):
        self.page.click("[popovertarget=downloads]")
        with self.page.expect_download() as download:
            self.click(label)
        return download.value.path()

    def text(self):
        return self.download("This rule file").read_text("utf-8")

    def outside_requests(self):
        return [
            url for url in self.requests if not url.startswith((self.address, "data:", "blob:"))
        ]
