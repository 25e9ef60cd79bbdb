"""Measurements of speed, memory and quality. Run one with `python -m benchmarks.NAME`."""
