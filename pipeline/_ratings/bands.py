"""Chooses the bands at which a site's players win as often as the site wants."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import expit, logit

from crescent_core.errors import InputError
from pipeline._grading.grader import Band
from pipeline._grading.levels import ANY, LEVELS

from .summary import CURVE_DIFFICULTIES, RatingSummary

_TOLERANCE = 5
"""In points: how well the log must tell a rate."""
_FEWEST_GAMES, _USUAL_GAMES = 1_000, 10_000
# Half a band's width, in log-odds. Medium's usual band has the first. A narrower one than the
# second would turn most candidates away.
_USUAL_REACH, _LEAST_REACH = 0.4, 0.2
_ODDS = logit(np.array(CURVE_DIFFICULTIES) / 100)


def bands_for(
    wins: dict[str, float],
    bands: dict[str, Band],
    summary: RatingSummary,
    fills: Callable[[str, Band], bool],
) -> dict[str, Band]:
    """All of `bands`, changed so that each level of `wins` is won at that percentage.

    `fills` says whether a level finds enough deals in a band and keeps its promise there.
    """
    fills = cache(fills)

    def bands_at(rates: dict[str, float]) -> dict[str, Band] | None:
        aims = {level: _aim(summary, level, rate) for level, rate in rates.items()}
        # A level that is asked for will move, so its present band is in nobody's way.
        staying = {level: band for level, band in bands.items() if level not in wins}
        placed = _around(aims, staying)
        changed = [(level, band) for level, band in placed.items() if band != staying.get(level)]
        is_possible = _are_in_order(placed) and all(fills(*each) for each in changed)
        return placed if is_possible else None

    for level, rate in wins.items():
        _require_enough_games(summary, level, rate)
    if found := bands_at(wins):
        return bands | found

    nearest: dict[str, float] = {}
    for level in filter(wins.__contains__, bands):
        rates = sorted({wins[level], *range(1, 100)}, key=lambda rate: abs(rate - wins[level]))
        possible = next((rate for rate in rates if bands_at(nearest | {level: rate})), None)
        if possible is None:
            raise InputError(
                f"no rate of {level} fits between the other levels. Move those too, unless your "
                "players win about as often at any difficulty: then no band sets their rate"
            )
        nearest[level] = possible
    raise InputError(
        f"{_options(wins)} cannot be met: the levels must stay in order, and each must find deals "
        f"that keep its promise about hints. The nearest that can is {_options(nearest)}"
    )


def _curve(summary: RatingSummary, level: str) -> Any:
    """Rows of the rate and its bounds, in percent. A further level promises as little as Any."""
    chances = summary.curves.get(level, summary.curves[ANY])
    return 100 * np.array([(chance.rate, chance.low, chance.high) for chance in chances]).T


def _aim(summary: RatingSummary, level: str, rate: float) -> float:
    """The lowest difficulty at which the curve falls to the rate, or NaN if it never does."""
    falling = np.minimum.accumulate(_curve(summary, level)[0])
    return round(100 * float(expit(np.interp(-rate, -falling, _ODDS, np.nan, np.nan))), 1)


def _require_enough_games(summary: RatingSummary, level: str, rate: float) -> None:
    _, low, high = _curve(summary, level)
    # A rate that is out of reach will be refused for that, once the log is not tiny.
    doubt = np.nan_to_num(np.interp(_aim(summary, level, rate), CURVE_DIFFICULTIES, high - low) / 2)
    games = summary.games_on_scale
    # Doubt falls more slowly than the root of the games, since assumptions stand in for the first.
    needed = _USUAL_GAMES if games < _FEWEST_GAMES else games * (doubt / _TOLERANCE) ** 4
    if needed > games:
        raise InputError(
            f"the {games:,} rated games are too few to tell within {_TOLERANCE} points "
            f"where {level} is won {rate:g}% of the time. It takes about "
            f"{np.ceil(needed / 1000) * 1000:,.0f}, by players who try more than one level"
        )


def _around(aims: dict[str, float], staying: dict[str, Band]) -> dict[str, Band]:
    """A band around each aim, for deals are aimed at its middle. It shrinks before a neighbour."""
    placed = dict(staying)
    for level, aim in aims.items():
        rivals = [other for other in LEVELS if other != level and level in LEVELS]
        room = [abs(aims[other] - aim) / 2 - 0.1 for other in rivals if other in aims]
        room += [max(staying[o][0] - aim, aim - staying[o][1]) for o in rivals if o in staying]
        points = aim * (100 - aim) / 100
        reach = float(np.clip(min(room, default=100), _LEAST_REACH * points, _USUAL_REACH * points))
        low, high = round(aim - reach, 1), round(aim + reach, 1)
        placed[level] = low, high
        for other in staying.keys() & rivals:
            start, end = placed[other]
            is_easier = LEVELS.index(other) < LEVELS.index(level)
            placed[other] = (start, min(end, low)) if is_easier else (max(start, high), end)
    return placed


def _are_in_order(bands: dict[str, Band]) -> bool:
    ordered = [bands[level] for level in LEVELS if level in bands]
    are_apart = all(easier[1] <= harder[0] for easier, harder in pairwise(ordered))
    return are_apart and all(low < high for low, high in bands.values())


def _options(wins: dict[str, float]) -> str:
    return " ".join(f"--win {level}={rate:g}" for level, rate in wins.items())
