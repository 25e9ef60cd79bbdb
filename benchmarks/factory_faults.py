"""Breaks real builds in five ways, and compares their rows with an unbroken one-worker run.

Run `python -m benchmarks.factory_faults`.
"""

import argparse
import random
import resource
import shutil
import subprocess
import tempfile
import time
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from tests.support.processes import build_command, dask_cluster, joblib_workers, running, wait_for
from tests.support.stored_rows import stored_rows

_HANG_SECONDS = 1800


@dataclass(frozen=True)
class Trial:
    folder: Path
    deals: int
    kills: int

    @property
    def log(self) -> Path:
        return self.folder / "log"

    def start(self, *options: object) -> AbstractContextManager[subprocess.Popen[str]]:
        self.folder.mkdir(exist_ok=True)
        return running("crescent", *build_command(self.folder, self.deals, *options), log=self.log)

    def expect(self, process: subprocess.Popen[str], status: int = 0, says: str = "") -> None:
        if process.wait(_HANG_SECONDS) != status or says not in self.log.read_text():
            raise SystemExit(f"Expected status {status} and {says!r}:\n{self.log.read_text()}")

    def finish(self, jobs: int = 2, says: str = "") -> None:
        with self.start("--jobs", jobs) as process:
            self.expect(process, says=says)

    def work(self) -> int:
        """The bytes of graded deals that the build has kept so far."""
        return sum(path.stat().st_size for path in self.folder.glob("data/work/*.jsonl"))


def kills_at_random_moments(trial: Trial) -> None:
    """Each kill comes a random time after the start, or after the next deal is kept."""
    moments = random.Random(1)
    for _ in range(trial.kills):
        with trial.start("--jobs", 2) as process:
            if moments.random() < 0.5:
                _wait_for_more_work(trial, process)
                time.sleep(moments.uniform(0, 1))
            else:
                time.sleep(moments.uniform(0, 4))
            if process.poll() is not None:
                raise SystemExit("The build ended before its last kill: give more --deals.")
            process.kill()
    trial.finish()


def killed_joblib_worker(trial: Trial) -> None:
    with trial.start("--jobs", 2) as process:
        wait_for(trial.work)
        joblib_workers(process.pid)[0].kill()
        trial.expect(process, says="A worker died")


def killed_dask_worker(trial: Trial) -> None:
    trial.folder.mkdir()
    with dask_cluster(trial.folder) as dask, trial.start("--scheduler", dask.address) as process:
        wait_for(trial.work)
        dask.workers[0].kill()
        trial.expect(process)


def full_disk(trial: Trial) -> None:
    """A limit on file size stands in for the disk, so that no privileges are needed.

    Each limit cuts a graded deal's line short.
    """
    for room in (500, 50_000):
        with trial.start("--jobs", 2) as process:
            size = wait_for(trial.work) + room
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, size))
            trial.expect(process, status=1, says="Make room on the disk")
    trial.finish()


def truncated_table(trial: Trial) -> None:
    shutil.copytree(trial.folder.with_name("unbroken"), trial.folder)
    (table,) = trial.folder.glob("data/packs/log/*.deals.parquet")
    table.write_bytes(table.read_bytes()[:5000])
    trial.finish(says=table.name)


def _wait_for_more_work(trial: Trial, process: subprocess.Popen[str]) -> None:
    before = trial.work()
    wait_for(lambda: trial.work() != before or process.poll() is not None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=2500, help="600 or more")
    parser.add_argument("--kills", type=int, default=20)
    deals, kills = (options := parser.parse_args()).deals, options.kills
    faults = [kills_at_random_moments, killed_joblib_worker, killed_dask_worker, full_disk]
    with tempfile.TemporaryDirectory() as name:
        unbroken = Trial(Path(name) / "unbroken", deals, kills)
        unbroken.finish(jobs=1)
        expected = stored_rows(unbroken.folder / "data")
        for fault in [*faults, truncated_table]:
            trial = Trial(Path(name) / fault.__name__, deals, kills)
            fault(trial)
            title = fault.__name__.replace("_", " ")
            if stored_rows(trial.folder / "data") != expected:
                raise SystemExit(f"{title}: the rows differ from those of the unbroken run")
            print(f"{title}: the same {deals:,} rows", flush=True)


if __name__ == "__main__":
    main()
