"""What `export` says of its work."""

from collections.abc import Iterator
from pathlib import Path

from pipeline._export.selection import Selection
from pipeline._messages import counted


def describe_export(selection: Selection, out: Path, limit: int | None) -> Iterator[str]:
    counts = selection.counts
    parts = [f"{counts[pack]:,} {pack}" for pack in selection.packs]
    parts += [f"{counts[key]:,} in {each.name}" for key, each in selection.collections.items()]
    parts += [counted(len(selection.strays), "stand-in")] if selection.strays else []
    total = sum(counts.values()) + len(selection.strays)
    yield f"Wrote {counted(total, 'deal')} to {out}: {', '.join(parts)}."
    if withdrawn := sum(selection.sizes.values()) - sum(counts.values()):
        yield f"Left out {counted(withdrawn, 'withdrawn deal')}; the others keep their numbers."
    for pack in selection.packs:
        if limit and counts[pack] < limit:
            held = counted(counts[pack], "deal")
            yield f"Warning: {pack} has only {held} to export, fewer than --limit {limit:,}."
    if days := selection.calendar:
        yield f"The calendar runs from {min(days)} to {max(days)}."
    if empty := selection.empty_days:
        yield (
            f"Warning: the calendar has no deal on {counted(len(empty), 'day')}, first on "
            f"{empty[0]}: theirs are withdrawn, and no stand-in is left."
        )
