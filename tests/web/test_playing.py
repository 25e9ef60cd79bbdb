"""Moving cards in Chromium, at desktop and phone width."""

from playwright.sync_api import expect

from crescent_core import Position, hint
from crescent_core.hints import play_hints
from tests.web.game_page import CENTRE, slot
from tests.web.site import HEARTS, TO_THE_EIGHT, arranged


def test_an_easy_deal_is_won_by_hints_and_clicks(desktop):
    first, second = desktop.site.deals("easy")[:2]
    moves = play_hints(Position.start(first["board"])).moves
    desktop.resume(first, " ".join(moves.split()[:-8]))
    for move in moves.split()[-8:]:
        assert desktop.hint() == move
        desktop.tap(".source, #redeal.marked")
    desktop.assert_shows(moves)
    expect(desktop.page.locator("#win")).to_contain_text("You have won 1 deal at this level")
    desktop.press("#win-next")
    desktop.assert_shows_deal(second)
    desktop.press("#open-picker")
    expect(desktop.page.locator("#numbers .won")).to_have_text(["1"])


def test_a_hard_deal_is_won_by_dragging_out_the_end_of_its_solution(desktop):
    deal = min(desktop.site.deals("hard"), key=lambda deal: len(deal["solution"]))
    moves = deal["solution"].split()
    start = len(moves) - 20
    desktop.resume(deal, " ".join(moves[:start]))
    for played, move in enumerate(moves[start:], start):
        if move == "R":
            desktop.tap("#redeal")
            continue
        source, target = move.split(">")
        if target in "AK" and source.isdigit():
            target += desktop.position(" ".join(moves[:played])).piles[int(source) - 1][-1][1]
        elif target in "AK":
            target += source[1]
        desktop.drag(source, target)
    assert desktop.stored_moves() == deal["solution"]
    expect(desktop.page.locator("#win")).to_be_visible()
    desktop.press("#win-again")
    desktop.assert_shows("")


def test_another_click_replaces_the_move_by_the_next_possible_one(desktop):
    desktop.open_board(HEARTS)
    desktop.click(*[1] * 6, *[2] * 4)
    desktop.assert_shows(TO_THE_EIGHT)
    for place, move in [(2, "2>A"), ("AH", "2>K"), ("KH", "2>3"), (3, "2>4"), (4, "2>A")]:
        desktop.click(place)
        desktop.assert_shows(f"{TO_THE_EIGHT} {move}")
    desktop.press("#undo")
    desktop.assert_shows(TO_THE_EIGHT)


def test_any_other_click_on_a_foundation_is_a_transfer(desktop):
    desktop.open_board(HEARTS)
    desktop.click(*[1] * 6, *[2] * 4, "AH")
    expect(desktop.message).to_contain_text("only when the two meet")
    desktop.click(2, "KH", "KH", "AH", 5, "AH")
    assert desktop.stored_moves() == f"{TO_THE_EIGHT} 2>A KH>A KH>A AH>K 5>6 AH>K"
    expect(desktop.page.locator(".met .icon")).to_be_visible()
    desktop.drag("AH", 4)
    expect(desktop.message).to_contain_text("No card returns from a foundation")


def test_a_card_that_cannot_move_brings_a_reminder(phone):
    phone.open_board(HEARTS)
    phone.click(7)
    expect(phone.message).to_contain_text("one rank up or down on a pile")
    phone.click("AS")
    expect(phone.message).to_contain_text("never move")
    covered = phone.stacks()["7"][2]
    phone.tap_at(covered["x"] + 10, covered["y"] + 8)
    expect(phone.message).to_contain_text("Only the top card")
    phone.click(5, 6)
    expect(phone.message).to_contain_text("only move")
    phone.click(*[1] * 7)
    expect(phone.message).to_contain_text("Nothing goes on an empty pile")
    phone.assert_shows("5>6" + " 1>A" * 6)


def test_a_dragged_card_follows_and_a_wrong_drop_goes_back(game):
    game.open_board(HEARTS)
    home = game.stacks()["5"][-1]
    start = game.page.evaluate(CENTRE, slot(5))
    game.hold(start, {"x": start["x"], "y": start["y"] - 20}, {"x": start["x"], "y": 20})
    expect(game.page.locator(".welcoming")).to_have_attribute("data-place", "6")
    game.page.evaluate("() => new Promise(requestAnimationFrame)")
    assert game.stacks()["5"][-1]["y"] < 20
    game.let_go()
    assert game.stacks()["5"][-1] == home
    for target, reminder in [(3, "A pile takes a card"), ("AC", "Foundations grow in suit")]:
        game.drag(5, target)
        expect(game.message).to_contain_text(reminder)
    game.assert_shows("")
    game.drag(6, 5)
    game.click(1)
    game.assert_shows("6>5 1>A")


def test_redeals_are_counted_and_undo_goes_back_to_the_start(desktop):
    desktop.open_board(HEARTS, redeals=2)
    desktop.click(1)
    for moves in ["1>A R", "1>A R R", "1>A R R"]:
        desktop.tap("#redeal")
        desktop.assert_shows(moves)
    expect(desktop.message).to_have_text("No redeal is left.")
    desktop.reload()
    for moves in ["1>A R", "1>A", ""]:
        desktop.press("#undo")
        desktop.assert_shows(moves)
    expect(desktop.page.locator("#undo")).to_be_disabled()


def test_the_hint_key_works_in_any_layout(desktop):
    desktop.open_board(HEARTS)
    moves = ""
    # English, Russian, Greek; in Dvorak both the letter and the key engraved H.
    for key in [("h", "KeyH"), ("р", "KeyH"), ("Η", "KeyH"), ("h", "KeyJ"), ("d", "KeyH")]:
        assert desktop.marked() is None
        desktop.key(*key)
        desktop.page.wait_for_selector(".source:focus, #redeal.marked:focus")
        assert desktop.marked() == hint(HEARTS, after=moves)
        moves += f" {desktop.marked()}"
        desktop.page.keyboard.press("Enter")
        desktop.assert_shows(moves)


def test_the_hint_says_when_to_redeal_and_when_it_has_nothing(desktop):
    # No top card can go home or has a neighbour.
    tops = [rank + suit for suit in "CH" for rank in "35793579"]
    desktop.open_board(arranged(*tops), redeals=1)
    assert desktop.hint() == "R"
    expect(desktop.message).to_have_text("Time to redeal.")
    desktop.open_board(desktop.board, redeals=0)
    expect(desktop.message).to_contain_text("No move is left")
    desktop.press("#hint")
    expect(desktop.message).to_contain_text("no way forward")
    assert desktop.marked() is None


def test_a_game_is_played_by_keyboard(desktop):
    desktop.open_board(HEARTS)
    for keys, moves in [
        ("ArrowRight Enter", "1>A"),
        ("ArrowLeft ArrowLeft ArrowLeft ArrowLeft ArrowLeft ArrowRight ArrowDown", "1>A"),
        ("r", "1>A R"),
        ("u Control+z", ""),
    ]:
        for key in keys.split():
            desktop.page.keyboard.press(key)
        desktop.assert_shows(moves)
    pile = int(desktop.page.locator(".slot:focus").get_attribute("data-place"))
    for _ in range(abs(5 - pile)):
        desktop.page.keyboard.press("ArrowRight" if pile < 5 else "ArrowLeft")
    desktop.page.keyboard.press("Space")
    desktop.assert_shows("5>6")
    expect(desktop.page.locator(slot(6))).to_be_focused()
    assert "pile 6: five of clubs, six of clubs" in desktop.page.get_attribute(
        slot(6), "aria-label"
    )


def test_the_solution_is_replayed_step_by_step_beside_the_players_game(desktop):
    deal = desktop.site.deals("medium")[0]
    moves = deal["solution"].split()
    desktop.open_deal(deal)
    desktop.press("#redeal")
    desktop.press("#open-menu")
    desktop.press("#show-solution")
    desktop.assert_shows("")
    for button, step in [("forward", 1), ("forward", 2), ("back", 1)]:
        desktop.press(f"#replay-{button}")
        desktop.assert_shows(" ".join(moves[:step]))
        assert desktop.marked() == moves[step]
    desktop.page.keyboard.press("ArrowRight")
    expect(desktop.message).to_contain_text(f"Move 3 of {len(moves)}.")
    desktop.page.fill("#replay-slider", str(len(moves) - 2))
    desktop.press("#replay-play")
    expect(desktop.message).to_contain_text("the whole solution")
    desktop.assert_shows(deal["solution"])
    expect(desktop.page.locator("#win")).to_be_hidden()
    desktop.press("#replay-close")
    desktop.assert_shows("R")
