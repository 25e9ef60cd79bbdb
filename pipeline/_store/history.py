"""The one judge of a state that a folder holds: is it newer, older, a fork or incomplete?

A state is a manifest with its tables, and names the states that it follows. The spare keeps the
last one that was published in this folder. Its files are named after their contents, so a backup
that is copied over the folder adds to them and hides none.
"""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import takewhile
from operator import attrgetter
from pathlib import Path

import polars as pl

from pipeline._grading.levels import PACKS
from pipeline._messages import counted

from .atomic import checksum
from .faults import Fault, Kind
from .json_files import DamagedFileError
from .layout import Layout, pack_file
from .manifest import Attachment, Journal, Manifest, Plan, Release
from .tables import StoredTable, damage_in_packs

FINISH_THE_COPY = "If a copy was cut short, finish it. Otherwise run `crescent verify --repair`."

_SPANS = {"first": pl.Int64, "released": pl.String, "deals": pl.Int64, "publish": pl.Boolean}
_NAMED_LOSSES = 3


def spare_states(layout: Layout) -> dict[Path, Manifest]:
    """There is one, unless another folder or a backup was copied over this one."""
    found = {path: Manifest.read_if_sound(path) for path in layout.spare_manifests()}
    return {path: manifest for path, manifest in found.items() if manifest}


def find_copy(layout: Layout, file: str, sha256: str, *others: Layout) -> Path | None:
    """A whole copy of a table: in the spare, or else among the packs of the `others`."""
    earlier_name = layout.spare / f"{Path(file).stem}.copy"
    for path in (layout.spare_copy(file, sha256), earlier_name, *(o.packs / file for o in others)):
        with suppress(FileNotFoundError, NotADirectoryError):
            if checksum(path) == sha256:
                return path
    return None


def successor(layout: Layout, manifest: Manifest) -> Manifest:
    """The manifest as the folder's next state. If it changes nothing, it is the present one."""
    present = Manifest.read_if_sound(layout.manifest)
    if present and present.content() == manifest.content():
        return present
    earlier = _known_states(layout)
    history = tuple(dict.fromkeys(name for each in earlier for name in (*each.history, each.state)))
    dropped = {file for each in earlier for file in (*each.files, *each.dropped)}
    follower = manifest.model_copy(
        update={"history": history, "dropped": tuple(sorted(dropped - set(manifest.files)))}
    )
    name = hashlib.sha256(follower.model_dump_json().encode()).hexdigest()[:16]
    return follower.model_copy(update={"history": (*history, name)})


def judge(layout: Layout, found: Manifest, known: Manifest) -> Kind | None:
    """What speaks against taking `found` in the place of `known`: nothing if it is newer."""
    if found.state == known.state:
        is_edited = found.content(checksums=False) != known.content(checksums=False)
        return Kind.MANIFEST if is_edited else None
    if known.state in found.history:
        return None
    if found.state in known.history:
        return Kind.OLDER
    # Earlier versions of Crescent name no states, and two folders may have done the same work.
    if not any(_losses(layout, found, known)):
        return None
    return Kind.FORK if any(_losses(layout, known, found)) else Kind.OLDER


def follows(layout: Layout, found: Manifest, known: Manifest) -> bool:
    return judge(layout, found, known) not in (Kind.OLDER, Kind.FORK)


def is_pending(layout: Layout, staged: Manifest | None) -> bool:
    """Whether a staged state is the folder's next, and not one that a backup has brought back."""
    return staged is not None and all(follows(layout, staged, k) for k in _known_states(layout))


def last_published(layout: Layout) -> Manifest | None:
    """The newest state in the spare."""
    states = spare_states(layout)
    for state in states.values():
        if all(follows(layout, state, other) for other in states.values()):
            return state
    if states:
        holdings = (
            f"{path} alone has {_lost(layout, other, state)}"
            for path, state in states.items()
            for other in states.values()
            if judge(layout, other, state) is Kind.FORK
        )
        raise DamagedFileError(
            f"two histories were copied into {layout.root}: {'; '.join(holdings)}. "
            "Move away the file of the one to give up, and run `crescent verify --repair`."
        )
    return None


def history_faults(layout: Layout, found: Manifest | None) -> Iterator[Fault]:
    """Why the manifest in `packs` may not be exported or built on."""
    if fault := _staging_fault(layout):
        yield fault
    if found is None:
        return
    if not layout.spare.exists() and found.grader_version == 1 and not found.history:
        yield from _journal_is_ahead(layout, found)
    for path, known in spare_states(layout).items():
        if kind := judge(layout, found, known):
            yield _explained(layout, kind, found, known, path)
    for path in unlisted(layout, found):
        text = f"{path} is not listed in {layout.manifest}"
        yield Fault(Kind.INCOMPLETE, text, step=FINISH_THE_COPY)


def unlisted(layout: Layout, manifest: Manifest) -> list[Path]:
    """A dropped attachment is not among them: a copy of newer packs leaves that behind."""
    listed = {layout.packs / file for file in (*manifest.files, *manifest.dropped)}
    return sorted(set(layout.attached.glob("*.parquet")) - listed)


def unaccounted(
    layout: Layout, manifest: Manifest, files: Mapping[str, StoredTable]
) -> Iterator[Fault]:
    """Where a manifest contradicts itself or the rows of the packs."""
    path, grader = layout.manifest, manifest.calibration
    if (manifest.redeals, manifest.grader_version) != (grader.redeals, grader.version):
        yield Fault(Kind.MANIFEST, f"{path}: its calibration is for other rules or another grader")
    for release in manifest.releases:
        if not _is_consistent(release):
            text = f"{path}: its release of {release.source} contradicts itself"
            yield Fault(Kind.MANIFEST, text)
    for pack in PACKS:
        file, entry = files[pack_file(pack)], manifest.packs[pack]
        spans = [release.packs[pack].positions for release in manifest.releases]
        if [span.start for span in spans] + [entry.count + 1] != [1] + [s.stop for s in spans]:
            yield Fault(Kind.MANIFEST, f"{path}: its releases do not add up to the {pack} pack")
        elif file.count() > entry.count:
            text = f"{file.path} holds {file.count():,} deals, but {path} knows of {entry.count:,}"
            yield Fault(Kind.INCOMPLETE, text, step=FINISH_THE_COPY)
        elif not file.damage(entry) and (stray := _first_stray(manifest, pack, file)):
            yield Fault(Kind.MANIFEST, f"{path}: no release accounts for {stray}")


def _known_states(layout: Layout) -> list[Manifest]:
    present = Manifest.read_if_sound(layout.manifest)
    return [*spare_states(layout).values(), *filter(None, [present])]


def _staging_fault(layout: Layout) -> Fault | None:
    place, staged = layout.staging.root, Manifest.read_if_sound(layout.staging.manifest)
    if staged is None:
        damaged = Fault(Kind.OLD_STAGING, f"{layout.staging.manifest} is damaged")
        return damaged if layout.staging.manifest.exists() else None
    known = _known_states(layout)
    passed = [each for each in known if not follows(layout, staged, each)]
    if not passed:
        return None
    text = f"{place} is left from another time: completing it would lose "
    text += _lost(layout, staged, passed[-1])
    if any(follows(layout, each, staged) for each in known):
        return Fault(Kind.OLD_STAGING, text, step="`crescent verify --repair` removes it.")
    step = f"Move it away, which gives up {_lost(layout, passed[-1], staged)}."
    return Fault(Kind.FORK, text, step=step)


def _journal_is_ahead(layout: Layout, found: Manifest) -> Iterator[Fault]:
    """Crescent's first version kept no spare, but its journal lists what was published."""
    journal = Journal.read_if_sound(layout.journal)
    released = journal.sharded if journal and journal.settings == found.settings else ()
    lacking = [s for s in sorted({*released} - {*found.sources}) if layout.shards(s).exists()]
    if lacking and not damage_in_packs(layout.packs):
        text = f"{layout.manifest} is older than what was published here: it lacks {_some(lacking)}"
        shards = ", ".join(str(layout.shards(source)) for source in lacking)
        step = f"Restore the later packs. To take these on purpose, delete {shards}."
        yield Fault(Kind.FORK, text, step=step)


def _explained(layout: Layout, kind: Kind, found: Manifest, known: Manifest, kept: Path) -> Fault:
    if kind is Kind.MANIFEST:
        return Fault(kind, f"{layout.manifest} is not as it was published, which {kept} shows")
    relation = "older than" if kind is Kind.OLDER else "of another history than"
    text = (
        f"{layout.manifest} is {relation} what was last published here: "
        f"taking it would lose {_lost(layout, found, known)}"
    )
    step = "`crescent verify --repair` brings that back"
    if kind is Kind.FORK:
        step = f"Move {layout.packs} away, and {step}, without {_lost(layout, known, found)}"
    return Fault(kind, text, step=f"{step}. To take these packs on purpose, delete {layout.spare}.")


def _lost(layout: Layout, found: Manifest, known: Manifest) -> str:
    return "; ".join(_losses(layout, found, known)) or "the record of later changes"


def _losses(layout: Layout, found: Manifest, known: Manifest) -> Iterator[str]:
    """In words, what `known` holds and `found` does not."""
    if found.edition > known.edition and not (found.history or known.history):
        return
    if (found.edition, found.settings) == (known.edition, known.settings):
        # A manifest that was rebuilt from the packs knows no more than this of a release.
        placed = attrgetter("source", "packs")
        pairs = zip(found.releases, known.releases, strict=False)
        shared = takewhile(lambda pair: placed(pair[0]) == placed(pair[1]), pairs)
        gone = list(known.releases[len(list(shared)) :])
    else:
        yield f"the order of edition {known.edition}"
        sources = found.sources
        gone = [release for release in known.releases if release.source not in sources]
    if gone:
        deals = counted(sum(release.published for release in gone), "published deal")
        yield f"{deals} of {_some([release.source for release in gone])}"
    theirs = {each.file: each for each in found.attachments}
    yield from (f"the removal of the {theirs[file]}" for file in known.dropped if file in theirs)
    for ours in known.attachments:
        if ours == (other := theirs.get(ours.file)):
            continue
        if ours.kind == "withdrawals" and (held := _ids(layout, ours)):
            if back := sorted(held - _ids(layout, other)):
                yield f"the withdrawal of {_some(back)}"
            # More withdrawals and no history: nothing says that one was undone here.
            if back or not known.history:
                continue
        yield f"a change to the {ours}"


def _ids(layout: Layout, entry: Attachment | None) -> set[str]:
    path = entry and find_copy(layout, entry.file, entry.sha256, layout, layout.staging)
    return set(pl.read_parquet(path.read_bytes())["id"]) if path else set()


def _some(names: list[str]) -> str:
    more = len(names) - _NAMED_LOSSES
    return ", ".join(names[:_NAMED_LOSSES]) + (f" and {more:,} more" if more > 0 else "")


def _is_consistent(release: Release) -> bool:
    try:
        told = Plan.named(release.source)
    except ValueError:
        return False
    named = (told.seed, told.date) == (release.seed, release.date)
    sizes = release.sizes or {}
    return named and all(
        (span.count if release.date else span.positions[-1]) <= sizes[pack]
        for pack, span in release.packs.items()
        if sizes and span.count
    )


def _first_stray(manifest: Manifest, pack: str, file: StoredTable) -> str | None:
    """A row that the release which is said to have published it could not have chosen."""
    spans = [
        (release.packs[pack].first, release.source, release.deals, release.publish)
        for release in manifest.releases
        if release.packs[pack].count
    ]
    chosen = (pl.col("source") == pl.col("released")) & (pl.col("number") <= pl.col("deals"))
    strays = (
        file.scan()
        .select("source", "number", position=pl.int_range(1, pl.len() + 1))
        .collect()
        .join_asof(pl.DataFrame(spans, _SPANS, orient="row"), left_on="position", right_on="first")
        .filter(~(chosen & pl.col("publish")))
    )
    for row in strays.head(1).to_dicts():
        return f"position {row['position']:,} of {pack}, deal {row['number']} of {row['source']}"
    return None
