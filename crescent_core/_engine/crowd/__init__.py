"""The crowd: many fallible players, each with a style of their own. Grades depend on each game."""
