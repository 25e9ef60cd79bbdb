"""`crescent calibrate`."""

from typing import Annotated

import typer

from crescent_core.rules import DEFAULT_REDEALS
from pipeline._cli.hint_option import HintCommand, chosen_hint
from pipeline._cli.options import DEFAULT_DATA, Data, Jobs, Redeals, Seed
from pipeline._cli.workload import Workload
from pipeline._messages import printable
from pipeline._site_hint.identity import option_for

_CALIBRATION_SEED = 7_000_000_000_001
_MAX_CALIBRATION_DEALS = 1_000_000


def calibrate(
    data: Data = DEFAULT_DATA,
    redeals: Redeals = DEFAULT_REDEALS,
    deals: Annotated[
        int, typer.Option(min=1, max=_MAX_CALIBRATION_DEALS, help="Deals to measure.")
    ] = 10_000,
    seed: Seed = _CALIBRATION_SEED,
    grader: Annotated[
        int | None,
        typer.Option(help="The grader to calibrate.", show_default="the folder's own, or newest"),
    ] = None,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
) -> None:
    """Derive the levels' bands for a redeal limit, and keep them in the data folder."""
    from pipeline._factory.calibrations import calibrate_folder
    from pipeline._grading.grader import Sample

    sample = Sample(redeals, seed, deals, Workload("Measuring", jobs).map)
    calibration, path = calibrate_folder(data, sample, grader, chosen_hint(hint_command))
    print("\n".join(calibration.describe_levels()))
    regrade = f"crescent regrade{option_for(calibration.hint_fingerprint)}"
    print(printable(f"Written to {path}. Published packs change only with `{regrade}`."))
