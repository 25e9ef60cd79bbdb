"""The data of the web game: in small files, so that a phone fetches only what it plays."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, groupby, islice
from pathlib import Path

import polars as pl

from pipeline._grading.deals import Row

from .files import DEALS_FORMAT, compact_json
from .selection import FORMAT_VERSION, Selection
from .witness import nights_of

DATA_FILES = ("packs/*/*.json", "ids/*.json", "calendar/*.json", "record.json", "index.json")
"""Each kind after those that it points to."""

_CHUNK_SIZE = 50
_IDS_A_FILE = 500

_Files = Iterator[tuple[str, str, Row]]
"""Each one's name, format and content."""


def write_web_data(selection: Selection, folder: Path, results_url: str | None, game: str) -> None:
    stamp = hashlib.sha256()  # Browsers tell their stale copies by it.

    def write(name: str, kind: str, content: Row) -> None:
        data = compact_json({"format": kind, "format_version": FORMAT_VERSION, **content}).encode()
        stamp.update(data)
        path = folder / f"{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)

    days, listed = selection.calendar, selection.places.filter("listed")
    total = len(selection.going_out)
    id_digits = next(digits for digits in count() if total <= _IDS_A_FILE * 16**digits)
    for files in (_chunks(selection), _ids(selection, id_digits), _months(days)):
        for file in files:
            write(*file)
    index = {
        "redeals": selection.folder.grader.redeals,
        "stamp": stamp.hexdigest()[:12],
        "chunk_size": _CHUNK_SIZE,
        "id_digits": id_digits,
        "packs": selection.packs,
        "collections": [each | {"key": key} for key, each in selection.collections.items()],
        "gaps": _runs(listed.remove("goes_out")),
        "results_url": results_url,
        "game": game,
        "calendar": {"first": min(days), "last": max(days)} if days else None,
    }
    # The game has no use for the record. It tells the next export what a restored folder has lost,
    # and where results go if the index is damaged.
    record = {
        "edition": selection.folder.edition,
        "nights": nights_of(selection.folder),
        "withdrawn": _runs(listed.filter("withdrawn")),
        "undos": len(selection.folder.brought_back),
        "results_url": results_url,
    }
    write("record", "crescent-record", record)
    write("index", "crescent-web", selection.versions | index)


def _chunks(selection: Selection) -> _Files:
    """Gaps may leave a chunk short, or empty."""
    places = selection.places.filter(pl.col("listed") | pl.col("goes_out"))
    chunks = places.group_by("key", (pl.col("number") - 1) // _CHUNK_SIZE, maintain_order=True)
    rows = selection.rows()
    for key, chunk, size in chunks.agg(pl.sum("goes_out")).iter_rows():
        deals = list(islice(rows, size))
        yield f"packs/{key}/{chunk}", DEALS_FORMAT, selection.versions | {"deals": deals}


def _ids(selection: Selection, digits: int) -> _Files:
    places: defaultdict[str, Row] = defaultdict(dict)
    for deal, key, number in selection.going_out.select("id", "key", "number").iter_rows():
        places[deal[: 1 + digits]].setdefault(deal, (key, number))
    # Empty files too, so that looking up an unknown id is no failed request.
    for value in range(16**digits):
        prefix = f"d{value:0{digits}x}"[: 1 + digits]
        yield f"ids/{prefix}", "crescent-ids", {"deals": places[prefix]}


def _months(calendar: dict[str, str]) -> _Files:
    for month, days in groupby(calendar.items(), key=lambda day: day[0][:7]):
        yield f"calendar/{month}", "crescent-calendar", {"days": dict(days)}


def _runs(places: pl.DataFrame) -> Row:
    """By key, the first and the last number of each run of consecutive ones."""
    run = pl.col("number") - pl.int_range(pl.len())
    runs = places.group_by("key", run=run, maintain_order=True)
    return runs.agg(first=pl.min("number"), last=pl.max("number")).drop("run").rows_by_key("key")
