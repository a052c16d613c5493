"""What the released playground stored, and a browser that is full or stores nothing."""

import json

import pytest
from playwright.sync_api import expect
from support import ROOT

pytestmark = pytest.mark.xdist_group("playground")

RELEASED = json.loads((ROOT / "tests" / "released" / "playground.json").read_text("utf-8"))
GAMES = sorted(map(json.loads, RELEASED["stored"].values()), key=lambda game: game["changed"])
TEXTS = {game["title"]: game["files"] for game in GAMES}

NO_DATABASE = "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') }"
NO_JOURNAL = (
    "if (window === top) Object.defineProperty(window, 'localStorage', { get() { throw 0 } })"
)
# As a full disk does it: the write is taken, and the whole transaction fails later.
FULL_DATABASE = """const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (...given) {
    const request = put.apply(this, given);
    if (this.name === "games") request.addEventListener("success", () => this.transaction.abort());
    return request;
  }; 0"""
FILL_JOURNAL = """for (let size = 2 ** 22, at = 0; size >= 1; ) {
  try { localStorage.setItem(`filler ${at++}`, "x".repeat(size)) } catch { size /= 2 }
}"""


@pytest.fixture
def released(new_tab):
    tab = new_tab()
    tab.page.evaluate("(stored) => Object.assign(localStorage, stored)", RELEASED["stored"])
    tab.page.close()


def test_released_games_open_whole_and_once_even_the_hidden_one(released, new_tab):
    assert [game["open"] in game["files"] for game in GAMES] == [True, False]
    one, two = new_tab(), new_tab()
    one.has_files("first.rules")
    one.append("# one\n")
    two.sees("#editor", "# hidden# one")
    one.page.keyboard.press("Control+z")
    one.wait_for_database()
    one.reload()
    assert one.texts() == two.texts() == TEXTS and len(one.games()) == 2
    one.choose("My Game")
    one.has_open("Winter rules.rules")


def test_released_links_open_whole(new_tab):
    tab = new_tab()
    for link, game in zip(RELEASED["links"], GAMES, strict=True):
        tab.page.goto(tab.address + link)
        tab.has_files(*game["files"])
        for name, text in game["files"].items():
            tab.turn_to(name)
            assert tab.text() == text


@pytest.mark.parametrize("refusal", [NO_DATABASE, FULL_DATABASE], ids=["refused", "full"])
def test_released_games_stay_where_they_are_until_the_database_has_them(released, new_tab, refusal):
    tab = new_tab(first=refusal)
    tab.append("# more\n")
    tab.sees("#unsaved:visible", "will not store your work")
    assert tab.page.evaluate("({ ...localStorage })").items() >= RELEASED["stored"].items()
    tab.page.close()
    hidden = {"first.rules": GAMES[1]["files"]["first.rules"] + "# more\n"}
    assert new_tab().texts() == TEXTS | {GAMES[1]["title"]: hidden}


def test_an_entry_that_cannot_be_read_is_left_alone(new_tab):
    tab, damaged = new_tab(), {"rules-dsl/game/1": '{"title": "Cut', "rules-dsl/change/1": "[]"}
    tab.page.evaluate("(stored) => Object.assign(localStorage, stored)", damaged)
    tab.reload()
    tab.append("# mine")
    assert list(tab.texts()) == ["My Game"]
    assert tab.page.evaluate("({ ...localStorage })").items() >= damaged.items()


def test_a_full_store_keeps_what_it_had_and_the_backup_has_the_rest(new_tab):
    tab = new_tab()
    tab.append("# stored in good time\n")
    tab.wait_for_database()
    before = tab.texts()
    tab.page.evaluate(FULL_DATABASE)
    tab.page.evaluate(FILL_JOURNAL)
    tab.editor.press("Control+a")
    tab.page.keyboard.insert_text("# too late")
    tab.sees("#saving", "Not saved")
    with tab.page.expect_download() as download:
        tab.click("Download a backup")
    backup = download.value.path().read_text("utf-8")
    assert "# too late" in backup and "# stored in good time" in backup
    with tab.page.expect_event("dialog") as question:
        tab.page.close(run_before_unload=True)
    question.value.accept()
    assert new_tab().texts() == before


def test_a_store_that_has_room_again_takes_all_that_it_refused(new_tab):
    tab = new_tab()
    tab.page.evaluate("kept = IDBObjectStore.prototype.put; 0")
    tab.page.evaluate(FULL_DATABASE)
    tab.page.evaluate(FILL_JOURNAL)
    tab.append("# refused\n")
    tab.sees("#saving", "Not saved")
    tab.page.evaluate("IDBObjectStore.prototype.put = kept; 0")
    tab.append("# taken\n")
    tab.sees("#saving", "Saved in this browser")
    expect(tab.page.locator("#unsaved")).to_be_hidden()
    tab.reload()
    assert tab.text().endswith("# refused\n# taken\n")


def test_either_store_is_enough_and_without_both_the_page_says_so(new_tab):
    tab = new_tab(first=NO_JOURNAL)
    tab.append("# mine\n")
    tab.sees("#saving", "Saved in this browser")
    tab.page.close()

    tab = new_tab(first=f"{NO_JOURNAL}; {NO_DATABASE}")
    tab.append("# unsaved\n")
    tab.sees("#unsaved:visible", "will not store your work")
    assert tab.text().endswith("success\n# unsaved\n")
    tab.sees("#unread:visible", "your saved games may be out of sight")
    tab.page.close()
    assert new_tab().text().endswith("success\n# mine\n")


def test_the_page_leaves_local_storage_alone_until_the_browser_has_answered(new_tab):
    """See `playground/src/main.ts`. The fault itself shows only in a few loads of a hundred."""
    watching = """if (window === top) {
      events = [];
      const [real, { open }] = [Object.getOwnPropertyDescriptor(window, "localStorage"), indexedDB];
      const get = () => (events.push("asked"), real.get.call(window));
      Object.defineProperty(window, "localStorage", { get });
      indexedDB.open = (...given) => {
        const request = open.apply(indexedDB, given);
        request.addEventListener("success", () => events.push("answered"));
        return request;
      };
    }"""
    assert new_tab(first=watching).page.evaluate("events")[:2] == ["answered", "asked"]
