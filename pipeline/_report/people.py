"""People's recorded games beside the simulated players', on the same deals."""

from typing import cast

import polars as pl

from pipeline._grading.levels import ANY, LEVELS
from pipeline._store.folder import Folder

from .distributions import reaches
from .samples import WHOLE
from .schema import Misplaced, People
from .scores import clear_level, is_aimed, player_scores, rates_of, samples_by, share_of

PEOPLE, AVERAGE_PERSON = "people", "average_person"
TENTH = 10

_MOST_MISPLACED = 1000


def people_figures(store: Folder) -> People | None:
    if (ratings := kept_ratings(store)) is None:
        return None
    log, table = ratings.summary, ratings.table.lazy()
    scores = {
        PEOPLE: share_of("wins", "plays"),
        AVERAGE_PERSON: (pl.col("win_chance") * WHOLE).round().cast(pl.Int64),
        **player_scores(store),
    }
    tenth = (pl.col("difficulty") // TENTH).clip(upper_bound=100 // TENTH - 1).cast(pl.Int64)
    rated = (
        pl.concat([store.deals, *store.scan_collections()])
        .join(table, on="id")
        .select("id", clear_level(store), aimed=is_aimed(store), tenth=tenth, **scores)
        .collect(engine="streaming")
        .unique("id", keep="first")
        .lazy()
    )
    scores = {name: pl.col(name) for name in scores}
    by_level, by_tenth = (samples_by(column, rated, scores) for column in ("clear_in", "tenth"))
    misplaced = _misplaced(store, table)
    return {
        "games": log.games,
        "players": log.players,
        "deals": log.deals,
        "agreement": log.agreement if log.tells_agreement else None,
        "win_rates": {level: rates_of(by_level[level]) for level in LEVELS}
        | {ANY: rates_of(samples_by("aimed", rated, scores)[False])},
        "by_difficulty": [rates_of(by_tenth[at]) for at in range(100 // TENTH)],
        "misplaced_deals": len(misplaced),
        "misplaced": cast(list[Misplaced], misplaced[:_MOST_MISPLACED].to_dicts()),
    }


def _misplaced(store: Folder, ratings: pl.LazyFrame) -> pl.DataFrame:
    """The deals of the levels' packs whose whole interval lies in another level, farthest first."""
    found = []
    for level, (lowest, highest) in reaches(store.grader).items():
        too_hard = pl.col("low") - pl.col("difficulty").clip(lower_bound=highest)
        too_easy = pl.col("difficulty").clip(upper_bound=lowest) - pl.col("high")
        deals = store.pack(level).filter(~pl.col("withdrawn")).join(ratings, on="id")
        found.append(deals.with_columns(distance=pl.max_horizontal(too_hard, too_easy)))
    far = (
        pl.concat(found)
        .filter(pl.col("distance") > 0)
        .select(*Misplaced.__annotations__, "distance")
    )
    return far.sort(-pl.col("distance"), "id").drop("distance").collect(engine="streaming")
