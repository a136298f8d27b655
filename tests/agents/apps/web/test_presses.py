"""A move needs a fresh press, and a shared screen shows a hand only to whoever lifted its cover."""

import random
import re

import pytest
from playwright.sync_api import expect

from browsing import BLANK, DESKTOP, PHONE, by_pointer, chair_at, has, middle_of, prepare, press, settle, tap, wait_for
from serving import cautious, new_game

NO_OPENING = {"target": 2000, "opening": 0}
WHOLE_PAGE = 'document.body.innerHTML.replace(/<(?!\\/)[^>]*?(?:(?:value|aria-label)="([^"]*)"[^>]*)?>/g, \' $1 \')'


def shared_link(chairs, seats):
    tokens = iter(chair.token for chair in chairs)
    listed = ",".join("" if seat.startswith("@") else next(tokens) for seat in seats)
    return f"/seat/{chairs[0].token}#shared={listed}"


def find(server, is_wanted, *game, most=12):
    """The people's chairs at a new game, and the one that is to move, once `is_wanted(what it is sent)`."""
    while True:
        chairs = new_game(server, *game)
        for _ in range(most):
            looks = [(chair, chair.look()) for chair in chairs]
            for chair, table in looks:
                if table["choices"] and is_wanted(table):
                    return chairs, chair
            for chair, table in looks:
                if table["choices"]:
                    chair.move(table)


def view_in(table):
    return table["frames"][-1]["view"]


def offered(page):
    """Waits for the next controls while no time passes on the page."""
    page.wait_for_selector("#dock[data-ready]", state="attached")


def test_a_second_tap_on_bank_does_not_steal_for_the_next_person(server, visit):
    def is_lone_keep(table):
        return len(table["choices"]) == 1 and "then" in table["choices"][0] and view_in(table)["scores"][0] > 0

    chairs, mover = find(server, is_lone_keep, "dice", ["Ann", "Ben"], NO_OPENING)
    page = visit(server, shared_link(chairs, ["Ann", "Ben"]), PHONE, frozen=True)
    settle(page)
    made, spot = mover.look()["made"], middle_of(page, "[value=bank]")
    tap(page, spot)
    offered(page)
    for wait in (100, 300, 250):
        page.clock.run_for(wait)
        tap(page, spot)
        assert has(page, "#dock[data-ready] [value=steal][aria-disabled=true]")
    assert has(page, "[value=roll][aria-disabled=false]")  # under no finger, so it need not wait
    page.clock.run_for(200)
    assert mover.look()["made"] == made + 2
    tap(page, spot)
    expect(page.locator("#log")).to_contain_text("steals")


def test_r_twice_rolls_once_and_a_digit_leaves_its_die_picked(server, visit):
    page = visit(server, BLANK, frozen=True)
    while True:
        ann, _ = new_game(server, seats=["Ann", "Ben"], rules=NO_OPENING)
        page.goto(f"/seat/{ann.token}")
        settle(page)
        page.keyboard.press("r")
        expect(page.locator("#log li").first).to_be_attached()
        if len(choices := ann.look()["choices"]) == 1:
            break
    page.clock.run_for(600)
    page.keyboard.press("r")
    assert has(page, "#dock[data-ready='1']")
    page.keyboard.press(choices[0]["move"][-1])
    page.get_by_role("button", name="Options").click()
    page.get_by_label("Count shots").check()
    page.keyboard.press("Escape")
    assert page.locator(".thrown[aria-pressed=true]").count() == 1
    page.keyboard.press("h")
    expect(page.locator("#hint li")).to_have_count(2)
    assert ann.look()["made"] == 1


def test_every_quick_tap_on_draw_counts(server, visit):
    rules = {"max_pip": 12, "hand_size": 1, "draw": "until_fit", "opening_double": "set_out", "rounds": 1}
    draws, page = 0, visit(server, BLANK, PHONE, frozen=True)
    while draws < 8:
        _, mover = find(
            server, lambda table: table["choices"] == [{"move": "draw"}], "chickenfoot", ["Ann", "Ben"], rules
        )
        page.goto(f"/seat/{mover.token}")
        settle(page)
        while (table := mover.look())["choices"] == [{"move": "draw"}]:
            press(page, "[value=draw]")
            assert not has(page, f"#dock[data-ready='{table['made']}']")
            expect(page.locator(".in-hand")).to_have_count(len(view_in(table)["hand"]) + 1)
            page.clock.run_for(310)
            draws += 1


def test_b_never_makes_a_keep_that_busts(server, visit):
    def must_bust(table):
        return len(table["choices"]) == 1 and table["choices"][0].get("then") == []

    rules = {"target": 500, "opening": 0, "exact": True}
    _, mover = find(server, must_bust, "dice", ["Ann", "Ben"], rules, most=40)
    page = visit(server, f"/seat/{mover.token}", frozen=True)
    settle(page)
    assert "goes past 500" in page.inner_text("#prompt")
    page.keyboard.press("b")
    assert has(page, "#dock[data-ready]")
    page.keyboard.press("x")
    expect(page.locator(".stamp")).to_have_text("Bust!")


def test_a_bank_that_wins_says_so_and_a_held_enter_picks_no_die(server, visit):
    def can_win(table):
        return len(table["choices"]) > 1 and table["choices"][-1].get("outlooks", {}).get("bank") == "wins"

    _, mover = find(server, can_win, "dice", ["Ann", "Ben"], {"target": 500, "opening": 0, "final_round": False})
    page, choices = visit(server, f"/seat/{mover.token}", frozen=True), mover.look()["choices"]
    settle(page)
    page.focus(".thrown:enabled")
    for _ in range(2):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    assert page.locator(".thrown[aria-pressed=true]").count() == 1
    page.keyboard.press("Escape")
    assert "wins the game" in page.inner_text(prepare(page, choices, [choices[-1]["move"], "bank"]))


def test_a_drag_from_a_lit_end_plays_nothing_and_a_tap_lays_the_tile_there(server, visit):
    def has_one_tile_for_an_end(table):
        return len(table["choices"]) == 1 and table["choices"][0].get("on") and not view_in(table)["owed"]

    _, mover = find(server, has_one_tile_for_an_end, "chickenfoot", ["Ann", "Ben"], most=25)
    page = visit(server, f"/seat/{mover.token}", frozen=True)
    settle(page)
    x, y = middle_of(page, ".lit .badge")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 14, y)
    page.mouse.up()
    assert has(page, "#dock[data-ready]")
    assert has(page, ".zoom .go")  # the way back stands out
    assert page.locator(".end.lit").count() == 1
    laid = page.locator(".laid").count()
    press(page, ".lit .badge")
    expect(page.locator(".laid")).to_have_count(laid + 1)
    assert not has(page, ".zoom .go")  # and the view follows play again


def test_after_a_hint_enter_makes_the_hinted_move(server, visit):
    def has_three_moves(table):
        return len(table["choices"]) > 2

    _, mover = find(server, has_three_moves, "chickenfoot", ["Ann", "Ben"])
    page = visit(server, f"/seat/{mover.token}", frozen=True)
    table = mover.look()
    best = mover.post("/hint", after=table["made"]).json()["moves"][0]["move"]
    settle(page)
    page.keyboard.press("ArrowRight")
    if best[5:] in (focused := page.evaluate("document.activeElement.value"), focused[::-1]):
        page.keyboard.press("ArrowRight")
    page.keyboard.press("h")
    expect(page.locator("#hint li").first).to_contain_text(f"on the {best[5]}")
    settle(page)
    page.keyboard.press("Enter")
    expect(page.locator("#log li")).to_have_count(len(table["log"]) + 1)
    assert mover.look()["log"][-1]["move"] == best


class Walk:
    """People at one screen who tap twice, hold keys and reload, on a network that loses requests and answers."""

    def __init__(self, server, page, chairs, seed):
        self.server, self.page, self.random = server, page, random.Random(seed)
        self.chairs = {chair.look()["seat"]: chair for chair in chairs}
        self.looking, self.meant, self.losing, self.seen = None, [], None, set()
        self.is_cut_off = False
        page.route("**/moves", self.carry)

    def carry(self, route):
        losing, self.losing = self.losing, None
        if losing == "answer":
            route.fetch()
        route.abort() if losing else route.continue_()

    def check(self):
        """No tile of a hand is anywhere in the page, but those of whoever lifted the cover."""
        text = self.page.evaluate(WHOLE_PAGE)
        shown = self.page.locator(".in-hand").evaluate_all("all => all.map(tile => tile.value)")
        assert not shown or self.looking is not None
        assert "You drew" not in text or self.looking is not None
        for seat, chair in self.chairs.items():
            table = chair.look()
            if seat != self.looking and not any("round" in event for event in table["log"]):
                # Doubles are named in public, and earlier rounds' tiles are in the log.
                hidden = {tile for tile in view_in(table).get("hand", []) if tile[0] != tile[-1]}
                assert not hidden & set(re.findall(r"\b\d-\d\b", text))
            elif seat == self.looking and has(self.page, "#dock[data-ready]"):
                assert shown == view_in(table)["hand"]

    def push(self, selector):
        """Presses a control once on purpose, in one of the ways that people do."""
        page, way = self.page, self.random.choice(["tap", "double tap", "double tap", "held key"])
        self.seen.add(way)
        if way == "held key":
            page.focus(selector)
            page.keyboard.down("Enter")
        else:
            tap(page, spot := middle_of(page, selector))
        return {"tap": lambda: None, "double tap": lambda: self.tap_again(spot), "held key": self.keep_holding}[way]

    def tap_again(self, spot):
        if not self.is_cut_off:
            expect(self.page.locator("main")).not_to_have_attribute("data-sending", "")
        self.page.clock.run_for(self.random.choice([100, 280]))
        if self.page.evaluate("([x, y]) => document.elementFromPoint(x, y).closest('[data-move]')", spot):
            self.seen.add("tap on a new control")
            tap(self.page, spot)

    def keep_holding(self):
        for _ in range(4):
            self.page.clock.run_for(500)
            self.page.keyboard.down("Enter")
        self.page.keyboard.up("Enter")

    def step(self):
        """Returns whether the game goes on."""
        page = self.page
        settle(page)
        self.check()
        if has(page, "#notice .moves"):
            return False
        if self.random.random() < 0.1:
            self.seen.add("reload")
            page.reload()
            self.looking = None
        elif has(page, "#dock[data-ready]"):
            self.move()
        else:
            label = page.inner_text(button := "#notice .go, #onward button")
            self.seen.add(label)
            self.looking = chair_at(self.server, page).look()["seat"] if label == "Show my tiles" else None
            self.push(button)()
        return True

    def move(self):
        page, table = self.page, chair_at(self.server, self.page).look()
        moves = cautious(table["choices"])
        control = prepare(page, table["choices"], moves)
        self.losing = self.random.choice(["request", "answer", None, None, None])
        self.is_cut_off = self.losing == "request"  # until time passes, and it is sent again
        self.seen.add(self.losing)
        self.meant += [(table["seat"], move) for move in moves]
        follow_through = self.push(control)
        assert not has(page, f"#dock[data-ready='{table['made']}']"), "a press was dropped"
        follow_through()
        settle(page)
        keeps_turn = has(page, "#dock[data-ready], #onward button")
        self.looking = self.looking if keeps_turn else None
        log = self.chairs[table["seat"]].look()["log"]
        assert [
            (event["seat"], event["move"]) for event in log if "move" in event and event["seat"] in self.chairs
        ] == self.meant


@pytest.mark.parametrize(
    ("game", "rules", "device", "cards"),
    [
        ("chickenfoot", {"rounds": 2, "hand_size": 4}, PHONE, {"Show my tiles", "Hide my tiles", "Next round"}),
        ("dice", {"target": 2500, "opening": 300}, DESKTOP, set()),
    ],
    ids=["chickenfoot", "dice"],
)
def test_a_random_walk_shows_no_hidden_tile_and_makes_no_move_unasked(server, visit, game, rules, device, cards):
    seats = ["Ann", "@novice", "Ben"]
    chairs = new_game(server, game, seats, rules)
    page = visit(server, shared_link(chairs, seats), device, frozen=True)
    walk = Walk(server, page, chairs, seed=0)
    while walk.step():
        pass
    assert walk.seen >= {"tap on a new control", "held key", "reload", "request", "answer", *cards}
    assert not page.inner_text("#outage")


def test_a_shared_screen_that_is_put_down_is_covered(server, visit):
    chairs = new_game(server, "chickenfoot", ["Ann", "Ben"])
    page = visit(server, shared_link(chairs, ["Ann", "Ben"]), PHONE, frozen=True)
    settle(page)
    press(page, "#notice .go")
    wait_for(page, ".in-hand")
    page.evaluate(
        "Object.defineProperty(document, 'hidden', {value: true}).dispatchEvent(new Event('visibilitychange'))"
    )
    assert not has(page, ".in-hand, .end.lit")
    assert "Pass it to" in page.inner_text("#headline")


def test_ones_own_bust_stays_to_be_read_at_the_instant_pace(server, visit):
    (ann,) = new_game(server, rules={"target": 100_000, "opening": 50_000})
    page = visit(server, f"/seat/{ann.token}", frozen=True)
    while not has(page, ".stamp:not(.good)"):
        settle(page)
        table = ann.look()
        by_pointer(page, table["choices"])
        expect(page.locator("main")).not_to_have_attribute("data-sending", "")
    ann.wait_for_turn()
    page.clock.run_for(1000)
    assert "Ann" in page.inner_text(".pot")
    assert page.inner_text(".stamp") == "Bust!"
