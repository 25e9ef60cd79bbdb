"""The log's files: numbered entries that are never rewritten, each beside its tables.

An entry's name is a hash of its parent's name and of what it changes. So two copies of a folder
that did the same work have the same files, and two that did not have two entries of one number.
"""

import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel

from pipeline._grading.deals import COLUMNS
from pipeline._messages import some, tell

from .atomic import copy_file
from .changes import Change
from .layout import Layout
from .sealed import (
    DamagedFileError,
    copy_table,
    damage_of,
    digest,
    footer_of,
    is_sound,
    read_json,
    scan_tables,
    seal_and_move,
    unsound,
    write_json,
)

DEALS, RATINGS, UNPUBLISHED, BUNDLE = "deals", "ratings", "unpublished", "bundle"
"""The kinds of table. Only an upgrade has unpublished deals apart, and they may be lacking."""

STORED = pl.Schema(COLUMNS | {"release": int})
"""The columns of a table of deals. `release` counts the edition's releases from 0."""
NO_DEALS = pl.LazyFrame(schema=STORED)

BUNDLED = 100
"""Each run of so many entries is also written as one file, which spares readers the single ones."""

REPAIR = "`crescent verify --repair` mends what the folder has a copy of; a backup has the rest."

_FILE = re.compile(r"\d{6,}-[0-9a-f]{16}\.(json|\w+\.parquet)")
# What tells one table of deals or ratings from another, on any machine.
_IDENTITY = ("id", "pack", "position", "level", "difficulty", "grader_version", "plays", "wins")


class Entry(BaseModel, frozen=True):
    name: str
    parent: str | None
    change: Change
    tables: list[str] = []
    notes: dict[str, Any] = {}
    """What may differ between two copies that did the same work. It has no part in the name."""

    def table(self, kind: str) -> str:
        return f"{self.name}.{kind}.parquet"

    @property
    def files(self) -> list[str]:
        """Its own comes last, since that makes the others count."""
        return [*map(self.table, self.tables), f"{self.name}.json"]

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json") | {"change": self.change.as_json()}


class Log:
    """The entries of a folder. `deal_tables` are the files with the present edition's deals."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.entries: list[Entry] = []
        self.deal_tables: list[str] = []
        self.files_read: list[str] = []
        # A writer fills the spare last, so in this order its work is never taken for a loss.
        self._spared, self._held = _listing(layout.spare), _listing(layout.log)
        for _, names in groupby(self._one_history(), lambda name: (_number(name) - 1) // BUNDLED):
            self._read(list(names))

    def append(self, change: Change, tables: Mapping[str, Path], notes: dict[str, Any]) -> Entry:
        """Writing the entry is the commit. Tables without their entry count for nothing."""
        parent = self.entries[-1].name if self.entries else None
        counted = [kind for kind in tables if kind != UNPUBLISHED]
        rows = [_rows_digest(tables[kind]) for kind in counted]
        told = change.as_json()
        if change.ratings:  # Their summary is a fit, whose last digits differ between machines.
            told["ratings"] = change.ratings["games"]
        content = digest([parent, told, rows])
        name = f"{len(self.entries) + 1:06}-{content[:16]}"
        entry = Entry(name=name, parent=parent, change=change, tables=counted, notes=notes)
        for kind, table in tables.items():
            seal_and_move(table, self.layout.log / entry.table(kind))
        write_json(self.layout.log / f"{name}.json", entry.as_json())
        self._add([entry], [entry.table(DEALS)] if DEALS in tables else [])
        return entry

    def back_up(self) -> None:
        """Write the bundles and the spare copies that are lacking."""
        held, spared = _listing(self.layout.log), _listing(self.layout.spare)
        for entry in self.entries:
            if f"{entry.name}.json" not in held:  # It was read from its bundle.
                write_json(self.layout.log / f"{entry.name}.json", entry.as_json())
        for last in range(BUNDLED, len(self.entries) + 1, BUNDLED):
            if self.entries[last - 1].table(BUNDLE) not in held:
                self._bundle(self.entries[last - BUNDLED : last])
        for name in self.files:
            if name in held and name not in spared:
                copy_file(self.layout.log / name, self.layout.spare / name)

    @property
    def unpublished(self) -> list[str]:
        """The table of an earlier Crescent's unpublished deals, if the folder has one."""
        names = [entry.table(UNPUBLISHED) for entry in self.entries[:1]]
        return [n for n in names if (self.layout.log / n).exists() or n in self._spared]

    @property
    def files(self) -> list[str]:
        return [*self.unpublished, *(name for entry in self.entries for name in entry.files)]

    @property
    def is_spared(self) -> bool:
        """Whether a writer has got to its end since the first deals came. The spare comes last."""
        return any(
            f"{each.name}.json" in self._spared for each in self.entries if each.change.releases
        )

    @property
    def bundles(self) -> list[str]:
        return sorted(name for name in self._held if name.endswith(f".{BUNDLE}.parquet"))

    def scan(self, deal_tables: list[str]) -> pl.LazyFrame:
        paths = [self.layout.log / name for name in deal_tables]
        return scan_tables(paths) if paths else NO_DEALS

    def damage(self, names: Iterable[str], *, spare_only: bool = False) -> list[str]:
        """Of these files, or of such copies of them as the spare has."""
        paths = [self.layout.log / name for name in names]
        if spare_only:
            paths = [self.layout.spare / path.name for path in paths if path.name in self._spared]
        return list(map(damage_of, unsound(paths)))

    def _read(self, names: list[str]) -> None:
        bundle = self.layout.log / f"{names[-1]}.{BUNDLE}.parquet"
        if is_sound(bundle):
            entries = [Entry(**each) for each in json.loads(footer_of(bundle)["entries"])]
            self.files_read.append(bundle.name)
            self._add(entries, [bundle.name])
        else:
            entries = [_read_entry(self.layout.log / f"{name}.json") for name in names]
            self.files_read += [f"{name}.json" for name in names]
            self._add(entries, _deal_tables(entries))

    def _add(self, entries: list[Entry], deal_tables: list[str]) -> None:
        for entry in entries:
            if entry.parent != (self.entries[-1].name if self.entries else None):
                raise DamagedFileError(
                    f"{self.layout.log / entry.name}.json follows {entry.parent}.json, which is "
                    "missing. If a copy was cut short, finish it. Otherwise restore that file."
                )
            self.entries.append(entry)
            if entry.change.edition:
                self.deal_tables = []
        self.deal_tables += deal_tables

    def _one_history(self) -> list[str]:
        """The entries' names in order, unless the folder holds two histories or lacks a part."""
        by_number = defaultdict(list)
        for file in sorted(self._held | self._spared):
            if file.endswith(".json"):
                by_number[_number(file)].append(file)
        forks = [number for number, files in by_number.items() if len(files) > 1]
        if forks:
            later = [files for number, files in by_number.items() if number >= forks[0]]
            raise self._fork([file for files in later for file in files])
        files = [file for (file,) in by_number.values()]
        lacking = [file for file in files if file not in self._held]
        if lacking:
            raise DamagedFileError(
                f"{self.layout.log} lacks {some(lacking)}, so it is older than what was published "
                f"here: going on would lose {some([_title(self._entry(file)) for file in lacking])}"
                ". `crescent verify --repair` brings that back. To go back on purpose, delete "
                f"{self.layout.spare}."
            )
        return [file.removesuffix(".json") for file in files]

    def _fork(self, files: list[str]) -> DamagedFileError:
        branches: dict[str | None, list[Entry]] = {}
        for entry in map(self._entry, files):
            branches[entry.name] = [*branches.pop(entry.parent, []), entry]
        holdings = (
            f"One holds {some([_title(entry) for entry in branch])}, in the files that begin with "
            f"{', '.join(entry.name for entry in branch)}."
            for branch in branches.values()
        )
        return DamagedFileError(
            f"{self.layout.root} holds two histories: two copies of it have both changed. "
            f"{' '.join(holdings)} To give one up, move its files out of {self.layout.log} and "
            f"{self.layout.spare}, delete the packs and the manifest in {self.layout.packs}, and "
            "run `crescent verify --repair`."
        )

    def _entry(self, file: str) -> Entry:
        return _read_entry((self.layout.log if file in self._held else self.layout.spare) / file)

    def _bundle(self, entries: list[Entry]) -> None:
        names = _deal_tables(entries)
        if self.damage(names):
            return  # A bundle must not vouch for damaged rows. Readers refuse the single file.
        text = json.dumps([entry.as_json() for entry in entries])
        rows = self.scan(names)
        table = copy_table(self.layout.work / "bundle.tmp", rows, entries=text)
        seal_and_move(table, self.layout.log / entries[-1].table(BUNDLE))


def mend(layout: Layout, *, missing_entries: bool) -> None:
    """Put a sound copy in the place of each damaged file, in the log or in the spare."""
    held, spared = _listing(layout.log), _listing(layout.spare)
    numbers = [_number(name) for name in held | spared if name.endswith(".json")]
    if len(set(numbers)) < len(numbers):
        return  # Only the operator can choose between two histories.
    for name in sorted(held | spared, key=lambda name: (name.endswith(".json"), name)):
        ours, spare = layout.log / name, layout.spare / name
        if is_sound(ours):
            if name in spared and not is_sound(spare):
                copy_file(ours, spare)
        elif name.endswith(f".{BUNDLE}.parquet"):
            ours.unlink()
        elif is_sound(spare) and (missing_entries or name in held or not name.endswith(".json")):
            tell(f"{damage_of(ours)}. Restoring it from {layout.spare}.")
            copy_file(spare, ours)


def ids_of(deals: pl.LazyFrame) -> pl.Series:
    return deals.select("id").collect().to_series()


def _number(name: str) -> int:
    return int(name.partition("-")[0])


def _listing(folder: Path) -> set[str]:
    return set(filter(_FILE.fullmatch, os.listdir(folder))) if folder.is_dir() else set()  # noqa: PTH208


def _read_entry(path: Path) -> Entry:
    content = read_json(path)
    if content is None:
        raise DamagedFileError(f"{damage_of(path)}. {REPAIR}")
    return Entry(**content)


def _deal_tables(entries: list[Entry]) -> list[str]:
    """Those from the last new edition on."""
    start = max((at for at, entry in enumerate(entries) if entry.change.edition), default=0)
    return [entry.table(DEALS) for entry in entries[start:] if DEALS in entry.tables]


def _rows_digest(table: Path) -> str:
    rows = scan_tables([table]).select(pl.selectors.by_name(_IDENTITY, require_all=False))
    whole = hashlib.sha256()
    for part in rows.collect_batches():
        whole.update(part.write_csv(include_header=False, float_precision=3).encode())
    return whole.hexdigest()


def _title(entry: Entry) -> str:
    return str(entry.notes["title"])
