"""`build` and `nightly`: which plan a command line means in a given folder."""

import datetime

from crescent_core.errors import InputError
from pipeline._dates import FAR_DAYS, days_ago, describe_age
from pipeline._factory.packer import Size
from pipeline._factory.releases import begin, catch_up, forget_unfinished, release
from pipeline._factory.run import Run
from pipeline._factory.settings import NamedSettings, open_journal, other_run, refuse_differences
from pipeline._factory.stream import build_plan, night_plan, stock_plan
from pipeline._grading.aimed_grader import AimedGrader
from pipeline._jobs.stops import OutOfTime
from pipeline._messages import tell
from pipeline._store.manifest import Manifest, Plan, Release


def build(run: Run, seed: int, size: Size | None, named: NamedSettings, default: Size) -> None:
    """Start, continue or enlarge the folder's build. Without a size, it keeps the one it has."""
    journal = open_journal(run, named)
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


def nightly(
    run: Run, night: datetime.date, size: Size, named: NamedSettings, daily: str | None
) -> bool:
    """False if time ran out. It warns of whatever the operator may not have meant."""
    layout = run.layout
    if not layout.has_published():
        tell(
            f"Starting a new data folder: {layout.root.absolute()} holds no packs. "
            "If you meant to add to existing ones, check --data."
        )
    if abs(age := days_ago(night)) > FAR_DAYS:
        tell(f"Warning: {night} is far from today: {describe_age(age)}. Check --date.")
    try:
        _publish_night(run, night, size, named, daily)
    except OutOfTime:
        journal = run.read_journal()
        plan = journal.unfinished if journal else None
        left = f"{plan.source} is not published" if plan else "the store is not fully checked"
        tell(f"Out of time: {left}. The next run finishes that first.")
        return False
    return True


def _publish_night(
    run: Run, date: datetime.date, size: Size, named: NamedSettings, daily: str | None
) -> None:
    plan = night_plan(date, size.deals or 0, size.sizes())
    journal = open_journal(run, named)
    manifest = run.read_manifest()
    published = manifest is not None and plan.source in manifest.sources
    dates = [journal.unfinished.date if journal.unfinished else None, date]
    if not published and journal.unfinished is None:
        journal = begin(run, journal, plan)  # before time can run out
    journal = catch_up(run, journal, plan.source)
    if published:
        tell(f"Nothing to add: the deals of {date} are already published.")
    else:
        journal = release(run, journal, plan)
    # A source of its own, so that the packs get the same deals with it as without.
    for source in (f"daily-{each}" for each in dates if each and daily):
        if source not in run.store(check=False).manifest.sources:
            plan = Plan.named(source).model_copy(update={"collection": daily})
            journal = release(run, journal, plan)


def stock(run: Run, aim: float, seed: int, deals: int, named: NamedSettings) -> None:
    """Keep a seed's first deals of a difficulty in no pack, for `find` and `collect`."""
    journal = open_journal(run, named)
    if not isinstance(grader := journal.calibration, AimedGrader):
        raise InputError(
            f"{run.layout.root} keeps grader {grader.version}, which stores no aimed deals. "
            "Print them without --keep and give them to `crescent import`."
        )
    plan = stock_plan(grader.aiming.require_aim(aim), seed, deals)
    journal = catch_up(run, journal, plan.source)
    kept = manifest.sources.get(plan.source) if (manifest := run.read_manifest()) else None
    if kept and kept.deals >= deals and plan.source in journal.sharded:
        tell(f"Nothing to add: {run.layout.root} already holds these deals.")
    else:
        release(run, journal, stock_plan(aim, seed, max(deals, kept.deals if kept else 0)))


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
