"""What every grader does. `graders.py` lists them by version."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field

from crescent_core.hints import play_hints
from crescent_core.rules import Position
from crescent_core.solver import DEFAULT_NODES
from pipeline._site_hint.identity import FINGERPRINT_DIGITS, Fingerprint, version_of

from .columns import Row
from .measurements import Hint

Survey = Callable[[Callable[[Position, Row], Row], list[Row] | None], list[Row]]
"""Applies a function to each deal of a sample, with that deal's row of an earlier pass if any."""


class Grader(BaseModel, ABC):
    """A grader with its thresholds for one redeal limit. Its JSON is a calibration."""

    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False)

    version: ClassVar[int]
    graded_by: ClassVar[tuple[str, ...]]
    """The players whose games decide a grade. Their wins by level are no evidence for it."""
    scale_meaning: ClassVar[str]

    format_version: int
    grader_version: int
    hint_version: int
    hint_fingerprint: Fingerprint = Field(
        default=None, pattern=f"^[0-9a-f]{{{FINGERPRINT_DIGITS}}}$", exclude_if=lambda own: not own
    )
    redeals: int

    @classmethod
    @abstractmethod
    def calibrated(
        cls,
        survey: Survey,
        redeals: int,
        seed: int,
        hint: Hint = play_hints,
        shipped: "Grader | None" = None,
    ) -> Self:
        """The grader that keeps the promises on the survey's deals."""

    @abstractmethod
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

    def for_hint(self, fingerprint: Fingerprint) -> Self:
        """The same thresholds, for the deals that this hint has played."""
        identity = {"hint_version": version_of(fingerprint), "hint_fingerprint": fingerprint}
        return self.model_copy(update=identity)

    def lacks_games(self, row: Row) -> bool:
        """Whether a stored row must pass through `measure` before it can be graded."""
        return row.get("hint_won") is None

    @abstractmethod
    def grade(self, row: Row) -> Row:
        """The row with its level and difficulty, a pure function of its measurements."""

    def is_clear(self, row: Row) -> bool:
        """Whether a graded deal may be published in its level's pack."""
        return row["level"] is not None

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
