"""A position on arrays: its steps, its way back, and its translation to moves."""
