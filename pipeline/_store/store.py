"""Reads a data folder. It takes no lock and writes nothing."""

import heapq
from collections.abc import Iterator
from functools import cached_property
from operator import itemgetter
from pathlib import Path

import polars as pl

from crescent_core.errors import InputError
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.manifest import Journal, Manifest, Release
from pipeline._store.packs import pack_damage, read_pack
from pipeline._store.shards import Shard, inspect_shards, list_shards, with_gaps


class Store:
    """The released deals of a folder. Deals of an unfinished run are not among them.

    With `check=False` it opens damaged packs too, for those who look for the damage.
    """

    def __init__(self, data: Path, *, check: bool = True) -> None:
        self.data = data
        self.layout = Layout(data)
        if not self.layout.manifest.is_file():
            self.layout.refuse_packs_as_root()
            raise self._why_no_manifest()
        self.manifest = Manifest.read(self.layout.manifest)
        if check:
            self._refuse(self.pack_faults())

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
        journal = Journal.read(self.layout.journal) if self.layout.journal.is_file() else None
        if journal is None or journal.settings != self.manifest.settings:
            return {}
        return {
            source: list_shards(self.layout.shards(source), journal.shard_schema, release.deals)
            for source, release in self.manifest.sources.items()
            if source in journal.sharded and self.layout.shards(source).is_dir()
        }

    def pack_rows(self, pack: str, positions: range | None = None) -> Iterator[Row]:
        """A pack's rows in position order: all of them, or those at `positions`."""
        if positions is None:
            positions = range(1, self.manifest.packs[pack].count + 1)
        return read_pack(self.layout.pack(pack), positions)

    def release_rows(self, release: Release) -> Iterator[Row]:
        """The deals from which a release chose, in stream order. Without shards, those it chose."""
        if release.source in self.shards:
            for shard in self.shards[release.source]:
                if shard.first <= release.deals:
                    yield from shard.rows()[: release.deals - shard.first + 1]
        else:
            spans = (self.pack_rows(pack, span.positions) for pack, span in release.packs.items())
            yield from heapq.merge(*spans, key=itemgetter("number"))

    def scan_pack(self, pack: str) -> pl.LazyFrame:
        # The limit keeps out a release that another process publishes while we read.
        return _scan([self.layout.pack(pack)]).head(self.manifest.packs[pack].count)

    def scan_packs(self) -> pl.LazyFrame:
        return pl.concat(self.scan_pack(pack) for pack in PACKS)

    def scan_deals(self) -> pl.LazyFrame:
        """Every deal, without `pack` and `position`: from its shard, or else from its pack."""
        if self.has_shards and self.has_every_shard:
            return self._scan_shards()
        unsharded = ~pl.col("source").is_in(list(self.shards))
        published = self.scan_packs().filter(unsharded).drop("pack", "position")
        return pl.concat([published, self._scan_shards()]) if self.has_shards else published

    def find(self, deal_id: str) -> Row | None:
        """All that is known of a deal. `pack` and `position` are None if it is in no pack."""
        published = _row_with_id(self.scan_packs(), deal_id)
        # A deep search may since have decided a deal that was published as unknown.
        if published and published["verdict"] != "unknown":
            return published
        stored = _row_with_id(self._scan_shards(), deal_id) if self.has_shards else None
        return (published or {"pack": None, "position": None}) | stored if stored else published

    def pack_faults(self) -> list[str]:
        packs, schema = self.manifest.packs, self.manifest.pack_schema
        found = (pack_damage(self.layout.pack(pack), schema, packs[pack]) for pack in PACKS)
        return [damage for damage in found if damage]

    def shard_faults(self) -> list[str]:
        faults: list[str] = []
        sources = self.manifest.sources
        for source, shards in self.shards.items():
            faults += inspect_shards(shards)[1].values()
            faults += [
                f"{self.layout.shards(source)} has no shard for deals {gap[0]:,} to {gap[-1]:,}"
                for gap in with_gaps(shards, sources[source].deals)
                if isinstance(gap, range)
            ]
        return faults

    @cached_property
    def _checked_shards(self) -> dict[str, list[Shard]]:
        self._refuse(self.shard_faults())
        return self.shards

    def _scan_shards(self) -> pl.LazyFrame:
        return _scan([shard.path for shards in self._checked_shards.values() for shard in shards])

    def _refuse(self, faults: list[str]) -> None:
        if faults:
            cause = "It is damaged"
            if self.layout.staging.manifest.exists():
                cause = "A release is half in place"
            raise DamagedFileError(f"{faults[0]}. {cause}: run `crescent verify --repair`.")

    def _why_no_manifest(self) -> Exception:
        if any(self.layout.packs.glob("*.parquet")):
            return DamagedFileError(
                f"{self.layout.manifest} is missing, so these packs are not a whole release. "
                "Run the command that was making them again."
            )
        if self.layout.journal.exists():
            return InputError(
                f"{self.data} holds no packs yet: its first run is unfinished. "
                "Run that command again."
            )
        return InputError(f"{self.data} holds no packs. Make them with `crescent build`.")


def _scan(paths: list[Path]) -> pl.LazyFrame:
    # A folder's name may hold *, [ or =, or start with ~, and must still mean itself.
    return pl.scan_parquet([path.absolute() for path in paths], glob=False, hive_partitioning=False)


def _row_with_id(deals: pl.LazyFrame, deal_id: str) -> Row | None:
    found = deals.filter(pl.col("id") == deal_id).collect(engine="streaming")
    return found.row(0, named=True) if len(found) else None
