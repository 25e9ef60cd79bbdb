"""Positions with their legal moves, from an independent implementation."""

import json
from pathlib import Path

_FILE = Path(__file__).parents[1] / "cases" / "positions.jsonl"
CASES = [json.loads(line) for line in _FILE.read_text().splitlines()]
BOARD = CASES[0]["board"]
