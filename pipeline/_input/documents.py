"""Opens an input, tells its format by what it holds, and gives its lines."""

import codecs
import io
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, Literal

from crescent_core.errors import InputError, quoted

from . import limits
from .cards import count_cards
from .notes import Line, Notes, UnreadableError

Format = Literal["text", "json", "json lines", "parquet", "sqlite", "sheet"]

_DATABASES: dict[bytes, Format] = {b"PAR1": "parquet", b"SQLite format 3\0": "sqlite"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FOREIGN = {
    b"\x1f\x8b": "this file is compressed: unpack it first",
    b"%PDF": "this is a PDF document: save it as text",
    b"{\\rtf": "this is a rich-text document: save it as plain text",
}
_START_BYTES = 1024
_MOST_OPENING_LINES = 10_000
_JSON_OPENING = re.compile(r'\s*(\{\s*(["\'}]|//|/\*|$)|\[\s*(["\[\]{]|//|/\*|$))')
JSON_STRING = r'"(?:[^"\\]++|\\.)*+"'
_UNDECODED = re.compile("[\udc80-\udcff]")

_AT_LINE_START = re.compile(r"^\s*+(/\*|<!--)")
_CLOSERS = {"/*": "*/", "<!--": "-->"}
# Or the code fence that comes along with text copied from a chat. `#7` is a label.
COMMENT = re.compile(r"\s*+(#(?!\d)|//|```)")


@dataclass
class Document:
    """A file, or one sheet of a workbook. A database has a `path`, all others have `lines`."""

    name: str
    notes: Notes
    format: Format = "text"
    lines: Iterator[Line] = field(default_factory=chain)
    path: Path = Path()
    sheet: str = ""

    def place(self, number: int = 0) -> str:
        unit = "line" if self.format in ("text", "json", "json lines") else "row"
        sheet = f", sheet {quoted(self.sheet)}" if self.sheet else ""
        return self.name + sheet + (f", {unit} {number}" if number else "")

    def remark(self, number: int, text: str) -> None:
        self.notes.remark(self.place(number), text)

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


def open_documents(file: str | Path, notes: Notes) -> Iterator[Document]:
    """`-` is standard input. Read each document before asking for the next."""
    document = Document(input_name(file), notes)
    with document.placed_errors(), ExitStack() as resources:
        path = None if str(file) == "-" else Path(file)
        if path is None and (sys.stdin is None or sys.stdin.closed):
            raise UnreadableError("it is closed")
        source: Any = resources.enter_context(path.open("rb")) if path else sys.stdin.buffer
        whole = io.BufferedReader(source, 2**16)  # A second buffer fills up even from a slow pipe.
        start = whole.peek()[:_START_BYTES]
        for magic, advice in _FOREIGN.items():
            if start.startswith(magic):
                raise UnreadableError(advice)
        if kinds := [kind for magic, kind in _DATABASES.items() if start.startswith(magic)]:
            if not (path and path.is_file()):
                path = Path(resources.enter_context(tempfile.TemporaryDirectory())) / "input"
                with path.open("wb") as copy:
                    shutil.copyfileobj(whole, copy)
            yield replace(document, format=kinds[0], path=path)
        elif start.startswith(_WORKBOOKS):
            yield from _sheets(document, whole.read())
        else:
            yield _text_document(document, comments_apart(_lines(whole, start), _AT_LINE_START))


def _lines(stream: IO[bytes], start: bytes) -> Iterator[Line]:
    text = io.TextIOWrapper(stream, _encoding(start), errors="surrogateescape")
    read_line = partial(text.readline, limits.MAX_JSON_LINE + 1)  # Enough to refuse a longer one.
    try:
        for number, line in enumerate(iter(read_line, ""), 1):
            if not line.isascii():
                if _UNDECODED.search(line):
                    line = re.sub("[A-Za-z0-9\x80-\U0010ffff]+", _windows_word, line)
                line = line.lstrip("\ufeff")  # Joined files have a byte-order mark in the middle.
            yield number, line.rstrip("\n\x1a\0")  # DOS tools end a file with ^Z.
    except UnicodeError:
        raise UnreadableError(f"the {text.encoding.upper()} text is damaged or cut short") from None


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Without a mark, UTF-16 shows by its zero bytes, which all fall on one side of the pairs.
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if even + odd <= len(start) // 16:
        return "utf-8"
    if min(even, odd) > max(even, odd) // 8:
        raise UnreadableError("this is not a text, Parquet, SQLite or workbook file")
    return "utf-16-be" if even > odd else "utf-16-le"


def _windows_word(match: re.Match[str]) -> str:
    """Windows-1251, but for a word like "Café": only cards mix Latin and Cyrillic letters."""
    word = match[0].encode(errors="surrogateescape")
    russian = word.decode("cp1251", errors="replace")
    is_western = re.search(b"[A-Za-z]", word) and not count_cards(russian)
    return word.decode("cp1252", errors="replace") if is_western else russian


def _short_lines(lines: Iterable[Line], limit: int = limits.MAX_LINE) -> Iterator[Line]:
    for line in lines:
        if len(line[1]) > limit:
            raise UnreadableError(f"the line is over the limit of {limit:,} characters", line[0])
        yield line


def _text_document(document: Document, lines: Iterator[Line]) -> Document:
    head: list[Line] = []
    opening: list[str] = []
    for line in lines:
        head.append(line)
        if line[1].strip() and not COMMENT.match(line[1]) and not line[1].startswith("#"):
            opening.append(line[1].strip())
        if len(opening) == 2 or len(head) == _MOST_OPENING_LINES:
            break
    if not opening or not _JSON_OPENING.match(first := opening[0]):
        return replace(document, lines=_short_lines(chain(head, lines)))
    # In JSON Lines the first line, or the second after a broken first, is a value by itself.
    goes_on = first.startswith("[") or first.endswith(("[", "{", ",", ":"))
    are_values = any(map(_is_whole_value, opening[: 1 if goes_on else 2]))
    lines = _short_lines(chain(head, lines), limits.MAX_JSON_LINE)
    return replace(document, format="json lines" if are_values else "json", lines=lines)


def _is_whole_value(line: str) -> bool:
    code = re.sub(JSON_STRING, "", line).rstrip(", \t")
    is_closed = code.count("{") + code.count("[") <= code.count("}") + code.count("]")
    return is_closed and code[:1] + code[-1:] in ("{}", "[]")


def comments_apart(lines: Iterable[Line], openers: re.Pattern[str]) -> Iterator[Line]:
    """The lines without their comments, each line of which comes first, behind `//`.

    The first group of `openers` opens a comment. What else it matches hides such marks.
    """
    following = iter(lines)
    for line in following:
        number, text = line
        may_hold_one = "/*" in text or "//" in text or "#" in text or "<!--" in text
        if not may_hold_one or COMMENT.match(text):
            yield line
            continue
        kept, start = [], 0
        while opener := next((found for found in openers.finditer(text, start) if found[1]), None):
            kept.append(text[start : opener.start(1)])
            opened, start, closer = number, opener.end(), _CLOSERS.get(opener[1], "")
            while closer and text.find(closer, start) < 0:
                yield number, f"// {text[start:]}"
                (number, text), start = next(following, (0, "")), 0
                if not number:
                    raise UnreadableError("a comment opens here and is never closed", opened)
            end = text.find(closer, start) if closer else len(text)
            yield number, f"// {text[start:end]}"
            start = end + len(closer)
        yield line[0] if "".join(kept).strip() else number, " ".join([*kept, text[start:]])


def _sheets(workbook: Document, content: bytes) -> Iterator[Document]:
    from .workbooks import read_sheets

    for name, is_shown, lines in read_sheets(content):
        sheet = replace(workbook, format="sheet", lines=_short_lines(lines), sheet=name)
        if is_shown:
            yield sheet
        else:
            sheet.remark(0, "passed over, as it is hidden")
