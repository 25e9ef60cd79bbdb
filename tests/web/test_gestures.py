"""One gesture does one thing, with a mouse, a finger and the keys."""

from playwright.sync_api import expect

from crescent_core import hint
from tests.web.game_page import CENTRE, slot
from tests.web.site import HEARTS, TO_THE_EIGHT, arranged


def test_a_double_click_acts_once(game):
    game.open_board(HEARTS)
    game.double_tap(slot(1))
    game.assert_shows("1>A")
    game.click(1)
    game.assert_shows("1>A 1>A")
    game.double_tap("#redeal")
    game.assert_shows("1>A 1>A R")
    game.double_tap("#new-deal")
    game.assert_shows_deal(game.site.deals("easy")[0])
    game.double_tap("#open-menu")
    game.press("#four-colours + span")
    expect(game.page.locator("#four-colours")).to_be_checked()


def test_quick_clicks_that_are_meant_all_count(game):
    game.open_board(HEARTS)
    first = game.stacks()["1"][-1]
    # Near its top, a card lies over the next one too.
    game.taps(*3 * [{"x": first["x"] + 10, "y": first["y"] + 4}], gap=0.3)
    game.assert_shows("1>A 1>A 1>A")
    left, right = first["x"] + first["width"] - 3, game.stacks()["2"][-1]["x"] + 3
    game.press("#undo")
    game.press("#undo")
    y = game.stacks()["2"][-1]["y"] + 10
    game.taps({"x": right, "y": y}, {"x": left, "y": y})
    game.assert_shows("1>A 2>K 1>A")


def test_a_card_dropped_where_it_does_not_fit_does_not_go_next_door_but_a_slip_is_a_click(desktop):
    desktop.open_board(HEARTS)
    start, fits, wrong = (desktop.page.evaluate(CENTRE, slot(pile)) for pile in (5, 6, 7))
    desktop.hold(start, {"x": 0.6 * wrong["x"] + 0.4 * fits["x"], "y": wrong["y"]})
    desktop.let_go()
    expect(desktop.message).to_contain_text("A pile takes a card")
    desktop.assert_shows("")
    desktop.hold(start, {"x": start["x"] + 11, "y": start["y"]})
    desktop.let_go()
    desktop.assert_shows("5>6")


def test_undo_can_be_pressed_fast_but_stops_at_the_start_of_the_game(desktop):
    desktop.open_board(HEARTS)
    desktop.click(2, 5)
    desktop.menu("#restart")
    desktop.click(1, 2, 5)
    undo = desktop.page.evaluate(CENTRE, "#undo")
    for moves in ["", "2>K 5>6"]:
        # A pause ends a run of presses.
        desktop.page.wait_for_timeout(500)
        desktop.taps(*6 * [undo])
        desktop.assert_shows(moves)


def test_a_held_key_acts_once(visit):
    desktop = visit()
    desktop.open_board(HEARTS)
    for selector, key, moves in [
        (slot(1), "Enter", "1>A"),
        ("#redeal", "Enter", "1>A R"),
        ("#redeal", "Space", "1>A R R"),
        ("#redeal", "r", "1>A R R R"),
    ]:
        desktop.page.focus(selector)
        desktop.hold_key(key)
        desktop.assert_shows(moves)
    desktop.menu("#restart")
    desktop.click(1, 2)
    desktop.stop_clock()
    for moves in ["", "1>A R R R"]:
        desktop.page.clock.run_for(900)
        desktop.hold_key("u")
        desktop.assert_shows(moves)


def test_a_held_or_quick_enter_does_not_skip_the_win_screen(visit):
    game = visit()
    deal = game.site.deals("easy")[0]
    game.page.focus(slot(game.near_win(deal)))
    game.stop_clock()
    game.hold_key("Enter")
    for _ in range(4):
        game.page.clock.run_for(450)
        game.page.keyboard.press("Enter")
    game.page.clock.run_for(1500)
    expect(game.page.locator("#win-next")).to_be_focused()
    game.assert_shows(deal["solution"])


def test_a_double_click_does_not_skip_the_win_screen(game):
    deal = game.site.deals("easy")[0]
    pile = game.near_win(deal)
    # Wherever the last card lies, the second click lands on the button for a new deal.
    game.page.evaluate(
        "document.getElementById('win-next').style.cssText = 'position: fixed; inset: 0'"
    )
    game.double_tap(slot(pile))
    expect(game.page.locator("#win")).to_be_visible()
    game.assert_shows(deal["solution"])


def test_a_double_tap_on_the_way_back_from_the_solution_stops_at_the_game(phone):
    deal = phone.site.deals("easy")[0]
    phone.resume(deal, "R")
    phone.menu("#show-solution")
    phone.double_tap("#replay-close")
    phone.settle()
    expect(phone.name).to_have_text("Easy · No. 1")
    phone.assert_shows("R")


def test_a_second_click_on_the_same_card_chooses_its_next_place_however_soon(phone):
    phone.open(f"#board={HEARTS}&moves={TO_THE_EIGHT}")
    phone.board, phone.redeals = HEARTS, 4
    phone.click(2, "AH")
    phone.assert_shows(f"{TO_THE_EIGHT} 2>K")
    phone.double_tap(slot("KH"))
    phone.assert_shows(f"{TO_THE_EIGHT} 2>3")


def test_a_click_on_the_hints_target_plays_the_hint(phone):
    # The two could also go to pile 2, where a second click on it would send it.
    board = arranged("2H 3H", "3H")
    phone.open_board(board)
    phone.click(1)
    hinted = hint(board, after="1>A")
    assert hinted in ("1>A", "2>A")
    assert phone.hint() == hinted
    phone.click("AH")
    phone.assert_shows(f"1>A {hinted}")


def test_a_tap_that_slides_is_a_tap(phone):
    phone.resize(320, 568)
    phone.open_board(HEARTS)
    for count, offset in enumerate([(9, 0), (0, 10), (0, -12)] * 2, 1):
        if count == 4:
            phone.press("#large")
        phone.slide(phone.page.evaluate(CENTRE, slot(1)), offset)
        phone.let_go()
        phone.page.wait_for_timeout(400)
        phone.assert_shows("1>A " * count)
