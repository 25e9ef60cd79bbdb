"""Bytes to numbered lines, whatever the encoding and the line ends."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from .limits import MAX_JSON_LINE, MAX_LINE
from .records import Line, UnreadableError
from .spellings import count_cards

_MARKED_ENCODINGS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_UNDECODED = re.compile("[\udc80-\udcff]")
_WORD = re.compile(rb"[A-Za-z0-9\x80-\xff]+")


def decode_lines(stream: BinaryIO, start: bytes) -> Iterator[Line]:
    """The lines of a stream whose first bytes are `start`, without their ends."""
    text = io.TextIOWrapper(stream, _encoding(start), errors="surrogateescape")
    number = 0
    try:
        while line := text.readline(MAX_JSON_LINE + 1):
            number += 1
            line = line.removesuffix("\n")
            _require_length(number, line, MAX_JSON_LINE)
            if _UNDECODED.search(line):
                line = _WORD.sub(_windows_word, line.encode(errors="surrogateescape")).decode()
            # Joined files have a byte-order mark in the middle; DOS tools end a file with ^Z.
            yield number, line.lstrip("\ufeff").rstrip("\x1a\0")
    except UnicodeError:
        raise UnreadableError(f"the {text.encoding.upper()} text is damaged or cut short") from None


def short_lines(lines: Iterable[Line]) -> Iterator[Line]:
    for number, line in lines:
        _require_length(number, line, MAX_LINE)
        yield number, line


def is_remark(line: str) -> bool:
    """A comment, or the code fence that comes along with text copied from a chat."""
    return line.lstrip().startswith(("#", "//", "```"))


def _require_length(number: int, line: str, limit: int) -> None:
    if len(line) > limit:
        raise UnreadableError(f"the line is longer than the limit of {limit:,} characters", number)


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKED_ENCODINGS.items():
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by its zero bytes, which all fall on one side of the pairs.
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if even + odd <= len(start) // 16:
        return "utf-8"
    if min(even, odd) > max(even, odd) // 8:
        raise UnreadableError("this is not a text, Parquet or SQLite file")
    return "utf-16-be" if even > odd else "utf-16-le"


def _windows_word(match: re.Match[bytes]) -> bytes:
    """Windows-1251, but for a word like "Café": only cards mix Latin and Cyrillic letters."""
    word = match[0]
    if word.isascii():
        return word
    russian = word.decode("cp1251", errors="replace")
    is_western = re.search(b"[A-Za-z]", word) and not count_cards(russian)
    return (word.decode("cp1252", errors="replace") if is_western else russian).encode()
