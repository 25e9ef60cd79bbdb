"""Mends a folder: each repair takes the faults of its kinds, in an order that loses nothing."""

import math
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import partial
from itertools import chain, product

import polars as pl

from crescent_core.solver import Answer
from pipeline._errors import UnpublishableError
from pipeline._factory.packer import packing
from pipeline._factory.releases import mend_shards, restore_shards, sources_to_restore
from pipeline._factory.run import Purpose, Run
from pipeline._factory.settings import open_released, require_same_hint
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS
from pipeline._grading.measurements import solution_columns
from pipeline._messages import tell
from pipeline._site_hint.identity import fingerprint_of
from pipeline._store import history
from pipeline._store.atomic import copy_file, remove
from pipeline._store.faults import Fault, Kind, refuse
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout, pack_file
from pipeline._store.manifest import ImportedBoards, Journal, Manifest, PackFile
from pipeline._store.publisher import Stage
from pipeline._store.shards import scan_shards
from pipeline._store.store import Store
from pipeline._store.tables import UNREADABLE, StoredTable

from .diagnosis import diagnose, stored_boards
from .inference import infer_manifest

_Mend = Callable[[Run, list[Fault]], None]


def repair_everything(run: Run) -> None:
    """`verify --repair`. No other command guesses at a manifest, or grades deleted shards again."""
    _mend(run, *_OF_THE_STATE, (_journal, Kind.JOURNAL), (_from_spare, Kind.TABLE))
    require_same_hint(run.layout.root, open_released(run), run.hint)
    _refuse_lost(run, _mend(run, (_deleted_shards, Kind.TABLE), *_OF_THE_FILES))


def repair(run: Run, purpose: Purpose) -> None:
    """With every shard at hand, a new edition does not need the old packs."""
    if purpose == "regenerate":
        _mend(run, *_OF_THE_STATE, (_from_spare, Kind.TABLE), (_from_shards, Kind.TABLE))
    else:
        _refuse_lost(run, _mend(run, *_OF_THE_FILES), needs_packs=purpose == "add")


def _mend(run: Run, *repairs: tuple[_Mend, Kind]) -> list[Fault]:
    """The faults that are left."""
    faults = _diagnosis(run)
    refuse(fault for fault in faults if fault.kind is Kind.FORK)  # Only the operator can choose.
    for mend, kinds in repairs:
        if own := [fault for fault in faults if fault.kind in kinds]:
            mend(run, own)
            faults = _diagnosis(run)
    return faults


def _diagnosis(run: Run) -> list[Fault]:
    try:
        return diagnose(run.store(check=False))
    except DamagedFileError:
        path = run.layout.manifest
        lost = Fault(Kind.MANIFEST, f"{path} is {'damaged' if path.exists() else 'missing'}")
        return [*history.history_faults(run.layout, None), lost]


def _staging(run: Run, faults: list[Fault]) -> None:
    remove(run.layout.staging.root)
    tell(f"{faults[0].text}. Removed it.")


def _manifest(run: Run, faults: list[Fault]) -> None:
    """From the spare if that is the newest state, and from the packs where they go beyond it."""
    layout, fault = run.layout, faults[0]
    present, last = Manifest.read_if_sound(layout.manifest), history.last_published(layout)
    journal = Journal.read_if_sound(layout.journal)
    # Newer packs may have been copied in, and Crescent's first version leaves the spare behind.
    if last and present:
        is_behind = last.state != present.state and history.follows(layout, present, last)
    else:
        is_behind = bool(last and journal and journal.settings != last.settings)
    # Packs go beyond a manifest only within its edition, and only if it is not known to be old.
    may_infer = not any(each.kind is Kind.OLDER for each in faults)
    may_infer &= not (is_behind and last and present and last.edition != present.edition)
    last = None if is_behind else last
    # The packs do not say whose hint graded them, so as a last resort the run's is believed.
    hint = fingerprint_of(run.hint)
    if may_infer and (inferred := infer_manifest(layout, last or present, journal, hint)):
        with run.publishing() as stage:
            stage.commit(inferred)
        doubt = "Compare the next export's dates and numbers with the last one's."
        tell(f"{fault.text}. Rebuilt the manifest from the packs. {doubt}")
    elif last:
        for path in history.unlisted(layout, last):
            tell(f"{path} was not published here. It is now {run.set_aside(path)}.")
            path.unlink()
        run.adopt(last)
        tell(f"{fault.text}. Restored the manifest from its spare copy.")
    else:
        way = "run `crescent build --regenerate`, which renumbers a live site"
        if present and fault.kind is Kind.MANIFEST:
            way = "delete it, and this command rebuilds it from the packs"
        raise DamagedFileError(
            f"{fault.text}, and the other files do not say what it was: they are damaged, or of "
            f"different states. Copy all of {layout.packs} again, or from a backup. "
            f"Failing that, {way}."
        )


def _journal(run: Run, _faults: list[Fault]) -> None:
    """The spare lies among the shards, so it shows whose they are."""
    if history.spare_states(run.layout) or not run.layout.shard_folders():
        run.adopt(run.store(check=False).manifest)
        tell(f"Mended {run.layout.journal}.")


def _deleted_shards(run: Run, faults: list[Fault]) -> None:
    store = run.store(check=False)
    needed = _sources_of(store.manifest, faults) - store.shards.keys()
    if needed and needed <= set(sources_to_restore(store)):
        restore_shards(run, sorted(needed))


def _imports(run: Run, faults: list[Fault]) -> None:
    store = run.store(check=False)
    for fault in faults:
        source = fault.subject
        path, stored = run.layout.imported_boards(source), stored_boards(store, source)
        if len(stored) == store.manifest.sources[source].deals:
            ImportedBoards(boards=[stored[number] for number in sorted(stored)]).write(path)
            tell(f"{fault}. Wrote it again from the stored deals.")
        elif source in store.shards:
            raise DamagedFileError(
                f"{fault}, and so are its shards. Restore it from a backup. To give up its "
                f"unpublished deals, delete {run.layout.shards(source)}."
            )
        else:
            tell(f"{fault}. It is now {run.set_aside(path)}.")
            path.unlink()


def _shards(run: Run, faults: list[Fault]) -> None:
    manifest = run.store(check=False).manifest
    for source in dict.fromkeys(fault.subject for fault in faults):
        mend_shards(run, manifest, source)


def _spare(run: Run, _faults: list[Fault]) -> None:
    if not (store := run.store(check=False)).damage:
        with run.publishing() as stage:
            stage.commit(store.manifest, again=True)
        tell(f"Renewed the spare copy in {run.layout.spare}.")


def _from_spare(run: Run, faults: list[Fault]) -> None:
    manifest, copies = run.store(check=False).manifest, {}
    # The same releases are the same rows, even if another PyArrow wrote other bytes for them.
    alike = [
        state.packs
        for state in history.spare_states(run.layout).values()
        if (state.edition, state.releases) == (manifest.edition, manifest.releases)
    ]
    for pack in _packs_in(faults):
        for packs in alike:
            if history.find_copy(run.layout, pack_file(pack), packs[pack].sha256):
                manifest = _with_packs(manifest, {pack: packs[pack]})
    for fault in faults:
        sha256 = manifest.files[fault.subject].sha256
        if copy := history.find_copy(run.layout, fault.subject, sha256):
            copies[fault] = copy
    if copies:
        with run.publishing() as stage:
            for fault, copy in copies.items():
                copy_file(copy, stage.layout.packs / fault.subject)
            _put_back(run, stage, manifest, copies, "its spare copy")


def _from_shards(run: Run, faults: list[Fault]) -> None:
    store, damaged = run.store(check=False), _packs_in(faults)
    has_sources = _sources_of(store.manifest, faults) <= store.shards.keys()
    if damaged and has_sources and not store.shard_faults:
        with run.publishing() as stage:
            if packs := _likeliest_packs(store, stage.layout, damaged):
                manifest = _with_packs(store.manifest, packs)
                _put_back(run, stage, manifest, damaged.values(), "the shards")


def _sources_of(manifest: Manifest, faults: list[Fault]) -> set[str]:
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
        if again.ids() != store.pack_table(pack).ids():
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
    stage.commit(manifest, again=True)


def _packs_in(faults: list[Fault]) -> dict[str, Fault]:
    return {pack: fault for pack in PACKS for fault in faults if fault.subject == pack_file(pack)}


def _with_packs(manifest: Manifest, packs: dict[str, PackFile]) -> Manifest:
    return manifest.model_copy(update={"packs": manifest.packs | packs})


def _refuse_lost(run: Run, faults: list[Fault], needs_packs: bool = True) -> None:
    lost = {fault.subject: fault.text for fault in faults if fault.kind is Kind.TABLE}
    store = run.store(check=False)
    restore = "Restore it from a backup, or finish the copy that brought it."
    for each in store.manifest.attachments:
        if each.file in lost:
            raise DamagedFileError(
                f"{lost[each.file]}. {restore} To give up the {each}, delete that file, its entry "
                f"in {run.layout.manifest}, and {run.layout.spare}."
            )
    if lost and (needs_packs or not store.has_every_shard):
        way = "`crescent regrade` makes a new edition from the shards"
        if not store.has_every_shard:
            way = (
                "`crescent verify --repair` grades the deleted shards again, and as a last resort "
                "`crescent build --regenerate` starts a new edition"
            )
        raise DamagedFileError(
            f"{next(iter(lost.values()))}, and the stored deals do not give its rows. {restore} "
            f"Failing that, {way}. A new edition renumbers a live site: its players' numbers and "
            "dates move to other deals."
        )


_OF_THE_STATE = (
    (_staging, Kind.OLD_STAGING),
    (_manifest, Kind.OLDER | Kind.MANIFEST | Kind.INCOMPLETE),
)
_OF_THE_FILES = (
    (_from_spare, Kind.TABLE),
    (_imports, Kind.IMPORT),
    (_shards, Kind.SHARD),
    (_from_shards, Kind.TABLE),
    (_spare, Kind.SPARE),
)
