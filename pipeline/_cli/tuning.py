"""The commands that tune the grader and the solver."""

from pathlib import Path
from typing import Annotated

import typer

from crescent_core.deals import MAX_SEED
from crescent_core.rules import DEFAULT_REDEALS
from pipeline._interface import chosen_hint
from pipeline._jobs.progress import Progress
from pipeline._jobs.workload import Workload
from pipeline._messages import printable
from pipeline._options import DEFAULT_DATA
from pipeline._site_hint.identity import option_for
from pipeline._store.guard import replacing_output

from .options import Data, HintCommand, Jobs, Redeals, Seed

_CALIBRATION_SEED = 7_000_000_000_001
_MAX_CALIBRATION_DEALS = 1_000_000
_MAX_BATCHES = 100_000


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


def train(
    out: Annotated[Path, typer.Option(dir_okay=False, help="File for the weights.")] = Path(
        "weights.npz"
    ),
    seed: Annotated[int, typer.Option(min=0, max=MAX_SEED, help="Seed of the self-play.")] = 1,
    batches: Annotated[
        int, typer.Option(min=1, max=_MAX_BATCHES, help="Batches of 200 games.")
    ] = 800,
) -> None:
    """Train the solver's evaluation by self-play. The defaults give the shipped weights."""
    from crescent_core import training

    games = batches * training.GAMES_A_BATCH
    # Opened first, so that a path that cannot be written is refused before the work.
    with replacing_output(out) as temporary, Progress("Training", games) as progress:
        temporary.touch()
        for checkpoint in training.train(seed, batches):
            progress.advance(training.GAMES_A_BATCH)
            latest = checkpoint
        trained = training.weights_to_bytes(latest.weights)
        temporary.write_bytes(trained)
    same = trained == training.weights_to_bytes(training.shipped_weights())
    print(f"The last batch won {latest.win_rate:.0%} of its games.")
    print(f"Written to {out}: {'the same as' if same else 'not'} the shipped weights.")
