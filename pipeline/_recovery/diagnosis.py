"""All that can be found wrong with a folder's files without playing their deals again."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import polars as pl

from pipeline._store.faults import Fault, Kind
from pipeline._store.history import find_copy, spare_states, unaccounted
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.lock import is_held
from pipeline._store.manifest import ImportedBoards, NamedBoard
from pipeline._store.shards import inspect_shards, scan_shards
from pipeline._store.store import Store


def diagnose(store: Store) -> list[Fault]:
    """A run that publishes meanwhile causes no fault."""
    while (faults := list(_faults(store))) and not store.is_current():
        store = Store(store.data, check=False)
    return faults


def stored_boards(store: Store, source: str) -> dict[int, NamedBoard]:
    """Each deal of a source that a sound shard or pack holds, by number."""
    manifest, shards = store.manifest, inspect_shards(store.shards.get(source, []))[0]
    in_shards = scan_shards(shards, manifest.shard_schema).select("number", "board", "name")
    released = in_shards.filter(pl.col("number") <= manifest.sources[source].deals).collect()
    rows = (*store.published_rows(*manifest.releases_of(source)), *released.to_dicts())
    return {row["number"]: NamedBoard(row["board"], row["name"]) for row in rows}


def _faults(store: Store) -> Iterator[Fault]:
    yield from store.history_faults()
    yield from store.damage.values()
    if store.staged:
        if not is_held(store.data):
            yield store.half_in_place
        return
    # Hashing the spare and reading the packs let go of the interpreter, which the shards need.
    with ThreadPoolExecutor(1) as aside:
        strays = aside.submit(list, unaccounted(store.layout, store.manifest, store.files))
        spare = aside.submit(list, _spare_damage(store.layout, store.manifest.state))
        damage = _journal_damage(store)
        in_shards = [Fault(Kind.JOURNAL, damage)] if damage else store.shard_faults
    yield from (*strays.result(), *in_shards)
    for source in () if damage else store.manifest.sources:
        if text := _import_damage(store, source):
            yield Fault(Kind.IMPORT, text, source)
    yield from (Fault(Kind.SPARE, text) for text in spare.result())


def _journal_damage(store: Store) -> str | None:
    layout = store.layout
    try:
        journal = store.journal
    except DamagedFileError as error:
        return str(error)
    if (journal and journal.settings == store.manifest.settings) or not layout.shard_folders():
        return None
    # A whole new edition that was copied in is no fault: the next run sets the old shards aside.
    earlier = (state.settings for state in spare_states(layout).values())
    if journal and journal.settings in earlier and not store.damage:
        return None
    cause = "is of another run" if journal else "is missing"
    return f"{layout.journal} {cause}, so the shards beside it cannot be used"


def _import_damage(store: Store, source: str) -> str | None:
    """Without its shards, an import needs no boards."""
    path = store.layout.imported_boards(source)
    if not source.startswith("import-") or not (path.exists() or source in store.shards):
        return None
    try:
        boards = ImportedBoards.all_of(path, store.manifest.sources[source].deals)
    except DamagedFileError as error:
        return str(error)
    if not stored_boards(store, source).items() <= dict(enumerate(boards, 1)).items():
        return f"{path} does not hold the deals that were imported"
    return None


def _spare_damage(layout: Layout, present: str) -> Iterator[str]:
    states = spare_states(layout)
    for path in layout.spare_manifests():
        if path not in states:
            yield f"{path}, a spare copy, is damaged"
        if path not in states or (len(states) > 1 and states[path].state != present):
            continue  # Of several, the next run keeps only the present one.
        for file, entry in states[path].files.items():
            if find_copy(layout, file, sha256 := entry.sha256) is None:
                yield f"{layout.spare_copy(file, sha256)}, a spare copy, is missing or damaged"
