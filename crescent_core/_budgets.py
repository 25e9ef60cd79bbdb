"""Limits on work. Apart from the engine so that a command line loads them quickly."""

DEFAULT_NODES = 2_000_000
DEEP_NODES = 200_000_000
MAX_NODES = 100_000_000_000

MAX_GAMES = 100_000_000
