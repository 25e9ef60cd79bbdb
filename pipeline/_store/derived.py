"""The four packs and the manifest. They are derived from the log, for other programs to read.

Each names the entry that it shows. One that shows an earlier entry is stale, as after a kill or
a restored backup, and is no fault: the next writer derives it again.
"""

import json
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import polars as pl

from pipeline._grading.levels import PACKS

from . import earlier
from .atomic import checksum
from .changes import Change
from .folder import PACK_COLUMNS, Folder
from .layout import Layout
from .log import Log
from .sealed import (
    DamagedFileError,
    copy_table,
    damage_of,
    extend_table,
    footer_of,
    is_sound,
    read_json,
    seal_and_move,
    unsound,
    write_json,
)

LARGE_PACK = 20_000
_MOST_GROUPS = 2000
"""Each night adds a group of rows to a large pack, and each group slows its readers a little."""


def damage(log: Log) -> list[str]:
    """The derived files that show no state of the log."""
    layout, paths = log.layout, log.layout.derived
    # A run may be stopped after its first deals are in the log, and before their packs are written.
    if not layout.manifest.exists() and not log.is_spared:
        paths = [path for path in paths if path.exists()]
    return [damage_of(path) for path in unsound(paths) if not earlier.vouches_for(layout, path)]


def damage_in_editions(layout: Layout, present: int) -> Iterator[str]:
    """The kept editions, of whatever format, whose files do not match their checksums."""
    for number, folder in sorted(layout.kept_editions().items()):
        accepted = folder.with_name(f"{number}.damaged")
        try:
            packs = json.loads((folder / "manifest.json").read_bytes())["packs"]
            is_whole = all(checksum(folder / f"{p}.parquet") == packs[p]["sha256"] for p in PACKS)
            is_whole &= all(map(is_sound, folder.glob("log/[0-9]*")))
        except (OSError, ValueError, LookupError, TypeError):
            is_whole = False
        if not is_whole and number != present and not accepted.exists():
            yield (
                f"{folder}, a kept edition, is damaged: restore it from a backup, or accept the "
                f"loss by making a file {accepted}"
            )


def is_stale(log: Log) -> bool:
    """A quick look, which checks no pack's checksum."""
    if not log.entries:
        return False
    layout, manifest = log.layout, read_json(log.layout.manifest) or {}
    shown = {footer_of(layout.pack(pack)).get("entry") for pack in PACKS}
    return shown != {_last_of_packs(log)} or manifest.get("entry") != log.entries[-1].name


def derive(folder: Folder, log: Log) -> None:
    """Write those that are stale or damaged, the manifest last."""
    layout = log.layout
    write = partial(_derive_pack, folder, log)
    with ThreadPoolExecutor(2) as threads:
        checksums = list(threads.map(write, PACKS))
    manifest = _manifest(folder, dict(zip(PACKS, checksums, strict=True)))
    manifest["entry"] = log.entries[-1].name
    written = read_json(layout.manifest) or {}
    if any(written.get(key) != manifest[key] for key in ("entry", "packs")):
        write_json(layout.manifest, manifest)


def _last_of_packs(log: Log) -> str:
    return next(entry.name for entry in reversed(log.entries) if entry.change.alters_packs)


def _derive_pack(folder: Folder, log: Log, pack: str) -> str:
    """Returns its checksum."""
    layout, entry = log.layout, _last_of_packs(log)
    path, scratch = layout.pack(pack), layout.work / f"{pack}.tmp"
    footer, rows = footer_of(path), folder.pack(pack).select(PACK_COLUMNS)
    held, is_ours = int(footer.get("rows", 0)), "entry" in footer and is_sound(path)
    if (
        "entry" not in footer
        and held > folder.sizes[pack]
        and not earlier.vouches_for(layout, path)
    ):
        raise DamagedFileError(
            f"{path} holds more deals than the log knows of. If a copy was cut short, finish "
            "it. To give those deals up, move that file away."
        )
    if is_ours and footer["entry"] == entry:
        return checksum(path)
    if is_ours and _can_extend(folder, log, pack, footer):
        extend_table(scratch, path, rows.filter(pl.col("position") > held).collect(), entry=entry)
    else:
        copy_table(scratch, rows, entry=entry)
    seal_and_move(scratch, path)
    return checksum(path)


def _can_extend(folder: Folder, log: Log, pack: str, footer: dict[str, str]) -> bool:
    """Whether a large pack only lacks rows at its end. Writing it anew would take seconds."""
    held = int(footer["rows"])
    since = [entry.change for entry in log.entries if entry.name > footer["entry"]]
    if held < LARGE_PACK or int(footer["groups"]) > _MOST_GROUPS:
        return False
    if any(change.edition or change.lineup for change in since):
        return False
    altered = {deal for change in since for deal in _altered_deals(folder, change)}
    old_rows = folder.index.filter(pl.col("position") <= held, pack=pack)
    return not old_rows["id"].is_in(altered).any()


def _altered_deals(folder: Folder, change: Change) -> Iterator[str]:
    """Those that it withdraws, brings back or gives a day, and all that may stand in for them."""
    withdrawn = (each.id for each in change.withdrawn)
    for deal in (*withdrawn, *change.brought_back, *change.days):
        yield from folder.with_stand_ins(deal)


def _manifest(folder: Folder, checksums: dict[str, str]) -> dict[str, Any]:
    releases, filled = [], Counter[str]()
    for release, grader in zip(folder.releases, folder.graded_under, strict=True):
        told = release.model_dump(mode="json", exclude={"added"})
        added = Counter(release.added)
        told["packs"] = {pack: {"first": filled[pack] + 1, "count": added[pack]} for pack in PACKS}
        if release.aim and grader is not folder.grader:
            told["aimed_under"] = grader.model_dump(mode="json")
        releases.append(told)
        filled.update(added)
    return {
        "redeals": folder.grader.redeals,
        "nodes": folder.nodes,
        "hint_version": folder.grader.hint_version,
        "grader_version": folder.grader_version,
        "calibration": folder.grader.model_dump(mode="json"),
        "edition": folder.edition,
        "lineup": folder.lineup and folder.lineup.model_dump(mode="json"),
        "packs": {pack: {"count": filled[pack], "sha256": checksums[pack]} for pack in PACKS},
        "releases": releases,
    }
