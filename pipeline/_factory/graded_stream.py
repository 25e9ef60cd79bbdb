"""A source's graded deals in stream order: read where a shard has them, else graded and saved."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from crescent_core.deals import MAX_SEED
from pipeline._factory.run import Run
from pipeline._factory.sources import board_lookup
from pipeline._grading.columns import Row
from pipeline._jobs.progress import Progress
from pipeline._messages import tell
from pipeline._store.manifest import Plan, Settings
from pipeline._store.shards import Shard, ShardWriter, inspect_shards, list_shards, with_gaps

Rows = Generator[Row, None, None]


def discard_damaged(shards: list[Shard]) -> list[Shard]:
    """Delete the damaged shards, which leaves gaps to grade again, and return the others."""
    sound, damaged = inspect_shards(shards)
    for shard, damage in damaged.items():
        tell(f"{damage}. Its deals will be graded again.")
        shard.path.unlink(missing_ok=True)
    return sound


@dataclass(frozen=True)
class GradedStream:
    run: Run
    settings: Settings
    plan: Plan
    progress: Progress

    def rows(self) -> Rows:
        """Every deal of the plan. With `per_level` the stream has no end: close it."""
        place = self.run.layout.shards(self.plan.source)
        schema = self.settings.shard_schema
        last = MAX_SEED if self.plan.per_level else self.plan.deals
        for part in with_gaps(discard_damaged(list_shards(place, schema, last)), last):
            if isinstance(part, Shard):
                for row in part.rows()[: last - part.first + 1]:
                    self.progress.skip()
                    yield row
            else:
                with closing(self.grade(part)) as graded, ShardWriter(place, schema) as shards:
                    for row in graded:
                        shards.add(row)
                        yield row

    def grade(self, numbers: range) -> Rows:
        # Imported here, so that a run with nothing to grade does not wait for Numba.
        from pipeline._factory.tasks import Effort, measure_board
        from pipeline._grading.measurements import warm_up

        lookup = board_lookup(self.run.layout, self.plan)
        task = partial(measure_board, Effort(self.settings.calibration, self.settings.nodes))
        boards = (lookup(number).board for number in numbers)
        imported = self.plan.seed is None
        with closing(self.run.workers.map(task, boards, warm_up)) as measured:
            for number, measurements in zip(numbers, measured, strict=True):
                name = lookup(number).name if imported else None
                origin = {"source": self.plan.source, "number": number, "name": name}
                self.progress.advance()
                yield self.settings.calibration.grade(measurements | origin)
