"""Calibrates a grader on a sample of deals, and keeps the result in a data folder."""

import json
from pathlib import Path

from crescent_core.hints import play_hints
from pipeline._grading.calibration import (
    NEWEST_GRADER,
    calibration_path,
    grader_class,
    shipped_grader,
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
    """Without a `version`, a folder that has packs keeps their grader."""
    require_data_folder(data, create=True)
    if version is None:
        manifest = Layout(data).manifest
        version = Manifest.read(manifest).grader_version if manifest.is_file() else NEWEST_GRADER
    kind, fingerprint = grader_class(version), fingerprint_of(hint)
    path = calibration_path(sample.redeals, data, version, fingerprint)
    require_writable(path.parent)
    shipped = shipped_grader(sample.redeals, version, data)
    grader = kind.calibrated(sample, hint, shipped)
    grader = grader.for_hint(fingerprint)
    write_text(path, json.dumps(grader.model_dump(), indent=2) + "\n")
    return grader, path
