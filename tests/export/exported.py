"""Reads exports back with the standard library alone."""

import json
from pathlib import Path

EARLIER_OUTPUTS = Path(__file__).parents[1] / "store" / "earlier_outputs"
FORMATS = ["json", "jsonl", "csv", "sqlite", "web"]
NAMES = ["=1+1", "007", "Вечер, тихий", "@home", "'90s", "-5"]


def read_json(path):
    return json.loads(path.read_bytes())


def read_rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def contents(path):
    """The bytes of a file, or of every file in a folder."""
    files = [path] if path.is_file() else filter(type(path).is_file, path.rglob("*"))
    return {str(file.relative_to(path)): file.read_bytes() for file in files}
