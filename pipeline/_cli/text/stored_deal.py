"""One stored deal, as `show` tells of it."""

import shlex
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from crescent_core.errors import InputError, quoted
from pipeline._drawing.links import LOCAL_SITE, game_link
from pipeline._drawing.rounds import solution_rounds
from pipeline._messages import printable
from pipeline._phrases import counted

_WIDTH = 80


def describe_stored(deal_id: str, data: Path) -> dict[str, Any]:
    from pipeline._store.store import Store

    store = Store(data)
    row = store.find(printable(deal_id.strip().lower()))
    if row is None:
        note = "" if store.has_every_shard else " Without its shards, only the packs are searched."
        raise InputError(f"{data} holds no deal with the id {quoted(deal_id)}.{note}")
    board, solution, redeals = row["board"], row["solution"], row["redeals"]
    return row | {
        "reason": store.manifest.calibration.explain(row),
        "rounds": solution_rounds(board, solution, redeals) if solution else None,
        "link": game_link(LOCAL_SITE, row),
    }


def describe_grade(deal: Mapping[str, Any]) -> str:
    rules = counted(deal["redeals"], "redeal")
    if deal["level"] is None:
        return f"{deal['verdict']}, no level, {rules}"
    return f"{deal['level']}, difficulty {deal['difficulty']:g}, {rules}"


def print_stored(deal: Mapping[str, Any], data: Path) -> None:
    from rich.console import Console

    from pipeline._drawing.terminal import draw_table

    print(f"Deal {deal['id']}: {describe_grade(deal)}")
    if deal["name"] is not None:
        print(f"Imported as: {printable(deal['name'])}")
    print(f"Pack {deal['pack']}, position {deal['position']}" if deal["pack"] else "In no pack")
    print()
    console = Console(soft_wrap=True)
    console.print(draw_table(deal["board"], symbols=console.encoding.startswith("utf")))
    print(f"\n{textwrap.fill(deal['reason'], _WIDTH)}")
    if deal["rounds"]:
        print(f"\nSolution in {counted(deal['solution_moves'], 'move')}")
        for number, played in enumerate(deal["rounds"], 1):
            left = played["cards_left"]
            print(f"Round {number}, {'leaving ' + counted(left, 'card') if left else 'winning'}:")
            print(textwrap.indent(textwrap.fill(played["moves"], _WIDTH - 2), "  "))
    print(f"\nBoard: {deal['board']}")
    print(f"\nTo play it, run `crescent serve --data {printable(shlex.quote(str(data)))}` and open")
    print(deal["link"])
