"""The report's figures, as `summary.json` holds them. docs/report.md explains each key."""

import polars as pl

from crescent_core.solver import VERDICTS
from pipeline._grading.deals import GRADER_VERSION, Row
from pipeline._grading.levels import ANY, PROMISES
from pipeline._store.folder import Folder

from .answer import answer_from
from .drift import source_figures
from .labels import FORMAT_VERSION
from .people import people_figures
from .samples import estimate_of
from .win_rates import level_deals, win_figures

_BIN_WIDTH = 2
_LAST_BIN = 100 - _BIN_WIDTH


def summarise(folder: Folder) -> Row:
    summary = {
        "format": "crescent-report",
        "format_version": FORMAT_VERSION,
        "redeals": folder.grader.redeals,
        "edition": folder.edition,
        "grader_version": folder.grader_version,
        "hint_version": folder.grader.hint_version,
        "hint_fingerprint": folder.grader.hint_fingerprint,
        # The folder's bands are on today's scale, and say nothing of an earlier grader's deals.
        "bands": folder.grader.all_bands if folder.grader_version == GRADER_VERSION else {},
        "coverage": _coverage(folder),
        # Withdrawn deals do not count, since no player gets them.
        "promises": promise_figures(folder.deals.filter(withdrawn=False)),
        **win_figures(folder),
        "people": people_figures(folder),
        "plain_deals": _plain_shares(folder),
        "histograms": _histograms(folder),
        "sources": source_figures(folder),
    }
    return summary | {"answer": answer_from(summary)}


def promise_figures(rows: pl.LazyFrame) -> dict[str, Row]:
    counts = (
        rows.group_by("pack")
        .agg(pl.len(), pl.col("verdict").eq("won").sum(), pl.sum("hint_won"))
        .collect(engine="streaming")
        .rows_by_key("pack", unique=True)
    )
    figures = {}
    for pack, promise in PROMISES.items():
        deals, won, hint_wins = counts.get(pack, (0, 0, 0))
        is_winnable = pack == ANY or won == deals
        standing = promise.standing(deals, hint_wins) if is_winnable else "broken"
        figures[pack] = {"standing": standing, "deals": deals, "won": won, "hint_wins": hint_wins}
    return figures


def _coverage(folder: Folder) -> Row:
    counts = folder.deals.select(
        deals=pl.len(),
        aimed_deals=pl.count("aim"),
        imported_deals=pl.col("source").str.starts_with("import-").sum(),
        on_earlier_scales=pl.col("grader_version").ne(folder.grader_version).sum(),
        **{verdict: pl.col("verdict").eq(verdict).sum() for verdict in VERDICTS},
    )
    return counts.collect(engine="streaming").row(0, named=True) | {
        "random_deals": folder.sizes[ANY],
        "withdrawn": len(folder.withdrawals),
    }


def _plain_shares(folder: Folder) -> Row:
    """Only Any is an unselected sample, even in a folder whose levels are plain too."""
    shown: dict[str, pl.Expr] = {verdict: pl.col("verdict") == verdict for verdict in VERDICTS}
    if folder.grader_version == GRADER_VERSION:
        for level, band in folder.grader.bands.items():
            shown[level] = pl.col("difficulty").is_between(*band)
    plain = level_deals(folder).filter(pack=ANY).select(deals=pl.lit(1), **shown)
    counts = plain.sum().collect(engine="streaming").row(0, named=True)
    return {name: estimate_of(counts[name], counts["deals"]) for name in shown}


def _histograms(folder: Folder) -> dict[str, dict[int, int]]:
    """For each group, its won deals by the lowest difficulty of their bin."""
    start = (pl.col("difficulty") // _BIN_WIDTH * _BIN_WIDTH).clip(0, _LAST_BIN).cast(int)
    counts = level_deals(folder).group_by("group", start).len().drop_nulls().sort(pl.all())
    by_group = counts.collect(engine="streaming").rows_by_key("group")
    return {group: dict(bins) for group, bins in by_group.items()}
