import pytest

from crescent_core import hint
from crescent_core.errors import BoardError, IllegalMoveError, MalformedMoveError
from crescent_core.notation import format_board, parse_board, parse_moves
from crescent_core.rules import Position
from pipeline._cli.app import run
from tests.export.exported import read_json


def write_vectors(out):
    assert run(["vectors", "--out", str(out), "--deals", "3", "--seed", "5"]) == 0
    return out


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return write_vectors(tmp_path_factory.mktemp("vectors") / "vectors.json")


def test_the_same_seed_gives_the_same_bytes(path, tmp_path):
    assert write_vectors(tmp_path / "again.json").read_bytes() == path.read_bytes()


def test_each_recorded_hint_is_what_a_cold_call_gives(path):
    games = read_json(path)["games"]
    assert {game["kind"] for game in games} == {"hinted", "strayed", "undone", "cold"}
    for game in games:
        assert ("undo" in game["actions"]) == (game["kind"] == "undone")
        assert (None in game["hints"]) == (game["kind"] == "cold")
        assert game["hints"][-1] == "none"
        standing = []
        steps = zip([*game["actions"], None], game["hints"], strict=True)
        for step, (action, due) in enumerate(steps):
            if due and (action != due or step % 16 == 0):
                cold = hint(game["board"], after=" ".join(standing), redeals=game["redeals"])
                assert (cold or "none") == due
            standing = standing[:-1] if action == "undo" else [*standing, action]


def test_positions_and_malformed_texts_are_true_to_the_rules(path):
    vectors = read_json(path)
    assert len(vectors["positions"]) == 12
    for case in vectors["positions"]:
        position = Position.start(case["board"], case["redeals"]).after(case["moves"])
        assert format_board(position.piles) == case["piles"]
        assert position.foundations["KH"] == case["foundations"]["KH"]
        for move in parse_moves(" ".join(case["illegal"])):
            with pytest.raises(IllegalMoveError):
                position.play(move)
    for text in vectors["malformed_moves"]:
        with pytest.raises(MalformedMoveError):
            parse_moves(text)
    for text in vectors["malformed_boards"]:
        with pytest.raises(BoardError):
            parse_board(text)
