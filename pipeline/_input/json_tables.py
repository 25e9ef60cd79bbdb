"""JSON as a table. A row is an object at any depth, with what the objects around it say."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from crescent_core.errors import quoted

from .documents import Line
from .limits import MAX_NESTING
from .tables import LIKE_LIMIT, Cells, Row, Table, columns_called, heading_of

SEVERAL = "several values"
"""Stands for a cell that two inner objects of a row give differently."""

# Or the code fence of a chat, or the ^Z with which DOS tools end a file.
_COMMENT_LINE = re.compile(r"(?<![^\r\n])[ \t]*+(#|//|```)[^\r\n]*|\x1a\s*$")
_CONTAINERS = {dict, list}
_BROKEN = (
    "broken JSON. It must be one value, or one in each line, with no comments and no comma "
    "too many: {}"
)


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


def json_rows(table: Table, lines: Iterable[Line], parse: Callable[[str], Any]) -> Iterator[Row]:
    """The rows in these lines of JSON Lines. A broken line is one wrong row."""
    for number, text in lines:
        if _COMMENT_LINE.match(text):
            table.take_prose(number, text)
            continue
        try:
            value = parse(text)
        except ValueError as error:
            table.fault(number, _BROKEN.format(error))
            continue
        for row in _rows_in(table, value):
            yield number, row


def document_rows(table: Table, parse: Callable[[str], Any]) -> Iterator[Row]:
    """The rows of a whole JSON document, by their number among its items."""
    try:
        value = parse(_COMMENT_LINE.sub("", table.source))
    except ValueError as error:
        raise table.error(0, _BROKEN.format(error)) from None
    return enumerate(_rows_in(table, value), 1)


def _rows_in(table: Table, value: Any) -> list[Cells]:
    if isinstance(value, dict) and _CONTAINERS.isdisjoint(map(type, value.values())):
        return [value]  # As most lines of a long log are, which the walk would slow down.
    rows, cells = _walk(table, value, 0)
    return rows or [cells]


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
        if type(member) not in _CONTAINERS:
            cells[key] = member
            continue
        found, said = _walk(table, member, depth + 1)
        if found:  # A key may be the level of its rows, and the name of a single one.
            name = key if len(found) == 1 and isinstance(member, dict) else ""
            rows += [row | {"pack" + around: key, "key" + around: name} for row in found]
        elif isinstance(member, list):
            cells[f"{key}[]"] = member
        # A limit that is wrapped in an object of an unknown kind must not be taken for none.
        if heading_of(key) == "redeals" and said.keys() - {"used"}:
            cells[key + around] = member
        for name, text in said.items():
            cells[f"{key[:40]}.{name}"] = text
            if not table.other_matters.search(key) and inner.setdefault(name, text) != text:
                inner[name] = SEVERAL
    cells = inner | cells
    if not rows:
        return ([cells], {}) if depth and table.is_row(cells) else ([], cells)
    shared = [*cells]
    if len(rows) > 1:
        shared = [*columns_called(table.shared, *cells), *filter(LIKE_LIMIT.match, cells)]
        around += "+"  # A row's own key names it better than a name that it shares.
    inherited = {name + around: cells[name] for name in shared}
    rows = [row | inherited for row in rows]
    # Among games that have keys of their own, one that lacks a field must not be passed over.
    is_incomplete = len(table.missing(cells)) == 1 < len(table.needed)
    return [cells, *rows] if is_incomplete or table.is_row(cells) else rows, {}
