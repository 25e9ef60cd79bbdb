"""One worker against two, the pipeline's share of the CPU, and growth with the number of deals.

Run `python -m benchmarks.factory_speed` on an idle machine.
"""

import argparse
import io
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.usage import folder_bytes, measure_command
from tests.support.processes import build_command
from tests.support.stored_rows import stored_rows

_TEN_MILLION = 10_000_000


class TimedRun(NamedTuple):
    seconds: float
    cpu_seconds: float
    grading_cpu_seconds: float


def build_with_one_worker(folder: Path, deals: int) -> TimedRun:
    """Build in this process, imports and report included, and time dealing and grading."""
    started, cpu_started, grading = time.monotonic(), time.process_time(), 0.0
    from pipeline._cli.app import run
    from pipeline._factory import orders
    from pipeline._grading import measurements

    measurements.warm_up()  # loading the kernels counts as the pipeline's time

    def timed_order(*arguments: Any) -> Any:
        nonlocal grading
        before = time.thread_time()
        row = orders.carry_out(*arguments)
        grading += time.thread_time() - before
        return row

    with patch("pipeline._factory.run.carry_out", timed_order), redirect_stdout(io.StringIO()):
        if status := run(list(map(str, build_command(folder, deals, "--jobs", 1)))):
            raise SystemExit(status)
    return TimedRun(time.monotonic() - started, time.process_time() - cpu_started, grading)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=3000)
    parser.add_argument("--large", type=int, default=30_000, help="the larger run; 0 for none")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        log = scratch / "log"
        measure_command(*build_command(scratch / "compile", 4, "--jobs", 1), log=log)

        one = build_with_one_worker(scratch / "one", options.deals)
        times = f"{one.seconds:.1f} s, {one.cpu_seconds:.1f} s of CPU"
        print(f"{options.deals:,} deals, 1 worker: {times}")
        two = measure_command(*build_command(scratch / "two", options.deals, "--jobs", 2), log=log)
        print(f"{options.deals:,} deals, 2 workers: {two}")
        if stored_rows(scratch / "one" / "data") != stored_rows(scratch / "two" / "data"):
            raise SystemExit("One worker and two gave different rows.")
        print(f"Same rows; two workers are {one.seconds / two.seconds:.2f} times as fast.")
        share = 1 - one.grading_cpu_seconds / one.cpu_seconds
        print(f"CPU time outside dealing and grading, 1 worker: {share:.1%}")

        if options.large:
            folder = scratch / "large"
            large = measure_command(*build_command(folder, options.large, "--jobs", 2), log=log)
            print(f"{options.large:,} deals, 2 workers: {large}")
            scale = _TEN_MILLION / options.large
            stored = folder_bytes(folder / "data")
            print(
                f"Ten million such deals: {scale * large.cpu_seconds / 3600:.0f} core-hours, "
                f"{scale * stored / 1e9:.1f} GB in the data folder."
            )


if __name__ == "__main__":
    main()
