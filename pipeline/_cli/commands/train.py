"""`crescent train`."""

from pathlib import Path
from typing import Annotated

import typer

from crescent_core.deals import MAX_SEED

_MAX_BATCHES = 100_000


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
        for checkpoint in training.train(seed, batches):
            progress.advance(training.GAMES_A_BATCH)
            latest = checkpoint
        trained = training.weights_to_bytes(latest.weights)
        temporary.write_bytes(trained)
    same = trained == training.weights_to_bytes(training.shipped_weights())
    print(f"The last batch won {latest.win_rate:.0%} of its games.")
    print(f"Written to {out}: {'the same as' if same else 'not'} the shipped weights.")
