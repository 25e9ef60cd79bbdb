"""A log's games as numbers, cut down to each player's first game on each deal."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from crescent_core.errors import InputError

_TYPES = {
    "player": pl.UInt64,
    "index": pl.Int32,
    "won": pl.Boolean,
    "attempt": pl.UInt16,
    "redeals": pl.UInt8,
    "day_first": pl.Float64,
    "month_first": pl.Float64,
}
_MOST_LIMITS = 2
_Array = NDArray[Any]


@dataclass
class LeftOut:
    repeats: int = 0
    has_times: bool = False
    undecided: int = 0
    """How often a player's earliest games on a deal share their time and differ in result."""
    other_redeals: int = 0
    redeals_were_counts: bool = False
    unknown: pl.DataFrame = field(default_factory=lambda: pl.DataFrame({"deal": [], "games": []}))
    """Each `deal` that the folder does not hold with its `games`, the most played first."""

    @property
    def unknown_games(self) -> int:
        return int(self.unknown["games"].sum() or 0)


class FirstGames(NamedTuple):
    """Sorted by player. Players and deals are numbered from 0 without gaps."""

    player: NDArray[np.int32]
    deal: NDArray[np.int32]
    won: NDArray[np.bool_]
    stored: NDArray[np.int32]
    """Each deal's place among the stored ones. Deals are in the order of the log."""
    left_out: LeftOut


def first_games(slices: Iterable[pl.DataFrame], ids: pl.Series, redeals: int) -> FirstGames:
    """Of the games that were played on these deals under this limit."""
    left_out = LeftOut()
    log = _known_games(slices, ids, redeals, left_out)
    # Each array is dropped once it is used: a long log takes much of the memory.
    _leave_out_other_limits(log, redeals, left_out)
    stored = pl.Series(log["index"]).unique(maintain_order=True).to_numpy()
    numbers = np.zeros(len(ids), np.int32)
    numbers[stored] = np.arange(len(stored))
    key = np.unique(log.pop("player"), return_inverse=True)[1] * len(ids)
    key += numbers[log.pop("index")]
    order = np.argsort(key, kind="stable")
    key = key[order]
    starts = np.flatnonzero(np.r_[True, key[1:] != key[:-1]][: len(key)])
    left_out.repeats = len(key) - len(starts)
    player, deal = np.divmod(key[starts], len(ids))
    del key
    won = _first_results(log, order, starts, left_out)
    return FirstGames(player.astype(np.int32), deal.astype(np.int32), won, stored, left_out)


def _known_games(
    slices: Iterable[pl.DataFrame], ids: pl.Series, redeals: int, left_out: LeftOut
) -> dict[str, _Array]:
    stored = ids.alias("deal").to_frame().with_row_index()
    parts: dict[str, list[_Array]] = {
        name: [pl.Series([], dtype=kind).to_numpy()] for name, kind in _TYPES.items()
    }
    unknown = []
    for part in slices:
        games = part.join(stored, on="deal", how="left", maintain_order="left")
        unknown.append(games.filter(pl.col("index").is_null()).group_by("deal").len("games"))
        games = games.drop_nulls("index")
        games = games.with_columns(
            pl.col("attempt").fill_null(0), pl.col("redeals").fill_null(redeals)
        )
        for name, kind in _TYPES.items():
            parts[name].append(games[name].cast(kind).to_numpy().copy())
    if unknown:
        totals = pl.concat(unknown).group_by("deal").sum()
        left_out.unknown = totals.sort("games", "deal", descending=[True, False])
    return {name: np.concatenate(parts.pop(name)) for name in _TYPES}


def _leave_out_other_limits(log: dict[str, _Array], redeals: int, left_out: LeftOut) -> None:
    """A site's `redeals` may as well count those that were used, and then it varies widely."""
    stated = log.pop("redeals")
    left_out.redeals_were_counts = len(np.unique(stated[stated <= redeals])) > _MOST_LIMITS
    others = stated > redeals if left_out.redeals_were_counts else stated != redeals
    left_out.other_redeals = int(others.sum())
    if left_out.other_redeals:
        for name in log:
            log[name] = log[name][~others]


def _first_results(
    log: dict[str, _Array], order: _Array, starts: _Array, left_out: LeftOut
) -> _Array:
    """`order` puts the games of each player and deal together, and `starts` says where."""
    won, attempt = log["won"][order], log["attempt"][order]
    if len(starts) == len(order):
        return won
    readings = _readings(log.pop("day_first"), log.pop("month_first"))
    left_out.has_times = bool(np.isfinite(readings[0]).any())
    results = [_earliest(times[order], won, attempt, starts, left_out) for times in readings]
    if not np.array_equal(results[0], results[-1]):
        raise InputError(
            "dates such as 01/02/2027 may have the day or the month first, and which games came "
            "first depends on it: write them as 2027-02-01, or go by the order of the rows with "
            "--column time="
        )
    return results[0]


def _readings(day_first: _Array, month_first: _Array) -> list[_Array]:
    """Those ways of reading the dates that fit them all. A game without one follows its row."""
    readings = [day_first]
    if not np.array_equal(day_first, month_first, equal_nan=True):
        undated = np.count_nonzero(np.isnan(day_first) & np.isnan(month_first))
        both = [day_first, month_first]
        readings = [times for times in both if np.isnan(times).sum() == undated] or both
    filled = (pl.Series(times, nan_to_null=True).forward_fill() for times in readings)
    return [times.fill_null(-np.inf).to_numpy() for times in filled]


def _earliest(
    times: _Array, won: _Array, attempt: _Array, starts: _Array, left_out: LeftOut
) -> _Array:
    sizes = np.diff(starts, append=len(times))
    is_earliest = times == np.repeat(np.minimum.reduceat(times, starts), sizes)
    earliest = np.flatnonzero(is_earliest)
    first = earliest[np.searchsorted(earliest, starts)]
    # A game that was left and later finished is reported twice, with one time and one attempt.
    is_same = is_earliest & np.isfinite(times) & (attempt > 0)
    is_same &= attempt == np.repeat(attempt[first], sizes)
    results = won[first] | np.logical_or.reduceat(won & is_same, starts)
    is_rival = is_earliest & ~is_same & (won != np.repeat(results, sizes))
    left_out.undecided = int(np.logical_or.reduceat(is_rival, starts).sum())
    return np.asarray(results)
