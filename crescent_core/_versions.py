"""Versions of the behaviour that stored deals depend on."""

HINT_VERSION = 1
"""Raise it whenever any hint changes: Easy's promise holds for one hint only."""

SOLVER_VERSION = 1
"""Raise it whenever the search or its weights change, so that no run mixes two solvers."""
