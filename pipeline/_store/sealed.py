"""The stored files, JSON and Parquet. Each holds a checksum of its own name and content.

So a file vouches for itself, and two machines may write different bytes for the same rows.
"""

import hashlib
import io
import json
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from crescent_core.errors import InputError
from pipeline._errors import CheckError
from pipeline._messages import is_utf8

from .atomic import flush_to_disk, move, write_text

FORMAT_VERSION = 4
VERSION_KEY = "crescent.format_version"
ROWS_AT_ONCE = 10_000

_MARK, _BLANK = b"sha256:", b"0" * 64
_MAGIC, _FOOTER_END = b"PAR1", 8
"""Parquet's first bytes, and how many follow its footer."""
_TAIL_BYTES, _BYTES_AT_ONCE = 8192, 2**20


class DamagedFileError(CheckError):
    """A stored file is missing, or is not what was written."""


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    content = {"format_version": FORMAT_VERSION, **content}
    sealed = {**content, "checksum": digest([path.name, content])}
    write_text(path, json.dumps(sealed, indent=1) + "\n")


def read_json(path: Path) -> dict[str, Any] | None:
    """None if it is missing or damaged. The checksum is of the values, so line ends may change."""
    try:
        content = dict(json.loads(path.read_bytes()))
        checksum = content.pop("checksum", None)
        is_newer = content["format_version"] > FORMAT_VERSION
    except (FileNotFoundError, ValueError, TypeError, KeyError, RecursionError):
        return None
    if is_newer:
        raise InputError(
            f"{path} has format version {content['format_version']}, newer than the version "
            f"{FORMAT_VERSION} that this Crescent reads. Upgrade Crescent."
        )
    return content if checksum == digest([path.name, content]) else None


def write_table(path: Path, parts: Iterable[pl.DataFrame], schema: pl.Schema, **notes: str) -> Path:
    """A table that is not yet sealed, with the `notes` in its footer."""
    # PyArrow gets no paths: it takes only those that are UTF-8, and some of them for addresses.
    with path.open("wb") as file, _writer(file, schema) as writer:
        for part in parts:
            writer.write_table(_arrow(part))
        footer = {VERSION_KEY: str(FORMAT_VERSION), "crescent.checksum": _MARK + _BLANK}
        writer.add_key_value_metadata({**notes, **footer})
    return path


def extend_table(path: Path, table: Path, rows: pl.DataFrame, **notes: str) -> Path:
    """Like `write_table`, for a table's rows and then these. The old ones are copied as bytes.

    A Parquet file is its groups of rows and then a footer that says where they lie. So the old
    groups keep their places, the new ones follow, and the file ends with a footer that lists both.
    """
    with write_table(path, [], rows.schema, **notes).open("rb") as empty, table.open("rb") as old:
        footer, old_footer = pq.read_metadata(empty), pq.read_metadata(old)
        old.seek(len(_MAGIC))
        groups = old.read()[: -old_footer.serialized_size - _FOOTER_END]
    footers, last = [old_footer], io.BytesIO()
    with pa.PythonFile(path.open("wb")) as file:
        with _writer(file, rows.schema, metadata_collector=footers) as writer:
            file.write(groups)
            writer.write_table(_arrow(rows))
        for each in footers:
            footer.append_row_groups(each)
        footer.write_metadata_file(last)
        file.write(last.getvalue().removeprefix(_MAGIC))
    return path


def copy_table(path: Path, rows: pl.LazyFrame, **notes: str) -> Path:
    parts = rows.collect_batches(chunk_size=ROWS_AT_ONCE)
    return write_table(path, parts, rows.collect_schema(), **notes)


def seal_and_move(table: Path, target: Path) -> None:
    place, _, checksum = _checksum(table, target.name)
    with table.open("r+b") as file:
        file.seek(place)
        file.write(checksum)
    flush_to_disk(table)
    move(table, target)


def is_sound(path: Path, name: str | None = None) -> bool:
    """`name` is the one that a table was sealed under, if that is not its own."""
    if path.suffix == ".json":
        return read_json(path) is not None
    with suppress(FileNotFoundError):
        _, written, checksum = _checksum(path, name or path.name)
        return written == checksum
    return False


def unsound(paths: list[Path]) -> list[Path]:
    with ThreadPoolExecutor() as threads:
        findings = zip(paths, threads.map(is_sound, paths), strict=True)
        return [path for path, sound in findings if not sound]


def damage_of(path: Path) -> str:
    """What to say of a file that is not sound."""
    if not path.exists():
        return f"{path} is missing"
    with path.open("rb") as file:
        if file.read(40).startswith(b"version https://git-lfs"):
            raise InputError(f"{path} is only a Git LFS pointer: run `git lfs pull` to fetch it")
    return f"{path} is damaged: it does not match its checksum"


def scan_tables(paths: list[Path]) -> pl.LazyFrame:
    # A folder's name may hold *, [ or =, or start with ~, and must still mean itself.
    absolute = [path.absolute() for path in paths]
    if not is_utf8(str(absolute[0])):  # Polars cannot name such a file, so it gets the contents.
        return pl.scan_parquet([path.read_bytes() for path in paths])
    return pl.scan_parquet(absolute, glob=False, hive_partitioning=False)


def footer_of(path: Path) -> dict[str, str]:
    """Its notes and its counts of `rows` and `groups`, unchecked. Empty if it cannot be read."""
    with suppress(OSError, ValueError, pa.ArrowException), path.open("rb") as file:
        footer = pq.read_metadata(file)
        notes = {key.decode(): text.decode() for key, text in (footer.metadata or {}).items()}
        return notes | {"rows": str(footer.num_rows), "groups": str(footer.num_row_groups)}
    return {}


def _writer(file: object, schema: pl.Schema, **options: object) -> pq.ParquetWriter:
    return pq.ParquetWriter(
        file,
        schema.to_arrow(compat_level=pl.CompatLevel.oldest()),
        compression="zstd",
        write_statistics=["position"],
        store_schema=False,
        **options,
    )


def _arrow(rows: pl.DataFrame) -> pa.Table:
    return rows.to_arrow(compat_level=pl.CompatLevel.oldest())


def _checksum(table: Path, name: str) -> tuple[int, bytes, bytes]:
    """Its place in the footer, the digits that stand there, and those that should."""
    whole = hashlib.sha256(name.encode())
    tail_start = max(table.stat().st_size - _TAIL_BYTES, 0)
    with table.open("rb") as file:
        for start in range(0, tail_start, _BYTES_AT_ONCE):
            whole.update(file.read(min(_BYTES_AT_ONCE, tail_start - start)))
        before, mark, after = file.read().rpartition(_MARK)
    whole.update(before + mark + after[len(_BLANK) :])
    return tail_start + len(before + mark), after[: len(_BLANK)], whole.hexdigest().encode()
