"""Cuts a log down to each player's own first try at each deal."""

from collections import Counter
from collections.abc import Callable, Iterable

import polars as pl

from crescent_core.errors import InputError

FEW_MOVES = 5
"""A game that was left with fewer was a look at the deal, and no try."""
_USUAL_MOVES = 120
_READINGS = ("day_first", "month_first")
# Players are hashed, so this one number stands for a player and a deal together.
_PAIR = (pl.col("player") + pl.col("deal")).alias("pair")
_ATTEMPT = _PAIR + pl.col("attempt")
# Players are sorted out in so many parts, so that a long log needs little memory beyond its own.
_PARTS = 16
_LEFT_EARLY, _LED_BY_HINTS, _LOST, _SOLUTION_SEEN, _WON = range(5)


class FirstGames:
    """`games` has `player`, `deal` and `won`, and each player's games stand together.

    `deal` is a place among `ids`. `counts` has the fields of the summary that say what became of
    the other games, and `unknown` the games of each text that names no deal of the folder.
    """

    def __init__(
        self,
        slices: Iterable[pl.DataFrame],
        ids: pl.Series,
        redeals: int,
        resolve: Callable[[str], str | None],
        by_rows: bool,
    ) -> None:
        """With `by_rows`, the upper of two games is the earlier one."""
        self.counts: Counter[str] = Counter()
        self.unknown: Counter[str] = Counter()
        self._ids = pl.Enum(ids)
        parts = [_judged(self._under_limit(self._known(part, resolve), redeals)) for part in slices]
        if not parts:
            self.games = pl.DataFrame()
            return
        log = pl.concat(parts)
        if by_rows:
            # The rows of one attempt are one game, which began at the first of them.
            log, row = log.with_row_index(), pl.col("index")
            first_row = pl.when(pl.col("attempt").is_not_null()).then(row.min().over(_ATTEMPT))
            log = log.with_columns(day_first=first_row.otherwise(row), month_first=None)
        readings = _readings(log)
        self.games = pl.concat(
            self._first_tries(log.filter(pl.col("player") % _PARTS == part), readings)
            for part in range(_PARTS)
        )

    def _known(self, games: pl.DataFrame, resolve: Callable[[str], str | None]) -> pl.DataFrame:
        texts = games["deal"]
        places = texts.cast(self._ids, strict=False)
        if places.has_nulls():
            named = {text: resolve(text) for text in texts.filter(places.is_null()).unique()}
            places = texts.replace(named).cast(self._ids, strict=False)
            self.unknown.update(texts.filter(places.is_null()))
        return games.with_columns(places.to_physical()).drop_nulls("deal")

    def _under_limit(self, games: pl.DataFrame, limit: int) -> pl.DataFrame:
        # A number above the limit means other rules, whichever of the two it counts.
        doubtful = games.filter(pl.col("redeals") < limit, ~pl.col("redeals_is_limit"))
        if len(doubtful):
            raise InputError(
                f"a game has {doubtful['redeals'][0]} in the column of redeals, and these deals "
                f"allow {limit}. If the column holds each game's limit, give --column redeals=NAME "
                "with its name. If it counts the redeals used, give --column redeals="
            )
        kept = games.filter(pl.col("redeals").fill_null(limit) == limit)
        self.counts["other_redeals"] += len(games) - len(kept)
        return kept

    def _first_tries(self, rows: pl.DataFrame, readings: list[pl.Expr]) -> pl.DataFrame:
        outcome = pl.col("outcome")
        # A game that was left and later finished is logged twice, with one time and one attempt.
        is_alone = pl.col("attempt").is_null() | readings[0].is_null()
        is_furthest = (_PAIR + pl.struct("attempt", *_READINGS).hash()).is_last_distinct()
        games = rows.sort("progress").filter(is_alone | is_furthest)
        tries = games.filter(outcome != _LEFT_EARLY)
        # A game may be the first if it has no time, or the earliest by some reading of the dates.
        may_be_first = [(time == time.min().over(_PAIR)).fill_null(True) for time in readings]
        rivals = tries.filter(pl.any_horizontal(may_be_first))
        result = outcome.replace(_SOLUTION_SEEN, _LOST)
        firsts = rivals.group_by(_PAIR).agg(
            pl.first("player", "deal"), outcome.max(), guessed=result.min() != result.max()
        )
        if firsts["guessed"].any():
            deal = self._ids.categories[min(firsts.filter("guessed")["deal"])]
            raise InputError(
                f"a player has games of {deal} with different results, and the log does not say "
                "which came first. Name a column with each game's full start, such as "
                "2027-02-01 18:30:05, with --column time=NAME. If the oldest games stand first, "
                "give --column time= to go by the rows"
            )
        own = firsts.filter(outcome != _LED_BY_HINTS)
        self.counts.update(
            repeats=len(rows) - len(games) + len(tries) - len(firsts),
            left_early=len(games) - len(tries),
            led_by_hints=len(firsts) - len(own),
            solutions_seen=len(own.filter(outcome == _SOLUTION_SEEN)),
        )
        return own.sort("pair").select("player", "deal", won=outcome == _WON)


def _judged(games: pl.DataFrame) -> pl.DataFrame:
    """Gives each row its `outcome`, and a `progress` that is highest in a game's final row."""
    won, moves = pl.col("won"), pl.col("moves").fill_null(_USUAL_MOVES)
    outcome = (
        pl.when("solution_seen")
        .then(_SOLUTION_SEEN)
        .when(~won & (moves < FEW_MOVES))
        .then(_LEFT_EARLY)
        .when(pl.col("hints") > moves / 2)
        .then(_LED_BY_HINTS)
        .when(won)
        .then(_WON)
        .otherwise(_LOST)
    )
    # A player's own win stands, even if they look at the solution afterwards.
    stage = pl.when(outcome > _LOST).then(outcome).otherwise(won)
    progress = stage * 10_000 + moves.clip(0, 9_999)
    return games.select(
        "player",
        "deal",
        "attempt",
        *_READINGS,
        outcome=outcome.cast(pl.UInt8),
        progress=progress.cast(pl.UInt16),
    )


def _readings(log: pl.DataFrame) -> list[pl.Expr]:
    """The ways to read dates such as 01/02/2027. One 25/02/2027 shows that days come first."""
    undated = len(log.select(_READINGS).filter(pl.all_horizontal(pl.all().is_null())))
    fitting = [name for name in _READINGS if log[name].null_count() == undated]
    return [pl.coalesce(name, *_READINGS) for name in fitting or _READINGS]
