"""What a game leaves behind: the win screen, the statistics, and results for `crescent rate`."""

import csv
import json
import re
import socket
import subprocess
import sys
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.cli.running import crescent
from tests.web.firefox import wait_for

CORS = {"Access-Control-Allow-Origin": "*"}


class Collector(BaseHTTPRequestHandler):
    """It appends each body, as the guide of earlier releases told, unless it is set to fail."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        status = self.server.status if self.path == "/results" else 204
        if status == 204:
            self.server.rows += map(json.loads, body.splitlines())
        self.answer(status)

    def do_GET(self):
        self.answer(200)

    def answer(self, status):
        self.send_response(status)
        for header in {"Location": "/moved", **self.server.extra_headers}.items():
            self.send_header(*header)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def collector():
    with ThreadingHTTPServer(("127.0.0.1", 0), Collector) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def sending_site(publish, collector):
    return publish(results_url=f"http://127.0.0.1:{collector.server_port}/results")


@pytest.fixture
def sender(desktop, sending_site, collector):
    collector.rows, collector.status, collector.extra_headers = [], 204, CORS
    desktop.site, desktop.is_failing = sending_site, True
    return desktop


def outbox(game):
    """What still waits, once the page has had every answer."""
    game.wait_for_answers()
    stored = game.page.evaluate("(key) => localStorage[key]", game.storage_key("outbox"))
    return json.loads(stored)["value"] if stored else []


def try_again(game):
    game.page.evaluate("dispatchEvent(new Event('online'))")
    return outbox(game)


def is_listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


def rated(log, data):
    rows = crescent("rate", log, "--data", data, "--json").rows
    return {row["id"]: (row["plays"], row["wins"]) for row in rows}


def test_the_win_screen_sets_the_game_against_par(desktop):
    deal = desktop.site.deals("easy")[0]
    *moves, last = deal["solution"].split()
    par, redeals = len(moves) + 1, moves.count("R")
    desktop.resume(deal, " ".join(moves))
    desktop.hint()
    for button in ["#hint", "#undo", "#hint", ".source", "#hint"]:
        desktop.press(button)
    expect(desktop.page.locator(".source")).to_be_visible()
    desktop.reload()
    desktop.click(last.split(">")[0])
    assert desktop.figures("#win") == {
        "moves": f"{par}, par {par}",
        "redeals": f"{redeals}, par {redeals}",
        "hints": "3",
        "undos": "1",
    }
    expect(desktop.page.locator("#win-facts")).to_contain_text("Exactly par.")


def test_games_come_out_of_crescent_rate_and_into_the_statistics(desktop, web_data, tmp_path):
    won, left = desktop.site.deals("hard")[:2]
    desktop.click(desktop.near_win(won))
    desktop.press("#win-again")
    desktop.press("#redeal")
    desktop.press("#new-deal")
    desktop.assert_shows_deal(left)
    desktop.press("#redeal")
    # A win from somebody else's position says nothing of the deal.
    *moves, last = left["solution"].split()
    desktop.open(f"#deal={left['id']}&moves={' '.join(moves)}")
    expect(desktop.message).to_contain_text("from the link")
    desktop.click(last.split(">")[0])
    expect(desktop.page.locator("#win-facts")).to_contain_text("does not count as your win")
    desktop.press("#win-next")
    expect(desktop.name).to_have_text("Hard · No. 3")
    desktop.press("#redeal")
    desktop.menu("#open-statistics")
    hard = desktop.page.locator("#statistics-rows tr", has_text="Hard")
    expect(hard.locator("td")).to_have_text(["3", "1", "33%", "1"])
    log = desktop.download("#download-results").rename(tmp_path / "results.csv")
    with log.open(newline="") as lines:
        games = [(row["deal"], row["won"]) for row in csv.DictReader(lines)]
    lost = [(deal["id"], "false") for deal in desktop.site.deals("hard")[:3]]
    assert games == [(won["id"], "true"), *lost]
    assert rated(log, web_data)[won["id"]] == (1, 1)
    expect(desktop.page.locator("#results-notice")).to_be_empty()


def test_results_are_sent_with_a_notice(sender, collector):
    first, second = sender.site.deals("easy")[:2]
    pile = sender.near_win(first)
    notice = sender.page.locator("#results-notice")
    expect(notice).to_contain_text(f"sent to 127.0.0.1:{collector.server_port} under a random id")
    sender.press("[name=understood]")
    for button in ["#undo", "#hint", ".source", "#new-deal"]:
        sender.press(button)
    sender.assert_shows_deal(second)
    assert outbox(sender) == []
    sender.press("#redeal")
    sender.page.goto("about:blank")
    wait_for(lambda: len(collector.rows) == 2)
    sender.open_deal(first)
    expect(notice).to_be_hidden()
    sender.click(pile)
    assert outbox(sender) == []
    # A page that closes before the answer sends its row again on the next visit.
    games = dict.fromkeys((row["deal"], row["won"]) for row in collector.rows)
    assert [*games] == [(first["id"], False), (second["id"], False), (first["id"], True)]
    assert len({row["player"] for row in collector.rows}) == 1


def test_the_collector_of_the_guide_gets_what_was_played_while_it_was_down(
    desktop, publish, web_data, tmp_path
):
    guide = (Path(__file__).parents[2] / "docs" / "game.md").read_text(encoding="utf-8")
    (program,) = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = unused.getsockname()
        desktop.site = publish(results_url=f"http://127.0.0.1:{address[1]}/")
        deal, desktop.is_failing = desktop.site.deals("easy")[0], True
        pile = desktop.near_win(deal)
        desktop.click(pile)
        assert len(outbox(desktop)) == 1
    with subprocess.Popen([sys.executable, "-c", program, str(address[1])], cwd=tmp_path) as server:
        try:
            # One that came up in the middle of a try might get the row twice, as the guide allows.
            wait_for(lambda: is_listening(address))
            assert try_again(desktop) == []
        finally:
            server.terminate()
    log = tmp_path / "results.jsonl"
    assert len(log.read_text().splitlines()) == 1
    assert rated(log, web_data) == {deal["id"]: (1, 1)}


@pytest.mark.parametrize(("status", "headers"), [(502, {}), (502, CORS), (302, {}), (302, CORS)])
def test_an_error_or_a_redirect_is_no_delivery(sender, collector, status, headers):
    collector.status, collector.extra_headers = status, headers
    sender.click(sender.near_win(sender.site.deals("easy")[0]))
    assert len(outbox(sender)) == 1
    for _ in range(3):
        assert len(try_again(sender)) == 1
    collector.status, collector.extra_headers = 204, CORS
    sender.reload()
    assert outbox(sender) == []
    assert [row["won"] for row in collector.rows] == [True]


def test_a_collector_without_cors_gets_every_row_and_few_copies(sender, collector):
    collector.status, collector.extra_headers = 502, {}
    sender.click(sender.near_win(sender.site.deals("easy")[0]))
    outbox(sender)
    collector.status = 204
    sender.reload()
    outbox(sender)
    assert [row["won"] for row in collector.rows] == [True]
    # A redirect that keeps the body.
    collector.status = 307
    sender.press("#win-next")
    expect(sender.name).to_have_text("Easy · No. 2")
    for button in ("#redeal", "#new-deal"):
        sender.press(button)
    expect(sender.name).to_have_text("Easy · No. 3")
    outbox(sender)
    assert [row["won"] for row in collector.rows] == [True, False]
    collector.status = 204
    for _ in range(35):
        assert len(try_again(sender)) == 2
    assert Counter(row["won"] for row in collector.rows) == {True: 3, False: 5}


def test_a_collector_that_hides_its_answers_gets_each_row_once(sender, collector):
    collector.extra_headers = {"Cross-Origin-Resource-Policy": "same-origin"}
    sender.click(sender.near_win(sender.site.deals("easy")[0]))
    for _ in range(3):
        assert len(try_again(sender)) == 1
    assert len(collector.rows) == 1


def test_the_latest_thousand_rows_wait_and_go_in_several_requests(sender, collector):
    attempts = [f"a{number}" for number in range(1200)]
    lines = [f"{attempt},d0,1,easy,4,9,0,0,0,0,0" for attempt in attempts]
    sender.store(outbox=[f"?{attempt}" for attempt in attempts], **{"results:1970-01": lines})
    sender.open()
    assert outbox(sender) == []
    assert [row["attempt"] for row in collector.rows] == attempts[200:]


def test_a_player_who_refuses_sends_nothing(sender, collector):
    first, second = sender.site.deals("easy")[:2]
    pile, posts = sender.near_win(first), sender.requests("**/results")
    sender.press("[name=refuse]")
    sender.click(pile)
    sender.reload()
    sender.press("#win-next")
    sender.assert_shows_deal(second)
    sender.menu()
    expect(sender.page.locator("#send-results")).not_to_be_checked()
    assert posts == []
    for button in ["#send-results", "#menu .close", "#redeal", "#new-deal"]:
        sender.press(button)
    expect(sender.name).to_have_text("Easy · No. 3")
    assert outbox(sender) == []
    assert [row["deal"] for row in collector.rows] == [second["id"]]
