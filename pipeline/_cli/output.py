"""How commands print their answers: a JSON line or a few words a deal, then the counts."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

from crescent_core.deals import deal_id
from pipeline._grading.deals import Row
from pipeline._input import Deal
from pipeline._jobs.workload import Workload
from pipeline._messages import counted, printable, tell

CHECK_FAILED, BAD_INPUT = 1, 2


def print_json(row: Mapping[str, object]) -> None:
    print(json.dumps(row), flush=True)


def answer(row: Mapping[str, object], text: str, as_json: bool) -> None:
    print(json.dumps(row) if as_json else text, flush=True)


def place_of(deal: Row) -> str:
    """As players know it, or by its position while the folder has no lineup."""
    if not deal["pack"]:
        return "in no pack"
    return f"{deal['pack']}, " + (
        f"number {deal['number']}" if deal["number"] else f"position {deal['position']}"
    )


def tell_counts(counts: Counter[str], order: Iterable[str]) -> None:
    """The closing line of a command that answered for several deals."""
    if counts.total() > 1:
        parts = ", ".join(f"{counts[kind]:,} {kind}" for kind in order)
        tell(f"{counted(counts.total(), 'deal')}: {parts}.")


def identity(deal: Deal) -> Row:
    return {
        "id": deal_id(deal.board),
        "name": deal.name,
        "board": deal.board,
        "redeals": deal.redeal_limit,
    }


def title(deal: Deal) -> str:
    """What a person knows a deal by: its id, after the name that they gave it."""
    own_id = deal_id(deal.board)
    return own_id if deal.name in (None, own_id) else f"{printable(deal.name or '')} ({own_id})"


def answers(
    workload: Workload, question: Callable[[Deal], Row], deals: list[Deal]
) -> Iterator[tuple[Deal, Row]]:
    for deal, row in zip(deals, workload.map(question, deals, len(deals)), strict=True):
        yield deal, identity(deal) | row


def print_answers(
    answers: Iterable[tuple[Deal, Row]], as_json: bool, describe: Callable[[Row], list[str]]
) -> Iterator[Row]:
    """Prints each answer and passes it on. `describe` gives a headline, then any further lines."""
    for deal, row in answers:
        answer(row, f"{title(deal)}: " + "\n  ".join(describe(row)), as_json)
        yield row
