"""The hint's planner and the simulated players."""
