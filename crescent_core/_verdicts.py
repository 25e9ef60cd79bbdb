"""What the solver can say of a deal."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["won", "unwinnable", "unknown"]

VERDICTS: tuple[Verdict, ...] = ("won", "unwinnable", "unknown")


@dataclass(frozen=True)
class Answer:
    """The solver's answer. `solution` is there only for `won`, and the rules have replayed it."""

    verdict: Verdict
    solution: str | None
    nodes: int
