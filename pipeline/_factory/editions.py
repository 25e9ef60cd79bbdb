"""A new edition of the packs, from stored measurements and another calibration, grader or hint."""

import hashlib
import json
import sqlite3
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property, partial

from crescent_core.errors import InputError
from pipeline._errors import CheckError, UnpublishableError
from pipeline._grading.columns import Row
from pipeline._grading.levels import LEVELS, PACKS
from pipeline._jobs.progress import Progress
from pipeline._messages import tell
from pipeline._store.atomic import remove
from pipeline._store.layout import Layout
from pipeline._store.manifest import Journal, Manifest, Plan, Release, Schema, Settings
from pipeline._store.shards import Shard, ShardWriter, list_shards, write_shard
from pipeline._store.store import Store
from pipeline._store.tables import StoredTable, write_attachment

from .packer import Packer, packing
from .releases import (
    deep_budget,
    discard_damaged,
    drop_unreleased,
    known_rows,
    restore_shards,
    sources_to_restore,
    undealt,
    without_place,
)
from .run import Run
from .settings import mention_upgrade, next_settings, open_released
from .tasks import Task

_REFILL_SEEDS = 8_000_000_000_000_000
_ROWS_BETWEEN_SAVES = 100


class Replays:
    """Brings stored rows up to other settings, playing only what they lack.

    A scratch database keeps that until the edition is published, so a stopped `regrade` goes on.
    """

    def __init__(self, run: Run, old: Manifest, new: Settings) -> None:
        self._run, self._settings, self._grader = run, new, new.calibration
        self._forgotten = self._grader.forgets(old.calibration)
        self._calibration = hashlib.sha256(self._grader.model_dump_json().encode()).digest()
        self._deep = {r.source: old.releases_of(r.source) for r in old.releases if r.deep_nodes}

    def play_missing(self, stored: Callable[[], Iterable[Row]]) -> None:
        """`stored` gives every row that `regraded` will be asked for."""
        total = sum(self._is_open(self._task(row)[1]) for row in stored())
        if not total:
            return
        keys: deque[bytes] = deque()

        def tasks() -> Iterator[Task]:
            for key, task in map(self._task, stored()):
                if self._is_open(task):
                    keys.append(key)
                    yield task

        with (
            Progress("Playing what is missing", total) as progress,
            self._run.complete(self._settings, tasks()) as rows,
        ):
            for done, row in enumerate(rows, 1):
                played = keys.popleft(), json.dumps(row)
                self._database.execute("REPLACE INTO played VALUES (?, ?)", played)
                progress.advance()
                if done % _ROWS_BETWEEN_SAVES == 0 or done == total:
                    self._database.commit()

    def regraded(self, row: Row) -> Row:
        return self._grader.grade(self._task(row)[1].row)

    def close(self) -> None:
        if "_database" in vars(self):
            with closing(self._database):
                self._database.commit()

    def _task(self, stored: Row) -> tuple[bytes, Task]:
        """The row with all that was played for it so far, and the key under which that is kept."""
        deep_nodes = deep_budget(self._deep.get(stored["source"], ()), stored["number"])
        task = Task(stored if "order" in stored else stored | self._forgotten, deep_nodes)
        if not self._is_open(task):
            return b"", task
        task = task._replace(row=without_place(task.row))
        key = hashlib.sha256(self._calibration + json.dumps(task, sort_keys=True).encode()).digest()
        found = self._database.execute("SELECT row FROM played WHERE key = ?", [key]).fetchone()
        return key, Task(json.loads(found[0])) if found else task

    def _is_open(self, task: Task) -> bool:
        return task.needs_search or task.needs_games(self._grader)

    @cached_property
    def _database(self) -> sqlite3.Connection:
        # joblib draws tasks in a thread of its own.
        database = sqlite3.connect(self._run.layout.replays, check_same_thread=False)
        database.execute("CREATE TABLE IF NOT EXISTS played (key BLOB PRIMARY KEY, row TEXT)")
        return database


@contextmanager
def _replaying(run: Run, old: Manifest, new: Settings) -> Iterator[Replays]:
    try:
        with closing(Replays(run, old, new)) as replays:
            yield replays
    except sqlite3.Error as error:
        raise CheckError(
            f"{run.layout.replays}: {error}. Make room on the disk, or delete that file if it is "
            "damaged, and run the same command again."
        ) from None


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
    if settings.calibration.aims and settings != old.settings:
        # A run that was stopped or that failed will go on with other deals.
        drop_unreleased(run, old, *(place.name for place in run.layout.shard_folders()))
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
    if new.settings != old.manifest.settings or old.damage:
        return False
    tables = {pack: StoredTable(files.pack(pack), new.pack_schema) for pack in PACKS}
    return all(old.pack_table(pack).has_rows_of(table) for pack, table in tables.items())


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
    with _replaying(run, old, settings) as replays, run.publishing() as stage:
        replays.play_missing(partial(_stored_rows, store, shards, afresh))
        with packing(stage.layout, settings) as packer:
            for release in old.releases:
                is_afresh = release.source in afresh
                rows = _every_row(store, release) if is_afresh else store.release_rows(release)
                packer.take(_remembering(release.plan, old, settings), map(replays.regraded, rows))
            refills = _refill(packer, old, replays, stage.layout, settings)
        new = packer.manifest(old.edition, old.attachments)
        for each in store.attachments("collection"):
            table = new.shard_schema.frame([*map(replays.regraded, store.files[each.file].rows())])
            new = write_attachment(stage.layout, new, each.kind, each.name, each.notes, table)
        if is_same_edition(store, new, stage.layout):
            remove(layout.replays)
            tell(f"Nothing to change: regrading gives edition {old.edition} again.")
            return False
        _regrade_shards(shards, stage.layout, settings.shard_schema, replays)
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
    plans = {level: _refill_plan(level, old) for level in short if settings.calibration.aims}
    return [packer.take(plan, rows(plan, level)).source for level, plan in plans.items()]


def _refill_plan(level: str, manifest: Manifest) -> Plan:
    """Its seed follows from the folder's sources, so each refill of each folder has its own."""
    digest = hashlib.sha256(" ".join([level, *manifest.sources]).encode()).digest()
    return Plan.named(f"{level}-{_REFILL_SEEDS + int.from_bytes(digest[:6])}")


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
    for each in store.attachments("collection"):
        yield from store.files[each.file].rows()


def _regrade_shards(shards: list[Shard], staged: Layout, schema: Schema, replays: Replays) -> None:
    with Progress("Regrading") as progress:
        for shard in shards:
            rows = list(map(replays.regraded, shard.rows()))
            write_shard(staged.shards(shard.path.parent.name), schema, rows)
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
