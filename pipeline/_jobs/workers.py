"""One question put to many deals: in order, with progress shown, and on workers where they pay.

joblib and Dask are imported late, because that alone takes longer than a few deals.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from crescent_core.errors import InputError
from crescent_core.solver import DEFAULT_NODES
from pipeline._grading.measurements import warm_up

from .progress import with_progress
from .stops import require_time_left

if TYPE_CHECKING:
    from .cluster import Cluster

Item = TypeVar("Item")
Result = TypeVar("Result")

# A worker takes seconds to start, in which one process answers this many ordinary questions.
_HANDFUL, _WORTH_EVERY_CORE = 8, 64
# Workers would run ahead of a slow consumer without limit, so they get at most this many items.
_MOST_AHEAD = 20_000


@dataclass(frozen=True)
class Workers:
    """`jobs` local processes (None for as many as fit), or else the workers of a Dask scheduler."""

    jobs: int | None = None
    scheduler: str | None = None
    nodes: int = DEFAULT_NODES
    """The budget of each search, which tells how much memory a worker needs."""
    slow: bool = False
    """Whether even two deals are worth two workers, as they are with a large budget."""

    def map(
        self, label: str, function: Callable[[Item], Result], items: Iterable[Item], count: int
    ) -> Generator[Result, None, None]:
        """`function(item)` for each of the `count` items. Closing the generator stops the work.

        An inner function will do: it travels to the workers with the values that it uses.
        """
        results: Iterator[Result]
        with ExitStack() as stack:
            if self.scheduler:
                cluster = stack.enter_context(_connected(self.scheduler))
                results = cluster.map(function, items, _MOST_AHEAD)
            elif (processes := self._processes_for(count)) > 1:
                from .processes import map_in_processes

                warm_up()  # Or every worker would compile at once.
                results = stack.enter_context(
                    closing(map_in_processes(function, items, processes, _MOST_AHEAD))
                )
            else:
                results = map(function, items)
            for result in stack.enter_context(closing(with_progress(label, results, count))):
                yield result
                require_time_left()

    def require_reachable(self) -> None:
        """Refuse a wrong scheduler now, before anything is written."""
        if self.scheduler:
            with _connected(self.scheduler):
                return

    def _processes_for(self, count: int) -> int:
        is_slow = self.slow or self.nodes > DEFAULT_NODES
        if count <= (1 if is_slow else _HANDFUL if self.jobs else _WORTH_EVERY_CORE):
            return 1
        from .capacity import default_jobs

        return min(count, self.jobs or default_jobs(self.nodes))


def _connected(scheduler: str) -> AbstractContextManager["Cluster"]:
    try:
        from .cluster import connected
    except ModuleNotFoundError:
        raise InputError(
            "--scheduler needs Dask: in Crescent's folder, run pip install '.[dask]'"
        ) from None
    return connected(scheduler)
