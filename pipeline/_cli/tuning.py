"""The commands that tune the grader and the solver."""

import re
from pathlib import Path
from typing import Annotated

import typer

from crescent_core.deals import MAX_SEED
from crescent_core.errors import InputError, quoted
from crescent_core.rules import DEFAULT_REDEALS
from pipeline._grading.levels import LEVELS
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
        int | None,
        typer.Option(
            min=1,
            max=_MAX_CALIBRATION_DEALS,
            help="Deals to learn from.",
            show_default="60,000; under graders 1 and 2, 10,000",
        ),
    ] = None,
    band: Annotated[
        list[str] | None,
        typer.Option(metavar="LEVEL=LOW..HIGH", help="A level's difficulties; may be repeated."),
    ] = None,
    refit: Annotated[
        bool, typer.Option("--refit", help="Fit the dealer's weights though it has some.")
    ] = False,
    seed: Seed = _CALIBRATION_SEED,
    grader: Annotated[
        int | None,
        typer.Option(help="The grader to calibrate.", show_default="the folder's own, or newest"),
    ] = None,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
) -> None:
    """Set the levels up for a redeal limit, a hint or bands of your own, in the data folder.

    It fits the dealer's weights if the limit has none, and tries whether each level can be filled.
    """
    from pipeline._factory.calibrations import calibrate_folder
    from pipeline._grading.grader import Sample

    sample = Sample(
        redeals,
        seed,
        deals or 0,
        Workload("Measuring", jobs, slow=True).map,
        _read_bands(band or []),
        refit,
    )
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


def _read_bands(options: list[str]) -> dict[str, tuple[float, float]]:
    bands, number = {}, r"(\d+(?:\.\d+)?)"
    for option in options:
        found = re.fullmatch(rf"(\w+)={number}\.\.{number}", option.replace(" ", "").lower())
        if not found or found[1] not in LEVELS:
            raise InputError(
                f"--band takes one of {', '.join(LEVELS)} and two difficulties, as in "
                f"hard=90..97, not {quoted(option)}"
            )
        if found[1] in bands:
            raise InputError(f"--band names {found[1]} twice")
        bands[found[1]] = float(found[2]), float(found[3])
    return bands
