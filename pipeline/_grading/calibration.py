"""The graders by version, where their calibrations are kept, and which of them applies."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from crescent_core.errors import InputError
from pipeline._messages import tell
from pipeline._site_hint.identity import Fingerprint, option_for, version_of

from .aimed_grader import AimedGrader
from .crowd_grader import CrowdGrader
from .grader import Grader
from .ladder_grader import LadderGrader

GRADERS: dict[int, type[Grader]] = {
    grader.version: grader for grader in (LadderGrader, CrowdGrader, AimedGrader)
}
NEWEST_GRADER = max(GRADERS)

_SHIPPED = Path(__file__).parent / "shipped"


class UncalibratedError(InputError):
    """No calibration is at hand for these rules and this hint."""


def grader_class(version: object) -> type[Grader]:
    if type(version) is not int or version not in GRADERS:
        known = ", ".join(map(str, GRADERS))
        raise InputError(f"there is no grader {version!r} in this Crescent, which has {known}")
    return GRADERS[version]


def grader_from_json(stored: Any) -> Grader:
    """The grader that a calibration describes. Whatever is wrong with it is a `ValueError`."""
    if isinstance(stored, Grader):
        return stored
    if not isinstance(stored, dict):
        raise InputError("a calibration must be a JSON object")
    if stored.get("format_version", 1) not in [each.stored_format() for each in GRADERS.values()]:
        raise InputError(
            f"calibration format {stored['format_version']!r} is not one that this release "
            "reads: upgrade crescent"
        )
    return grader_class(stored.get("grader_version")).model_validate(stored)


def calibration_path(
    redeals: int, folder: Path, version: int = 1, hint: Fingerprint = None
) -> Path:
    """Each grader and hint has a file of its own, so that a folder can prepare its next move."""
    if hint and version == 1:
        raise InputError("grader 1 refuses --hint-command: use a later one")
    suffix = ("" if version == 1 else f"-grader-{version}") + (f"-hint-{hint}" if hint else "")
    return folder / "calibration" / f"redeals-{redeals}{suffix}.json"


def has_site_calibration(folder: Path) -> bool:
    return any(calibration_path(0, folder).parent.glob("*-hint-*.json"))


def load_grader(
    redeals: int, data: Path | None = None, version: int | None = None, hint: Fingerprint = None
) -> Grader:
    """The data folder's own calibration for these rules if it has one, else the shipped one.

    Without a `version`, it is of the newest grader that the first of those two places has.
    """
    newest_first = range(NEWEST_GRADER, 1 if hint else 0, -1)
    versions = newest_first if version is None else [grader_class(version).version]
    for folder in filter(None, (data, _SHIPPED)):
        for each in versions:
            if (path := calibration_path(redeals, folder, each, hint)).is_file():
                return _read(path, redeals, each, hint)
    options = ("" if version is None else f" --grader {version}") + option_for(hint)
    raise UncalibratedError(
        f"levels are not calibrated for {'this hint with ' if hint else ''}{redeals} redeals: "
        f"first run `crescent calibrate --redeals {redeals}{options} --data {data or 'data'}`"
    )


def load_or_borrow_grader(
    redeals: int,
    data: Path | None,
    version: int | None,
    hint: Fingerprint,
    lender: Grader | None = None,
) -> Grader:
    """A site's hint with no calibration borrows the bands of `lender`, or of Crescent's hint.

    Easy and Hard hold deal by deal in any bands. Only Medium's rate needs the hint's own.
    """
    try:
        return load_grader(redeals, data, version, hint)
    except UncalibratedError as error:
        if not hint:
            raise
        try:
            borrowed = lender or load_grader(redeals, data, version or NEWEST_GRADER)
        except UncalibratedError:
            raise error from None
        risk = "" if borrowed.aims else ", and Medium's rate may be off"
        tell(f"Note: {error}. Until then another hint's bands serve{risk}.")
        return borrowed.for_hint(hint)


def base_grader(redeals: int, version: int, data: Path, hint: Fingerprint) -> Grader | None:
    """What a new calibration builds on. Bands and weights last, from this hint's or any other's."""
    paths = [calibration_path(redeals, _SHIPPED, version)]
    if GRADERS[version].aims:
        own = calibration_path(redeals, data, version)
        others = sorted(own.parent.glob(f"{own.stem}-hint-*.json"))
        paths = [calibration_path(redeals, data, version, hint), own, *others, *paths]
    for path in paths:
        with suppress(OSError, ValueError, RecursionError):  # Calibrating mends a damaged one.
            grader = grader_from_json(json.loads(path.read_bytes()))
            if (grader.redeals, grader.version) == (redeals, version):
                return grader
    return None


def _read(path: Path, redeals: int, version: int, hint: Fingerprint = None) -> Grader:
    try:
        grader = grader_from_json(json.loads(path.read_bytes()))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    found = grader.redeals, grader.hint_fingerprint or grader.hint_version, grader.version
    if found != (redeals, hint or version_of(None), version) or grader != grader.for_hint(hint):
        raise InputError(
            f"{path} is for {found[0]} redeals, hint {found[1]} and grader {found[2]}, not for "
            f"{redeals}, {hint or version_of(None)} and {version}: run `crescent calibrate` again"
        )
    return grader
