"""A study's pages, the teacher's, and the pages that reports and reviews write, in Chromium."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import AWKWARD_NAME, PHONE, assert_accessible, assert_fits_sideways, chair_at
from chicken_agents import report_games, review_game
from chicken_agents.apps.coach.page import review_page
from chicken_envs import Table, game_spec, load_agent, write_records
from serving import SHORT_DICE, STUDY, join, next_game, plan_in, serving

LONG_NAME = "W" * 40
WIDTHS = 320, 390, 750, 900, 1280
# Text that is too small to read or off the screen, and figures that are cut in two.
UNREADABLE = """() => [...document.querySelectorAll("td, td > span, svg text")].filter((node) => {
  const box = node.getBoundingClientRect();
  const isCut = node.matches("span") && node.getClientRects().length > 1;
  return box.width && node.textContent && (isCut || box.height < 10 || box.left < 0 || box.right > innerWidth);
}).map((node) => node.textContent)"""


@pytest.fixture
def server(tmp_path):
    with serving(tmp_path, study=plan_in(tmp_path, f"most_people = 2{STUDY}")) as client:
        client.link = f"/study/{client.site.study.token}"
        yield client


def assert_reads_on_any_screen(page):
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 700})
        assert_fits_sideways(page)
        assert page.evaluate(UNREADABLE) == []
        if width in (WIDTHS[0], WIDTHS[-1]):
            assert_accessible(page)


def sign_up(page, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Join").click()
    page.wait_for_selector(".carton")


def test_a_study_from_its_link_to_the_opponents_names(server, visit):
    page = visit(server, server.link, PHONE)
    page.get_by_role("button", name="How to play").click()
    assert "hint" not in page.inner_text("dialog")
    page.keyboard.press("Escape")
    assert_reads_on_any_screen(page)
    sign_up(page, AWKWARD_NAME)
    page.goto("/")  # the lobby is shut, and leads back
    page.get_by_role("link", name="Go on with your games").click()
    for number, onward in enumerate(["Carry on", "Your results"], 1):
        page.get_by_role("button", name=f"Start game {number}").click()
        expect(page.locator("#players")).to_contain_text("computer")
        assert not page.is_visible("#ask-hint")
        chair_at(server, page).play()
        page.reload()
        page.locator("#notice").get_by_role("link", name=onward).click()
    expect(page.locator(".listing span")).to_have_text(["against Henrietta (novice)", "against Nugget (heuristic)"])
    assert page.inner_text("h2") == f"Thank you, {AWKWARD_NAME}"
    assert_reads_on_any_screen(page)

    page.goto(server.link)  # the next person at this computer
    page.wait_for_selector("form")
    assert "Zoë" not in page.inner_text("body")
    assert "/seat/" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    page.goto("/")
    expect(page.locator("main")).to_contain_text("study")
    assert not page.get_by_role("link", name="Go on with your games").count()


def test_a_lost_answer_takes_one_place_and_an_own_device_remembers(server, visit):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page = visit(server, server.link)
    page.route("**/people", lose_the_answer, times=1)
    page.get_by_label("Remember me").check()
    sign_up(page, "Ann")
    assert server.site.store.joined("Trial") == 1
    join(server, "Ben")
    page.goto(server.link)
    page.get_by_role("link", name="Go on as Ann").click()
    page.get_by_role("button", name="Leave this device").click()
    expect(page.locator("h2")).to_have_text(["This study is full."])
    assert not page.locator("form").count()


def test_the_teacher_follows_the_class_hands_out_links_and_downloads(server, visit):
    page = visit(server, f"/teacher/{server.site.study.teacher}")
    page.wait_for_selector("#handout .qr path")
    person = join(server, LONG_NAME)
    next_game(server, person).play()
    expect(page.locator("#people")).to_contain_text("1 of 2 finished")
    assert_reads_on_any_screen(page)

    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    assert "Luck and loss are exact" in Path(download.value.path()).read_text("utf-8")
    with page.context.expect_page() as projected:
        page.get_by_role("link", name="Show it to the class").click()
    projected.value.wait_for_selector(".projected .qr path")
    assert server.site.study.teacher not in projected.value.url + projected.value.content()

    page.get_by_role("button", name=f"{LONG_NAME}'s link").click()
    assert page.input_value("dialog input").endswith(f"/person/{person}")
    assert_reads_on_any_screen(page)
    page.goto(projected.value.url)
    page.wait_for_selector(".qr path")
    assert_accessible(page)


def test_a_report_and_a_review_read_on_any_screen(tmp_path, browser):
    spec, games = game_spec("dice", **SHORT_DICE), []
    for seed, name in enumerate(["Ann", LONG_NAME, "Ann"]):
        table, agent = Table(spec, seed), load_agent("random", spec)
        while not table.over:
            table.play(table.ask(agent))
        games.append(table.record([f"human:{name}", "runs/" + "x" * 50]))
    write_records(tmp_path / "games.jsonl", games)
    report_games(tmp_path, html=tmp_path / "report.html")
    (tmp_path / "review.html").write_text(review_page(review_game(games[1])), "utf-8")
    with browser.new_page() as page:
        page.is_frozen = False
        for name in ("report.html", "review.html"):
            page.goto((tmp_path / name).as_uri())
            assert_reads_on_any_screen(page)
