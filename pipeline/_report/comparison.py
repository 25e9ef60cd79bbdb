"""The same deals under 3 and under 4 redeals."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from pipeline._grading.deals import GRADER_VERSION, Row
from pipeline._grading.grader import Grader
from pipeline._grading.levels import LEVELS
from pipeline._grading.measurements import CROWD, HINT, PLAYERS, WITNESSES

from .labels import FORMAT_VERSION
from .samples import WHOLE, PairedSample

LIMITS = {"redeals_3": "3 redeals", "redeals_4": "4 redeals"}
COMPARED = {
    **{name: player.title + "*" * (name in (HINT, "undo")) for name, player in PLAYERS.items()},
    "won": "Solver",
    "not_unwinnable": "Upper bound",
}
FOOTNOTE = "* Searches further ahead with 3 redeals than with 4"
_GRADERS = {"redeals_3": Grader(redeals=3), "redeals_4": Grader(redeals=4)}


def grade_under_both(board: str, nodes: int) -> Row:
    return {"board": board} | {
        limit: vars(grader.grade_board(board, nodes)) for limit, grader in _GRADERS.items()
    }


class Comparison:
    """Running sums, so that any number of deals fits in memory."""

    def __init__(self) -> None:
        self._samples: dict[str, PairedSample] = defaultdict(PairedSample)

    def add(self, deal: Row) -> None:
        three, four = _scores(deal["redeals_3"]), _scores(deal["redeals_4"])
        for name in three:
            self._samples[name] = self._samples[name].plus(three[name], four[name])

    def figures(self, seed: int | None, nodes: int) -> Row:
        """A file's deals have no seed."""
        return {
            "format": "crescent-comparison",
            "format_version": FORMAT_VERSION,
            "seed": seed,
            "deals": self._samples["won"].first.deals,
            "nodes": nodes,
            "grader_version": GRADER_VERSION,
            "rates": self._rates(COMPARED),
            "clear": self._rates(LEVELS),
            "difficulty": {limit: _bands(grader) for limit, grader in _GRADERS.items()},
        }

    def _rates(self, names: Iterable[str]) -> Row:
        return {
            name: {
                "redeals_3": self._samples[name].first.estimate(),
                "redeals_4": self._samples[name].second.estimate(),
                "gain": self._samples[name].gain(),
            }
            for name in names
        }


def _scores(row: Row) -> dict[str, int]:
    shares = {
        "won": row["verdict"] == "won",
        "not_unwinnable": row["verdict"] != "unwinnable",
        HINT: row["hint_won"],
        **{level: row["level"] == level and row["clear"] for level in LEVELS},
        **{name: row[f"{name}_wins"] / row[f"{name}_games"] for name in (*WITNESSES, CROWD)},
    }
    return {name: round(WHOLE * share) for name, share in shares.items()}


def _bands(grader: Grader) -> Row:
    gaps = [(lower[1], upper[0]) for lower, upper in pairwise(grader.bands.values())]
    return {"bands": grader.bands, "gaps": gaps}
