"""Any table as frames of text with a column of line numbers, for deals and logs alike.

Polars and PyArrow are loaded late: a list of boards is asked for its header, and needs neither.
"""

import csv
import json
import re
import sqlite3
import time
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from itertools import chain, islice, product
from operator import length_hint
from typing import TYPE_CHECKING, Any, NamedTuple

from crescent_core.errors import quoted

from . import limits
from .cards import count_cards
from .documents import Document
from .limits import require_unpacked
from .notes import Line, UnreadableError, listed

if TYPE_CHECKING:
    from polars import DataFrame

Row = tuple[int, list[str]]
LINE, FAULT = "\0", "\0\0"  # Like no heading of a user's.
LOT = 1_000  # Rows are read so many at a time, and one by one only where a lot is irregular.
_EMPTY_CELLS = (
    ",\\N,NULL,null,Null,None,NaN,nan,NaT,undefined,NA,N/A,n/a,#N/A,#Н/Д,<NA>,<nil>,<null>,<NULL>,"
    "[null],[NULL],(null),(NULL),(none),(not set),(empty),(blank),(unknown),(не задано),(пусто)"
)
NOTHING = frozenset(_EMPTY_CELLS.split(","))
_COUNTED = "total|count|(total )?rows|всего|итого|строк"
ROW_COUNT = re.compile(rf"(?i)\W*(\d[\d ,]* (row|record|строк|запис)|({_COUNTED}): *\d)[^/]*")
_TOTALS = ("total", "totals", "grandtotal", "sum", "итого", "всего")
_BACKSLASHES = 'a backslash escapes nothing here, so quote the cell and write \\" in it as ""'
_PARQUET_BYTES = 16_000_000


class Header(NamedTuple):
    """The rows start below `line`. `sample` is the first of them that holds a deal, if any."""

    separator: str
    line: int
    names: list[str]
    sample: list[str]
    is_written: bool = True


@lru_cache(maxsize=1024)
def heading_of(text: str) -> str:
    """A column name or key without case, spaces and punctuation."""
    return re.sub(r"[^\w#]|_", "", unicodedata.normalize("NFKC", text).casefold())


def is_blank(cells: Iterable[str]) -> bool:
    return not any(map(str.isalnum, "".join(cells)))


class Table(ABC):
    """A document as a table. A subclass says what its rows are: deals, or games."""

    noun: str
    lack: str  # What is said of a row without its deal.
    most_rows: int
    comment: re.Pattern[str]

    def __init__(self, document: Document) -> None:
        self.document = document
        self.header = None if document.format not in ("text", "sheet") else self._find_header()

    @abstractmethod
    def holds(self, text: str) -> bool:
        """Whether a text holds a deal: its board, or its id."""

    @abstractmethod
    def headers(self, rows: Iterator[Row], separator: str) -> Iterable[Header]:
        """What might be the header of a table that starts with these rows."""

    @abstractmethod
    def fitness(self, header: Header) -> tuple[int, ...]: ...

    @abstractmethod
    def columns(self, names: list[str], sample: list[str]) -> dict[str, int]:
        """The columns to read with their places, the deal's first; or `UnreadableError`."""

    @abstractmethod
    def take_prose(self, number: int, text: str) -> None:
        """A comment, or a line above the header."""

    def frames(self) -> Iterator["DataFrame"]:
        """Of `LINE`, the chosen columns and, if some row cannot be read, its `FAULT`."""
        if self.document.format in ("parquet", "sqlite"):
            return (_parquet_frames if self.document.format == "parquet" else _sqlite_frames)(self)
        if self.header is None:
            raise UnreadableError(f"it holds no {self.noun}")
        return _TextRows(self, self.header).frames()

    def require_size(self, rows: int, unpacked: float = 0, packed: int = 0) -> None:
        if rows > self.most_rows:
            raise UnreadableError(f"an input may hold at most {self.most_rows:,} {self.noun}")
        require_unpacked("the columns that are read", unpacked, packed, limits.MAX_TABLE_BYTES)

    def _find_header(self) -> Header | None:
        head, size = [], 0
        for line in islice(self.document.lines, 2 * limits.MAX_TITLE_LINES):
            head.append(line)
            if (size := size + len(line[1])) > 2 * limits.MAX_LINE:
                break
        self.document.lines = chain(head, self.document.lines)

        def misleads(_: int, text: str) -> bool:
            """A header may start with #, so only some comments are left out."""
            return bool(self.comment.match(text) and (text.count('"') % 2 or self.holds(text)))

        def rows(parts: list[list[Line]], mark: str) -> Iterator[Row]:
            for part in parts:
                with suppress(UnreadableError):
                    yield from (row for row in _split(part, mark, misleads) if not is_blank(row[1]))

        # A quote may hold a cell of several lines together, or be a stray one in a title.
        readings = product([[head], [[line] for line in head]], ",;\t|")
        found = (self.headers(rows(parts, mark), mark) for parts, mark in readings)
        return max(chain(*found), key=self.fitness, default=None)


def frame_of(numbers: Sequence[int], columns: Mapping[str, Sequence[Any]]) -> "DataFrame":
    import polars as pl

    series = [pl.Series(LINE, numbers, pl.Int64)]
    for name, values in columns.items():
        if not (types := set(map(type, values))) <= {str, type(None)}:
            values = [*map(str if types <= {str, int, bool} else _cell_text, values)]
        try:
            series.append(pl.Series(name, values, pl.String))
        except UnicodeError:  # JSON can spell half a character.
            whole = [text and text.encode(errors="backslashreplace").decode() for text in values]
            series.append(pl.Series(name, whole))
    return pl.DataFrame(series)


def _cell_text(value: object) -> str | None:
    match value:
        case bytes():
            return value.decode(errors="backslashreplace")
        case float() if value.is_integer():
            # Data frames turn a column of whole numbers into floats as soon as one is missing.
            return str(int(value))
        case list() | dict():
            return json.dumps(value, default=str, ensure_ascii=False)
    return None if value is None else str(value)


def _split(lines: Iterable[Line], mark: str, is_prose: Callable[[int, str], bool]) -> Iterator[Row]:
    """`is_prose` picks the lines between rows that are none, so that their quotes open no cell."""
    own: list[Line] = []

    def texts() -> Iterator[str]:
        for line in lines:
            if own or not is_prose(*line):
                own.append(line)
                yield line[1] + "\n"

    try:
        for cells in csv.reader(texts(), delimiter=mark, skipinitialspace=True):
            yield own[0][0], cells
            own.clear()
    except csv.Error:
        raise _open_quote(*own[0]) from None


def _open_quote(number: int, text: str) -> UnreadableError:
    cause = "a quote opens here and is not closed in its row"
    return UnreadableError(f"{cause}: {_BACKSLASHES}" if '\\"' in text else cause, number)


class _TextRows:
    """The rows of CSV and its kin."""

    def __init__(self, table: Table, header: Header) -> None:
        self._table, self._header, self._mark = table, header, header.separator
        self._headings = [*map(heading_of, header.names)]
        try:
            self._places = table.columns(header.names, header.sample)
        except UnreadableError as error:
            raise UnreadableError(str(error), header.line) from None
        self._key = next(iter(self._places.values()))
        self._row_start = ""

    def frames(self) -> Iterator["DataFrame"]:
        lines, width = self._table.document.lines, len(self._headings)
        while lot := [*islice(lines, LOT)]:
            numbers, texts = zip(*lot, strict=True)
            if numbers[0] > self._header.line and (cells := self._regular_cells(texts)):
                yield frame_of(numbers, {own: cells[at::width] for own, at in self._places.items()})
                continue
            rows, unread = [], iter(lot)
            # The last row may go on in a quoted cell, into the lines that follow.
            for number, cells in _split(chain(unread, lines), self._mark, self._is_prose):
                written, cells = len(cells), cells + [""] * (width - len(cells))
                if fault := self._fault(number, cells, written):
                    rows.append([number, fault, *[None] * len(self._places)])
                elif not self._is_furniture(number, cells):
                    rows.append([number, None, *(cells[at] for at in self._places.values())])
                if not length_hint(unread):
                    break
            if rows:
                numbers, faults, *columns = zip(*rows, strict=True)
                named = dict(zip(self._places, columns, strict=True))
                yield frame_of(numbers, named | ({FAULT: faults} if any(faults) else {}))

    def _regular_cells(self, texts: Sequence[str]) -> list[str]:
        """If each line is one whole row with a deal, which needs no closer look."""
        mark, width, whole = self._mark, len(self._headings), self._mark.join(texts)
        may_have_comments = "#" in whole or "//" in whole or "```" in whole
        if may_have_comments and any(map(self._table.comment.match, texts)):
            return []
        if '"' in whole:
            rows: list[list[str]] = []
            with suppress(csv.Error):
                # The line at the end is swallowed by a quote that the last text leaves open.
                *rows, _ = csv.reader([*texts, "end"], delimiter=mark, skipinitialspace=True)
            cells, widths = [*chain(*rows)], [*map(len, rows)]
        else:
            cells, widths = whole.split(mark), [text.count(mark) + 1 for text in texts]
        keys = [*map(str.strip, cells[self._key :: width])]
        is_regular = widths == [width] * len(texts) and len({*map(len, keys)}) == 1
        return cells if is_regular and self._table.holds(keys[0]) else []

    def _is_prose(self, number: int, text: str) -> bool:
        self._row_start = text
        is_prose = number <= self._header.line or bool(self._table.comment.match(text))
        if is_prose and not (number == self._header.line and self._header.is_written):
            self._table.take_prose(number, text)
        return is_prose

    def _fault(self, number: int, cells: list[str], written: int) -> str:
        mark, width = self._mark, len(self._headings)
        # A cell may hold a grid or a note of several lines, but not the rows that follow.
        for line in (line for cell in cells if "\n" in cell for line in cell.split("\n")[1:]):
            if mark in line and any(map(self._table.holds, line.split(mark))):
                raise _open_quote(number, self._row_start)
        if not self._header.is_written:
            cells[width - 1 :] = [" ".join(cells[width - 1 :])]
        is_short = written <= self._key and self._header.is_written
        if not (is_short or "".join(cells[width:]).strip()) or self._is_furniture(number, cells):
            return ""
        if is_short:
            return f"{self._table.lack}: {quoted(self._row_start)} is no row of {width} cells"
        is_escaped = '\\"' in self._row_start or "\\" + mark in self._row_start
        advice = _BACKSLASHES if is_escaped else f"put quotes around a cell that holds {mark!r}"
        return f"the row has {len(cells)} cells and the header {width}: {advice}"

    def _is_furniture(self, number: int, cells: list[str]) -> bool:
        """A rule, the totals or the count of rows, or the header again, as in joined files."""
        if self._table.holds(cells[self._key]):
            return False
        headings = [*map(heading_of, cells)]
        if is_blank(cells) or headings[: len(self._headings)] == self._headings:
            return True
        if any(count_cards(cell) > 2 or self._table.holds(cell) for cell in cells):
            return False
        if self._headings[self._key] in filter(None, headings):
            raise UnreadableError("another header starts here, with other columns", number)
        first, *others = filter(str.strip, cells)
        return heading_of(first) in _TOTALS or bool(not others and ROW_COUNT.fullmatch(first))


def _parquet_frames(table: Table) -> Iterator["DataFrame"]:
    import polars as pl
    import pyarrow.parquet

    try:
        with table.document.path.open("rb") as stream:
            file = pyarrow.parquet.ParquetFile(stream, pre_buffer=False)
            names = file.schema_arrow.names
            columns = {name: names[at] for name, at in table.columns(names, []).items()}
            read, first = [*dict.fromkeys(columns.values())], 1
            size = _parquet_size(table, stream, file.metadata, tuple(read))
            rows = min(_PARQUET_BYTES * file.metadata.num_rows // (size + 1) + 1, 100 * LOT)
            for part in file.iter_batches(rows, columns=read, use_threads=False):
                arrays = dict(zip(part.schema.names, part.columns, strict=True))
                texts = {name: _as_text(arrays[own]) for name, own in columns.items()}
                yield pl.DataFrame({LINE: range(first, first + len(part)), **texts})
                first += len(part)
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        reason = str(error).partition("\n")[0]
        raise UnreadableError(f"the Parquet file is damaged or cut short ({reason})") from None


def _parquet_size(table: Table, stream: Any, metadata: Any, names: tuple[str, ...]) -> int:
    """The bytes that these columns unpack to, found without spelling out repeated texts."""
    from pyarrow import compute, parquet, types

    packed, size, repeating = stream.seek(0, 2), 0, set()
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        every = map(group.column, range(group.num_columns))
        chunks = [chunk for chunk in every if chunk.path_in_schema.startswith(names)]
        pages = sum(chunk.total_uncompressed_size + chunk.num_values for chunk in chunks)
        require_unpacked("a row group", pages, packed, limits.MAX_BYTES_AT_ONCE)
        size += pages
        for chunk in (chunk for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"):
            if (by_prefix := "DELTA_BYTE_ARRAY" in chunk.encodings) or chunk.has_dictionary_page:
                repeating.add((chunk.path_in_schema, by_prefix))
    table.require_size(metadata.num_rows, size, packed)
    for path, by_prefix in dict(sorted(repeating)).items():
        file = parquet.ParquetFile(stream, read_dictionary=[] if by_prefix else [path])
        for part in file.iter_batches(100 if by_prefix else 100 * LOT, columns=[path]):
            leaf = part.column(0)
            while types.is_nested(leaf.type):
                leaf = leaf.field(0) if types.is_struct(leaf.type) else leaf.values
            if types.is_dictionary(leaf.type):
                size += compute.binary_length(leaf.dictionary).take(leaf.indices).sum().as_py() or 0
            table.require_size(0, size := size + leaf.nbytes * by_prefix, packed)
    return size


def _as_text(array: Any) -> Any:
    """Through Arrow where it can: Python's own dates end in the year 9999."""
    import pyarrow

    if pyarrow.types.is_timestamp(array.type):
        array = array.cast(pyarrow.timestamp(array.type.unit))
    with suppress(pyarrow.ArrowException, ValueError):
        (text := array.cast(pyarrow.string())).validate(full=True)
        return text
    if array.type in (pyarrow.string(), pyarrow.large_string()):
        array = array.cast(pyarrow.binary())
    texts: list[str | None] = ["<value out of range>"] * len(array)
    for at, scalar in enumerate(array):
        with suppress(OverflowError, ValueError, LookupError):
            texts[at] = _cell_text(scalar.as_py())
    return pyarrow.array(texts, pyarrow.string())


def _sqlite_frames(table: Table) -> Iterator["DataFrame"]:
    uri, first = f"{table.document.path.resolve().as_uri()}?mode=ro", 1
    try:
        with closing(sqlite3.connect(uri, uri=True)) as database:
            database.text_factory = lambda data: data.decode(errors="backslashreplace")
            name, kind, columns = _sqlite_table(table, database)
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.MAX_SQLITE_VALUE)
            source, *read = ('"' + n.replace('"', '""') + '"' for n in (name, *columns.values()))
            if kind == "view":
                _try_view(table, database, source, read)
            # In the table's own order, which an index that covers these columns would change.
            rows = database.execute(f"SELECT {', '.join(read)} FROM {source} NOT INDEXED")
            while lot := rows.fetchmany(LOT):
                values = dict(zip(columns, zip(*lot, strict=True), strict=True))
                yield frame_of(range(first, first := first + len(lot)), values)
    except sqlite3.DataError:
        raise UnreadableError(f"a value has over {limits.MAX_SQLITE_VALUE:,} bytes") from None
    except (sqlite3.Error, UnicodeError) as error:
        raise UnreadableError(f"the SQLite file cannot be read ({error})") from None


def _sqlite_table(table: Table, database: sqlite3.Connection) -> tuple[str, str, dict[str, str]]:
    """The table or view that is called as its rows are, else the only table that will do."""
    fit, refusals, noun = {}, [], table.noun
    query = "SELECT name, type FROM sqlite_master WHERE type = 'table' OR type = 'view' AND "
    for name, kind in database.execute(query + "name LIKE ?", [noun]):
        own = [own for (own,) in database.execute("SELECT name FROM pragma_table_info(?)", [name])]
        try:
            fit[name] = name, kind, {key: own[at] for key, at in table.columns(own, []).items()}
        except UnreadableError as error:
            refusals.append(f"\n  in {listed([name])}, {error}")
    if not fit:
        raise UnreadableError(f"no table holds {noun}{''.join(refusals[:5])}")
    chosen, *rivals = [name for name in fit if name.lower() == noun] or fit
    if rivals:
        raise UnreadableError(f"several tables will do ({listed(fit)}): call one of them {noun}")
    if others := [name for name in fit if name != chosen]:
        table.document.remark(0, f"only the table {listed([chosen])} is read, not {listed(others)}")
    return fit[chosen]


def _try_view(table: Table, database: sqlite3.Connection, view: str, read: list[str]) -> None:
    """A view is a program, and may never end. So it is run once before any row is kept."""
    query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    (packed,) = database.execute(query).fetchone()
    deadline = time.monotonic() + (seconds := limits.MAX_VIEW_SECONDS + packed // 1_000_000)
    database.set_progress_handler(lambda: time.monotonic() > deadline, 1_000)
    sizes = " + ".join(f"total(length({name}))" for name in read)
    try:
        rows, size = database.execute(f"SELECT count(*), {sizes} FROM {view}").fetchone()
    except sqlite3.OperationalError:
        if time.monotonic() <= deadline:
            raise
        cause = f"the view takes more than its limit of {seconds:,} s: if it ends, make it a table"
        raise UnreadableError(cause) from None
    database.set_progress_handler(None, 0)
    table.require_size(rows, size, packed)
