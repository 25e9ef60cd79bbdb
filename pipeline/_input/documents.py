"""Opens an input and tells its format by what it holds, never by its name."""

import io
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, Literal

from crescent_core.errors import InputError, quoted

from .comments import AT_LINE_START, comments_apart, is_comment
from .lines import Line, decode_lines, short_lines
from .notes import UnreadableError
from .workbooks import WORKBOOK_STARTS, read_sheets

Format = Literal["text", "json", "json lines", "parquet", "sqlite", "sheet", "hidden sheet"]

_START_BYTES = 1024
_MOST_OPENING_LINES = 10_000
_DATABASES: dict[bytes, Format] = {b"PAR1": "parquet", b"SQLite format 3\0": "sqlite"}
_FOREIGN = {
    b"\x1f\x8b": "this file is compressed: unpack it first",
    b"%PDF": "this is a PDF document: save it as text",
    b"{\\rtf": "this is a rich-text document: save it as plain text",
}
_JSON_OPENING = re.compile(r'\s*(\{\s*(["\'}]|//|/\*|$)|\[\s*(["\[\]{]|//|/\*|$))')
_WHOLE_JSON_LINE = re.compile(r"\s*+(\{.*\}|\[.*\])[\s,]*+")


@dataclass(frozen=True)
class Document:
    """A file, or one sheet of a workbook. A database has a `path`, all others have `lines`."""

    name: str
    format: Format
    lines: Iterator[Line] = field(default_factory=lambda: iter(()))
    path: Path = Path()
    sheet: str = ""

    def place(self, number: int = 0) -> str:
        unit = "line" if self.format in ("text", "json", "json lines") else "row"
        sheet = f", sheet {quoted(self.sheet)}" if self.sheet else ""
        return self.name + sheet + (f", {unit} {number}" if number else "")

    @contextmanager
    def placed_errors(self) -> Iterator[None]:
        try:
            yield
        except UnreadableError as error:
            raise InputError(f"{self.place(error.number)}: {error}") from None
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror or error}") from None


def input_name(file: str | Path) -> str:
    if not file:
        raise InputError("the name of the file is empty")
    return "standard input" if str(file) == "-" else str(file)


def open_documents(file: str | Path) -> Iterator[Document]:
    """`-` is standard input. Read each document before asking for the next."""
    name = input_name(file)
    with Document(name, "text").placed_errors(), ExitStack() as resources:
        path = None if str(file) == "-" else Path(file)
        if path is None and sys.stdin is None:
            raise UnreadableError("it is closed")
        stream = resources.enter_context(path.open("rb")) if path else sys.stdin.buffer
        start = stream.read(_START_BYTES)
        whole = io.BufferedReader(_Resumed(start, stream))
        for magic, advice in _FOREIGN.items():
            if start.startswith(magic):
                raise UnreadableError(advice)
        database = next((kind for key, kind in _DATABASES.items() if start.startswith(key)), None)
        if database:
            on_disk = path if path and path.is_file() else _spooled(whole, resources)
            yield Document(name, database, path=on_disk)
        elif start.startswith(WORKBOOK_STARTS):
            for sheet, is_shown, lines in read_sheets(whole.read()):
                kind: Format = "sheet" if is_shown else "hidden sheet"
                yield Document(name, kind, short_lines(lines), sheet=sheet)
        else:
            yield _text_document(name, comments_apart(decode_lines(whole, start), AT_LINE_START))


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


def _spooled(stream: BinaryIO, resources: ExitStack) -> Path:
    path = Path(resources.enter_context(tempfile.TemporaryDirectory())) / "input"
    with path.open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    return path


def _text_document(name: str, lines: Iterator[Line]) -> Document:
    head: list[Line] = []
    opening: list[str] = []
    for line in lines:
        head.append(line)
        if line[1].strip() and not is_comment(line[1]) and not line[1].startswith("#"):
            opening.append(line[1])
        if len(opening) == 2 or len(head) == _MOST_OPENING_LINES:
            break
    lines = chain(head, lines)
    if not opening or not _JSON_OPENING.match(opening[0]):
        return Document(name, "text", short_lines(lines))
    return Document(name, "json lines" if _is_json_lines(opening) else "json", lines)


def _is_json_lines(first_lines: list[str]) -> bool:
    """Whether the first line, or the second after a broken first, is a value by itself."""
    first = first_lines[0].rstrip()
    candidates = first_lines[:1] if first.endswith(("[", "{", ",", ":")) else first_lines[:2]
    is_open_list = first.lstrip().startswith("[") and not first.endswith("]")
    return not is_open_list and any(map(_WHOLE_JSON_LINE.fullmatch, candidates))
