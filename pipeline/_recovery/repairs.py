"""Mends a folder. Shards are graded again; packs come back from their spare or from the shards."""

from collections import deque

from pipeline._factory.releases import restore_shards, sources_to_restore
from pipeline._factory.run import Purpose, Run
from pipeline._factory.settings import open_released, require_same_hint
from pipeline._factory.stream import GradedStream, discard_damaged
from pipeline._grading.levels import PACKS
from pipeline._jobs.progress import Progress
from pipeline._messages import tell
from pipeline._recovery.diagnosis import import_faults, stored_boards
from pipeline._recovery.inference import infer_manifest
from pipeline._recovery.pack_repairs import restore_from_spare, restore_packs
from pipeline._site_hint.identity import Fingerprint, fingerprint_of
from pipeline._store.history import Spare, follows, manifest_faults, unaccounted
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout, pack_file
from pipeline._store.manifest import ImportedBoards, Journal, Manifest, NamedBoard
from pipeline._store.publisher import Publisher
from pipeline._store.shards import with_gaps
from pipeline._store.tables import open_files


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
    repair(run, "add")


def repair(run: Run, purpose: Purpose) -> None:
    """With every shard at hand, a new edition does not need the old packs."""
    if purpose == "regenerate":
        mend_manifest(run)
        restore_packs(run)
        return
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
    if store.damage and not (purpose == "regrade" and store.has_every_shard):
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


def mend_manifest(folder: Publisher, hint: Fingerprint = None) -> None:
    """The packs do not say whose hint graded them, so as a last resort `hint` is believed."""
    layout, present = folder.layout, None
    try:
        store = folder.store(check=False)
    except DamagedFileError:
        fault = f"{layout.manifest} is {'damaged' if layout.manifest.exists() else 'missing'}"
    else:
        if not (faults := manifest_faults(store)):
            return
        present, fault = store.manifest, faults[0]
    journal = _sound_journal(folder)
    spare = _current_spare(layout, present, journal)
    is_whole = spare and _accounts(layout, spare)
    inferred = None if is_whole else infer_manifest(layout, spare or present, journal, hint)
    if inferred and _accounts(layout, inferred):
        doubt = "Compare the next export's dates and numbers with the last one's."
        _publish(folder, inferred, f"{fault}. Rebuilt it from the packs. {doubt}")
    elif spare is None:
        way = "run `crescent build --regenerate`, which keeps these packs as an edition"
        if present:
            way = "delete it, and this command rebuilds it from the packs"
        raise DamagedFileError(
            f"{fault}, and the other files do not say what it was. "
            f"Restore it from a backup, or {way}."
        )
    elif spare != present:
        _publish(folder, spare, f"{fault}. Restored it from its spare copy.")


def mend_journal(folder: Publisher) -> None:
    """A spare manifest lies among the shards, so it shows that they are this run's."""
    layout, journal = folder.layout, _sound_journal(folder)
    manifest, spare = folder.store(check=False).manifest, Spare(layout).read_manifest()
    is_needed = layout.shard_folders() or layout.journal.exists()
    if not is_needed or (journal and journal.settings == manifest.settings):
        return
    if not layout.shard_folders() or (spare and spare.settings == manifest.settings):
        sharded = sorted(source for source in manifest.sources if layout.shards(source).is_dir())
        Journal(**dict(manifest.settings), sharded=tuple(sharded)).write(layout.journal)
        tell(f"Wrote {layout.journal} again.")


def _sound_journal(folder: Publisher) -> Journal | None:
    try:
        return folder.read_journal()
    except DamagedFileError:
        return None


def _current_spare(
    layout: Layout, present: Manifest | None, journal: Journal | None
) -> Manifest | None:
    """The first release may have worked on the folder since, which leaves the spare behind."""
    spare = Spare(layout).read_manifest()
    if spare is None or (journal and journal.settings != spare.settings and present != spare):
        return None
    if present and follows(present, spare) and len(present.releases) > len(spare.releases):
        return None
    return spare


def _accounts(layout: Layout, manifest: Manifest) -> bool:
    return not any(unaccounted(layout, manifest, open_files(layout.packs, manifest)))


def _publish(folder: Publisher, manifest: Manifest, message: str) -> None:
    with folder.publishing() as stage:
        stage.commit(manifest)
    tell(message)
