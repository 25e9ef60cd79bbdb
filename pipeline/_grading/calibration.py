"""The two thresholds that turn a difficulty into a level, and where they are kept."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from crescent_core.errors import InputError
from crescent_core.hints import HINT_VERSION

GRADER_VERSION = 1
"""Raise it whenever the players, the difficulty formula or the shipped thresholds change."""

_FORMAT_VERSION = 1
_SHIPPED = Path(__file__).parent / "shipped"


@dataclass(frozen=True)
class Calibration:
    grader_version: int
    hint_version: int
    redeals: int
    easy_below: float
    hard_from: float
    deals: int
    seed: int

    def to_json(self) -> dict[str, Any]:
        return {"format_version": _FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_json(cls, stored: Any) -> "Calibration":
        if not isinstance(stored, dict):
            raise InputError("a calibration must be a JSON object")
        if stored.get("format_version", _FORMAT_VERSION) != _FORMAT_VERSION:
            raise InputError(
                f"calibration format {stored['format_version']!r} is not one that this release "
                f"reads ({_FORMAT_VERSION}): upgrade crescent"
            )
        for field in fields(cls):
            value = stored.get(field.name)
            if field.type is int and type(value) is not int:
                raise InputError(f"{field.name} must be a whole number, not {value!r}")
            if field.type is float and not (type(value) in (int, float) and 0 <= value <= 100):  # type: ignore[operator]
                raise InputError(f"{field.name} must be a number from 0 to 100, not {value!r}")
        return cls(**{field.name: stored[field.name] for field in fields(cls)})


def calibration_path(redeals: int, folder: Path) -> Path:
    return folder / "calibration" / f"redeals-{redeals}.json"


def load_calibration(redeals: int, data: Path | None = None) -> Calibration:
    """The data folder's own calibration for these rules if it has one, else the shipped one."""
    for folder in filter(None, (data, _SHIPPED)):
        if (path := calibration_path(redeals, folder)).is_file():
            return _read(path, redeals)
    raise InputError(
        f"levels are not calibrated for {redeals} redeals: first run "
        f"`crescent calibrate --redeals {redeals} --data {data or 'data'}`"
    )


def _read(path: Path, redeals: int) -> Calibration:
    try:
        calibration = Calibration.from_json(json.loads(path.read_bytes()))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    found = calibration.redeals, calibration.hint_version, calibration.grader_version
    if found != (redeals, HINT_VERSION, GRADER_VERSION):
        raise InputError(
            f"{path} is for {found[0]} redeals, hint {found[1]} and grader {found[2]}, not for "
            f"{redeals}, {HINT_VERSION} and {GRADER_VERSION}: run `crescent calibrate` again"
        )
    return calibration
