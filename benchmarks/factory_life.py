"""The state machines of the factory's tests, at length. Run `python -m benchmarks.factory_life`."""

import argparse
import tempfile
import time
from pathlib import Path

from tests.factory.copied_life import CopiedLife
from tests.factory.life import FolderLife
from tests.factory.scratch_folder import live
from tests.support.commands import cheaply

_MACHINES = {"damage": FolderLife, "copies": CopiedLife}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--machine", choices=_MACHINES, action="append")
    parser.add_argument("--lives", type=int, default=300)
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--memory", type=Path, help="a folder that keeps grades between runs")
    options = parser.parse_args()
    for name in options.machine or _MACHINES:
        start = time.process_time()
        with tempfile.TemporaryDirectory() as memory, cheaply(options.memory or Path(memory)):
            counts = live(_MACHINES[name], options.lives, options.steps, options.seed)
        print(f"{name}: nothing was lost, in {time.process_time() - start:.0f} s of CPU time")
        for what, count in sorted(counts.items()):
            print(f"  {what}: {count:,}")


if __name__ == "__main__":
    main()
