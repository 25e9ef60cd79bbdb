"""We replace only what we wrote.

A data folder and a web export own certain places, in which nothing else is written. Any other file
is replaced only if it is empty, or bears the mark of the output that is to take its place.
"""

import mmap
import os
import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path

from crescent_core.errors import InputError

from .atomic import LEFTOVERS, is_stream, real_path, replacing, require_writable

GAME_FOLDERS = "game-" + "[0-9a-f]" * 12
"""Where a web export keeps its scripts."""

_WEB_PLACES = ("data", "crescent", "index.html", "site.css")
# A run may replace or delete anything in these.
_WORKING_PLACES = ("packs", "spare", "work", ".lock")
_EARLIER_PLACES = ("deals", "imports", "calibration", "set-aside", ".staging", ".regeneration")
_DATA_PLACES = (*_WORKING_PLACES, "editions", *_EARLIER_PLACES)

# What every release has written into each kind of file, as a regular expression.
_MARKS = {
    "json": rb'\A\{"format":"crescent-deals"',
    "jsonl": rb'\A\{"id":[^\n]*"format_version":\d+,"hint_version"',
    "csv": rb"\A\xef\xbb\xbfid,[^\n]*,format_version,hint_version,",
    "parquet": rb"\APAR1.*format_version.{1,40}hint_version.{1,40}hint_owner",
    "sqlite": rb"\ASQLite format 3.*formatcrescent-deals",
    "schema": rb'\A\{.{1,100}"title": "Crescent deals"',
    "vectors": rb'\A\{"format":"crescent-vectors"',
    "weights": rb"\APK.{28}format_version\.npy.*outputs\.npy",
    # A picture is known by the colour of its felt, or by its odd width of 1,729 pixels.
    "svg": rb'\A<\?xml.{1,1000}id="figure_1".{1,300}#1d5c45',
    "png": rb"\A\x89PNG.{8}IHDR\x00\x00\x06\xc1.{17}pHYs",
}
# An added column comes after the last of ours, and `deals` has had several last ones.
_ADDITIONS = """
SELECT 'a table of your own, ' || name FROM sqlite_master WHERE type IN ('table', 'view')
AND name NOT IN ('deals', 'collections', 'meta') AND name NOT LIKE 'sqlite%'
UNION ALL
SELECT 'a column of your own, ' || added.name FROM sqlite_master t, pragma_table_xinfo(t.name) added
WHERE added.cid > (
    SELECT max(cid) FROM pragma_table_xinfo(t.name) last
    WHERE (t.name, last.name) IN (VALUES ('collections', 'count'), ('meta', 'value'))
    OR t.name = 'deals' AND last.name IN ('date', 'redeals_used', 'clear', 'aim', 'high', 'row_id')
)
"""


def require_data_folder(data: Path, *, create: bool = False) -> None:
    """With `create`, any folder will do in which a run would take over no file."""
    for folder in _folders_around(data):
        if is_data_folder(folder) and _is_among(data, folder, _DATA_PLACES):
            raise InputError(
                f"{data} is among the stored files of {folder}: "
                f"choose a folder elsewhere, or give --data {os.path.relpath(folder)}"
            )
    places = [data / name for name in _DATA_PLACES]
    for place in (*places, data / "packs/log"):
        if place.is_symlink() and not place.exists():
            raise InputError(f"{place} links to {place.readlink()}, which is not there")
    if is_data_folder(data):
        return
    if not create:
        missing = "" if data.is_dir() else ": there is no folder of that name"
        raise InputError(f"{data} holds no packs{missing}. Make them with `crescent build`.")
    for site in filter(is_web_export, _folders_around(data)):
        raise InputError(
            f"{data} would be uploaded with the web export {site}: choose a --data outside it"
        )
    for taken in (*filter(is_data_folder, places), *_working_files(data)):
        raise InputError(
            f"{data} is not a data folder, and making it one would take over {taken}. "
            "Move that away, or choose another --data."
        )


def require_output(path: Path, data: Path | None = None) -> None:
    """Refuse a path in the places of a data folder or a web export.

    `data` is the folder in use. It may be yet to be made, or have links to where `path` lies.
    """
    for folder in filter(None, (data, *_folders_around(path))):
        if (folder == data or is_data_folder(folder)) and _is_among(path, folder, _DATA_PLACES):
            raise InputError(f"{path} is among the stored files of {folder}: write elsewhere")
        games = (game.name for game in folder.glob(GAME_FOLDERS))
        if is_web_export(folder) and _is_among(path, folder, (*_WEB_PLACES, *games)):
            raise InputError(
                f"{path} is among the files of the web export {folder}: write elsewhere"
            )


def replacing_output(
    path: Path, kind: str, data: Path | None = None
) -> AbstractContextManager[Path]:
    """For the one file that an option names. `kind` is a key of `_MARKS`."""
    if path.is_dir():
        raise InputError(f"{path} is a folder, and this is one file: give a file name")
    if not is_stream(path):
        require_output(path, data)
        _require_replaceable(path, _MARKS[kind], "file name")
        if kind == "sqlite":
            _require_replaceable_database(path)
    return replacing(path)


def require_own_files(
    folder: Path, marks: Mapping[str, bytes | None], option: str, data: Path | None = None
) -> None:
    """For files that the command names itself, each with the mark that an earlier one bears."""
    require_output(folder, data)
    require_writable(folder)
    for name, mark in marks.items():
        require_output(folder / name, data)
        _require_replaceable(folder / name, mark, option)


def bears(path: Path, mark: bytes) -> bool:
    """Whether a regular expression is found in a file. An empty or unreadable file bears none."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as text:
                return bool(re.search(mark, text, re.DOTALL))
    return False


def is_data_folder(folder: Path) -> bool:
    """Any one sign will do, since the others may be what a repair is to bring back."""
    with suppress(OSError):
        return (
            (folder / "packs/log").exists()
            or any(folder.glob("spare/000001-*.json"))
            or ((folder / "work").is_dir() and (folder / ".lock").exists())
            or bears(folder / "packs/manifest.json", b'"grader_version"')
            or bears(folder / "deals/journal.json", b'"grader_version"')
            or any(
                bears(pack, b"crescent.format_version") for pack in folder.glob("packs/*.parquet")
            )
        )
    return False


def is_web_export(folder: Path) -> bool:
    """The game's folder is the sign of an export that was killed, or whose index is damaged."""
    return bears(folder / "data/index.json", b'"crescent-web"') or any(folder.glob(GAME_FOLDERS))


def _require_replaceable(path: Path, mark: bytes | None, option: str) -> None:
    is_empty = path.is_file() and not path.stat().st_size
    if path.exists() and not is_empty and not (mark and bears(path, mark)):
        raise InputError(
            f"{path} would be replaced, and it is not an earlier output of this kind: "
            f"move it away, or choose another {option}"
        )


def _require_replaceable_database(path: Path) -> None:
    """A site may have taken an export as the start of its own database, or have it open."""
    for obstacle in _obstacles_in(real_path(path)):
        raise InputError(f"{path} would be replaced, and it {obstacle}. Or choose another --out.")


def _obstacles_in(database: Path) -> Iterator[str]:
    for journal in (Path(f"{database}-wal"), Path(f"{database}-journal")):
        if journal.exists() and journal.stat().st_size:  # SQLite would apply it to the new file.
            yield f"has changes in {journal}: close the program that uses it, or move both away"
    if not database.exists():
        return
    try:
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
            for (addition,) in connection.execute(_ADDITIONS):
                yield f"has {addition}: move it away"
    except sqlite3.OperationalError as error:
        yield f"cannot be checked ({error}): close the program that uses it"
    except sqlite3.DatabaseError:
        pass  # It is damaged, and the export mends that.


def _working_files(data: Path) -> Iterator[Path]:
    """Those that are the user's. A killed run may have left its lock and temporary files."""
    for name in _WORKING_PLACES:
        for path in (data / name, *(data / name).rglob("*")):
            is_lock = path.name == ".lock" and not bears(path, rb"\A(?!other work)")
            if path.is_file() and not is_lock and not path.match(LEFTOVERS):
                yield path


def _folders_around(path: Path) -> list[Path]:
    """The path and all above it, both as it is spelled and as its links lead."""
    spelled = Path(os.path.abspath(path))  # noqa: PTH100
    ends = dict.fromkeys((spelled, real_path(path)))
    return [folder for end in ends for folder in (end, *end.parents)]


def _is_among(path: Path, folder: Path, names: tuple[str, ...]) -> bool:
    """Letter case does not count, since names that differ only in it are one file on macOS."""
    places = {str(real_path(folder / name)).casefold() for name in names}
    return any(str(real_path(part)).casefold() in places for part in _folders_around(path))
