"""Peak memory of packing, reporting and exporting a store of a million SYNTHETIC rows.

Each row has a real board and id of its own, and the grades and solution of one of a few hundred
really graded deals. The rows are named "synthetic", and `crescent verify` would reject them.

Run `python -m benchmarks.factory_million`.
"""

import argparse
import itertools
import shutil
import tempfile
from pathlib import Path

from benchmarks.usage import folder_bytes, measure_command
from crescent_core.deals import deal, deal_id
from pipeline._grading.deals import Row
from pipeline._grading.levels import PROMISES
from pipeline._store.layout import Layout
from pipeline._store.manifest import Journal
from pipeline._store.shards import ShardWriter
from tests.support.processes import build_command
from tests.support.stored_rows import shard_rows

_REAL_DEALS = 300
_EXPORTS = ("json", "jsonl", "csv", "sqlite", "web")


def templates(real: list[Row]) -> list[Row]:
    """Real rows, less those medium ones that would break its promise when repeated so often."""
    rate = sum(PROMISES["medium"].hint_rate) / 2
    medium = [row for row in real if row["level"] == "medium" and row["clear"]]
    won, lost = ([row for row in medium if row["hint_won"] == flag] for flag in (True, False))
    size = min(len(won) / rate, len(lost) / (1 - rate))
    rows = won[: round(size * rate)] + lost[: round(size * (1 - rate))]
    rows += [row for row in real if row not in medium]
    # With an odd count, no row falls on the places of the `any` pack every time.
    return rows if len(rows) % 2 else rows[:-1]


def write_synthetic_shards(real: Layout, synthetic: Layout, rows: int) -> None:
    """Leave the folder as a build leaves it that was stopped just before packing."""
    settings = Journal.read(real.journal).settings
    Journal(**dict(settings)).write(synthetic.journal)
    repeated = itertools.cycle(templates(shard_rows(real.root)))
    with ShardWriter(synthetic.shards("seed-1"), settings.shard_schema) as shards:
        for number, row in enumerate(itertools.islice(repeated, rows), 1):
            board = deal(1, number)
            own = {"id": deal_id(board), "board": board, "number": number, "name": "synthetic"}
            shards.add(row | own | {"puzzle": "p" + deal_id(board)[1:]})


def prepare_synthetic_build(scratch: Path, rows: int) -> list[object]:
    """Writes the shards of `scratch`/data, and gives the command that packs them."""
    measure_command(*build_command(scratch / "real", _REAL_DEALS), log=scratch / "log")
    write_synthetic_shards(Layout(scratch / "real" / "data"), Layout(scratch / "data"), rows)
    return build_command(scratch, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        log, data, out = scratch / "log", scratch / "data", scratch / "out"
        packing = prepare_synthetic_build(scratch, rows)
        print(f"{rows:,} synthetic rows, {folder_bytes(data) / 1e6:.0f} MB of shards")
        places = ["--data", data, "--reports", scratch / "reports"]
        steps: dict[str, list[object]] = {
            "pack and report": packing,
            "add a night of 100": ["nightly", *places, "--date", "2027-01-01", "--deals", 100],
            "report": ["report", *places],
        }
        for form, order in itertools.product(_EXPORTS, ("position", "difficulty")):
            options = ["--format", form, "--order", order, "--out", out / form]
            steps[f"export {form} by {order}"] = ["export", "--data", data, *options]
        for title, arguments in steps.items():
            print(f"{title}: {measure_command(*arguments, log=log)}", flush=True)
            shutil.rmtree(out, ignore_errors=True)
        print(f"The report's page: {(scratch / 'reports/index.html').stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
