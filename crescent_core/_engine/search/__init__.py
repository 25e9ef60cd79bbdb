"""The solver's searches: the hunt for a win and the proof of a loss."""
