"""Carries out a plan: notes it in the journal, grades what is missing, and publishes."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing

from crescent_core.deals import MAX_SEED, deal
from crescent_core.solver import SOLVER_VERSION
from pipeline._errors import UnpublishableError
from pipeline._grading.columns import PLACE, Row
from pipeline._grading.levels import ANY, LEVELS, PACKS
from pipeline._jobs.progress import Progress
from pipeline._jobs.stops import stop_at
from pipeline._messages import tell
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.manifest import (
    ANY_EVERY,
    ImportedBoards,
    Journal,
    Manifest,
    NamedBoard,
    Plan,
    Release,
    Settings,
)
from pipeline._store.shards import (
    Shard,
    ShardWriter,
    drop_deals_after,
    gaps_in,
    inspect_shards,
    list_shards,
    with_gaps,
)
from pipeline._store.store import Store, lost_manifest
from pipeline._store.tables import write_attachment

from .packer import Packer, Size, packing, require_promise, until_each_level, until_full
from .run import Rows, Run
from .settings import open_released
from .tasks import DealOrder, Task


def catch_up(run: Run, journal: Journal, own_source: str) -> Journal:
    """Mend any damage, and finish what an earlier run began on another source."""
    if run.layout.manifest.exists():
        with stop_at(run.deadline):
            run.repair(run, "add")
    if journal.unfinished is None or journal.unfinished.source == own_source:
        return journal
    plan = journal.unfinished.model_copy(update={"solver_version": SOLVER_VERSION})
    try:
        _imported_boards(run.layout, plan)
    except DamagedFileError as error:
        tell(f"{error}. Its import was never finished: import that file again.")
        return run.write_journal(journal, unfinished=None)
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
            run.write_journal(journal, unfinished=None)
        else:
            run.discard_shards()
        raise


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
    return run.write_journal(journal, unfinished=plan, sharded=sharded)


def drop_unreleased(run: Run, journal: Journal, *sources: str) -> None:
    released = manifest.sources if (manifest := run.read_manifest()) else {}
    for source in sources:
        deals = released[source].deals if source in released else 0
        drop_deals_after(run.layout.shards(source), journal.shard_schema, deals)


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
        new = packer.manifest(edition, old.manifest.attachments if old else ())
        if old and plan.collection:
            new = _collected(old, stage.layout, new, plan.collection, daily)
        stage.commit(new)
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
        closing(_graded_rows(run, journal, plan, progress)) as rows,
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


def _collected(old: Store, staged: Layout, new: Manifest, name: str, rows: list[Row]) -> Manifest:
    """With these deals at the end of that collection."""
    entry = next((each for each in old.attachments("collection") if each.name == name), None)
    held, notes = (list(old.files[entry.file].rows()), entry.notes) if entry else ([], {})
    table = new.shard_schema.frame(held + rows)
    return write_attachment(staged, new, "collection", name, notes, table)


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
        run.write_journal(journal, sharded=tuple(sorted(others)))
        mend_shards(run, manifest, source)
        journal = run.write_journal(journal, sharded=tuple(sorted({*others, source})))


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
    return {column: value for column, value in row.items() if column not in PLACE}


def _graded_rows(run: Run, settings: Settings, plan: Plan, progress: Progress) -> Rows:
    """Every deal of the plan. An open-ended one has no last: close the stream."""
    last = MAX_SEED if plan.per_level or not plan.deals else plan.deals
    shards = list_shards(run.layout.shards(plan.source), settings.shard_schema, last)
    for part in with_gaps(discard_damaged(shards), last):
        if isinstance(part, Shard):
            for row in part.rows()[: last - part.first + 1]:
                progress.skip()
                yield row
        else:
            yield from _grade(run, settings, plan, part, progress)


def mend_shards(run: Run, manifest: Manifest, source: str) -> None:
    """Grade again whatever the shards of a released source lack."""
    plan = manifest.sources[source].plan
    shards = list_shards(run.layout.shards(source), manifest.shard_schema, plan.deals)
    for gap in gaps_in(discard_damaged(shards), plan.deals):
        with Progress(f"Grading {source} again", len(gap)) as progress:
            deque(_grade(run, manifest, plan, gap, progress), maxlen=0)
        tell(f"Graded deals {gap[0]:,} to {gap[-1]:,} of {source} again.")


def _grade(run: Run, settings: Settings, plan: Plan, numbers: range, progress: Progress) -> Rows:
    """Deep searches are redone."""
    store = run.store(check=False) if run.layout.manifest.exists() else None
    releases = store.manifest.releases_of(plan.source) if store else []
    known = known_rows(run.layout, store, plan, numbers)
    tasks = (Task(row, deep_budget(releases, row["number"])) for row in known)
    with (
        run.complete(settings, tasks) as rows,
        ShardWriter(run.layout.shards(plan.source), settings.shard_schema) as shards,
    ):
        for row in rows:
            shards.add(row)
            progress.advance()
            yield row


def known_rows(layout: Layout, store: Store | None, plan: Plan, numbers: range) -> Iterator[Row]:
    """What was published stands, even if an older solver found it. The others are ungraded."""
    releases = store.manifest.releases_of(plan.source) if store else []
    boards = _imported_boards(layout, plan)
    published = store.published_rows(*releases) if store and releases else iter(())
    upcoming = next(published, None)
    for number in numbers:
        while upcoming and upcoming["number"] < number:
            upcoming = next(published, None)
        if upcoming and upcoming["number"] == number:
            yield without_place(upcoming)
        elif boards:
            yield {**boards[number - 1]._asdict(), "source": plan.source, "number": number}
        else:  # as the first release to reach this number had it
            yield undealt(next((each for each in releases if number <= each.deals), plan), number)


def undealt(plan: Plan, number: int) -> Row:
    """A seed's deal with its board or, if it is aimed, the order that a worker deals it by."""
    assert plan.seed is not None
    row, target, turn = {"source": plan.source, "number": number}, plan.aim, number - 1
    if target == "packs":
        turn, place = divmod(turn, ANY_EVERY)
        target = PACKS[place]
    if target is None or target == ANY:
        return row | NamedBoard(deal(plan.seed, number))._asdict()
    earlier = plan.aimed_under.model_dump() if plan.aimed_under else None
    return row | {"order": DealOrder(target, plan.seed, turn, earlier)}


def _imported_boards(layout: Layout, plan: Plan) -> list[NamedBoard]:
    path = layout.imported_boards(plan.source)
    return ImportedBoards.all_of(path, plan.deals) if plan.seed is None else []
