"""Debian's Firefox and WebKit behind one small interface. Playwright drives only its own builds."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from marionette_driver.errors import MarionetteException
from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.common import WebDriverException

ENTER, CONTROL_END = "\ue007", "\ue009\ue010"
PATIENCE = 120

_FIND = """const [selector, words] = arguments;
const found = [...document.querySelectorAll(selector)].find(
  (each) => each.getClientRects().length && (each.innerText ?? "").includes(words));
found?.scrollIntoView({ block: "center" });
return found;"""


class Tab:
    """Each step names an element by a CSS selector and some of its words, and waits for it."""

    def __init__(self, driver, go_to, turn_to_frame):
        self.driver, self.open, self._turn_to_frame = driver, go_to, turn_to_frame

    def reload(self):
        """As a new visit would. The driver's own way is a forced one, past any service worker."""
        address = self.run("return location.href")
        self.open("about:blank")
        self.open(address)

    def run(self, script, *arguments):
        """The value that the script returns, or that its promise comes to."""
        if isinstance(self.driver, Marionette):
            return self.driver.execute_script(script, arguments, sandbox=None)
        return self.driver.execute_script(script, *arguments)

    def sees(self, selector, words=""):
        self._with(selector, words, lambda element: None)

    def click(self, selector, words=""):
        self._with(selector, words, lambda element: element.click())

    def type(self, selector, keys):
        self._with(selector, "", lambda element: element.send_keys(keys))

    def fill(self, selector, keys):
        self._with(selector, "", lambda element: element.clear())
        self.type(selector, keys)

    @contextmanager
    def inside(self, selector):
        self._with(selector, "", self._turn_to_frame)
        try:
            yield
        finally:
            self._turn_to_frame(None)

    def _with(self, selector, words, act):
        """Tries again if the page draws the element anew, or moves it from under the pointer."""
        deadline, fault = time.monotonic() + PATIENCE, None
        while time.monotonic() < deadline:
            try:
                if element := self.run(_FIND, selector, words):
                    return act(element)
            except (MarionetteException, WebDriverException) as error:
                fault = error
            time.sleep(0.1)
        page = self.run("return document.body.innerText")
        raise AssertionError(f"no `{selector}` with “{words}” in:\n{page}") from fault


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(
        f"needs `{names[0]}` on PATH"
    )


@contextmanager
def firefox(folder):
    program = _program("firefox-esr", "firefox")
    driver = Marionette(
        bin=program, app="fxdesktop", port=0, headless=True, gecko_log=str(folder / "firefox.log")
    )
    try:
        driver.start_session()
        yield Tab(driver, driver.navigate, driver.switch_to_frame)
    finally:
        driver.cleanup()


@contextmanager
def webkit(folder):
    program = _program("WebKitWebDriver")
    with _display() as display:
        settings = {f"XDG_{kind}_HOME": str(folder) for kind in ("CACHE", "CONFIG", "DATA")}
        # With no graphics card, compositing takes as much of the processor as all the rest.
        settings |= {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        service = webdriver.WebKitGTKService(program, env=os.environ | settings)
        with webdriver.WebKitGTK(service=service) as driver:
            driver.set_window_size(1200, 900)
            yield Tab(driver, driver.get, driver.switch_to.frame)


@contextmanager
def _display():
    """WebKit has no headless mode. Xvfb prints the number of a free display once it is ready."""
    command = [_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()
