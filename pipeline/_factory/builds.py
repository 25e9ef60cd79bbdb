"""`build`, with or without `--regenerate`, and `nightly`: which plan each means in a folder."""

import datetime
from contextlib import suppress
from dataclasses import replace

from crescent_core.errors import InputError
from pipeline._dates import FAR_DAYS, days_ago, describe_age
from pipeline._errors import CheckError, UnpublishableError
from pipeline._grading.aimed_grader import AimedGrader
from pipeline._jobs.stops import OutOfTime
from pipeline._messages import tell
from pipeline._store.atomic import copy_file, remove
from pipeline._store.json_files import DamagedFileError
from pipeline._store.layout import Layout
from pipeline._store.manifest import Attachment, Journal, Manifest, Plan, Settings
from pipeline._store.publisher import settle
from pipeline._store.store import Store
from pipeline._store.tables import describe_attachment

from .editions import is_same_edition
from .packer import Size
from .releases import begin, catch_up, release
from .run import Run
from .settings import (
    NamedSettings,
    mention_upgrade,
    new_settings,
    open_journal,
    other_run,
    refuse_differences,
)


def build(run: Run, seed: int, size: Size | None, named: NamedSettings, default: Size) -> None:
    """Start, continue or enlarge the folder's build. Without a size, it keeps the one it has."""
    journal = open_journal(run, named)
    releases = manifest.releases if (manifest := run.read_manifest()) else ()
    built = next((each for each in reversed(releases) if each.kind == "build"), None)
    begun = plan if (plan := journal.unfinished) and plan.kind == "build" else None
    earlier = begun or built
    if earlier and earlier.seed is not None:
        refuse_differences(run, {"--seed": (earlier.seed, seed)})
    size = size or (Size.of(earlier) if earlier else default)
    deals = size.deals or (built.deals if built else 0)
    plan = _build_plan(seed, deals, size.sizes(built.sizes if built else None))
    if built and not _includes(plan, built):
        raise other_run(run, f"{Size.of(built)}, not {size}")
    journal = catch_up(run, journal, plan.source)
    # A new edition can leave a pack short of the size to which it was once filled.
    is_short = (manifest := run.read_manifest()) and manifest.short_packs(plan)
    if built and Size.of(plan) == Size.of(built) and not is_short:
        tell(f"Nothing to add: {run.layout.root} already holds --seed {seed} {size}.")
        if begun:
            run.write_journal(journal, unfinished=None)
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
    plan = Plan.named(f"night-{date}", size.deals or 0, size.sizes())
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
    source = f"aim-{round(100 * grader.aiming.require_aim(aim))}-{seed}"
    journal = catch_up(run, journal, source)
    kept = manifest.sources.get(source) if (manifest := run.read_manifest()) else None
    if kept and kept.deals >= deals and source in journal.sharded:
        tell(f"Nothing to add: {run.layout.root} already holds these deals.")
    else:
        release(run, journal, Plan.named(source, max(deals, kept.deals if kept else 0)))


def _build_plan(seed: int, deals: int, sizes: dict[str, int] | None) -> Plan:
    """Equal sizes are stored as one number, which format 1 can hold."""
    per_level = max(sizes.values()) if sizes and len(set(sizes.values())) == 1 else sizes
    return Plan.named(f"seed-{seed}", deals, per_level)


def _includes(plan: Plan, earlier: Plan) -> bool:
    """Whether this build would start with the very rows of the earlier one."""
    if plan.sizes and earlier.sizes:
        return all(plan.sizes[pack] >= size for pack, size in earlier.sizes.items())
    return plan.sizes == earlier.sizes and plan.deals >= earlier.deals


def regenerate(run: Run, seed: int, size: Size, named: NamedSettings) -> None:
    """A new folder is built beside the old one, and then takes its place."""
    # Damage is no obstacle here, but a newer format is: reading refuses it.
    journal = Journal.read_if_sound(run.layout.journal)
    held = Manifest.read_if_sound(run.layout.manifest) or journal
    held_grader = held.grader_version if held else None
    settings = new_settings(run, named._replace(grader=named.grader or held_grader))
    if held_grader and not named.grader:
        mention_upgrade(run.layout, settings)
    beside = replace(run, layout=run.layout.regeneration)
    plan = _build_plan(seed, size.deals or 0, size.sizes())
    try:
        release(beside, _resumed_journal(beside.layout, settings, plan), plan)
    except UnpublishableError:
        remove(beside.layout.root)
        raise
    _replace(run, beside.store())


def _resumed_journal(layout: Layout, settings: Settings, plan: Plan) -> Journal:
    """Keep the shards of an earlier try, if they are this plan's. Packing them is quick."""
    settle(layout)
    begun = Journal.read_if_sound(layout.journal)
    sources = {path.name for path in layout.shard_folders()}
    if begun and begun.settings == settings and sources == {plan.source}:
        remove(layout.packs)
        return begun
    remove(layout.root)
    return Journal(**dict(settings))


def _replace(run: Run, new: Store) -> None:
    layout, old = run.layout, _mended(run)
    lasting = _lasting(layout, old, new)
    same = old and is_same_edition(old, new.manifest, new.layout)
    same = same and old and list(old.manifest.attachments) == lasting
    edition, kept = old.manifest.edition if old else layout.next_edition(), None
    with run.publishing() as stage:
        if layout.published_files() and not same:
            kept = stage.keep_edition(edition)
            edition = kept + 1
        shards = new.layout.deals.rglob("*.parquet")
        for path in (*new.layout.published_files(), *shards, new.layout.journal):
            copy_file(path, stage.layout.root / path.relative_to(new.data))
        files = {layout.packs / each.file for each in lasting}
        stage.remove(*set(layout.attached.glob("*.parquet")) - files)
        stage.remove(*layout.shard_folders(), layout.replays, new.data)
        changes = {"edition": edition, "attachments": tuple(lasting)}
        stage.commit(new.manifest.model_copy(update=changes))
    if kept:
        left = [each for each in old.manifest.attachments if each not in lasting] if old else []
        with_them = f", with their {', '.join(map(str, left))}" if left else ""
        tell(f"Wrote edition {edition}. The old packs are in {layout.edition(kept)}{with_them}.")


def _mended(run: Run) -> Store | None:
    """The old shards are about to go, so first they mend what they can of the old packs."""
    with suppress(CheckError):
        if run.layout.published_files() or run.layout.spare.exists():
            run.repair(run, "regenerate")
            return run.store(check=False)
    return None


def _lasting(layout: Layout, old: Store | None, new: Store) -> list[Attachment]:
    """A withdrawal belongs to a deal, and a rating to a deal under its rules, in any edition."""
    if old is None:
        found = describe_attachment(layout.attached / "withdrawals.parquet")
        return [found] if found else []
    for each in old.attachments("withdrawals"):
        if each.file in old.damage:
            raise DamagedFileError(
                f"{old.damage[each.file].text}, so withdrawn deals could be published again. "
                "Run `crescent verify --repair`, and then this command, which has its deals ready."
            )
    same_rules = old.manifest.redeals == new.manifest.redeals
    kinds = ("withdrawals", "ratings") if same_rules else ("withdrawals",)
    return [a for a in old.manifest.attachments if a.kind in kinds and a.file not in old.damage]
