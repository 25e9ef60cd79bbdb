"""The jobs that write a data folder: build, nightly, import, deepen, regrade and repair."""
