"""Ratings, and how a data folder keeps them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Final

import polars as pl
from pydantic import BaseModel, ValidationError

from pipeline._messages import tell
from pipeline._store.json_files import DamagedFileError
from pipeline._store.publisher import holding
from pipeline._store.store import Store

_KIND: Final = "ratings"


class LogSummary(BaseModel, frozen=True):
    """Counts only: nothing that is kept tells one player from another."""

    games: int
    players: int
    deals: int
    repeats: int
    unknown_games: int
    grader_version: int
    agreement: float
    """The fitted correlation between difficulty and how hard the players find a deal."""

    @property
    def tells_agreement(self) -> bool:
        """In a smaller log, `agreement` is mostly what the fit assumed."""
        return self.games >= 1_000 and self.deals >= 20


@dataclass(frozen=True)
class Ratings:
    table: pl.DataFrame
    """A played deal's `id`, `plays`, `wins`, `rating`, `low`, `high` and `win_chance`."""
    summary: LogSummary


def kept_ratings(store: Store) -> Ratings | None:
    """None too if they were made under another grader, whose difficulty had another scale."""
    table = store.attached(_KIND)
    if table is None:
        return None
    try:
        summary = LogSummary.model_validate(store.attachments(_KIND)[0].notes)
    except ValidationError:
        raise DamagedFileError(
            f"{store.layout.manifest}: the notes of the ratings are damaged. "
            "Run `crescent rate LOG --keep` again."
        ) from None
    is_current = summary.grader_version == store.manifest.grader_version
    return Ratings(table, summary) if is_current else None


def tell_of_stale_ratings(store: Store) -> None:
    if store.attachments(_KIND) and kept_ratings(store) is None:
        tell(
            "The kept ratings are on an earlier grader's scale and are no longer used: "
            "run `crescent rate LOG --keep` again."
        )


def keep_ratings(data: Path, ratings: Ratings) -> None:
    with holding(data) as folder:
        folder.attach(_KIND, ratings.table, notes=ratings.summary.model_dump())


def forget_ratings(data: Path) -> bool:
    """Whether there were any."""
    with holding(data) as folder:
        were_kept = bool(folder.store().attachments(_KIND))
        if were_kept:
            folder.detach(_KIND)
    return were_kept
