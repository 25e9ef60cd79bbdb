"""Every option of the commands, the settings file and the Python interface: limits and readers.

A reader takes a value as it is typed, as TOML has it, or as Python would give it.
"""

import datetime
import difflib
import os
import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from crescent_core.deals import MAX_SEED
from crescent_core.errors import InputError, quoted, require_whole_number, shown
from crescent_core.players import MAX_GAMES
from crescent_core.pysol import MAX_PYSOL_GAME
from crescent_core.rules import MAX_REDEALS
from crescent_core.solver import DEEP_NODES, DEFAULT_NODES, MAX_NODES, Goal
from pipeline._drawing.links import results_address, web_address
from pipeline._grading.levels import EASY, HARD, LEVELS, MEDIUM, PACKS
from pipeline._grading.measurements import PLAYERS
from pipeline._messages import is_utf8

Format = Literal["json", "jsonl", "csv", "parquet", "sqlite", "web", "schema"]
Order = Literal["position", "difficulty"]
Names = str | Iterable[str]

DEFAULT_DATA, DEFAULT_REPORTS = Path("data"), Path("reports")
DEFAULT_SEED = 1
BUILD_DEALS, NIGHT_DEALS = 3000, 1000
SIZES = f"a number, or one for each pack as in {HARD}=300,{EASY}=50"
RISING, RISING_WEEK = "rising", (EASY, EASY, MEDIUM, MEDIUM, MEDIUM, HARD, HARD)

_MAX_DEALS = 1_000_000_000
_MAX_SIZE = _MAX_DEALS // 100
_MAX_MINUTES = 1_000_000


class Kind(NamedTuple):
    """`typed` is what the command line makes of the text, within the `limits` of a number."""

    read: Callable[[str, Any], Any]
    typed: Any = str
    limits: tuple[int | None, int | None] = None, None


def kind_of(command: str, name: str) -> Kind:
    return KINDS.get(f"{command}.{name}") or KINDS[name]


def nearest(word: str, known: Iterable[str]) -> str:
    return f"Did you mean {difflib.get_close_matches(word[:60].lower(), list(known), 1, 0)[0]}?"


def node_budget(nodes: int | None, deep: bool) -> int:
    return nodes or (DEEP_NODES if deep else DEFAULT_NODES)


def named_budget(nodes: int | None, deep: bool) -> int | None:
    """The budget if the user named one. Otherwise the folder's own applies."""
    return node_budget(nodes, deep) if nodes or deep else None


def _sizes(_name: str, per_level: object) -> int | dict[str, int]:
    """One size for every pack, or a size for each that is named."""
    if isinstance(per_level, Mapping):
        named = [(str(pack), "=", size) for pack, size in per_level.items()]
    elif isinstance(per_level, str) and any(mark == "=" or mark.isalpha() for mark in per_level):
        parts = re.sub(r"\s*=\s*", "=", per_level.lower()).replace(",", " ").split()
        named = [part.partition("=") for part in parts]
    else:
        return _size(per_level, least=1)
    sizes: dict[str, int] = {}
    for pack, sign, size in named:
        if not pack or not sign:
            raise InputError(f"--per-level takes {SIZES}, not {quoted(f'{pack}{sign}{size}')}")
        if pack in sizes:
            raise InputError(f"--per-level names {pack} twice")
        sizes[pack] = _size(size, least=0)
    if not any(sizes.values()):
        raise InputError("--per-level asks for no deals at all")
    return sizes


def _date(name: str, value: object) -> datetime.date:
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    with suppress(ValueError):
        return datetime.date.fromisoformat(_text(name, value))
    raise InputError(f"{name} takes a date like 2027-01-04, not {shown(value)}")


def _size(size: Any, least: int) -> int:
    with suppress(ValueError):
        number = int(size) if isinstance(size, str) else size
        return require_whole_number("size", number, least, _MAX_SIZE)
    raise InputError(f"--per-level takes sizes from {least} to {_MAX_SIZE:,}, not {shown(size)}")


def _packs(name: str, packs: object) -> tuple[str, ...]:
    words = (word.strip() for each in _texts(name, packs) for word in each.split(","))
    names = tuple(_among((*PACKS, "all"), name, word) for word in words)
    return PACKS if "all" in names else names


def _week(name: str, week: object) -> tuple[str, ...]:
    words = " ".join(_texts(name, week)).replace(",", " ").split()
    levels = tuple(_among((RISING, *LEVELS), name, word) for word in words)
    if levels == (RISING,):
        return RISING_WEEK
    if len(levels) != len(RISING_WEEK) or RISING in levels:
        raise InputError(f"--week takes {RISING}, or seven levels from Monday to Sunday")
    return levels


def _bands(name: str, bands: object) -> dict[str, tuple[float, float]]:
    read, number = {}, r"(\d+(?:\.\d+)?)"
    for band in _texts(name, bands):
        found = re.fullmatch(
            rf"([\w-]{{1,40}})={number}\.\.{number}", band.replace(" ", "").lower()
        )
        if not found:
            raise InputError(
                "--band takes a level's name and two difficulties, as in "
                f"hard=90..97, not {quoted(band)}"
            )
        if found[1] in read:
            raise InputError(f"--band names {found[1]} twice")
        read[found[1]] = float(found[2]), float(found[3])
    return read


def _wins(name: str, wins: object) -> dict[str, float]:
    read = {}
    for win in _texts(name, wins):
        found = re.fullmatch(r"([\w-]+)=(100|\d\d?(?:\.\d+)?)%?", win.replace(" ", "").lower())
        if not found:
            raise InputError(
                f"--win takes a level's name and a percentage, as in medium=50, not {quoted(win)}"
            )
        if found[1] in read:
            raise InputError(f"--win names {found[1]} twice")
        read[found[1]] = float(found[2])
    return read


def _number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError(f"{name} must be a number, not {shown(value)}")
    return value


def _minutes(name: str, value: object) -> float:
    if 0 < (minutes := _number(name, value)) <= _MAX_MINUTES:
        return minutes
    raise InputError(f"--minutes must be above 0 and at most {_MAX_MINUTES:,}, not {shown(value)}")


def _path(name: str, value: Any) -> Path:
    if name == "out" and str(value) == "-":
        raise InputError("--out takes the name of a file or a folder, not -")
    with suppress(TypeError, UnicodeError):
        if b"\0" not in os.fsencode(value):
            return Path(os.fsdecode(value))
    raise InputError(f"{name} must be a path, not {shown(value)}")


def _flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {shown(value)}")
    return value


def _text(name: str, value: object) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise InputError(f"{name} must be a text, not {shown(value)}")
    return value


def _reason(name: str, value: object) -> str:
    if not is_utf8(text := _text(name, value)):
        raise InputError(f"--reason is not UTF-8 text: {quoted(text, 80)}")
    return text


def _name(name: str, value: object) -> str:
    if not _text(name, value).strip():
        raise InputError(f"--{name} takes a collection's name, and this one is empty")
    return str(value)


def _several(value: object) -> Iterable[object]:
    return value if isinstance(value, Iterable) and not isinstance(value, str | dict) else [value]


def _texts(name: str, value: object) -> tuple[str, ...]:
    return tuple(_text(name, each) for each in _several(value))


def _among(choices: Collection[str], name: str, value: object) -> str:
    if (text := _text(name, value).lower()) not in choices:
        listed, guess = ", ".join(choices), nearest(text, choices)
        raise InputError(f"--{name} takes {listed}, not {shown(value)}. {guess}")
    return text


def _choice(choices: tuple[str, ...]) -> Kind:
    return Kind(partial(_among, choices), Literal[choices])


def _whole(low: int, high: int | None = None) -> Kind:
    def read(name: str, value: Any) -> int:
        return require_whole_number(name, value, low, high or sys.maxsize)

    return Kind(read, int, (low, high))


def _each(names: str, kind: Kind) -> dict[str, Kind]:
    return dict.fromkeys(names.split(), kind)


# By the name of the parameter, with its command before it where that has a meaning of its own.
KINDS = {
    **_each("data reports out picture config", Kind(_path, Path)),
    **_each("as_json verbose skip_bad top_first dealing_order deep regenerate", Kind(_flag, bool)),
    **_each("publish repair refit no_drift no_solutions renumber withdrawn", Kind(_flag, bool)),
    **_each("keep forget undo plain append replace remove listing", Kind(_flag, bool)),
    **_each("hint_command scheduler after moves title title_ru", Kind(_text)),
    **_each("where find.order", Kind(_text)),
    **_each("collection column", Kind(_texts, list[str])),
    **_each("date calendar", Kind(_date, datetime.datetime)),
    **_each("deals limit ramp", _whole(1, _MAX_DEALS)),
    **_each("max_age min_days_left", _whole(0)),
    "withdraw.deals": Kind(_texts, list[str]),
    "calibrate.deals": _whole(1, 1_000_000),
    "vectors.deals": _whole(1, 20_000),
    "batches": _whole(1, 100_000),
    "count": _whole(0, _MAX_DEALS),
    "games": _whole(1, MAX_GAMES),
    "jobs": _whole(1, 1024),
    "nodes": _whole(1, MAX_NODES),
    "port": _whole(0, 65535),
    "pysol": _whole(1, MAX_PYSOL_GAME),
    "redeals": _whole(0, MAX_REDEALS),
    "seed": _whole(0, MAX_SEED),
    "best": _choice(get_args(Goal)),
    "format": _choice(get_args(Format)),
    "order": _choice(get_args(Order)),
    "player": _choice(tuple(PLAYERS)),
    "band": Kind(_bands, list[str]),
    "win": Kind(_wins, list[str]),
    "daily": Kind(_name),
    "difficulty": Kind(_number, float),
    "minutes": Kind(_minutes, float),
    "night": Kind(
        lambda n, days: [_date(n, day) for day in _several(days)], list[datetime.datetime]
    ),
    "pack": Kind(_packs, list[str]),
    "per_level": Kind(_sizes),
    "reason": Kind(_reason),
    "results_url": Kind(lambda name, value: results_address(_text(name, value))),
    "site": Kind(lambda name, value: web_address("--site", _text(name, value))),
    "week": Kind(_week),
}
