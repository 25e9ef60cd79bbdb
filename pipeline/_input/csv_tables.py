"""CSV and its kin: finds the header, and passes over what is no row."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from .documents import Line
from .tables import Cells, Row, Table, heading_of, holds_deal

SEPARATORS = ",;\t|"
# An empty row or a rule, totals, and the count of rows that a database prints.
FURNITURE = re.compile(
    r"""(?ix) [\s,;|+=:"'*~_.—–─═-]*+ (?: $
    | (totals?|grand\ total|sum|итого|всего) [ :"]*+ ([,;|\t]|$) (?!.*\d{4}-\d\d-\d\d)
    | \(?\d[\d ,]*+(?<=\ )(row|record|строк|запис) [^/]*$
    | (total|count|(total\ )?rows|всего|итого|строк): \ *\d [^/]*$ )"""
)
_COLUMNS_THAT_TELL = 1_000
_NO_DIGITS = re.compile(r"\D*+$")
_BACKSLASHES = 'a backslash escapes nothing here, so quote the cell and write \\" in it as ""'


class Header(NamedTuple):
    number: int
    text: str
    separator: str
    names: list[str]


def cells_of(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def find_header(table: Table) -> Header:
    """The line and the separator that give the most of the table's headings."""

    def merit(header: Header) -> tuple[int, ...]:
        names = header.names[:_COLUMNS_THAT_TELL]
        is_comment = table.comment.match(header.text)
        return -len(table.missing(names)), not is_comment, len(table.known(names)), len(names)

    candidates = [
        Header(number, text, separator, cells_of(text, separator))
        for number, text in table.head
        if not holds_deal(text)
        for separator in SEPARATORS
    ]
    return max(candidates, key=merit, default=Header(0, "", ",", []))


def distinct(names: list[str]) -> Cells:
    """An empty row. Of two columns with one name, the second counts for less."""
    row: Cells = {}
    for at, name in enumerate(names):
        row[f"{name}\0{at}" if name in row else name] = ""
    return row


def csv_rows(table: Table, header: Header, lines: Iterable[Line]) -> Iterator[Row]:
    """The rows that start in these lines. A quoted cell may go on in those that follow."""
    empty, unread = distinct(header.names), iter(lines)
    for number, text in unread:
        if _is_no_row(table, header, number, text):
            continue
        own = (line + "\n" for _, line in chain([(number, text)], unread, table.lines))
        advice = _BACKSLASHES if "\\" in text else "put quotes on both sides of such a cell"
        try:
            cells = next(csv.reader(own, delimiter=header.separator, skipinitialspace=True))
            if any(_holds_rows(header, cell) for cell in cells if "\n" in cell):
                raise csv.Error
        except csv.Error:
            cause = f"a quote opens here and is not closed in its cell: {advice}"
            raise table.error(number, cause) from None
        if "".join(cells[len(empty) :]).strip():
            table.fault(number, f"a separator in a cell makes the row too long: {advice}")
        else:
            yield number, empty | dict(zip(empty, cells, strict=False))


def _holds_rows(header: Header, cell: str) -> bool:
    """A cell may hold a grid or a note of several lines, but not the table's own rows."""
    rows = [line.split(header.separator) for line in cell.split("\n") if header.separator in line]
    return any(len(row) == len(header.names) > 2 or any(map(holds_deal, row)) for row in rows)


def _is_no_row(table: Table, header: Header, number: int, text: str) -> bool:
    is_comment = table.comment.match(text)
    if is_comment or number < header.number:
        if not is_comment and holds_deal(text):
            raise table.error(number, "this row stands above the header")
        table.take_prose(number, text)
        return True
    if text == header.text:  # Joined files have it again.
        return True
    if _NO_DIGITS.match(text):
        names = cells_of(text, header.separator)
        if [*map(heading_of, names)] == [*map(heading_of, header.names)]:
            return True
        if not table.missing(names):
            raise table.error(number, "another header starts here, with other columns")
    return bool(FURNITURE.match(text)) and not holds_deal(text)
