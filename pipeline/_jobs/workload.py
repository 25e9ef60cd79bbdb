"""One question put to many deals, with progress shown, and with workers only where they pay."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

from crescent_core.solver import DEFAULT_NODES

from .progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

# A worker takes seconds to start, in which one process answers this many ordinary questions.
_HANDFUL, _WORTH_EVERY_CORE = 8, 64


@dataclass(frozen=True)
class Workload:
    """How to get through the deals. `nodes` is the budget of each search.

    `slow` says that even a single deal is worth a worker, as it is with a large budget.
    """

    label: str
    jobs: int | None
    slow: bool = False
    nodes: int = DEFAULT_NODES

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], count: int
    ) -> Generator[Result, None, None]:
        # Even importing what workers need takes longer than one deal.
        results = (function(item) for item in items)
        is_slow = self.slow or self.nodes > DEFAULT_NODES
        if count > (1 if is_slow else _HANDFUL if self.jobs else _WORTH_EVERY_CORE):
            from pipeline._grading.measurements import warm_up

            from .workers import Workers

            results = Workers(self.jobs).map(function, items, warm_up, self.nodes)
        with Progress(self.label, count) as progress, closing(results):
            for result in results:
                progress.advance()
                yield result
