"""A folder's state in words, for `status`."""

from collections.abc import Iterator

from pipeline._dates import describe_age
from pipeline._messages import counted
from pipeline._recovery.status import CalendarState, Health, Night, Unfinished


def health_lines(health: Health, problems: list[str]) -> Iterator[str]:
    for label, text in _facts(health):
        yield f"{label and label + ':':<14}{text}"
    yield ""
    yield from [f"Problem: {problem}" for problem in problems] or ["All is well."]


def _facts(health: Health) -> Iterator[tuple[str, str]]:
    if health.edition is None:
        yield "Folder", health.data
    else:
        yield "Folder", f"{health.data}, edition {health.edition}, grader {health.grader_version}"
        yield "Packs", _by_pack(health.packs)
        lost = {pack: count for pack, count in health.withdrawn.items() if count}
        yield "Withdrawn", _by_pack(lost) or "none from the packs"
        for each in health.latest_withdrawals:
            yield "", f"{each.what} on {each.date}" + (f": {each.reason}" if each.reason else "")
        yield "Last night", _night(health.last_night) if health.last_night else "none yet"
    if ahead := health.nights_far_ahead:
        yield "Far ahead", f"{counted(len(ahead), 'night')}, up to {ahead[-1]}"
    if health.unfinished:
        yield "Unfinished", _unfinished(health.unfinished)
    if health.regeneration:
        yield "Regeneration", f"{health.regeneration} is begun; these packs stand until it ends"
    yield "At work", "a run holds the folder" if health.running else "no run"
    if health.drift is not None:
        yield "Drift", _drift(health.drift)
    if health.calendar:
        yield "Calendar", _calendar(health.calendar)


def _by_pack(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {pack}" for pack, count in counts.items())


def _night(night: Night) -> str:
    return f"{night.date}, {describe_age(night.age_days)}; it added {counted(night.added, 'deal')}"


def _unfinished(run: Unfinished) -> str:
    of_all = f" of {run.deals:,}" if run.deals else ""
    return f"{run.source}, with {run.graded:,}{of_all} graded"


def _drift(nights: list[Night]) -> str:
    if not nights:
        return "none"
    last = nights[-1]
    return f"{counted(len(nights), 'night')}, last on {last.date} ({', '.join(last.drifted)})"


def _calendar(calendar: CalendarState) -> str:
    if calendar.last_day is None:
        return "no days left"
    return f"{counted(calendar.days_left, 'day')} left, to {calendar.last_day}"
