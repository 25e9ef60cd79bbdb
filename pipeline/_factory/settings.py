"""The settings that a folder's deals are graded under: calibrated, chosen, and kept to."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from crescent_core.dealer import Dealer
from crescent_core.errors import InputError
from crescent_core.hints import HINT_VERSION, play_hints
from crescent_core.rules import DEFAULT_REDEALS
from crescent_core.solver import DEFAULT_NODES
from pipeline._grading.aimed_grader import AimedGrader
from pipeline._grading.calibration import (
    NEWEST_GRADER,
    base_grader,
    calibration_path,
    grader_class,
    load_grader,
    load_or_borrow_grader,
)
from pipeline._grading.grader import Grader, Sample
from pipeline._grading.measurements import Hint
from pipeline._messages import tell
from pipeline._site_hint.identity import fingerprint_of, name_of, option_for, version_of
from pipeline._store.atomic import require_writable, write_text
from pipeline._store.guard import require_data_folder
from pipeline._store.layout import Layout
from pipeline._store.lock import take_up_unfinished
from pipeline._store.manifest import Journal, Manifest, Settings
from pipeline._store.store import lost_manifest

from .run import Run

WAY_OUT = "choose another --data, or replace everything in it with `crescent build --regenerate`."


class NamedSettings(NamedTuple):
    """The settings that the user named. None stands for the folder's own."""

    redeals: int | None = None
    nodes: int | None = None
    grader: int | None = None


def new_settings(run: Run, named: NamedSettings) -> Settings:
    redeals = DEFAULT_REDEALS if named.redeals is None else named.redeals
    grader = _bands_without_file(run, redeals, named.grader) or load_grader(
        redeals, run.layout.root, named.grader, fingerprint_of(run.hint)
    )
    return Settings.of(grader, named.nodes or DEFAULT_NODES)


def next_settings(run: Run, old: Settings, version: int) -> Settings:
    """What `regrade` moves a folder to."""
    data, hint = run.layout.root, fingerprint_of(run.hint)
    lender = old.calibration if version == old.grader_version else None
    grader = _bands_without_file(run, old.redeals, version) or load_or_borrow_grader(
        old.redeals, data, version, hint, lender
    )
    if hint != old.hint_fingerprint:
        tell(f"Moving {data} from {name_of(old.hint_fingerprint)} to {name_of(hint)}.")
    return Settings.of(grader, old.nodes)


def calibrate_folder(
    data: Path, sample: Sample, version: int | None, hint: Hint = play_hints
) -> tuple[Grader, Path]:
    """Without a `version`, a folder that has packs keeps their grader. No deals mean as usual."""
    require_data_folder(data, create=True)
    published = Manifest.read_if_there(Layout(data).manifest)
    kind = grader_class(version or (published.grader_version if published else NEWEST_GRADER))
    if (sample.bands or sample.refit) and not kind.aims:
        raise InputError(
            f"grader {kind.version} takes no --band or --refit: add --grader {NEWEST_GRADER}"
        )
    fingerprint = fingerprint_of(hint)
    path = calibration_path(sample.redeals, data, kind.version, fingerprint)
    require_writable(path.parent)
    base = base_grader(sample.redeals, kind.version, data, fingerprint)
    sample = sample._replace(deals=sample.deals or kind.usual_sample)
    grader = kind.calibrated(sample, hint, base).for_hint(fingerprint)
    write_text(path, json.dumps(grader.model_dump(), indent=2) + "\n")
    return grader, path


def dealer_in(data: Path, redeals: int) -> Dealer:
    """The one that dealt the folder's packs, or else that of its calibration or the shipped one."""
    held = Manifest.read_if_there(Layout(data).manifest)
    for grader in (held and held.calibration, base_grader(redeals, NEWEST_GRADER, data, None)):
        if isinstance(grader, AimedGrader) and grader.redeals == redeals:
            return grader.aiming
    raise InputError(
        f"deals cannot be aimed with {redeals} redeals yet: "
        f"first run `crescent calibrate --redeals {redeals} --grader 3 --data {data}`"
    )


def open_journal(run: Run, named: NamedSettings) -> Journal:
    """The journal under which new deals may be graded into this folder."""
    take_up_unfinished(run.layout)
    if named.grader:
        grader_class(named.grader)
    layout, journal = run.layout, _stored_journal(run)
    if layout.regeneration.journal.exists():
        tell(
            f"{layout.regeneration.root} holds an unfinished regeneration, which replaces nothing "
            "unless you run that `crescent build --regenerate` again. You may delete it."
        )
    if journal is None:
        return Journal(**dict(new_settings(run, named)))
    require_same_hint(layout.root, journal, run.hint)
    refuse_differences(
        run,
        {"--redeals": (journal.redeals, named.redeals), "--nodes": (journal.nodes, named.nodes)},
    )
    if named.grader not in (None, journal.grader_version):
        raise InputError(
            f"{layout.root} holds a run with --grader {journal.grader_version}, not "
            f"{named.grader}. Move it on with `crescent regrade --grader {named.grader}`, "
            f"{WAY_OUT}"
        )
    _mention_unused_calibration(layout, journal)
    if named.grader is None:
        mention_upgrade(layout, journal)
    return journal


def open_released(run: Run) -> Journal:
    """The journal of a folder whose released deals are to be worked on again."""
    manifest = run.store(check=False).manifest
    return _stored_journal(run) or Journal(**dict(manifest.settings))


def mention_upgrade(layout: Layout, settings: Settings) -> None:
    if settings.grader_version < NEWEST_GRADER:
        tell(
            f"{layout.root} keeps grader {settings.grader_version}. To upgrade it to truer levels, "
            f"run `crescent regrade --grader {NEWEST_GRADER}`."
        )


def refuse_differences(run: Run, options: dict[str, tuple[int, int | None]]) -> None:
    """`options` gives each option's value in the folder, then the one asked for, if any."""
    differences = [
        f"{option} {held}, not {asked}"
        for option, (held, asked) in options.items()
        if asked not in (held, None)
    ]
    if differences:
        raise other_run(run, " and ".join(differences))


def other_run(run: Run, difference: str) -> InputError:
    return InputError(
        f"{run.layout.root} holds a run with {difference}. Keep to its settings, {WAY_OUT}"
    )


def _stored_journal(run: Run) -> Journal | None:
    layout, journal, manifest = run.layout, run.read_journal(), run.read_manifest()
    if held := manifest or journal:
        if not has_known_hint(held):
            raise InputError(
                f"{layout.root} was graded with hint version {held.hint_version}, and this "
                f"Crescent has version {HINT_VERSION}, which would void Easy's promise. "
                f"Use the Crescent that made it, {WAY_OUT}"
            )
        grader_class(held.grader_version)
    if manifest:
        run.accounted_store()
    elif layout.has_published():
        raise lost_manifest(layout.manifest)
    if journal and (manifest is None or journal.settings == manifest.settings):
        return journal
    if layout.shard_folders():
        raise InputError(
            f"the shards in {layout.deals} belong to another run, or have lost {layout.journal}. "
            f"Try `crescent verify --repair`. Otherwise delete that folder, {WAY_OUT}"
        )
    return Journal(**dict(manifest.settings)) if manifest else None


def _bands_without_file(run: Run, redeals: int, version: int | None) -> Grader | None:
    """A folder that was restored without `calibration` must not go back to the shipped bands."""
    held, data = Manifest.read_if_sound(run.layout.manifest), run.layout.root
    if held is None or held.hint_fingerprint or fingerprint_of(run.hint):
        return None
    path = calibration_path(redeals, data, held.grader_version)
    is_own = held.calibration != base_grader(redeals, held.grader_version, data, None)
    if (redeals, version) != (held.redeals, held.grader_version) or path.exists() or not is_own:
        return None
    tell(f"{path} is missing, so the folder keeps its manifest's calibration, not the shipped one.")
    return held.calibration


def _mention_unused_calibration(layout: Layout, settings: Settings) -> None:
    which = settings.redeals, layout.root, settings.grader_version, settings.hint_fingerprint
    path = calibration_path(*which)
    with suppress(InputError):  # a file that is not used is no reason to stop
        if path.exists() and load_grader(*which) != settings.calibration:
            regrade = f"crescent regrade{option_for(settings.hint_fingerprint)}"
            tell(f"The folder keeps its thresholds. `{regrade}` applies those of {path}.")


def has_known_hint(settings: Settings) -> bool:
    """False for the hint of another version of Crescent."""
    return settings.hint_version == version_of(settings.hint_fingerprint)


def require_same_hint(data: Path, settings: Settings, hint: object) -> None:
    held, given = settings.hint_fingerprint, fingerprint_of(hint)
    if held == given:
        return
    if given and settings.grader_version == 1:
        raise InputError(
            f"{data} keeps grader 1, which refuses --hint-command. "
            "Move it on with `crescent regrade --grader 2 --hint-command CMD`."
        )
    if not given:
        other, keep = "and no --hint-command was given", "Give the one that it was made with"
    elif held:
        other, keep = f"and this one plays differently ({given})", "Give the earlier program"
    else:
        other, keep = "not for this --hint-command", "Leave the option out"
    option = option_for(given)
    is_published = Layout(data).manifest.exists()
    move = f"`crescent {'regrade' if is_published else 'build --regenerate'}{option}`"
    first = f"`crescent calibrate{option}` and then " if given else ""
    raise InputError(
        f"the promises of {data} are for {name_of(held)}, {other}. {keep}, or move the folder to "
        f"{'this hint' if given else name_of(None)} with {first}{move}."
    )
