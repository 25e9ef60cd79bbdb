"""The columns of shards and packs in each format version, and how both are written as Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from pipeline._grading.calibration import grader_class
from pipeline._grading.columns import PLACE
from pipeline._store.json_files import DamagedFileError, require_known_format

_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
_VERSION_KEY = b"crescent.format_version"


class Schema(NamedTuple):
    format_version: int
    columns: pa.Schema | None
    """None where the columns are for the table's owner to choose."""

    @property
    def names(self) -> list[str]:
        return list(self.columns.names) if self.columns else []

    def is_stamped_on(self, content: bytes) -> bool:
        """Of a file known to be whole. Polars reads a footer five times as fast as PyArrow."""
        stamp = pl.read_parquet_metadata(content).get(_VERSION_KEY.decode())
        return stamp == str(self.format_version)


@cache
def schema_for(grader_version: int, *, pack: bool = False) -> Schema:
    """Of a shard or a pack. A grader keeps the format that it came with."""
    grader = grader_class(grader_version)
    names = [name for name in grader.columns if pack or name not in PLACE]
    fields = [(name, _ARROW_TYPES[grader.columns[name]]) for name in names]
    return Schema(grader.stored_format(), pa.schema(fields))


@contextmanager
def open_writer(sink: Path | IO[bytes], schema: Schema) -> Iterator[pq.ParquetWriter]:
    # PyArrow gets no paths: it takes only those that are UTF-8, and some of them for addresses.
    with (
        sink.open("wb") if isinstance(sink, Path) else nullcontext(sink) as file,
        pq.ParquetWriter(
            file, schema.columns, compression="zstd", write_statistics=False, store_schema=False
        ) as writer,
    ):
        writer.add_key_value_metadata({_VERSION_KEY: str(schema.format_version)})
        yield writer


def open_table(path: Path, schema: Schema, content: IO[bytes] | None = None) -> pq.ParquetFile:
    """Open a table, or its `content`, after checking its format version and its columns."""
    try:
        file = pq.ParquetFile(content or pa.BufferReader(path.read_bytes()), pre_buffer=False)
        version = int((file.metadata.metadata or {})[_VERSION_KEY])
    except FileNotFoundError:
        raise DamagedFileError(f"{path} is missing") from None
    except PermissionError:
        raise
    except KeyError:
        raise DamagedFileError(f"{path} has no format version") from None
    except (pa.ArrowException, OSError, ValueError):
        raise DamagedFileError(f"{path} is cut short or is not Parquet") from None
    require_known_format(path, version)
    if schema.columns and not file.schema_arrow.equals(schema.columns):
        raise DamagedFileError(
            f"{path} does not have the columns of format version {schema.format_version}"
        )
    return file
