"""Bytes to numbered lines, whatever the encoding and the line ends."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO

from .card_spellings import count_cards
from .limits import MAX_JSON_LINE, MAX_LINE, MAX_TITLE_LINES
from .notes import UnreadableError

Line = tuple[int, str]
"""A line of a file, with its number counted from 1."""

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
            if len(line) > MAX_JSON_LINE:
                raise _too_long(number, MAX_JSON_LINE)
            if not line.isascii() and _UNDECODED.search(line):
                line = _WORD.sub(_windows_word, line.encode(errors="surrogateescape")).decode()
            # Joined files have a byte-order mark in the middle; DOS tools end a file with ^Z.
            yield number, line.lstrip("\ufeff").rstrip("\x1a\0")
    except UnicodeError:
        raise UnreadableError(f"the {text.encoding.upper()} text is damaged or cut short") from None


def short_lines(lines: Iterable[Line]) -> Iterator[Line]:
    for line in lines:
        if len(line[1]) > MAX_LINE:
            raise _too_long(line[0], MAX_LINE)
        yield line


def with_head(lines: Iterator[Line]) -> tuple[list[Line], Iterator[Line]]:
    """Enough lines to hold any title and the first rows, but few if they are long; and all."""
    head, size = [], 0
    for line in islice(lines, 2 * MAX_TITLE_LINES):
        head.append(line)
        size += len(line[1])
        if size > 2 * MAX_LINE:
            break
    return head, chain(head, lines)


def _too_long(number: int, limit: int) -> UnreadableError:
    return UnreadableError(f"the line is longer than the limit of {limit:,} characters", number)


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKED_ENCODINGS.items():
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by its zero bytes, which all fall on one side of the pairs.
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if even + odd <= len(start) // 16:
        return "utf-8"
    if min(even, odd) > max(even, odd) // 8:
        raise UnreadableError("this is not a text, Parquet, SQLite or workbook file")
    return "utf-16-be" if even > odd else "utf-16-le"


def _windows_word(match: re.Match[bytes]) -> bytes:
    """Windows-1251, but for a word like "Café": only cards mix Latin and Cyrillic letters."""
    word = match[0]
    if word.isascii():
        return word
    russian = word.decode("cp1251", errors="replace")
    is_western = re.search(b"[A-Za-z]", word) and not count_cards(russian)
    return (word.decode("cp1252", errors="replace") if is_western else russian).encode()
