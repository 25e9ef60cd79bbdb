"""Reads exports back as a frontend would, with none of Crescent's code."""

import csv
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pyarrow.parquet as pq

EARLIER_OUTPUTS = Path(__file__).parents[1] / "store" / "earlier_outputs"
FORMATS = ["json", "jsonl", "csv", "sqlite", "parquet", "web"]
NAMES = ["=1+1", "007", "Вечер, тихий", "@home", "'90s", "-5"]


def read_json(path):
    return json.loads(path.read_bytes())


def read_rows(path, form="jsonl"):
    """Of a CSV file, every value is text or None."""
    if form == "jsonl":
        return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    if form == "parquet":
        return pq.read_table(path).to_pylist()
    if form == "csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [{name: row[name] or None for name in row} for row in csv.DictReader(file)]
    if form == "sqlite":
        with closing(sqlite3.connect(path)) as database:
            database.row_factory = sqlite3.Row
            return list(map(dict, database.execute("SELECT * FROM deals")))
    files = [path] if form == "json" else sorted(path.glob("data/packs/*/*.json"))
    return [row for file in files for row in read_json(file)["deals"]]


def contents(path):
    """The bytes of a file, or of every file in a folder."""
    files = [path] if path.is_file() else filter(type(path).is_file, path.rglob("*"))
    return {str(file.relative_to(path)): file.read_bytes() for file in files}
