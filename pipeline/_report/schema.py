"""The shapes of `summary.json` and `compare.json`. Pages and charts are drawn from these alone."""

from typing import TypedDict

from pipeline._grading.levels import Standing

from .samples import Estimate

FORMAT_VERSION = 1

Rates = dict[str, Estimate | None]
"""A rate is None when there is no deal to take it over."""


class Coverage(TypedDict):
    packs_only: bool
    sources_without_shards: int
    deals: int
    random_deals: int
    imported_deals: int


class PromiseFigures(TypedDict):
    text: str
    held: bool
    standing: Standing
    deals: int
    won: int
    hint_wins: int
    win_rates: Rates


class Share(TypedDict):
    count: int
    share: Estimate | None


class Difficulty(TypedDict):
    easy_below: float
    hard_from: float
    bin_width: int
    histogram: dict[str, list[int]]


class Lengths(TypedDict):
    shortest: int
    lower_quartile: int
    median: int
    upper_quartile: int
    longest: int


class Solutions(TypedDict):
    moves: Lengths | None
    redeals_used: list[int]


class BudgetPoint(TypedDict):
    nodes: int
    won: Estimate


class Example(TypedDict):
    id: str
    pack: str
    position: int
    board: str
    level: str | None
    difficulty: float | None
    solution_moves: int | None
    reason: str
    link: str


class Published(TypedDict):
    published: float
    ours: Estimate | None


class SourceFigures(TypedDict):
    name: str
    random_deals: int
    rates: Rates
    drifted: list[str]


class Summary(TypedDict):
    format: str
    format_version: int
    redeals: int
    nodes: int
    edition: int
    grader_version: int
    hint_version: int
    coverage: Coverage
    promises: dict[str, PromiseFigures]
    verdicts: dict[str, Share]
    levels: dict[str, Share]
    win_rates: dict[str, Rates]
    difficulty: Difficulty
    solutions: dict[str, Solutions]
    budget: list[BudgetPoint]
    examples: list[Example]
    published: dict[str, Published]
    sources: list[SourceFigures]


class ComparisonFigures(TypedDict):
    format: str
    format_version: int
    seed: int | None
    deals: int
    nodes: int
    rates: dict[str, Rates]
