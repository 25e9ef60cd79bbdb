"""Opens the folders of formats 1 to 3. No other module knows what they look like.

Such a folder had a manifest, which named the four packs and some attached tables by checksum.
`deals/` held every graded deal in shards, a journal of the unfinished run, and from format 2 on
a spare copy of the packs. A change was written to `.staging/` first, and counted from the moment
that its manifest was there. The columns of formats 1 and 2 are subsets of format 3's.
"""

import hashlib
import json
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from pipeline._grading.deals import GRADER_VERSION
from pipeline._grading.grader import Grader, shipped_grader
from pipeline._grading.levels import ANY, LEVELS, PACKS
from pipeline._messages import some, tell

from .atomic import checksum, copy_file, remove
from .changes import IN_TURN, Change, Collection, Release, Withdrawal
from .jobs import Job
from .layout import Layout
from .log import NO_DEALS, STORED, ids_of
from .sealed import FORMAT_VERSION, DamagedFileError, damage_of, is_sound, scan_tables

_Json = dict[str, Any]
_RESTORE = "Restore it from a backup, or mend the folder with the Crescent that made it."


class Inheritance(NamedTuple):
    """An earlier folder as one change."""

    change: Change
    deals: pl.LazyFrame
    unpublished: pl.LazyFrame | None
    ratings: pl.LazyFrame | None
    notes: _Json


def read(layout: Layout) -> Inheritance | None:
    manifest = _newest_manifest(layout)
    if manifest is None:
        return None
    releases = [_release(each, manifest) for each in manifest["releases"]]
    tables = [_pack(layout, manifest, pack, releases) for pack in PACKS if releases]
    deals = pl.concat([NO_DEALS, *tables])
    known = ids_of(deals)
    parts: _Json = {"collections": []}
    ratings, withdrawals = None, None
    for each in manifest.get("attachments", []):
        table, notes = _attachment(layout, each), each["notes"]
        if each["kind"] == "collection":
            ids = ids_of(table).to_list()
            parts["collections"].append(Collection(name=each["name"], ids=ids, **notes))
            others = _others(table, known, releases).collect()
            deals, known = pl.concat([deals, others.lazy()]), pl.concat([known, others["id"]])
        elif each["kind"] == "ratings":
            parts["ratings"] = notes
            ratings = table.with_columns(grader_version=pl.lit(notes["grader_version"], pl.Int64))
        else:
            withdrawals = table.collect().to_dicts(), notes
    if withdrawals:
        parts["withdrawn"] = [Withdrawal(**row) for row in withdrawals[0]]
        parts["stand_ins"] = _stand_ins(*withdrawals, manifest, deals, parts["collections"])
    change = Change(
        edition=manifest["edition"],
        inherited=bool(releases),
        grader=_grader(manifest["calibration"]),
        nodes=manifest["nodes"],
        releases=releases,
        **parts,
    )
    title = f"the upgrade of a folder with {some([each.source for each in reversed(releases)])}"
    notes = {"title": title, "earlier": _outline(manifest)}
    return Inheritance(change, deals, unpublished(layout, change, known), ratings, notes)


def unpublished(layout: Layout, upgrade: Change, known: pl.Series) -> pl.LazyFrame | None:
    """The rows that only the shards hold, if there are any. A clone has none."""
    shards = _shards(layout, upgrade)
    if not shards:
        return None
    rows = _others(scan_tables(shards), known, upgrade.releases)
    return None if ids_of(rows.head(1)).is_empty() else rows


def refuse_later_states(layout: Layout, first_notes: _Json) -> None:
    """A backup from before the upgrade is harmless. A state that the upgrade never saw is not."""
    for path, manifest in _manifests(layout).items():
        upgraded = first_notes.get("earlier")
        if not (upgraded and _follows(upgraded, _outline(manifest))):
            sources = [each["source"] for each in reversed(manifest["releases"])]
            raise DamagedFileError(
                f"{layout.root} holds two histories. An earlier Crescent wrote {path}, with "
                f"{some(sources)}, and that has changes which the log lacks: the log begins with "
                f"{first_notes['title']}. To keep the log, move that file away with the tables "
                f"beside it. To keep the other, move {layout.log} and {layout.spare} away."
            )


def vouches_for(layout: Layout, path: Path) -> bool:
    """Whether a pack or a manifest is just as an earlier Crescent wrote it."""
    manifests = _manifests(layout)
    sums = {each["packs"].get(path.stem, {}).get("sha256") for each in manifests.values()}
    return path in manifests or (path.exists() and checksum(path) in sums)


def unfinished(layout: Layout) -> list[Job]:
    """Its shards are not taken over: dealing again gives the same deals."""
    journal = _journal(layout)
    if not journal.get("unfinished") or journal.get("regenerating"):
        return []
    plan = Release(**journal["unfinished"])
    if plan.kind == "import":
        imported = _parsed(layout.root / "imports" / f"{plan.source}.json")
        return [Job(plans=[plan], boards=imported["boards"])] if imported else []
    deals = len(LEVELS) if plan.kind == "daily" else plan.deals
    return [Job(plans=[plan.model_copy(update={"aim": plan.aim or IN_TURN, "deals": deals})])]


def calibrations(layout: Layout) -> list[Grader]:
    """Those that `calibrate` wrote for today's grader."""
    found = map(_parsed, sorted(layout.root.glob("calibration/*-grader-3*.json")))
    return [_grader(each) for each in found if each]


def has_leftovers(layout: Layout) -> bool:
    return bool(_journal(layout))


def forget_leftovers(layout: Layout) -> None:
    for root in (layout.root / ".staging", layout.root):
        remove(root / "deals" / "journal.json")


def finish_keeping_editions(layout: Layout) -> None:
    """A new edition may have been stopped while the old packs were only in the staging folder."""
    staging = layout.root / ".staging"
    if (staging / "packs" / "manifest.json").exists():
        for path in staging.glob("editions/*/**/*.*"):
            copy_file(path, layout.root / path.relative_to(staging))


def remove_attachments(layout: Layout) -> None:
    remove(layout.packs / "attached")


def _parsed(path: Path) -> _Json:
    """Empty unless it is a JSON file of an earlier format."""
    with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
        content = dict(json.loads(path.read_bytes()))
        if content["format_version"] < FORMAT_VERSION:
            return content
    return {}


def _journal(layout: Layout) -> _Json:
    staging = layout.root / ".staging"
    is_staged = (staging / "packs" / "manifest.json").exists()
    staged = _parsed(staging / "deals" / "journal.json") if is_staged else {}
    return staged or _parsed(layout.root / "deals" / "journal.json")


def _manifests(layout: Layout) -> dict[Path, _Json]:
    staged = layout.root / ".staging" / "packs" / "manifest.json"
    paths = [staged, layout.manifest, *sorted(layout.root.glob("deals/spare/manifest*.json"))]
    found = {path: _parsed(path) for path in paths}
    needed = {"edition", "packs", "releases", "calibration", "nodes", "grader_version"}
    return {path: manifest for path, manifest in found.items() if needed <= manifest.keys()}


def _newest_manifest(layout: Layout) -> _Json | None:
    """That of the packs, unless a kill or a restored backup has left a later one elsewhere."""
    manifests = _manifests(layout)
    outlines = [_outline(manifest) for manifest in manifests.values()]
    for manifest, outline in zip(manifests.values(), outlines, strict=True):
        if all(_follows(outline, other) for other in outlines):
            return manifest
    if manifests:
        raise DamagedFileError(
            f"{layout.root} holds two histories, in {' and '.join(map(str, manifests))}. "
            "Move away the one to give up."
        )
    if any(layout.packs.glob("*.parquet")) and not any(layout.log.glob("*.json")):
        raise DamagedFileError(f"{damage_of(layout.manifest)}, and there is no log. {_RESTORE}")
    journal = _journal(layout)  # A first run that was stopped has left only its settings.
    return journal | {"edition": 1, "releases": []} if journal.get("unfinished") else None


def _outline(manifest: _Json) -> _Json:
    """As much of a state as tells whether another came before it."""
    attachments = manifest.get("attachments", [])
    return {
        "edition": manifest["edition"],
        "history": manifest.get("history", []),
        "releases": [f"{each['source']} {each['deals']}" for each in manifest["releases"]],
        "attached": [each["sha256"] for each in attachments],
        "counts": {f"{each['kind']} {each['name']}": each["count"] for each in attachments},
    }


def _follows(later: _Json, earlier: _Json) -> bool:
    """Only format 3 names the states before it, and two copies may have done the same work."""
    if earlier["history"] and earlier["history"][-1] in later["history"]:
        return True
    if later["history"] and later["history"][-1] in earlier["history"]:
        return False
    if later["edition"] != earlier["edition"]:
        return bool(later["edition"] > earlier["edition"])
    if earlier["history"] and not set(earlier["attached"]) <= set(later["attached"]):
        return False
    has_releases = later["releases"][: len(earlier["releases"])] == earlier["releases"]
    # Without a history, a removal or an undo cannot be told from a loss, so it counts as one.
    return bool(has_releases and Counter(later["counts"]) >= Counter(earlier["counts"]))


def _grader(calibration: _Json) -> Grader:
    """Graders 1 and 2 promised unweighted deals, so their folders go on with plain ones."""
    if calibration["grader_version"] == GRADER_VERSION:
        return Grader(**calibration)
    rules = {key: calibration.get(key) for key in ("redeals", "hint_version", "hint_fingerprint")}
    shipped = shipped_grader(calibration["redeals"], plain=True)
    rules["provisional"] = not shipped or bool(rules["hint_fingerprint"])
    return (shipped or Grader(plain=True)).model_copy(update=rules)


def _release(release: _Json, manifest: _Json) -> Release:
    added = {pack: release["packs"][pack]["count"] for pack in PACKS}
    return Release(**release, added=added, grader_version=manifest["grader_version"])


def _table(layout: Layout, file: str, sha256: str) -> pl.LazyFrame:
    """From the first place that has it whole. It is held in memory: an upgrade will replace it."""
    spares = layout.root.glob(f"deals/spare/{Path(file).stem}*.copy")
    for path in (layout.packs / file, layout.root / ".staging" / "packs" / file, *spares):
        content = path.read_bytes() if path.exists() else b""
        if hashlib.sha256(content).hexdigest() == sha256:
            return pl.scan_parquet(content)
    raise DamagedFileError(f"{damage_of(layout.packs / file)}. {_RESTORE}")


def _attachment(layout: Layout, entry: _Json) -> pl.LazyFrame:
    mark = f"-{hashlib.sha256(entry['name'].encode()).hexdigest()[:16]}" if entry["name"] else ""
    return _table(layout, f"attached/{entry['kind']}{mark}.parquet", entry["sha256"])


def _pack(layout: Layout, manifest: _Json, pack: str, releases: list[Release]) -> pl.LazyFrame:
    rows = _table(layout, f"{pack}.parquet", manifest["packs"][pack]["sha256"])
    ends = pl.Series([release.added[pack] for release in releases]).cum_sum()
    return _as_stored(rows, releases, pl.lit(ends).search_sorted(pl.col("position")))


def _others(rows: pl.LazyFrame, known: pl.Series, releases: list[Release]) -> pl.LazyFrame:
    """Those rows of a collection or of shards that are released, and are not among the `known`."""
    last = {each.source: at for at, each in enumerate(releases)}
    source = pl.col("source")
    released = source.replace_strict({each.source: each.deals for each in releases}, default=None)
    rows = rows.filter((pl.col("number") <= released).fill_null(True))
    rows = rows.remove(pl.col("id").is_in(known.implode()))
    return _as_stored(rows, releases, source.replace_strict(last, default=0))


def _as_stored(rows: pl.LazyFrame, releases: list[Release], release: pl.Expr) -> pl.LazyFrame:
    held = rows.collect_schema()
    # Grader 1 had no crowd and no trials, and published every won deal.
    lacking = {
        name: pl.lit(0 if name.startswith(("crowd", "detour")) else None)
        for name in STORED.keys() - held.keys()
    }
    if "clear" in lacking:
        lacking["clear"] = pl.col("level").is_not_null()
    version = pl.lit(releases[0].grader_version)
    lacking |= {"serial": pl.col("number"), "grader_version": version, "release": release}
    return rows.with_columns(**lacking).select(STORED.names()).cast(STORED)


def _shards(layout: Layout, upgrade: Change) -> list[Path]:
    """The sound shards of the upgrade's sources. Those of a staged change come first."""
    journal = _journal(layout)
    version = journal.get("grader_version")
    sources = [each.source for each in upgrade.releases if each.grader_version == version]
    if (
        not sources
        or journal.get("regenerating")
        or _grader(journal["calibration"]) != upgrade.grader
    ):
        return []
    staging, found = layout.root / ".staging", {}
    removed = _parsed(staging / "removals.json").get("paths", [])
    is_staged = (staging / "packs" / "manifest.json").exists()
    for source in dict.fromkeys(sources):
        places = [] if f"deals/{source}" in removed and is_staged else [layout.root]
        for root in [*places, staging] if is_staged else places:
            for path in sorted(root.glob(f"deals/{source}/*.parquet")):
                found[f"{source}/{path.name}"] = path
    for name, path in list(found.items()):
        if not is_sound(path, name):
            tell(f"{damage_of(path)}. Its unpublished deals are left out.")
            del found[name]
    return list(found.values())


def _stand_ins(
    withdrawals: list[_Json],
    notes: _Json,
    manifest: _Json,
    deals: pl.LazyFrame,
    collections: list[Collection],
) -> dict[str, str]:
    """The deals of Any that an earlier export gave the days of withdrawn deals to.

    `withdraw` recorded its choices, but an export served those that it had left without one. It
    took the deals that `withdraw` had known, then each later release's: clear ones first, and the
    nearest level where a deal's own had run out.
    """
    recorded = {row["id"]: row["stand_in"] for row in withdrawals}
    columns = "id", "level", "pack", "position", "clear", "release"
    won = deals.filter(verdict="won").select(columns).collect()
    is_out = pl.col("id").is_in(list(recorded))
    out = won.filter(is_out).sort("position", maintain_order=True)
    levels = dict(out.select("id", "level").iter_rows())
    in_levels = out.filter(pl.col("pack").is_in(LEVELS))["id"]
    collected = (deal for each in collections for deal in each.ids if deal in levels)
    needy = list(dict.fromkeys([*in_levels, *collected]))

    free = won.filter(~is_out, pack=ANY)
    fit = dict(free.select("id", "level").iter_rows())
    same_edition = notes.get("edition", manifest["edition"]) == manifest["edition"]
    chosen = {
        deal: recorded[deal]
        for deal in needy
        if recorded[deal] in fit and (same_edition or fit[recorded[deal]] == levels[deal])
    }
    was_known = pl.col("position") <= notes.get("any", manifest["packs"][ANY]["count"])
    free = free.filter(~pl.col("id").is_in(list(chosen.values())))
    free = free.with_columns(supply=pl.when(was_known).then(-1).otherwise("release"))
    for supply in free.sort("supply", ~pl.col("clear"), "position").partition_by("supply"):
        left = defaultdict(list)
        for deal, level in supply.select("id", "level").iter_rows():
            left[LEVELS.index(level)].append(deal)
        for distance in range(len(LEVELS)):
            for deal in needy:
                own = LEVELS.index(levels[deal])
                nearest = left[own - distance] or left[own + distance]
                if nearest and deal not in chosen:
                    chosen[deal] = nearest.pop(0)
    return chosen
