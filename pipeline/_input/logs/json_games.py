"""Games in JSON Lines, or in the lists of a JSON document."""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any

from pydantic_core import from_json

from pipeline._input.comments import IN_JSON, comments_apart, is_comment
from pipeline._input.documents import Document
from pipeline._input.headings import heading_of
from pipeline._input.json_cursor import JsonCursor
from pipeline._input.limits import MAX_LINE
from pipeline._input.lines import Line
from pipeline._input.notes import Fault, Remark, UnreadableError

from .fields import Fields, Game, Shape

_Object = dict[str, Any]
_LISTS_OF_GAMES = ("games", "results", "log", "rows", "data", "items", "records", "plays")


def json_games(document: Document, fields: Fields) -> Iterator[Game | Fault | Remark]:
    @lru_cache(maxsize=256)
    def reader(keys: tuple[str, ...]) -> tuple[Shape, Callable[[_Object], Any]] | str:
        try:
            columns = fields.require(keys)
        except UnreadableError as error:
            return str(error)
        return (*columns.items(),), itemgetter(*columns.values())

    def game(number: int, found: _Object) -> Game | Fault:
        if dict in map(type, found.values()):
            found = _flattened(found)
        known = reader(tuple(found))
        if isinstance(known, str):
            return Fault(number, known)
        return known[0], (number, *known[1](found))

    if document.format == "json":
        yield from (game(*item) for item in _objects(document.lines))
        return
    for line in document.lines:
        # The cursor takes comments and says what is wrong, but is twenty times slower.
        quick = _plain_object(line[1])
        if quick and isinstance(found := game(line[0], quick), tuple):
            yield found
            continue
        try:
            yield from (game(*item) for item in _objects([line]))
        except UnreadableError as error:
            yield Fault(line[0], str(error))


def _plain_object(text: str) -> _Object | None:
    try:
        value = from_json(text) if len(text) < MAX_LINE else None
    except ValueError:
        return None
    return value if type(value) is dict else None


def _flattened(found: _Object) -> _Object:
    """{"deal": {"id": 7}} gives "deal.id", and "id" too unless that is taken."""
    flat = {key: value for key, value in found.items() if not isinstance(value, dict)}
    for key, value in found.items():
        if isinstance(value, dict):
            inner = _flattened(value)
            flat = inner | {f"{key}.{name}": item for name, item in inner.items()} | flat
    return flat


def _objects(lines: Iterable[Line]) -> Iterator[tuple[int, _Object]]:
    apart = comments_apart(lines, IN_JSON)
    cursor = JsonCursor(line for line in apart if not is_comment(line[1]))
    for _ in cursor.documents():
        yield from _listed(cursor)


def _listed(cursor: JsonCursor) -> Iterator[tuple[int, _Object]]:
    """The next value as games: itself, or those in its list."""
    line = cursor.line
    if cursor.peek() == "[":
        for _ in cursor.items():
            yield from _listed(cursor)
    elif cursor.peek() != "{":
        cursor.scalar()
        yield line, {}
    elif (found := (yield from _members(cursor))) is not None:
        yield line, found


def _members(cursor: JsonCursor) -> Generator[tuple[int, _Object], None, _Object | None]:
    """Returns the object, unless it only wraps a list of games."""
    found: _Object = {}
    wraps = False
    for key in cursor.members():
        if cursor.peek() == "[" and heading_of(key) in _LISTS_OF_GAMES:
            wraps = True
            yield from _listed(cursor)
        elif cursor.peek() == "{":
            found[key] = yield from _members(cursor)
            wraps = wraps or found[key] is None
        else:
            found[key] = _skipped(cursor)
    return None if wraps else found


def _skipped(cursor: JsonCursor) -> str:
    """A scalar's text; nothing for a list, which no field can be."""
    if cursor.peek() not in ("[", "{"):
        return cursor.scalar()
    for _ in cursor.items() if cursor.peek() == "[" else cursor.members():
        _skipped(cursor)
    return ""
