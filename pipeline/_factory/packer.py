"""Sorts graded deals into the four packs, and follows a stream until they are full."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from pipeline._errors import UnpublishableError
from pipeline._grading.columns import Row
from pipeline._grading.grader import Grader
from pipeline._grading.levels import ANY, LEVELS, MEDIUM, PACKS, PROMISES
from pipeline._jobs.progress import Progress
from pipeline._store.atomic import checksum
from pipeline._store.layout import Layout
from pipeline._store.manifest import (
    ANY_EVERY,
    Attachment,
    Manifest,
    PackFile,
    Plan,
    Release,
    Settings,
    Span,
)
from pipeline._store.store import Store
from pipeline._store.tables import PackWriter, writing_pack

# A calibrated level takes one plain deal in twenty or more. At one in a hundred something is wrong.
_MOST_DEALS_A_PLACE = 100
_DEALS_BEFORE_JUDGING = 500


class Packer:
    def __init__(self, staged: Layout, settings: Settings, writers: dict[str, PackWriter]) -> None:
        self.writers = writers
        self.releases: list[Release] = []
        self._staged, self._settings = staged, settings
        self._column = settings.puzzle_column
        self._published = _Puzzles()

    def continue_from(self, store: Store) -> None:
        self.releases = list(store.manifest.releases)
        for pack, writer in self.writers.items():
            writer.copy(file := store.pack_table(pack))
            for rows in file.table().iter_batches(columns=[self._column], use_threads=False):
                for puzzle in rows[self._column].to_pylist():
                    self._published.add(puzzle)

    def limits(self, plan: Plan) -> dict[str, int] | None:
        """The count at which each pack is full for this plan."""
        if not (plan.sizes and plan.date):
            return plan.sizes
        own = [release for release in self.releases if release.source == plan.source]
        return {
            pack: self.writers[pack].count + size - sum(each.packs[pack].count for each in own)
            for pack, size in plan.sizes.items()
        }

    def take(self, plan: Plan, rows: Iterable[Row]) -> Release:
        """Append each deal that has a pack with room and is in none yet, as one release."""
        limits, deals = self.limits(plan), plan.deals
        before = {pack: writer.count for pack, writer in self.writers.items()}
        for row in rows:
            deals = max(deals, row["number"])
            pack = self._pack_for(row, plan)
            has_room = pack and (limits is None or self.writers[pack].count < limits[pack])
            if pack and has_room and self._published.add(row[self._column]):
                self.writers[pack].add(row)
        spans = {
            pack: Span(first=count + 1, count=self.writers[pack].count - count)
            for pack, count in before.items()
        }
        self.releases.append(
            Release(**plan.model_dump(exclude={"deals"}), deals=deals, packs=spans)
        )
        return self.releases[-1]

    def manifest(self, edition: int, attachments: Iterable[Attachment] = ()) -> Manifest:
        """Of the packs, once they are written."""
        packs = {
            pack: PackFile(count=writer.count, sha256=checksum(self._staged.pack(pack)))
            for pack, writer in self.writers.items()
        }
        return Manifest(
            **dict(self._settings.settings),
            edition=edition,
            packs=packs,
            releases=tuple(self.releases),
            attachments=tuple(attachments),
        )

    def _pack_for(self, row: Row, plan: Plan) -> str | None:
        """Imported and aimed deals were chosen, so none of them may pass for a random one."""
        grader, is_plain = self._settings.calibration, plan.seed is not None and not row.get("aim")
        if not plan.publish:
            return None
        if is_plain and row["number"] % ANY_EVERY == 0:
            return ANY
        if not grader.is_clear(row) or (grader.aims and (is_plain or self._tips_rate(row))):
            return None
        return str(row["level"])

    def _tips_rate(self, row: Row) -> bool:
        """Deals aimed under this hint keep Medium's rate by themselves. Others must be thinned."""
        writer = self.writers[row["level"]]
        excess = writer.hint_wins + row["hint_won"] - (writer.count + 1) / 3
        slack = max(2, writer.count / 50)
        return row["level"] == MEDIUM and bool((excess if row["hint_won"] else -excess) > slack)


class _Puzzles:
    """A set of texts that takes little more room than their letters."""

    def __init__(self) -> None:
        self._buckets: defaultdict[int, bytearray] = defaultdict(bytearray)

    def add(self, text: str) -> bool:
        """Whether it is new."""
        key, bucket = f"<{text}>".encode(), self._buckets[hash(text) % 2**16]
        if is_new := key not in bucket:
            bucket += key
        return is_new


@contextmanager
def packing(staged: Layout, settings: Settings, *, with_counts: bool = True) -> Iterator[Packer]:
    """Write four packs under `staged`. The block fails at its end if one breaks its promise."""
    with ExitStack() as stack:
        writers = {
            pack: stack.enter_context(writing_pack(staged.pack(pack), pack, settings.pack_schema))
            for pack in PACKS
        }
        yield Packer(staged, settings, writers)
        for pack, writer in writers.items():
            require_promise(pack, writer.count, writer.hint_wins)
            if with_counts:
                writer.note_counts({each: writers[each].count for each in PACKS})


def require_promise(pack: str, deals: int, hint_wins: int) -> None:
    if not PROMISES[pack].holds(deals, hint_wins):
        raise UnpublishableError(
            f"the promise of {pack} is broken: hints alone win {hint_wins:,} of {deals:,} deals. "
            f'It says: "{PROMISES[pack].text}" Nothing was published. '
            "`crescent calibrate` derives new thresholds; give it your --hint-command, if any."
        )


class Size(NamedTuple):
    """How much a command asks for: one of the two is None. A dict need not name every pack."""

    deals: int | None
    per_level: int | dict[str, int] | None

    @classmethod
    def of(cls, plan: Plan) -> "Size":
        return cls(None if plan.per_level else plan.deals, plan.per_level)

    def sizes(self, others: dict[str, int] | None = None) -> dict[str, int] | None:
        """`per_level` for each pack. One that is not named gets its size in `others`, or none."""
        if self.per_level is None:
            return None
        if isinstance(self.per_level, int):
            return dict.fromkeys(PACKS, self.per_level)
        return dict.fromkeys(PACKS, 0) | (others or {}) | self.per_level

    def __str__(self) -> str:
        if isinstance(self.per_level, dict):
            sizes = (f"{pack}={size}" for pack, size in self.per_level.items() if size)
            return f"--per-level {','.join(sizes)}"
        return f"--per-level {self.per_level}" if self.per_level else f"--deals {self.deals}"


def until_full(
    rows: Iterable[Row], packer: Packer, plan: Plan, progress: Progress
) -> Iterator[Row]:
    """Pass rows to the packer until the deal that fills the last pack."""
    sizes, limits = plan.sizes, packer.limits(plan)
    if sizes is None or limits is None:
        yield from rows
        return
    for row in rows:
        yield row
        dealt = row["number"]
        lacking = {pack: limits[pack] - writer.count for pack, writer in packer.writers.items()}
        short = {pack: sizes[pack] - lacking[pack] for pack in sizes if lacking[pack] > 0}
        if not short:
            if dealt >= plan.deals:
                return
            continue
        count, pack = min((count, pack) for pack, count in short.items())
        if not plan.aim and dealt >= _DEALS_BEFORE_JUDGING + _MOST_DEALS_A_PLACE * count:
            raise UnpublishableError(
                f"the {pack} pack does not fill: it has {count:,} of {sizes[pack]:,} deals "
                f"after {dealt:,} were graded. Nothing was published. Use --deals to take what "
                "comes, or derive other thresholds with `crescent calibrate`."
            )
        if count:
            progress.total = max(
                plan.deals, *(dealt * sizes[each] // short[each] for each in short)
            )


def until_each_level(rows: Iterable[Row], grader: Grader, found: dict[str, Row]) -> Iterator[Row]:
    """Pass rows on until `found` has a clear deal of each level."""
    for row in rows:
        yield row
        if row["level"] and grader.is_clear(row):
            found.setdefault(row["level"], row)
        if len(found) == len(LEVELS):
            return
        if row["number"] >= _DEALS_BEFORE_JUDGING:
            break
    lacking = " or ".join(level for level in LEVELS if level not in found)
    raise UnpublishableError(
        f"no {lacking} deal was found for the daily collection, which stays as it was. "
        "`crescent calibrate` derives other thresholds."
    )
