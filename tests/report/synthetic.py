"""Stores of made-up measurements, so that a test knows every figure that the report should give."""

import datetime
from contextlib import ExitStack

from crescent_core.deals import deal, deal_id
from crescent_core.solver import DEFAULT_NODES
from pipeline._factory.sources import night_plan
from pipeline._grading.ladder_grader import LadderGrader
from pipeline._grading.levels import PACKS
from pipeline._grading.roster import LADDER
from pipeline._store.layout import Layout
from pipeline._store.manifest import Journal, Manifest, PackFile, Release, Settings, Span
from pipeline._store.packs import checksum, writing_pack
from pipeline._store.schemas import schema_for
from pipeline._store.shards import ShardWriter

_DIFFICULTY = {"easy": 11.0, "medium": 50.0, "hard": 100.0}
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


def build(rows, seed=1):
    return {"kind": "build", "source": f"seed-{seed}", "seed": seed}, rows


def night(day, rows):
    date = datetime.date(2027, 1, 1) + datetime.timedelta(day - 1)
    return night_plan(date, len(rows)).model_dump(exclude={"deals"}), rows


def imported(rows, publish=False):
    return {"kind": "import", "source": "import-ab", "publish": publish}, rows


def write_store(data, *sources):
    layout = Layout(data)
    with ExitStack() as stack:
        schema = schema_for(1, pack=True)
        packs = {
            pack: stack.enter_context(writing_pack(layout.pack(pack), pack, schema))
            for pack in PACKS
        }
        releases = [_release(layout, packs, index, *source) for index, source in enumerate(sources)]
    calibration = LadderGrader(
        grader_version=1,
        hint_version=1,
        redeals=4,
        easy_below=30.0,
        hard_from=70.0,
        deals=1000,
        seed=0,
    )
    settings = Settings(
        redeals=4,
        nodes=DEFAULT_NODES,
        hint_version=calibration.hint_version,
        grader_version=calibration.grader_version,
        calibration=calibration,
    )
    files = {
        pack: PackFile(count=writer.count, sha256=checksum(layout.pack(pack)))
        for pack, writer in packs.items()
    }
    sharded = [release.source for release in releases]
    Journal(**dict(settings), sharded=sharded).write(layout.journal)
    Manifest(**dict(settings), edition=1, packs=files, releases=releases).write(layout.manifest)
    return data


def _release(layout, packs, index, plan, rows):
    before = {pack: writer.count for pack, writer in packs.items()}
    with ShardWriter(layout.shards(plan["source"]), schema_for(1)) as shards:
        for number, figures in enumerate(rows, 1):
            board = deal(index, number)
            place = {"source": plan["source"], "number": number}
            stored = {"id": deal_id(board), "board": board} | place | figures
            shards.add(stored)
            pack = "any" if number % 4 == 0 and plan["kind"] != "import" else stored["level"]
            if pack and plan.get("publish", True):
                packs[pack].add(stored)
    spans = {
        pack: Span(first=before[pack] + 1, count=writer.count - before[pack])
        for pack, writer in packs.items()
    }
    return Release(**plan, deals=number, packs=spans)
