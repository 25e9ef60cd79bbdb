"""No game is lost: to another tab, to starting again, or to the browser's storage."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from crescent_core.deals import deal as dealt
from tests.web.site import HEARTS, saved

FIRST_RELEASE = Path(__file__).parent / "first_release"
SECOND_RELEASE = Path(__file__).parent / "second_release"
THIRD_RELEASE = Path(__file__).parent / "third_release"

FILL_SHELF = """([name, entries]) => new Promise((resolve) => {
    const opening = indexedDB.open(name);
    opening.onupgradeneeded = () => {
        const games = opening.result.createObjectStore('games');
        for (const entry of entries) games.put(entry, entry[0]);
    };
    opening.onsuccess = () => resolve(opening.result.close());
})"""

FILL_STORAGE = """() => {
    for (let size = 1 << 20, count = 0; size >= 1; count++) {
        try { localStorage[`other${count}`] = 'x'.repeat(size); } catch { size >>= 1; }
    }
}"""


def test_tabs_follow_each_other(desktop):
    deal = desktop.site.deals("easy")[0]
    *moves, last = deal["solution"].split()
    desktop.resume(deal, " ".join(moves))
    other = desktop.second_tab()
    other.open_deal(deal)
    other.press("#open-picker")
    desktop.press("#large")
    desktop.menu("#language-ru", "#menu .close")
    expect(other.page.locator("#hint")).to_have_text("Подсказка")
    expect(other.page.locator("#large")).to_have_attribute("aria-pressed", "true")
    desktop.click(last.split(">")[0])
    expect(other.page.locator("#numbers .won")).to_have_text(["1"])
    other.press("#picker .close")
    other.press("#undo")
    expect(desktop.page.locator("#win")).to_be_hidden()
    desktop.assert_shows(" ".join(moves))
    other.close()


def test_a_tab_that_missed_the_news_catches_up_before_it_moves(desktop):
    desktop.open_board(HEARTS)
    stale = desktop.second_tab()
    stale.page.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    stale.open_board(HEARTS)
    desktop.click(1, 1, 2)
    stale.page.wait_for_function("() => JSON.stringify(localStorage).includes('1>A 1>A 2>K')")
    stale.press("#redeal")
    expect(stale.message).to_contain_text("another tab")
    stale.assert_shows("1>A 1>A 2>K")
    stale.close()
    desktop.reload()
    desktop.assert_shows("1>A 1>A 2>K")


def test_starting_again_can_be_undone_even_after_a_reload(desktop):
    desktop.open_board(HEARTS)
    desktop.click(1, 2)
    desktop.menu("#restart")
    desktop.menu("#restart")
    desktop.reload()
    desktop.assert_shows("")
    desktop.press("#undo")
    desktop.assert_shows("1>A 2>K")
    desktop.menu("#restart")
    desktop.click(5)
    for moves in ["1>A 2>K", "5>6"]:
        desktop.menu("#earlier-game")
        desktop.assert_shows(moves)


def test_the_thirty_first_game_does_not_push_out_the_first(desktop):
    first = desktop.site.deals("hard")[0]
    boards = [dealt(2, number) for number in range(1, 30)]
    others = [{"board": b, "redeals": 4, "moves": "R", "link": f"#board={b}"} for b in boards]
    desktop.store(games=[*others, saved(first, "R R")])
    desktop.open_board(HEARTS)
    desktop.click(1)
    desktop.wait_until("() => !Object.keys(localStorage).some((key) => key.includes(':game:'))")
    desktop.reload()
    desktop.press("#open-picker")
    expect(desktop.page.locator("#unfinished-title")).to_have_text("Unfinished games: 31")
    desktop.press("#unfinished-title")
    desktop.press("#unfinished-games button:last-child")
    desktop.assert_shows_deal(first, "R R")


def test_full_storage_is_told_and_the_game_can_go_to_a_file(desktop):
    desktop.open_board(HEARTS)
    desktop.page.evaluate(FILL_STORAGE)
    desktop.page.evaluate("() => { navigator.storage.persist = async () => window.asked = true; }")
    desktop.click(1)
    assert desktop.page.evaluate("window.asked")
    notice = desktop.page.locator("#storage-notice")
    expect(notice).to_contain_text("not being saved")
    file = desktop.download("[name=saveProgress]")
    assert json.loads(file.read_text())["games"][0]["moves"] == "1>A"
    desktop.page.evaluate("localStorage.removeItem('other0')")
    desktop.click(2)
    expect(notice).to_be_hidden()
    desktop.reload()
    desktop.assert_shows("1>A 2>K")


def test_the_game_plays_on_when_storage_is_forbidden(visit):
    game = visit()
    game.page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied'); }})"
    )
    game.open_deal(game.site.deals("easy")[0])
    game.press("#redeal")
    game.assert_shows("R")
    expect(game.page.locator("#storage-notice")).to_contain_text("not being saved")
    game.press("#open-picker")
    expect(game.page.locator("#numbers .played")).to_have_text(["1"])


def test_a_truncated_save_is_told_and_what_is_left_of_it_is_kept(desktop):
    first, second = desktop.site.deals("easy")[:2]
    start = " ".join(second["solution"].split()[:20])
    desktop.store(games=[saved(first, "R"), saved(second, second["solution"])])
    desktop.page.evaluate(
        "([key, end]) => localStorage[key] = localStorage[key].split(end)[0] + end + ' 1'",
        [desktop.storage_key("games"), start],
    )
    desktop.open()
    expect(desktop.page.locator("#storage-notice")).to_contain_text("was damaged")
    desktop.assert_shows_deal(first, "R")
    desktop.open_deal(second)
    desktop.assert_shows_deal(second, start)


def test_a_damaged_save_does_not_break_the_page(desktop):
    deal = desktop.site.deals("easy")[0]
    desktop.open_deal(deal)
    desktop.press("#redeal")
    desktop.press("#large")
    odd = [None, 7, {"link": 5}], {"played": 3, "won": "x", "last": -1.5, "language": "xx"}
    values = [json.dumps({"version": 1, "value": value}) for value in odd]
    for text in ['{"version":1,"val', "null", *values]:
        desktop.page.evaluate(
            "(text) => Object.keys(localStorage).forEach((key) => localStorage[key] = text)", text
        )
        desktop.page.goto(desktop.site.url + "index.html")
        desktop.assert_shows_deal(deal)
    desktop.menu("#open-statistics")
    desktop.resume(deal, "R 1>1 R")
    expect(desktop.message).to_contain_text("could not be read")
    desktop.assert_shows("R")


def test_progress_goes_to_another_browser_as_a_file_and_adds_to_what_is_there(desktop, phone):
    easy, hard = desktop.site.deals("easy"), desktop.site.deals("hard")
    desktop.click(desktop.near_win(easy[0], settings={"fourColours": True}))
    desktop.open_deal(hard[1])
    expect(desktop.name).to_have_text("Hard · No. 2")
    desktop.press("#redeal")
    desktop.menu()
    file = desktop.download("#save-progress")

    own = hard[1]["solution"].split()[0]
    phone.store(games=[saved(hard[1], own), saved(easy[4], "R")])
    phone.open("#level=medium")
    phone.menu()
    newer = {**json.loads(file.read_text()), "format_version": 2}
    for content, words in [
        (file.read_bytes()[:-9], "not a whole"),
        (json.dumps(newer).encode(), "newer"),
    ]:
        wrong = {"name": "progress.json", "mimeType": "application/json", "buffer": content}
        phone.page.set_input_files("#progress-file", wrong)
        expect(phone.page.locator("#progress-problem")).to_contain_text(words)
    phone.page.set_input_files("#progress-file", file)
    phone.assert_shows_deal(hard[1], own)
    expect(phone.page.locator("body")).to_have_class("four-colours")
    phone.menu("#earlier-game")
    phone.assert_shows("R")
    phone.menu("#open-statistics")
    expect(phone.page.locator("#statistics-rows tr").first.locator("td")).to_have_text(
        ["1", "1", "100%", "1"]
    )
    phone.open_deal(easy[4])
    phone.assert_shows_deal(easy[4], "R")


def test_saves_of_the_first_release_open(desktop):
    """storage.json is what that release's game stored, with its keys' prefix taken off."""
    stored = json.loads((FIRST_RELEASE / "storage.json").read_text(encoding="utf-8"))
    desktop.store(**{name: entry["value"] for name, entry in stored.items()})
    last, *older = stored["games"]["value"]
    desktop.open()
    expect(desktop.name).to_have_text("Сложный · № 2")
    expect(desktop.page.locator("#large")).to_have_attribute("aria-pressed", "true")
    desktop.press("#open-picker")
    expect(desktop.page.locator("#levels [value=easy]")).to_contain_text("Начато 2 из 7, побед: 1")
    for game in [last, *older]:
        desktop.open(game["link"])
        desktop.board, desktop.redeals = game["board"], game["redeals"]
        desktop.assert_shows(game["moves"])
    desktop.open("#level=easy")
    desktop.assert_shows_deal(desktop.site.deals("easy")[2])
    expect(desktop.page.locator("#storage-notice")).to_be_hidden()


@pytest.mark.parametrize("is_file", [False, True])
def test_saves_and_the_progress_file_of_the_second_release_open(desktop, is_file):
    """That release's game stored storage.json, and gave the other files for download."""
    stored = json.loads((SECOND_RELEASE / "storage.json").read_text())
    desktop.store(**{name: entry["value"] for name, entry in stored.items() if not is_file})
    desktop.open()
    if is_file:
        desktop.page.set_input_files("#progress-file", SECOND_RELEASE / "progress.json")
    else:
        ids = desktop.page.locator("[id]").evaluate_all("(all) => all.map(({ id }) => id)")
        assert len(ids) == len(set(ids))
        for release in (FIRST_RELEASE, SECOND_RELEASE):
            assert set((release / "ids.txt").read_text().split()) <= set(ids)
    desktop.assert_shows_deal(desktop.site.deals("hard")[1], "R")
    desktop.open_deal(desktop.site.deals("easy")[1])
    expect(desktop.name).to_have_text("Easy · No. 2")
    desktop.menu("#earlier-game")
    desktop.assert_shows("R")
    desktop.reload()
    desktop.menu("#open-statistics")
    easy = desktop.page.locator("#statistics-rows tr").first.locator("td")
    expect(easy).to_have_text(["2", "1", "50%", "1"])
    assert desktop.figures("#streaks")["days"] == "1"
    rows = desktop.download("#download-results").read_text().splitlines()
    assert sorted(rows) == sorted((SECOND_RELEASE / "results.csv").read_text().splitlines())


@pytest.mark.parametrize("is_file", [False, True])
def test_saves_and_the_progress_file_of_the_third_release_open(desktop, is_file):
    """That release's game was left in a game from a link, with the player's own game set aside."""
    stored, shelf, progress = (
        json.loads((THIRD_RELEASE / f"{name}.json").read_text())
        for name in ("storage", "shelf", "progress")
    )
    linked, led, *others = progress["games"]
    if is_file:
        desktop.open()
        desktop.page.set_input_files("#progress-file", THIRD_RELEASE / "progress.json")
    else:
        desktop.store(**{name: entry["value"] for name, entry in stored.items()})
        desktop.page.evaluate(FILL_SHELF, [desktop.storage_key(""), shelf])
        desktop.open()
    desktop.assert_shows_deal(desktop.site.deals("hard")[1], "R")
    desktop.menu()
    kept = json.loads(desktop.download("#save-progress").read_text())
    for part in ("player", "days", "results"):
        assert kept[part] == progress[part]
    games = {game["board"]: game for game in kept["games"]}
    for game in others:
        # A file's won games come back as results alone.
        if not (is_file and game["day"]):
            for key in ("moves", "attempt", "date", "hints", "solutionSeen"):
                assert games[game["board"]][key] == game[key]
            assert len(games[game["board"]]["earlier"]) == len(game["earlier"])
    for button in ("#menu .close", "#open-picker", "#unfinished-title"):
        desktop.press(button)
    desktop.press("#unfinished-games button:nth-child(2)")
    expect(desktop.message).to_contain_text("from the link")
    desktop.assert_shows(linked["moves"])
    desktop.open(led["link"])
    expect(desktop.name).to_have_text("Medium · No. 3")
    assert desktop.marked() == led["led"].split()[3]


def test_ten_years_of_ten_games_a_day_fit(desktop, tmp_path):
    """Its unfinished games alone are more than the rest of local storage would hold."""
    file = json.loads((SECOND_RELEASE / "progress.json").read_text())
    start, moves = datetime(2021, 1, 1, tzinfo=UTC), desktop.site.deals("easy")[0]["solution"][:-20]
    file["results"] = [
        file["results"][0]
        | {"attempt": f"a{n:020x}", "deal": f"d{n:020x}", "won": n % 2 == 1, "list": "medium"}
        | {"started": (start + timedelta(days=n / 10)).isoformat(), "moves": 150, "undos": 30}
        for n in range(36_500)
    ]
    file["games"] += [{"board": f"{n:0207}", "redeals": 4, "moves": moves} for n in range(4000)]
    (tmp_path / "years.json").write_text(json.dumps(file))
    desktop.open()
    desktop.page.set_input_files("#progress-file", tmp_path / "years.json")
    expect(desktop.name).to_have_text("Hard · No. 2")
    desktop.reload()
    desktop.press("#redeal")
    expect(desktop.page.locator("#storage-notice")).to_be_empty()
    assert desktop.page.evaluate("JSON.stringify(localStorage).length") < 3_000_000
    desktop.menu()
    kept = json.loads(desktop.download("#save-progress").read_text())
    assert len(kept["progress"]["medium"]["won"]) == 18_250
    assert (len(kept["results"]), len(kept["games"])) == (36_501, 4003)
