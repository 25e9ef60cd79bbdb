"""Finds a deal of a level: it tries boards in turn, and keeps the first that proves to fit."""

import hashlib
from functools import partial

from crescent_core.deals import deal as plain_board

from . import measurements
from .deals import GradedDeal
from .grader import Band, Grader, difficulty_from, span
from .levels import PROMISES
from .measurements import Hint, crowd_has_played_enough

MOST_CANDIDATES = 1000
_FIRST_CANDIDATE = 10**12
"""Beyond the numbers that `crescent deal --count` reaches, so that it gives away no pack."""


def find_deal(
    grader: Grader,
    level: str,
    seed: int,
    serial: int,
    turn: int,
    nodes: int,
    hint: Hint,
    most: int = MOST_CANDIDATES,
) -> GradedDeal | None:
    """Deal `serial` of a seed's stream, which is the level's `turn`-th there, counted from 0.

    The cheapest question comes first: the hint, the crowd's first games, then the rest.
    """
    band, hints_win = grader.all_bands[level], _hints_must_win(level, seed, turn)
    aim = None if grader.plain else round(sum(map(grader.aiming.nearest_aim, band)) / 2, 2)
    first = _FIRST_CANDIDATE + serial * MOST_CANDIDATES
    for candidate in range(first, first + most):
        deal = candidate_deal(grader, seed, candidate, aim)
        measurements.follow_hints(deal, hint)
        if hints_win not in (None, deal.hint_won):
            continue
        crowd = measurements.crowd_games(deal, partial(_is_decided, band))
        difficulty = difficulty_from(crowd.games, crowd.wins, crowd.cards_left)
        if crowd_has_played_enough(crowd.games, crowd.wins) and grader.admits(level, difficulty):
            measurements.keep_crowd(deal, crowd)
            deal = grader.measured(deal, nodes, hint)
            if deal.level and (level in grader.further or (deal.clear and deal.level == level)):
                return deal
    return None


def candidate_deal(grader: Grader, seed: int, candidate: int, aim: float | None) -> GradedDeal:
    if aim is None:
        board = plain_board(seed, candidate)
    else:
        board = grader.aiming.deal(seed, candidate, aim)
    deal = GradedDeal.of_board(board, grader.redeals)
    deal.aim, deal.candidate = aim, candidate
    return deal


def why_unfilled(grader: Grader, level: str) -> str:
    wanted = f"{level} needs deals of difficulty {span(grader.all_bands[level])}"
    if level in grader.further:
        return f"{wanted}, and too few are found"
    hints = {True: "win", False: "lose", None: "both win and lose"}[PROMISES[level].hints_win]
    return (
        f"{wanted} that hints {hints}, and too few are found. "
        "The hint may be too weak or too strong for that band"
    )


def _hints_must_win(level: str, seed: int, turn: int) -> bool | None:
    """Of Medium, hints win exactly one of every three in a row, and a player cannot tell which."""
    if level not in PROMISES:
        return None
    if not PROMISES[level].is_a_rate:
        return PROMISES[level].hints_win
    digest = hashlib.sha256(f"hints:{seed}:{turn // 3}".encode()).digest()
    return int.from_bytes(digest) % 3 == turn % 3


def _is_decided(band: Band, games: int, wins: int) -> bool:
    """A candidate is given up once its losses lie a standard error outside the band."""
    lost = 100 * (games - wins) / games
    edge = min(max(lost, band[0]), band[1])
    is_outside = (lost - edge) * (lost - edge) * games > edge * (100 - edge)
    return is_outside or crowd_has_played_enough(games, wins)
