"""Folders of made-up measurements, so that a test knows what the report should say."""

import datetime
import html
import re
from collections import Counter
from unittest.mock import patch

import polars as pl

from crescent_core.deals import deal, deal_id
from pipeline._grading.deals import GradedDeal
from pipeline._grading.grader import Grader
from pipeline._report.files import write_report
from pipeline._store.changes import Change, Release
from pipeline._store.folder import open_folder
from pipeline._store.log import STORED
from pipeline._store.sealed import copy_table
from pipeline._store.writer import holding

SITE = "https://example.org/crescent/"

_DIFFICULTY = {"easy": 30.0, "medium": 77.0, "hard": 98.0}
_WINS_OF_TEN = {"easy": 8, "medium": 4, "hard": 0}


def row(kind, wins=None, **changes):
    """A deal of a level's pack, or an `unknown` or `unwinnable` one of Any.

    Each player wins `wins` games of ten.
    """
    won = kind in _DIFFICULTY
    figures = {
        "pack": kind if won else "any",
        "verdict": "won" if won else kind,
        "level": kind if won else None,
        "difficulty": _DIFFICULTY.get(kind),
        "clear": won,
        "solution_moves": 120 if won else None,
        "hint_won": kind == "easy",
    }
    for player in ("random", "noisy", "undo", "crowd"):
        figures[f"{player}_games"] = 10
        figures[f"{player}_wins"] = _WINS_OF_TEN.get(kind, 0) if wins is None else wins
    return figures | changes


def plain(kind, **changes):
    return row(kind, pack="any", **changes)


def aimed(kind, dropped=0, **changes):
    """It was kept after so many candidates were dropped."""
    return row(kind, aim=_DIFFICULTY[kind], candidate=10**12 + dropped, **changes)


def levels(count, medium_wins=4):
    """Three times so many deals of each level, which keep their promises."""
    mediums = [aimed("medium", wins=medium_wins, hint_won=won) for won in (True, False, False)]
    return [*[aimed("easy"), aimed("hard")] * 3, *mediums] * count


def build(rows, **more):
    return {"kind": "build", "source": "seed-1", "seed": 1} | more, rows


def night(day, rows, **more):
    date = datetime.date(2027, 1, day)
    return {"kind": "night", "source": f"night-{date}", "date": date} | more, rows


def bands(**changed):
    return Change(grader=Grader(**changed))


def write_folder(data, *steps):
    """Each step is a `Change`, or a release with its rows. The folder may hold some already."""
    with patch("os.fsync"), holding(data, create=True) as writer:
        for step in steps:
            if isinstance(step, Change):
                writer.commit("a change", step)
            else:
                _publish(writer, *step)
    return open_folder(data)


def _publish(writer, plan, rows):
    folder, added, stored = writer.folder, Counter(), []
    for serial, figures in enumerate(rows, 1):
        board, pack = deal(len(folder.releases), serial), figures["pack"]
        own = {"id": deal_id(board), "board": board, "source": plan["source"], "serial": serial}
        if pack:
            added[pack] += 1
            own["position"] = folder.sizes[pack] + added[pack]
        graded = GradedDeal(redeals=4, **own, **figures)
        stored.append(vars(graded) | {"release": len(folder.releases)})
    table = copy_table(writer.layout.work / "made-up.tmp", pl.LazyFrame(stored, STORED))
    release = Release(**plan, deals=len(rows), added=added)
    writer.commit("deals", Change(releases=[release]), table)


def ids_in(folder, pack):
    return folder.index.filter(pl.col("pack").eq_missing(pack))["id"].to_list()


def keep_ratings(data, ratings, **notes):
    """For each id a rating that is known to within 5."""
    rows = [
        {"id": own_id, "plays": 20, "wins": 5, "grader_version": 3}
        | {"rating": float(rating), "low": rating - 5.0, "high": rating + 5.0}
        for own_id, rating in ratings.items()
    ]
    counts = {"games": 900, "players": 20, "deals": len(rows), "repeats": 0, "unknown_games": 0}
    with patch("os.fsync"), holding(data) as writer:
        change = Change(ratings=counts | {"grader_version": 3} | notes)
        writer.commit("ratings", change, ratings=pl.DataFrame(rows))
    return open_folder(data)


def report_on(folder):
    """Writes the report beside the folder. Gives its summary, and the words on its page."""
    reports = folder.data.with_name("reports")
    summary = write_report(folder, reports, SITE)
    main = (reports / "index.html").read_text().partition("<main>")[2]
    return summary, " ".join(html.unescape(re.sub("<.*?>", "", main)).split())
