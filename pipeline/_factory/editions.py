"""A new edition of the packs, from stored measurements and another calibration, grader or hint."""

from collections.abc import Collection, Iterator
from functools import partial

import polars as pl
import pyarrow as pa

from pipeline._factory.packer import UnpublishableError, packing
from pipeline._factory.releases import restore_shards, sources_to_restore
from pipeline._factory.replays import Replays, replaying
from pipeline._factory.run import Run
from pipeline._factory.settings import mention_upgrade, next_settings, open_released
from pipeline._factory.stream import discard_damaged, known_rows
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS
from pipeline._jobs.progress import Progress
from pipeline._messages import tell
from pipeline._store.atomic import remove
from pipeline._store.layout import Layout
from pipeline._store.manifest import Attachment, Manifest, Release, Settings
from pipeline._store.shards import Shard, list_shards, write_shard
from pipeline._store.store import Store
from pipeline._store.tables import StoredTable, write_attachment


def regrade(run: Run, grader: int | None = None) -> bool:
    """Whether a new edition was written: none is if it would equal the present one."""
    old = open_released(run)
    settings = next_settings(run, old, grader or old.grader_version)
    if grader is None:
        mention_upgrade(run.layout, settings)
    run.repair(run, "regrade")
    try:
        return _regrade(run, settings)
    except UnpublishableError:
        # The deals that were published are a biased sample, which a rate may not hold for.
        if not (sources := sources_to_restore(run.store(check=False))):
            raise
    tell("The published deals alone would break a promise, so the others are graded again.")
    if settings.hint_fingerprint != old.hint_fingerprint:
        return _regrade(run, settings, sources)  # The old hint, which shards need, may be gone.
    restore_shards(run, sources)
    return _regrade(run, settings)


def is_same_edition(old: Store, new: Manifest, files: Layout) -> bool:
    """Whether the packs in `files` hold the very rows of the old ones."""
    return (
        new.settings == old.manifest.settings
        and not old.damage
        and all(
            old.pack_file(pack).has_rows_of(StoredTable(files.pack(pack), new.pack_schema))
            for pack in PACKS
        )
    )


def _regrade(run: Run, settings: Settings, afresh: Collection[str] = ()) -> bool:
    """The sources in `afresh` have no shards, and their unpublished deals are graded anew."""
    layout, store = run.layout, run.store(check=False)
    old = store.manifest
    # Those of an unfinished run too, since it will go on under the new settings.
    shards = [
        shard
        for place in layout.shard_folders()
        for shard in discard_damaged(list_shards(place, old.shard_schema))
    ]
    with replaying(run, old, settings) as replays, run.publishing() as stage:
        replays.play_missing(partial(_stored_rows, store, shards, afresh))
        with packing(stage.layout, settings) as packer:
            for release in old.releases:
                is_afresh = release.source in afresh
                rows = _every_row(store, release) if is_afresh else store.release_rows(release)
                packer.take(release.plan, map(replays.regraded, rows))
        attachments = [
            _regrade_attachment(store, each, stage.layout, settings, replays)
            for each in old.attachments
        ]
        new = packer.manifest(old.edition, attachments)
        if is_same_edition(store, new, stage.layout):
            remove(layout.replays)
            tell(f"Nothing to change: regrading gives edition {old.edition} again.")
            return False
        _regrade_shards(shards, stage.layout, settings, replays)
        if journal := run.read_journal():
            journal.model_copy(update=dict(settings)).write(stage.layout.journal)
        kept = stage.keep_edition(old.edition)
        stage.remove(layout.replays)
        stage.commit(new.model_copy(update={"edition": kept + 1}))
    tell(f"Wrote edition {kept + 1}. Edition {old.edition} is in {layout.edition(kept)}.")
    _tell_sizes(old, new)
    return True


def _every_row(store: Store, release: Release) -> Iterator[Row]:
    return known_rows(store.layout, store, release.plan, range(1, release.deals + 1))


def _stored_rows(store: Store, shards: list[Shard], afresh: Collection[str]) -> Iterator[Row]:
    for source in afresh:
        yield from _every_row(store, store.manifest.sources[source])
    for shard in shards:
        yield from shard.rows()
    for release in store.manifest.releases:
        if release.source not in (*store.shards, *afresh):
            yield from store.published_rows(release)
    for attachment in store.manifest.attachments:
        if attachment.holds_deals:
            yield from store.files[attachment.file].rows()


def _regrade_attachment(
    store: Store, old: Attachment, staged: Layout, settings: Settings, replays: Replays
) -> Attachment:
    if not old.holds_deals:
        return old
    rows = list(map(replays.regraded, store.files[old.file].rows()))
    table = pl.DataFrame(pa.Table.from_pylist(rows, settings.shard_schema.columns))
    return write_attachment(staged, settings, old.kind, old.name, old.notes, table)


def _regrade_shards(
    shards: list[Shard], staged: Layout, settings: Settings, replays: Replays
) -> None:
    with Progress("Regrading") as progress:
        for shard in shards:
            rows = list(map(replays.regraded, shard.rows()))
            write_shard(staged.shards(shard.path.parent.name), settings.shard_schema, rows)
            progress.advance(len(rows))


def _tell_sizes(old: Manifest, new: Manifest) -> None:
    changes = []
    for pack in PACKS:
        before, after = old.packs[pack].count, new.packs[pack].count
        verb = "shrinks" if after < before else "grows"
        change = (
            f"stays at {after:,}" if before == after else f"{verb} from {before:,} to {after:,}"
        )
        changes.append(f"{pack} {change}")
    tell(f"In deals, {', '.join(changes)}.")
    if new.grader_version > old.grader_version:
        tell(f"Grader {new.grader_version} publishes only the clear examples of each level.")
    builds = [release for release in new.releases if release.kind == "build"]
    if builds and (short := new.short_packs(builds[-1])):
        sizes = ", ".join(f"{size:,} in {pack}" for pack, size in short.items())
        tell(
            f"The build of seed {builds[-1].seed} asked for {sizes}. "
            "Run the same `crescent build` again to fill them."
        )
