"""A workbook's sheets as lines of tab-separated text, so that they read as any text does."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import Any

from crescent_core.errors import InputError
from pipeline._jobs.memory import within_memory

from . import limits

Sheet = tuple[str, bool, list[tuple[int, str]]]
"""Its name, whether it is shown, and its numbered lines."""

_MOST_MEMORY = 1_500_000_000
_NEEDS_QUOTES = re.compile('[\t\n\r"]')
# A time of day comes with the first day of the workbook's date system, 1900 or 1904.
_DAY_OF_BARE_TIMES = re.compile("^(1899-12-31|1904-01-01) ")


def read_sheets(name: str, content: bytes) -> list[Sheet]:
    """In a process of its own: one value in a far cell would ask for hundreds of gigabytes."""
    most = max(limits.MAX_UNPACKED, limits.MAX_GROWTH * len(content))
    try:
        stream = io.BytesIO(content)
        parts = zipfile.ZipFile(stream).infolist() if zipfile.is_zipfile(stream) else []
        if sum(part.file_size for part in parts) > most:
            raise MemoryError
        return within_memory(partial(_sheets, content), _MOST_MEMORY)
    except MemoryError:
        raise InputError(
            f"{name}: a workbook may unpack to at most {most:,} bytes, and take {_MOST_MEMORY:,} "
            "of memory. The empty cells up to a sheet's last one count too: delete those beyond "
            "its data, or save it as CSV"
        ) from None
    except (ChildProcessError, zipfile.BadZipFile, RuntimeError, ValueError):
        cause = "this is no workbook, or one that is damaged or has a password: save it as CSV"
        raise InputError(f"{name}: {cause}") from None


def _sheets(content: bytes) -> list[Sheet]:
    import fastexcel

    workbook = fastexcel.read_excel(content)
    load = partial(workbook.load_sheet, header_row=None, skip_rows=0, dtypes="string")
    return [
        (sheet.name, sheet.visible == "visible", [*_lines(*sheet.to_arrow_with_errors())])
        for sheet in map(load, workbook.sheet_names)
        if sheet.width
    ]


def _lines(table: Any, errors: Any) -> Iterator[tuple[int, str]]:
    columns = [column.fill_null("").to_pylist() for column in table.columns]
    for error in errors.errors if errors else []:
        row, column = error.offset_position
        columns[column][row] = "#ERROR!"
    for number, cells in enumerate(zip(*columns, strict=True), 1):
        # Text that was pasted into a single column keeps its own separators and line ends.
        text = "\t".join(map(_cell, cells)) if cells[1:] else cells[0]
        for line in re.split("\r?\n|\r", text.rstrip("\t")):
            yield number, line


def _cell(value: str) -> str:
    text = _DAY_OF_BARE_TIMES.sub("", value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
