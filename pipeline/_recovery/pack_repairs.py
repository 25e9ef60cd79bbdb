"""Brings damaged packs and attachments back, with every deal in the place that it had."""

import math
from contextlib import suppress
from functools import partial
from itertools import chain

import polars as pl

from crescent_core.solver import Answer
from pipeline._factory.packer import UnpublishableError, packing
from pipeline._factory.run import Run
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS
from pipeline._grading.measurements import solution_columns
from pipeline._messages import tell
from pipeline._store.atomic import copy_file
from pipeline._store.history import Spare
from pipeline._store.layout import Layout, pack_file
from pipeline._store.manifest import Manifest, PackFile
from pipeline._store.publisher import Stage
from pipeline._store.shards import scan_shards
from pipeline._store.store import Store
from pipeline._store.tables import UNREADABLE, StoredTable


def restore_from_spare(run: Run) -> Store:
    store, spare = run.store(check=False), Spare(run.layout)
    if not store.damage:
        return store
    manifest, last = store.manifest, spare.read_manifest()
    # The same releases are the same rows, even if another PyArrow wrote other bytes for them.
    if last and (last.edition, last.releases) == (manifest.edition, manifest.releases):
        packs = {pack: last.packs[pack] for pack in _damaged_packs(store)}
        usable = {p: entry for p, entry in packs.items() if spare.holds(pack_file(p), entry.sha256)}
        manifest = _with_packs(manifest, usable)
    with run.publishing() as stage:
        files = [file for file in store.damage if spare.holds(file, manifest.files[file].sha256)]
        for file in files:
            copy_file(spare.path(file), stage.layout.packs / file)
        if files:
            _commit(run, store, stage, manifest, files, "its spare copy")
    return run.store(check=False)


def restore_packs(run: Run) -> Store:
    """The store, with those packs mended that the spare or the shards can give."""
    store = restore_from_spare(run)
    damaged, manifest = _damaged_packs(store), store.manifest
    lost = (each for each in manifest.releases if each.source not in store.shards)
    if not damaged or store.shard_faults or any(r.packs[p].count for r in lost for p in damaged):
        return store
    with run.publishing() as stage:
        if packs := _likeliest_packs(store, stage.layout):
            files = [pack_file(pack) for pack in damaged]
            _commit(run, store, stage, _with_packs(manifest, packs), files, "the shards")
    return run.store(check=False)


def _likeliest_packs(store: Store, staged: Layout) -> dict[str, PackFile] | None:
    """The manifest's own checksums are certain. Another PyArrow never gives them."""
    fitting = []
    for budget in _budgets(store):
        if packs := _sort_again(store, staged, budget):
            if packs.items() <= store.manifest.packs.items():
                return packs
            fitting.append(budget)
    return _sort_again(store, staged, fitting[0]) if fitting else None


def _budgets(store: Store) -> list[float]:
    """How far the shards' deals may have been searched when this edition was begun."""
    manifest = store.manifest
    shards = scan_shards(list(chain(*store.shards.values())), manifest.shard_schema)
    deep = shards.filter(pl.col("nodes") > manifest.nodes).head(1)
    if deep.collect(engine="streaming").is_empty():
        return [math.inf]
    budgets = {manifest.nodes, math.inf, *(r.deep_nodes for r in manifest.releases if r.deep_nodes)}
    return sorted(budgets, reverse=manifest.edition > 1)


def _sort_again(store: Store, staged: Layout, budget: float) -> dict[str, PackFile] | None:
    """Stage the damaged packs, if every release and every sound pack comes out as it was."""
    manifest, reached = store.manifest, dict.fromkeys(store.manifest.sources, budget)
    try:
        with packing(staged, manifest) as packer:
            for release in manifest.releases:
                source = release.source
                reached[source] = nodes = max(reached[source], release.deep_nodes or 0)
                rows = store.release_rows(release)
                if source in store.shards:
                    rows = map(partial(_within, nodes, manifest), rows)
                if packer.take(release.plan, rows).packs != release.packs:
                    return None
    except UnpublishableError:
        return None
    packs = packer.manifest(manifest.edition).packs
    for pack in set(PACKS) - set(_damaged_packs(store)):
        if _ids(StoredTable(staged.pack(pack), manifest.pack_schema)) != _ids(
            store.pack_file(pack)
        ):
            return None
        staged.pack(pack).unlink()
        del packs[pack]
    return packs


def _within(nodes: float, manifest: Manifest, row: Row) -> Row:
    """The row as it was before any search beyond `nodes`."""
    if row["nodes"] <= nodes:
        return row
    return manifest.calibration.grade(row | solution_columns(Answer("unknown", None, int(nodes))))


def _commit(
    run: Run, store: Store, stage: Stage, manifest: Manifest, files: list[str], origin: str
) -> None:
    for file in files:
        old = store.files[file]
        new = StoredTable(stage.layout.packs / file, old.schema)
        aside = ""
        with suppress(*UNREADABLE, KeyError):
            if not set(_ids(old)) <= set(_ids(new)):
                aside = f" It held other deals, so it is kept as {run.set_aside(old.path)}."
        tell(f"{store.damage[file]}. Restoring it from {origin}.{aside}")
    stage.commit(manifest)


def _ids(file: StoredTable) -> list[str]:
    ids: list[str] = file.table().read(["id"], use_threads=False)["id"].to_pylist()
    return ids


def _damaged_packs(store: Store) -> list[str]:
    return [pack for pack in PACKS if pack_file(pack) in store.damage]


def _with_packs(manifest: Manifest, packs: dict[str, PackFile]) -> Manifest:
    return manifest.model_copy(update={"packs": manifest.packs | packs})
