"""The deal factory: grades deals, and stores, reports and exports them.

The names in `__all__` are the public interface; modules that start with an underscore are private.
"""

from collections.abc import Iterator as _Iterator
from os import PathLike as _PathLike
from pathlib import Path as _Path
from typing import Any as _Any

from crescent_core import _budgets, _rules
from crescent_core._errors import InputError as _InputError
from pipeline._errors import CheckError

__all__ = ["CheckError", "grade", "read_pack"]

# Heavy libraries are imported on first use: every command and worker imports this module.


def grade(
    board: str,
    *,
    redeals: int = _rules.DEFAULT_REDEALS,
    nodes: int = _budgets.DEFAULT_NODES,
    data: str | _PathLike[str] | None = None,
) -> dict[str, _Any]:
    """Solve, play and grade a board. A calibration in `data` replaces the shipped one."""
    from pipeline._grading import calibration, levels, measuring

    measurements = measuring.measure(board, redeals, nodes)
    folder = None if data is None else _Path(data)
    return dict(levels.grade(measurements, calibration.load_calibration(redeals, folder)))


def read_pack(pack: str, data: str | _PathLike[str] = "data") -> _Iterator[dict[str, _Any]]:
    """The rows of one pack of a data folder, by position, once its checksum has been checked."""
    from pipeline._grading.columns import PACKS
    from pipeline._store.reading import Store

    if pack not in PACKS:
        raise _InputError(f"{pack!r} is not a pack: choose from {', '.join(PACKS)}")
    return map(dict, Store(_Path(data)).pack_rows(pack))
