"""Checks a log's rows, and gives its games a slice at a time."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from crescent_core.errors import InputError
from pipeline._input.documents import Document, open_documents
from pipeline._input.limits import MAX_GAMES_READ
from pipeline._input.notes import MOST_NOTES, Fault, Notes, Remark

from .clock import Clock, choose_clock
from .fields import Fields
from .slices import Slice, read_slices
from .values import fault_of, read_values


def read_games(log: str | Path, fields: Fields, notes: Notes) -> Iterator[pl.DataFrame]:
    """Tables of `player`, `deal`, `won`, `attempt`, `redeals`, `day_first` and `month_first`.

    Players and attempts are hashed at once, so that no id leaves this function.
    """
    rows = 0
    for document in open_documents(log):
        if document.format == "hidden sheet":
            notes.remark(document.place(), "passed over, as it is hidden")
            continue
        clock = None
        with document.placed_errors():
            for part in read_slices(document, fields):
                if clock is None and (clock := choose_clock(part, "time" in fields.named)):
                    notes.remark(document.place(), clock.note)
                rows += len(part.cells) + len(part.others)
                if rows > MAX_GAMES_READ:
                    raise InputError(f"one log may hold at most {MAX_GAMES_READ:,} games")
                if len(games := _checked(part, clock or Clock((), ""), document, notes)):
                    yield games


def _checked(part: Slice, clock: Clock, document: Document, notes: Notes) -> pl.DataFrame:
    faults = [other for other in part.others if isinstance(other, Fault)]
    games = wrong = part.cells
    if len(part.cells):
        games = read_values(part.cells, clock)
        wrong = games.filter(pl.col("fault").is_not_null())
        faults += map(fault_of, wrong.head(MOST_NOTES).iter_rows(named=True))
    for fault in sorted(faults, key=lambda fault: fault.number):
        notes.fault(document.place(fault.number), InputError(fault.cause))
    notes.skipped += max(len(wrong) - MOST_NOTES, 0)
    for remark in part.others:
        if isinstance(remark, Remark):
            notes.remark(document.place(remark.number), remark.text)
    if games.is_empty():
        return games
    return games.filter(pl.col("fault").is_null()).select(
        pl.col("player").hash(),
        "deal",
        won="result",
        attempt=pl.when(pl.col("attempt") != "").then(pl.col("attempt").hash() % 65_535 + 1),
        redeals="limit",
        day_first="day_first",
        month_first="month_first",
    )
