"""Limits on input: far above what users bring, and low enough to refuse a wrong file quickly."""

MAX_LINE = 100_000
MAX_JSON_LINE = 64_000_000
"""A minified JSON file is a single line."""
MAX_NESTING = 32
MAX_TITLE_LINES = 100
MAX_NAME = 1_000
MAX_DEALS_READ = 5_000_000
MAX_MOVES = 10_000
MAX_GAMES_READ = 200_000_000
MAX_SHEET_CELLS = 50_000_000
"""From the first cell to the last, empty ones included: all of them are held in memory."""
MAX_WORKBOOK_BYTES = 2_000_000_000
