"""Follows the help of the game in Chromium in badly played games, and compares it with the solver.

Each game gets a fresh page. The time is the CPU time of the page and its worker, from the question
to the offer.
"""

import argparse
import json
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from playwright.sync_api import CDPSession, Page, sync_playwright

from crescent_core import Position
from crescent_core.solver import DEFAULT_NODES, solve_position
from pipeline import export
from pipeline._export.exports import Request
from pipeline._export.server import game_server
from pipeline._grading.midgame import assess
from tests.support.bad_games import BadGame, bad_game
from tests.web.game_page import FOLLOW_THE_MARKS
from tests.web.programs import QUIET, find_chromium

Row = dict[str, Any]

_VISIT_MOVES = "history.state.visit.moves"
_VERDICTS = {"no longer": "lost", "No move": "lost", "still be won": "winnable"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=2301)
    parser.add_argument("--solved", type=Path, help="keeps the solver's answers for the next run")
    options = parser.parse_args()
    if options.solved and options.solved.exists():
        games = [*map(json.loads, options.solved.read_text().splitlines())][: options.games]
    else:
        games = [*islice(_solved_games(options.seed), options.games)]
        if options.solved:
            options.solved.write_text("".join(f"{json.dumps(game)}\n" for game in games))
    with _hosted(games) as address, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=find_chromium(driver.chromium), args=QUIET)
        page = browser.new_page(locale="en-GB", reduced_motion="reduce", service_workers="block")
        page.set_default_timeout(120_000)
        system = browser.new_browser_cdp_session()
        helped = [game | _follow_help(page, system, address, game) for game in games]
    _print_summary(helped)


def _solved_games(seed: int) -> Iterator[Row]:
    """Unfinished games of won deals, with what `crescent solve --after` says of each."""
    for number in count(1):
        game = bad_game(seed, number)
        solution = solve_position(game.position(0)).solution
        if solution and not game.position().won:
            yield game._asdict() | {"solution": solution} | _assessed(game)


def _assessed(game: BadGame) -> Row:
    played = len(game.moves.split())
    found = assess(played, DEFAULT_NODES, lambda n, nodes: solve_position(game.position(n), nodes))
    return {"verdict": found.now.verdict, "last_winnable": found.last_winnable}


def _follow_help(page: Page, system: CDPSession, address: str, game: Row) -> Row:
    def cpu() -> float:
        processes = system.send("SystemInfo.getProcessInfo")["processInfo"]
        return float(sum(each["cpuTime"] for each in processes if each["type"] == "renderer"))

    page.goto("about:blank")
    page.goto(f"{address}#deal={game['id']}&moves={game['moves']}")
    page.wait_for_function("() => document.querySelectorAll('.card > svg').length === 104")
    before, started = cpu(), time.monotonic()
    page.evaluate("document.getElementById('can-win').click()")
    offered = page.wait_for_selector("#talk .offers button", state="attached")
    seconds = {"CPU": cpu() - before, "the clock": time.monotonic() - started}
    said = page.inner_text("#message")
    answer = next((verdict for words, verdict in _VERDICTS.items() if words in said), "unknown")
    if offered and offered.get_attribute("name") == "undoToChance":
        page.dispatch_event("[name=undoToChance]", "click")
    kept = len(page.evaluate(_VISIT_MOVES).split())
    page.evaluate("document.querySelector('[name=showHow]')?.click()")
    page.evaluate(FOLLOW_THE_MARKS)
    won = Position.start(game["board"], game["redeals"]).after(page.evaluate(_VISIT_MOVES)).won
    page.evaluate("localStorage.clear()")
    return {"answer": answer, "seconds": seconds, "kept": kept, "won": won}


def _print_summary(games: list[Row]) -> None:
    print(f"led to a win: {sum(game['won'] for game in games)} of {len(games)}")
    for kind in games[0]["seconds"]:
        times = [game["seconds"][kind] for game in games]
        print(
            f"answered within 3 s by {kind}: {sum(each <= 3 for each in times)}; "
            f"median {median(times):.1f} s, 95th percentile {quantiles(times, n=20)[-1]:.1f} s"
        )
    further = [game["last_winnable"] - game["kept"] for game in games]
    print(f"at most ten moves further back than the solver: {sum(n <= 10 for n in further)}")
    print(f"no further back: {sum(n <= 0 for n in further)}")
    print(f"back to the start: {sum(game['kept'] == 0 for game in games)}")
    verdicts = Counter((game["answer"], game["verdict"]) for game in games)
    for (ours, its), number in sorted(verdicts.items()):
        print(f"browser {ours}, solver {its}: {number}")
    if verdicts["lost", "won"] or verdicts["winnable", "unwinnable"]:
        raise SystemExit("the browser and the solver contradict each other")


@contextmanager
def _hosted(games: list[Row]) -> Iterator[str]:
    """A site whose one chunk holds these games' deals. Each game is given its deal's id."""
    for number, game in enumerate(games, 1):
        game.update(id=f"d{number:020x}", number=number)
    with tempfile.TemporaryDirectory() as folder:
        export(Path(__file__).parents[1] / "data", folder, format="web")
        for name, content in {
            "index": {"chunk_size": len(games), "id_digits": 0},
            "packs/any/0": {"deals": [game | {"verdict": "won"} for game in games]},
        }.items():
            path = Path(folder, "data", f"{name}.json")
            path.write_text(json.dumps(json.loads(path.read_bytes()) | content))
        places = {game["id"]: ["any", game["number"]] for game in games}
        Path(folder, "data/ids/d.json").write_text(json.dumps({"deals": places}))
        with game_server(Path(folder), 0, Request("web")) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}/"
            server.shutdown()


if __name__ == "__main__":
    main()
