"""Games in JSON Lines, or in the lists of a JSON document."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

from pydantic_core import from_json

from pipeline._input.comments import IN_JSON, comments_apart, is_comment
from pipeline._input.documents import Document
from pipeline._input.json_cursor import JsonCursor
from pipeline._input.limits import MAX_LINE
from pipeline._input.lines import Line
from pipeline._input.notes import Fault, UnreadableError

from .fields import LOT, NEEDED, Fields, Lot, Shape

_Object = dict[str, Any]
_Numbered = tuple[int, _Object]


def json_games(document: Document, fields: Fields) -> Iterator[Lot | Fault]:
    reader = _Reader(fields)
    if document.format == "json":
        yield from reader.by_cursor(document.lines)
        return
    lines = (line for line in document.lines if line[1])
    while some := [*islice(lines, LOT)]:
        yield from reader.by_lines(some)


class _Reader:
    def __init__(self, fields: Fields) -> None:
        self._fields = fields
        self._shape_of = lru_cache(maxsize=256)(self._shape)
        self._is_game = lru_cache(maxsize=256)(self._has_fields)
        self._limit_among = lru_cache(maxsize=256)(self._limit_column)

    def by_lines(self, lines: list[Line]) -> Iterator[Lot | Fault]:
        numbers, texts = zip(*lines, strict=True)
        lots = [*self._lots(numbers, _plain_objects(texts))]
        if lots and all(isinstance(lot, Lot) for lot in lots):
            yield from lots
        elif len(lines) > 1:
            yield from self.by_lines(lines[: len(lines) // 2])
            yield from self.by_lines(lines[len(lines) // 2 :])
        else:
            try:
                yield from self.by_cursor(lines)
            except UnreadableError as error:
                yield Fault(numbers[0], str(error))

    def by_cursor(self, lines: Iterable[Line]) -> Iterator[Lot | Fault]:
        """It takes comments and lists and says what is wrong, but is many times slower."""
        apart = comments_apart(lines, IN_JSON)
        cursor = JsonCursor(line for line in apart if not is_comment(line[1]))
        for _ in cursor.documents():
            for number, found in self._objects(cursor):
                yield from self._lots([number], [found])

    def _lots(self, numbers: Sequence[int], objects: Iterable[_Object]) -> Iterator[Lot | Fault]:
        for keys, run in groupby(objects, key=tuple):
            alike = [*run]
            own, numbers = numbers[: len(alike)], numbers[len(alike) :]
            if dict in map(type, alike[0].values()):
                yield from self._lots(own, map(_flattened, alike))
                continue
            try:
                shape = self._shape_of(keys)
            except UnreadableError as error:
                yield from (Fault(number, str(error)) for number in own)
            else:
                yield Lot(shape, own, [[*map(itemgetter(key), alike)] for _, key in shape])

    def _objects(self, cursor: JsonCursor) -> Iterator[_Numbered]:
        """What should be games in the next value: itself, or the items of its lists."""
        line = cursor.line
        if cursor.peek() == "[":
            for _ in cursor.items():
                yield from self._objects(cursor)
        elif cursor.peek() != "{":
            cursor.scalar()
            yield line, {}
        elif (found := (yield from self._members(cursor))) is not None:
            yield line, found

    def _members(self, cursor: JsonCursor) -> Generator[_Numbered, None, _Object | None]:
        """Returns the object, unless it wraps a list that starts with something like a game."""
        found: _Object = {}
        wraps = False
        for key in cursor.members():
            if cursor.peek() == "[":
                of_games = None
                for item in self._objects(cursor):
                    if of_games is None:
                        of_games = self._is_game(tuple(_flattened(item[1])))
                    if of_games:
                        wraps = True
                        yield item[0], self._with_limit(item[1], found)
            elif cursor.peek() == "{":
                found[key] = yield from self._members(cursor)
                wraps = wraps or found[key] is None
            else:
                found[key] = cursor.scalar()
        return None if wraps else found

    def _with_limit(self, game: _Object, outer: _Object) -> _Object:
        """A limit that stands above the list holds for each game that has none of its own."""
        around = _flattened(outer)
        column = self._limit_among(tuple(around))
        if column is None or self._limit_among(tuple(_flattened(game))):
            return game
        return game | {column: around[column]}

    def _limit_column(self, keys: tuple[str, ...]) -> str | None:
        return self._fields.found_among(keys).get("redeals")

    def _shape(self, keys: tuple[str, ...]) -> Shape:
        return (*self._fields.require(keys).items(),)

    def _has_fields(self, keys: tuple[str, ...]) -> bool:
        return len(self._fields.found_among(keys).keys() & NEEDED) >= len(NEEDED) - 1


def _plain_objects(texts: Sequence[str]) -> list[_Object]:
    """If each text is one object in strict JSON; else nothing."""
    if max(map(len, texts)) > MAX_LINE:
        return []
    try:
        values: list[Any] = from_json(f"[{','.join(texts)}]", cache_strings="keys")
    except ValueError:
        return []
    return values if len(values) == len(texts) and {*map(type, values)} == {dict} else []


def _flattened(found: _Object) -> _Object:
    """{"deal": {"id": 7}} gives "deal.id", and "id" too unless that is taken."""
    flat = {key: value for key, value in found.items() if not isinstance(value, dict)}
    for key, value in found.items():
        if isinstance(value, dict):
            inner = _flattened(value)
            flat = inner | {f"{key}.{name}": item for name, item in inner.items()} | flat
    return flat
