"""Limits on input: far above what users bring, and low enough to refuse a wrong file quickly."""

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
MAX_WORKBOOK_BYTES = 2_000_000_000
MAX_SHEET_CELLS = 50_000_000  # From the first to the last: the empty ones take memory too.
MAX_EMPTY_CELLS = 10_000_000  # And ten more for each filled one.
MAX_SQLITE_VALUE = 500_000
MAX_VIEW_SECONDS = 4  # And one more for each megabyte of the database.
