"""The data of the web game, in files small enough that a phone fetches only what it plays."""

import hashlib
from collections import defaultdict
from itertools import count, groupby, islice
from pathlib import Path

from .choices import FORMAT_VERSION
from .selection import Selection
from .text_files import DEALS_FORMAT, compact_json

WEB_FORMAT = "crescent-web"
DATA_FILES = ("index.json", "packs/*/*.json", "ids/*.json", "calendar/*.json")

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


def write_web_data(selection: Selection, path: Path) -> None:
    folder = _Folder(path)
    total = sum(selection.counts.values())
    id_digits = next(digits for digits in count() if total <= _IDS_A_FILE * 16**digits)
    _write_ids(folder, _write_chunks(folder, selection), id_digits)
    days = selection.calendar
    for month, dates in groupby(days, key=lambda date: date.rpartition("-")[0]):
        month_days = {date: days[date] for date in dates}
        folder.write(f"calendar/{month}", "crescent-calendar", {"days": month_days})
    index = {
        "redeals": selection.redeals,
        "stamp": folder.digest.hexdigest()[:12],
        "chunk_size": _CHUNK_SIZE,
        "id_digits": id_digits,
        "packs": selection.counts,
        "calendar": {"first": min(days), "last": max(days)} if days else None,
    }
    folder.write("index", WEB_FORMAT, {**selection.versions, **index})


def _write_chunks(folder: _Folder, selection: Selection) -> dict[str, list[str]]:
    """Returns each pack's ids in the order of their numbers."""
    ids: dict[str, list[str]] = {pack: [] for pack in selection.counts}
    for pack in ids:
        rows = selection.pack_rows(pack)
        while deals := list(islice(rows, _CHUNK_SIZE)):
            name = f"packs/{pack}/{len(ids[pack]) // _CHUNK_SIZE}"
            folder.write(name, DEALS_FORMAT, {**selection.versions, "deals": deals})
            ids[pack] += [deal["id"] for deal in deals]
    return ids


def _write_ids(folder: _Folder, ids: dict[str, list[str]], digits: int) -> None:
    places: defaultdict[str, dict[str, tuple[str, int]]] = defaultdict(dict)
    for pack, pack_ids in ids.items():
        for number, deal_id in enumerate(pack_ids, 1):
            places[deal_id[: 1 + digits]][deal_id] = pack, number
    # Empty files too, so that looking up an unknown id is no failed request.
    for value in range(16**digits):
        prefix = f"d{value:0{digits}x}"[: 1 + digits]
        folder.write(f"ids/{prefix}", "crescent-ids", {"deals": places[prefix]})
