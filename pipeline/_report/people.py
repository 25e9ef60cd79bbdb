"""What the kept ratings say about the levels."""

import polars as pl

from pipeline._grading.deals import GRADER_VERSION, Row
from pipeline._grading.levels import EASY, HARD, MEDIUM
from pipeline._ratings.summary import RatingSummary, suggested_wins
from pipeline._store.folder import RATING_COLUMNS, Folder

_MOST_MISPLACED = 1000


def people_figures(folder: Folder) -> Row | None:
    if not folder.rating_notes:
        return None
    log = RatingSummary.model_validate(folder.rating_notes)
    misplaced = _misplaced(folder)
    return log.model_dump(exclude={"curves"}) | {
        # `calibrate --win` sets bands on today's scale, so it needs games on that.
        "suggested_wins": suggested_wins(log) if log.grader_version == GRADER_VERSION else {},
        "misplaced_deals": len(misplaced),
        "misplaced": misplaced.head(_MOST_MISPLACED).to_dicts(),
    }


def _misplaced(folder: Folder) -> pl.DataFrame:
    """The deals whose whole interval lies in another level's band, or past it, farthest first."""
    deals = folder.deals.filter(withdrawn=False, grader_version=GRADER_VERSION)
    rated = folder.with_ratings(deals).join(_neighbouring_bands(folder), on=("release", "pack"))
    too_hard = pl.col("low") - pl.col("harder_from")
    too_easy = pl.col("easier_until") - pl.col("high")
    distance = pl.max_horizontal(too_hard, too_easy)
    far = rated.filter(distance > 0).sort(-distance, "id")
    columns = "id", "pack", "position", "number", "date", "difficulty", *RATING_COLUMNS
    return far.select(columns).collect(engine="streaming")


def _neighbouring_bands(folder: Folder) -> pl.LazyFrame:
    """Where the levels beside each level lay, under the bands of each release."""
    rows = []
    for release, grader in enumerate(folder.graded_under):
        rows += [
            (release, EASY, 0, grader.medium[0]),
            (release, MEDIUM, grader.easy[1], grader.hard[0]),
            (release, HARD, grader.medium[1], 100),
        ]
    schema = {"release": int, "pack": str, "easier_until": float, "harder_from": float}
    return pl.LazyFrame(rows, schema, orient="row")
