"""What `status` holds against a folder."""

from collections.abc import Iterator
from typing import NamedTuple

from pipeline._dates import describe_age
from pipeline._messages import counted

from .state import Health

_FAULTS_SHOWN = 10


class Limits(NamedTuple):
    max_age: int | None = None
    min_days_left: int | None = None
    no_drift: bool = False


def problems_of(health: Health, limits: Limits) -> list[str]:
    return [*_damage(health), *_stall(health), *_missed(health, limits)]


def _damage(health: Health) -> Iterator[str]:
    yield from health.damage[:_FAULTS_SHOWN]
    if (more := len(health.damage) - _FAULTS_SHOWN) > 0:
        yield f"`crescent verify` lists {counted(more, 'more fault')}."


def _stall(health: Health) -> Iterator[str]:
    if (run := health.unfinished) and not run.at_work:
        advice = " If --minutes stops it every time, allow more." if run.kind == "night" else ""
        yield (
            f"{run.source} is unfinished, and no run is at work on it. "
            f"The next run finishes it first.{advice}"
        )


def _missed(health: Health, limits: Limits) -> Iterator[str]:
    night, calendar = health.last_night, health.calendar
    if limits.max_age is not None:
        if night and night.age_days > limits.max_age:
            age = describe_age(night.age_days)
            yield f"The last night, {night.date}, was {age}; --max-age is {limits.max_age:,}."
        elif not night and not health.damage:
            yield f"No night has been published; --max-age is {limits.max_age:,}."
    if calendar and calendar.days_left < (limits.min_days_left or 0):
        left = counted(calendar.days_left, "day")
        yield f"The calendar has {left} left; --min-days-left is {limits.min_days_left:,}."
    if limits.no_drift and night and night.drifted:
        yield f"The last night, {night.date}, has drifted: {', '.join(night.drifted)}."
