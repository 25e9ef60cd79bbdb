"""The kinds of value that options take. Each is a type, annotated with the reader that checks it.

A reader is given the option's flag and a value as it is typed, as TOML has it, or as Python would
give it. It returns the value in one form, and must accept that form again.
"""

import datetime
import difflib
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from crescent_core.deals import MAX_SEED
from crescent_core.errors import InputError, require_whole_number, shown
from crescent_core.rules import MAX_REDEALS
from crescent_core.solver import MAX_NODES
from pipeline._drawing.links import results_address, web_address
from pipeline._grading.levels import EASY, HARD, LEVELS, MEDIUM, PACKS
from pipeline._input.references import pack_named
from pipeline._messages import is_utf8

Reader = Callable[[str, Any], Any]
AnyPath = str | os.PathLike[str]
Texts = str | Iterable[str]
Date = datetime.date | str
Format = Literal["json", "jsonl", "csv", "parquet", "sqlite", "web", "schema"]
Order = Literal["position", "difficulty"]

MOST_DEALS = 1_000_000_000
RISING_WEEK = (EASY, EASY, MEDIUM, MEDIUM, MEDIUM, HARD, HARD)

_MOST_MINUTES = 1_000_000
_MOST_PER_LEVEL = 10_000_000


def whole(lowest: int, highest: int = MOST_DEALS) -> Reader:
    return partial(require_whole_number, lowest=lowest, highest=highest)


def one_of(choices: Collection[str]) -> Reader:
    def read(flag: str, value: object) -> str:
        word = text(flag, value).strip().lower()
        if word not in choices:
            (nearest,) = difflib.get_close_matches(word[:60], choices, 1, 0)
            listed = ", ".join(choices)
            raise InputError(f"{flag} takes {listed}, not {shown(value)}. Did you mean {nearest}?")
        return word

    return read


def switch(flag: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise _wrong(flag, "true or false", value)
    return value


def number(flag: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise _wrong(flag, "a number", value)
    return value


def text(flag: str, value: object) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise _wrong(flag, "a text", value)
    return value


def label(flag: str, value: object) -> str:
    """A text that is to be stored, or looked for among stored ones."""
    if not is_utf8(text(flag, value)):
        raise _wrong(flag, "UTF-8 text", value)
    return str(value).strip()


def labels(flag: str, value: object) -> list[str]:
    return [label(flag, each) for each in several(value)]


def path(flag: str, value: Any) -> Path:
    with suppress(TypeError, UnicodeError):
        # No option writes to standard output, and nobody wants a file that is called "-".
        if b"\0" not in os.fsencode(value) and os.fsdecode(value) not in ("", "-"):
            return Path(os.fsdecode(value))
    raise _wrong(flag, "the name of a file or a folder", value)


def day(flag: str, value: Any) -> datetime.date:
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    with suppress(TypeError, ValueError):
        return datetime.date.fromisoformat(value)
    raise _wrong(flag, "a date like 2027-01-04", value)


def first_day(flag: str, value: object) -> Date:
    """An empty one means no calendar."""
    return "" if isinstance(value, str) and not value else day(flag, value)


def days(flag: str, value: object) -> list[datetime.date]:
    return [day(flag, each) for each in several(value)]


def packs(flag: str, value: object) -> tuple[str, ...]:
    read = one_of((*PACKS, "all"))
    names = tuple(read(flag, word) for each in labels(flag, value) for word in each.split(","))
    return PACKS if "all" in names else names


def week(flag: str, value: object) -> tuple[str, ...]:
    """An empty one means that the levels take turns."""
    read = one_of(("rising", *LEVELS))
    levels = tuple(read(flag, word) for word in _words(flag, value))
    if levels == ("rising",):
        return RISING_WEEK
    if len(levels) not in (0, len(RISING_WEEK)) or "rising" in levels:
        raise _wrong(flag, "rising, or seven levels from Monday to Sunday", value)
    return levels


def sizes(flag: str, value: Any) -> int | dict[str, int]:
    """One size for every level, or a size for each that is named."""
    wanted = f"a size from 1 to {_MOST_PER_LEVEL:,}, or one for each level as in hard=300,easy=50"
    if isinstance(value, Mapping) or (isinstance(value, str) and "=" in value):
        by_level = _by_level(flag, value, _size, wanted)
        if any(by_level.values()):
            return by_level
        raise InputError(f"{flag} asks for no deals at all")
    with suppress(ValueError):
        if _size(value):
            return _size(value)
    raise _wrong(flag, wanted, value)


def bands(flag: str, value: object) -> list[tuple[str, Any]]:
    wanted = "a level's name and two difficulties, as in hard=90..97"
    return list(_by_level(flag, value, _band, wanted).items())


def wins(flag: str, value: object) -> list[tuple[str, Any]]:
    wanted = "a level's name and a percentage, as in medium=50"
    return list(_by_level(flag, value, _percentage, wanted).items())


def _by_level(flag: str, value: Any, read: Callable[[Any], Any], wanted: str) -> dict[str, Any]:
    """Of a mapping, its pairs, or texts such as `hard=3`. Our levels may be named in Russian."""
    pairs = value.items() if isinstance(value, Mapping) else list(several(value))
    if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
        pairs = [word.partition("=")[::2] for word in _words(flag, pairs) or [""]]
    by_level = {}
    for name, setting in pairs:
        try:
            if not re.fullmatch(r"[\w-]{1,40}", name):
                raise ValueError
            level, meant = pack_named(name) or name.lower(), read(setting)
        except (TypeError, ValueError, OverflowError):
            raise _wrong(flag, wanted, value) from None
        if level in by_level:
            raise InputError(f"{flag} names {level} twice")
        by_level[level] = meant
    return by_level


def _size(size: Any) -> int:
    count = int(size) if isinstance(size, str) else size
    return require_whole_number("size", count, 0, _MOST_PER_LEVEL)


def _band(band: Any) -> tuple[float, float]:
    low, high = band.split("..") if isinstance(band, str) else band
    return float(low), float(high)


def _percentage(share: object) -> float:
    percentage = float(str(share).removesuffix("%"))
    if not 0 <= percentage <= 100:
        raise ValueError
    return percentage


def _minutes(flag: str, value: Any) -> float:
    if not 0 < number(flag, value) <= _MOST_MINUTES:
        raise _wrong(flag, f"a number above 0 and at most {_MOST_MINUTES:,}", value)
    return float(value)


def several(value: object) -> Iterable[Any]:
    return value if isinstance(value, Iterable) and not isinstance(value, str | dict) else [value]


def _words(flag: str, value: object) -> list[str]:
    """Commas and spaces part them, but not the spaces in `hard = 90 .. 97`."""
    joined = re.sub(r" ?(=|\.\.) ?", r"\1", " ".join(" ".join(labels(flag, value)).split()))
    return joined.replace(",", " ").split()


def _wrong(flag: str, wanted: str, value: object) -> InputError:
    return InputError(f"{flag} takes {wanted}, not {shown(value)[:200]}")


seed = whole(0, MAX_SEED)

Flag = Annotated[bool, switch]
Choice = Annotated[bool | None, switch]
Text = Annotated[str | None, text]
Names = Annotated[Texts | None, labels]
Folder = Annotated[AnyPath, path]
File = Annotated[AnyPath | None, path]
Day = Annotated[Date | None, day]
FirstDay = Annotated[Date | None, first_day]
Days = Annotated[Date | Iterable[Date] | None, days]

Count = Annotated[int | None, whole(1)]
DayCount = Annotated[int | None, whole(0)]
SampleSize = Annotated[int | None, whole(1, 1_000_000)]
Jobs = Annotated[int | None, whole(1, 1024)]
Nodes = Annotated[int | None, whole(1, MAX_NODES)]
Redeals = Annotated[int | None, whole(0, MAX_REDEALS)]
Seed = Annotated[int | None, seed]
Minutes = Annotated[float | None, _minutes]

Sizes = Annotated[int | str | Mapping[str, int] | None, sizes]
Bands = Annotated[Texts | Mapping[str, tuple[float, float]] | None, bands]
Wins = Annotated[Texts | Mapping[str, float] | None, wins]
Packs = Annotated[Texts | None, packs]
Week = Annotated[Texts | None, week]
AnyFormat = Annotated[Format | None, one_of(get_args(Format))]
AnyOrder = Annotated[Order | None, one_of(get_args(Order))]
Label = Annotated[str | None, label]
Site = Annotated[str, lambda flag, value: web_address(flag, text(flag, value))]
ResultsUrl = Annotated[str | None, lambda flag, value: results_address(text(flag, value))]
