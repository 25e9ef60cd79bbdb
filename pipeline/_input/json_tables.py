"""JSON as a table. A row is an object at any depth, with what the objects around it say."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from crescent_core.errors import quoted

from .documents import Document, Line, decoded
from .limits import MAX_JSON, MAX_NESTING
from .tables import LIKE_LIMIT, Cells, Frame, Row, Table, columns_called, lots

SEVERAL = "several values"
"""Stands for a cell that two inner objects of a row give differently."""

_COMMENT_LINE = re.compile(r"(?m)^[ \t]*+(#|//|```).*")
_VALUE_START = re.compile(r"[^\s\ufeff\x1a]")


def _without_repeats(members: list[tuple[str, Any]]) -> Cells:
    """Of two members with one key, JSON's readers silently drop the first."""
    found: Cells = {}
    for key, value in members:
        if found.setdefault(key, value) != value:
            raise ValueError(f"an object has the key {quoted(key)} twice")
    return found


# Numbers stay text, so that a name such as 1.50 is kept.
STRICT = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_without_repeats
)


def json_frames(
    table: Table, parse_line: Callable[[str], Any], rewrite: Callable[[Any], Any]
) -> Iterator[Frame]:
    """Each value goes through `rewrite` before rows are sought in it."""
    document = table.document

    def rows_of(value: Any) -> list[Cells]:
        rows, cells = _walk(table, rewrite(value), 0)
        return rows or [cells]

    def by_lines(lines: list[Line]) -> Iterator[Row]:
        for number, text in lines:
            if _COMMENT_LINE.match(text):
                table.take_prose(number, text)
                continue
            try:
                value = parse_line(text)
            except ValueError as error:
                document.fault(number, f"broken JSON: {error}")
                continue
            is_flat = text.rfind("{") == 0 and "[" not in text
            for row in [value] if is_flat else rows_of(value):
                yield number, row

    def frames_of(numbered: Iterable[Row]) -> Iterator[Frame]:
        for lot in lots(numbered, table.rows_at_once):
            numbers, rows = zip(*lot, strict=True)
            names = dict.fromkeys(chain(*rows))
            picked = table.pick(numbers[0], names)
            keys.update(names)
            yield numbers, {name: [row.get(name) for row in rows] for name in picked}

    keys: Cells = {}  # Those of all rows so far.
    try:
        if document.format == "JSON":
            yield from frames_of(enumerate(chain.from_iterable(map(rows_of, _values(document))), 1))
            return
        for lines in lots(document.lines, table.rows_at_once):
            frame = keys and table.regular_rows(lines, keys, "")
            yield from [frame] if frame else frames_of(by_lines(lines))
    except RecursionError:
        raise document.error(0, f"JSON may be nested at most {MAX_NESTING} deep") from None


def _values(document: Document) -> Iterator[Any]:
    """The value of a document, or several in a row, as `jq` prints them."""
    text = document.source.read(MAX_JSON + 1)
    if len(text) > MAX_JSON:
        cause = f"a JSON document may have at most {MAX_JSON:,} characters: use JSON Lines"
        raise document.error(0, cause)
    text, end = _COMMENT_LINE.sub("", decoded(text)), 0
    while start := _VALUE_START.search(text, end):
        try:
            value, end = STRICT.raw_decode(text, start.start())
        except ValueError as error:
            cause = f"broken JSON (it may have no comments, and no comma too many): {error}"
            raise document.error(0, cause) from None
        yield value


def _walk(table: Table, value: Any, depth: int) -> tuple[list[Cells], Cells]:
    """The rows in a value, or else an object's cells."""
    if depth > MAX_NESTING:
        raise RecursionError
    if isinstance(value, dict):
        return _walk_object(table, value, depth)
    items = [_walk(table, item, depth + 1) for item in value] if isinstance(value, list) else []
    # In a list of rows, every item must be one. Any other list is some other data.
    if depth == 0 or any(rows for rows, _ in items):
        return [row for rows, cells in items for row in rows or [cells]], {}
    return [], {}


def _walk_object(table: Table, value: Cells, depth: int) -> tuple[list[Cells], Cells]:
    """{"deal": {"id": 7}} has the cell "deal.id", and "id" too unless that is taken."""
    around = f"\0{99 - depth}"  # The further out an object lies, the less its cells count.
    rows, cells, inner = [], {}, dict[str, Any]()
    for key, member in value.items():
        if not isinstance(member, dict | list):
            cells[key] = member
            continue
        found, said = _walk(table, member, depth + 1)
        # A key may be the level of its rows, and the name of a single one.
        name = key if len(found) == 1 and isinstance(member, dict) else ""
        rows += [row | {"pack" + around: key, "key" + around: name} for row in found]
        if isinstance(member, list) and not found:
            cells[f"{key}[]"] = member
        for name, text in said.items():
            cells[f"{key[:40]}.{name}"] = text
            if not table.other_matters.search(key) and inner.setdefault(name, text) != text:
                inner[name] = SEVERAL
    cells = inner | cells
    if rows:
        shared = [*cells]
        if len(rows) > 1:
            shared = [*columns_called(table.shared, *cells), *filter(LIKE_LIMIT.match, cells)]
            around += "+"  # A row's own key names it better than a name that it shares.
        inherited = {name + around: cells[name] for name in shared}
        rows = [row | inherited for row in rows]
    # Among games that have keys of their own, one that lacks a field must not be passed over.
    is_incomplete = rows and len(table.missing(cells)) == 1 < len(table.needed)
    if is_incomplete or table.is_row(cells):
        return [cells, *rows], {}
    return rows, {} if rows else cells
