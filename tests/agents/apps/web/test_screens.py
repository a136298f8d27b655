"""Every control can be seen and tapped, on screens of every shape, and axe-core passes every page."""

import re

import pytest
from playwright.sync_api import expect

from browsing import PHONE, assert_accessible, assert_fits_sideways, has, press, settle
from chicken_agents.apps.web import coaching
from serving import new_game

LONG_NAME = "W" * 40
GUESS = "Your rival probably holds 6-3 (82%), 5-0 (71%), 4-1 (66%), and has no 4 (88%)."
SIZES = [
    *[(320, 568), (375, 553), (390, 844), (768, 1024)],
    *[(568, 320), (667, 375), (750, 342), (915, 356)],
    *[(900, 520), (1280, 620), (1280, 800), (1920, 1080)],
]
# What is wrong with each match of a selector: none of it may be off the screen, or under anything else.
OUT_OF_REACH = """([selector, mayScroll]) => [...document.querySelectorAll(selector)].flatMap((node) => {
  if (!node.checkVisibility()) return node.matches("#open-side, #ask-hint, .close, li:nth-child(4)") ? [] : "hidden";
  if (mayScroll && node.closest(mayScroll)) node.scrollIntoView({ block: "nearest", inline: "nearest" });
  const { left, top, width, height } = node.getBoundingClientRect();
  const spots = [[0.5, 0.5], [0.5, 0.1], [0.5, 0.9], [0.1, 0.5], [0.9, 0.5]];
  const isOnTop = spots.every(([x, y]) => node.contains(document.elementFromPoint(left + x * width, top + y * height)));
  const isTooSmall = node.matches("button, a") && Math.min(width, height) < 24;
  const box = [left, top, width, height].map(Math.round);
  return isOnTop && !isTooSmall ? [] : `${node.outerHTML.slice(0, 90)} at ${box}`;
})"""
SCROLLS = "document.documentElement.scrollWidth > innerWidth || document.documentElement.scrollHeight > innerHeight"
CONTROLS = ".bar :is(a, button), #dock button, #felt button, .way, #players :is(.score, .standing small), #prompt"


def sweep(page, selector, may_scroll=None):
    faults = {}
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        found = page.evaluate(OUT_OF_REACH, [selector, may_scroll])
        if page.evaluate(SCROLLS):
            found.append("the page scrolls")
        faults |= {(width, height): found[:3]} if found else {}
    assert not faults


def at_a_choice(server, visit, game, seats, rules, least=2, **more):
    while True:
        (ann,) = new_game(server, game, [LONG_NAME, *["@novice"] * (seats - 1)], rules, **more)
        news = ann.play(1)
        while not news["over"] and (len(news["choices"]) < least or news["choices"][0]["move"] == "roll"):
            news = ann.play(1)
        if not news["over"]:
            page = visit(server, f"/seat/{ann.token}", {"viewport": PHONE["viewport"], "has_touch": True})
            settle(page)
            return ann, page


@pytest.mark.parametrize("seats", [2, 3, 5, 8])
def test_dice_are_in_reach(server, visit, seats):
    ann, page = at_a_choice(server, visit, "dice", seats, {"dice": 6, "opening": 300}, extras=["shots"])
    page.keyboard.press("a")
    sweep(page, CONTROLS + ", .pot")
    page.set_viewport_size({"width": 667, "height": 375})
    made = ann.look()["made"]
    press(page, "[value=roll]")
    assert ann.get("/news", after=made, wait=20).json()["made"] > made


@pytest.mark.parametrize(
    ("seats", "hand", "may_scroll"), [(2, 67, ".rack"), (4, 7, None), (6, 19, None), (8, 14, None)]
)
def test_tiles_are_in_reach(server, visit, seats, hand, may_scroll):
    _, page = at_a_choice(
        server, visit, "chickenfoot", seats, {"max_pip": 15, "hand_size": hand, "opening_double": "set_out"}
    )
    sweep(page, CONTROLS, may_scroll)
    page.set_viewport_size({"width": 320, "height": 568})
    expect(page.locator("#controls")).to_have_attribute("data-more", re.compile("." if may_scroll else "^$"))


@pytest.mark.parametrize("game", ["dice", "chickenfoot"])
def test_a_hint_covers_and_moves_nothing_that_it_is_about(server, visit, monkeypatch, game):
    guess, hint = GUESS if game == "chickenfoot" else None, coaching.hint
    monkeypatch.setattr(coaching, "hint", lambda *given, **named: hint(*given, **named) | {"guess": guess})
    _, page = at_a_choice(server, visit, game, 2, None, least=4)
    felt = page.locator("#felt").bounding_box()
    page.get_by_role("button", name="Hint").click()
    expect(page.locator("#hint li").first).to_be_visible()
    assert page.locator("#felt").bounding_box() == felt
    settle(page)
    sweep(page, "#felt, #dock button, #felt button, #hint :is(li, button, p)")
    assert page.locator(".guess").all_inner_texts() == [guess] * bool(guess)
    assert_accessible(page)


def test_the_last_card_and_the_scorecard_show_all_eight_seats(server, visit):
    seats, rules = [LONG_NAME, *["@novice"] * 7], {"max_pip": 9, "hand_size": 3, "rounds": 1}
    while True:  # until the long name is in the headline
        (ann,) = new_game(server, "chickenfoot", seats, rules)
        if ann.play()["frames"][-1]["view"]["winners"] == [0]:
            break
    page = visit(server, f"/seat/{ann.token}")
    settle(page)
    sweep(page, "#notice :is(a, button, tr)", ".scroll")
    assert_accessible(page)
    press(page, "#notice .quiet")
    sweep(page, CONTROLS + ", #dock a")
    for width, height in (320, 568), (750, 342), (1280, 800):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("innerWidth < 900 ? side.showPopover() : side.hidePopover()")
        assert page.evaluate(OUT_OF_REACH, ["#scorecard td", None]) == []
    page.goto(f"/seat/{ann.token}/coach")
    expect(page.locator("#hands")).not_to_be_empty()
    page.set_viewport_size({"width": 320, "height": 568})
    assert_fits_sideways(page)
    assert_accessible(page)


def test_the_lobby_its_dialogs_and_the_dead_end_are_accessible(server, visit):
    page = visit(server, "/", {"viewport": {"width": 320, "height": 568}})
    page.get_by_label("Seat 2", exact=True).select_option("")
    page.get_by_label("Seat 2: name").fill(LONG_NAME)
    page.get_by_text("House rules").click()
    page.get_by_role("button", name="How to play").click()
    expect(page.locator(".scoring")).to_be_visible()
    assert_accessible(page)
    page.keyboard.press("Escape")
    for step in ("Start the game", "Take turns on this screen", "Options", None):
        assert_fits_sideways(page)
        assert_accessible(page)
        if step:
            page.get_by_text(step, exact=True).click()
            page.wait_for_selector("#links .qr path, [data-settled] #dock[data-ready]", state="attached")
    assert has(page, "dialog")
    page.goto("/seat/")
    assert page.inner_text("h1") == "This link leads nowhere"
    assert_accessible(page)
