"""`--hint-command` on the commands that store nothing. The hint here wins next to no game."""

import json

import pytest

from crescent_core import Position, deal
from crescent_core.hints import play_hints
from tests.cli.running import crescent


@pytest.fixture(scope="module")
def board():
    """One that Crescent's hint wins."""
    return next(b for n in range(1, 30) if play_hints(Position.start(b := deal(15, n))).won)


def test_play_follows_the_site_s_hint(board, faulty):
    (row,) = crescent("play", "-", "--json", "--hint-command", faulty.command(), stdin=board).rows
    assert not row["won"]
    assert Position.start(board).after(row["moves"]).cards_left == row["cards_left"]
    assert all(move[-1] in "AKR" for move in row["moves"].split())
    refusal = crescent("play", "-", "--player", "random", "--hint-command", "x", status=2)
    assert "is for --player hint" in refusal.err


def test_the_level_depends_on_the_hint_and_the_difficulty_does_not(board, faulty, tmp_path):
    command, own = (
        ("grade", "-", "--json", "--data", tmp_path),
        ("--hint-command", faulty.command()),
    )
    (ours,), theirs = crescent(*command, stdin=board).rows, crescent(*command, *own, stdin=board)
    assert theirs.rows[0]["difficulty"] == ours["difficulty"]
    assert (theirs.rows[0]["hint_won"], ours["hint_won"]) == (False, True)
    assert theirs.rows[0]["level"] != "easy"


def test_audit_holds_a_level_to_the_site_s_hint(board, faulty):
    claim = json.dumps({"board": board, "level": "easy"})
    crescent("audit", "-", stdin=claim)
    crescent("audit", "-", "--hint-command", faulty.command(), stdin=claim, status=1)
