"""The one reader of a data folder. It takes no lock and writes nothing."""

import heapq
import os
import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, TypeVar

import polars as pl

from crescent_core.errors import InputError
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS

from .faults import Fault, Kind, refuse
from .guard import require_data_folder
from .history import FINISH_THE_COPY, history_faults, is_pending
from .json_files import DamagedFileError
from .layout import Layout, pack_file
from .lock import is_held
from .manifest import Attachment, AttachmentKind, Journal, Manifest, Release
from .shards import Shard, gaps_in, inspect_shards, list_shards, scan_shards
from .tables import CHECKING_THREADS, EVERY_POSITION, StoredTable, open_files

Result = TypeVar("Result")

_POLL_SECONDS = 0.05
_LONGEST_WAIT = 60


class _Head(NamedTuple):
    """The latest committed manifest. It is `staged` until the last of its files is in place."""

    staged: bool
    text: bytes
    written: int


class Store:
    """The released deals of a folder. Deals of an unfinished run are not among them.

    Its packs and attachments stay those of one state, whatever is published meanwhile. Shards
    are too many to hold open: see `read_whole`. With `check=False` it opens damaged files and
    states that the folder has left behind too, for those who look for faults.
    """

    def __init__(self, data: Path, *, check: bool = True) -> None:
        self.data = data
        self.layout = Layout(data)
        while True:
            self._head = _read_head(self.layout)
            self.staged = self._head.staged
            self.manifest = Manifest.parse(self._head.text, self.layout.manifest)
            staged = self.layout.staging.packs if self.staged else None
            self.files = open_files(self.layout.packs, self.manifest, staged)
            faults = self.history_faults() if check else []
            # No file is replaced before a new manifest is committed.
            if self.is_current():
                break
        if check:
            refuse(faults or self.damage.values())

    @property
    def half_in_place(self) -> Fault:
        text = f"{self.layout.staging.root} holds a change that is only half in place"
        return Fault(Kind.HALF_IN_PLACE, text)

    def history_faults(self) -> list[Fault]:
        """A staged state is read only if it has none."""
        return [] if self.staged else list(history_faults(self.layout, self.manifest))

    def is_current(self) -> bool:
        return _read_head(self.layout) == self._head

    def is_current_edition(self) -> bool:
        """Within an edition, shards are only added to."""
        head = _read_head(self.layout)
        if head == self._head:
            return True
        latest = Manifest.parse(head.text, self.layout.manifest)
        return not self.staged and latest.edition == self.manifest.edition

    @property
    def columns(self) -> list[str]:
        """Of a shard. A pack has `pack` and `position` too."""
        return self.manifest.shard_schema.frame([]).columns

    @property
    def has_shards(self) -> bool:
        return bool(self.shards)

    @property
    def has_every_shard(self) -> bool:
        """False if some source is here only as far as it was published, as in a fresh clone."""
        return self.shards.keys() == self.manifest.sources.keys()

    @cached_property
    def shards(self) -> dict[str, list[Shard]]:
        """The released shards of each source that has its shards here."""
        if self.staged and self.layout.staging.shard_folders():
            refuse([self.half_in_place])
        journal = self.journal
        if journal is None or journal.settings != self.manifest.settings:
            return {}
        return {
            source: list_shards(self.layout.shards(source), journal.shard_schema, release.deals)
            for source, release in self.manifest.sources.items()
            if source in journal.sharded and self.layout.shards(source).is_dir()
        }

    def pack_table(self, pack: str) -> StoredTable:
        return self.files[pack_file(pack)]

    def pack_rows(self, pack: str, positions: range = EVERY_POSITION) -> Iterator[Row]:
        return self.pack_table(pack).rows(positions)

    def published_rows(self, *releases: Release) -> Iterator[Row]:
        """What releases of one source published, in stream order. Damaged packs are left out."""
        spans = (
            self.pack_rows(pack, span.positions)
            for release in releases
            for pack, span in release.packs.items()
            if span.count and pack_file(pack) not in self.damage
        )
        return heapq.merge(*spans, key=itemgetter("number"))

    def release_rows(self, release: Release) -> Iterator[Row]:
        """The deals from which a release chose, in stream order. Without shards, those it chose."""
        if release.source in self.shards:
            for shard in self.shards[release.source]:
                if shard.first <= release.deals:
                    yield from shard.rows()[: release.deals - shard.first + 1]
        else:
            yield from self.published_rows(release)

    def scan_pack(self, pack: str) -> pl.LazyFrame:
        return self.pack_table(pack).scan()

    def scan_packs(self) -> pl.LazyFrame:
        return pl.concat(self.scan_pack(pack) for pack in PACKS)

    def scan_deals(self, *, check: bool = True, near: pl.DataFrame | None = None) -> pl.LazyFrame:
        """Every deal, without `pack` and `position`: from its shard, or else from its pack.

        `check=False` skips the shards' checksums. `near` names deals by `source` and `number`,
        and leaves out the shards that hold none of them.
        """
        if self.has_shards and self.has_every_shard:
            return self._scan_shards(check, near)
        unsharded = ~pl.col("source").is_in(list(self.shards))
        published = self.scan_packs().filter(unsharded).drop("pack", "position")
        return pl.concat([published, self._scan_shards(check, near)])

    def scan_collections(self) -> list[pl.LazyFrame]:
        """The rows of each collection, which outlive deleted shards."""
        return [self.files[each.file].scan() for each in self.attachments("collection")]

    def find(self, deal_id: str) -> Row | None:
        """All that is known of a deal. `pack` and `position` are None if it is in no pack."""
        published = _row_with_id(self.scan_packs(), deal_id)
        # A deep search may since have decided a deal that was published as unknown.
        if published and published["verdict"] != "unknown":
            return published
        tables = [self._scan_shards()] if self.has_shards else []
        if not published:
            tables += self.scan_collections()
        stored = next(filter(None, (_row_with_id(table, deal_id) for table in tables)), None)
        return (published or {"pack": None, "position": None}) | stored if stored else published

    def attachments(self, kind: AttachmentKind) -> list[Attachment]:
        """In the order in which they were made."""
        return [each for each in self.manifest.attachments if each.kind == kind]

    def attached(self, kind: AttachmentKind, name: str = "") -> pl.DataFrame | None:
        found = [each for each in self.attachments(kind) if each.name == name]
        return self.files[found[0].file].scan().collect() if found else None

    @cached_property
    def damage(self) -> dict[str, Fault]:
        """What is wrong with each pack or attachment that is not what the manifest says."""
        with ThreadPoolExecutor(CHECKING_THREADS) as threads:
            entries = self.manifest.files.values()
            found = threads.map(StoredTable.damage, self.files.values(), entries)
        return {
            file: Fault(Kind.TABLE, text, file, step=FINISH_THE_COPY)
            for file, text in zip(self.files, found, strict=True)
            if text
        }

    @cached_property
    def shard_faults(self) -> list[Fault]:
        return [*_damage_in(self.shards), *self._gaps()]

    @cached_property
    def journal(self) -> Journal | None:
        staged = Journal.read_if_there(self.layout.staging.journal) if self.staged else None
        return staged or Journal.read_if_there(self.layout.journal)

    def _scan_shards(self, check: bool = True, near: pl.DataFrame | None = None) -> pl.LazyFrame:
        chosen = self.shards if near is None else _holding_any(self.shards, near)
        refuse(self._gaps())
        if check:
            refuse(self.shard_faults if near is None else _damage_in(chosen))
        return scan_shards(list(chain(*chosen.values())), self.manifest.shard_schema)

    def _gaps(self) -> Iterator[Fault]:
        sources = self.manifest.sources
        for source, shards in self.shards.items():
            for gap in gaps_in(shards, sources[source].deals):
                deals = f"deals {gap[0]:,} to {gap[-1]:,}"
                text = f"{self.layout.shards(source)} has no shard for {deals}"
                yield Fault(Kind.SHARD, text, source)


def read_whole(data: Path, read: Callable[[Store], Result], *, check: bool = True) -> Result:
    """Read shards without a lock: `read` runs again if a new edition replaced them meanwhile."""
    while True:
        store = _in_place(data)
        try:
            if check:
                refuse(store.history_faults() or store.damage.values())
            result = read(store)
        except Exception:
            if store.is_current():
                raise
        else:
            if store.is_current_edition():
                return result


def _in_place(data: Path) -> Store:
    """Wait for a run that is putting a state in place."""
    patience = time.monotonic() + _LONGEST_WAIT
    while (store := Store(data, check=False)).staged and time.monotonic() < patience:
        if not is_held(data) and store.is_current():
            break
        time.sleep(_POLL_SECONDS)
    return store


def _row_with_id(deals: pl.LazyFrame, deal_id: str) -> Row | None:
    found = deals.filter(pl.col("id") == deal_id).collect(engine="streaming")
    return found.row(0, named=True) if len(found) else None


def _damage_in(shards: dict[str, list[Shard]]) -> list[Fault]:
    damaged = (pair for each in shards.values() for pair in inspect_shards(each)[1].items())
    return [Fault(Kind.SHARD, text, shard.path.parent.name) for shard, text in damaged]


def _holding_any(shards: dict[str, list[Shard]], deals: pl.DataFrame) -> dict[str, list[Shard]]:
    numbers = dict(deals.group_by("source").agg(pl.col("number").sort()).iter_rows())
    return {
        source: [
            shard
            for shard in shards[source]
            if bisect_left(numbers[source], shard.first) < bisect_right(numbers[source], shard.last)
        ]
        for source in shards
        if source in numbers
    }


def lost_manifest(path: Path) -> DamagedFileError:
    return DamagedFileError(
        f"{path} is missing, so the deals that were published there cannot be accounted for. "
        "Restore it, or rebuild it with `crescent verify --repair`."
    )


def _read_head(layout: Layout) -> _Head:
    for staged, path in ((True, layout.staging.manifest), (False, layout.manifest)):
        with suppress(FileNotFoundError, NotADirectoryError), path.open("rb") as file:
            head = _Head(staged, file.read(), os.fstat(file.fileno()).st_mtime_ns)
            with suppress(DamagedFileError):
                if not staged or is_pending(layout, Manifest.parse(head.text, path)):
                    return head
    if layout.published_files() or layout.spare.exists():
        raise lost_manifest(layout.manifest)
    require_data_folder(layout.root)
    raise InputError(
        f"{layout.root} holds no packs yet: its first run is unfinished. Run that command again."
    )
