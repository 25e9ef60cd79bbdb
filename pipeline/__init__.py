"""The deal factory: grades deals, and stores, reports and exports them.

The names in `__all__` are the public interface; modules that start with an underscore are private.
"""

from collections.abc import Iterator as _Iterator
from os import PathLike as _PathLike
from os import fsdecode as _fsdecode
from os.path import isdir as _isdir
from pathlib import Path as _Path
from typing import Any as _Any

from crescent_core import rules as _rules
from crescent_core import solver as _solver
from crescent_core.errors import InputError as _InputError
from crescent_core.errors import shown as _shown
from pipeline._errors import CheckError
from pipeline._errors import own_errors as _own_errors

__all__ = ["CheckError", "grade", "read_pack"]

# Heavy libraries are imported on first use: every command and worker imports this module.


def grade(
    board: str,
    *,
    redeals: int = _rules.DEFAULT_REDEALS,
    nodes: int = _solver.DEFAULT_NODES,
    data: str | _PathLike[str] | None = None,
    grader: int | None = None,
) -> dict[str, _Any]:
    """Solve, play and grade a board. A calibration in `data` replaces the shipped one."""
    from pipeline._grading.calibration import load_grader

    start = _rules.Position.start(board, redeals)
    with _own_errors():
        chosen = load_grader(start.redeals_left, None if data is None else _folder(data), grader)
    return chosen.grade(chosen.measure(start, nodes))


def read_pack(pack: str, data: str | _PathLike[str] = "data") -> _Iterator[dict[str, _Any]]:
    """The rows of one pack of a data folder, by position, once its checksum has been checked."""
    from pipeline._grading.levels import PACKS
    from pipeline._store.store import Store

    if not isinstance(pack, str) or pack not in PACKS:
        raise _InputError(f"{_shown(pack)} is not a pack: choose from {', '.join(PACKS)}")
    with _own_errors():
        return _guarded(Store(_folder(data)).pack_rows(pack))


def _guarded(rows: _Iterator[dict[str, _Any]]) -> _Iterator[dict[str, _Any]]:
    with _own_errors():
        yield from rows


def _folder(data: str | _PathLike[str]) -> _Path:
    # Unlike Path.is_dir, this raises nothing for a name that is too long or cannot be reached.
    if not isinstance(data, str | _PathLike) or not _isdir(data):  # noqa: PTH112
        raise _InputError(f"data must name a folder, and {_shown(data)} does not")
    return _Path(_fsdecode(data))
