"""Says which deals a plan still needs, and gives each graded deal its place in a pack."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

import polars as pl

from pipeline._errors import UnpublishableError
from pipeline._grading.deals import GRADER_VERSION, GradedDeal
from pipeline._grading.levels import ANY, MEDIUM, PACKS, PROMISES
from pipeline._store.changes import IN_TURN, Collection, Release
from pipeline._store.folder import Folder
from pipeline._store.sealed import digest

from .orders import Order

PlacedDeal = tuple[GradedDeal, int]
"""With the index of its release."""

_DERIVED_SEEDS = 7_000_000_000_000_000
_DIGITS = 15


def derived_seed(source: str) -> int:
    """For a source whose seed nobody chooses."""
    return _DERIVED_SEEDS + int(digest(source)[:12], 16)


class Packer:
    """Adds releases to a folder's packs, one at a time."""

    def __init__(self, folder: Folder) -> None:
        self.releases: list[Release] = []
        self.collections: list[Collection] = []
        self.sizes = Counter(folder.sizes)
        self._folder = folder
        self._puzzles = _Puzzles(folder)
        # An earlier grader's deals kept their promises by themselves.
        ours = folder.stored.filter(grader_version=GRADER_VERSION).group_by("pack", "hint_won")
        self._hinted = Counter({(pack, won): n for pack, won, n in ours.len().collect().rows()})

    def orders(self, plan: Release) -> Iterator[tuple[int, Iterator[Order]]]:
        """The deals to make for a plan, in batches, each with its count.

        The deals of one batch must be placed before the next is asked for, since that makes up
        for those that found no place.
        """
        order = partial(_order, plan)
        last = self._folder.sources.get(plan.source, 0)
        if plan.sizes is None:
            if plan.deals > last:
                yield plan.deals - last, map(order, range(last + 1, plan.deals + 1))
            return
        reached: dict[str, int] = {}  # By pack, the last serial that was offered to it.
        if last:
            earlier = self._folder.stored.filter(source=plan.source).group_by("pack")
            reached.update(earlier.agg(pl.max("serial")).collect().rows())
        full_at = self._full_at(plan)
        while room := full_at - self.sizes:
            streams = []
            for pack, count in room.items():
                serials = _next_serials(plan, pack, reached.get(pack, 0), count)
                streams.append(serials)
                reached[pack] = serials[-1]
            yield room.total(), map(order, heapq.merge(*streams))

    def release(self, plan: Release, deals: Iterable[GradedDeal]) -> Iterator[PlacedDeal]:
        """Place the plan's deals as they come, and then add it to `releases`."""
        sizes, hinted = self.sizes.copy(), self._hinted.copy()
        full_at, ids = self._full_at(plan), []
        last = max(plan.deals, self._folder.sources.get(plan.source, 0))
        for deal in deals:
            last = max(last, deal.serial)
            if plan.collection:
                ids.append(deal.id)
            pack = self._pack_for(plan, deal)
            if pack and plan.sizes and self.sizes[pack] >= full_at[pack]:
                pack = None
            yield self.place(deal, pack)
        if plan.date:  # A large sound pack must not hide a bad night.
            _require_promises(self._hinted - hinted)
        done = {"deals": last, "added": dict(self.sizes - sizes)}
        self.releases.append(plan.model_copy(update=done))
        if plan.collection:
            self.collections.append(Collection(name=plan.collection, ids=ids))

    def place(self, deal: GradedDeal, pack: str | None) -> PlacedDeal:
        """At the end of that pack, unless it is a twin of a published deal."""
        deal.pack = deal.position = None
        if pack and self._puzzles.add(deal):
            self.sizes[pack] += 1
            self._hinted[pack, deal.hint_won] += 1
            deal.pack, deal.position = pack, self.sizes[pack]
        return deal, len(self._folder.releases) + len(self.releases)

    def require_promises(self) -> None:
        _require_promises(self._hinted)

    def _full_at(self, plan: Release) -> Counter[str]:
        """A build fills the packs to its sizes, and a night adds so many to what they hold."""
        return Counter(plan.sizes) + (self.sizes if plan.date else Counter())

    def _pack_for(self, plan: Release, deal: GradedDeal) -> str | None:
        """Only a deal that nobody chose may pass for a random one."""
        if not plan.publish:
            return None
        if plan.seed is not None and deal.candidate is None:
            if deal.serial % len(PACKS) == 0:
                return ANY
            if not self._folder.grader.plain:
                return None
        return deal.level if deal.clear and not self._tips_rate(deal) else None

    def _tips_rate(self, deal: GradedDeal) -> bool:
        """Deals found under this hint keep Medium's rate by themselves. Others must be thinned."""
        wins = self._hinted[MEDIUM, True]
        deals = wins + self._hinted[MEDIUM, False]
        excess = wins + bool(deal.hint_won) - (deals + 1) / 3
        slack = max(2, deals / 50)
        return deal.level == MEDIUM and (excess if deal.hint_won else -excess) > slack


class _Puzzles:
    """The puzzles in the packs, each as a number. Twins share a puzzle."""

    def __init__(self, folder: Folder) -> None:
        # Grader 1 knew no twins, so its deals go by their ids.
        names = folder.stored.drop_nulls("pack").select(name=pl.coalesce("puzzle", "id"))
        numbers = pl.col("name").str.slice(1, _DIGITS).str.to_integer(base=16)
        self._earlier = names.select(numbers.sort()).collect()["name"].to_numpy()
        self._added: set[int] = set()

    def add(self, deal: GradedDeal) -> bool:
        """Whether it is new."""
        puzzle, own = (int(str(name)[1:][:_DIGITS], 16) for name in (deal.puzzle, deal.id))
        if puzzle in self._added or self._was_published(puzzle) or self._was_published(own):
            return False
        self._added.add(puzzle)
        return True

    def _was_published(self, number: int) -> bool:
        return number in self._earlier[self._earlier.searchsorted(number) :][:1]


def _next_serials(plan: Release, pack: str, reached: int, count: int) -> range:
    first, step = reached + 1, 1
    if plan.aim == IN_TURN:
        step = len(PACKS)
        first += (PACKS.index(pack) + 1 - first) % step
    return range(first, first + count * step, step)


def _order(plan: Release, serial: int) -> Order:
    assert plan.seed is not None and plan.aim is not None
    if plan.aim != IN_TURN:
        return Order(plan.source, serial, plan.seed, plan.aim, serial - 1)
    turn, place = divmod(serial - 1, len(PACKS))
    return Order(plan.source, serial, plan.seed, PACKS[place], turn)


def _require_promises(hinted: Counter[tuple[str, bool | None]]) -> None:
    for pack, promise in PROMISES.items():
        wins = hinted[pack, True]
        deals = wins + hinted[pack, False]
        if not promise.holds(deals, wins):
            raise UnpublishableError(
                f"the promise of {pack} is broken: hints alone win {wins:,} of {deals:,} deals. "
                f'It says: "{promise.text}" Nothing was published. '
                "`crescent calibrate` tries the bands; give it your --hint-command, if any."
            )
