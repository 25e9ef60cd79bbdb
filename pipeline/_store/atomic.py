"""Files that appear whole or not at all."""

import ctypes
import errno
import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from crescent_core.errors import InputError

LEFTOVERS = ".crescent-*.tmp"
"""The temporary files that a killed process leaves behind."""

_RENAME_EXCHANGE = 2


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write. It becomes `path` only if the block ends without error."""
    if is_stream(path):
        with tempfile.TemporaryDirectory() as folder:
            yield (whole := Path(folder) / "whole")
            with whole.open("rb") as content, path.open("ab") as stream:
                shutil.copyfileobj(content, stream)
        return
    target = real_path(path)
    require_writable(target.parent)
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(LEFTOVERS.replace("*", os.urandom(8).hex()))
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
    _keep_access(target, source)
    try:
        source.replace(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        copy_file(source, target)
        source.unlink()
    flush_to_disk(target.parent)


def exchange(new: Path, old: Path) -> bool:
    """Swap two folders in one step. False where that cannot be done: off Linux, or on overlayfs."""
    _keep_access(old, new)
    rename = getattr(ctypes.CDLL(None), "renameat2", None)
    if not rename or rename(0, bytes(new.absolute()), 0, bytes(old.absolute()), _RENAME_EXCHANGE):
        return False
    flush_to_disk(old.parent)
    return True


def _keep_access(old: Path, new: Path) -> None:
    """What takes the place of a file gets its mode and its owner, as far as the system allows."""
    with suppress(OSError):
        status = old.stat()
        new.chmod(status.st_mode)
        os.chown(new, status.st_uid, status.st_gid)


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


def is_stream(path: Path) -> bool:
    """A rename would replace a pipe, or the log to which the shell has sent /dev/stdout."""
    descriptor = re.fullmatch(r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+", str(path))
    return bool(descriptor) or path.is_char_device() or path.is_fifo()


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, it raises nothing for a loop of links."""
    return Path(os.path.realpath(path))


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
