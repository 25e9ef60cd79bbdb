"""Which of a log's columns says what."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from crescent_core.errors import InputError, quoted
from pipeline._input.headings import columns_headed, heading_of
from pipeline._input.notes import UnreadableError, listed

NEEDED = ("player", "deal", "won")
TIME = "time "
"""Starts the field of each likely column of time: only values show that `time` is no duration."""

Shape = tuple[tuple[str, str], ...]
"""Some fields, each with the log's own name for it."""
LOT = 1_000
"""Rows are read so many at a time, and looked at one by one only where a lot is irregular."""


class Lot(NamedTuple):
    """Some rows' numbers, and their values: a column for each field of the shape."""

    shape: Shape
    numbers: Sequence[int]
    columns: Sequence[Sequence[object]]


# The likeliest heading first.
_HEADINGS = {
    "player": (
        *("player", "playerid", "userid", "uid", "user", "accountid", "playername", "username"),
        *("idигрока", "игрок", "пользователь"),
    ),
    "deal": ("deal", "dealid", "idрасклада", "расклад", "раздача"),
    "won": (
        *("won", "iswon", "haswon", "win", "iswin", "victory", "solved", "success", "result"),
        *("outcome", "status", "победа", "выиграл", "выигрыш", "результат", "исход"),
    ),
    "time": (
        *("started", "startedat", "starttime", "start", "начало", "playedat", "played"),
        *("timestamp", "datetime", "датаивремя", "time", "время", "date", "дата", "playedon"),
        *("day", "createdat", "created", "ts", "when", "at", "timeutc", "timestampms"),
        *("finishedat", "finished", "endedat", "ended", "endtime", "completedat"),
    ),
    "attempt": ("attempt", "game", "gameid"),
    "redeals": ("redeals", "redeallimit", "maxredeals", "пересдачи"),
}
_MOST_TIMES = 3


@dataclass(frozen=True)
class Fields:
    """`named` holds the columns that the user has named; an empty name stands for none."""

    named: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_options(cls, options: Iterable[str]) -> Self:
        named = {}
        for option in options:
            name, equals, column = option.partition("=")
            if not equals or name not in _HEADINGS or (name in NEEDED and not column):
                raise InputError(
                    f"--column {quoted(option)}: write FIELD=NAME, "
                    f"where FIELD is one of {', '.join(_HEADINGS)}"
                )
            named[name] = column
        return cls(named)

    def found_among(self, columns: Iterable[str]) -> dict[str, str]:
        """Each field that these columns hold, with its column."""
        columns = list(columns)
        taken = set(map(heading_of, self.named.values()))
        free = [column for column in columns if heading_of(column) not in taken]
        found: dict[str, str] = {}
        for name, headings in _HEADINGS.items():
            if name not in self.named:
                matches = columns_headed(headings, free)
            else:
                own = self.named[name]
                matches = columns_headed([heading_of(own)], columns) if own else []
            if name == "time":
                found |= {TIME + heading_of(column): column for column in matches[:_MOST_TIMES]}
            elif matches:
                found[name] = matches[0]
        return found

    def require(self, columns: Iterable[str], number: int = 0) -> dict[str, str]:
        columns = [column for column in columns if column.strip()]
        found = self.found_among(columns)
        for name in (*NEEDED, *(name for name, column in self.named.items() if column)):
            if not any(key.startswith(name) for key in found):
                raise UnreadableError(
                    f"no column is called {quoted(self.named.get(name, name))}; there are "
                    f"{listed(columns) or 'none'}. Name the right one with --column {name}=NAME",
                    number,
                )
        return found

    def columns_among(self, columns: list[str]) -> list[str]:
        return list(dict.fromkeys(self.require(columns).values()))
