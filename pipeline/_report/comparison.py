"""The same deals under 3 and under 4 redeals."""

from collections.abc import Mapping
from typing import Any, TypedDict

from crescent_core import Position
from pipeline._grading.calibration import load_grader
from pipeline._grading.columns import Row
from pipeline._grading.roster import HINT, PLAYERS

from .labels import COMPARED
from .samples import WHOLE, PairedSample
from .schema import FORMAT_VERSION, ComparisonFigures


class MeasuredTwice(TypedDict):
    board: str
    redeals_3: Row
    redeals_4: Row


def measure_both(board: str, nodes: int) -> MeasuredTwice:
    return {
        "board": board,
        "redeals_3": load_grader(3).measure(Position.start(board, 3), nodes),
        "redeals_4": load_grader(4).measure(Position.start(board, 4), nodes),
    }


class Comparison:
    """Running sums, so that any number of deals fits in memory. A file's deals have no seed."""

    def __init__(self, seed: int | None, nodes: int) -> None:
        self.seed = seed
        self.nodes = nodes
        self._samples = dict.fromkeys(COMPARED, PairedSample())

    def add(self, deal: MeasuredTwice) -> None:
        three, four = _scores(deal["redeals_3"]), _scores(deal["redeals_4"])
        self._samples = {
            name: sample.plus(three[name], four[name])
            for name, sample in self._samples.items()
            if name in three
        }

    def figures(self) -> ComparisonFigures:
        return {
            "format": "crescent-comparison",
            "format_version": FORMAT_VERSION,
            "seed": self.seed,
            "deals": self._samples["won"].first.deals,
            "nodes": self.nodes,
            "rates": {
                name: {
                    "redeals_3": sample.first.estimate(),
                    "redeals_4": sample.second.estimate(),
                    "gain": sample.gain(),
                }
                for name, sample in self._samples.items()
            },
        }


def _scores(row: Mapping[str, Any]) -> dict[str, int]:
    return {
        "won": WHOLE * (row["verdict"] == "won"),
        "not_unwinnable": WHOLE * (row["verdict"] != "unwinnable"),
        HINT: WHOLE * row["hint_won"],
    } | {
        name: round(WHOLE * row[f"{name}_wins"] / row[f"{name}_games"])
        for name in PLAYERS
        if f"{name}_games" in row
    }
