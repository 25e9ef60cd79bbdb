"""The deal factory: grades deals, and stores, reports and exports them.

The names in `__all__` are the public interface; modules that start with an underscore are private.
"""

from ._errors import CheckError
from ._interface.catalog import collect, rate, read_pack, scan
from ._interface.exporting import export
from ._interface.grading import grade, grade_many
from ._interface.making import build, calibrate, nightly, report
from ._interface.site import status, verify, withdraw

__all__ = [
    "CheckError",
    "build",
    "calibrate",
    "collect",
    "export",
    "grade",
    "grade_many",
    "nightly",
    "rate",
    "read_pack",
    "report",
    "scan",
    "status",
    "verify",
    "withdraw",
]
