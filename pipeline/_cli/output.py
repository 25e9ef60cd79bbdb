"""How commands print: a JSON line or a few words for each deal, and tables."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from json import dumps
from typing import TYPE_CHECKING

from crescent_core.deals import deal_id
from pipeline._grading.deals import Row
from pipeline._input import Deal
from pipeline._jobs.workers import Workers
from pipeline._messages import counted, printable, tell

if TYPE_CHECKING:
    import polars as pl

CHECK_FAILED, BAD_INPUT = 1, 2

_JSON_ROWS_AT_ONCE = 2000


def print_json(*rows: Row) -> None:
    for row in rows:
        print(dumps(row), flush=True)


def print_json_frame(frame: "pl.DataFrame") -> None:
    for part in frame.iter_slices(_JSON_ROWS_AT_ONCE):
        # Polars writes faster, but leaves bare what a terminal would take for a command.
        lines = part.write_ndjson()
        if lines.isascii() and "\x7f" not in lines:
            sys.stdout.write(lines)
        else:
            print_json(*part.to_dicts())


def print_lines(lines: Iterable[str]) -> None:
    print("\n".join(map(printable, lines)))


def answer(row: Row, text: str, as_json: bool) -> None:
    print(dumps(row) if as_json else text, flush=True)


def print_table(rows: list[Row], names: Iterable[str]) -> None:
    columns = [_aligned(name, [row[name] for row in rows]) for name in names]
    print("\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True)))


def _aligned(name: str, values: list[object]) -> list[str]:
    # A difficulty is known to about a point, so more decimals would claim too much.
    decimals = 2 if name == "win_chance" else 1
    cells = [name, *(_cell(value, decimals) for value in values)]
    width = max(map(len, cells))
    is_numeric = any(type(value) in (int, float) for value in values)
    return [cell.rjust(width) if is_numeric else cell.ljust(width) for cell in cells]


def _cell(value: object, decimals: int) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.{decimals}f}"
    return "-" if value is None else printable(str(value))


def place_of(deal: Row) -> str:
    """As players know it, or by its position while the folder has no lineup."""
    if not deal["pack"]:
        return "in no pack"
    counted_by = "number" if deal["number"] else "position"
    return f"{deal['pack']}, {counted_by} {deal[counted_by]}"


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
    label: str, workers: Workers, question: Callable[[Deal], Row], deals: list[Deal]
) -> Iterator[tuple[Deal, Row]]:
    for deal, row in zip(deals, workers.map(label, question, deals, len(deals)), strict=True):
        yield deal, identity(deal) | row


def print_answers(
    answers: Iterable[tuple[Deal, Row]], as_json: bool, describe: Callable[[Row], list[str]]
) -> Iterator[Row]:
    """Prints each answer and passes it on. `describe` gives a headline, then any further lines."""
    for deal, row in answers:
        answer(row, f"{title(deal)}: " + "\n  ".join(describe(row)), as_json)
        yield row
