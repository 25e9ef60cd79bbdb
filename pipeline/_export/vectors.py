"""Conformance vectors: what the rules and the hint do, for a frontend in any language to match."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import chain, count
from pathlib import Path
from typing import TypeVar

from crescent_core.cards import PILES, SUITS
from crescent_core.deals import deal
from crescent_core.hints import HINT_VERSION, next_hint, play_hints
from crescent_core.rules import Position
from pipeline._grading.deals import Row
from pipeline._store.guard import replacing_output

from .files import compact_json
from .selection import FORMAT_VERSION

Option = TypeVar("Option")
_Vectors = tuple[list[Row], list[Row]]
"""The positions and the games of one deal."""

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


class _Game:
    """A game being recorded. `hints[i]` is the hint before `actions[i]`, or None if not asked."""

    def __init__(self, start: Position, dice: Dice) -> None:
        self._start, self._dice = start, dice
        self.standing: list[str] = []
        """The moves that have not been undone."""
        self.actions: list[str] = []
        self.hints: list[str | None] = []

    def play(self, kind: str) -> None:
        """Each kind strays from the hints in its own way, and then follows them to the end."""
        pick = self._dice.pick
        if kind == "cold":
            self._stray(_COLD_MOVES, ask=False)
        elif kind != "hinted":
            for _ in range(_DETOURS):
                self._follow_hints(pick(range(30)))
                self._stray(pick(range(1, 4)), ask=True)
                if kind == "undone":
                    self._undo(pick(range(1, 9)))
        self._follow_hints()
        self.hints.append(self._hint())

    def _follow_hints(self, most: int | None = None) -> None:
        for move in play_hints(self._start, " ".join(self.standing)).moves.split()[:most]:
            self._move(move, move)

    def _stray(self, moves: int, ask: bool) -> None:
        """It leans towards the foundations, to get somewhere, and seldom redeals early."""
        position = self._start.after(" ".join(self.standing))
        for _ in range(moves):
            legal = position.legal_moves()
            homeward = [move for move in legal if move[0].isdigit() and move[-1] in "AK"]
            in_round = [move for move in legal if move != "R"]
            choice = self._dice.pick([legal] + [in_round] * 3 + [homeward or in_round] * 4)
            if position.won or not legal:
                return
            move = self._dice.pick(choice or legal)
            self._move(move, self._hint() if ask else None)
            position = position.play(move)

    def _undo(self, moves: int) -> None:
        for _ in self.standing[:moves]:
            self.hints.append(self._hint())
            self.actions.append("undo")
            self.standing.pop()

    def _move(self, move: str, hint: str | None) -> None:
        self.hints.append(hint)
        self.actions.append(move)
        self.standing.append(move)

    def _hint(self) -> str:
        return next_hint(self._start, " ".join(self.standing)) or "none"


def deal_vectors(seed: int, number: int) -> _Vectors:
    """A hinted game and one of another kind, with a middle and the last position of each."""
    board = deal(seed, number)
    redeals = _REDEALS_IN_TURN[(number - 1) % len(_REDEALS_IN_TURN)]
    start, dice = Position.start(board, redeals), Dice(board)
    rules = {"board": board, "redeals": redeals}
    positions, games = [], []
    for kind in ("hinted", _KINDS_IN_TURN[(number - 1) % len(_KINDS_IN_TURN)]):
        game = _Game(start, Dice(f"{kind}:{board}"))
        game.play(kind)
        games.append({"kind": kind, **rules, "actions": game.actions, "hints": game.hints})
        for length in (dice.pick(range(len(game.standing) + 1)), None):
            moves = " ".join(game.standing[:length])
            positions.append({**rules, "moves": moves, **_described(start.after(moves), dice)})
    return positions, games


def write_vectors(out: Path, deals: Iterable[_Vectors]) -> None:
    with replacing_output(out, "vectors") as temporary:
        temporary.touch()  # A path that cannot be written is refused before the work.
        positions, games = zip(*deals, strict=True)
        content = {
            "format": "crescent-vectors",
            "format_version": FORMAT_VERSION,
            "hint_version": HINT_VERSION,
            "malformed_moves": _MALFORMED_MOVES,
            "malformed_boards": _malformed_boards(deal(0)),
            "positions": list(chain(*positions)),
            "games": list(chain(*games)),
        }
        temporary.write_text(compact_json(content) + "\n")


def _described(position: Position, dice: Dice) -> Row:
    legal = position.legal_moves()
    illegal = [[move for move in kind if move not in legal] for kind in _MOVES_BY_KIND]
    some_illegal = {dice.pick(kind) for kind in illegal if kind for _ in range(_ILLEGAL_OF_A_KIND)}
    return {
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
