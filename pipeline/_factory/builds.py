"""`build`, `nightly` and `deal --keep`: which plans each means in a folder."""

import datetime
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from crescent_core.errors import InputError, quoted
from pipeline._catalog.collections import is_among_names
from pipeline._grading.grader import Grader
from pipeline._grading.levels import LEVELS, PACKS
from pipeline._jobs.stops import OutOfTime
from pipeline._messages import tell
from pipeline._store.changes import IN_TURN, Change, Release
from pipeline._store.folder import Folder
from pipeline._store.jobs import Job
from pipeline._store.writer import unfinished_jobs

from .calibrating import Rules, other_run, settle_rules
from .packer import derived_seed
from .run import Run
from .withdrawals import commit_with_stand_ins

BUILD_DEALS, NIGHT_DEALS = 3000, 1000

# Far above the seeds that people type. A night's has its date readable in the last digits.
_NIGHT_SEEDS, _DAILY_SEEDS = 9_000_000_000_000_000, 9_000_000_100_000_000


class Size(NamedTuple):
    """How much a command asks for: a number of deals in all, or a number for each level."""

    deals: int | None = None
    per_level: int | Mapping[str, int] | None = None

    def by_level(self, grader: Grader) -> dict[str, int]:
        levels = [*PACKS, *grader.further]
        if isinstance(self.per_level, int):
            return dict.fromkeys(levels, self.per_level)
        for name in set(self.per_level or ()) - set(levels):
            raise InputError(
                f"--per-level: there is no level {quoted(name)}. The folder has "
                f"{', '.join(levels)}, and `crescent calibrate --band` adds more."
            )
        return dict(self.per_level or {})

    def __str__(self) -> str:
        if isinstance(self.per_level, Mapping):
            sizes = (f"{pack}={size}" for pack, size in self.per_level.items() if size)
            return f"--per-level {','.join(sizes)}"
        return f"--per-level {self.per_level}" if self.per_level else f"--deals {self.deals}"


def build(run: Run, seed: int | None, size: Size, named: Rules) -> None:
    """Start, continue or enlarge the folder's build. What is left out stays as the build has it."""
    settle_rules(run, named)
    folder = run.folder
    built = last_build(folder.releases)
    earlier = last_build([job.plans[0] for job in unfinished_jobs(folder)]) or built
    if earlier and seed not in (None, earlier.seed):
        raise other_run(folder, f"--seed {earlier.seed}, not {seed}")
    main = build_plan(folder, seed, size, earlier, built)
    if (
        built
        and not _includes(main, built)
        and set(size.by_level(folder.grader) or PACKS) & {*PACKS}
    ):
        raise other_run(folder, f"{size_of(built)}, not {size}")
    if main.sizes is None:
        is_needed = not built or main.deals > built.deals
    else:  # A new edition can leave a pack short of the size to which it was once filled.
        is_needed = any(folder.sizes[pack] < wanted for pack, wanted in main.sizes.items())
    plans = [main] * is_needed + list(level_plans(folder, main, size))
    _add(run, main.source, plans, f"{folder.data} already holds --seed {main.seed} {size_of(main)}")


def nightly(run: Run, date: datetime.date, size: Size, named: Rules, daily: str | None) -> bool:
    """False if time ran out."""
    settle_rules(run, named)
    folder, digits = run.folder, int(date.strftime("%Y%m%d"))
    if daily and is_among_names(daily, folder.grader.further):
        raise InputError(f"--daily: {quoted(daily)} is a level, with a band: choose another name")
    asked = size.by_level(folder.grader)
    main = Release(
        kind="night",
        source=f"night-{date}",
        seed=_NIGHT_SEEDS + digits,
        date=date,
        deals=0 if asked else size.deals or NIGHT_DEALS,
        per_level={pack: asked.get(pack, 0) for pack in PACKS} if asked else None,
        aim=IN_TURN,
    )
    plans = [main] if main.deals or any(asked.get(pack) for pack in PACKS) else []
    plans += level_plans(folder, main, size)
    if daily:  # A source of its own, so that the packs get the same deals with it as without.
        plans.append(
            Release(
                kind="daily",
                source=f"daily-{date}",
                seed=_DAILY_SEEDS + digits,
                deals=len(LEVELS),
                publish=False,
                aim=IN_TURN,
                collection=daily,
            )
        )
    new = [plan for plan in plans if plan.source not in folder.sources]
    try:
        _add(run, main.source, new, f"the deals of {date} are already published")
    except OutOfTime:
        left = unfinished_jobs(run.folder)[0].source
        tell(f"Out of time: {left} is not published. The next run finishes that first.")
        return False
    # An earlier Crescent could run out of stand-ins, and left such days for a night to fill.
    run.deadline = None
    commit_with_stand_ins(run, "stand-ins for empty days", Change())
    return True


def stock(run: Run, aim: float, seed: int, deals: int, named: Rules) -> None:
    """Keep a seed's first deals of a difficulty in no pack, for `find` and `collect`."""
    settle_rules(run, named)
    if run.folder.grader.plain:
        raise InputError(
            f"{run.folder.data} is plain, and stores no aimed deals. "
            "To have them anyway, print them without --keep and give them to `crescent import`."
        )
    aim = run.folder.grader.aiming.require_aim(aim)
    source = f"aim-{round(100 * aim)}-{seed}"
    plan = Release(kind="stock", source=source, seed=seed, deals=deals, publish=False, aim=aim)
    is_needed = deals > run.folder.sources.get(source, 0)
    _add(run, source, [plan] * is_needed, f"{run.folder.data} already holds these deals")


def build_plan(
    folder: Folder, seed: int | None, size: Size, earlier: Release | None, built: Release | None
) -> Release:
    """`earlier` gives what is left out, and `built` the sizes of the packs that are not named."""
    if size == Size():
        size = size_of(earlier) if earlier else Size(BUILD_DEALS)
    if seed is None:
        seed = earlier.seed if earlier else 1
    per_level: int | dict[str, int] | None = None
    if asked := size.by_level(folder.grader):
        others = (built and built.sizes) or {}
        sizes = {pack: asked.get(pack, others.get(pack, 0)) for pack in PACKS}
        per_level = max(sizes.values()) if len(set(sizes.values())) == 1 else sizes
    deals = size.deals or (built.deals if built else 0)
    return Release(
        kind="build",
        source=f"seed-{seed}",
        seed=seed,
        deals=deals,
        per_level=per_level,
        aim=IN_TURN,
    )


def level_plans(folder: Folder, main: Release, size: Size) -> Iterator[Release]:
    """For the levels that a site has added. A build fills their collections, and a night adds."""
    for level, wanted in size.by_level(folder.grader).items():
        held = folder.collection(level)
        lacking = wanted - len(held.ids) if held and not main.date else wanted
        if level not in PACKS and lacking > 0:
            source = f"{main.source}-{level}"
            yield Release(
                kind="level",
                source=source,
                seed=derived_seed(source),
                deals=folder.sources.get(source, 0) + lacking,
                publish=False,
                aim=level,
                collection=level,
            )


def last_build(releases: list[Release]) -> Release | None:
    return next((each for each in reversed(releases) if each.kind == "build"), None)


def size_of(plan: Release) -> Size:
    return Size(None, plan.per_level) if plan.sizes else Size(plan.deals)


def _includes(plan: Release, earlier: Release) -> bool:
    """Whether this build would start with the very rows of the earlier one."""
    if plan.sizes and earlier.sizes:
        return all(plan.sizes[pack] >= size for pack, size in earlier.sizes.items())
    return plan.sizes == earlier.sizes and plan.deals >= earlier.deals


def _add(run: Run, source: str, plans: list[Release], why_nothing: str) -> None:
    run.finish_jobs(source, Job(plans=plans))
    if not plans:
        tell(f"Nothing to add: {why_nothing}.")
