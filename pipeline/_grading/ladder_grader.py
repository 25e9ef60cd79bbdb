"""Grader 1: a score from three players of fixed styles, cut at two thresholds. It is frozen."""

from functools import partial
from itertools import accumulate
from typing import Literal, Self

from pydantic import Field

from crescent_core.hints import HINT_VERSION
from crescent_core.rules import Position
from crescent_core.solver import DEFAULT_NODES
from pipeline._errors import CheckError

from .columns import Row, columns_with
from .grader import Grader, Sample
from .levels import EASY, HARD, MEDIUM, PROMISES, level_at
from .measurements import HINT, LADDER, Hint, solve_and_play

# Cards left in an average game of a hopeless deal, where these two parts of the score are full.
_NOISY_CARDS_LEFT = 40
_RANDOM_CARDS_LEFT = 80

# Each aims a little above what is wanted of fresh deals: 15% and 80%.
_HARD_SHARE = 0.17
_MEDIUM_UNDO_RATE = 0.82

_FEWEST_IN_A_LEVEL = 10


class LadderGrader(Grader):
    version = 1
    columns = columns_with({})
    graded_by = (*LADDER, HINT)
    scale_meaning = "Difficulty is a score from 0 to 100 for how badly four simulated players fare."

    format_version: Literal[1] = 1
    grader_version: Literal[1] = 1
    easy_below: float = Field(ge=0, le=100)
    hard_from: float = Field(ge=0, le=100)
    deals: int
    seed: int

    @classmethod
    def calibrated(cls, sample: Sample, hint: Hint, base: Grader | None) -> Self:
        count = 0
        winners: list[tuple[float, float]] = []
        losers: list[tuple[float, float]] = []
        for row in sample.survey(partial(_sample, hint=hint)):
            count += 1
            if row["verdict"] == "won":
                scores = difficulty(row), row["undo_wins"] / row["undo_games"]
                (winners if row["hint_won"] else losers).append(scores)
        if not (thresholds := _thresholds(sorted(winners, reverse=True), sorted(losers))):
            raise CheckError(
                f"{count:,} deals with {sample.redeals} redeals do not fill three levels "
                f"({len(winners):,} won by hints, {len(losers):,} won otherwise): try more "
                "--deals; under some limits, three levels do not exist"
            )
        return cls(
            hint_version=HINT_VERSION,
            redeals=sample.redeals,
            easy_below=thresholds[0],
            hard_from=thresholds[1],
            deals=count,
            seed=sample.seed,
        )

    def _measure(self, start: Position, nodes: int, hint: Hint, known: Row, seed: int) -> Row:
        return solve_and_play(start, nodes, LADDER, hint, known, seed)

    def grade(self, row: Row) -> Row:
        if row["verdict"] != "won":
            return row | {"level": None, "difficulty": None}
        score = difficulty(row)
        level = level_at(score, row["hint_won"], self.easy_below, self.hard_from)
        return row | {"level": level, "difficulty": score}

    def bands(self) -> dict[str, tuple[float, float]]:
        return {EASY: (0, self.easy_below), MEDIUM: (0, 100), HARD: (self.hard_from, 100)}

    def describe_levels(self) -> list[str]:
        return [
            f"Easy: hints win and the difficulty is below {self.easy_below:g}.",
            "Medium: every other won deal.",
            f"Hard: hints lose and the difficulty is {self.hard_from:g} or more.",
        ]

    def _explain_level(self, row: Row) -> str:
        score = f"its difficulty, {row['difficulty']:g},"
        easy, hard = f"{self.easy_below:g}", f"{self.hard_from:g}"
        reason = {
            (EASY, True): f"Hints alone win it, and it forgives mistakes: {score} is below {easy}.",
            (MEDIUM, True): f"Hints alone win it, but mistakes cost: {score} is not below {easy}.",
            (MEDIUM, False): f"Hints alone lose it, but thought helps: {score} is below {hard}.",
            (HARD, False): f"Hints alone lose it, and it resists undos: {score} is {hard} or more.",
        }[row["level"], row["hint_won"]]
        return (
            f"{reason} Of the simulated players, the one with a few undos won {row['undo_wins']} "
            f"of {row['undo_games']} games, the short-sighted one {row['noisy_wins']} of "
            f"{row['noisy_games']} and the random one {row['random_wins']} of "
            f"{row['random_games']}."
        )


def _sample(start: Position, _row: Row, hint: Hint) -> Row:
    return solve_and_play(start, DEFAULT_NODES, LADDER, hint, {}, 0) | {"solution": None}


def difficulty(row: Row) -> float:
    """0 to 100: how badly the ladder fares. Cards left tell deals apart where wins are rare."""
    noisy_left = row["noisy_cards_left"] / row["noisy_games"] / _NOISY_CARDS_LEFT
    random_left = row["random_cards_left"] / row["random_games"] / _RANDOM_CARDS_LEFT
    score: float = (
        46 * (1 - row["undo_wins"] / row["undo_games"])
        + 5 * (not row["hint_won"])
        + 18 * (1 - row["noisy_wins"] / row["noisy_games"])
        + 18 * min(noisy_left, 1)
        + 13 * min(random_left, 1)
    )
    return round(score, 2)


def _thresholds(
    winners: list[tuple[float, float]], losers: list[tuple[float, float]]
) -> tuple[float, float] | None:
    """Make hard as small, and so as hard, as it may be.

    Hard takes the hardest hint losses: a fair share of the won deals, and more until the few-undos
    player wins enough of medium. The other hint losses are medium, along with as many of the
    hardest hint wins as bring its hint rate to the middle of the promise.
    """
    undo_wins_of_winners, undo_wins_of_losers = (
        [0, *accumulate(rate for _, rate in group)] for group in (winners, losers)
    )
    hint_rate = sum(PROMISES[MEDIUM].hint_rate) / 2
    least_hard = min(round(_HARD_SHARE * (len(winners) + len(losers))), len(losers) // 2)
    for losses in range(len(losers) - max(least_hard, _FEWEST_IN_A_LEVEL), _FEWEST_IN_A_LEVEL, -1):
        wins = round(losses * hint_rate / (1 - hint_rate))
        if wins > len(winners) - _FEWEST_IN_A_LEVEL:
            continue
        undo_wins = undo_wins_of_winners[wins] + undo_wins_of_losers[losses]
        if undo_wins >= _MEDIUM_UNDO_RATE * (wins + losses):
            return winners[wins - 1][0], losers[losses][0]
    return None
