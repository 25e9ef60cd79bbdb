"""Answers about deals that a user brings, which need no data folder."""
