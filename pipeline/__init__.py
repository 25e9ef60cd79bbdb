"""The deal factory: grades deals, and stores, reports and exports them.

The names in `__all__` are the public interface; modules that start with an underscore are private.
"""

from collections.abc import Iterator as _Iterator
from os import PathLike as _PathLike
from pathlib import Path as _Path
from typing import Any as _Any

from crescent_core import rules as _rules
from crescent_core import solver as _solver
from crescent_core.errors import InputError as _InputError
from pipeline._errors import CheckError

__all__ = ["CheckError", "grade", "read_pack"]

# Heavy libraries are imported on first use: every command and worker imports this module.


def grade(
    board: str,
    *,
    redeals: int = _rules.DEFAULT_REDEALS,
    nodes: int = _solver.DEFAULT_NODES,
    data: str | _PathLike[str] | None = None,
) -> dict[str, _Any]:
    """Solve, play and grade a board. A calibration in `data` replaces the shipped one."""
    from pipeline._grading.calibration import load_grader

    start = _rules.Position.start(board, redeals)
    grader = load_grader(start.redeals_left, None if data is None else _folder(data))
    return grader.grade(grader.measure(start, nodes))


def read_pack(pack: str, data: str | _PathLike[str] = "data") -> _Iterator[dict[str, _Any]]:
    """The rows of one pack of a data folder, by position, once its checksum has been checked."""
    from pipeline._grading.levels import PACKS
    from pipeline._store.store import Store

    if pack not in PACKS:
        raise _InputError(f"{pack!r} is not a pack: choose from {', '.join(PACKS)}")
    return map(dict, Store(_folder(data)).pack_rows(pack))


def _folder(data: str | _PathLike[str]) -> _Path:
    if not isinstance(data, str | _PathLike) or not _Path(data).is_dir():
        raise _InputError(f"data must name a folder, and {data!r} does not")
    return _Path(data)
