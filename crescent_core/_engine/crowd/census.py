"""Sets the whole crowd on one deal, and counts how it fares."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from crescent_core._results import CrowdGames
from crescent_core.cards import DEALT, PILES
from crescent_core.rules import Position
from crescent_core.twins import first_twin

from ..compiler import Array, Record, inlined, kernel
from ..dice import draw_below, scramble, wrap
from ..position.steps import FACES, HOME, REDEAL, TARGET_BITS
from ..position.translation import spell_out, to_record
from ..search.solutions import to_solution
from .playouts import Seat, copy_line, new_seat, note_step, play_out
from .styles import STYLE, draw_style, nearer_copy
from .view import GONE, VIEW, list_steps, look_at, movable_faces, move_card

_COUNTS = np.dtype([(name, np.int64) for name in ("games", "wins", "cards_left", "fewest_moves")])

# Compiled code ignores Ctrl-C, so it hands back control this often. `enough` is asked then.
_GAMES_A_CALL = 100


class _Tally(NamedTuple):
    start: Array
    counts: Array
    blocked: Array  # by card
    shortest: Array  # as `Seat.line`
    style: Array


def take_census(
    position: Position, games: int, seed: int, enough: Callable[[int, int], bool] | None
) -> CrowdGames:
    # Twins must get the very same games, so the crowd always plays the same one of them.
    is_deal = position.cards_left == DEALT
    seen, piles = first_twin(position) if is_deal else (position, list(range(PILES)))
    seat = new_seat(_hashed(seen.board, seed))
    tally = _Tally(
        np.zeros(1, VIEW),
        np.zeros(1, _COUNTS),
        np.zeros(2 * FACES, np.int64),
        np.zeros_like(seat.line),
        np.zeros(1, STYLE),
    )
    start = tally.start[0]
    look_at(start, to_record(seen), seat.choices)
    for before in range(0, games, _GAMES_A_CALL):
        _play_crowd(seat, tally, min(games, before + _GAMES_A_CALL), _hashed("styles", seed))
        played, wins, cards_left, _ = tally.counts[0].item()
        if enough and enough(played, wins):
            break
    blocked = {
        (piles[start["pile"][card]], int(start["height"][card])): int(tally.blocked[card])
        for card in np.flatnonzero(tally.blocked)
    }
    steps = _renumbered(tally.shortest[1 : tally.shortest[0] + 1], piles)
    return CrowdGames(
        played, wins, cards_left, lambda: to_solution(position, steps) if wins else None, blocked
    )


def open_plainly(start: Position, count: int, seed: int) -> str:
    seat = new_seat(_hashed(f"plain {start.board}", seed))
    _play_plainly(seat, to_record(start), count)
    return " ".join(spell_out(start, seat.line[1 : seat.line[0] + 1]))


def _renumbered(steps: Array, piles: list[int]) -> Array:
    """A step names piles and no card, so the same line wins every twin."""
    own = np.array([*piles, HOME, REDEAL], steps.dtype)
    sources, targets = np.divmod(steps, 2**TARGET_BITS)
    return np.where(targets == REDEAL, steps, own[sources] << TARGET_BITS | own[targets])


def _hashed(text: str, seed: int) -> int:
    return int.from_bytes(hashlib.sha256(f"{text}:{seed}".encode()).digest()[:8], signed=True)


@inlined
def _count_game(seat: Seat, tally: _Tally) -> None:
    end, counts = seat.views[0], tally.counts[0]
    counts.games += 1
    counts.cards_left += end.left
    if end.left:
        for suit in range(4):
            for rank in (end.up[suit] + 1, end.down[suit] - 1):
                card = nearer_copy(end, suit * 16 + rank)
                if end.pile[card] != GONE:
                    tally.blocked[card] += 1
        return
    counts.wins += 1
    moves = seat.line[0] + end.transfers
    if counts.wins == 1 or moves < counts.fewest_moves:
        counts.fewest_moves = moves
        copy_line(seat.line, tally.shortest, 1)


@kernel
def _play_crowd(seat: Seat, tally: _Tally, games: int, style_seed: int) -> None:
    counts, style = tally.counts[0], tally.style[0]
    while counts.games < games:
        draw_style(style, counts.games, scramble(wrap(style_seed, counts.games, 1)))
        play_out(seat, tally.start[0], style)
        _count_game(seat, tally)


@kernel
def _play_plainly(seat: Seat, position: Record, steps: int) -> None:
    view = seat.views[0]
    look_at(view, position, seat.choices)
    for _ in range(steps):
        homeward = view.faces & view.wanted
        count = list_steps(view, seat.choices, 0, homeward or movable_faces(view), homeward != 0)
        if count == 0:
            return
        step = seat.choices[draw_below(seat.dice, count)]
        move_card(view, step)
        note_step(seat, step)
