"""Whatever a page was waiting for goes on when the server is back."""

import asyncio
import threading
from contextlib import contextmanager

from playwright.sync_api import expect

from browsing import BLANK, OFFERED, PHONE, has, prepare, press, settle, wait_for
from chicken_agents.apps.web import coaching
from serving import cautious, new_game

BANNER = "#outage:not(:empty)"


@contextmanager
def outage(page, requests="**/api/**"):
    """The page's requests fail until the block ends. By then it must have said so."""
    page.route(requests, lambda route: route.abort())
    yield
    wait_for(page, BANNER)
    page.unroute(requests)
    wait_for(page, "#outage:empty")


def at_a_keep(server, visit):
    while True:
        ann, ben = new_game(server, seats=["Ann", "Ben"], rules={"target": 5000, "opening": 0})
        if len(choices := ann.move(ann.look())["choices"]) > 1:
            page = visit(server, f"/seat/{ann.token}#shared={ann.token},{ben.token}", PHONE, frozen=True)
            settle(page)
            return ann, page, prepare(page, choices, cautious(choices))


def test_a_move_keeps_its_dice_through_an_outage_and_so_does_the_hand_over(server, visit):
    ann, page, bank = at_a_keep(server, visit)
    picked = page.locator(".thrown[aria-pressed=true]").count()
    with outage(page):
        press(page, bank)
        wait_for(page, BANNER)
        assert page.locator(".thrown[aria-pressed=true]").count() == picked
        assert "Your game is saved" in page.inner_text("#outage")
        page.route("**/moves", lambda route: route.continue_())
        wait_for(page, ".pot:has(bdi) + .offer")  # the bank has gone through, and Ben's seat cannot be fetched
        assert not has(page, OFFERED)
    settle(page)
    assert "Your turn, Ben" in page.inner_text("#prompt")
    assert ann.look()["made"] == 3


def test_a_move_that_hangs_is_told_of_and_sent_again(server, visit):
    ann, page, bank = at_a_keep(server, visit)
    page.route("**/moves", lambda route: None, times=1)
    press(page, bank)
    page.clock.run_for(1100)
    assert page.inner_text("#prompt") == "Sending your move…"
    settle(page)
    assert (ann.look()["made"], page.inner_text("#outage")) == (3, "")


def test_slow_hints_do_not_take_up_the_browsers_connections(server, visit, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(coaching, "hint", lambda *_, **__: released.wait() and {"moves": [{"move": "roll"}]})
    (ann,) = new_game(server, rules={"target": 5000, "opening": 0})
    page, asked = visit(server, f"/seat/{ann.token}", frozen=True), 0
    monkeypatch.setattr(server.site.coaching._solves, "ensure", lambda spec: asyncio.sleep(0))
    try:
        while asked < 8:
            settle(page)
            asked += page.is_enabled("#ask-hint")
            page.keyboard.press("h")
            table = ann.look()
            press(page, prepare(page, table["choices"], cautious(table["choices"])))
            expect(page.locator("main")).not_to_have_attribute("data-sending", "")
    finally:
        released.set()


def test_the_lobby_starts_one_game_when_its_answer_is_lost(server, visit):
    page, before = visit(server, "/", frozen=True), server.site.store.games_open_since(0)
    page.route("**/api/games*", lambda route: (route.fetch(), route.abort()), times=1)
    page.get_by_role("button", name="Start the game").click()
    expect(page.locator("#outage")).to_have_text("The server is not answering. This page goes on when it is back.")
    page.clock.resume()
    page.wait_for_url("**/seat/*")
    assert server.site.store.games_open_since(0) == before + 1


def test_the_chicken_is_fetched_until_it_comes_and_never_for_a_redraw(server, visit):
    page = visit(server, BLANK, frozen=True)
    with outage(page, "**/hen.svg"):
        page.goto(f"/seat/{new_game(server)[0].token}")
    settle(page)
    page.route("**/hen.svg", lambda route: route.abort())
    page.keyboard.press("r")
    wait_for(page, ".thrown")
    assert page.locator(".hen use").first.evaluate("hen => hen.getBBox().width") > 50


def test_the_coach_and_its_replay_go_on_after_an_outage(server, visit):
    (ann,) = new_game(server, "chickenfoot", rules={"rounds": 2, "hand_size": 3})
    ann.play()
    page = visit(server, BLANK, frozen=True)
    with outage(page, "**/review*"):
        page.goto(f"/seat/{ann.token}/coach")
        assert page.is_hidden("#download")
    wait_for(page, "#felt[aria-busy=false]")
    page.get_by_role("slider").fill("5")
    with outage(page):
        page.get_by_role("button", name="Back").click()
        assert (page.input_value("#place"), page.inner_text("#verdict")[:9]) == ("4", "Move 5 of")
    wait_for(page, "#felt[aria-busy=false]")
    assert page.locator(".laid").count() == len(ann.get("/replay", after=4).json()["view"]["table"])
