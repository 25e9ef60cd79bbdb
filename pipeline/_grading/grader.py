"""What every grader does. `calibration.py` lists them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import repeat
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field

from crescent_core.deals import deal
from crescent_core.errors import require_whole_number
from crescent_core.hints import play_hints
from crescent_core.rules import Position
from crescent_core.solver import DEFAULT_NODES, MAX_NODES
from pipeline._site_hint.identity import FINGERPRINT_DIGITS, Fingerprint, version_of

from .columns import Columns, Row
from .measurements import PLAYERS, Hint

Measure = Callable[[Position, Row], Row]


class Sample(NamedTuple):
    """The deals on which a grader is calibrated, and the parallel map that gets through them."""

    redeals: int
    seed: int
    deals: int
    map: Callable[[Callable[[Any], Any], Iterable[Any], int], Iterable[Any]]
    bands: Mapping[str, tuple[float, float]] = {}
    refit: bool = False
    """For a grader that aims: bands to set, and whether to fit weights in any case."""

    def survey(self, measure: Measure, rows: list[Row] | None = None) -> list[Row]:
        """Measure each of the seed's first deals, given its row of an earlier pass if any."""
        numbered = zip(range(1, self.deals + 1), rows or repeat({}), strict=False)
        task = partial(_measured, measure, self.seed, self.redeals)
        return list(self.map(task, numbered, self.deals))


def _measured(measure: Measure, seed: int, redeals: int, numbered: tuple[int, Row]) -> Row:
    number, row = numbered
    return measure(Position.start(deal(seed, number), redeals), row)


class Grader(BaseModel, ABC):
    """A grader with its thresholds for one redeal limit. Its JSON is a calibration."""

    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False)

    version: ClassVar[int]
    columns: ClassVar[Columns]
    """Of its packs. A later grader only adds to them."""
    graded_by: ClassVar[tuple[str, ...]]
    """The players whose games decide a grade. Their wins by level are no evidence for it."""
    scale_meaning: ClassVar[str]
    aims: ClassVar[bool] = False
    """Whether its level packs are filled with aimed deals."""
    crowd_undoes: ClassVar[bool] = False
    usual_sample: ClassVar[int] = 10_000

    format_version: int
    """Of its calibration, and of the packs and shards that it grades."""
    grader_version: int
    hint_version: int
    hint_fingerprint: Fingerprint = Field(
        default=None, pattern=f"^[0-9a-f]{{{FINGERPRINT_DIGITS}}}$", exclude_if=lambda own: not own
    )
    redeals: int

    @classmethod
    def stored_format(cls) -> int:
        return int(cls.model_fields["format_version"].default)

    @classmethod
    def players(cls) -> tuple[str, ...]:
        """Those who play many games. Each has `_games`, `_wins` and `_cards_left` columns."""
        return tuple(name for name in PLAYERS if f"{name}_games" in cls.columns)

    @classmethod
    @abstractmethod
    def calibrated(cls, sample: Sample, hint: Hint, base: "Grader | None") -> Self:
        """The grader that keeps the promises on the sample's deals, starting from `base`."""

    def measure(
        self,
        start: Position,
        nodes: int = DEFAULT_NODES,
        *,
        hint: Hint = play_hints,
        known: Row | None = None,
        seed: int = 0,
    ) -> Row:
        """Solve and play a deal. What `known` holds stands, and only the rest is played."""
        nodes = require_whole_number("nodes", nodes, 1, MAX_NODES)
        return self._measure(start, nodes, hint, known or {}, seed)

    @abstractmethod
    def _measure(self, start: Position, nodes: int, hint: Hint, known: Row, seed: int) -> Row: ...

    def for_hint(self, fingerprint: Fingerprint) -> Self:
        """The same thresholds, for the deals that this hint has played."""
        identity = {"hint_version": version_of(fingerprint), "hint_fingerprint": fingerprint}
        return self.model_copy(update=identity)

    def forgets(self, earlier: "Grader") -> Row:
        """The columns to empty in a row of that grader, so that their games are played again."""
        same = (earlier.hint_version, earlier.hint_fingerprint) == (
            self.hint_version,
            self.hint_fingerprint,
        )
        return {} if same else {"hint_won": None}

    def lacks_games(self, row: Row) -> bool:
        """Whether a stored row must pass through `measure` before it can be graded."""
        return row.get("hint_won") is None

    @abstractmethod
    def grade(self, row: Row) -> Row:
        """The row with its level and difficulty, a pure function of its measurements."""

    def is_clear(self, row: Row) -> bool:
        """Whether a graded deal may be published in its level's pack."""
        return bool(row["clear"] if "clear" in self.columns else row["level"])

    def explain(self, row: Row) -> str:
        """Why a graded deal has its level, in plain words."""
        if row["verdict"] == "unwinnable":
            return "It has no level: a search of every line proved that it cannot be won."
        if row["level"] is None:
            return "It has no level: no win was found, and none was ruled out."
        if (level := self.grade(row)["level"]) != row["level"]:
            return f"It was published as {row['level']}, but its measurements say {level}."
        return self._explain_level(row)

    @abstractmethod
    def bands(self) -> dict[str, tuple[float, float]]:
        """For each level, the range of difficulty in which its published deals lie."""

    @abstractmethod
    def describe_levels(self) -> list[str]:
        """The thresholds, a sentence for each level."""

    @abstractmethod
    def _explain_level(self, row: Row) -> str: ...
