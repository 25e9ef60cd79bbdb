"""Opens an input, tells its format by what it holds, and gives its lines or its JSON values."""

import codecs
import io
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, Generic, Literal, NamedTuple, TypeVar

from crescent_core.errors import InputError, quoted

from . import limits
from .cards import count_cards
from .json_cursor import JsonCursor
from .notes import Fault, Line, Notes, UnreadableError

Format = Literal["text", "json", "json lines", "parquet", "sqlite", "sheet"]
Reduced = TypeVar("Reduced")

_DATABASES: dict[bytes, Format] = {b"PAR1": "parquet", b"SQLite format 3\0": "sqlite"}
_ZIP, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FOREIGN = {
    b"\x1f\x8b": "this file is compressed: unpack it first",
    b"%PDF": "this is a PDF document: save it as text",
    b"{\\rtf": "this is a rich-text document: save it as plain text",
}
_START_BYTES = 1024
_MOST_OPENING_LINES = 10_000
_JSON_OPENING = re.compile(r'\s*(\{\s*(["\'}]|//|/\*|$)|\[\s*(["\[\]{]|//|/\*|$))')
_WHOLE_JSON_LINE = re.compile(r"\s*+(\{.*\}|\[.*\])[\s,]*+")
_UNDECODED = re.compile("[\udc80-\udcff]")

# Each pattern's first group opens a comment. What else it matches hides such marks.
_AT_LINE_START = re.compile(r"^\s*+(/\*|<!--)")
_IN_JSON = re.compile(r'"(?:[^"\\]++|\\.)*+"|(//|/\*|#)')
_CLOSERS = {"/*": "*/", "<!--": "-->"}
# Or the code fence that comes along with text copied from a chat. `#7` is a label.
COMMENT = re.compile(r"\s*+(#(?!\d)|//|```)")

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_NO_SHEETS = ("xl/theme/", "xl/media/", "xl/styles.xml")
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*+(?<!/)>""")
_NEEDS_QUOTES = re.compile('[\t\n\r"]')
_DAY_OF_BARE_TIMES = "1899-12-31 "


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
        if database := next((kind for key, kind in _DATABASES.items() if start.startswith(key)), 0):
            if not (path and path.is_file()):
                path = Path(resources.enter_context(tempfile.TemporaryDirectory())) / "input"
                with path.open("wb") as copy:
                    shutil.copyfileobj(whole, copy)
            yield replace(document, format=database, path=path)
        elif start.startswith((_ZIP, _OLD_WORKBOOK)):
            yield from _sheets(document, whole.read())
        else:
            yield _text_document(document, comments_apart(_lines(whole, start), _AT_LINE_START))


def require_unpacked(what: str, size: float, packed: int, limit: int) -> None:
    if size > max(limit, limits.MAX_GROWTH * packed):
        most = f"{limit:,} bytes, or {limits.MAX_GROWTH} times the size of the file"
        raise UnreadableError(f"{what} may unpack to at most {most}")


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
    candidates = [first] if first.endswith(("[", "{", ",", ":")) else opening
    is_open_list = first.startswith("[") and not first.endswith("]")
    are_values = not is_open_list and any(map(_WHOLE_JSON_LINE.fullmatch, candidates))
    lines = _short_lines(chain(head, lines), limits.MAX_JSON_LINE)
    return replace(document, format="json lines" if are_values else "json", lines=lines)


def comments_apart(lines: Iterable[Line], openers: re.Pattern[str]) -> Iterator[Line]:
    """The lines without their comments, each line of which comes first, behind `//`."""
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


class JsonNode(NamedTuple, Generic[Reduced]):
    """A value that is being read. The members of an object or list must all be taken."""

    line: int
    opening: str  # `[` or `{`, and nothing for a scalar, which has a `text`.
    key: str | None  # The nearest one above it.
    is_item: bool
    members: Iterator[tuple[str, Reduced]]
    text: str = ""


def json_values(
    lines: Iterable[Line],
    format: Format,
    reduce: Callable[[JsonNode[Reduced]], Reduced],
    take_comment: Callable[[int, str], object],
) -> Iterator[Reduced | Fault]:
    """Each value of the top level, reduced from the inside out while it is read."""

    def code() -> Iterator[Line]:
        for line in comments_apart(lines, _IN_JSON):
            if COMMENT.match(line[1]):
                take_comment(*line)
            else:
                yield line

    def value(key: str | None, is_item: bool) -> Reduced:
        line, opening = cursor.line, cursor.peek()
        if opening == "{":
            members = ((own, value(own, False)) for own in cursor.members())
        elif opening == "[":
            members = (("", value(key, True)) for _ in cursor.items())
        else:
            return reduce(JsonNode(line, "", key, is_item, iter(()), cursor.scalar()))
        return reduce(JsonNode(line, opening, key, is_item, members))

    for part in zip(code(), strict=True) if format == "json lines" else [code()]:
        cursor = JsonCursor(part)
        try:
            yield from [value(None, False) for _ in cursor.documents()]
        except UnreadableError as error:
            if format == "json":
                raise
            yield Fault(error.number, str(error))  # A broken line spoils no other.


def _sheets(document: Document, content: bytes) -> Iterator[Document]:
    """As lines of tab-separated text, so that a sheet reads as any text does."""
    import fastexcel

    try:
        if content.startswith(_ZIP):
            _require_workbook_size(content)
        workbook = fastexcel.read_excel(content)
        for name in workbook.sheet_names:
            sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.width and sheet.visible != "visible":
                replace(document, sheet=name).remark(0, "passed over, as it is hidden")
            elif sheet.width:
                lines = _short_lines(_sheet_lines(*sheet.to_arrow_with_errors()))
                yield replace(document, format="sheet", lines=lines, sheet=name)
    except (fastexcel.FastExcelError, *_ZIP_ERRORS):
        cause = "this is no workbook, or one that is damaged or has a password: save it as CSV"
        raise UnreadableError(cause) from None


def _require_workbook_size(content: bytes) -> None:
    """One stray value in a sheet's last cell would otherwise ask for hundreds of gigabytes."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    size = sum(part.file_size for part in archive.infolist())
    require_unpacked("a workbook", size, len(content), limits.MAX_BYTES_AT_ONCE)
    if size > (most := limits.MAX_WORKBOOK_BYTES):
        raise UnreadableError(f"a workbook may unpack to at most {most:,} bytes")
    for part in (name for name in archive.namelist() if not name.startswith(_NO_SHEETS)):
        columns, height, filled, tail = {b"A"}, 0, 0, b""
        with archive.open(part) as stream:
            while block := stream.read(2**22):
                if cells := _FILLED_CELL.findall(tail + block):
                    letters, rows = zip(*cells, strict=True)
                    columns.update(letters)
                    height, filled = max(height, *map(int, set(rows))), filled + len(cells)
                tail = block[-200:]
        last = max((column.upper() for column in columns), key=lambda own: (len(own), own))
        width = sum((letter - 64) * 26**power for power, letter in enumerate(last[::-1]))
        most = min(limits.MAX_SHEET_CELLS, limits.MAX_EMPTY_CELLS + 11 * filled)
        if width * height > most:
            raise UnreadableError(
                f"a sheet reaches to cell {last.decode()}{height}, and may have at most "
                f"{most:,} cells, the empty ones included: delete those beyond its data"
            )


def _sheet_lines(table: Any, errors: Any) -> Iterator[Line]:
    columns = [column.to_pylist() for column in table.columns]
    for error in errors.errors if errors else []:
        row, column = error.offset_position
        columns[column][row] = "#ERROR!"
    for number, cells in enumerate(zip(*columns, strict=True), 1):
        if len(cells) == 1:
            # Text that was pasted into a single column keeps its own separators and line ends.
            yield from ((number, text) for text in (cells[0] or "").split("\n"))
        else:
            yield number, "\t".join(map(_sheet_cell, cells)).rstrip("\t")


def _sheet_cell(value: str | None) -> str:
    text = (value or "").removeprefix(_DAY_OF_BARE_TIMES)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
