"""Searches a store's unknown deals with a larger budget, and keeps what it finds."""

from collections import Counter
from contextlib import closing
from functools import partial

import polars as pl

from crescent_core.solver import SOLVER_VERSION
from pipeline._factory.packer import manifest_for, packing
from pipeline._factory.repairs import repair
from pipeline._factory.run import Run
from pipeline._factory.settings import open_released
from pipeline._factory.tasks import Effort, solve_board
from pipeline._grading.columns import Row
from pipeline._grading.measurements import warm_up
from pipeline._jobs.progress import Progress
from pipeline._messages import tell
from pipeline._store.shards import write_shard
from pipeline._store.store import Store


def deepen(run: Run, nodes: int) -> None:
    open_released(run)
    repair(run)
    store = run.store()
    if not store.has_every_shard:
        tell("Deals without shards are not searched: there is nowhere to keep what is found.")
    _search(run, store, nodes)
    _publish_wins(run, store, nodes)


def _search(run: Run, store: Store, nodes: int) -> None:
    # A deal that has already had this budget is left out, so a second run goes on from the first.
    open_deals = (
        store.scan_deals()
        .filter(pl.col("source").is_in(list(store.shards)), pl.col("nodes") < nodes)
        .filter(verdict="unknown")
        .select("source", "number", "board")
        .collect(engine="streaming")
    )
    task = partial(solve_board, Effort(store.manifest.calibration, nodes))
    verdicts: Counter[str] = Counter()
    with (
        Progress("Searching", len(open_deals)) as progress,
        closing(run.workers.map(task, open_deals["board"].to_list(), warm_up)) as answers,
    ):
        for (source, number, _), answer in zip(open_deals.iter_rows(), answers, strict=True):
            _keep(store, source, number, answer)
            verdicts[answer["verdict"]] += 1
            progress.advance()
    tell(
        f"Searched {len(open_deals):,} with up to {nodes:,} nodes each: {verdicts['won']:,} won, "
        f"{verdicts['unwinnable']:,} unwinnable, {verdicts['unknown']:,} still unknown."
    )


def _keep(store: Store, source: str, number: int, answer: Row) -> None:
    shard = next(shard for shard in store.shards[source] if shard.last >= number)
    rows = shard.rows()
    at = number - shard.first
    rows[at] = store.manifest.calibration.grade(rows[at] | answer)
    write_shard(shard.path.parent, shard.schema, rows)


def _publish_wins(run: Run, store: Store, nodes: int) -> None:
    """Append the won deals that are in no pack, where their source's own rule has room."""
    manifest = store.manifest
    deep = {"kind": "deepen", "deep_nodes": nodes, "solver_version": SOLVER_VERSION}
    with run.publishing() as staged:
        with packing(staged, manifest) as packer:
            packer.continue_from(store.layout, manifest)
            added = sum(
                packer.take(last.plan.model_copy(update=deep), store.release_rows(last)).published
                for source, last in manifest.sources.items()
                if source in store.shards
            )
        if added:
            manifest_for(staged, packer, manifest, manifest.edition).write(staged.manifest)
    tell(f"Added {added:,} to the packs.")
