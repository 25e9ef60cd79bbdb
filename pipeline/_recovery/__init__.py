"""Checks and repairs of a data folder: `verify` and `status`."""
