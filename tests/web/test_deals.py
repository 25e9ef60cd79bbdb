"""Choosing deals: levels, numbers and the deal of the day."""

import json
import subprocess

from playwright.sync_api import expect

from tests.cli.running import MAIN
from tests.web.site import NEWER_DATA, Site


def progress(deals, won=0):
    ids = [deal["id"] for deal in deals]
    return {"played": ids, "won": ids[:won], "last": len(ids)}


def test_each_level_can_be_chosen(phone):
    phone.open()
    for pack in ("any", "hard", "medium", "easy"):
        phone.press("#open-picker")
        phone.press(f"#levels [value={pack}]")
        phone.press("#play-next")
        phone.assert_shows_deal(phone.site.deals(pack)[0])
        expect(phone.name).to_have_text(f"{pack.title()} · No. 1")


def test_a_number_can_be_typed(desktop):
    desktop.open()
    for text, pack, number in [("легкий 5", "easy", 5), ("hard-3", "hard", 3), (" #2 ", "hard", 2)]:
        desktop.type_in_picker(text)
        desktop.assert_shows_deal(desktop.site.deals(pack)[number - 1])
    for text, words in [
        ("5", "that number"),
        ("0", "that number"),
        ("what", "no such deal"),
        (" ", "Type a"),
    ]:
        desktop.type_in_picker(text)
        expect(desktop.page.locator("#picker-error")).to_contain_text(words)


def test_a_look_at_a_later_deal_does_not_move_the_players_place(desktop):
    desktop.store(**{"progress:easy": {"last": 3}})
    desktop.open()
    for buttons in (["#new-deal"], ["#open-picker", "#play-next"]):
        desktop.type_in_picker("6")
        expect(desktop.name).to_have_text("Easy · No. 6")
        for button in buttons:
            desktop.press(button)
        expect(desktop.name).to_have_text("Easy · No. 3")


def test_played_deals_are_passed_over_and_a_link_does_not_move_the_progress(desktop):
    deals = desktop.site.deals("easy")
    for deal in [deals[4], deals[1]]:
        desktop.open_deal(deal)
        expect(desktop.name).to_have_text(f"Easy · No. {deal['number']}")
        desktop.press("#redeal")
    for number in [1, 3, 4, 6, 7, 1]:
        desktop.press("#new-deal")
        desktop.assert_shows_deal(deals[number - 1])
    desktop.reload()
    desktop.press("#open-picker")
    expect(desktop.page.locator("#levels [value=easy]")).to_contain_text("Played 2 of 7")
    desktop.press("#page-forward")
    expect(desktop.page.locator("#numbers .played")).to_have_text(["5"])
    desktop.press("#numbers .played")
    desktop.assert_shows_deal(deals[4], "R")


def test_the_end_of_a_pack_is_told(desktop):
    deals = desktop.site.deals("hard")
    desktop.resume(deals[3], "R", **{"progress:hard": progress(deals, won=1)})
    desktop.press("#new-deal")
    desktop.assert_shows_deal(deals[1])
    expect(desktop.message).to_contain_text("You have tried every deal of this level")
    desktop.click(desktop.near_win(deals[3], **{"progress:hard": progress(deals, won=3)}))
    desktop.press("#win-next")
    expect(desktop.page.locator("#picker")).to_contain_text("won every deal of this level")


def test_an_export_of_one_pack_without_solutions_offers_just_that(desktop, publish):
    desktop.site = publish(pack="hard", limit=1, no_solutions=True)
    desktop.open()
    desktop.press("#new-deal")
    expect(desktop.message).to_contain_text("the only deal here")
    desktop.press("#open-picker")
    expect(desktop.page.locator("#levels :enabled b")).to_have_text(["Hard"])
    expect(desktop.page.locator("#play-daily")).to_be_hidden()
    desktop.press("#picker .close")
    desktop.menu()
    expect(desktop.page.locator("#show-solution")).to_be_disabled()


def test_difficulty_is_a_share_of_losers_only_under_a_grader_that_says_so(desktop, publish):
    facts = desktop.page.locator("#deal-facts")
    desktop.open()
    desktop.menu()
    expect(facts).to_contain_text("out of 100. Par")
    desktop.site = publish(data=NEWER_DATA)
    difficulty = int(desktop.site.deals("easy")[0]["difficulty"] + 0.5)
    desktop.open()
    desktop.menu()
    expect(facts).to_contain_text(f"out of 100. About {difficulty}% of simulated players lose it.")


def test_promises_about_a_sites_own_hint_are_not_passed_off_as_ours(desktop, publish):
    desktop.site = publish()
    for file in (desktop.site.folder / "data").rglob("*.json"):
        content = json.loads(file.read_text(encoding="utf-8"))
        file.write_text(json.dumps({**content, "hint_version": 1000, "hint_owner": "site"}))
    desktop.open()
    desktop.press("#open-picker")
    expect(desktop.page.locator("#grades-note")).to_contain_text("the site's own hint")
    assert "hint" not in desktop.page.text_content("#levels").lower()


def test_crescent_serve_opens_a_deal_of_the_store(visit, web_data):
    game = visit()
    deal = game.site.deals("medium")[0]
    command = [*MAIN, "serve", "--data", str(web_data), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(word for word in server.stdout.readline().split() if "://" in word)
            game.site = Site(game.site.folder, url)
            game.open_deal(deal)
            game.assert_shows("")
        finally:
            server.terminate()
