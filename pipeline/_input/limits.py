"""Limits on input: far above what users bring, and low enough to refuse a wrong file quickly."""

MAX_LINE = 100_000
MAX_JSON_LINE = 64_000_000
"""A minified JSON file is a single line."""
MAX_NESTING = 32
MAX_TITLE_LINES = 100
MAX_NAME = 1_000
MAX_DEALS_READ = 5_000_000
MAX_MOVES = 10_000
