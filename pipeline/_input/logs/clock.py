"""Chooses the column that says when a log's games were played."""

from dataclasses import dataclass

import polars as pl

from crescent_core.errors import quoted

from .fields import TIME
from .moments import CLOCK_ALONE, are_durations, read_moments
from .slices import Slice

_SAMPLE = 1_000
# In a solitaire's log these may as well say how long a game took.
_VAGUE = (TIME + "time", TIME + "время")
_DAYS = (TIME + "date", TIME + "дата", TIME + "day", TIME + "playedon")


@dataclass(frozen=True)
class Clock:
    """`fields` is one column, a date and a time of day, or nothing."""

    fields: tuple[str, ...]
    note: str

    def texts(self, cells: pl.DataFrame) -> pl.Series:
        if not self.fields or not set(self.fields) <= set(cells.columns):
            return pl.repeat("", len(cells), eager=True)
        date, *time = (cells[name].str.strip_chars() for name in self.fields)
        if time:
            # A workbook's dates come with a midnight of their own.
            date = date.str.replace(r"[ T]00:00:00(\.0+)?$", "")
            return (date + " " + time[0]).zip_with(date != "", date).str.strip_chars()
        return date


def choose_clock(part: Slice, is_named: bool) -> Clock | None:
    """None if these rows give no hint. `is_named` says that the user has named the column."""
    samples = {}
    for name in part.columns:
        if name.startswith(TIME):
            texts = part.cells[name].str.strip_chars()
            if len(sample := texts.filter(texts != "").head(_SAMPLE)):
                samples[name] = sample
    for name, sample in samples.items():
        day = next((other for other in samples if other in _DAYS), None)
        if is_named or _holds_moments(name, sample):
            return _going_by(part, name)
        if day and sample.str.contains(CLOCK_ALONE).all() and _holds_moments(day, samples[day]):
            return _going_by(part, day, name)
    if not samples:
        return None
    own = part.columns[next(iter(samples))]
    return Clock(
        (),
        f"the column {quoted(own)} holds no dates, so first games go by the order of the rows; "
        "if it does give their order, name it with --column time=NAME",
    )


def _going_by(part: Slice, *fields: str) -> Clock:
    columns = " and ".join(quoted(part.columns[name]) for name in fields)
    return Clock(fields, f"first games go by {columns}")


def _holds_moments(name: str, sample: pl.Series) -> bool:
    day_first, month_first = read_moments(sample)
    readable = day_first.fill_null(month_first).count() >= len(sample) / 2
    are_flags = sample.is_in(["0", "1"]).all()
    return readable and not are_flags and not (name in _VAGUE and are_durations(sample))
