"""Grades a deal, then tries it in ways that the grader has not: the trials of `levels.py`."""

import random
import time
from functools import cache
from statistics import fmean

from benchmarks import judges
from crescent_core import Position, deal
from crescent_core.hints import play_hints
from crescent_core.players import play_games
from pipeline._grading.calibration import load_grader
from pipeline._grading.columns import Row
from pipeline._grading.grader import Grader

_OTHER_SEED = 7919
_PLAIN_MOVES, _LATE_GAMES = 10, 6
_TWINS, _GAMES_ON_A_TWIN = 4, 4
_RANDOM_GAMES = 200
_RANKS, _SUITS = "A23456789TJQK", "CDHS"


def random_twin(board: str, dice: random.Random) -> str:
    """Not the core's twins, which the grader itself plays."""
    ranks = dice.choice([_RANKS, _RANKS[::-1]])
    names = str.maketrans(_RANKS + _SUITS, ranks + "".join(dice.sample(_SUITS, len(_SUITS))))
    piles = board.translate(names).split("/")
    return "/".join(dice.sample(piles, len(piles)))


def plain_opening(start: Position, dice: random.Random) -> str:
    """Ten moves, each a card home if one fits, else any move from pile to pile."""
    position, played = start, []
    for _ in range(_PLAIN_MOVES):
        from_piles = [move for move in position.legal_moves() if move[0].isdigit()]
        if not from_piles:
            break
        played.append(
            dice.choice([move for move in from_piles if move[-1].isalpha()] or from_piles)
        )
        position = position.play(played[-1])
    return " ".join(played)


def probe(board: str, grader: Grader) -> Row:
    _load_kernels(grader.redeals, grader.version)
    started = time.process_time()
    start = Position.start(board, grader.redeals)
    row = grader.grade(grader.measure(start))
    seconds = time.process_time() - started
    rates = judges.win_rates(board, grader.redeals)
    weakest = play_games(start, "random", _RANDOM_GAMES, _OTHER_SEED)
    found = {
        "seconds": seconds,
        "difficulty": row["difficulty"],
        "clear_in": _clear_in(row, grader),
        "hints": float(row["hint_won"]),
        "random": weakest.wins / weakest.games,
        "judges": fmean(rates.values()),
    }
    return found | rates | (_probe_clear(start, grader) if found["clear_in"] else {})


def _probe_clear(start: Position, grader: Grader) -> Row:
    dice = random.Random(f"probes {start.board}")
    twins = [Position.start(random_twin(start.board, dice), grader.redeals) for _ in range(_TWINS)]
    undone = [play_games(twin, "undo", _GAMES_ON_A_TWIN, _OTHER_SEED) for twin in twins]
    openings = [plain_opening(start, dice) for _ in range(_LATE_GAMES)]
    twin = grader.grade(grader.measure(twins[0]))
    return {
        "late hints": fmean(play_hints(start, opening).won for opening in openings),
        "undo on twins": fmean(games.wins / games.games for games in undone),
        "another seed": _clear_in(grader.grade(grader.measure(start, seed=_OTHER_SEED)), grader),
        "a twin": _clear_in(twin, grader),
        "twin's difficulty": twin["difficulty"],
    }


def _clear_in(row: Row, grader: Grader) -> str | None:
    return row["level"] if grader.is_clear(row) else None


@cache
def _load_kernels(redeals: int, version: int) -> None:
    """A worker's first deal must not be charged for it."""
    load_grader(redeals, version=version).measure(Position.start(deal(0), redeals))
