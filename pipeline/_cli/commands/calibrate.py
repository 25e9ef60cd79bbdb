"""`crescent calibrate`."""

import json
from typing import Annotated

import typer

from crescent_core.deals import deal
from crescent_core.rules import DEFAULT_REDEALS, Position
from pipeline._cli.options import DEFAULT_DATA, Data, Jobs, Redeals, Seed
from pipeline._cli.workload import Workload

_CALIBRATION_SEED = 7_000_000_000_001
_MAX_CALIBRATION_DEALS = 1_000_000


def calibrate(
    data: Data = DEFAULT_DATA,
    redeals: Redeals = DEFAULT_REDEALS,
    deals: Annotated[
        int, typer.Option(min=1, max=_MAX_CALIBRATION_DEALS, help="Deals to measure.")
    ] = 10_000,
    seed: Seed = _CALIBRATION_SEED,
    jobs: Jobs = None,
) -> None:
    """Derive the level thresholds for a redeal limit, and keep them in the data folder."""
    from pipeline._grading.calibration import calibration_path
    from pipeline._grading.graders import GRADERS, NEWEST_GRADER
    from pipeline._store.atomic import require_writable, write_text

    kind = GRADERS[NEWEST_GRADER]
    path = calibration_path(redeals, data, kind.version)
    require_writable(path.parent)
    starts = (Position.start(deal(seed, number), redeals) for number in range(1, deals + 1))
    measured = Workload("Measuring", jobs).map(kind.sample, starts, deals)
    calibration = kind.calibrated(measured, redeals, seed)
    write_text(path, json.dumps(calibration.model_dump(), indent=2) + "\n")
    print("\n".join(calibration.describe_levels()))
    print(f"Written to {path}. Published packs change only with `crescent regrade`.")
