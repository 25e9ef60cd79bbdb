"""Mends a store: shards are graded again, and packs are sorted again from the shards."""

from contextlib import closing, suppress

import polars as pl
import pyarrow as pa

from pipeline._factory.graded_stream import GradedStream, discard_damaged
from pipeline._factory.packer import UnpublishableError, manifest_for, packing
from pipeline._factory.run import Run
from pipeline._grading.columns import Row
from pipeline._jobs.progress import Progress
from pipeline._messages import tell
from pipeline._store.json_files import DamagedFileError
from pipeline._store.manifest import Plan
from pipeline._store.shards import ShardWriter, with_gaps
from pipeline._store.store import Store


def repair(run: Run) -> None:
    repair_shards(run)
    store = run.store(check=False)
    if faults := store.pack_faults():
        tell(f"{faults[0]}. Sorting the stored deals into packs again.")
        _restore_packs(run, store)
    if faults := store.pack_faults():
        other_way = "make a new edition from the shards with `crescent regrade`"
        if not store.has_every_shard:
            other_way = "replace everything with `crescent build --regenerate`"
        raise DamagedFileError(
            f"{faults[0]}, and the stored deals do not give the same file. "
            f"Restore it from a backup, or {other_way}."
        )


def repair_shards(run: Run) -> None:
    store = run.store(check=False)
    sources = store.manifest.sources
    for source, shards in store.shards.items():
        plan = sources[source].plan
        for gap in with_gaps(discard_damaged(shards), plan.deals):
            if isinstance(gap, range):
                _grade_again(run, store, plan, gap)


def _grade_again(run: Run, store: Store, plan: Plan, numbers: range) -> None:
    with (
        Progress(f"Repairing {plan.source}", len(numbers)) as progress,
        closing(GradedStream(run, store.manifest, plan, progress).grade(numbers)) as rows,
        ShardWriter(run.layout.shards(plan.source), store.manifest.shard_schema) as shards,
    ):
        published = _published_rows(store, plan, numbers)
        for row in rows:
            shards.add(published.get(row["id"], row))
    tell(f"Repaired {plan.source}: graded deals {numbers[0]:,} to {numbers[-1]:,} again.")


def _published_rows(store: Store, plan: Plan, numbers: range) -> dict[str, Row]:
    """What was published stands, even if a deep search or an older solver found it."""
    if store.pack_faults():
        return {}
    among = pl.col("number").is_between(numbers[0], numbers[-1])
    rows = store.scan_packs().filter(among, source=plan.source).collect(engine="streaming")
    return {row["id"]: row for row in rows.iter_rows(named=True)}


def _restore_packs(run: Run, store: Store) -> None:
    """Only files with the manifest's own checksums are put in place: nothing published moves."""
    manifest = store.manifest
    # A source without shards is read from the damaged packs themselves, which may fail.
    unreadable = (pa.ArrowException, FileNotFoundError, KeyError, TypeError, UnpublishableError)
    with suppress(*unreadable), run.publishing() as staged:
        with packing(staged, manifest) as packer:
            for release in manifest.releases:
                packer.take(release.plan, store.release_rows(release))
        if manifest_for(staged, packer, manifest, manifest.edition).packs == manifest.packs:
            manifest.write(staged.manifest)
