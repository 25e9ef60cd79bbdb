"""Opens an input, tells its format by what it holds, and turns its bytes into text."""

import io
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, Self

from crescent_core.errors import InputError, quoted

from .limits import MAX_JSON, MAX_LINE, MAX_NESTING, MAX_TITLE_LINES
from .notes import Notes

Line = tuple[int, str]  # With its number, counted from 1.

_DATABASES = {b"PAR1": "Parquet", b"SQLi": "SQLite"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_RICH_TEXT = rb"{\rtf"
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251"]
_MAY_BE_TEXT = re.compile("text/|.*/octet-stream|$")
_STANDARD_INPUT = "standard input"
_START_BYTES = 2**26  # A long log may have its first Russian name far down.
_OPENING_BYTES = 2**16
_UNITS = {"text": "line", "JSON Lines": "line", "JSON": "item"}

# JSON is known behind a comment too, so that the comment is named as the fault.
_COMMENTS = r"(?:\s+|(?:#|//|```)[^\r\n]*|/\*(?s:.*?)\*/)*+"
_JSON = re.compile(_COMMENTS + r"""(\{\s*["'}/]|\[\s*["\[\]{/])""")
# A line that does not ask to be continued, and then one that starts another value.
_JSON_LINES = re.compile(_COMMENTS + r"[{\[][^\r\n]*[^\s\[{,:][ \t]*+[\r\n]\s*+[{\[]")
# The end of a line with one byte a letter. Read as UTF-16, such lines would pass for a title.
_NOT_UTF_16 = re.compile(rb"\n(?<=[^\0\x04]{13})(?!\0)")
# What Windows-1251 makes of UTF-8: of two Russian letters, a dash or a suit, a byte-order mark,
# an emoji, and an accent in a Latin word.
_UTF_8_AS_RUSSIAN = re.compile(
    r"[РС][^\0-~А-я][РС][^\0-~А-я]|в[Ђ™]|п»ї|рџ|Г(?<=[A-Za-z]Г)[^\0-~А-я]|Г[^\0-~А-я][a-z]"
)


@dataclass
class Document:
    """A file or a sheet. `source` is the text of JSON, a database's path, or a Polars frame."""

    name: str
    notes: Notes
    format: str = "text"
    source: Any = None
    sheet: str = ""
    encoding: str = "utf-8"

    def place(self, number: int = 0) -> str:
        return f"{self.name}, {_UNITS.get(self.format, 'row')} {number}" if number else self.name

    def remark(self, number: int, text: str) -> None:
        self.notes.remark(self.place(number), text)

    def fault(self, number: int, cause: str) -> None:
        """For a wrong row, after which reading can go on."""
        with self.notes.placed(self.place(number)):
            raise InputError(cause)

    def error(self, number: int, cause: str) -> InputError:
        """For what makes the rest of the file doubtful too, and so is never skipped."""
        return InputError(f"{self.place(number)}: {cause}")

    def _take_lines(self, numbered: Iterable[Line]) -> None:
        """Sets `lines` to those that are not empty rows, and `head` to the first of them."""
        rest = self._filled(numbered)
        self.head = [*islice(rest, 0 if self.format == "JSON Lines" else MAX_TITLE_LINES + 1)]
        self.lines: Iterator[Line] = chain(self.head, rest)

    @property
    def _longest_line(self) -> int:
        return MAX_JSON if self.format == "JSON Lines" else MAX_LINE

    def _filled(self, numbered: Iterable[Line]) -> Iterator[Line]:
        limit, number = self._longest_line, 0
        try:
            for number, line in numbered:
                line = line.rstrip("\n\x1a")  # DOS tools end a file with ^Z.
                if len(line) > limit:
                    raise self.error(number, f"the line is over the limit of {limit:,} characters")
                if line.strip(" \t,;|"):
                    yield number, line if line.isascii() else self._unmixed(number, line)
        except UnicodeDecodeError as error:
            raise self._undecodable(number + 1, error) from None

    def _undecodable(self, first_line: int, error: UnicodeDecodeError) -> InputError:
        number = first_line + error.object[: error.start].count(b"\n")
        return self.error(number, f"this is not {self.encoding} text: save the file as UTF-8")

    def _unmixed(self, first_line: int, text: str) -> str:
        """Files that were joined may differ in encoding, and have a byte-order mark each."""
        garbled = self.encoding == "cp1251" and _UTF_8_AS_RUSSIAN.search(text)
        if garbled:
            number = first_line + text.count("\n", 0, garbled.start())
            raise self.error(number, "this is UTF-8, but not all of the file is: save it as UTF-8")
        return text.lstrip("\ufeff")

    @contextmanager
    def opened(self) -> Iterator[list[Self]]:
        """The file of this name, or each shown sheet if it is a workbook."""
        try:
            with ExitStack() as resources:
                yield self._parts(resources)
        except OSError as error:
            raise self.error(0, error.strerror or str(error)) from None
        except UnicodeError as error:  # In a database, or spelled with JSON's \u.
            raise self.error(0, f"a text in the file is damaged ({error})") from None
        except RecursionError:
            raise self.error(0, f"JSON may be nested at most {MAX_NESTING} deep") from None

    def _parts(self, resources: ExitStack) -> list[Self]:
        path, is_piped = Path(self.name), self.name == _STANDARD_INPUT
        if is_piped and not sys.stdin:
            raise self.error(0, "it is closed")
        source: Any = sys.stdin.buffer if is_piped else resources.enter_context(path.open("rb"))
        stream = io.BufferedReader(source, _START_BYTES)  # A second buffer fills from a slow pipe.
        start = stream.peek()
        if start.startswith(_WORKBOOKS):
            return self._sheets(stream.read())
        if start[:4] in _DATABASES and b"\0" in start:
            if is_piped or not path.is_file():
                path = Path(resources.enter_context(TemporaryDirectory()), "input")
                with path.open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
            self.format, self.source = _DATABASES[start[:4]], path
            return [self]
        self._open_text(stream, start)
        return [self]

    def _open_text(self, stream: BinaryIO, start: bytes) -> None:
        import chardet  # Late, so that a command starts quickly.

        found = chardet.detect(
            start,
            max_bytes=_START_BYTES,
            include_encodings=_ENCODINGS,
            no_match_encoding="utf-8",
            compat_names=False,
        )
        # A start in ASCII may go on in UTF-8. A short text with a control character gets no name.
        encoding = (found["encoding"] or "utf-8").replace("ascii", "utf-8")
        if start.startswith(_RICH_TEXT) or not _MAY_BE_TEXT.match(found["mime_type"] or ""):
            cause = "this is not a text, Parquet, SQLite or workbook file"
            raise self.error(0, f"{cause}: unpack it or save it as text")
        if encoding.startswith("utf-16") and _NOT_UTF_16.search(start):
            raise self.error(0, "only a part of the file is UTF-16: save all of it as UTF-8")
        self.encoding = encoding
        opening = start[:_OPENING_BYTES].decode(encoding, "replace")
        if _JSON.match(opening):
            if not _JSON_LINES.match(opening):
                self.source, self.format = self._whole_text(stream), "JSON"
                return
            self.format = "JSON Lines"
        read_line = partial(io.TextIOWrapper(stream, encoding).readline, self._longest_line + 1)
        self._take_lines(enumerate(iter(read_line, ""), 1))

    def _whole_text(self, stream: BinaryIO) -> str:
        content = stream.read(MAX_JSON + 1)
        if len(content) > MAX_JSON:
            cause = f"a JSON document may have at most {MAX_JSON:,} bytes: use JSON Lines"
            raise self.error(0, cause)
        try:
            return self._unmixed(1, content.decode(self.encoding))
        except UnicodeDecodeError as error:
            raise self._undecodable(1, error) from None

    def _sheets(self, content: bytes) -> list[Self]:
        from .workbooks import read_sheets  # Late, so that a command starts quickly.

        sheets = []
        for title, is_shown, lines in read_sheets(self.name, content):
            place = f"{self.name}, sheet {quoted(title)}"
            sheet = replace(self, name=place, format="sheet", sheet=title)
            if is_shown:
                sheet._take_lines(lines)
                sheets.append(sheet)
            else:
                sheet.remark(0, "passed over, as it is hidden")
        return sheets


def input_name(file: str | Path) -> str:
    if not file:
        raise InputError("the name of the file is empty")
    return _STANDARD_INPUT if str(file) == "-" else str(file)
