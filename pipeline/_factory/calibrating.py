"""The settings that a folder's deals are graded under: chosen, kept to, and calibrated."""

import difflib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from crescent_core.errors import InputError, quoted
from crescent_core.hints import HINT_VERSION
from pipeline._catalog.collections import collection_name, is_among_names
from pipeline._errors import UnpublishableError
from pipeline._grading.aiming import Sample
from pipeline._grading.calibration import (
    BandError,
    band_fills,
    fitted,
    nearest_bands,
    tried_out,
    with_bands,
)
from pipeline._grading.deals import GRADER_VERSION
from pipeline._grading.grader import Band, Grader, shipped_grader, span
from pipeline._grading.levels import LEVELS, PACKS
from pipeline._messages import tell
from pipeline._ratings.summary import RatingSummary
from pipeline._site_hint.identity import fingerprint_of, name_of, option_for, version_of
from pipeline._store import earlier
from pipeline._store.changes import Change
from pipeline._store.folder import Folder
from pipeline._store.layout import Layout
from pipeline._store.writer import unfinished_jobs

from .run import Run

WAY_OUT = "choose another --data, or replace everything in it with `crescent build --regenerate`."
_SEED = 7_000_000_000_001


class Rules(NamedTuple):
    """The settings that the user named. None stands for the folder's own."""

    redeals: int | None = None
    nodes: int | None = None
    plain: bool | None = None


def nearest_grader(folder: Folder, redeals: int, plain: bool, hint: str | None) -> Grader:
    """The calibration for this limit and this hint, or else another hint's bands, or the usual."""
    known = _calibrations(folder, redeals, plain)
    version = version_of(hint)
    for each in known:
        if (each.hint_fingerprint, each.hint_version) == (hint, version):
            return each
    lender = known[0] if known else Grader(redeals=redeals, plain=plain, provisional=True)
    return lender.model_copy(update={"hint_fingerprint": hint, "hint_version": version})


def settle_rules(run: Run, named: Rules) -> None:
    """Make sure that new deals can be graded into the folder, under the rules that were named."""
    folder = run.folder
    if _is_begun(folder):
        require_same_hint(folder.data, folder.grader, run.hint)
        held = Rules(folder.grader.redeals, folder.nodes, folder.grader.plain)
        for option, ours, asked in zip(Rules._fields, held, named, strict=True):
            if asked not in (None, ours):
                raise other_run(folder, f"--{option} {ours}, not {asked}".lower())
    grader, nodes = chosen_grader(run, named), named.nodes or folder.nodes
    if not folder.calibrations or (grader, nodes) != (folder.grader, folder.nodes):
        run.writer.commit("its settings", Change(grader=grader, nodes=nodes))


def chosen_grader(run: Run, named: Rules) -> Grader:
    """The calibration for what was named, and for the folder's own in all else.

    Plain levels are calibrated on the spot. Fitting a dealer takes minutes, so it is asked for.
    """
    folder, grader = run.folder, _nearest_to(run, named)
    redeals, plain, hint = _purpose(grader)
    if plain and not folder.releases and folder.calibrations and not folder.grader.plain:
        raise InputError(
            f"{folder.data} was calibrated for aimed deals: first run `crescent calibrate --plain`"
        )
    if grader in _calibrations(folder, redeals, plain) and not grader.provisional:
        return grader
    if not plain:
        raise InputError(
            f"levels are not calibrated for {'this hint with ' if hint else ''}{redeals} redeals: "
            f"first run `crescent calibrate --redeals {redeals}{option_for(hint)} "
            f"--data {folder.data}`"
        )
    tell(f"Calibrating plain levels for {redeals} redeals and {name_of(hint)}.")
    return _calibrated(run, grader, sample_for(run))


def calibrate(
    run: Run,
    named: Rules,
    sample: Sample,
    bands: Mapping[str, Band],
    refit: bool = False,
    wins: Mapping[str, float] = {},
) -> Grader:
    """It holds from the next build or night. For another limit or hint, from the next edition."""
    folder = run.folder
    for name in bands:
        _require_level_name(folder, name)
    grader = _nearest_to(run, named)
    if wins:
        bands = _bands_for_wins(run, grader, sample, bands, wins)
    grader = _calibrated(run, grader, sample, bands, refit)
    if _purpose(grader) != _purpose(folder.grader) and _is_begun(folder):
        run.writer.commit("a calibration for a later edition", Change(prepared=grader))
    elif grader != folder.grader or not folder.calibrations:
        run.writer.commit("a calibration", Change(grader=grader))
    return grader


def sample_for(run: Run, seed: int | None = None, deals: int | None = None) -> Sample:
    return Sample(partial(run.workers.map, "Measuring"), _SEED if seed is None else seed, deals)


def other_run(folder: Folder, difference: str) -> InputError:
    return InputError(
        f"{folder.data} holds a run with {difference}. Keep to its settings, {WAY_OUT}"
    )


def require_same_hint(data: Path, grader: Grader, hint: object) -> None:
    held, given = grader.hint_fingerprint, fingerprint_of(hint)
    if grader.hint_version != version_of(held):
        raise InputError(
            f"{data} was graded with hint version {grader.hint_version}, and this Crescent has "
            f"version {HINT_VERSION}, which would void Easy's promise. Use the Crescent that made "
            f"it, {WAY_OUT}"
        )
    if held == given:
        return
    if not given:
        other = "and that --hint-command was not given. Give it"
    elif held:
        other = f"and this one plays differently ({given}). Give the earlier program"
    else:
        other = "not for this --hint-command. Leave the option out"
    option = option_for(given) or ' --hint-command ""'
    raise InputError(
        f"the promises of {data} are for {name_of(held)}, {other}, or move the folder to "
        f"{name_of(given)} with `crescent regrade{option}`."
    )


def _calibrated(
    run: Run, grader: Grader, sample: Sample, bands: Mapping[str, Band] = {}, refit: bool = False
) -> Grader:
    if refit or grader.provisional:
        with_bands(grader, {} if grader.plain else bands)  # A slip is refused before the long fit.
        grader = fitted(grader, sample)
    try:
        return tried_out(with_bands(grader, bands), sample, run.hint)
    except (BandError, UnpublishableError) as error:
        if nearest := nearest_bands(grader, bands, sample.seed, run.hint):
            raise type(error)(f"{error} The nearest that was found to work is {nearest}") from None
        raise


def _bands_for_wins(
    run: Run, grader: Grader, sample: Sample, named: Mapping[str, Band], wins: Mapping[str, float]
) -> dict[str, Band]:
    """All bands, with those of `wins` chosen by the kept ratings."""
    from pipeline._ratings.bands import bands_for  # It loads SciPy, which a build does not need.

    notes, present = run.folder.rating_notes, grader.all_bands | dict(named)
    for level in wins:
        if level in named or level not in present:
            choices = ", ".join(each for each in present if each not in named)
            raise InputError(f"--win takes one of {choices} here, not {quoted(level)}")
    if grader.redeals != run.folder.grader.redeals:
        raise InputError("--win goes by games under the folder's own limit: leave --redeals out")
    if not notes.get("curves"):
        raise InputError("--win needs your players' games: first run `crescent rate LOG --keep`")
    if notes["grader_version"] != GRADER_VERSION:
        raise InputError(
            "--win needs games on deals of today's scale, and the rated ones are on an earlier "
            "one: run `crescent regrade`, and then `crescent rate LOG --keep` again"
        )
    fills = partial(band_fills, grader, sample.seed, run.hint)
    bands = bands_for(dict(wins), present, RatingSummary.model_validate(notes), fills)
    for level, band in bands.items():
        if level in wins:
            tell(f"Your players should win {wins[level]:g}% of {level} at difficulty {span(band)}.")
        elif band != present[level]:
            tell(f"To make room, the band of {level} narrows: it is now {span(band)}.")
    return bands


def _calibrations(folder: Folder, redeals: int, plain: bool) -> list[Grader]:
    """Those for this limit, under any hint: the one in force, the newest, and last the shipped."""
    recorded = [folder.grader, *reversed(folder.calibrations)] if folder.calibrations else []
    found = [*recorded, *earlier.calibrations(Layout(folder.data)), shipped_grader(redeals, plain)]
    return [each for each in found if each and (each.redeals, each.plain) == (redeals, plain)]


def _nearest_to(run: Run, named: Rules) -> Grader:
    """What is left out is the folder's, but that never moves a folder to Crescent's hint."""
    folder, held = run.folder, run.folder.grader
    if run.given_hint is None and held.hint_fingerprint:
        require_same_hint(folder.data, held, None)
    redeals = held.redeals if named.redeals is None else named.redeals
    plain = held.plain if named.plain is None else named.plain
    return nearest_grader(folder, redeals, plain, fingerprint_of(run.hint))


def _purpose(grader: Grader) -> tuple[int, bool, str | None]:
    """What a calibration is for. It stays the same throughout an edition."""
    return grader.redeals, grader.plain, grader.hint_fingerprint


def _is_begun(folder: Folder) -> bool:
    return bool(folder.releases or unfinished_jobs(folder))


def _require_level_name(folder: Folder, name: str) -> None:
    if name in LEVELS or name in folder.grader.further:
        return
    daily = [each.collection for each in folder.releases if each.kind == "daily"]
    if is_among_names(collection_name(name), [folder.last_lineup.daily, *daily]):
        raise InputError(f"--band: {quoted(name)} holds the deals of the day: choose another name")
    for near in difflib.get_close_matches(name, [*PACKS, *folder.grader.further], 1, 0.75):
        advice = f"Write {near} if you mean that, or choose a name that differs more."
        raise InputError(f"--band: {quoted(name)} cannot be the name of a new level. {advice}")
