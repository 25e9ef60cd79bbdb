"""`crescent vectors`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pipeline._cli.options import (
    DEFAULT_SEED,
    Jobs,
    Seed,
    require_path,
)
from pipeline._cli.workload import Workload
from pipeline._messages import counted, tell

_MAX_VECTOR_DEALS = 20_000


def vectors(
    out: Annotated[Path, typer.Option(dir_okay=False, help="The JSON file to write.")],
    deals: Annotated[
        int, typer.Option(min=1, max=_MAX_VECTOR_DEALS, help="Deals to play, two games each.")
    ] = 33,
    seed: Seed = DEFAULT_SEED,
    jobs: Jobs = None,
) -> None:
    """Write conformance vectors for a port of the rules and hint."""
    require_path(out)
    from pipeline._export.vectors import deal_vectors, write_vectors

    record, numbers = partial(deal_vectors, seed), range(1, deals + 1)
    write_vectors(out, Workload("Recording", jobs).map(record, numbers, deals))
    tell(f"Wrote the vectors of {counted(deals, 'deal')} to {out}.")
