"""Chooses the deal that stands for each pack in the report."""

from collections.abc import Iterator
from itertools import islice

from pipeline._drawing.links import game_link
from pipeline._grading.levels import ANY, PACKS, PROMISES
from pipeline._store.store import Store
from pipeline._store.withdrawals import read_withdrawals

from .schema import Example

# From the start of a pack, so that later nights leave the examples as they are.
_CANDIDATES = 51


def choose_examples(store: Store, site: str) -> Iterator[Example]:
    """For each pack, a deal of middling difficulty, and never one that breaks its promise."""
    withdrawn = read_withdrawals(store)
    for pack in PACKS:
        standing = (row for row in store.pack_rows(pack) if row["id"] not in withdrawn)
        first = islice(standing, _CANDIDATES)
        rows = [row for row in first if PROMISES[row["level"] or ANY].holds(1, row["hint_won"])]
        if not rows:
            continue
        row = sorted(rows, key=lambda row: row["difficulty"] or 0)[len(rows) // 2]
        yield {
            "id": row["id"],
            "pack": pack,
            "position": row["position"],
            "board": row["board"],
            "level": row["level"],
            "difficulty": row["difficulty"],
            "solution_moves": row["solution_moves"],
            "reason": store.manifest.calibration.explain(row),
            "link": game_link(site, row),
        }
