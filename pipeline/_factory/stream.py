"""A source's graded deals in stream order: read where a shard has them, else graded and saved."""

import datetime
import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from crescent_core.deals import MAX_SEED, deal
from pipeline._factory.run import Rows, Run
from pipeline._factory.tasks import Order, Task
from pipeline._grading.columns import Row
from pipeline._grading.levels import ANY, PACKS
from pipeline._jobs.progress import Progress
from pipeline._messages import tell
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.manifest import (
    ANY_EVERY,
    ImportedBoards,
    Manifest,
    NamedBoard,
    Plan,
    Release,
    Settings,
)
from pipeline._store.shards import Shard, ShardWriter, inspect_shards, list_shards, with_gaps
from pipeline._store.store import Store

_REFILL_SEEDS = 8_000_000_000_000_000


def discard_damaged(shards: list[Shard]) -> list[Shard]:
    """Delete the damaged shards, which leaves gaps to grade again, and return the others."""
    sound, damaged = inspect_shards(shards)
    for shard, damage in damaged.items():
        tell(f"{damage}. Its deals will be graded again.")
        shard.path.unlink(missing_ok=True)
    return sound


def deep_budget(releases: Iterable[Release], number: int) -> int:
    """How far `deepen` has searched this deal of the releases' source, if it was unknown."""
    return max((each.deep_nodes or 0 for each in releases if number <= each.deals), default=0)


def without_place(row: Row) -> Row:
    return {column: value for column, value in row.items() if column not in ("pack", "position")}


@dataclass(frozen=True)
class GradedStream:
    run: Run
    settings: Settings
    plan: Plan
    progress: Progress

    def rows(self) -> Rows:
        """Every deal of the plan. An open-ended one has no last: close the stream."""
        place, schema = self.run.layout.shards(self.plan.source), self.settings.shard_schema
        last = MAX_SEED if self.plan.is_open_ended else self.plan.deals
        for part in with_gaps(discard_damaged(list_shards(place, schema, last)), last):
            if isinstance(part, Shard):
                for row in part.rows()[: last - part.first + 1]:
                    self.progress.skip()
                    yield row
            else:
                yield from self.grade(part)

    def grade(self, numbers: range) -> Rows:
        layout = self.run.layout
        store = self.run.store(check=False) if layout.manifest.exists() else None
        with (
            self.run.complete(self.settings, self._tasks(store, numbers)) as rows,
            ShardWriter(layout.shards(self.plan.source), self.settings.shard_schema) as shards,
        ):
            for row in rows:
                shards.add(row)
                self.progress.advance()
                yield row

    def _tasks(self, store: Store | None, numbers: range) -> Iterator[Task]:
        """Deep searches are redone."""
        releases = store.manifest.releases_of(self.plan.source) if store else []
        for row in known_rows(self.run.layout, store, self.plan, numbers):
            yield Task(row, deep_budget(releases, row["number"]))


def known_rows(layout: Layout, store: Store | None, plan: Plan, numbers: range) -> Iterator[Row]:
    """What was published stands, even if an older solver found it. The others are ungraded."""
    releases = store.manifest.releases_of(plan.source) if store else []
    lookup = board_lookup(layout, plan, releases)
    published = store.published_rows(*releases) if store and releases else iter(())
    upcoming = next(published, None)
    for number in numbers:
        while upcoming and upcoming["number"] < number:
            upcoming = next(published, None)
        if upcoming and upcoming["number"] == number:
            yield without_place(upcoming)
        else:
            yield lookup(number)


def build_plan(seed: int, deals: int, sizes: dict[str, int] | None = None) -> Plan:
    """Equal sizes are stored as one number, which format 1 can hold."""
    per_level = max(sizes.values()) if sizes and len(set(sizes.values())) == 1 else sizes
    return Plan.named(f"seed-{seed}", deals, per_level)


def night_plan(date: datetime.date, deals: int, sizes: dict[str, int] | None = None) -> Plan:
    return Plan.named(f"night-{date}", deals, sizes)


def stock_plan(aim: float, seed: int, deals: int) -> Plan:
    return Plan.named(f"aim-{round(100 * aim)}-{seed}", deals)


def refill_plan(level: str, manifest: Manifest) -> Plan:
    """Its seed follows from the folder's sources, so each refill of each folder has its own."""
    digest = hashlib.sha256(" ".join([level, *manifest.sources]).encode()).digest()
    return Plan.named(f"{level}-{_REFILL_SEEDS + int.from_bytes(digest[:6])}")


def undealt(plan: Plan, number: int) -> Row:
    """A seed's deal with its board or, if it is aimed, the `Order` that a worker deals it by."""
    assert plan.seed is not None
    row, target, turn = {"source": plan.source, "number": number}, plan.aim, number - 1
    if target == "packs":
        turn, place = divmod(turn, ANY_EVERY)
        target = PACKS[place]
    if target is None or target == ANY:
        return row | NamedBoard(deal(plan.seed, number))._asdict()
    earlier = plan.aimed_under.model_dump() if plan.aimed_under else None
    return row | {"order": Order(target, plan.seed, turn, earlier)}


def board_lookup(layout: Layout, plan: Plan, releases: Iterable[Plan] = ()) -> Callable[[int], Row]:
    """From a number in the plan's source to its deal, as the first release to reach it had it."""
    if plan.seed is not None:
        return lambda number: undealt(
            next((r for r in releases if number <= r.deals), plan), number
        )
    path = layout.imported_boards(plan.source)
    if not path.exists():
        raise DamagedFileError(f"{path} is missing.")
    boards = ImportedBoards.read(path).boards
    if len(boards) < plan.deals:
        raise DamagedFileError(f"{path} holds {len(boards):,} of its {plan.deals:,} deals.")
    return lambda number: {**boards[number - 1]._asdict(), "source": plan.source, "number": number}
