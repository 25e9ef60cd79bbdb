"""The crowd: many fallible players, each with a style of their own. It is frozen with grader 2."""
