"""How far a stream is followed to fill every pack, and when to give up."""

from collections.abc import Iterable, Iterator

from pipeline._factory.packer import Packer, UnpublishableError
from pipeline._grading.columns import Row
from pipeline._jobs.progress import Progress
from pipeline._store.manifest import Plan

# A calibrated level takes at least one deal in ten. At one in a hundred something is wrong.
_MOST_DEALS_A_PLACE = 100
_DEALS_BEFORE_JUDGING = 500


def until_full(
    rows: Iterable[Row], packer: Packer, plan: Plan, progress: Progress
) -> Iterator[Row]:
    """Pass rows to the packer until the deal that fills the last pack."""
    if plan.per_level is None:
        yield from rows
        return
    for row in rows:
        yield row
        dealt = row["number"]
        count, pack = min((writer.count, pack) for pack, writer in packer.writers.items())
        if count >= plan.per_level:
            if dealt >= plan.deals:
                return
        elif dealt >= _DEALS_BEFORE_JUDGING + _MOST_DEALS_A_PLACE * count:
            raise UnpublishableError(
                f"the {pack} pack does not fill: it has {count:,} of {plan.per_level:,} deals "
                f"after {dealt:,} were graded. Nothing was published. Use --deals to take what "
                "comes, or derive other thresholds with `crescent calibrate`."
            )
        elif count:
            progress.total = max(plan.deals, dealt * plan.per_level // count)
