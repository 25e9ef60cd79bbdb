"""The deal of the day, over several days, with a set clock."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

# The site's calendar begins on 30 January with Easy 1, Medium 1, Hard 1 and Easy 2.
TODAY = "[name=today]"


@pytest.fixture(scope="module")
def clocked(shared_page, publish):
    game = shared_page("desktop", timezone_id="Asia/Vladivostok")
    game.site = publish(calendar="2031-01-30")
    return game


@pytest.fixture
def player(clocked):
    yield clocked
    clocked.leave()


def streaks(game):
    game.page.keyboard.press("Escape")
    game.menu("#open-statistics")
    figures = game.figures("#streaks")
    game.press("#statistics .close")
    return [int(figures[name]) for name in ("streak", "longest", "days")]


def test_a_streak_grows_and_each_morning_offers_the_new_deal(player):
    easy, medium, hard = (player.site.deals(level)[1] for level in ("easy", "medium", "hard"))
    # It is the next day in Vladivostok.
    player.page.clock.set_fixed_time(datetime(2031, 2, 1, 20, tzinfo=UTC))
    days = ["2031-01-20", "2031-01-21", "2031-01-22", "2031-01-23", "2031-01-31", "2031-02-01"]
    player.click(player.near_win(easy, days=days))
    expect(player.page.locator("#win")).to_contain_text("deals of the day: 3 days")
    player.reload()
    expect(player.name).to_have_text("Deal of the day ✓")
    expect(player.message).to_contain_text("already won")

    player.page.goto("about:blank")
    player.set_date("2031-02-03")
    player.open()
    expect(player.name).to_have_text("Deal of 2 Feb ✓")
    expect(player.message).not_to_contain_text("today")
    assert streaks(player) == [3, 4, 7]
    player.press(TODAY)
    player.assert_shows_deal(medium)
    expect(player.name).to_have_text("Deal of the day")

    # The tab stays open overnight.
    player.set_date("2031-02-04")
    expect(player.name).to_have_text("Deal of 3 Feb")
    player.press(TODAY)
    player.assert_shows_deal(hard)
    assert streaks(player) == [0, 4, 7]


def test_an_open_tab_offers_a_deal_that_is_exported_after_midnight(player, publish, monkeypatch):
    site = publish(calendar="2031-01-30", limit=1)
    monkeypatch.setattr(player, "site", site)
    player.set_date("2031-02-01")
    player.open("#daily")
    player.page.clock.set_fixed_time("2031-02-02T00:01:00+10:00")
    expect(player.message).to_have_text("This is the deal of an earlier day.")
    player.wait_for_answers()
    publish(calendar="2031-01-30", over=site)
    player.page.clock.set_fixed_time("2031-02-02T07:00:00+10:00")
    expect(player.message).to_have_text("A new deal of the day is ready.")
    # The offer outlasts a look at the solution.
    player.menu("#show-solution", "#replay-close", TODAY)
    player.assert_shows_deal(site.deals("easy")[1])


def test_a_deal_won_in_its_level_has_to_be_won_again_on_its_day(player):
    deal = player.site.deals("easy")[1]
    player.set_date("2031-01-01")
    player.click(player.near_win(deal))
    player.open("#daily")
    expect(player.message).to_contain_text("no deal of the day")
    player.page.goto("about:blank")
    player.set_date("2031-02-02")
    player.open("#daily")
    player.assert_shows_deal(deal)
    expect(player.name).to_have_text("Deal of the day")
    assert streaks(player) == [0, 0, 0]
    player.press("#open-picker")
    expect(player.page.locator("#play-daily")).to_have_text("Deal of the day")
    expect(player.page.locator("#numbers .won")).to_have_text(["2"])


def test_a_game_begun_on_its_day_may_end_on_the_next(player):
    player.set_date("2031-01-30")
    pile = player.near_win(player.site.deals("easy")[0])
    for button in ("#undo", "#hint", ".source"):
        player.press(button)
    player.set_date("2031-01-31")
    player.click(pile)
    expect(player.page.locator("#win")).to_contain_text("deals of the day: 1 day")


def test_past_days_are_played_from_the_calendar_and_mend_no_streak(player):
    player.set_date("2031-02-02")
    pile = player.near_win(player.site.deals("medium")[0], days=["2031-01-30"])
    for button in ("#open-picker", "#calendar-title"):
        player.press(button)
    expect(player.page.locator("#days :enabled")).to_have_text(["1", "2"])
    player.press("#month-back")
    expect(player.page.locator("#days :enabled")).to_have_text(["30", "31"])
    player.press("#days [value='2031-01-30']")
    expect(player.name).to_have_text("Deal of 30 Jan ✓")
    player.type_in_picker("31.01.2031")
    expect(player.name).to_have_text("Deal of 31 Jan")
    player.page.go_back()
    expect(player.name).to_have_text("Deal of 30 Jan ✓")
    player.page.go_forward()
    expect(player.name).to_have_text("Deal of 31 Jan")
    player.click(pile)
    expect(player.page.locator("#win-next")).to_have_text("Today's deal")
    player.press("#win-next")
    player.assert_shows_deal(player.site.deals("easy")[1])
    for button in ("#open-picker", "#calendar-title", "#month-back"):
        player.press(button)
    expect(player.page.locator("#days .won")).to_have_text(["30"])
    expect(player.page.locator("#days .wonLater")).to_have_text(["31"])
    assert streaks(player) == [0, 1, 1]
    player.open("#daily=2031-02-03")
    expect(player.message).to_contain_text("no deal of the day for that date")
