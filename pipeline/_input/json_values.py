"""Reads JSON a token at a time, and reduces each value as soon as it is read.

`json.loads` cannot say on which line a value stood and holds the whole document in memory. This
can, does not, and passes over the comments and trailing commas of a file edited by hand.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from crescent_core.errors import quoted

from .documents import COMMENT, JSON_STRING, Format, comments_apart
from .limits import MAX_NESTING
from .notes import Fault, Line, UnreadableError

Reduced = TypeVar("Reduced")

_TOKEN = re.compile(rf'{JSON_STRING}|[^\s\[\]{{}},:"]+|\S')
_COMMENT_OPENERS = re.compile(rf"{JSON_STRING}|(//|/\*|#)")
_BARE_VALUE = re.compile(r"-?\d+(\.\d+)?([eE][+-]?\d+)?|true|false|null|NaN|-?Infinity")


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
    """Each value of the top level, reduced from the inside out."""

    def code() -> Iterator[Line]:
        for line in comments_apart(lines, _COMMENT_OPENERS):
            if COMMENT.match(line[1]):
                take_comment(*line)
            else:
                yield line

    if format == "json":
        yield from _Parser(code(), reduce).values()
        return
    for line in code():
        try:
            yield from [*_Parser([line], reduce).values()]
        except UnreadableError as error:
            yield Fault(error.number, str(error))  # A broken line spoils no other.


class _Parser(Generic[Reduced]):
    """`_token` comes next and stands on `_line`. It is empty at the end."""

    def __init__(self, lines: Iterable[Line], reduce: Callable[[JsonNode[Reduced]], Reduced]):
        self._tokens = ((at, found[0]) for at, text in lines for found in _TOKEN.finditer(text))
        self._reduce = reduce
        self._line, self._token = next(self._tokens, (1, ""))

    def values(self) -> Iterator[Reduced]:
        while self._token:
            yield self._value(None, is_item=False, depth=0)
            self._skip(",")

    def _value(self, key: str | None, is_item: bool, depth: int) -> Reduced:
        line, opening = self._line, self._token
        if opening not in ("[", "{"):
            return self._reduce(JsonNode(line, "", key, is_item, iter(()), self._scalar()))
        if depth == MAX_NESTING:
            raise UnreadableError(f"JSON may be nested at most {MAX_NESTING} deep", line)
        self._skip(opening)
        members = self._members(key, "]" if opening == "[" else "}", depth + 1)
        return self._reduce(JsonNode(line, opening, key, is_item, members))

    def _members(self, key: str | None, closing: str, depth: int) -> Iterator[tuple[str, Reduced]]:
        while not self._skip(closing):
            if closing == "]":
                yield "", self._value(key, is_item=True, depth=depth)
            elif not self._token.startswith('"'):
                raise self._unexpected("a key in double quotes")
            else:
                own = self._scalar()
                if not self._skip(":"):
                    raise self._unexpected("':'")
                yield own, self._value(own, is_item=False, depth=depth)
            if not self._skip(",") and self._token != closing:
                raise self._unexpected(f"',' or '{closing}'")

    def _scalar(self) -> str:
        """A number as it was written, but 7.0 as 7, and null as nothing."""
        if (token := self._token).startswith('"'):
            try:
                text: str = json.loads(token, strict=False)
            except ValueError:
                raise self._unexpected("a closed string with valid escapes") from None
        elif _BARE_VALUE.fullmatch(token):
            text = "" if token in ("null", "NaN") else token.removesuffix(".0")
        else:
            raise self._unexpected("a value")
        self._skip(token)
        return text

    def _skip(self, token: str) -> bool:
        if is_next := self._token == token:
            self._line, self._token = next(self._tokens, (self._line, ""))
        return is_next

    def _unexpected(self, wanted: str) -> UnreadableError:
        found = quoted(self._token) if self._token else "nothing more"
        return UnreadableError(f"broken JSON: expected {wanted}, found {found}", self._line)
