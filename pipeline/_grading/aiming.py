"""Fits the dealer's estimates to the crowd's games, in rounds that each deal by the last one's fit.

Many deals with few games each teach more cheaply than the reverse.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from scipy.special import expit

from crescent_core.crowd import play_crowd
from crescent_core.dealer import Dealer, Estimate, count_features, shipped_dealer
from crescent_core.rules import Position
from pipeline._errors import CheckError

_UNIT = 10_000
_AIMS = (*range(1000, 9000, 1000), 8500, 9000, 9300, 9500, 9700, 9800, 9900, 9950)
_RIDGE, _ROUNDING = 20, 1e-3
_FEWEST_A_ROUND, _FEWEST_FOR_TARGETS = 50, 1000
_ROWS_AT_ONCE = 4096
USUAL_SAMPLE = 60_000


class Sample(NamedTuple):
    """The deals from which a calibration learns, and the parallel map that gets through them."""

    map: Callable[[Callable[[Any], Any], Iterable[Any], int], Iterable[Any]]
    seed: int
    deals: int | None = None


class _Range(NamedTuple):
    """Of log odds. What makes a deal very easy is not what makes a plain one easier."""

    low: float
    high: float
    hardest_aim: int
    rounds: int
    share: float  # of the sample
    games: int


_RANGES = (_Range(-6.3, 0.6, 9950, 5, 0.78, 20), _Range(-0.8, 2.7, 5000, 7, 0.22, 40))


class _Lesson(NamedTuple):
    """Arrays with a row for each deal."""

    features: Any
    estimates: Any
    win_rates: Any


def fit_dealer(redeals: int, sample: Sample) -> Dealer:
    """A limit without shipped weights starts from the nearest, so a small sample does no harm."""
    nearest = None if redeals in (3, 4) else shipped_dealer(min(max(redeals, 3), 4))
    size, teach = sample.deals or USUAL_SAMPLE, partial(_teach, redeals, sample)
    estimate, lessons, fitted = Estimate(""), list[_Lesson](), list[Estimate]()
    for at, part in enumerate(_RANGES):
        estimate = Estimate(nearest.estimates[-1 - at].weights) if nearest else estimate
        prior = weights = np.array(estimate.weights.split() or ["0"], float) / _UNIT
        lessons = [_above(part.low, weights, lesson) for lesson in lessons]
        deals = max(round(size * part.share / part.rounds), _FEWEST_A_ROUND)
        for turn in range(part.rounds):
            lessons.append(teach(estimate, part, deals, f"{at}:{turn}"))
            weights = _fit(lessons, weights, prior, _RIDGE, 1 if turn else 4)
            estimate = Estimate(" ".join(str(round(each * _UNIT)) for each in weights))
        lesson = teach(estimate, part, max(deals // 2, _FEWEST_FOR_TARGETS), f"{at}:targets")
        fitted.append(Estimate(estimate.weights, _targets(lesson, part.hardest_aim)))
    dealer = Dealer(redeals, tuple(reversed(fitted)))
    _require_reach(dealer, size)
    return dealer


def _require_reach(dealer: Dealer, size: int) -> None:
    """Weights that too few deals have taught reach only some aims, or leave a gap between them."""
    easier, harder = ([aim for aim, _ in each.targets] for each in dealer.estimates)
    if not harder or not easier or easier[-1] < harder[0] or len(easier) == 1:
        cause = f"deals with {dealer.redeals} redeals cannot be aimed at every level"
        if size < USUAL_SAMPLE:
            cause = f"a sample of {size:,} deals is too small to fit the dealer's weights"
            raise CheckError(f"{cause}. Give more --deals, or leave it out for {USUAL_SAMPLE:,}.")
        raise CheckError(f"{cause}. Try --plain.")


def _teach(
    redeals: int, sample: Sample, estimate: Estimate, part: _Range, deals: int, name: str
) -> _Lesson:
    """Deals aimed evenly over the range. Without weights they are plain."""
    targets = np.linspace(part.low, part.high, deals) * _UNIT * bool(estimate.weights)
    keyed = [(f"fit:{sample.seed}:{name}:{n}", round(each)) for n, each in enumerate(targets)]
    rows = sample.map(partial(_played, estimate, redeals, part.games), keyed, deals)
    return _Lesson(*map(np.array, zip(*rows, strict=True)))


def _played(
    estimate: Estimate, redeals: int, games: int, keyed: tuple[str, int]
) -> tuple[Any, float, float]:
    board, reached = estimate.shuffle(*keyed)
    # Another seed draws other styles, so the weights do not learn those of twenty players.
    crowd = play_crowd(Position.start(board, redeals), games, crc32(keyed[0].encode()))
    return count_features(board).astype("u1"), reached / _UNIT, crowd.wins / games


def _above(low: float, weights: Any, lesson: _Lesson) -> _Lesson:
    kept = np.einsum("ij,j", lesson.features, weights) >= low
    return _Lesson(*(column[kept] for column in lesson))


def _fit(lessons: list[_Lesson], weights: Any, prior: Any, ridge: float, steps: int) -> Any:
    """Newton's steps of a logistic regression, drawn towards `prior`."""

    def misfit(weights: Any) -> Any:
        odds = [(np.einsum("ij,j", each.features, weights), each.win_rates) for each in lessons]
        surprise = sum(np.sum(np.logaddexp(0, each) - rates * each) for each, rates in odds)
        return surprise + ridge * np.sum((weights - prior) ** 2) / 2

    count = lessons[-1].features.shape[1]
    weights = np.broadcast_to(weights, count)
    for _ in range(steps):
        curvature, slope = ridge * np.eye(count), ridge * (prior - weights)
        for lesson in lessons:
            for at in range(0, len(lesson.features), _ROWS_AT_ONCE):
                rows = slice(at, at + _ROWS_AT_ONCE)
                features = lesson.features[rows].astype(np.float32)
                expected = expit(features @ weights.astype(np.float32))
                slope += (lesson.win_rates[rows] - expected).astype(np.float32) @ features
                scaled = features * np.sqrt(expected * (1 - expected))[:, None]
                curvature += scaled.T @ scaled
        step = np.linalg.solve(curvature, slope)
        # Far from the fit, as under a new limit, a whole step would overshoot.
        step /= max(1, np.abs(features @ step.astype(np.float32)).mean() / 1.5)
        allowed = misfit(weights) + _ROUNDING
        while misfit(weights + step) > allowed:
            step /= 2
        weights = weights + step
    return weights


def _targets(lesson: _Lesson, hardest_aim: int) -> tuple[tuple[int, int], ...]:
    """For each aim within reach, the estimate at which the crowd loses that share of its games."""
    cubic, straight = lesson._replace(features=np.vander(lesson.estimates, 4)), np.eye(4)[2]
    estimates = np.linspace(lesson.estimates.min(), lesson.estimates.max(), 200)
    odds = np.vander(estimates, 4) @ _fit([cubic], straight, straight, ridge=1, steps=12)
    odds = np.maximum.accumulate(odds)
    wanted = {aim: np.log(10_000 / aim - 1) for aim in _AIMS if aim <= hardest_aim}
    return tuple(
        (aim, round(_UNIT * np.interp(each, odds, estimates)))
        for aim, each in wanted.items()
        if odds[0] <= each <= odds[-1]
    )
