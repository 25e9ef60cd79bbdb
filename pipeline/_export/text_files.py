"""The exports that are one text file."""

import csv
import json
from collections.abc import Iterable
from typing import TextIO

from pipeline._grading.columns import Row
from pipeline._grading.levels import ANY

from .selection import Selection

DEALS_FORMAT = "crescent-deals"


def compact_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def write_json(selection: Selection, stream: TextIO) -> None:
    """One document with a deal a line, written as the rows come."""
    packs = {pack: selection.counts[pack] for pack in selection.packs}
    if selection.strays:
        packs[ANY] = packs.get(ANY, 0) + len(selection.strays)
    head = {"format": DEALS_FORMAT, **selection.versions, "packs": packs}
    head["collections"] = [selection.described(key) for key in selection.collections]
    stream.write(compact_json(head).removesuffix("}") + ',"deals":[')
    for index, row in enumerate(selection.rows()):
        stream.write(f"{',' if index else ''}\n{compact_json(row)}")
    stream.write(f'\n],"calendar":{compact_json(selection.calendar or None)}}}\n')


def write_json_lines(selection: Selection, stream: TextIO) -> None:
    stream.writelines(f"{compact_json(row)}\n" for row in _versioned_rows(selection))


def write_csv(selection: Selection, stream: TextIO) -> None:
    # Without the byte-order mark, Excel reads UTF-8 names in the local code page.
    stream.write("\ufeff")
    writer = csv.DictWriter(stream, [*selection.columns, *selection.versions])
    writer.writeheader()
    flags = [name for name, kind in selection.columns.items() if kind is bool]
    for row in _versioned_rows(selection):
        cells = {name: compact_json(row[name]) for name in flags}
        cells |= {name: _kept_as_text(row[name] or "") for name in ("name", "collection")}
        writer.writerow(row | cells)


def _versioned_rows(selection: Selection) -> Iterable[Row]:
    """A file of bare rows has no other place for its versions."""
    return (row | selection.versions for row in selection.rows())


def _kept_as_text(name: str) -> str:
    """Ids start with a letter; a user's name may be a formula, or a number such as 007."""
    return f"'{name}" if name and not name[0].isalpha() else name
