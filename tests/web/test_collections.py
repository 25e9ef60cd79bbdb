"""Collections, and the gaps and stand-ins that withdrawn deals leave."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.cli.running import crescent
from tests.web.game_page import FOLLOW_THE_MARKS
from tests.web.site import saved

ODD_NAME = "<b>../Путь & co.</b>!"


@pytest.fixture(scope="module")
def edited_data(web_data, site, tmp_path_factory):
    """It has three collections, and Easy 2 to 6 and Medium 1 are withdrawn."""
    data = shutil.copytree(web_data, tmp_path_factory.mktemp("edited") / "data")
    easy, medium, hard, any_ = (
        [deal["id"] for deal in site.deals(pack)] for pack in ("easy", "medium", "hard", "any")
    )
    titles = ["--title", "Campaign", "--title-ru", "Кампания"]
    steps = "\n".join([easy[6], medium[2], hard[1], hard[3]])
    crescent("collect", "campaign", "-", *titles, "--data", data, stdin=steps)
    crescent("collect", "first-games", "-", "--data", data, stdin=any_[1])
    crescent("collect", ODD_NAME, "-", "--data", data, stdin=hard[1])
    crescent("withdraw", medium[0], *easy[1:6], "--data", data)
    return data


@pytest.fixture(scope="module")
def edited(edited_data, publish):
    return publish(pack="all", collection=("campaign", ODD_NAME), data=edited_data)


def test_a_campaign_is_played_in_order(desktop, edited):
    desktop.site = edited
    desktop.open()
    desktop.press("#open-picker")
    expect(desktop.page.locator("#collections b")).to_have_text(["Campaign", ODD_NAME])
    desktop.press("#collections button:first-child")
    desktop.press("#play-next")
    expect(desktop.name).to_have_text("Campaign · No. 1")
    link = desktop.page.url.split("index.html")[1]
    pile = desktop.near_win(edited.deals("easy")[-1])
    desktop.open(link)
    expect(desktop.name).to_have_text("Campaign · No. 1")
    desktop.click(pile)
    expect(desktop.page.locator("#win")).to_contain_text("1 deal in this collection")
    for button, step in [("#win-next", 2), ("#new-deal", 3), ("#new-deal", 4)]:
        desktop.press(button)
        expect(desktop.name).to_have_text(f"Campaign · No. {step}")
    desktop.menu("#language-ru")
    desktop.open("#collection=Campaign.")
    expect(desktop.name).to_have_text("Кампания · № 4")
    desktop.type_in_picker(f"{ODD_NAME} 1")
    expect(desktop.name).to_have_text(f"{ODD_NAME} · № 1")
    desktop.reload()
    expect(desktop.name).to_have_text(f"{ODD_NAME} · № 1")


def test_a_first_visit_starts_with_the_first_games(phone, edited_data, publish):
    phone.site = publish(pack="all", collection="all", data=edited_data)
    phone.resize(320, 454)
    phone.open()
    expect(phone.name).to_have_text("first-games · No. 1")
    # Seven lists are more than the screen holds.
    phone.press("#open-picker")
    expect(phone.page.locator("#play-next")).to_be_in_viewport(ratio=1)


def test_the_calendar_may_have_deals_that_stand_in_no_list(visit, edited_data, publish):
    game = visit()
    game.site = publish(pack="medium", calendar="2031-01-30", daily="campaign", data=edited_data)
    game.set_date("2031-01-31")
    game.open("#daily=2031-01-30")
    game.press("#redeal")
    game.reload()
    expect(game.name).to_have_text("Deal of 30 Jan")
    game.press("#open-picker")
    expect(game.page.locator("#collections button")).to_have_count(0)
    game.press("#play-daily")
    expect(game.name).to_have_text("Deal of the day")
    game.press("#new-deal")
    expect(game.name).to_have_text("Medium · No. 2")
    game.open("#daily=2031-01-30")
    expect(game.name).to_have_text("Deal of 30 Jan")
    for button in ("#undo", "#can-win", "[name=showHow]"):
        game.press(button)
    game.page.evaluate(FOLLOW_THE_MARKS)
    game.press("#win-statistics")
    days = game.page.locator("#statistics-rows tr", has_text="Deal of the day")
    expect(days.locator("td")).to_have_text(["1", "1", "100%", "0"])


def test_the_gap_of_a_withdrawn_deal_is_skipped(desktop, edited):
    desktop.site = edited
    desktop.open()
    desktop.press("#new-deal")
    expect(desktop.name).to_have_text("Easy · No. 7")
    desktop.type_in_picker("4")
    expect(desktop.page.locator("#picker-error")).to_contain_text("withdrawn")
    expect(desktop.page.locator("#levels [value=easy]")).to_contain_text("Played 0 of 2")
    expect(desktop.page.locator("#numbers button")).to_have_text(["7"])


def test_a_player_in_the_middle_of_a_withdrawn_deal_finishes_it(desktop, edited):
    deal = desktop.site.deals("easy")[2]
    *moves, last = deal["solution"].split()
    desktop.site = edited
    desktop.store(games=[saved(deal, " ".join(moves))])
    desktop.open()
    expect(desktop.message).to_contain_text("withdrawn, but you can finish")
    desktop.click(last.split(">")[0])
    desktop.press("#win-next")
    desktop.assert_shows_deal(edited.deals("easy")[0])


def test_a_withdrawn_deal_of_the_day_has_a_stand_in(visit, site, edited_data, publish):
    """It stands in no list that this export has."""
    game = visit()
    game.site = publish(pack="medium", calendar="2031-01-31", data=edited_data)
    keys = [folder.name for folder in game.site.folder.glob("data/packs/*")]
    (stand_in,) = (d for key in keys for d in game.site.deals(key) if d["date"] == "2031-01-31")
    assert stand_in["id"] != site.deals("medium")[0]["id"]
    game.set_date("2031-01-31")
    game.open("#daily")
    game.assert_shows_deal(stand_in)
    expect(game.name).to_have_text("Deal of the day")
    game.press("#new-deal")
    expect(game.name).to_have_text("Medium · No. 2")
