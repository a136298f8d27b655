"""Real browsers at the server's pages: fixtures, and ways to press and to check what is on the screen."""

import shutil
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from serving import PATIENCE, Chair, cautious

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}
BLANK = "/static/lost.html"  # a page with no script, from which a test goes on
AWKWARD_NAME = "<img src=x> & 'Zoë'"
OFFERED = "#dock[data-ready], #notice .card, #onward button"  # something is there to press
NO_NETWORK = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="module")
def browser(playwright):
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert program, "These tests need Chromium on PATH."
    return playwright.chromium.launch(executable_path=program, args=[*NO_NETWORK, "--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if a script does, or if the page asks anything of another host.

    On a `frozen` page time passes only by `page.clock.run_for`, which `wait_for` and `settle` call.
    """
    contexts, faults = [], []

    def open_page(server, path, device=DESKTOP, pace="instant", frozen=False):
        root = str(server.base_url)
        contexts.append(browser.new_context(base_url=root, reduced_motion="reduce", **device))
        contexts[-1].add_init_script(f"localStorage['chicken.options'] ??= JSON.stringify({{pace: '{pace}'}})")
        page = contexts[-1].new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(root) or faults.append(request.url))
        page.is_frozen, page.has_touch, page.faults = frozen, device.get("has_touch"), faults
        if frozen:
            page.clock.pause_at("2030-01-01T12:00:00")
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def has(page, selector):
    return page.evaluate("selector => Boolean(document.querySelector(selector))", selector)


def wait_for(page, selector):
    """Lets time pass until something matches. The longer that takes, the more of it is real, for the server's sake."""
    for tries in range(2 * PATIENCE):
        if has(page, selector):
            return
        assert not page.faults
        time.sleep(min(0.002 * tries**2, 0.5) if page.is_frozen else min(0.02 * tries, 0.5))
        if page.is_frozen:
            page.clock.run_for(850)
    raise AssertionError(f"Nothing came to match {selector}.")


def settle(page):
    """Waits until something can be pressed."""
    wait_for(page, f"[data-settled] :is({OFFERED})")


def middle_of(page, selector):
    box = page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap(page, spot):
    """A real tap or click, which lands on whatever is on top and misses what is off the screen."""
    (page.touchscreen.tap if page.has_touch else page.mouse.click)(*spot)


def press(page, selector):
    tap(page, middle_of(page, selector))


def chair_at(server, page):
    return Chair(server, page.evaluate("location.pathname").split("/")[2])


def tile_in(move):
    return "-".join(sorted(move.removeprefix("play ").split("-"), key=int, reverse=True))


def prepare(page, choices, moves):
    """Picks the dice or the tile for `moves`, and returns the selector of the control that then makes them."""
    first, *then = moves
    verb, _, what = first.partition(" ")
    if verb == "keep":
        for face in what.split() * (len(choices) > 1):  # an only keep is picked already
            press(page, f".thrown[value='{face}'][aria-pressed=false]")
        return f"#controls [value={then[0] if then else 'bust'}]"
    if verb == "play":
        tile = f".in-hand[value='{tile_in(first)}']"
        if sum(tile_in(choice["move"]) == tile_in(first) for choice in choices) == 1:
            return tile
        press(page, tile)
        settle(page)
    return f"#dock button[value='{first}']"


def by_pointer(page, choices):
    press(page, prepare(page, choices, cautious(choices)))


def play_to_the_end(server, page, move=by_pointer):
    """Returns the headings of the cards that came up on the way."""
    headings = []
    while True:
        settle(page)
        if has(page, "#dock[data-ready]"):
            move(page, chair_at(server, page).look()["choices"])
            continue
        headings.append(page.inner_text("#headline"))
        if has(page, "#notice .moves"):
            return headings
        page.keyboard.press("Enter")


def assert_fits_sideways(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def assert_accessible(page):
    """All of axe-core's usual rules. It needs its timers, so a frozen page's time runs from here on."""
    if page.is_frozen:
        page.clock.resume()
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()
