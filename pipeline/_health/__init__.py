"""Checks of a data folder: `status` and `verify`."""
