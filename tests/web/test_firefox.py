"""The game's main flows in Firefox. The other browser tests use Chromium."""

import pytest

from crescent_core.hints import play_hints
from crescent_core.solver import solve_position
from tests.support.bad_games import bad_game
from tests.web.firefox import FirefoxGame, running_firefox, wait_for
from tests.web.game_page import CENTRE, slot
from tests.web.programs import can_install_packages, find_firefox
from tests.web.site import HEARTS

ENTER = "\ue007"
# What Firefox logs of a request that is still on its way when the tab navigates.
CUT_SHORT = "A ServiceWorker intercepted the request and encountered an unexpected error"
COUNT_WORKER_REPLIES = """() => {
    window.replies = 0;
    window.Worker = class extends Worker {
        constructor(...given) {
            super(...given);
            this.addEventListener('message', () => window.replies++);
        }
    };
}"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := find_firefox()):
        assert not can_install_packages(), "no Firefox: `make test` installs one"
        pytest.skip("no Firefox: install one, or set CRESCENT_FIREFOX")
    with running_firefox(program, tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture(scope="module")
def first_tab(firefox, site):
    return FirefoxGame(firefox, site)


@pytest.fixture
def game(firefox, first_tab):
    first_tab.page.send("browsingContext.activate")
    yield first_tab
    first_tab.store()
    first_tab.page.evaluate("() => localStorage.clear()")
    logged, firefox.log = firefox.log, []
    assert [line for line in logged if CUT_SHORT not in line] == []


def test_cards_move_by_click_and_drag_and_the_game_survives_a_reload(game):
    game.open_board(HEARTS)
    game.click(1)
    game.drag(5, 6)
    game.press("#redeal")
    game.assert_shows("1>A 5>6 R")
    game.reload()
    game.assert_shows("1>A 5>6 R")
    game.press("#undo")
    game.assert_shows("1>A 5>6")


def test_a_double_click_and_a_held_key_act_once(game):
    game.open_board(HEARTS)
    # The clicks are quick however busy the machine is.
    game.page.evaluate("() => void Object.defineProperty(Event.prototype, 'timeStamp', {value: 0})")
    game.page.click(**game.page.evaluate(CENTRE, slot(1)), times=2)
    game.assert_shows("1>A")
    game.page.evaluate("() => document.getElementById('redeal').focus()")
    game.page.press_keys(ENTER, held_for=5)
    game.assert_shows("1>A R")


def test_hints_win_an_easy_deal_and_the_result_can_be_downloaded(game, site, firefox):
    deal = site.deals("easy")[0]
    game.board, game.redeals = deal["board"], deal["redeals"]
    *moves, third, second, last = play_hints(game.position("")).moves.split()
    game.resume(deal, " ".join(moves))
    for move in (third, second, last):
        game.page.press_keys("h")
        assert wait_for(game.marked) == move
        game.page.press_keys(ENTER)
    game.wait_to_see("#win")
    game.press("#win-next")
    game.wait_for_text("#deal-name", "Easy · No. 2")
    game.menu("#open-statistics", "#download-results")
    wait_for(lambda: any(deal["id"] in log.read_text() for log in firefox.downloads.glob("*.csv")))


def test_the_picker_back_and_a_solution_in_russian(game):
    game.open()
    game.press("#open-picker")
    game.press("#find-text")
    game.page.press_keys("2", ENTER)
    game.wait_for_text("#deal-name", "Easy · No. 2")
    game.page.evaluate("() => history.back()")
    game.wait_for_text("#deal-name", "Easy · No. 1")
    game.menu("#language-ru", "#show-solution")
    game.wait_to_see("#replay-bar")
    game.wait_for_text("#deal-name", "Лёгкий")


def test_a_second_tab_follows_the_first(game, firefox, site):
    game.open_board(HEARTS)
    game.click(1)
    other = FirefoxGame(firefox, site)
    other.open_board(HEARTS)
    other.click(2)
    other.page.send("browsingContext.close")
    game.wait_for_text("#cards-left", "94")
    game.assert_shows("1>A 2>K")


def test_the_worker_proves_a_game_lost_and_the_player_takes_it_back(game, firefox):
    games = (bad_game(16, number) for number in range(1, 25))
    lost = next(g for g in games if solve_position(g.position(), 100).verdict == "unwinnable")
    game.board, game.redeals = lost.board, lost.redeals
    firefox.send("script.addPreloadScript", functionDeclaration=COUNT_WORKER_REPLIES)
    game.open(lost.link)
    game.press("#can-win")
    game.wait_for_text("#message", "can no longer be won")
    game.press("[name=undoToChance]")
    game.wait_until("() => !document.querySelector('[name=undoToChance]')")
    assert game.page.evaluate("() => window.replies") > 0
