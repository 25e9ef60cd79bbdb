"""What deals and logs have in common: rows of cells, and the headings of their columns."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from .cards import holds_moves, looks_like_board
from .documents import Document
from .notes import listed

Item = TypeVar("Item")
Cells = dict[str, Any]
"""By the names of their columns, and of any type that `text_of` takes.

A name may go on after a NUL. That keeps equal names apart, and such a column counts for less.
"""
Row = tuple[int, Cells]
Frame = tuple[Sequence[int], Cells]
"""Many rows at once: the number of each, and a sequence of cells for each column."""

_EMPTY_CELLS = (
    ",\\N,NULL,null,Null,None,NaN,nan,NaT,undefined,NA,N/A,n/a,#N/A,#Н/Д,<NA>,<nil>,<null>,<NULL>,"
    "[null],[NULL],(null),(NULL),(none),(not set),(empty),(blank),(unknown),(не задано),(пусто)"
)
NOTHING = _EMPTY_CELLS.split(",")
LIMIT_HEADINGS = """redeallimit redealslimit maxredeals redealsmax redealsallowed allowedredeals
    redeals пересдачи пересдач numredeals numberofredeals redealsnumberint"""
LIKE_LIMIT = re.compile(
    r"""(?ix) (?! min | .*(used|need|seed|shuffled) ) .*(redeal|пересда|shuffle|тасов|recycle)
    | (max.?)? (rounds|passes) (\0|$)"""
)
_CELL_WITH_A_REFERENCE = re.compile(
    r'(?i)(^|[,;|\t])[ "]*+'
    r"(d[0-9a-f]{20}|(?!redeal)[^\W\d][\w-]*+:\d++|https?://[^\s#,;|]*+#\S*+)"
    r'[ "]*+($|[,;|\t])'
)


class Table(Document):
    """A document, and what is sought in it: deals or games. The reader of each format asks it."""

    noun: str
    fields: dict[str, str]
    """The headings that each field may have, the likeliest first."""
    needed: Sequence[str]
    comment: re.Pattern[str]
    other_matters: re.Pattern[str]
    """The keys of JSON objects that say nothing of the row which they stand in."""
    shared = ""
    """The headings of what a JSON object says for all the rows in it, besides their limit."""

    def columns(self, field: str, names: Iterable[str]) -> list[str]:
        return columns_called(self.fields[field], *names)

    def known(self, names: Iterable[str]) -> list[str]:
        return columns_called(" ".join(self.fields.values()), *names)

    def missing(self, names: Collection[str]) -> list[str]:
        return [field for field in self.needed if not self.columns(field, names)]

    def pick(self, number: int, names: Collection[str]) -> list[str]:
        """The columns that are worth reading."""
        for field in self.missing(names):
            heading = self.fields[field].partition(" ")[0]
            cause = f"no column is called {heading!r}; there are {listed(names) or 'none'}"
            raise self.error(number, cause + self.advice(field, names))
        known = self.known(names)
        return [name for name in names if name in known or LIKE_LIMIT.match(name)]

    def advice(self, field: str, names: Collection[str]) -> str:
        """How to mend a table that lacks this field."""
        return ""

    def is_row(self, cells: Cells) -> bool:
        return len(cells) >= len(self.needed) and not self.missing(cells)

    def take_prose(self, number: int, text: str) -> None:
        """A comment, a title, or a cell that is not used."""
        if holds_deal(text.lstrip("#/ ")) or holds_moves(text):
            self.remark(number, "this holds a deal or moves, which are not read")


def holds_deal(line: str) -> bool:
    """Whether a line has a board, or a cell with an id, a place or a link."""
    return looks_like_board(line) or bool(_CELL_WITH_A_REFERENCE.search(line))


@lru_cache(maxsize=1024)
def heading_of(name: str) -> str:
    """A column's name without case, spaces and punctuation."""
    return re.sub(r"\0.*|[^\w#]|_|^#(?=.)", "", unicodedata.normalize("NFKC", name).casefold())


@lru_cache(maxsize=1024)
def columns_called(headings: str, *names: str) -> list[str]:
    """The names that have one of these headings, in the headings' order."""
    order = headings.split()
    found = [name for name in names if heading_of(name) in order]
    return sorted(found, key=lambda name: (name.partition("\0")[2], order.index(heading_of(name))))


def text_of(value: object) -> str:
    match value:
        case None | []:
            return ""
        case list() | dict():
            return json.dumps(value, default=str, ensure_ascii=False)
        case bytes():
            return value.decode(errors="backslashreplace")
    return str(value)


def lots(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    return iter(lambda: [*islice(rest, size)], [])
