"""What `status` knows of a data folder. It is also the command's JSON."""

import datetime

from pydantic import BaseModel

from pipeline._grading.levels import PACKS


class Night(BaseModel):
    date: datetime.date
    age_days: int
    added: int
    drifted: list[str]


class Unfinished(BaseModel):
    kind: str
    source: str
    graded: int
    deals: int | None
    """None for a run that goes on until the packs are full."""
    at_work: bool = False


class Withdrawn(BaseModel):
    """One deal or one night."""

    what: str
    date: str
    reason: str | None


class CalendarState(BaseModel):
    """The unbroken run of days with a deal, from today or from the first day if that is later."""

    days_left: int
    last_day: datetime.date | None


class Health(BaseModel):
    """What damage keeps from being known is None."""

    data: str
    edition: int | None = None
    grader_version: int | None = None
    packs: dict[str, int] = dict.fromkeys(PACKS, 0)
    withdrawn: dict[str, int] = dict.fromkeys(PACKS, 0)
    latest_withdrawals: list[Withdrawn] = []
    last_night: Night | None = None
    nights_far_ahead: list[datetime.date] = []
    running: bool = False
    unfinished: Unfinished | None = None
    regeneration: str | None = None
    drift: list[Night] | None = None
    calendar: CalendarState | None = None
    damage: list[str] = []
