"""Sets the whole crowd on one deal, and counts how it fares."""

from collections.abc import Callable

import numpy as np

from crescent_core._results import CrowdGames
from crescent_core.cards import DEALT, PILES
from crescent_core.rules import Position
from crescent_core.twins import first_twin

from ..compiler import Array, Record, inlined, kernel
from ..dice import draw_below, scramble, seed_of, wrap
from ..position.steps import FACES, HOME, REDEAL, TARGET_BITS
from ..position.translation import spell_out, to_record
from ..search.solutions import shortened
from .playouts import copy_steps, play_out
from .seat import LINE_ROOM, list_choices, new_seat, take_step
from .styles import draw_style, nearer_copy
from .view import GONE, VIEW, look_at

_TALLY = np.dtype(
    [
        ("games", np.int64),
        ("wins", np.int64),
        ("cards_left", np.int64),
        ("blocked", np.int64, 2 * FACES),  # by card
        ("start", VIEW),
        # The shortest win.
        ("moves", np.int64),
        ("steps", np.int64),
        ("line", np.int16, LINE_ROOM),
    ]
)

# Compiled code ignores Ctrl-C, so it hands back control this often. `enough` is asked then.
_GAMES_A_CALL = 100


def take_census(
    position: Position, games: int, seed: int, enough: Callable[[int, int], bool] | None
) -> CrowdGames:
    # Twins must get the very same games, so the crowd always plays the same one of them.
    is_deal = position.cards_left == DEALT
    seen, piles = first_twin(position) if is_deal else (position, list(range(PILES)))
    seat = new_seat(seed_of(f"{seen.board}:{seed}"))
    tally = np.zeros(1, _TALLY)[0]
    start = tally["start"]
    look_at(start, to_record(seen), seat["choices"])
    for before in range(0, games, _GAMES_A_CALL):
        _play_crowd(seat, tally, min(games, before + _GAMES_A_CALL), seed_of(f"styles:{seed}"))
        played, wins, cards_left = (int(tally[name]) for name in ("games", "wins", "cards_left"))
        if enough and enough(played, wins):
            break
    by_card = zip(
        start["pile"].tolist(), start["height"].tolist(), tally["blocked"].tolist(), strict=True
    )
    blocked = {(piles[pile], height): count for pile, height, count in by_card if count}
    steps = _renumbered(tally["line"][: tally["steps"]], piles)
    best_win = shortened(to_record(position), steps)
    return CrowdGames(played, wins, cards_left, position, best_win, blocked)


def open_plainly(start: Position, count: int, seed: int) -> str:
    seat = new_seat(seed_of(f"plain {start.board}:{seed}"))
    record = to_record(start)
    played = _play_plainly(seat, record, count)
    return " ".join(spell_out(record, seat["line"][:played]))


def _renumbered(steps: Array, piles: list[int]) -> Array:
    """A step names piles and no card, so the same line wins every twin."""
    own = np.array([*piles, HOME, REDEAL], steps.dtype)
    sources, targets = np.divmod(steps, 2**TARGET_BITS)
    return np.where(targets == REDEAL, steps, own[sources] << TARGET_BITS | own[targets])


@inlined
def _count_game(seat: Record, tally: Record) -> None:
    end = seat.views[0]
    tally.games += 1
    tally.cards_left += end.left
    if end.left:
        for suit in range(4):
            for rank in (end.up[suit] + 1, end.down[suit] - 1):
                card, pile, _ = nearer_copy(end, suit * 16 + rank)
                tally.blocked[card] += pile != GONE
        return
    tally.wins += 1
    moves = end.steps + end.transfers
    if tally.wins == 1 or moves < tally.moves:
        tally.moves, tally.steps = moves, end.steps
        copy_steps(seat.line, tally.line, 0, end.steps)


@kernel
def _play_crowd(seat: Record, tally: Record, games: int, style_seed: int) -> None:
    while tally.games < games:
        draw_style(seat.style, tally.games, scramble(wrap(style_seed, tally.games, 1)))
        play_out(seat, tally.start)
        _count_game(seat, tally)


@kernel
def _play_plainly(seat: Record, position: Record, steps: int) -> int:
    view = seat.views[0]
    look_at(view, position, seat.choices)
    for _ in range(steps):
        count = list_choices(seat)
        if count == 0:
            break
        take_step(seat, seat.choices[draw_below(seat.dice, count)])
    return view.steps
