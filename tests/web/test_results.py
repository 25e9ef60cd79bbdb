"""What a game leaves behind: the win screen, the statistics, and results for `crescent rate`."""

import csv
import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.cli.running import crescent


class Collector(BaseHTTPRequestHandler):
    """All that a site needs to take results: it answers, and keeps the new lines."""

    def do_POST(self):
        lines = self.rfile.read(int(self.headers["Content-Length"])).decode().splitlines()
        self.send_response(204)
        if self.server.is_guarded:
            self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.end_headers()
        self.server.requests.put(lines)
        # A page that closes before the answer sends its row again on the next visit.
        for line in lines:
            if line not in self.server.seen:
                self.server.seen.add(line)
                self.server.lines.put(line)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def collector():
    with ThreadingHTTPServer(("127.0.0.1", 0), Collector) as server:
        server.seen = set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def sending_site(publish, collector):
    return publish("--results-url", f"http://127.0.0.1:{collector.server_port}/results")


@pytest.fixture
def sender(desktop, sending_site, collector):
    collector.lines, collector.requests, collector.is_guarded = queue.Queue(), queue.Queue(), False
    desktop.site = sending_site
    return desktop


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
        assert [row["won"] for row in csv.DictReader(lines)] == ["true", "false", "false", "false"]
    third = desktop.site.deals("hard")[2]
    assert rated(log, web_data) == {won["id"]: (1, 1), left["id"]: (1, 0), third["id"]: (1, 0)}
    expect(desktop.page.locator("#results-notice")).to_be_empty()


def test_results_are_sent_with_a_notice(sender, collector, web_data, tmp_path):
    first, second = sender.site.deals("easy")[:2]
    pile = sender.near_win(first)
    notice = sender.page.locator("#results-notice")
    expect(notice).to_contain_text(f"sent to 127.0.0.1:{collector.server_port} under a random id")
    sender.press("[name=understood]")
    for button in ["#undo", "#hint", ".source", "#new-deal"]:
        sender.press(button)
    sender.assert_shows_deal(second)
    lines = [collector.lines.get(timeout=20)]
    sender.press("#redeal")
    sender.page.goto("about:blank")
    lines.append(collector.lines.get(timeout=20))
    sender.open_deal(first)
    expect(notice).to_be_hidden()
    sender.click(pile)
    lines.append(collector.lines.get(timeout=20))
    rows = [json.loads(line) for line in lines]
    games = [(first["id"], False), (second["id"], False), (first["id"], True)]
    assert [(row["deal"], row["won"]) for row in rows] == games
    assert len({row["player"] for row in rows}) == 1
    log = tmp_path / "results.jsonl"
    log.write_text("\n".join(lines))
    assert rated(log, web_data) == {first["id"]: (1, 1), second["id"]: (1, 0)}


def test_a_result_that_could_not_be_sent_goes_on_the_next_visit(sender, collector):
    pile = sender.near_win(sender.site.deals("easy")[0])
    sender.fail("**/results")
    sender.click(pile)
    sender.page.wait_for_function(
        "(key) => JSON.parse(localStorage[key]).value.length", arg=sender.storage_key("outbox")
    )
    sender.page.unroute_all()
    sender.reload()
    assert json.loads(collector.lines.get(timeout=20))["won"]


def test_a_server_that_hides_its_answers_gets_each_row_once(sender, collector):
    collector.is_guarded = sender.is_failing = True
    sender.click(sender.near_win(sender.site.deals("easy")[0]))
    assert len(collector.requests.get(timeout=20)) == 1
    sender.wait_until(
        "(key) => JSON.parse(localStorage[key]).value.length", sender.storage_key("outbox")
    )
    for _ in range(2):
        sender.reload()
        assert collector.requests.get(timeout=20) == []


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
    # A watched request goes on only while Playwright is being waited for.
    with sender.page.expect_response("**/results"):
        for button in ["#send-results", "#menu .close", "#redeal", "#new-deal"]:
            sender.press(button)
    assert json.loads(collector.lines.get(timeout=20))["deal"] == second["id"]
    assert len(posts) == 1
