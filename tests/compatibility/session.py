"""A user's session with every command and flag of the first release, on a copy of its stored run.

Run with that release's Python, this file prints what release-1.json holds.
"""

import contextlib
import io
import json
import shlex
import shutil
import socketserver
import tempfile
from pathlib import Path
from unittest.mock import patch

from distributed import LocalCluster

import crescent_core
import pipeline
from pipeline._cli.app import run
from tests.compatibility.names import flags, python_names

STORED_RUN = Path(__file__).parents[1] / "factory" / "stored_runs" / "format-1"
FOLDER = "--data old --nodes 2000000 --deep --redeals 4 --jobs 1"
FILE = "deals.csv --redeals 4 --skip-bad --jobs 1 --json"
EXPORT = "export --data old --format"

# Hint 1 and the rules give these the same answers for ever.
FROZEN = [
    "deal --seed 5 --count 2 --json",
    "deal --pysol 617 --json",
    "hint --pysol 1 --after R --redeals 4 --json",
    "check --pysol 1 --moves 'R R' --redeals 1 --json",
    f"play {FILE} --player hint",
    f"{EXPORT} jsonl --out rows.jsonl --pack easy --pack medium --limit 3 --order difficulty"
    " --no-solutions --calendar 2027-01-01",
]
LINES = [
    *FROZEN,
    "--version",
    "--help",
    f"solve {FILE} --nodes 5000 --deep",
    "solve --pysol 1 --after R --nodes 5000 --json",
    *(
        f"play --pysol 1 --player {name} --games 2 --seed 3 --json"
        for name in ("random", "noisy", "undo")
    ),
    f"grade {FILE} --data old --nodes 5000 --deep",
    "grade --pysol 1 --nodes 5000 --json",
    f"audit {FILE} --nodes 5000 --deep",
    "compare --seed 1 --deals 1 --reports reports --nodes 5000 --deep --jobs 1 --json",
    "compare deals.csv --skip-bad --reports reports --nodes 5000",
    "show {id} --data old --picture deal.svg --json",
    *(f"{EXPORT} {form} --out deals.{form}.out" for form in ("json", "csv", "sqlite", "schema")),
    f"{EXPORT} web --out site",
    "serve site --port 0",
    "serve --data old --port 0",
    "vectors --out vectors.json --deals 1 --seed 2 --jobs 1",
    f"build {FOLDER} --reports reports --seed 1 --deals 18 --scheduler {{dask}}",
    f"nightly {FOLDER} --reports reports --date 2027-01-06 --deals 2 --minutes 600"
    " --scheduler {dask}",
    f"import deals.csv {FOLDER} --publish --skip-bad --scheduler {{dask}} --json",
    "deepen --data old --nodes 3000000 --jobs 1 --scheduler {dask}",
    "verify --data old --repair --jobs 1",
    "report --data old --reports reports --json",
    "regrade --data old --reports reports --jobs 1",
    "calibrate --data old --redeals 4 --deals 40 --seed 1 --jobs 1",
    "build --data new --reports reports --per-level 1 --regenerate --jobs 1",
    "train --out weights.npz --seed 1 --batches 1",
]


def play_session(folder):
    """Each line's exit status and JSON keys, and the rows of the frozen ones."""
    shutil.copytree(STORED_RUN, folder / "old")
    (folder / "deals.csv").write_text(f"board,level\n{crescent_core.deal(7)},any\nKS AS,any\n")
    deal_id = next(pipeline.read_pack("easy", folder / "old"))["id"]
    places = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        contextlib.chdir(folder),
        LocalCluster(n_workers=1, processes=False, **places) as dask,
        patch.object(socketserver.BaseServer, "serve_forever", side_effect=KeyboardInterrupt),
    ):
        return {
            line: outcome(line.format(id=deal_id, dask=dask.scheduler_address)) for line in LINES
        }


def outcome(line):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        status = run(shlex.split(line))
    rows = out.getvalue() if "--json" in line else ""
    if "rows.jsonl" in line:
        rows = Path("rows.jsonl").read_text()
    rows = [json.loads(row) for row in rows.splitlines()]
    keys = sorted(rows[0]) if rows else []
    return {"status": status, "rows": rows if line in FROZEN else [], "keys": keys}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        session = play_session(Path(scratch))
    print(json.dumps({"flags": flags(), "python": python_names(), "session": session}, indent=1))
