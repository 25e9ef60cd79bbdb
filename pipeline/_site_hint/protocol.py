"""Questions and answers as lines of JSON, and one game played through them."""

import json
from collections.abc import Callable
from functools import lru_cache

from crescent_core.errors import IllegalMoveError, MalformedMoveError
from crescent_core.hints import HintGame
from crescent_core.notation import parse_moves
from crescent_core.rules import Position

from .program import ProgramError, excerpt

Moves = tuple[str, ...]

# A hint sees the moves so far, so it may come back to a position and then do something else. Only
# after this many moves with no card home and no redeal does coming back count as a loop.
_FREE_MOVES = 100
_MOST_IDLE_MOVES = 2000


def play_game(start: Position, after: str, ask: Callable[[bytes], Moves]) -> HintGame:
    """Do what the answers say until the game is won, they run out, or they loop."""
    played = list(parse_moves(after))
    given, position = len(played), start.after(after)
    deal = f'{{"board": "{start.board}", "redeals": {start.redeals_left}, '
    idle, seen = 0, set[Position]()
    while not position.won and idle < _MOST_IDLE_MOVES:
        if idle >= _FREE_MOVES:
            if position in seen:
                break
            seen.add(position)
        if not (moves := ask(_question(deal, played, position))):
            break
        for move in moves:
            position = _play(position, move, moves)
            played.append(move)
            idle = 0 if _is_progress(move) else idle + 1
            if position.won:
                break
    return HintGame(position.won, " ".join(played[given:]), position.cards_left)


@lru_cache(maxsize=512)
def read_answer(line: bytes) -> Moves:
    try:
        moves = json.loads(line.decode().lstrip("\ufeff"))["moves"]
    except (ValueError, LookupError, TypeError, RecursionError):
        moves = None
    if not isinstance(moves, str):
        raise ProgramError(
            f'answered {excerpt(line)}, which is not like {{"moves": "5>K R"}}, '
            'or {"moves": ""} for no hint'
        )
    try:
        return tuple(parse_moves(moves))
    except MalformedMoveError as error:
        raise ProgramError(f"answered {excerpt(line)}: {error}") from None


@lru_cache(maxsize=256)
def _pile_json(pile: tuple[str, ...]) -> str:
    """Cards need no escaping, and a move leaves all but two piles as they were."""
    return '["' + '", "'.join(pile) + '"]' if pile else "[]"


def _question(deal: str, played: list[str], position: Position) -> bytes:
    piles = ", ".join(map(_pile_json, position.piles))
    foundations = str(position.foundations).replace("'", '"')
    return (
        f'{deal}"moves": "{" ".join(played)}", "piles": [{piles}], '
        f'"foundations": {foundations}, "redeals_left": {position.redeals_left}}}\n'
    ).encode()


def _play(position: Position, move: str, answer: Moves) -> Position:
    try:
        return position.play(move)
    except IllegalMoveError as error:
        whole = f" in {excerpt(' '.join(answer).encode())}" if len(answer) > 1 else ""
        raise ProgramError(f"played an illegal move, {move}{whole}: {error}") from None


def _is_progress(move: str) -> bool:
    return move == "R" or (move[0].isdigit() and not move[-1].isdigit())
