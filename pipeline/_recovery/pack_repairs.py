"""Brings damaged packs and attachments back, with every deal in the place that it had."""

import math
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial
from itertools import chain, product

import polars as pl

from crescent_core.solver import Answer
from pipeline._errors import UnpublishableError
from pipeline._factory.packer import packing
from pipeline._factory.run import Run
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS
from pipeline._grading.measurements import solution_columns
from pipeline._messages import tell
from pipeline._store.atomic import copy_file
from pipeline._store.faults import Fault
from pipeline._store.history import find_copy, spare_states
from pipeline._store.layout import Layout, pack_file
from pipeline._store.manifest import Manifest, PackFile
from pipeline._store.publisher import Stage
from pipeline._store.shards import scan_shards
from pipeline._store.store import Store
from pipeline._store.tables import UNREADABLE, StoredTable


def from_spare(run: Run, faults: list[Fault]) -> None:
    manifest, copies = run.store(check=False).manifest, {}
    # The same releases are the same rows, even if another PyArrow wrote other bytes for them.
    alike = [
        state.packs
        for state in spare_states(run.layout).values()
        if (state.edition, state.releases) == (manifest.edition, manifest.releases)
    ]
    for pack in _packs_in(faults):
        for packs in alike:
            if find_copy(run.layout, pack_file(pack), packs[pack].sha256):
                manifest = _with_packs(manifest, {pack: packs[pack]})
    for fault in faults:
        if copy := find_copy(run.layout, fault.subject, manifest.files[fault.subject].sha256):
            copies[fault] = copy
    if copies:
        with run.publishing() as stage:
            for fault, copy in copies.items():
                copy_file(copy, stage.layout.packs / fault.subject)
            _put_back(run, stage, manifest, copies, "its spare copy")


def from_shards(run: Run, faults: list[Fault]) -> None:
    store, damaged = run.store(check=False), _packs_in(faults)
    has_sources = sources_of(store.manifest, faults) <= store.shards.keys()
    if damaged and has_sources and not store.shard_faults:
        with run.publishing() as stage:
            if packs := _likeliest_packs(store, stage.layout, damaged):
                manifest = _with_packs(store.manifest, packs)
                _put_back(run, stage, manifest, damaged.values(), "the shards")


def sources_of(manifest: Manifest, faults: list[Fault]) -> set[str]:
    """Those that have deals in a damaged pack."""
    damaged = _packs_in(faults)
    return {each.source for each in manifest.releases for p in damaged if each.packs[p].count}


def _likeliest_packs(
    store: Store, staged: Layout, damaged: Collection[str]
) -> dict[str, PackFile] | None:
    """The manifest's own checksums are certain. Another PyArrow never gives them."""
    fitting = []
    # Packs of earlier versions lack the counts, and their checksums are those without.
    for with_counts, budget in product((True, False), _budgets(store)):
        if packs := _sort_again(store, staged, damaged, budget, with_counts):
            if packs.items() <= store.manifest.packs.items():
                return packs
            fitting.append(budget)
    return _sort_again(store, staged, damaged, fitting[0], True) if fitting else None


def _budgets(store: Store) -> list[float]:
    """How far the shards' deals may have been searched when this edition was begun."""
    manifest = store.manifest
    shards = scan_shards(list(chain(*store.shards.values())), manifest.shard_schema)
    deep = shards.filter(pl.col("nodes") > manifest.nodes).head(1)
    if deep.collect(engine="streaming").is_empty():
        return [math.inf]
    budgets = {manifest.nodes, math.inf, *(r.deep_nodes for r in manifest.releases if r.deep_nodes)}
    return sorted(budgets, reverse=manifest.edition > 1)


def _sort_again(
    store: Store, staged: Layout, damaged: Collection[str], budget: float, with_counts: bool
) -> dict[str, PackFile] | None:
    """Stage the damaged packs, if every release and every sound pack comes out as it was."""
    manifest, reached = store.manifest, dict.fromkeys(store.manifest.sources, budget)
    try:
        with packing(staged, manifest, with_counts=with_counts) as packer:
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
    for pack in set(PACKS) - set(damaged):
        again = StoredTable(staged.pack(pack), manifest.pack_schema)
        if again.ids() != store.pack_file(pack).ids():
            return None
        staged.pack(pack).unlink()
        del packs[pack]
    return packs


def _within(nodes: float, manifest: Manifest, row: Row) -> Row:
    """The row as it was before any search beyond `nodes`."""
    if row["nodes"] <= nodes:
        return row
    return manifest.calibration.grade(row | solution_columns(Answer("unknown", None, int(nodes))))


def _put_back(
    run: Run, stage: Stage, manifest: Manifest, faults: Iterable[Fault], origin: str
) -> None:
    files = run.store(check=False).files
    for fault in faults:
        old, aside = files[fault.subject], ""
        new = StoredTable(stage.layout.packs / fault.subject, old.schema)
        with suppress(*UNREADABLE, KeyError):
            if not set(old.ids()) <= set(new.ids()):
                aside = f" It held other deals, so it is kept as {run.set_aside(old.path)}."
        tell(f"{fault.text}. Restoring it from {origin}.{aside}")
    stage.reinstate(manifest)


def _packs_in(faults: list[Fault]) -> dict[str, Fault]:
    return {pack: fault for pack in PACKS for fault in faults if fault.subject == pack_file(pack)}


def _with_packs(manifest: Manifest, packs: dict[str, PackFile]) -> Manifest:
    return manifest.model_copy(update={"packs": manifest.packs | packs})
