"""Rates the deals of a folder by the games that count."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from crescent_core.errors import InputError
from pipeline._grading.calibration import GRADERS
from pipeline._input.logs import read_games
from pipeline._input.notes import Notes
from pipeline._jobs.progress import Progress
from pipeline._store.store import Store

from .estimates import Scale, estimates_of
from .first_games import FirstGames, first_games
from .kept import LogSummary, Ratings
from .rasch import fit_games


class Stock(NamedTuple):
    """What rating needs of a folder. `deals` has every stored deal's `id` and `difficulty`."""

    deals: pl.DataFrame
    redeals: int
    grader_version: int

    @property
    def scale(self) -> Scale:
        if GRADERS[self.grader_version].aims:
            return Scale.of_losses()
        # Grader 1's difficulty is a score, and only the stored deals tell what share it beats.
        if self.grader_version == 1:
            return Scale.of_sample(self.deals["difficulty"].to_numpy())
        return Scale.of_percentiles()


def stock_of(store: Store) -> Stock:
    tables = [store.scan_deals(), *store.scan_collections()]
    deals = pl.concat(table.select("id", "difficulty") for table in tables).collect()
    deals = deals.unique("id", keep="first", maintain_order=True)
    return Stock(deals, store.manifest.redeals, store.manifest.grader_version)


def games_that_count(log: str, columns: list[str], notes: Notes, stock: Stock) -> FirstGames:
    def slices() -> Iterator[pl.DataFrame]:
        with Progress("Reading", unit="game") as progress:
            for games in read_games(log, columns, notes):
                progress.advance(len(games))
                yield games

    return first_games(slices(), stock.deals["id"], stock.redeals)


def rate_deals(games: FirstGames, stock: Stock) -> Ratings:
    if not len(games.won):
        raise InputError("the log holds no game on a stored deal, so there is nothing to rate")
    scale = stock.scale
    scores = scale.scores(stock.deals["difficulty"].to_numpy())[games.stored]
    with Progress("Fitting", unit="round") as progress:
        fit = fit_games(games, scores, scale.steepness, progress.advance)
    found = estimates_of(fit.deals, scores, scale)
    table = pl.DataFrame(
        {
            "id": stock.deals["id"].gather(games.stored),
            "plays": np.bincount(games.deal),
            "wins": np.bincount(games.deal[games.won], minlength=len(scores)),
            "rating": scale.difficulty(found.estimate).round(2),
            "low": np.floor(scale.difficulty(found.low) * 100) / 100,
            "high": np.ceil(scale.difficulty(found.high) * 100) / 100,
            "win_chance": fit.win_chances().round(4),
        }
    )
    summary = LogSummary(
        games=len(games.won),
        players=len(fit.players.values),
        deals=len(table),
        repeats=games.left_out.repeats,
        unknown_games=games.left_out.unknown_games,
        grader_version=stock.grader_version,
        agreement=round(found.agreement, 3),
    )
    return Ratings(table, summary)
