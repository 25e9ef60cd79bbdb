"""What one entry of the log can say, and the state that the entries lead to, read in order."""

import datetime
import hashlib
import unicodedata
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel

from crescent_core.solver import DEFAULT_NODES, SOLVER_VERSION
from pipeline._grading.deals import GRADER_VERSION
from pipeline._grading.grader import Grader
from pipeline._grading.levels import LEVELS, PACKS

IN_TURN = "packs"
"""The aim of a stream that deals for Easy, Medium, Hard and Any in turn."""


class Release(BaseModel, frozen=True):
    """One addition of deals from one source. Until it is carried out, it is a plan."""

    kind: str
    source: str
    seed: int | None = None
    date: datetime.date | None = None
    deals: int = 0
    """The last serial that it reaches in its source."""
    per_level: int | dict[str, int] | None = None
    """A build fills the packs to these sizes, and a night adds so many."""
    publish: bool = True
    aim: str | float | None = None
    """`IN_TURN`, a level or a difficulty."""
    collection: str | None = None
    """The one that its deals join."""
    solver_version: int = SOLVER_VERSION
    grader_version: int = GRADER_VERSION
    added: dict[str, int] = {}
    """How many deals it has put at the end of each pack."""

    @property
    def sizes(self) -> dict[str, int] | None:
        """`per_level`, for each pack."""
        if isinstance(self.per_level, int):
            return dict.fromkeys(PACKS, self.per_level)
        return self.per_level


class Collection(BaseModel, frozen=True):
    """A named list of deals. In a change, its `ids` follow those that it already holds."""

    name: str
    title_en: str | None = None
    title_ru: str | None = None
    ids: list[str] = []

    @property
    def key(self) -> str:
        return collection_key(self.name)

    @property
    def titles(self) -> dict[str, str]:
        """A missing title is the other one, or else the name."""
        either = self.title_en or self.title_ru or self.name
        return {"title_en": either, "title_ru": self.title_ru or either}


def collection_key(name: str) -> str:
    """Stands for the name wherever a path is needed. Names that differ only in case share it."""
    folded = unicodedata.normalize("NFC", name.strip().casefold())
    return "c" + hashlib.sha256(folded.encode()).hexdigest()[:12]


class Withdrawal(BaseModel, frozen=True):
    id: str
    reason: str | None = None
    night: str | None = None
    """The date of its night, if it went with the whole night."""
    date: str | None = None
    """The day on which it was withdrawn. A change leaves it out, and its entry notes the day."""


class Lineup(BaseModel, frozen=True):
    """The options from which the deals get their numbers and their days."""

    order: Literal["position", "difficulty"] = "position"
    limit: int | None = None
    """The deals up to this position are sorted apart, and numbered first."""
    calendar: datetime.date | None = None
    week: tuple[str, ...] | None = None
    daily: str | None = None
    day_packs: tuple[str, ...] = LEVELS
    day_limit: int | None = None
    earlier_releases: int = 0
    """Of the releases before the calendar was set, only deals up to `day_limit` get a day."""


class Change(BaseModel, frozen=True):
    """Whatever it leaves out stays as it is. `State.apply` takes its parts in this order."""

    edition: int | None = None
    """Begins that edition, with no deals, collections or lineup."""
    inherited: bool = False
    """Whether it takes over the folder of an earlier Crescent, whose site may be live."""
    grader: Grader | None = None
    prepared: Grader | None = None
    """A calibration for other rules or another hint, which a new edition may move to."""
    nodes: int | None = None
    releases: list[Release] = []
    removed: str | None = None
    collections: list[Collection] = []
    withdrawn: list[Withdrawal] = []
    brought_back: list[str] = []
    stand_ins: dict[str, str] = {}
    ratings: dict[str, Any] | None = None
    """The summary of new ratings. An empty one forgets the kept ratings."""
    lineup: Lineup | None = None
    """Fixes the lineup, and starts its calendar afresh."""
    days: list[str] = []
    """The deals of the calendar's next days."""

    def as_json(self) -> dict[str, Any]:
        """Only the parts that it has, each of them in full."""
        return self.model_dump(mode="json", include=set(self.model_dump(exclude_defaults=True)))

    @property
    def alters_packs(self) -> bool:
        withdrawals = self.withdrawn or self.brought_back or self.stand_ins
        return bool(self.edition or self.releases or self.lineup or self.days or withdrawals)


@dataclass
class State:
    edition: int = 1
    inherited: bool = False
    """Whether a site of an earlier Crescent may show numbers that the folder has yet to learn."""
    grader: Grader = field(default_factory=Grader)
    calibrations: list[Grader] = field(default_factory=list)
    """All that were ever recorded, the newest last."""
    nodes: int = DEFAULT_NODES
    releases: list[Release] = field(default_factory=list)
    graded_under: list[Grader] = field(default_factory=list)
    """For each release, the calibration that it was published under."""
    opening_releases: int = 0
    """How many of them the edition began with, as after a regrade or an upgrade."""
    collections: dict[str, Collection] = field(default_factory=dict)
    """By key, in the order of their making."""
    withdrawals: dict[str, Withdrawal] = field(default_factory=dict)
    brought_back: list[str] = field(default_factory=list)
    """The deal of each undo, in order."""
    stand_ins: dict[str, str] = field(default_factory=dict)
    """By a deal's id, the one that takes its day while it is withdrawn."""
    rating_notes: dict[str, Any] = field(default_factory=dict)
    lineup: Lineup | None = None
    last_lineup: Lineup = field(default_factory=Lineup)
    """Its options outlast a new edition."""
    days: list[str] = field(default_factory=list)
    """The deal that was planned for each day, from the calendar's first."""

    def apply(self, change: Change, today: str | None = None) -> None:
        if change.edition:
            self.edition, self.inherited, self.lineup = change.edition, change.inherited, None
            self.releases, self.graded_under, self.days = [], [], []
            self.collections, self.stand_ins = {}, {}
            self.opening_releases = len(change.releases)
            if self.rating_notes:  # How often its levels were won says nothing of the new ones.
                self.rating_notes = self.rating_notes | {"levels": {}}
        self.calibrations += filter(None, (change.grader, change.prepared))
        self.grader, self.nodes = change.grader or self.grader, change.nodes or self.nodes
        self.releases += change.releases
        self.graded_under += [self.grader] * len(change.releases)
        if change.removed:
            del self.collections[collection_key(change.removed)]
        for addition in change.collections:
            self._collect(addition)
        for each in change.withdrawn:
            earlier = self.withdrawals.get(each.id, each)
            self.withdrawals[each.id] = each.model_copy(update={"date": earlier.date or today})
        for deal in change.brought_back:
            del self.withdrawals[deal]
        self.brought_back += change.brought_back
        self.stand_ins |= change.stand_ins
        if change.ratings is not None:
            self.rating_notes = change.ratings
        if change.lineup:
            self.lineup = self.last_lineup = change.lineup
            self.days, self.inherited = [], False
        self.days += change.days

    def _collect(self, addition: Collection) -> None:
        held = self.collections.get(addition.key, Collection(name=addition.name))
        titles = addition.model_dump(include={"title_en", "title_ru"}, exclude_none=True)
        self.collections[held.key] = held.model_copy(
            update=titles | {"ids": held.ids + addition.ids}
        )
