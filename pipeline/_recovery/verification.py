"""Checks a whole store: its files, every deal in them, and each pack's promise."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import chain
from pathlib import Path

import polars as pl

from crescent_core.hints import HINT_VERSION, play_hints
from pipeline._errors import CheckError
from pipeline._factory.run import Run
from pipeline._factory.settings import has_known_hint, require_same_hint
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS, PROMISES
from pipeline._grading.measurements import Hint, warm_up
from pipeline._jobs.progress import Progress
from pipeline._jobs.workers import Workers
from pipeline._report.summary import unbroken_promises
from pipeline._store.json_files import DamagedFileError
from pipeline._store.publisher import holding
from pipeline._store.shards import Shard
from pipeline._store.store import Store, read_whole
from pipeline._store.tables import UNREADABLE, StoredTable, damage_in_packs

from . import repairs
from .deal_checks import StoredDeal, check_deal
from .diagnosis import diagnose


def verify(
    data: Path, *, repair: bool = False, jobs: int | None = None, hint: Hint = play_hints
) -> Row:
    """Each problem names its file and, if one is to blame, its deal.

    A folder that is too damaged to be checked has one problem, and None for all that is counted.
    """
    try:
        if repair:
            with holding(data, repairing=True) as held:
                workers = Workers(jobs)
                repairs.repair_everything(Run(held.layout, workers, repairs.repair, None, hint))
        return read_whole(data, partial(_verified, Workers(jobs), hint), check=False)
    except CheckError as error:
        unknown = dict.fromkeys(("in_packs", "in_shards", "promises"))
        return {"ok": False, "problems": [str(error)], "data": str(data), **unknown}


def _verified(workers: Workers, hint: Hint, store: Store) -> Row:
    require_same_hint(store.data, store.manifest, hint)
    shards: dict[str, list[Shard]] = {}
    with suppress(DamagedFileError):  # The diagnosis has it.
        shards = store.shards
    sources = store.manifest.sources
    in_shards = sum(sources[source].deals for source in shards)
    faults = [*map(str, diagnose(store)), *_edition_faults(store), *_duplicates(store)]
    faults += _deal_faults(store, shards, in_shards, workers, hint)
    return {
        "ok": not faults,
        "problems": faults,
        "data": str(store.data),
        "in_packs": sum(pack.count for pack in store.manifest.packs.values()),
        "in_shards": in_shards,
        "promises": None if faults else unbroken_promises(store),
    }


def _edition_faults(store: Store) -> Iterator[str]:
    """A staged state may be putting one in place."""
    for number in [] if store.staged else store.layout.kept_editions():
        if not (note := store.layout.edition_damage(number)).exists():
            for text in damage_in_packs(store.layout.edition(number)):
                yield (
                    f"{text}. No repair reaches a kept edition: restore it from a backup, "
                    f"or accept the loss by making a file {note}"
                )


def _duplicates(store: Store) -> Iterator[str]:
    column, tables = store.manifest.puzzle_column, []
    for pack in PACKS:
        with suppress(*UNREADABLE):  # already reported as a damaged file
            rows = pl.DataFrame(store.pack_table(pack).table().read(list({"id", column})))
            places = rows.select("id", puzzle=column, pack=pl.lit(pack))
            tables.append(places.with_row_index("position", offset=1))
    firsts: dict[str, str] = {}
    repeated = pl.col("puzzle").is_duplicated() | pl.col("id").is_duplicated()
    for position, deal_id, puzzle, pack in (
        pl.concat(tables).filter(repeated).rows() if tables else []
    ):
        place = f"{store.layout.pack(pack)}, position {position}"
        for key, kind in ((deal_id, "duplicate"), (puzzle, "twin")):
            if (first := firsts.setdefault(key, place)) != place:
                yield f"{place}, deal {deal_id}: it is a {kind} of {first}"
                break


def _deal_faults(
    store: Store, shards: dict[str, list[Shard]], in_shards: int, workers: Workers, hint: Hint
) -> Iterator[str]:
    manifest = store.manifest
    if not has_known_hint(manifest):
        yield (
            f"{store.layout.manifest}: its promises are for hint version "
            f"{manifest.hint_version}, and this Crescent has version {HINT_VERSION}"
        )
    check = partial(check_deal, manifest.calibration, hint if has_known_hint(manifest) else None)
    in_packs = sum(pack.count for pack in manifest.packs.values())
    collected = sum(each.count for each in store.attachments("collection"))
    games: Counter[tuple[str | None, bool | None]] = Counter()
    with (
        Progress("Verifying", in_packs + collected + in_shards) as progress,
        closing(workers.map(check, _stored_deals(store, shards), warm_up)) as findings,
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


def _stored_deals(store: Store, shards: dict[str, list[Shard]]) -> Iterator[StoredDeal]:
    for pack in PACKS:
        for position, row in enumerate(_readable_rows(file := store.pack_table(pack)), 1):
            yield StoredDeal(f"{file.path}, position {position}", row, pack, position)
    for each in store.attachments("collection"):
        for position, row in enumerate(_readable_rows(store.files[each.file]), 1):
            yield StoredDeal(f"{each}, number {position}", row, position=position)
    for shard in chain(*shards.values()):
        for row in _readable_rows(StoredTable(shard.path, shard.schema)):
            yield StoredDeal(str(shard.path), row)


def _readable_rows(file: StoredTable) -> Iterator[Row]:
    """Even of a file that fails its checksum, to name the deal at fault. Empty where it ends."""
    try:
        yield from file.rows()
    except DamagedFileError:
        return  # already reported
    except UNREADABLE:
        yield {}
