"""The shapes of `summary.json` and `compare.json`. The charts are drawn from these alone."""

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
    aimed_deals: int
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


class LevelShare(Share):
    clear: Share


class Bands(TypedDict):
    bands: dict[str, list[float]]
    gaps: list[list[float]]


class Difficulty(Bands):
    scale: str
    rules: list[str]
    easy_below: float
    hard_from: float
    bin_width: int
    histogram: dict[str, list[int]]
    clear_histogram: dict[str, list[int]]
    aimed_histogram: dict[str, list[int]]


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
    aim: float | None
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


class WithdrawalEntry(TypedDict):
    id: str | None
    pack: str | None
    position: int | None
    night: str | None
    deals: int
    date: str
    reason: str | None


class Withdrawals(TypedDict):
    deals: int
    packs: dict[str, int]
    entries: int
    latest: list[WithdrawalEntry]


class CollectionFigures(TypedDict):
    name: str
    key: str
    title_en: str
    title_ru: str
    deals: int
    withdrawn: int
    won: int
    stride: int
    steps: list[int]
    difficulty: list[float]
    levels: list[str]


class Misplaced(TypedDict):
    id: str
    pack: str
    position: int
    difficulty: float
    rating: float
    low: float
    high: float
    plays: int
    wins: int


class People(TypedDict):
    games: int
    players: int
    deals: int
    agreement: float | None
    win_rates: dict[str, Rates]
    by_difficulty: list[Rates]
    misplaced_deals: int
    misplaced: list[Misplaced]


class Summary(TypedDict):
    format: str
    format_version: int
    redeals: int
    nodes: int
    edition: int
    grader_version: int
    hint_version: int
    hint_owner: str
    hint_fingerprint: str | None
    coverage: Coverage
    promises: dict[str, PromiseFigures]
    verdicts: dict[str, Share]
    levels: dict[str, LevelShare]
    win_rates: dict[str, Rates]
    by_construction: list[str]
    difficulty: Difficulty
    solutions: dict[str, Solutions]
    budget: list[BudgetPoint]
    examples: list[Example]
    published: dict[str, Published]
    sources: list[SourceFigures]
    withdrawals: Withdrawals
    collections: list[CollectionFigures]
    people: People | None


class ComparisonFigures(TypedDict):
    format: str
    format_version: int
    seed: int | None
    deals: int
    nodes: int
    grader_version: int
    rates: dict[str, Rates]
    clear: dict[str, Rates]
    difficulty: dict[str, Bands]
