"""Sets the whole crowd on one deal, in one compiled call, and counts how it fares."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from crescent_core._engine.compiler import Array, Record, inlined, kernel
from crescent_core._engine.dice import draw_below, scramble
from crescent_core._engine.position.steps import FACES, HOME, REDEAL, TARGET_BITS
from crescent_core._engine.position.translation import spell_out, to_record
from crescent_core._engine.search.solutions import to_solution
from crescent_core.cards import DEALT
from crescent_core.crowd import WIN_POINTS, CrowdGames, Stop
from crescent_core.rules import Position
from crescent_core.twins import first_twin

from .playouts import Desk, new_desk, note_step, play_out
from .styles import STYLE, draw_style, nearer_copy
from .view import GONE, VIEW, list_steps, look_at, movable_faces, move_card

_STOP = np.dtype([("games", np.int64), ("low", np.float64), ("high", np.float64)])
_COUNTS = np.dtype([(name, np.int64) for name in ("games", "wins", "cards_left", "fewest_moves")])

# Compiled code ignores Ctrl-C, so a very large crowd hands back control this often.
_GAMES_A_CALL = 10_000


class _Census(NamedTuple):
    start: Array
    counts: Array
    blocked: Array  # by card
    shortest: Array  # as `Desk.line`
    style: Array


def take_census(position: Position, games: int, seed: int, stops: Sequence[Stop]) -> CrowdGames:
    # Twins must get the very same games, so the crowd always plays the same one of them.
    is_deal = position.cards_left == DEALT
    seen, piles = first_twin(position) if is_deal else (position, list(range(len(position.piles))))
    desk = new_desk(_hashed(seen.board, seed))
    census = _Census(
        np.zeros(1, VIEW),
        np.zeros(1, _COUNTS),
        np.zeros(2 * FACES, np.int64),
        np.zeros_like(desk.line),
        np.zeros(1, STYLE),
    )
    record, stop_table = to_record(seen), np.array(list(map(tuple, stops)), _STOP)
    for begun in range(0, games, _GAMES_A_CALL):
        last = min(games, begun + _GAMES_A_CALL)
        if _play_crowd(desk, census, record, last, _hashed("styles", seed), stop_table):
            break
    played, wins, cards_left, _ = census.counts[0].item()
    start, steps = census.start[0], census.shortest[1 : census.shortest[0] + 1]
    blocked = {
        (piles[start["pile"][card]], int(start["height"][card])): int(census.blocked[card])
        for card in np.flatnonzero(census.blocked)
    }

    def spell_win() -> str | None:
        return to_solution(position, _renumbered(steps, piles)) if wins else None

    return CrowdGames(played, wins, cards_left, spell_win, blocked)


def open_plainly(start: Position, count: int, seed: int) -> str:
    desk = new_desk(_hashed(f"plain {start.board}", seed))
    _play_plainly(desk, to_record(start), count)
    return " ".join(spell_out(start, desk.line[1 : desk.line[0] + 1]))


def _renumbered(steps: Array, piles: list[int]) -> Array:
    """A step names piles and no card, so the same line wins every twin."""
    own = np.array([*piles, HOME, REDEAL], steps.dtype)
    sources, targets = np.divmod(steps, 2**TARGET_BITS)
    return np.where(targets == REDEAL, steps, own[sources] << TARGET_BITS | own[targets])


def _hashed(text: str, seed: int) -> int:
    return int.from_bytes(hashlib.sha256(f"{text}:{seed}".encode()).digest()[:8], signed=True)


@inlined
def _count_game(desk: Desk, census: _Census) -> None:
    end, counts = desk.views[0], census.counts[0]
    counts.games += 1
    counts.cards_left += end.left
    if end.left:
        for suit in range(4):
            for rank in (end.up[suit] + 1, end.down[suit] - 1):
                card = nearer_copy(end, suit * 16 + rank)
                if end.pile[card] != GONE:
                    census.blocked[card] += 1
        return
    counts.wins += 1
    moves = desk.line[0] + end.transfers
    if counts.wins == 1 or moves < counts.fewest_moves:
        counts.fewest_moves = moves
        for at in range(desk.line[0] + 1):
            census.shortest[at] = desk.line[at]


@kernel
def _play_crowd(
    desk: Desk, census: _Census, position: Record, games: int, style_seed: int, stops: Array
) -> bool:
    """Play on until there are `games` games. True if one of the stops ended it."""
    counts, style = census.counts[0], census.style[0]
    if counts.games == 0:
        look_at(census.start[0], position, desk.choices)
    while counts.games < games:
        draw_style(style, counts.games, scramble(style_seed + counts.games))
        play_out(desk, census.start[0], style)
        _count_game(desk, census)
        for stop in stops:
            if stop.games == counts.games:
                points = (WIN_POINTS * counts.wins - counts.cards_left) / counts.games
                if stop.low <= points <= stop.high:
                    return True
    return False


@kernel
def _play_plainly(desk: Desk, position: Record, steps: int) -> None:
    view = desk.views[0]
    look_at(view, position, desk.choices)
    for _ in range(steps):
        homeward = view.faces & view.wanted
        count = list_steps(view, desk.choices, 0, homeward or movable_faces(view), homeward != 0)
        if count == 0:
            return
        step = desk.choices[draw_below(desk.dice, count)]
        move_card(view, step)
        note_step(desk, step)
