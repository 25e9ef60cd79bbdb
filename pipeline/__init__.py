"""The deal factory: grades deals, and stores, reports and exports them.

The names in `__all__` are the public interface; modules that start with an underscore are private.
"""

from ._errors import CheckError
from ._interface import (
    build,
    export,
    grade,
    grade_many,
    nightly,
    rate,
    read_pack,
    scan,
    status,
    verify,
    withdraw,
)

__all__ = [
    "CheckError",
    "build",
    "export",
    "grade",
    "grade_many",
    "nightly",
    "rate",
    "read_pack",
    "scan",
    "status",
    "verify",
    "withdraw",
]
