"""The columns of shards and packs, and how both are written as Parquet."""

from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline._grading.roster import LADDER
from pipeline._store.json_files import FORMAT_VERSION, DamagedFileError, require_known_format

SHARD_SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("board", pa.string()),
        ("redeals", pa.int64()),
        ("verdict", pa.string()),
        ("level", pa.string()),
        ("difficulty", pa.float64()),
        ("solution", pa.string()),
        ("solution_moves", pa.int64()),
        ("redeals_used", pa.int64()),
        ("nodes", pa.int64()),
        ("hint_won", pa.bool_()),
        ("hint_cards_left", pa.int64()),
        *(
            (f"{player}_{figure}", pa.int64())
            for player in LADDER
            for figure in ("games", "wins", "cards_left")
        ),
        ("source", pa.string()),
        ("number", pa.int64()),
        ("name", pa.string()),
    ]
)
PACK_SCHEMA = SHARD_SCHEMA.insert(1, pa.field("pack", pa.string())).insert(
    2, pa.field("position", pa.int64())
)

_VERSION_KEY = b"crescent.format_version"


def open_writer(sink: Any, schema: pa.Schema) -> pq.ParquetWriter:
    writer = pq.ParquetWriter(
        sink, schema, compression="zstd", write_statistics=False, store_schema=False
    )
    writer.add_key_value_metadata({_VERSION_KEY: str(FORMAT_VERSION)})
    return writer


def open_table(path: Path, schema: pa.Schema) -> pq.ParquetFile:
    """Open a shard or a pack, after checking its format version and its columns."""
    try:
        file = pq.ParquetFile(path, pre_buffer=False)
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
    if not file.schema_arrow.equals(schema):
        raise DamagedFileError(f"{path} does not have the columns of format version {version}")
    return file
