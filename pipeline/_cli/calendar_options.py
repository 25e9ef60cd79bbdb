"""The options that describe a calendar, for `export` and `status`."""

import datetime
from typing import Annotated

import typer

from crescent_core.errors import InputError, quoted
from pipeline._grading.levels import EASY, HARD, LEVELS, MEDIUM

from .options import DATE

_RISING = "rising"
_RISING_WEEK = (EASY, EASY, MEDIUM, MEDIUM, MEDIUM, HARD, HARD)

Calendar = Annotated[
    datetime.datetime | None, typer.Option(**DATE, help="A deal of the day, from this date on.")
]
Week = Annotated[
    str | None,
    typer.Option(
        metavar="LEVELS",
        help=f"The calendar's seven levels from Monday on; {_RISING} is {', '.join(_RISING_WEEK)}.",
        show_default="the levels in turn",
        autocompletion=lambda: [_RISING],
    ),
]


def week_levels(
    week: str | None, calendar: datetime.datetime | None, packs: tuple[str, ...]
) -> tuple[str, ...] | None:
    if week is None:
        return None
    if calendar is None:
        raise InputError("--week needs --calendar, the first day")
    words = tuple(week.lower().replace(",", " ").split())
    levels = _RISING_WEEK if words == (_RISING,) else words
    for level in levels:
        if level not in LEVELS:
            choices = f"{_RISING}, or seven of {', '.join(LEVELS)}"
            raise InputError(f"--week takes {choices}, not {quoted(level)}")
        if level not in packs:
            raise InputError(f"--week has days of {level}, so it needs --pack {level}")
    if len(levels) != len(_RISING_WEEK):
        raise InputError(f"--week takes seven levels, Monday to Sunday, not {len(levels)}")
    return levels
