"""The jobs that runs have begun and not finished. The next run that deals finishes them first."""

from collections.abc import Sequence

from pydantic import BaseModel

from .changes import Release, State
from .layout import Layout
from .sealed import read_json, write_json

Boards = Sequence[tuple[str, str | None]]
"""Each with its name."""


class Job(BaseModel, frozen=True):
    """Its plans are published together, as one entry. An import brings its boards and names."""

    plans: list[Release]
    boards: Boards = ()

    @property
    def source(self) -> str:
        return self.plans[0].source

    def still_open(self, state: State) -> "Job":
        """Another copy of the folder may have done it, or a backup may have brought it back."""
        plans = [plan for plan in self.plans if not any(_covers(r, plan) for r in state.releases)]
        return Job(plans=plans, boards=self.boards)


def read_jobs(layout: Layout) -> list[Job]:
    return [Job(**job) for job in (read_json(layout.unfinished) or {}).get("jobs", [])]


def write_jobs(layout: Layout, jobs: list[Job]) -> None:
    """The graded deals of a job that leaves the list go with it."""
    for source in {job.source for job in read_jobs(layout)} - {job.source for job in jobs}:
        layout.graded(source).unlink(missing_ok=True)
    if jobs:
        write_json(layout.unfinished, {"jobs": [job.model_dump(mode="json") for job in jobs]})
    else:
        layout.unfinished.unlink(missing_ok=True)


def _covers(done: Release, plan: Release) -> bool:
    if done.source != plan.source:
        return done.kind == plan.kind == "build"  # A new edition has taken another seed.
    is_alike = (done.sizes, done.publish) == (plan.sizes, plan.publish)
    return plan.date is not None or (is_alike and done.deals >= plan.deals)
