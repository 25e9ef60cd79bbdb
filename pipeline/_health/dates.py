"""A night's date beside today's."""

import datetime

from pipeline._messages import counted

FAR_DAYS = 7
"""A night further than this from today may well have a mistyped date."""


def today() -> datetime.date:
    return datetime.date.today()


def days_ago(night: datetime.date) -> int:
    return (today() - night).days


def describe_age(days: int) -> str:
    if days == 0:
        return "today"
    return f"{counted(days, 'day')} ago" if days > 0 else f"{counted(-days, 'day')} from now"
