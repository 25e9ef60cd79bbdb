"""Calibrates a grader on a sample of deals, and keeps the result in a data folder."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

from crescent_core.deals import deal
from crescent_core.hints import play_hints
from crescent_core.rules import Position
from pipeline._grading.calibration import calibration_path, shipped_grader
from pipeline._grading.columns import Row
from pipeline._grading.grader import Grader
from pipeline._grading.graders import NEWEST_GRADER, grader_class
from pipeline._grading.measurements import Hint
from pipeline._site_hint.identity import fingerprint_of
from pipeline._store.atomic import require_writable, write_text
from pipeline._store.layout import Layout
from pipeline._store.manifest import Manifest

_Measure = Callable[[Position, Row], Row]


class SeedSurvey(NamedTuple):
    """The first deals of a seed, and the parallel map that gets through them."""

    redeals: int
    seed: int
    deals: int
    map: Callable[[Callable[[Any], Row], Iterable[Any], int], Iterable[Row]]

    def survey(self, measure: _Measure, rows: list[Row] | None) -> list[Row]:
        numbered = zip(range(1, self.deals + 1), rows or repeat({}), strict=False)
        task = partial(_measured, measure, self.seed, self.redeals)
        return list(self.map(task, numbered, self.deals))


def calibrate_folder(
    data: Path, sample: SeedSurvey, version: int | None, hint: Hint = play_hints
) -> tuple[Grader, Path]:
    """Without a `version`, a folder that has packs keeps their grader."""
    if version is None:
        manifest = Layout(data).manifest
        version = Manifest.read(manifest).grader_version if manifest.is_file() else NEWEST_GRADER
    kind, fingerprint = grader_class(version), fingerprint_of(hint)
    path = calibration_path(sample.redeals, data, version, fingerprint)
    require_writable(path.parent)
    shipped = shipped_grader(sample.redeals, version, data)
    grader = kind.calibrated(sample.survey, sample.redeals, sample.seed, hint, shipped)
    grader = grader.for_hint(fingerprint)
    write_text(path, json.dumps(grader.model_dump(), indent=2) + "\n")
    return grader, path


def _measured(measure: _Measure, seed: int, redeals: int, numbered: tuple[int, Row]) -> Row:
    number, row = numbered
    return measure(Position.start(deal(seed, number), redeals), row)
