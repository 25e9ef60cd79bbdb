"""Shards: runs of consecutive graded deals of one source, each file with its own checksum.

The checksum lies inside the file, so one rename stores a shard and the proof that it is whole.
"""

import hashlib
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import polars as pl
import pyarrow as pa

from pipeline._grading.columns import Row
from pipeline._messages import is_utf8

from .atomic import write_bytes
from .json_files import DamagedFileError
from .manifest import Schema
from .tables import VERSION_KEY, StoredTable, open_writer

_NAME = re.compile(r"(\d{10})-(\d{10})\.parquet")
_MARK = b"sha256:"
# The version as a footer spells it. Parsing 10,000 footers would add a second to `status`.
_STAMP = VERSION_KEY.encode() + b"\x18\x01%d"
_BLANK = b"0" * 64


class Shard(NamedTuple):
    first: int
    last: int
    path: Path
    schema: Schema

    def rows(self) -> list[Row]:
        return list(StoredTable(self.path, self.schema).rows())

    def damage(self) -> str | None:
        with suppress(FileNotFoundError):
            content = self.path.read_bytes()
            at, checksum = _checksum(content, self.path)
            stamp = _STAMP % self.schema.format_version
            if content.startswith(checksum, at) and content.rfind(stamp) >= 0:
                return None
        try:
            StoredTable(self.path, self.schema).table()
        except DamagedFileError as error:
            return str(error)
        return f"{self.path} does not match its checksum"


def list_shards(folder: Path, schema: Schema, up_to: int | None = None) -> list[Shard]:
    """The shards in stream order, without those that start after deal `up_to`."""
    named = ((_NAME.fullmatch(path.name), path) for path in folder.glob("*.parquet"))
    shards = sorted(Shard(int(name[1]), int(name[2]), path, schema) for name, path in named if name)
    return [shard for shard in shards if up_to is None or shard.first <= up_to]


def inspect_shards(shards: list[Shard]) -> tuple[list[Shard], dict[Shard, str]]:
    """The sound shards, and what is wrong with each of the others."""
    sound: list[Shard] = []
    damaged = {}
    for shard in shards:
        if damage := shard.damage():
            damaged[shard] = damage
        elif sound and shard.first <= sound[-1].last:
            damaged[shard] = f"{shard.path} repeats deals of {sound[-1].path.name}"
        else:
            sound.append(shard)
    return sound, damaged


def with_gaps(shards: Iterable[Shard], deals: int) -> Iterator[Shard | range]:
    """Cover deals 1 to `deals`: with a shard where there is one, else with the missing numbers."""
    number = 1
    for shard in shards:
        if shard.first > number:
            yield range(number, shard.first)
        yield shard
        number = max(number, shard.last + 1)
    if number <= deals:
        yield range(number, deals + 1)


def gaps_in(shards: Iterable[Shard], deals: int) -> list[range]:
    return [part for part in with_gaps(shards, deals) if isinstance(part, range)]


def write_shard(folder: Path, schema: Schema, rows: list[Row]) -> None:
    path = folder / f"{rows[0]['number']:010}-{rows[-1]['number']:010}.parquet"
    buffer = io.BytesIO()
    with open_writer(buffer, schema) as writer:
        writer.write_table(pa.Table.from_pylist(rows, schema.columns))
        writer.add_key_value_metadata({"crescent.checksum": _MARK + _BLANK})
    content = buffer.getvalue()
    at, checksum = _checksum(content, path)
    write_bytes(path, content[:at] + checksum + content[at + len(checksum) :])


def drop_deals_after(folder: Path, schema: Schema, deals: int) -> None:
    for shard in list_shards(folder, schema):
        if shard.last > deals:
            kept = shard.rows()[: deals - shard.first + 1] if shard.first <= deals else []
            # In this order a kill leaves a gap, which the next run fills, and never an overlap.
            shard.path.unlink()
            if kept:
                write_shard(folder, schema, kept)


class ShardWriter:
    """Cuts consecutive rows into shards. However the block ends, it saves the rows it holds."""

    def __init__(self, folder: Path, schema: Schema) -> None:
        self._folder, self._schema = folder, schema
        self._rows: list[Row] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._save()

    def add(self, row: Row) -> None:
        self._rows.append(row)
        # Small shards lose little to a kill; larger ones keep a large run to few files.
        if row["number"] % (100 if row["number"] < 10_000 else 1000) == 0:
            self._save()

    def _save(self) -> None:
        if self._rows:
            write_shard(self._folder, self._schema, self._rows)
            self._rows = []


def _checksum(content: bytes, path: Path) -> tuple[int, bytes]:
    """Its place in the footer, and its digits. They cover the name, so a misplaced shard fails."""
    at = content.rfind(_MARK) + len(_MARK)
    digest = hashlib.sha256(f"{path.parent.name}/{path.name}".encode())
    digest.update(memoryview(content)[:at])
    digest.update(content[at + len(_BLANK) :])
    return at, digest.hexdigest().encode()


def scan_shards(shards: list[Shard], schema: Schema) -> pl.LazyFrame:
    if not shards:
        return schema.frame([]).lazy()
    # A folder's name may hold *, [ or =, or start with ~, and must still mean itself.
    paths = [shard.path.absolute() for shard in shards]
    if not is_utf8(str(paths[0])):  # Polars cannot name such a file, so it gets the contents.
        return pl.scan_parquet([path.read_bytes() for path in paths])
    return pl.scan_parquet(paths, glob=False, hive_partitioning=False, use_statistics=False)
