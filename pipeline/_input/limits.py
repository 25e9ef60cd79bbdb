"""Limits on input: far above what users bring, and low enough to refuse a wrong file quickly."""

MAX_LINE = 100_000
"""Characters of a line of text, and of a board."""
MAX_JSON = 250_000_000
"""Bytes of a JSON document, or characters of a line of JSON Lines. Either is held whole."""
MAX_UNPACKED = 1_000_000_000
MAX_GROWTH = 100
"""A workbook or a database may unpack to `MAX_UNPACKED` bytes, or so many times its size."""
MAX_NESTING = 32
MAX_TITLE_LINES = 100
MAX_NAME = 1_000
MAX_MOVES = 10_000
