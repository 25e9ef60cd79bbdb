"""The rows of a data folder, read as another program would: with PyArrow alone."""

from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from pipeline._grading.levels import PACKS

Rows = list[dict[str, Any]]


def pack_rows(data: Path) -> dict[str, Rows]:
    return {pack: read_rows(data / "packs" / f"{pack}.parquet") for pack in PACKS}


def logged_rows(data: Path) -> Rows:
    """Every deal that the log has ever got, in order, without the number of its release."""
    tables = sorted(data.glob("packs/log/*.deals.parquet"))
    return [row | {"release": None} for table in tables for row in read_rows(table)]


def stored_rows(data: Path) -> tuple[dict[str, Rows], Rows]:
    return pack_rows(data), logged_rows(data)


def read_rows(path: Path) -> Rows:
    with path.open("rb") as file:
        rows: Rows = pq.ParquetFile(file).read(use_threads=False).to_pylist()
    return rows
