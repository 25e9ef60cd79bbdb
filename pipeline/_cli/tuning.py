"""The commands that derive what the package ships: level thresholds and the solver's weights."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from crescent_core.deals import MAX_SEED, deal
from crescent_core.rules import DEFAULT_REDEALS

from .answering import Batch
from .options import DEFAULT_DATA, Data, Jobs, Redeals, Seed

_CALIBRATION_SEED = 7_000_000_000_001
_MAX_CALIBRATION_DEALS = 1_000_000
_MAX_BATCHES = 100_000

commands = typer.Typer()


@commands.command()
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
    from pipeline._grading import measurements, thresholds
    from pipeline._grading.calibration import calibration_path
    from pipeline._store.atomic import require_writable, write_text

    path = calibration_path(redeals, data)
    require_writable(path.parent)
    boards = (deal(seed, number) for number in range(1, deals + 1))
    measured = Batch("Measuring", jobs).map(
        partial(measurements.measure, redeals=redeals), boards, deals
    )
    calibration = thresholds.calibrate(measured, redeals, seed)
    write_text(path, json.dumps(calibration.to_json(), indent=2) + "\n")
    print(f"Easy: hints win and the difficulty is below {calibration.easy_below:g}.")
    print(f"Hard: hints lose and the difficulty is {calibration.hard_from:g} or more.")
    print(f"Written to {path}. Published packs change only with `crescent regrade`.")


@commands.command()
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
    from pipeline._jobs.progress import Progress
    from pipeline._store.atomic import replacing

    games = batches * training.GAMES_A_BATCH
    # Opened first, so that a path that cannot be written is refused before the work.
    with replacing(out) as temporary, Progress("Training", games) as progress:
        temporary.touch()
        for batch in training.train(seed, batches):
            progress.advance(training.GAMES_A_BATCH)
            latest = batch
        trained = training.weights_to_bytes(latest.weights)
        temporary.write_bytes(trained)
    same = trained == training.weights_to_bytes(training.shipped_weights())
    print(f"The last batch won {latest.win_rate:.0%} of its games.")
    print(f"Written to {out}: {'the same as' if same else 'not'} the shipped weights.")
