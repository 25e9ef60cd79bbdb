"""Puts the web game into a folder, whole or not at all, and never over someone else's files."""

import hashlib
import json
import re
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlsplit

from crescent_core.errors import InputError
from crescent_core.hints import HINT_VERSION
from pipeline._site_hint.identity import SITE_HINT_VERSION
from pipeline._store.atomic import LEFTOVERS, temporary_in, write_bytes
from pipeline._store.guard import real_path, require_output

from .selection import Selection
from .web_data import DATA_FILES, WEB_FORMAT, write_web_data

_SITE = Path(__file__).parents[1] / "_web" / "site"
_DATA, _REPLACED = "data", "replaced"
_PAGE, _OFFLINE = "index.html", "crescent-offline.js"
_POLICY = "default-src 'self'"
_GAME_FOLDERS = "game-" + "[0-9a-f]" * 12


def web_index(folder: Path) -> dict[str, object]:
    """Empty if the folder is no web export."""
    data = folder / _DATA
    # The second place is where a run that was killed in mid-swap leaves the old data.
    for path in [data / "index.json", *real_path(data).parent.glob(f"{LEFTOVERS}/*/index.json")]:
        with suppress(OSError, ValueError, KeyError, TypeError):
            if (index := json.loads(path.read_bytes()))["format"] == WEB_FORMAT:
                return dict(index)
    return {}


def write_web(selection: Selection, out: Path, results_url: str | None) -> None:
    # Under a site's hint the game makes no promise about hints.
    if selection.versions["hint_version"] not in (HINT_VERSION, SITE_HINT_VERSION):
        raise InputError(
            f"these packs were graded with hint version {selection.versions['hint_version']} and "
            f"the game has version {HINT_VERSION}, so Easy's promise would not hold in it"
        )
    _require_ours(out)
    require_output(out / _DATA)
    game, files = _game_files(results_url)
    earlier_game = web_index(out).get("game")
    folder = out if out.is_dir() else temporary_in(out.parent)
    # A rename works only within one file system, and `data` may be a link to another.
    data = real_path(folder / _DATA)
    staging = temporary_in(data.parent)
    try:
        with ExitStack() as undo:
            try:
                write_web_data(selection, staging / _DATA, results_url, game)
                # The data comes last: a new game reads old data, but not the other way round.
                for name, content in files.items():
                    _replace(folder / name, content, undo)
                _swap_data(data, staging)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
            undo.pop_all()
        if folder != out:
            folder.rename(out)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(out)) from None
    finally:
        if folder != out:
            shutil.rmtree(folder, ignore_errors=True)
    # The last page may still be in a cache or an open tab, so its scripts stay for one more export.
    for script in out.glob(f"{_GAME_FOLDERS}/game/main.js"):
        if script.parents[1].name not in (game, earlier_game):
            shutil.rmtree(script.parents[1], ignore_errors=True)


def _game_files(results_url: str | None) -> tuple[str, dict[str, bytes]]:
    """The game's folder, and every file of the site but its data, the page after what it needs.

    The folder is named by a hash, so no cache can pair a page with another's scripts. The module
    also stands at a path that never changes, for other programs.
    """
    paths = sorted(path for path in _SITE.rglob("*") if path.is_file())
    source = {path.relative_to(_SITE).as_posix(): path.read_bytes() for path in paths}
    page, offline = source.pop(_PAGE).decode(), source.pop(_OFFLINE).decode()
    # The page's security policy forbids every other host, so it has to name this one.
    if (target := urlsplit(results_url or "")).netloc:
        allowed = f"{_POLICY}; connect-src 'self' {target.scheme}://{target.netloc}"
        page = page.replace(_POLICY, allowed, 1)
    digest = hashlib.sha256(page.encode())
    for content in source.values():
        digest.update(content)
    game = f"game-{digest.hexdigest()[:12]}"
    files = {
        f"{game}/{name}" if "/" in name else name: content
        for name, content in source.items()
        if not name.endswith((".ts", "package.json"))
    }
    offline = offline.replace('["game"]', json.dumps([game, *files]), 1)
    page = re.sub(r'(?<==")(?=game/|styles/)', f"{game}/", page)
    files |= {name: content for name, content in source.items() if name.startswith("crescent/")}
    return game, files | {_PAGE: page.encode(), _OFFLINE: offline.encode()}


def _require_ours(out: Path) -> None:
    if not out.exists():
        return
    if not out.is_dir():
        raise InputError(f"{out} is a file, and the web export is a folder")
    if not web_index(out) and any(not path.match(LEFTOVERS) for path in out.iterdir()):
        raise InputError(f"{out} holds other files and is not a web export: choose a new folder")
    data = out / _DATA
    ours = {path for pattern in DATA_FILES for path in data.glob(pattern)}
    for path in data.rglob("*"):
        if path.is_file() and path not in ours and path.name != ".DS_Store":
            raise InputError(f"{path} is not part of the export, which replaces {data}: move it")


def _replace(path: Path, content: bytes, undo: ExitStack) -> None:
    for parent in reversed(path.parents):
        if not parent.exists():
            parent.mkdir()
            undo.callback(parent.rmdir)
    if not path.exists():
        undo.callback(path.unlink, missing_ok=True)
    elif (earlier := path.read_bytes()) == content:
        return
    else:
        undo.callback(write_bytes, path, earlier)
    write_bytes(path, content)


def _swap_data(data: Path, staging: Path) -> None:
    try:
        if data.exists():
            data.rename(staging / _REPLACED)
        (staging / _DATA).rename(data)
    finally:
        if not data.exists() and (staging / _REPLACED).exists():
            (staging / _REPLACED).rename(data)
