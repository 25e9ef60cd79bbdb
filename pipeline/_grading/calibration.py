"""Where calibrations are kept, and which of them applies."""

import json
from pathlib import Path

from pydantic import ValidationError

from crescent_core.errors import InputError
from crescent_core.hints import HINT_VERSION

from .grader import Grader
from .graders import NEWEST_GRADER, grader_class, grader_from_json

_SHIPPED = Path(__file__).parent / "shipped"


def calibration_path(redeals: int, folder: Path, version: int = 1) -> Path:
    """Each grader has a file of its own, so that a folder can prepare its move to the next."""
    suffix = "" if version == 1 else f"-grader-{version}"
    return folder / "calibration" / f"redeals-{redeals}{suffix}.json"


def load_grader(redeals: int, data: Path | None = None, version: int | None = None) -> Grader:
    """The data folder's own calibration for these rules if it has one, else the shipped one.

    Without a `version`, it is of the newest grader that the first of those two places has.
    """
    versions = range(NEWEST_GRADER, 0, -1) if version is None else [grader_class(version).version]
    for folder in filter(None, (data, _SHIPPED)):
        for each in versions:
            if (path := calibration_path(redeals, folder, each)).is_file():
                return _read(path, redeals, each)
    option = "" if version is None else f" --grader {version}"
    raise InputError(
        f"levels are not calibrated for {redeals} redeals: first run "
        f"`crescent calibrate --redeals {redeals}{option} --data {data or 'data'}`"
    )


def shipped_grader(redeals: int, version: int, data: Path) -> Grader | None:
    """What a new calibration for `data` builds on. The shipped folder's own builds on nothing."""
    path = calibration_path(redeals, _SHIPPED, version)
    is_other = path.is_file() and data.resolve() != _SHIPPED.resolve()
    return _read(path, redeals, version) if is_other else None


def _read(path: Path, redeals: int, version: int) -> Grader:
    try:
        grader = grader_from_json(json.loads(path.read_bytes()))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    found = grader.redeals, grader.hint_version, grader.version
    if found != (redeals, HINT_VERSION, version):
        raise InputError(
            f"{path} is for {found[0]} redeals, hint {found[1]} and grader {found[2]}, not for "
            f"{redeals}, {HINT_VERSION} and {version}: run `crescent calibrate` again"
        )
    return grader
