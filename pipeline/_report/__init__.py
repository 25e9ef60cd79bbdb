"""The difficulty report, and the comparison of redeal limits."""
