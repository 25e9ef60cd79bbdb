"""The exports that are one text file."""

import csv
import json
from collections.abc import Iterable
from typing import TextIO

from pipeline._grading.columns import Row

from .selection import Selection

DEALS_FORMAT = "crescent-deals"


def compact_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def write_json(selection: Selection, stream: TextIO) -> None:
    """One document with a deal a line, written as the rows come."""
    head = {"format": DEALS_FORMAT, **selection.versions, "packs": selection.counts}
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
    for row in _versioned_rows(selection):
        cells = {"name": _kept_as_text(row["name"]), "hint_won": compact_json(row["hint_won"])}
        writer.writerow(row | cells)


def _versioned_rows(selection: Selection) -> Iterable[Row]:
    """A file of bare rows has no other place for its versions."""
    return (row | selection.versions for row in selection.rows())


def _kept_as_text(name: str | None) -> str | None:
    """Ids start with a letter; a user's name may be a formula, or a number such as 007."""
    return f"'{name}" if name and not name[0].isalpha() else name
