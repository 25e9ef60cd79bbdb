"""Checks a whole store: its files, every deal in them, and each pack's promise."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from crescent_core.hints import HINT_VERSION
from pipeline._factory.deal_checks import Standard, StoredDeal, check_deal
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS, PROMISES
from pipeline._grading.measurements import warm_up
from pipeline._jobs.progress import Progress
from pipeline._jobs.workers import Workers
from pipeline._store.store import Store

_ROWS_AT_ONCE = 1000


def find_faults(store: Store, workers: Workers) -> Iterator[str]:
    """Each fault names its file and, where one is to blame, its deal."""
    if store.layout.staging.manifest.exists():
        yield f"{store.layout.staging.root} holds a release that is only half in place"
    if store.layout.shard_folders() and not store.layout.journal.exists():
        yield f"{store.layout.journal} is missing, so the shards beside it cannot be used"
    yield from store.pack_faults()
    yield from store.shard_faults()
    yield from _manifest_faults(store)
    yield from _duplicates(store)
    yield from _deal_faults(store, workers)


def count_in_shards(store: Store) -> int:
    sources = store.manifest.sources
    return sum(sources[source].deals for source in store.shards)


def _manifest_faults(store: Store) -> Iterator[str]:
    manifest, path = store.manifest, store.layout.manifest
    if manifest.hint_version != HINT_VERSION:
        yield (
            f"{path}: its promises are for hint version {manifest.hint_version}, "
            f"and this Crescent has version {HINT_VERSION}"
        )
    for pack in PACKS:
        spans = [release.packs[pack].positions for release in manifest.releases]
        starts = [span.start for span in spans] + [manifest.packs[pack].count + 1]
        if starts != [1] + [span.stop for span in spans]:
            yield f"{path}: its releases do not add up to the {pack} pack"


def _duplicates(store: Store) -> Iterator[str]:
    tables = []
    for pack in PACKS:
        try:
            ids = pl.DataFrame(pq.ParquetFile(store.layout.pack(pack)).read(columns=["id"]))
            places = ids.select(pl.col("id").cast(pl.String), pack=pl.lit(pack))
        except (pa.ArrowException, OSError, pl.exceptions.PolarsError):
            continue  # already reported as a damaged file
        tables.append(places.with_row_index("position", offset=1))
    first_places: dict[str, str] = {}
    repeats = pl.concat(tables).filter(pl.col("id").is_duplicated()).rows() if tables else []
    for position, deal_id, pack in repeats:
        place = f"{store.layout.pack(pack)}, position {position}"
        if first_places.setdefault(deal_id, place) != place:
            yield f"{place}, deal {deal_id}: it is a duplicate of {first_places[deal_id]}"


def _deal_faults(store: Store, workers: Workers) -> Iterator[str]:
    manifest = store.manifest
    standard = Standard(
        manifest.redeals,
        same_hint=manifest.hint_version == HINT_VERSION,
        calibration=manifest.calibration,
    )
    total = sum(pack.count for pack in manifest.packs.values()) + count_in_shards(store)
    games: Counter[tuple[str | None, bool | None]] = Counter()
    unreadable: list[str] = []
    deals = _stored_deals(store, unreadable)
    with (
        Progress("Verifying", total) as progress,
        closing(workers.map(partial(check_deal, standard), deals, warm_up)) as findings,
    ):
        for finding in findings:
            yield from finding.faults
            games[finding.pack, finding.hint_won] += 1
            progress.advance()
    for pack, promise in PROMISES.items():
        wins, played = games[pack, True], games[pack, True] + games[pack, False]
        if promise.is_a_rate and not promise.holds(played, wins):
            yield (
                f"{store.layout.pack(pack)}: hints alone win {wins:,} of {played:,} deals, "
                f'which breaks the promise "{promise.text}"'
            )
    yield from unreadable


def _stored_deals(store: Store, unreadable: list[str]) -> Iterator[StoredDeal]:
    for pack in PACKS:
        path = store.layout.pack(pack)
        for position, row in enumerate(_readable_rows(path, unreadable), 1):
            yield StoredDeal(f"{path}, position {position}", row, pack, position)
    for shards in store.shards.values():
        for shard in shards:
            for row in _readable_rows(shard.path, unreadable):
                yield StoredDeal(str(shard.path), row)


def _readable_rows(path: Path, unreadable: list[str]) -> Iterator[Row]:
    """Rows even of a file that fails its checksum, so that the deal at fault can be named."""
    try:
        file = pq.ParquetFile(path, pre_buffer=False)
    except (pa.ArrowException, OSError, ValueError):
        return  # already reported as a damaged file
    try:
        for batch in file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
            yield from batch.to_pylist()
    except (pa.ArrowException, OSError, ValueError):
        unreadable.append(f"{path} cannot be read to its end")
