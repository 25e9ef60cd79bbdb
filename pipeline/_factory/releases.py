"""Carries out a plan: notes it in the journal, grades what is missing, and publishes."""

import shutil
from contextlib import closing

from crescent_core.solver import SOLVER_VERSION
from pipeline._factory.graded_stream import GradedStream
from pipeline._factory.packer import UnpublishableError, manifest_for, packing
from pipeline._factory.quota import until_full
from pipeline._factory.repairs import repair
from pipeline._factory.run import Run
from pipeline._factory.settings import WAY_OUT
from pipeline._jobs.progress import Progress
from pipeline._jobs.stops import stop_at
from pipeline._messages import tell
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.manifest import Journal, Plan
from pipeline._store.shards import drop_deals_after


def catch_up(run: Run, journal: Journal, own_source: str) -> Journal:
    """Mend any damage, and finish what an earlier run began on another source."""
    if run.manifest_to_extend(journal):
        with stop_at(run.deadline):
            repair(run)
    if journal.unfinished and journal.unfinished.source != own_source:
        tell(f"First finishing {journal.unfinished.source}, which an earlier run began.")
        plan = journal.unfinished.model_copy(update={"solver_version": SOLVER_VERSION})
        return release(run, journal, plan)
    return journal


def release(run: Run, journal: Journal, plan: Plan) -> Journal:
    """Publish the plan's deals, and return the journal as it then stands."""
    journal = begin(run, journal, plan)
    size = f"until each pack holds {plan.per_level:,}" if plan.per_level else f"1 to {plan.deals:,}"
    tell(f"Grading {plan.source} with --redeals {journal.redeals}: deals {size}.")
    try:
        return _publish(run, journal, plan)
    except UnpublishableError:
        # Left in the journal, this plan would fail every later run. And where nothing was
        # published under these settings, the next run must be free to choose others.
        if run.manifest_to_extend(journal):
            forget_unfinished(run.layout, journal)
        else:
            discard_shards(run.layout)
        raise


def forget_unfinished(layout: Layout, journal: Journal) -> None:
    journal.model_copy(update={"unfinished": None}).write(layout.journal)


def discard_shards(layout: Layout) -> None:
    layout.journal.unlink(missing_ok=True)
    for shards in layout.shard_folders():
        shutil.rmtree(shards)


def begin(run: Run, journal: Journal, plan: Plan) -> Journal:
    """Note the plan in the journal, so that the next run finishes it if this one does not."""
    layout, manifest = run.layout, run.manifest_to_extend(journal)
    if manifest is None and set(journal.sharded) - {plan.source}:
        raise DamagedFileError(f"{layout.manifest} is missing. Restore it, {WAY_OUT}")
    if journal.unfinished and journal.unfinished.solver_version != SOLVER_VERSION:
        tell(f"Another solver began {plan.source}, so its new deals will be graded again.")
        released = manifest.sources.get(plan.source) if manifest else None
        kept = released.deals if released else 0
        drop_deals_after(layout.shards(plan.source), journal.shard_schema, kept)
    # A source whose shards were deleted has all of them again only when this plan is done.
    sharded = tuple(source for source in journal.sharded if layout.shards(source).is_dir())
    begun = journal.model_copy(update={"unfinished": plan, "sharded": sharded})
    begun.write(layout.journal)
    return begun


def _publish(run: Run, journal: Journal, plan: Plan) -> Journal:
    layout, manifest = run.layout, run.manifest_to_extend(journal)
    progress = Progress(f"Grading {plan.source}", plan.deals or None)
    with run.publishing() as staged:
        with stop_at(run.deadline), packing(staged, journal) as packer, progress:
            if manifest:
                packer.continue_from(layout, manifest)
            with closing(GradedStream(run, journal, plan, progress).rows()) as rows:
                made = packer.take(plan, until_full(rows, packer, plan, progress))
        drop_deals_after(layout.shards(plan.source), journal.shard_schema, made.deals)
        sharded = tuple(sorted({*journal.sharded, plan.source}))
        finished = Journal(**dict(journal.settings), sharded=sharded)
        finished.write(staged.journal)
        edition = manifest.edition if manifest else 1
        manifest_for(staged, packer, journal, edition).write(staged.manifest)
    tell(f"Released {plan.source}: {made.deals:,} graded, {made.published:,} added to the packs.")
    return finished
