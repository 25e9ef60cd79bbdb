"""Opens an input, tells its format by what it holds, and turns its bytes into text."""

import io
import json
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
from typing import Any, Self

from crescent_core.errors import InputError, quoted

from .limits import MAX_JSON, MAX_LINE, MAX_NESTING, MAX_TITLE_LINES
from .notes import Notes

Line = tuple[int, str]  # With its number, counted from 1.

_DATABASES = {b"PAR1": "Parquet", b"SQLi": "SQLite"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FOREIGN = re.compile(r"\x1f|%PDF|\{\\rtf")  # Compressed, PDF and rich text.
_CONTROL_CHARACTER = re.compile("[\0-\b\x0e-\x1a]")
_STANDARD_INPUT = "standard input"
_START_BYTES = 2**16
_UNITS = {"text": "line", "JSON Lines": "line", "JSON": "item"}

# JSON is known behind a comment too, so that the comment is named as the fault.
_COMMENTS = r"(?:\s+|(?:#|//|```)[^\r\n]*|/\*(?s:.*?)\*/)*+"
_JSON = re.compile(_COMMENTS + r"""(\{\s*["'}/]|\[\s*["\[\]{/])""")
# A line that does not ask to be continued, and then one that starts another value.
_JSON_LINES = re.compile(_COMMENTS + r"[{\[][^\r\n]*[^\s\[{,:][ \t]*+[\r\n]\s*+[{\[]")
_LINE_NOT_IN_UTF_8 = re.compile("(?m)^.*[\udc80-\udcff].*")
_WESTERN_WORD = re.compile(rb"[A-Za-z][a-z][\xc0-\xff]|[\xc0-\xff][a-z][a-z]")


@dataclass
class Document:
    """A file or a sheet. `source` is a stream of text, or a database's path, or a Polars frame."""

    name: str
    notes: Notes
    format: str = "text"
    source: Any = None
    sheet: str = ""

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
        limit = self._longest_line
        for number, line in numbered:
            line = line.rstrip("\n\x1a")  # DOS tools end a file with ^Z.
            if len(line) > limit:
                raise self.error(number, f"the line is over the limit of {limit:,} characters")
            if line.strip(" \t,;|"):
                yield number, line if line.isascii() else decoded(line)

    @contextmanager
    def opened(self) -> Iterator[list[Self]]:
        """The file of this name, or each shown sheet if it is a workbook."""
        try:
            with ExitStack() as resources:
                yield self._parts(resources)
        except OSError as error:
            raise self.error(0, error.strerror or str(error)) from None
        except UnicodeError as error:
            raise self.error(0, f"the text is damaged or cut short ({error})") from None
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
        encoding = json.detect_encoding(start)  # UTF-8, UTF-16 or UTF-32, for any text.
        opening = start.decode(encoding, "replace")
        if _FOREIGN.match(opening) or len(_CONTROL_CHARACTER.findall(opening)) > len(opening) / 16:
            cause = "this is not a text, Parquet, SQLite or workbook file"
            raise self.error(0, f"{cause}: unpack it or save it as text")
        if _JSON.match(opening):
            self.format = "JSON Lines" if _JSON_LINES.match(opening) else "JSON"
        self.source = io.TextIOWrapper(stream, encoding, "surrogateescape")
        if self.format != "JSON":
            read_line = partial(self.source.readline, self._longest_line + 1)
            self._take_lines(enumerate(iter(read_line, ""), 1))
        return [self]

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


def decoded(text: str) -> str:
    """A line that is not UTF-8 is in Windows' Russian code page, or its Western one for "Café".

    The libraries that guess an encoding go by a language's letters, and cards are no language.
    They also need the whole file, since a long log may have its first Russian name at the end.
    """

    def in_code_page(line: re.Match[str]) -> str:
        raw = line[0].encode(errors="surrogateescape")
        return raw.decode("cp1252" if _WESTERN_WORD.search(raw) else "cp1251")

    # Joined files have a byte-order mark in the middle.
    return _LINE_NOT_IN_UTF_8.sub(in_code_page, text.lstrip("\ufeff"))
