"""What `withdraw` did."""

from typing import TYPE_CHECKING

from pipeline._cli.output import print_json
from pipeline._grading.columns import Row
from pipeline._messages import counted, tell

if TYPE_CHECKING:
    from pipeline._catalog.withdrawals import Outcome


def print_outcome(outcome: "Outcome", undo: bool, as_json: bool) -> None:
    for rows, describe in ((outcome.deals, _deal_line), (outcome.nights, _night_line)):
        for row in rows:
            if as_json:
                print_json(row)
            else:
                print(describe(row, undo))
    if outcome.changed:
        done = f"{'Brought back' if undo else 'Withdrew'} {counted(outcome.changed, 'deal')}"
        tell(f"{done}. The site changes with the next `crescent export`.")
    if outcome.without_stand_in:
        tell(
            f"The Any pack has no stand-in left for {counted(outcome.without_stand_in, 'deal')}. "
            "In a calendar, such a deal's day stays empty until a night brings more."
        )


def _deal_line(row: Row, undo: bool) -> str:
    place = f"{row['pack']}, position {row['position']}" if row["pack"] else "in no pack"
    number = f", number {row['number']}" if row["number"] else ""
    if undo:
        state = "brought back" if row["changed"] else "was not withdrawn"
    else:
        state = "withdrawn" if row["changed"] else "was already withdrawn"
    stand_in = f"; {row['stand_in']} takes its day in a calendar" if row["stand_in"] else ""
    return f"{row['id']} ({place}{number}): {state}{stand_in}"


def _night_line(row: Row, undo: bool) -> str:
    night = f"Night of {row['night']} ({row['published']:,} published)"
    done = f"{night}: {row['changed']:,} of {counted(row['deals'], 'deal')}"
    if undo:
        left = f"; {row['withdrawn']:,} withdrawn one by one stay out" if row["withdrawn"] else ""
        return f"{done} brought back{left}"
    earlier = row["withdrawn"] - row["changed"]
    return f"{done} withdrawn, {earlier:,} earlier" if earlier else f"{done} withdrawn"
