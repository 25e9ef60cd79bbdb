"""Puts the web game into a folder, whole or not at all, and never over someone else's files."""

import json
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from crescent_core.errors import InputError
from crescent_core.hints import HINT_VERSION
from pipeline._site_hint.identity import SITE_HINT_VERSION
from pipeline._store.atomic import LEFTOVERS, temporary_in

from .selection import Selection
from .web_data import DATA_FILES, WEB_FORMAT, write_web_data

_SITE = Path(__file__).parents[1] / "_web" / "site"
_DATA, _REPLACED = "data", "replaced"
_POLICY = "default-src 'self'"


def is_web_export(folder: Path) -> bool:
    # The second place is where a run that was killed in mid-swap leaves the old data.
    for index in [folder / _DATA / "index.json", *folder.glob(f"{LEFTOVERS}/*/index.json")]:
        try:
            if json.loads(index.read_bytes())["format"] == WEB_FORMAT:
                return True
        except (OSError, ValueError, KeyError, TypeError):
            continue
    return False


def write_web(selection: Selection, out: Path, results_url: str | None) -> None:
    # Under a site's hint the game makes no promise about hints.
    if selection.versions["hint_version"] not in (HINT_VERSION, SITE_HINT_VERSION):
        raise InputError(
            f"these packs were graded with hint version {selection.versions['hint_version']} and "
            f"the game has version {HINT_VERSION}, so Easy's promise would not hold in it"
        )
    _require_ours(out)
    is_update = out.is_dir()
    # Renames work only within one file system, and an existing folder may be a mount point.
    staging = temporary_in(out if is_update else out.parent)
    try:
        site = [path.relative_to(_SITE) for path in sorted(_SITE.rglob("*")) if path.is_file()]
        for name in site:
            # Contents only: the installed package may be read-only, and its copy must not be.
            (staging / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(_SITE / name, staging / name)
        write_web_data(selection, staging / _DATA, results_url)
        if results_url:
            _allow_sending(staging / "index.html", results_url)
        if is_update:
            _update(out, staging, site)
        else:
            staging.rename(out)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(out)) from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _allow_sending(page: Path, address: str) -> None:
    """The page's security policy forbids every other host, so it has to name this one."""
    target = urlsplit(address)
    if target.netloc:
        policy = f"{_POLICY}; connect-src 'self' {target.scheme}://{target.netloc}"
        page.write_bytes(page.read_bytes().replace(_POLICY.encode(), policy.encode(), 1))


def _require_ours(out: Path) -> None:
    if not out.exists():
        return
    if not out.is_dir():
        raise InputError(f"{out} is a file, and the web export is a folder")
    if not is_web_export(out) and any(not path.match(LEFTOVERS) for path in out.iterdir()):
        raise InputError(f"{out} holds other files and is not a web export: choose a new folder")
    data = out / _DATA
    ours = {path for pattern in DATA_FILES for path in data.glob(pattern)}
    for path in data.rglob("*"):
        if path.is_file() and path not in ours and path.name != ".DS_Store":
            raise InputError(f"{path} is not part of the export, which replaces {data}: move it")


def _update(out: Path, staging: Path, site: list[Path]) -> None:
    """Swap the data and then the game's files. What the user added, such as .git, stays."""
    data = out / _DATA
    try:
        if data.exists():
            data.rename(staging / _REPLACED)
        (staging / _DATA).rename(data)
    finally:
        if not data.exists() and (staging / _REPLACED).exists():
            (staging / _REPLACED).rename(data)
    for name in site:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).replace(out / name)
