"""Calibrates a grader on a sample of deals, and keeps the result in a data folder."""

import json
from pathlib import Path

from crescent_core.dealer import Dealer
from crescent_core.errors import InputError
from crescent_core.hints import play_hints
from pipeline._grading.aimed_grader import AimedGrader
from pipeline._grading.calibration import (
    NEWEST_GRADER,
    base_grader,
    calibration_path,
    grader_class,
)
from pipeline._grading.grader import Grader, Sample
from pipeline._grading.measurements import Hint
from pipeline._site_hint.identity import fingerprint_of
from pipeline._store.atomic import require_writable, write_text
from pipeline._store.guard import require_data_folder
from pipeline._store.layout import Layout
from pipeline._store.manifest import Manifest


def calibrate_folder(
    data: Path, sample: Sample, version: int | None, hint: Hint = play_hints
) -> tuple[Grader, Path]:
    """Without a `version`, a folder that has packs keeps their grader. No deals mean as usual."""
    require_data_folder(data, create=True)
    published = _published_under(data)
    kind = grader_class(version or (published.version if published else NEWEST_GRADER))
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
    for grader in (_published_under(data), base_grader(redeals, AimedGrader.version, data, None)):
        if isinstance(grader, AimedGrader) and grader.redeals == redeals:
            return grader.aiming
    raise InputError(
        f"deals cannot be aimed with {redeals} redeals yet: "
        f"first run `crescent calibrate --redeals {redeals} --grader 3 --data {data}`"
    )


def _published_under(data: Path) -> Grader | None:
    manifest = Layout(data).manifest
    return Manifest.read(manifest).calibration if manifest.is_file() else None
