"""The crowd: many fallible players, each with a style of their own. Graders depend on each game."""
