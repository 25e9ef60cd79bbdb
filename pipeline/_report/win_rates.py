"""How often the simulated players win each level, and whether that tells the levels apart."""

from itertools import pairwise

import polars as pl

from pipeline._grading.deals import Row
from pipeline._grading.levels import LEVELS, PACKS, feel_the_same
from pipeline._grading.measurements import CROWD, HINT, PLAYERS
from pipeline._store.folder import Folder

from .samples import WHOLE, Estimate, Sample

OUTSIDERS = "outsiders"
"""The mean of the players of `_EVIDENCE`, where they had no part in the grades."""

_EVIDENCE = "random", "noisy"
"""Undo is not among them: it starts as the hint does, so Easy's promise all but makes it win."""

_GRADED_BY = {1: list(PLAYERS), 2: [HINT, "undo", CROWD], 3: [HINT, CROWD]}
"""For each scale, the players whose games put a deal into its level."""


def level_deals(folder: Folder) -> pl.LazyFrame:
    """The deals on the folder's newest scale, each with its `group`."""
    deals = folder.deals.filter(grader_version=folder.grader_version)
    return deals.with_columns(group=folder.group)


def win_figures(folder: Folder) -> Row:
    """The summary's `win_rates`, `by_construction` and `same_as_easier`."""
    graded_by = _GRADED_BY[folder.grader_version]
    scores = {name: _score(name) for name in PLAYERS}
    if set(_EVIDENCE).isdisjoint(graded_by):
        scores[OUTSIDERS] = pl.sum_horizontal(map(_score, _EVIDENCE)) // len(_EVIDENCE)
    sums = {name: _sums(pl.col(name)) for name in scores}
    groups = level_deals(folder).select("group", **scores).group_by("group").agg(**sums)
    rates = {pack: dict.fromkeys([*PLAYERS, OUTSIDERS]) for pack in PACKS}
    for row in groups.drop_nulls().sort("group").collect(engine="streaming").to_dicts():
        estimates = {name: Sample(**row[name]).estimate() for name in scores}
        rates.setdefault(row["group"], {}).update(estimates)
    return {
        "win_rates": rates,
        "by_construction": graded_by,
        "same_as_easier": {
            level: _feel_the_same(rates[easier][OUTSIDERS], rates[level][OUTSIDERS])
            for easier, level in pairwise(LEVELS)
        },
    }


def _score(player: str) -> pl.Expr:
    """The share of its games on a deal that the player won. Null if it played none."""
    if player == HINT:
        return pl.col("hint_won").cast(pl.Int64) * WHOLE
    return pl.col(f"{player}_wins") * WHOLE // pl.col(f"{player}_games")


def _sums(score: pl.Expr) -> pl.Expr:
    return pl.struct(deals=score.count(), total=score.sum(), squares=(score * score).sum())


def _feel_the_same(easier: Estimate | None, harder: Estimate | None) -> bool | None:
    if easier and harder:
        return feel_the_same((easier["low"], easier["high"]), (harder["low"], harder["high"]))
    return None
