""" "Can I still win?", and the hint in a game that is lost."""

import re
from pathlib import Path

from playwright.sync_api import expect

from crescent_core import hint
from crescent_core.solver import solve_position
from tests.web.game_page import FOLLOW_THE_MARKS
from tests.web.site import HEARTS, TO_THE_EIGHT, arranged, saved

LOST = "This game can no longer be won."

NOTE_MESSAGES = """() => {
    window.messages = [];
    const note = () => messages.push(message.textContent);
    new MutationObserver(note).observe(message, {childList: true});
}"""

FOLLOW_THE_HINTS = """() => {
    for (let turn = 0; turn < 200 && !win.open; turn++) {
        hint.click();
        document.querySelector('.source, #redeal.marked').click();
    }
}"""


def open_lost_game(game, **entries):
    """With every redeal thrown away, the hints go wrong in this deal after some 15 moves."""
    deal = game.site.deals("easy")[6]
    game.board, game.redeals = deal["board"], deal["redeals"]
    moves = "R R R R"
    for _ in range(20):
        moves += f" {hint(game.board, after=moves)}"
    assert solve_position(game.position(moves)).verdict == "unwinnable"
    game.resume(deal, moves, **entries)
    return moves.split()


def test_a_lost_game_is_taken_back_and_led_to_a_win_with_hints(desktop):
    moves = open_lost_game(desktop)
    desktop.press("#can-win")
    expect(desktop.message).to_have_text(LOST)
    count = int(re.search(r"\d+", desktop.page.text_content("[name=undoToChance]"))[0])
    assert count < len(moves)
    desktop.press("[name=undoToChance]")
    desktop.assert_shows(" ".join(moves[:-count]))
    desktop.press("[name=showHow]")
    marked = desktop.marked()
    desktop.reload()
    assert desktop.marked() == marked
    position = desktop.position(desktop.stored_moves())
    stray = next(m for m in position.legal_moves() if m != marked and m.split(">")[-1].isdigit())
    for undo in ("[name=undo]", "#undo"):
        desktop.drag(*stray.split(">"))
        expect(desktop.message).to_contain_text("leaves the winning line")
        desktop.press(undo)
        assert desktop.marked() == marked
    desktop.page.evaluate(FOLLOW_THE_MARKS)
    assert desktop.position(desktop.stored_moves()).won
    assert int(desktop.figures("#win")["hints"]) > 10
    desktop.press("#win-statistics")
    easy = desktop.page.locator("#statistics-rows tr").first.locator("td")
    expect(easy).to_have_text(["1", "1", "100%", "0"])
    desktop.press("#statistics .close")
    assert [(row["won"], row["solution_seen"]) for row in desktop.results()] == [("true", "true")]


def test_hints_keep_to_the_win_that_help_has_found(desktop):
    """From where help goes back to, the usual hints lose this game again."""
    board, moves = (Path(__file__).parent / "lost-medium-3.txt").read_text().split("\nMoves: ")
    game = saved({"id": "", "board": board, "redeals": 4}, moves.strip())
    desktop.store(games=[game | {"link": f"#board={board}"}])
    desktop.open_board(board)
    desktop.page.evaluate(NOTE_MESSAGES)
    desktop.press("#can-win")
    desktop.press("[name=undoToChance]")
    assert f"{LOST} Looking for a way back…" in desktop.page.evaluate("messages")
    desktop.reload()
    assert desktop.hint() != hint(board, after=desktop.stored_moves())
    marked = desktop.marked()
    for button in ("#can-win", "[name=showHow]", "#hint"):
        desktop.press(button)
    assert desktop.marked() == marked
    desktop.press("[name=stopShowing]")
    desktop.page.evaluate(FOLLOW_THE_HINTS)
    assert desktop.position(desktop.stored_moves()).won


def test_a_check_that_cannot_be_fetched_says_so_and_can_be_tried_again(desktop):
    open_lost_game(desktop)
    desktop.fail("**/advice/{worker,questions}.js")
    desktop.press("#can-win")
    expect(desktop.message).to_contain_text("could not be loaded")
    desktop.page.unroute_all()
    desktop.press("[name=retry]")
    expect(desktop.message).to_contain_text(LOST)


def test_the_transfer_is_explained_where_it_helps_until_the_player_has_made_one(desktop):
    desktop.open(f"#board={HEARTS}&moves={TO_THE_EIGHT.removesuffix(' 2>K')}")
    desktop.click(2)
    expect(desktop.message).not_to_contain_text("have met")
    desktop.drag(2, "KH")
    expect(desktop.message).to_contain_text("to the other until the nine of hearts fits")
    desktop.drag("KH", "AH")
    desktop.reload()
    desktop.press("#undo")
    desktop.click(5)
    expect(desktop.message).not_to_contain_text("have met")


def test_the_last_cards_are_finished_in_one_action_as_the_players_own_win(phone):
    deal = phone.site.deals("easy")[0]
    phone.resume(deal, " ".join(deal["solution"].split()[:-12]))
    phone.press("#finish")
    assert phone.position(phone.stored_moves()).won
    phone.press("#win-statistics")
    easy = phone.page.locator("#statistics-rows tr").first.locator("td")
    expect(easy).to_have_text(["1", "1", "100%", "1"])
    phone.press("#statistics .close")
    phone.menu("#restart")
    expect(phone.page.locator("#finish")).to_be_hidden()


def test_the_hint_says_so_too_unless_it_is_turned_off(desktop):
    moves = " ".join(open_lost_game(desktop))
    hinted = hint(desktop.board, after=moves)
    desktop.press("#hint")
    expect(desktop.page.locator("[name=undoToChance]")).to_be_visible()
    assert desktop.marked() == hinted
    desktop.menu("#warn-when-lost", "#menu .close", "#hint")
    desktop.settle()
    expect(desktop.message).not_to_contain_text(re.compile("lost|no longer"))
    assert desktop.marked() == hinted
    desktop.page.keyboard.press("w")
    expect(desktop.message).to_have_text(LOST)


def test_a_game_is_called_winnable_when_a_win_is_found(desktop):
    deal = desktop.site.deals("hard")[0]
    moves = " ".join(deal["solution"].split()[:-25])
    # As a plain board it has no stored solution, so the search has to find the win.
    desktop.open(f"#board={deal['board']}&moves={moves}")
    desktop.press("#can-win")
    expect(desktop.message).to_have_text("Yes, this game can still be won.")
    desktop.press("[name=showHow]")
    assert desktop.marked()
    marked = desktop.marked()
    desktop.press("[name=stopShowing]")
    assert desktop.marked() is None
    assert desktop.hint() == marked


def test_the_hint_gives_no_stored_solution_away(desktop):
    deal = desktop.site.deals("hard")[0]
    moves = deal["solution"].split()
    starts = (" ".join(moves[:count]) for count in range(1, len(moves)))
    start = next(s for s in starts if hint(deal["board"], after=s) != moves[len(s.split())])
    desktop.resume(deal, start)
    assert desktop.hint() == hint(deal["board"], after=start)


def test_a_deal_that_was_lost_from_the_start_offers_a_new_one(desktop):
    tops = [rank + suit for suit in "CH" for rank in "35793579"]
    desktop.open_board(arranged(*tops), redeals=0)
    expect(desktop.message).to_have_text("No move is left.")
    desktop.press("[name=newDeal]")
    expect(desktop.name).to_have_text("Easy · No. 1")
