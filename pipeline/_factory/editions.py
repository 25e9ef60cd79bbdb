"""A new edition of the packs, from stored measurements and another calibration, grader or hint."""

from collections.abc import Collection, Iterator
from functools import partial

import polars as pl
import pyarrow as pa

from crescent_core.errors import InputError
from pipeline._errors import UnpublishableError
from pipeline._factory.packer import Packer, packing
from pipeline._factory.releases import drop_unreleased, restore_shards, sources_to_restore
from pipeline._factory.replays import Replays, replaying
from pipeline._factory.run import Run
from pipeline._factory.settings import mention_upgrade, next_settings, open_released
from pipeline._factory.stream import discard_damaged, known_rows, refill_plan, undealt
from pipeline._grading.columns import Row
from pipeline._grading.levels import LEVELS, PACKS
from pipeline._jobs.progress import Progress
from pipeline._messages import tell
from pipeline._store.atomic import remove
from pipeline._store.layout import Layout
from pipeline._store.manifest import Attachment, Journal, Manifest, Plan, Release, Settings
from pipeline._store.shards import Shard, ShardWriter, list_shards, write_shard
from pipeline._store.store import Store
from pipeline._store.tables import StoredTable, write_attachment


def regrade(run: Run, grader: int | None = None) -> bool:
    """Whether a new edition was written: none is if it would equal the present one."""
    old = open_released(run)
    settings = next_settings(run, old, grader or old.grader_version)
    if grader is None:
        mention_upgrade(run.layout, settings)
    if old.calibration.aims and not settings.calibration.aims:
        raise InputError(
            f"{run.layout.root} holds aimed deals, which grader {grader} cannot store. For plain "
            f"shuffles, start again with `crescent build --regenerate --grader {grader}`."
        )
    run.repair(run, "regrade")
    if old.unfinished and settings.calibration.aims and settings != old.settings:
        drop_unreleased(run, old, old.unfinished.source)  # It will go on with other deals.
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
                packer.take(_remembering(release.plan, old, settings), map(replays.regraded, rows))
            refills = _refill(packer, old, replays, stage.layout, settings)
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
        if (journal := run.read_journal()) or refills:
            journal = journal or Journal(**dict(settings))
            sharded = tuple(sorted({*journal.sharded, *refills}))
            journal.model_copy(update=dict(settings, sharded=sharded)).write(stage.layout.journal)
        kept = stage.keep_edition(old.edition)
        stage.remove(layout.replays)
        stage.commit(new.model_copy(update={"edition": kept + 1}))
    tell(f"Wrote edition {kept + 1}. Edition {old.edition} is in {layout.edition(kept)}.")
    _tell_sizes(old, new)
    return True


def _remembering(plan: Plan, old: Settings, new: Settings) -> Plan:
    """So that a lost shard is dealt again with the very deals that it held."""
    is_left_behind = plan.aim and not plan.aimed_under and new.calibration != old.calibration
    return plan.model_copy(update={"aimed_under": old.calibration}) if is_left_behind else plan


def _refill(
    packer: Packer, old: Manifest, replays: Replays, staged: Layout, settings: Settings
) -> list[str]:
    """Bring each level's pack back to its former size with aimed deals. Returns their sources."""

    def rows(plan: Plan, level: str) -> Iterator[Row]:
        with ShardWriter(staged.shards(plan.source), settings.shard_schema) as shards:
            dealt = 0
            while (lacking := old.packs[level].count - packer.writers[level].count) > 0:
                numbers = range(dealt + 1, dealt + lacking + 1)
                replays.play_missing(partial(map, partial(undealt, plan), numbers))
                for dealt in numbers:
                    shards.add(row := replays.regraded(undealt(plan, dealt)))
                    yield row

    short = [level for level in LEVELS if packer.writers[level].count < old.packs[level].count]
    plans = {level: refill_plan(level, old) for level in short if settings.calibration.aims}
    return [packer.take(plan, rows(plan, level)).source for level, plan in plans.items()]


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
    if refills := new.releases[len(old.releases) :]:
        added = ", ".join(f"{each.published:,} in {each.aim}" for each in refills)
        tell(f"New aimed deals take the places of those that no longer fit: {added}.")
    elif new.grader_version > old.grader_version:
        tell(f"Grader {new.grader_version} publishes only the clear examples of each level.")
    builds = [release for release in new.releases if release.kind == "build"]
    if builds and (short := new.short_packs(builds[-1])):
        sizes = ", ".join(f"{size:,} in {pack}" for pack, size in short.items())
        tell(
            f"The build of seed {builds[-1].seed} asked for {sizes}. "
            "Run the same `crescent build` again to fill them."
        )
