"""Checks one stored deal against the rules, the hint and the calibration. Runs in a worker."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from crescent_core.deals import deal_id
from crescent_core.errors import InputError
from crescent_core.rules import Position
from crescent_core.solver import VERDICTS
from pipeline._errors import HintError
from pipeline._grading.grader import Grader
from pipeline._grading.levels import ANY, PROMISES
from pipeline._grading.measurements import Hint


class StoredDeal(NamedTuple):
    place: str
    row: dict[str, Any]
    pack: str | None = None
    position: int | None = None
    """In its pack or its collection."""


class Finding(NamedTuple):
    pack: str | None
    faults: list[str]
    hint_won: bool | None
    """None where the hints were not played: in a shard, or on a row that makes no sense."""


def check_deal(grader: Grader, hint: Hint | None, deal: StoredDeal) -> Finding:
    """There is no `hint` where it is that of another version of Crescent."""
    if not (row := deal.row):
        return Finding(deal.pack, [f"{deal.place}: the file cannot be read to its end"], None)
    faults: list[str] = []
    hint_won = None
    try:
        start = Position.start(row["board"], grader.redeals)
        faults += _row_faults(grader, row, start)
        if deal.pack:
            faults += _place_faults(grader, deal)
        if deal.position and hint:
            hint_won = hint(start, "").won
            faults += _hint_faults(deal, hint_won)
    except HintError:
        raise
    except InputError as error:
        faults.append(f"its board is wrong: {error}")
    except (KeyError, TypeError, AttributeError, ZeroDivisionError):
        faults.append("a value is missing or of the wrong type")
    named = [f"{deal.place}, deal {row.get('id')}: {fault}" for fault in faults]
    return Finding(deal.pack, named, hint_won)


def _row_faults(grader: Grader, row: dict[str, Any], start: Position) -> Iterator[str]:
    if row["id"] != deal_id(row["board"]):
        yield f"the id of its board is {deal_id(row['board'])}"
    if row["redeals"] != grader.redeals:
        yield f"it was graded under {row['redeals']} redeals, the folder under {grader.redeals}"
    if any(row[column] is None for column in row if column.endswith(("_games", "_wins"))):
        yield "a count of games is missing"
    if row["verdict"] not in VERDICTS:
        yield f"{row['verdict']!r} is not a verdict"
    elif row["verdict"] == "won":
        yield from _solution_faults(row, start)
    elif row["solution"] is not None or row["hint_won"] or row["random_wins"]:
        yield f"its verdict is {row['verdict']}, yet it has been won"
    graded = grader.grade(row)
    if graded["level"] != row["level"]:
        yield f"its level is {row['level']}, but its measurements give {graded['level']}"
    elif graded["difficulty"] != row["difficulty"]:
        yield f"its difficulty is {row['difficulty']}, not {graded['difficulty']}"
    elif graded.get("clear") != row.get("clear"):
        yield f"its measurements say that it is {'clear' if graded['clear'] else 'unclear'}"


def _solution_faults(row: dict[str, Any], start: Position) -> Iterator[str]:
    try:
        end = start.after(row["solution"] or "")
    except InputError as error:
        yield f"its solution fails: {error}"
    else:
        if not end.won:
            yield f"its solution does not win: {end.cards_left} cards are left"


def _place_faults(grader: Grader, deal: StoredDeal) -> Iterator[str]:
    row = deal.row
    if (row["pack"], row["position"]) != (deal.pack, deal.position):
        yield f"its row says position {row['position']} of {row['pack']}"
    if deal.pack not in (ANY, row["level"]):
        yield f"it is in the {deal.pack} pack, but its level is {row['level']}"
    elif deal.pack != ANY and not grader.is_clear(row):
        yield f"it is in the {deal.pack} pack, but it is no clear example of that level"


def _hint_faults(deal: StoredDeal, hint_won: bool) -> Iterator[str]:
    outcome = f"hints alone {'win' if hint_won else 'do not win'} it"
    if deal.pack in PROMISES and PROMISES[deal.pack].hints_win not in (None, hint_won):
        yield f"{outcome}, which breaks the promise of {deal.pack}"
    elif hint_won != deal.row["hint_won"]:
        yield f"{outcome}, but its row says otherwise"
