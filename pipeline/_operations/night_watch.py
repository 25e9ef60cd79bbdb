"""A night's run, with a word about whatever the operator may not have meant."""

import datetime

from pipeline._factory import builds
from pipeline._factory.quota import Size
from pipeline._factory.run import Run
from pipeline._factory.settings import Wanted
from pipeline._jobs.stops import OutOfTime
from pipeline._messages import tell

from .night_dates import FAR_DAYS, days_ago, describe_age


def run_night(run: Run, night: datetime.date, size: Size, wanted: Wanted) -> bool:
    """False if time ran out."""
    layout = run.layout
    if not layout.has_published():
        tell(
            f"Starting a new data folder: {layout.root.absolute()} holds no packs. "
            "If you meant to add to existing ones, check --data."
        )
    if abs(age := days_ago(night)) > FAR_DAYS:
        tell(f"Warning: {night} is far from today: {describe_age(age)}. Check --date.")
    try:
        builds.nightly(run, night, size, wanted)
    except OutOfTime:
        journal = run.read_journal()
        plan = journal.unfinished if journal else None
        left = f"{plan.source} is not published" if plan else "the store is not fully checked"
        tell(f"Out of time: {left}. The next run finishes that first.")
        return False
    return True
