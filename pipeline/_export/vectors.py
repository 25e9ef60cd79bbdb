"""Conformance vectors: what the rules and the hint do, for a frontend in any language to match."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar

from crescent_core.cards import PILES, SUITS
from crescent_core.deals import deal
from crescent_core.hints import HINT_VERSION, next_hint, play_hints
from crescent_core.rules import Position
from pipeline._store.guard import replacing_output

from .files import compact_json
from .selection import FORMAT_VERSION

Option = TypeVar("Option")

_DETOURS = 4
_COLD_MOVES = 120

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


class Dice:
    """Choices that depend on a text alone, in every version of Python."""

    def __init__(self, seed: str) -> None:
        self._seed, self._throws = seed, count()

    def pick(self, options: Sequence[Option]) -> Option:
        digest = hashlib.sha256(f"{self._seed}:{next(self._throws)}".encode()).digest()
        return options[int.from_bytes(digest, "big") % len(options)]


class Recording:
    """A game being played. `hints[i]` is the hint before `actions[i]`, or None if not asked."""

    def __init__(self, board: str, redeals: int, dice: Dice) -> None:
        self.board, self.redeals, self._dice = board, redeals, dice
        self._start = Position.start(board, redeals)
        self.standing: list[str] = []
        self.actions: list[str] = []
        self.hints: list[str | None] = []

    def position(self) -> Position:
        return self._start.after(self._after())

    def follow_hints(self, most: int | None = None) -> None:
        moves = play_hints(self._start, self._after()).moves
        for move in moves.split()[:most]:
            self._record(move, move)

    def stray(self, moves: int, ask: bool) -> None:
        position = self.position()
        for _ in range(moves):
            move = self._random_move(position)
            if move is None:
                return
            self._record(move, self._hint() if ask else None)
            position = position.play(move)

    def undo(self, moves: int) -> None:
        for _ in range(min(moves, len(self.standing))):
            self._record("undo", self._hint())

    def finish(self, kind: str) -> dict[str, object]:
        self.follow_hints()
        game = {"kind": kind, "board": self.board, "redeals": self.redeals}
        return {**game, "actions": self.actions, "hints": [*self.hints, self._hint()]}

    def _random_move(self, position: Position) -> str | None:
        """Leans towards the foundations, to get somewhere, and seldom redeals early."""
        legal = position.legal_moves()
        homeward = [move for move in legal if move[0].isdigit() and move[-1] in "AK"]
        in_round = [move for move in legal if move != "R"]
        moves = self._dice.pick([legal, *[in_round] * 3, *[homeward or in_round] * 4]) or legal
        return self._dice.pick(moves) if moves and not position.won else None

    def _after(self) -> str:
        return " ".join(self.standing)

    def _hint(self) -> str:
        return next_hint(self._start, self._after()) or "none"

    def _record(self, action: str, due: str | None) -> None:
        self.actions.append(action)
        self.hints.append(due)
        if action == "undo":
            self.standing.pop()
        else:
            self.standing.append(action)


def record_game(kind: str, board: str, redeals: int) -> Recording:
    """The part of a game before its last run of hints: hinted, strayed, undone or cold."""
    dice = Dice(f"{kind}:{board}")
    game = Recording(board, redeals, dice)
    if kind == "cold":
        game.stray(_COLD_MOVES, ask=False)
    elif kind != "hinted":
        for _ in range(_DETOURS):
            game.follow_hints(dice.pick(range(30)))
            game.stray(dice.pick(range(1, 4)), ask=True)
            if kind == "undone":
                game.undo(dice.pick(range(1, 9)))
    return game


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
    with (
        replacing_output(out, "vectors") as temporary,
        temporary.open("w", encoding="utf-8") as stream,
    ):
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
