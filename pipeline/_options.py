"""The options that the commands and the Python interface share: defaults, limits and readers.

A reader takes a value as it is typed or as Python would give it, and takes its own result too.
"""

import datetime
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args

from crescent_core.deals import MAX_SEED
from crescent_core.errors import InputError, quoted, require_whole_number, shown
from crescent_core.rules import MAX_REDEALS
from crescent_core.solver import DEEP_NODES, DEFAULT_NODES, MAX_NODES
from pipeline._catalog.lineup import Lineup, Order
from pipeline._drawing.links import results_address, web_address
from pipeline._grading.levels import EASY, HARD, LEVELS, MEDIUM, PACKS

Format = Literal["json", "jsonl", "csv", "parquet", "sqlite", "web", "schema"]
Names = str | Iterable[str]

DEFAULT_DATA, DEFAULT_REPORTS = Path("data"), Path("reports")
DEFAULT_SEED = 1
BUILD_DEALS, NIGHT_DEALS = 3000, 1000
MAX_DEALS = 1_000_000_000
MAX_JOBS = 1024
SIZES = f"a number, or one for each pack as in {HARD}=300,{EASY}=50"
RISING, RISING_WEEK = "rising", (EASY, EASY, MEDIUM, MEDIUM, MEDIUM, HARD, HARD)

_MAX_SIZE = MAX_DEALS // 100
_MAX_MINUTES = 1_000_000


def node_budget(nodes: int | None, deep: bool) -> int:
    return nodes or (DEEP_NODES if deep else DEFAULT_NODES)


def named_budget(nodes: int | None, deep: bool) -> int | None:
    """The budget if the user named one. Otherwise the folder's own applies."""
    return node_budget(nodes, deep) if nodes or deep else None


def lineup_of(
    *,
    pack: Names | None = None,
    collection: Names | None = None,
    limit: int | None = None,
    order: Order | None = None,
    calendar: datetime.date | str | None = None,
    week: Names | None = None,
    daily: str | None = None,
) -> Lineup:
    packs = _packs(pack or ()) if pack or collection else PACKS
    levels = None if week is None else _week(week)
    if calendar is None and (levels or daily is not None):
        raise InputError(f"{'--week' if levels else '--daily'} needs --calendar, the first day")
    for level in levels or ():
        if level not in packs and not daily:
            raise InputError(f"--week has days of {level}, so it needs --pack {level}")
    first_day = None if calendar is None else read_date("calendar", calendar)
    collections = _texts("collection", collection or ())
    return Lineup(packs, collections, limit, order, first_day, levels, daily)


def pack_sizes(per_level: object, deals: int | None = None) -> int | dict[str, int] | None:
    """One size for every pack, or a size for each that is named."""
    if per_level is None:
        return None
    if deals:
        raise InputError("give --deals or --per-level, not both")
    if isinstance(per_level, Mapping):
        named = [(str(pack), "=", size) for pack, size in per_level.items()]
    elif isinstance(per_level, str) and any(mark == "=" or mark.isalpha() for mark in per_level):
        parts = re.sub(r"\s*=\s*", "=", per_level.lower()).replace(",", " ").split()
        named = [part.partition("=") for part in parts]
    else:
        return _size(per_level, least=1)
    sizes: dict[str, int] = {}
    for pack, sign, size in named:
        if pack not in PACKS or not sign:
            part, packs = quoted(f"{pack}{sign}{size}"), ", ".join(PACKS)
            raise InputError(f"--per-level takes {SIZES}, not {part}. The packs: {packs}.")
        if pack in sizes:
            raise InputError(f"--per-level names {pack} twice")
        sizes[pack] = _size(size, least=0)
    if not any(sizes.values()):
        raise InputError("--per-level asks for no deals at all")
    return sizes


def read_date(name: str, value: object) -> datetime.date:
    if isinstance(value, datetime.date):
        return datetime.date(value.year, value.month, value.day)
    with suppress(ValueError):
        return datetime.date.fromisoformat(_text(name, value))
    raise InputError(f"{name} takes a date like 2027-01-04, not {shown(value)}")


def read_option(name: str, value: Any) -> Any:
    """The value in its plain form. An option that no reader knows is checked where it is used."""
    return _READERS[name](name, value) if name in _READERS else value


def _size(size: Any, least: int) -> int:
    with suppress(ValueError):
        number = int(size) if isinstance(size, str) else size
        return require_whole_number("size", number, least, _MAX_SIZE)
    raise InputError(f"--per-level takes sizes from {least} to {_MAX_SIZE:,}, not {shown(size)}")


def _packs(options: object) -> tuple[str, ...]:
    names = [name.strip().lower() for each in _texts("pack", options) for name in each.split(",")]
    for name in names:
        if name not in (*PACKS, "all"):
            raise InputError(f"--pack takes {', '.join(PACKS)} or all, not {quoted(name)}")
    return PACKS if "all" in names else tuple(names)


def _week(week: object) -> tuple[str, ...]:
    words = tuple(" ".join(_texts("week", week)).lower().replace(",", " ").split())
    levels = RISING_WEEK if words == (RISING,) else words
    for level in levels:
        if level not in LEVELS:
            choices = f"{RISING}, or seven of {', '.join(LEVELS)}"
            raise InputError(f"--week takes {choices}, not {quoted(level)}")
    if len(levels) != len(RISING_WEEK):
        raise InputError(f"--week takes seven levels, Monday to Sunday, not {len(levels)}")
    return levels


def _minutes(_name: str, minutes: object) -> float:
    if isinstance(minutes, int | float) and 0 < minutes <= _MAX_MINUTES and minutes is not True:
        return minutes
    raise InputError(
        f"--minutes must be above 0 and at most {_MAX_MINUTES:,}, not {shown(minutes)}"
    )


def _path(name: str, value: Any) -> Path:
    with suppress(TypeError, UnicodeError):
        if b"\0" not in os.fsencode(value):
            return Path(os.fsdecode(value))
    raise InputError(f"{name} must be a path, not {shown(value)}")


def _flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be True or False, not {shown(value)}")
    return value


def _text(name: str, value: object) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise InputError(f"{name} must be a text, not {shown(value)}")
    return value


def _name(name: str, value: object) -> str:
    if not _text(name, value).strip():
        raise InputError(f"--{name} takes a collection's name, and this one is empty")
    return str(value)


def _texts(name: str, value: object) -> tuple[str, ...]:
    several = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return tuple(_text(name, each) for each in several)


def _one_of(choices: object, name: str, value: object) -> str:
    if (text := _text(name, value).lower()) not in get_args(choices):
        raise InputError(f"{name} takes {', '.join(get_args(choices))}, not {shown(value)}")
    return text


def _whole(lowest: int, highest: int) -> Callable[[str, Any], int]:
    return lambda name, value: require_whole_number(name, value, lowest, highest)


_READERS: dict[str, Callable[[str, Any], object]] = {
    **dict.fromkeys(("data", "reports", "out", "config"), _path),
    **dict.fromkeys(("deep", "regenerate", "repair", "no_drift", "no_solutions", "verbose"), _flag),
    **dict.fromkeys(("hint_command", "scheduler"), _text),
    "renumber": _flag,
    "daily": _name,
    **dict.fromkeys(("date", "calendar"), read_date),
    **dict.fromkeys(("deals", "limit"), _whole(1, MAX_DEALS)),
    **dict.fromkeys(("max_age", "min_days_left"), _whole(0, sys.maxsize)),
    "seed": _whole(0, MAX_SEED),
    "redeals": _whole(0, MAX_REDEALS),
    "nodes": _whole(1, MAX_NODES),
    "jobs": _whole(1, MAX_JOBS),
    "grader": _whole(1, sys.maxsize),
    "minutes": _minutes,
    "format": partial(_one_of, Format),
    "order": partial(_one_of, Order),
    "collection": _texts,
    "pack": lambda _, value: _packs(value),
    "week": lambda _, value: _week(value),
    "per_level": lambda _, value: pack_sizes(value),
    "site": lambda name, value: web_address("--site", _text(name, value)),
    "results_url": lambda name, value: results_address(_text(name, value)),
}
