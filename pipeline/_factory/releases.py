"""Carries out a plan: notes it in the journal, grades what is missing, and publishes."""

from collections import deque
from contextlib import closing

import polars as pl
import pyarrow as pa

from crescent_core.solver import SOLVER_VERSION
from pipeline._errors import UnpublishableError
from pipeline._factory.packer import (
    Packer,
    Size,
    packing,
    require_promise,
    until_each_level,
    until_full,
)
from pipeline._factory.run import Run
from pipeline._factory.settings import open_released
from pipeline._factory.stream import GradedStream, board_lookup
from pipeline._grading.columns import Row
from pipeline._grading.levels import LEVELS
from pipeline._jobs.progress import Progress
from pipeline._jobs.stops import stop_at
from pipeline._messages import tell
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.manifest import Attachment, Journal, Plan, Release
from pipeline._store.shards import drop_deals_after
from pipeline._store.store import Store, lost_manifest
from pipeline._store.tables import write_attachment


def catch_up(run: Run, journal: Journal, own_source: str) -> Journal:
    """Mend any damage, and finish what an earlier run began on another source."""
    if run.layout.manifest.exists():
        with stop_at(run.deadline):
            run.repair(run, "add")
    if journal.unfinished is None or journal.unfinished.source == own_source:
        return journal
    plan = journal.unfinished.model_copy(update={"solver_version": SOLVER_VERSION})
    try:
        board_lookup(run.layout, plan)
    except DamagedFileError as error:
        tell(f"{error} Its import was never finished: import that file again.")
        return forget_unfinished(run.layout, journal)
    tell(f"First finishing {plan.source}, which an earlier run began.")
    return release(run, journal, plan)


def release(run: Run, journal: Journal, plan: Plan) -> Journal:
    """Publish the plan's deals, and return the journal as it then stands."""
    journal = begin(run, journal, plan)
    plan = journal.unfinished or plan
    size = f"until {Size.of(plan)} is met" if plan.per_level else f"1 to {plan.deals:,}"
    size = "until each level has one" if plan.kind == "daily" else size
    tell(f"Grading {plan.source} with --redeals {journal.redeals}: deals {size}.")
    try:
        return _publish(run, journal, plan)
    except UnpublishableError:
        # Left in the journal, this plan would fail every later run. And where nothing was
        # published under these settings, the next run must be free to choose others.
        if run.layout.manifest.exists():
            forget_unfinished(run.layout, journal)
        else:
            run.discard_shards()
        raise


def forget_unfinished(layout: Layout, journal: Journal) -> Journal:
    (idle := journal.model_copy(update={"unfinished": None})).write(layout.journal)
    return idle


def begin(run: Run, journal: Journal, plan: Plan) -> Journal:
    """Note the plan in the journal, so that the next run finishes it if this one does not."""
    layout, manifest = run.layout, run.read_manifest()
    if manifest is None and set(journal.sharded) - {plan.source}:
        raise lost_manifest(layout.manifest)
    if journal.unfinished and journal.unfinished.solver_version != SOLVER_VERSION:
        tell(f"Another solver began {plan.source}, so its new deals will be graded again.")
        drop_unreleased(run, journal, plan.source)
    if journal.calibration.aims and plan.kind in ("build", "night"):
        plan = plan.model_copy(update={"aim": "packs"})
    elif journal.calibration.aims and plan.kind == "daily":
        plan = plan.model_copy(update={"aim": "packs", "deals": len(LEVELS)})
    # A source whose shards were deleted has all of them again only when this plan is done.
    sharded = tuple(source for source in journal.sharded if layout.shards(source).is_dir())
    begun = journal.model_copy(update={"unfinished": plan, "sharded": sharded})
    begun.write(layout.journal)
    return begun


def drop_unreleased(run: Run, journal: Journal, source: str) -> None:
    released = manifest.sources.get(source) if (manifest := run.read_manifest()) else None
    drop_deals_after(
        run.layout.shards(source), journal.shard_schema, released.deals if released else 0
    )


def _publish(run: Run, journal: Journal, plan: Plan) -> Journal:
    old = run.store(check=False) if run.layout.manifest.exists() else None
    with run.publishing() as stage:
        with stop_at(run.deadline), packing(stage.layout, journal) as packer:
            if old:
                packer.continue_from(old)
            made, daily = _take(run, journal, plan, packer)
        drop_deals_after(run.layout.shards(plan.source), journal.shard_schema, made.deals)
        sharded = tuple(sorted({*journal.sharded, plan.source}))
        finished = Journal(**dict(journal.settings), sharded=sharded)
        finished.write(stage.layout.journal)
        edition = old.manifest.edition if old else run.layout.next_edition()
        attachments = old.manifest.attachments if old else ()
        if old and plan.collection:
            attachments = _collected(old, stage.layout, plan.collection, daily)
        stage.commit(packer.manifest(edition, attachments))
    place = f"the collection {plan.collection}" if daily else "the packs"
    added = len(daily) or made.published
    tell(f"Released {plan.source}: {made.deals:,} graded, {added:,} added to {place}.")
    return finished


def _take(run: Run, journal: Journal, plan: Plan, packer: Packer) -> tuple[Release, list[Row]]:
    """The release, and the deals that a daily plan has found."""
    daily: dict[str, Row] = {}
    hint_wins = {pack: writer.hint_wins for pack, writer in packer.writers.items()}
    with (
        Progress(f"Grading {plan.source}", plan.deals or None) as progress,
        closing(GradedStream(run, journal, plan, progress).rows()) as rows,
    ):
        if plan.kind == "daily":
            made = packer.take(plan, until_each_level(rows, journal.calibration, daily))
        else:
            made = packer.take(plan, until_full(rows, packer, plan, progress))
    # A large sound pack must not hide a bad night.
    if plan.kind == "night":
        for pack, span in made.packs.items():
            require_promise(pack, span.count, packer.writers[pack].hint_wins - hint_wins[pack])
    return made, [daily[level] for level in LEVELS if daily]


def _collected(old: Store, staged: Layout, name: str, rows: list[Row]) -> tuple[Attachment, ...]:
    """The attachments, with these deals at the end of that collection."""
    entries = {(each.kind, each.name): each for each in old.manifest.attachments}
    entry = entries.get(("collection", name))
    held = list(old.files[entry.file].rows()) if entry else []
    table = pl.DataFrame(pa.Table.from_pylist(held + rows, old.manifest.shard_schema.columns))
    notes = entry.notes if entry else {}
    new = write_attachment(staged, old.manifest, "collection", name, notes, table)
    return tuple((entries | {("collection", name): new}).values())


def sources_to_restore(store: Store) -> list[str]:
    """Those without shards whose boards are still known."""
    return [
        source
        for source, release in store.manifest.sources.items()
        if source not in store.shards
        and (release.seed is not None or store.layout.imported_boards(source).exists())
    ]


def restore_shards(run: Run, sources: list[str]) -> None:
    journal, manifest = open_released(run), run.store(check=False).manifest
    for source in sources:
        # Until its shards are whole again, the journal must not list the source.
        others = set(journal.sharded) - {source}
        journal.model_copy(update={"sharded": tuple(sorted(others))}).write(run.layout.journal)
        plan = manifest.sources[source].plan.model_copy(update={"per_level": None})
        with Progress(f"Grading {source} again", plan.deals) as progress:
            deque(GradedStream(run, manifest, plan, progress).rows(), maxlen=0)
        journal = journal.model_copy(update={"sharded": tuple(sorted({*others, source}))})
        journal.write(run.layout.journal)
