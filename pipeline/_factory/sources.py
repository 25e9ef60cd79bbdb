"""Where a plan's boards come from: a seed's stream, or the kept copy of an imported file."""

import datetime
from collections.abc import Callable
from typing import NamedTuple

from crescent_core.deals import deal
from pipeline._store.json_files import DamagedFileError, JsonFile
from pipeline._store.layout import Layout
from pipeline._store.manifest import Plan

# Far above the seeds that people type, and with the date readable in the last digits.
_NIGHT_SEEDS = 9_000_000_000_000_000


class NamedBoard(NamedTuple):
    board: str
    name: str | None = None


class ImportedBoards(JsonFile):
    boards: list[NamedBoard]


def build_plan(seed: int, deals: int, per_level: int | None) -> Plan:
    return Plan(kind="build", source=f"seed-{seed}", seed=seed, deals=deals, per_level=per_level)


def night_plan(date: datetime.date, deals: int) -> Plan:
    seed = _NIGHT_SEEDS + date.year * 10_000 + date.month * 100 + date.day
    return Plan(kind="night", source=f"night-{date}", seed=seed, date=date, deals=deals)


def board_lookup(layout: Layout, plan: Plan) -> Callable[[int], NamedBoard]:
    """A function from a deal's number in the plan's source to its board."""
    if (seed := plan.seed) is not None:
        return lambda number: NamedBoard(deal(seed, number))
    path = layout.imported_boards(plan.source)
    if not path.exists():
        raise DamagedFileError(f"{path} is missing. Restore it from a backup.")
    boards = ImportedBoards.read(path).boards
    return lambda number: boards[number - 1]
