"""Which settings a run works under, and its refusal to mix them with a folder's own."""

from contextlib import suppress
from typing import NamedTuple

from crescent_core.errors import InputError
from crescent_core.hints import HINT_VERSION
from crescent_core.rules import DEFAULT_REDEALS
from crescent_core.solver import DEFAULT_NODES
from pipeline._grading.calibration import calibration_path, load_grader
from pipeline._grading.graders import grader_class
from pipeline._messages import tell
from pipeline._store.folder import Folder
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.manifest import Journal, Settings

WAY_OUT = "choose another --data, or replace everything in it with `crescent build --regenerate`."


class Wanted(NamedTuple):
    """The settings that the user named. None stands for the folder's own."""

    redeals: int | None = None
    nodes: int | None = None


def new_settings(layout: Layout, wanted: Wanted) -> Settings:
    redeals = DEFAULT_REDEALS if wanted.redeals is None else wanted.redeals
    calibration = load_grader(redeals, layout.root)
    return Settings(
        redeals=redeals,
        nodes=wanted.nodes or DEFAULT_NODES,
        hint_version=HINT_VERSION,
        grader_version=calibration.grader_version,
        calibration=calibration,
    )


def open_journal(folder: Folder, wanted: Wanted) -> Journal:
    """The journal under which new deals may be graded into this folder."""
    journal = _stored_journal(folder) or Journal(**dict(new_settings(folder.layout, wanted)))
    refuse_differences(
        folder,
        {"--redeals": (journal.redeals, wanted.redeals), "--nodes": (journal.nodes, wanted.nodes)},
    )
    _require_same_hint(folder, journal)
    grader_class(journal.grader_version)
    _mention_unused_calibration(folder.layout, journal)
    return journal


def open_released(folder: Folder) -> Journal:
    """The journal of a folder whose released deals are to be worked on again."""
    journal = _stored_journal(folder)
    if journal and journal.regenerating:
        raise InputError(
            f"{folder.layout.root} is being regenerated. Run that `crescent build` again first."
        )
    manifest = folder.store(check=False).manifest
    _require_same_hint(folder, manifest)
    return journal or Journal(**dict(manifest.settings))


def refuse_differences(folder: Folder, options: dict[str, tuple[int, int | None]]) -> None:
    """`options` gives each option's value in the folder, then the one asked for, if any."""
    differences = [
        f"{option} {held}, not {asked}"
        for option, (held, asked) in options.items()
        if asked not in (held, None)
    ]
    if differences:
        raise other_run(folder, " and ".join(differences))


def other_run(folder: Folder, difference: str) -> InputError:
    return InputError(
        f"{folder.layout.root} holds a run with {difference}. Keep to its settings, {WAY_OUT}"
    )


def _stored_journal(folder: Folder) -> Journal | None:
    layout = folder.layout
    journal = folder.read_journal()
    if journal and journal.regenerating:
        return journal
    manifest = folder.read_manifest()
    if journal and (manifest is None or journal.settings == manifest.settings):
        return journal
    if manifest is None and any(layout.packs.glob("*.parquet")):
        raise DamagedFileError(f"{layout.manifest} is missing. Restore it, {WAY_OUT}")
    if layout.shard_folders():
        raise InputError(
            f"the shards in {layout.deals} belong to another run, or have lost {layout.journal}. "
            f"Delete that folder, {WAY_OUT}"
        )
    return Journal(**dict(manifest.settings)) if manifest else None


def _require_same_hint(folder: Folder, settings: Settings) -> None:
    if settings.hint_version != HINT_VERSION:
        raise InputError(
            f"{folder.layout.root} was graded with hint version {settings.hint_version}, and this "
            f"Crescent has version {HINT_VERSION}, which would void Easy's promise. "
            f"Use the Crescent that made it, {WAY_OUT}"
        )


def _mention_unused_calibration(layout: Layout, settings: Settings) -> None:
    path = calibration_path(settings.redeals, layout.root)
    with suppress(InputError):  # a file that is not used is no reason to stop
        if path.exists() and load_grader(settings.redeals, layout.root) != settings.calibration:
            tell(f"The folder keeps its thresholds. `crescent regrade` applies those of {path}.")
