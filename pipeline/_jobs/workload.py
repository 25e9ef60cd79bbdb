"""One question put to many deals, with progress shown, and with workers only where they pay."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

from .progress import Progress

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
        # Even importing what workers need takes longer than one deal.
        results = (function(item) for item in items)
        if count > (1 if self.slow else _HANDFUL if self.jobs else _WORTH_EVERY_CORE):
            from pipeline._grading.measurements import warm_up

            from .workers import Workers

            results = Workers(self.jobs).map(function, items, warm_up)
        with Progress(self.label, count) as progress, closing(results):
            for result in results:
                progress.advance()
                yield result
