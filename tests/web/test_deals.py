"""Choosing, linking and remembering deals in Chromium."""

import json
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from pipeline._grading.levels import PACKS
from tests.web.site import Site, arranged


def data_requests(game):
    return [url.split("/data/")[1].split("?")[0] for url in game.requests if "/data/" in url]


def test_each_level_can_be_chosen(game):
    game.open()
    for pack in reversed(PACKS):
        game.press("#open-picker")
        game.press(f"#levels [value={pack}]")
        game.press("#play-next")
        game.assert_shows_deal(game.site.deals(pack)[0])
        expect(game.name).to_have_text(f"{pack.title()} · No. 1")


def test_a_link_fetches_one_chunk_and_can_be_passed_on(game):
    deal, other = game.site.deals("any")[7], game.site.deals("hard")[1]
    game.open_deal(deal)
    game.assert_shows("")
    expect(game.name).to_have_text("Any · No. 8")
    assert data_requests(game) == ["index.json", f"ids/{deal['id'][:2]}.json", "packs/any/2.json"]
    game.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    game.press("#open-menu")
    game.press("#copy-link")
    expect(game.page.locator("#copy-link")).to_have_text("Copied")
    link = game.page.evaluate("navigator.clipboard.readText()")
    game.press("#menu .close")
    for text, wanted in [(f" {other['id'].upper()} ", other), (link, deal)]:
        game.press("#open-picker")
        game.page.fill("#find-text", text)
        game.press("#find button")
        game.assert_shows_deal(wanted)
    game.open("#level=medium")
    game.assert_shows_deal(game.site.deals("medium")[0])


def test_a_wrong_link_is_explained_and_leaves_a_game_to_play(game):
    game.open("#deal=d" + "0" * 20)
    expect(game.message).to_have_text("There is no such deal here.")
    for link, words in [
        ("#board=<img src=x>" + "/" * 15, 'pile 1: "<I" is not a card'),
        (f"#board={arranged()}&redeals=10", "redeals must be a whole number from 0 to 9"),
        ("#deal=../../index", "no such deal"),
        ("#level=constructor", "no deals at this level"),
    ]:
        game.open(link)
        expect(game.message).to_contain_text(words)
        game.assert_shows_deal(game.site.deals("easy")[0])
    game.press("#open-picker")
    game.page.fill("#find-text", "nonsense")
    game.press("#find button")
    expect(game.page.locator("#picker-error")).to_have_text("There is no such deal here.")


def test_played_deals_are_remembered_and_passed_over(game):
    deals = game.site.deals("any")
    game.open_deal(deals[3])
    game.press("#redeal")
    game.open_deal(deals[2])
    expect(game.name).to_have_text("Any · No. 3")
    game.press("#new-deal")
    game.assert_shows_deal(deals[4])
    game.open_deal(deals[-1])
    expect(game.name).to_have_text(f"Any · No. {len(deals)}")
    game.press("#new-deal")
    game.assert_shows_deal(deals[0])
    game.reload()
    game.press("#open-picker")
    expect(game.page.locator("#levels [value=any]")).to_contain_text(f"Played 1 of {len(deals)}")
    expect(game.page.locator("#levels [value=easy]")).to_contain_text("Played 0 of")
    game.press("#page-forward")
    expect(game.page.locator("#numbers .played")).to_have_text(["4"])
    game.press("#numbers .played")
    expect(game.name).to_have_text("Any · No. 4")
    game.board = deals[3]["board"]
    game.assert_shows("R")


def test_the_game_comes_back_at_the_plain_address(game):
    game.open_deal(game.site.deals("hard")[1])
    game.press("#redeal")
    game.page.goto(game.site.url)
    game.wait_for_cards()
    game.assert_shows("R")
    game.press("#open-menu")
    game.press("#restart")
    game.assert_shows("")


def test_a_damaged_save_does_not_break_the_page(game):
    deal = game.site.deals("easy")[0]
    game.open_deal(deal)
    game.press("#redeal")
    game.press("#large")
    odd = [None, 7, {"link": 5}], {"played": 3, "won": "x", "last": -1.5, "language": "xx"}
    illegal = [{"board": deal["board"], "redeals": 4, "moves": "R 1>1"}]
    values = [json.dumps({"version": 1, "value": value}) for value in (*odd, illegal)]
    for text in ['{"version":1,"val', "null", *values]:
        game.page.evaluate(
            "(text) => Object.keys(localStorage).forEach((key) => localStorage[key] = text)", text
        )
        game.page.goto(game.site.url + "index.html")
        game.assert_shows_deal(deal)
    expect(game.message).to_contain_text("could not be read")


def test_the_game_plays_on_when_storage_is_forbidden(visit):
    game = visit()
    game.page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied'); }})"
    )
    game.open_deal(game.site.deals("easy")[0])
    game.press("#redeal")
    game.assert_shows("R")
    game.press("#open-picker")
    expect(game.page.locator("#numbers .played")).to_have_text(["1"])


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_the_deal_of_the_day_goes_by_the_players_own_date(visit, device):
    game = visit(device, timezone_id="Asia/Vladivostok")
    game.page.clock.set_fixed_time(datetime(2031, 1, 31, 20, tzinfo=UTC))
    game.open("#level=any")
    game.press("#open-picker")
    game.press("#play-daily")
    wanted = game.site.read("calendar/2031-02.json")["days"]["2031-02-01"]
    expect(game.page).to_have_url(f"{game.site.url}index.html#deal={wanted}")
    game.page.clock.set_fixed_time(datetime(2031, 1, 1, tzinfo=UTC))
    game.open("#daily")
    expect(game.message).to_contain_text("no deal of the day")


def test_an_export_of_one_pack_without_solutions_offers_just_that(game, publish):
    game.site = publish("--pack", "hard", "--limit", "1", "--no-solutions")
    game.open()
    game.press("#redeal")
    game.press("#new-deal")
    expect(game.name).to_have_text("Hard · No. 1")
    game.press("#open-picker")
    expect(game.page.locator("#levels :enabled b")).to_have_text(["Hard"])
    expect(game.page.locator("#play-daily")).to_be_hidden()
    game.press("#picker .close")
    game.press("#open-menu")
    expect(game.page.locator("#show-solution")).to_be_disabled()


def test_deals_that_cannot_be_used_are_refused_in_words(visit, publish):
    game = visit()
    game.site = publish()
    chunk = game.site.read("packs/easy/0.json")
    for text, words in [
        (json.dumps({**chunk, "hint_version": 99}), "hint version"),
        (json.dumps(chunk)[:100], "could not be loaded"),
    ]:
        game.page.route("**/packs/easy/*", lambda route, _, text=text: route.fulfill(body=text))
        game.page.goto(game.site.url)
        expect(game.page.locator("#notice")).to_contain_text(words)
    game.press("#open-picker")
    game.press("#levels [value=hard]")
    game.press("#play-next")
    expect(game.name).to_have_text("Hard · No. 1")


def test_crescent_serve_opens_a_deal_of_the_store(visit, built):
    game = visit()
    deal = game.site.deals("medium")[0]
    main = "from pipeline._cli.app import main; main()"
    command = [sys.executable, "-c", main, "serve", "--data", str(built.data), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(word for word in server.stdout.readline().split() if "://" in word)
            game.site = Site(game.site.folder, url)
            game.open_deal(deal)
            game.assert_shows("")
        finally:
            server.terminate()
