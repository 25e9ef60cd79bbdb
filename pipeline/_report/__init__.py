"""The difficulty report, and the comparison of redeal limits."""

from .files import write_report

__all__ = ["write_report"]
