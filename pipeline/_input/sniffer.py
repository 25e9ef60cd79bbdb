"""Tells a file's format by what it holds, never by its name, and hands it to that reader."""

import io
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from .databases import read_parquet, read_sqlite
from .delimited import find_layout, read_table
from .json_text import is_json_lines, read_json, read_json_lines, starts_json
from .limits import MAX_LINE, MAX_TITLE_LINES
from .lines import decode_lines, is_remark, short_lines
from .plain_text import read_plain_text
from .records import Finding, Line, UnreadableError

_START_BYTES = 1024
_DATABASES = {b"PAR1": read_parquet, b"SQLite format 3\0": read_sqlite}
_FOREIGN = {
    b"PK\x03\x04": "this is a workbook or a zip archive: save it as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "this is an Office document: save it as CSV",
    b"\x1f\x8b": "this file is compressed: unpack it first",
    b"%PDF": "this is a PDF document: save its deals as text",
    b"{\\rtf": "this is a rich-text document: save it as plain text",
}


class _Resumed(io.RawIOBase):
    """A stream with the bytes put back that were read to tell its format: a pipe cannot seek."""

    def __init__(self, start: bytes, rest: BinaryIO) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        view = memoryview(buffer)
        data = self._start.read(len(view)) or self._rest.read(len(view))
        view[: len(data)] = data
        return len(data)


def open_findings(path: Path | None, resources: ExitStack) -> tuple[str, Iterator[Finding]]:
    """What the file's places are called, and its findings. No path means standard input."""
    if path is None and sys.stdin is None:
        raise UnreadableError("it is closed")
    stream = resources.enter_context(path.open("rb")) if path else sys.stdin.buffer
    start = stream.read(_START_BYTES)
    whole = io.BufferedReader(_Resumed(start, stream))
    for magic, advice in _FOREIGN.items():
        if start.startswith(magic):
            raise UnreadableError(advice)
    for magic, read_database in _DATABASES.items():
        if start.startswith(magic):
            return "row", read_database(
                path if path and path.is_file() else _spooled(whole, resources)
            )
    return "line", _read_text(decode_lines(whole, start))


def _spooled(stream: BinaryIO, resources: ExitStack) -> Path:
    path = Path(resources.enter_context(tempfile.TemporaryDirectory())) / "deals"
    with path.open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    return path


def _head(lines: Iterator[Line]) -> list[Line]:
    """Enough lines to hold any title and the first rows, but few if they are very long."""
    head, size = [], 0
    for line in islice(lines, 2 * MAX_TITLE_LINES):
        head.append(line)
        size += len(line[1])
        if size > 2 * MAX_LINE:
            break
    return head


def _read_text(lines: Iterator[Line]) -> Iterator[Finding]:
    head: list[Line] = []
    opening: list[str] = []
    for line in islice(lines, MAX_TITLE_LINES):
        head.append(line)
        if line[1].strip() and not is_remark(line[1]):
            opening.append(line[1])
        if len(opening) == 2:
            break
    lines = chain(head, lines)
    if opening and starts_json(opening[0]):
        return read_json_lines(lines) if is_json_lines(opening) else read_json(lines)
    lines = short_lines(lines)
    head = _head(lines)
    lines = chain(head, lines)
    layout = find_layout(head)
    return read_table(lines, layout) if layout else read_plain_text(lines)
