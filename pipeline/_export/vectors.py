"""Conformance vectors: what the rules and the hint do, for a frontend in any language to match."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from crescent_core.cards import PILES, SUITS
from crescent_core.deals import deal
from crescent_core.hints import HINT_VERSION
from crescent_core.rules import Position
from pipeline._store.atomic import replacing

from .choices import FORMAT_VERSION
from .text_files import compact_json
from .vector_games import Dice, record_game

# Eleven limits against three kinds of game, so that every limit meets every kind.
_REDEALS_IN_TURN = (4, 3, 4, 4, 0, 4, 9, 4, 3, 4, 1)
_KINDS_IN_TURN = ("strayed", "undone", "cold")
_PILE_NUMBERS = range(1, PILES + 1)
_MOVES_BY_KIND = [
    [f"{pile}>{target}" for pile in _PILE_NUMBERS for target in _PILE_NUMBERS],
    [f"{pile}>{side}" for pile in _PILE_NUMBERS for side in "AK"],
    [f"{side}{suit}>{other}" for suit in SUITS for side, other in ("AK", "KA")],
    ["R"],
]
_ILLEGAL_OF_A_KIND = 4
_MALFORMED_MOVES = ["0>1", "17>A", "1>17", "01>2", "1>", ">A", "1-2", "1>Q", "AS>A", "AX>K", "RR"]


class DealVectors(NamedTuple):
    positions: list[dict[str, object]]
    games: list[dict[str, object]]


def deal_vectors(seed: int, number: int) -> DealVectors:
    """A hinted game and one of another kind, with a middle and the last position of each."""
    board = deal(seed, number)
    redeals = _REDEALS_IN_TURN[(number - 1) % len(_REDEALS_IN_TURN)]
    dice = Dice(board)
    vectors = DealVectors([], [])
    for kind in ("hinted", _KINDS_IN_TURN[(number - 1) % len(_KINDS_IN_TURN)]):
        game = record_game(kind, board, redeals)
        vectors.games.append(game.finish(kind))
        played = len(game.standing)
        for length in (dice.pick(range(played + 1)), played):
            moves = " ".join(game.standing[:length])
            vectors.positions.append(_position(board, redeals, moves, dice))
    return vectors


def write_vectors(out: Path, deals: Iterable[DealVectors]) -> None:
    with replacing(out) as temporary, temporary.open("w", encoding="utf-8") as stream:
        every = list(deals)
        content = {
            "format": "crescent-vectors",
            "format_version": FORMAT_VERSION,
            "hint_version": HINT_VERSION,
            "malformed_moves": _MALFORMED_MOVES,
            "malformed_boards": _malformed_boards(deal(0)),
            "positions": [position for vectors in every for position in vectors.positions],
            "games": [game for vectors in every for game in vectors.games],
        }
        stream.write(compact_json(content) + "\n")


def _position(board: str, redeals: int, moves: str, dice: Dice) -> dict[str, object]:
    position = Position.start(board, redeals).after(moves)
    legal = position.legal_moves()
    illegal = [[move for move in kind if move not in legal] for kind in _MOVES_BY_KIND]
    some_illegal = {dice.pick(kind) for kind in illegal if kind for _ in range(_ILLEGAL_OF_A_KIND)}
    return {
        "board": board,
        "redeals": redeals,
        "moves": moves,
        "piles": position.board,
        "foundations": position.foundations,
        "redeals_left": position.redeals_left,
        "won": position.won,
        "legal": legal,
        "illegal": sorted(some_illegal),
    }


def _malformed_boards(board: str) -> list[str]:
    first, second, *others = board.split("/")
    return [
        "",
        "/".join([second, *others]),
        "/".join([first, first, second, *others]),
        "/".join([first[2:], first[:2] + second, *others]),
        "1X" + board[2:],
        board.replace("8H", "7H", 1),
        board.replace("2S", "AS", 1),
    ]
