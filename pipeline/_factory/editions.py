"""A new edition of the packs: dealt anew by `build --regenerate`, or sorted again by `regrade`."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from pipeline._grading.deals import GRADER_VERSION, GradedDeal
from pipeline._grading.grader import Grader
from pipeline._grading.levels import LEVELS, PACKS
from pipeline._messages import tell
from pipeline._site_hint.identity import fingerprint_of
from pipeline._store.changes import Change, Release
from pipeline._store.folder import Folder
from pipeline._store.sealed import scan_tables

from .builds import Size, build_plan, last_build, level_plans
from .calibrating import Rules, chosen_grader, nearest_grader
from .packer import PlacedDeal
from .run import Grading, Run

REGENERATION = "regeneration"
_REFILL_SEEDS = 8_000_000_000_000_000


def regenerate(run: Run, seed: int | None, size: Size, named: Rules) -> None:
    """Deals and collections stay with the old edition. Ratings hold under the same rules."""
    old, grader = run.folder, chosen_grader(run, named)
    ratings: dict[str, object] | None = None if grader.redeals == old.grader.redeals else {}

    def fill(grading: Grading) -> Iterator[PlacedDeal]:
        built = last_build(old.releases)
        main, further = build_plan(grading.folder, seed, size, built, None), size
        if built and size == Size():  # The levels that the site has added keep their sizes too.
            dealt = {each: old.sources.get(f"{built.source}-{each}", 0) for each in grader.further}
            further = Size(per_level=dealt)
        return grading.releases([main, *level_plans(grading.folder, main, further)])

    start = Change(grader=grader, nodes=named.nodes or old.nodes, ratings=ratings)
    _new_edition(run, REGENERATION, start, fill)
    run.writer.write_jobs([])


def regrade(run: Run) -> bool:
    """Whether a new edition was written: none is if it would equal the present one."""
    old, hint = run.folder, fingerprint_of(run.hint)
    if old.grader.plain or not hint:
        grader = chosen_grader(run, Rules())
    else:  # Easy and Hard hold deal by deal in any bands, and the packer keeps Medium's rate.
        grader = nearest_grader(old, old.grader.redeals, False, hint)

    def fill(grading: Grading) -> Iterator[PlacedDeal]:
        stored = old.deals.sort("release", "serial").collect_batches()
        rows = (row for part in stored for row in part.iter_rows(named=True))
        counts = dict(old.index["release"].value_counts().iter_rows())
        tasks = (_to_measure(row, old.grader, grader) for row in rows)
        deals = grading.graded("the stored deals", tasks, len(old.index))
        for index, release in enumerate(old.releases):
            plan = release.model_copy(update={"grader_version": GRADER_VERSION, "collection": None})
            yield from grading.packer.release(plan, islice(deals, counts.get(index, 0)))
        next(deals, None)  # Its end lets the workers go.
        for level in LEVELS:
            if grading.packer.sizes[level] < old.sizes[level]:
                yield from grading.releases([_refill(old, level)])

    start = Change(grader=grader, collections=list(old.collections.values()))
    return _new_edition(run, "regrade", start, fill)


def _new_edition(
    run: Run, name: str, start: Change, fill: Callable[[Grading], Iterator[PlacedDeal]]
) -> bool:
    old, layout = run.folder, run.writer.layout
    last = max([run.writer.number_to_keep() if old.releases else 0, *layout.kept_editions()])
    start = start.model_copy(update={"edition": last + 1})
    with Grading(run, old.after(start, old.stored.clear()), name) as grading:
        change, table = grading.result(start, fill(grading))
        new = old.after(change, scan_tables([table]))
        if _is_the_same(old, new):
            tell(f"Nothing to change: this gives edition {old.edition} again.")
            return False
        kept = run.writer.keep_edition() if old.releases else None
        run.writer.commit(f"edition {new.edition}", change, table)
    if kept:
        sizes = ", ".join(
            f"{new.sizes[pack]:,} {pack} ({old.sizes[pack]:,} before)" for pack in PACKS
        )
        tell(f"Wrote edition {new.edition}, with {sizes}. Edition {old.edition} is in {kept}.")
    return True


def _is_the_same(old: Folder, new: Folder) -> bool:
    if (old.grader, old.nodes, old.collections) != (new.grader, new.nodes, new.collections):
        return False
    columns = "id", "pack", "position", "level", "difficulty", "grader_version"
    before, after = (each.deals.select(columns).sort("id").collect() for each in (old, new))
    return before.equals(after)


def _to_measure(row: dict[str, object], old: Grader, new: Grader) -> GradedDeal:
    """The deal without the games that another hint, or another grader's crowd, has played."""
    deal = GradedDeal.of_row(row)
    if deal.grader_version != GRADER_VERSION:
        deal = replace(deal, crowd_games=0, hint_won=None, grader_version=GRADER_VERSION)
    if (old.hint_version, old.hint_fingerprint) != (new.hint_version, new.hint_fingerprint):
        deal.hint_won = None
    return deal


def _refill(old: Folder, level: str) -> Release:
    """Brings a pack back to its former size. Each refill of each folder has a seed of its own."""
    sources = hashlib.sha256(" ".join([level, *old.sources]).encode()).digest()
    seed = _REFILL_SEEDS + int.from_bytes(sources[:6])
    sizes = dict.fromkeys(PACKS, 0) | {level: old.sizes[level]}
    return Release(kind="refill", source=f"{level}-{seed}", seed=seed, per_level=sizes, aim=level)
