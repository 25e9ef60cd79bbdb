"""The same deals under 3 and under 4 redeals."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from pipeline._grading.deals import Row
from pipeline._grading.grader import Grader
from pipeline._grading.levels import LEVELS
from pipeline._grading.measurements import HINT

from .distributions import bands_of
from .labels import COMPARED
from .samples import WHOLE, PairedSample
from .schema import FORMAT_VERSION, ComparisonFigures, Rates


def graders_for_both() -> dict[str, Grader]:
    return {f"redeals_{redeals}": Grader(redeals=redeals) for redeals in (3, 4)}


def grade_under_both(board: str, graders: Mapping[str, Grader], nodes: int) -> Row:
    return {"board": board} | {
        limit: vars(grader.grade_board(board, nodes)) for limit, grader in graders.items()
    }


class Comparison:
    """Running sums, so that any number of deals fits in memory. A file's deals have no seed."""

    def __init__(self, seed: int | None, nodes: int, graders: Mapping[str, Grader]) -> None:
        self._seed = seed
        self._nodes = nodes
        self._graders = graders
        self._samples: dict[str, PairedSample] = defaultdict(PairedSample)

    def add(self, deal: Row) -> None:
        three, four = (_scores(deal[limit], grader) for limit, grader in self._graders.items())
        for name in three:
            self._samples[name] = self._samples[name].plus(three[name], four[name])

    def figures(self) -> ComparisonFigures:
        return {
            "format": "crescent-comparison",
            "format_version": FORMAT_VERSION,
            "seed": self._seed,
            "deals": self._samples["won"].first.deals,
            "nodes": self._nodes,
            "grader_version": 3,
            "rates": self._rates(name for name in COMPARED if name in self._samples),
            "clear": self._rates(LEVELS),
            "difficulty": {limit: bands_of(grader) for limit, grader in self._graders.items()},
        }

    def _rates(self, names: Iterable[str]) -> dict[str, Rates]:
        return {
            name: {
                "redeals_3": self._samples[name].first.estimate(),
                "redeals_4": self._samples[name].second.estimate(),
                "gain": self._samples[name].gain(),
            }
            for name in names
        }


def _scores(row: Row, grader: Grader) -> dict[str, int]:
    shares = {
        "won": row["verdict"] == "won",
        "not_unwinnable": row["verdict"] != "unwinnable",
        HINT: row["hint_won"],
        **{level: row["level"] == level and row["clear"] for level in LEVELS},
    }
    for name in ("random", "noisy", "undo", "crowd"):
        shares[name] = row[f"{name}_wins"] / row[f"{name}_games"]
    return {name: round(WHOLE * share) for name, share in shares.items()}
