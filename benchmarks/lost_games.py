"""Asks the game in Chromium "Can I still win?" of badly played games, and compares with the solver.

Each game is opened by its link, and gets a hint first, which is then the slowest hint there is.
"""

import argparse
import json
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from crescent_core.solver import solve_position
from pipeline._cli.app import run
from tests.support.bad_games import BadGame, bad_game
from tests.web.programs import QUIET, find_chromium

_GAMES_A_PAGE = 25
_FREEZE_MILLISECONDS = 50
# Tells the game's thread from those of Chromium's own pages, such as the address bar's.
_MARK = "the game"

_ASK = """async (link) => {
    const byId = (id) => document.getElementById(id);
    const said = async (pattern) => {
        for (let turns = 0; !pattern.test(byId('message').textContent); turns++) {
            if (turns > 4000) throw Error(`${link}: the page says ${byId('message').textContent}`);
            await new Promise((resolve) => setTimeout(resolve, 30));
        }
        return byId('message').textContent;
    };
    byId('message').textContent = '';
    location.hash = link;
    await said(/from the link|No move is left/);
    if (byId('win').open) return byId('win').close(), 'winnable';
    byId('hint').click();
    await said(/^(?!.*from the link)/);
    byId('can-win').click();
    const answer = await said(/no longer be won|can still be won|too many ways/);
    return /no longer/.test(answer) ? 'lost' : /still be won/.test(answer) ? 'winnable' : 'unknown';
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1601)
    options = parser.parse_args()
    verdicts, tasks = Counter[tuple[str, str]](), list[tuple[float, float]]()
    with _hosted_game() as address, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=find_chromium(driver), args=QUIET)
        for first in range(0, options.games, _GAMES_A_PAGE):
            numbers = range(first, min(first + _GAMES_A_PAGE, options.games))
            games = [bad_game(options.seed, number + 1) for number in numbers]
            answers, trace = _ask(browser, address, games)
            solved = (solve_position(game.position()).verdict for game in games)
            verdicts.update(zip(answers, solved, strict=True))
            tasks += _page_tasks(trace)
            print(_summary(verdicts, tasks), flush=True)
    if verdicts["lost", "won"] or verdicts["winnable", "unwinnable"]:
        raise SystemExit("the browser and Python contradict each other")


def _ask(browser: Browser, address: str, games: list[BadGame]) -> tuple[list[str], bytes]:
    with browser.new_page(locale="en-GB", reduced_motion="reduce") as page:
        browser.start_tracing(page=page, categories=["toplevel", "blink.user_timing"])
        page.goto(address, timeout=0)
        page.wait_for_selector(".card", timeout=0)
        page.evaluate("(name) => void performance.mark(name)", _MARK)
        return [page.evaluate(_ASK, game.link) for game in games], browser.stop_tracing()


def _summary(verdicts: Counter[tuple[str, str]], tasks: list[tuple[float, float]]) -> str:
    lines = [f"After {verdicts.total():,} games:"]
    lines += (f"browser {ours}, Python {its}: {n}" for (ours, its), n in sorted(verdicts.items()))
    for name, times in zip(("wall", "CPU"), zip(*tasks, strict=True), strict=True):
        freezes = sum(time > _FREEZE_MILLISECONDS for time in times)
        lines.append(f"the page's longest task: {max(times):.0f} ms {name}; {freezes} are freezes")
    return "\n  ".join(lines)


def _page_tasks(trace: bytes) -> list[tuple[float, float]]:
    """The wall and CPU milliseconds of each task on the game's own thread, from its load on."""
    events = json.loads(trace)["traceEvents"]
    threads = {(e["pid"], e["tid"]) for e in events if e["name"] == _MARK}
    return [
        (event["dur"] / 1000, event["tdur"] / 1000)
        for event in events
        if (event["pid"], event["tid"]) in threads and "tdur" in event
    ]


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def _hosted_game() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        data = str(Path(__file__).parents[1] / "data")
        if status := run(["export", "--data", data, "--format", "web", "--out", folder]):
            raise SystemExit(status)
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=folder)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}/"
            server.shutdown()


if __name__ == "__main__":
    main()
