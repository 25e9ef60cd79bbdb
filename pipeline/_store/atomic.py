"""Files that appear whole or not at all."""

import errno
import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crescent_core.errors import InputError

LEFTOVERS = ".crescent-*.tmp"
"""The temporary files that a killed process leaves behind."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write. It becomes `path` only if the block ends without error."""
    if _is_stream(path):
        with tempfile.TemporaryDirectory() as folder:
            yield (whole := Path(folder) / "whole")
            with whole.open("rb") as content, path.open("ab") as stream:
                shutil.copyfileobj(content, stream)
        return
    target = path.resolve()
    require_writable(target.parent)
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = temporary_in(target.parent)
    try:
        yield temporary
        flush_to_disk(temporary)
        move(temporary, target)
    except OSError as error:
        if error.errno and error.filename in (None, str(temporary)):
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from None
        raise
    finally:
        if temporary.exists():
            temporary.unlink()


def temporary_in(folder: Path) -> Path:
    return folder / LEFTOVERS.replace("*", os.urandom(8).hex())


def require_writable(folder: Path) -> None:
    """Refuse a folder that cannot be made or written in, and make nothing."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder, so nothing can be written in it")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(nearest))


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def move(source: Path, target: Path) -> None:
    """Rename, and make the new name survive a power cut. To another disk, a whole copy goes."""
    try:
        source.replace(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        copy_file(source, target)
        source.unlink()
    flush_to_disk(target.parent)


def copy_file(source: Path, target: Path) -> None:
    with replacing(target) as temporary:
        shutil.copyfile(source, temporary)


def remove(path: Path) -> None:
    """Remove a file or a folder, if it is there. Of a link, only the link goes."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _is_stream(path: Path) -> bool:
    """A rename would replace a pipe, or the log to which the shell has sent /dev/stdout."""
    descriptor = re.fullmatch(r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+", str(path))
    return bool(descriptor) or path.is_char_device() or path.is_fifo()


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
