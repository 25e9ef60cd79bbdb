"""Small screens: a table that scrolls, and a phone on its side."""

import pytest
from playwright.sync_api import expect

from tests.web.game_page import CENTRE, slot
from tests.web.site import HEARTS, arranged

# The two of hearts lies in the last row of large cards, far from its foundation.
FAR = arranged(*["5C", "6C"], *[""] * 13, "2H")


# It gives the time of the scroll, in seconds.
SCROLL_A_LITTLE = """() => new Promise((resolve) => {
    felt.onscroll = ({timeStamp}) => resolve((performance.timeOrigin + timeStamp) / 1000);
    felt.scrollTop += 2;
})"""


@pytest.fixture
def large(phone):
    phone.resize(320, 568)
    phone.store(settings={"large": True})
    return phone


def scrolled(game):
    return game.page.evaluate("document.getElementById('felt').scrollTop")


def box(game, selector):
    return game.page.evaluate(
        "(selector) => document.querySelector(selector).getBoundingClientRect().toJSON()", selector
    )


def is_in_view(game, place):
    felt, card = box(game, "#felt"), box(game, slot(place))
    top = box(game, slot("AC"))["bottom"] if isinstance(place, int) else felt["top"]
    return top <= card["top"] and card["bottom"] <= felt["bottom"]


def test_a_swipe_scrolls_and_a_card_is_dragged_sideways_or_after_a_hold(large):
    large.open_board(HEARTS)
    # It ends over the card's own foundation, where a drag would play it.
    start, end = (large.page.evaluate(CENTRE, slot(place)) for place in (1, "AH"))
    across, up = end["x"] - start["x"], end["y"] - start["y"]
    large.slide(start, (0, -10), (0, -30), (across / 2, up / 2), (across, up))
    large.let_go()
    large.page.wait_for_function("() => document.getElementById('felt').scrollTop > 30")
    large.assert_shows("")
    large.open_board(HEARTS)
    for source, target, rest, moves in [(6, 5, 0, "6>5"), (1, "AC", 0.5, "6>5")]:
        start, end = (large.page.evaluate(CENTRE, slot(place)) for place in (source, target))
        large.slide(start, (end["x"] - start["x"], end["y"] - start["y"]), rest=rest)
        large.let_go()
        large.assert_shows(moves)
    expect(large.message).to_contain_text("Foundations grow in suit")


def test_the_table_stays_where_the_player_works_and_follows_an_undo(large):
    large.open_board(FAR)
    large.click(16)
    large.assert_shows("16>A")
    expect(large.message).to_have_text("The two of hearts goes to the ace foundation.")
    assert is_in_view(large, 16)
    large.page.evaluate("felt.scrollTo(0, 0)")
    large.press("#undo")
    assert is_in_view(large, 16)


def test_a_tap_that_stops_the_table_plays_nothing(large):
    large.open_board(HEARTS)
    point = large.page.evaluate(CENTRE, slot(1))
    began, _ = (large.page.evaluate(SCROLL_A_LITTLE) for _ in range(2))
    # The tap's time is given, so it lands on the moving table however busy the machine is.
    large.finger("touchStart", point, timestamp=began + 0.05)
    large.let_go()
    large.page.wait_for_timeout(200)
    large.assert_shows("")
    large.click(1)
    large.assert_shows("1>A")


def test_a_table_that_overflows_by_a_hair_does_not_take_a_drag_for_a_swipe(large):
    large.open_board(HEARTS)
    hidden = "felt.scrollHeight - felt.clientHeight"
    large.resize(320, 568 + large.page.evaluate(hidden) - 3)
    assert 1 < large.page.evaluate(hidden) < 6
    start, end = (large.page.evaluate(CENTRE, slot(place)) for place in (1, "AH"))
    large.slide(start, (0, -10), (0, -30), (end["x"] - start["x"], end["y"] - start["y"]))
    large.let_go()
    large.assert_shows("1>A")


def test_the_foundations_stay_in_view_and_take_a_card_from_the_last_row(large):
    large.open_board(FAR)
    large.press("#more")
    assert scrolled(large) > 100
    assert all(is_in_view(large, place) for place in ("AC", "KS", 16))
    start, end = (large.page.evaluate(CENTRE, slot(place)) for place in (16, "AH"))
    on_top = "({x, y}) => document.elementFromPoint(x, y).dataset.place"
    assert large.page.evaluate(on_top, end) == "AH"
    large.slide(start, (20, 0), (end["x"] - start["x"], end["y"] - start["y"]))
    large.let_go()
    large.assert_shows("16>A")


def test_the_table_follows_a_drag(large):
    large.open_board(FAR)
    start = large.page.evaluate(CENTRE, slot(16))
    up = box(large, "#felt")["top"] + 10 - start["y"]
    large.slide(start, (0, -30), (0, up), rest=0.5)
    large.page.wait_for_function("() => document.getElementById('felt').scrollTop === 0")
    large.finger("touchMove", large.page.evaluate(CENTRE, slot("AH")))
    large.let_go()
    large.assert_shows("16>A")


def test_the_button_for_more_cards_covers_none_and_a_new_deal_starts_at_the_top(large):
    large.open()
    expect(large.page.locator("#more")).to_be_visible()
    assert box(large, "#more")["top"] >= box(large, "#felt")["bottom"]
    large.press("#more")
    assert is_in_view(large, 16)
    large.press("#new-deal")
    expect(large.name).to_have_text("Easy · No. 2")
    assert scrolled(large) == 0


def test_every_top_card_is_in_view_on_a_phone_on_its_side(phone):
    phone.open_board(HEARTS)
    for _ in ("usual", "large"):
        for size in [(568, 320), (750, 342), (844, 340)]:
            phone.resize(*size)
            assert phone.page.evaluate("felt.scrollHeight - felt.clientHeight") == 0, size
        phone.press("#large")
    phone.click(1)
    phone.assert_shows("1>A")


def test_the_win_screen_and_the_buttons_fit_small_screens_in_the_longer_language(phone):
    phone.click(phone.near_win(phone.site.deals("easy")[0], settings={"language": "ru"}))
    for width, height in [(750, 340), (667, 375), (568, 320), (320, 568)]:
        phone.resize(width, height)
        assert phone.page.evaluate("win.scrollHeight - win.clientHeight") == 0
        assert 0 <= box(phone, "#win")["top"] < box(phone, "#win-next")["bottom"] <= height
        assert box(phone, "#win-next")["right"] <= box(phone, "#win")["right"] <= width
        cut = phone.page.locator("#play-bar button, #deal-name").evaluate_all(
            "(all) => all.filter((one) => one.innerText && one.scrollWidth > one.clientWidth + 1)"
            ".map((one) => one.id)"
        )
        assert cut == [] or width == 568
        assert box(phone, "#new-deal")["right"] <= width
