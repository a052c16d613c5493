"""Does in the playground what a designer would."""

import base64
import json
import zlib

from playwright.sync_api import expect

from rules_dsl.playground.requests import Server

PATIENCE = 90_000

_SILENT_WORKER = "if (window === top) Worker = class { postMessage() {} }"
# A request waits while it contains one of the texts in `held`.
_NATIVE_WORKER = """if (window === top) {
  held = [];
  Worker = class {
    async postMessage(request) {
      if (typeof request !== "string") return this.onmessage({ data: { ready: true } });
      const isHeld = () => held.some((text) => request.includes(text));
      while (isHeld()) await new Promise((go) => setTimeout(go, 20));
      const data = JSON.parse(await serve(request));
      this.onmessage({ data });
    }
    terminate() { this.onmessage = () => {} }
  };
}"""


class Visitor:
    """One tab. Without `boots`, its workers never answer, as if Python were slow to start.

    Given a `folder`, this process answers for them. The script `first` runs before the page.
    """

    def __init__(self, context, file, boots=True, folder=None, first=""):
        self.page, self.address = context.new_page(), file.as_uri()
        self.page.set_default_timeout(PATIENCE)
        self.requests, self.errors = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.page.add_init_script(first or "0")
        if folder:
            server = Server(str(folder))
            self.page.expose_function("serve", lambda request: server.answer(request))
        if not boots:
            self.page.add_init_script(_NATIVE_WORKER if folder else _SILENT_WORKER)
        self.page.goto(self.address)
        self.editor = self.page.get_by_role("textbox", name="Rules")
        self.sheet = self.page.frame_locator("#sheet iframe:not(.loading)").locator("body")
        self.dialog = self.page.locator("dialog[open]").last
        self.editor.wait_for()

    def reload(self):
        self.page.reload()
        self.editor.wait_for()

    def link_to(self, files):
        game = {"title": "Shared", "files": files, "open": next(iter(files))}
        packed = zlib.compress(json.dumps(game).encode(), wbits=-15)
        return f"{self.address}#game={base64.urlsafe_b64encode(packed).decode()}"

    def start(self, text):
        self.page.goto(self.link_to({"game.rules": text}))
        expect(self.editor).to_contain_text(text.partition("\n")[0])
        self.settle()

    def follow(self, files):
        """Opens a link to these files."""
        self.page.goto(self.link_to(files))
        expect(self.page.locator("#files .tab")).to_have_text(list(files))

    def choose(self, game):
        self.click("Games")
        self.dialog.get_by_role("button", name=game).first.click()

    def from_file_menu(self, label):
        self.page.click("[popovertarget=file-menu]")
        self.page.locator("#file-menu").get_by_role("button", name=label).first.click()

    def answer(self, name):
        self.dialog.get_by_role("textbox").fill(name)
        self.page.keyboard.press("Enter")

    def add_file(self, name, kind="New part"):
        self.from_file_menu(kind)
        self.answer(name)

    def rename_file(self, name):
        self.from_file_menu("Rename")
        self.answer(name)

    def purge(self, name):
        self.from_file_menu("Bin")
        self.click(f"Delete for good: {name}")
        self.dialog.get_by_role("button", name="Delete for good", exact=True).click()
        expect(self.page.get_by_role("button", name=f"Restore {name}")).to_have_count(0)
        self.click("Close")

    def name_game(self, name):
        self.page.click("#name")
        self.answer(name)

    def turn_to(self, name):
        self.page.locator("#files").get_by_role("button", name=name, exact=True).click()

    def has_files(self, *names):
        expect(self.page.locator("#files .tab")).to_have_text(list(names))

    def has_open(self, name):
        expect(self.page.locator("#files [aria-current]")).to_have_text(name)

    def pick(self, files):
        picked = [
            {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
            for name, text in files.items()
        ]
        self.page.set_input_files("#picker", picked)

    def hold(self, *texts):
        self.page.evaluate("(texts) => { held = texts }", texts)

    def wait_for_database(self):
        """Until the journal is empty, and no game of format 1 is left."""
        waiting = "() => Object.keys(localStorage).some((key) => /dsl.(change|game)/.test(key))"
        for _ in range(PATIENCE // 50):
            if not self.page.evaluate(waiting):
                return
            self.page.wait_for_timeout(50)
        raise TimeoutError("the page never saved")

    def games(self):
        """All that a backup holds."""
        return json.loads(self.download("A backup").read_text("utf-8"))["games"]

    def texts(self):
        """Of each game outside the bin, by its name, the files outside the bin."""
        return {
            game["about"]["name"]: {f["name"]: f["text"] for f in game["files"] if not f["binned"]}
            for game in self.games()
            if not game["about"]["binned"]
        }

    def settle(self):
        self.page.wait_for_selector("#see[aria-busy=false]")

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()

    def sees(self, selector, text):
        # The last answer may still stand, and a check of text fails at once on several matches.
        expect(found := self.page.locator(selector)).to_have_count(1, timeout=PATIENCE)
        expect(found).to_contain_text(text, timeout=PATIENCE)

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
