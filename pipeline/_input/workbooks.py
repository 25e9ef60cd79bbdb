"""A workbook's sheets as lines of tab-separated text, so that they read as any text does."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from .limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES
from .lines import Line
from .notes import UnreadableError

if TYPE_CHECKING:
    from fastexcel import ExcelSheet

_ZIP = b"PK\x03\x04"
WORKBOOK_STARTS = (_ZIP, b"\xd0\xcf\x11\xe0")

_UNREADABLE = "this is no workbook, or one that is damaged or has a password: save it as CSV"
_EXTENT = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"')
_NEEDS_QUOTES = re.compile('[\t\n\r"]')
_DAY_OF_BARE_TIMES = "1899-12-31 "


def read_sheets(content: bytes) -> Iterator[tuple[str, bool, Iterator[Line]]]:
    """Each sheet that has cells: its name, whether it is shown, and its rows."""
    import fastexcel

    try:
        if content.startswith(_ZIP):
            _require_size(zipfile.ZipFile(io.BytesIO(content)))
        workbook = fastexcel.read_excel(content)
        for name in workbook.sheet_names:
            sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.width:
                yield name, sheet.visible == "visible", _lines(_columns(sheet))
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise UnreadableError(_UNREADABLE) from None
    except (UnicodeError, ValueError):  # A zip file's own names and offsets can be damaged too.
        raise UnreadableError(_UNREADABLE) from None


def _require_size(archive: zipfile.ZipFile) -> None:
    """One stray value in a sheet's last cell would otherwise ask for hundreds of gigabytes."""
    if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise UnreadableError(f"a workbook may unpack to at most {MAX_WORKBOOK_BYTES:,} bytes")
    for part in archive.namelist():
        with archive.open(part) as stream:
            extent = _EXTENT.search(stream.read(4096))
        if extent:
            width = sum((letter - 64) * 26**power for power, letter in enumerate(extent[1][::-1]))
            if width * int(extent[2]) > MAX_SHEET_CELLS:
                raise UnreadableError(
                    f"a sheet reaches to cell {(extent[1] + extent[2]).decode()}, and may have "
                    f"at most {MAX_SHEET_CELLS:,} cells: delete those beyond its data"
                )


def _columns(sheet: "ExcelSheet") -> list[list[str | None]]:
    table, errors = sheet.to_arrow_with_errors()
    columns = [column.to_pylist() for column in table.columns]
    for error in errors.errors if errors else []:
        row, column = error.offset_position
        columns[column][row] = "#ERROR!"
    return columns


def _lines(columns: Sequence[Sequence[str | None]]) -> Iterator[Line]:
    for number, cells in enumerate(zip(*columns, strict=True), 1):
        if len(cells) == 1:
            # Text that was pasted into a single column keeps its own separators and line ends.
            yield from ((number, text) for text in (cells[0] or "").split("\n"))
        else:
            yield number, "\t".join(map(_cell, cells)).rstrip("\t")


def _cell(value: str | None) -> str:
    text = (value or "").removeprefix(_DAY_OF_BARE_TIMES)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
