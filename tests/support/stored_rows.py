"""The rows of a data folder, read as another program would: with PyArrow alone."""

from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from pipeline._grading.levels import PACKS

Rows = list[dict[str, Any]]


def pack_rows(data: Path) -> dict[str, Rows]:
    return {pack: _read(data / "packs" / f"{pack}.parquet") for pack in PACKS}


def shard_rows(data: Path) -> Rows:
    return [row for path in sorted(data.glob("deals/**/*.parquet")) for row in _read(path)]


def stored_rows(data: Path) -> tuple[dict[str, Rows], Rows]:
    return pack_rows(data), shard_rows(data)


def _read(path: Path) -> Rows:
    rows: Rows = pq.ParquetFile(path).read().to_pylist()
    return rows
