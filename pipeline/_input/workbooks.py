"""A workbook's sheets as lines of tab-separated text, so that they read as any text does."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from pipeline._jobs.memory import within_memory

from . import limits
from .notes import Line, UnreadableError

_NEEDS_QUOTES = re.compile('[\t\n\r"]')
_DAY_OF_BARE_TIMES = "1899-12-31 "


class Sheet(NamedTuple):
    name: str
    is_shown: bool
    lines: list[Line]


def read_sheets(content: bytes) -> list[Sheet]:
    """Those that have cells. One value in a far cell would ask for hundreds of gigabytes."""
    most = limits.MAX_WORKBOOK_MEMORY + limits.MAX_WORKBOOK_GROWTH * len(content)
    try:
        if zipfile.is_zipfile(stream := io.BytesIO(content)):
            size = sum(part.file_size for part in zipfile.ZipFile(stream).infolist())
            limits.require_unpacked("a workbook", size, len(content), limits.MAX_BYTES_AT_ONCE)
        return within_memory(partial(_sheets, content), most)
    except MemoryError:
        raise UnreadableError(
            f"this workbook may take at most {most:,} bytes of memory, and the empty cells up to "
            "a sheet's last one count too: delete those beyond its data, or save it as CSV"
        ) from None
    except (ChildProcessError, zipfile.BadZipFile, RuntimeError, ValueError):
        cause = "this is no workbook, or one that is damaged or has a password: save it as CSV"
        raise UnreadableError(cause) from None


def _sheets(content: bytes) -> list[Sheet]:
    import fastexcel

    workbook = fastexcel.read_excel(content)
    load = partial(workbook.load_sheet, header_row=None, skip_rows=0, dtypes="string")
    return [
        Sheet(sheet.name, sheet.visible == "visible", [*_lines(*sheet.to_arrow_with_errors())])
        for sheet in map(load, workbook.sheet_names)
        if sheet.width
    ]


def _lines(table: Any, errors: Any) -> Iterator[Line]:
    columns = [column.to_pylist() for column in table.columns]
    for error in errors.errors if errors else []:
        row, column = error.offset_position
        columns[column][row] = "#ERROR!"
    for number, cells in enumerate(zip(*columns, strict=True), 1):
        if len(cells) == 1:
            # Text that was pasted into a single column keeps its own separators and line ends.
            yield from ((number, text) for text in (cells[0] or "").split("\n"))
        else:
            yield number, "\t".join(map(_cell, cells)).rstrip("\t")


def _cell(value: str | None) -> str:
    if not value:
        return ""
    text = value.removeprefix(_DAY_OF_BARE_TIMES)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
