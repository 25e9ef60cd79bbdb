"""Limits on input: far above what users bring, and low enough to refuse a wrong file quickly."""

from .notes import UnreadableError

MAX_LINE = 100_000
MAX_JSON_LINE = 64_000_000  # A minified JSON file is a single line.
MAX_NESTING = 32
MAX_TITLE_LINES = 100
MAX_NAME = 1_000
MAX_MOVES = 10_000
MAX_DEALS_READ = 5_000_000
MAX_GAMES_READ = 200_000_000

# What a file unpacks to may pass the next two limits, up to so many times its size.
MAX_GROWTH = 100
MAX_BYTES_AT_ONCE = 200_000_000  # A workbook, or a row group of a Parquet file.
MAX_TABLE_BYTES = 1_000_000_000
MAX_WORKBOOK_MEMORY = 600_000_000
MAX_WORKBOOK_GROWTH = 40  # So many times the size of the file comes on top.
MAX_SQLITE_VALUE = 500_000
MAX_VIEW_SECONDS = 4  # And one more for each megabyte of the database.


def require_unpacked(what: str, size: float, packed: int, limit: int) -> None:
    if size > max(limit, MAX_GROWTH * packed):
        most = f"{limit:,} bytes, or {MAX_GROWTH} times the size of the file"
        raise UnreadableError(f"{what} may unpack to at most {most}")
