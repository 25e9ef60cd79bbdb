"""Runs one question over many deals and prints the answers in the order of the input."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from pipeline._grading.columns import Row
from pipeline._input import Deal

from .output import identity

Question = Callable[[str, int], Row]
"""Takes a board and its redeal limit."""
Item = TypeVar("Item")
Result = TypeVar("Result")

# A worker takes seconds to start, in which one process answers this many ordinary questions.
_HANDFUL, _WORTH_EVERY_CORE = 8, 64


@dataclass(frozen=True)
class Workload:
    """How to get through the deals. `slow` says that even a single deal is worth a worker."""

    label: str
    jobs: int | None
    slow: bool = False

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], count: int
    ) -> Generator[Result, None, None]:
        from pipeline._jobs.progress import Progress

        with (
            Progress(self.label, count) as progress,
            closing(self._results(function, items, count)) as results,
        ):
            for result in results:
                progress.advance()
                yield result

    def _results(
        self, function: Callable[[Item], Result], items: Iterable[Item], count: int
    ) -> Generator[Result, None, None]:
        if count <= (1 if self.slow else _HANDFUL if self.jobs else _WORTH_EVERY_CORE):
            # Even importing what workers need takes longer than one deal.
            return (function(item) for item in items)
        from pipeline._grading.measurements import warm_up
        from pipeline._jobs.workers import Workers

        return Workers(self.jobs).map(function, items, warm_up)

    def ask(self, question: Question, deals: list[Deal]) -> Iterator[tuple[Deal, Row]]:
        return self.ask_of_games(partial(_asked, question), deals)

    def ask_of_games(
        self, question: Callable[[Deal], Row], deals: list[Deal]
    ) -> Iterator[tuple[Deal, Row]]:
        answers = self.map(question, deals, len(deals))
        for deal, answer in zip(deals, answers, strict=True):
            yield deal, {**identity(deal), **answer}


def _asked(question: Question, deal: Deal) -> Row:
    return question(deal.board, deal.redeal_limit)
