"""Mends a folder: each repair takes the faults of its kinds, in an order that loses nothing."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

from pipeline._factory.releases import restore_shards, sources_to_restore
from pipeline._factory.run import Purpose, Run
from pipeline._factory.settings import open_released, require_same_hint
from pipeline._factory.stream import GradedStream
from pipeline._jobs.progress import Progress
from pipeline._messages import tell
from pipeline._recovery.diagnosis import diagnose, stored_boards
from pipeline._recovery.inference import infer_manifest
from pipeline._recovery.pack_repairs import from_shards, from_spare, sources_of
from pipeline._site_hint.identity import fingerprint_of
from pipeline._store import history
from pipeline._store.atomic import remove
from pipeline._store.faults import Fault, Kind, refuse
from pipeline._store.json_files import DamagedFileError
from pipeline._store.manifest import ImportedBoards, Journal, Manifest

_Mend = Callable[[Run, list[Fault]], None]


def repair_everything(run: Run) -> None:
    """`verify --repair`. No other command guesses at a manifest, or grades deleted shards again."""
    _mend(run, *_OF_THE_STATE, (_journal, Kind.JOURNAL), (from_spare, Kind.TABLE))
    require_same_hint(run.layout.root, open_released(run), run.hint)
    _refuse_lost(run, _mend(run, (_deleted_shards, Kind.TABLE), *_OF_THE_FILES))


def repair(run: Run, purpose: Purpose) -> None:
    """With every shard at hand, a new edition does not need the old packs."""
    if purpose == "regenerate":
        _mend(run, *_OF_THE_STATE, (from_spare, Kind.TABLE), (from_shards, Kind.TABLE))
    else:
        _refuse_lost(run, _mend(run, *_OF_THE_FILES), needs_packs=purpose == "add")


def _mend(run: Run, *repairs: tuple[_Mend, Kind]) -> list[Fault]:
    """The faults that are left."""
    faults = _diagnosis(run)
    for mend, kinds in repairs:
        if own := [fault for fault in faults if fault.kind in kinds]:
            mend(run, own)
            faults = _diagnosis(run)
    return faults


def _diagnosis(run: Run) -> list[Fault]:
    try:
        return diagnose(run.store(check=False))
    except DamagedFileError:
        path = run.layout.manifest
        lost = Fault(Kind.MANIFEST, f"{path} is {'damaged' if path.exists() else 'missing'}")
        return [*history.history_faults(run.layout, None), lost]


def _fork(_run: Run, faults: list[Fault]) -> None:
    refuse(faults)


def _staging(run: Run, faults: list[Fault]) -> None:
    remove(run.layout.staging.root)
    tell(f"{faults[0].text}. Removed it.")


def _manifest(run: Run, faults: list[Fault]) -> None:
    """From the spare if that is the newest state, and from the packs where they go beyond it."""
    layout, fault = run.layout, faults[0]
    present, last = Manifest.read_if_sound(layout.manifest), history.last_published(layout)
    journal = Journal.read_if_sound(layout.journal)
    # Newer packs may have been copied in, and Crescent's first version leaves the spare behind.
    if last and present:
        is_behind = last.state != present.state and history.follows(layout, present, last)
    else:
        is_behind = bool(last and journal and journal.settings != last.settings)
    last = None if is_behind else last
    is_older = any(each.kind is Kind.OLDER for each in faults)
    # The packs do not say whose hint graded them, so as a last resort the run's is believed.
    hint = fingerprint_of(run.hint)
    if not is_older and (inferred := infer_manifest(layout, last or present, journal, hint)):
        with run.publishing() as stage:
            stage.commit(inferred)
        doubt = "Compare the next export's dates and numbers with the last one's."
        tell(f"{fault.text}. Rebuilt the manifest from the packs. {doubt}")
    elif last:
        for path in history.unlisted(layout, last):
            tell(f"{path} was not published here. It is now {run.set_aside(path)}.")
            path.unlink()
        run.adopt(last)
        tell(f"{fault.text}. Restored the manifest from its spare copy.")
    else:
        way = "run `crescent build --regenerate`, which renumbers a live site"
        if present and fault.kind is Kind.MANIFEST:
            way = "delete it, and this command rebuilds it from the packs"
        raise DamagedFileError(
            f"{fault.text}, and the other files do not say what it was: they are damaged, or of "
            f"different states. Copy all of {layout.packs} again, or from a backup. "
            f"Failing that, {way}."
        )


def _journal(run: Run, _faults: list[Fault]) -> None:
    """The spare lies among the shards, so it shows whose they are."""
    if history.spare_states(run.layout) or not run.layout.shard_folders():
        run.adopt(run.store(check=False).manifest)
        tell(f"Mended {run.layout.journal}.")


def _deleted_shards(run: Run, faults: list[Fault]) -> None:
    store = run.store(check=False)
    needed = sources_of(store.manifest, faults) - store.shards.keys()
    if needed and needed <= set(sources_to_restore(store)):
        restore_shards(run, sorted(needed))


def _imports(run: Run, faults: list[Fault]) -> None:
    store = run.store(check=False)
    for fault in faults:
        source = fault.subject
        path, stored = run.layout.imported_boards(source), stored_boards(store, source)
        if len(stored) == store.manifest.sources[source].deals:
            ImportedBoards(boards=[stored[number] for number in sorted(stored)]).write(path)
            tell(f"{fault}. Wrote it again from the stored deals.")
        elif source in store.shards:
            raise DamagedFileError(
                f"{fault}, and so are its shards. Restore it from a backup. To give up its "
                f"unpublished deals, delete {run.layout.shards(source)}."
            )
        else:
            tell(f"{fault}. It is now {run.set_aside(path)}.")
            path.unlink()


def _shards(_run: Run, faults: list[Fault]) -> None:
    for fault in faults:
        tell(f"{fault}. Its deals will be graded again.")
        Path(fault.subject).unlink(missing_ok=True)


def _gaps(run: Run, faults: list[Fault]) -> None:
    manifest = run.store(check=False).manifest
    for fault in faults:
        source, gap = fault.subject, fault.numbers
        with Progress(f"Repairing {source}", len(gap)) as progress:
            stream = GradedStream(run, manifest, manifest.sources[source].plan, progress)
            deque(stream.grade(gap), maxlen=0)
        tell(f"Repaired {source}: graded deals {gap[0]:,} to {gap[-1]:,} again.")


def _spare(run: Run, _faults: list[Fault]) -> None:
    if not (store := run.store(check=False)).damage:
        with run.publishing() as stage:
            stage.reinstate(store.manifest)
        tell(f"Renewed the spare copy in {run.layout.spare}.")


def _refuse_lost(run: Run, faults: list[Fault], needs_packs: bool = True) -> None:
    lost = {fault.subject: fault.text for fault in faults if fault.kind is Kind.TABLE}
    store = run.store(check=False)
    restore = "Restore it from a backup, or finish the copy that brought it."
    for each in store.manifest.attachments:
        if each.file in lost:
            raise DamagedFileError(
                f"{lost[each.file]}. {restore} To give up the {each}, delete that file, its entry "
                f"in {run.layout.manifest}, and {run.layout.spare}."
            )
    if lost and (needs_packs or not store.has_every_shard):
        way = "`crescent regrade` makes a new edition from the shards"
        if not store.has_every_shard:
            way = (
                "`crescent verify --repair` grades the deleted shards again, and as a last resort "
                "`crescent build --regenerate` starts a new edition"
            )
        raise DamagedFileError(
            f"{next(iter(lost.values()))}, and the stored deals do not give its rows. {restore} "
            f"Failing that, {way}. A new edition renumbers a live site: its players' numbers and "
            "dates move to other deals."
        )


_OF_THE_STATE = (
    (_fork, Kind.FORK),
    (_staging, Kind.OLD_STAGING),
    (_manifest, Kind.OLDER | Kind.MANIFEST | Kind.INCOMPLETE),
)
_OF_THE_FILES = (
    (from_spare, Kind.TABLE),
    (_imports, Kind.IMPORT),
    (_shards, Kind.SHARD),
    (_gaps, Kind.GAP),
    (from_shards, Kind.TABLE),
    (_spare, Kind.SPARE),
)
