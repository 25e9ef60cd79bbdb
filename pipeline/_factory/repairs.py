"""Mends a store. Shards are graded again; packs come back from their spare or from the shards."""

from collections import deque

from pipeline._factory.pack_repairs import restore_from_spare, restore_packs
from pipeline._factory.run import Run
from pipeline._factory.settings import open_released, require_same_hint
from pipeline._factory.stream import GradedStream, discard_damaged
from pipeline._grading.levels import PACKS
from pipeline._jobs.progress import Progress
from pipeline._messages import tell
from pipeline._site_hint.identity import fingerprint_of
from pipeline._store.file_faults import import_faults, stored_boards
from pipeline._store.history import Spare
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import pack_file
from pipeline._store.manifest import ImportedBoards, NamedBoard
from pipeline._store.manifest_repairs import mend_journal, mend_manifest
from pipeline._store.shards import with_gaps
from pipeline._store.store import Store


def repair_everything(run: Run) -> None:
    """`verify --repair`. No other command guesses at a manifest, or grades deleted shards again."""
    mend_manifest(run, fingerprint_of(run.hint))
    mend_journal(run)
    store = restore_from_spare(run)
    require_same_hint(run.layout.root, open_released(run), run.hint)
    damaged = [pack for pack in PACKS if pack_file(pack) in store.damage]
    needed = {r.source for r in store.manifest.releases if any(r.packs[p].count for p in damaged)}
    if needed <= {*store.shards, *(restorable := sources_to_restore(store))}:
        restore_shards(run, [source for source in restorable if source in needed])
    repair(run)


def repair(run: Run, *, for_new_edition: bool = False) -> None:
    """With every shard at hand, a new edition does not need the old packs."""
    restore_from_spare(run)
    _repair_imports(run)
    _repair_shards(run)
    store = restore_packs(run)
    for attachment in store.manifest.attachments:
        if damage := store.damage.get(attachment.file):
            raise DamagedFileError(
                f"{damage}. Restore it from a backup. To give up the {attachment}, delete that "
                f"file and its entry in {run.layout.manifest}."
            )
    if store.damage and not (for_new_edition and store.has_every_shard):
        other_way = "make a new edition from the shards with `crescent regrade`"
        if not store.has_every_shard:
            other_way = (
                "have `crescent verify --repair` grade the deleted shards again. Failing that, "
                "`crescent build --regenerate` starts the folder again"
            )
        raise DamagedFileError(
            f"{store.pack_faults()[0]}, and the stored deals do not give its rows. "
            f"Restore it from a backup, or {other_way}."
        )
    if not store.damage and next(Spare(run.layout).faults(), None):
        with run.publishing() as stage:
            stage.commit(store.manifest)
        tell(f"Renewed the spare copy in {run.layout.spare}.")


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


def _repair_imports(run: Run) -> None:
    store = run.store(check=False)
    for source, fault in import_faults(store).items():
        path, deals = run.layout.imported_boards(source), store.manifest.sources[source].deals
        stored = stored_boards(store, source)
        if len(stored) < deals and source in store.shards:
            raise DamagedFileError(
                f"{fault}, and so are its shards. Restore it from a backup. To give up its "
                f"unpublished deals, delete {run.layout.shards(source)}."
            )
        if len(stored) < deals:
            tell(f"{fault}. It is now {run.set_aside(path)}.")
            path.unlink()
        else:
            boards = [NamedBoard(*stored[number]) for number in sorted(stored)]
            ImportedBoards(boards=boards).write(path)
            tell(f"{fault}. Wrote it again from the stored deals.")


def _repair_shards(run: Run) -> None:
    store = run.store(check=False)
    sources = store.manifest.sources
    for source, shards in store.shards.items():
        plan = sources[source].plan
        for gap in with_gaps(discard_damaged(shards), plan.deals):
            if isinstance(gap, range):
                with Progress(f"Repairing {source}", len(gap)) as progress:
                    deque(GradedStream(run, store.manifest, plan, progress).grade(gap), maxlen=0)
                tell(f"Repaired {source}: graded deals {gap[0]:,} to {gap[-1]:,} again.")
