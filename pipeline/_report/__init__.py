"""The difficulty report, and the comparison of redeal limits."""

from .writing import write_report

__all__ = ["write_report"]
