"""`verify`: checks a whole folder: its files, every deal in them, and each pack's promise."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import polars as pl

from pipeline._errors import CheckError
from pipeline._factory.calibrating import require_same_hint
from pipeline._grading.deals import GradedDeal, Row
from pipeline._grading.levels import MEDIUM, PROMISES
from pipeline._grading.measurements import Hint
from pipeline._jobs.workers import Workers
from pipeline._report.summary import promise_figures
from pipeline._store import derived
from pipeline._store.folder import Folder, open_log
from pipeline._store.layout import Layout
from pipeline._store.writer import holding

from .deal_checks import Claim, check_deal


def verify(data: Path, repair: bool, workers: Workers, hint: Hint) -> Row:
    """Each problem names its file or its deal.

    A folder that is too damaged to be checked has one problem, and None for all that is counted.
    """
    try:
        if repair:
            with holding(data, repair=True) as writer:
                if derived.damage(writer.log):  # Only the log's packs can be derived again.
                    writer.upgrade()
        log, folder = open_log(data)
    except CheckError as error:
        unknown = dict.fromkeys(("in_packs", "in_shards", "promises"))
        return {"ok": False, "problems": [str(error)], "data": str(data), **unknown}
    require_same_hint(data, folder.grader, hint)
    problems = [
        *log.damage(log.files + log.bundles),
        *log.damage(log.files, spare_only=True),
        *derived.damage(log),
    ]
    problems += [*derived.damage_in_editions(Layout(data), folder.edition), *_twins(folder)]
    problems += _deal_faults(folder, workers, hint)
    problems += _broken_rate(folder)
    return {
        "ok": not problems,
        "problems": problems,
        "data": str(data),
        "in_packs": sum(folder.sizes.values()),
        "in_shards": len(folder.index),
        "promises": None if problems else _promises(folder),
    }


def _deal_faults(folder: Folder, workers: Workers, hint: Hint) -> Iterator[str]:
    def claims() -> Iterator[Claim]:
        for part in folder.deals.collect_batches():
            for row in part.iter_rows(named=True):
                release = row["release"]
                target = folder.releases[release].collection
                yield Claim(GradedDeal.of_row(row), folder.graded_under[release], target)

    findings = workers.map("Verifying", partial(check_deal, hint), claims(), len(folder.index))
    return chain.from_iterable(findings)


def _twins(folder: Folder) -> Iterator[str]:
    published = folder.deals.drop_nulls("pack").select("id", "pack", "position", "puzzle")
    repeated = published.filter(~pl.coalesce("puzzle", "id").is_first_distinct())
    for deal, pack, position, _ in repeated.collect().iter_rows():
        yield f"{pack}, position {position}, deal {deal}: it is a twin of another published deal"


def _broken_rate(folder: Folder) -> Iterator[str]:
    """Each deal's check has played its hints again, and has found any other broken promise."""
    medium = promise_figures(folder.deals)[MEDIUM]
    if not PROMISES[MEDIUM].holds(medium["deals"], medium["hint_wins"]):
        rate = "hints alone win {hint_wins:,} of {deals:,} deals".format(**medium)
        yield f'{MEDIUM}: {rate}, which breaks the promise "{PROMISES[MEDIUM].text}"'


def _promises(folder: Folder) -> str:
    """Withdrawn deals do not count here, since no player gets them."""
    medium = promise_figures(folder.deals.filter(withdrawn=False))[MEDIUM]
    if medium["standing"] == "broken":
        return "The packs keep their promises, but withdrawals have broken Medium's rate."
    if medium["deals"] and medium["standing"] == "unsure":
        return "No promise is broken, but Medium has too few deals to tell if its rate holds."
    return "Every promise holds."
