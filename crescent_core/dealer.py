"""Aimed deals: shuffles weighted towards a difficulty. See docs/levels.md.

Nothing here may change a board: published packs depend on it. Refitted weights are a new version.
"""

import json
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from numbers import Real
from typing import Any

from ._engine import LOADING
from .cards import DEALT, DEALT_CARDS, PILE_SIZE
from .errors import InputError, require_whole_number, shown
from .notation import format_board, parse_board
from .rules import MAX_REDEALS

__all__ = ["Dealer", "Estimate", "count_features", "shipped_dealer"]

MAX_SEED = 2**53 - 1
"""The largest integer that JavaScript holds exactly; it also bounds a deal's number."""


@dataclass(frozen=True)
class Estimate:
    """A judgement of a board's ease: the log odds of the crowd's win, in ten-thousandths."""

    weights: str
    """A whole number for each feature, with spaces between. Missing ones are 0."""
    targets: tuple[tuple[int, int], ...] = ()
    """Rising difficulties, in hundredths, each with the estimate that gives it."""

    def __post_init__(self) -> None:
        if any(abs(int(weight)) > 10**6 for weight in self.weights.split()):
            raise InputError("a weight is out of range")
        if any(a[0] >= b[0] or abs(a[1]) + abs(b[1]) > 10**8 for a, b in pairwise(self.targets)):
            raise InputError("the targets are out of order or out of range")

    def shuffle(self, key: str, target: int) -> tuple[str, int]:
        """The board that `key` gives, and its estimate, which misses a target out of reach."""
        cards, estimate = _swaps().aimed_shuffle(_terms(self.weights), target, key)
        texts = [DEALT_CARDS[card] for card in cards.tolist()]
        piles = (texts[at : at + PILE_SIZE] for at in range(0, DEALT, PILE_SIZE))
        return format_board(piles), estimate


@dataclass(frozen=True)
class Dealer:
    """Of its estimates, the first that has a target for a difficulty serves it."""

    redeals: int
    estimates: tuple[Estimate, ...]

    def deal(self, seed: int, number: int, difficulty: float) -> str:
        seed = require_whole_number("seed", seed, 0, MAX_SEED)
        number = require_whole_number("number", number, 1, MAX_SEED)
        aim = round(100 * self.require_aim(difficulty))
        for estimate in self.estimates:
            for (low, first), (high, last) in pairwise(estimate.targets):
                if low <= aim <= high:
                    target = first + (last - first) * (aim - low) // (high - low)
                    # Each aim has its own shuffle, or a number would give a family of near copies.
                    key = f"crescent:{seed}:{number}:{aim}:{self.redeals}"
                    return estimate.shuffle(key, target)[0]
        raise InputError(f"deals with {self.redeals} redeals cannot be aimed at {aim / 100:g}")

    def nearest_aim(self, difficulty: float) -> float:
        aims = [aim / 100 for estimate in self.estimates for aim, _ in estimate.targets]
        return min(max(difficulty, min(aims, default=100)), max(aims, default=100))

    def require_aim(self, difficulty: float) -> float:
        """To two decimals, which is all that counts of it."""
        low, high = self.nearest_aim(0), self.nearest_aim(100)
        if not isinstance(difficulty, Real) or not low <= difficulty <= high:
            raise InputError(
                f"difficulty must be a number from {low:g} to {high:g}, not {shown(difficulty)}"
            )
        return round(100 * float(difficulty)) / 100


def count_features(board: str) -> Any:
    """A NumPy array of how often each weight counts in the board's estimate."""
    cards = [DEALT_CARDS.index(card) for pile in parse_board(board) for card in pile]
    return _swaps().count_features(cards)


def shipped_dealer(redeals: int) -> Dealer:
    return _shipped(require_whole_number("redeals", redeals, 0, MAX_REDEALS))


@cache
def _shipped(redeals: int) -> Dealer:
    if not (path := files(__package__) / "_dealers" / f"1-redeals-{redeals}.json").is_file():
        raise InputError(
            f"deals can be aimed with 4 redeals or 3. For {redeals}, run `crescent calibrate "
            f"--redeals {redeals} --data DATA`, and give that --data to `crescent deal`."
        )
    stored = json.loads(path.read_bytes())["estimates"]
    return Dealer(
        redeals, tuple(Estimate(e["weights"], tuple(map(tuple, e["targets"]))) for e in stored)
    )


def _swaps() -> Any:
    with LOADING:
        from ._engine import swaps
    return swaps


@lru_cache(maxsize=8)
def _terms(weights: str) -> Any:
    return _swaps().terms_of([int(weight) for weight in weights.split()])
