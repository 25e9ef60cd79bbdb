"""All that can be found wrong with a folder's files without playing their deals again."""

from collections.abc import Iterator

import polars as pl

from pipeline._store.history import Spare, manifest_faults
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.lock import is_held
from pipeline._store.manifest import ImportedBoards
from pipeline._store.shards import inspect_shards, scan_shards
from pipeline._store.store import Store
from pipeline._store.tables import damage_in_packs


def file_faults(store: Store) -> list[str]:
    """Each names its file. A run that publishes meanwhile causes none."""
    while (faults := list(_file_faults(store))) and not store.is_current():
        store = Store(store.data, check=False)
    return faults


def import_faults(store: Store) -> dict[str, str]:
    """What is wrong with the kept boards of each import. Without its shards, one needs none."""
    faults = {}
    for source, release in store.manifest.sources.items():
        path = store.layout.imported_boards(source)
        if release.seed is not None or not (path.exists() or source in store.shards):
            continue
        try:
            boards = ImportedBoards.read(path).boards
        except FileNotFoundError:
            faults[source] = f"{path} is missing"
        except DamagedFileError as error:
            faults[source] = str(error).rstrip(".")
        else:
            stored = stored_boards(store, source)
            if len(boards) != release.deals:
                faults[source] = (
                    f"{path} holds {len(boards):,} deals, but the manifest says {release.deals:,}"
                )
            elif any(boards[number - 1 : number] != [stored[number]] for number in stored):
                faults[source] = f"{path} does not hold the deals that were imported"
    return faults


def stored_boards(store: Store, source: str) -> dict[int, tuple[str, str | None]]:
    """The board and name of each deal of a source that a sound shard or pack holds, by number."""
    shards = inspect_shards(store.shards.get(source, []))[0]
    releases = store.manifest.releases_of(source)
    in_shards = scan_shards(shards, store.manifest.shard_schema).select("number", "board", "name")
    found = {row["number"]: (row["board"], row["name"]) for row in store.published_rows(*releases)}
    among = in_shards.filter(pl.col("number") <= store.manifest.sources[source].deals)
    return found | {number: (board, name) for number, board, name in among.collect().iter_rows()}


def _file_faults(store: Store) -> Iterator[str]:
    layout = store.layout
    yield from store.pack_faults()
    if store.staged:
        if not is_held(store.data):
            yield store.half_in_place
        return
    yield from manifest_faults(store)
    if layout.shard_folders() and not layout.journal.exists():
        yield f"{layout.journal} is missing, so the shards beside it cannot be used"
    try:
        journal = store.journal
        if layout.shard_folders() and journal and journal.settings != store.manifest.settings:
            yield f"{layout.journal} is of another run, so the shards beside it cannot be used"
        yield from store.shard_faults
        yield from import_faults(store).values()
    except DamagedFileError as error:
        yield str(error)
    yield from Spare(layout).faults()


def edition_faults(layout: Layout) -> Iterator[str]:
    for number in layout.kept_editions():
        folder, note = layout.edition(number), layout.edition_damage(number)
        if not note.exists():
            for fault in damage_in_packs(folder):
                yield (
                    f"{fault}. No repair reaches a kept edition: restore it from a backup, "
                    f"or accept the loss by making a file {note}"
                )
