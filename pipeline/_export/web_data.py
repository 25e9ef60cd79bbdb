"""The data of the web game: in small files, so that a phone fetches only what it plays."""

import hashlib
import math
from collections import defaultdict
from itertools import count, groupby, pairwise
from pathlib import Path

from pipeline._grading.deals import Row

from .files import DEALS_FORMAT, compact_json
from .selection import FORMAT_VERSION, Selection
from .witness import record_of

WEB_FORMAT = "crescent-web"
DATA_FILES = ("packs/*/*.json", "ids/*.json", "calendar/*.json", "record.json", "index.json")
"""Each kind after those that it points to."""

_CHUNK_SIZE = 50
_IDS_A_FILE = 500


class _Folder:
    """Writes JSON files, and keeps a hash of them all by which browsers tell stale copies."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.digest = hashlib.sha256()

    def write(self, name: str, kind: str, content: dict[str, object]) -> None:
        data = compact_json({"format": kind, "format_version": FORMAT_VERSION, **content}).encode()
        self.digest.update(data)
        path = self._path / f"{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def write_web_data(selection: Selection, path: Path, results_url: str | None, game: str) -> None:
    folder = _Folder(path)
    total = sum(selection.counts.values())
    id_digits = next(digits for digits in count() if total <= _IDS_A_FILE * 16**digits)
    ids = {key: _write_chunks(folder, selection, key) for key in selection.keys}
    _write_ids(folder, ids, id_digits)
    gaps = {key: _gaps(ids[key], last) for key, last in selection.sizes.items()}
    days = selection.calendar
    for month, dates in groupby(days, key=lambda date: date.rpartition("-")[0]):
        month_days = {date: days[date] for date in dates}
        folder.write(f"calendar/{month}", "crescent-calendar", {"days": month_days})
    index = {
        "redeals": selection.redeals,
        "stamp": folder.digest.hexdigest()[:12],
        "chunk_size": _CHUNK_SIZE,
        "id_digits": id_digits,
        "packs": {pack: selection.counts[pack] for pack in selection.packs},
        "collections": [selection.described(key) | {"key": key} for key in selection.collections],
        "gaps": {key: runs for key, runs in gaps.items() if runs},
        "results_url": results_url,
        "game": game,
        "calendar": {"first": min(days), "last": max(days)} if days else None,
    }
    folder.write("record", "crescent-record", record_of(selection))
    folder.write("index", WEB_FORMAT, {**selection.versions, **index})


def _write_chunks(folder: _Folder, selection: Selection, key: str) -> dict[int, str]:
    """Returns the ids by number. Withdrawn deals may leave a chunk short, or empty."""
    ids: dict[int, str] = {}

    def write(chunk: int, deals: list[Row]) -> None:
        folder.write(f"packs/{key}/{chunk}", DEALS_FORMAT, {**selection.versions, "deals": deals})
        ids.update((deal["number"], deal["id"]) for deal in deals)

    unwritten = set(range(math.ceil(selection.sizes.get(key, 0) / _CHUNK_SIZE)))
    rows = selection.rows_of(key)
    for chunk, deals in groupby(rows, key=lambda row: (row["number"] - 1) // _CHUNK_SIZE):
        write(chunk, list(deals))
        unwritten.discard(chunk)
    for chunk in sorted(unwritten):
        write(chunk, [])
    return ids


def _gaps(ids: dict[int, str], last: int) -> list[tuple[int, int]]:
    """The first and last number of each run of missing deals."""
    present = [0, *(number for number in ids if number <= last), last + 1]
    return [(before + 1, after - 1) for before, after in pairwise(present) if after > before + 1]


def _write_ids(folder: _Folder, ids: dict[str, dict[int, str]], digits: int) -> None:
    places: defaultdict[str, dict[str, tuple[str, int]]] = defaultdict(dict)
    for key, by_number in ids.items():
        for number, deal_id in by_number.items():
            places[deal_id[: 1 + digits]].setdefault(deal_id, (key, number))
    # Empty files too, so that looking up an unknown id is no failed request.
    for value in range(16**digits):
        prefix = f"d{value:0{digits}x}"[: 1 + digits]
        folder.write(f"ids/{prefix}", "crescent-ids", {"deals": places[prefix]})
