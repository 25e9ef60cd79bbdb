"""`build` and `nightly`: which plan a command line means in a given folder."""

import datetime

from pipeline._factory.quota import Size
from pipeline._factory.releases import begin, catch_up, forget_unfinished, release
from pipeline._factory.run import Run
from pipeline._factory.settings import Wanted, open_journal, other_run, refuse_differences
from pipeline._factory.sources import build_plan, night_plan
from pipeline._messages import tell
from pipeline._store.manifest import Manifest, Plan, Release


def build(run: Run, seed: int, size: Size | None, wanted: Wanted, default: Size) -> None:
    """Start, continue or enlarge the folder's build. Without a size, it keeps the one it has."""
    journal = open_journal(run, wanted)
    built = _last_build(run.read_manifest())
    begun = (
        journal.unfinished if journal.unfinished and journal.unfinished.kind == "build" else None
    )
    earlier = begun or built
    if earlier and earlier.seed is not None:
        refuse_differences(run, {"--seed": (earlier.seed, seed)})
    size = size or (Size.of(earlier) if earlier else default)
    deals = size.deals or (built.deals if built else 0)
    plan = build_plan(seed, deals, size.sizes(built.sizes if built else None))
    if built and not _includes(plan, built):
        raise other_run(run, f"{Size.of(built)}, not {size}")
    journal = catch_up(run, journal, plan.source)
    if built and Size.of(plan) == Size.of(built) and _is_full(run.read_manifest(), plan):
        tell(f"Nothing to add: {run.layout.root} already holds --seed {seed} {size}.")
        if begun:
            forget_unfinished(run.layout, journal)
    else:
        release(run, journal, plan)


def nightly(run: Run, date: datetime.date, size: Size, wanted: Wanted) -> None:
    plan = night_plan(date, size.deals or 0, size.sizes())
    journal = open_journal(run, wanted)
    manifest = run.read_manifest()
    published = manifest is not None and plan.source in manifest.sources
    if not published and journal.unfinished is None:
        journal = begin(run, journal, plan)  # before time can run out
    journal = catch_up(run, journal, plan.source)
    if published:
        tell(f"Nothing to add: the deals of {date} are already published.")
    else:
        release(run, journal, plan)


def _last_build(manifest: Manifest | None) -> Release | None:
    builds = [each for each in manifest.releases if each.kind == "build"] if manifest else []
    return builds[-1] if builds else None


def _includes(plan: Plan, earlier: Plan) -> bool:
    """Whether this build would start with the very rows of the earlier one."""
    if plan.sizes and earlier.sizes:
        return all(plan.sizes[pack] >= size for pack, size in earlier.sizes.items())
    return plan.sizes == earlier.sizes and plan.deals >= earlier.deals


def _is_full(manifest: Manifest | None, plan: Plan) -> bool:
    """A new edition can leave a pack short of the size to which it was once filled."""
    return manifest is None or not manifest.short_packs(plan)
