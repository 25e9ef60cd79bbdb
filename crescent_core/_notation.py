"""Boards and moves as text, in the one strict notation that is stored and exported."""

from collections import Counter
from collections.abc import Iterable

from ._cards import DEALT_CARDS, PILE_SIZE, PILES, SUITS, Board, Card
from ._errors import BoardError, InputError, MalformedMoveError, quoted
from ._moves import SIDES, Move, Redeal, ToFoundation, ToPile, Transfer

_CARDS = {str(card): card for card in DEALT_CARDS}
_COPIES = Counter(DEALT_CARDS)
_EVERY_MOVE: list[Move] = [
    *(ToPile(pile, target) for pile in range(PILES) for target in range(PILES)),
    *(ToFoundation(pile, side) for pile in range(PILES) for side in SIDES),
    *(Transfer(suit, side) for suit in SUITS for side in SIDES),
    Redeal(),
]
_MOVES = {str(move): move for move in _EVERY_MOVE}
_MISCOUNTS_SHOWN = 6


def parse_board(text: str) -> Board:
    piles = _as_text("a board", text).strip().split("/")
    if len(piles) != PILES:
        raise BoardError(f"a board has {PILES} piles joined by '/', this one has {len(piles)}")
    board = tuple(_parse_pile(pile, number) for number, pile in enumerate(piles, 1))
    _check_copies(board)
    return board


def format_board(board: Iterable[Iterable[Card]]) -> str:
    return "/".join("".join(map(str, pile)) for pile in board)


def parse_moves(text: str) -> list[Move]:
    moves = []
    for number, word in enumerate(_as_text("moves", text).split(), 1):
        move = _MOVES.get(word.upper())
        if move is None:
            raise MalformedMoveError(
                f"move {number}, {quoted(word)}, is not a move: write 3>12, 3>A, 3>K, "
                f"AS>K, KS>A or R, with piles from 1 to {PILES}"
            )
        moves.append(move)
    return moves


def format_moves(moves: Iterable[Move]) -> str:
    return " ".join(map(str, moves))


def _as_text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be a string, not {type(value).__name__}")
    return value


def _parse_pile(text: str, number: int) -> tuple[Card, ...]:
    names = [text[at : at + 2] for at in range(0, len(text), 2)]
    for name in names:
        if name not in _CARDS:
            raise BoardError(f"pile {number}: {quoted(name)} is not a card")
    if len(names) != PILE_SIZE:
        raise BoardError(f"pile {number} must have {PILE_SIZE} cards, not {len(names)}")
    return tuple(_CARDS[name] for name in names)


def _check_copies(board: Board) -> None:
    found = Counter(card for pile in board for card in pile)
    if found == _COPIES:
        return
    first, *others = [*(found - _COPIES), *(_COPIES - found)]
    parts = [f"{first} appears {_times(found[first])}"]
    parts += [f"{card} {_times(found[card])}" for card in others[: _MISCOUNTS_SHOWN - 1]]
    if len(others) >= _MISCOUNTS_SHOWN:
        parts.append("and more")
    raise BoardError(
        ", ".join(parts) + " (the piles hold each ace and king once and every other card twice)"
    )


def _times(count: int) -> str:
    return {0: "never", 1: "once", 2: "twice"}.get(count, f"{count} times")
