"""Brings back a manifest that is lost or does not account for its folder, and a lost journal."""

from pipeline._messages import tell
from pipeline._site_hint.identity import Fingerprint
from pipeline._store.history import Spare, follows, manifest_faults, unaccounted
from pipeline._store.inference import infer_manifest
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.manifest import Journal, Manifest
from pipeline._store.publisher import Publisher
from pipeline._store.tables import open_files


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
