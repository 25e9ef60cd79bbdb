"""Where a plan's boards come from: a seed's stream, or the kept copy of an imported file."""

import datetime
from collections.abc import Callable

from crescent_core.deals import deal
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.manifest import ImportedBoards, NamedBoard, Plan, night_seed


def build_plan(seed: int, deals: int, sizes: dict[str, int] | None = None) -> Plan:
    """Equal sizes are stored as one number, which format 1 can hold."""
    per_level = max(sizes.values()) if sizes and len(set(sizes.values())) == 1 else sizes
    return Plan(kind="build", source=f"seed-{seed}", seed=seed, deals=deals, per_level=per_level)


def night_plan(date: datetime.date, deals: int, sizes: dict[str, int] | None = None) -> Plan:
    source, seed = f"night-{date}", night_seed(date)
    return Plan(kind="night", source=source, seed=seed, date=date, deals=deals, per_level=sizes)


def board_lookup(layout: Layout, plan: Plan) -> Callable[[int], NamedBoard]:
    """A function from a deal's number in the plan's source to its board."""
    if (seed := plan.seed) is not None:
        return lambda number: NamedBoard(deal(seed, number))
    path = layout.imported_boards(plan.source)
    if not path.exists():
        raise DamagedFileError(f"{path} is missing.")
    boards = ImportedBoards.read(path).boards
    if len(boards) < plan.deals:
        raise DamagedFileError(f"{path} holds {len(boards):,} of its {plan.deals:,} deals.")
    return lambda number: boards[number - 1]
