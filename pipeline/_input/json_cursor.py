"""Walks through JSON a token at a time.

`json.loads` cannot say on which line a value stood and holds the whole document in memory. This
can, does not, and passes over the trailing commas of a file edited by hand.
"""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator

from crescent_core.errors import quoted

from .limits import MAX_NESTING
from .notes import Line, UnreadableError

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s\[\]{},:"]+|\S')
_BARE_VALUE = re.compile(r"-?\d+(\.\d+)?([eE][+-]?\d+)?|true|false|null|NaN|-?Infinity")
_END = ""


class JsonCursor:
    def __init__(self, lines: Iterable[Line]) -> None:
        self._tokens = (
            (number, match[0]) for number, text in lines for match in _TOKEN.finditer(text)
        )
        self._ahead: deque[Line] = deque()
        self._last_line = 1
        self._depth = 0

    @property
    def line(self) -> int:
        """The line of the next token, or of the last one at the end."""
        return self._ahead[0][0] if self.peek() else self._last_line

    def peek(self, offset: int = 0) -> str:
        while len(self._ahead) <= offset:
            token = next(self._tokens, None)
            if token is None:
                return _END
            self._ahead.append(token)
        return self._ahead[offset][1]

    def documents(self) -> Iterator[None]:
        """Stops before each value of the top level; the caller must read that value."""
        while self.peek():
            yield None
            self._skip(",")

    def items(self) -> Iterator[None]:
        """Stops before each item of the list that comes next."""
        return self._within("]")

    def members(self) -> Iterator[str]:
        """Gives each key of the object that comes next, and stops before its value."""
        for _ in self._within("}"):
            if not self.peek().startswith('"'):
                raise self._unexpected("a key in double quotes")
            key = self.scalar()
            if not self._skip(":"):
                raise self._unexpected("':'")
            yield key

    def scalar(self) -> str:
        """The next value as text: a number as it was written, but 7.0 as 7, and null as nothing."""
        token = self.peek()
        if token.startswith('"'):
            try:
                text: str = json.loads(token, strict=False)
            except ValueError:
                raise self._unexpected("a closed string with valid escapes") from None
        elif _BARE_VALUE.fullmatch(token):
            text = "" if token in ("null", "NaN") else token.removesuffix(".0")
        else:
            raise self._unexpected("a value")
        self._take()
        return text

    def _within(self, closing: str) -> Iterator[None]:
        if self._depth == MAX_NESTING:
            raise UnreadableError(f"JSON may be nested at most {MAX_NESTING} deep", self.line)
        self._depth += 1
        self._take()
        while not self._skip(closing):
            yield None
            if not self._skip(",") and self.peek() != closing:
                raise self._unexpected(f"',' or '{closing}'")
        self._depth -= 1

    def _take(self) -> None:
        self._last_line = self._ahead.popleft()[0]

    def _skip(self, token: str) -> bool:
        found = self.peek() == token
        if found:
            self._take()
        return found

    def _unexpected(self, wanted: str) -> UnreadableError:
        found = quoted(self.peek()) if self.peek() else "nothing more"
        return UnreadableError(f"broken JSON: expected {wanted}, found {found}", self.line)
