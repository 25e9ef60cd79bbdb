"""Stores of made-up measurements, so that a test knows every figure that the report should give."""

import datetime
from contextlib import ExitStack

import polars as pl

from crescent_core.deals import deal, deal_id
from crescent_core.solver import DEFAULT_NODES
from pipeline._catalog.withdrawals import Withdrawal, write_withdrawals
from pipeline._grading.calibration import load_grader
from pipeline._grading.ladder_grader import LadderGrader
from pipeline._grading.levels import PACKS
from pipeline._grading.measurements import LADDER
from pipeline._ratings.kept import LogSummary
from pipeline._store.atomic import checksum
from pipeline._store.layout import Layout
from pipeline._store.manifest import Journal, Manifest, PackFile, Plan, Release, Settings, Span
from pipeline._store.publisher import holding
from pipeline._store.shards import ShardWriter
from pipeline._store.store import Store
from pipeline._store.tables import writing_pack

_DIFFICULTY = {"easy": 11.0, "medium": 50.0, "hard": 100.0}
_LADDER_GRADER = LadderGrader(
    hint_version=1, redeals=4, easy_below=30.0, hard_from=70.0, deals=1000, seed=0
)
_WINS_OF_TEN = {"easy": (2, 6, 10), "medium": (1, 3, 8), "hard": (0, 0, 1)}


def row(kind, **changes):
    """A deal of one level, or one that is `unknown` or `unwinnable`."""
    won = kind in _DIFFICULTY
    figures = {
        "redeals": 4,
        "verdict": "won" if won else kind,
        "level": kind if won else None,
        "difficulty": _DIFFICULTY.get(kind),
        "solution": "R" if won else None,
        "solution_moves": 120 if won else None,
        "redeals_used": 4 if won else None,
        "nodes": 1000 if won else DEFAULT_NODES,
        "hint_won": kind == "easy",
        "hint_cards_left": 0 if kind == "easy" else 20,
        "name": None,
    }
    for player, wins in zip(LADDER, _WINS_OF_TEN.get(kind, (0, 0, 0)), strict=True):
        figures |= {f"{player}_games": 10, f"{player}_wins": wins, f"{player}_cards_left": 90}
    return figures | changes


def crowd_row(kind, clear=True, **changes):
    """The same under grader 2, whose crowd wins three times as often as the random player."""
    figures = row(kind)
    added = dict.fromkeys(load_grader(4, version=2).columns.keys() - LadderGrader.columns, 0)
    crowd = {"crowd_games": 10, "crowd_wins": 3 * figures["random_wins"], "puzzle": "p"}
    return figures | added | crowd | {"clear": clear and bool(figures["level"])} | changes


def aimed_row(kind, aim=None, dropped=0, **changes):
    """The same under grader 3: plain, or aimed and kept after so many candidates were dropped."""
    return crowd_row(kind, aim=aim, candidate=aim and 10**12 + dropped, **changes)


def build(rows, seed=1):
    return {"kind": "build", "source": f"seed-{seed}", "seed": seed}, rows


def night(day, rows, **changes):
    date = datetime.date(2027, 1, 1) + datetime.timedelta(day - 1)
    return Plan.named(f"night-{date}", len(rows)).model_dump(exclude={"deals"}) | changes, rows


def imported(rows, publish=False):
    return {"kind": "import", "source": "import-ab", "publish": publish}, rows


def write_store(data, *sources, grader=1):
    layout = Layout(data)
    calibration = _LADDER_GRADER if grader == 1 else load_grader(4, version=grader)
    settings = Settings(
        redeals=4,
        nodes=DEFAULT_NODES,
        hint_version=calibration.hint_version,
        grader_version=grader,
        calibration=calibration,
    )
    with ExitStack() as stack:
        packs = {
            pack: stack.enter_context(writing_pack(layout.pack(pack), pack, settings.pack_schema))
            for pack in PACKS
        }
        releases = [
            _release(layout, settings, packs, index, *source)
            for index, source in enumerate(sources)
        ]
    files = {
        pack: PackFile(count=writer.count, sha256=checksum(layout.pack(pack)))
        for pack, writer in packs.items()
    }
    sharded = [release.source for release in releases]
    Journal(**dict(settings), sharded=sharded).write(layout.journal)
    Manifest(**dict(settings), edition=1, packs=files, releases=releases).write(layout.manifest)
    return data


def _release(layout, settings, packs, index, plan, rows):
    before = {pack: writer.count for pack, writer in packs.items()}
    with ShardWriter(layout.shards(plan["source"]), settings.shard_schema) as shards:
        for number, figures in enumerate(rows, 1):
            board = deal(index, number)
            place = {"source": plan["source"], "number": number}
            stored = {"id": deal_id(board), "board": board} | place | figures
            shards.add(stored)
            level = stored["level"] if stored.get("clear", True) else None
            pack = "any" if number % 4 == 0 and plan["kind"] != "import" else level
            if pack and plan.get("publish", True):
                packs[pack].add(stored)
    spans = {
        pack: Span(first=before[pack] + 1, count=writer.count - before[pack])
        for pack, writer in packs.items()
    }
    return Release(**plan, deals=number, packs=spans)


def ids_in(data, pack):
    return [stored["id"] for stored in Store(data).pack_rows(pack)]


def withdraw(data, *withdrawals):
    """Each is an id, a reason and perhaps a night."""
    with holding(data) as folder:
        made = [Withdrawal(each[0], each[1], "2027-02-01", *each[2:]) for each in withdrawals]
        write_withdrawals(folder, made, {})


def collect(data, name, ids, **titles):
    with holding(data) as folder:
        deals = folder.store().scan_deals().collect()
        rows = pl.DataFrame({"id": ids}).join(deals, on="id", maintain_order="left")
        folder.attach("collection", rows, name, titles)


def rate(data, ratings):
    """For each id: wins of 20 games, and a rating that is known to within 5."""
    rows = [
        {"id": deal_id, "plays": 20, "wins": wins, "win_chance": wins / 40}
        | {"rating": float(rating), "low": rating - 5.0, "high": rating + 5.0}
        for deal_id, (wins, rating) in ratings.items()
    ]
    with holding(data) as folder:
        log = LogSummary(
            games=20 * len(rows),
            players=20,
            deals=len(rows),
            repeats=0,
            unknown_games=0,
            grader_version=folder.store().manifest.grader_version,
            agreement=0.62,
        )
        folder.attach("ratings", pl.DataFrame(rows), notes=log.model_dump())
