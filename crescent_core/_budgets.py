"""Search budgets, in nodes. Apart from the solver so that a command line loads them quickly."""

DEFAULT_NODES = 4_000_000
DEEP_NODES = 1_000_000_000
MAX_NODES = 100_000_000_000
