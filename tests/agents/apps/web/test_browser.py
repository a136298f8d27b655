"""Whole games in Chromium, played through the page alone."""

import math
import shutil
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from chicken_envs import Record, Table
from serving import PATIENCE, Chair, cautious, new_game, plan_in, serving

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}
BOTH_SIZES = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
AWKWARD_NAME = "<img src=x> & 'Zoë'"
READY = "#dock[data-ready], #notice:not([hidden])"
DOUBLE_TAP = 0.5  # seconds; the page ignores a second tap on one spot that comes sooner
NO_NETWORK = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert program, "These tests need Chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*NO_NETWORK, "--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if a script does, or if the page asks anything of another host."""
    contexts, faults = [], []

    def open_page(server, path, device=DESKTOP, pace="instant"):
        root = str(server.base_url)
        contexts.append(browser.new_context(base_url=root, reduced_motion="reduce", **device))
        contexts[-1].add_init_script(f"localStorage['chicken.options'] ??= JSON.stringify({{pace: '{pace}'}})")
        page = contexts[-1].new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(root) or faults.append(request.url))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def chair_at(server, page):
    return Chair(server, page.url.split("/")[4].partition("#")[0])


def press(page, selector):
    """A real tap or click, which lands on whatever is on top and misses what is off the screen."""
    box = page.locator(selector).first.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    if page.viewport_size == DESKTOP["viewport"]:
        return page.mouse.click(*spot)
    if math.dist(spot, getattr(page, "last_tap", (0, 0))) < 30:
        time.sleep(DOUBLE_TAP)
    page.touchscreen.tap(*spot)
    page.last_tap = spot


def by_pointer(page, choices):
    first, *then = cautious(choices)
    verb, _, what = first.partition(" ")
    if verb == "keep":
        for face in what.split() * (len(choices) > 1):  # an only keep is picked already
            press(page, f".thrown[value='{face}'][aria-pressed=false]")
        assert f"Keep for {max(choice['points'] for choice in choices):,}." in page.inner_text("#prompt")
        press(page, f"#controls button:has-text('{then[0]}')")
    elif verb == "play":
        assert page.locator(".end.lit").count()
        press(page, f".in-hand[value='{'-'.join(sorted(what.split('-'), reverse=True))}']")
        if page.locator(".held").count():
            assert page.locator(".end.lit").count() == 2
            press(page, f"#answers button:has-text('On the {what[0]}')")
    else:
        press(page, f"#dock button:has-text('{verb}')")


def by_keyboard(page, choices):
    first, *then = cautious(choices)
    if first.startswith("play"):
        page.keyboard.press("ArrowRight")
        is_two_way = page.evaluate("document.activeElement.value") in [
            c["move"][5:]
            for c in choices
            if c["move"][5] != c["move"][7] and any(o["move"][5:] == c["move"][:4:-1] for o in choices)
        ]
        keys = ["Enter"] * (1 + is_two_way)
    else:
        keys = [*first.split()[1:] * (len(choices) > 1), then[0][0]] if then else [first[0]]
    for key in keys:
        page.keyboard.press(key)


def play_to_the_end(server, page, move=by_pointer):
    """Returns the headings of the cards that came up on the way."""
    headings = []
    while True:
        page.wait_for_function(f"() => document.querySelector('{READY}')", polling=10)
        if not page.is_visible("#notice"):
            move(page, chair_at(server, page).look()["choices"])
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            continue
        headings.append(page.inner_text("#headline"))
        if page.is_visible("#notice .moves"):
            return headings
        page.keyboard.press("Enter")


def check_scores(server, page):
    record = Record.from_json(chair_at(server, page).get("/record").text)
    scores = [f"{score:,}" for score in Table.from_record(record).result["scores"]]
    assert page.locator("#players .score").all_inner_texts() == scores
    assert page.locator("#scorecard tfoot td").all_text_contents() == scores
    return record


@BOTH_SIZES
@pytest.mark.parametrize(
    ("title", "rules", "values"),
    [
        ("Chicken Dice", {"Points to win": 1000, "Least first bank": 300}, "Exact values"),
        ("Chickenfoot", {"Rounds": 2}, "Estimates"),
    ],
    ids=["dice", "chickenfoot"],
)
def test_from_the_lobby_through_a_whole_game_to_the_coach(server, visit, device, title, rules, values):
    page = visit(server, "/", device)
    page.get_by_text(title, exact=True).click()
    page.get_by_label("Seat 1: name").fill(AWKWARD_NAME)
    page.get_by_label("Seat 2", exact=True).select_option("novice")
    page.get_by_text("House rules").click()
    for label, value in rules.items():
        page.get_by_label(label).fill(str(value))
    page.get_by_role("button", name="Start the game").click()
    page.wait_for_url("**/seat/*")

    headings = play_to_the_end(server, page)
    record = check_scores(server, page)
    assert len(headings) == rules.get("Rounds", 1)
    assert record.players == (f"human:{AWKWARD_NAME}", "novice")
    assert page.inner_text("#players bdi") == AWKWARD_NAME

    page.locator("#notice").get_by_role("link", name="Ask the coach").click()
    expect(page.locator("#judged")).to_contain_text(values)
    expect(page.locator("#graph .curve")).to_be_attached()
    page.get_by_role("slider").fill("0")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#verdict")).to_contain_text(f"Move 2 of {len(record.moves)}")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(("game", "rules"), [("dice", None), ("chickenfoot", {"rounds": 1})])
def test_a_whole_game_by_keyboard_is_told_to_a_screen_reader(server, visit, game, rules):
    page = visit(server, f"/seat/{new_game(server, game, rules=rules)[0].token}")
    play_to_the_end(server, page, by_keyboard)
    check_scores(server, page)
    assert page.get_by_role("log").locator("p").last.text_content() == page.locator("#log li").last.text_content()
    assert "- button\n" not in page.locator("body").aria_snapshot() + "\n"  # none without a name


def test_a_double_click_a_reload_and_a_second_tab_make_one_move(server, visit):
    ann, _ = new_game(server, seats=["Ann", "Ben"])
    one, other = (visit(server, f"/seat/{ann.token}") for _ in range(2))
    other.wait_for_selector(READY)
    one.get_by_role("button", name="Roll").dblclick()
    expect(other.locator(".thrown")).to_have_count(6)
    one.reload()
    expect(one.locator(".thrown")).to_have_count(6)
    assert one.locator(".throw").aria_snapshot() == other.locator(".throw").aria_snapshot()
    assert ann.look()["made"] == 1


def test_a_rivals_moves_and_bust_are_shown_one_at_a_time(server, visit):
    ann, ben = new_game(server, seats=["Ann", "Ben"], rules={})
    page = visit(server, f"/seat/{ben.token}", pace="slow")
    expect(page.locator("#prompt")).to_contain_text("Waiting for Ann")
    page.clock.install(time=0)
    page.clock.pause_at(1)
    news = ann.look()
    while news["choices"]:
        news = ann.post("/moves", after=news["made"], moves=[news["choices"][0]["move"]]).json()  # never banks
    shown = []
    while not page.is_visible("#dock[data-ready]"):
        page.clock.run_for(1000)
        shown.append(page.locator("#log li").count())
    assert shown[-1] == len(ben.look()["log"])
    assert len(set(shown) - {0}) == news["made"]
    assert page.inner_text(".stamp") == "Bust!"


def test_a_steal_a_hint_and_shots_on_request(server, visit):
    while True:
        ann, ben = new_game(server, seats=["Ann", "Ben"], rules={"target": 1000, "opening": 0})
        if (news := ann.move(ann.look()))["choices"] and (offer := ann.move(news)["frames"][-1]["view"]["offer"]):
            break
    page = visit(server, f"/seat/{ben.token}", PHONE)
    expect(page.locator(".way.steal")).to_contain_text(f"start from {offer['points']:,}")
    assert page.locator(".way.steal .die").count() == offer["dice"] + offer["chicken"]
    page.get_by_role("button", name="Hint").click()
    expect(page.locator("#hint li")).to_have_count(2)
    assert "shot" not in page.inner_text("body")
    page.get_by_role("button", name="Options").click()
    page.get_by_label("Count shots").check()
    assert "0 shots" in page.inner_text("#players")
    page.keyboard.press("Escape")
    press(page, ".way.steal")
    expect(page.locator("#log")).to_contain_text(f"Ben steals {offer['points']:,}")


def test_a_drawn_tile_is_told_and_a_rounds_count_fits_a_phone(server, visit):
    (ann,) = new_game(server, "chickenfoot", ["Ann", "@random", "@random"], {"max_pip": 9, "hand_size": 5, "rounds": 2})
    page, draws = visit(server, f"/seat/{ann.token}", PHONE), 0
    while page.wait_for_selector(READY) and not page.is_visible("#notice"):
        table = ann.look()
        by_pointer(page, table["choices"])
        if table["choices"][0]["move"] == "draw" and not draws:
            drew = ann.get("/news", after=table["made"], wait=20).json()["frames"][0]["view"]["hand"]
            (tile,), draws = set(drew) - set(table["frames"][0]["view"]["hand"]), 1
            expect(page.get_by_role("log")).to_contain_text(f"You drew the {tile}.")
            expect(page.locator(".in-hand.drawn")).to_have_attribute("value", tile)
    assert draws
    count = next(event["round"] for event in ann.look()["log"] if "round" in event)
    assert page.locator(".count td:nth-child(3)").all_inner_texts() == [f"+{points}" for points in count["points"]]
    expect(page.locator(".count tr").last).to_be_in_viewport(ratio=1)
    press(page, "#notice button:has-text('See the table')")
    assert page.locator(".laid").count() == len(count["table"])
    press(page, "#answers button:has-text('Next round')")
    expect(page.locator("#goal")).to_contain_text("Round 2")


@BOTH_SIZES
def test_a_full_double_twelve_table_stays_readable(server, visit, device):
    while True:
        (ann,) = new_game(server, "chickenfoot", ["Ann", "@random"], {"max_pip": 12, "hand_size": 45, "rounds": 1})
        if len(laid := ann.play(32)["frames"][-1]["view"]["table"]) >= 55 and not ann.look()["over"]:
            break
    page = visit(server, f"/seat/{ann.token}", device)
    expect(page.locator(".laid")).to_have_count(len(laid))
    sizes = page.locator(".laid .numeral").evaluate_all(
        "all => all.map(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a)"
    )
    assert min(sizes) >= 11
    page.get_by_role("button", name="Fit the whole table").click()
    felt, scene = page.locator("#felt").bounding_box(), page.locator(".scene").bounding_box()
    for edge, size in (("x", "width"), ("y", "height")):
        assert felt[edge] <= scene[edge] < scene[edge] + scene[size] <= felt[edge] + felt[size]


def test_people_at_one_screen_never_see_each_others_tiles(server, visit):
    page = visit(server, "/", PHONE)
    page.get_by_text("Chickenfoot", exact=True).click()
    page.get_by_label("Seat 2", exact=True).select_option("")
    page.get_by_role("button", name="Start the game").click()
    page.get_by_role("link", name="Take turns on this screen").click()
    holders = set()
    while len(holders) < 2:
        page.wait_for_selector(READY)
        if page.is_visible("#notice"):
            assert not page.locator(".in-hand").count()
            page.get_by_role("button", name="Show my tiles").click()
        else:
            table = chair_at(server, page).look()
            assert (
                page.locator(".in-hand").evaluate_all("all => all.map(tile => tile.value)")
                == table["frames"][0]["view"]["hand"]
            )
            holders.add(table["seat"])
            by_pointer(page, table["choices"])


def test_a_study_from_its_link_to_the_opponents_names(tmp_path, visit):
    with serving(tmp_path, study=plan_in(tmp_path)) as server:
        page = visit(server, f"/study/{server.site.study.token}", PHONE)
        page.get_by_label("Your name").fill(AWKWARD_NAME)
        page.get_by_role("button", name="Join").click()
        page.wait_for_selector(".carton")
        page.goto("/")  # the lobby is shut, and leads back
        page.get_by_role("link", name="Go on with your games").click()
        for number, onward in enumerate(["Carry on", "Your results"], 1):
            page.get_by_role("button", name=f"Start game {number}").click()
            page.wait_for_selector(READY)
            assert not page.is_visible("#ask-hint")
            assert "computer" in page.inner_text("#players")
            play_to_the_end(server, page)
            page.locator("#notice").get_by_role("link", name=onward).click()
        expect(page.locator(".listing span")).to_have_text(["against novice", "against heuristic"])
        assert page.inner_text("h2") == f"Thank you, {AWKWARD_NAME}"
