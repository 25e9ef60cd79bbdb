"""The commands that tune the grader and the solver."""

from pathlib import Path

from crescent_core.rules import DEFAULT_REDEALS
from pipeline._interface import chosen_hint
from pipeline._jobs.progress import Progress
from pipeline._jobs.workload import Workload
from pipeline._messages import printable
from pipeline._options import DEFAULT_DATA
from pipeline._site_hint.identity import option_for
from pipeline._store.guard import replacing_output

_CALIBRATION_SEED = 7_000_000_000_001


def calibrate(
    data: Path = DEFAULT_DATA,
    redeals: int = DEFAULT_REDEALS,
    deals: int | None = None,
    band: dict[str, tuple[float, float]] | None = None,
    refit: bool = False,
    seed: int = _CALIBRATION_SEED,
    grader: int | None = None,
    hint_command: str | None = None,
    jobs: int | None = None,
) -> None:
    """Set the levels up for a redeal limit, a hint or bands of your own, in the data folder.

    It fits the dealer's weights if the limit has none, and tries whether each level can be filled.
    """
    from pipeline._factory.calibrations import calibrate_folder
    from pipeline._grading.grader import Sample

    workload = Workload("Measuring", jobs, slow=True)
    sample = Sample(redeals, seed, deals or 0, workload.map, band or {}, refit)
    calibration, path = calibrate_folder(data, sample, grader, chosen_hint(hint_command))
    print("\n".join(calibration.describe_levels()))
    regrade = f"crescent regrade{option_for(calibration.hint_fingerprint)}"
    print(printable(f"Written to {path}. Published packs change only with `{regrade}`."))


def train(out: Path = Path("weights.npz"), seed: int = 1, batches: int = 800) -> None:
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
