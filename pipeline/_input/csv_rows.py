"""The cells of CSV and its kin."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence

from .headings import heading_of
from .lines import Line
from .notes import Fault, UnreadableError

SEPARATORS = ",;\t|"
Cells = tuple[int, list[str]]
"""A row of a table, with the number of the line on which it starts."""

_TOTALS = ("total", "totals", "grandtotal", "sum", "итого", "всего")


def split_rows(
    lines: Iterable[Line], separator: str, is_prose: Callable[[Line], bool]
) -> Iterator[Cells]:
    """`is_prose` picks the lines between rows that are none, so that their quotes open no cell."""
    numbers: list[int] = []

    def texts() -> Iterator[str]:
        for line in lines:
            if numbers or not is_prose(line):
                numbers.append(line[0])
                yield line[1] + "\n"

    try:
        for cells in csv.reader(texts(), delimiter=separator, skipinitialspace=True):
            yield numbers[0], cells
            numbers.clear()
    except csv.Error:
        raise UnreadableError("a quote opens here and is never closed", numbers[0]) from None


def rows_if_one_a_line(texts: Sequence[str], separator: str) -> list[list[str]]:
    """What `split_rows` would give, but many times faster; nothing if a row has several lines."""
    try:
        # The line at the end is swallowed by a quote that the last text leaves open.
        rows = [*csv.reader([*texts, "end"], delimiter=separator, skipinitialspace=True)]
    except csv.Error:
        return []
    return rows[:-1] if len(rows) > len(texts) else []


def rows_of_lines(head: list[Line], separator: str) -> Iterator[Cells]:
    """Each line as a row by itself, for the search of a header among titles."""
    for line in head:
        try:
            yield from split_rows([line], separator, lambda _: False)
        except UnreadableError:
            continue


def is_blank(cells: list[str]) -> bool:
    return not any(map(str.isalnum, "".join(cells)))


def is_total(cells: list[str]) -> bool:
    return heading_of(next((cell for cell in cells if cell.strip()), "")) in _TOTALS


def surplus_fault(row: Cells, width: int, separator: str) -> Fault | None:
    number, cells = row
    if not any(cell.strip() for cell in cells[width:]):
        return None
    return Fault(
        number,
        f"the row has {len(cells)} cells and the header {width}: "
        f"put quotes around a cell that holds {separator!r}",
    )


def open_quote(number: int) -> UnreadableError:
    return UnreadableError("a quote opens here and is not closed in its row", number)
