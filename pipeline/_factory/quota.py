"""How far a stream is followed to fill every pack, and when to give up."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pipeline._factory.packer import Packer, UnpublishableError
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS
from pipeline._jobs.progress import Progress
from pipeline._store.manifest import Plan

# A calibrated level takes one deal in twenty or more. At one in a hundred something is wrong.
_MOST_DEALS_A_PLACE = 100
_DEALS_BEFORE_JUDGING = 500


class Size(NamedTuple):
    """How much a command asks for: one of the two is None. A dict need not name every pack."""

    deals: int | None
    per_level: int | dict[str, int] | None

    @classmethod
    def of(cls, plan: Plan) -> "Size":
        return cls(None if plan.per_level else plan.deals, plan.per_level)

    def sizes(self, others: dict[str, int] | None = None) -> dict[str, int] | None:
        """`per_level` for each pack. One that is not named gets its size in `others`, or none."""
        if self.per_level is None:
            return None
        if isinstance(self.per_level, int):
            return dict.fromkeys(PACKS, self.per_level)
        return dict.fromkeys(PACKS, 0) | (others or {}) | self.per_level

    def __str__(self) -> str:
        if isinstance(self.per_level, dict):
            sizes = (f"{pack}={size}" for pack, size in self.per_level.items() if size)
            return f"--per-level {','.join(sizes)}"
        return f"--per-level {self.per_level}" if self.per_level else f"--deals {self.deals}"


def until_full(
    rows: Iterable[Row], packer: Packer, plan: Plan, progress: Progress
) -> Iterator[Row]:
    """Pass rows to the packer until the deal that fills the last pack."""
    sizes, limits = plan.sizes, packer.limits(plan)
    if sizes is None or limits is None:
        yield from rows
        return
    for row in rows:
        yield row
        dealt = row["number"]
        lacking = {pack: limits[pack] - writer.count for pack, writer in packer.writers.items()}
        short = {pack: sizes[pack] - lacking[pack] for pack in sizes if lacking[pack] > 0}
        if not short:
            if dealt >= plan.deals:
                return
            continue
        count, pack = min((count, pack) for pack, count in short.items())
        if dealt >= _DEALS_BEFORE_JUDGING + _MOST_DEALS_A_PLACE * count:
            raise UnpublishableError(
                f"the {pack} pack does not fill: it has {count:,} of {sizes[pack]:,} deals "
                f"after {dealt:,} were graded. Nothing was published. Use --deals to take what "
                "comes, or derive other thresholds with `crescent calibrate`."
            )
        if count:
            progress.total = max(
                plan.deals, *(dealt * sizes[each] // short[each] for each in short)
            )
