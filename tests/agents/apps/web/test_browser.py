"""Whole games in Chromium, played through the page alone."""

import re

import pytest
from playwright.sync_api import expect

from browsing import (
    AWKWARD_NAME,
    DESKTOP,
    PHONE,
    assert_accessible,
    assert_fits_sideways,
    by_pointer,
    chair_at,
    has,
    play_to_the_end,
    press,
    settle,
    wait_for,
)
from chicken_envs import Record, Table, game_spec
from serving import cautious, new_game

BOTH_SIZES = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])


def by_keyboard(page, choices):
    first, *then = cautious(choices)
    if first.startswith("play"):
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        if has(page, "#dock[data-ready] .held"):
            settle(page)
            page.keyboard.press("Enter")
    else:
        for key in [*first.split()[1:], then[0][0]] if then else [first[0]]:
            page.keyboard.press(key)


def check_scores(server, page):
    record = Record.from_json(chair_at(server, page).get("/record").text)
    scores = [f"{score:,}" for score in Table.from_record(record).result["scores"]]
    assert page.locator("#players .score").all_inner_texts() == scores
    assert page.locator("#scorecard tfoot td").all_text_contents() == scores
    return record


@pytest.mark.parametrize(
    ("title", "device", "rules", "values"),
    [
        ("Chicken Dice", PHONE, {"Points to win": 1000, "Least first bank": 300}, "Exact values"),
        ("Chickenfoot", DESKTOP, {"Rounds": 2}, "Estimates"),
    ],
    ids=["dice", "chickenfoot"],
)
def test_from_the_lobby_through_a_whole_game_to_the_coach(server, visit, device, title, rules, values):
    page = visit(server, "/", device, frozen=True)
    page.get_by_text(title, exact=True).click()
    page.get_by_label("Seat 1: name").fill(AWKWARD_NAME)
    page.get_by_label("Seat 2", exact=True).select_option("novice")
    page.get_by_text("House rules").click()
    for label, value in rules.items():
        page.get_by_label(label).fill(str(value))
    assert_fits_sideways(page)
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
    assert_fits_sideways(page)
    assert_accessible(page)


@pytest.mark.parametrize(("game", "rules"), [("dice", None), ("chickenfoot", {"rounds": 1})])
def test_a_whole_game_by_keyboard_is_told_to_a_screen_reader(server, visit, game, rules):
    page = visit(server, f"/seat/{new_game(server, game, rules=rules)[0].token}", frozen=True)
    play_to_the_end(server, page, by_keyboard)
    check_scores(server, page)
    assert page.get_by_role("log").locator("p").last.text_content() == page.locator("#log li").last.text_content()
    assert "- button\n" not in page.locator("body").aria_snapshot() + "\n"  # none without a name


def test_a_double_click_a_reload_and_a_second_tab_make_one_move(server, visit):
    ann, _ = new_game(server, seats=["Ann", "Ben"])
    one, other = (visit(server, f"/seat/{ann.token}") for _ in range(2))
    settle(other)
    one.get_by_role("button", name="Roll").dblclick()
    expect(other.locator(".thrown")).to_have_count(6)
    one.reload()
    expect(one.locator(".thrown")).to_have_count(6)
    assert one.locator(".throw").aria_snapshot() == other.locator(".throw").aria_snapshot()
    assert ann.look()["made"] == 1


def test_a_rivals_moves_and_bust_are_shown_one_at_a_time(server, visit):
    ann, ben = new_game(server, seats=["Ann", "Ben"], rules={})
    page = visit(server, f"/seat/{ben.token}", pace="slow", frozen=True)
    expect(page.locator("#prompt")).to_contain_text("Waiting for Ann")
    news = ann.look()
    while news["choices"]:
        news = ann.post("/moves", after=news["made"], moves=[news["choices"][0]["move"]]).json()  # never banks
    shown = []
    while not has(page, "#dock[data-ready]"):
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
    page.get_by_role("button", name="Hide").click()
    assert "shot" not in page.inner_text("body")
    page.get_by_role("button", name="Options").click()
    page.get_by_label("Count shots").check()
    assert "0 shots" in page.inner_text("#players")
    page.keyboard.press("Escape")
    settle(page)
    press(page, ".way.steal")
    expect(page.locator("#log")).to_contain_text(f"Ben steals {offer['points']:,}")


def test_a_drawn_tile_is_told_and_a_rounds_count_fits_a_phone(server, visit):
    (ann,) = new_game(server, "chickenfoot", ["Ann", "@random", "@random"], {"max_pip": 9, "hand_size": 5, "rounds": 2})
    page, draws = visit(server, f"/seat/{ann.token}", PHONE, frozen=True), 0
    while settle(page) or has(page, "#dock[data-ready]"):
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
    counted = page.inner_text("#notice")
    page.reload()
    settle(page)
    assert page.inner_text("#notice") == counted
    press(page, "#notice button:has-text('See the table')")
    settle(page)
    assert page.locator(".laid").count() == len(count["table"])
    press(page, "#onward button:has-text('Next round')")
    wait_for(page, "#dock[data-ready]")
    assert "Round 2" in page.inner_text("#goal")
    assert page.locator("#log li").count() == len(ann.look()["log"])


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


def test_a_preset_is_played_and_its_combinations_are_named(server, visit):
    page = visit(server, "/", frozen=True)
    page.get_by_label("Farkle, as boxed").check()
    page.get_by_label("Count shots").check()
    page.get_by_text("Chickenfoot", exact=True).click()
    page.get_by_text("House rules").click()
    page.get_by_role("button", name="Back to the usual rules").click()
    page.get_by_text("Chicken Dice", exact=True).click()
    expect(page.get_by_label("Farkle, as boxed")).to_be_checked()
    page.get_by_role("button", name="Start the game").click()
    page.wait_for_url("**/seat/*")
    assert chair_at(server, page).look()["rules"] == game_spec("dice", preset="farkle").rules
    expect(page.locator("#players")).to_contain_text("0 shots")
    page.get_by_role("button", name="Rules").click()
    expect(page.locator("dialog")).to_contain_text("Three pairs: 1,500")
    assert "Turns cannot be stolen" in (panel := page.inner_text("dialog"))
    assert "S steals" not in panel

    while True:
        ann, _ = new_game(server, seats=["Ann", "Ben"], rules={"preset": "farkle"})
        if any(keep["named"] == ["three pairs"] for keep in ann.move(ann.look())["choices"]):
            break
    page.goto(f"/seat/{ann.token}")
    settle(page)
    page.keyboard.press("a")
    assert "Keep for 1,500: three pairs. All dice back!" in page.inner_text("#prompt")


def test_the_lobby_greys_out_an_unfit_agent_and_words_a_clash_of_rules_as_its_form_does(server, visit):
    page = visit(server, "/")
    page.get_by_role("button", name="Add a seat").click()
    expect(page.locator("#kind-1 [value=optimal]")).to_have_attribute("disabled", "")
    page.get_by_role("button", name="Remove seat 3").click()
    page.get_by_text("Chickenfoot", exact=True).click()
    page.get_by_text("House rules").click()
    page.get_by_label("Tiles in a hand").fill("20")
    page.get_by_role("button", name="Start the game").click()
    expect(page.locator("#mistake")).to_contain_text("“Tiles in a hand” at 14 or less")
    assert not set("_=") & set(page.inner_text("#mistake"))


def test_a_tables_links_can_be_found_again(server, visit):
    page = visit(server, "/")
    page.get_by_label("Seat 2", exact=True).select_option("")
    page.get_by_role("button", name="Start the game").click()
    fields = page.locator(".seat-links input")
    expect(page.locator(".qr path")).to_have_count(2)
    links = [field.input_value() for field in fields.all()]
    page.reload()
    expect(fields.last).to_have_value(links[1])
    for link in links:
        page.goto(link)
        page.get_by_role("button", name="Options").click()
        page.get_by_role("button", name="Links to this table").click()
        assert [field.input_value() for field in fields.all()] == links
    page.goto("/")
    expect(page.locator("#recent li")).to_have_count(1)
    assert "as Player 2" in page.inner_text("#recent")
    page.get_by_role("link", name="Links", exact=True).click()
    expect(fields.first).to_have_value(links[0])

    guest = visit(server, links[1])
    guest.get_by_role("button", name="Options").click()
    guest.get_by_role("button", name="Links to this table").click()
    expect(guest.locator(".seat-links input")).to_have_value(links[1])  # and only that one


def test_a_game_under_every_chickenfoot_house_rule(server, visit):
    rules = {"opening_double": "set_out", "draw": "until_fit", "toes": 1, "rounds": 2, "hand_size": 5}
    (ann,) = new_game(server, "chickenfoot", rules=rules)
    page = visit(server, f"/seat/{ann.token}", PHONE, frozen=True)

    def move(page, choices):
        view = ann.look()["frames"][0]["view"]
        assert page.locator(".laid").count() == len(view["table"]) > 0
        assert page.locator(".end .place").count() == (view["owed"] or {"tiles": 0})["tiles"]
        assert page.locator(".end.lit").count() == len({choice["on"] for choice in choices if "on" in choice})
        by_pointer(page, choices)

    assert len(play_to_the_end(server, page, move)) == 2
    check_scores(server, page)


def test_a_blocked_round_is_explained_at_the_table_and_in_the_replay(server, visit):
    while True:
        (ann,) = new_game(server, "chickenfoot", ["Ann", "@random", "@random"], {"rounds": 2, "double_blank": 50})
        ann.play()
        log = ann.look()["log"]
        ends = [event for event in log if "round" in event]
        if [end["event"] for end in ends] == ["blocked"] * 2 and any(
            "0-0" in hand for hand in ends[1]["round"]["hands"]
        ):
            break
    page = visit(server, f"/seat/{ann.token}")
    expect(page.locator("#notice")).to_contain_text(
        re.compile(r"The (\d)-\1 still needs \d tiles?, and nobody has a \1")
    )
    assert "The 0-0 counts 50" in page.inner_text("#notice")
    assert has(page, ".end .place")

    page.goto(f"/seat/{ann.token}/coach")
    expect(page.locator("#gaps")).to_be_visible()
    assert page.get_attribute(".curve", "d").count("M") > 5
    page.get_by_role("slider").fill(str(sum("move" in event for event in log[: ends[0]["number"]]) - 1))
    later = page.get_by_role("button", name="Next")
    for words in ("The round is over. Blocked", "Move "):
        wait_for(page, "#felt[aria-busy=false]")
        later.hover()
        place = later.bounding_box()
        later.click()
        expect(page.locator("#verdict")).to_contain_text(words)
        assert later.bounding_box() == place
    assert page.locator(".laid").count() == 0
