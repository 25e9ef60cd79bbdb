"""The one guard for every path that a command writes or deletes: is that place its own?"""

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from crescent_core.errors import InputError

from .atomic import LEFTOVERS, replacing, require_writable
from .layout import OTHER_WORK, Layout

# Every version of Crescent has written these into its records and its tables.
_RECORD_MARK, _TABLE_MARK = b'"grader_version"', b"crescent.format_version"


def require_data_folder(data: Path, *, create: bool = False) -> None:
    """With `create`, a folder will do in which nothing has a name that the store would take."""
    layout = Layout(data)
    if outer := _folder_around(data):
        raise InputError(
            f"{data} is among the stored files of {outer}: "
            f"choose a folder elsewhere, or give --data {os.path.relpath(outer)}"
        )
    for place in layout.places:
        if place.is_symlink() and not place.exists():
            raise InputError(f"{place} links to {place.readlink()}, which is not there")
    if _is_data_folder(layout):
        return
    if not create:
        missing = "" if data.is_dir() else ": there is no folder of that name"
        raise InputError(f"{data} holds no packs{missing}. Make them with `crescent build`.")
    if foreign := next(_in_the_way(layout), None):
        raise InputError(
            f"{data} is not a data folder, and making it one would take over {foreign}. "
            "Move that away, or choose another --data."
        )


def require_output(path: Path, data: Path | None = None) -> None:
    """A file or folder to write. `data` is the folder being read, whose parts may be links."""
    parts = _parts(Layout(data)) if data else ()
    is_in_data = any(real_path(path).is_relative_to(real_path(part)) for part in parts)
    if outer := data if is_in_data else _folder_around(path):
        raise InputError(f"{path} is among the stored files of {outer}: write elsewhere")
    if _is_stored_file(real_path(path)):
        raise InputError(f"{path} is a stored file of a data folder: write elsewhere")


def replacing_output(path: Path, data: Path | None = None) -> AbstractContextManager[Path]:
    """For the one file that an option names. Any ordinary file there is replaced."""
    require_output(path, data)
    if path.is_dir():
        raise InputError(f"{path} is a folder, and this is one file: give a file name")
    return replacing(path)


def require_own_files(
    folder: Path, marks: Mapping[str, bytes | None], option: str, data: Path | None = None
) -> None:
    """For files that the command names itself. It replaces one only if that bears its mark."""
    require_output(folder, data)
    require_writable(folder)
    for name, mark in marks.items():
        require_output(path := folder / name)
        if os.path.lexists(path) and not (mark and bears(path, mark)):
            raise InputError(
                f"{path} would be replaced, and this command did not write it: "
                f"move it away, or choose another {option}"
            )


def bears(path: Path, mark: bytes) -> bool:
    return path.is_file() and mark in path.read_bytes()


def _is_data_folder(layout: Layout) -> bool:
    """Any one file will do, since the others may be what a repair is to bring back."""
    return any(
        _is_stored_file(path)
        for each in (layout, layout.staging, layout.regeneration)
        for path in _stored_files(each)
    )


def _stored_files(layout: Layout) -> Iterator[Path]:
    yield from (layout.manifest, layout.journal, *layout.spare_manifests())
    yield from layout.published_files()
    for folder in layout.shard_folders():
        yield from folder.glob("*.parquet")


def _is_stored_file(path: Path) -> bool:
    if path.name == "journal.json" or path.match("manifest*.json"):
        return bears(path, _RECORD_MARK)
    return path.suffix in (".parquet", ".copy") and bears(path, _TABLE_MARK)


def _in_the_way(layout: Layout) -> Iterator[Path]:
    """What a run would replace or delete. A killed run may have left empty files and folders."""
    cleared = (layout.staging.root, layout.regeneration.root, layout.spare, *layout.shard_folders())
    within = (path for place in cleared for path in place.rglob("*"))
    for path in (*cleared, *within, *_stored_files(layout), layout.drift, layout.replays):
        if path.is_file() and not path.match(LEFTOVERS):
            yield path
    yield from (part for part in _parts(layout) if _is_data_folder(Layout(part)))
    if layout.lock.is_file() and layout.lock.read_bytes() not in (b"", OTHER_WORK):
        yield layout.lock


def _folder_around(path: Path) -> Path | None:
    """The data folder that has the path among its files, as it is spelled or as its links lead."""
    for spelling in (Path(os.path.abspath(path)), real_path(path)):  # noqa: PTH100
        for part in (spelling, *spelling.parents):
            layout = Layout(part.parent)
            if part in _parts(layout) and _is_data_folder(layout):
                return layout.root
    return None


def _parts(layout: Layout) -> tuple[Path, ...]:
    return (*layout.places, layout.calibrations)


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, it raises nothing for a loop of links."""
    return Path(os.path.realpath(path))
