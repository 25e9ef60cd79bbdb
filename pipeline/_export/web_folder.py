"""Puts the web game into a folder, which holds the old site or the new one at every moment.

The whole site is first written elsewhere and synced to disk. Then come the new scripts, which the
old page does not name; then the data, in one step; and last the page.
"""

import fcntl
import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from crescent_core.errors import InputError
from crescent_core.hints import HINT_VERSION
from pipeline._grading.deals import Row
from pipeline._site_hint.identity import SITE_HINT_VERSION
from pipeline._store.atomic import LEFTOVERS, exchange, flush_to_disk, move, real_path, remove
from pipeline._store.guard import GAME_FOLDERS, is_data_folder, is_web_export

from .selection import Selection
from .web_data import DATA_FILES, write_web_data

_SITE = Path(__file__).parents[1] / "_web" / "site"
_PAGE, _OFFLINE, _STYLES = "index.html", "crescent-offline.js", "site.css"
_POLICY = "default-src 'self'"
# A site may put its own in their place, so they are written only when they are missing.
_SITES_OWN = (_STYLES, "icon.svg", "crescent-192.png", "crescent-512.png", "crescent.webmanifest")

# A page ends with its own fingerprint, by which the next export sees that nobody has edited it.
_SEAL = "<!-- Do not edit: your styles go in site.css. {} -->\n"
_NOT_IN_FINGERPRINT = rb"""<!-- Do not edit.*?-->|; connect-src 'self' [^ "]+|game-\w{12}/|\s"""
# Those of the three releases that sealed no page, and that of an empty file.
_UNSEALED_PAGES = b"2fca6ba53efc d78bdadc84dd f5041ae7083f e3b0c44298fc"


def write_web(selection: Selection, out: Path, results_url: str | None, earlier: Row) -> None:
    """`earlier` is the last export's index. Its address for results stays unless one is given."""
    # Under a site's hint the game makes no promise about hints.
    if selection.versions["hint_version"] not in (HINT_VERSION, SITE_HINT_VERSION):
        raise InputError(
            f"these packs were graded with hint version {selection.versions['hint_version']} and "
            f"the game has version {HINT_VERSION}, so Easy's promise would not hold in it"
        )
    _require_ours(out)
    is_new = not out.exists()
    if results_url is None:
        results_url = earlier.get("results_url")
    game, files = _game_files(results_url)
    try:
        with _staging(out) as new:
            changed = [name for name, content in files.items() if _is_due(out, name, content)]
            for name in changed:
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                (new / name).write_bytes(files[name])
            write_web_data(selection, new / "data", results_url or None, game)
            for path in (*new.rglob("*"), new):
                flush_to_disk(path)
            if not (is_new and exchange(new, real_path(out))):
                _update(out, new, changed)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(out)) from None
    # The last page may still be in a cache or an open tab, so its scripts stay for one more export.
    for folder in out.glob(GAME_FOLDERS):
        if folder.name not in (game, earlier.get("game")):
            shutil.rmtree(folder, ignore_errors=True)


def _game_files(results_url: str | None) -> tuple[str, dict[str, bytes]]:
    """The game's folder, and every file of the site but its data, those in that folder first.

    The folder is named by a hash, so no cache can pair a page with another's scripts. The module
    also stands at a path that never changes, for other programs.
    """
    paths = sorted(path for path in _SITE.rglob("*") if path.is_file())
    source = {path.relative_to(_SITE).as_posix(): path.read_bytes() for path in paths}
    page, offline = source.pop(_PAGE).decode(), source.pop(_OFFLINE).decode()
    styles = source.pop(_STYLES)
    # The page's security policy forbids every other host, so it has to name this one.
    if (target := urlsplit(results_url or "")).netloc:
        allowed = f"{_POLICY}; connect-src 'self' {target.scheme}://{target.netloc}"
        page = page.replace(_POLICY, allowed, 1)
    digest = hashlib.sha256(page.encode() + b"".join(source.values()))
    game = f"game-{digest.hexdigest()[:12]}"
    files = {
        f"{game}/{name}" if "/" in name else name: content
        for name, content in source.items()
        if not name.endswith((".ts", "package.json"))
    }
    offline = offline.replace('["game"]', json.dumps([game, *files]), 1)
    page = re.sub(r'(?<==")(?=game/|styles/)', f"{game}/", page)
    page += _SEAL.format(_fingerprint(page.encode()))
    files |= {name: content for name, content in source.items() if name.startswith("crescent/")}
    return game, files | {_STYLES: styles, _PAGE: page.encode(), _OFFLINE: offline.encode()}


def _fingerprint(page: bytes) -> str:
    """It leaves out what differs between exports, and white space, since Git changes line ends."""
    return hashlib.sha256(re.sub(_NOT_IN_FINGERPRINT, b"", page)).hexdigest()[:12]


def _require_ours(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file, and the web export is a folder")
    visible = {path.name for path in out.glob("[!.]*")} - {"lost+found", *_SITES_OWN}
    if visible and not is_web_export(out):
        raise InputError(f"{out} holds other files and is not a web export: choose a new folder")
    for folder in (path.parent for name in ("packs", "work") for path in out.rglob(name)):
        if is_data_folder(folder):
            raise InputError(
                f"the data folder {folder} would be uploaded with {out}: "
                "move it out, or choose another --out"
            )
    data = out / "data"
    ours = set(_data_files(data))
    for path in data.rglob("*"):
        if path.is_file() and path.relative_to(data) not in ours:
            raise InputError(f"{path} is not part of the export, which replaces {data}: move it")
    page = (out / _PAGE).read_bytes() if (out / _PAGE).exists() else b""
    if _fingerprint(page).encode() not in page + _UNSEALED_PAGES:
        raise InputError(
            f"{out / _PAGE} has been edited, and this export would discard that. Put your styles "
            f"in {out / _STYLES}, which is never overwritten. Then delete {_PAGE} and export again."
        )


def _data_files(data: Path) -> list[Path]:
    """Those that an export may replace or delete, each after the files that it names."""
    patterns = (*DATA_FILES, f"**/{LEFTOVERS}", "**/.DS_Store")
    return [path.relative_to(data) for pattern in patterns for path in data.glob(pattern)]


def _is_due(out: Path, name: str, content: bytes) -> bool:
    path = out / name
    return not path.exists() or (name not in _SITES_OWN and path.read_bytes() != content)


@contextmanager
def _staging(out: Path) -> Iterator[Path]:
    """A place for the new site on the disk of `out`, and outside it unless that is a whole disk."""
    site = real_path(out)
    # The name goes by the site, so that each export clears up after a killed one.
    name = LEFTOVERS.replace("*", hashlib.sha256(bytes(site)).hexdigest()[:16])
    outside = [Path(tempfile.gettempdir(), name), site.parent / name]
    with ExitStack() as cleanup:
        if not site.exists():
            site.mkdir(parents=True)
            cleanup.callback(_remove_if_empty, site)
        lock = os.open(site, os.O_RDONLY)
        cleanup.callback(os.close, lock)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another export is writing to {out}: wait for it to end") from None
        for leftover in (*outside, *site.glob(LEFTOVERS)):
            with suppress(OSError):
                remove(leftover)
        # Made inside, it hands down the site's group and access rules, which a web server may need.
        staging = site / name
        staging.mkdir(mode=0o700)
        for place in outside:
            with suppress(OSError):
                staging = staging.rename(place)
                break
        cleanup.callback(shutil.rmtree, staging, ignore_errors=True)
        yield staging / "site"


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _update(out: Path, new: Path, changed: list[str]) -> None:
    """The scripts, then the data, and last the files that name the scripts."""
    last = [name for name in changed if name in (_PAGE, _OFFLINE)]
    _move_in(new, out, [name for name in changed if name not in last])
    new_data, data = new / "data", real_path(out / "data")
    data.mkdir(exist_ok=True)
    if not exchange(new_data, data):
        # File by file, with the index last. Until then the old index finds its deals in the new
        # files, unless they have been renumbered.
        fresh = _data_files(new_data)
        _move_in(new_data, data, fresh)
        for name in set(_data_files(data)) - set(fresh):
            (data / name).unlink()
    _move_in(new, out, last)


def _move_in(source: Path, target: Path, names: Iterable[str | Path]) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        move(source / name, real_path(target / name))
