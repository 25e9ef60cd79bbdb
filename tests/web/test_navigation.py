"""From deal to deal: links, the browser's history, and a network that is slow or down."""

import json

import pytest
from playwright.sync_api import expect

from tests.web.site import HEARTS, arranged, saved

RETRY = "[name=retry]:visible"


def test_back_returns_to_the_previous_deal(desktop):
    easy, hard = desktop.site.deals("easy"), desktop.site.deals("hard")
    desktop.open()
    desktop.press("#redeal")
    desktop.press("#new-deal")
    desktop.assert_shows_deal(easy[1])
    desktop.type_in_picker("hard 2")
    desktop.assert_shows_deal(hard[1])
    for step, number, moves in [("back", 2, ""), ("back", 1, "R"), ("forward", 2, "")]:
        desktop.page.evaluate(f"history.{step}()")
        expect(desktop.name).to_have_text(f"Easy · No. {number}")
        desktop.assert_shows_deal(easy[number - 1], moves)


@pytest.mark.parametrize(("files", "is_plain"), [("**/data/**", False), ("**/hard/*", True)])
def test_a_failed_request_leaves_the_game_in_progress_on_the_table(desktop, files, is_plain):
    deal = desktop.site.deals("hard")[1]
    desktop.open_deal(deal)
    desktop.press("#redeal")
    desktop.fail(files)
    desktop.page.goto(desktop.site.url + "index.html") if is_plain else desktop.page.reload()
    expect(desktop.message).to_contain_text("your game is as you left it")
    expect(desktop.name).to_have_text("Hard · No. 2")
    desktop.assert_shows_deal(deal, "R")
    desktop.press("#new-deal")
    expect(desktop.message).not_to_contain_text("your game is as you left it")
    expect(desktop.message).to_contain_text("could not be loaded")
    desktop.assert_shows_deal(deal, "R")
    desktop.page.unroute_all()
    desktop.press(RETRY)
    desktop.assert_shows_deal(desktop.site.deals("hard")[0])


def test_a_link_that_fails_to_load_can_be_tried_again(desktop):
    deal = desktop.site.deals("hard")[1]
    desktop.fail("**/data/index.json")
    desktop.page.goto(f"{desktop.site.url}index.html#deal={deal['id']}")
    expect(desktop.page.locator("#notice")).to_contain_text("could not be loaded")
    desktop.page.unroute_all()
    desktop.press(RETRY)
    desktop.wait_for_cards()
    desktop.assert_shows_deal(deal)


def test_slow_loading_is_shown_and_a_player_who_plays_on_keeps_the_game(desktop):
    third = desktop.site.deals("easy")[2]
    desktop.store(**{"progress:easy": {"last": 3}})
    desktop.open()
    desktop.assert_shows_deal(third)
    let_go_on = desktop.hold_back("**/packs/easy/1.json*")
    with desktop.page.expect_request("**/packs/easy/1.json*"):
        desktop.press("#new-deal")
    expect(desktop.message).to_contain_text("Loading")
    desktop.press("#redeal")
    with desktop.page.expect_request_finished():
        let_go_on()
    desktop.settle()
    desktop.assert_shows_deal(third, "R")


def test_a_request_that_hangs_can_be_tried_again(desktop):
    let_go_on = desktop.hold_back("**/packs/easy/0.json*")
    with desktop.page.expect_request("**/packs/easy/0.json*"):
        desktop.page.goto(f"{desktop.site.url}index.html")
    expect(desktop.page.locator("#notice")).to_contain_text("taking a long time")
    desktop.press(RETRY)
    let_go_on(1)
    desktop.wait_for_cards()


def test_a_link_fetches_one_chunk_and_can_be_passed_on(desktop):
    deal, other = desktop.site.deals("medium")[6], desktop.site.deals("hard")[1]
    asked = desktop.requests("**/data/**")
    desktop.open_deal(deal)
    desktop.assert_shows("")
    expect(desktop.name).to_have_text("Medium · No. 7")
    files = [url.split("/data/")[1].split("?")[0] for url in asked]
    assert files == ["index.json", f"ids/{deal['id'][:2]}.json", "packs/medium/2.json"]
    link = desktop.copy("#copy-link")
    for text, wanted in [(f" {other['id'].upper()} ", other), (link, deal)]:
        desktop.type_in_picker(text)
        desktop.assert_shows_deal(wanted)


def test_links_are_read_as_people_pass_them_on(desktop):
    medium, hard = desktop.site.deals("medium"), desktop.site.deals("hard")
    for link, deal in [
        (f"#deal={medium[3]['id']}.", medium[3]),
        ("#level=Hard", hard[0]),
        (f"#Deal={medium[1]['id']})»,", medium[1]),
        ("#level=HARD&number=3!", hard[2]),
        ("#level=medium.", medium[0]),
    ]:
        desktop.open(link)
        desktop.assert_shows_deal(deal)
    desktop.open(f"#board={HEARTS}&redeals=3.")
    expect(desktop.page.locator("#redeals-left")).to_have_text("3")


def test_a_link_to_a_position_opens_it_and_keeps_the_players_own_game(desktop, phone):
    deal = desktop.site.deals("hard")[0]
    moves = " ".join(deal["solution"].split()[:60])
    desktop.resume(deal, moves)
    link = desktop.copy("#copy-position")
    assert not set(link) & set(" <>%")
    phone.store(games=[saved(deal, "R R")])
    phone.page.goto(link + ".")
    phone.wait_for_cards()
    phone.board, phone.redeals = deal["board"], deal["redeals"]
    phone.assert_shows(moves)
    phone.press("#undo")
    phone.reload()
    phone.assert_shows(moves.rpartition(" ")[0])
    phone.press("[name=backToGame]")
    phone.page.goto(link)
    phone.assert_shows(moves)
    for step, shown in [("back", "R R"), ("forward", moves), ("back", "R R")]:
        phone.page.evaluate(f"history.{step}()")
        phone.assert_shows(shown)
    phone.reload()
    phone.assert_shows("R R")
    phone.open(f"#deal={deal['id']}&moves=r.1-1.R")
    expect(phone.message).to_have_text("Move 2 of the link cannot be played.")
    phone.assert_shows("R")


def test_a_link_to_a_position_leaves_the_game_in_another_tab_alone(desktop):
    deal = desktop.site.deals("hard")[0]
    *moves, last = deal["solution"].split()
    desktop.resume(deal, "R")
    stored = desktop.page.evaluate("({...localStorage})")
    other = desktop.second_tab()
    other.open(f"#deal={deal['id']}&moves={'.'.join(moves)}")
    other.click(last.split(">")[0])
    expect(other.page.locator("#win")).to_contain_text("does not count as your win")
    assert other.page.evaluate("({...localStorage})") == stored
    desktop.assert_shows("R")
    other.close()


@pytest.mark.parametrize(
    "buttons", [["#open-menu", "#show-solution", "#replay-close"], ["#can-win", "[name=showHow]"]]
)
def test_a_win_that_is_seen_during_a_visit_is_in_the_log_of_the_players_game(desktop, buttons):
    deal = desktop.site.deals("hard")[0]
    desktop.open(f"#deal={deal['id']}&moves={deal['solution'].split()[0]}")
    for button in buttons:
        desktop.press(button)
    desktop.type_in_picker("hard 1")
    desktop.assert_shows_deal(deal)
    desktop.press("#redeal")
    assert [row["solution_seen"] for row in desktop.results()] == ["true"]


def test_a_wrong_link_is_explained_in_each_language_and_leaves_a_game_to_play(desktop):
    desktop.open("#deal=d" + "0" * 20)
    expect(desktop.message).to_have_text("There is no such deal here.")
    for link, english, russian in [
        ("#board=<img src=x>" + "/" * 15, '"<I" is not a card', "Это не расклад «Полумесяца»."),
        (
            f"#board={arranged()}&redeals=10",
            "from 0 to 9",
            "Число пересдач должно быть целым, от 0 до 9.",
        ),
        ("#deal=../../index", "no such deal", "Такого расклада здесь нет."),
        ("#level=constructor", "no deals at this level", "На этом уровне нет раскладов."),
        ("#collection=easy", "no such collection", "Такой подборки здесь нет."),
    ]:
        desktop.open(link)
        expect(desktop.message).to_contain_text(english)
        desktop.assert_shows_deal(desktop.site.deals("easy")[0])
        desktop.menu("#language-ru")
        expect(desktop.message).to_have_text(russian)
        desktop.press("#language-en")
        desktop.press("#menu .close")


def test_deals_that_cannot_be_used_are_refused_in_words(desktop):
    chunk = desktop.site.read("packs/easy/0.json")
    for text, language, words in [
        (
            json.dumps({**chunk, "hint_version": 99}),
            "ru",
            "не подходят к этой версии игры.Повторить",
        ),
        (json.dumps({**chunk, "hint_version": 99}), "en", "hint version"),
        (json.dumps(chunk)[:100], "en", "could not be loaded"),
    ]:
        desktop.store(settings={"language": language})
        desktop.page.route("**/packs/easy/*", lambda route, _, text=text: route.fulfill(body=text))
        desktop.page.goto(desktop.site.url)
        expect(desktop.page.locator("#notice")).to_contain_text(words)
    desktop.type_in_picker("Hard · No. 1")
    expect(desktop.name).to_have_text("Hard · No. 1")
