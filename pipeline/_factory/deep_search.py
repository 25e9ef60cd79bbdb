"""Searches a store's unknown deals with a larger budget, and keeps what it finds."""

from collections import Counter

import polars as pl

from crescent_core.solver import SOLVER_VERSION
from pipeline._grading.columns import Row
from pipeline._jobs.progress import Progress
from pipeline._messages import tell
from pipeline._store.shards import write_shard
from pipeline._store.store import Store

from .packer import packing
from .releases import deep_budget
from .run import Run
from .settings import open_released, require_same_hint
from .tasks import Task


def deepen(run: Run, nodes: int) -> None:
    require_same_hint(run.layout.root, open_released(run), run.hint)
    run.repair(run, "add")
    store = run.store()
    if not store.has_every_shard:
        tell("Deals without shards are not searched: there is nowhere to keep what is found.")
    # A deal that has already had this budget is left out, so a second run goes on from the first.
    in_shards = store.scan_deals().filter(pl.col("source").is_in(list(store.shards)))
    unknown = in_shards.filter(pl.col("nodes") < nodes, verdict="unknown").collect(
        engine="streaming"
    )
    earlier = in_shards.filter(pl.col("nodes") > store.manifest.nodes).select("source").unique()
    searched = {*earlier.collect(engine="streaming")["source"], *unknown["source"]}
    _search(run, store, unknown, nodes)
    _publish_wins(run, store, searched, nodes)


def _search(run: Run, store: Store, unknown: pl.DataFrame, nodes: int) -> None:
    tasks = (Task(row, nodes) for row in unknown.iter_rows(named=True))
    verdicts: Counter[str] = Counter()
    with (
        Progress("Searching", len(unknown)) as progress,
        run.complete(store.manifest, tasks) as rows,
    ):
        for row in rows:
            _keep(store, row)
            verdicts[row["verdict"]] += 1
            progress.advance()
    tell(
        f"Searched {len(unknown):,} with up to {nodes:,} nodes each: {verdicts['won']:,} won, "
        f"{verdicts['unwinnable']:,} unwinnable, {verdicts['unknown']:,} still unknown."
    )


def _keep(store: Store, row: Row) -> None:
    shard = next(shard for shard in store.shards[row["source"]] if shard.last >= row["number"])
    rows = shard.rows()
    rows[row["number"] - shard.first] = row
    write_shard(shard.path.parent, shard.schema, rows)


def _publish_wins(run: Run, store: Store, searched: set[str], nodes: int) -> None:
    """Append the won deals that are in no pack, where their source's own rule has room.

    A search that publishes nothing is recorded too, so that its finds can be made again.
    """
    manifest, added = store.manifest, 0
    deep = {"kind": "deepen", "deep_nodes": nodes, "solver_version": SOLVER_VERSION}
    with run.publishing() as stage:
        with packing(stage.layout, manifest) as packer:
            packer.continue_from(store)
            for source, last in manifest.sources.items():
                if source in store.shards:
                    made = packer.take(last.plan.model_copy(update=deep), store.release_rows(last))
                    added += made.published
                    recorded = deep_budget(manifest.releases_of(source), last.deals) >= nodes
                    if not made.published and (recorded or source not in searched):
                        packer.releases.pop()
        if len(packer.releases) > len(manifest.releases):
            stage.commit(packer.manifest(manifest.edition, manifest.attachments))
    tell(f"Added {added:,} to the packs.")
