"""From a log of games to a table of ratings and its summary."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import polars as pl

from crescent_core.errors import InputError, quoted
from pipeline._grading.levels import PACKS
from pipeline._input.logs import read_games
from pipeline._input.notes import Notes
from pipeline._messages import counted, tell

from .findings import Findings
from .first_games import FEW_MOVES, FirstGames
from .summary import RatingSummary

Log = str | Path | pl.DataFrame | pl.LazyFrame

_UNKNOWN_NAMED = 3
_REMARKS = {
    "other_redeals": "Left out {} with another limit of redeals.",
    "left_early": f"Left out {{}} that ended before move {FEW_MOVES}.",
    "repeats": "Left out {} as repeated: only a player's first try at a deal counts.",
    "led_by_hints": "Left out {} that hints mostly played.",
    "solutions_seen": "Counted {} as lost because the solution was seen.",
}


def rate_log(
    log: Log,
    deals: pl.DataFrame,
    redeals: int,
    resolve: Callable[[str], str | None],
    columns: Sequence[str] = (),
    skip_bad: bool = False,
) -> tuple[pl.DataFrame, RatingSummary]:
    """The played rows of `deals` with their ratings, the most surprising first.

    `deals` needs `id`, `difficulty`, `grader_version`, `hint_won` and `group`. `resolve` gives
    the id of the deal that a text such as hard:3 names, if there is one.
    """
    notes = Notes(skip_bad)
    slices = read_games(log, columns, notes)
    first = FirstGames(slices, deals["id"], redeals, cache(resolve), by_rows="time=" in columns)
    _tell_what_is_left_out(first, notes)
    if first.games.is_empty():
        raise InputError("no game of the log counts, so there is nothing to rate")

    # Difficulties of different graders cannot be compared, so each scale has a fit of its own.
    played = deals.with_row_index("deal")[first.games["deal"].unique().sort()]
    tables: list[pl.DataFrame] = []
    for version in played["grader_version"].unique().sort():
        scale = played.filter(grader_version=version)
        place = pl.col("deal").replace_strict(scale["deal"], range(len(scale)), default=None)
        findings = Findings(first.games.with_columns(place.cast(pl.Int32)).drop_nulls(), scale)
        table = scale.drop("deal", "hint_won", "group").with_columns(**findings.ratings())
        surprise = (pl.col("rating") - pl.col("difficulty").fill_null(100)).abs()
        tables.insert(0, table.sort(-surprise, "id"))

    agreement, low, high = findings.agreement()
    return pl.concat(tables), RatingSummary(
        games=len(first.games),
        players=first.games["player"].n_unique(),
        deals=len(played),
        unknown_games=first.unknown.total(),
        **first.counts,
        grader_version=version,
        games_on_scale=int(table["plays"].sum()),
        agreement=agreement,
        agreement_interval=(low, high),
        levels=findings.levels(),
        curves={pack: findings.curve(pack) for pack in PACKS},
    )


def _tell_what_is_left_out(first: FirstGames, notes: Notes) -> None:
    for note in notes.lines():
        tell(note)
    if notes.skipped:
        tell(f"Skipped {counted(notes.skipped, 'wrong row')}.")
    if first.unknown:
        most_played = first.unknown.most_common(_UNKNOWN_NAMED)
        tell(
            f"Left out {counted(first.unknown.total(), 'game')} of "
            f"{counted(len(first.unknown), 'unknown deal')}, such as "
            + ", ".join(f"{quoted(text, 40)} ({games:,})" for text, games in most_played)
        )
    for cause, remark in _REMARKS.items():
        if first.counts[cause]:
            tell(remark.format(counted(first.counts[cause], "game")))
