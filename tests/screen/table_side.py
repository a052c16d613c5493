"""A GM's hands on the screen: the few things that the tests do to a page."""

import re
from functools import cache
from pathlib import Path

from support import ROOT, built

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
GENERATED = ROOT / "generated"
# Every die shows its highest face.
LOADED_DICE = "Math.random = () => 0.999"

_COLOUR_RULES = ["color-contrast", "link-in-text-block"]
_UNFOLD = """(within) => {
  for (let shut; (shut = within.querySelector("details:not([open]) > summary")); ) shut.click();
}"""


@cache
def road():
    return built((Path(__file__).parent / "road.rules").read_text("utf-8"))["game.html"]


def form(page, rule):
    return page.locator(f"[data-form={rule}]")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).tap()


def fill_in(card, **texts):
    for label, text in texts.items():
        card.get_by_role("textbox", name=label, exact=True).fill(text)


def unfold(within):
    within.evaluate(_UNFOLD)


def throw(card, *shown):
    """Plays with real dice, and gives what the screen asked for."""
    # By key, since an estimate that comes in can move the button from under a tap.
    card.get_by_role("button", name="Real dice", exact=True).press("Enter")
    asked = []
    for text in shown:
        asked.append(card.locator(".ask").inner_text())
        card.page.keyboard.type(f"{text}\n")
    return asked


def pairs(within, selector):
    terms, details = (within.locator(f"{selector} {tag}").all_inner_texts() for tag in ("dt", "dd"))
    return dict(zip(terms, details, strict=True))


def outcome(card):
    return pairs(card, ".leads")


def steps(card):
    unfold(card.locator(".result"))
    return card.locator(".result .steps").first.inner_text().splitlines()


def story(within):
    within.locator(".story[aria-busy=true]").wait_for(state="detached")
    return within.locator(".story li").all_inner_texts()


def enrol(page, **presets):
    """Adds each to the roster, as a copy of its preset."""
    press(page, "Roster")
    adder = page.get_by_role("form", name="Add a member")
    for name, preset in presets.items():
        adder.get_by_label("Name").fill(name)
        adder.get_by_label("A copy of").select_option(preset)
        press(adder, "Add")
    press(page, "Close")


def roster(page):
    """Each member's figures and any warning, by name."""
    press(page, "Roster")
    rows = [row.splitlines() for row in page.locator("dialog .log summary").all_inner_texts()]
    press(page, "Close")
    return {name: " ".join(rest) for name, *rest in rows}


def pick(card, **labels):
    for name, label in labels.items():
        card.get_by_role("combobox", name=name.replace("_", " "), exact=True).select_option(
            label=label
        )


def come_to(card):
    """Forms that scroll into view get their chances, which moves all that is below them."""
    card.scroll_into_view_if_needed()
    card.page.evaluate("new Promise((go) => requestAnimationFrame(() => setTimeout(go, 50)))")
    card.page.locator(".chances[aria-busy=true]").first.wait_for(state="detached")
    return card


def chances(card):
    """In whole percent, once the trials are over."""
    card.locator(".chances").scroll_into_view_if_needed()
    card.locator(".chances[aria-busy=false]").wait_for()
    return {name: int(re.sub(r"\D", "", text)) for name, text in pairs(card, ".bars").items()}


def lit(page, table):
    return page.locator(f"#card-{table} .lit").all_inner_texts()


def faults_of_access(page, part="html"):
    """What axe-core finds, in light and in dark. The two differ only in their colours."""
    page.evaluate(AXE.read_text("utf-8"))
    found = []
    for scheme, only in (("dark", {"runOnly": _COLOUR_RULES}), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        options = {"resultTypes": ["violations"], **only}
        report = page.evaluate("(given) => axe.run(...given)", [part, options])
        found += [(scheme, v["id"], n["html"]) for v in report["violations"] for n in v["nodes"]]
    return found


@cache
def inn(*changes):
    """The screen of `inn.rules`, with each old text in it changed to the new one that follows."""
    text = (Path(__file__).parent / "inn.rules").read_text("utf-8")
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return built(text)["game.html"]
