"""Rates a folder's deals by a log of games, and keeps or forgets the ratings."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from crescent_core.errors import InputError
from pipeline._input.references import read_reference
from pipeline._messages import counted, percent, tell
from pipeline._ratings.rater import Log, rate_log
from pipeline._ratings.summary import RatingSummary, suggested_wins
from pipeline._store.changes import Change
from pipeline._store.folder import open_folder
from pipeline._store.writer import holding

from .lookup import Names, NoLineupError

_COLUMNS = ("id", "level", "pack", "number", "date", "difficulty", "grader_version", "hint_won")


def ratings_from(
    log: Log, data: Path, columns: Sequence[str] = (), skip_bad: bool = False
) -> tuple[pl.DataFrame, RatingSummary]:
    folder = open_folder(data)
    names = Names(folder, strict=True)

    def resolve(text: str) -> str | None:
        try:
            return names.id_of(read_reference(text))
        except NoLineupError:
            raise
        except InputError:
            return None

    deals = folder.deals.select(*_COLUMNS, group=folder.group).collect()
    if folder.lineup and folder.further_places:  # Players know these as expert:3, say.
        places = pl.DataFrame(
            [(deal, *place) for deal, place in folder.further_places.items()],
            ["id", "level", "number"],
            orient="row",
        )
        deals = deals.update(
            places.join(deals.filter(pl.col("pack").is_null()), "id", "semi"), "id"
        )
    table, summary = rate_log(log, deals, folder.grader.redeals, resolve, columns, skip_bad)
    _tell_findings(summary)
    return table, summary


def keep_ratings(data: Path, table: pl.DataFrame, summary: RatingSummary, forget: bool) -> None:
    """Only with `forget` may they replace those of a longer log."""
    with holding(data) as writer:
        notes = writer.folder.rating_notes
        kept = RatingSummary.model_validate(notes).logged_games if notes and not forget else 0
        if summary.logged_games < kept:
            raise InputError(
                f"this log has {counted(summary.logged_games, 'game')}, and the ratings that "
                f"{data} keeps are from {kept:,}. New ratings replace them, so give the whole "
                "log, or add --forget to start afresh."
            )
        # Where a deal stands may change, and the folder knows it.
        ratings = table.drop("level", "pack", "number", "date", "difficulty").sort("id")
        change = Change(ratings=summary.model_dump(mode="json"))
        if change.ratings != notes:
            writer.commit("ratings", change, ratings=ratings)
    tell(f"The ratings are kept in {data}.")


def forget_ratings(data: Path) -> None:
    with holding(data) as writer:
        if writer.folder.rating_notes:
            writer.commit("the end of its ratings", Change(ratings={}))
    tell(f"{data} now keeps no ratings.")


def _tell_findings(summary: RatingSummary) -> None:
    tell(
        f"Rated {counted(summary.deals, 'deal')} by {counted(summary.games, 'game')} "
        f"of {counted(summary.players, 'player')}."
    )
    finding = f"is {summary.agreement:.2f}" if summary.agreement else "is not shown by this log"
    low, high = summary.agreement_interval or (-1, 1)
    tell(
        f"The agreement of difficulty with how hard they find a deal {finding} "
        f"(95% interval {low:.2f} to {high:.2f})."
    )
    for level, wins in summary.levels.items():
        chance = wins.everyone
        tell(
            f"If all of them tried {level.capitalize()}, they would win {percent(chance.rate)} "
            f"({percent(chance.low)} to {percent(chance.high)})."
            + (" It feels the same as the level below, or easier." if wins.same_as_easier else "")
        )
    for level, rate in suggested_wins(summary).items():
        tell(f"With kept ratings, `crescent calibrate --win {level}={rate}` sets them apart.")
