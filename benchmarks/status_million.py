"""How long `crescent status` takes on a million SYNTHETIC deals, published night by night.

The rows are like those of `factory_million`. Nights of 1,000 are the hard case, since they leave
10,000 small shards. Run `python -m benchmarks.status_million`; `--data` keeps the folder.
"""

import argparse
import datetime
import itertools
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.factory_million import templates
from benchmarks.usage import measure_command
from crescent_core.deals import deal, deal_id
from pipeline._factory.packer import packing
from pipeline._grading.deals import Row
from pipeline._store.layout import Layout
from pipeline._store.manifest import Journal, Plan, Settings
from pipeline._store.publisher import holding
from pipeline._store.shards import ShardWriter
from tests.support.processes import build_command
from tests.support.stored_rows import shard_rows

_REAL_DEALS = 300
_RUNS = 5


def write_nights(real: Layout, data: Path, nights: int, deals: int) -> None:
    settings = Journal.read(real.journal).settings
    repeated = itertools.cycle(templates(shard_rows(real.root)))
    dates = (datetime.date.today() - datetime.timedelta(age) for age in range(nights, 0, -1))
    plans = [Plan.named(f"night-{date}", deals, None) for date in dates]
    with holding(data, create=True) as folder, folder.publishing() as stage:
        with packing(stage.layout, settings) as packer:
            for plan in plans:
                packer.take(plan, _night(folder.layout, settings, plan, repeated))
        sharded = tuple(plan.source for plan in plans)
        Journal(**dict(settings), sharded=sharded).write(stage.layout.journal)
        stage.commit(packer.manifest(edition=1))


def _night(layout: Layout, settings: Settings, plan: Plan, real: Iterator[Row]) -> Iterator[Row]:
    with ShardWriter(layout.shards(plan.source), settings.shard_schema) as shards:
        for number, template in enumerate(itertools.islice(real, plan.deals), 1):
            board = deal(plan.seed or 0, number)
            own = {"id": deal_id(board), "board": board, "puzzle": "p" + deal_id(board)[1:]}
            row = template | own | {"source": plan.source, "number": number, "name": "synthetic"}
            shards.add(row)
            yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=1000)
    parser.add_argument("--deals", type=int, default=1000, help="of each night")
    parser.add_argument("--data", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        log, data = scratch / "log", options.data or scratch / "nights"
        if not data.exists():
            measure_command(*build_command(scratch, _REAL_DEALS), log=log)
            write_nights(Layout(scratch / "data"), data, options.nights, options.deals)
            # One real night, which leaves the folder as every night does.
            places = ["--data", data, "--reports", scratch / "reports"]
            usage = measure_command("nightly", *places, "--deals", 100, log=log)
            print(f"a night of 100 on top: {usage}", flush=True)
            measure_command("withdraw", "hard:1", "easy:2", "--data", data, log=log)
        limits = ["--max-age", 10_000, "--calendar", datetime.date.today(), "--min-days-left", 1]
        for title, more in (("status", []), ("with limits and a calendar", limits)):
            runs = [measure_command("status", "--data", data, *more, log=log) for _ in range(_RUNS)]
            print(f"{title}, the median of {_RUNS}: {statistics.median_low(runs)}", flush=True)


if __name__ == "__main__":
    main()
