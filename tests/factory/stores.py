"""Looking at a data folder from outside, and changing it behind the product's back."""

import hashlib
import json
import shutil
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from pipeline._store.store import Store
from tests.support.stored_rows import pack_rows

STORED_RUNS = Path(__file__).parent / "stored_runs"
NIGHT = "nightly --date 2027-01-05 --deals 12"
STARVED = "build --deals 20 --nodes 1 --grader 1"
DEEPEN = "deepen --nodes 100000"
NEXT_NIGHT = "nightly --date 2027-01-06 --deals 12"


def manifest(data):
    return json.loads((data / "packs" / "manifest.json").read_text())


def manifest_content(data):
    return {key: value for key, value in manifest(data).items() if key != "history"}


def sources(data):
    return [release["source"] for release in manifest(data)["releases"]]


def attached_ids(data):
    store = Store(data)
    return {
        each.kind: store.attached(each.kind, each.name)["id"].to_list()
        for each in store.manifest.attachments
    }


def shard_paths(data):
    return sorted(data.glob("deals/*/*.parquet"))


def file_bytes(folder):
    """Without the lock and the drift flags, which any run may renew and nothing depends on."""
    passing = (".lock", "drift.json")
    files = (path for path in folder.rglob("*") if path.is_file() and path.name not in passing)
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def keep_packs_only(data):
    shutil.rmtree(data / "deals")


def drop_spare(data):
    """Leave the folder as the first release would have written it."""
    shutil.rmtree(data / "deals" / "spare")


def edit_release(data, index, **changes):
    releases = manifest(data)["releases"]
    releases[index] |= changes
    edit_json(data / "packs" / "manifest.json", releases=releases)


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def rewrite(path, rows=None, format_version=None):
    table = pq.ParquetFile(path).read()
    format_version = format_version or pl.read_parquet_metadata(path)["crescent.format_version"]
    table = table if rows is None else pa.Table.from_pylist(rows, table.schema)
    metadata = {"crescent.format_version": str(format_version)}
    pq.write_table(table.replace_schema_metadata(metadata), path)


def forge_pack(data, pack, rows):
    """Change a pack and its checksum together, so that only its deals can betray it."""
    path = data / "packs" / f"{pack}.parquet"
    rewrite(path, rows)
    entry = {"count": len(rows), "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
    edit_json(data / "packs" / "manifest.json", packs=manifest(data)["packs"] | {pack: entry})


def only_appended(before, data):
    return all(pack_rows(data)[pack][: len(rows)] == rows for pack, rows in before.items())
