"""Machine code on disk: one file for each kernel, which starts with its own checksum.

A file that fails the check is compiled again and replaced. Files appear by rename, so processes
need no lock: at worst, two compile the same kernel.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_CHECKSUM_BYTES = 32


def cached(name: str, make: Callable[[], bytes]) -> bytes:
    """The code of that name from any folder; else `make`'s, kept in the first that takes it."""
    paths = [folder / name for folder in _folders()]
    for path in paths:
        if code := _read(path):
            return code
    code = make()
    for path in paths:
        if _write(path, code):
            break
    return code


def _folders() -> list[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        own = Path(chosen)
    else:
        own = Path(__file__).parents[1] / "__pycache__"
    user = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    # With no home the `~` stays, and code is never loaded from the working folder.
    return [base / "crescent" for base in (own, *filter(Path.is_absolute, [Path(user)]))]


def _checksum(path: Path, code: bytes) -> bytes:
    """It covers the name too, so that one kernel's file cannot pass for another's."""
    return hashlib.sha256(path.name.encode() + code).digest()


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return code if checksum == _checksum(path, code) else None


def _write(path: Path, code: bytes) -> bool:
    draft = path.with_name(f"{path.name}.{os.urandom(8).hex()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(_checksum(path, code) + code)
        draft.replace(path)
    except OSError:
        return False
    finally:
        with suppress(OSError):
            draft.unlink()
    return True
