"""Brings back a manifest that is lost or does not account for its folder, and a lost journal."""

from contextlib import suppress

from pipeline._messages import tell
from pipeline._store.accounts import unaccounted
from pipeline._store.file_faults import manifest_faults
from pipeline._store.folder import Folder
from pipeline._store.inference import infer_manifest
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.manifest import Journal, Manifest
from pipeline._store.snapshot import open_files
from pipeline._store.spare import Spare, follows


def mend_manifest(folder: Folder) -> None:
    layout, present, journal = folder.layout, None, None
    try:
        store = folder.store(check=False)
    except DamagedFileError:
        fault = f"{layout.manifest} is {'damaged' if layout.manifest.exists() else 'missing'}"
    else:
        if not (faults := manifest_faults(store)):
            return
        present, fault = store.manifest, faults[0]
    with suppress(DamagedFileError):
        journal = folder.read_journal()
    spare = Spare(layout).read_manifest()
    # The first release may have worked on the folder since, and it leaves the spare behind.
    if spare and (
        (journal and journal.settings != spare.settings) or (present and _is_ahead(present, spare))
    ):
        spare = None
    base = spare or present
    manifest = infer_manifest(layout, base, journal)
    if manifest is None or not _accounts(layout, manifest):
        manifest = spare
    if manifest is None:
        way = (
            "delete it, and this command rebuilds it"
            if present
            else "run `crescent build --regenerate`, which keeps the packs as an edition"
        )
        raise DamagedFileError(
            f"{fault}, and the other files do not say what it was. "
            f"Restore it from a backup, or {way}."
        )
    with folder.publishing() as stage:
        stage.commit(manifest)
    if manifest == spare:
        tell(f"{fault}. Restored it from its spare copy.")
    else:
        tell(
            f"{fault}. Rebuilt it from the packs: every deal keeps its place. Compare the next "
            "export's dates and numbers with the last, since they follow the releases."
        )


def mend_journal(folder: Folder) -> None:
    """A spare manifest lies among the shards, so it shows that they are this run's."""
    layout = folder.layout
    with suppress(DamagedFileError):
        if folder.read_journal() or not layout.shard_folders():
            return
    manifest, spare = folder.store(check=False).manifest, Spare(layout).read_manifest()
    if spare and spare.settings == manifest.settings:
        sharded = sorted(source for source in manifest.sources if layout.shards(source).is_dir())
        Journal(**dict(manifest.settings), sharded=tuple(sharded)).write(layout.journal)
        tell(f"Wrote {layout.journal} again.")


def _is_ahead(manifest: Manifest, spare: Manifest) -> bool:
    return follows(manifest, spare) and (manifest.edition, manifest.releases) != (
        spare.edition,
        spare.releases,
    )


def _accounts(layout: Layout, manifest: Manifest) -> bool:
    return not any(unaccounted(layout, manifest, open_files(layout, manifest)))
